"""What the shapes of the pieces say about where, and how soon, to lay them."""

from __future__ import annotations

from collections import Counter

import numpy as np

from pavage.arrays import Bools
from pavage.geometry import Board
from pavage.spec.outlines import Outline, Point, Space


def _beyond_the_rim(outline: Outline, space: Space) -> Counter[Point]:
    """The cells next to a piece, and how many sides each shares with it."""
    own = set(outline)
    return Counter(near for cell in outline for near in space.neighbours(cell) if near not in own)


def awkwardness(outline: Outline, space: Space) -> int:
    """The length of a piece's rim. Large, jagged pieces seldom fit the last few cells."""
    return _beyond_the_rim(outline, space).total()


def _cavities(outline: Outline, space: Space) -> list[Point]:
    """The cells that the piece walls in singly."""
    beyond = _beyond_the_rim(outline, space).items()
    return [cell for cell, sides in beyond if sides == len(list(space.neighbours(cell)))]


def walling_in(board: Board) -> Bools:
    """The placements that wall in a cell which must be covered and then cannot be.

    The search would refuse each at once, but only when it came to lay it. Without them it sees from
    the start that a piece with a hole has few places, and does not leave that piece for the end.
    """
    pieces, tiles = board.spec.pieces, board.placements
    useless = np.zeros(len(tiles), bool)
    if board.spec.surface.glued or any(piece.area == 1 for piece in pieces):
        return useless
    is_holed = [bool(_cavities(piece.outline, piece.space)) for piece in pieces]
    for form, outline in enumerate(board.forms.outlines):
        if is_holed[piece := board.forms.piece[form]]:
            own = np.flatnonzero(tiles.form == form)
            steps = np.array(_cavities(outline, pieces[piece].space)) @ board.unrolled.strides
            inside = board.unrolled.cell[tiles.origin[own, None] + steps]
            useless[own] = board.must_cover[inside].any(axis=1)
    return useless
