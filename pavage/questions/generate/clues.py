"""Kinds of clue to thin out. Each takes its clues from a spec, makes rows, and puts some back."""

from __future__ import annotations

from collections.abc import Hashable, Sequence, Set
from typing import Any, ClassVar, NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, Unsupported
from pavage.geometry import Solution
from pavage.geometry.lines import SLABS
from pavage.models.counts import areas_of, counts_of
from pavage.models.model import Model
from pavage.models.rows import Rows, Sum
from pavage.models.sums import Sums
from pavage.questions.generate.kinds import ENDS
from pavage.questions.generate.oracle import evaluated
from pavage.spec import Spec
from pavage.spec.constraints import PIPS, Quota
from pavage.spec.numbers import HOLE, UNKNOWN, write_numbers
from pavage.spec.tiles import Tile

_ABOUT_TILINGS = frozenset({"goals.unique", "goals.solutions"})


class Kind:
    """`bare` is the spec without any such clue, and `own` are the clues that it had."""

    noun: ClassVar[str]  # for all the clues together
    # Solutions in a row that come no nearer to being singled out, before the search gives up.
    patience: ClassVar[int] = 300
    bare: Spec
    own: Sequence[Hashable]
    model: Model

    def __init__(self, spec: Spec) -> None:
        raise NotImplementedError

    def prepare(self, model: Model) -> None:
        """Takes the Model of `bare`, while variables may still be added to it."""
        self.model = model

    def true_of(self, solution: Solution, values: Bools) -> list[Hashable]:
        """Every clue that a solution gives. `values` are those of the Model's variables."""
        raise NotImplementedError

    def rows(self, clue: Any) -> Rows:
        raise NotImplementedError

    def puzzle(self, clues: list[Any]) -> Spec:
        raise NotImplementedError


def refuse_goals(spec: Spec, clues: str, goals: Set[str] = _ABOUT_TILINGS) -> None:
    if found := sorted(goals & spec.features):
        cause = f"{clues} would change what `{found[0]}` means; leave that goal out"
        raise Unsupported(cause, where=spec.source.name)


def refuse_what_clues_would_change(spec: Spec, clues: str, bar_tiles: bool) -> None:
    """For clues that are not thinned out. They may `bar_tiles` from some places outright."""
    refuse_goals(spec, clues)
    if spec.objective or (bar_tiles and spec.cover == "maximal"):
        what = "which solutions are best" if spec.objective else "what `cover: maximal` means"
        raise Unsupported(f"{clues} would change {what}; use --clues given", where=spec.source.name)


class GivenTiles(Kind):
    noun = "given tiles"
    patience = 20  # a twin has all the same tiles, so moving them seldom helps

    def __init__(self, spec: Spec) -> None:
        refuse_goals(spec, self.noun)
        self.bare, self.own = spec.replace(given=None), spec.given

    def true_of(self, solution: Solution, values: Bools) -> list[Hashable]:
        return list(solution.tiles.named())

    def rows(self, clue: Tile) -> Rows:
        return Sum.of(self.model.placements.find(clue)).between("given", low=1)

    def _shortest(self, tile: Tile) -> Tile:
        """By its cells alone, if no other tile could lie on them."""
        alone = len(self.model.board.all_placements.find(Tile(tile.cells))) == 1
        return Tile(tile.cells) if alone else tile

    def puzzle(self, clues: list[Tile]) -> Spec:
        tiles = sorted(map(self._shortest, clues), key=lambda tile: sorted(tile.cells))
        return self.bare.replace(given=[tile.written() for tile in tiles])


class ShownNumber(NamedTuple):
    cell: int
    number: int


def _shown(numbers: Any) -> list[Hashable]:
    return [ShownNumber(*clue) for clue in enumerate(numbers.ravel().tolist()) if clue[1] >= 0]


class Numbers(Kind):
    noun = "numbers"

    def __init__(self, spec: Spec) -> None:
        if spec.set is None:
            cause = "only the dominoes of a `set` have numbers; add one, or use --clues given"
            raise BadInput(cause, where=spec.source.name)
        if spec.cover != "all":
            goals = {feature for feature in spec.features if feature.startswith("goals.")}
            refuse_goals(spec, "a number on an empty cell", goals)
        self.first = spec.set.first
        self.bare, self.own = spec.replace(numbers=self._written(spec, [])), _shown(spec.numbers)

    @staticmethod
    def _written(spec: Spec, clues: list[ShownNumber]) -> Any:
        numbers = np.where(spec.free, UNKNOWN, HOLE)
        for cell, number in clues:
            numbers.flat[cell] = number
        return write_numbers(numbers)

    def true_of(self, solution: Solution, values: Bools) -> list[Hashable]:
        return _shown(solution.numbers)

    def rows(self, clue: ShownNumber) -> Rows:
        """A cell with a given number may stay empty like any other."""
        model = self.model
        assert model.number is not None
        ways = [model.number[clue.cell, clue.number - self.first]]
        ways += [] if model.empty is None else [model.empty[clue.cell]]
        return Sum.of([way for way in ways if way >= 0]).between("number", low=1)

    def puzzle(self, clues: list[ShownNumber]) -> Spec:
        return self.bare.replace(numbers=self._written(self.bare, clues))


class Bound(NamedTuple):
    constraint: int
    end: str  # one of ENDS
    area: int
    value: int


def _telling_counts(spec: Spec) -> list[dict[str, Any]]:
    """What the ends of rows and columns count, where the spec does not say."""
    if spec.chooses_numbers:
        return [{"cells": PIPS}]
    if spec.shown_marks and not spec.set:
        return [{"cells": {"mark": mark}} for mark in spec.shown_marks]
    if spec.cover != "all":
        return [{"cells": "covered"}]
    if len(spec.pieces) > 1:
        return [{"cells": piece.name} for piece in spec.pieces]
    return [{"tiles": "all"}]  # those that lie along the row, and not across it


class ListedBounds(Kind):
    """The places for clues are the entries of the lists of bounds in `constraints`."""

    noun = "bounds"

    def __init__(self, spec: Spec) -> None:
        refuse_goals(spec, self.noun)
        self.spec, self.entries = spec, list(spec.get("constraints", ()))
        if not (self._lists() or spec.is_square):
            cause = "this board has no columns for --clues bounds; list bounds in `constraints`"
            raise Unsupported(f"{cause}, or use --clues given", where=spec.source.name)
        if not self._lists():
            self.entries += [
                count | {"each": slab, "exactly": [None] * side}
                for count in _telling_counts(spec)
                for slab, side in zip(SLABS, spec.size, strict=False)
            ]
        self.own = [
            Bound(index, end, area, value)
            for index, end in self._lists()
            for area, value in enumerate(self.entries[index][end])
            if value is not None
        ]
        self.bare = self.puzzle([])
        self.counts: dict[int, Sums] = {}  # by constraint

    def _lists(self) -> list[tuple[int, str]]:
        return [
            (index, end)
            for index, entry in enumerate(self.entries)
            for end in ENDS
            if isinstance(entry.get(end), list)
        ]

    def prepare(self, model: Model) -> None:
        super().prepare(model)
        for index, _ in self._lists():
            quota = self.bare.constraints[index]
            assert isinstance(quota, Quota)
            self.counts[index] = counts_of(model, quota.counted, areas_of(quota.counted, self.bare))

    def true_of(self, solution: Solution, values: Bools) -> list[Hashable]:
        clues: list[Hashable] = []
        for index, end in self._lists():
            totals = evaluated(self.counts[index], values)
            clues += (Bound(index, end, *total) for total in enumerate(totals.tolist()))
        return clues

    def rows(self, clue: Bound) -> Rows:
        count = self.counts[clue.constraint].at(np.array([clue.area])).total()
        low, high = (None if clue.end == other else clue.value for other in ("max", "min"))
        return count.between("bound", low, high)

    def puzzle(self, clues: list[Bound]) -> Spec:
        entries = [dict(entry) for entry in self.entries]
        for index, end in self._lists():
            entries[index][end] = [None] * len(entries[index][end])
        for index, end, area, value in clues:
            entries[index][end][area] = value
        return self.spec.replace(constraints=entries)
