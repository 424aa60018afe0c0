"""Puzzles with so many `clues` in each tile, where the setter's choice is where they stand."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.errors import BadInput
from pavage.geometry import Solution
from pavage.models.cuts import other_than
from pavage.questions.generate.candidates import Candidates, no_solution, usual_areas
from pavage.questions.generate.cell_clues import CellClue, clues_of, with_clues
from pavage.questions.generate.clues import refuse_what_clues_would_change
from pavage.questions.generate.oracle import Found, Oracle
from pavage.questions.generate.posed import NoPuzzle, Posed, moved_to
from pavage.spec import Spec

_PLANTINGS = 30  # in a row that give no puzzle, before the search gives up
_TWINS_PER_TILE = 3  # with more, a solution is given up
_MOVES = 20  # against the known twins; likewise


def _with_usual_sizes(spec: Spec) -> Spec:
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
    pieces += [{"piece": "1x1", "count": count}] * (spec.rectangles.kind == "squares")
    return spec.replace(clues=None, pieces=pieces)


def without_clues(spec: Spec, run: Run) -> Spec:
    """The spec in which solutions are planted."""
    if spec.rectangles and not spec.constraints:
        with suppress(BadInput):  # such as a given tile of another size
            if Oracle(usual := _with_usual_sizes(spec), run, None).find([], trusting=True):
                return usual
    return spec.replace(clues=None)


class _Seen(NamedTuple):
    """A solution, cell by cell."""

    owner: Ints  # its tile there, or -1
    words: Any  # the clue that would be true there, or ""

    @staticmethod
    def of(solution: Solution, mean: str) -> _Seen:
        owner, words = solution.tiles.owner(), solution.tiles.true_clues(mean)
        return _Seen(owner, np.array([words.get(cell, "") for cell in range(len(owner))]))


class _Placer:
    """Moves clues within the tiles of a planted solution. A *twin* obeyed some earlier clues."""

    def __init__(self, spec: Spec, planted: Solution, run: Run, random: Random) -> None:
        self.spec, self.solution, self.run, self.random = spec, planted, run, random
        self.mean, bounds = clues_of(spec).mean, clues_of(spec).per_tile
        self.least, self.most = bounds.low or 0, spec.area if bounds.high is None else bounds.high
        self.per_tile = min(max(self.least, 1), self.most)
        self.planted, self.twins = _Seen.of(planted, self.mean), list[_Seen]()
        owner = np.where(self.planted.words != "", self.planted.owner, -1)
        self.room = [np.flatnonzero(owner == tile).tolist() for tile in range(len(planted.tiles))]

    def _obeys(self, twin: _Seen, places: Ints) -> bool:
        owners = twin.owner[places]
        if (owners < 0).any() or (twin.words[places] != self.planted.words[places]).any():
            return False
        held = np.bincount(owners, minlength=twin.owner.max() + 1)
        return bool(((self.least <= held) & (held <= self.most)).all())

    def _moves(self, twin: _Seen, places: Ints) -> Iterator[Ints]:
        """The places again, with one clue moved into another of the twin's tiles or out of them."""
        for at, place in enumerate(places.tolist()):
            for cell in self.room[self.planted.owner[place]]:
                is_belied = twin.words[cell] != self.planted.words[cell]
                if (is_belied or twin.owner[cell] != twin.owner[place]) and cell not in places:
                    yield np.concatenate([places[:at], [cell], places[at + 1 :]])

    def _shed_twins(self, places: Ints) -> Ints | None:
        """Places that no known twin obeys."""
        for _ in range(_MOVES):
            if not (left := [twin for twin in self.twins if self._obeys(twin, places)]):
                return places
            if not (moves := list(self._moves(self.random.choice(left), places))):
                return None
            self.random.shuffle(moves)
            places = min(moves[:_MOVES], key=lambda m: sum(self._obeys(t, m) for t in self.twins))
        return None

    def _tried(self, places: Ints) -> tuple[Posed, Found | None]:
        """The puzzle and any twin. Its solver is small, since the clues bar most tiles."""
        clues = (CellClue(cell, str(self.planted.words[cell])) for cell in places.tolist())
        oracle = Oracle(puzzle := with_clues(self.spec, clues), self.run, None)
        solution = moved_to(oracle.model.board, self.solution)
        oracle.model.add(other_than(oracle.model, solution))
        return Posed(puzzle, solution), oracle.find([], trusting=True)

    def _thinned(self, posed: Posed, places: Ints) -> Posed:
        """Where a tile needs no clue, those that can be spared are left out."""
        for cell in self.random.sample(places.tolist(), len(places)) if not self.least else ():
            fewer, twin = self._tried(rest := places[places != cell])
            if not twin:
                posed, places = fewer, rest
        return posed

    def posed(self) -> Posed | None:
        if any(len(cells) < self.per_tile for cells in self.room):
            return None
        chosen = [cell for cells in self.room for cell in self.random.sample(cells, self.per_tile)]
        places: Ints | None = np.array(chosen, np.int64)
        while places is not None and len(self.twins) <= _TWINS_PER_TILE * len(self.room):
            posed, twin = self._tried(places)
            if not twin:
                return self._thinned(posed, places)
            self.twins.append(_Seen.of(twin.solution, self.mean))
            places = self._shed_twins(places)
        return None


def with_placed_clues(spec: Spec, run: Run) -> Iterator[Posed]:
    """The spec's own clues are dropped, since none of them could be spared."""
    refuse_what_clues_would_change(spec, "new clues", bar_tiles=True)
    bare, random = without_clues(spec, run), Random(run.seed)
    candidates = Candidates(bare, Oracle(bare, run, None), [], random, tight=True)
    if (planted := candidates.fresh()) is None:
        raise no_solution(spec)
    failures = 0
    while planted and failures < _PLANTINGS:
        candidates.strike_out(planted)
        failures += 1
        if posed := _Placer(spec, planted.solution, run, random).posed():
            failures = 0
            yield posed
        planted = candidates.fresh()
    raise NoPuzzle("in the solutions that were tried, no places for the clues single one out")
