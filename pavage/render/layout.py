"""A Drawing laid out as a Scene: the title, the layers of the board, the key and the caption."""

from __future__ import annotations

from math import ceil, prod, sqrt
from typing import NamedTuple

import numpy as np

from pavage.render import portraits, tiling
from pavage.render.annotations import LEAST_TEXT_SCALE, annotate_cells, annotate_edges, clue_room
from pavage.render.drawing import Drawing
from pavage.render.legends import draw_heat_map, draw_key, key_of
from pavage.render.palette import INK, grey
from pavage.render.piece_shapes import draw_pieces
from pavage.render.scene import Corner, Scene
from pavage.render.terminal import cell_labels
from pavage.render.walls import Layer, layers_of

MOST_LAYERS = 100

_MOST_ABREAST = 24  # columns of a box's layers in one row; past this they wrap into a square
_CELL_PIXELS, _BOARD_PIXELS, _MOST_PIXELS = 44, 1600, 4000
_LONGEST_WITH_TEXT = 1000  # cells; up to this, a picture grows so that its text can be read
_UNIT_PIXELS = 30  # the least size of a unit of margins and text
_LEAST_WIDTH = 11  # in units, so that a title on a narrow board has room
_MOST_FREQUENCIES = 500  # in a heat map


class _Arrangement(NamedTuple):
    abreast: int  # layers in each row
    scale: float  # pixels across a cell
    unit: float  # of margins and text, in cells, which keep their size as cells shrink


def _arrange(drawing: Drawing, layers: int) -> _Arrangement:
    rows, columns = drawing.board.size[:2]
    fits = layers * columns <= _MOST_ABREAST
    abreast = layers if fits else min(ceil(sqrt(layers * rows / columns)), layers)
    longest = max(columns * abreast, rows * ceil(layers / abreast))
    if longest > _MOST_PIXELS:
        scale = _MOST_PIXELS / longest
    else:
        scale = max(min(_CELL_PIXELS, _BOARD_PIXELS // longest), 1)
    if drawing.has_text and longest <= _LONGEST_WITH_TEXT and _is_outlined(drawing, layers):
        scale = max(scale, LEAST_TEXT_SCALE)
    return _Arrangement(abreast, scale, max(1, _UNIT_PIXELS / scale, longest / 30))


def _is_outlined(drawing: Drawing, layers: int) -> bool:
    """Whether each cell is drawn with its walls and marks."""
    return prod(drawing.board.size[:2]) * layers <= tiling.VECTOR_CELLS


def margin_of(drawing: Drawing, unit: float = 1) -> float:
    """The room round each layer, in cells."""
    edge = 1.4 if drawing.board.spec.surface.glued else 0.8 if drawing.lines else 0.5
    return edge * unit + clue_room(drawing)


def _draw_labels(scene: Scene, layer: Layer, labels: dict[int, str], corner: Corner) -> None:
    for (row, column), cell in np.ndenumerate(layer.cells):
        if text := labels.get(int(cell)):
            size = min(0.52, 1.25 / len(text))
            scene.label(*corner.at(0, row + 0.5, column + 0.5), text, size)


def _draw_layers(
    scene: Scene, drawing: Drawing, placed: list[tuple[Layer, Corner]], unit: float, mono: bool
) -> None:
    board = drawing.board
    outlined = _is_outlined(drawing, len(placed))
    paint, palette = tiling.paint_of(drawing, mono, outlined)
    legible, labels = outlined and scene.scale >= LEAST_TEXT_SCALE, drawing.labels
    if is_portrait := portraits.is_portrait(drawing):
        paint, palette = portraits.shaded(drawing, paint, palette, outlined)
    elif legible and labels is None:
        labels = cell_labels(board, drawing.tiles, drawing.numbers)
    for number, (layer, corner) in enumerate(placed, 1):
        colours = paint[layer.cells]
        if outlined:
            tiling.draw_outlines(scene, drawing, layer, colours, palette, corner)
        elif not tiling.draw_blocks(scene, drawing, layer, colours, palette, corner):
            wall = grey(INK) if mono else INK
            tiling.draw_pixels(scene, drawing, layer, colours, [*palette, wall], corner)
        tiling.draw_seams(scene, board, layer, corner, unit)
        annotate_edges(scene, drawing, corner, unit)
        if outlined and is_portrait:
            portraits.draw_pips(scene, drawing, layer, corner)
        if outlined:
            annotate_cells(scene, drawing, layer, corner)
        if legible and labels:
            _draw_labels(scene, layer, labels, corner)
        if len(board.size) == 3:
            if legible:
                tiling.draw_layer_joins(scene, layer, corner)
            above = corner.at(0, 0.1 * unit - margin_of(drawing, unit), board.size[1] / 2)
            scene.label(*above, f"layer {number}", 0.32 * unit)


def _draw_title(scene: Scene, drawing: Drawing, indent: float, unit: float) -> float:
    """With the pieces under it. Returns the bottom."""
    bottom = scene.paragraph(indent, 0.3 * unit, drawing.title, 0.36 * unit, bold=True)
    bottom = scene.paragraph(indent, bottom, drawing.stock, 0.3 * unit)
    if drawing.shows_pieces:
        return draw_pieces(scene, drawing.board, Corner(indent, bottom + 0.1 * unit), 0.26 * unit)
    return bottom


def _left_out(drawing: Drawing, scale: float, layers: int) -> list[str]:
    outlined = _is_outlined(drawing, layers)
    loses_text = drawing.has_text and not (outlined and scale >= LEAST_TEXT_SCALE)
    loses_marks = drawing.has_marked_cells and not outlined
    if (loses_text or loses_marks) and not portraits.is_portrait(drawing):
        return ["The board is too large to show all its numbers, marks and clues."]
    return []


def scene_of(drawing: Drawing, bare: bool = False, mono: bool = False) -> Scene:
    """A drawing with a title also gets a key. `bare` leaves only the board and its clues."""
    board, layers = drawing.board, layers_of(drawing.board, drawing.tiles)
    captions = [drawing.caption] * bool(drawing.caption and not bare)
    if len(layers) > MOST_LAYERS:
        captions.append(f"The first {MOST_LAYERS} of {len(layers):,} layers are shown.")
        layers = layers[:MOST_LAYERS]
    rows, columns = board.size[:2]
    abreast, scale, unit = _arrange(drawing, len(layers))
    captions += _left_out(drawing, scale, len(layers))
    margin, titled = margin_of(drawing, unit), bool(drawing.title) and not bare
    heading = 0.4 * unit if len(board.size) == 3 else 0  # room for "layer 1"
    wide, high = columns + 2 * margin, rows + 2 * margin + heading
    frequencies = drawing.frequencies or {}
    heat_side = rows if 0 < len(frequencies) <= _MOST_FREQUENCIES else 0
    panels = [drawing, drawing.beside] if drawing.beside else [drawing]
    boards = wide * abreast * len(panels) + (heat_side + margin if heat_side else 0)

    has_words = titled or bool(drawing.clue_texts)
    scene = Scene(max(boards, _LEAST_WIDTH * unit * has_words), 0, scale, drawing.title)
    indent, top = 0.5 * unit, 0.0
    if titled:
        top = _draw_title(scene, drawing, indent, unit)
    first = Corner((scene.width - boards) / 2 + margin, top + heading + margin)
    for place, panel in enumerate(panels):
        left = first.x + place * abreast * wide
        shown = layers_of(board, panel.tiles)[:MOST_LAYERS] if place else layers
        corners = (
            Corner(left + index % abreast * wide, first.y + index // abreast * high)
            for index in range(len(shown))
        )
        _draw_layers(scene, panel, list(zip(shown, corners, strict=True)), unit, mono)
    if heat_side:
        draw_heat_map(scene, frequencies, Corner(first.x + wide - margin, first.y), heat_side)

    scene.height = top + high * ceil(len(layers) / abreast)
    for text in drawing.clue_texts:
        scene.height = scene.paragraph(indent, scene.height, text, 0.32 * unit) + 0.1 * unit
    for caption in captions:
        scene.height = scene.paragraph(indent, scene.height, caption, 0.32 * unit) + 0.3 * unit
    if key := key_of(drawing, mono) if titled else []:
        scene.height = draw_key(scene, key, Corner(indent, scene.height), 0.28 * unit) + 0.3 * unit
    if mono:
        scene.remove_colour()
    return scene
