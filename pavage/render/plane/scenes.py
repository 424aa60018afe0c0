"""A periodic tiling, or patches, laid out as a Scene with a title and a key."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.shifts import FORM, KIND
from pavage.geometry.tileset import cells_at
from pavage.render.drawing import KeyEntry
from pavage.render.legends import draw_key
from pavage.render.palette import (
    CORONA_COLOURS,
    HOLE_COLOUR,
    MIDDLE_COLOUR,
    PAPER,
    PERIOD_COLOUR,
    RED,
    REPEAT_COLOURS,
    blend,
)
from pavage.render.piece_shapes import draw_pieces, pieces_scene
from pavage.render.plane.panels import Panel, panels_of
from pavage.render.plane.paper import Paper, paper_of
from pavage.render.plane.text import findings
from pavage.render.scene import LETTER_WIDTH, Copies, Corner, Scene
from pavage.render.words import describe, verdict
from pavage.results import Result
from pavage.spec import Spec
from pavage.spec.pieces import Piece

_WALL, _CELL_LINE = 0.1, 0.035  # widths, in cells
_ARROW, _HALO, _BARB = 0.15, 0.3, 0.55 * np.exp(0.42j)  # a barb is a length and an angle
_MOST_SCALE, _PIXELS, _LEAST_SCALE = 30, 900, 4  # across a cell, the picture, and a cell
_UNIT_PIXELS = 40  # across a unit of margins and text
_LEAST_WIDTH = 13  # in units
_MOST_PIECES = 24  # whose shapes stand under the title
_PAGE_MARGIN, _PAGE_GAP = 0.3, 1  # cells round a panel, and between two
_MONO_CORONAS = ("#eeeeee", "#b9b9b9")


class Placed(NamedTuple):
    """A panel, and where its cells lie when the origin of the grid is at 0, 0."""

    panel: Panel
    left: float
    top: float
    width: float
    height: float

    @staticmethod
    def of(panel: Panel) -> Placed:
        left, top, right, bottom = paper_of(panel.tileset.space).box(panel.cells()[0])
        return Placed(panel, left, top, right - left, bottom - top)


def _colours(panel: Panel, mono: bool) -> tuple[list[str], list[int]]:
    """The palette, and each tile's place in it. The first colour is of those that stand out."""
    bands = panel.band.tolist()
    if panel.periods is None:
        in_turn = _MONO_CORONAS if mono else CORONA_COLOURS
        shades = [band and 1 + (band - 1) % len(in_turn) for band in bands]
        return [MIDDLE_COLOUR, *in_turn[: panel.coronas]], shades
    # Copies have a tone for each piece, or for each form of a lone piece.
    sorts = panel.tiles[:, FORM].tolist()
    if len(panel.tileset.pieces) > 1:
        sorts = [panel.tileset.piece_of[form].name for form in sorts]
    tones = (PAPER,) if mono else REPEAT_COLOURS
    shade_of = {sort: 1 + rank % len(tones) for rank, sort in enumerate(dict.fromkeys(sorts))}
    shades = [band and shade_of[sort] for band, sort in zip(bands, sorts, strict=True)]
    return [PERIOD_COLOUR, *tones[: len(shade_of)]], shades


def _cell_copies(paper: Paper, cells: Ints, colour: str, origin: Corner) -> Copies:
    places = np.column_stack([paper.points(cells), cells[:, KIND], np.zeros(len(cells), int)])
    return Copies(paper.cell_outlines, places, [colour], _WALL / 2, origin, paper.steps)


def _draw_periods(scene: Scene, panel: Panel, origin: Corner) -> None:
    assert panel.periods is not None and panel.start is not None
    paper, ends = paper_of(panel.tileset.space), []
    start = complex(*(paper.middles(panel.start[None])[0] + origin))
    for x, y in (panel.periods @ paper.axes).tolist():
        tip, back = start + complex(x, y), -complex(x, y) / abs(complex(x, y))
        ends += [start, tip, tip + back * _BARB, tip, tip + back * _BARB.conjugate(), tip]
    segments = np.array(ends).view(float).reshape(-1, 4).round(2)
    scene.strokes(segments, PAPER, _HALO)
    scene.strokes(segments, RED, _ARROW)


def _draw_panel(
    scene: Scene, placed: Placed, corner: Corner, mono: bool = False, in_full: bool = True
) -> bool:
    """Returns whether it has holes. `in_full` rules the cells of the tiles that stand out."""
    panel = placed.panel
    tileset, paper = panel.tileset, paper_of(panel.tileset.space)
    origin = Corner(round(corner.x - placed.left, 3), round(corner.y - placed.top, 3))

    if len(holes := panel.holes()):
        scene.parts.append(_cell_copies(paper, holes, HOLE_COLOUR, origin))
    forms, (colours, shades) = panel.tiles[:, FORM].tolist(), _colours(panel, mono)
    number_of = {form: number for number, form in enumerate(dict.fromkeys(forms))}
    outlines = [paper.paths(tileset.outlines[form]) for form in number_of]
    places = np.column_stack([paper.points(panel.tiles), [number_of[f] for f in forms], shades])
    scene.parts.append(copies := Copies(outlines, places, colours, _WALL, origin, paper.steps))
    if in_full:
        cells, tile = panel.cells()
        ruled = paper.polygons(cells[panel.band[tile] == 0]) + origin
        scene.outlines(ruled, blend(colours[0], PAPER, 0.55), _CELL_LINE)
        scene.parts.append(copies._replace(places=places[panel.band == 0]).walls())
    if panel.periods is not None:
        _draw_periods(scene, panel, origin)
    return bool(len(holes))


def _key(panels: Sequence[Panel], has_holes: bool, mono: bool = False) -> list[KeyEntry]:
    """It is the same for many results, so a report keeps it once."""
    widest = max(panels, key=lambda panel: panel.coronas)
    colours = _colours(widest, mono)[0]
    if widest.periods is not None:
        return [
            KeyEntry("fill", "one period", (colours[0],)),
            KeyEntry("fill", "its copies", tuple(colours[1:])),
            KeyEntry("note", "The arrows are the two vectors that repeat the period.", ()),
        ]
    key = [KeyEntry("fill", "middle tile", (colours[0],))]
    for first, colour in enumerate(colours[1:], 1):
        numbers = [str(each) for each in range(first, widest.coronas + 1, len(colours) - 1)]
        key.append(
            KeyEntry("fill", f"corona{'s' * (len(numbers) > 1)} {', '.join(numbers)}", (colour,))
        )
    return key + [KeyEntry("fill", "hole", (HOLE_COLOUR,))] * has_holes


def _caption(result: Result) -> str:
    sentences = (verdict(result), *findings(result))
    return " ".join(f"{each[0].upper()}{each[1:].removesuffix('.')}." for each in sentences)


def _pieces_alone(spec: Spec, caption: str, bare: bool) -> Scene:
    scene = pieces_scene(spec.pieces, "" if bare else describe(spec))
    scene.title = describe(spec)
    if caption and not bare:
        scene.height = scene.paragraph(0.4, scene.height, caption, 0.32) + 0.3
    return scene


def _with_panels(result: Result, panels: Sequence[Panel], bare: bool, mono: bool) -> Scene:
    placed, pieces = list(map(Placed.of, panels)), result.spec.pieces
    tallest = max(each.height for each in placed)
    longest = max(sum(each.width for each in placed), tallest)
    scale = max(min(_MOST_SCALE, _PIXELS / longest), _LEAST_SCALE)
    unit = _UNIT_PIXELS / scale
    indent, size = (0.15 if bare else 0.5) * unit, 0.3 * unit
    headings = [each.heading * (not bare and len(panels) > 1) for each in panels]
    slots = [
        max(each.width, LETTER_WIDTH * size * len(heading)) + 2 * indent
        for each, heading in zip(placed, headings, strict=True)
    ]
    scene = Scene(
        max(sum(slots), _LEAST_WIDTH * unit * (not bare)), 0, scale, describe(result.spec)
    )
    top = indent
    if not bare:
        top = scene.paragraph(indent, 0.3 * unit, scene.title, 0.36 * unit, bold=True)
        if 1 < len(pieces) <= _MOST_PIECES:
            top = draw_pieces(scene, pieces, Corner(indent, top + 0.1 * unit), 0.26 * unit)
        top += 0.4 * unit

    left, has_holes = (scene.width - sum(slots)) / 2, False
    for each, slot, heading in zip(placed, slots, headings, strict=True):
        corner = Corner(left + (slot - each.width) / 2, top + (tallest - each.height) / 2)
        has_holes |= _draw_panel(scene, each, corner, mono)
        scene.label(left + slot / 2, top + tallest + 1.6 * size, heading, size)
        left += slot
    scene.height = top + tallest + indent + 2 * size * any(headings)
    if not bare:
        bottom = scene.paragraph(indent, scene.height, _caption(result), 0.32 * unit) + 0.3 * unit
        key = _key(panels, has_holes, mono)
        scene.height = draw_key(scene, key, Corner(indent, bottom), 0.28 * unit) + 0.3 * unit
    return scene


def plane_scene(subject: Spec | Result, bare: bool = False, mono: bool = False) -> Scene:
    """Where there is no tiling and no patch, it shows the pieces."""
    if not isinstance(subject, Result):
        scene = _pieces_alone(subject, "", bare)
    elif panels := panels_of(subject):
        scene = _with_panels(subject, panels, bare, mono)
    else:
        scene = _pieces_alone(subject.spec, _caption(subject), bare)
    if mono:
        scene.remove_colour()
    return scene


def page_panels(panels: Sequence[Panel]) -> tuple[Scene, list[KeyEntry], list[float]]:
    """For a page that sets its own words: the scene, its key, and the box of the last panel."""
    placed, left, has_holes = list(map(Placed.of, panels)), 0.0, False
    scene = Scene(0, max(each.height for each in placed) + 2 * _PAGE_MARGIN)
    for each in placed:
        wide, high = each.width + 2 * _PAGE_MARGIN, each.height + 2 * _PAGE_MARGIN
        box = [left, (scene.height - high) / 2, wide, high]
        corner = Corner(left + _PAGE_MARGIN, box[1] + _PAGE_MARGIN)
        has_holes |= _draw_panel(scene, each, corner, in_full=False)
        scene.width, left = left + wide, left + wide + _PAGE_GAP
    key = _key(panels, has_holes)
    if len(panels) > 1:
        sides = f"Left: {panels[0].heading}. Right: {panels[1].heading}."
        key.append(KeyEntry("note", sides, ()))
    return scene, key, box


def page_pieces(pieces: Sequence[Piece]) -> Scene:
    """Likewise. One flat piece fills its scene, and others stand under their names."""
    piece, *others = pieces
    if others or piece.marks or len(piece.outline[0]) > 2:
        scene = Scene(_LEAST_WIDTH + len(pieces), 0)
        shown, corner = pieces[:_MOST_PIECES], Corner(_PAGE_MARGIN, 0)
        # Layers are much quicker to draw, and a batch does this for each job.
        scene.height = draw_pieces(scene, shown, corner, 1, in_three_dimensions=False)
        return scene
    paper, cells = paper_of(piece.space), cells_at(np.array(piece.outline), piece.space)
    left, top, right, bottom = paper.box(cells)
    origin = Corner(round(_PAGE_MARGIN - left, 3), round(_PAGE_MARGIN - top, 3))
    scene = Scene(right - left + 2 * _PAGE_MARGIN, bottom - top + 2 * _PAGE_MARGIN)
    scene.parts.append(_cell_copies(paper, cells, PERIOD_COLOUR, origin))
    return scene
