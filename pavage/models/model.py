"""The Model: Boolean variables, named blocks of linear rows, and an optional objective."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Solution, Tiles
from pavage.models.rows import Rows, Sum

Meanings = Callable[[], Iterable[dict[str, Any]]]


class Variables(NamedTuple):
    name: str
    first: int
    size: int
    meanings: Meanings | None


def _tile_meanings(tiles: Tiles) -> Iterator[dict[str, Any]]:
    for start in range(0, len(tiles), 1000):
        yield from ({"tile": tile.written()} for tile in tiles[start : start + 1000].named())


class Model:
    """Variable i, for i below `len(placements)`, says that placement i is used.

    A `plain` model has just the rules, without symmetry breaking or derived rows. Clause proofs
    refer to it, so it must never change: tests pin it by hashes.
    """

    def __init__(self, board: Board, plain: bool = False, shuffle: int | None = None) -> None:
        self.board = board
        self.spec = board.spec
        self.plain = plain
        self.size = 0
        self.groups: list[Variables] = []
        self.blocks: list[Rows] = []
        self.objective: Sum | None = None  # its sense is the spec's
        self.exact = True  # whether `objective` is the spec's own, and not an approximation
        self.bound: int | None = None  # on the spec's objective, known without solving
        self.empty: Ints | None = None  # by cell: the variable "not covered", or -1
        self.number: Ints | None = None  # by cell and number from the set's first: likewise

        self.order: Ints | slice = slice(None)
        self.placements = board.placements
        if shuffle is not None:
            self.order = np.random.default_rng(shuffle).permutation(len(self.placements))
            self.placements = self.placements[self.order]
        tiles = self.placements
        self.new("tile", len(tiles), lambda: _tile_meanings(tiles))

    def new(self, name: str, count: int, meanings: Meanings | None = None) -> Ints:
        """More variables. `meanings` describes each of them, for exported files."""
        self.groups.append(Variables(name, self.size, count, meanings))
        self.size += count
        return np.arange(self.size - count, self.size, dtype=np.int32)

    def add(self, rows: Rows) -> None:
        self.blocks.append(rows)

    def set_objective(self, total: Sum, bound: int | None = None) -> None:
        assert self.spec.objective
        self.objective = total
        self.bound = total.extreme(self.spec.objective.maximize) if bound is None else bound

    def meanings(self) -> Iterator[dict[str, Any]]:
        for group in self.groups:
            helpers = ({"helper": group.name} for _ in range(group.size))
            yield from group.meanings() if group.meanings else helpers

    def decode(self, values: Bools) -> Solution:
        tiles = self.placements[np.flatnonzero(values[: len(self.placements)])]
        numbers = self.spec.numbers
        if numbers is not None and self.number is not None and self.spec.set:
            cell, value = np.nonzero((self.number >= 0) & values[self.number])
            numbers = numbers.copy()
            numbers.flat[cell] = value + self.spec.set.first
        return Solution(tiles[np.argsort(tiles.keys)], numbers)
