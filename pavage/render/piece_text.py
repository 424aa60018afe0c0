"""Pieces as text, side by side under their names."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pavage.geometry import Board
from pavage.render.phrases import LINE_LETTERS, printable
from pavage.render.piece_shapes import (
    BLANK,
    GAP,
    counted_names,
    flat_places,
    pieces_left_out,
    shows_pieces,
)
from pavage.render.walls import OUTSIDE
from pavage.spec.outlines import mask_of
from pavage.spec.pieces import Piece
from pavage.spec.wording import shape_words

_BETWEEN = 3  # characters
_MOST_BRICK_CELLS = 64
_ABOUT_LAYERS = "The layers of a solid piece go from the bottom up, with | between them."


def _is_large_brick(piece: Piece) -> bool:
    """Then its size says more than rows of signs would."""
    return piece.area > _MOST_BRICK_CELLS and not piece.marks and bool(mask_of(piece.outline).all())


def _shape_lines(piece: Piece) -> list[str]:
    places = flat_places(piece)
    if not piece.lattice:
        if _is_large_brick(piece):
            return [f"({shape_words(piece)})"] * (shape_words(piece) != piece.name)
        signs = {GAP: "|", BLANK: "."} | dict(enumerate(piece.marks or "#" * piece.area))
        return [" ".join(signs[place] for place in row) for row in places.tolist()]
    from pavage.render.lattice_text import outlined
    from pavage.render.mesh import mesh_of

    mesh = mesh_of(piece.lattice)
    marks = dict(zip(np.flatnonzero(places >= 0).tolist(), piece.marks, strict=False))
    return outlined(mesh, mesh.borders(np.where(places < 0, OUTSIDE, places), OUTSIDE), marks)[0]


def pieces_text(pieces: Sequence[Piece], names: Sequence[str] = ()) -> str:
    rows: list[list[list[str]]] = []
    room = 0
    for piece, name in zip(pieces, names or [piece.name for piece in pieces], strict=True):
        lines = [printable(line) for line in (name, *_shape_lines(piece))]
        width = max(map(len, lines)) + _BETWEEN
        if width > room:
            rows.append([])
            room = LINE_LETTERS + _BETWEEN
        rows[-1].append([line.ljust(width) for line in lines])
        room -= width
    texts = []
    for row in rows:
        height = max(map(len, row))
        blocks = (lines + [" " * len(lines[0])] * (height - len(lines)) for lines in row)
        texts.append("\n".join("".join(parts).rstrip() for parts in zip(*blocks, strict=True)))
    drawn = (piece for piece in pieces if not (piece.lattice or _is_large_brick(piece)))
    has_layers = any((flat_places(piece) == GAP).any() for piece in drawn)
    return "\n\n".join(texts + [_ABOUT_LAYERS] * has_layers)


def stock_drawing(board: Board) -> list[str]:
    """What `draw` prints under an unsolved board: its pieces, after an empty line."""
    if not shows_pieces(board):
        return pieces_left_out(board)
    return ["", pieces_text(board.spec.pieces, counted_names(board))]
