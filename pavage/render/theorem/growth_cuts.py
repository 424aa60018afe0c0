"""Whether the picture of a tiling that grows shows why it does, as `growth.principle` claims.

The kernel accepts more. Such a tiling is left to `growth_windows`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.kernel.errors import CheckFailed
from pavage.kernel.families import growth
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import Sides
from pavage.spec.shapes import Size

_WALL = -1

View = frozenset[Size]  # where the cells of a tile lie, from one of them


class BandRun(NamedTuple):
    """The bands of one gap, which are copied equally often. Rows count from 0."""

    axis: int
    gap: int
    bands: list[range]
    lengths: Sides  # of the gap, from no copies on
    skew: int  # how many more rows of the table follow the bands than come before them


def runs_of(table: growth.Table) -> Iterator[BandRun]:
    for axis, gaps in enumerate(table.bands):
        for gap, bands in enumerate(gaps):
            start = table.board.rows_of(axis, gap).start
            if rows := [range(start + at, start + at + bands.width) for at in bands.starts]:
                skew = table.labels.shape[axis] - rows[-1].stop - rows[0].start
                yield BandRun(axis, gap, rows, bands.sides, skew)


def _view(cells: Ints, cell: Ints) -> View:
    return frozenset(map(tuple, (cells - cell).tolist()))


class Cuts:
    """A line is named by how many rows lie before it. A label stands for a cell's view."""

    def __init__(self, boards: Boards, certificate: dict[str, Any]) -> None:
        self.boards, self.certificate = boards, certificate
        self.table = growth.Table(certificate, len(boards.every))
        self.runs = list(runs_of(self.table))
        self.problem = boards.problem(self.table.labels.shape, self.table.board.holes)
        forms = map(np.array, boards.sample.grid.forms)
        self._views = [_view(cells, cell) for cells in forms for cell in cells]
        self._label_of = {view: label for label, view in enumerate(self._views)}
        self.has_mirrored_tiles = bool((self.table.labels[~self.table.is_hole] < 0).any())

    def _label(self, view: View) -> int:
        if self._label_of.setdefault(view, len(self._views)) == len(self._views):
            self._views.append(view)
        return self._label_of[view]

    @cached_property
    def labels(self) -> Ints:
        """The table's, and further ones where a twist shows a piece as it may not lie.

        A cell gets none of those if its tile reaches from that twist into a band along it.
        """
        labels, grid = self.table.labels.copy(), self.problem.grid
        if not (grid.twisted and self.has_mirrored_tiles and self._is_a_solution):
            return labels
        tiles, in_bands = growth.tiles_named(self.problem, labels), list(map(self.in_bands, (0, 1)))
        for tile in np.flatnonzero(tiles.wraps[:, grid.twisted].any(axis=1)).tolist():
            places = tiles.offsets(tile)
            cells = tiles.cells[tile, : len(places)]
            if any(tiles.wraps[tile, at] and in_bands[at].flat[cells].any() for at in grid.twisted):
                continue
            for place, cell in zip(places, cells, strict=True):
                signs = np.ones_like(place)
                for axis in grid.twisted:
                    signs[1 - axis] -= 2 * (place[axis] // grid.size[axis] % 2)
                if labels.flat[cell] < 0:
                    labels.flat[cell] = self._label(_view(places * signs, place * signs))
        return labels

    @cached_property
    def _next(self) -> list[Ints]:
        """By axis and label, that of the tile's next cell. The last entry is for no label."""
        found, views = [], self._views[: self.labels.max() + 1]
        for step in np.eye(self.labels.ndim, dtype=int):
            moved = (tuple(step) in view and _view(np.array(list(view)), step) for view in views)
            found.append(np.array([*(self._label(v) if v else _WALL for v in moved), _WALL]))
        return found

    def across(self, axis: int, line: int) -> Ints:
        """At each place along a line, the label just after it of a tile that crosses there."""
        if line:
            return np.asarray(self._next[axis][self.labels.take(line - 1, axis)])
        back = tuple(-int(other == axis) for other in self.boards.axes)
        first = self.labels.take(0, axis)
        labels = [self._label(view) if back in view else _WALL for view in list(self._views)]
        return np.asarray(np.array([*labels, _WALL])[first])

    def is_crossed(self, axis: int, line: int) -> Bools:
        return np.asarray(self.across(axis, line) != _WALL)

    @property
    def sever_tiles(self) -> bool:
        bands = ((run.axis, band) for run in self.runs for band in run.bands)
        return any(self.is_crossed(axis, band.start).any() for axis, band in bands)

    def in_bands(self, axis: int) -> Bools:
        """For each cell of the table."""
        rows = [row for run in self.runs if run.axis == axis for b in run.bands for row in b]
        return np.isin(np.indices(self.table.labels.shape)[axis], rows)

    @cached_property
    def lasting(self) -> dict[int, tuple[int, Size] | None]:
        """For each line that must be crossed: its axis, and a cell outside the bands that the line
        runs through, from which a tile goes on across it."""
        problem = self.problem
        found: dict[int, tuple[int, Size] | None]
        found = dict.fromkeys(np.flatnonzero(problem.required_lines).tolist())
        for axis in self.boards.axes if found else ():
            lasts = self._next[axis][self.labels] != _WALL
            for other in set(self.boards.axes) - {axis}:
                lasts &= ~self.in_bands(other)
            lines = problem.grid.lines_after(axis).tolist()
            for cell in np.argwhere(lasts).tolist()[::-1]:
                if lines[cell[axis]] in found:
                    found[lines[cell[axis]]] = axis, tuple(cell)
        return found

    def _are_alike(self, axis: int, row: int, other: int) -> bool:
        rows = np.moveaxis(self.labels, axis, 0)
        return row >= 0 and other < len(rows) and np.array_equal(rows[row], rows[other])

    def _can_be_copied(self, axis: int, band: range) -> bool:
        spec = self.boards.spec
        if not np.array_equal(self.across(axis, band.start), self.across(axis, band.stop)):
            return False
        if spec.get("tatami") and not self._are_alike(axis, band.start - 1, band.stop - 1):
            return False
        is_required = spec.get("fault_free") in (True, *("horizontal", "vertical")[axis : axis + 1])
        return not is_required or bool(self.is_crossed(axis, band.start).any())

    def _keeps_the_twist(self, run: BandRun) -> bool:
        if not self.boards.sample.grid.is_mirrored(run.axis):
            return True
        if sum(other.axis == run.axis for other in self.runs) > 1:
            return False
        band = run.bands[0]
        is_off_by_one = run.skew == len(run.bands) == 1
        return not run.skew or (is_off_by_one and self._are_alike(run.axis, band.start, band.stop))

    @cached_property
    def _is_a_solution(self) -> bool:
        """The kernel checks the table itself only if the lemma is about that size."""
        try:
            growth.check(self.boards, self.table.board, self.certificate)
        except CheckFailed:
            return False
        return True

    @cached_property
    def show_growth(self) -> bool:
        return (
            self._is_a_solution
            and np.array_equal(self.labels < 0, self.table.is_hole)
            and all(self._can_be_copied(run.axis, band) for run in self.runs for band in run.bands)
            and all(map(self._keeps_the_twist, self.runs))
            and all(self.lasting.values())
        )
