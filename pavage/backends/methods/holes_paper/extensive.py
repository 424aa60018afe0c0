"""The "extensive pavement" of "Dominos sur grilles trouées", section 3.3.2."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import Problem, Run
from pavage.backends.methods.holes_paper.construction import Construction
from pavage.geometry import Board


def _lay(free: Bools, down: Bools, across: Bools) -> None:
    """Marks each domino's first cell. The two holes must be an odd number of rows apart.

    The rectangle that they span then has an even height and an odd width.
    """
    rows, columns = np.nonzero(~free)
    top, bottom, left, right = rows.min(), rows.max(), columns.min(), columns.max()

    # Outside the rectangle and its border, every aligned 2×2 square is whole.
    first, end = left - left % 2, right - right % 2 + 2
    across[:, ::2] = True
    across[top - top % 2 : bottom - bottom % 2 + 2, first:end] = False

    # The border: one side, and on odd rows also the top and the bottom, which makes a C.
    down[top:bottom:2, first if left % 2 else end - 1] = True
    if top % 2:
        across[[top - 1, bottom + 1], first:end:2] = True

    # The rectangle: its first and last rows have lost a corner each, and so have even lengths.
    for row, hole in zip(rows, columns, strict=True):
        across[row, left + (hole == left) : right : 2] = True
    down[top + 1 : bottom : 2, left : right + 1] = True


class Extensive(Construction):
    name = "extensive"
    summary = "the rectangle between two holes, and its border (even squares)"

    def refusal(self, problem: Problem) -> str | None:
        holes = problem.board.cells - problem.spec.area
        beyond = None if holes in (0, 2) else "does not cover `holes` other than one pair"
        return super().refusal(problem) or beyond

    def links(self, board: Board, run: Run) -> Ints:
        free = board.spec.free
        down, across = starts = np.zeros((2, *board.size), bool)
        if free.all():
            across[:, ::2] = True
        elif np.nonzero(~free)[0].sum() % 2:
            _lay(free, down, across)
        else:
            _lay(free.T, across.T, down.T)
        return np.flatnonzero(starts)
