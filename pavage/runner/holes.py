"""The sets of holes that `holes: {every: N}` and `holes: {random: N}` stand for."""

from __future__ import annotations

import random
import zlib
from collections.abc import Iterator
from itertools import chain, combinations, islice, product
from math import comb, lgamma, log, prod

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.spec.sweep import Removal

_PLENTY = 10**30  # stands for any larger number of sets
_BLOCK = 4096
_MAX_SHIFTED_CELLS = 3_000_000


def _choices(cells: int, taken: int) -> int:
    digits = (lgamma(cells + 1) - lgamma(taken + 1) - lgamma(cells - taken + 1)) / log(10)
    return _PLENTY if digits > 30 else comb(cells, taken)


def _symmetries(board: Board) -> Ints:
    from pavage.geometry.symmetry import symmetries

    shifts = prod(board.size[axis] for axis in board.spec.surface.glued)
    if shifts * board.cells > _MAX_SHIFTED_CELLS:
        raise BadInput(
            f"this board is too large for `up_to_symmetry`; the limit is {_MAX_SHIFTED_CELLS:,} "
            "for its cells times its shifts"
        )
    return np.array([symmetry.cells for symmetry in symmetries(board, whole=True)])


def _colours(board: Board) -> Ints:
    """1 or -1 for each cell: as on a chessboard, or by its kind if neighbours always differ."""
    if board.spec.is_square:
        return board.colour
    if (lattice := board.spec.lattice) and lattice.kinds == 2:
        colours = 1 - 2 * (np.arange(board.cells) % lattice.kinds)
        if not colours[board.adjacent].sum(axis=1).any():
            return colours
    raise BadInput("`balanced` needs cells of two colours, as squares and triangles have")


class HoleSets:
    """Each set is a sorted list of the board's cell indices, and comes once."""

    def __init__(self, board: Board, removal: Removal) -> None:
        self.board, self.removal = board, removal
        free, holes = np.flatnonzero(board.free), removal.holes
        if holes > len(free):
            raise BadInput(f"the board has {len(free):,} cells, so {holes:,} cannot be removed")
        self.pools = [(free, holes)]  # cells, and how many to take from them
        if removal.balanced:
            self.colours = _colours(board)
            dark, light = free[self.colours[free] > 0], free[self.colours[free] < 0]
            left, odd = divmod(len(free) - holes, 2)
            if odd or left > min(len(dark), len(light)):
                raise BadInput(
                    f"no {holes:,} holes leave equal colour counts, since the board has "
                    f"{len(dark):,} and {len(light):,}; change their number or the board"
                )
            self.pools = [(cells, len(cells) - left) for cells in (dark, light)]
        self.population = prod(_choices(len(cells), taken) for cells, taken in self.pools)
        self.symmetries = _symmetries(board) if removal.up_to_symmetry else None
        classes = self.population // (1 if self.symmetries is None else len(self.symmetries))
        # Whether every set must be gone through, since most of them are wanted.
        self.scarce = removal.samples is None or classes < 2 * removal.samples
        self.examined = self.population if self.scarce else removal.samples or 0

    def _is_first(self, sets: Ints) -> Ints:
        """The sets that no symmetry takes to an earlier one among those allowed."""
        for symmetry in () if self.symmetries is None or not sets.size else self.symmetries:
            images = np.sort(symmetry[sets], axis=1)
            steps = images - sets
            earlier = steps[np.arange(len(sets)), (steps != 0).argmax(axis=1)] < 0
            if self.removal.balanced:  # a shift along an odd side mixes the colours
                earlier &= self.colours[images].sum(axis=1) == self.colours[sets].sum(axis=1)
            if not len(sets := sets[~earlier]):
                break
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
        if self.symmetries is None:
            return str(cells).encode()
        return str(min(np.sort(self.symmetries[:, cells], axis=1).tolist())).encode()

    def _drawn(self, samples: int) -> Iterator[list[int]]:
        chance = random.Random(f"{self.removal.seed} {self.removal.holes}")
        if self.scarce:  # Knuth's selection sampling
            left = sum(1 for _ in self._every())
            for cells in self._every():
                if chance.random() * left < samples:
                    samples -= 1
                    yield cells
                left -= 1
            return
        # A bit for each hash keeps memory small. A clash only makes it draw again.
        seen = bytearray(8 * samples + 2**13)
        while samples:
            parts = (cells[chance.sample(range(len(cells)), n)].tolist() for cells, n in self.pools)
            cells = sorted(chain(*parts))
            byte, bit = divmod(zlib.crc32(self._class_of(cells)) % (8 * len(seen) - 1), 8)
            if not seen[byte] >> bit & 1:
                seen[byte] |= 1 << bit
                samples -= 1
                yield cells

    def __iter__(self) -> Iterator[list[int]]:
        return self._every() if self.removal.samples is None else self._drawn(self.removal.samples)

    def count(self) -> int:
        if self.symmetries is not None and self.scarce:
            return sum(1 for _ in self)
        return min(self.population, self.removal.samples or _PLENTY)
