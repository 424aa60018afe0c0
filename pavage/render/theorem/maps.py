"""Which places of the holes leave a tiling, as pictures and as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.words.phrases import size_words
from pavage.questions.classify.words.places.examples import Map, maps_of
from pavage.questions.classify.words.places.family_index import ABSENT
from pavage.questions.classify.words.subject import board_words, tiling_words
from pavage.render.annotations import draw_crosses, draw_rings
from pavage.render.drawing import KeyEntry
from pavage.render.legends import draw_key
from pavage.render.palette import BLUES, FAINT, GRID, HOLE_COLOUR, INK, PALE, PAPER, RED
from pavage.render.scene import BOLD_LETTER_WIDTH, Corner, Scene
from pavage.render.theorem.blocks import Block, Figure
from pavage.render.theorem.lemmas import Proof
from pavage.spec.families import Family

_PIXELS = 22  # across a cell
_LEAST_WIDTH, _USUAL_WIDTH = 22, 33  # of a picture, in cells
_NAME_SIZE, _LEFT, _TOP, _SPACE = 0.55, 1.2, 1.9, 0.7  # in cells
_TEXT_SIDE = 20  # of the largest board that is shown as text
_FILLS = {SOLVED: BLUES[1], IMPOSSIBLE: PAPER, UNKNOWN: PALE, ABSENT: HOLE_COLOUR}
_SIGNS = {SOLVED: "o", IMPOSSIBLE: ".", UNKNOWN: "?"}
_MEANINGS = {SOLVED: "leaves a tiling", IMPOSSIBLE: "leaves none", UNKNOWN: "is left open"}


class _Panel(NamedTuple):
    """One layer of a map."""

    name: str
    codes: Ints

    @property
    def width(self) -> float:
        of_name = BOLD_LETTER_WIDTH * _NAME_SIZE * len(self.name)
        return _LEFT + max(int(self.codes.shape[1]), of_name) + _SPACE

    @property
    def height(self) -> float:
        return _TOP + len(self.codes) + _SPACE

    def draw(self, scene: Scene, x: float, y: float) -> None:
        corner, (rows, columns) = Corner(x + _LEFT, y + _TOP), self.codes.shape
        scene.label(corner.x, y + 0.5, self.name, _NAME_SIZE, anchor="start", bold=True)
        cells = {code: np.argwhere(self.codes == code)[:, ::-1] + corner for code in _FILLS}
        for code, colour in _FILLS.items():
            scene.boxes(np.hstack([cells[code], np.ones_like(cells[code])]), colour)
        for axis, (side, length) in enumerate(((rows, columns), (columns, rows))):
            lines = [
                [*corner.at(axis, at, 0), *corner.at(axis, at, length)] for at in range(side + 1)
            ]
            scene.strokes(lines, GRID, 0.05)
            for at in range(side):
                scene.label(*corner.at(axis, at + 0.5, -0.5), str(at + 1), 0.5, colour=FAINT)
        frame = np.array([[(0, 0), (columns, 0), (columns, rows), (0, rows)]]) + corner
        scene.outlines(frame, INK, 0.06)
        scene.discs(cells[SOLVED] + 0.5, INK, 0.2)
        draw_crosses(scene, cells[IMPOSSIBLE] + 0.5, 0.12)
        draw_rings(scene, cells[UNKNOWN] + 0.5, 0.3)


def _panels(each: Map) -> Iterator[_Panel]:
    name = size_words(each.size) + " (part)" * (each.codes.shape != each.size)
    if len(each.size) == 2:
        yield _Panel(name, each.codes)
    else:
        for layer in range(each.codes.shape[2]):
            yield _Panel(f"{name}, layer {layer + 1}", each.codes[..., layer])


def _key(family: Family, maps: Sequence[Map]) -> list[KeyEntry]:
    hole = "a hole here" if family.anywhere == 1 else "a second hole here"
    entries = {
        ABSENT: KeyEntry("fill", "the first hole", (HOLE_COLOUR,)),
        SOLVED: KeyEntry("pin", f"{hole} {_MEANINGS[SOLVED]}", (INK,)),
        IMPOSSIBLE: KeyEntry("cross", f"{hole} {_MEANINGS[IMPOSSIBLE]}", (RED,)),
        UNKNOWN: KeyEntry("ring", f"{hole} {_MEANINGS[UNKNOWN]}", (INK,)),
    }
    return [entry for code, entry in entries.items() if any(code in each.codes for each in maps)]


def _by_size(maps: Sequence[Map]) -> list[list[_Panel]]:
    groups = (group for _, group in groupby(maps, lambda each: each.size))
    return [[panel for each in group for panel in _panels(each)] for group in groups]


def map_blocks(proof: Proof) -> Iterator[Block]:
    """They follow the theorem in a written proof."""
    maps, scenes = maps_of(proof.family, proof.facts), []
    for panel in (panel for each in maps for panel in _panels(each)):
        scenes.append(Scene(panel.width, panel.height, _PIXELS, panel.name))
        panel.draw(scenes[-1], 0, 0)
    boards = " on some typical boards" * any(each.is_typical for each in maps)
    boards += " and some exceptions" * (bool(boards) and not all(each.is_typical for each in maps))
    yield Figure(scenes, [f"The places that work{boards}."], _key(proof.family, maps))


def map_scene(proof: Proof, bare: bool = False) -> Scene:
    """What `--picture` and `draw` show, with its title and key unless it is `bare`."""
    family = proof.family
    groups = _by_size(maps := maps_of(family, proof.facts))
    widths = [panel.width for group in groups for panel in group]
    problem = f"{''.join(board_words(family))}: {tiling_words(family)}"
    title = family.own_words.get("title", problem)
    width = max(min(sum(widths), _USUAL_WIDTH), *widths, 0 if bare else _LEAST_WIDTH)
    scene = Scene(width, 0, _PIXELS, title)
    x, top = 0.0, 0.2 if bare else scene.paragraph(_LEFT, 0.3, title, 0.65, bold=True) + 0.4
    for group in groups:
        needs = [sum(panel.width for panel in group), *(panel.width for panel in group[1:])]
        for panel, need in zip(group, needs, strict=True):  # a size starts where all of it fits
            if x and x + need > width + 0.01:
                x, top = 0, scene.height
            panel.draw(scene, x, top)
            x, scene.height = x + panel.width, max(scene.height, top + panel.height)
    if not bare:
        scene.height = draw_key(scene, _key(family, maps), Corner(_LEFT, scene.height), 0.58) + 0.4
    return scene


def map_lines(family: Family, facts: Sequence[Fact]) -> Iterator[str]:
    """The maps of small exceptional boards with one hole, as text."""
    maps = [each for each in maps_of(family, facts) if each.is_mixed and not each.is_typical]
    maps = [each for each in maps if max(each.size) <= _TEXT_SIDE]
    for name, codes in (panel for each in maps for panel in _panels(each)):
        width = len(str(max(codes.shape))) + 1
        rows = [["", *map(str, range(1, codes.shape[1] + 1))]]
        rows += [[str(at), *map(_SIGNS.__getitem__, row)] for at, row in enumerate(codes, 1)]
        yield from ("", name, *("".join(word.rjust(width) for word in row) for row in rows))
    if used := [code for code in _SIGNS if any(code in each.codes for each in maps)]:
        yield "A hole at " + "; at ".join(f"“{_SIGNS[c]}” {_MEANINGS[c]}" for c in used) + "."
