"""What the checked claims of a result say, in the kernel's own words."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from .claims import Findings
from .digests import digest
from .fields import is_boardless
from .problem import Problem
from .problem_words import problem_in_words, tiles_called
from .rules import read_problem
from .saved import quoted
from .symmetry import uneven_keys

Fields = dict[str, Any]

_LONGEST = 2_000  # characters of a sentence, unless it is asked for in full
_MOST_SENTENCES = 40  # about one problem, likewise


class Proposition(NamedTuple):
    problem: list[str]  # sentences
    proved: list[str]

    def shortened(self) -> Proposition:
        return Proposition(*map(_shortened_all, self))

    def lines(self, where: str = "") -> list[str]:
        """As a block; or on one line that starts with `where`, for one result among several."""
        if where:
            return [
                f"{where}: {' '.join(self.problem)} Proved: {' '.join(self.proved) or 'nothing.'}"
            ]
        problem, proved = ([f"  {sentence}" for sentence in part] for part in self)
        heading = "Proved:" if proved else "Proved: nothing."
        return ["The problem, as the kernel read it:", *problem, heading, *proved]


def _solutions(problem: Problem) -> str:
    """What counts are of."""
    return "solutions with the best value" if problem.goal else "solutions"


def _motions(saved: Fields, problem: Problem) -> str:
    """What the symmetries are."""
    if problem.grid.kind == "graph":
        return "automorphisms of the graph" + " without its holes" * (not problem.free.all())
    *first, last = (
        ["turns"]
        + ["mirror images"] * (not saved.get("turns_only"))
        + ["shifts"] * bool(problem.grid.glued)
    )
    words = f"{', '.join(first)} and {last}" if first else last
    return words + " (without mirror images)" * bool(saved.get("turns_only"))


def _keep(problem: Problem) -> str:
    """What makes a motion a symmetry. Other rows for the same rules might have more of them."""
    return "keep the problem" + " and the kernel's rows for its rules" * bool(uneven_keys(problem))


def _remainder(saved: Fields) -> str:
    return f", modulo {saved['modulo']}" if "modulo" in saved else ""


def _tiling(saved: Fields, _: Problem) -> str:
    parts = ", ".join(f"`{name}`" for name in ("tiles", "numbers", "booleans") if name in saved)
    frequencies = " It has the saved `frequencies`." * ("frequencies" in saved)
    return f"There is a solution: the one saved under {parts}.{frequencies}"


def _objective(saved: Fields, _: Problem) -> str:
    whose = "The saved solution's" if "tiles" in saved else "The best"
    return f"{whose} value is {saved['objective']}."


def _optimality(saved: Fields, _: Problem) -> str:
    return "No solution has a better value than the saved one."


def _uniqueness(saved: Fields, problem: Problem) -> str:
    unique = saved.get("unique", False)
    if saved.get("up_to_symmetry"):
        return (
            f"{'All' if unique else 'Not all'} {_solutions(problem)} are images of the saved one, "
            f"under the {_motions(saved, problem)} that {_keep(problem)}."
        )
    if "unique_among" in saved and problem.goal:
        return f"{'No other' if unique else 'Another'} solution has the best value too."
    whatever = ", of any value" * bool(problem.goal)
    if unique and problem.chooses_numbers and "unique_among" not in saved:
        return f"The saved numbers have no other tiling{whatever}. Other numbers may fit too."
    return f"There is {'just' if unique else 'more than'} one solution{whatever}."


def _count(saved: Fields, problem: Problem) -> str:
    counted = _solutions(problem)
    if problem.chooses_numbers and saved.get("laid"):
        counted += ", where two differ if a tile or a number does,"
    if saved.get("up_to_symmetry"):
        counted = (
            f"classes of {counted}, under the {_motions(saved, problem)} that {_keep(problem)},"
        )
    return f"The number of {counted} is {saved['count']}{_remainder(saved)}."


def _total(saved: Fields, problem: Problem) -> str:
    total = saved.get("total", saved.get("count"))
    return f"The number of all {_solutions(problem)} is {total}{_remainder(saved)}."


def _fixed(saved: Fields, problem: Problem) -> str:
    each = "; ".join(f"{entry['count']} by {entry['symmetry']}" for entry in saved["fixed"])
    return f"So many {_solutions(problem)} are left unchanged{_remainder(saved)}: {each}."


def _distribution(saved: Fields, problem: Problem) -> str:
    by = saved.get("by")
    counted = "faults" if by == "faults" else tiles_called(by)
    each = ", ".join(f"{number} have {value}" for value, number in saved["distribution"].items())
    return f"Of the {_solutions(problem)}, by their {counted}{_remainder(saved)}: {each or 'none'}."


def _map(saved: Fields, problem: Problem) -> str:
    return (
        f"For each cell, so many {_solutions(problem)} have one of their "
        f"{tiles_called(saved.get('map_of'))} there{_remainder(saved)}: {quoted(saved['map'])}."
    )


_OF_A_BOARD: dict[str, Callable[[Fields, Problem], str]] = {
    "tiling": _tiling,
    "impossibility": lambda *_: "There is no solution.",
    "objective": _objective,
    "optimality": _optimality,
    "bound": lambda saved, _: f"No solution has a better value than {saved['bound']}.",
    "uniqueness": _uniqueness,
    "count": _count,
    "total": _total,
    "group_order": lambda saved, problem: (
        f"So many {_motions(saved, problem)} {_keep(problem)}: {saved['group_order']}."
    ),
    "fixed": _fixed,
    "distribution": _distribution,
    "map": _map,
    "placements": lambda _, problem: (
        f"Each tile under `placements` is in as many {_solutions(problem)} as its `count` says."
    ),
}


def _shortened(sentence: str) -> str:
    if len(sentence) <= _LONGEST:
        return sentence
    return f"{sentence[:_LONGEST]} ... (cut short; digest {digest(sentence)}; --full prints it all)"


def _shortened_all(sentences: list[str]) -> list[str]:
    kept, rest = sentences[:_MOST_SENTENCES], sentences[_MOST_SENTENCES:]
    more = f"... ({len(rest):,} more sentences; digest {digest(rest)}; --full prints them all)"
    return [*map(_shortened, kept), *([more] if rest else [])]


def proposition_of(findings: Findings) -> Proposition:
    """For a result that has a checked claim."""
    saved = findings.fields
    checked = [claim.name for claim in findings.claims if claim.verdict == "checked"]
    if is_boardless(saved["spec"]):
        from .plane.words import problem_of, proved_of

        return Proposition(list(problem_of(saved)), list(proved_of(saved, checked)))
    is_theorem = not {"families", "completeness"}.isdisjoint(checked)
    if is_theorem or not {"function", "terms"}.isdisjoint(checked):
        from .families import words

        problem = words.problem_of(saved)
        proved = list((words.of_a_theorem if is_theorem else words.of_a_sequence)(saved, checked))
    else:
        problem = problem_in_words(read := read_problem(saved["spec"]))
        if {"addition", "count"} <= set(checked) and "total" in saved:  # a count in cubes
            checked.append("total")
        if "tiling" not in checked:  # then nothing is known about the saved tiles
            saved = {name: value for name, value in saved.items() if name != "tiles"}
        proved = [_OF_A_BOARD[name](saved, read) for name in checked if name in _OF_A_BOARD]
    return Proposition(problem, proved)
