"""What the renderer draws round a flat board: the arrows of seams, and the clues of rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.editor.figures import paths_of
from pavage.editor.paper import Paper
from pavage.geometry import Board
from pavage.models.overlays import Clues
from pavage.render.drawing import Drawing
from pavage.render.layout import views_of
from pavage.render.scene import Corner, Label, Scene

_UNIT = 0.85  # of arrows and their distance, in cells
_CELLS_TO_A_UNIT = 25  # on a large board, whose arrows grow so that they can be seen
_PAGE_MARGIN = 0.4  # so much of the room, in cells, the page leaves anyway


def rim_of(board: Board, clues: list[Clues], paper: Paper) -> dict[str, Any] | None:
    """Its `paths` and `labels` lie on the paper, and its `bounds` hold both it and the paper."""
    if len(board.size) != 2 or not (board.spec.surface.glued or clues):
        return None
    drawing, scene = Drawing(board), Scene(0, 0)
    drawing.clues = clues
    (view,) = views_of(drawing, bare=True)
    cell = np.flatnonzero(board.free)[:1]  # any one tells how the view lies on the paper
    if not len(cell):
        return None
    on_paper = paper.polygons()[paper.cells().index(board.spec.frame.cell(cell[0]))].mean(axis=0)
    corner = Corner(*(on_paper - view.middles(cell)[0]).tolist())
    unit = max(_UNIT, max(view.width, view.height) / _CELLS_TO_A_UNIT)
    view.draw_rim(scene, corner, unit)
    left, top, width, height = paper.bounds()
    room = view.margin(unit) - _PAGE_MARGIN
    least = np.minimum((left, top), np.subtract(corner, room))
    most = np.maximum(
        (left + width, top + height), np.add(corner, (view.width, view.height)) + room
    )
    labels = (part for part in scene.figures if isinstance(part, Label))
    return {
        "bounds": [*least.tolist(), *(most - least).tolist()],
        "paths": paths_of(scene),
        "labels": [(label.text, (float(label.x), float(label.y))) for label in labels],
    }
