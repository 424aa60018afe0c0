"""The counts of a strip, and their generating function.

The scan of `strip` counts if it keeps every state with its number of ways. Long members differ only
in their middle layers, which lie between the corner holes of the two ends. From some member on,
each count is then u M^k v for one matrix M on the states that ever come up, in one or two classes
of members. So by Cayley and Hamilton the counts obey a recurrence whose order is at most the
number of those states, for each class. Two fractions of bounded degree that agree on enough terms
are equal. Under rules that the scan lacks, only the first few terms are counted again.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import count
from math import gcd
from typing import Any

from ..errors import Unverified
from .boards import Boards
from .layers import Slice
from .strip import Strip

_STEPS_PER_WAY = 2  # of work, to add one number to another under its state
_MOST_MARGINS = 100  # columns; `endings` goes one call deeper for each


class Counts:
    """`enough` is None until the states have closed. Then it is more than the degree of the
    true numerator, and at least that of the denominator."""

    def __init__(self, spec: dict[str, Any], work: float) -> None:
        boards, self.work = Boards(spec), work
        self.enough: int | None = None
        ((axis, self.side),) = (each for each in enumerate(boards.sides) if each[1].letter)
        self.strip = Strip(boards, tuple(sides.first for sides in boards.every), axis, 0)
        near, far = boards.margins(axis)
        self.margins = (near, far) if self.strip.fold == 1 else (max(near, far), 0)  # in layers
        self.after, self.endings = cache(self._after), cache(self._endings)
        self.layers: list[Slice] = []  # all the different ones
        self.numbered = cache(self._numbered)

    def _spend(self, ways: int) -> None:
        self.work -= _STEPS_PER_WAY * ways
        if self.work < 0:
            raise Unverified("the strip has too many states for the kernel")

    def _numbered(self, length: int) -> tuple[int, ...]:
        holes = self.strip.boards.holes_at(self.strip.size_with(length))
        layers = self.strip.layers(length, tuple(holes))
        self.layers += set(layers) - set(self.layers)
        return tuple(map(self.layers.index, layers))

    def _after(self, number: int, start: int) -> list[tuple[int, int]]:
        """Each state to which a layer can lead from this one, and in how many ways."""
        layer, ways = self.layers[number], Counter({start: 1})
        for place, moves in enumerate(layer.moves, layer.flags):
            self._spend(len(ways) * (1 + len(moves)))
            for state in [state for state in ways if not state & (1 << place)]:
                arriving = ways.pop(state)
                for cells, marks in moves:
                    if not state & cells:
                        ways[state | marks] += arriving
        return [(layer.left_behind(state), arriving) for state, arriving in ways.items()]

    def _endings(self, layers: tuple[int, ...], state: int) -> int:
        """The ways through these last layers that end with every flag."""
        after = self.after(layers[0], state)
        self._spend(len(after))
        if len(layers) == 1:
            return sum(ways for end, ways in after if end == self.layers[layers[0]].every_flag)
        return sum(ways * self.endings(layers[1:], following) for following, ways in after)

    def __iter__(self) -> Iterator[int]:
        """From the first member on."""
        if sum(self.margins) > _MOST_MARGINS:
            raise Unverified("the holes are too far from the ends")
        fold, head = self.strip.fold, self.margins[0] + 2  # layers, up to a middle one
        long = head + self.strip.last_layers + self.margins[1]
        leading = self.numbered(fold * long)[:head]
        classes, seen, last_new = fold // gcd(fold, self.side.times), set[int](), None
        ways, passed = {0: 1}, 0
        for n in count(self.strip.boards.least[self.side.letter]):
            length = self.side.at(n)
            extra = (length + fold - 1) // fold - long
            if extra < 0:
                yield self.endings(self.numbered(length), 0)
                continue
            while passed < head + extra:
                before, ways = ways, dict[int, int]()
                for state, arriving in before.items():
                    self._spend(len(after := self.after(leading[min(passed, head - 1)], state)))
                    for following, number in after:
                        ways[following] = ways.get(following, 0) + arriving * number
                passed += 1
            if last_new is None or not seen >= ways.keys():
                last_new = n
                seen |= ways.keys()
            elif n == last_new + classes:  # so no later member brings a new state either
                self.enough = n + classes * len(seen)
            last = self.numbered(length - fold * extra)[head:]
            yield sum(arriving * self.endings(last, state) for state, arriving in ways.items())
