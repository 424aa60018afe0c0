"""A result as one character for each cell, from which report.js draws it when it is opened."""

from __future__ import annotations

import string

import numpy as np

from pavage.render.certificates import marks_of
from pavage.render.drawing import PIECE_COLOURS
from pavage.results import Result
from pavage.runner.jobs import Fields

MAX_SKETCH_CELLS = 40_000

# A covered cell is a sum of bits: 1, 4 or 16 where its tile goes on to the next row, column or
# layer, and 2, 8 or 32 where it comes from the one before. Then come outside, hole and empty.
_DIGITS = np.frombuffer((string.ascii_letters + string.digits + "+- #.").encode(), np.uint8)
_OUTSIDE = 64


def sketch_of(result: Result) -> Fields | None:
    spec = result.spec
    if spec.free.size > MAX_SKETCH_CELLS:
        return None
    sketch: Fields = {"size": spec.size}
    if result.solution or spec.area < spec.free.size:
        codes = (spec.outline.view(np.uint8) + spec.free).ravel() + _OUTSIDE
        if result.solution:
            tiles = result.solution.tiles
            board, links = tiles.board, tiles.links[tiles.links >= 0]
            codes[tiles.cells[tiles.cells >= 0]] = 0
            joins = np.zeros((len(spec.size), 2, board.cells), np.uint8)
            axis, cell = np.divmod(links, board.cells)
            joins[axis, 0, cell] = joins[axis, 1, board.link_end[links]] = 1
            codes += np.packbits(joins.reshape(-1, board.cells), axis=0, bitorder="little")[0]
            if len(spec.pieces) > 1 or not spec.dominoes_only:
                kinds = tiles.piece if len(spec.pieces) > 1 else tiles.form
                paint = np.append(kinds % len(PIECE_COLOURS), 0)[tiles.owner()]
                sketch["paint"] = _DIGITS[paint].tobytes().decode()
        sketch["cells"] = _DIGITS[codes].tobytes().decode()
    if result.certificate:
        sketch["marks"] = marks_of(result)
    return sketch
