"""The one cut loop: solve, let the caller add rows, and solve again."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.backends.base import Answer, Backend, Problem, Run
from pavage.errors import require
from pavage.geometry import Solution


def rounds(
    backend: Backend, problem: Problem, run: Run
) -> Iterator[tuple[Answer, Solution | None]]:
    """Each answer with its solution, until the caller adds no row to the Model.

    A solution that breaks a rule whose rows were left out is cut off here, and never seen. A
    backend that does not take rows has just one round.
    """
    while True:
        answer = backend.solve(problem, run)
        solution, found = problem.solution_of(answer), answer.status in ("solved", "optimal")
        known = found or answer.status in ("impossible", "unknown")
        require(known, f"{backend.name} gave the unknown status {answer.status!r}")
        require(solution or not found, f"{backend.name} said {answer.status} but gave no solution")
        if solution and backend.takes_rows and problem.model.lazy:
            from pavage.models.cuts import cut_off

            if cut_off(problem.model, solution):
                continue
        blocks = len(problem.model.blocks) if backend.takes_rows else None
        yield answer, solution
        if blocks is None or blocks == len(problem.model.blocks):
            return
