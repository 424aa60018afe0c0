"""A picture as a list of plain figures, in units of one cell, with y downwards."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.render.palette import INK, grey
from pavage.render.phrases import printable
from pavage.render.walls import runs

LETTER_WIDTH, BOLD_LETTER_WIDTH = 0.58, 0.68  # on average, as a share of the text's size

_CELL = re.compile(r"\[-?\d+(, -?\d+)+\]")  # such as [1, 2], which stays on one line
_ROUNDING = 2e-3  # lengths that differ by less are equal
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


class Polygons(NamedTuple):
    corners: Any  # by polygon and corner: x, y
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


Shapes = Boxes | Strokes | Discs | Polygons
Figure = Shapes | Label | Raster


class Corner(NamedTuple):
    """Where the top left corner of a board lies in a scene."""

    x: float
    y: float

    def at(self, axis: int, along: float, across: float) -> tuple[float, float]:
        """The point so far along one axis of the board, and so far across it."""
        x, y = (across, along) if axis == 0 else (along, across)
        return self.x + x, self.y + y


class Stamps(NamedTuple):
    """A figure that repeats in rows and columns. Pages keep it so, in a few bits for each cell."""

    figure: Shapes | Label  # as it lies at the first place, measured from `corner`
    chosen: Ints | Bools  # by its shape, row and column: 0 for nothing, or a variant from 1
    corner: Corner
    variants: Sequence[str] = ()  # its colours, or a label's texts; by default just its own
    steps: tuple[float, ...] = (1, 0, 1)  # x to the next column; x and y to the next row

    def _places(self, rows: Ints, columns: Ints) -> Any:
        across, slant, down = self.steps
        return np.column_stack([columns * across + rows * slant, rows * down]) + self.corner

    def _copies(self, shape: Any, wanted: Bools) -> Any:
        """Boxes that fill a step, and strokes that span one, are joined up in runs."""
        across, slant, down = self.steps
        if isinstance(self.figure, Boxes):
            row, first, length = runs(wanted)
            sizes = np.column_stack([length * across, np.full(len(row), shape[3])])
            return np.hstack([self._places(row, first) + shape[:2], sizes])
        if not isinstance(self.figure, Strokes):
            places = self._places(*np.nonzero(wanted))
            return shape + (places[:, None] if isinstance(self.figure, Polygons) else places)
        start, way = shape[:2], shape[2:] - shape[:2]
        if np.allclose(way, (across, 0), atol=_ROUNDING):
            row, column, length = runs(wanted)
        elif np.allclose(way, (slant, down), atol=_ROUNDING):
            column, row, length = runs(wanted.T)
        else:
            row, column = np.nonzero(wanted)
            length = np.ones_like(row)
        starts = self._places(row, column) + start
        return np.hstack([starts, starts + length[:, None] * way])

    def figures(self) -> Iterator[Shapes | Label]:
        figure = self.figure
        if isinstance(figure, Label):
            rows, columns = np.nonzero(self.chosen[0])
            places = (self._places(rows, columns) + figure[:2]).tolist()
            for (x, y), variant in zip(places, self.chosen[0, rows, columns].tolist(), strict=True):
                yield Label(x, y, self.variants[variant - 1], *figure[3:])
            return
        for variant, colour in enumerate(self.variants or [figure.colour], 1):
            if (wanted := self.chosen == variant).any():
                copies = map(self._copies, np.array(figure[0], float), wanted)
                yield type(figure)(np.concatenate(list(copies)), colour, *figure[2:])


class Copies(NamedTuple):
    """A few outlines, each filled and walled at many places. Pages keep it so, in small integers.

    A point is a column and a row, which `steps` turns into x and y as it does for Stamps.
    """

    outlines: Sequence[Sequence[Sequence[int]]]  # by outline and closed path: its points in a row
    places: Ints  # rows of a point, an outline and a colour
    colours: Sequence[str]
    wall: float  # its width
    corner: Corner
    steps: tuple[float, ...]

    def _each_outline(self) -> Iterator[tuple[list[Any], Any, Ints]]:
        """Its closed paths as rows of x, y; and the shift and the colour of each copy."""
        across, slant, down = self.steps
        axes = np.array([(across, 0), (slant, down)])
        for number, outline in enumerate(self.outlines):
            paths = [np.reshape([*path, *path[:2]], (-1, 2)) @ axes for path in outline]
            places = self.places[self.places[:, 2] == number]
            yield paths, (places[:, :2] @ axes + self.corner)[:, None], places[:, 3]

    def walls(self) -> Strokes:
        walls = [
            (np.hstack([path[:-1], path[1:]]) + np.tile(shifts, 2)).reshape(-1, 4)
            for paths, shifts, _ in self._each_outline()
            for path in paths
        ]
        return Strokes(np.vstack(walls), INK, self.wall)

    def figures(self) -> Iterator[Shapes]:
        for paths, shifts, colours in self._each_outline():
            # One polygon goes round every path, and returns to its start after each.
            polygon = np.vstack([points for path in paths for points in (path, paths[0][:1])])
            for colour in np.unique(colours).tolist():
                yield Polygons(polygon[:-1] + shifts[colours == colour], self.colours[colour])
        yield self.walls()


class Lane(NamedTuple):
    """A line of clues beside a board: one for each row (axis 0), or for each column."""

    axis: int
    label: str  # what they count, as `Clues` has it
    first: tuple[float, float]  # the place of its first clue
    last: tuple[float, float]


Part = Figure | Stamps | Copies


@dataclass
class Scene:
    width: float
    height: float
    scale: float = 40.0  # pixels to the unit
    title: str = ""
    is_zoomable: bool = False  # so that no detail is too small for it
    parts: list[Part] = field(default_factory=list)
    lanes: list[Lane] = field(default_factory=list)  # among the parts, for a sheet to label

    @property
    def figures(self) -> list[Figure]:
        """The parts, with each copy of a stamp or an outline in its place."""
        each = ([part] if isinstance(part, Figure) else part.figures() for part in self.parts)
        return [figure for figures in each for figure in figures]

    def can_show(self, least_scale: float) -> bool:
        return self.is_zoomable or self.scale >= least_scale

    def stamp(self, figure: Shapes | Label, chosen: Ints | Bools, *how: Any) -> None:
        """`how` has the other fields of Stamps."""
        self.parts.append(Stamps(figure, chosen, *how))

    def boxes(self, boxes: Any, colour: str) -> None:
        if len(boxes):
            self.parts.append(Boxes(np.asarray(boxes, float), colour))

    def strokes(self, segments: Any, colour: str = INK, width: float = 0.07) -> None:
        if len(segments):
            self.parts.append(Strokes(np.asarray(segments, float), colour, width))

    def discs(self, centres: Any, colour: str, radius: float) -> None:
        if len(centres):
            self.parts.append(Discs(np.asarray(centres, float), colour, radius))

    def polygons(self, corners: Any, colour: str) -> None:
        if len(corners):
            self.parts.append(Polygons(np.asarray(corners, float), colour))

    def outlines(self, corners: Any, colour: str, width: float) -> None:
        """Of polygons."""
        self.strokes(np.dstack([corners, np.roll(corners, 1, 1)]).reshape(-1, 4), colour, width)

    def label(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        if text:
            self.parts.append(Label(x, y, printable(text), size, **style))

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
        self.parts = [
            figure if isinstance(figure, Raster) else figure._replace(colour=grey(figure.colour))
            for figure in self.figures
        ]
