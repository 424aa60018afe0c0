"""Tiles as users name them: by their cells or, on squares, as in `bc5`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pavage.errors import BadInput, under
from pavage.spec.cells import chess_names
from pavage.spec.frames import Cell, Frame, GraphFrame, LatticeFrame, SquareFrame, written_cell
from pavage.spec.shapes import write_size
from pavage.spec.surfaces import SEAMS
from pavage.spec.values import choice, integer, is_list, listed, mapping, maybe_integer, shown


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
    if isinstance(frame, SquareFrame) and (names := chess_names(value)):
        if len(names) == 1:
            return Tile(_named_tile(names[0], frame))
        value = names
    if not (is_list(value) and len(value)):
        if isinstance(frame, GraphFrame):
            raise BadInput(f"{shown(value)} is not an edge; a list of edges is [[1, 2], ...]")
        or_name = ", or a name such as bc5" * isinstance(frame, SquareFrame)
        raise BadInput(f"{shown(value)} is not a tile; write its cells{or_name}")
    if frame.cell_length and all(maybe_integer(part) is not None for part in value):
        example = str([[1] * frame.cell_length, [1, 2, 1][: frame.cell_length]])
        if isinstance(frame, LatticeFrame):
            example = f"[{frame.lattice.notation}, ...]"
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
