"""Cells and tiles as users name them: from 1, from the top left, or as in chess."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.pictures import read_picture
from pavage.spec.shapes import Size, write_size
from pavage.spec.surfaces import SEAMS
from pavage.spec.values import choice, integer, is_list, listed, mapping, maybe_integer, shown, word

Cell = tuple[int, ...]

_NAME = re.compile(r"([a-z]{1,4})(\d{1,8})")
_NAMES = re.compile(r"[a-z]{1,4}[1-9]\d*([ ,;–-]+[a-z]{1,4}[1-9]\d*)*")


def column_name(column: int) -> str:
    """a to z, then aa, ab, ..."""
    before, letter = divmod(column - 1, 26)
    return (column_name(before) if before else "") + chr(ord("a") + letter)


def _named_cell(letters: str, digits: str, size: Size) -> Cell | None:
    column = 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("a") + 1
    on_board = len(size) == 2 and 1 <= int(digits) <= size[0] and column <= size[1]
    return (size[0] + 1 - int(digits), column) if on_board else None


def read_cell(value: Any, size: Size) -> Cell:
    form = "[row, column]" if len(size) == 2 else "[row, column, layer]"
    if (
        len(size) == 2
        and isinstance(value, str)
        and (name := _NAME.fullmatch(value.strip().lower()))
    ):
        if cell := _named_cell(name[1], name[2], size):
            return cell
        raise BadInput(f"{value} is off the {write_size(size)} board")
    if not is_list(value) or len(value) != len(size):
        raise BadInput(f"{shown(value)} is not a cell; write {form} in square brackets")
    typed = [integer(part) for part in value]
    if 0 in typed:
        raise BadInput(f"{typed} is off the board: rows and columns count from 1")
    parts = []
    for part, side in zip(typed, size, strict=True):
        if abs(part) > side:
            raise BadInput(f"{shown(typed)} is off the {write_size(size)} board; cells are {form}")
        parts.append(part if part > 0 else side + 1 + part)
    return tuple(parts)


def _split_names(value: object) -> list[str] | None:
    if isinstance(value, str) and _NAMES.fullmatch(text := value.strip().lower()):
        return re.findall(r"[a-z]+\d+", text)
    return None


def read_cells(value: Any, size: Size) -> list[Cell]:
    cells: list[Cell] = []
    try:
        for cell in _split_names(value) or listed(value):
            cells.append(read_cell(cell, size))
    except BadInput as error:
        error.path = (len(cells),)
        raise
    return cells


def holes_picture(value: Any) -> Bools | None:
    """The marks of `holes` if it is a picture, and None if it lists cells."""
    if isinstance(value, bool) or (
        isinstance(value, str) and word(value) in ("no", "none", "false")
    ):
        raise BadInput("expected cells or a picture; for no holes, leave the key out")
    if isinstance(value, Mapping) and "cells" in map(word, value):
        raise BadInput("list the holes without `cells`, counting from 1: [[row, column], ...]")
    if value is None or _split_names(value):
        return None
    if is_list(value):
        rows = list(value)
        if len(rows) in (2, 3) and all(maybe_integer(row) and str(row)[0] != "0" for row in rows):
            cell = ", ".join(map(str, rows))
            raise BadInput(f"expected a list of cells; for one hole write [[{cell}]]")
        drawn = (
            isinstance(row, str | int) and not re.search(r"[a-zA-Z]\d|[(),]|[2-9]", str(row))
            for row in rows
        )
        if not rows or not all(drawn):
            return None
    elif not isinstance(value, Mapping) and re.search(r"[2-9(),\[]|^\d+$", str(value)):
        raise BadInput(f"{shown(value)} is not a list of cells; write [[row, column], ...]")
    return read_picture(value, "holes")


def read_holes(value: Any, picture: Bools | None, size: Size) -> Bools:
    holes = np.zeros(size, bool)
    if picture is not None:
        others = (picture.shape[0], *picture.shape[2:]) == (size[0], *size[2:])
        if not others or picture.shape[1] > size[1]:
            raise BadInput(
                f"the picture is {write_size(picture.shape)} but the board is {write_size(size)}"
            )
        holes[:, : picture.shape[1]] = picture
        return holes
    if cells := read_cells(value, size):
        holes[tuple(np.array(cells).T - 1)] = True
    return holes


@dataclass(frozen=True)
class Tile:
    """A tile, by its cells. Where `piece` or `wraps` is None, any piece or way of lying will do."""

    cells: tuple[Cell, ...]
    piece: str | None = None
    wraps: tuple[str, ...] | None = None
    offsets: tuple[Cell, ...] | None = None
    marks: str | None = None  # a character for each cell

    def __iter__(self) -> Iterator[Cell]:
        return iter(self.cells)

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: int) -> Cell:
        return self.cells[index]

    def __str__(self) -> str:
        return str([list(cell) for cell in self.cells])

    def written(self) -> Any:
        cells = [list(cell) for cell in self.cells]
        if self.wraps is None:
            return cells
        extras = {
            "piece": self.piece,
            "marks": self.marks,
            "wraps": list(self.wraps),
            "offsets": [list(offset) for offset in self.offsets or ()],
        }
        return {"cells": cells} | {key: value for key, value in extras.items() if value}


def _named_tile(name: str, size: Size) -> tuple[Cell, ...]:
    """`bc5` lies along a row and `h56` along a column; `a1` is a monomino."""
    letters, digits = name.rstrip("0123456789"), name.lstrip("abcdefghijklmnopqrstuvwxyz")
    readings = [
        [(letters[:cut], digits), (letters[cut:], digits)] for cut in range(1, len(letters))
    ]
    readings += [
        [(letters, digits[:cut]), (letters, digits[cut:])]
        for cut in range(1, len(digits))
        if digits[cut] != "0"
    ]
    for reading in readings:
        first, second = (_named_cell(*cell, size) for cell in reading)
        if first and second:
            steps = (
                abs(a - b) in (1, side - 1)
                for a, b, side in zip(first, second, size, strict=True)
                if a != b
            )
            if any(steps):
                return first, second
    if cell := _named_cell(letters, digits, size):
        return (cell,)
    raise BadInput(f"{name} is not a tile on the {write_size(size)} board; write bc5 or h56")


def read_tile(value: Any, size: Size) -> Tile:
    if isinstance(value, Tile):
        value = value.written()
    if isinstance(value, Mapping):
        keys = mapping(value, ("cells", "piece", "marks", "wraps", "offsets"))
        cells = read_tile(listed(keys.get("cells")), size).cells
        wraps = {
            choice(seam, {name: name for name in SEAMS}, "seam")
            for seam in listed(keys.get("wraps"))
        }
        offsets = tuple(tuple(map(integer, listed(at))) for at in listed(keys.get("offsets")))
        if offsets and [len(at) for at in offsets] != [len(size)] * len(cells):
            raise BadInput("`offsets` needs one position for each cell")
        piece = None if keys.get("piece") is None else str(keys["piece"])
        marks = "".join(map(str, listed(keys.get("marks"))))
        entries = keys["marks"] if is_list(keys.get("marks")) else marks
        if marks and not len(marks) == len(entries) == len(cells):
            raise BadInput("`marks` needs one character for each cell")
        return Tile(cells, piece, tuple(sorted(wraps)), offsets or None, marks or None)
    names = _split_names(value)
    if names and len(names) == 1:
        return Tile(_named_tile(names[0], size))
    if not names and not (is_list(value) and len(value)):
        raise BadInput(f"{shown(value)} is not a tile; write its cells, or a name such as bc5")
    if not names and all(maybe_integer(part) is not None for part in value):
        raise BadInput("a tile is a list of cells, so a list of tiles is [[[1, 1], [1, 2]], ...]")
    cells = tuple(read_cell(cell, size) for cell in names or value)
    if len(set(cells)) < len(cells):
        raise BadInput(f"the tile {Tile(cells)} covers a cell twice")
    return Tile(cells)


def read_tiles(value: Any, size: Size) -> tuple[Tile, ...]:
    if isinstance(value, str) and re.search(r",|(?i:[a-z]\w{2,} +[a-z]\w{2,})", value):
        value = re.split(r"\s*,\s*" if "," in value else r"\s+", value.strip())
    tiles = []
    for index, tile in enumerate(listed(value)):
        with under(index):
            tiles.append(read_tile(tile, size))
    return tuple(tiles)
