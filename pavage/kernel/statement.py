"""Linear rows, `low <= weights . x <= high`, over Boolean variables.

Each rule is a function that adds rows to a Statement, whose first variables are its tiles. Over all
the placements, the rows say what a solution is: they become clauses, or are counted. Over the tiles
of one tiling, all true, the same function checks that tiling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .errors import CheckFailed, Unverified
from .problem import Problem
from .saved import Bools, Bounds, Ints
from .tiles import Tiles

# `add` takes no row whose sum could reach this in size. So it is a true bound on every row, and a
# bound that lies further out may be replaced by it.
BEYOND = 2**60
_MOST_VARIABLES = 2**32  # so that a row and a variable fit one integer

Failure = Callable[[int, int], str]  # from a row and its total to what is wrong


class Entries(NamedTuple):
    """Each `variable` is in its `row` with its `weight`. They broadcast, and -1 is a gap.

    Without `variable`, `row` is a table that lists the rows of each tile.
    """

    row: Any
    variable: Any = None
    weight: Any = 1

    def flat(self) -> list[Ints]:
        variable = np.arange(len(self.row))[:, None] if self.variable is None else self.variable
        row, variable, weight = np.broadcast_arrays(self.row, variable, self.weight)
        real = (row >= 0) & (variable >= 0)
        return [row[real], variable[real], weight[real]]


def largest(numbers: Any) -> int:
    """The greatest size among them."""
    return max(-int(np.min(numbers, initial=0)), int(np.max(numbers, initial=0)))


def _within_reach(weights: Ints) -> Ints:
    """The same weights, once it is known that no sum of them reaches BEYOND."""
    if len(weights) * largest(weights) >= BEYOND <= sum(map(abs, weights.tolist())):
        raise Unverified("the weights of a rule are too large to add up")
    return weights.astype(np.int64, copy=False)


def less_constant(ends: Bounds, constant: int) -> tuple[int, int]:
    """The bounds on a row, from those on the row plus a constant."""
    low = -BEYOND if ends.low is None else min(max(ends.low - constant, -BEYOND), BEYOND)
    high = BEYOND if ends.high is None else min(max(ends.high - constant, -BEYOND), BEYOND)
    return low, high


def each_row(table: Ints, weight: Any = 1) -> Entries:
    """A row for each row of a table of variables."""
    return Entries(np.arange(len(table))[:, None], table, weight)


def _gathered(keys: Ints, weights: Any) -> tuple[Ints, Ints]:
    """Each key once, with the sum of its weights, unless that is 0."""
    once, which = np.unique(keys, return_inverse=True)
    totals = np.zeros(len(once), np.int64)
    np.add.at(totals, which, weights)
    return once[totals != 0], totals[totals != 0]


def merged(*parts: Entries) -> Entries:
    """With the weights of a variable in a row added up, and those that come to 0 left out."""
    row, variable, weight = map(np.concatenate, zip(*(p.flat() for p in parts), strict=True))
    keys, weights = _gathered(row.astype(np.int64) * _MOST_VARIABLES + variable, weight)
    row, variable = (part.astype(np.intp) for part in np.divmod(keys, _MOST_VARIABLES))
    return Entries(row, variable, weights)


class Rows(NamedTuple):
    """Row i has the entries `starts[i]:starts[i + 1]`, in the order in which they were added."""

    starts: Ints
    variables: Ints
    weights: Ints
    low: Ints
    high: Ints

    def each(self) -> Iterator[tuple[list[int], list[int], int, int]]:
        variables, weights = self.variables.tolist(), self.weights.tolist()
        spans = pairwise(self.starts.tolist())
        for (a, b), low, high in zip(spans, self.low.tolist(), self.high.tolist(), strict=True):
            yield variables[a:b], weights[a:b], low, high


class Sum(NamedTuple):
    """`constant + weights . x`, by increasing variable, with none twice and no weight of 0."""

    variables: Ints
    weights: Ints
    constant: int


def sum_of(variables: Any, weights: Any = 1, constant: int = 0) -> Sum:
    return Sum(*_gathered(np.asarray(variables, np.intp), weights), constant)


class Statement:
    """With `numbers`, those are taken as fixed, and the goals about them are left out."""

    def __init__(self, problem: Problem, tiles: Tiles, numbers: Ints | None = None) -> None:
        self.problem, self.tiles, self.numbers = problem, tiles, numbers
        self.size = len(tiles)
        self.groups = [("tile", len(tiles))]  # what the variables are, and how many of each
        self.blocks: list[Rows] = []
        self.empty: Ints | None = None  # by cell: the variable "no tile covers it", or -1
        self.number: Ints | None = None  # by cell and number: the variable "it shows that", or -1
        self.boolean: Ints | None = None  # the spec's free Booleans
        self.boolean_values: Bools | None = None  # in the solution that is checked
        self.objective: Sum | None = None

    def new(self, name: str, count: int, values: Callable[[], Any] | None = None) -> Ints:
        """More variables, which the rows must determine. `values` works them out for a tiling."""
        self.groups.append((name, count))
        self.size += count
        return np.arange(self.size - count, self.size)

    def add(
        self,
        count: int,
        *parts: Entries,
        low: Any = -BEYOND,
        high: Any = BEYOND,
        failure: Failure | None = None,
    ) -> None:
        """So many rows, none with a variable twice. A bound is one number, or one for each row."""
        row, variable, weight = map(np.concatenate, zip(*(p.flat() for p in parts), strict=True))
        order = np.argsort(row, kind="stable")
        starts = np.concatenate([[0], np.cumsum(np.bincount(row, minlength=count))])
        low, high = (np.full(count, end, np.int64) for end in (low, high))
        self.blocks.append(Rows(starts, variable[order], _within_reach(weight[order]), low, high))

    def limit(self, total: Sum, ends: Bounds, name: str = "a sum") -> None:
        """One row."""
        low, high = less_constant(ends, total.constant)
        self.add(
            1,
            Entries(0, total.variables, total.weights),
            low=low,
            high=high,
            failure=lambda _, value: f"{name} comes to {value + total.constant}, not {ends}",
        )


class Counting(Statement):
    """A statement whose solutions are to be counted, so the tiles must determine all the rest."""

    # What rows cannot say in that way: whether the cells with these flags may be the empty ones.
    test_of_empty_cells: Callable[[Bools], bool] | None = None


class Check(Statement):
    """The statement for one tiling. Each row is tested as it is added."""

    def __init__(self, problem: Problem, tiles: Tiles, numbers: Ints | None) -> None:
        super().__init__(problem, tiles, numbers)
        self._helpers: list[Bools] = []

    def new(self, name: str, count: int, values: Callable[[], Any] | None = None) -> Ints:
        assert values, f"a tiling gives no values to the variables `{name}`"
        self._helpers.append(values())
        return super().new(name, count)

    def _are_true(self, variables: Ints) -> Bools:
        return np.concatenate([np.ones(len(self.tiles), bool), *self._helpers])[variables]

    def value(self, total: Sum) -> int:
        return total.constant + int(total.weights[self._are_true(total.variables)].sum())

    def _totals(self, count: int, part: Entries) -> Ints:
        if part.variable is None and isinstance(part.weight, int) and part.weight == 1:
            tiles_in_row = np.bincount(part.row.ravel() + 1, minlength=count + 1)[1:]
            return tiles_in_row.astype(np.int64, copy=False)
        (row, variable, weight), totals = part.flat(), np.zeros(count, np.int64)
        np.add.at(totals, row, _within_reach(weight) * self._are_true(variable))
        return totals

    def add(
        self,
        count: int,
        *parts: Entries,
        low: Any = -BEYOND,
        high: Any = BEYOND,
        failure: Failure | None = None,
    ) -> None:
        totals = self._totals(count, parts[0])
        for part in parts[1:]:
            totals += self._totals(count, part)
        wrong = (totals < low) | (totals > high)
        if np.count_nonzero(wrong):
            row = int(wrong.argmax())
            raise CheckFailed(failure(row, int(totals[row])) if failure else "a rule is broken")
