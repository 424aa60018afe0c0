"""The parts that puzz.link's addresses are made of. Each reads some givens, and writes them.

A part leaves out whatever it has no sign for. So whoever writes an address must read it back.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from string import ascii_lowercase, digits
from typing import NamedTuple, Protocol, TypeVar

from pavage.errors import BadInput
from pavage.spec.addresses.givens import Counts, Givens, least_turn
from pavage.spec.outlines import Outline

HOLE = "hole"  # as the word of a cell
UNKNOWN = "."  # the sign of a clue that shows a question mark

_DIGITS = digits + ascii_lowercase
_CUT_OFF = re.compile(r"([-+=@*$/][0-9a-z]{0,2}|/*)")  # nothing, or the start of a long sign
_LARGEST_BANK = 1_000  # pieces

T = TypeVar("T")


class Text:
    """The data of an address, which is read from left to right."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    @property
    def rest(self) -> str:
        return self.text[self.at :]

    @property
    def is_at_a_break(self) -> bool:
        return self.text[self.at : self.at + 1] in ("", "/")

    def take(self, pattern: str, what: str) -> str:
        if not (found := re.compile(pattern).match(self.text, self.at)):
            if _CUT_OFF.fullmatch(self.rest):
                raise BadInput(f"it ends before all its {what} are given; copy the whole of it")
            raise BadInput(f"its {what} cannot be read at `{self.rest[:12]}`; copy it again")
        self.at = found.end()
        return found[0]


class Part(Protocol):
    def read(self, text: Text, givens: Givens) -> None: ...

    def write(self, givens: Givens) -> str: ...


class Runs(NamedTuple):
    """A sign for each item that has one, and a letter for each run of items that have none."""

    sign: str  # a pattern
    letters: str  # for runs of 1, 2, 3, ...

    def read(self, text: Text, length: int, what: str) -> list[str]:
        signs: list[str] = []
        while len(signs) < length:
            sign = text.take(f"[{self.letters}]|{self.sign}", what)
            signs += [""] * (self.letters.index(sign) + 1) if sign in self.letters else [sign]
        if len(signs) > length:
            raise BadInput(f"its {what} do not fit the size that it gives; copy it again")
        return signs

    def write(self, signs: Iterable[str]) -> str:
        written: list[str] = []
        for has_signs, run in groupby(signs, bool):
            if has_signs:
                written.extend(run)
                continue
            longest, rest = divmod(len(list(run)), len(self.letters))
            written.append(self.letters[-1] * longest + self.letters[:rest][-1:])
        return "".join(written)


# A number above 15 has a prefix, which tells how many hexadecimal digits follow and what to add.
_PREFIXES = {
    "": (1, 0),
    "-": (2, 0),
    "+": (3, 0),
    "=": (3, 4_096),
    "@": (3, 8_192),
    "*": (4, 12_240),
    "$": (5, 77_776),
}
_NUMBERS = (f"{re.escape(prefix)}[0-9a-f]{{{width}}}" for prefix, (width, _) in _PREFIXES.items())
HEXADECIMAL = Runs("|".join((*_NUMBERS, re.escape(UNKNOWN))), _DIGITS[16:])
DECIMAL = Runs("[0-9.]", _DIGITS[10:])


def _number_of(sign: str) -> int | None:
    if sign in ("", UNKNOWN):
        return None
    prefix = sign[0] if sign[0] in _PREFIXES else ""
    return int(sign.removeprefix(prefix), 16) + _PREFIXES[prefix][1]


def _sign_of(number: int | None) -> str:
    for prefix, (width, least) in _PREFIXES.items():
        if number is not None and number - least < 16**width:
            return f"{prefix}{number - least:0{width}x}"
    return ""


class Packed(NamedTuple):
    """Several small values to each character, the first as its highest digit."""

    base: int
    each: int

    def unpacked(self, characters: str) -> list[int]:
        powers = [self.base**power for power in reversed(range(self.each))]
        return [int(one, 36) // power % self.base for one in characters for power in powers]

    def read(self, text: Text, items: Sequence[T], what: str) -> dict[T, int]:
        """The items whose value is not 0."""
        allowed = f"[{_DIGITS[: self.base**self.each]}]"
        characters = "".join(text.take(allowed, what) for _ in range(0, len(items), self.each))
        values = zip(items, self.unpacked(characters), strict=False)
        return {item: value for item, value in values if value}

    def write(self, values: Iterable[int]) -> str:
        row = "".join(str(int(value)) for value in values)
        groups = (row[at : at + self.each] for at in range(0, len(row), self.each))
        return "".join(_DIGITS[int(group.ljust(self.each, "0"), self.base)] for group in groups)


_BITS, _THREES = Packed(2, 5), Packed(3, 3)


def _set_clues(givens: Givens, words: Iterable[str]) -> None:
    for place, word in zip(givens.places, words, strict=True):
        if word == HOLE:
            givens.holes.add(place)
        elif word:
            givens.clues[place] = word


class Symbols(NamedTuple):
    """Clues and holes, from a table of the word for each sign."""

    runs: Runs
    words: Mapping[str, str]

    def read(self, text: Text, givens: Givens) -> None:
        signs = self.runs.read(text, len(givens.places), "cells")
        for sign in sorted(set(signs) - {"", *self.words}):
            raise BadInput(f"`{sign}` is no clue of this kind of puzzle; copy it again")
        _set_clues(givens, (self.words.get(sign, "") for sign in signs))

    def write(self, givens: Givens) -> str:
        signs = {word: sign for sign, word in self.words.items()}
        words = givens.clues | dict.fromkeys(givens.holes if HOLE in signs else (), HOLE)
        return self.runs.write(signs.get(words.get(place, ""), "") for place in givens.places)


class Areas(NamedTuple):
    """Clues that give a tile's area or, if the `power` is 2, the side of a square."""

    power: int = 1

    def read(self, text: Text, givens: Givens) -> None:
        _set_clues(givens, map(self._word, HEXADECIMAL.read(text, len(givens.places), "cells")))

    def _word(self, sign: str) -> str:
        number = _number_of(sign)
        return sign and (str(number**self.power) if number else "?")

    def write(self, givens: Givens) -> str:
        return HEXADECIMAL.write(self._sign(givens.clues.get(place, "")) for place in givens.places)

    def _sign(self, word: str) -> str:
        if word.isdecimal():
            return _sign_of(round(int(word) ** (1 / self.power)))
        return UNKNOWN if word == "?" else ""


class Circles(NamedTuple):
    """Clues of two sorts, three cells to a character."""

    white: str
    black: str

    def read(self, text: Text, givens: Givens) -> None:
        for place, value in _THREES.read(text, givens.places, "cells").items():
            givens.clues[place] = self[value - 1]

    def write(self, givens: Givens) -> str:
        values = {self.white: 1, self.black: 2}
        return _THREES.write(values.get(givens.clues.get(place, ""), 0) for place in givens.places)


class Holes:
    def read(self, text: Text, givens: Givens) -> None:
        givens.holes.update(_BITS.read(text, givens.places, "blocked cells"))

    def write(self, givens: Givens) -> str:
        return _BITS.write(place in givens.holes for place in givens.places)


class Walls:
    """First those between the cells of a row, and then those between rows."""

    _STEPS = ((0, 1), (1, 0))

    def read(self, text: Text, givens: Givens) -> None:
        for step in self._STEPS:
            givens.walls.update(_BITS.read(text, givens.pairs(*step), "borders"))

    def write(self, givens: Givens) -> str:
        halves = (givens.pairs(*step) for step in self._STEPS)
        return "".join(_BITS.write(pair in givens.walls for pair in half) for half in halves)


def _read_counts(text: Text, length: int, what: str) -> Counts:
    return list(map(_number_of, HEXADECIMAL.read(text, length, what)))


class LineCounts(NamedTuple):
    """For each column and then each row, a count of each of these sorts of cell."""

    sorts: tuple[str, ...]

    def read(self, text: Text, givens: Givens) -> None:
        lines = givens.columns + givens.rows
        counts = _read_counts(text, lines * len(self.sorts), "counts")
        for at, sort in enumerate(self.sorts):
            givens.line_counts[sort] = counts[at :: len(self.sorts)]

    def write(self, givens: Givens) -> str:
        by_line = zip(*(givens.line_counts[sort] for sort in self.sorts), strict=True)
        return HEXADECIMAL.write(_sign_of(count) for counts in by_line for count in counts)


class RegionCounts:
    def read(self, text: Text, givens: Givens) -> None:
        givens.region_counts = _read_counts(text, len(givens.regions()), "counts")

    def write(self, givens: Givens) -> str:
        return HEXADECIMAL.write(map(_sign_of, givens.region_counts))


class Number:
    """One for the whole puzzle."""

    def read(self, text: Text, givens: Givens) -> None:
        givens.number = int(text.take(r"\d{1,4}/", "numbers")[:-1])

    def write(self, givens: Givens) -> str:
        return f"{givens.number}/"


class Omissible(NamedTuple):
    """Parts that are left out together if they would be all zeros."""

    parts: tuple[Part, ...]

    def read(self, text: Text, givens: Givens) -> None:
        for part in () if text.is_at_a_break else self.parts:
            part.read(text, givens)

    def write(self, givens: Givens) -> str:
        written = "".join(part.write(givens) for part in self.parts)
        return written if written.strip("0") else ""


class Bank(NamedTuple):
    """The pieces: `//` and the letter of a set, or how many there are and then each in turn."""

    sets: Mapping[str, list[Outline]]

    def read(self, text: Text, givens: Givens) -> None:
        start = text.take(r"//?[a-z]|/\d{1,4}", "pieces").lstrip("/")
        if start.isdecimal():
            pieces = (text.take("/[1-9a-z]{2}[0-9a-v]+", "pieces") for _ in range(int(start)))
            givens.bank = [self._outline(piece[1:]) for piece in pieces]
        elif start in self.sets:
            givens.bank = self.sets[start]
        elif start != "z":
            raise BadInput(f"`{start}` is no set of pieces for this kind of puzzle")
        if not givens.bank:
            raise BadInput("its bank has no pieces")

    @staticmethod
    def _outline(piece: str) -> Outline:
        """From its width, its height, and a bit for each cell of that box."""
        width, height = int(piece[0], 36), int(piece[1], 36)
        cells = [divmod(at, width) for at, bit in enumerate(_BITS.unpacked(piece[2:])) if bit]
        rows, columns = {row for row, _ in cells}, {column for _, column in cells}
        if (rows, columns) != (set(range(height)), set(range(width))):
            raise BadInput(
                f"the piece `{piece}` does not have the size that it gives; copy it again"
            )
        return tuple(cells)

    def write(self, givens: Givens) -> str:
        if len(givens.bank) > _LARGEST_BANK:
            raise BadInput(f"a bank holds at most {_LARGEST_BANK:,} pieces")
        for letter, pieces in self.sets.items():
            if sorted(map(least_turn, pieces)) == sorted(map(least_turn, givens.bank)):
                return f"//{letter}"
        return "/".join(("", str(len(givens.bank)), *map(self._piece, givens.bank)))

    @staticmethod
    def _piece(outline: Outline) -> str:
        height, width = (max(along) + 1 for along in zip(*outline, strict=True))
        if max(height, width) >= len(_DIGITS):
            raise BadInput(f"a piece of a bank is at most {len(_DIGITS) - 1} cells long")
        bits = _BITS.write(divmod(at, width) in outline for at in range(height * width))
        return _DIGITS[width] + _DIGITS[height] + bits.rstrip("0")
