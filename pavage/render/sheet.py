"""Puzzles on pages to print, with their solutions on later pages."""

from __future__ import annotations

import io
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from pavage.render.canvas import draw_scene, saving
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.layout import scene_of
from pavage.render.legends import draw_key, key_of
from pavage.render.palette import PAPER
from pavage.render.pictures import drawing_of
from pavage.render.piece_shapes import draw_pieces, piece_names
from pavage.render.scene import Corner, Scene
from pavage.render.sheet_words import instructions, sheet_title
from pavage.render.stock import used_lines
from pavage.render.words import printable
from pavage.results import Result

# In inches. The page is A4, and the part that is used also fits US Letter.
_PAGE, _USED = (8.27, 11.69), (7.3, 9.6)
_LEFT, _TOP = (_PAGE[0] - _USED[0]) / 2, (_PAGE[1] + _USED[1]) / 2 - 0.2
_CAPTION, _TEXT, _INDENT = 0.35, 0.13, 0.2  # the height of a puzzle's name; the size of the rules
_ABOVE = 0.22  # how far the rules start above the part that is used
_TALLEST_HEAD = 3.5  # rules that take more than this get a page of their own
_LEAST_CELL, _LEAST_SOLVED_CELL, _LARGEST_CELL = 0.33, 0.24, 0.6
_CAPTION_LETTERS_PER_INCH = 15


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


def _shared_key(drawings: Sequence[Drawing]) -> list[KeyEntry]:
    """The symbols, and the sentences that hold of every puzzle. Each keeps just its own others."""
    keys = [key_of(drawing) for drawing in drawings]
    sentences = [
        [entry.text for entry in key if entry.symbol == "note"] + drawing.clue_texts
        for key, drawing in zip(keys, drawings, strict=True)
    ]
    shared = set(sentences[0]).intersection(*sentences)
    for drawing, own in zip(drawings, sentences, strict=True):
        drawing.clue_texts = [text for text in own if text not in shared]
    symbols = dict.fromkeys(entry for key in keys for entry in key if entry.symbol != "note")
    return [*symbols, *(KeyEntry("note", text, ()) for text in sentences[0] if text in shared)]


def sheet_scenes(puzzles: Sequence[Result], solved: bool) -> tuple[Scene, list[Scene]]:
    """What heads each page, measured in inches, and then the puzzles."""
    drawings, head = [_drawing(puzzle, solved) for puzzle in puzzles], Scene(_USED[0], 0)
    if not solved:
        spec, board = puzzles[0].spec, drawings[0].board
        head.height = head.paragraph(_INDENT, 0, instructions(spec), _TEXT)
        head.height = draw_key(head, _shared_key(drawings), Corner(_INDENT, head.height), _TEXT)
        if drawings[0].shows_pieces:
            corner = Corner(_INDENT, head.height)
            head.height = draw_pieces(head, spec.pieces, corner, _TEXT, piece_names(board))
    return head, [scene_of(drawing, bare=True) for drawing in drawings]


def _slots(scenes: Sequence[Scene], height: float, solved: bool) -> _Slots:
    least = _LEAST_SOLVED_CELL if solved else _LEAST_CELL
    columns, rows = max(s.width for s in scenes), max(s.height for s in scenes)
    across = min(max(int(_USED[0] / (columns * least)), 1), 3 if solved else 2)
    down = max(int(height / (rows * least + _CAPTION)), 1)
    wide, high = _USED[0] / across, height / down
    cell = min(wide / columns, (high - _CAPTION) / rows, _LARGEST_CELL)
    return _Slots(across, down, wide, high, cell)


def _place(page: Figure, scene: Scene, x: float, top: float, inches: float) -> None:
    """`inches` is the length of the scene's unit."""
    width, height = scene.width * inches, scene.height * inches
    box = (x / _PAGE[0], (top - height) / _PAGE[1], width / _PAGE[0], height / _PAGE[1])
    draw_scene(page.add_axes(box), scene, 72 * inches)


def _write(page: Figure, x: float, y: float, text: str, **style: Any) -> None:
    page.text(x, y, text, transform=page.dpi_scale_trans, parse_math=False, **style)


def _new_page(heading: str, head: Scene) -> Figure:
    page = Figure(figsize=_PAGE)
    _write(page, _LEFT + _INDENT, _TOP + 0.35, heading, size=18, weight="bold")
    if head.height:
        _place(page, head, _LEFT, _TOP + _ABOVE, min(1, _USED[1] / head.height))
    return page


def _pages(puzzles: Sequence[Result], heading: str, solved: bool) -> Iterator[Figure]:
    head, scenes = sheet_scenes(puzzles, solved)
    if head.height > _TALLEST_HEAD:
        yield _new_page(heading, head)
        head = Scene(0, 0)
    taken = max(head.height - _ABOVE, 0)
    across, down, wide, high, cell = _slots(scenes, _USED[1] - taken, solved)
    for first in range(0, len(puzzles), across * down):
        page = _new_page(heading, head)
        for slot, scene in enumerate(scenes[first : first + across * down]):
            middle = _LEFT + (slot % across + 0.5) * wide
            top = _TOP - taken - slot // across * high - _CAPTION
            _place(page, scene, middle - scene.width * cell / 2, top, cell)
            name = printable(puzzles[first + slot].spec.name)
            caption = textwrap.fill(name, int(wide * _CAPTION_LETTERS_PER_INCH), max_lines=2)
            _write(page, middle, top, caption, size=8, ha="center")
        yield page


def sheet_pdf(puzzles: Sequence[Result]) -> bytes:
    """The puzzles differ only in their clues."""
    file, title = io.BytesIO(), sheet_title(puzzles[0].spec)
    about = {"Title": title, "Creator": "Pavage", "CreationDate": None}
    with saving(), PdfPages(file, metadata=about) as pdf:
        for heading, solved in ((title, False), ("Solutions", True)):
            for page in _pages(puzzles, heading, solved):
                page.savefig(pdf, format="pdf")
    return file.getvalue()
