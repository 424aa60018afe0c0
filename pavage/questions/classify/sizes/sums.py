"""Rectangles made of smaller ones, where no rule minds that two tilings lie side by side."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.growth.labels import moved_labels
from pavage.geometry.forms import Forms
from pavage.kernel.families.boards import Boards
from pavage.questions.classify.facts import with_axis
from pavage.questions.classify.motions import plainest_motions
from pavage.spec.shapes import Size

_LONGEST = {1: 200, 2: 200, 3: 40}  # free side that is kept track of, by how many there are


def _all_sums(lengths: int, longest: int) -> int:
    """Sets of lengths are the bits of an integer."""
    sums, every_length = 1, (2 << longest) - 1
    while new := lengths & ~sums:
        shift = (new & -new).bit_length() - 1  # the least length that is not yet a sum
        while shift <= longest:
            sums = (sums | (sums << shift)) & every_length
            shift *= 2
    return sums - 1


def bands_of(size: Size, steps: Size) -> list[Size]:
    """The bands beside a rectangle and the blocks where those cross, the smallest first."""
    sides = ((side, step) if step else (side,) for side, step in zip(size, steps, strict=True))
    _, *blocks = product(*sides)
    return sorted(blocks, key=prod)


class Sums:
    """The sizes that straight cuts across the free axes part into rectangles that were given."""

    def __init__(self, boards: Boards, forms: Forms, free_axes: tuple[int, ...]) -> None:
        self.free_axes, self._longest = free_axes, _LONGEST[len(free_axes)]
        *self._across, self._along = free_axes
        self._forms = forms
        self._turns = [
            motion
            for axes, motion in plainest_motions(boards).items()
            if all(at == axis or at in free_axes for at, axis in enumerate(axes))
        ]
        # For each label and axis, how far the tile goes on past the labelled cell.
        self._onward = (forms.extent[:, None] - 1 - forms.offsets)[forms.has_cell]
        self._given: dict[Size, Ints] = {}
        self._lengths: dict[Size, int] = {}  # along the last free axis, by the other sides

    def _primes(self, labels: Ints) -> Iterator[Ints]:
        """The parts into which the tiling's faults cut it."""
        for axis in self.free_axes:
            rows = np.arange(labels.shape[axis])
            onward = np.moveaxis(self._onward[labels, axis], axis, 0).reshape(len(rows), -1)
            ends = np.flatnonzero(np.maximum.accumulate(rows + onward.max(axis=1)) == rows)
            if len(ends) > 1:
                for part in np.split(labels, ends[:-1] + 1, axis):
                    yield from self._primes(part)
                return
        yield labels

    def add(self, labels: Ints) -> None:
        """The parts of a tiling, turned in every way that the pieces allow."""
        if labels.shape in self._given:
            return
        for part in self._primes(labels):
            if max(part.shape[axis] for axis in self.free_axes) > self._longest:
                continue
            for axes, flips in self._turns:
                if tuple(part.shape[axis] for axis in axes) not in self:
                    self._add(moved_labels(part, self._forms, self._forms, axes, flips))

    def _add(self, labels: Ints) -> None:
        size, lengths = labels.shape, self._lengths
        self._given[size] = labels
        own = with_axis(size, self._along, 0)
        lengths[own] = lengths.get(own, 0) | 1 << size[self._along]
        sides = (
            range(side, self._longest + 1) if axis in self._across else [side]
            for axis, side in enumerate(own)
        )
        # Only a cut beside a line that has gained a length can give a longer line a new one.
        gained: dict[tuple[int, Size], list[int]] = {}  # the sides of those, along each axis
        for line in product(*sides):
            found = before = lengths.get(line, 0)
            for axis in self._across:
                for cut in gained.get((axis, with_axis(line, axis, 0)), ()):
                    rest = lengths.get(with_axis(line, axis, line[axis] - cut))
                    found |= lengths[with_axis(line, axis, cut)] & rest if rest else 0
            if found != before or line == own:
                lengths[line] = _all_sums(found, self._longest)
                for axis in self._across:
                    gained.setdefault((axis, with_axis(line, axis, 0)), []).append(line[axis])

    def __contains__(self, size: Size) -> bool:
        return bool(self._lengths.get(with_axis(size, self._along, 0), 0) >> size[self._along] & 1)

    def __iter__(self) -> Iterator[Size]:
        for line, lengths in sorted(self._lengths.items()):
            sides = (side for side in range(self._longest + 1) if lengths >> side & 1)
            yield from (with_axis(line, self._along, side) for side in sides)

    def labels(self, size: Size) -> Ints:
        if size in self._given:
            return self._given[size]
        cuts = (
            (axis, [with_axis(size, axis, side) for side in (cut, size[axis] - cut)])
            for axis in self.free_axes
            for cut in range(size[axis] // 2, 0, -1)
        )
        axis, parts = next(cut for cut in cuts if all(part in self for part in cut[1]))
        return np.concatenate(list(map(self.labels, parts)), axis)

    def steps(self, size: Size) -> list[list[int]]:
        """For each axis, those for which the band is a sum too."""
        return [
            [step for step in range(1, self._longest + 1) if with_axis(size, axis, step) in self]
            if axis in self.free_axes
            else [0]
            for axis in range(len(size))
        ]
