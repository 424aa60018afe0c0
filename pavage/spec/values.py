"""Small values as users type them. Files give every scalar as text; Python gives real values."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import prod
from numbers import Integral
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pavage.errors import BadInput, under

T = TypeVar("T")

MAX_CELLS = 25_000_000

# How alike a word must be to pass for a slip. Below this, `tiles` would suggest `singles`.
_SLIP_LIKENESS = 0.72

_GROUPED = re.compile(r"[+-]?\d{1,3}([,_]\d{3})+")
_INTEGER = re.compile(r"([+-]?\d{1,3000})(?:\.(\d{0,99}))?(?:[eE]\+?(\d{1,3}))?")
_SEPARATORS = re.compile(r"[\s_-]+")
_LISTS = (list, tuple, range, set, frozenset, np.ndarray)
FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def shown(value: object) -> str:
    """A value quoted in a message. Numbers in a list are shown as they were typed, not as text."""
    text = "nothing" if value is None else repr(value)
    if isinstance(value, list | dict):
        text = re.sub(r"(?<=[\[ ])'(0|-?[1-9]\d*)'(?=[],}])", r"\1", text[:200])
    return text if len(text) <= 60 else text[:57] + "..."


def not_covered(keys: Iterable[str]) -> str | None:
    """How a method refuses the keys that are beyond it; None if there are none."""
    names = ", ".join(f"`{key}`" for key in sorted(keys))
    return f"does not cover {names}" if names else None


def word(value: object) -> str:
    """Keys and choices ignore letter case, and `-`, `_` and space are alike."""
    text = str(value).strip().casefold()
    return text if text.isidentifier() and "__" not in text else _SEPARATORS.sub("_", text)


def suggestion(typed: object, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    names = {word(name): name for name in known}
    begun = [name for name in names if len(word(typed)) > 2 and name.startswith(word(typed))]
    if close := get_close_matches(word(typed), names, 1, _SLIP_LIKENESS) or begun:
        return f"did you mean `{names[close[0]]}`?"
    return "use one of: " + ", ".join(names.values())


def choice(value: object, choices: Mapping[str, T], what: str) -> T:
    typed = word(value)
    for name, meaning in choices.items():
        if typed == name or typed == word(name):
            return meaning
    raise BadInput(f"unknown {what} {shown(value)}; {suggestion(value, choices)}")


@lru_cache(maxsize=256)
def _spellings(keys: tuple[str, ...]) -> dict[str, str]:
    return {key: key for key in keys}


def mapping(value: object, keys: Iterable[str]) -> dict[str, Any]:
    """A mapping with its keys spelt as in `keys`."""
    known = _spellings(tuple(keys))
    if not isinstance(value, Mapping):
        raise BadInput(f"expected keys such as `{next(iter(known))}: ...`, found {shown(value)}")
    found: dict[str, Any] = {}
    for typed, item in value.items():
        key = known.get(typed)
        if key is None:
            with under(str(typed)):
                key = choice(typed, known, "key")
        if key in found:
            raise BadInput("this key is written twice; keep one", (str(typed),))
        found[key] = item
    return found


def is_list(value: object) -> bool:
    return isinstance(value, _LISTS)


def is_networkx(value: object) -> bool:
    """Whether it is a graph of NetworkX, which Pavage never imports."""
    return all(hasattr(value, name) for name in ("nodes", "edges", "is_directed"))


def listed(value: Any) -> list[Any]:
    """One entry or a list of them."""
    return [] if value is None else list(value) if is_list(value) else [value]


def maybe_integer(value: object) -> int | None:
    """Decimal only: `010` is ten. `2e12` and `8,709,120` are exact."""
    if isinstance(value, int):
        return None if isinstance(value, bool) else int(value)
    if not isinstance(value, str) and isinstance(value, Integral):
        return int(value)
    text = str(value).strip().replace("−", "-")
    if len(text) < 10 and text.isdecimal():  # by far the commonest, and quick
        return int(text)
    if _GROUPED.fullmatch(text):
        text = re.sub("[,_]", "", text)
    if not (match := _INTEGER.fullmatch(text)):
        return None
    whole, fraction, exponent = match.groups("")
    number, rest = divmod(int(whole + fraction) * 10 ** int(exponent or 0), 10 ** len(fraction))
    return None if rest else int(number)


def integer(value: object, least: int | None = None, most: int | None = None) -> int:
    number = maybe_integer(value)
    if number is None:
        raise BadInput(f"expected a whole number, found {shown(value)}")
    if least is not None and number < least:
        raise BadInput(f"{shown(number)} is too small; the least is {least:,}")
    if most is not None and number > most:
        raise BadInput(f"{shown(number)} is too large; the limit is {most:,}")
    return number


def limited(size: tuple[int, ...]) -> tuple[int, ...]:
    if prod(size) > MAX_CELLS:
        sides = "x".join(map(shown, size))
        raise BadInput(f"{sides} is too large; the limit is {MAX_CELLS:,} cells")
    return size


def flag(value: object) -> bool:
    if word(value) not in FLAGS:
        raise BadInput(f"expected true or false, found {shown(value)}")
    return FLAGS[word(value)]


class Bounds(NamedTuple):
    """An inclusive range. None is no bound."""

    low: int | None = None
    high: int | None = None

    def holds(self, value: int) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)

    def written(self) -> dict[str, int]:
        pairs = (("min", self.low), ("max", self.high))
        return {key: bound for key, bound in pairs if bound is not None}

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"at most {self.high}" if self.low is None else f"at least {self.low}"
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


def bounds(value: object, least: int | None = 0) -> Bounds:
    """`N` or `{min, max}`."""
    if not isinstance(value, Mapping):
        if maybe_integer(value) is None:
            raise BadInput(f"expected a number or {{min: N, max: N}}, found {shown(value)}")
        number = integer(value, least)
        return Bounds(number, number)
    ends = {}
    for key, end in mapping(value, ("min", "max")).items():
        if end is not None:
            with under(key):
                ends[key] = integer(end, least)
    if not ends:
        raise BadInput("give `min`, `max` or both")
    if len(ends) == 2 and ends["min"] > ends["max"]:
        raise BadInput(f"min {ends['min']} is above max {ends['max']}; swap them")
    return Bounds(ends.get("min"), ends.get("max"))
