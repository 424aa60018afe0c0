"""A chart of the values of a shape's letters, in which a theorem's conditions are looked for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from itertools import combinations, permutations
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.questions.classify.chart import Axis, Chart
from pavage.questions.classify.facts import Fact, every_size
from pavage.questions.classify.words.sizes.values import Scale
from pavage.spec.families import Family
from pavage.spec.shapes import Size
from pavage.spec.sides import Side


def block(lines: Iterable[Bools]) -> Bools:
    """The slots that are in each axis's line."""
    return reduce(np.logical_and.outer, lines)


def growing(chart: Chart, mask: Bools, at: int) -> Bools:
    """The slots that stay in the mask when any multiple of the period is added along one axis."""
    axis, slabs = chart.axes[at], np.moveaxis(mask, at, 0).copy()
    for slot in reversed(range(axis.head)):
        slabs[slot] &= slabs[slot + axis.period]
    return np.moveaxis(slabs, 0, at)


def factors(family: Family) -> list[Side]:
    """Of the *product*, which stands for the area: each letter, or its side if that is a sum."""
    firsts = (next(s for s in family.sides if s.letter == letter) for letter in family.letters)
    return [side if side.offset else Side(1, side.letter) for side in firsts]


class LetterTable:
    """It has an axis for each letter."""

    def __init__(self, family: Family, facts: Iterable[Fact], *, by_symmetry: bool = True) -> None:
        ties = [
            [axis for axis, side in enumerate(family.sides) if side.letter == letter]
            for letter in family.letters
        ]
        decided = [fact for fact in facts if fact.status != "unknown"]
        whole = Chart.of(every_size(family), decided, ties=ties).shortest()
        axes = tuple(Axis(1, axis.head, axis.period) for axis in whole.axes if axis.period)
        self.family, self.codes = family, whole.codes.reshape([axis.length for axis in axes])
        self.chart = Chart(axes, self.codes)  # its sides are the slots, counted from 1
        self.scales = [
            Scale(least, axis.head, axis.period)
            for least, axis in zip(family.least_values, self.chart.axes, strict=True)
        ]
        # The letters, if there are any, whose values can be permuted without changing a verdict.
        self.alike = self._alike() if by_symmetry else ()

    def _alike(self) -> tuple[int, ...]:
        forms = [
            [side._replace(letter="") for side in self.family.sides if side.letter == letter]
            for letter in self.family.letters
        ]
        pairs = [
            (a, b)
            for a, b in combinations(range(len(forms)), 2)
            if (forms[a], self.scales[a]) == (forms[b], self.scales[b])
            and np.array_equal(self.codes, self.codes.swapaxes(a, b))
        ]
        return tuple(sorted({at for pair in pairs for at in pair}))

    @property
    def has_sides_alike(self) -> bool:
        """Whether each side is a letter, and they can all be permuted."""
        sides = self.family.sides
        return len(self.alike) == len(sides) and sides[0] == Side(1, sides[0].letter)

    def reordered(self, parts: Sequence[Any], alike: Iterable[Any]) -> tuple[Any, ...]:
        """One part for each letter, with others for the letters that are alike."""
        others = dict(zip(self.alike, alike, strict=True))
        return tuple(others.get(at, part) for at, part in enumerate(parts))

    def images(self, parts: Sequence[Any]) -> list[tuple[Any, ...]]:
        """One part for each letter, in each order that the symmetry allows."""
        orders = permutations(parts[at] for at in self.alike)
        return list(dict.fromkeys(self.reordered(parts, order) for order in orders))

    def with_images(self, mask: Bools) -> Bools:
        return reduce(np.logical_or, map(mask.transpose, self.images(range(mask.ndim))))

    def up_to_order(self, mask: Bools) -> Bools:
        """Without the slots at which the letters that are alike are not in rising order."""
        slots = np.indices(mask.shape, sparse=True)
        rising = (slots[a] <= slots[b] for a, b in combinations(self.alike, 2))
        return reduce(np.logical_and, rising, mask)

    @cached_property
    def products(self) -> tuple[Ints, Ints]:
        """At each slot, the least product, and the gcd of the differences between its products."""
        least, step = np.array(1), np.array(0)
        for side, scale in zip(factors(self.family), self.scales, strict=True):
            sides, steps = side.times * scale.numbers + side.offset, side.times * scale.steps
            step = np.gcd(*map(np.multiply.outer, (step, least), (np.gcd(sides, steps), steps)))
            least = np.multiply.outer(least, sides)
        return least, step

    @cached_property
    def single(self) -> Bools:
        """The slots that stand for one board."""
        return block(scale.steps == 0 for scale in self.scales)

    def is_far_out(self, mask: Bools) -> bool:
        """Whether it has boards with every letter as large as one likes."""
        return bool(mask[tuple(slice(scale.head, None) for scale in self.scales)].any())

    def values_where(self, mask: Bools) -> list[tuple[int, ...]]:
        """The least that each of its slots stands for."""
        return list(map(tuple, (np.argwhere(mask) + self.family.least_values).tolist()))

    def sizes_where(self, mask: Bools) -> list[Size]:
        return [self.family.size_at(*values) for values in self.values_where(mask)]

    def smallest(self, mask: Bools) -> list[Size]:
        """The sizes in it that tie for the least area."""
        values = np.ix_(*(scale.numbers for scale in self.scales))
        value_of: dict[str, Any] = dict(zip(self.family.letters, values, strict=True))
        areas = reduce(np.multiply, (s.at(value_of.get(s.letter, 0)) for s in self.family.sides))
        return self.sizes_where(mask & (areas == np.min(areas, where=mask, initial=np.max(areas))))
