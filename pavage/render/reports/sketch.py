"""A result in a few bytes for each cell, from which sketch.js draws it when it is opened.

A sketch has the `problem` in words and its `stock` of pieces. If there is a picture, it has the
board's `size`, and those of these keys that have something to say:

- `cells`: a character for each cell; see `_cell_codes`.
- `paint`: a character for each cell, which indexes the colours of pieces.
- `pale`: whether the tiles all have one pale colour.
- `marks`: `fills` has a character for each cell, `.` or a letter that indexes `palette` from `a`,
  and `labels` has a text for each cell.
- `figures`: for each layer, what is drawn over it, within a `margin`.
- `borders`: for each layer, those of large tiles, where the cells' own walls are too thin to see.
- `large`: that the cells are too many to list, so `figures` are the whole picture.
- `key`: what the colours and marks mean.
"""

from __future__ import annotations

import string
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, CheckFailed
from pavage.render.annotations import annotate_cells, annotate_edges
from pavage.render.drawing import Drawing
from pavage.render.layout import margin_of
from pavage.render.legends import key_of
from pavage.render.pictures import marked_board
from pavage.render.scene import Corner, Figure, Scene
from pavage.render.stock import needs_stock, stock_text
from pavage.render.terminal import cell_labels
from pavage.render.tiling import FEW_TILES, draw_blocks, draw_large_borders, paint_of, tile_colours
from pavage.render.walls import layers_of
from pavage.render.words import problem_words
from pavage.results import Result
from pavage.runner.jobs import Fields

MAX_SKETCH_CELLS = 40_000

_LEAST_PIXELS = 340  # across a picture, as on a phone
_LONGEST_WITH_CLEAR_WALLS = 30  # cells
_DIGITS = np.frombuffer((string.ascii_letters + string.digits + "+- #.").encode(), np.uint8)
_OUTSIDE = 64
_AS_THEY_ARE = (str, int)  # among the fields of a figure


def _text(digits: Ints) -> str:
    return _DIGITS[digits].tobytes().decode()


def _cell_codes(drawing: Drawing) -> Ints:
    """A covered cell is a sum of bits, and 64 to 66 are outside, hole and empty.

    The bits are 1, 4 or 16 where its tile goes on to the next row, column or layer, and 2, 8 or 32
    where it comes from the one before.
    """
    board, spec, tiles = drawing.board, drawing.board.spec, drawing.tiles
    codes: Ints = (spec.outline.astype(np.int32) + spec.free).ravel() + _OUTSIDE
    if tiles and spec.dominoes_only:  # the same, without the tables of links
        onward = (1 << 2 * board.forms.link_axis[:, 0]).take(tiles.form)
        codes[tiles.cells[:, 0]], codes[tiles.cells[:, 1]] = onward, 2 * onward
    elif tiles:
        links = tiles.links[tiles.links >= 0]
        codes[tiles.cells[tiles.cells >= 0]] = 0
        joins = np.zeros((len(spec.size), 2, board.cells), np.uint8)
        axis, cell = np.divmod(links, board.cells)
        joins[axis, 0, cell] = joins[axis, 1, board.link_end[links]] = 1
        codes += np.packbits(joins.reshape(-1, board.cells), axis=0, bitorder="little")[0]
    return codes


def _marks(drawing: Drawing) -> Fields:
    board, marks = drawing.board, Fields()
    if drawing.fills:
        palette = list(dict.fromkeys(colour for _, colour in drawing.fills))
        letters = np.full(board.cells, ord("."), np.uint8)
        for cells, colour in drawing.fills:
            letters[cells] = ord("a") + palette.index(colour)
        marks |= {"fills": letters.tobytes().decode(), "palette": palette}
    if labels := drawing.labels or cell_labels(board, drawing.tiles, drawing.numbers):
        marks["labels"] = [labels.get(cell, "") for cell in range(board.cells)]
    return marks


def _rounded(value: Any) -> Any:
    if isinstance(value, _AS_THEY_ARE):
        return value
    return round(value, 3) if type(value) is float else np.asarray(value).round(3).tolist()


def _written(figure: Figure) -> list[Any]:
    """Its kind, and then its fields."""
    return [type(figure).__name__, *map(_rounded, figure)]


def _figures(drawing: Drawing) -> list[list[Any]]:
    board, edges = drawing.board, Scene(0, 0)
    annotate_edges(edges, drawing, Corner(0, 0), unit=1)
    on_every_layer = [_written(figure) for figure in edges.figures]
    if not drawing.has_marked_cells:
        return [on_every_layer] * prod(board.size[2:])
    found = []
    for layer in layers_of(board, drawing.tiles):
        scene = Scene(0, 0)
        annotate_cells(scene, drawing, layer, Corner(0, 0))
        found.append([*on_every_layer, *map(_written, scene.figures)])
    return found


def _tile_figures(drawing: Drawing, is_large: bool) -> list[list[Any]] | None:
    """For each layer: the borders of large tiles or, on a large board, the whole picture."""
    board, found = drawing.board, []
    paint, palette = paint_of(drawing, mono=False, outlined=False)
    for layer in layers_of(board, drawing.tiles):
        scene = Scene(0, 0, _LEAST_PIXELS / max(board.size[:2]))
        if not is_large:
            draw_large_borders(scene, drawing, layer, Corner(0, 0))
        elif not draw_blocks(scene, drawing, layer, paint[layer.cells], palette, Corner(0, 0)):
            return None
        found.append(list(map(_written, scene.figures)))
    return found


def _large_sketch(result: Result) -> Fields:
    if not result.solution or len(result.solution.tiles) > FEW_TILES:
        return {}
    drawing = Drawing(result.board, result.solution.tiles)
    if not (figures := _tile_figures(drawing, is_large=True)):
        return {}
    return {"size": result.spec.size, "key": key_of(drawing), "figures": figures, "large": True}


def sketch_of(result: Result) -> Fields:
    spec = result.spec
    words = {"problem": problem_words(spec)}
    if result.solution or needs_stock(spec):
        words["stock"] = stock_text(spec, result.solution)
    return words | (_large_sketch(result) if spec.free.size > MAX_SKETCH_CELLS else _sketch(result))


def _sketch(result: Result) -> Fields:
    spec, drawing = result.spec, marked_board(result)
    tiles = drawing.tiles
    for text in drawing.clue_texts:
        drawing.explain("note", text)
    sketch: Fields = {"size": spec.size, "key": key_of(drawing)}
    if tiles or spec.area < spec.free.size:
        sketch["cells"] = _text(_cell_codes(drawing))
    if tiles and drawing.has_pale_tiles:
        sketch["pale"] = True
    elif tiles and "pieces" in spec.features:
        sketch["paint"] = _text(np.append(tile_colours(drawing, tiles)[0], 0)[tiles.owner()])
    if marks := _marks(drawing):
        sketch["marks"] = marks
    if drawing.is_annotated:
        sketch |= {"figures": _figures(drawing), "margin": margin_of(drawing)}
    if tiles and not spec.dominoes_only and max(spec.size[:2]) > _LONGEST_WITH_CLEAR_WALLS:
        sketch["borders"] = _tile_figures(drawing, is_large=False)
    return sketch


def saved_sketch(fields: Fields) -> Fields | None:
    """The sketch in a saved summary. One from folder format 1, with no key, is made whole."""
    sketch: Fields | None = fields.get("sketch")
    if not isinstance(sketch, dict) or sketch.keys() & {"key", "problem"}:
        return sketch
    marks = sketch.get("marks", {})
    if numbers := fields.get("numbers"):
        labels = ["" if number is None else str(number) for row in numbers for number in row]
        return sketch | {"pale": True, "marks": {"labels": labels} | marks}
    unsolved = fields["status"] in ("impossible", "unknown") or "count" in fields
    if unsolved and ("lines" in marks or fields["spec"].keys() & {"given", "forbid", "numbers"}):
        with suppress(BadInput, CheckFailed):  # a report is made even of an edited line
            return sketch_of(Result.from_dict(fields))
        return None
    return sketch
