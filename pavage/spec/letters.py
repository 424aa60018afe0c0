"""Pictures in which each character means something of its own: regions, and marks."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from textwrap import dedent
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.schema import CELL, FLAG, INTEGER, NULL, TEXT, any_of, keys_of, list_of
from pavage.spec.shapes import write_size
from pavage.spec.values import flag, is_list, limited, listed, mapping, shown

Letters = NDArray[np.int32]  # the code point at each cell, or BLANK
BLANK = -1
MISSING = -2  # beyond the end of a short row
NO_LETTER = "."

_ROWS = any_of(TEXT, list_of(any_of(TEXT, INTEGER, list_of(any_of(TEXT, INTEGER, NULL)))))
_DRAWN = {"picture": _ROWS, "layers": list_of(_ROWS), "spaced": FLAG}
_LISTED = {"cells": {"type": "object", "additionalProperties": list_of(CELL)}}
LETTER_PARTS = _DRAWN | _LISTED
LETTERS = any_of(_ROWS, keys_of(_DRAWN), keys_of(_LISTED, "cells"))

_ROW_OF_NUMBERS = re.compile(r" *[\d.]++([ ,;|]++[\d.]++)+[,;|]?")
_FRAME = re.compile(r"[\s\[\]{}]*|\s*[\]}],|[+|](?=.*(--|==))[-+|=: ]*")
_WORD = re.compile(r"[^\s,;|]+")
_PARTED_MARKS = re.compile(r"[^\s,;|]([,;|] ?[^\s,;|])+")  # as in `P,N,.`


def read_letters(value: Any, width: int | None = None, is_saved: bool = False) -> Letters:
    """Only `.` and space are blank, and letter case counts. Short rows are padded with MISSING.

    Commas and words are taken as drawn in a picture that has the board's `width`, or was saved.
    """
    pictures, spaced, is_solid = layers_of(value)
    layers = []
    for lines in map(lines_of, pictures):
        if spaced is not False and not is_saved and width != max(map(len, lines)):
            _check_not_words(lines)
            if all(map(_PARTED_MARKS.fullmatch, lines)):
                lines = [" ".join(_WORD.findall(line)) for line in lines]
        layers.append(character_rows(lines, spaced))
    return stacked(layers, is_solid)


def layers_of(value: Any) -> tuple[list[Any], bool | None, bool]:
    """The picture of each layer, what `spaced` says, and whether they make a box."""
    keys = {"picture": value}
    if isinstance(value, Mapping):
        keys = mapping(value, ("picture", "layers", "spaced"))
    if ("picture" in keys) == ("layers" in keys):
        raise BadInput("give `picture` or `layers`")
    with under("spaced"):
        spaced = flag(keys["spaced"]) if "spaced" in keys else None
    return listed(keys.get("layers")) or [keys.get("picture")], spaced, "layers" in keys


def stacked(layers: Sequence[Sequence[str | list[int]]], is_solid: bool) -> Letters:
    """From rows of characters, or of their codes. Short rows are padded with MISSING."""
    height = max(map(len, layers))
    width = max(len(row) for rows in layers for row in rows)
    codes = np.full(limited((height, width, len(layers))), MISSING, np.int32)
    for layer, rows in enumerate(layers):
        for at, row in enumerate(rows):
            coded = np.frombuffer(row.encode("utf-32-le"), "<i4") if isinstance(row, str) else row
            codes[at, : len(row), layer] = coded
    codes[(codes == ord(NO_LETTER)) | (codes == ord(" "))] = BLANK
    return codes if is_solid else codes[..., 0]


def _row(row: Any) -> str:
    if not is_list(row):
        return "" if row is None else str(row)
    entries = [NO_LETTER if entry is None else str(entry) for entry in row]
    if long := [entry for entry in entries if len(entry) != 1]:
        raise BadInput(f"{shown(long[0])} is not one character; use letters beside the digits")
    return "".join(entries)


def lines_of(picture: Any) -> list[str]:
    is_word = isinstance(picture, str) and picture.lower() in ("none", "true", "false")
    if is_word or picture is None or isinstance(picture, bool | Mapping):
        raise BadInput(f"expected a picture (rows of text after `|`), found {shown(picture)}")
    text = "\n".join(map(_row, picture)) if is_list(picture) else str(picture)
    if text.startswith("\n"):  # as Python's triple-quoted strings do
        text = dedent(text)
    lines = "\n".join(row.rstrip() for row in text.splitlines()).strip("\n").split("\n")
    if not any(lines):
        raise BadInput("the picture is empty; write its rows after `|`")
    return lines


def is_frame(line: str) -> bool:
    """Whether it is empty, only opens or closes a list, or is the ruled line of a table."""
    return bool(_FRAME.fullmatch(line))


def has_gaps(lines: list[str]) -> bool:
    """Whether a space follows each character."""
    return not any(line[1::2].strip(" ") for line in lines)


def character_rows(lines: list[str], spaced: bool | None) -> list[str]:
    """The lines with one character for each cell."""
    if not all(line.isprintable() for line in lines):
        raise BadInput("the picture has a tab or an invisible character; use `.` for blanks")
    if spaced is not False and has_gaps(lines):
        return [line[::2] for line in lines]
    if spaced:
        raise BadInput("start each row at the margin, and put one space after each character")
    return lines


def _check_not_words(lines: list[str]) -> None:
    """Refuses marks that seem to be written as words, some of several characters."""
    counts = {len(_WORD.findall(line)) for line in lines}
    are_words = len(counts) == 1 and min(counts) > 1
    if are_words or all(map(_ROW_OF_NUMBERS.fullmatch, lines)):
        for line in lines:
            if long := re.search(r"[^\s,;|]{2,}", line):
                raise BadInput(
                    f"`{long[0]}` is not one character, as a mark must be; give each mark a letter "
                    "or a digit, or write {picture: ..., spaced: false} if each character is a cell"
                )


def check_fits(letters: Letters, free: Bools) -> Letters:
    """A picture of the whole board, whose rows may stop short only of holes."""
    if letters.ndim < free.ndim and free.shape[2] == 1:
        letters = letters[..., None]
    width = letters.shape[1]
    others_agree = (len(letters), *letters.shape[2:]) == (len(free), *free.shape[2:])
    if not others_agree or width > free.shape[1] or free[:, width:].any():
        sizes = write_size(letters.shape), write_size(free.shape)
        raise BadInput("the picture is {} but the board is {}".format(*sizes))
    whole = np.full(free.shape, BLANK, np.int32)
    whole[:, :width] = letters
    if (missing := (whole == MISSING) & free).any():
        row, column, *_ = np.unravel_index(missing.argmax(), free.shape)
        raise BadInput(
            f"row {row + 1} stops before column {column + 1}; fill it up, with `.` for blanks"
        )
    whole[whole == MISSING] = BLANK
    whole.flags.writeable = False
    return whole


def write_letters(letters: Letters) -> Any:
    if letters.ndim == 3:
        return {"layers": [write_letters(layer) for layer in np.moveaxis(letters, 2, 0)]}
    text = np.full((len(letters), letters.shape[1] + 1), ord("\n"), "<u4")
    text[:, :-1] = np.where(letters == BLANK, ord(NO_LETTER), letters)
    return text.tobytes().decode("utf-32-le")[:-1]
