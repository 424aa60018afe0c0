"""Many tiles on one grid. `grid` explains cells, links, positions and origins."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from .saved import Bools, Ints

if TYPE_CHECKING:
    from .grid import Grid

_MOST_PADDED = 2_000_000  # entries in a table that is quick to make, however much is padding


class Tiles:
    """Many tiles, as two arrays: a board's placements, or a tiling."""

    def __init__(self, grid: Grid, form: Ints, origin: Ints) -> None:
        self.grid, self.form, self.origin = grid, form, origin

    def __len__(self) -> int:
        return len(self.form)

    def __getitem__(self, chosen: Ints | Bools) -> Tiles:
        return Tiles(self.grid, self.form[chosen], self.origin[chosen])

    def look_up(self, table: Ints, steps: Ints) -> Ints:
        positions = steps.take(self.form, axis=0)
        positions += self.origin[:, None]
        return table.take(positions, mode="clip")

    @cached_property
    def cells(self) -> Ints:
        return self.look_up(self.grid.cell_at, self.grid.cell_steps)

    def overlap(self, area: Bools) -> Ints:
        """How many of each tile's cells are in an area, which has a flag for each cell."""
        flags = np.asarray(area, bool).reshape(self.grid.cells)
        return np.asarray(np.append(flags, False)[self.cells].sum(axis=1))  # False for the padding

    def within(self, area: Bools) -> Bools:
        """Whether each tile lies wholly in an area."""
        return np.asarray(self.overlap(np.logical_not(area)) == 0)

    def meeting(self, area: Bools) -> Bools:
        """Whether each tile has a cell in an area."""
        return self.overlap(area) > 0

    def covered(self) -> Ints:
        """The entries of `cells` in a table of any shape, without the padding for a huge piece."""
        grid = self.grid
        if len(self) * grid.cell_steps.shape[1] <= _MOST_PADDED:
            return self.cells
        positions = [
            (self.origin[self.form == form, None] + grid.cell_steps[form, : len(cells)]).ravel()
            for form, cells in enumerate(grid.forms)
        ]
        return grid.cell_at.take(np.concatenate(positions))[:, None]

    @cached_property
    def links(self) -> Ints:
        return self.look_up(self.grid.link_at, self.grid.link_steps)

    @property
    def piece(self) -> Ints:
        return self.grid.piece_of.take(self.form)

    @cached_property
    def marks(self) -> Ints:
        """Like `cells`: the code point of the mark on each, or -1."""
        return self.grid.marks[self.form]

    @cached_property
    def corner(self) -> Ints:
        """The coordinates of each origin: from 0 on the board, and off it in the margin."""
        return np.column_stack(np.unravel_index(self.origin, self.grid.unrolled)) - self.grid.margin

    @cached_property
    def wraps(self) -> Bools:
        """For each tile and axis, whether it crosses the seam."""
        far = self.corner + self.grid.far_corner[self.form]
        is_glued = np.array(self.grid.margin) > 0
        return np.asarray(is_glued & ((self.corner < 0) | (far >= self.grid.size)))

    def offsets(self, index: int) -> Ints:
        """The unrolled coordinates of one tile's cells."""
        return np.asarray(self.corner[index] + self.grid.forms[self.form[index]])

    @cached_property
    def keys(self) -> Ints:
        """One integer for each tile. Placements are sorted by it."""
        return self.origin.astype(np.int64) * len(self.grid.forms) + self.form

    @cached_property
    def _by_key(self) -> tuple[Ints, Ints]:
        order = np.argsort(self.keys, kind="stable")
        return np.append(order, -1), np.append(self.keys[order], -1)

    def find(self, keys: Ints) -> Ints:
        """Where the tile with each key stands among these; -1 if it does not."""
        order, in_order = self._by_key
        at = np.searchsorted(in_order[:-1], keys)
        return np.where(in_order[at] == keys, order[at], -1)


def distinct(table: Ints) -> Ints:
    """Each row sorted, with -1 in place of repeats."""
    if table.shape[1] > 1:
        table = np.sort(table)
        table[:, 1:][table[:, 1:] == table[:, :-1]] = -1
    return table
