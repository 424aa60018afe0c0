"""The fewest faults: nothing beats a fault-free tiling, and those mostly come quickly."""

from __future__ import annotations

from pavage.backends.base import CERTAIN, Answer, Backend, Problem, Run


class Faultless(Backend):
    name = "faultless"
    summary = "for `minimize: faults`, tries the quick ways to a fault-free tiling"
    usual_cost = CERTAIN

    def refusal(self, problem: Problem) -> str | None:
        """Every other rule goes into the question that it asks."""
        fewest = problem.spec.goals.written() == {"minimize": "faults"}
        return None if fewest else "is for the one goal `minimize: faults`"

    def solve(self, problem: Problem, run: Run) -> Answer:
        strict = Problem(problem.spec.replace(goals=None, fault_free=True), run)
        if not (found := run.ask.solve(strict, run, quick=True).solution):
            return Answer("unknown", reason="no fault-free tiling came quickly")
        return Answer("optimal", found.on(problem.board))
