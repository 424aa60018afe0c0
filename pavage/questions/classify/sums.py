"""Rectangles made of smaller ones, where no rule minds that two tilings lie side by side."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from pavage.arrays import Ints
from pavage.questions.classify.facts import with_axis
from pavage.spec.shapes import Size

LONGEST = 200  # free side that is kept track of
_EVERY_LENGTH = (1 << (LONGEST + 1)) - 1


def _all_sums(lengths: int) -> int:
    """Sets of lengths are the bits of an integer."""
    sums = 1
    while new := lengths & ~sums:
        shift = (new & -new).bit_length() - 1  # the least length that is not yet a sum
        while shift <= LONGEST:
            sums = (sums | (sums << shift)) & _EVERY_LENGTH
            shift *= 2
    return sums - 1


class Sums:
    """The sizes that straight cuts across the free axes part into rectangles that were given."""

    def __init__(self, free_axes: tuple[int, ...]) -> None:
        self.free_axes = free_axes
        self.along = free_axes[-1]
        self.given: dict[Size, Ints] = {}
        self._lengths: dict[Size, int] = {}  # along the last free axis, by the other sides

    def add(self, labels: Ints) -> None:
        if max(labels.shape[axis] for axis in self.free_axes) > LONGEST:
            return
        self.given[labels.shape] = labels
        line = with_axis(labels.shape, self.along, 0)
        length = 1 << labels.shape[self.along]
        self._lengths[line] = _all_sums(self._lengths.get(line, 0) | length)
        for axis in self.free_axes[:-1]:
            lines = [with_axis(line, axis, side) for side in range(LONGEST + 1)]
            lengths = [self._lengths.get(line, 0) for line in lines]
            for side in range(2, LONGEST + 1):
                for cut in range(1, side // 2 + 1):
                    lengths[side] |= lengths[cut] & lengths[side - cut]
                lengths[side] = _all_sums(lengths[side])
            self._lengths.update(zip(lines, lengths, strict=True))

    def __contains__(self, size: Size) -> bool:
        return bool(self._lengths.get(with_axis(size, self.along, 0), 0) >> size[self.along] & 1)

    def __iter__(self) -> Iterator[Size]:
        lines = product(self._lengths, range(1, LONGEST + 1))
        return filter(self.__contains__, (with_axis(line, self.along, n) for line, n in lines))

    def labels(self, size: Size) -> Ints:
        if size in self.given:
            return self.given[size]
        cuts = (
            (axis, [with_axis(size, axis, side) for side in (cut, size[axis] - cut)])
            for axis in self.free_axes
            for cut in range(size[axis] // 2, 0, -1)
        )
        axis, parts = next(cut for cut in cuts if all(part in self for part in cut[1]))
        return np.concatenate(list(map(self.labels, parts)), axis)

    def steps(self, size: Size) -> Iterator[Size]:
        """Those for which the bands, and the block where they cross, are sums too."""
        choices = [
            [step for step in range(1, LONGEST + 1) if with_axis(size, axis, step) in self]
            if axis in self.free_axes
            else [0]
            for axis in range(len(size))
        ]
        for steps in product(*choices):
            if tuple(step or side for step, side in zip(steps, size, strict=True)) in self:
                yield steps
