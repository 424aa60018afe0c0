"""A graph: discs for its vertices, lines for its edges, and bands for the dominoes on them."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput
from pavage.render.drawing import Drawing
from pavage.render.palette import EDGE, INK, PAPER
from pavage.render.scene import LETTER_WIDTH, Corner, Label, Scene
from pavage.render.views.graph_layout import MOST_REFINED, graph_layout
from pavage.render.views.view import LEAST_TEXT_SCALE, Spots, View, fitted

MOST_VERTICES, MOST_EDGES = 50_000, 200_000

_RADIUS, _BAND = 0.36, 0.26  # of a vertex, and the width of a domino between its two
_RIM, _NAME_SIZE = 0.05, 0.3
_LETTERS_INSIDE, _MOST_LETTERS = 3, 24  # of a name; a longer one stands outside, or is cut short
_DIRECTIONS = np.exp(2j * np.pi * np.array([2, 6, 0, 4, 1, 3, 5, 7]) / 8)  # for it, best first


class GraphView(View):
    spots = Spots(pin=(0.36, -0.36), note=(1, 0), region=(1, 0), anchor="start")
    most_outlined = MOST_REFINED

    def __init__(self, drawing: Drawing) -> None:
        graph = drawing.board.spec.graph
        assert graph
        if len(graph.vertices) > MOST_VERTICES or len(graph.edges) > MOST_EDGES:
            raise BadInput(
                f"this graph is too large to draw; the limit is {MOST_VERTICES:,} vertices "
                f"and {MOST_EDGES:,} edges"
            )
        self.drawing, self.edges = drawing, graph.edges
        self._lines = Counter[int]()  # of text outside each vertex, so far
        self.names = [
            name if len(name) <= _MOST_LETTERS else name[: _MOST_LETTERS - 1] + "…"
            for name in map(str, graph.vertices)
        ]
        longest = max(map(len, self.names))
        has_letters = bool(drawing.tiles) and len(drawing.board.spec.pieces) > 1
        self.names_are_inside = longest <= _LETTERS_INSIDE and not (drawing.labels or has_letters)
        self.name_room = 0 if self.names_are_inside else LETTER_WIDTH * _NAME_SIZE * longest
        spread = 1 + self.name_room / 4
        self.places = spread * graph_layout(len(self.names), graph.edges) + _RADIUS
        self.width, self.height = (self.places.max(axis=0) + _RADIUS).tolist()

    @property
    def cell_count(self) -> int:
        return len(self.names)

    @property
    def clear_of_middle(self) -> float:
        return _RADIUS + 0.1

    def margin(self, unit: float) -> float:
        has_notes = bool(self.drawing.corner_labels or self.drawing.region_names)
        return 0.5 * unit + max(0.8 * self.name_room, 0.8 * has_notes)

    def middles(self, cells: Ints) -> Any:
        return self.places[cells]

    def halves(self, links: Ints) -> tuple[Any, Any]:
        ends = self.places[self.edges[links].T]
        return np.vstack(ends), np.vstack([ends.mean(axis=0)] * 2)

    def write(self, scene: Scene, texts: dict[int, str], label: Label, corner: Corner) -> None:
        """Only a text that belongs in the middle of its cell goes inside the vertex."""
        if label[:2] != (0, 0):
            self._write_outside(scene, texts, label, corner)
            return
        for cell, text in texts.items():
            x, y = (self.places[cell] + corner).tolist()
            colour = label.colour if self.drawing.board.free[cell] else PAPER
            scene.label(x, y, text, 0.75 * fitted(label, text or " "), colour=colour)

    def _write_outside(
        self, scene: Scene, texts: dict[int, str], label: Label, corner: Corner
    ) -> None:
        for cell, text in texts.items():
            way, (x, y) = complex(self._clearest_ways[cell]), (self.places[cell] + corner).tolist()
            stacked = 1.1 * _NAME_SIZE * self._lines[cell] * (-1 if way.imag < -0.1 else 1)
            self._lines[cell] += 1
            x, y = x + (_RADIUS + 0.12) * way.real, y + (_RADIUS + 0.25) * way.imag + stacked
            anchor = "middle" if abs(way.real) < 0.1 else "start" if way.real > 0 else "end"
            scene.label(x, y, text, label.size, colour=label.colour, anchor=anchor)

    @cached_property
    def _clearest_ways(self) -> Any:
        """For each vertex, the direction that is furthest from those of its edges."""
        points, ends = self.places @ (1, 1j), np.vstack([self.edges, self.edges[:, ::-1]])
        angles = abs(np.angle((points[ends] @ (-1, 1))[:, None] / _DIRECTIONS))
        nearest = np.full((len(points), len(_DIRECTIONS)), np.pi / 2)
        np.minimum.at(nearest, ends[:, 0], angles)
        return _DIRECTIONS[nearest.round(2).argmax(axis=1)]

    def draw_large(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        places, tiles = self.places + corner, self.drawing.tiles
        scene.strokes(places[self.edges].reshape(-1, 4), EDGE, _RIM)
        ends = tiles.cells if tiles else self.edges[:0]
        bands = places[ends].reshape(-1, 4)
        scene.strokes(bands, INK, _BAND + 2 * _RIM)
        scene.discs(places, INK, _RADIUS + _RIM / 2)
        for index in np.unique(paint).tolist():
            if not self.drawing.fills:  # which would not tell the colour of a band
                scene.strokes(bands[paint[ends[:, 0]] == index], palette[index], _BAND)
            scene.discs(places[paint == index], palette[index], _RADIUS - _RIM / 2)

    def draw_outlined(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        self.draw_large(scene, paint, palette, corner)
        if scene.can_show(LEAST_TEXT_SCALE):
            write = self.write if self.names_are_inside else self._write_outside
            size = 0.48 if self.names_are_inside else _NAME_SIZE
            write(scene, dict(enumerate(self.names)), Label(0, 0, "", size), corner)

    def draw_rim(self, scene: Scene, corner: Corner, unit: float) -> None:
        """Nothing stands round a graph."""

    def draw_regions(self, scene: Scene, regions: Ints, corner: Corner) -> None:
        """They have no borders, so every vertex shows the name of its region."""
