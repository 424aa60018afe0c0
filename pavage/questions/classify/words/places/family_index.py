"""What the families say of any one board.

A *profile* is what a board looks like along one axis: its side, and each hole's coordinate. A
family holds a board just when it accepts each of the board's profiles.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from itertools import pairwise, permutations, product
from operator import and_

import numpy as np

from pavage.arrays import Ints
from pavage.questions.classify.chart import CODES, IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.facts import Fact, Sides
from pavage.spec.shapes import Size

ABSENT = 3  # beside the chart's codes: there is no such board
_WHOLE_SIDE = -1  # in place of the number of a gap


class FamilyIndex:
    """A set of families is the bits of an integer, with one for each way to name the holes."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.codes: list[int] = []  # by bit
        self._anywhere = 0  # the families that do not place the holes
        self._ranked = defaultdict[tuple[int, Size], int](int)  # by axis and the holes' ranks
        self._demands = defaultdict[tuple[int, int], dict[Sides, int]](lambda: defaultdict(int))
        for fact in facts:
            if fact.status != "unknown":
                self._add(fact)
        self._solved = sum(1 << bit for bit, code in enumerate(self.codes) if code == SOLVED)
        self._refusing = cache(self._refusing_afresh)

    def _add(self, fact: Fact) -> None:
        for order in permutations(fact.spacing.order if fact.spacing else ()):
            bit = 1 << len(self.codes)
            self.codes.append(CODES[fact.status])
            for axis, sides in enumerate(fact.sizes):
                if fact.spacing:
                    self._ranked[axis, tuple(cell[axis] for cell in order)] |= bit
                    for gap, lengths in enumerate(fact.spacing.gaps[axis]):
                        self._demands[axis, gap][lengths] |= bit
                else:
                    self._anywhere |= bit
                    self._demands[axis, _WHOLE_SIDE][sides] |= bit

    def _refusing_afresh(self, axis: int, gap: int, length: int) -> int:
        demands = self._demands[axis, gap].items()
        return sum(bits for lengths, bits in demands if not lengths.has(length))

    def lengths(self, axis: int) -> list[Sides]:
        """Every progression that a family names along this axis."""
        return [
            each for (at, _), demands in self._demands.items() if at == axis for each in demands
        ]

    def accepting(self, axis: int, side: int, coordinates: Size) -> int:
        lines = sorted(set(coordinates))
        ranks = tuple(lines.index(at) + 1 for at in coordinates)
        refusing = self._refusing(axis, _WHOLE_SIDE, side)
        for gap, (before, after) in enumerate(pairwise([0, *lines, side + 1])):
            refusing |= self._refusing(axis, gap, after - before - 1)
        return (self._anywhere | self._ranked[axis, ranks]) & ~refusing

    def code(self, size: Size, holes: Sequence[Size]) -> int:
        if len(set(holes)) < len(holes):
            return ABSENT
        profiles = enumerate(zip(size, zip(*holes, strict=True), strict=True))
        holding = reduce(and_, (self.accepting(axis, *profile) for axis, profile in profiles))
        return SOLVED if holding & self._solved else IMPOSSIBLE if holding else UNKNOWN

    def map_of(self, size: Size, others: Sequence[Size], shown: Size) -> Ints:
        """For each of the first cells, the code of the board with a further hole there."""
        cells = product(*(range(1, side + 1) for side in shown))
        return np.reshape([self.code(size, [*others, cell]) for cell in cells], shown)
