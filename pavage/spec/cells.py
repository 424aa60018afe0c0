"""Lists of cells as users write them. The board's frame reads each cell."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints, group_by
from pavage.errors import BadInput, under
from pavage.spec.frames import Cell, Frame, LatticeFrame, SquareFrame, written_cell
from pavage.spec.pictures import read_picture
from pavage.spec.shapes import write_size
from pavage.spec.sides import has_holes_anywhere
from pavage.spec.values import is_list, listed, mapping, maybe_integer, shown, word

_NAMES = re.compile(r"[a-z]{1,4}[1-9]\d*([ ,;–-]+[a-z]{1,4}[1-9]\d*)*")
_ANYWHERE = re.compile(r"\d? *any(wh?e?re?)?[ :\d]*", re.IGNORECASE)


def column_name(column: int) -> str:
    """a to z, then aa, ab, ..."""
    before, letter = divmod(column - 1, 26)
    return (column_name(before) if before else "") + chr(ord("a") + letter)


def chess_names(value: object) -> list[str] | None:
    if isinstance(value, str) and _NAMES.fullmatch(text := value.strip().lower()):
        return re.findall(r"[a-z]+\d+", text)
    return None


def _check_is_list_of_cells(value: Any, frame: LatticeFrame) -> None:
    if isinstance(value, Mapping):
        raise BadInput(f"list the cells with no key above them: [{frame.lattice.notation}, ...]")
    numbers = list(map(maybe_integer, value)) if len(listed(value)) == frame.cell_length else [None]
    if None not in numbers:
        raise BadInput(f"expected a list of cells; for one cell write [{numbers}]")


def read_cells(value: Any, frame: Frame) -> list[Cell]:
    if isinstance(frame, LatticeFrame):
        _check_is_list_of_cells(value, frame)
    cells: list[Cell] = []
    try:
        for cell in (isinstance(frame, SquareFrame) and chess_names(value)) or listed(value):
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
    ends = value[:1] + value[-1:] if isinstance(value, list) else []
    words = value if isinstance(value, Mapping) else [value]
    is_a_word = any(isinstance(each, str) and _ANYWHERE.fullmatch(each) for each in words)
    if is_a_word or any(map(has_holes_anywhere, ends)):
        raise BadInput("write `holes: {anywhere: 1}` or `{anywhere: 2}`, with no other holes")
    if isinstance(value, str) and "corner" in value.lower():
        raise BadInput("list the corners as cells, such as [[1, 1], [-1, -1]] for opposite ones")
    if value is None or chess_names(value):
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
    has_cells = isinstance(value, Mapping) and "cells" in map(word, value)
    lists = mapping(value, ("cells",))["cells"] if has_cells else None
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
