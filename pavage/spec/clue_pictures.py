"""Pictures of clues, as users type them and as collections of puzzles publish them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput
from pavage.spec.clues import UNKNOWN
from pavage.spec.frames import written_cell
from pavage.spec.letters import NO_LETTER, check_fits
from pavage.spec.rectangles import read_rectangles
from pavage.spec.regions import RegionPicture, name_order
from pavage.spec.values import Bounds, is_list, shown, suggestion, word

if TYPE_CHECKING:
    from pavage.spec import Spec

# For each meaning with a few fixed clues: each clue, and the other signs that stand for it.
_SIGNS = {
    "proportions": {"+": "s", "-": "h−–—", "|": "v"},
    "part": {"<": "w", ">": "e", "^": "n", "v": "s", "#": "m", "o": "", "~": "x"},
    "cover": {"x": "●", "o": "○"},
}
_BLANKS = (NO_LETTER, "-", "_")
_AS_LETTERS = str.maketrans("+|-", "svh")  # the reader takes these signs for the rules of a table
_ROW_OF_COUNTS = re.compile(r"^ *\d+( +[-\d]+){2,} *$", re.MULTILINE)  # two numbers are a size
_RULED_TABLE = re.compile(r"(\s*\|(( +\S +\|){2,}|([ :]*--+[ :]*\|)+) *$){2,}\s*", re.MULTILINE)
_LEAST_PASTED = 9  # cells; a smaller picture may well have a clue on each


def _texts(typed: Any) -> str:
    """All the text in a picture, however it is nested."""
    if isinstance(typed, Mapping):
        return _texts([part for key, part in typed.items() if key != "spaced"])
    return " ".join(map(_texts, typed)) if is_list(typed) else str("." if typed is None else typed)


def _translated(typed: Any, table: dict[int, int]) -> Any:
    if isinstance(typed, Mapping):
        return {key: _translated(part, table) for key, part in typed.items()}
    if is_list(typed):
        return [_translated(part, table) for part in typed]
    return typed.translate(table) if isinstance(typed, str) else typed


def proportions_in_letters(typed: Any, per_tile: Bounds) -> Any:
    """Among the signs `+` and `|`, a dash is a clue. Among `s`, `h` and `v` it is none."""
    if isinstance(typed, Mapping) and "cells" in typed:
        return typed
    if isinstance(typed, str) and _RULED_TABLE.fullmatch(typed):
        raise BadInput(
            "`|` may be a tall tile or the rule of a table; leave out the table's rules, or write "
            "the clues as `s`, `h` and `v`"
        )
    text = _texts(typed).lower()
    has_letters, has_blanks = bool(set(text) & set("shv")), bool(set(text) & set("._"))
    if has_letters and "-" in text and (has_blanks or set(text) & set("+|")):
        raise BadInput(
            "`-` may be a wide tile or no clue; write the clues as `+`, `-` and `|`, or as `s`, "
            "`h` and `v`, with `.` for none"
        )
    others = sum(map(text.count, "+|?"))
    is_mostly_dashes = text.count("-") > others and text.count("-") + others >= _LEAST_PASTED
    is_pasted = isinstance(typed, str) and " " in typed and per_tile.high == 1
    if is_pasted and is_mostly_dashes and not (has_letters or has_blanks):
        raise BadInput("here `-` is the clue of a wide tile; write `.` where a cell has no clue")
    return typed if has_letters and "-" in text else _translated(typed, _AS_LETTERS)


def check_has_only_parts(typed: Any) -> None:
    """Collections put the fleet and the counts above a grid of ship parts."""
    if isinstance(typed, str) and _ROW_OF_COUNTS.search(typed):
        raise BadInput(
            "a line of numbers is no row of ship parts; keep only the grid here, and put the "
            "fleet under `pieces` and the counts under `constraints`, as the example "
            "`battleships` does"
        )


def _area(typed: str) -> str | None:
    if not re.fullmatch("[0-9]{1,9}", typed):
        raise BadInput("write an area such as 6, `?` for any area, or `.` for no clue")
    return str(int(typed)) if int(typed) else None  # no tile has 0 cells, so 0 is a blank


def _sign(mean: str, typed: str) -> str:
    for clue, others in _SIGNS[mean].items():
        if typed.lower() in (clue, *others):
            return clue
    signs = " ".join(_SIGNS[mean])
    raise BadInput(f"with `mean: {mean}`, write one of {signs} ?, or . for no clue")


def letter_of(name: str) -> str:
    """The F of `F-pentomino`. Other names have no shorter form."""
    return name[0] if re.fullmatch("[A-Z]-[a-z]+", name) else name


def _piece(spec: Spec, typed: str) -> str:
    if entry := spec.supply.all_that_fit:
        rectangles = read_rectangles(entry, spec)
        if name := rectangles.name_of(typed):
            return name
        raise BadInput(f"write the size of one of the {rectangles.kind}, such as 2x2")
    names = [piece.name for piece in spec.pieces]
    spellings: tuple[Callable[[str], str], ...] = (str, word, lambda name: word(letter_of(name)))
    for spelt in spellings:
        found = [name for name in names if spelt(name) == (typed if spelt is str else word(typed))]
        if len(found) > 1:
            raise BadInput(f"it may be {' or '.join(found)}; write the whole name")
        if found:
            return found[0]
    raise BadInput(f"no piece has this name or letter; {suggestion(typed, map(letter_of, names))}")


def _clue(typed: str, mean: str, spec: Spec) -> str | None:
    """The usual spelling, or None for a blank."""
    if typed == UNKNOWN:
        return typed
    if typed in _BLANKS:
        return None
    if mean == "area":
        return _area(typed)
    return _piece(spec, typed) if mean == "piece" else _sign(mean, typed)


def read_clues(picture: RegionPicture, mean: str, spec: Spec) -> tuple[tuple[str, ...], Ints]:
    """The different clues, and for each cell the place of its own among them, or -1."""
    labels, typed_words = picture.as_typed(check_fits(picture.letters, spec.free))
    clues = []
    for label, typed in enumerate(typed_words):
        try:
            clues.append(_clue(typed, mean, spec))
        except BadInput as error:
            cell = written_cell(spec.frame.cells(np.flatnonzero(labels == label)[:1])[0])
            raise BadInput(f"{shown(typed)} on {cell} is no clue: {error.cause}") from None
    words = sorted(sorted({clue for clue in clues if clue}), key=name_order)
    places = np.array([*(words.index(clue) if clue else -1 for clue in clues), -1], np.int32)
    return tuple(words), places[labels]
