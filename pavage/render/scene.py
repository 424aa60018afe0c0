"""A picture as a list of plain figures, in units of one cell, with y downwards."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from pavage.render.palette import INK, grey
from pavage.render.words import printable

LETTER_WIDTH, BOLD_LETTER_WIDTH = 0.58, 0.68  # on average, as a share of the text's size

_CELL = re.compile(r"\[\d+(, \d+)+\]")  # such as [1, 2], which stays on one line
_NO_BREAK = "\N{NO-BREAK SPACE}"


class Boxes(NamedTuple):
    boxes: Any  # rows of x, y, width, height
    colour: str


class Strokes(NamedTuple):
    segments: Any  # rows of x1, y1, x2, y2
    colour: str
    width: float


class Discs(NamedTuple):
    centres: Any  # rows of x, y
    colour: str
    radius: float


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


Figure = Boxes | Strokes | Discs | Polygon | Label | Raster


class Corner(NamedTuple):
    """Where the top left corner of a board lies in a scene."""

    x: float
    y: float

    def at(self, axis: int, along: float, across: float) -> tuple[float, float]:
        """The point so far along one axis of the board, and so far across it."""
        x, y = (across, along) if axis == 0 else (along, across)
        return self.x + x, self.y + y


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

    def discs(self, centres: Any, colour: str, radius: float) -> None:
        if len(centres):
            self.figures.append(Discs(np.asarray(centres, float), colour, radius))

    def polygon(self, points: Iterable[tuple[float, float]], colour: str) -> None:
        self.figures.append(Polygon(list(points), colour))

    def label(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        if text:
            self.figures.append(Label(x, y, printable(text), size, **style))

    def paragraph(self, x: float, y: float, text: str, size: float, **style: Any) -> float:
        """Text wrapped to the scene's width, from its top at y. Returns its bottom."""
        letter = size * (BOLD_LETTER_WIDTH if style.get("bold") else LETTER_WIDTH)
        letters = (self.width - 2 * x) / letter
        text = _CELL.sub(lambda cell: cell[0].replace(" ", _NO_BREAK), text)
        for line in textwrap.wrap(text, max(int(letters), 10), break_on_hyphens=False):
            line = line.replace(_NO_BREAK, " ")
            self.label(x, y + 0.7 * size, line, size, anchor="start", **style)
            y += 1.4 * size
        return y

    def remove_colour(self) -> None:
        """Turns every figure grey. Pixels are left as they were painted."""
        self.figures = [
            figure if isinstance(figure, Raster) else figure._replace(colour=grey(figure.colour))
            for figure in self.figures
        ]
