"""What counting says about number-frequency goals, without search.

These arguments have no witness, so finding one is the same work as checking it. They are stated
once, in `pavage.kernel.certificates.counting`.
"""

from __future__ import annotations

from pavage.geometry.board import Board
from pavage.kernel.certificates import counting
from pavage.models.kernel_view import problem_of


def _has_full_set(board: Board) -> bool:
    return board.spec.set is not None and not board.spec.set.is_partial


def goal_ranges(board: Board) -> counting.Ranges:
    """What holds of the frequencies in every solution."""
    return board.remembered("frequency ranges", lambda: counting.Ranges(problem_of(board)))


def counting_refutation(board: Board) -> str | None:
    """Why a spec with a numbered set has no solution, if counting shows that."""
    if not _has_full_set(board):
        return None
    return counting.wrong_area(problem_of(board)) or counting.refutation(goal_ranges(board))


def counting_bound(board: Board) -> int | None:
    """A value that no solution's objective can beat, for an objective about the numbers."""
    if not _has_full_set(board) or not board.spec.goals.objective:
        return None
    return counting.bound(problem_of(board))
