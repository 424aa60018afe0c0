"""The stretches of a board between which no placement reaches."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints, components
from pavage.geometry.board import Board


def walled_off(board: Board) -> Ints:
    """For each cell, the first of its region: the cells that overlapping placements lead to."""

    def find() -> Ints:
        cells = board.placements.cells
        first, others = np.repeat(cells[:, 0], cells.shape[1] - 1), cells[:, 1:].ravel()
        return components(board.cells, first[others >= 0], others[others >= 0])

    return board.remembered("walled off", find)
