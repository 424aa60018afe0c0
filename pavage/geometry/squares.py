"""The 2×2 blocks in which two dominoes can lie either way."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.tiles import Tiles


def turning_squares(dominoes: Tiles) -> tuple[Ints, Ints]:
    """Each block's cells in reading order, and its dominoes: left, right, top and bottom."""
    cells, links = dominoes.board.corners
    tile_on = np.full(2 * dominoes.board.cells, -1)
    tile_on[dominoes.links[:, 0]] = np.arange(len(dominoes))
    whole = (np.diff(np.sort(cells), axis=1) > 0).all(axis=1) & (tile_on[links] >= 0).all(axis=1)
    return cells[whole], tile_on[links[whole]]
