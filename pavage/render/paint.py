"""The colour of each cell, and what the colours of tiles mean."""

from __future__ import annotations

import re
from itertools import cycle

import numpy as np

from pavage.arrays import Ints
from pavage.geometry import Board, Tiles
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.palette import (
    CUBE_TONES,
    DOMINO_COLOURS,
    DOMINO_ORDER,
    FREE,
    HOLE_COLOUR,
    NAMED_COLOURS,
    PALE,
    PAPER,
    PIECE_COLOURS,
    grey,
    greys,
)
from pavage.render.terminal import letter_meanings, lettered_names

VECTOR_CELLS = 12_000  # larger boards are drawn as pixels

_MONO_TILE = "#e2e2e2"
_DOMINO_WAYS = ("vertical", "horizontal", "through two layers")  # by the axis of its link
_FIRST_DOMINO_COLOUR = 2 * np.argsort(DOMINO_ORDER)  # likewise


def piece_colours(board: Board) -> Ints:
    """For each piece, an index into PIECE_COLOURS. A piece called "red" is red."""
    named = []
    for piece in board.spec.pieces:
        words = re.findall("[a-z]+", piece.name.lower())
        named.append(next((NAMED_COLOURS[word] for word in words if word in NAMED_COLOURS), None))
    others = cycle(index for index in range(len(PIECE_COLOURS)) if index not in named)
    return np.array([next(others) if index is None else index for index in named])


def shows_directions(board: Board) -> bool:
    """Whether the one piece is a pair of cells, not on squares. Lozenges then look like cubes."""
    return not board.spec.is_square and board.spec.pairs_only and len(board.spec.pieces) == 1


def tile_colours(drawing: Drawing, tiles: Tiles) -> tuple[Ints, tuple[str, ...]]:
    """An index for each tile, and the colours that it indexes."""
    board = drawing.board
    if drawing.has_pale_tiles:
        return np.zeros(len(tiles), np.int64), (PALE,)
    if len(board.spec.pieces) > 1:
        return piece_colours(board)[tiles.piece], PIECE_COLOURS
    if board.spec.dominoes_only:  # by direction, and by the colour of the first cell
        first_colours = _FIRST_DOMINO_COLOUR.take(board.forms.link_axis).take(tiles.form)
        return first_colours + (board.colour.take(tiles.cells[:, 0]) > 0), DOMINO_COLOURS
    if shows_directions(board):
        is_cubes = board.spec.lattice and board.spec.lattice.cell_noun == "triangle"
        direction = np.unique(board.forms.offsets, axis=0, return_inverse=True)[1].ravel()
        colours = CUBE_TONES if is_cubes else PIECE_COLOURS[::2]
        return direction[tiles.form] % len(colours), colours
    kinds = tiles.form if len(board.forms) > 1 else np.arange(len(tiles))
    return kinds % len(PIECE_COLOURS), PIECE_COLOURS


def tile_key(drawing: Drawing) -> list[KeyEntry]:
    """What the colours of the tiles mean, where they show."""
    board, tiles, pieces = drawing.board, drawing.tiles, drawing.board.spec.pieces
    if not tiles or drawing.has_pale_tiles:
        return []
    if len(pieces) == 1 and board.spec.dominoes_only:
        axes = board.forms.link_axis[:, 0].tolist()
        return [
            KeyEntry("fill", _DOMINO_WAYS[axis], DOMINO_COLOURS[2 * pair : 2 * pair + 2])
            for pair, axis in enumerate(DOMINO_ORDER)
            if axis in axes
        ]
    if board.spec.lattice and shows_directions(board):
        index, shades = tile_colours(drawing, tiles)
        return [KeyEntry("fill", f"{pieces[0].name}, by direction", shades[: index.max() + 1])]
    if len(pieces) == 1 or board.spec.rectangles:
        return []
    shows_letters = drawing.labels is None and board.cells <= VECTOR_CELLS
    if len(pieces) > len(PIECE_COLOURS):  # colours repeat, so only letters tell them apart
        meanings = letter_meanings(tiles) if shows_letters else []
        return [KeyEntry("note", f"Letters: {', '.join(meanings)}", ())] * bool(meanings)
    names = lettered_names(board) if shows_letters else [piece.name for piece in pieces]
    colours = (PIECE_COLOURS[index] for index in piece_colours(board))
    return [KeyEntry("fill", name, (colour,)) for name, colour in zip(names, colours, strict=True)]


def mono_fills(drawing: Drawing) -> dict[str, str]:
    """A grey of its own for each colour of fill, since two colours may be equally bright."""
    colours = list(dict.fromkeys(colour for _, colour in drawing.fills if colour != PAPER))
    return dict(zip(colours, greys(len(colours)), strict=True))


def paint_of(drawing: Drawing, mono: bool, outlined: bool) -> tuple[Ints, list[str]]:
    """An index into a palette for each cell."""
    spec, palette = drawing.board.spec, [PAPER, HOLE_COLOUR, FREE]
    paint = np.add(spec.outline, spec.free, dtype=np.int32).ravel()
    if drawing.tiles:
        index, colours = tile_colours(drawing, drawing.tiles)
        is_grey = mono and colours != CUBE_TONES  # which differ in brightness anyway
        if is_grey and outlined:  # outlines tell tiles apart, and a tint shows the empty cells
            tinted = drawing.tiles.areas.sum() < spec.area and not drawing.fills
            colours = (_MONO_TILE if tinted else PAPER,) * len(colours)
        elif is_grey:
            colours = tuple(greys(int(index.max()) + 1))
        if drawing.board.forms.even_cells:
            paint[drawing.tiles.cells.T] = index + len(palette)
        else:
            tile, cell = drawing.tiles.each_cell()
            paint[cell] = index[tile] + len(palette)
        palette += colours
    replaced = mono_fills(drawing) if mono else {}
    for cells, colour in drawing.fills:
        paint[cells] = len(palette)
        palette.append(replaced.get(colour, colour))
    if not outlined:  # too small for a ring, so the cell goes unpainted
        paint[drawing.rings] = 0
    return paint, [grey(colour) for colour in palette] if mono else palette
