"""Where the outlines of tiles run, for the terminal and for pictures alike."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Tiles

OUTSIDE, HOLE, EMPTY = -3, -2, -1  # where a layer has no tile

_ENDS = np.arange(2)  # of a domino


class Layer(NamedTuple):
    """A flat board, or one layer of a box."""

    cells: Ints  # the board's index of each
    owner: Ints  # the tile over each cell, or OUTSIDE, HOLE or EMPTY
    joins: Bools | None  # the two below; a flat board may go without, as `owner` says it all

    @property
    def ahead(self) -> Bools:
        """By axis: whether the cell's tile goes on to the next cell."""
        assert self.joins is not None
        return np.asarray(self.joins[0])

    @property
    def behind(self) -> Bools:
        """By axis: whether it comes from the one before."""
        assert self.joins is not None
        return np.asarray(self.joins[1])

    def walls(self) -> Bools:
        """As `borders`: round each tile but for where it crosses a seam, and round the board."""
        walls = borders(self.owner, OUTSIDE)
        if self.joins is not None:
            covered, (ahead, behind) = self.owner >= 0, ~self.joins[:, :2]
            np.copyto(walls[:, :-1, :-1], behind, where=covered)  # a tile may meet itself
            walls[0, -1, :-1] &= ahead[0, -1]
            walls[1, :-1, -1] &= ahead[1, :, -1]
        return walls


def borders(labels: Ints | Bools, outside: int) -> Bools:
    """By axis, row and column: whether a label differs from the one before it on that axis.

    There is one more row and one more column, for the last borders.
    """
    rows, columns = labels.shape
    rimmed = np.full((rows + 2, columns + 2), outside, np.int32)
    rimmed[1:-1, 1:-1] = labels
    found = np.empty((2, rows + 1, columns + 1), bool)
    np.not_equal(rimmed[1:, 1:], rimmed[:-1, 1:], out=found[0])
    np.not_equal(rimmed[1:, 1:], rimmed[1:, :-1], out=found[1])
    return found


def owners(board: Board, tiles: Tiles | None) -> Ints:
    """The tile over each cell, or OUTSIDE, HOLE or EMPTY."""
    spec = board.spec
    if tiles and spec.area == board.cells:
        return tiles.owner()
    bare: Ints = np.add(spec.outline, spec.free, dtype=np.int32).ravel() + OUTSIDE
    return np.where(board.free, tiles.owner(), bare) if tiles else bare


def _joins(board: Board, tiles: Tiles | None) -> Bools:
    joins = np.zeros((2, len(board.size), board.cells), bool)
    if tiles and board.spec.dominoes_only:  # this needs no tables of links
        joins[_ENDS, board.forms.link_axis.take(tiles.form, 0), tiles.cells] = True
    elif tiles:
        links = tiles.each_link()
        axes, starts = np.divmod(links, board.cells)
        joins[0, axes, starts] = joins[1, axes, board.link_end[links]] = True
    return joins.reshape(2, -1, *board.size)


def layers_of(board: Board, tiles: Tiles | None, with_joins: bool = False) -> list[Layer]:
    """Boxes, and glued boards with tiles, always have their joins."""
    cells, owner = (
        np.arange(board.cells).reshape(board.size),
        owners(board, tiles).reshape(board.size),
    )
    if len(board.size) == 2:
        with_joins = with_joins or bool(tiles and board.spec.surface.glued)
        return [Layer(cells, owner, _joins(board, tiles) if with_joins else None)]
    joins = _joins(board, tiles)
    return [Layer(cells[..., z], owner[..., z], joins[..., z]) for z in range(board.size[2])]


def given_tiles(board: Board) -> Tiles | None:
    """What an unsolved board shows."""
    if not board.spec.given:
        return None
    near, named = board.named_under("given")
    ways = sorted({found[0] for found in named if found})
    return near[ways] if ways else None


def forbidden_tiles(board: Board) -> Tiles | None:
    if not board.spec.forbid:
        return None
    near, named = board.named_under("forbid")
    ways = sorted({way for found in named for way in found})
    return near[ways] if ways else None


def links_of(tiles: Tiles) -> Ints:
    """The links inside each tile, padded with -1. On a graph a link is an edge."""
    if tiles.board.spec.graph:
        return tiles.origin[:, None] // 2
    if tiles.board.spec.lattice:
        from pavage.render.mesh import lattice_links

        return lattice_links(tiles)
    return tiles.links


def each_link(tiles: Tiles) -> Ints:
    if tiles.board.spec.is_square:
        return tiles.each_link()
    links = links_of(tiles)
    return links[links >= 0]


def domino_links(tiles: Tiles) -> Ints:
    """The link of each tile that has just two cells."""
    return each_link(tiles[tiles.areas == 2])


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
