"""The entries of `pieces` as cards, the tray of named ones, and the paper for drawing one."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import cycle
from typing import Any

import numpy as np

from pavage.editor.document import Keys
from pavage.editor.figures import figure_of
from pavage.editor.paper import Paper, window_round
from pavage.editor.reading import Reading
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.render.paint import piece_colours
from pavage.render.palette import PIECE_COLOURS
from pavage.spec.frames import Cell, SquareFrame
from pavage.spec.lattices import LATTICES, Lattice
from pavage.spec.outlines import SQUARES, is_connected, mask_of
from pavage.spec.piece_entries import entry_keys, is_drawn
from pavage.spec.piece_names import ALL_THAT_FIT, DRAWINGS
from pavage.spec.pieces import STOCKS, Piece, read_pieces
from pavage.spec.plane import Plane
from pavage.spec.shapes import write_picture
from pavage.spec.values import word

MOST_CARDS = 200
_MOST_FIGURES = 12  # on the card of a set
_MOST_CELLS_DRAWN = 400  # of a piece
_PAPER_SIDES = {2: 5, 3: 3}  # at the least, by dimensions
_LATTICE_MARGIN = 2.4

_FLAT = [name for name, drawing in DRAWINGS.items() if "|" not in drawing]
_SOLID = [name for name in DRAWINGS if name not in _FLAT]
_SAMPLES = {"rectangles": ["2x1", "2x3", "3x1"], "squares": ["1x1", "2x2", "3x3"]}
# By grid: the entries whose pieces are offered one by one, and the sets that are offered whole.
_TRAYS: dict[str, tuple[list[Any], list[str]]] = {
    "square": (
        [*_FLAT, "2x3"],
        ["tetrominoes", "pentominoes", "hexominoes", "one-sided-tetrominoes", *ALL_THAT_FIT],
    ),
    "cubic": (
        [*_SOLID, *_FLAT, "2x2x2"],
        ["soma", "tetracubes", "pentacubes", "pentominoes"],
    ),
    "triangular": ([{"polyforms": "1..6"}], ["pentiamonds", "hexiamonds", "heptiamonds"]),
    "hexagonal": (
        ["monohex", "dihex", "bone", "stone", "trihexes", "tetrahexes"],
        ["trihexes", "tetrahexes", "pentahexes"],
    ),
}


def colours_of(board: Board) -> list[str]:
    """As in pictures."""
    return [PIECE_COLOURS[number] for number in piece_colours(board).tolist()]


def _figures(pieces: tuple[Piece, ...], colours: Any) -> list[dict[str, Any]]:
    small = [piece for piece in pieces[:_MOST_FIGURES] if piece.area <= _MOST_CELLS_DRAWN]
    return [figure_of(piece, colour) for piece, colour in zip(small, colours, strict=False)]


def tray(grid: str) -> dict[str, Any]:
    singles, sets = _TRAYS[grid]
    where = (3 if grid == "cubic" else 2, None, LATTICES.get(grid, SQUARES))
    by_name: dict[str, tuple[Piece, ...]] = {
        piece.name: (piece,) for piece in read_pieces(singles, *where)
    }
    by_name |= {name: read_pieces(_SAMPLES.get(name, name), *where) for name in sets}
    offers = [
        {
            "name": name,
            "members": None if name in _SAMPLES else len(found),
            "figures": _figures(found[-3:], cycle(PIECE_COLOURS)),
        }
        for name, found in by_name.items()
    ]
    return {"pieces": offers[: -len(sets)], "sets": offers[-len(sets) :]}


def pieces_in(entry: Any, reading: Reading) -> tuple[Piece, ...]:
    stock = word(reading.typed("stock"))
    space = reading.lattice or SQUARES
    return read_pieces([entry], reading.dimensions, stock if stock in STOCKS else None, space)


def is_all_that_fit(entry: Any) -> bool:
    return word(entry.get("piece") if isinstance(entry, Mapping) else entry) in ALL_THAT_FIT


def count_text(piece: Piece) -> str:
    if piece.high is None:
        return f"{piece.low}+" if piece.low else "any"
    return str(piece.low) if piece.low == piece.high else f"{piece.low}-{piece.high}"


def _set_noun(keys: Keys) -> str:
    name = str(keys.get("piece") or "polyforms")
    return name if name.endswith("s") else f"{name} pieces"


def _card(entry: Any, reading: Reading, known: Mapping[Any, tuple[str, str]]) -> dict[str, Any]:
    if is_all_that_fit(entry):
        return {"name": f"all {entry_keys(entry)['piece']} that fit", "figures": []}
    try:
        first, *others = pieces = pieces_in(entry, reading)
    except BadInput as error:
        return {"name": "a mistake", "figures": [], "mistake": error.cause}
    keys, unknown = entry_keys(entry, reading.lattice), (first.name, PIECE_COLOURS[0])
    looks = [known.get(piece.forms, unknown) for piece in pieces[:_MOST_FIGURES]]
    name = looks[0][0] if is_drawn(keys, reading.lattice) and "name" not in keys else first.name
    return {
        "name": f"{len(pieces):,} {_set_noun(keys)}" if others else name,
        "figures": _figures(pieces, (colour for _, colour in looks)),
        "count": None if isinstance(reading.problem, Plane) else count_text(first),
        "rotate": first.rotate,
        "reflect": first.reflect,
        "isSet": bool(others),
        "canRedraw": not (others or first.marks) and first.area <= _MOST_CELLS_DRAWN,
    }


def cards(reading: Reading) -> list[dict[str, Any]]:
    board = reading.board
    looks = zip(board.spec.pieces[:MOST_CARDS], colours_of(board), strict=False) if board else ()
    known = {piece.forms: (piece.name, colour) for piece, colour in looks}
    return [_card(entry, reading, known) for entry in reading.piece_entries[:MOST_CARDS]]


def piece_paper(reading: Reading, entry: Any, room: int) -> dict[str, Any]:
    """Paper with this entry's piece on it, if there is one, and so much more room."""
    outline = pieces_in(entry, reading)[0].outline if entry else ()
    cells: list[Cell]
    if lattice := reading.lattice:
        cells = list(map(tuple, lattice.cells_of(outline))) if outline else []
        middle = cells or [(0,) * lattice.cell_length]
        paper = Paper.in_window(window_round(middle, lattice, _LATTICE_MARGIN + room), lattice)
    else:
        cells = [tuple(at + 1 for at in place) for place in outline]
        size = np.max([*cells, (_PAPER_SIDES[reading.dimensions],) * reading.dimensions], axis=0)
        paper = Paper(SquareFrame(tuple((size + room).tolist())))
    return {"paper": paper.for_page(), "cells": cells}


def drawn_entry(cells: list[Cell], lattice: Lattice | None) -> Keys:
    outline = lattice.outline(lattice.places(cells)) if lattice else SQUARES.outline(cells)
    if not is_connected(outline, lattice or SQUARES):
        raise BadInput("this piece falls apart; join its cells side to side")
    if lattice:
        return {"cells": lattice.cells_of(outline)}
    mask = np.atleast_3d(mask_of(outline))
    layers = [picture.split("\n") for picture in write_picture(mask)["layers"]]
    return {"layers": layers} if len(layers) > 1 else {"piece": "/".join(layers[0])}
