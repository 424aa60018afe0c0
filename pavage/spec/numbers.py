"""Numbered domino sets, and the numbers on a board."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, under
from pavage.spec.values import (
    Bounds,
    bounds,
    integer,
    is_list,
    limited,
    listed,
    mapping,
    maybe_integer,
    shown,
    word,
)

MAX_NUMBER = 2_000
MAX_COPIES = 10**6
UNLIMITED = 10**9  # as the stock of a domino: more than any board has room for
UNKNOWN, HOLE = -1, -2  # in arrays of numbers

Combination = tuple[int, int]  # the smaller number first

# Tatham's `6:611…`, perhaps with a level (`6dh:`), or at the end of a link to his web version.
GAME_ID = re.compile(r"(?:https?://\S*#)?(\d{1,4})(?:d[a-z]|a)?(?::|%3[aA]) ?([\d\[]\S*)")

_PAIR = re.compile(r"\s*(\d{1,4})\s*[-–:/|]\s*(\d{1,4})\s*")
_MARKS = {"?": UNKNOWN, ".": HOLE, "#": HOLE}


class DominoSet(NamedTuple):
    """`copies` of each domino from `first`-`first` to `double`-`double`.

    A partial set has no `copies`. It lists its dominoes, or has bounds on the uses of `each`.
    """

    double: int
    first: int = 0
    copies: int = 1
    each: Bounds | None = None
    listed: tuple[Combination, ...] = ()  # in order, and each as often as it is used

    @property
    def is_partial(self) -> bool:
        return not self.copies

    @property
    def values(self) -> int:
        return self.double - self.first + 1

    @property
    def kinds(self) -> int:
        return self.values * (self.values + 1) // 2

    @property
    def each_number(self) -> int:
        """How often each number occurs in a full set."""
        return (self.values + 1) * self.copies

    def stock(self) -> tuple[Ints, Ints]:
        """The least and the most uses of each kind."""
        if self.listed:
            uses = np.bincount(self.kind(*np.array(self.listed).T), minlength=self.kinds)
            return uses, uses
        low, high = self.each or (self.copies, self.copies)
        return np.full(self.kinds, low or 0), np.full(
            self.kinds, UNLIMITED if high is None else high
        )

    def spanning(self, numbers: Ints) -> DominoSet:
        """The cells that a list's dominoes leave uncovered may show any number."""
        seen = np.append(numbers[numbers >= 0], (self.first, self.double))
        return self._replace(first=int(seen.min()), double=int(seen.max())) if self.listed else self

    def combinations(self) -> list[Combination]:
        """In the order of `kind`."""
        return [
            (a, b) for a in range(self.first, self.double + 1) for b in range(a, self.double + 1)
        ]

    def kind(self, a: Any, b: Any) -> Any:
        """The position of a-b among the combinations, for numbers or arrays of them."""
        low, high = np.minimum(a, b) - self.first, np.maximum(a, b) - self.first
        return low * (2 * self.values - low - 1) // 2 + high

    def written(self) -> Any:
        if self.listed:
            return [f"{a}-{b}" for a, b in self.listed]
        if self.each:
            return {"double": self.double, "from": self.first, "each": self.each.written()}
        if (self.first, self.copies) == (0, 1):
            return f"double-{self.double}"
        return {"double": self.double, "from": self.first, "copies": self.copies}

    def __str__(self) -> str:
        if self.listed:
            return f"{len(self.listed):,}-domino"
        start = f" from {self.first}" if self.first else ""
        if self.each:
            low, high = self.each
            uses = Bounds(low or None, high) if low or high is not None else "any number"
            return f"double-{self.double}{start} ({uses} of each)"
        return f"double-{self.double}{start}" + (f" ×{self.copies}" if self.copies > 1 else "")


def maybe_combination(value: object) -> Combination | None:
    """From `1-4` or `4-1`."""
    if not (pair := _PAIR.fullmatch(str(value))):
        return None
    low, high = sorted(map(int, pair.groups()))
    return low, high


def _listed_set(entries: list[Any]) -> DominoSet:
    if not entries:
        raise BadInput("the list is empty; name the dominoes, as in [1-4, 2-3]")
    found = []
    for index, entry in enumerate(entries):
        with under(index):
            pair = maybe_combination("-".join(map(str, entry)) if is_list(entry) else entry)
            if pair is None:
                raise BadInput(f"{shown(entry)} is not a domino; write its two numbers, as in 1-4")
            found.append((pair[0], integer(pair[1], 0, MAX_NUMBER)))
    first, double = min(low for low, _ in found), max(high for _, high in found)
    return DominoSet(double, first, 0, listed=tuple(sorted(found)))


def _with_uses(dominoes: DominoSet, typed: Any) -> DominoSet:
    low, high = Bounds() if word(typed) == "any" else bounds(typed)
    low, high = integer(low or 0, 0, MAX_COPIES), high and integer(high, 1, MAX_COPIES)
    if high == 0:
        raise BadInput("that leaves no domino; allow at least 1 of each")
    if low == high:
        return dominoes._replace(copies=low)
    return dominoes._replace(copies=0, each=Bounds(low, high))


def read_set(value: Any) -> DominoSet:
    if isinstance(value, str) and maybe_combination(value.split(",")[0]):
        value = value.split(",")
    if is_list(value):
        return _listed_set(list(value))
    if not isinstance(value, Mapping):
        if not (match := re.fullmatch(r"double_?(\d+)", word(value))):
            raise BadInput(
                f"{shown(value)} is not a set; write double-6, {{double: 6, from: 1}} or [1-4, 2-3]"
            )
        value = {"double": match[1]}
    keys = mapping(value, ("double", "from", "copies", "each"))
    with under("double"):
        double = integer(keys.get("double"), 0, MAX_NUMBER)
    with under("from"):
        first = integer(keys.get("from", 0), 0, double)
    if keys.get("each") is not None:
        with under("each"):
            if "copies" in keys:
                raise BadInput("`each` and `copies` both say how often a domino is used; keep one")
            return _with_uses(DominoSet(double, first), keys["each"])
    with under("copies"):
        return DominoSet(double, first, integer(keys.get("copies", 1), 1, MAX_COPIES))


def split_row(row: str) -> list[str]:
    """`6 1 10`, `6,1,10`, or `61[10]` with one character to a cell."""
    row = row.rstrip().rstrip(",;| \t")
    if "\t" in row.strip():  # from a spreadsheet: like commas, two tabs have an empty cell between
        row = re.sub(r"\s*[,;|]\s*| *\t *", ",", row.lstrip("| "))
    if row.isdecimal():  # the commonest form, and quick
        return list(row)
    parts = re.split(r"\s*[,;|]\s*|\s+", row.strip().lstrip("| \t"))
    if len(parts) > 1:
        return parts
    return [token.strip("[]") or token for token in re.findall(r"\[\d+\]|.", parts[0])]


def _number(token: Any, row: int, column: int) -> int:
    if token is None or (token := str(token).strip()) in _MARKS:
        return _MARKS.get(token, HOLE)
    number = int(token) if token.isdecimal() and len(token) < 9 else maybe_integer(token)
    if number is None or not 0 <= number <= MAX_NUMBER:
        raise BadInput(
            f"row {row}, column {column} is {shown(token) if token else 'empty'}; write a number "
            f"up to {MAX_NUMBER}, `?` (to choose) or `.` (a hole)"
        )
    return number


def _number_row(tokens: list[Any], row: int) -> Ints:
    """Each different token is read once, since a board may have millions."""
    texts = [token if token is None else str(token) for token in tokens]
    numbers, column = {}, 0
    for text in dict.fromkeys(texts):
        column = texts.index(text, column)
        numbers[text] = _number(text, row, column + 1)
    return np.fromiter(map(numbers.__getitem__, texts), np.int32, len(texts))


def _game_rows(double: int, cells: str) -> list[list[str]]:
    tokens = split_row(cells.replace("%5B", "[").replace("%5D", "]"))
    rows, columns = double + 1, double + 2
    if len(tokens) != rows * columns:
        raise BadInput(
            f"a game ID that starts `{double}:` has {rows * columns} numbers, but this has "
            f"{len(tokens)}; copy it whole, with numbers above 9 in square brackets"
        )
    return [tokens[start : start + columns] for start in range(0, len(tokens), columns)]


def game_id(numbers: Ints) -> str:
    """Tatham's name for a full board of n+1 by n+2 numbers that run from 0."""
    cells = (str(number) if number < 10 else f"[{number}]" for number in numbers.ravel().tolist())
    return f"{len(numbers) - 1}:{''.join(cells)}"


def _uneven(row: int, length: int, first_length: int) -> str:
    """Spreadsheets leave a row short when its last cells are empty."""
    short_row, column = row if length < first_length else 1, min(length, first_length) + 1
    return (
        f"row {row} has {length} cells but row 1 has {first_length}; "
        f"if row {short_row}, column {column} is empty, write `.` for a hole"
    )


def read_numbers(value: Any) -> Ints:
    if isinstance(value, str) and (game := GAME_ID.fullmatch(value.strip())):
        value = _game_rows(int(game[1]), game[2])
    lines = value.splitlines() if isinstance(value, str) else listed(value)
    rows: list[Ints] = []
    for index, line in enumerate(lines):
        with under(index):
            tokens = list(line) if is_list(line) else split_row("" if line is None else str(line))
            if rows and tokens and len(tokens) != len(rows[0]):
                raise BadInput(_uneven(len(rows) + 1, len(tokens), len(rows[0])))
            if tokens:
                rows.append(_number_row(tokens, len(rows) + 1))
    if not rows:
        raise BadInput("there are no rows; write them after `numbers: |`")
    limited((len(rows), len(rows[0])))
    return np.array(rows, np.int32)


def write_numbers(numbers: Ints) -> list[list[Any]]:
    marks = {UNKNOWN: "?", HOLE: None}
    return [[marks.get(number, number) for number in row] for row in numbers.tolist()]


def _places(numbers: Ints, number: int) -> str:
    places = (np.argwhere(numbers == number) + 1).tolist()
    return ", ".join(map(str, places[:16])) + (", ..." if len(places) > 16 else "")


def infer_set(numbers: Ints) -> DominoSet:
    """The set that has as many halves as the board has cells, running from 0 or from 1."""
    if (numbers == UNKNOWN).any():
        raise BadInput("some numbers are to be chosen, so say from which set: add `set: double-6`")
    seen = numbers[numbers >= 0]
    candidates = [
        DominoSet(first + values - 1, first, len(seen) // (values * (values + 1)))
        for first in (0, 1)
        for values in range(1, min(int(len(seen) ** 0.5), MAX_NUMBER) + 1)
        if len(seen) % (values * (values + 1)) == 0
    ]
    counts = np.bincount(seen, minlength=MAX_NUMBER + 2)

    def misfits(candidate: DominoSet) -> int:
        inside = counts[candidate.first : candidate.double + 1]
        return len(seen) - int(np.minimum(inside, candidate.each_number).sum())

    best = min(candidates, key=misfits, default=None)
    if best is None or (best.copies > 1 and misfits(best) > len(seen) // 10):
        raise BadInput(
            f"no domino set fills these {len(seen)} cells (double-n fills n+1 by n+2); "
            "check for a missing row or column, or name the `set`"
        )
    return best


def check_numbers(numbers: Ints, dominoes: DominoSet, all_covered: bool) -> None:
    """Refuses numbers that the set does not have, or does not have so often."""
    counts = np.bincount(numbers[numbers >= 0], minlength=dominoes.double + 1)
    halves = np.concatenate(np.triu_indices(dominoes.values)) + dominoes.first
    most = np.bincount(halves, np.tile(dominoes.stock()[1], 2)).astype(np.int64)
    for number in np.flatnonzero(counts).tolist():
        if not dominoes.first <= number <= dominoes.double:
            raise BadInput(
                f"{number} is not in the {dominoes} set; it is at {_places(numbers, number)}"
            )
        if all_covered and counts[number] > most[number]:
            cause = (
                f"{number} occurs {counts[number]} times, but {most[number]} in the "
                f"{dominoes} set; it is at {_places(numbers, number)}"
            )
            short = np.flatnonzero(
                counts[dominoes.first : dominoes.double + 1] < dominoes.each_number
            )
            if len(short) and not (numbers == UNKNOWN).any():
                cause += f"; one of them may be a mistyped {short[0] + dominoes.first}"
            raise BadInput(cause)
