"""Whether the picture of a tiling that grows shows why it does, as `growth.principle` claims.

The kernel accepts more. Such a tiling is left to `windows`.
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
from pavage.kernel.pieces import step
from pavage.spec.shapes import Size

_WALL = -1


class Run(NamedTuple):
    """The bands of one gap, which are copied equally often. Rows count from 0."""

    axis: int
    gap: int
    bands: list[range]
    lengths: Sides  # of the gap, from no copies on
    skew: int  # how many more rows of the table follow the bands than come before them


def runs_of(table: growth.Table) -> Iterator[Run]:
    for axis, gaps in enumerate(table.bands):
        for gap, bands in enumerate(gaps):
            start = table.board.rows_of(axis, gap).start
            if rows := [range(start + at, start + at + bands.width) for at in bands.starts]:
                skew = table.labels.shape[axis] - rows[-1].stop - rows[0].start
                yield Run(axis, gap, rows, bands.sides, skew)


class Cuts:
    """A line is named by how many rows lie before it."""

    def __init__(self, boards: Boards, certificate: dict[str, Any]) -> None:
        self.boards, self.certificate = boards, certificate
        self.table = growth.Table(certificate, len(boards.every))
        self.labels, self.runs = self.table.labels, list(runs_of(self.table))
        forms = boards.sample.grid.forms
        named = [(form, cell) for form, cells in enumerate(forms) for cell in cells]
        label_of = {each: label for label, each in enumerate(named)}
        # By axis and label, the label of the tile's next cell. The last entry is that of a hole.
        self._next = [
            np.array([*(label_of.get((f, step(cell, axis)), _WALL) for f, cell in named), _WALL])
            for axis in boards.axes
        ]

    def across(self, axis: int, line: int) -> Ints:
        """At each place along a line, the label just after it of a tile that crosses there."""
        if line:
            return np.asarray(self._next[axis][self.labels.take(line - 1, axis)])
        first = self.labels.take(0, axis)
        return np.where(np.isin(first, self._next[axis]), first, _WALL)

    def is_crossed(self, axis: int, line: int) -> Bools:
        return self.across(axis, line) != _WALL

    def in_bands(self, axis: int) -> Bools:
        """For each cell of the table."""
        rows = [row for run in self.runs if run.axis == axis for b in run.bands for row in b]
        return np.isin(np.indices(self.labels.shape)[axis], rows)

    @cached_property
    def lasting(self) -> dict[int, tuple[int, Size] | None]:
        """For each line that must be crossed: its axis, and a cell outside the bands that the line
        runs through, from which a tile goes on across it."""
        problem = self.boards.problem(self.labels.shape, self.table.board.holes)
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

    def _keeps_the_twist(self, run: Run) -> bool:
        if not self.boards.sample.grid.is_mirrored(run.axis):
            return True
        if sum(other.axis == run.axis for other in self.runs) > 1:
            return False
        band = run.bands[0]
        is_off_by_one = run.skew == len(run.bands) == 1
        return not run.skew or (is_off_by_one and self._are_alike(run.axis, band.start, band.stop))

    @cached_property
    def is_a_tiling(self) -> bool:
        """Whether the table itself is a solution, with a label in each cell but the holes."""
        try:
            growth.check(self.boards, self.table.board, self.certificate)
        except CheckFailed:
            return False
        return np.array_equal(self.labels < 0, self.table.is_hole)

    @cached_property
    def show_growth(self) -> bool:
        return (
            self.is_a_tiling
            and all(self._can_be_copied(run.axis, band) for run in self.runs for band in run.bands)
            and all(map(self._keeps_the_twist, self.runs))
            and all(self.lasting.values())
        )
