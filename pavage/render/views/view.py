"""All that the rest of the renderer needs to know about a kind of board."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, Literal, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.render.drawing import Drawing
from pavage.render.paint import VECTOR_CELLS
from pavage.render.palette import INK, REGION_COLOUR
from pavage.render.phrases import printable
from pavage.render.scene import Corner, Label, Scene, Strokes

LEAST_TEXT_SCALE = 12  # pixels across a cell; with fewer, text in it cannot be read
WALL, GRID_LINE = 0.07, 0.03  # widths, in cells

_TEXT_ROOM = 1.24  # a text's size times its letters, if it is to stay within its cell


class Spots(NamedTuple):
    """Where small things stand, from the middle of their cell."""

    pin: tuple[float, float]
    note: tuple[float, float]
    region: tuple[float, float]  # its name
    anchor: Literal["start", "middle"]  # of those two texts


class View(ABC):
    """A flat board, or one layer of a box. Places are rows of x, y, from its top left corner."""

    drawing: Drawing
    width: float
    height: float
    spots: Spots
    heading = 0.0  # room above its margin, in units of text
    headroom = 0.0  # between the two, for what others write there
    most_outlined = VECTOR_CELLS

    @property
    @abstractmethod
    def cell_count(self) -> int: ...

    @property
    def clear_of_middle(self) -> float:
        """How far from the middle of a cell a bar must start, to leave its text in view."""
        return 0.28 if self.drawing.labels or self.drawing.numbers is not None else 0

    @abstractmethod
    def margin(self, unit: float) -> float:
        """The room that `draw_rim` needs on each side."""

    @abstractmethod
    def middles(self, cells: Ints) -> Any:
        """The places of those of the cells that are in view."""

    @abstractmethod
    def halves(self, links: Ints) -> tuple[Any, Any]:
        """For each end of a link that is in view: its cell's middle, and where the link leaves."""

    @abstractmethod
    def draw_outlined(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        """Each cell in the colour that `paint` indexes, and the outlines of the tiles."""

    @abstractmethod
    def draw_large(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        """The same for more than `most_outlined` cells. The palette ends with the walls' colour."""

    @abstractmethod
    def draw_rim(self, scene: Scene, corner: Corner, unit: float) -> None:
        """What stands in the margin, such as seams and clues."""

    @abstractmethod
    def draw_regions(self, scene: Scene, regions: Ints, corner: Corner) -> None: ...

    @abstractmethod
    def write(self, scene: Scene, texts: dict[int, str], label: Label, corner: Corner) -> None:
        """Each cell's text like `label`, whose place is measured from the cell's middle."""


def fitted(label: Label, text: str) -> float:
    """A long text shrinks to stay within its cell."""
    return min(label.size, round(_TEXT_ROOM / len(text), 3))


def stamp_texts(
    scene: Scene, texts: dict[int, str], cells: Ints, label: Label, corner: Corner, *steps: Any
) -> None:
    """`cells` has the cell at each place. Texts of one size make one stamp."""
    shown = [texts.get(cell, "") for cell in cells.ravel().tolist()] if texts else []
    by_size: dict[float, dict[str, int]] = {}
    for text in filter(None, dict.fromkeys(shown)):
        numbers = by_size.setdefault(fitted(label, text), {})
        numbers[text] = len(numbers) + 1
    for size, numbers in by_size.items():
        chosen = np.array([numbers.get(text, 0) for text in shown]).reshape(1, *cells.shape)
        scene.stamp(label._replace(size=size), chosen, corner, [*map(printable, numbers)], *steps)


def stamp_borders(scene: Scene, sides: Any, borders: Bools, walls: Bools | None, *how: Any) -> None:
    """Of regions. Among tiles they are wide and pale, so that a wall along one still shows."""
    if walls is None:
        scene.stamp(Strokes(sides, INK, 0.11), borders, *how)
    else:
        scene.stamp(Strokes(sides, REGION_COLOUR, 0.19), borders, *how)
        scene.stamp(Strokes(sides, INK, WALL), borders & walls, *how)
