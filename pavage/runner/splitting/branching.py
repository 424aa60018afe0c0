"""Where to split a cube, and into which parts."""

from __future__ import annotations

from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.kernel.certificates.linear import Linear
from pavage.kernel.cubes import Case, SplitRows
from pavage.kernel.errors import Unverified

_MOST_ROUNDS = 50  # of propagation. Stopping early only makes for a worse split
_MOST_PARTS = 8  # each has its fixed cost, and can be split again
_MOST_SYMMETRIC_PARTS = 64  # more, since a piece in one of several places hardly cuts the search
_WORTHWHILE_SAVING = 1.5  # by symmetry, for splitting on a piece and not on the fewest options


class Split(NamedTuple):
    """As it is saved. `shares` are guesses at how the work divides, and add up to 1."""

    row: int
    parts: list[list[int]]
    copies: list[int]
    shares: list[float]


def _possible(linear: Linear, false: set[int]) -> Bools:
    """The variables that may still be true, once each row has forced what it can by itself."""
    lower, upper = np.zeros(linear.variables, bool), np.ones(linear.variables, bool)
    upper[list(false)] = False
    row, variable, weight = linear.row, linear.variable, linear.weight
    for _ in range(_MOST_ROUNDS):
        ends = weight * lower[variable], weight * upper[variable]
        room_above = linear.high - np.bincount(row, np.minimum(*ends), linear.rows)
        room_below = np.bincount(row, np.maximum(*ends), linear.rows) - linear.low
        if min(room_above.min(initial=0), room_below.min(initial=0)) < 0:
            break
        swing = np.abs(ends[1] - ends[0])
        must_be_low, must_be_high = swing > room_above[row], swing > room_below[row]
        if not (must_be_low | must_be_high).any():
            break
        upper[variable[np.where(weight > 0, must_be_low, must_be_high)]] = False
        lower[variable[np.where(weight > 0, must_be_high, must_be_low)]] = True
    return upper


class Brancher:
    """With `cells_only`, it splits on no variables but tiles and empty cells."""

    def __init__(self, rows: SplitRows, cells_only: bool) -> None:
        self.rows, linear, statement = rows, rows.linear, rows.statement
        allowed = np.arange(linear.variables) < (len(statement.tiles) if cells_only else np.inf)
        if statement.empty is not None:
            allowed[statement.empty[statement.empty >= 0]] = True
        unfit = self._each_row((linear.weight != 1) | ~allowed[linear.variable])
        self.choices = np.flatnonzero((linear.low == 1) & (linear.high == 1) & (unfit == 0))
        self.has_symmetry = False
        with suppress(Unverified):
            self.has_symmetry = len(rows.group) > 1

    def _each_row(self, flags: Bools) -> Ints:
        return np.bincount(self.rows.linear.row[flags], minlength=self.rows.linear.rows)

    def _classes(self, row: int, false: set[int], group: list[Ints]) -> Counter[int]:
        """One of each class of the row's variables under symmetry, with the size of the class."""
        first: dict[int, int] = {}
        orbits = self.rows.orbits(row, false, group)
        return Counter(first.setdefault(orbit, variable) for variable, orbit in orbits.items())

    def _row_of_a_piece(self, rows: Ints, false: set[int], group: list[Ints]) -> int | None:
        """The piece that is used once and has the fewest places, among those that save most."""
        piece, ranks = self.rows.statement.tiles.piece, {}
        for row in rows[rows >= len(self.rows.problem.free)].tolist():  # the first are the cells'
            own = list(self.rows.variables(row))
            if max(own) < len(piece) and len(set(piece[own])) == 1:
                classes = self._classes(row, false, group)
                if (saving := classes.total() / len(classes)) >= _WORTHWHILE_SAVING:
                    ranks[row] = len(classes) / saving**2
        return min(ranks, key=ranks.__getitem__, default=None)

    def _row_of_a_number(self, rows: Ints) -> int | None:
        """The most central cell whose number is open. Tiles say little until numbers are known."""
        number, linear, size = self.rows.statement.number, self.rows.linear, self.rows.problem.size
        if number is None:
            return None
        offsets = np.indices(size).reshape(len(size), -1).T - (np.array(size) - 1) / 2
        for cell in np.argsort((offsets**2).sum(axis=1), kind="stable"):
            if len(own := np.intersect1d(linear.row[linear.variable == number[cell, 0]], rows)):
                return int(own[0])
        return None

    def split(self, case: Case) -> Split | None:
        """None if no row has two variables left to choose from."""
        false = self.rows.false_in(case)
        possible = _possible(self.rows.linear, false)
        options = self._each_row(possible[self.rows.linear.variable])
        if not len(rows := self.choices[options[self.choices] > 1]):
            return None
        group = self.rows.keeping(false) if self.has_symmetry else []
        piece = self._row_of_a_piece(rows, false, group) if len(group) > 1 else None
        row = piece or self._row_of_a_number(rows) or int(rows[options[rows].argmin()])
        most_parts = _MOST_SYMMETRIC_PARTS if piece else _MOST_PARTS
        return _divided(row, self._classes(row, false, group), possible, len(group), most_parts)


def _divided(
    row: int, classes: Counter[int], possible: Bools, order: int, most_parts: int
) -> Split:
    """`order` is that of the group. A variable that has symmetry left keeps its part to itself."""
    by_copies: dict[int, list[int]] = defaultdict(list)
    for variable, copies in classes.items():
        by_copies[copies].append(variable)
    alive = max(int(possible[list(classes)].sum()), 1)
    split = Split(row, [], [], [])
    for copies, variables in by_copies.items():
        live = [variable for variable in variables if possible[variable]]
        number = min(len(live), most_parts)
        parts = [live[first::number] for first in range(number)]
        shares = [len(part) / alive for part in parts]
        if dead := [variable for variable in variables if not possible[variable]]:
            if parts and copies >= order:
                parts[-1] += dead
            else:
                parts, shares = [*parts, dead], [*shares, 0.0]
        split.parts.extend(parts)
        split.copies.extend([copies] * len(parts))
        split.shares.extend(shares)
    return split
