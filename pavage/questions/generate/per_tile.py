"""Puzzles with so many `clues` in each tile, where the setter's choice is where they stand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, components
from pavage.backends.base import Run
from pavage.errors import BadInput
from pavage.geometry import Board, Solution
from pavage.models.cuts import other_than
from pavage.questions.generate.candidates import (
    Candidates,
    no_solution,
    outwards,
    tiles_over,
    usual_areas,
)
from pavage.questions.generate.cell_clues import CellClue, clues_of, with_clues
from pavage.questions.generate.clues import refuse_what_clues_would_change
from pavage.questions.generate.oracle import Found, Oracle
from pavage.questions.generate.posed import NoPuzzle, Posed, moved_to
from pavage.spec import Spec

_PLANTINGS = 30  # in a row that give no puzzle, before the search gives up
_TWINS_PER_TILE = 3  # with more, a solution is given up
_MOVES = 12  # that are compared to end one dispute
_NO_OTHER_RULE = {"pieces", "pieces.rectangles", "clues", "holes"}


def _with_usual_sizes(spec: Spec, with_smallest: bool) -> Spec:
    """All the rectangles of a large board are too many to list, so random solutions have these."""
    assert spec.rectangles
    areas = usual_areas(spec)
    sides = range(1, min(max(spec.size), areas[-1]) + 1)
    sizes = [(a, b) for a in sides for b in sides[a - 1 :] if a * b in areas]
    count = spec["pieces"][0]["count"]
    pieces = [
        {"piece": name, "count": count}
        for size in sizes
        if (name := spec.rectangles.name_of("{}x{}".format(*size)))
    ]
    pieces += [{"piece": "1x1", "count": count}] * with_smallest
    return spec.replace(clues=None, pieces=pieces)


def without_clues(spec: Spec, run: Run) -> Spec:
    """The spec in which solutions are planted."""
    if spec.rectangles and not spec.constraints:
        with suppress(BadInput):  # such as a given tile of another size
            # A 1x1 would give its area away, and is seldom needed among other rectangles.
            needs_smallest = spec.rectangles.kind == "squares" or clues_of(spec).mean != "area"
            usual = _with_usual_sizes(spec, needs_smallest)
            if Oracle(usual, run, None).find([], trusting=True):
                return usual
    return spec.replace(clues=None)


def _greedy_tilings(spec: Spec, random: Random) -> Iterator[Solution]:
    """For rectangles under no other rule. They need no solver, since a 1x1 fills any gap."""
    tiles = Board(_with_usual_sizes(spec, with_smallest=True)).placements
    over, cells, areas = tiles_over(tiles), tiles.cells, tiles.areas
    while True:
        untaken, laid = np.append(spec.free, True), []  # the last is for the padding -1
        for cell in outwards(spec, np.flatnonzero(spec.free).tolist(), random):
            if untaken[cell]:
                room = over[cell][untaken[cells[over[cell]]].all(axis=1)]
                larger = room[areas[room] > 1]
                laid.append(tile := random.choice(larger if len(larger) else room))
                untaken[cells[tile][cells[tile] >= 0]] = False
        yield Solution(tiles[np.sort(laid)])


def _plantings(spec: Spec, run: Run, random: Random) -> Iterator[Solution]:
    if spec.rectangles and spec.rectangles.most is None and spec.features <= _NO_OTHER_RULE:
        yield from _greedy_tilings(spec, random)
        return
    bare = without_clues(spec, run)
    candidates = Candidates(bare, Oracle(bare, run, None), [], random, tight=True)
    if (planted := candidates.fresh()) is None:
        raise no_solution(spec)
    while planted:
        yield planted.solution
        candidates.strike_out(planted)
        planted = candidates.fresh()


class _Dispute(NamedTuple):
    """Some cells that a twin tiles in its own way, whatever it does with the others."""

    cells: Ints
    tile: Ints  # on each: one of the twin's, numbered from 0, or -1
    tiles: int  # how many
    is_alike: Bools  # for each: whether the planted solution's clue would be true of the twin


def _words(solution: Solution, mean: str) -> Any:
    """For each cell, the clue that would be true there, or ""."""
    words = solution.tiles.true_clues(mean)
    return np.array([words.get(cell, "") for cell in range(solution.tiles.board.cells)])


class _Placer:
    """Moves clues within the tiles of a planted solution. A *twin* obeyed some earlier clues.

    `clued` always has a flag for each cell, which says whether it has a clue.
    """

    def __init__(self, spec: Spec, planted: Solution, run: Run, random: Random) -> None:
        self.spec, self.planted, self.run, self.random = spec, planted, run, random
        self.mean, bounds = clues_of(spec).mean, clues_of(spec).per_tile
        self.least, self.most = bounds.low or 0, spec.area if bounds.high is None else bounds.high
        self.owner, self.words = planted.tiles.owner(), _words(planted, self.mean)
        owner = np.where(self.words != "", self.owner, -1)
        self.room = [np.flatnonzero(owner == tile).tolist() for tile in range(len(planted.tiles))]
        self.disputes: list[_Dispute] = []

    def _remember(self, twin: Solution) -> None:
        """Tiles of the two solutions that overlap belong to one dispute."""
        theirs, cells = twin.tiles.owner(), np.arange(len(self.owner))
        is_alike = _words(twin, self.mean) == self.words
        tile_starts = [  # a cell of each cell's tile, or the cell itself
            np.where(owner >= 0, solution.tiles.cells[owner, 0], cells)
            for owner, solution in ((self.owner, self.planted), (theirs, twin))
            if len(solution.tiles)
        ]
        part = components(len(cells), np.tile(cells, len(tile_starts)), np.concatenate(tile_starts))
        for own in (np.flatnonzero(part == each) for each in np.unique(part)):
            pairs = np.unique([self.owner[own], theirs[own]], axis=1)
            is_same = pairs.shape[1] == 1 and (pairs >= 0).sum() != 1 and is_alike[own].all()
            if not is_same:
                names, tile = np.unique(np.append(theirs[own], -1), return_inverse=True)
                self.disputes.append(_Dispute(own, tile[:-1] - 1, len(names) - 1, is_alike[own]))

    def _allows(self, clued: Bools, dispute: _Dispute) -> bool:
        own = clued[dispute.cells]
        if not dispute.is_alike[own].all():  # which is so where the twin has no tile
            return False
        held = np.bincount(dispute.tile[own], minlength=dispute.tiles)
        return bool(((self.least <= held) & (held <= self.most)).all())

    def _moves(self, clued: Bools, dispute: _Dispute) -> Iterator[Bools]:
        """Some ways to end it by moving one clue."""
        places = dispute.cells[clued[dispute.cells]].tolist()
        steps = [
            (old, new) for old in places for new in self.room[self.owner[old]] if not clued[new]
        ]
        for old, new in self.random.sample(steps, len(steps)):
            moved = clued.copy()
            moved[[old, new]] = False, True
            if not self._allows(moved, dispute):
                yield moved

    def _settled(self, clued: Bools) -> Bools | None:
        """Clues that allow none of the known disputes."""
        for _ in range(_MOVES + len(self.room)):
            if not (left := [each for each in self.disputes if self._allows(clued, each)]):
                return clued
            dispute = self.random.choice(left)
            if not (moves := list(islice(self._moves(clued, dispute), _MOVES))):
                return None
            inside = np.isin(np.arange(len(clued)), dispute.cells)
            near = [each for each in self.disputes if inside[each.cells].any()]
            clued = min(moves, key=lambda move: sum(self._allows(move, each) for each in near))
        return None

    def _tried(self, clued: Bools) -> tuple[Posed, Found | None]:
        """The puzzle and any twin. Its solver is small, since the clues bar most tiles."""
        clues = (CellClue(cell, str(self.words[cell])) for cell in np.flatnonzero(clued).tolist())
        oracle = Oracle(puzzle := with_clues(self.spec, clues), self.run, None)
        solution = moved_to(oracle.model.board, self.planted)
        oracle.model.add(other_than(oracle.model, solution))
        return Posed(puzzle, solution), oracle.find([], trusting=True)

    def _thinned(self, posed: Posed, clued: Bools) -> Posed:
        """Where a tile needs no clue, those that can be spared are left out."""
        places = [] if self.least else np.flatnonzero(clued).tolist()
        for cell in self.random.sample(places, len(places)):
            rest = clued & (np.arange(len(clued)) != cell)
            fewer, twin = self._tried(rest)
            if not twin:
                posed, clued = fewer, rest
        return posed

    def posed(self) -> Posed | None:
        wanted = min(max(self.least, 1), self.most)
        if any(len(cells) < wanted for cells in self.room):
            return None
        clued = np.zeros(len(self.owner), bool)
        clued[[cell for cells in self.room for cell in self.random.sample(cells, wanted)]] = True
        for _ in range(_TWINS_PER_TILE * len(self.room) + 1):
            posed, twin = self._tried(clued)
            if not twin:
                return self._thinned(posed, clued)
            known = len(self.disputes)
            self._remember(twin.solution)
            if len(self.disputes) == known or (settled := self._settled(clued)) is None:
                break  # it differs only in its marks, say
            clued = settled
        return None


def with_placed_clues(spec: Spec, run: Run) -> Iterator[Posed]:
    """The spec's own clues are dropped, since each tile needs its own."""
    refuse_what_clues_would_change(spec, "new clues", bar_tiles=True)
    random, failures = Random(run.seed), 0
    for planted in _plantings(spec, run, random):
        if posed := _Placer(spec, planted, run, random).posed():
            failures = 0
            yield posed
        elif (failures := failures + 1) == _PLANTINGS:
            break
    raise NoPuzzle("in the solutions that were tried, no places for the clues single one out")
