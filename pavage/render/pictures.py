"""Pictures of specs and results."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pavage.geometry import Board, Solution
from pavage.models.clues import MOST_DRAWN
from pavage.render.certificates import mark_certificate
from pavage.render.counts import mark_count
from pavage.render.drawing import Drawing
from pavage.render.layout import scene_of
from pavage.render.overlays import add_texts, gather
from pavage.render.palette import BLUE, INK, PAPER, RED, REGION_COLOUR
from pavage.render.piece_shapes import pieces_left_out, pieces_scene, shows_pieces
from pavage.render.scene import Scene
from pavage.render.steps import is_built_in_steps
from pavage.render.stock import needs_stock, stock_text, used_text
from pavage.render.svg import to_svg
from pavage.render.terminal import cell_labels
from pavage.render.walls import domino_links, each_link, forbidden_tiles, given_tiles
from pavage.render.words import describe, shows_frequencies, up_to, verdict
from pavage.results import Result
from pavage.spec import Spec
from pavage.spec.pieces import Piece
from pavage.spec.plane import is_about_the_plane
from pavage.spec.wording import spec_code


def _mark_forbidden(drawing: Drawing) -> None:
    if not (tiles := forbidden_tiles(drawing.board)):
        return
    areas = (tiles.cells >= 0).sum(axis=1)
    drawing.crosses, drawing.crossed_cells = domino_links(tiles), tiles.cells[areas == 1, 0]
    if (areas <= 2).any():
        drawing.explain("cross", "forbidden tile", RED)
    if (areas > 2).any():
        drawing.bars.append((each_link(tiles[areas > 2]), RED))
        drawing.explain("bar", "joins the cells of a forbidden tile", RED)


def _problem(board: Board) -> Drawing:
    """The board with all that its spec puts on it."""
    given = given_tiles(board)
    drawing = Drawing(board, given, board.spec.numbers)
    if given:
        drawing.pins = given.cells[given.cells >= 0]
        drawing.explain("pin", "given tile", INK)
    _mark_forbidden(drawing)
    return drawing


def _mark_rules(drawing: Drawing) -> None:
    """Regions, clues and marks. A mark moves to its cell's corner if numbers need the middle."""
    board = drawing.board
    overlays = gather(board, drawing.tiles, drawing.numbers)
    if overlays.is_empty and not overlays.remarks:
        return
    drawing.regions, drawing.clues = overlays.regions, overlays.clues
    drawing.corner_labels = overlays.notes
    if drawing.labels or drawing.numbers is not None:
        drawing.corner_labels = add_texts(dict(overlays.marks), overlays.notes.items())
    elif overlays.marks:
        signs = overlays.signs.items()
        drawing.signs = {cell: sign for cell, sign in signs if overlays.marks[cell] == sign}
        marks = overlays.marks.items()
        drawing.labels = {cell: mark for cell, mark in marks if cell not in drawing.signs}
    if overlays.notes and drawing.numbers is not None and not drawing.labels:
        # A ? in each cell that is to get a number would crowd the notes.
        shown = cell_labels(board, drawing.tiles, drawing.numbers).items()
        drawing.labels = {cell: number for cell, number in shown if number.isdigit()}
    if overlays.regions is not None and drawing.tiles and not board.spec.graph:
        drawing.explain("bar", "border of a region", REGION_COLOUR)
    if board.cells <= MOST_DRAWN:
        drawing.region_names = overlays.names_to_show(board)
    if drawing.region_names:
        where = "in purple beside a vertex" if board.spec.graph else "at the foot of a cell"
        drawing.explain("note", f"A name {where} is that of its region.")
    place = "in the corner of" if board.spec.is_square else "in small type at"
    for sentence in overlays.clue_meanings(obvious=True, place=place) + overlays.rules_in_words():
        drawing.explain("note", sentence)
    drawing.clue_texts = overlays.layer_clues() + overlays.clues_in_words(board.spec)


def _state_problem(drawing: Drawing, solution: Solution | None) -> None:
    spec = drawing.board.spec
    drawing.title = describe(spec)
    if solution or needs_stock(spec):
        drawing.stock = stock_text(spec, solution)
    if not solution:
        drawing.stock = " ".join([drawing.stock, *pieces_left_out(drawing.board)])
    drawing.shows_pieces = not solution and shows_pieces(drawing.board)
    drawing.shows_steps = bool(solution) and is_built_in_steps(drawing)


def _mark_solution(drawing: Drawing, result: Result) -> None:
    assert result.solution
    board, spec = drawing.board, result.spec
    tiles = drawing.tiles = result.solution.tiles
    drawing.numbers = result.solution.numbers
    if (drawing.fills or drawing.labels) and not spec.graph:  # where no band means no tile
        drawing.rings = np.flatnonzero(board.free & (tiles.owner() < 0))
        if len(drawing.rings):
            drawing.explain("ring", "cell left empty", PAPER)
    if spec.objective and spec.objective.quantity == "faults" and len(spec.size) == 2:
        faults = board.lines.real & ~board.lines.crossed(tiles.links)
        drawing.lines = dict.fromkeys(np.flatnonzero(faults).tolist(), ("", RED))
        if drawing.lines:
            drawing.explain("line", "fault: no tile crosses it", RED)
    if result.other:
        other = result.other.tiles
        drawing.bars.append((each_link(other[tiles.index_of(other) < 0]), BLUE))
        if len(drawing.bars[-1][0]):
            drawing.explain("bar", "a second solution joins these cells", BLUE)


def marked_board(result: Result) -> Drawing:
    """The problem with its solution and its certificate, and no words but the key."""
    drawing = _problem(result.board)
    if result.certificate:
        mark_certificate(drawing, result.certificate)
    if result.solution:
        _mark_solution(drawing, result)
    _mark_rules(drawing)
    return drawing


def drawing_of(subject: Spec | Result) -> Drawing:
    if isinstance(subject, Spec):
        drawing = _problem(Board(subject))
        _mark_rules(drawing)
        _state_problem(drawing, None)
        return drawing
    spec = subject.spec
    drawing = marked_board(replace(subject, other=None) if subject.unique_among else subject)
    answer = verdict(subject) + f", but not unique{up_to(subject)}" * (subject.unique is False)
    answer += f", and unique{up_to(subject)}" * bool(subject.unique and subject.unique_among)
    _state_problem(drawing, subject.solution)
    drawing.caption = ". ".join(filter(None, (answer[0].upper() + answer[1:], subject.reason)))
    if shows_frequencies(spec):
        drawing.frequencies = subject.frequencies
    if subject.unique_among and subject.other:  # both are shown whole
        drawing.beside = marked_board(replace(subject, solution=subject.other, other=None))
        drawing.frequencies = None
        drawing.stock += f" {used_text(spec, subject.other, 'Used on the right')}"
    if subject.count is not None and not subject.solution:
        mark_count(drawing, subject)
    return drawing


def _scene(subject: Spec | Result, bare: bool = False, mono: bool = False) -> Scene:
    if isinstance(subject, Result) and subject.families:
        from pavage.render.theorem.chart import chart_scene

        return chart_scene(subject, bare, mono)
    spec = subject.spec if isinstance(subject, Result) else subject
    is_count = isinstance(subject, Result) and subject.count is not None  # its map needs the board
    if is_about_the_plane(spec) and not is_count:
        from pavage.render.plane.scenes import plane_scene

        return plane_scene(subject, bare, mono)
    return scene_of(drawing_of(subject), bare, mono)


def svg_of(subject: Spec | Result) -> str:
    return to_svg(_scene(subject))


def svg_without_code(result: Result) -> str:
    """For a page that shows the whole spec beside it, so that no code need stand for a part."""
    if result.families or is_about_the_plane(result.spec):
        return svg_of(result)
    drawing = drawing_of(result)
    drawing.title = drawing.title.removesuffix(f", {spec_code(result.spec)}")
    return to_svg(scene_of(drawing))


def picture_of(
    subject: Spec | Result, suffix: str, bare: bool = False, mono: bool = False
) -> bytes:
    return file_of(_scene(subject, bare, mono), suffix)


def pieces_picture(
    pieces: Sequence[Piece], suffix: str, title: str = "", mono: bool = False
) -> bytes:
    """Pieces on any grid, each under its name."""
    scene = pieces_scene(pieces, title)
    if mono:
        scene.remove_colour()
    return file_of(scene, suffix)


def file_of(scene: Scene, suffix: str) -> bytes:
    if suffix == ".svg":
        return to_svg(scene).encode()
    if suffix == ".tex":
        from pavage.render.tikz import to_tikz

        return to_tikz(scene).encode()
    from pavage.render.canvas import to_bytes

    return to_bytes(scene, suffix[1:])
