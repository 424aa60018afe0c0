"""A finite table that stands for every size: the first few sides, and then one whole period."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.questions.classify.facts import Fact, Sides, Sizes
from pavage.spec.shapes import Size

UNKNOWN, SOLVED, IMPOSSIBLE = range(3)
CODES = {"unknown": UNKNOWN, "solved": SOLVED, "impossible": IMPOSSIBLE}


class Axis(NamedTuple):
    """The multiples of `unit`: `head` single ones, and `period` that each stand for a residue."""

    unit: int
    head: int
    period: int  # 0 for a fixed side

    @property
    def length(self) -> int:
        return self.head + self.period

    @property
    def sides(self) -> Ints:
        return self.unit * np.arange(1, self.length + 1)

    def places(self, sides: Any) -> Any:
        """Where a side, or each of an array of them, stands."""
        place = sides // self.unit - 1
        return np.minimum(place, self.head + (place - self.head) % (self.period or 1))

    def shortest(self, table: Ints) -> Axis:
        """The shortest axis that still tells apart the table's slabs along its first axis."""
        if not self.period:
            return self
        tail = table[self.head :]
        divisors = (d for d in range(1, self.period + 1) if self.period % d == 0)
        period, head = next(d for d in divisors if np.array_equal(tail[d:], tail[:-d])), self.head
        while head and np.array_equal(table[head - 1], table[head - 1 + period]):
            head -= 1
        return Axis(self.unit, head, period)


def _axis(every: Sides, parts: Sequence[Sides]) -> Axis:
    if not every.step:
        return Axis(every.first, 1, 0)
    last = max((sides.first for sides in parts), default=0)
    period = lcm(every.step, *(sides.step or 1 for sides in parts))
    return Axis(every.step, last // every.step, period // every.step)


class Chart(NamedTuple):
    axes: tuple[Axis, ...]
    codes: Ints

    @staticmethod
    def of(every: Sizes, facts: Sequence[Fact], finer: Iterable[Sizes] = ()) -> Chart:
        """The chart of these facts. It also has room to tell the `finer` families apart."""
        families = [*(fact.sizes for fact in facts), *finer]
        axes = tuple(_axis(own, [each[at] for each in families]) for at, own in enumerate(every))
        chart = Chart(axes, np.zeros([axis.length for axis in axes], np.int8))
        for fact in facts:
            chart.codes[chart.part(fact.sizes)] = CODES[fact.status]
        return chart

    def part(self, sizes: Sizes) -> tuple[slice, ...]:
        """The index of a family for which the chart has room."""
        return tuple(map(_slice, self.axes, sizes))

    def mask(self, sizes: Sizes) -> Bools:
        mask = np.zeros(self.codes.shape, bool)
        mask[self.part(sizes)] = True
        return mask

    @property
    def is_open_far_out(self) -> bool:
        """Whether there are unknown sizes with every free side as long as one likes."""
        far = tuple(slice(axis.head if axis.period else 0, None) for axis in self.axes)
        return bool((self.codes[far] == UNKNOWN).any())

    def code_of(self, size: Size) -> int:
        return int(self.codes[tuple(map(Axis.places, self.axes, size))])

    def spread(self, axes: Sequence[Axis]) -> Chart:
        """The same chart on other axes."""
        places = (old.places(new.sides) for old, new in zip(self.axes, axes, strict=True))
        return Chart(tuple(axes), self.codes[np.ix_(*places)])

    def shortest(self) -> Chart:
        turned = (np.moveaxis(self.codes, axis, 0) for axis in range(self.codes.ndim))
        return self.spread(list(map(Axis.shortest, self.axes, turned)))

    def areas(self) -> Ints:
        return reduce(np.multiply.outer, (axis.sides for axis in self.axes))

    def smallest(self, among: Bools) -> Size | None:
        """The size of least area where `among` is true."""
        if not among.any():
            return None
        areas = self.areas()
        at = np.unravel_index(np.where(among, areas, areas.max() + 1).argmin(), among.shape)
        return tuple(int(axis.sides[place]) for axis, place in zip(self.axes, at, strict=True))


def _slice(axis: Axis, sides: Sides) -> slice:
    """The first side that is a multiple of the unit, and from there every such side."""
    for side in range(sides.first, sides.first + axis.unit * sides.step + 1, sides.step or 1):
        if side % axis.unit == 0:
            start = side // axis.unit - 1
            step = lcm(sides.step, axis.unit) // axis.unit
            return slice(start, None, step) if step else slice(start, start + 1)
    return slice(0)
