"""What a batch saves of a result for its report. scene.js replays the picture when it is opened.

A sketch has the `problem` in words, its `stock` of pieces, the `size` of its array, and a
`picture`. That is null if the board is too large, empty if there is nothing to show, and else has:

- `box`: the left, top, width and height of its scene.
- `figures`: the scene's parts, each a text of JSON with its kind and then its fields. As texts they
  are quick to save, to read and to share between jobs. Stamps leave out `chosen`.
- `chosen`: that field for each of the stamps; see `_packed`.
- `key`: what the colours and marks mean, as such a text.
- `focus`: the part of `box` that a card in a gallery shows, if not all of it.

A job whose pieces are swept also has their picture as `piece`. On the plane, `period` counts the
tiles of one. For a theorem, `picture` is its smallest tiling, and `size` is that of this board.
"""

from __future__ import annotations

import json
from binascii import b2a_base64
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache

import msgspec
import numpy as np

from pavage.errors import BadInput, CheckFailed
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.layout import layers_left_out, page_scene
from pavage.render.legends import key_of
from pavage.render.pictures import marked_board
from pavage.render.scene import Copies, Part, Raster, Scene, Stamps
from pavage.render.stock import needs_stock, stock_text
from pavage.render.views.squares import FEW_TILES
from pavage.render.words import printable, problem_words
from pavage.results import Result
from pavage.runner.jobs import Fields
from pavage.runner.store import summary_of
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.plane import is_about_the_plane

MAX_SKETCH_CELLS = 40_000
MAX_SKETCH_VERTICES, MAX_SKETCH_EDGES = 300, 2_000

_DECIMALS = 3
_PERIODS_ACROSS = 2.5  # fewer than in a file, since a card is small
_BITS = (1 << np.arange(31, dtype=np.int32)).reshape(-1, 1, 1, 1)
_encode = msgspec.json.Encoder(enc_hook=lambda array: array.round(_DECIMALS).tolist()).encode
_UNIT_STEPS = Stamps._field_defaults["steps"]


def _packed(stamps: Stamps) -> str:
    """The rows, the columns, and in base 64 the lowest bit of each entry, then the next bit..."""
    chosen, bits = stamps.chosen, len(stamps.variants).bit_length()
    data = np.packbits(chosen & _BITS[:bits] if bits > 1 else chosen)
    return f"{chosen.shape[1]} {chosen.shape[2]} {b2a_base64(data.data, newline=False).decode()}"


def _written(part: Part) -> str:
    if isinstance(part, Copies):
        return _encode(["Copies", part.outlines, part.places.ravel().tolist(), *part[2:]]).decode()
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
    return _replayed(scene, key_of(drawing), corner)


def _rounded(box: Iterable[float]) -> list[float]:
    return [round(length, _DECIMALS) for length in box]


def _replayed(
    scene: Scene, key: Iterable[KeyEntry] = (), corner: Iterable[float] = (0, 0)
) -> Fields:
    return {
        "box": _rounded((*corner, scene.width, scene.height)),
        "figures": list(map(_written, scene.parts)),
        "chosen": [_packed(part) for part in scene.parts if isinstance(part, Stamps)],
        "key": _written_key(tuple(key)),
    }


def _is_only_a_number(count: object, certificate: Mapping[str, object] | None) -> bool:
    """A count, or an odd area. Sweeps have many of those, quicker to find than to draw."""
    return count is not None or (certificate is not None and certificate.get("kind") == "parity")


def _picture(result: Result) -> Fields | None:
    graph = result.spec.graph
    if graph and (len(graph.vertices) > MAX_SKETCH_VERTICES or len(graph.edges) > MAX_SKETCH_EDGES):
        return None
    if result.spec.free.size <= MAX_SKETCH_CELLS:
        drawing = marked_board(result)
        is_left_out = drawing.is_blank and _is_only_a_number(result.count, result.certificate)
        return {} if is_left_out else picture_data(drawing)
    if result.spec.is_square and result.solution and len(result.solution.tiles) <= FEW_TILES:
        return picture_data(Drawing(result.board, result.solution.tiles), outlined=False)
    return None


def _piece_picture(spec: Spec) -> Fields:
    from pavage.render.plane.scenes import page_pieces

    return _replayed(page_pieces(spec.pieces))


def _plane_sketch(result: Result) -> Fields:
    """A tiling or a patch shows its pieces well enough."""
    from pavage.render.plane.panels import panels_of
    from pavage.render.plane.scenes import page_panels

    if not (panels := panels_of(result, _PERIODS_ACROSS)):
        return {"picture": {}, "piece": _piece_picture(result.spec)}
    scene, key, last = page_panels(panels)
    picture = _replayed(scene, key) | ({"focus": _rounded(last)} if len(panels) > 1 else {})
    return {"picture": picture} | ({"period": len(result.repeated)} if result.repeated else {})


def _theorem_sketch(result: Result) -> Fields:
    from pavage.questions.classify.facts import facts_of
    from pavage.render.theorem.growth_figure import smallest_tiling

    sketch = {"picture": {}, "piece": _piece_picture(result.spec)}
    if result.families and (drawing := smallest_tiling(*facts_of(result))):
        return sketch | {"picture": picture_data(drawing), "size": drawing.board.size}
    return sketch


def _board_sketch(result: Result) -> Fields:
    spec = result.spec
    sketch: Fields = {"size": spec.size, "picture": _picture(result)}
    if result.solution or needs_stock(spec):
        sketch["stock"] = stock_text(spec, result.solution)
    if "pieces" in (result.sweep or ()) and not spec.graph:
        sketch["piece"] = _piece_picture(spec)
    return sketch


def sketch_of(result: Result) -> Fields:
    words = {"problem": problem_words(result.spec)}
    if is_about_the_plane(result.spec):
        return words | _plane_sketch(result)
    return words | (_theorem_sketch if isinstance(result.spec, Family) else _board_sketch)(result)


def with_sketch(line: bytes) -> Fields:
    """The summary of a saved line. A sketch that an earlier version made is made again."""
    fields = summary_of(line)
    if not isinstance(sketch := fields.get("sketch"), dict):
        return fields
    is_blank = sketch.get("picture") == {} and "size" in sketch
    with suppress(BadInput, CheckFailed):  # a report is made even of an edited line
        if "picture" not in sketch:
            fields["sketch"] = sketch_of(Result.from_dict(json.loads(line)))
        elif is_blank and not _is_only_a_number(fields.get("count"), fields.get("certificate")):
            sketch["picture"] = _picture(Result(Spec(fields["spec"]), fields["status"]))
    return fields
