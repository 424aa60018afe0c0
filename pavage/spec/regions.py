"""Regions, drawn with a character for each cell, or written as rows of words or as a matrix."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from textwrap import dedent
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools, Ints, distinct_values
from pavage.errors import BadInput
from pavage.spec.cells import read_by_name, write_by_name
from pavage.spec.frames import LatticeFrame
from pavage.spec.letters import (
    BLANK,
    NO_LETTER,
    Letters,
    character_rows,
    has_gaps,
    is_frame,
    layers_of,
    lines_of,
    stacked,
    write_letters,
)
from pavage.spec.pictures import is_picture
from pavage.spec.values import is_list, shown

if TYPE_CHECKING:
    from pavage.spec import Spec

Names = tuple[str, ...]

_FIRST_WORD = sys.maxunicode + 1  # the codes of longer names come after those of all characters
_SEPARATOR = re.compile(r" *[,;|\t] *| +")
_PRINTED_LIST = str.maketrans("", "", '[](){}"')  # what programs and spreadsheets put round names
_QUOTED = re.compile(r"'([^'\s,]+)'")  # as Python prints a name; a lone prime, as in A', stays
_SIZE_LINE = re.compile(r" *(\d+)[\s,;x×]+(\d+)")
_PARTED_BY_A_SIGN = re.compile(r" *\w+ *([&:/-]) *\w+(?: *\1 *\w+)+[ \\]*")
_PARTED_NUMBER = re.compile(r"[0-9]['\"]?[ ,;|\t]")
_LEAST_UNDER_A_SIZE = 3  # words in a row; above shorter rows, two numbers may be a row too
_DIGITS = re.compile(r"[0-9]+")
_NO_REGION = frozenset("@-_")  # as collections of puzzles mark a cell among numbered regions
_SIGNS = _NO_REGION | frozenset("#*?")  # which may mean that too


@lru_cache(maxsize=4096)  # a batch of puzzles has the same names again and again
def name_order(name: str) -> tuple[tuple[str, int, str], ...]:
    """Names go by their characters, but a run of digits goes by its value. `01` ties with `1`."""
    key = []
    for part in re.findall(r"[0-9]+|.", name):
        digits = part.lstrip("0")
        key.append(("0", len(digits), digits) if _DIGITS.fullmatch(part) else (part, 0, ""))
    return tuple(key)


class RegionPicture:
    """`letters` has a code for each cell. `width` is the board's, if the spec gives a shape."""

    def __init__(self, value: Any, width: int | None) -> None:
        pictures, spaced, is_solid = layers_of(value)
        self._codes = {NO_LETTER: BLANK}
        layers = [_rows(picture, spaced, width) for picture in pictures]
        coded = [[self._coded(row) for row in rows] for rows in layers]
        self.letters = stacked(coded, is_solid)
        self._is_typed_apart = spaced is not False and any(map(_has_parted_names, pictures))

    def _coded(self, row: Sequence[str]) -> str | list[int]:
        if isinstance(row, str):
            return row
        for name in set(row) - self._codes.keys():
            if not name.isprintable():
                raise BadInput(f"the name {shown(name)} has an invisible character; retype it")
            self._codes[name] = ord(name) if len(name) == 1 else _FIRST_WORD + len(self._codes)
        return list(map(self._codes.__getitem__, row))

    def as_typed(self, letters: Letters) -> tuple[Ints, list[str]]:
        """The different words, and for each cell the place of its own among them, or -1."""
        codes = distinct_values(letters[letters != BLANK])
        words = {code: name for name, code in self._codes.items()}
        found = [words.get(code) or chr(code) for code in codes.tolist()]
        return np.where(letters == BLANK, -1, np.searchsorted(codes, letters)), found

    def _odd_sign(self, names: list[str]) -> str | None:
        """The one name that is no number, if it is a sign. Saved regions are never typed apart."""
        others = [name for name in names if not _DIGITS.fullmatch(name)]
        if self._is_typed_apart and len(others) == 1 < len(names) and others[0] in _SIGNS:
            return others[0]
        return None

    def numbered(self, letters: Letters, free: Bools, is_confined: bool) -> tuple[Ints, Names]:
        """The names in order, and for each cell the place of its name among them, or -1."""
        labels, found = self.as_typed(letters)
        if (sign := self._odd_sign(found)) and (letters[free] == ord(sign)).any():
            # Confined tiles keep off these cells, so they may just as well be meant as holes.
            if not (is_confined and sign in _NO_REGION):
                raise BadInput(
                    f"among numbers, `{sign}` may be a region or mark cells that are in none; give "
                    "them a number or `.`, or list them under `holes`"
                )
            labels, found = self.as_typed(np.where(letters == ord(sign), BLANK, letters))
        if not found:
            raise BadInput("the picture has no region; give each its own letter or number")
        names = sorted(sorted(found), key=name_order)
        for name, following in pairwise(names):
            if name_order(name) == name_order(following):
                raise BadInput(
                    f"`{name}` and `{following}` may be one region or two; "
                    "spell them alike, or give one another number"
                )
        place = {name: at for at, name in enumerate(names)}
        return np.array([*(place[name] for name in found), -1], np.int32)[labels], tuple(names)


def picture_off_squares(typed: Any, spec: Spec) -> RegionPicture:
    """On a lattice or a graph: from a picture of the board, or from the cells under each name."""
    names = np.full(spec.size, None, object)
    if isinstance(spec.frame, LatticeFrame) and is_picture(typed):
        from pavage.spec.lattice_pictures import read_board_letters

        letters = read_board_letters(typed, spec.frame, spec.free)
        names[letters != BLANK] = list(map(chr, letters[letters != BLANK].tolist()))
    else:
        for name, cells in read_by_name(typed, spec.frame).items():
            names.flat[cells] = name
    return RegionPicture(names.tolist(), None)


def _has_parted_names(picture: Any) -> bool:
    """Whether it has rows of text in which a separator follows a number."""
    rows = picture if is_list(picture) else [picture]
    return any(isinstance(row, str) and _PARTED_NUMBER.search(row) for row in rows)


def _rows(picture: Any, spaced: bool | None, width: int | None) -> Sequence[Sequence[str]]:
    """Each row as a text with a character for each cell, or as a list of names."""
    if is_list(picture) and any(map(is_list, picture)):
        return [_matrix_row(row, spaced, width) for row in picture]
    lines = lines_of(picture) if spaced is False else _to_stated_size(lines_of(picture), width)
    if spaced is None and width is None and (sign := _sign_between_names(lines)):
        raise BadInput(
            f"`{sign}` may part the names or be a region itself; part them with spaces, or give "
            "the `shape` if it is a region"
        )
    if _are_words(lines, spaced, width):
        return _words(lines, is_settled=bool(spaced or width))
    return character_rows(lines, spaced)


def _to_stated_size(lines: list[str], width: int | None) -> list[str]:
    """Where a first line of two numbers stands over longer rows of words, makes the two agree.

    Some collections put a grid of dashes before the regions, and some count the grid's lines.
    """
    size = _SIZE_LINE.fullmatch(lines[0])
    if not size or _starts_with_size(lines) or width == max(map(len, lines)):
        return lines
    rows = [line.split() for line in lines[1:]]
    lengths = set(map(len, rows))
    if len(lengths) != 1 or (columns := lengths.pop()) < _LEAST_UNDER_A_SIZE:
        return lines
    stated = tuple(number.lstrip("0") for number in size.groups())
    half = len(rows) // 2
    if stated == (str(len(rows) + 1), str(columns + 1)):
        return [f"{len(rows)} {columns}", *lines[1:]]
    is_half_blank = len(rows) % 2 == 0 and all(set(row) == {"-"} for row in rows[:half])
    if is_half_blank and stated == (str(half), str(columns)):
        return [lines[0], *lines[1 + half :]]
    return lines


def _sign_between_names(lines: list[str]) -> str | None:
    """One that stands between the names of every row, as `&` does in a table of LaTeX."""
    rows = [_PARTED_BY_A_SIGN.fullmatch(line) for line in lines]
    signs = {row and row[1] for row in rows}
    return signs.pop() if len(signs) == 1 else None


def _matrix_row(row: Any, spaced: bool | None, width: int | None) -> Sequence[str]:
    if not is_list(row):
        return _rows(str(row), spaced, width)[0]
    return list(map(_name, row.tolist() if isinstance(row, np.ndarray) else row))


def _name(entry: Any) -> str:
    if not isinstance(entry, str | int):
        if is_list(entry) or isinstance(entry, Mapping):
            raise BadInput(f"{shown(entry)} is not a name; a box takes {{layers: [...]}}")
        if entry is None or entry != entry:  # NaN is how tables of floats have an empty cell
            return NO_LETTER
        entry = str(entry).removesuffix(".0")
    return sys.intern(str(entry).strip() or NO_LETTER)


def _are_words(lines: list[str], spaced: bool | None, width: int | None) -> bool:
    """Whether spaces and commas part the cells of each row, and are not cells themselves."""
    longest = max(map(len, lines))
    if spaced is False:
        return False
    if _starts_with_size(lines) and (width != longest or " " in lines[0]):
        return True
    if has_gaps(lines):  # then a wider gap is a blank cell, unless all the gaps are wide
        if width == (longest + 1) // 2 or any(re.search(r"\S \S", line) for line in lines):
            return False
        return longest > 1 and len({len(line.split()) for line in lines}) == 1
    if spaced or width == 1:
        return True
    rows = [line.strip() for line in lines if not is_frame(line)]
    return width != longest and bool(rows) and all(map(_SEPARATOR.search, rows))


def _words(lines: list[str], is_settled: bool) -> list[list[str]]:
    rows = []
    if _starts_with_size(lines):
        lines = lines[1:]
    text = dedent("\n".join(line for line in lines if not is_frame(line)))
    for line in _QUOTED.sub(r"\1", text).translate(_PRINTED_LIST).split("\n"):
        if line := line.strip("| ").rstrip(",; "):
            # On large boards the pattern takes ten times as long.
            has_only_spaces = not any(separator in line for separator in ",;|\t")
            names = line.split() if has_only_spaces else _SEPARATOR.split(line)
            rows.append(list(map(sys.intern, names)))
    if not rows:
        raise BadInput("the picture has no names; write a word for each cell")
    as_drawn = "write {picture: ..., spaced: false} if each character is a cell"
    for number, row in enumerate(rows, 1):
        if "" in row:
            raise BadInput(f"row {number}, column {row.index('') + 1} is empty; write `.` for none")
        if number == 2 and len(rows[0]) == 2 < len(row) and "".join(rows[0]).isdigit():
            raise BadInput(
                f"row 1 has 2 names and may be a size, {'x'.join(rows[0])}, but {len(rows) - 1} "
                f"rows follow and the first has {len(row)}; correct that line, or leave it out"
            )
        if len(row) != len(rows[0]):
            raise BadInput(
                f"row {number} has {len(row)} names but row 1 has {len(rows[0])}; give every "
                f"cell a name, or `.` for none, or {as_drawn}"
            )
    if not is_settled and _may_be_drawn(rows):
        raise BadInput(
            f"`{max(rows[0], key=len)}` may be one cell or several; {as_drawn}, "
            "or `spaced: true` if each word is"
        )
    return rows


def _starts_with_size(lines: list[str]) -> bool:
    """Collections of puzzles put the numbers of rows and columns above a grid."""
    rows, columns = str(len(lines) - 1), str(len(_SEPARATOR.split(lines[-1].strip())))
    size = _SIZE_LINE.fullmatch(lines[0])
    return int(columns) >= _LEAST_UNDER_A_SIZE and bool(
        size and sorted(size.groups()) == sorted([rows, columns])
    )


def _may_be_drawn(rows: list[list[str]]) -> bool:
    """In `AAB CC` characters repeat from cell to cell, and in `10 10 11` words do."""
    if any(name == following for row in rows for name, following in pairwise(row)):
        return False
    words = {name for row in rows for name in row if len(name) > 1}
    with_repeats = [name for name in words if re.search(r"(.)\1|\.", name)]
    return 2 * len(with_repeats) > len(words)


def write_names(labels: Ints, names: Names, spec: Spec) -> Any:
    """As results save regions and clues, on any grid."""
    if spec.is_square:
        return write_regions(labels, names)
    return write_by_name(labels, names, spec.frame)


def write_regions(labels: Ints, names: Names) -> Any:
    """A picture if every name is one character, and otherwise a matrix of names."""
    if all(len(name) == 1 for name in names):
        return write_letters(np.array([*map(ord, names), BLANK], np.int32)[labels])
    words = np.array([*names, NO_LETTER], object)[labels]
    return words.tolist() if labels.ndim == 2 else {"layers": np.moveaxis(words, 2, 0).tolist()}
