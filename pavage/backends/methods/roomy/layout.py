"""A packing that is being worked on."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Tiles
from pavage.geometry.forms import Forms
from pavage.geometry.unrolled import strides_of

EMPTY, OFF_BOARD = -1, -2  # as the owner of a cell
NO_FORM = -1


class Laid(NamedTuple):
    """Some tiles. Each is a form, and its anchor: the cell under the form's first cell."""

    anchor: Ints
    form: Ints

    def only(self, chosen: Ints | Bools) -> Laid:
        return Laid(self.anchor[chosen], self.form[chosen])

    def on(self, board: Board) -> Tiles:
        anchor = np.unravel_index(self.anchor, board.size)
        corner = tuple(anchor - board.forms.offsets[self.form, 0].T)
        cell = np.ravel_multi_index(corner, board.size, mode="wrap")
        return Tiles(board, self.form, board.unrolled.position[cell])


class Layout:
    """The board has a margin, in which the cells repeat on the axes that `wrap` and are else -1.

    Arrays by cell have one more entry at the end, for that -1.
    """

    def __init__(self, forms: Forms, free: Bools, wraps: tuple[int, ...] = ()) -> None:
        self.forms = forms
        self.size = free.shape
        self.wraps = wraps
        self.area = forms.area
        self.fitting: Bools = np.asarray((forms.extent <= self.size).all(axis=1))
        margin = forms.extent[self.fitting].max(axis=0, initial=1).tolist()
        cell_at = np.arange(free.size, dtype=np.int32).reshape(self.size)
        for axis, width in enumerate(margin):
            widths = [(width, width) if other == axis else (0, 0) for other in range(free.ndim)]
            if axis in wraps:
                cell_at = np.pad(cell_at, widths, mode="wrap")
            else:
                cell_at = np.pad(cell_at, widths, constant_values=-1)
        inside = tuple(slice(width, -width) for width in margin)
        self.cell_at: Ints = cell_at.ravel()
        self.position = np.arange(cell_at.size).reshape(cell_at.shape)[inside].ravel()
        self.strides = np.array(strides_of(cell_at.shape))
        # From the anchor to each cell of a form. The padding repeats the anchor.
        self.steps = (forms.offsets - forms.offsets[:, :1]) @ self.strides * forms.has_cell
        self.owner = np.full(free.size + 1, OFF_BOARD, np.int32)  # the anchor of the cell's tile
        self.owner[:-1][free.ravel()] = EMPTY
        self.form_at = np.full(free.size + 1, NO_FORM, np.int32)  # by anchor
        self.pinned = np.zeros(free.size + 1, bool)  # by cell: under a tile that must stay

    @cached_property
    def slot(self) -> Ints:
        """By cell, for a window to number its own cells in. It is -1 between windows."""
        return np.full(len(self.owner), -1, np.int32)

    def cells_of(self, tiles: Laid) -> Ints:
        return np.asarray(self.cell_at[self.position[tiles.anchor, None] + self.steps[tiles.form]])

    def coordinates(self, cells: Ints | int) -> Ints:
        return np.array(np.unravel_index(cells, self.size)).T

    def empty_cells(self) -> Ints:
        return np.flatnonzero(self.owner == EMPTY)

    def movable(self) -> Laid:
        anchor = np.flatnonzero((self.form_at != NO_FORM) & ~self.pinned)
        return Laid(anchor, self.form_at[anchor])

    def movable_on(self, cells: Ints) -> Laid:
        owners = self.owner[cells[~self.pinned[cells]]]
        anchor = np.unique(owners[owners >= 0])
        return Laid(anchor, self.form_at[anchor])

    def lay(self, tiles: Laid) -> None:
        self.owner[self.cells_of(tiles)] = tiles.anchor[:, None]
        self.form_at[tiles.anchor] = tiles.form

    def lift(self, tiles: Laid) -> None:
        self.owner[self.cells_of(tiles)] = EMPTY
        self.form_at[tiles.anchor] = NO_FORM

    def pin(self, tiles: Tiles) -> None:
        """Lays tiles for good. They may cross any seam."""
        cells = tiles.cells
        cells = np.where(cells >= 0, cells, cells[:, :1])
        self.owner[cells], self.pinned[cells] = cells[:, :1], True
        self.form_at[cells[:, 0]] = tiles.form

    def stamp(self, tiles: Laid) -> None:
        """Lays those of many disjoint tiles that find their cells empty."""
        for form in np.flatnonzero(np.bincount(tiles.form)).tolist():
            anchor = tiles.anchor[tiles.form == form]
            cells = self.cell_at[self.position[anchor, None] + self.steps[form, : self.area[form]]]
            fits = (self.owner[cells] == EMPTY).all(axis=1)
            self.owner[cells[fits]] = anchor[fits, None]
            self.form_at[anchor[fits]] = form

    def box(self, centre: Ints, sides: Ints) -> Ints:
        """The cells of a box round a point, which is moved inwards where it would pass a wall."""
        spans = []
        for axis, (middle, length, side) in enumerate(zip(centre, sides, self.size, strict=True)):
            first = middle - length // 2
            if axis not in self.wraps:
                first = min(max(first, 0), side - length)
            spans.append(np.arange(first, first + length) % side)
        cells: Ints = spans[0]
        for span, side in zip(spans[1:], self.size[1:], strict=True):
            cells = (cells[:, None] * side + span).ravel()
        return cells

    def sides_for(self, cells: float) -> Ints:
        """Of a box with about so many cells, as near to a cube as the board allows."""
        sides = np.array(self.size)
        for done, axis in enumerate(np.argsort(sides).tolist()):
            sides[axis] = min(sides[axis], max(round(cells ** (1 / (len(sides) - done))), 1))
            cells /= sides[axis]
        return sides
