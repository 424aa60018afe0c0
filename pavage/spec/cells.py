"""Cells and tiles as users name them. The board's frame reads each cell."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints, group_by
from pavage.errors import BadInput, under
from pavage.spec.frames import Cell as Cell
from pavage.spec.frames import Frame, SquareFrame, written_cell
from pavage.spec.pictures import read_picture
from pavage.spec.shapes import write_size
from pavage.spec.surfaces import SEAMS
from pavage.spec.values import choice, integer, is_list, listed, mapping, maybe_integer, shown, word

_NAMES = re.compile(r"[a-z]{1,4}[1-9]\d*([ ,;–-]+[a-z]{1,4}[1-9]\d*)*")


def column_name(column: int) -> str:
    """a to z, then aa, ab, ..."""
    before, letter = divmod(column - 1, 26)
    return (column_name(before) if before else "") + chr(ord("a") + letter)


def _split_names(value: object) -> list[str] | None:
    if isinstance(value, str) and _NAMES.fullmatch(text := value.strip().lower()):
        return re.findall(r"[a-z]+\d+", text)
    return None


def read_cells(value: Any, frame: Frame) -> list[Cell]:
    cells: list[Cell] = []
    try:
        for cell in (isinstance(frame, SquareFrame) and _split_names(value)) or listed(value):
            cells.append(frame.read(cell))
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


def read_holes(value: Any, picture: Bools | None, frame: Frame) -> Bools:
    size = frame.size
    if picture is not None:
        others = (picture.shape[0], *picture.shape[2:]) == (size[0], *size[2:])
        if not others or picture.shape[1] > size[1]:
            raise BadInput(
                f"the picture is {write_size(picture.shape)} but the board is {write_size(size)}"
            )
        holes = np.zeros(size, bool)
        holes[:, : picture.shape[1]] = picture
        return holes
    return frame.mask(read_cells(value, frame))


def read_by_name(value: Any, frame: Frame) -> dict[str, list[int]]:
    """From `{cells: {NAME: [cell, ...]}}`, the indices of each name's cells. No cell has two."""
    lists = mapping(value, ("cells",)).get("cells") if isinstance(value, Mapping) else None
    if not isinstance(lists, Mapping):
        raise BadInput("list the cells under each name, as in {cells: {A: [...], B: [...]}}")
    found: dict[str, list[int]] = {}
    owners: dict[Cell, str] = {}
    for typed, cells in lists.items():
        name = str(typed).strip()
        with under("cells", name):
            for cell in read_cells(cells, frame):
                if owners.setdefault(cell, name) != name:
                    raise BadInput(f"{written_cell(cell)} is under `{owners[cell]}` too; keep one")
                found.setdefault(name, []).append(frame.index(cell))
    return found


def write_by_name(labels: Ints, names: Iterable[str], frame: Frame) -> dict[str, Any]:
    """The reverse, from the number of each cell's name, or -1."""
    names = list(names)
    named = np.flatnonzero(labels >= 0)
    starts, order = group_by(labels.ravel()[named], len(names))
    cells = frame.written(named[order])
    spans = zip(names, pairwise(starts.tolist()), strict=True)
    return {"cells": {name: cells[start:end] for name, (start, end) in spans}}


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
        return str(list(map(written_cell, self.cells)))

    def written(self) -> Any:
        cells = list(map(written_cell, self.cells))
        if self.wraps is None:
            return cells
        extras = {
            "piece": self.piece,
            "marks": self.marks,
            "wraps": list(self.wraps),
            "offsets": [list(offset) for offset in self.offsets or ()],
        }
        return {"cells": cells} | {key: value for key, value in extras.items() if value}


def _named_tile(name: str, frame: SquareFrame) -> tuple[Cell, ...]:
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
    size = frame.size
    for reading in readings:
        first, second = (frame.chess_cell(*cell) for cell in reading)
        if first and second:
            steps = (
                abs(a - b) in (1, side - 1)
                for a, b, side in zip(first, second, size, strict=True)
                if a != b
            )
            if any(steps):
                return first, second
    if cell := frame.chess_cell(letters, digits):
        return (cell,)
    raise BadInput(f"{name} is not a tile on the {write_size(size)} board; write bc5 or h56")


def read_tile(value: Any, frame: Frame) -> Tile:
    if isinstance(value, Tile):
        value = value.written()
    if isinstance(value, Mapping):
        keys = mapping(value, ("cells", "piece", "marks", "wraps", "offsets"))
        cells = read_tile(listed(keys.get("cells")), frame).cells
        wraps = {
            choice(seam, {name: name for name in SEAMS}, "seam")
            for seam in listed(keys.get("wraps"))
        }
        offsets = tuple(tuple(map(integer, listed(at))) for at in listed(keys.get("offsets")))
        if offsets and [len(at) for at in offsets] != [frame.cell_length] * len(cells):
            raise BadInput("`offsets` needs one position for each cell")
        piece = None if keys.get("piece") is None else str(keys["piece"])
        marks = "".join(map(str, listed(keys.get("marks"))))
        entries = keys["marks"] if is_list(keys.get("marks")) else marks
        if marks and not len(marks) == len(entries) == len(cells):
            raise BadInput("`marks` needs one character for each cell")
        return Tile(cells, piece, tuple(sorted(wraps)), offsets or None, marks or None)
    if isinstance(frame, SquareFrame) and (names := _split_names(value)):
        if len(names) == 1:
            return Tile(_named_tile(names[0], frame))
        value = names
    if not (is_list(value) and len(value)):
        or_name = ", or a name such as bc5" * isinstance(frame, SquareFrame)
        raise BadInput(f"{shown(value)} is not a tile; write its cells{or_name}")
    if frame.cell_length and all(maybe_integer(part) is not None for part in value):
        example = [[1] * frame.cell_length, [1, 2, 1][: frame.cell_length]]
        raise BadInput(f"a tile is a list of cells, so a list of tiles is [{example}, ...]")
    tile = Tile(tuple(map(frame.read, value)))
    if len(set(tile)) < len(tile):
        raise BadInput(f"the tile {tile} covers a cell twice")
    return tile


def read_tiles(value: Any, frame: Frame) -> tuple[Tile, ...]:
    if isinstance(value, str) and re.search(r",|(?i:[a-z]\w{2,} +[a-z]\w{2,})", value):
        value = re.split(r"\s*,\s*" if "," in value else r"\s+", value.strip())
    tiles = []
    for index, tile in enumerate(listed(value)):
        with under(index):
            tiles.append(read_tile(tile, frame))
    return tuple(tiles)
