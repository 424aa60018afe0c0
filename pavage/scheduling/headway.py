"""What a run that ended without its proof says of the methods that it tried."""

from __future__ import annotations

from collections.abc import Mapping

from pavage.processes import Headway
from pavage.results import Result

OUT_OF_TIME = "time limit reached"
_MOST_NAMED = 3  # of the methods that measured their way


def furthest(headway: Mapping[str, Headway]) -> list[str]:
    """The methods that measure their way, in words, from the one that has come furthest."""
    shares = {name: share for name, (share, _) in headway.items() if share is not None}
    return [f"{name} ({headway[name].words})" for name in sorted(shares, key=lambda n: -shares[n])]


def _sentences_about(headway: Mapping[str, Headway]) -> list[str]:
    """None of this is a verdict."""
    leaders = furthest(headway)[:_MOST_NAMED]
    sentences = [f"Closest: {', then '.join(leaders)}."] if leaders else []
    unmeasured = {name: words for name, (share, words) in headway.items() if share is None}
    sentences += [f"Method {name} {words}." for name, words in unmeasured.items() if words]
    if silent := [name for name, words in unmeasured.items() if not words]:
        sentences.append(f"Tried, with no progress to show: {', '.join(silent)}.")
    return sentences


def time_out(headway: Mapping[str, Headway], *more: str) -> str:
    """The reason of a result that ran out of time. `more` ends with what to run next."""
    return " ".join([f"{OUT_OF_TIME}, with no proof yet.", *_sentences_about(headway), *more])


def with_headway(result: Result, headway: Mapping[str, Headway], advice: str) -> Result:
    """If the time ran out, the result's reason also says what came closest."""
    before, stop, after = (result.reason or "").rpartition(OUT_OF_TIME)
    if stop and not after and result.status in ("unknown", "feasible"):
        result.reason = before + time_out(headway, advice)
    return result
