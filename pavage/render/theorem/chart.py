"""The first sizes of a theorem as a picture."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN, Axis, Chart
from pavage.questions.classify.facts import Fact, every_size, facts_of
from pavage.questions.classify.phrases import board_words, tiling_words
from pavage.render.drawing import KeyEntry
from pavage.render.legends import draw_key
from pavage.render.palette import BLUE, DOMINO_COLOURS, GRID, PAPER
from pavage.render.scene import Corner, Scene
from pavage.render.theorem.lemmas import Proof
from pavage.render.theorem.maps import map_scene
from pavage.results import Result
from pavage.spec.families import Family

_LEAST_SIDES, _MOST_SIDES = 20, 60  # along each free axis
_PIXELS = 19  # across a square
_LEAST_WIDTH = 24  # squares, to leave room for the title
_LOOKS = {
    SOLVED: ("has such a tiling", BLUE),
    IMPOSSIBLE: ("has no such tiling", PAPER),
    UNKNOWN: ("unknown", DOMINO_COLOURS[0]),
}


def _first_sizes(family: Family, facts: Sequence[Fact]) -> Chart:
    """Far enough to show the pattern twice, if that is not too far."""
    chart = Chart.of(every_size(family), facts).shortest()
    needed = max(axis.length + axis.period for axis in chart.axes)
    shown = min(max(needed, _LEAST_SIDES), _MOST_SIDES)
    return chart.spread([Axis(a.unit, shown, 0) if a.period else a for a in chart.axes])


def chart_scene(result: Result, bare: bool = False, mono: bool = False) -> Scene:
    family, facts = facts_of(result)
    if family.anywhere:
        scene = map_scene(Proof(family, facts), bare)
        if mono:
            scene.remove_colour()
        return scene
    chart, letters = _first_sizes(family, facts), family.letters
    codes = chart.codes.reshape(-1, chart.axes[family.free_axes[-1]].length)
    title = f"{''.join(board_words(family))}: {tiling_words(family)}"
    scene = Scene(max(codes.shape[1] + 2.5, _LEAST_WIDTH), 0, _PIXELS, title)
    top = 0.0 if bare else scene.paragraph(0.5, 0.3, title, 0.6, bold=True)
    corner = Corner(2, top + 1.8)
    for code, (_, colour) in _LOOKS.items():
        row, column = np.nonzero(codes == code)
        squares = np.column_stack([column + corner.x, row + corner.y, np.ones((len(row), 2))])
        scene.boxes(squares, colour)
    for axis, (sides, length) in enumerate((codes.shape, codes.shape[::-1])):
        lines = [[*corner.at(axis, at, 0), *corner.at(axis, at, length)] for at in range(sides + 1)]
        scene.strokes(lines, GRID, 0.06)
        if axis or len(letters) == 2:
            scene.label(*corner.at(axis, sides / 2, -1.3), letters[-axis], 0.6, bold=True)
            for at in range(sides):
                scene.label(*corner.at(axis, at + 0.5, -0.5), str(at + 1), 0.48)
    scene.height = corner.y + len(codes) + 0.5
    key = [KeyEntry("fill", text, (c,)) for code, (text, c) in _LOOKS.items() if code in codes]
    if not bare:
        scene.height = draw_key(scene, key, Corner(corner.x, scene.height), 0.55) + 0.4
    if mono:
        scene.remove_colour()
    return scene
