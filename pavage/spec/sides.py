"""Shapes in which a side is a letter: `mxn`, `8xn`, `3x3xn`, `4x2n`, `nx(n+1)`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from pavage.errors import BadInput
from pavage.spec.values import integer, word

_BY = re.compile(r"(?:[x×✕*]|by)(?![^(]*\))")  # outside brackets
_TERM = r"(?:\d+\*?)?[a-wyz]|\d+"
_SUM = rf"(?:{_TERM})(?:[-+](?:{_TERM}))*"
_SIDE = re.compile(rf"(\d*)\(({_SUM})\)|()({_SUM})")  # a factor, and a sum
_LETTER = re.compile("[a-wyz]")
_LISTED_SIDES = re.compile(r"(?=.*[mn])[-+−* ()\dxmnk]+")  # other letters draw a picture
_SPACE = re.compile(r"(?<!\d)\s+|\s+(?!\d)")  # but not inside a number
_LONGEST = 200  # characters; more is a picture of one row

FORMS = "a side is a number, or a multiple of one letter plus or minus a number, as in 3x(2n+1)"


class Side(NamedTuple):
    """A number, or a multiple of a letter plus an offset."""

    times: int
    letter: str = ""
    offset: int = 0

    def at(self, value: int) -> int:
        return self.times * value + self.offset if self.letter else self.times

    def __str__(self) -> str:
        multiple = self.letter if self.letter and self.times == 1 else f"{self.times}{self.letter}"
        return f"({multiple}{self.offset:+})" if self.offset else multiple


def _parts(shape: object) -> list[tuple[str, str]]:
    """The factor and the sum of each side, if one has a letter. YAML users also write `[8, n]`."""
    if isinstance(shape, list | tuple) and len(shape) in (2, 3):
        joined = "x".join(map(str, shape)).replace("*", "")
        shape = joined if _LISTED_SIDES.fullmatch(joined) else ""
    text = shape.strip().lower().replace("−", "-") if isinstance(shape, str) else ""
    if "\n" in text or len(text) > _LONGEST or not _LETTER.search(text):
        return []
    typed = _BY.split(_SPACE.sub("", text))
    sides = [side for each in typed if (side := _SIDE.fullmatch(each))]
    if not 1 < len(sides) == len(typed) or not any(map(_LETTER.search, typed)):
        return []
    return [(side[1] or "1", side[2] or side[4]) for side in sides]


def has_holes_anywhere(holes: object) -> bool:
    return isinstance(holes, Mapping) and "anywhere" in map(word, holes)


def has_free_side(keys: object) -> bool:
    """Whether these are a spec's keys, with a letter in the `shape` or with holes anywhere."""
    return isinstance(keys, Mapping) and any(
        (word(key) == "shape" and _parts(value))
        or (word(key) == "holes" and has_holes_anywhere(value))
        for key, value in keys.items()
    )


def _side(factor: str, terms: str) -> Side:
    totals = Counter[str]()  # by letter; the numbers have none
    for sign, digits, letter in re.findall(r"([-+]?)(?=\w)(\d*)\*?([a-wyz]?)", terms):
        totals[letter] += integer(sign.strip("+") + (digits or "1")) * integer(factor)
    offset = totals.pop("", 0)
    if not totals:
        return Side(integer(offset, 1))
    (letter, times), *others = totals.items()
    if others or times < 1:
        raise BadInput(f"{terms} cannot be a side: {FORMS}")
    return Side(times, letter, offset)


def read_sides(shape: object) -> tuple[Side, ...]:
    """Empty if no side is free. The sign between sides binds least, so `nxn+1` is `nx(n+1)`."""
    parts = _parts(shape)
    if len(parts) > 3:
        raise BadInput("a size has two sides, or three for a box")
    return tuple(_side(*part) for part in parts)
