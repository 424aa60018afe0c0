"""Tiles to and from JSON, without a Python object for each on the way out."""

from __future__ import annotations

import json
from collections import defaultdict
from functools import lru_cache
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, CheckFailed, require
from pavage.geometry import Board, Tiles
from pavage.geometry.tiles import WRAPS, needs_offsets
from pavage.spec.pieces import Piece
from pavage.spec.tiles import read_tile

_TILES_AT_ONCE = 100_000  # their coordinates are Python objects while they are written


@lru_cache(maxsize=32)
def _templates(pieces: tuple[Piece, ...], cell_length: int) -> np.ndarray:
    """For each form and each way of wrapping, its JSON with gaps for the cells."""
    found = []
    cell = "[" + ", ".join(["%d"] * cell_length) + "]" if cell_length else "%s"
    for piece, marks in ((each, marks) for each in pieces for _, marks in each.forms):
        cells = "[" + ", ".join([cell] * piece.area) + "]"
        name = "" if piece.name == "domino" else f', "piece": {json.dumps(piece.name)}'
        name += f', "marks": {json.dumps(marks)}' if marks else ""
        for wraps in WRAPS:
            extra = f', "wraps": {json.dumps(wraps)}' if wraps else ""
            extra += f', "offsets": {cells}' if wraps and needs_offsets(piece) else ""
            found.append(f'{{"cells": {cells}{name.replace("%", "%%")}{extra}}}')
    return np.array(found, object)


def _gap_fillers(tiles: Tiles) -> list[Any]:
    """What the templates of these tiles take, in order."""
    board, frame = tiles.board, tiles.board.spec.frame
    if board.spec.graph:
        return list(map(json.dumps, frame.written(tiles.cells.ravel())))
    if not board.spec.dominoes_only and tiles.wraps.any():
        is_cell = tiles.cells >= 0
        has_offsets = np.array(list(map(needs_offsets, board.spec.pieces)))[tiles.piece]
        is_offset = is_cell & (has_offsets & (tiles.wraps > 0))[:, None]
        both = np.hstack([frame.coordinates(tiles.cells), frame.at(tiles.offsets())])
        coordinates = both[np.hstack([is_cell, is_offset])]
    else:
        cells = tiles.cells if board.forms.even_cells else tiles.each_cell()[1]
        coordinates = frame.coordinates(cells)
    return list(coordinates.ravel().tolist())


def write_tiles(tiles: Tiles) -> str:
    spec, parts = tiles.board.spec, []
    templates = _templates(spec.pieces, spec.frame.cell_length)
    for start in range(0, len(tiles), _TILES_AT_ONCE):
        part = tiles if len(tiles) <= _TILES_AT_ONCE else tiles[start : start + _TILES_AT_ONCE]
        text = ", ".join(templates[part.form * len(WRAPS) + part.wraps].tolist())
        parts.append(text % tuple(_gap_fillers(part)))
    return "[" + ", ".join(parts) + "]"


def saved_tiles(tiles: Tiles) -> list[Any]:
    """Each tile as a `SavedTile`."""
    return list(json.loads(write_tiles(tiles)))


def _on_edges(board: Board, cells: list[Any], piece: str) -> Ints:
    """Like `_inside`, on a graph."""
    every = board.all_placements
    names = np.array([each.name for each in board.spec.pieces])
    plain = np.flatnonzero((names[every.piece] == piece) & (every.marks[:, 0] < 0))
    edges = map(str, board.spec.frame.written(every.cells[plain]))
    index_of = dict(zip(edges, plain.tolist(), strict=True))
    return np.array([index_of.get(str(ends), -1) for ends in cells])


def _inside(board: Board, cells: list[Any], piece: str) -> Ints:
    """Indices among all placements for unwrapped tiles of one piece; -1 where it is not plain."""
    forms, unrolled, frame = board.forms, board.unrolled, board.spec.frame
    found = np.full(len(cells), -1)
    try:
        typed = np.array(cells)
    except ValueError:
        return found
    if typed.dtype.kind != "i" or typed.ndim != 3 or typed.shape[2] != frame.cell_length:
        return found
    places = frame.places(typed)
    on_board = ((places >= 0) & (places < board.size)).all(axis=(1, 2))
    on_board &= (frame.at(places) == typed).all(axis=(1, 2))  # not so for a kind that is none
    corner = places.min(axis=1)
    corner[:, 1] -= corner[:, 1] % unrolled.period
    offsets = places - corner[:, None]
    steps, extent = np.sort(offsets @ unrolled.strides, axis=1), offsets.max(axis=1) + 1
    origin = (corner + unrolled.margin) @ np.array(unrolled.strides)
    for form, outline in enumerate(forms.outlines):
        if forms.mark_texts[form]:
            continue
        if board.spec.pieces[forms.piece[form]].name == piece and len(outline) == typed.shape[1]:
            same = on_board & (steps == np.array(outline) @ unrolled.strides).all(axis=1)
            same &= (extent == forms.extent[form]).all(axis=1)
            tiles = Tiles(board, np.full(same.sum(), form), origin[same])
            found[same] = board.all_placements.index_of(tiles)
    return found


def read_tiles(board: Board, written: Any) -> Tiles:
    """Raises CheckFailed if some tile is no placement on this board."""
    require(isinstance(written, list), "`tiles` is not a list")
    found = np.full(len(written), -1)
    groups = defaultdict(list)
    for index, tile in enumerate(written):
        if isinstance(tile, dict) and "cells" in tile and len(tile) == 1 + ("piece" in tile):
            groups[str(tile.get("piece", "domino"))].append(index)
    look_up = _on_edges if board.spec.graph else _inside
    for piece, members in groups.items():
        found[members] = look_up(board, [written[index]["cells"] for index in members], piece)
    for index in np.flatnonzero(found < 0).tolist():
        try:
            tile = read_tile(written[index], board.spec.frame)
        except BadInput as error:
            raise CheckFailed(f"tile {index + 1}: {error}") from None
        ways = board.all_placements.find(tile)
        require(ways, f"the tile {tile} is not a way to lay a piece on this board's free cells")
        found[index] = ways[0]
    return board.all_placements[np.sort(found)]
