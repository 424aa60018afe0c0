"""What the shapes of the pieces say about where, and how soon, to lay them."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board
from pavage.spec.outlines import Outline


def _picture(outline: Outline) -> Ints:
    """With a margin of one blank cell."""
    filled = np.zeros(np.max(outline, axis=0) + 3, int)
    filled[tuple(np.transpose(outline) + 1)] = 1
    return filled


def _neighbours(filled: Ints) -> Ints:
    """How many of each cell's neighbours are filled."""
    shifted = [np.roll(filled, way, axis) for axis in range(filled.ndim) for way in (1, -1)]
    return np.asarray(np.sum(shifted, axis=0))


def awkwardness(outline: Outline) -> int:
    """A piece's sides and corners. Large, jagged pieces seldom fit the last few cells."""
    corners = filled = _picture(outline)
    for axis in range(filled.ndim):
        corners = np.diff(corners, axis=axis)
    return int(_neighbours(filled)[filled == 0].sum() + np.abs(corners).sum())


def _cavities(outline: Outline) -> Ints:
    """The cells that the piece walls in singly."""
    filled = _picture(outline)
    return np.argwhere((filled == 0) & (_neighbours(filled) == 2 * filled.ndim)) - 1


def walling_in(board: Board) -> Bools:
    """The placements that wall in a cell which must be covered and then cannot be.

    The search would refuse each at once, but only when it came to lay it. Without them it sees from
    the start that a piece with a hole has few places, and does not leave that piece for the end.
    """
    pieces, tiles = board.spec.pieces, board.placements
    useless = np.zeros(len(tiles), bool)
    smallest = 4 * len(board.size) - 1  # the cells round a cavity, and those that join them
    holed = [piece for piece in pieces if piece.area >= smallest and len(_cavities(piece.outline))]
    if not holed or board.spec.surface.glued or any(piece.area == 1 for piece in pieces):
        return useless
    for form, outline in enumerate(board.forms.outlines):
        if pieces[board.forms.piece[form]] in holed:
            own = np.flatnonzero(tiles.form == form)
            inside = tiles.origin[own, None] + _cavities(outline) @ board.unrolled.strides
            useless[own] = board.must_cover[board.unrolled.cell[inside]].any(axis=1)
    return useless
