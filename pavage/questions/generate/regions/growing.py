"""First regions for a planted solution. It obeys their rules, though others may do so too."""

from __future__ import annotations

from functools import cache

import numpy as np

from pavage.arrays import Ints
from pavage.questions.generate.oracle import Found
from pavage.questions.generate.regions.partition import Partition
from pavage.questions.generate.regions.rules import Region, RegionRules

_STEPS_PER_CELL = 6


class Grower:
    """Joins regions, but never so that a total goes over its bound."""

    def __init__(self, partition: Partition, rules: RegionRules, planted: Found) -> None:
        self.partition, self.rules, self.random = partition, rules, partition.random
        self.tiles, self.worths = planted.solution.tiles, rules.worths(planted.values)
        self.totals, self.is_short = cache(self._totals), cache(self._is_short)

    def _totals(self, region: Region) -> Ints:
        return np.asarray(self.worths[:, self.rules.items_of(region)].sum(axis=1))

    def _is_short(self, region: Region) -> bool:
        return bool((self.totals(region) < self.rules.low).any())

    def _fits(self, region: Region) -> bool:
        return bool((self.totals(region) <= self.rules.high).all())

    def _join(self, region: Region) -> bool:
        """To a neighbour, more likely a small one. Returns whether any has room for it."""
        others = self.partition.beside(region)
        for other in sorted(others, key=lambda other: len(other) * self.random.random()):
            if self._fits(region | other):
                self.partition.put(region | other)
                return True
        return False

    def _pass_on(self, region: Region) -> None:
        """A short region among full ones takes what it lacks from one, which is then short."""
        rules = self.rules
        for other in self.partition.beside(region)[:1]:
            both = region | other
            parts, items = self.partition.splits(both), rules.items_of(both)
            sides = (parts, rules.flags(both) & ~parts)
            worths = self.worths[None, :, items]
            totals = [rules.totals(side, items, worths)[:, 0] for side in sides]
            both_fit = np.all([(total <= rules.high).all(axis=1) for total in totals], axis=0)
            one_is_full = np.any([(total >= rules.low).all(axis=1) for total in totals], axis=0)
            if ways := np.flatnonzero(both_fit & one_is_full).tolist():
                self.partition.split(both, parts[self.random.choice(ways)])

    def grow(self, wanted: int) -> bool:
        """Returns whether it succeeded. Where the rules let it, there are so many regions."""
        partition = self.partition
        for cells in self.tiles.cells if self.rules.minds_tiles else ():
            if partition.is_connected(tile := Region(cells[cells >= 0].tolist())):
                partition.put(tile)
        if not all(map(self._fits, partition.regions)):
            return False
        for _ in range(_STEPS_PER_CELL * len(partition.region_of)):
            if not (short := list(filter(self.is_short, partition.regions))):
                break
            if not self._join(region := self.random.choice(short)):
                self._pass_on(region)
        else:
            return False
        while len(regions := partition.regions) > wanted:
            regions.sort(key=lambda region: len(region) + self.random.random())
            if not any(map(self._join, regions)):
                break
        return True
