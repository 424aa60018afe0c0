"""`connected` in a lazy Model: the cuts that join the islands of a solver's answer.

The cells that must be connected are *inside*, and two neighbours that are both inside are *joined*.
Every cut says of some *territory*: if a cell in it is inside, and one beyond it too, then some pair
across its border is joined. That is true of any territory, so the choice only decides how much a
cut rules out.

A *zone* is a connected part of one of the spec's regions, or else a single cell. An island's
territory is the island and every zone that it has to itself. So no shift of tiles within those
zones escapes the cut, and a LITS is solved as a question about its regions.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pavage.arrays import Ints, components, distinct_values, group_by, places_in, runs
from pavage.geometry.areas import Areas, touching_pairs
from pavage.models.rows import Rows, rows_of_entries, rows_of_table

if TYPE_CHECKING:
    from pavage.geometry import Solution
    from pavage.models.model import Model

_CUTS_PER_ISLAND = 3  # each names one of its zones, so that losing that zone alone is no escape
_LONE = "connected-lone"  # the name of the cuts for all lone islands
_MANY_BLOCKS = 30  # of cuts; most problems need fewer, and are spared those for lone islands
_MOST_LONE_ISLANDS = 200_000  # with more, a cut for each would double the Model's size
MAINLAND = 0  # the number of the largest island, and of its territory


def _implications(name: str, causes: Ints, effects: Ints) -> Rows:
    return rows_of_table(name, np.column_stack([causes, effects]), (-1, 1), low=0)


def _cuts(borders: tuple[Ints, Ints], here: Ints, beyond: Ints) -> Rows:
    """Cut i: if `here[i]` and `beyond[i]` are true, so is one of its (cut, variable) borders."""
    cut, variable = borders
    each = np.arange(len(here))
    weights = np.repeat([1, -1], [len(cut), 2 * len(each)])
    entries = np.concatenate([cut, each, each]), np.concatenate([variable, here, beyond])
    return rows_of_entries("connected", len(each), *entries, weights, low=-1)


class Islands:
    """Adds the variables that cuts are made of. Those that go by cell have -1 where none is."""

    def __init__(self, model: Model, covered: bool) -> None:
        assert model.empty is not None
        self.board, self.placements, self.covered = model.board, model.placements, covered
        self._model = model
        can_be_inside = model.empty >= 0
        if covered:
            can_be_inside = self.board.must_cover.copy()
            can_be_inside[model.placements.each_cell()[1]] = True
        self.cells = cells = np.flatnonzero(can_be_inside)
        pairs = touching_pairs(self.board, corners=False)
        self.pairs = pairs[can_be_inside[pairs].all(axis=1)]

        self.inside = model.empty
        if covered:
            self.inside = self._by_cell(model, "covered")
            either = np.column_stack([self.inside[cells], model.empty[cells]])
            model.add(rows_of_table("covered", either, low=1, high=1))
        self.joined = model.new("joined", len(self.pairs))
        model.add(_implications("joined", self.joined.repeat(2), self.inside[self.pairs].ravel()))
        self.before = self._passed(model, cells)
        self.after = self._passed(model, cells[::-1])
        self.zone, self.occupied = self._zones(model)
        self.touching = self._touching(model)

    def _by_cell(self, model: Model, name: str) -> Ints:
        variables = np.full(self.board.cells, -1)
        variables[self.cells] = model.new(name, len(self.cells))
        return variables

    def _passed(self, model: Model, cells: Ints) -> Ints:
        """For each cell, a variable that is true if one before it in this list is inside."""
        passed = self._by_cell(model, "passed")
        causes = np.append(self.inside[cells[:-1]], passed[cells[:-1]])
        model.add(_implications("passed", causes, np.tile(passed[cells[1:]], 2)))
        return passed

    def _zones(self, model: Model) -> tuple[Ints, Ints]:
        """For each cell its zone, and a variable that is true if any cell of that is inside."""
        if not model.spec.regions:
            return np.arange(self.board.cells), self.inside
        first, second = model.spec.regions.labels.ravel()[self.pairs].T
        zone = components(self.board.cells, *self.pairs[(first == second) & (first >= 0)].T)
        zones, which = np.unique(zone[self.cells], return_inverse=True)
        occupied = np.full(self.board.cells, -1)
        occupied[self.cells] = model.new("occupied", len(zones))[which]
        model.add(_implications("occupied", self.inside[self.cells], occupied[self.cells]))
        return zone, occupied

    def _touching(self, model: Model) -> Ints:
        """For each pair, a variable that says that some pair between the same zones is joined.

        With these, a solver learns about two regions at once, and not about each place where
        they meet.
        """
        if not model.spec.regions:
            return self.joined
        first, second = np.sort(self.zone[self.pairs], axis=1).T
        between = np.flatnonzero(first != second)
        keys = first[between].astype(np.int64) * self.board.cells + second[between]
        distinct, which = np.unique(keys, return_inverse=True)
        variables, each = model.new("touching", len(distinct)), np.arange(len(distinct))
        entries = np.append(which, each), np.append(self.joined[between], variables)
        weights = np.repeat([1, -1], [len(which), len(each)])
        model.add(rows_of_entries("touching", len(each), *entries, weights, low=0))
        touching = self.joined.copy()
        touching[between] = variables[which]
        return touching

    def of(self, solution: Solution) -> tuple[Ints, Ints]:
        """The cells that are inside, and the island of each. Larger islands have lower numbers."""
        is_inside = self.board.free & ((solution.tiles.owner() >= 0) == self.covered)
        cells = np.flatnonzero(is_inside)
        joined = self.pairs[is_inside[self.pairs].all(axis=1)]
        firsts = components(self.board.cells, *joined.T)[cells]
        _, island, sizes = np.unique(firsts, return_inverse=True, return_counts=True)
        return cells, np.argsort(np.argsort(-sizes, kind="stable"))[island]

    def cuts(self, solution: Solution) -> list[Rows]:
        """Some for each island but the mainland, and for each group of them that it cuts off."""
        cells, island = self.of(solution)
        if not island.any():
            return []
        territory, witness = self._territories(cells, island)
        found = [self._around(territory, cells, witness)]
        groups = self._groups(territory, cells)
        if groups.max() < territory.max():
            found.append(self._around(groups, cells, witness))
        all_are_lone = island.max() + 1 == (len(solution.tiles) if self.covered else len(cells))
        earlier = [rows.name for rows in self._model.blocks]
        if _LONE not in earlier and (all_are_lone or earlier.count("connected") >= _MANY_BLOCKS):
            found += (rows._replace(name=_LONE) for rows in self._around_lone_islands())
        return found

    def _territories(self, cells: Ints, island: Ints) -> tuple[Ints, Ints]:
        """For each cell: the island whose territory has it, or -1, and its *witness*.

        That is a variable which is true if the cell is inside, and need not be unless some cell of
        the territory is.
        """
        zone = self.zone[cells]
        owner = np.full(self.board.cells, -1)
        owner[zone] = island
        owner[zone[owner[zone] != island]] = -1  # it is shared
        territory = owner[self.zone]
        witness = np.where(territory >= 0, self.occupied, self.inside)
        territory[cells] = island
        return territory, witness

    def _groups(self, territory: Ints, cells: Ints) -> Ints:
        """Larger territories: the mainland's, and each part of the rest that has an island."""
        is_off = territory != MAINLAND
        part = components(self.board.cells, *self.pairs[is_off[self.pairs].all(axis=1)].T)
        rank = places_in(distinct_values(part[cells[is_off[cells]]]), part)
        return np.where(is_off, np.where(rank < 0, -1, rank + 1), MAINLAND)

    def _around(self, territory: Ints, cells: Ints, witness: Ints) -> Rows:
        """The cuts round each territory but the mainland's. `cells` are those inside."""
        number = int(territory.max()) + 1
        named = cells[np.unique(witness[cells], return_index=True)[1]]  # one for each witness
        starts, by_owner = group_by(territory[named], number)
        named = named[by_owner]
        beyond = self._beyond(territory, cells, mainland=witness[named[0]])

        owner = territory[named]
        strides = -(-np.diff(starts) // _CUTS_PER_ISLAND)
        is_chosen = (np.arange(len(named)) - starts[owner]) % strides[owner] == 0
        named = named[is_chosen & (owner != MAINLAND)]

        owner, crossing = self._borders(territory, cells)
        cut, at = runs(group_by(owner, number)[0], territory[named])
        return _cuts((cut, crossing[at]), witness[named], beyond[territory[named]])

    def _borders(self, territory: Ints, cells: Ints) -> tuple[Ints, Ints]:
        """(territory, variable), in order, for the ways across each border.

        `touching` serves, unless other pairs between the same two zones are joined already.
        """
        spread = self._model.size
        is_inside, is_true = np.zeros(self.board.cells, bool), np.zeros(spread, bool)
        is_inside[cells] = True
        is_true[self.touching[is_inside[self.pairs].all(axis=1)]] = True
        sides = territory[self.pairs]
        pair, side = np.nonzero((sides >= 0) & (sides != sides[:, ::-1]))
        crossing = np.where(is_true[self.touching[pair]], self.joined[pair], self.touching[pair])
        return np.divmod(distinct_values(sides[pair, side] * np.int64(spread) + crossing), spread)

    def _beyond(self, territory: Ints, cells: Ints, mainland: int) -> Ints:
        """For each territory, a variable that is true now, since a cell beyond it is inside.

        "Any cell before it" and "any cell after it" rule out far more than the mainland's witness.
        """
        owned = np.flatnonzero(territory >= 0)
        starts, by_owner = group_by(territory[owned], 0)
        firsts, lasts = owned[by_owner[starts[:-1]]], owned[by_owner[starts[1:] - 1]]
        otherwise = np.where(cells[-1] > lasts, self.after[lasts], mainland)
        return np.where(cells[0] < firsts, self.before[firsts], otherwise)

    def _around_lone_islands(self) -> list[Rows]:
        """The cuts for every lone tile, or every lone empty cell: the commonest islands."""
        table, present = self.cells[:, None], self.inside[self.cells]
        if self.covered:
            table, present = self.placements.cells, np.arange(len(self.placements))
        if len(table) > _MOST_LONE_ISLANDS:
            return []
        islands, spread = Areas.of_table(table), max(len(self.pairs), 1)
        starts, by_cell = group_by(self.pairs.ravel(), self.board.cells)
        entry, end = runs(starts, islands.cell)
        met = islands.area[entry].astype(np.int64) * spread + by_cell[end] // 2
        met, ends_within = np.unique(met, return_counts=True)
        island, pair = np.divmod(met[ends_within == 1], spread)
        firsts = np.where(table >= 0, table, self.board.cells).min(axis=1)
        return [
            _cuts((island, self.joined[pair]), present, beyond)
            for beyond in (self.before[firsts], self.after[table.max(axis=1)])
        ]
