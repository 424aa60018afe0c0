"""Families of sizes: an arithmetic progression for each side."""

from __future__ import annotations

import re
from collections.abc import Sequence
from math import gcd, lcm
from typing import Any, NamedTuple

from ..errors import Unverified
from ..problem import Problem
from ..rules import read_problem
from ..saved import Size, expect, keyed, listed, whole

AXES = ("rows", "columns", "layers")

_KEYS = ("name", "topology", "pieces", "fault_free", "tatami")  # that the arguments take in
_SIDE = r"(?:[1-9][0-9]{0,8}[a-wyz]?|[a-wyz])"
_MOST_SIZES = 1_000_000  # along one side, before a pattern of families repeats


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
        if end - self.first > _MOST_SIZES * (self.step or 1):
            raise Unverified("the families take too long to repeat")
        return range(self.first, end, self.step or 1)


Family = tuple[Sides, ...]


def includes(outer: Family, inner: Family) -> bool:
    return all(map(Sides.includes, outer, inner))


def left_out(family: Family, parts: Sequence[Family]) -> Size | None:
    """A size of the family that lies in none of the parts, if there is one."""
    if not family:
        return None if parts else ()
    start = max((part[0].first for part in parts), default=0) + 1
    tried = set()
    for side in family[0].examples(start, lcm(*(part[0].step or 1 for part in parts))):
        across = tuple(part[1:] for part in parts if part[0].has(side))
        if across not in tried and (rest := left_out(family[1:], across)) is not None:
            return (side, *rest)
        tried.add(across)
    return None


def free_letters(spec: dict[str, Any]) -> list[str]:
    """Those of its shape, in order."""
    shape = str(spec.get("shape"))
    expect(re.fullmatch(f"{_SIDE}(x{_SIDE}){{1,2}}", shape), "a shape such as mxn or 8xn")
    return re.findall("[a-wyz]", shape)


def member_of(spec: dict[str, Any], n: int) -> Problem:
    """The problem with n for each letter of the spec's shape."""
    shape = re.sub("([0-9]*)[a-wyz]", lambda side: str(int(side[1] or 1) * n), spec["shape"])
    return read_problem(spec | {"shape": shape})


class Boards:
    """A saved spec with a free side. `every` is the family of all its sizes."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.spec = keyed(spec, ["shape"], _KEYS)
        expect(spec.get("tatami", True) is True, "tatami: true")
        shape, letters = spec["shape"], free_letters(spec)
        expect(len(set(letters)) == len(letters), "a different letter for each free side")
        self.every: Family = tuple(
            Sides(int(side), 0) if side.isdigit() else Sides(*[int(side[:-1] or 1)] * 2)
            for side in shape.split("x")
        )
        expect("tatami" not in spec or len(self.every) == 2, "tatami on a flat board")
        self.sample = self.problem((1,) * len(self.every))
        limits = {(piece.low, piece.high) for piece in self.sample.pieces}
        expect(limits == {(0, None)}, "any number of each piece")
        self.reach = max(int(self.sample.grid.far_corner.max()), 1)

    def problem(self, size: Sequence[int]) -> Problem:
        return read_problem(self.spec | {"shape": "x".join(map(str, size))})

    def family(self, saved: Any) -> Family:
        axes = AXES[: len(self.every)]
        keyed(saved, (*axes, "status"), ["certificate"])
        expect(all(len(listed(saved[axis])) == 2 for axis in axes), "[first, step] for each side")
        return tuple(Sides(whole(saved[axis][0], 1), whole(saved[axis][1], 0)) for axis in axes)
