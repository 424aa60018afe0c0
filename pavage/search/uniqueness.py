"""Whether a solution is the only one: the search for a second, and the proof that there is none.

Two solutions differ if a tile or a number does. With an objective, only the best ones count.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.errors import CheckFailed
from pavage.geometry import Solution
from pavage.models.build import build_model
from pavage.models.cuts import other_than
from pavage.results.checking import check, for_kernel, problem_of
from pavage.search.loop import Search, differ
from pavage.search.questions import Entrant, entered
from pavage.search.registry import ROW, Row, rows_that
from pavage.search.scheduler import settle
from pavage.search.solve import Certifying, Solving, explain_failure, use_named
from pavage.solvers.base import CERTAIN, Answer, Backend, Cost, Problem, Run, Task

if TYPE_CHECKING:
    from pavage.models.model import Model

# The certifiers that argue from the kernel's rows, and so see the row against the first solution.
_CERTIFIERS = ("frontier-states", "lp-duals", "search-tree", "clause-proof")
_TWINS_TRIED = 7  # of each kind: a square has seven images, and each costs a check of the board


class Rivalry(Problem):
    """A problem without one of its solutions. Its Model has all the others."""

    def __init__(self, solved: Problem, first: Solution) -> None:
        super().__init__(solved.spec, solved.run)
        self.board, self.asked, self.first = solved.board, solved.asked, first
        # Only goals and objectives cut solutions off a Model. Any other keeps its solver's lessons.
        if "model" in vars(solved) and not (self.spec.objective or self.spec.goals.keys()):
            self.model, self.lazy, self.kept = solved.model, solved.lazy, dict(solved.kept)
            self.model.add(other_than(self.model, first))

    @cached_property
    def model(self) -> Model:
        plain = self.run.encoding == "plain"
        model = build_model(self.board, plain, lazy=self.lazy, every_solution=True)
        model.add(other_than(model, self.first))
        return model


def _turned_pairs(first: Solution) -> Iterator[Solution]:
    from pavage.geometry.squares import turning_squares

    board = first.tiles.board
    if len(board.size) == 2 and board.spec.dominoes_only and len(board.forms) == 2:
        laid = np.isin(board.placements.keys, first.tiles.keys)
        squares = turning_squares(board.placements)[1]
        for square in squares[laid[squares].sum(axis=1) == 2]:
            turned = laid.copy()
            turned[square] ^= True
            yield first._replace(tiles=board.placements[turned])


def _images(first: Solution) -> Iterator[Solution]:
    from pavage.geometry.symmetry import symmetries

    board = first.tiles.board
    laid = board.placements.index_of(first.tiles)
    for symmetry in islice(symmetries(board), 1, None):
        numbers = first.numbers
        if numbers is not None:
            numbers = numbers.ravel()[np.argsort(symmetry.cells)].reshape(board.size)
        yield Solution(board.placements[np.sort(symmetry.placements[laid])], numbers)


class Twins(Backend):
    name = "twins"
    summary = "the first solution with two dominoes turned, or in a mirror"

    def refusal(self, problem: Problem) -> str | None:
        return None

    def cost(self, problem: Problem, task: Task) -> Cost:
        return CERTAIN

    def solve(self, problem: Problem, run: Run) -> Answer:
        assert isinstance(problem, Rivalry)
        first = problem.first
        value = check(problem.board, first).objective if problem.spec.objective else None
        for kind in (_turned_pairs, _images):
            for twin in islice(kind(first), _TWINS_TRIED):
                with suppress(CheckFailed):
                    if differ(first, twin) and check(problem.board, twin).objective == value:
                        return Answer("solved", twin)
        return Answer("unknown")


_TWINS = Row(Twins.name, "search.uniqueness.Twins", "find")


class Doubting(Solving):
    """Is there a second solution? Solvers get a row against the first; other methods list two."""

    def __init__(self, second: Search, first: Solution) -> None:
        spec, self.first = second.spec, first
        solvers = [row for row in rows_that("optimise") if not row.can("list")]
        # Where there are numbers to choose or goals about them, lists are of arrays, or blind.
        lists = () if spec.chooses_numbers or spec.goals.keys() - {"faults"} else rows_that("list")
        self.listers = entered(lists, Problem(spec, second.run), "enumerate")
        quickest = [ROW["pysat"], _TWINS]  # the solver may hold all that it learnt on the first
        solving = entered(dict.fromkeys([*quickest, *solvers]), second.problem, "solve")
        super().__init__(second, solving + self.listers)

    def wants(self, entrant: Entrant) -> bool:
        if self.search.settled:
            return False
        if entrant in self.listers:
            return not entrant.backend.needs_solution  # it would ask a solver itself
        return entrant.row is _TWINS or entrant.backend.takes_rows

    def work(self, entrant: Entrant, run: Run) -> Iterator[Any]:
        if entrant not in self.listers:
            yield from super().work(entrant, run)
            return
        search, name = self.search, entrant.row.name
        listed = chain.from_iterable(entrant.backend.solutions(entrant.problem, run))
        if other := next((found for found in listed if differ(found, self.first)), None):
            search.offer(other.on(search.board), name)
        else:
            search.exhausted(name)
        if run.rivals:
            yield search.findings()


def _search_for_second(search: Search, value: int | None) -> Search:
    """It is settled by a solution of this value, or by there being none."""
    assert search.solution
    problem = Rivalry(search.problem, search.solution)
    second = Search(search.spec, search.run, problem, quiet=True)
    if value is not None and search.spec.objective:
        second.bound = value
        second.to_beat = value - 1 if search.spec.objective.maximize else value + 1
    return second


def _certify(search: Search, second: Search) -> None:
    """The one certificate shows both that nothing is better and that nothing else is as good."""
    assert search.solution
    stated = problem_of(second.board)
    stated.ruled_out = for_kernel(stated, search.solution)
    rows = (ROW[name] for name in _CERTIFIERS)
    question = Certifying(second, entered(rows, second.problem, "certify"))
    settle(question, search.run)
    if proof := second.proof:
        search.proof = proof._replace(certificate=proof.certificate | {"unique": True})
        search.unique = True
        return
    explain_failure(question)
    kind = f"`{search.run.certificate}` " if search.run.certificate else ""
    search.reason = (
        second.reason or f"no second solution was found, but no {kind}certificate either"
    )


def decide_uniqueness(search: Search, named: Backend | None) -> None:
    """Leaves `unique` undecided if a limit comes first, or if a proof is due and none is found."""
    assert search.solution
    known, search.reason, search.compared = search.unique, None, True
    if known is False or (known and not search.proving):  # the method that solved it has said
        return
    search.unique = None
    search.publish()
    second = _search_for_second(search, search.facts.objective)
    if known:
        second.exhausted(search.backend)
    elif named and named.takes_rows:
        use_named(second, named)
    else:
        settle(question := Doubting(second, search.solution), search.run)
        if not second.settled:
            explain_failure(question)
    if second.solution:
        search.note_uniqueness(False, second.solution, second.backend)
    elif not second.settled:
        search.reason = second.reason or "every method gave up on the search for a second solution"
    elif search.proving:
        _certify(search, second)
    else:
        search.unique = True
    if search.unique is None and not search.run.seconds_left():
        search.reason = "time limit reached"
