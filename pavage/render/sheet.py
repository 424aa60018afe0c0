"""Puzzles on pages to print, with their solutions on later pages."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import ceil
from typing import Any, NamedTuple

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from pavage.render.canvas import draw_scene, saving
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.lane_labels import headroom, label_lanes
from pavage.render.layout import scene_of
from pavage.render.legends import draw_key, key_of
from pavage.render.overlays import cell_notation, gather
from pavage.render.palette import PAPER
from pavage.render.pictures import drawing_of
from pavage.render.scene import Corner, Scene
from pavage.render.sheet_pieces import draw_stock
from pavage.render.sheet_words import caption, instructions, sheet_title
from pavage.render.stock import used_lines
from pavage.render.typesetting import Fonts, fonts_for, lines_of
from pavage.render.words import printable
from pavage.results import Result
from pavage.spec import Spec

# In inches. The page is A4, and the part that is used also fits US Letter.
_PAGE, _USED = (8.27, 11.69), (7.3, 9.6)
_LEFT, _TOP = (_PAGE[0] - _USED[0]) / 2, (_PAGE[1] + _USED[1]) / 2 - 0.2
_CAPTION, _TEXT, _INDENT = 0.35, 0.13, 0.2  # the height of a puzzle's name; the size of the rules
_ABOVE = 0.22  # how far the rules start above the part that is used
_TALLEST_HEAD = 3.5  # rules that take more than this get a page of their own
_LEAST_CELL, _LEAST_SOLVED_CELL, _LARGEST_CELL = 0.33, 0.24, 0.6
_LINE, _TITLE_ABOVE = _USED[0] - 2 * _INDENT, 0.35
_LEADING, _LINES_ON_A_PAGE = 1.4, 45  # from line to line, as a multiple of the size of the type
_CAPTION_POINTS, _TITLE_POINTS, _TITLE_ROOM = 8, 18.0, 60  # the last for all its lines
_ABOUT_COORDINATES = re.compile(r"The numbers below the board|A cell is ")


class _Slots(NamedTuple):
    """How a page is shared out. Lengths are in inches."""

    across: int
    down: int
    wide: float
    high: float
    cell: float


def _drawing(puzzle: Result, solved: bool) -> Drawing:
    """Numbers that all lie under tiles are on white, to draw on and to save ink."""
    drawing = drawing_of(puzzle if solved else puzzle.spec)
    drawing.title, drawing.frequencies = "", None
    if solved and puzzle.solution:
        drawing.clue_texts = used_lines(puzzle.spec, puzzle.solution)
    if drawing.numbers is not None and puzzle.spec.cover == "all" and not puzzle.spec.given:
        drawing.fills.append((drawing.board.free, PAPER))
    if drawing.numbers is not None and not solved:  # a hidden number's cell is left to fill in
        shown = enumerate(drawing.numbers.ravel().tolist())
        drawing.labels = {cell: str(number) for cell, number in shown if number >= 0}
    return drawing


def _sentences(drawing: Drawing, key: list[KeyEntry]) -> list[str]:
    """The labels of lanes say what those count, and a setter's own rules stand for Pavage's."""
    spec, overlays = drawing.board.spec, gather(drawing.board)
    of_lanes = overlays._replace(note_labels=[]).clue_meanings(obvious=True)
    said_otherwise = of_lanes + overlays.rules_in_words() * ("rules" in spec.own_words)
    notes = [entry.text for entry in key if entry.symbol == "note"]
    if spec.lattice and not drawing.clue_texts:  # then its cells are not numbered
        notes = [text for text in notes if not _ABOUT_COORDINATES.search(text)]
    return [text for text in notes if text not in said_otherwise] + drawing.clue_texts


def _shared_key(drawings: Sequence[Drawing]) -> list[KeyEntry]:
    """The symbols, and the sentences that hold of every puzzle. Each keeps just its own others."""
    keys = [key_of(drawing) for drawing in drawings]
    sentences = list(map(_sentences, drawings, keys))
    shared = set(sentences[0]).intersection(*sentences)
    if drawings[0].board.spec.lattice:  # whose cells are numbered only above such a sentence
        shared.discard(cell_notation(drawings[0].board.spec))
    for drawing, own in zip(drawings, sentences, strict=True):
        drawing.clue_texts = [text for text in own if text not in shared]
    symbols = dict.fromkeys(entry for key in keys for entry in key if entry.symbol != "note")
    return [*symbols, *(KeyEntry("note", text, ()) for text in sentences[0] if text in shared)]


def _text_scene(lines: Sequence[str]) -> Scene:
    scene = Scene(_USED[0], len(lines) * _LEADING * _TEXT)
    for number, line in enumerate(lines):
        scene.label(_INDENT, (number + 0.5) * _LEADING * _TEXT, line, _TEXT, anchor="start")
    return scene


def _rule_lines(spec: Spec) -> list[Sequence[str]]:
    """Page by page. Only the setter's own are ever so long."""
    lines = lines_of(spec.own_words.get("rules") or instructions(spec), _LINE / _TEXT)
    return [lines[at : at + _LINES_ON_A_PAGE] for at in range(0, len(lines), _LINES_ON_A_PAGE)]


def sheet_scenes(puzzles: Sequence[Result], solved: bool) -> tuple[Scene, list[Scene]]:
    """What heads each page, measured in inches, and then the puzzles."""
    drawings = [_drawing(puzzle, solved) for puzzle in puzzles]
    head = _text_scene([] if solved else _rule_lines(puzzles[0].spec)[-1])
    if not solved:
        head.height = draw_key(head, _shared_key(drawings), Corner(_INDENT, head.height), _TEXT)
        corner = Corner(_INDENT, head.height + _TEXT / 2)
        head.height = draw_stock(head, drawings[0].board, corner, _TEXT)
    scenes = [scene_of(drawing, bare=True) for drawing in drawings]
    for scene in () if solved else scenes:
        label_lanes(scene)
    return head, scenes


def _height(scene: Scene) -> float:
    return scene.height + headroom(scene)


def _slots(scenes: Sequence[Scene], height: float, solved: bool) -> _Slots:
    least = _LEAST_SOLVED_CELL if solved else _LEAST_CELL
    columns, rows = max(s.width for s in scenes), max(map(_height, scenes))
    across = min(max(int(_USED[0] / (columns * least)), 1), 3 if solved else 2, len(scenes))
    down = min(max(int(height / (rows * least + _CAPTION)), 1), ceil(len(scenes) / across))
    wide, high = _USED[0] / across, height / down
    cell = min(wide / columns, (high - _CAPTION) / rows, _LARGEST_CELL)
    return _Slots(across, down, wide, high, cell)


def _place(page: Figure, scene: Scene, x: float, top: float, inches: float) -> None:
    """`inches` is the length of the scene's unit."""
    width, height = scene.width * inches, _height(scene) * inches
    box = (x / _PAGE[0], (top - height) / _PAGE[1], width / _PAGE[0], height / _PAGE[1])
    draw_scene(axes := page.add_axes(box), scene, 72 * inches)
    axes.set_ylim(scene.height, -headroom(scene))


def _write(page: Figure, x: float, y: float, text: str, **style: Any) -> None:
    page.text(x, y, text, transform=page.dpi_scale_trans, parse_math=False, **style)


class _Heading(NamedTuple):
    lines: list[str]
    points: float

    @staticmethod
    def of(title: str) -> _Heading:
        """A long title is set smaller, so that it is whole in a few lines."""
        points = _TITLE_POINTS
        while len(lines := lines_of(title, 72 * _LINE / points, bold=True)) * points > _TITLE_ROOM:
            points *= 0.8
        return _Heading(lines, points)

    @property
    def leading(self) -> float:
        return _LEADING * self.points / 72

    @property
    def drop(self) -> float:
        """How far its further lines push the rest of the page down."""
        return (len(self.lines) - 1) * self.leading


def _new_page(heading: _Heading, head: Scene) -> Figure:
    page = Figure(figsize=_PAGE)
    for number, line in enumerate(heading.lines):
        y = _TOP + _TITLE_ABOVE - number * heading.leading
        _write(page, _LEFT + _INDENT, y, line, size=heading.points, weight="bold")
    if head.height:
        scale = min(1, (_USED[1] - heading.drop) / head.height)
        _place(page, head, _LEFT, _TOP + _ABOVE - heading.drop, scale)
    return page


def _pages(puzzles: Sequence[Result], title: str, solved: bool) -> Iterator[Figure]:
    heading, (head, scenes) = _Heading.of(title), sheet_scenes(puzzles, solved)
    earlier_rules = [] if solved else _rule_lines(puzzles[0].spec)[:-1]
    for lines in earlier_rules:
        yield _new_page(heading, _text_scene(lines))
    if head.height > _TALLEST_HEAD or earlier_rules:
        yield _new_page(heading, head)
        head = Scene(0, 0)
    taken = max(head.height - _ABOVE, 0) + heading.drop
    across, down, wide, high, cell = _slots(scenes, _USED[1] - taken, solved)
    for first in range(0, len(puzzles), across * down):
        page = _new_page(heading, head)
        for slot, scene in enumerate(scenes[first : first + across * down]):
            middle = _LEFT + (slot % across + 0.5) * wide
            top = _TOP - taken - slot // across * high - _CAPTION
            _place(page, scene, middle - scene.width * cell / 2, top, cell)
            lines = lines_of(caption(puzzles[first + slot].spec), 72 * wide / _CAPTION_POINTS - 2)
            text = "\n".join(lines[:2]) + "…" * (len(lines) > 2)
            _write(page, middle, top, text, size=_CAPTION_POINTS, ha="center")
        yield page


def _kind(puzzle: Result) -> tuple[Any, ...]:
    """Puzzles of one kind can share the head of a page."""
    spec = puzzle.spec
    return dict(spec.own_words), instructions(spec), spec.get("pieces"), spec.get("set"), spec.size


def sheet_fonts(puzzles: Sequence[Result]) -> Fonts:
    """For all that users may have typed: their own words, and names and marks of any kind."""
    texts = ([*puzzle.spec.own_words.values(), dict(puzzle.spec)] for puzzle in puzzles)
    return fonts_for("".join(json.dumps(text, ensure_ascii=False) for text in texts))


def sheet_pdf(puzzles: Sequence[Result]) -> bytes:
    """Each change in the kind of puzzle starts a new page."""
    kinds = [list(alike) for _, alike in groupby(puzzles, _kind)]
    titles = [sheet_title([puzzle.spec for puzzle in alike]) for alike in kinds]
    about = {"Title": printable(titles[0]), "Creator": "Pavage", "CreationDate": None}
    file = io.BytesIO()
    with saving(), sheet_fonts(puzzles).in_use(), PdfPages(file, metadata=about) as pdf:
        for solved in (False, True):
            for title, alike in zip(titles, kinds, strict=True):
                for page in _pages(alike, "Solutions" if solved else title, solved):
                    page.savefig(pdf, format="pdf")
    return file.getvalue()
