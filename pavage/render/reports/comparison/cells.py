"""How a comparison's tables and plots write names, times and sizes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable
from math import floor, inf, log10

from pavage.runner.comparison.entrants import VIRTUAL_BEST, Entrant, uncrossed
from pavage.runner.comparison.scores import Scores

Writer = Callable[[float | None], str]

_LONGEST_NAME, _SHORTENED_TO = 32, 22  # characters
_MOST_DECIMALS = 4  # of a second
_BYTES = {"GB": 2**30, "MB": 2**20, "kB": 2**10}
_FOLDER_OF_A_PROGRAM = re.compile(r"(?<=^cmd:)\S*/(?=\S)")


def _shortened(entrant: Entrant) -> str:
    """To whole words if it can. The ending that `--encodings` gave it is kept."""
    stem = uncrossed(entrant).name
    if len(stem) <= _LONGEST_NAME:
        return entrant.name
    start = _FOLDER_OF_A_PROGRAM.sub("", stem)[: _SHORTENED_TO + 1]
    words = start.rpartition(" ")[0] or start[:_SHORTENED_TO]
    return f"{words}…{entrant.name.removeprefix(stem)}"


def labels(scores: Scores) -> dict[str, str]:
    """For each entrant, a name that is short and that no other has."""
    saved = scores.study.entrants
    short = {name: _shortened(Entrant.from_saved(saved[name])) for name in saved}
    uses = Counter(short.values())
    return {VIRTUAL_BEST: VIRTUAL_BEST} | {
        name: label if uses[label] == 1 or label == name else f"{label} [{number}]"
        for number, (name, label) in enumerate(short.items(), 1)
    }


def _least(values: Iterable[float | None]) -> float:
    return min((value for value in values if value and value < inf), default=1.0)


def in_seconds(times: Iterable[float | None]) -> Writer:
    """Writes these times with the same decimals, enough for three digits of the least."""
    decimals = min(max(2 - floor(log10(_least(times))), 0), _MOST_DECIMALS)
    return lambda seconds: "–" if seconds is None else f"{seconds:,.{decimals}f} s"


def in_one_unit(sizes: Iterable[float | None]) -> Writer:
    """Writes these numbers of bytes in the largest unit that the least of them fills."""
    least = _least(sizes)
    unit = next((unit for unit, size in _BYTES.items() if least >= size), None)
    if unit is None:
        return lambda size: "–" if size is None else f"{size:,.0f} B"
    return lambda size: "–" if size is None else f"{size / _BYTES[unit]:,.1f} {unit}"
