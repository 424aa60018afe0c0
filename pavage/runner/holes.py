"""The sets of holes that `holes: {every: N}` and `holes: {random: N}` stand for."""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import chain, combinations, islice, product
from math import comb, lgamma, log, prod

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.spec.sweep import MAX_MEMBERS, Removal

_PLENTY = 10**30  # stands for any larger number of sets
_BLOCK = 4096


def _choices(cells: int, taken: int) -> int:
    digits = (lgamma(cells + 1) - lgamma(taken + 1) - lgamma(cells - taken + 1)) / log(10)
    return _PLENTY if digits > 30 else comb(cells, taken)


class HoleSets:
    """Each set is a sorted list of the board's cell indices, and comes once."""

    def __init__(self, board: Board, removal: Removal) -> None:
        self.board, self.removal = board, removal
        free, holes = np.flatnonzero(board.free), removal.holes
        if holes > len(free):
            raise BadInput(f"the board has {len(free):,} cells, so {holes:,} cannot be removed")
        self.pools = [(free, holes)]  # cells, and how many to take from them
        if removal.balanced:
            dark, light = free[board.colour[free] > 0], free[board.colour[free] < 0]
            left, odd = divmod(len(free) - holes, 2)
            if odd or left > min(len(dark), len(light)):
                raise BadInput(
                    f"no {holes:,} holes leave equal colour counts, since the board has "
                    f"{len(dark):,} and {len(light):,}; change their number or the board"
                )
            self.pools = [(cells, len(cells) - left) for cells in (dark, light)]
        self.population = prod(_choices(len(cells), taken) for cells, taken in self.pools)
        self.symmetries: Ints | None = None

    @property
    def most(self) -> int:
        """How many sets are gone through; fewer come out `up_to_symmetry`."""
        return min(self.population, self.removal.samples or _PLENTY)

    def _is_first(self, sets: Ints) -> Ints:
        """The sets that no symmetry takes to an earlier one among those allowed."""
        for symmetry in () if self.symmetries is None or not sets.size else self.symmetries:
            images = np.sort(symmetry[sets], axis=1)
            steps = images - sets
            earlier = steps[np.arange(len(sets)), (steps != 0).argmax(axis=1)] < 0
            if self.removal.balanced:  # a shift along an odd side mixes the colours
                earlier &= self.board.colour[images].sum(axis=1) == self.board.colour[sets].sum(
                    axis=1
                )
            sets = sets[~earlier]
        return sets

    def _every(self) -> Iterator[list[int]]:
        (first, taken), *others = ((cells.tolist(), n) for cells, n in self.pools)
        sets = (
            sorted(chain(head, *tail))
            for head in combinations(first, taken)
            for tail in product(*(combinations(*other) for other in others))
        )
        while block := list(islice(sets, _BLOCK)):
            yield from self._is_first(np.array(block, np.int64)).tolist()

    def _class_of(self, cells: list[int]) -> bytes:
        images = np.array([cells]) if self.symmetries is None else self.symmetries[:, cells]
        return min(map(bytes, np.sort(images, axis=1)))

    def _drawn(self, samples: int) -> Iterator[list[int]]:
        chance = random.Random(f"{self.removal.seed} {self.removal.holes}")
        classes = self.population // (1 if self.symmetries is None else len(self.symmetries))
        if classes < 2 * samples and self.population <= 2 * MAX_MEMBERS:
            every = list(self._every())
            yield from chance.sample(every, min(samples, len(every)))
            return
        seen: set[bytes] = set()
        may_repeat = classes < 10**9 * samples**2
        for _ in range(min(samples, classes)):
            while True:
                parts = (
                    cells[chance.sample(range(len(cells)), n)].tolist() for cells, n in self.pools
                )
                cells = sorted(chain(*parts))
                if not may_repeat or (key := self._class_of(cells)) not in seen:
                    break
            if may_repeat:
                seen.add(key)
            yield cells

    def __iter__(self) -> Iterator[list[int]]:
        if self.removal.up_to_symmetry and self.symmetries is None:
            from pavage.geometry.symmetry import cell_symmetries

            self.symmetries = np.asarray(cell_symmetries(self.board))
        return self._every() if self.removal.samples is None else self._drawn(self.removal.samples)
