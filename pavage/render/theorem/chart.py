"""The first sizes of a theorem as a picture."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN, Chart
from pavage.questions.classify.facts import facts_of
from pavage.questions.classify.words.subject import board_words, tiling_words
from pavage.render.drawing import KeyEntry
from pavage.render.legends import draw_key
from pavage.render.palette import BLUE, DOMINO_COLOURS, GRID, PAPER
from pavage.render.scene import Corner, Scene
from pavage.render.theorem.blocks import Figure
from pavage.render.theorem.lemmas import Proof
from pavage.render.theorem.maps import map_scene
from pavage.results import Result

_VALUES_SHOWN = {1: (20, 120), 2: (20, 60), 3: (8, 16)}  # least and most, by the number of letters
_IN_A_ROW = 20  # values of the only letter
_PIXELS = 19  # across a square
_LEAST_WIDTH = 24  # squares, to leave room for the title
_LOOKS = {
    SOLVED: ("has such a tiling", BLUE),
    IMPOSSIBLE: ("has no such tiling", PAPER),
    UNKNOWN: ("is left open", DOMINO_COLOURS[0]),
}


class _Panel(NamedTuple):
    codes: Ints
    letters: tuple[str, ...]  # of its rows and its columns; one row alone has none
    firsts: tuple[int, ...]  # their first values
    heading: str = ""

    @property
    def corner(self) -> Corner:
        return Corner(2, 1.8 + bool(self.heading))

    @property
    def extent(self) -> tuple[float, float]:
        rows, columns = self.codes.shape
        return self.corner.x + columns + 0.5, self.corner.y + rows + 0.5


def _first_sizes(proof: Proof) -> Ints:
    """By the values of the letters, far enough to show the pattern twice if that is not too far."""
    chart = Chart.of(proof.boards.every, proof.facts, ties=proof.boards.ties).shortest()
    letters = len(proof.family.letters)
    least, most = _VALUES_SHOWN[letters]
    shown = min(max(least, *(axis.length + axis.period for axis in chart.axes)), most)
    axes = [axis._replace(head=shown, period=0) if axis.period else axis for axis in chart.axes]
    return chart.spread(axes).codes.reshape([shown] * letters)


def _panels(proof: Proof) -> Iterator[_Panel]:
    codes, letters, least = _first_sizes(proof), proof.family.letters, proof.family.least_values
    if len(letters) == 1:
        for at in range(0, len(codes), _IN_A_ROW):
            yield _Panel(codes[None, at : at + _IN_A_ROW], ("", *letters), (0, least[0] + at))
    elif len(letters) == 2:
        yield _Panel(codes, letters, least)
    else:
        for value, layer in enumerate(np.moveaxis(codes, 2, 0), least[2]):
            yield _Panel(layer, letters[:2], least[:2], f"{letters[2]} = {value}")


def _draw(scene: Scene, panel: _Panel, left: float = 0, top: float = 0) -> None:
    corner, shape = Corner(left + panel.corner.x, top + panel.corner.y), panel.codes.shape
    for code, (_, colour) in _LOOKS.items():
        scene.boxes([(*corner.at(0, *at), 1, 1) for at in np.argwhere(panel.codes == code)], colour)
    for axis, (sides, length) in enumerate((shape, shape[::-1])):
        lines = [[*corner.at(axis, at, 0), *corner.at(axis, at, length)] for at in range(sides + 1)]
        scene.strokes(lines, GRID, 0.06)
        scene.label(*corner.at(axis, sides / 2, -1.3), panel.letters[axis], 0.6, bold=True)
        for at in range(sides) if panel.letters[axis] else ():
            scene.label(*corner.at(axis, at + 0.5, -0.5), str(panel.firsts[axis] + at), 0.48)
    scene.label(corner.x + shape[1] / 2, top + 0.6, panel.heading, 0.7, bold=True)


def _key(panels: list[_Panel]) -> list[KeyEntry]:
    shown = (look for code, look in _LOOKS.items() if any(code in each.codes for each in panels))
    return [KeyEntry("fill", text, (colour,)) for text, colour in shown]


def chart_figure(proof: Proof) -> Figure:
    panels = list(_panels(proof))
    scenes = [Scene(*panel.extent, _PIXELS, panel.heading or "The first sizes") for panel in panels]
    for scene, panel in zip(scenes, panels, strict=True):
        _draw(scene, panel)
    return Figure(scenes, ["The first sizes, with a square for each."], _key(panels))


def _sizes_scene(proof: Proof, bare: bool) -> Scene:
    panels, family = list(_panels(proof)), proof.family
    (wide, high), abreast = panels[0].extent, ceil(sqrt(len(panels))) if panels[0].heading else 1
    problem = f"{''.join(board_words(family))}: {tiling_words(family)}"
    title = family.own_words.get("title", problem)
    scene = Scene(max(wide * abreast, _LEAST_WIDTH), 0, _PIXELS, title)
    top = 0.0 if bare else scene.paragraph(0.5, 0.3, title, 0.6, bold=True)
    for at, panel in enumerate(panels):
        _draw(scene, panel, at % abreast * wide, top + at // abreast * high)
    scene.height = top + ceil(len(panels) / abreast) * high
    if not bare:
        scene.height = draw_key(scene, _key(panels), Corner(2, scene.height), 0.55) + 0.4
    return scene


def chart_scene(result: Result, bare: bool = False, mono: bool = False) -> Scene:
    proof = Proof(*facts_of(result))
    scene = map_scene(proof, bare) if proof.family.anywhere else _sizes_scene(proof, bare)
    if mono:
        scene.remove_colour()
    return scene
