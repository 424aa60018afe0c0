"""A clause proof, against the CNF that is made here from the spec.

Side conditions are not clauses. The arrays of numbers that they rule out are listed under
`excluded`, and each is checked to fail before a clause is added against it.
"""

from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from ..cnf import VERSIONS, Cnf
from ..drat import check_refutation, read_text_proof
from ..errors import SideConditionFailed, require
from ..numbers import set_of
from ..problem import Problem
from ..recount import WORK
from ..saved import Bounds, Ints
from ..solution import check as check_solution
from ..solution import read_solution
from ..statement import sum_of
from ..tiles import Tiles
from .linear import statement_of, wanted


class Excluded(TypedDict):
    """An array of numbers that fails a side condition, with one of its tilings."""

    numbers: list[list[int | None]]
    tiles: list[dict[str, Any]]


class Drat(TypedDict):
    """A `proof` in DRAT, of the `cnf` in DIMACS that version `encoding` makes of the spec."""

    kind: Literal["drat"]
    encoding: int
    cnf: NotRequired[str]
    proof: str
    excluded: NotRequired[list[Excluded]]


class Formula:
    """Clauses that are satisfiable if the spec has a solution, or one better than `best`."""

    def __init__(self, problem: Problem, best: int | None, newest: int = VERSIONS[-1]) -> None:
        self.statement = statement = statement_of(problem, best)
        self.cnf = Cnf(statement.size, newest)
        for rows in statement.blocks:
            self.cnf.add(rows)

    def exclude(self, numbers: Ints) -> None:
        """Some cell shows something else. If all the numbers are given, none can."""
        statement, shown = self.statement, np.zeros(0, np.intp)
        if statement.number is not None:
            cells = np.flatnonzero(statement.number[:, 0] >= 0)
            shown = statement.number[
                cells, (numbers[cells] - set_of(statement.problem).first).clip(0)
            ]
            if statement.empty is not None:
                shown = np.where(numbers[cells] < 0, statement.empty[cells], shown)
        statement.limit(sum_of(shown), Bounds(None, len(shown) - 1))
        self.cnf.add(statement.blocks[-1])


def may_exclude(problem: Problem, tiles: Tiles, numbers: Ints | None, best: int | None) -> bool:
    """Whether no tiling of these numbers is a solution, or one better than `best`."""
    try:
        value = check_solution(problem, tiles, numbers, WORK).objective
    except SideConditionFailed:
        return True
    if problem.goal is None or value is None or best is None:
        return False
    return problem.goal.quantity in ("product", "solutions") and not problem.goal.better(
        value, best
    )


def formula_of(problem: Problem, certificate: Any, best: int | None) -> Formula:
    version, arrays = certificate.get("encoding"), certificate.get("excluded", [])
    require(version in VERSIONS, "unknown version of the plain encoding")
    formula = Formula(problem, best, certificate["encoding"])
    for array in arrays:
        tiles, numbers = read_solution(problem, array.get("tiles"), array.get("numbers"))
        require(may_exclude(problem, tiles, numbers, best), "an excluded array is a solution")
        assert numbers is not None
        formula.exclude(numbers)
    return formula


def check(problem: Problem, certificate: Drat, best: int | None) -> str:
    cnf = formula_of(problem, certificate, best).cnf
    if "cnf" in certificate:
        require(certificate["cnf"] == "".join(cnf.dimacs()), "the saved CNF is not this spec's")
    steps = check_refutation(cnf.tables, read_text_proof(certificate["proof"]))
    return in_words(steps, len(cnf), certificate, best)


def in_words(steps: int, clauses: int, certificate: Any, best: int | None) -> str:
    arrays = len(certificate.get("excluded", []))
    ruled_out = f", apart from arrays of numbers that fail a goal ({arrays:,})" * bool(arrays)
    return (
        f"A clause proof in {steps:,} step{'s' * (steps != 1)} shows that the {clauses:,} clauses "
        f"of the rules allow no {wanted(best)}{ruled_out}."
    )
