"""Dominosa by deduction, with search on whatever that leaves."""

from __future__ import annotations

from pavage.backends.base import CERTAIN, Answer, Backend, Problem, Run
from pavage.dominosa.position import FEATURES, Position, area_mismatch, refusal
from pavage.dominosa.solving import two_solutions
from pavage.geometry import Board
from pavage.spec import Spec


class Deduce(Backend):
    name = "deduce"
    summary = "Dominosa puzzles: deductions, belief propagation, then search on what is left"
    features = FEATURES
    usual_cost = CERTAIN

    def refusal(self, problem: Problem) -> str | None:
        return refusal(problem.spec)

    def load(self) -> None:
        import pysat.solvers  # noqa: F401

        position = Position(Board(Spec(numbers="00")))
        position.expect(float("inf"))
        position.reset()
        position.deduce()

    def solve(self, problem: Problem, run: Run) -> Answer:
        if mismatch := area_mismatch(problem.spec):
            return Answer("impossible", reason=mismatch)
        position = Position(problem.board)
        found = map(position.solution, two_solutions(position))
        if (first := next(found, None)) is None:
            return Answer("impossible")
        run.report(Answer("solved", first))  # deciding uniqueness may outlast the time limit
        other = next(found, None)
        return Answer("solved", first, unique=other is None, other=other)
