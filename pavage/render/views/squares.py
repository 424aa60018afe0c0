"""One layer of a square board: its cells, tiles, glued edges, grid lines and clues."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.render import portraits
from pavage.render.drawing import Drawing
from pavage.render.paint import VECTOR_CELLS
from pavage.render.palette import GRID, INK, PAPER, SEAM_COLOURS, channels
from pavage.render.scene import Boxes, Corner, Label, Polygons, Raster, Scene, Strokes
from pavage.render.views import rims
from pavage.render.views.view import (
    GRID_LINE,
    LEAST_TEXT_SCALE,
    WALL,
    Spots,
    View,
    stamp_borders,
    stamp_texts,
)
from pavage.render.walls import EMPTY, Layer, blocks, borders
from pavage.spec.cells import column_name

FEW_TILES = 2_000  # a large board with no more tiles than this needs no pixels

_CELL = Boxes(((0, 0, 1, 1),), PAPER)
_SIDES = ((0, 0, 1, 0), (0, 0, 0, 1))  # the top and the left of a cell, as in `borders`
_ARROWHEADS = (  # to the layer before, and to the next
    ((0.08, 0.5), (0.23, 0.38), (0.23, 0.62)),
    ((0.92, 0.5), (0.77, 0.38), (0.77, 0.62)),
)
_STUB = ((0, 0.12), (0.55, 0.2), (0.55, 0.8), (0, 0.88))  # corners: off the edge, and along it
_STUBS = [  # by axis, before the first cell and after the last
    [[[(along, way * off), (way * off, along)][axis] for off, along in _STUB] for way in (-1, 1)]
    for axis in (0, 1)
]
_STUB_LABELS = [Label(*at, "", 0.32, PAPER, bold=True) for at in ((0.5, -0.28), (-0.28, 0.5))]
_IS_OWN_EDGE = (np.eye(2, dtype=bool)[:, :, None], np.eye(2, dtype=bool)[:, None])  # of each stub
_LEAST_WALLED_DOTS = 6  # pixels across a cell; with fewer, walls would hide the colours
_BORDER_PIXELS = 1.2  # the least width of a wall that shows well
_LEAST_BORDERED_WIDTH, _LEAST_BORDERED_AREA = 3, 72  # in pixels, of a tile that has room for one


class SquareView(View):
    spots = Spots(pin=(0.29, -0.29), note=(-0.36, -0.24), region=(-0.36, 0.26), anchor="start")

    def __init__(self, drawing: Drawing, layer: Layer, number: int) -> None:
        self.drawing, self.layer, self.number = drawing, layer, number
        self.height, self.width = layer.cells.shape
        self.glued = drawing.board.spec.surface.glued
        self.in_box = len(drawing.board.size) == 3
        self.heading = 0.4 * self.in_box  # for "layer 1"

    @property
    def cell_count(self) -> int:
        return self.layer.cells.size

    def margin(self, unit: float) -> float:
        edge = 1.4 if self.glued else 0.8 if self.drawing.lines else 0.5
        return edge * unit + rims.clue_room(self.drawing)

    def middles(self, cells: Ints) -> Any:
        return np.argwhere(np.isin(self.layer.cells, cells))[:, ::-1] + 0.5

    def halves(self, links: Ints) -> tuple[Any, Any]:
        board, middles, sides = self.drawing.board, [], []
        axes, starts = np.divmod(links, board.cells)
        for axis, way in enumerate(np.array([(0, 0.5), (0.5, 0), (0, 0)])):  # x and y
            for cells, sign in ((starts, 1), (board.link_end[links], -1)):
                middles.append(self.middles(cells[axes == axis]))
                sides.append(middles[-1] + sign * way)
        return np.vstack(middles), np.vstack(sides)

    def write(self, scene: Scene, texts: dict[int, str], label: Label, corner: Corner) -> None:
        label = label._replace(x=round(label.x + 0.5, 3), y=round(label.y + 0.5, 3))
        stamp_texts(scene, texts, self.layer.cells, label, corner)

    def draw_outlined(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        layer = self.layer
        scene.stamp(_CELL, paint[layer.cells[None]], corner, palette[1:])
        if np.count_nonzero(empty := layer.owner == EMPTY):
            grid = np.zeros((2, *empty.shape), bool)
            grid[0, 1:], grid[1, :, 1:] = empty[:-1], empty[:, :-1]
            scene.stamp(Strokes(_SIDES, GRID, GRID_LINE), grid, corner)
        scene.stamp(Strokes(_SIDES, INK, WALL), layer.walls(), corner)
        self._draw_large_borders(scene, corner)
        if portraits.is_portrait(self.drawing):
            portraits.draw_pips(scene, self.drawing, layer, corner)
        if self.in_box and scene.can_show(LEAST_TEXT_SCALE):
            joins = np.stack([layer.behind[2], layer.ahead[2]])
            scene.stamp(Polygons(_ARROWHEADS, INK), joins, corner)

    def draw_large(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        """A few large tiles are drawn as rectangles and borders, and anything else as pixels."""
        paint, tiles = paint[self.layer.cells], self.drawing.tiles
        if tiles and len(tiles) <= FEW_TILES and not self.drawing.fills:
            boxes, colours = blocks(paint)
            if len(boxes) <= VECTOR_CELLS:
                for index in np.unique(colours[colours > 0]).tolist():
                    scene.boxes(boxes[colours == index] + (*corner, 0, 0), palette[index])
                width = max(WALL, _BORDER_PIXELS / scene.scale)
                scene.stamp(Strokes(_SIDES, INK, width), self.layer.walls(), corner)
                return
        dots = max(int(scene.scale), 1)
        pixels = paint.astype(np.int16).repeat(dots, 0).repeat(dots, 1)
        if dots >= _LEAST_WALLED_DOTS:
            level, upright = self.layer.walls()[:, :-1, :-1]
            pixels[::dots][level.repeat(dots, 1)] = len(palette) - 1
            pixels[:, ::dots][upright.repeat(dots, 0)] = len(palette) - 1
        colours = np.array([channels(colour) for colour in palette], np.uint8)
        scene.parts.append(Raster((*corner, self.width, self.height), colours[pixels]))
        if dots < _LEAST_WALLED_DOTS:
            self._draw_large_borders(scene, corner)

    def _draw_large_borders(self, scene: Scene, corner: Corner) -> None:
        """Where cells are too small for their walls to show, tiles that have room get borders."""
        owner, tiles, pixel = self.layer.owner, self.drawing.tiles, 1 / scene.scale
        if pixel <= WALL or not tiles or self.drawing.board.spec.dominoes_only:
            return
        extent = self.drawing.board.forms.extent[:, :2]
        has_room = extent.min(axis=1) >= _LEAST_BORDERED_WIDTH * pixel
        has_room &= extent.prod(axis=1) >= _LEAST_BORDERED_AREA * pixel**2
        if has_room.any():
            bordered = np.pad((owner >= 0) & has_room[tiles.form][owner.clip(0)], 1)
            beside = np.stack([bordered[:-1, 1:], bordered[1:, :-1]]) | bordered[1:, 1:]
            wall = Strokes(_SIDES, INK, _BORDER_PIXELS * pixel)
            scene.stamp(wall, self.layer.walls() & beside, corner)

    def draw_regions(self, scene: Scene, regions: Ints, corner: Corner) -> None:
        walls = self.layer.walls() if self.drawing.tiles else None
        stamp_borders(scene, _SIDES, borders(regions[self.layer.cells], -1), walls, corner)

    def draw_rim(self, scene: Scene, corner: Corner, unit: float) -> None:
        if self.glued:
            self._draw_seams(scene, corner, unit)
        if self.drawing.lines:
            self._draw_grid_lines(scene, corner, unit)
        for axis in (0, 1) if self.drawing.clues else ():
            is_glued = 1 - axis in self.glued
            for clues, away in rims.stacked_clues(scene, self.drawing, axis, is_glued * unit):
                middles = {at: corner.at(axis, at + 0.5, -away) for at in range(len(clues.texts))}
                rims.draw_lane(scene, clues, middles)
        if self.in_box:
            above = corner.at(0, 0.1 * unit - self.margin(unit) - self.headroom, self.width / 2)
            scene.label(*above, f"layer {self.number}", (0.48 if self.headroom else 0.32) * unit)

    def _draw_seams(self, scene: Scene, corner: Corner, unit: float) -> None:
        surface, size, numbered = self.drawing.board.spec.surface, self.layer.cells.shape, 0
        for axis in reversed(surface.glued):
            depth, length, gap = size[axis], size[1 - axis], rims.SEAM_GAP * unit
            ends = (0, length) if axis == 0 else (length, 0)
            far_ends = ends[::-1] if axis in surface.twisted else ends
            lines = [
                corner.at(axis, side, start) + corner.at(axis, side, end)
                for side, (start, end) in ((-gap, ends), (depth + gap, far_ends))
            ]
            rims.draw_seam(scene, self.drawing, axis, lines, unit)
            if self.drawing.tiles and scene.can_show(rims.LEAST_TAB_SCALE):
                numbered += self._draw_stubs(scene, axis, numbered + 1, corner)

    def _draw_stubs(self, scene: Scene, axis: int, first: int, corner: Corner) -> int:
        """Both parts of a wrapped tile get one, with the same number. Returns how many tiles."""
        leaves, depth = self.layer.ahead[axis].take(-1, axis), self.layer.cells.shape[axis]
        if not (count := int(np.count_nonzero(leaves))):
            return 0
        numbers = leaves.cumsum() * leaves
        surface = self.drawing.board.spec.surface
        entering = numbers[::-1] if axis in surface.twisted else numbers
        chosen = np.array([[np.roll(entering, surface.shear if axis == 0 else 0), numbers]])
        chosen = chosen.swapaxes(1, 2) if axis else chosen  # its places are on the two edges
        on_edge = np.logical_and(chosen, _IS_OWN_EDGE[axis])
        steps = (depth, 0, 1) if axis else (1, 0, depth)
        scene.stamp(Polygons(_STUBS[axis], SEAM_COLOURS[axis]), on_edge, corner, (), steps)
        steps = (depth + 0.56, 0, 1) if axis else (1, 0, depth + 0.56)
        texts = list(map(str, range(first, first + count)))
        scene.stamp(_STUB_LABELS[axis], chosen, corner, texts, steps)
        return count

    def _draw_grid_lines(self, scene: Scene, corner: Corner, unit: float) -> None:
        """A line that shows twice has its text once, and the same letter at both places."""
        drawing, twins, ends_by_colour = self.drawing, 0, defaultdict(list)
        for line, (text, colour) in drawing.lines.items():
            axis, positions = drawing.line_positions(line)
            if axis == 2:  # a plane between the layers of a box
                continue
            length = drawing.board.size[1 - axis]
            for at in positions:
                ends = corner.at(axis, at, 0) + corner.at(axis, at, length + 0.15)
                ends_by_colour[colour].append(ends)
            if not scene.can_show(LEAST_TEXT_SCALE):
                continue
            end = corner.at(axis, positions[0], length + 0.42)
            scene.label(*end, text, 0.42, colour=colour, bold=True)
            twins += len(positions) > 1
            for at in positions if len(positions) > 1 else ():
                scene.label(*corner.at(axis, at, -0.36), column_name(twins).upper(), 0.34)
        for colour, lines in ends_by_colour.items():
            scene.strokes(lines, colour, 0.08 if len(drawing.lines) > 1 else 0.1 * unit)
