"""A solved box in three dimensions, as steps that add one piece at a time."""

from __future__ import annotations

from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Tiles
from pavage.render.assembly import lowest_layers, steps_of
from pavage.render.drawing import Drawing
from pavage.render.paint import tile_colours
from pavage.render.palette import EDGE, FAINT, FREE, GRID, INK, PAPER, blend, vivid
from pavage.render.scene import BOLD_LETTER_WIDTH, Corner, Scene
from pavage.render.solids import NOTHING, Solid, draw_solid, extent, on_paper, sight_of

MOST_TILES, MOST_CELLS, LONGEST_SIDE = 5_000, 1_500_000, 200  # of a box that is drawn so
MAY_NOT_SLIDE = (
    "The steps show where the pieces end up. They may not slide in so: real pieces may need "
    "another order, or lock each other out."
)

# Lengths are in the picture's units of text.
_BOX_SIDE, _LARGEST_CUBE = 3.9, 0.9  # the first is the mean of a box's width and height on paper
_ONE_VIEW_SIDE = 12.0  # likewise, where a step adds many tiles
_TEXT, _GAP, _INDENT = 0.28, 0.55, 0.5
_THIN, _WALL, _BOLD = 0.012, 0.022, 0.045
_ALONE = 0.5  # the scale of the piece that stands beside its step
_LEAST_RULED_CUBE = 0.12  # smaller cubes get no lines between them
_MOST_RULED_CELLS = 500  # in a larger box only the new piece has them
_MONO_NEW, _MONO_OLD = "#909090", "#f0f0f0"


class _Step(NamedTuple):
    tiles: list[int]
    filled: Bools  # the cells that it adds
    lines: list[str]  # above its picture
    alone: Bools | None  # the piece in a box of its own, unless words say how it lies


def _cropped(filled: Bools) -> Bools:
    cubes = np.argwhere(filled)
    return filled[tuple(map(slice, cubes.min(axis=0), cubes.max(axis=0) + 1))]


def _step(number: int, added: list[int], tiles: Tiles, owner: Ints, is_single: bool) -> _Step:
    filled = np.isin(owner, added)
    if len(added) == len(tiles) > 1:
        return _Step(added, filled, [], None)
    if not is_single:
        layers = lowest_layers(owner)[added] + 1
        low, high = layers.min(), layers.max()
        where = f"layer {low}" if low == high else f"layers {low} to {high}"
        return _Step(added, filled, [f"{number}. From {where}"], None)
    lines = [f"{number}. {tiles.board.spec.pieces[tiles.piece[added[0]]].name}"]
    if (alone := _cropped(filled)).all():
        deep, wide, high = alone.shape
        return _Step(added, filled, [*lines, f"{wide} wide, {deep} deep, {high} high"], None)
    return _Step(added, filled, lines, alone)


def is_built_in_steps(drawing: Drawing) -> bool:
    """Whether it has a box with tiles, of a kind that someone could hold."""
    spec = drawing.board.spec
    return len(spec.size) == 3 and not spec.surface.glued and bool(drawing.tiles)


def is_too_large(drawing: Drawing) -> bool:
    board, tiles = drawing.board, len(drawing.tiles or ())
    return tiles > MOST_TILES or board.cells > MOST_CELLS or max(board.size) > LONGEST_SIDE


class Steps:
    """Lengths are in the scene's units; `unit` is that of its text."""

    def __init__(self, drawing: Drawing, unit: float, mono: bool) -> None:
        assert drawing.tiles
        tiles, self.unit, self.drawing = drawing.tiles, unit, drawing
        self.owner = tiles.owner().reshape(drawing.board.size)
        order = steps_of(self.owner)
        self.is_single = len(order) == len(tiles)
        self.steps = [
            _step(number, added, tiles, self.owner, self.is_single)
            for number, added in enumerate(order, 1)
        ]
        index, palette = tile_colours(Drawing(drawing.board), tiles)
        new = [_MONO_NEW if mono else vivid(colour) for colour in palette]
        old = [_MONO_OLD if mono else blend(colour, PAPER, 0.68) for colour in palette]
        self.new_colours, self.old_colours = ([each[at] for at in index] for each in (new, old))

        wide, high = extent(self.owner.shape)
        side = _BOX_SIDE if self.is_single else max(_ONE_VIEW_SIDE / sqrt(len(order)), 6)
        self.cube = unit * min(_LARGEST_CUBE, side / sqrt(wide * high))
        lone = [extent(step.alone.shape)[0] for step in self.steps if step.alone is not None]
        self.beside = _ALONE * self.cube * max(lone, default=0) + 0.15 * unit * bool(lone)
        letters = max((len(line) for step in self.steps for line in step.lines), default=0)
        words = BOLD_LETTER_WIDTH * _TEXT * unit * min(letters, 24)
        self.slot = max(self.beside + wide * self.cube, words) + _GAP * unit
        self.heading = 1.4 * _TEXT * unit * max(len(step.lines) for step in self.steps)
        self.row = self.heading + high * self.cube + (_GAP + 0.1) * unit

    @property
    def least_width(self) -> float:
        """With which the steps make a block that is not much higher than wide."""
        abreast = min(ceil(sqrt(len(self.steps) * self.row / self.slot)), len(self.steps))
        return abreast * self.slot + 2 * _INDENT * self.unit

    def _explanation(self) -> str:
        sentences = ["Layer 1 is at the bottom, and the top row of each layer is at the back."]
        if self.is_single:
            sentences.append("Each step adds the piece with the bold outline.")
        elif len(self.steps) > 1:
            sentences.append("Each step adds all the pieces that start in some layers.")
        if (self.owner < 0).any():
            sentences.append("Holes and empty cells are left open.")
        sentences += ["This is the solution on the left."] * bool(self.drawing.beside)
        return " ".join(sentences)

    def _draw_corner_of_box(self, scene: Scene, corner: Corner) -> None:
        """The floor and the two far walls, by which to tell where a piece lies."""
        size = self.owner.shape
        square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])
        walls = np.array([np.roll(square, turn, axis=1) * size for turn in range(3)])
        walls = on_paper(walls, size) * self.cube + corner
        scene.polygons(walls[:1], FREE)
        if self.cube >= _LEAST_RULED_CUBE * self.unit:
            ways = np.eye(3)
            lines = [
                (at * ways[axis], at * ways[axis] + size[along] * ways[along])
                for axis in range(3)
                for along in range(3)
                for at in range(1, size[axis])
                if along != axis
            ]
            ends = on_paper(np.reshape(lines, (-1, 2, 3)), size) * self.cube + corner
            scene.strokes(ends.reshape(-1, 4), GRID, _THIN * self.unit)
        scene.outlines(walls, EDGE, _THIN * self.unit)

    def _draw_box(self, scene: Scene, step: _Step, sight: Ints, own: Ints, corner: Corner) -> bool:
        """`own` is the sight of the new tiles alone. Returns whether it has dashes."""
        self._draw_corner_of_box(scene, corner)
        solid, unit = Solid(sight, self.owner, corner, self.cube), self.unit
        colours = list(self.old_colours)
        for tile in step.tiles:
            colours[tile] = self.new_colours[tile]
        solid.fill(scene, colours)
        is_new = (sight == own) & (own >= 0)
        if self.is_single and self.cube >= _LEAST_RULED_CUBE * unit:
            if self.owner.size <= _MOST_RULED_CELLS:
                scene.strokes(solid.edges(solid.squares), GRID, _THIN * unit)
            scene.strokes(solid.edges(np.where(is_new, solid.squares, NOTHING)), INK, _THIN * unit)
        scene.strokes(solid.edges(solid.faces), FAINT, _WALL * unit)
        width = (_BOLD if self.is_single else _WALL) * unit
        scene.strokes(solid.edges(np.where(is_new, solid.faces, NOTHING)), INK, width)
        hidden = (own >= 0) & ~is_new
        if has_dashes := self.is_single and bool(hidden.any()):
            dashes = Solid(own, self.owner, corner, self.cube).dashes(hidden)
            scene.strokes(dashes, INK, _WALL * unit)
        return has_dashes

    def _draw_words(self, scene: Scene, step: _Step, corner: Corner) -> None:
        size = _TEXT * self.unit
        for rank, line in enumerate(step.lines):
            fitted = min(size, (self.slot - size) / (BOLD_LETTER_WIDTH * len(line)))
            y = corner.y + (0.7 + 1.4 * rank) * size
            scene.label(corner.x, y, line, fitted, anchor="start", bold=not rank)

    def draw(self, scene: Scene, top: float) -> float:
        """Returns the bottom."""
        indent, size = _INDENT * self.unit, _TEXT * self.unit
        heading = "Step by step" if len(self.steps) > 1 else "In three dimensions"
        top = scene.paragraph(indent, top, heading, 0.32 * self.unit, bold=True)
        top = scene.paragraph(indent, top, self._explanation(), size) + size
        abreast = max(int((scene.width - 2 * indent) / self.slot + 1e-6), 1)
        sight, has_dashes = np.array(NOTHING), False
        for at, step in enumerate(self.steps):
            x, y = indent + at % abreast * self.slot, top + at // abreast * self.row
            self._draw_words(scene, step, Corner(x, y))
            y += self.heading + 0.1 * self.unit
            if step.alone is not None:
                colour = self.new_colours[step.tiles[0]]
                cube, wall = _ALONE * self.cube, _WALL * self.unit
                draw_solid(scene, step.alone, Corner(x, y), cube, colour, wall)
            sight = np.maximum(sight, own := sight_of(step.filled))
            has_dashes |= self._draw_box(scene, step, sight, own, Corner(x + self.beside, y))
        notes = ["Dashes are edges of the new piece that others hide."] * has_dashes
        notes.append(MAY_NOT_SLIDE if len(self.steps) > 1 else "Real pieces may not slide in so.")
        bottom = top + ceil(len(self.steps) / abreast) * self.row - size
        return scene.paragraph(indent, bottom, " ".join(notes), size)
