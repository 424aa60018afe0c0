"""A picture as a list of plain figures, in units of one cell, with y downwards."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from pavage.render.words import printable

INK = "#22303c"


class Boxes(NamedTuple):
    boxes: Any  # rows of x, y, width, height
    colour: str


class Strokes(NamedTuple):
    segments: Any  # rows of x1, y1, x2, y2
    colour: str
    width: float


class Polygon(NamedTuple):
    points: list[tuple[float, float]]
    colour: str


class Label(NamedTuple):
    x: float
    y: float  # of the middle of the text
    text: str
    size: float
    colour: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    bold: bool = False


class Raster(NamedTuple):
    box: tuple[float, float, float, float]
    pixels: Any  # rows, columns, RGB


Figure = Boxes | Strokes | Polygon | Label | Raster


@dataclass
class Scene:
    width: float
    height: float
    scale: float = 40.0  # pixels to the unit
    title: str = ""
    figures: list[Figure] = field(default_factory=list)

    def boxes(self, boxes: Any, colour: str) -> None:
        if len(boxes):
            self.figures.append(Boxes(np.asarray(boxes, float), colour))

    def strokes(self, segments: Any, colour: str = INK, width: float = 0.07) -> None:
        if len(segments):
            self.figures.append(Strokes(np.asarray(segments, float), colour, width))

    def label(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        if text:
            self.figures.append(Label(x, y, printable(text), size, **style))

    def paragraph(self, x: float, y: float, text: str, size: float, **style: Any) -> float:
        """Text wrapped to the scene's width, from its top at y. Returns its bottom."""
        letters = (self.width - 2 * x) / size / (0.68 if style.get("bold") else 0.58)
        for line in textwrap.wrap(text, max(int(letters), 10), max_lines=14):
            self.label(x, y + 0.7 * size, line, size, anchor="start", **style)
            y += 1.4 * size
        return y
