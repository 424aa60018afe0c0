"""A set of cells, as certificates hold it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pavage.arrays import Bools
from pavage.geometry import Board
from pavage.spec.shapes import write_picture

if TYPE_CHECKING:
    from pavage.kernel.certificates.cell_sets import Cells

_LISTED = 2_000  # more cells than this are written as a picture


def write_cells(board: Board, cells: Bools) -> Cells:
    if np.count_nonzero(cells) > _LISTED and board.spec.is_square:
        return write_picture(cells.reshape(board.size))
    listed: Cells = board.coordinates(np.flatnonzero(cells)).tolist()
    return listed
