"""Shapes in which a side is a letter: `mxn`, `8xn`, `3x3xn`, `4x2n`, `nx(n+1)`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from pavage.errors import BadInput
from pavage.spec.values import integer, word

_BY = r"\s*(?:[x×*]|by)\s*"
_SUM = r"(?:\d*[a-wyz]\s*[-+−]\s*\d+|\d+\s*\+\s*\d*[a-wyz])"
_PLAIN = r"(?:\d*[a-wyz]|\d+)"
_SIDE = rf"(?:\(\s*(?:{_SUM}|{_PLAIN})\s*\)|{_SUM}|{_PLAIN})"
_LETTER = re.compile("[a-wyz]")
_SIDES = re.compile(rf"{_SIDE}(?:{_BY}{_SIDE})+")
_LISTED_SIDES = re.compile(r"(?=.*[mn])[-+ ()\dxmnk]+")  # other letters draw a picture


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


def _parts(shape: object) -> list[str]:
    """The sides as typed, if one has a letter. YAML users also write `[8, n]`."""
    if isinstance(shape, list | tuple) and len(shape) in (2, 3):
        sides = (f"({side})" if re.fullmatch(_SUM, side) else side for side in map(str, shape))
        joined = "x".join(sides)
        shape = joined if _LISTED_SIDES.fullmatch(joined) else ""
    text = shape.strip().lower() if isinstance(shape, str) else ""
    if "\n" in text or not _LETTER.search(text) or not _SIDES.fullmatch(text):
        return []
    parts = re.split(_BY, text)
    return [] if all(map(str.isdigit, parts)) else parts


def has_holes_anywhere(holes: object) -> bool:
    return isinstance(holes, Mapping) and "anywhere" in map(word, holes)


def has_free_side(keys: object) -> bool:
    """Whether these are a spec's keys, with a letter in the `shape` or with holes anywhere."""
    return isinstance(keys, Mapping) and any(
        (word(key) == "shape" and _parts(value))
        or (word(key) == "holes" and has_holes_anywhere(value))
        for key, value in keys.items()
    )


def _side(typed: str) -> Side:
    times, letter, offset = 1, "", 0
    for sign, digits, its_letter in re.findall(r"([-−]?)\s*(?=\w)(\d*)([a-wyz]?)", typed):
        if its_letter:
            times, letter = integer(digits or 1, 1), its_letter
        else:
            offset = -integer(digits, 0) if sign else integer(digits, 0)
    return Side(times, letter, offset) if letter else Side(integer(offset, 1))


def read_sides(shape: object) -> tuple[Side, ...]:
    """Empty if no side is free."""
    parts = _parts(shape)
    if len(parts) > 3:
        raise BadInput("a size has two sides, or three for a box")
    if any(re.fullmatch(_SUM, part) for part in parts):
        raise BadInput("put a side that is a sum in brackets, as in nx(n+1)")
    return tuple(map(_side, parts))
