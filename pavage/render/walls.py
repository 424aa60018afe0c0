"""Where the outlines of tiles run, for the terminal and for pictures alike."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Tiles

OUTSIDE, HOLE, EMPTY = -3, -2, -1  # where a layer has no tile


class Layer(NamedTuple):
    """A flat board, or one layer of a box."""

    cells: Ints  # the board's index of each
    owner: Ints  # the tile over each cell, or OUTSIDE, HOLE or EMPTY
    ahead: Bools  # by axis: the cell's tile goes on to the next cell
    behind: Bools  # by axis: it comes from the one before

    def walls(self, axis: int) -> Bools:
        """Whether there is a wall before each cell on this axis, and after the last."""
        owner, ahead, behind = (
            np.moveaxis(a, axis, 0) for a in (self.owner, self.ahead[axis], self.behind[axis])
        )
        rim = np.full((1, owner.shape[1]), OUTSIDE)
        before, after = np.vstack([rim, owner]), np.vstack([owner, rim])
        joined = np.vstack([behind, ahead[-1:]])
        walls: Bools = ((before != after) | (after >= 0)) & ~joined
        return np.moveaxis(walls, 0, axis)


def layers_of(board: Board, tiles: Tiles | None) -> list[Layer]:
    spec, dimensions = board.spec, len(board.size)
    owner = np.where(spec.free, EMPTY, np.where(spec.outline, HOLE, OUTSIDE)).ravel()
    ahead, behind = np.zeros((2, dimensions * board.cells), bool)
    if tiles is not None:
        over = tiles.owner()
        owner = np.where(over >= 0, over, owner)
        links = tiles.each_link()
        ahead[links] = behind[links - links % board.cells + board.link_end[links]] = True
    size = (*board.size[:2], -1)
    cells, owner = np.arange(board.cells).reshape(size), owner.reshape(size)
    forward, backward = (joins.reshape(dimensions, *owner.shape) for joins in (ahead, behind))
    return [
        Layer(cells[..., z], owner[..., z], forward[..., z], backward[..., z])
        for z in range(owner.shape[-1])
    ]


def given_tiles(board: Board) -> Tiles | None:
    """What an unsolved board shows."""
    if not board.spec.given:
        return None
    near, named = board.named_under("given")
    ways = sorted({found[0] for found in named})
    return near[ways] if ways else None


def forbidden_tiles(board: Board) -> Tiles | None:
    if not board.spec.forbid:
        return None
    near, named = board.named_under("forbid")
    ways = sorted({way for found in named for way in found})
    return near[ways] if ways else None


def domino_links(tiles: Tiles) -> Ints:
    """The link of each tile that has just two cells."""
    return tiles[tiles.areas == 2].each_link()


def runs(mask: Bools) -> tuple[Ints, Ints, Ints]:
    """Row, first column and length of each run of True."""
    steps = np.diff(np.pad(mask.astype(np.int8), ((0, 0), (1, 1))))
    row, first = np.nonzero(steps == 1)
    return row, first, np.nonzero(steps == -1)[1] - first


def blocks(paint: Ints | Bools) -> tuple[Ints, Any]:
    """Rectangles of one value each that make up the array: rows of x, y, width, height; values."""
    changes = np.ones(paint.shape, bool)
    changes[:, 1:] = paint[:, 1:] != paint[:, :-1]
    starts = np.flatnonzero(changes)
    row, first = np.divmod(starts, paint.shape[1])
    length = np.diff(starts, append=paint.size)
    found = np.column_stack([first, length, paint.ravel()[starts], row])
    found = found[np.lexsort(found.T[::-1])]
    # A run that is like the one before it, but a row lower, belongs to the same rectangle.
    is_new = np.append(True, (np.diff(found, axis=0) != (0, 0, 0, 1)).any(axis=1))
    tops = np.flatnonzero(is_new)
    x, width, value, y = found[tops].T
    return np.column_stack([x, y, width, np.diff(tops, append=len(found))]), value.astype(
        paint.dtype
    )


def segments(level: Bools, upright: Bools) -> Ints:
    """Horizontal and vertical edges of cells, joined into rows of x1, y1, x2, y2."""
    row, first, length = runs(level)
    column, top, height = runs(upright.T)
    across = np.column_stack([first, row, first + length, row])
    down = np.column_stack([column, top, column, top + height])
    return np.vstack([across, down])
