"""The pieces of a puzzle, drawn beside their names."""

from __future__ import annotations

import textwrap

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board
from pavage.render.palette import GRID, INK, PALE
from pavage.render.scene import LETTER_WIDTH, Corner, Scene
from pavage.render.terminal import lettered_names
from pavage.render.walls import blocks, segments
from pavage.spec.outlines import mask_of
from pavage.spec.pieces import Piece
from pavage.spec.wording import name_tells_shape, set_name, turning_words

_BLANK, _GAP = -1, -2
_MOST_OF_A_SET = 60  # a larger set with a name goes by that alone
_NOTE_LETTERS = 18  # in a line under a piece's name
_CELL, _MARKED_CELL, _LONGEST = 1.0, 1.5, 18.0  # as multiples of the size of the text


def _is_free_brick(piece: Piece) -> bool:
    is_brick = name_tells_shape(piece) and bool(mask_of(piece.outline).all())
    return is_brick and not turning_words(piece)


def needs_shapes(board: Board) -> bool:
    """Not if their names say all, which takes in the ways that the pieces may lie."""
    pieces = board.spec.pieces
    if "pieces" not in board.spec.features or all(map(_is_free_brick, pieces)):
        return False
    if len(pieces) <= _MOST_OF_A_SET or not (name := set_name(pieces)):
        return True
    if name.startswith("one-sided"):
        return not all(piece.rotate for piece in pieces)
    return any(map(turning_words, pieces))


def _flat(piece: Piece) -> Ints:
    """Each cell's place in the outline, or _BLANK. The layers of a solid have a _GAP between."""
    places = np.full(mask_of(piece.outline).shape, _BLANK)
    places[tuple(np.array(piece.outline).T)] = np.arange(piece.area)
    layers = np.pad(np.atleast_3d(places), ((0, 0), (0, 1), (0, 0)), constant_values=_GAP)
    return np.hstack(list(np.moveaxis(layers, 2, 0)))[:, :-1]


def _draw_cells(scene: Scene, cells: Bools, corner: Corner, cell: float, colour: str) -> None:
    padded = np.pad(cells, 1)
    edges = segments(padded[:-1, 1:-1] | padded[1:, 1:-1], padded[1:-1, :-1] | padded[1:-1, 1:])
    scene.strokes(edges * cell + np.tile(corner, 2), colour, cell / 12)


def _draw_piece(scene: Scene, piece: Piece, corner: Corner, cell: float) -> None:
    places = _flat(piece)
    boxes, is_cell = blocks(places >= 0)
    scene.boxes(boxes[is_cell] * cell + np.array([*corner, 0, 0]), PALE)
    if (places == _GAP).any():  # the blanks show how the layers lie on each other
        _draw_cells(scene, places == _BLANK, corner, cell, GRID)
    _draw_cells(scene, places >= 0, corner, cell, INK)
    for row, column in np.argwhere(places >= 0).tolist() if piece.marks else ():
        middle = corner.at(0, (row + 0.5) * cell, (column + 0.5) * cell)
        scene.label(*middle, piece.marks[places[row, column]], 0.65 * cell)


def draw_pieces(scene: Scene, board: Board, corner: Corner, size: float) -> float:
    """Side by side, as many as fit, each under its name. Returns the bottom."""
    x, top, bottom, right = corner.x, corner.y, corner.y, scene.width - corner.x
    pieces = board.spec.pieces
    shows_letters = board.spec.given and len(pieces) > 1
    names = lettered_names(board) if shows_letters else [piece.name for piece in pieces]
    for piece, name in zip(pieces, names, strict=True):
        places = _flat(piece)
        rows, columns = places.shape
        cell = size * min(_MARKED_CELL if piece.marks else _CELL, _LONGEST / max(rows, columns))
        in_layers = bool((places == _GAP).any())
        texts = [name, *textwrap.wrap(turning_words(piece), _NOTE_LETTERS)]
        texts += ["layer by layer"] * in_layers
        width = max(columns * cell, LETTER_WIDTH * size * max(map(len, texts)))
        if x > corner.x and x + width > right:
            x, top = corner.x, bottom
        for line, text in enumerate(texts):
            scene.label(x, top + (0.7 + 1.3 * line) * size, text, size, anchor="start")
        under_texts = top + (0.3 + 1.3 * len(texts)) * size
        _draw_piece(scene, piece, Corner(x, under_texts), cell)
        x, bottom = x + width + 1.5 * size, max(bottom, under_texts + rows * cell + 0.6 * size)
    return bottom
