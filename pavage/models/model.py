"""The Model: Boolean variables, named blocks of linear rows, and an optional objective."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Solution
from pavage.models.rows import Rows, Sum, rows_of_entries, rows_of_table

if TYPE_CHECKING:
    from pavage.models.islands import Islands
    from pavage.models.sums import Sums

Meanings = Callable[[], Iterable[dict[str, Any]]]


class Variables(NamedTuple):
    name: str
    first: int
    size: int
    meanings: Meanings | None


class Spare(NamedTuple):
    """Variables that say "this link shows this combination, and no domino lies on it".

    A combination's frequency is the set's `copies` and its spare pairs.
    """

    variables: Ints
    kinds: Ints


class Model:
    """Variable i, for i below `len(placements)`, says that placement i is used.

    A `plain` model has just the rules, without symmetry breaking or derived rows. Clause proofs
    refer to it, so it must never change: tests pin it by hashes.

    In a `lazy` model a rule may leave out rows, and add them as cuts when a solution breaks it.
    In a `direct` one, rules do without helper variables if they can, however long the rows get.
    """

    def __init__(
        self,
        board: Board,
        plain: bool = False,
        shuffle: int | None = None,
        *,
        lazy: bool = False,
        direct: bool = False,
    ) -> None:
        self.board = board
        self.spec = board.spec
        self.plain = plain
        self.lazy = lazy
        self.direct = direct
        self.size = 0
        self.groups: list[Variables] = []
        self.blocks: list[Rows] = []
        self.objective: Sum | None = None  # its sense is the spec's
        self.exact = True  # whether `objective` is the spec's own, and not an approximation
        self.bound: int | None = None  # on the spec's objective, known without solving
        self.empty: Ints | None = None  # by cell: the variable "not covered", or -1
        self.number: Ints | None = None  # by cell and number from the set's first: likewise
        self.boolean: Ints | None = None  # the spec's free `booleans`
        self.spare = Spare(np.zeros(0, np.int32), np.zeros(0, np.int32))
        self.cell_sums: dict[tuple[str, str], Sums] = {}  # kept so that rules can share them
        self.islands: Islands | None = None  # in a lazy model, what `connected` makes its cuts of
        # In a direct model: orbits of cells and of placements, on which a solution is constant.
        self.ties: list[tuple[Ints, Ints]] = []
        self.helped: set[str] = set()  # the rules that have added helper variables
        self.soft: list[Rows] = []  # in a direct model: each row left unmet adds 1 to the objective

        self.order: Ints | slice = slice(None)
        self.placements = board.placements
        if shuffle is not None:
            self.order = np.random.default_rng(shuffle).permutation(len(self.placements))
            self.placements = self.placements[self.order]
        self.new("tile", len(self.placements))

    def new(self, name: str, count: int, meanings: Meanings | None = None) -> Ints:
        """More variables. `meanings` describes each of them, for exported files."""
        self.groups.append(Variables(name, self.size, count, meanings))
        self.size += count
        return np.arange(self.size - count, self.size, dtype=np.int32)

    def add(self, rows: Rows) -> None:
        self.blocks.append(rows)

    @contextmanager
    def adding(self, key: str) -> Iterator[None]:
        """What is added in this block belongs to the rule with this key."""
        before = self.size
        yield
        if self.size > before:
            self.helped.add(key)

    def allow_empty_cells(self) -> None:
        """Adds the `empty` variables, if any cell may stay empty."""
        board = self.board
        if len(optional := np.flatnonzero(board.free & ~board.must_cover)):
            self.empty = np.full(board.cells, -1, np.int32)
            self.empty[optional] = self.new(
                "empty",
                len(optional),
                lambda: ({"empty": at} for at in board.coordinates(optional).tolist()),
            )

    def free_booleans(self) -> Ints:
        """The `boolean` variables, which are added when they are first asked for."""
        if self.boolean is None:
            names = self.spec.booleans
            self.boolean = self.new("boolean", len(names), lambda: ({"boolean": n} for n in names))
        return self.boolean

    def count_unmet(
        self, name: str, count: int, entries: tuple[Ints, Ints], meanings: Meanings
    ) -> Sum:
        """For an objective: of `count` rows of (row, variable) entries, how many have none true."""
        row, variable = entries
        if self.direct:
            self.soft.append(rows_of_entries(name, count, row, variable, low=1))
            return Sum.of([])
        unmet = self.new(name, count, meanings)
        either = (np.append(row, np.arange(count)), np.append(variable, unmet))
        self.add(rows_of_entries(f"{name}-or-met", count, *either, low=1))
        self.add(rows_of_table(f"{name}-not-met", np.column_stack([unmet[row], variable]), high=1))
        return Sum.of(unmet)

    def set_objective(self, total: Sum, bound: int | None = None) -> None:
        assert self.spec.objective
        self.objective = total
        self.bound = total.extreme(self.spec.objective.maximize) if bound is None else bound

    def decode(self, values: Bools) -> Solution:
        tiles = self.placements[np.flatnonzero(values[: len(self.placements)])]
        numbers = self.spec.numbers
        if numbers is not None and self.number is not None and self.spec.set:
            cell, value = np.nonzero((self.number >= 0) & values[self.number])
            numbers = numbers.copy()
            numbers.flat[cell] = value + self.spec.set.first
        booleans = None if self.boolean is None else values[self.boolean]
        return Solution(tiles[np.argsort(tiles.keys)], numbers, booleans)
