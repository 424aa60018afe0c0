"""Random solutions, each to be tried as the answer to a puzzle. None comes twice."""

from __future__ import annotations

from math import isqrt
from random import Random

import numpy as np

from pavage.arrays import Bools, Ints, group_by
from pavage.backends.base import Problem
from pavage.errors import BadInput
from pavage.geometry import Tiles
from pavage.models.cuts import choices_made, other_than
from pavage.questions.generate.oracle import Found, Oracle
from pavage.spec import Spec

_CONFLICTS = 300  # for a random choice; one that takes longer to fit is passed over
_FIRST_CONFLICTS = 10_000  # for a whole solution, before the other methods are asked
_LARGEST_USUAL_AREA = 18


def usual_areas(spec: Spec) -> range:
    """Of a random tile, where the pieces are all that fit. Published puzzles have such sizes."""
    return range(2, min(max(isqrt(spec.area) + 2, 4), _LARGEST_USUAL_AREA) + 1)


def tiles_over(tiles: Tiles) -> list[Ints]:
    """For each cell, those that cover it."""
    tile, cell = tiles.each_cell()
    starts, by_cell = group_by(cell, tiles.board.cells)
    return np.split(tile[by_cell], starts[1:-1])


def outwards(spec: Spec, cells: list[int], random: Random) -> list[int]:
    """By their distance from a random one. Tiles that are laid in this order leave few gaps."""
    cells = random.sample(cells, len(cells))
    places = np.transpose(np.unravel_index(cells, spec.size))
    distances = ((places - places[0]) ** 2).sum(axis=1)
    return [cells[at] for at in np.argsort(distances, kind="stable")]


def no_solution(spec: Spec) -> BadInput:
    cause = "this has no solution to make a puzzle of; `pavage prove` says why"
    return BadInput(cause, where=spec.source.name)


class Candidates:
    def __init__(
        self,
        spec: Spec,
        oracle: Oracle,
        assumptions: list[int],
        random: Random,
        tight: bool = False,
    ) -> None:
        """`tight` solutions leave few gaps, which makes them easier to single out."""
        self.oracle, self.model, self.random, self.tight = oracle, oracle.model, random, tight
        self.spec = spec  # with its own clues, which are the `assumptions`
        self.unseen = oracle.new_switch()
        self.assumptions = [*assumptions, self.unseen]
        model, cells = self.model, np.arange(self.model.board.cells)
        self.tile_cells = model.placements.cells
        self.tiles_over = tiles_over(model.placements)
        self.is_usual = np.isin(model.placements.areas, usual_areas(spec)) | (not spec.rectangles)
        # A cell of each tile, and the cell of each variable for a number or for being empty.
        self.cell_of = np.zeros(model.size + 1, np.int64)
        self.cell_of[: len(self.tile_cells)] = self.tile_cells[:, 0]
        if model.empty is not None:
            self.cell_of[model.empty] = cells
        if model.number is not None:
            self.cell_of[model.number] = cells[:, None]

    def strike_out(self, found: Found) -> None:
        self.oracle.add(other_than(self.model, found.solution), self.unseen)

    def _order(self, loose: Bools) -> list[int]:
        cells = np.flatnonzero(loose).tolist()
        if self.tight:
            return outwards(self.spec, cells, self.random)
        self.random.shuffle(cells)
        return cells

    def _scramble(self, found: Found, loose: Bools, fixed: list[int], gaps: float = 0) -> Found:
        """Tries a random tile, and then a random number, on each of the loose cells in turn."""
        random, model, cells = self.random, self.model, self._order(loose)

        def insist(variable: int) -> None:
            nonlocal found
            if not found.values[variable]:
                found = self.oracle.find([*fixed, variable + 1], _CONFLICTS, trusting=True) or found

        untaken = np.append(loose, True)  # the last is for the padding -1
        for cell in cells:
            tiles, empty = self.tiles_over[cell], -1 if model.empty is None else model.empty[cell]
            if gaps and empty >= 0 and untaken[cell] and random.random() < gaps:
                insist(int(empty))
                if found.values[empty]:
                    fixed.append(int(empty) + 1)
                    untaken[cell] = False
            if len(room := tiles[untaken[self.tile_cells[tiles]].all(axis=1)]):
                usual = room[self.is_usual[room]]
                insist(int(random.choice(usual if len(usual) else room)))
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

    def fresh(self, gaps: float = 0) -> Found | None:
        """None once all are struck out. `gaps` is the chance of trying to leave a cell empty."""
        found = self.oracle.find(self.assumptions, _FIRST_CONFLICTS)
        if not found and self.oracle.gave_up:
            found = self._from_scheduler() or self.oracle.find(self.assumptions)
        return found and self._scramble(found, self.model.board.free, [*self.assumptions], gaps)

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
