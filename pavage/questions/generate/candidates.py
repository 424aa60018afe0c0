"""Random solutions, each to be tried as the answer to a puzzle. None comes twice."""

from __future__ import annotations

from random import Random

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import Problem
from pavage.models.cuts import choices_made, other_than
from pavage.questions.generate.oracle import Found, Oracle
from pavage.spec import Spec

_CONFLICTS = 300  # for a random choice; one that takes longer to fit is passed over
_FIRST_CONFLICTS = 10_000  # for a whole solution, before the other methods are asked


class Candidates:
    def __init__(self, spec: Spec, oracle: Oracle, assumptions: list[int], random: Random) -> None:
        self.oracle, self.model, self.random = oracle, oracle.model, random
        self.spec = spec  # with its own clues, which are the `assumptions`
        self.unseen = oracle.new_switch()
        self.assumptions = [*assumptions, self.unseen]
        model, cells = self.model, np.arange(self.model.board.cells)
        self.tile_cells = model.placements.cells
        self.tiles_over = [np.flatnonzero((self.tile_cells == c).any(axis=1)) for c in cells]
        # A cell of each tile, and the cell of each variable for a number or for being empty.
        self.cell_of = np.zeros(model.size + 1, np.int64)
        self.cell_of[: len(self.tile_cells)] = self.tile_cells[:, 0]
        if model.empty is not None:
            self.cell_of[model.empty] = cells
        if model.number is not None:
            self.cell_of[model.number] = cells[:, None]

    def strike_out(self, found: Found) -> None:
        self.oracle.add(other_than(self.model, found.solution), self.unseen)

    def _scramble(self, found: Found, loose: Bools, fixed: list[int]) -> Found:
        """Tries a random tile, and then a random number, on each of the loose cells in turn."""
        random, model = self.random, self.model
        cells = np.flatnonzero(loose).tolist()
        random.shuffle(cells)

        def insist(variable: int) -> None:
            nonlocal found
            if not found.values[variable]:
                found = self.oracle.find([*fixed, variable + 1], _CONFLICTS) or found

        untaken = np.append(loose, True)  # the last is for the padding -1
        for cell in cells:
            tiles = self.tiles_over[cell]
            if len(room := tiles[untaken[self.tile_cells[tiles]].all(axis=1)]):
                insist(int(random.choice(room)))
                for tile in room[found.values[room]].tolist():
                    fixed.append(tile + 1)
                    untaken[:-1][self.tile_cells[tile][self.tile_cells[tile] >= 0]] = False
        if model.number is None:
            return found
        for numbers in model.number[cells]:
            if numbers[0] >= 0:
                insist(int(random.choice(numbers)))
                fixed += (numbers[found.values[numbers]] + 1).tolist()
        return found

    def _from_scheduler(self) -> Found | None:
        """On a tight packing, another method finds a solution far sooner than the SAT solver."""
        run = self.oracle.run.but(seed=self.random.randrange(2**31))
        if not (solution := run.ask.solve(Problem(self.spec, run), run).solution):
            return None
        made = choices_made(self.model, solution)
        return self.oracle.find(self.assumptions + (made + 1).tolist())

    def fresh(self) -> Found | None:
        """None once every solution has been struck out."""
        found = self.oracle.find(self.assumptions, _FIRST_CONFLICTS)
        if not found and self.oracle.gave_up:
            found = self._from_scheduler() or self.oracle.find(self.assumptions)
        return found and self._scramble(found, self.model.board.free, [*self.assumptions])

    def near(self, old: Found, disputed: Ints) -> Found | None:
        """Like `old`, but for one of its disputed choices, and as few others as will do."""
        made = choices_made(self.model, old.solution)
        owner, free = old.solution.tiles.owner(), np.flatnonzero(self.model.board.free).tolist()
        tiles = disputed[disputed < len(self.tile_cells)]
        cells = [int(self.cell_of[self.random.choice(tiles if len(tiles) else disputed)])]
        for doubling in range(len(free).bit_length()):
            loose = np.isin(owner, owner[cells]) & self.model.board.free  # with all the empty ones
            fixed = self.assumptions + (made[~loose[self.cell_of[made]]] + 1).tolist()
            if found := self.oracle.find(fixed, _CONFLICTS):
                return self._scramble(found, loose, fixed)
            cells += self.random.sample(free, 2**doubling)
        return self.fresh()
