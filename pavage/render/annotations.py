"""What is drawn over the tiles of any board: regions, marked links and cells, and texts."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.render.drawing import Drawing
from pavage.render.palette import INK, PAPER, RED, REGION_NAME_COLOUR
from pavage.render.scene import Corner, Label, Scene
from pavage.render.signs import draw_sign
from pavage.render.views.view import LEAST_TEXT_SCALE, View

_SMALL_SIZE = 0.27  # of text in the corner of a cell
_BESIDE_NUMBER = 0.21  # and if a number stands in its middle


def draw_crosses(scene: Scene, centres: Any, half: float) -> None:
    arms = half * np.array([[(-1, -1, 1, 1)], [(-1, 1, 1, -1)]])
    scene.strokes(np.vstack(np.tile(centres, 2) + arms), RED, 0.55 * half)


def draw_rings(scene: Scene, centres: Any, radius: float) -> None:
    scene.discs(centres, INK, radius)
    scene.discs(centres, PAPER, 0.87 * radius)


def annotate_cells(scene: Scene, drawing: Drawing, view: View, corner: Corner) -> None:
    if drawing.regions is not None:
        view.draw_regions(scene, drawing.regions, corner)
    if len(drawing.rings):
        draw_rings(scene, view.middles(drawing.rings) + corner, 0.36)
    for sign in sorted(set(drawing.signs.values())):
        cells = np.array([cell for cell, own in drawing.signs.items() if own == sign])
        draw_sign(scene, sign, view.middles(cells) + corner)
    if len(drawing.pins):
        scene.discs(view.middles(drawing.pins) + corner + view.spots.pin, INK, 0.075)
    clear = view.clear_of_middle
    for links, colour in drawing.bars:
        middles, sides = view.halves(links)
        ways = (sides - middles) / np.hypot(*(sides - middles).T).clip(1e-9)[:, None]
        scene.strokes(np.hstack([middles + clear * ways + corner, sides + corner]), colour, 0.16)
    if len(drawing.crosses) or len(drawing.crossed_cells):
        crosses = np.vstack([view.halves(drawing.crosses)[1], view.middles(drawing.crossed_cells)])
        draw_crosses(scene, np.unique(crosses.round(3), axis=0) + corner, 0.13)
    if scene.can_show(LEAST_TEXT_SCALE):
        size = _BESIDE_NUMBER if drawing.numbers is not None and drawing.tiles else _SMALL_SIZE
        for texts, spot, colour in (
            (drawing.corner_labels, view.spots.note, INK),
            (drawing.region_names, view.spots.region, REGION_NAME_COLOUR),
        ):
            label = Label(*spot, "", size, colour, view.spots.anchor)
            view.write(scene, texts, label, corner)
