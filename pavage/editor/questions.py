"""The page's questions, as a worker asks them of the public API, and their answers in words."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

import pavage
from pavage.api.inputs import one_spec
from pavage.editor.reading import Reading
from pavage.errors import BadInput
from pavage.processes import announce, publish, watchdog
from pavage.render.counts import count_line
from pavage.render.pictures import svg_of, svg_without_code
from pavage.render.plane.text import findings
from pavage.render.words import counted, verdict
from pavage.results import Result
from pavage.spec import Spec
from pavage.spec.files import only_problem
from pavage.spec.piece_entries import entry_keys
from pavage.spec.plane import Plane
from pavage.spec.source import Source

Question = Literal["solve", "finish", "prove", "count", "classes", "list", "plane", "picture"]

_SECONDS_FOR_A_REASON = 20  # after a solver has said "impossible"
_NEITHER = "No answer was found"
_HEADLINES = {
    "solved": "Solved",
    "optimal": "This is the best possible",
    "feasible": "This is the best found so far",
    "impossible": "Impossible",
}
_OWN_HEADLINES = {
    "finish": {"solved": "Yes, it can be finished", "impossible": "No, it cannot be finished"},
    "plane": {"solved": "Yes, they tile the plane", "impossible": "No, they do not tile the plane"},
}

_solutions: Iterator[tuple[int, Result]] = iter(())  # the list that this worker is going through


class Answer(NamedTuple):
    shown: dict[str, Any]
    result: Result | None  # for saving


def _picture(result: Result) -> str | None:
    with suppress(BadInput):  # some results have none
        return svg_without_code(result)
    return None


def _sentences(result: Result) -> list[str]:
    if isinstance(result.spec, Plane):
        return [*findings(result), "Here each piece may be used any number of times."]
    sentences = [result.reason] if result.reason else []
    if result.objective is not None and result.count is None:
        sentences.append(verdict(result).partition(": ")[2])
    if result.certificate:
        sentences.append("Pavage has checked the proof. Save the result, and anyone can check it.")
    elif result.status == "impossible":
        sentences.append("This is the solver's word. Prove looks for evidence that can be checked.")
    if result.unique is not None:
        sentences.append("It is the only solution." if result.unique else "There are others too.")
    if result.spec.given:
        sentences.append(
            f"This is with the {counted(len(result.spec.given), 'tile')} already laid."
        )
    return [sentence[0].upper() + sentence[1:] for sentence in sentences]


def _answer(result: Result, question: Question, headline: str = "") -> Answer:
    if result.count is not None:
        headline = count_line(result)
    headlines = _HEADLINES | _OWN_HEADLINES.get(question, {})
    is_bare_count = result.count is not None and not result.certificate
    shown = {
        "status": result.status,
        "headline": headline or headlines.get(result.status, _NEITHER),
        "sentences": _sentences(result),
        "picture": None if is_bare_count else _picture(result),
    }
    return Answer(shown, result)


def _plane_of(reading: Reading) -> Plane:
    """The spec's pieces, without their counts and their board."""
    if reading.keys is None and reading.mistake:
        raise reading.mistake
    if isinstance(reading.problem, Plane):
        return reading.problem
    lattice = reading.lattice
    entries = [entry_keys(entry, lattice) for entry in reading.piece_entries]
    pieces = [{key: keys[key] for key in keys if key != "count"} for keys in entries]
    default = next(iter(lattice.pieces)) if lattice else "domino"
    return Plane.of({"grid": reading.typed("grid"), "pieces": pieces or default})


def _solved(spec: Spec, question: Question) -> Result:
    """A bare "impossible" is shown at once, while its reason is looked for."""

    def show(result: object) -> None:
        if isinstance(result, Result) and result.status != "unknown":
            publish(_answer(result, question))

    if question == "prove":
        return pavage.prove(spec, progress=show)  # type: ignore[no-any-return]
    result: Result = pavage.solve(spec, progress=show)
    if result.status != "impossible" or result.certificate:
        return result
    show(result)
    announce("looking for the reason")
    proved: Result = pavage.prove(spec, time_limit=_SECONDS_FOR_A_REASON)
    return result if proved.status == "unknown" else proved


def next_solution() -> Answer | None:
    for number, result in _solutions:
        return _answer(result, "list", f"Solution {number:,}" * bool(result.solution))
    return None


def ask(text: str, path: str, question: Question) -> Answer | None:
    """No backend can be named, so no outside command is ever run."""
    global _solutions
    watchdog.show_status = lambda _, status: announce(status)
    if question == "plane":
        return _answer(pavage.plane(_plane_of(Reading(text, path))), question)
    problem = only_problem(Source(path, text))
    if question == "picture":
        picture = svg_of(problem if isinstance(problem, Plane) else one_spec(problem))
        return Answer({"headline": "The problem", "sentences": [], "picture": picture}, None)
    if isinstance(problem, Plane) and question in ("solve", "prove"):  # it asks nothing else
        return _answer(pavage.plane(problem), "plane")
    spec = one_spec(problem)
    if question in ("count", "classes"):
        return _answer(pavage.count(spec, up_to_symmetry=question == "classes"), question)
    if question == "list":
        _solutions = enumerate(pavage.enumerate(spec, time_limit="inf"), 1)  # looking takes time
        if first := next_solution():
            return first
    return _answer(_solved(spec, question), question)
