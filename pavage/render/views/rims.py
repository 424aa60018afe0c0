"""What stands round a board on any grid: the arrows of its seams, and its clues."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from pavage.models.overlays import Clues
from pavage.render.drawing import Drawing
from pavage.render.palette import SEAM_COLOURS
from pavage.render.scene import BOLD_LETTER_WIDTH, Lane, Scene
from pavage.render.views.view import LEAST_TEXT_SCALE

SEAM_GAP = 0.85  # from the board to the arrows along a glued edge
LEAST_TAB_SCALE = 16  # pixels across a cell; with fewer, the number on a tab cannot be read

_CLUE_SIZE = 0.45
_ARROWHEAD = (0.2, -0.16 - 0.16j, -0.16 + 0.16j)  # the corners of one that points to the right
_TWO_HEADS = [corner + shift for shift in (-0.15, 0.15) for corner in _ARROWHEAD]
_THREE_HEADS = [corner + shift for shift in (-0.24, 0, 0.24) for corner in _ARROWHEAD]
_HEADS = (_TWO_HEADS, _ARROWHEAD)  # by axis
_BREAK = 0.08  # on each side of the point where a sheared seam's two parts meet

Line = Sequence[float]  # from x, y to x, y


def draw_seam(
    scene: Scene, drawing: Drawing, axis: int, lines: Sequence[Line], unit: float
) -> None:
    """Two edges that are glued so that their arrows match. A sheared seam has two parts."""
    board = drawing.board
    if axis == 1 or not board.spec.surface.shear:
        _draw_arrows(scene, lines, _HEADS[axis], SEAM_COLOURS[axis], unit)
        return
    (top, bottom), share = lines, board.spec.surface.shear / board.size[1]
    (top_left, top_right), (bottom_left, bottom_right) = _cut(top, share), _cut(bottom, 1 - share)
    _draw_arrows(scene, [top_right, bottom_left], _TWO_HEADS, SEAM_COLOURS[0], unit)
    _draw_arrows(scene, [top_left, bottom_right], _THREE_HEADS, SEAM_COLOURS[0], unit)


def _cut(line: Line, share: float) -> tuple[Line, Line]:
    """The two parts of a level line that runs to the right."""
    left, y, right, _ = line
    x = left + share * (right - left)
    return (left, y, x - _BREAK, y), (x + _BREAK, y, right, y)


def _draw_arrows(
    scene: Scene, lines: Sequence[Line], head: Sequence[complex], colour: str, unit: float
) -> None:
    corners = []
    for x, y, to_x, to_y in lines:
        middle, way = complex(x + to_x, y + to_y) / 2, complex(to_x - x, to_y - y)
        way *= unit / abs(way)
        corners += [middle + corner * way for corner in head]
    heads = np.array(corners).view(float).reshape(-1, len(_ARROWHEAD), 2)
    scene.strokes(lines, colour, 0.05 * unit)
    scene.polygons(heads, colour)


def _clue_depth(clues: Clues) -> float:
    """The room that a line of clues takes, away from the board."""
    letters = max(map(len, clues.texts)) if clues.axis == 0 else 1
    return _CLUE_SIZE * (BOLD_LETTER_WIDTH * letters + 0.7)


def clue_room(drawing: Drawing) -> float:
    """How far the clues reach beyond the board's own margin."""
    if not drawing.clues:
        return 0
    depths = (
        sum(_clue_depth(clues) for clues in drawing.clues if clues.axis == axis) for axis in (0, 1)
    )
    return max(depths) - (0 if drawing.board.spec.surface.glued else 0.2)


def stacked_clues(
    scene: Scene, drawing: Drawing, axis: int, seam: float
) -> Iterator[tuple[Clues, float]]:
    """Each line of clues with its distance from the board. `seam` is the unit of any arrows."""
    reach = 1.05 * seam or 0.1
    for clues in drawing.clues if scene.can_show(LEAST_TEXT_SCALE) else ():
        if clues.axis == axis:
            yield clues, reach + _clue_depth(clues) / 2
            reach += _clue_depth(clues)


def draw_lane(scene: Scene, clues: Clues, middles: dict[int, tuple[float, float]]) -> None:
    """`middles` has the place of the clue of each row, or of each column."""
    for index, middle in middles.items():
        text = clues.texts[index]
        size = _CLUE_SIZE if clues.axis == 0 else min(_CLUE_SIZE, 1.3 / max(len(text), 1))
        scene.label(*middle, text, size, bold=True)
    places = list(middles.values())
    scene.lanes.append(Lane(clues.axis, clues.label, places[0], places[-1]))
