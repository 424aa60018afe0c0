"""The six surfaces, and every way to lay a piece on one.

A *cell* is an index in reading order, from 0. A *link* joins a cell to the next one along an axis,
through a seam if need be, and has the number `axis * cells + cell`. A glued board is *unrolled*:
laid flat with copies of itself in a margin. A *position* is an index into that. A *tile* is a form
and an *origin*, the position of the corner of the box round it. In tables, -1 pads short rows.

On a torus with a *shear*, the step down from the bottom row leads so many periods to the right.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import product
from math import prod
from operator import mul
from typing import Any

import numpy as np

from .errors import Unverified
from .pieces import Outline, step
from .saved import Bools, Ints, Size, expect, listed, picture, table_of, whole
from .tiles import Tiles, distinct

# The axes whose ends are glued, and those among them whose seam mirrors the other axis.
SURFACES: dict[str, tuple[Size, Size]] = {
    "plane": ((), ()),
    "cylinder": ((1,), ()),
    "torus": ((0, 1), ()),
    "mobius": ((1,), (1,)),
    "klein": ((0, 1), (1,)),
    "projective": ((0, 1), (0, 1)),
}
SEAMS = ("top-bottom", "left-right")
DIRECTIONS = ("horizontal", "vertical", "layer")  # of the lines that part rows, columns and layers

_MOST_TRIED = 400_000_000  # positions times the cells of all forms: the provers' own limit
_MOST_IN_MARGINS = 100_000_000  # positions beyond the eight copies round a glued board
_PAST_THE_END = np.iinfo(np.intp).max // 2  # a step that leads to the -1 at the end of a table

Shapes = tuple[tuple[Outline, ...], ...]  # the forms of each piece


def _padded(rows: list[list[int]]) -> Ints:
    width = max(map(len, rows))
    return np.array([row + [_PAST_THE_END] * (width - len(row)) for row in rows], np.intp)


def ended(table: Ints) -> Ints:
    return np.concatenate([table.ravel(), [-1]], dtype=np.int32)


@lru_cache(maxsize=8)
def _measured(shapes: Shapes, marks: tuple[str, ...]) -> tuple[Ints, Ints, Ints]:
    """For each form: its piece, the marks on its cells, and the far corner of the box round it."""
    forms = [form for forms in shapes for form in forms]
    piece_of = np.array([piece for piece, forms in enumerate(shapes) for _ in forms])
    codes = np.full((len(forms), max(map(len, forms))), -1, np.int32)
    for form, text in enumerate(marks):
        codes[form, : len(text)] = list(map(ord, text))
    return piece_of, codes, np.array([list(map(max, zip(*form, strict=True))) for form in forms])


class Grid:
    """A board without its holes and rules. This one has squares; see `lattices` and `graphs`."""

    kind = "square"
    period = 1  # the columns by which a tile can be shifted

    def __init__(
        self,
        size: Size,
        topology: str,
        shapes: Shapes,
        marks: tuple[str, ...] = (),
        unrolled: Size | None = None,
        shear: int = 0,
    ) -> None:
        is_flat_torus = topology == "torus" and len(size) == 2
        expect(is_flat_torus or not shear, "a flat torus with `shear`")
        self.shear = whole(shear, 0, size[1] // self.period - 1) if shear else 0
        self.size, self.cells, self.axes = size, prod(size), range(len(size))
        self.glued, self.twisted = SURFACES[topology]
        self.forms = [form for forms in shapes for form in forms]
        self.piece_of, self.marks, self.far_corner = _measured(shapes, marks)
        reach = max(1, *self.far_corner.ravel().tolist())
        periods = (reach + self.period - 1) // self.period  # that hold so many columns
        margins = (reach, periods * self.period, 0)
        self.margin = tuple(margins[axis] * (axis in self.glued) for axis in self.axes)
        self.unrolled = unrolled or tuple(size[axis] + 2 * self.margin[axis] for axis in self.axes)
        self.positions = prod(self.unrolled)
        self.strides = [prod(self.unrolled[axis + 1 :]) for axis in self.axes]

    @property
    def is_square(self) -> bool:
        return self.kind == "square"

    def is_mirrored(self, axis: int) -> bool:
        """Whether this axis comes back reversed through the other one's seam."""
        return 1 - axis in self.twisted

    def _along(self, axis: int, values: Ints) -> Ints:
        return values.reshape([-1 if other == axis else 1 for other in self.axes])

    def _in_odd_copy(self, axis: int) -> Ints:
        coordinates = np.arange(self.unrolled[axis]) - self.margin[axis]
        copies, _ = np.divmod(coordinates, self.size[axis])  # some 32-bit NumPy gets `//` wrong
        return self._along(axis, copies % 2)

    def on_torus(self, rows: Ints, columns: Ints) -> Ints:
        """The cells at any rows and columns, if the board is a flat torus."""
        copies, rows = np.divmod(np.asarray(rows, np.int64), self.size[0])
        columns = (columns + copies * (self.shear * self.period)) % self.size[1]
        return np.asarray(rows * self.size[1] + columns, np.intp)

    @cached_property
    def cell_at(self) -> Ints:
        """The cell at each position."""
        if self.positions > 9 * self.cells + _MOST_IN_MARGINS:
            raise Unverified("this board is too large to unroll")
        if self.shear:
            rows, columns = np.indices(self.unrolled, sparse=True)
            return ended(self.on_torus(rows - self.margin[0], columns - self.margin[1]))
        cells: Ints = np.arange(self.cells, dtype=np.int32).reshape(self.size)
        for axis in self.glued:
            side, margin = self.size[axis], self.margin[axis]
            cells = cells.take(np.arange(-margin, side + margin) % side, axis)
            if axis in self.twisted:
                cells = np.where(self._in_odd_copy(axis), np.flip(cells, 1 - axis), cells)
        return ended(cells)

    @cached_property
    def link_at(self) -> Ints:
        """At `axis * positions + position`: the link from there to the next position."""
        expect(self.is_square, "a board of squares, since only that has links")
        cells, links = self.cell_at[:-1].reshape(self.unrolled), []
        for axis in self.axes:
            start = cells
            if self.is_mirrored(axis):  # where the axis runs backwards, a link starts ahead
                start = np.where(self._in_odd_copy(1 - axis), np.roll(cells, -1, axis), cells)
            links.append(start.ravel() + axis * self.cells)
        return np.concatenate([*links, [-1]], dtype=np.int32)

    def _steps_to(self, cell: tuple[int, ...]) -> int:
        return sum(map(mul, cell, self.strides))

    @cached_property
    def cell_steps(self) -> Ints:
        """For each form, how far each of its cells is from its origin."""
        return _padded([list(map(self._steps_to, form)) for form in self.forms])

    @cached_property
    def link_steps(self) -> Ints:
        """Likewise for the links inside each form."""
        return _padded(
            [
                [
                    axis * self.positions + self._steps_to(cell)
                    for cell in cells
                    for axis in self.axes
                    if step(cell, axis) in cells
                ]
                for cells in map(set, self.forms)
            ]
        )

    def first_line(self, axis: int) -> int:
        """Lines are numbered axis by axis: the seam, then the line after each row or column."""
        return sum(self.size[:axis])

    def lines_after(self, axis: int) -> Ints:
        """The line after each row or column. Two that a twist joins go by the lower number."""
        expect(self.is_square, "a board of squares, since only that has lines")
        expect(not self.shear, "a board without `shear`, since only that has lines")
        side = self.size[axis]
        lines = np.arange(1, side + 1, dtype=np.int32) % side
        if self.is_mirrored(axis):
            lines = np.minimum(lines, side - lines)
        return lines + self.first_line(axis)

    @cached_property
    def line_of(self) -> Ints:
        """The line that each link crosses."""
        lines = np.full(len(self.size) * self.cells + 1, -1, np.int32)
        for axis, links in enumerate(lines[:-1].reshape(-1, *self.size)):
            links[...] = self._along(axis, self.lines_after(axis))
        return lines

    def line_name(self, line: int) -> str:
        axis = max(axis for axis in self.axes if self.first_line(axis) <= line)
        if not (index := line - self.first_line(axis)):
            return f"the {SEAMS[axis]} seam"
        kind, slabs = "line" if len(self.size) == 2 else "plane", ("rows", "columns", "layers")
        return f"the {kind} between {slabs[axis]} {index} and {index + 1}"

    def point(self, cell: Any) -> Any:
        """A cell as users write it."""
        return [int(at) + 1 for at in np.unravel_index(cell, self.size)]

    def places(self, points: Any) -> Ints:
        """The row and column, from 0, of each of some cells as users write them."""
        return table_of(points, 2) - 1 if points else np.zeros((0, len(self.size)), np.intp)

    def cells_of(self, points: Any) -> Ints:
        places = self.places(listed(points))
        fits = places.shape[1] == len(self.size) and ((places >= 0) & (places < self.size)).all()
        expect(fits, "cells of the board")  # 32-bit NumPy would drop a coordinate's high bits
        return np.asarray(np.ravel_multi_index(tuple(places.astype(np.intp).T), self.size))

    def cell_set(self, written: Any) -> Bools:
        """A flag for each cell, from a list of cells or, on squares, a picture."""
        if self.is_square and isinstance(written, dict):
            drawn = picture(written)
            expect(drawn.shape == self.size, "a picture of the board's size")
            return drawn.ravel()
        flags = np.zeros(self.cells, bool)
        flags[self.cells_of(written)] = True
        return flags

    def contacts(self, by: str) -> Iterator[tuple[Ints, Ints]]:
        """Arrays of cells, and of others with which they share `edges` or `corners`, both ways."""
        cells = self.cell_at[:-1].reshape(self.unrolled)
        cut = {-1: slice(None, -1), 0: slice(None), 1: slice(1, None)}
        for moves in product((-1, 0, 1), repeat=len(self.size)):
            if by == "corners" or np.count_nonzero(moves) == 1:
                yield cells[tuple(cut[-m] for m in moves)], cells[tuple(cut[m] for m in moves)]

    def cells_in_turn(self) -> Ints:
        """All the cells, in an order that keeps neighbours close: along the longest side."""
        sides = [side // self.period if axis == 1 else side for axis, side in enumerate(self.size)]
        longest_first = sorted(self.axes, key=lambda axis: -sides[axis])
        return np.arange(self.cells).reshape(self.size).transpose(longest_first).ravel()

    @cached_property
    def corners(self) -> tuple[Ints, Ints]:
        """For each point of a flat board with four cells round it: those cells, and their links."""
        tops, lefts = (
            np.arange(margin - 1, margin + side) if margin else np.arange(side - 1)
            for side, margin in zip(self.size, self.margin, strict=True)
        )
        down = self.strides[0]
        at = tops[:, None] * down + lefts
        if len(self.twisted) == 2:  # a corner of the projective plane has only two cells round it
            at[np.ix_([0, -1], [0, -1])] = -1
        at = at[at >= 0][:, None]
        cells = self.cell_at[at + np.array([0, 1, down, down + 1])]
        links = self.link_at[at + np.array([0, 1, self.positions, self.positions + down])]
        if not self.glued:
            return cells, links
        first_seen = np.sort(np.unique(np.sort(links), axis=0, return_index=True)[1])
        return cells[first_seen], links[first_seen]

    def placements(self, free: Bools, room: Callable[[int], Bools] | None = None) -> Tiles:
        """Every way to lay a piece on these cells, once each, by origin and then by form.

        `room` gives the positions where a form can start, if more than the cells decides that.
        """
        if self.positions * (len(self.forms) if room else self.cell_steps.size) > _MOST_TRIED:
            raise Unverified("there are too many placements to list")
        # Seen from the far side of a twisted seam, a piece is its mirror image. So a piece that
        # may not be reflected can also hang into the board from before its start.
        both_sides = bool(self.twisted) and self.cell_steps.shape[1] > 2
        usable = free[self.cell_at[:-1]].reshape(self.unrolled)
        fits = np.zeros((len(self.forms), *self.unrolled), bool)
        for form, far_corner in enumerate(self.far_corner.tolist()):
            spans = [
                (margin - far * both_sides, side - margin) if margin else (0, max(side - far, 0))
                for side, margin, far in zip(self.unrolled, self.margin, far_corner, strict=True)
            ]
            origins = fits[form][tuple(slice(*span) for span in spans)]
            origins[:, :: self.period] = True
            if room:
                fits[form] &= room(form)
                continue
            for cell in self.forms[form]:
                moved = zip(spans, cell, strict=True)
                origins &= usable[tuple(slice(first + at, end + at) for (first, end), at in moved)]
        origin, form_of = np.nonzero(fits.reshape(len(self.forms), self.positions).T)
        tiles = Tiles(self, form_of, origin)
        return tiles[_are_proper(tiles, both_sides)] if self.glued else tiles


grid_of = lru_cache(maxsize=2)(Grid)  # a study often has many problems on one grid


def _are_proper(tiles: Tiles, both_sides: bool) -> Bools:
    """False for a tile that wraps onto itself, or is a later one seen from another side."""
    at = np.flatnonzero(tiles.wraps.any(axis=1))
    wrapped = tiles[at]
    good = (distinct(wrapped.cells) >= 0).sum(axis=1) == (wrapped.cells >= 0).sum(axis=1)
    if both_sides:
        grid = tiles.grid
        on_board = np.pad(np.ones(grid.size, np.int32), [(m, m) for m in grid.margin])
        good &= (wrapped.look_up(ended(on_board), grid.cell_steps) > 0).any(axis=1)
        marks = np.take_along_axis(wrapped.marks, np.argsort(wrapped.cells), axis=1)
        identities = np.column_stack([wrapped.piece, np.sort(wrapped.links), marks])
        last_view = {identities[index].tobytes(): index for index in np.flatnonzero(good)}
        good[:] = False
        good[list(last_view.values())] = True
    proper = np.ones(len(tiles), bool)
    proper[at] = good
    return proper
