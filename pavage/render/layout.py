"""A Drawing laid out as a Scene: the title, the layers of the board, the key and the caption."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import ceil, prod, sqrt
from typing import NamedTuple

from pavage.render import portraits
from pavage.render.annotations import annotate_cells
from pavage.render.drawing import Drawing
from pavage.render.legends import draw_heat_map, draw_key, key_of
from pavage.render.paint import paint_of, piece_colours
from pavage.render.palette import INK, PIECE_COLOURS, grey
from pavage.render.piece_shapes import block_width, counted_names, draw_pieces
from pavage.render.scene import Corner, Label, Scene
from pavage.render.steps import Steps, is_too_large
from pavage.render.terminal import cell_labels
from pavage.render.views.squares import SquareView
from pavage.render.views.view import LEAST_TEXT_SCALE, View
from pavage.render.walls import layers_of

MOST_LAYERS = 100

_MOST_ABREAST = 24  # columns of a box's layers in one row; past this they wrap into a square
_CELL_PIXELS, _BOARD_PIXELS, _MOST_PIXELS = 44, 1600, 4000
_LONGEST_WITH_TEXT = 1000  # cells; up to this, a picture grows so that its text can be read
_UNIT_PIXELS = 30  # the least size of a unit of margins and text
_LEAST_WIDTH = 11  # in units, so that a title on a narrow board has room
_MOST_FREQUENCIES = 500  # in a heat map
_LABEL_SIZE, _BETWEEN_ARROWHEADS = 0.52, 0.36  # of the text in a cell, and of long texts in a box
_PIECE_TEXT = 0.26  # in units
_PIECE_ZOOM, _MOST_ZOOMED = 1.4, 40  # so many pieces, or fewer, are drawn larger
_PHONE_PIXELS = 340  # across a picture in a page, at the least


class _Arrangement(NamedTuple):
    abreast: int  # layers in each row
    scale: float  # pixels across a cell
    unit: float  # of margins and text, in cells, which keep their size as cells shrink
    outlined: bool  # whether each cell is drawn with its walls and marks


def _abreast(views: Sequence[View]) -> int:
    """How many layers stand in each row."""
    layers, width, height = len(views), views[0].width, views[0].height
    if layers == 1 or layers * width <= _MOST_ABREAST:
        return layers
    return min(ceil(sqrt(layers * height / width)), layers)


def _arrange(drawing: Drawing, views: Sequence[View]) -> _Arrangement:
    abreast, view = _abreast(views), views[0]
    longest = max(view.width * abreast, view.height * ceil(len(views) / abreast))
    if longest > _MOST_PIXELS:
        scale = _MOST_PIXELS / longest
    else:
        scale = max(min(_CELL_PIXELS, _BOARD_PIXELS // longest), 1)
    outlined = view.cell_count * len(views) <= view.most_outlined
    if drawing.has_text and longest <= _LONGEST_WITH_TEXT and outlined:
        scale = max(scale, LEAST_TEXT_SCALE)
    return _Arrangement(abreast, scale, max(1, _UNIT_PIXELS / scale, longest / 30), outlined)


def views_of(drawing: Drawing, bare: bool = False) -> Sequence[View]:
    """One for each layer."""
    if drawing.board.spec.lattice:
        from pavage.render.views.lattices import LatticeView

        return [LatticeView(drawing, numbered=not bare or bool(drawing.clue_texts))]
    if drawing.board.spec.graph:
        from pavage.render.views.graphs import GraphView

        return [GraphView(drawing)]
    layers = layers_of(drawing.board, drawing.tiles)[:MOST_LAYERS]
    return [SquareView(drawing, layer, number) for number, layer in enumerate(layers, 1)]


def _slot(view: View, unit: float) -> tuple[float, float]:
    """The width and height of a layer with its margins."""
    margins = 2 * view.margin(unit)
    return view.width + margins, view.height + margins + view.heading * unit


def _draw_views(
    scene: Scene, views: Sequence[View], first: Corner, arrangement: _Arrangement, mono: bool
) -> None:
    drawing, (abreast, _, unit, outlined) = views[0].drawing, arrangement
    paint, palette = paint_of(drawing, mono, outlined)
    legible, labels = outlined and scene.can_show(LEAST_TEXT_SCALE), drawing.labels
    if portraits.is_portrait(drawing):
        paint, palette = portraits.shaded(drawing, paint, palette, outlined)
    elif legible and labels is None:
        labels = cell_labels(drawing.board, drawing.tiles, drawing.numbers)
    is_tight = (
        len(drawing.board.size) == 3 and max(map(len, (labels or {}).values()), default=0) > 1
    )
    label = Label(0, 0, "", _BETWEEN_ARROWHEADS if is_tight else _LABEL_SIZE)
    wide, high = _slot(views[0], unit) if len(views) > 1 else (0, 0)
    for index, view in enumerate(views):
        corner = Corner(first.x + index % abreast * wide, first.y + index // abreast * high)
        if outlined:
            view.draw_outlined(scene, paint, palette, corner)
        else:
            view.draw_large(scene, paint, [*palette, grey(INK) if mono else INK], corner)
        view.draw_rim(scene, corner, unit)
        if outlined and drawing.has_marked_cells:
            annotate_cells(scene, drawing, view, corner)
        if legible and labels:
            view.write(scene, labels, label, corner)


def _draw_title(scene: Scene, drawing: Drawing, indent: float, unit: float, mono: bool) -> float:
    """With the pieces under it. Returns the bottom."""
    bottom = scene.paragraph(indent, 0.3 * unit, drawing.title, 0.36 * unit, bold=True)
    bottom = scene.paragraph(indent, bottom, drawing.stock, 0.3 * unit)
    if not drawing.shows_pieces:
        return bottom
    board, corner = drawing.board, Corner(indent, bottom + 0.15 * unit)
    pieces, names = board.spec.pieces, counted_names(board)
    is_coloured = len(pieces) > 1 and not mono  # as their tiles will be
    colours = [PIECE_COLOURS[index] for index in piece_colours(board)] * is_coloured
    zoom = _PIECE_ZOOM if len(pieces) <= _MOST_ZOOMED else 1
    return draw_pieces(scene, pieces, corner, _PIECE_TEXT * unit, names, colours, zoom)


def layers_left_out(drawing: Drawing) -> list[str]:
    layers = prod(drawing.board.size[2:])
    return [f"The first {MOST_LAYERS} of {layers:,} layers are shown."] * (layers > MOST_LAYERS)


def _details_left_out(drawing: Drawing, arrangement: _Arrangement) -> list[str]:
    legible = arrangement.outlined and arrangement.scale >= LEAST_TEXT_SCALE
    loses_text = drawing.has_text and not legible
    loses_marks = drawing.has_marked_cells and not arrangement.outlined
    if (loses_text or loses_marks) and not portraits.is_portrait(drawing):
        if drawing.board.spec.graph:
            return ["The graph is too large to show its names and marks, and vertices may overlap."]
        return ["The board is too large to show all its numbers, marks and clues."]
    return []


def scene_of(drawing: Drawing, bare: bool = False, mono: bool = False) -> Scene:
    """A drawing with a title also gets a key. `bare` leaves only the board and its clues."""
    views = views_of(drawing, bare)
    arrangement = abreast, scale, unit, _ = _arrange(drawing, views)
    captions = [drawing.caption] * bool(drawing.caption and not bare)
    captions += layers_left_out(drawing) + _details_left_out(drawing, arrangement)
    margin, titled = views[0].margin(unit), bool(drawing.title) and not bare
    wide, high = _slot(views[0], unit)
    frequencies = drawing.frequencies or {}
    heat_side = views[0].height if 0 < len(frequencies) <= _MOST_FREQUENCIES else 0
    panels = [views, views_of(drawing.beside, bare)] if drawing.beside else [views]
    boards = wide * abreast * len(panels) + (heat_side + margin if heat_side else 0)

    has_words = titled or bool(drawing.clue_texts)
    scene = Scene(max(boards, _LEAST_WIDTH * unit * has_words), 0, scale, drawing.title)
    if titled and drawing.shows_pieces:
        pieces = len(drawing.board.spec.pieces)
        scene.width = max(scene.width, block_width(pieces, _PIECE_TEXT * _PIECE_ZOOM * unit))
    steps = None
    if titled and drawing.shows_steps and is_too_large(drawing):
        captions.append("The box is too large to show in three dimensions.")
    elif titled and drawing.shows_steps:
        steps = Steps(drawing, unit, mono)
        scene.width = max(scene.width, steps.least_width)
    indent, top = 0.5 * unit, 0.0
    if titled:
        top = _draw_title(scene, drawing, indent, unit, mono)
    first = Corner((scene.width - boards) / 2 + margin, top + views[0].heading * unit + margin)
    for place, panel in enumerate(panels):
        corner = Corner(first.x + place * abreast * wide, first.y)
        _draw_views(scene, panel, corner, arrangement, mono)
    if heat_side:
        draw_heat_map(scene, frequencies, Corner(first.x + wide - margin, first.y), heat_side)

    scene.height = top + high * ceil(len(views) / abreast)
    for text in drawing.clue_texts:
        scene.height = scene.paragraph(indent, scene.height, text, 0.32 * unit) + 0.1 * unit
    for caption in captions:
        scene.height = scene.paragraph(indent, scene.height, caption, 0.32 * unit) + 0.3 * unit
    if key := key_of(drawing, mono) if titled else []:
        scene.height = draw_key(scene, key, Corner(indent, scene.height), 0.28 * unit) + 0.3 * unit
    if steps:
        scene.height = steps.draw(scene, scene.height) + 0.3 * unit
    if mono:
        scene.remove_colour()
    return scene


def page_scene(drawing: Drawing, outlined: bool = True) -> tuple[Scene, Corner]:
    """The board alone, for a page that zooms and sets its own words; and the scene's top left.

    The board's corner is at 0, 0, so that pictures of different boards have figures in common.
    """
    views = views_of(drawing)
    view, abreast = views[0], _abreast(views)
    longest = max(view.width, view.height)
    unit = 1 if outlined else max(1, longest / 30)
    (wide, high), margin = _slot(view, unit), view.margin(unit)
    scale = _PHONE_PIXELS / longest
    scene = Scene(wide * abreast, high * ceil(len(views) / abreast), scale, is_zoomable=outlined)
    _draw_views(scene, views, Corner(0, 0), _Arrangement(abreast, scale, unit, outlined), False)
    return scene, Corner(-margin, -margin - view.heading * unit)


def layer_scenes(
    drawing: Drawing, scale: float, room: float
) -> Iterator[tuple[Scene, Corner, float]]:
    """Each layer alone, with more `room` above it and to its left.

    With each come the board's corner, and how far from the board the middle of that room is.
    """
    for view in views_of(drawing):
        (wide, high), margin = _slot(view, 1), view.margin(1)
        scene = Scene(wide + room, high + room, scale)
        corner = Corner(margin + room, margin + room + view.heading)
        view.headroom = room
        _draw_views(scene, [view], corner, _Arrangement(1, scale, 1, True), False)
        yield scene, corner, margin + room / 2 - 0.35
