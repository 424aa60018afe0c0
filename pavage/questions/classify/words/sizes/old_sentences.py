"""What a theorem in the words of version 0.2.0 says of each size.

Its conditions are read back, and evaluated on enough values of the letters to stand for all.
Anything that is not in that version's grammar, or that a person might read otherwise, raises
ValueError.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import reduce
from math import lcm
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.words.sizes.letter_table import LetterTable

_MOST_SIZES = 20_000_000
_NUMBERS = r"\d+(?: to \d+)?(?:(?:, \d+(?: to \d+)?)* or \d+(?: to \d+)?)?"
_SIZE = r"\d+(?:×\d+)+"
_PROGRESSION = r"(\w) = (\d+), (\d+), (\d+), …"
_EXCHANGED = r"(?:, or the same with (\w and \w) exchanged)?"
_ODD_DIGIT = r"\b0|(?![0-9])\d"  # a leading 0, or another script's, which may look like any of ours


def _numbers(words: str) -> list[int]:
    runs = re.findall(r"(\d+)(?: to (\d+))?", words)
    if any(last and int(last) < int(first) for first, last in runs):
        raise ValueError("numbers that run backwards")
    return [n for first, last in runs for n in range(int(first), int(last or first) + 1)]


def _is(values: Ints, kind: str) -> Any:
    """The kind is "odd", "even" or "a multiple of 3"."""
    return values % 2 == 1 if kind == "odd" else values % (_numbers(kind) or [2])[0] == 0


def _in_progression(values: Ints, first: int, second: int, third: int) -> Any:
    if not 0 < second - first == third - second:
        raise ValueError("not a progression")
    return (values >= first) & ((values - first) % (second - first) == 0)


class _Reader:
    def __init__(self, table: LetterTable, words: str) -> None:
        if re.search(_ODD_DIGIT, words):
            raise ValueError("not a number")
        family, scales = table.family, table.scales
        steps = (int(b) - int(a) for _, a, b, _ in re.findall(_PROGRESSION, words))
        moduli = map(int, re.findall(r"multiple of (\d+)", words))
        period = lcm(2, *steps, *moduli, *(scale.period for scale in scales))
        last = max([*map(int, re.findall(r"\d+", words)), *(scale.head for scale in scales)])
        if (last + period) ** len(scales) > _MOST_SIZES:
            raise ValueError("too many sizes")
        values = np.ix_(*[np.arange(1, last + period + 1)] * len(scales))
        self.codes = table.chart.spread(
            [a._replace(head=last, period=period) for a in table.chart.axes]
        ).codes
        self.value = dict(zip(family.letters, values, strict=True))
        self.sides: list[Any] = [
            side.times * self.value.get(side.letter, 1) for side in family.sides
        ]

    def _size(self, words: str) -> Any:
        pairs = zip(self.sides, _numbers(words), strict=True)
        return reduce(np.logical_and, (sides == side for sides, side in pairs))

    def _clauses(self) -> dict[str, Callable[..., Any]]:
        value, kind = self.value, r"(odd|even|a multiple of \d+)"
        measure = "volume" if len(self.sides) == 3 else "area"
        return {
            "the size is any": lambda: True,
            rf"the size is ({_SIZE}(?:(?:, {_SIZE})* or {_SIZE})?)": lambda sizes: reduce(
                np.logical_or, map(self._size, re.findall(_SIZE, sizes))
            ),
            rf"its {measure} is {kind}": lambda k: _is(reduce(np.multiply, self.sides), k),
            rf"no side is ({_NUMBERS})": lambda numbers: (
                ~reduce(np.logical_or, (np.isin(sides, _numbers(numbers)) for sides in self.sides))
            ),
            rf"(\w)(?: ≥ (\d+))? is {kind}": lambda x, least, k: (
                (value[x] >= int(least or 0)) & _is(value[x], k)
            ),
            r"(\w)(?:, (\w))? ≥ (\d+)": lambda x, y, n: (
                np.minimum(value[x], value[y or x]) >= int(n)
            ),
            r"(\w) ≤ (\d+)": lambda x, most: value[x] <= int(most),
            _PROGRESSION: lambda x, *numbers: _in_progression(value[x], *map(int, numbers)),
            rf"(\w) (?:=|is) (not )?({_NUMBERS})": lambda x, is_not, numbers: np.isin(
                value[x], _numbers(numbers), invert=bool(is_not)
            ),
        }

    def _all_of(self, words: str) -> Bools:
        for pattern, meaning in self._clauses().items():
            if found := re.fullmatch(f"{pattern}(?:(?:, and | and |, )(.+))?", words):
                *parts, rest = found.groups()
                holds: Bools = np.broadcast_to(meaning(*parts), self.codes.shape)
                return holds & self._all_of(rest) if rest else holds
        raise ValueError("not a condition")

    def condition(self, words: str) -> Bools:
        if found := re.fullmatch(f"one of these holds{_EXCHANGED}:((?:\n  - .+)+)", words):
            exchanged, items = found[1], re.findall(r"  - (.+?)[;.]?$", found[2], re.MULTILINE)
        elif found := re.fullmatch(rf"(.+?){_EXCHANGED}\.?", words):
            exchanged, items = found[2], [found[1]]
        else:
            raise ValueError("not a condition")
        holds: Bools = reduce(np.logical_or, map(self._all_of, items))
        if not exchanged:
            return holds
        if exchanged != " and ".join(self.value) or not np.array_equal(self.codes, self.codes.T):
            raise ValueError("these letters cannot be exchanged")
        return holds | holds.T


# What may follow "has a tiling" or "has no tiling": the code of most sizes, and for each condition
# that of the sizes which meet it. The later conditions may make exceptions to one that follows
# "if and only if". Any other is said of every size that meets it.
_FORMS = (
    (True, r", whatever its size\.", SOLVED, ()),
    (False, r", whatever its size\.", IMPOSSIBLE, ()),
    (False, ", except perhaps if (.+)", IMPOSSIBLE, (UNKNOWN,)),
    (
        True,
        " if (.+)\nOtherwise it has none, except perhaps if (.+)",
        IMPOSSIBLE,
        (SOLVED, UNKNOWN),
    ),
    (
        True,
        r" if and only if (.+), with the following exceptions\."
        "\nIt has one if (.+?)(?:\nIt has none if (.+))?",
        IMPOSSIBLE,
        (SOLVED, SOLVED, IMPOSSIBLE),
    ),
    (
        True,
        " if and only if (.+?)(?:, except that it has none if (.+))?",
        IMPOSSIBLE,
        (SOLVED, IMPOSSIBLE),
    ),
)


def says_just(table: LetterTable, board: str, tiling: str, theorem: str) -> bool:
    """Whether the theorem is about this board and tiling, and gives each size the table's code."""
    if theorem == "No size has been decided.":
        return bool((table.codes == UNKNOWN).all())
    for has, pattern, usual, codes in _FORMS:
        lead = f"The {board} has {'a' if has else 'no'} {tiling}"
        if found := re.fullmatch(re.escape(lead) + pattern, theorem, re.DOTALL):
            reader = _Reader(table, theorem.removeprefix(lead))
            said = np.full_like(reader.codes, usual)
            for at, (words, code) in enumerate(zip(found.groups(), codes, strict=True)):
                if words:
                    said[meeting := reader.condition(words)] = code
                    has_exceptions = at == 0 and "if and only if" in pattern
                    if not has_exceptions and (reader.codes[meeting] != code).any():
                        return False
            return np.array_equal(said, reader.codes)
    return False
