"""The bridge to the kernel, whose checks every solution and certificate passes before it is shown.

The kernel reads the saved form of the spec, and takes tiles as arrays. It numbers forms and
positions as `pavage.geometry` does.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import inf
from typing import TYPE_CHECKING, Any, TypeAlias

from pavage.arrays import Ints
from pavage.errors import Unsupported
from pavage.geometry import Board, Solution
from pavage.kernel import solution as solutions
from pavage.kernel.errors import SideConditionFailed, Unverified
from pavage.kernel.problem import Problem
from pavage.kernel.solution import Facts
from pavage.kernel.statement import Statement
from pavage.kernel.tiles import Tiles
from pavage.models.kernel_view import problem_of

if TYPE_CHECKING:
    from pavage.kernel.certificates.colouring import Colouring
    from pavage.kernel.certificates.counting import Counting
    from pavage.kernel.certificates.crossings import Crossings
    from pavage.kernel.certificates.drat import Drat, Formula
    from pavage.kernel.certificates.duals import Duals
    from pavage.kernel.certificates.frontier import Frontier
    from pavage.kernel.certificates.hall import Hall
    from pavage.kernel.certificates.lrat import Lrat
    from pavage.kernel.certificates.parity import Parity
    from pavage.kernel.certificates.tree import Tree
    from pavage.kernel.certificates.tutte import Tutte

__all__ = [
    "Certificate",
    "Facts",
    "SideConditionFailed",
    "check",
    "check_certificate",
    "problem_of",
]

# What a finder makes. In quotes, so that a run imports only the kinds that it checks.
Certificate: TypeAlias = """(
    Parity | Colouring | Hall | Tutte | Crossings | Counting | Frontier | Tree | Duals | Drat | Lrat
)"""


def for_kernel(problem: Problem, solution: Solution) -> tuple[Tiles, Ints | None]:
    tiles, numbers = solution.tiles, solution.numbers
    return Tiles(
        problem.grid, tiles.form, tiles.origin
    ), None if numbers is None else numbers.ravel()


def check(board: Board, solution: Solution) -> Facts:
    """Raises CheckFailed unless the solution obeys the whole spec."""
    problem = problem_of(board)
    return solutions.check(problem, *for_kernel(problem, solution), inf, solution.booleans)


def count_solutions(board: Board, numbers: Ints, enough: float = inf) -> int:
    """The tilings of these numbers that obey the spec's rules, or at least `enough` of them."""
    from pavage.kernel import recount

    return recount.count_solutions(problem_of(board), numbers.ravel(), enough)


def keep_compiling_off_the_clock() -> None:
    from pavage.jit import adopt
    from pavage.kernel.drat import before_compiling

    before_compiling.add(adopt)


def check_certificate(board: Board, certificate: Mapping[str, Any], best: int | None = None) -> str:
    """Raises CheckFailed unless it proves that there is no solution, or none better than `best`.

    Returns the argument in words.
    """
    from pavage.kernel import certificates

    if certificate.get("kind") == "drat":
        keep_compiling_off_the_clock()
    return certificates.check_certificate(problem_of(board), dict(certificate), best)


@contextmanager
def _stating() -> Iterator[None]:
    try:
        yield
    except Unverified as limit:
        raise Unsupported(f"the plain encoding cannot take this: {limit}") from None


def rows_of_claim(board: Board, best: int | None = None) -> Statement:
    """The rows that certificates refer to. They begin with the same variables as the Model."""
    from pavage.kernel.certificates.linear import statement_of

    with _stating():
        return statement_of(problem_of(board), best)


def plain_formula(board: Board, best: int | None = None) -> Formula:
    """Those rows as the clauses that proofs refer to."""
    from pavage.kernel.certificates.drat import Formula

    with _stating():
        return Formula(problem_of(board), best)


def drat_certificate(formula: Formula, proof: str) -> Drat:
    cnf = formula.cnf
    return {"kind": "drat", "encoding": cnf.version, "cnf": "".join(cnf.dimacs()), "proof": proof}
