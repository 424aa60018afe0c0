"""The pieces at the head of a sheet, each with how many there are."""

from __future__ import annotations

from itertools import combinations_with_replacement

from pavage.geometry import Board
from pavage.render.palette import INK
from pavage.render.piece_shapes import counted_names, draw_pieces, needs_shapes
from pavage.render.scene import Corner, Scene
from pavage.spec.numbers import DominoSet

_MOST_DRAWN = 66  # pieces, or dominoes of a set: those of double-10
_HALF, _GAP = 1.25, 0.45  # of a numbered domino, as multiples of the size of the text
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


def _pairs(dominoes: DominoSet) -> list[tuple[int, ...]]:
    """Each copy, or each kind if there need not be so many of each. Empty if too many."""
    if dominoes.listed:
        pairs = [tuple(map(int, name.split("-"))) for name in dominoes.written()]
    elif dominoes.values < _MOST_DRAWN:
        kinds = combinations_with_replacement(range(dominoes.first, dominoes.double + 1), 2)
        copies = 1 if dominoes.each else min(dominoes.copies, _MOST_DRAWN + 1)
        pairs = [pair for pair in kinds for _ in range(copies)]
    else:
        return []
    return pairs if len(pairs) <= _MOST_DRAWN else []


def _draw_dominoes(scene: Scene, dominoes: DominoSet, corner: Corner, size: float) -> float:
    half, gap, bottom = _HALF * size, _GAP * size, corner.y
    abreast = int((scene.width - 2 * corner.x) / (2 * half + gap))
    for at, pair in enumerate(_pairs(dominoes)):
        row, column = divmod(at, abreast)
        left, top = corner.x + column * (2 * half + gap), corner.y + gap + row * (half + gap)
        corners = [(left + 2 * half * x, top + half * y) for x, y in _SQUARE]
        scene.outlines([corners], INK, size / 14)
        for side, number in enumerate(pair):
            scene.label(left + (side + 0.5) * half, top + half / 2, str(number), 0.8 * size)
        bottom = top + half + gap
    return bottom


def draw_stock(scene: Scene, board: Board, corner: Corner, size: float) -> float:
    """Returns the bottom. All the rectangles, or a large set with a name, need no drawing."""
    spec = board.spec
    if spec.set:
        return _draw_dominoes(scene, spec.set, corner, size)
    if spec.rectangles or (len(spec.pieces) > _MOST_DRAWN and not needs_shapes(board)):
        return corner.y
    return draw_pieces(scene, spec.pieces, corner, size, counted_names(board))
