"""What is drawn over the tiles of one layer: regions, marked links, cells and lines, and clues."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.models.overlays import Clues
from pavage.render.drawing import Drawing
from pavage.render.palette import INK, PAPER, RED, REGION_COLOUR, REGION_NAME_COLOUR
from pavage.render.scene import BOLD_LETTER_WIDTH, LETTER_WIDTH, Corner, Scene
from pavage.render.walls import Layer, segments
from pavage.spec.cells import column_name

LEAST_TEXT_SCALE = 12  # pixels across a cell; with fewer, text in it cannot be read

_CLUE_SIZE = 0.45
_SMALL_SIZE, _SMALL_WIDTH = 0.27, 0.72  # of text in the corner of a cell
_PIN_OFFSET = 0.29  # from the middle of a cell towards its top right corner, clear of any label


def draw_crosses(scene: Scene, centres: Any, half: float) -> None:
    for slope in (1, -1):
        arm = np.array([half, slope * half])
        scene.strokes(np.hstack([centres - arm, centres + arm]), RED, 0.55 * half)


def draw_rings(scene: Scene, centres: Any, radius: float) -> None:
    scene.discs(centres, INK, radius)
    scene.discs(centres, PAPER, 0.87 * radius)


def _middles(layer: Layer, cells: Ints, corner: Corner) -> Any:
    """As rows of x, y, for those of the cells that lie in this layer."""
    if not len(cells):
        return np.zeros((0, 2))
    return np.argwhere(np.isin(layer.cells, cells))[:, ::-1] + 0.5 + np.array(corner)


def _halves(drawing: Drawing, layer: Layer, links: Ints, corner: Corner) -> Iterator[Any]:
    """Links leave cells by their sides. For each side: the cells' middles, and the way out."""
    if not len(links):
        return
    axes, starts = np.divmod(links, drawing.board.cells)
    ends = drawing.board.link_end[links]
    for axis, way in enumerate(np.array([(0, 1), (1, 0), (0, 0)])):  # x and y
        yield _middles(layer, starts[axes == axis], corner), way
        yield _middles(layer, ends[axes == axis], corner), -way


def _regions(scene: Scene, drawing: Drawing, layer: Layer, regions: Ints, corner: Corner) -> None:
    """Bold borders. Among tiles they are wide and pale, so that a wall along one still shows."""
    padded = np.pad(regions[layer.cells], 1, constant_values=-1)
    level = padded[:-1, 1:-1] != padded[1:, 1:-1]
    upright = padded[1:-1, :-1] != padded[1:-1, 1:]
    shift = np.tile(corner, 2)
    if drawing.tiles:
        scene.strokes(segments(level, upright) + shift, REGION_COLOUR, 0.19)
        scene.strokes(segments(level & layer.walls(0), upright & layer.walls(1)) + shift)
    else:
        scene.strokes(segments(level, upright) + shift, INK, 0.11)


def annotate_cells(scene: Scene, drawing: Drawing, layer: Layer, corner: Corner) -> None:
    if drawing.regions is not None:
        _regions(scene, drawing, layer, drawing.regions, corner)
    draw_rings(scene, _middles(layer, drawing.rings, corner), 0.36)
    pins = _middles(layer, drawing.pins, corner) + np.array([_PIN_OFFSET, -_PIN_OFFSET])
    scene.discs(pins, INK, 0.075)
    clear = 0.28 if drawing.labels or drawing.numbers is not None else 0  # of the cell's text
    for links, colour in drawing.bars:
        halves = _halves(drawing, layer, links, corner)
        if bars := [np.hstack([at + clear * way, at + 0.5 * way]) for at, way in halves]:
            scene.strokes(np.vstack(bars), colour, 0.16)
    crosses = [at + 0.5 * way for at, way in _halves(drawing, layer, drawing.crosses, corner)]
    crosses.append(_middles(layer, drawing.crossed_cells, corner))
    if any(map(len, crosses)):
        draw_crosses(scene, np.unique(np.vstack(crosses), axis=0), 0.13)
    if scene.scale >= LEAST_TEXT_SCALE:
        _small_labels(scene, layer, drawing.corner_labels, corner, 0.26, INK)
        _small_labels(scene, layer, drawing.region_names, corner, 0.76, REGION_NAME_COLOUR)


def _small_labels(
    scene: Scene, layer: Layer, texts: dict[int, str], corner: Corner, down: float, colour: str
) -> None:
    """At the left of cells, so far down. A long text shrinks to stay within its cell."""
    for (row, column), cell in np.ndenumerate(layer.cells) if texts else ():
        if text := texts.get(int(cell)):
            size = min(_SMALL_SIZE, _SMALL_WIDTH / (LETTER_WIDTH * len(text)))
            at = corner.at(0, row + down, column + 0.14)
            scene.label(*at, text, size, anchor="start", colour=colour)


def _grid_lines(scene: Scene, drawing: Drawing, corner: Corner, unit: float) -> None:
    """A line that shows twice has its text once, and the same letter at both places."""
    twins, ends_by_colour = 0, defaultdict(list)
    for line, (text, colour) in drawing.lines.items():
        axis, positions = drawing.line_positions(line)
        if axis == 2:  # a plane between the layers of a box
            continue
        length = drawing.board.size[1 - axis]
        for at in positions:
            ends_by_colour[colour].append(
                corner.at(axis, at, 0) + corner.at(axis, at, length + 0.15)
            )
        if scene.scale < LEAST_TEXT_SCALE:
            continue
        end = corner.at(axis, positions[0], length + 0.42)
        scene.label(*end, text, 0.42, colour=colour, bold=True)
        twins += len(positions) > 1
        for at in positions if len(positions) > 1 else ():
            scene.label(*corner.at(axis, at, -0.36), column_name(twins).upper(), 0.34)
    for colour, ends in ends_by_colour.items():
        scene.strokes(ends, colour, 0.08 if len(drawing.lines) > 1 else 0.1 * unit)


def _clue_depth(clues: Clues) -> float:
    """The room that a line of clues takes, away from the board."""
    letters = max(map(len, clues.texts)) if clues.axis == 0 else 1
    return _CLUE_SIZE * (BOLD_LETTER_WIDTH * letters + 0.7)


def clue_room(drawing: Drawing) -> float:
    """How far the clues reach beyond the board's own margin."""
    if not drawing.clues:
        return 0
    depths = (
        sum(_clue_depth(clues) for clues in drawing.clues if clues.axis == axis) for axis in (0, 1)
    )
    return max(depths) - (0 if drawing.board.spec.surface.glued else 0.2)


def _clues(scene: Scene, drawing: Drawing, axis: int, corner: Corner, unit: float) -> None:
    """To the left of rows or above columns, and outside the arrows of a glued edge."""
    reach = 1.05 * unit if 1 - axis in drawing.board.spec.surface.glued else 0.1
    for clues in (clues for clues in drawing.clues if clues.axis == axis):
        depth = _clue_depth(clues)
        for index, text in enumerate(clues.texts):
            size = _CLUE_SIZE if axis == 0 else min(_CLUE_SIZE, 1.3 / max(len(text), 1))
            scene.label(*corner.at(axis, index + 0.5, -reach - depth / 2), text, size, bold=True)
        reach += depth


def annotate_edges(scene: Scene, drawing: Drawing, corner: Corner, unit: float) -> None:
    """Marked grid lines, and clues."""
    _grid_lines(scene, drawing, corner, unit)
    for axis in (0, 1) if scene.scale >= LEAST_TEXT_SCALE else ():
        _clues(scene, drawing, axis, corner, unit)
