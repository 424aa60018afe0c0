"""Families of sizes: an arithmetic progression for each side."""

from __future__ import annotations

import re
from math import gcd, lcm
from typing import Any, NamedTuple

from ..errors import Unverified
from ..saved import expect

AXES = ("rows", "columns", "layers")

_NUMBER = "[1-9][0-9]{0,8}"
_MULTIPLE = f"({_NUMBER})?([a-wyz])"
_SIDE = re.compile(rf"({_NUMBER})|{_MULTIPLE}|\({_MULTIPLE}([+-]{_NUMBER})\)")
MOST_SIZES = 1_000_000  # along one side, before a pattern of families repeats


class Sides(NamedTuple):
    """first, first + step, and so on. Step 0 is one size."""

    first: int
    step: int = 0

    def has(self, side: int) -> bool:
        beyond = side - self.first
        return beyond >= 0 and beyond % self.step == 0 if self.step else beyond == 0

    def includes(self, other: Sides) -> bool:
        return self.has(other.first) and self.has(other.first + other.step)

    def meets(self, other: Sides) -> bool:
        if self.step and other.step:
            return (self.first - other.first) % gcd(self.step, other.step) == 0
        return self.has(other.first) or other.has(self.first)

    def examples(self, start: int, period: int) -> range:
        """Enough of these sides to test something that has this period from `start` on."""
        end = max(self.first, start) + lcm(self.step, period) + 1 if self.step else self.first + 1
        if end - self.first > MOST_SIZES * (self.step or 1):
            raise Unverified("the families take too long to repeat")
        return range(self.first, end, self.step or 1)


Family = tuple[Sides, ...]


def includes(outer: Family, inner: Family) -> bool:
    return all(map(Sides.includes, outer, inner))


class Side(NamedTuple):
    """Of a shape: `times` the letter's value plus `offset`. With no letter it is just `times`."""

    times: int
    letter: str = ""
    offset: int = 0

    def at(self, value: int) -> int:
        return self.times * value + self.offset if self.letter else self.times


def read_shape(shape: Any) -> tuple[Side, ...]:
    """Such as `mxn`, `8x2n` or `nx(2n+1)`."""
    sides = []
    for text in str(shape).split("x"):
        found = _SIDE.fullmatch(text)
        expect(found, "a shape such as mxn, 8xn or nx(n+1)")
        assert found
        number, times, letter, times_too, letter_too, offset = found.groups("")
        sides.append(
            Side(int(number or times or times_too or 1), letter or letter_too, int(offset or 0))
        )
    expect(len(sides) in (2, 3), "two sides or three")
    return tuple(sides)
