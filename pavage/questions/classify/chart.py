"""A finite table that stands for every size: the first few sides, and then one whole period.

An entry along an axis is a *slot*: one of those first sides, or one residue of all later ones.
A side that is tied to an earlier one has a single slot, so that each letter has one long axis.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, distinct_values, least_period
from pavage.questions.classify.facts import Fact, Sides, Sizes, in_both
from pavage.spec.shapes import Size

UNKNOWN, SOLVED, IMPOSSIBLE = range(3)
CODES = {"unknown": UNKNOWN, "solved": SOLVED, "impossible": IMPOSSIBLE}

Ties = Sequence[Sequence[int]]  # groups of axes whose sides have one letter
Slots = tuple[Sides, ...]  # for each axis, a progression of its slots, which count from 0


class Axis(NamedTuple):
    """The multiples of `unit`, plus `offset`: `head` single ones, and `period` residues."""

    unit: int
    head: int
    period: int  # 0 for a fixed side, and for one that follows another
    offset: int = 0
    follows: int | None = None  # the earlier axis whose slot decides this side too

    @property
    def length(self) -> int:
        return self.head + self.period

    @property
    def sides(self) -> Ints:
        sides: Ints = self.side_at(np.arange(self.length))
        return sides

    def side_at(self, slot: Any) -> Any:
        return self.unit * (slot + 1) + self.offset

    def slots(self, sides: Any) -> Any:
        """Where a side, or each of an array of them, stands."""
        slot = ((sides - self.offset) // self.unit - 1) * (self.follows is None)
        return np.minimum(slot, self.head + (slot - self.head) % (self.period or 1))

    def shortest(self, table: Ints) -> Axis:
        """The shortest axis that still tells apart the table's slabs along its first axis."""
        if not self.period:
            return self
        period, head = least_period(table[self.head :]), self.head
        while head and np.array_equal(table[head - 1], table[head - 1 + period]):
            head -= 1
        return self._replace(head=head, period=period)


@lru_cache(maxsize=1 << 16)
def _narrowed(slots: Sides, first: int, unit: int, sides: Sides) -> Sides | None:
    """Those of the slots whose side is one of these. That of slot p is first + p * unit."""
    both = in_both(Sides(first + slots.first * unit, slots.step * unit), sides)
    return both and Sides((both.first - first) // unit, both.step // unit)


def _slots(axes: Sequence[Axis], sizes: Sizes) -> Slots | None:
    """Where the boards of a family stand, or None if the chart has none of them."""
    found = [Sides(0, 1 if axis.period else 0) for axis in axes]
    for at, (axis, sides) in enumerate(zip(axes, sizes, strict=True)):
        leader = at if axis.follows is None else axis.follows
        if not (narrowed := _narrowed(found[leader], axis.side_at(0), axis.unit, sides)):
            return None
        found[leader] = narrowed
    return tuple(found)


def blank_axes(every: Sizes, ties: Ties = ()) -> tuple[Axis, ...]:
    """Those of a chart that tells no sizes apart."""
    leaders = {axis: leader for leader, *others in ties for axis in others}

    def blank(at: int, first: int, step: int) -> Axis:
        if at in leaders:
            return Axis(step, 1, 0, first - step, leaders[at])
        return Axis(step, 0, 1, first - step) if step else Axis(first, 1, 0)

    return tuple(blank(at, *sides) for at, sides in enumerate(every))


def with_room(axes: Sequence[Axis], families: Iterable[Sizes]) -> tuple[Axis, ...]:
    """The axes, made long enough to tell these families apart too."""
    parts = [slots for sizes in families if (slots := _slots(axes, sizes))]
    return tuple(
        axis._replace(
            head=max([axis.head, *(slots[at].first + 1 - slots[at].step for slots in parts)]),
            period=lcm(axis.period, *(slots[at].step or 1 for slots in parts)),
        )
        for at, axis in enumerate(axes)
    )


class Chart(NamedTuple):
    axes: tuple[Axis, ...]
    codes: Ints

    @staticmethod
    def of(
        every: Sizes, facts: Sequence[Fact], finer: Iterable[Sizes] = (), ties: Ties = ()
    ) -> Chart:
        """The chart of these facts. It also has room to tell the `finer` families apart."""
        axes = with_room(blank_axes(every, ties), [*(fact.sizes for fact in facts), *finer])
        chart = Chart(axes, np.zeros([axis.length for axis in axes], np.int8))
        for fact in facts:
            chart.codes[chart.part(fact.sizes)] = CODES[fact.status]
        return chart

    def part(self, sizes: Sizes) -> tuple[slice, ...]:
        """The index of a family for which the chart has room."""
        if not (slots := _slots(self.axes, sizes)):
            return (slice(0),) * len(self.axes)
        return tuple(slice(first, None if step else first + 1, step or 1) for first, step in slots)

    def mask(self, sizes: Sizes) -> Bools:
        mask = np.zeros(self.codes.shape, bool)
        mask[self.part(sizes)] = True
        return mask

    def codes_of(self, sizes: Sizes) -> Ints:
        """Those of a family's boards, whether or not the chart has room for it."""
        if not (slots := _slots(self.axes, sizes)):
            return self.codes[self.part(sizes)]
        indices = []
        for axis, own in zip(self.axes, slots, strict=True):
            sides = axis.side_at(np.array(own.examples(axis.head, axis.period or 1)))
            indices.append(distinct_values(axis.slots(sides)))
        return np.asarray(self.codes[np.ix_(*indices)])

    def _by_side(self, by_axis: Sequence[Any]) -> list[tuple[Axis, Any]]:
        """Each axis, with the entry of the one that decides its side."""
        axes = enumerate(self.axes)
        return [(axis, by_axis[at if axis.follows is None else axis.follows]) for at, axis in axes]

    def family_at(self, slots: Slots) -> Sizes:
        sides = self._by_side(slots)
        return tuple(Sides(axis.side_at(first), axis.unit * step) for axis, (first, step) in sides)

    @property
    def is_open_far_out(self) -> bool:
        """Whether there are unknown sizes with every free side as long as one likes."""
        far = tuple(slice(axis.head if axis.period else 0, None) for axis in self.axes)
        return bool((self.codes[far] == UNKNOWN).any())

    def code_of(self, size: Size) -> int:
        return int(self.codes[tuple(map(Axis.slots, self.axes, size))])

    def spread(self, axes: Sequence[Axis]) -> Chart:
        """The same chart on other axes."""
        codes = self.codes
        for at, (old, new) in enumerate(zip(self.axes, axes, strict=True)):
            codes = codes.take(old.slots(new.sides), at)
        return Chart(tuple(axes), codes)

    def finer(self, families: Iterable[Sizes]) -> Chart:
        """A copy with room for these families too."""
        return self.spread(with_room(self.axes, families))

    def shortest(self) -> Chart:
        turned = (np.moveaxis(self.codes, axis, 0) for axis in range(self.codes.ndim))
        return self.spread(list(map(Axis.shortest, self.axes, turned)))

    def areas(self) -> Ints:
        """With any holes filled in."""
        slots = self._by_side(np.indices(self.codes.shape, sparse=True))
        areas: Ints = reduce(np.multiply, (axis.side_at(slot) for axis, slot in slots))
        return areas

    def smallest(self, among: Bools) -> Size | None:
        """The size of least area where `among` is true."""
        if not among.any():
            return None
        areas = self.areas()
        at = np.unravel_index(np.where(among, areas, areas.max() + 1).argmin(), among.shape)
        return tuple(int(axis.side_at(slot)) for axis, slot in self._by_side(at))
