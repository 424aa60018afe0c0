"""Tiles that may not touch even at a corner, as a packing of the points where cells meet.

Such tiles leave most of the cells empty, so the cells say little about when the room has run out.
But each tile has the corners of its cells to itself, and of those points there are few to spare.
"""

from __future__ import annotations

from itertools import product

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.exact_cover.matrix import Entries
from pavage.geometry import Board


def _points_under(board: Board) -> tuple[Ints, Ints]:
    """(point, placement) for each point that a placement has. Points are numbered from one end."""
    longest_first = np.argsort(board.size, kind="stable")[::-1]
    lattice = np.add(board.size, 1)[longest_first]

    def numbered(at: Ints) -> Ints:
        return np.asarray(np.ravel_multi_index(tuple(at[:, longest_first].T), tuple(lattice)))

    tiles, cell_corners = board.placements, np.array(list(product((0, 1), repeat=len(lattice))))
    origin = numbered(board.unrolled.coordinates(tiles.origin))
    points, placements = [], []
    for form in np.unique(tiles.form).tolist():
        corners = np.array(board.forms.outlines[form])[:, None] + cell_corners
        steps = np.unique(numbered(corners.reshape(-1, len(lattice))))
        own = np.flatnonzero(tiles.form == form)
        points.append((origin[own, None] + steps).ravel())
        placements.append(np.repeat(own, len(steps)))
    return np.unique(np.concatenate(points), return_inverse=True)[1], np.concatenate(placements)


def on_points(board: Board, entries: Entries) -> Entries:
    """The same problem, where it is points that are covered or left empty, and not cells.

    The board is of squares or cubes, has placements and is not glued, and no rule but `cover` is
    about its empty cells.
    """
    tiles, pieces = board.placements, board.spec.pieces
    point, placement = _points_under(board)
    points = int(point.max()) + 1
    fewest = np.full(len(pieces), points)
    np.minimum.at(fewest, tiles.piece, np.bincount(placement))
    spare = points - int(fewest @ [piece.low for piece in pieces])

    # An item for each point, and one that tallies the empty points.
    empty = entries.options + np.arange(points)
    item = np.concatenate([point, np.arange(points), np.full(points, points)])
    option = np.concatenate([placement, empty, empty])
    low, high = np.append(np.ones(points, int), 0), np.append(np.ones(points, int), spare)
    lattice = Entries(entries.options + points, item, option, np.ones_like(item), low, high)

    about_empty_cells = np.zeros(len(entries.low), bool)
    about_empty_cells[entries.item[entries.option >= len(tiles)]] = True
    return lattice.followed_by(entries.of_items(~about_empty_cells))
