"""Moving the borders of regions until only the planted solution obeys their rules.

A *twin* is another solution that obeyed some earlier regions. Twins are remembered, so a move is
judged by how many of them it leaves, and the solver is asked only when none is left.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.models.cuts import other_than
from pavage.questions.generate.oracle import Found, Oracle
from pavage.questions.generate.regions.partition import Partition
from pavage.questions.generate.regions.rules import Region, RegionRules

_MOVES = 15  # against the known twins, before one of them is planted instead
_CELLS_PER_REPLANTING = 5
_TWINS_PER_CELL = 2  # with more, this solution is given up
# What a move costs, where each twin that it leaves costs 1.
_COST_OF_UNEVENNESS = 0.01  # for the rise in the sum of the squares of the sizes, in mean sizes
_COST_OF_MOVING = 0.3  # at most, for each cell that changes its region


class _Move(NamedTuple):
    cost: float
    both: Region
    part: Bools


class Surveyor:
    def __init__(
        self, partition: Partition, rules: RegionRules, oracle: Oracle, planted: Found
    ) -> None:
        self.partition, self.rules, self.oracle = partition, rules, oracle
        self.random = partition.random
        self.known = [planted]  # and then its twins
        self.worths = rules.worths(planted.values)[None]  # by known solution, measure and item
        self.mean_size = len(partition.region_of) / len(partition.regions)
        self._breaking: dict[Region, Bools] = {}
        self._switches: dict[Region, int] = {}

    @property
    def planted(self) -> Found:
        return self.known[0]

    def totals(self, region: Region) -> Ints:
        """By known solution and measure."""
        return np.asarray(self.worths[:, :, self.rules.items_of(region)].sum(axis=2))

    def _broken_regions(self) -> Ints:
        """For each known solution, in how many of the present regions it breaks a rule."""
        old = self._breaking
        self._breaking = {
            region: old[region] if region in old else ~self.rules.obeyed(self.totals(region))
            for region in self.partition.regions
        }
        return np.asarray(np.sum(list(self._breaking.values()), axis=0))

    def _twins_left(self) -> list[int]:
        return list(map(int, np.flatnonzero(self._broken_regions() == 0)[1:]))

    def _remember(self, twin: Found) -> None:
        """It obeys all the present regions."""
        self.known.append(twin)
        self.worths = np.concatenate([self.worths, self.rules.worths(twin.values)[None]])
        self._breaking = {region: np.append(old, False) for region, old in self._breaking.items()}

    def _disputed_region(self, twin: Found) -> Region:
        """One where the twin differs: in its tiles if it does anywhere, or else in its numbers."""
        tiles = self.oracle.model.placements.cells
        cells = tiles[(self.planted.values != twin.values)[: len(tiles)]].ravel()
        if not len(cells):
            cells = np.flatnonzero(self.planted.solution.numbers != twin.solution.numbers)
        return self.partition.region_of[self.random.choice(cells[cells >= 0].tolist())]

    def _best_move(self, region: Region, other: Region, broken: Ints) -> _Move | None:
        """Of some splits of these two that the planted solution obeys, and that add no twin."""
        rules, both = self.rules, region | other
        parts, items = self.partition.splits(both), rules.items_of(both)
        at_stake = np.flatnonzero(broken - self._breaking[region] - self._breaking[other] == 0)
        worths = self.worths[np.ix_(at_stake, np.arange(len(rules.measures)), items)]
        rests = rules.flags(both) & ~parts
        obeyed = rules.obeyed(rules.totals(parts, items, worths))
        obeyed &= rules.obeyed(rules.totals(rests, items, worths))
        left, sizes = obeyed.sum(axis=1), parts.sum(axis=1)
        moved = (parts != rules.flags(region)).sum(axis=1)
        moved = np.minimum(moved, len(both) - moved)
        squares = sizes**2 + (len(both) - sizes) ** 2 - len(region) ** 2 - len(other) ** 2
        costs = left + _COST_OF_UNEVENNESS * squares / self.mean_size
        usable = obeyed[:, 0] & (moved > 0) & (left <= np.count_nonzero(broken == 0))
        moves = (
            _Move(costs[at] + _COST_OF_MOVING * moved[at] * self.random.random(), both, parts[at])
            for at in np.flatnonzero(usable)
        )
        return min(moves, key=lambda move: move.cost, default=None)

    def _shed_twins(self) -> bool:
        """Returns whether it got rid of all that are known."""
        for _ in range(_MOVES):
            if not (twins := self._twins_left()):
                return True
            region = self._disputed_region(self.known[self.random.choice(twins)])
            broken = self._broken_regions()
            moves = (self._best_move(region, o, broken) for o in self.partition.beside(region))
            if move := min(filter(None, moves), key=lambda move: move.cost, default=None):
                self.partition.split(move.both, move.part)
        return not self._twins_left()

    def _plant_a_twin(self) -> None:
        """Where no border tells two solutions apart in the planted one's favour, one may in its."""
        at = self.random.choice(self._twins_left())
        self.known[0], self.known[at] = self.known[at], self.known[0]
        self.worths[[0, at]] = self.worths[[at, 0]]
        if self.rules.has_lists:  # whose bounds are the planted solution's own
            self._breaking = {}
            self._retire(set(self._switches))

    def _retire(self, regions: set[Region]) -> None:
        for region in regions:
            self.oracle.retire(self._switches.pop(region))

    def _assumptions(self) -> list[int]:
        """They switch on the rules of the present regions."""
        regions = self.partition.regions
        self._retire(self._switches.keys() - regions)
        for region in regions:
            if region not in self._switches:
                self._switches[region] = self.oracle.new_switch()
                self.oracle.add(self.rules.rows(region, self.worths[0]), self._switches[region])
        return list(self._switches.values())

    def single_out(self) -> bool:
        """Returns whether it succeeded. The solution that is then `planted` may be another."""
        oracle, cells = self.oracle, len(self.partition.region_of)
        for _ in range(1 + cells // _CELLS_PER_REPLANTING):
            other = oracle.new_switch()
            oracle.add(other_than(oracle.model, self.planted.solution), other)
            oracle.prefer(self.planted.values)
            while self._shed_twins():
                if not (twin := oracle.find([other, *self._assumptions()], trusting=True)):
                    return True
                if len(self.known) > _TWINS_PER_CELL * cells:
                    return False
                self._remember(twin)
            oracle.retire(other)
            self._plant_a_twin()
        return False
