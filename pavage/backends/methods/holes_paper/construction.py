"""What the two constructions of "Dominos sur grilles trouées" (section 3.3) share."""

from __future__ import annotations

from pavage.arrays import Ints
from pavage.backends.base import Answer, Backend, Problem, Run
from pavage.geometry import Board, Solution


class Construction(Backend):
    """Tiles an even square with holes, or fails to. A failure proves nothing."""

    features = frozenset({"holes"})

    def refusal(self, problem: Problem) -> str | None:
        size = problem.spec.size
        if refusal := super().refusal(problem):
            return refusal
        if size[0] != size[1] or size[0] % 2:
            return "does not cover a `shape` other than an even square"
        return None

    def links(self, board: Board, run: Run) -> Ints | None:
        """The links on which the dominoes lie. The holes are half of each colour."""
        raise NotImplementedError

    def solve(self, problem: Problem, run: Run) -> Answer:
        board = problem.board
        if board.colour[board.free].sum():
            reason = "the holes do not pair up in opposite colours; `pavage prove` settles this"
            return Answer("unknown", reason=reason)
        if (links := self.links(board, run)) is None:
            return Answer("unknown", reason="the construction failed; there may still be a tiling")
        return Answer("solved", Solution(board.dominoes(links)))
