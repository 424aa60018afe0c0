"""The rules that speak of regions, apart from any regions: they can judge any set of cells."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput, Unsupported
from pavage.geometry.areas import Areas
from pavage.models.counts import areas_of, counts_of
from pavage.models.model import Model
from pavage.models.rows import INFINITY, Rows, Sum, stacked
from pavage.models.sums import Sums, covered
from pavage.questions.generate.kinds import is_per_region, names_a_region, speaks_of_regions
from pavage.questions.generate.oracle import evaluated
from pavage.spec import Spec
from pavage.spec.constraints import Quota

Region = frozenset[int]


def without_regions(spec: Spec) -> Spec:
    """With none of the rules that speak of them either."""
    if not speaks_of_regions(spec):
        fix = "add `confined: true`, or a count with `each: region`"
        raise BadInput(f"no rule holds of every region; {fix}", where=spec.source.name)
    if names_a_region(spec):
        cause = "a constraint is `in` a region that would be drawn anew; list its cells instead"
        raise Unsupported(cause, where=spec.source.name)
    if any(is_per_region(entry) and "all" in entry.written() for entry in spec.constraints):
        cause = "regions can be drawn for rules that count, but not for `all`"
        raise Unsupported(cause, where=spec.source.name)
    others = [entry.written() for entry in spec.constraints if not is_per_region(entry)]
    return spec.replace(regions=None, confined=None, constraints=others or None)


class Measure(NamedTuple):
    """Something that is added up over the items of a region, and the bounds on that total."""

    worth: Sums  # of each item, in the Model's variables
    low: int = 0
    high: int = INFINITY


class RegionRules:
    """The *items* of a region are its cells, and the placements that lie wholly in it.

    Items are numbered with all the cells first. Each rule is a `Measure` of them.
    """

    def __init__(self, spec: Spec, model: Model) -> None:
        """The Model is that of the spec `without_regions`."""
        self.model, self.cells = model, model.board.cells
        tiles = model.placements.cells
        self._tile_cells = np.where(tiles < 0, tiles[:, :1], tiles)  # padded with the first cell
        self.is_confined = "confined" in spec.rules
        self.quotas = [e for e in spec.constraints if isinstance(e, Quota) and is_per_region(e)]
        self.has_lists = any(tuple in (type(quota.low), type(quota.high)) for quota in self.quotas)
        self.measures = [self._measure(quota) for quota in self.quotas]
        if self.is_confined:
            self.measures.append(self._overhang())
        self.low = np.array([measure.low for measure in self.measures])
        self.high = np.array([measure.high for measure in self.measures])

    @property
    def minds_tiles(self) -> bool:
        """Whether it matters if a border runs through a tile."""
        return self.is_confined or any(quota.counted.unit == "tiles" for quota in self.quotas)

    def _by_item(self, of_cells: Sums | None, tiles: Ints, of_tiles: Any = 1) -> Sums:
        items, cells = self.cells + len(self._tile_cells), np.arange(self.cells)
        worth = Sums.of(items, self.cells + tiles, tiles, of_tiles)
        return worth if of_cells is None else worth.plus(of_cells.combined(items, cells, cells))

    def _measure(self, quota: Quota) -> Measure:
        counted = quota.counted._replace(each=None)
        whole = areas_of(counted, self.model.spec)
        if counted.unit == "tiles":
            worth = self._by_item(None, counts_of(self.model, counted, whole).variable)
        else:
            each_cell = Areas(self.cells, whole.cell, whole.cell)
            worth = self._by_item(counts_of(self.model, counted, each_cell), np.zeros(0, np.int64))
        low = quota.low if isinstance(quota.low, int) else 0
        return Measure(worth, low, quota.high if isinstance(quota.high, int) else INFINITY)

    def _overhang(self) -> Measure:
        """How many cells of a region lie under tiles that stick out of it."""
        areas = (self.model.placements.cells >= 0).sum(axis=1)
        return Measure(self._by_item(covered(self.model), np.arange(len(areas)), -areas), 0, 0)

    def worths(self, values: Bools) -> Ints:
        """By measure and item, in one solution."""
        return np.array([evaluated(measure.worth, values) for measure in self.measures], np.int32)

    def flags(self, region: Region) -> Bools:
        """For each cell, whether it is in the region."""
        inside = np.zeros(self.cells, bool)
        inside[list(region)] = True
        return inside

    def items_of(self, region: Region) -> Ints:
        inside = self.flags(region)
        near = np.flatnonzero(inside[self._tile_cells[:, 0]])
        tiles = near[inside[self._tile_cells[near]].all(axis=1)]
        return np.append(np.flatnonzero(inside), self.cells + tiles)

    def totals(self, parts: Bools, items: Ints, worths: Ints) -> Ints:
        """By part, solution and measure. The parts are `flags`, and have no other items.

        `worths` is by solution, measure and item, and has only these items.
        """
        cells, tiles = items[items < self.cells], items[items >= self.cells] - self.cells
        held = np.hstack([parts[:, cells], parts[:, self._tile_cells[tiles]].all(axis=2)])
        return np.asarray(np.einsum("pi,smi->psm", held.astype(np.int32), worths))

    def bounds(self, planted: Ints) -> tuple[Ints, Ints]:
        """For regions where the planted solution has these totals, by measure on the last axis.

        Where the spec lists a bound for each region, a new region gets its planted total.
        """
        low, high = self.low + 0 * planted, self.high + 0 * planted
        for at, quota in enumerate(self.quotas):
            for ends, limit in ((low, quota.low), (high, quota.high)):
                if isinstance(limit, tuple):
                    ends[..., at] = planted[..., at]
        return low, high

    def obeyed(self, totals: Ints) -> Bools:
        """From totals by solution and measure, on the last axes. The first solution is planted."""
        low, high = self.bounds(totals[..., :1, :])
        return np.asarray(((low <= totals) & (totals <= high)).all(axis=-1))

    def rows(self, region: Region, planted_worths: Ints) -> Rows:
        """They hold just if a solution obeys the rules in this region."""
        items, blocks = self.items_of(region), []
        low, high = self.bounds(planted_worths[:, items].sum(axis=1))
        for at in range(len(self.quotas)):
            total = self.measures[at].worth.combined(1, np.zeros_like(items), items)
            blocks.append(total.between("region", low[at], high[at]))
        if self.is_confined:  # a solver learns more from this than from the overhang
            inside = self.flags(region)[self._tile_cells]
            astride = np.flatnonzero(inside.any(axis=1) & ~inside.all(axis=1))
            blocks.append(Sum.of(astride).between("confined", high=0))
        return stacked(blocks)
