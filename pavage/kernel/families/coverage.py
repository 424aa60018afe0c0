"""Which of some families each of infinitely many boards lies in.

Along one axis, whether a board lies in a family depends only on its gaps. Beyond the last `first`
that any family names, a gap that is shortened by the families' common period stays in the same
ones. So a long enough side shows nothing that one a period shorter does not, and finitely many
sides, with every way to part them into gaps, stand for all. Tied sides are taken together.

A set of families is the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb, gcd, lcm

from ..arrays import divided_up
from ..errors import Unverified
from ..saved import Size
from .sizes import MOST_SIZES, Family, Sides
from .spacing import Order, Spacing

Part = Family | Spacing  # a family of sizes holds its boards wherever their holes are
Examples = dict[int, dict[int, Size]]  # for each set of parts, a board's gaps by axis

_MOST_TESTS = 100_000_000  # of lengths against parts, or of sets against sets, at one go


def _allow(is_few: bool) -> None:
    if not is_few:
        raise Unverified("the families take too long to repeat")


def _partings(rows: int, gaps: int) -> Iterator[Size]:
    if gaps == 1:
        yield from [(rows,)] * (rows >= 0)
    else:
        for first in range(rows + 1):
            yield from ((first, *rest) for rest in _partings(rows - first, gaps - 1))


class _Axis:
    """From a side of `start` on, one that is `period` longer lies in no other set of parts."""

    def __init__(self, axis: int, order: Order, parts: Sequence[Part]) -> None:
        self.axis, self.lines = axis, max((cell[axis] for cell in order), default=0)
        # For each gap and then for the whole side, what each part demands of its length.
        self.demands = [dict[int, Sides]() for _ in range(self.lines + 2)]
        self.candidates = 0
        for at, part in enumerate(parts):
            if not isinstance(part, Spacing):
                self.demands[-1][1 << at] = part[axis]
            elif part.order == order:
                for demands, lengths in zip(self.demands, part.gaps[axis], strict=False):
                    demands[1 << at] = lengths
            else:
                continue
            self.candidates |= 1 << at
        *gaps, side = (max((s.first for s in d.values()), default=0) + 1 for d in self.demands)
        self.period = lcm(*(s.step or 1 for demands in self.demands for s in demands.values()))
        self.start = max(side, sum(gaps) + self.lines * (1 + self.period))
        self.refusing = cache(self._refusing)

    def _refusing(self, gap: int, length: int) -> int:
        return sum(bit for bit, lengths in self.demands[gap].items() if not lengths.has(length))

    def examples(self, side: int) -> Examples:
        found, of_this_side = Examples(), self.candidates & ~self.refusing(-1, side)
        for gaps in _partings(side - self.lines, self.lines + 1):
            parts = of_this_side
            for gap, length in enumerate(gaps):
                parts &= ~self.refusing(gap, length)
            found.setdefault(parts, {self.axis: gaps})
        return found


def _joined(these: Examples, those: Examples) -> Examples:
    found = Examples()
    for parts, gaps in these.items():
        _allow(len(these) * len(those) <= _MOST_TESTS and len(found) <= MOST_SIZES)
        for other_parts, other_gaps in those.items():
            if parts & other_parts not in found:
                found[parts & other_parts] = gaps | other_gaps
    return found


def _of_tied(every: Family, axes: list[_Axis]) -> Examples:
    first_steps, period = 0, 1
    for axis in axes:
        if step := every[axis.axis].step:
            first_steps = max(first_steps, divided_up(axis.start - every[axis.axis].first, step))
            period = lcm(period, axis.period // gcd(axis.period, step))
    steps, found = first_steps + period, Examples()
    for axis in axes:
        longest = every[axis.axis].first + steps * every[axis.axis].step
        _allow(steps * comb(longest, axis.lines) <= MOST_SIZES * (1 + 10 * axis.lines))
        _allow((longest if axis.lines else steps) * sum(map(len, axis.demands)) <= _MOST_TESTS)
    for taken in range(steps):
        together: Examples = {-1: {}}
        for axis in axes:
            first, step = every[axis.axis]
            together = _joined(together, axis.examples(first + taken * step))
        for parts, gaps in together.items():
            found.setdefault(parts, gaps)
        _allow(len(found) <= MOST_SIZES)
    return found


def sortings(
    every: Family, ties: Sequence[Sequence[int]], orders: Sequence[Order], parts: Sequence[Part]
) -> dict[int, Spacing]:
    """Each set of parts that are just those which hold some board, with one such board."""
    found = {}
    for order in reversed(orders):
        examples: Examples = {-1: {}}
        for tied in ties:
            examples = _joined(examples, _of_tied(every, [_Axis(a, order, parts) for a in tied]))
        for holding, gaps in examples.items():
            lengths = (tuple(map(Sides, gaps[axis])) for axis in range(len(every)))
            found[holding] = Spacing(order, tuple(lengths))
    return found


def left_out(family: Family, parts: Sequence[Family]) -> Size | None:
    """The first size of the family that lies in none of the parts, if there is one."""
    board = sortings(family, [[axis] for axis in range(len(family))], [()], parts).get(0)
    return board.size if board else None
