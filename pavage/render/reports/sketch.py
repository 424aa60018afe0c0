"""What a batch saves of a result for its report. scene.js replays the picture when it is opened.

A sketch has the `problem` in words, its `stock` of pieces, the `size` of its array, and a
`picture`. That is null if the board is too large, empty if it is a blank rectangle, and else has:

- `box`: the left, top, width and height of its scene.
- `figures`: the scene's parts, each a text of JSON with its kind and then its fields. As texts they
  are quick to save, to read and to share between jobs. Stamps leave out `chosen`.
- `chosen`: that field for each of the stamps; see `_packed`.
- `key`: what the colours and marks mean, as such a text.
"""

from __future__ import annotations

import json
from binascii import b2a_base64
from contextlib import suppress
from functools import lru_cache

import msgspec
import numpy as np

from pavage.errors import BadInput, CheckFailed
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.layout import layers_left_out, page_scene
from pavage.render.legends import key_of
from pavage.render.pictures import marked_board
from pavage.render.scene import Figure, Raster, Stamps
from pavage.render.stock import needs_stock, stock_text
from pavage.render.views.squares import FEW_TILES
from pavage.render.words import printable, problem_words
from pavage.results import Result
from pavage.runner.jobs import Fields
from pavage.runner.store import summary_of

MAX_SKETCH_CELLS = 40_000
MAX_SKETCH_VERTICES, MAX_SKETCH_EDGES = 300, 2_000

_DECIMALS = 3
_BITS = (1 << np.arange(31, dtype=np.int32)).reshape(-1, 1, 1, 1)
_encode = msgspec.json.Encoder(enc_hook=lambda array: array.round(_DECIMALS).tolist()).encode
_UNIT_STEPS = Stamps._field_defaults["steps"]


def _packed(stamps: Stamps) -> str:
    """The rows, the columns, and in base 64 the lowest bit of each entry, then the next bit..."""
    chosen, bits = stamps.chosen, len(stamps.variants).bit_length()
    data = np.packbits(chosen & _BITS[:bits] if bits > 1 else chosen)
    return f"{chosen.shape[1]} {chosen.shape[2]} {b2a_base64(data.data, newline=False).decode()}"


def _written(part: Figure | Stamps) -> str:
    if isinstance(part, Stamps):
        figure, _, corner, variants, steps = part
        last = [variants, steps] if steps != _UNIT_STEPS else [variants] if variants else []
        return _encode(["Stamps", [type(figure).__name__, *figure], corner, *last]).decode()
    return _encode([type(part).__name__, *part]).decode()


@lru_cache
def _written_key(key: tuple[KeyEntry, ...]) -> str:
    return _encode([entry._replace(text=printable(entry.text)) for entry in key]).decode()


def picture_data(drawing: Drawing, outlined: bool = True) -> Fields | None:
    """Nothing if it would take pixels."""
    scene, corner = page_scene(drawing, outlined)
    if not outlined and any(isinstance(part, Raster) for part in scene.parts):
        return None
    for text in drawing.clue_texts + layers_left_out(drawing):
        drawing.explain("note", text)
    return {
        "box": [round(length, _DECIMALS) for length in (*corner, scene.width, scene.height)],
        "figures": list(map(_written, scene.parts)),
        "chosen": [_packed(part) for part in scene.parts if isinstance(part, Stamps)],
        "key": _written_key(tuple(key_of(drawing))),
    }


def _picture(result: Result) -> Fields | None:
    graph = result.spec.graph
    if graph and (len(graph.vertices) > MAX_SKETCH_VERTICES or len(graph.edges) > MAX_SKETCH_EDGES):
        return None
    if result.spec.free.size <= MAX_SKETCH_CELLS:
        drawing = marked_board(result)
        return {} if drawing.is_blank else picture_data(drawing)
    if result.spec.is_square and result.solution and len(result.solution.tiles) <= FEW_TILES:
        return picture_data(Drawing(result.board, result.solution.tiles), outlined=False)
    return None


def sketch_of(result: Result) -> Fields:
    spec = result.spec
    sketch = {"problem": problem_words(spec), "size": spec.size, "picture": _picture(result)}
    if result.solution or needs_stock(spec):
        sketch["stock"] = stock_text(spec, result.solution)
    return sketch


def with_sketch(line: bytes) -> Fields:
    """The summary of a saved line. A sketch that an earlier version made is made again."""
    fields = summary_of(line)
    if isinstance(sketch := fields.get("sketch"), dict) and "picture" not in sketch:
        with suppress(BadInput, CheckFailed):  # a report is made even of an edited line
            fields["sketch"] = sketch_of(Result.from_dict(json.loads(line)))
    return fields
