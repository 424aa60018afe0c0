"""The pieces of a puzzle, drawn beside their names."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from math import sqrt
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board
from pavage.render.palette import GRID, INK, PALE
from pavage.render.scene import LETTER_WIDTH, Corner, Scene
from pavage.render.terminal import lettered_names
from pavage.spec.outlines import mask_of
from pavage.spec.pieces import Piece
from pavage.spec.wording import name_tells_shape, set_name, turning_words

BLANK, GAP = -1, -2
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_MOST_OF_A_SET = 60  # a larger set with a name goes by that alone
_NOTE_LETTERS = 18  # in a line under a piece's name
_CELL, _MARKED_CELL, _LONGEST = 1.0, 1.5, 18.0  # as multiples of the size of the text
_LEAST_WIDTH, _MOST_PIXELS = 14, 5_000  # of a picture of pieces alone


def _is_free_brick(piece: Piece) -> bool:
    is_brick = not piece.lattice and name_tells_shape(piece) and bool(mask_of(piece.outline).all())
    return is_brick and not turning_words(piece)


def needs_shapes(board: Board) -> bool:
    """Not if their names say all, which takes in the ways that the pieces may lie."""
    pieces = board.spec.pieces
    if "pieces" not in board.spec.features or board.spec.rectangles:
        return False
    if all(map(_is_free_brick, pieces)):
        return False
    if len(pieces) <= _MOST_OF_A_SET or not (name := set_name(pieces)):
        return True
    if name.startswith("one-sided"):
        return not all(piece.rotate for piece in pieces)
    return any(map(turning_words, pieces))


def flat_places(piece: Piece) -> Ints:
    """Each cell's place in the outline, or BLANK. The layers of a solid have a GAP between."""
    places = np.full(mask_of(piece.outline).shape, BLANK)
    places[tuple(np.array(piece.outline).T)] = np.arange(piece.area)
    if piece.lattice:  # in whole periods
        missing = -len(places[0]) % piece.lattice.kinds
        return np.pad(places, ((0, 0), (0, missing)), constant_values=BLANK)
    layers = np.pad(np.atleast_3d(places), ((0, 0), (0, 1), (0, 0)), constant_values=GAP)
    return np.hstack(list(np.moveaxis(layers, 2, 0)))[:, :-1]


def _polygons(piece: Piece, cells: Bools) -> Any:
    """Of some cells among its `flat_places`, from the top left corner of the piece."""
    rows, columns = np.nonzero(cells)
    if not piece.lattice:
        return np.column_stack([columns, rows])[:, None] + _SQUARE
    from pavage.render.mesh import mesh_of

    mesh = mesh_of(piece.lattice)
    polygons = mesh.origins(rows, columns)[:, None] + mesh.polygons[columns % mesh.kinds]
    return polygons - polygons.min(axis=(0, 1))


def _draw_piece(scene: Scene, piece: Piece, corner: Corner, cell: float) -> None:
    places = flat_places(piece)
    if (places == GAP).any():  # the blanks show how the layers lie on each other
        scene.outlines(_polygons(piece, places == BLANK) * cell + corner, GRID, cell / 12)
    polygons = _polygons(piece, places >= 0) * cell + corner
    scene.polygons(polygons, PALE)
    scene.outlines(polygons, INK, cell / 12)
    for polygon, place in zip(polygons, places[places >= 0], strict=True) if piece.marks else ():
        x, y = np.unique(polygon, axis=0).mean(axis=0).tolist()
        scene.label(x, y, piece.marks[place], 0.62 * cell)


def piece_names(board: Board) -> list[str]:
    """With the letters that given tiles show."""
    pieces = board.spec.pieces
    return lettered_names(board) if board.spec.given and len(pieces) > 1 else []


def draw_pieces(
    scene: Scene, pieces: Sequence[Piece], corner: Corner, size: float, names: Sequence[str] = ()
) -> float:
    """Side by side, as many as fit, each under its name. Returns the bottom."""
    x, top, bottom, right = corner.x, corner.y, corner.y, scene.width - corner.x
    for piece, name in zip(pieces, names or [piece.name for piece in pieces], strict=True):
        places = flat_places(piece)
        shown = places >= 0 if piece.lattice else places != GAP
        wide, high = _polygons(piece, shown).max(axis=(0, 1)).tolist()
        cell = size * min(_MARKED_CELL if piece.marks else _CELL, _LONGEST / max(wide, high))
        texts = [name, *textwrap.wrap(turning_words(piece), _NOTE_LETTERS)]
        texts += ["layer by layer"] * bool((places == GAP).any())
        width = max(wide * cell, LETTER_WIDTH * size * max(map(len, texts)))
        if x > corner.x and x + width > right:
            x, top = corner.x, bottom
        for line, text in enumerate(texts):
            scene.label(x, top + (0.7 + 1.3 * line) * size, text, size, anchor="start")
        under_texts = top + (0.3 + 1.3 * len(texts)) * size
        _draw_piece(scene, piece, Corner(x, under_texts), cell)
        x, bottom = x + width + 1.5 * size, max(bottom, under_texts + high * cell + 0.6 * size)
    return bottom


def pieces_scene(pieces: Sequence[Piece], title: str = "") -> Scene:
    """The pieces alone, in a picture that is about as high as it is wide."""
    size, indent = 0.36, 0.4
    scene = Scene(max(_LEAST_WIDTH, 2.8 * sqrt(len(pieces))), 0, title=title)
    scene.scale = min(scene.scale, _MOST_PIXELS / scene.width)
    top = scene.paragraph(indent, 0.3, title, size, bold=True)
    scene.height = draw_pieces(scene, pieces, Corner(indent, top + 0.1), size) + 0.2
    return scene
