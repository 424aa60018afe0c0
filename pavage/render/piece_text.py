"""Pieces as text, side by side under their names."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pavage.render.phrases import LINE_LETTERS, printable
from pavage.render.piece_shapes import BLANK, GAP, flat_places
from pavage.render.walls import OUTSIDE
from pavage.spec.pieces import Piece

_BETWEEN = 3  # characters


def _shape_lines(piece: Piece) -> list[str]:
    places = flat_places(piece)
    if not piece.lattice:
        signs = {GAP: "|", BLANK: "."} | dict(enumerate(piece.marks or "#" * piece.area))
        return [" ".join(signs[place] for place in row) for row in places.tolist()]
    from pavage.render.lattice_text import outlined
    from pavage.render.mesh import mesh_of

    mesh = mesh_of(piece.lattice)
    marks = dict(zip(np.flatnonzero(places >= 0).tolist(), piece.marks, strict=False))
    return outlined(mesh, mesh.borders(np.where(places < 0, OUTSIDE, places), OUTSIDE), marks)[0]


def pieces_text(pieces: Sequence[Piece]) -> str:
    rows: list[list[list[str]]] = []
    room = 0
    for piece in pieces:
        lines = [printable(line) for line in (piece.name, *_shape_lines(piece))]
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
    return "\n\n".join(texts)
