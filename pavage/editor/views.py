"""All that the page shows of a spec's text."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, get_args

import numpy as np

from pavage.editor.edits import RuleKey
from pavage.editor.hand import stock_in_hand
from pavage.editor.paper import Paper, Window, window_round
from pavage.editor.pieces import cards, colours_of
from pavage.editor.reading import MOST_CELLS, Reading, has_a_board, reading_of
from pavage.editor.rim import rim_of
from pavage.editor.sketch import Sketch, sketch_of
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.render.overlays import Overlays, add_texts, gather
from pavage.render.palette import HOLE_COLOUR, PALE, PAPER, PIECE_COLOURS, blend
from pavage.render.terminal import cell_labels
from pavage.render.walls import OUTSIDE, given_tiles
from pavage.render.words import counted
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.frames import Cell
from pavage.spec.plane import Plane
from pavage.spec.sweep import Sweep
from pavage.spec.values import word

_RULES = get_args(RuleKey)
_DRAWN = ("name", "title", "grid", "shape", "holes", "labels", "show", "regions", "clues", "given")
_SHOWN = (*_DRAWN, *_RULES, "pieces", "stock")
_OFF = ("false", "no", "off", "none")
_FIRST_MARGIN, _LEAST_MARGIN = 1.9, 1.2  # of paper round a board on a lattice, in cells
_COLOURS = {"cell": PALE, "erase": PAPER, "hole": HOLE_COLOUR}  # by the tool that makes such a cell
_REGION_COLOURS = [
    blend(colour, PAPER, 0.45) for colour in PIECE_COLOURS[1:]
]  # the first is too like a bare cell


def mistake_for_page(error: BadInput, path: str) -> dict[str, Any]:
    """A mistake in a file that the spec names has no line here."""
    file, _, line = error.where.rpartition(":")
    if file == path and line.isdecimal():
        return {"line": int(line), "message": str(BadInput(error.cause, error.path))}
    return {"line": None, "message": str(error)}


def _window(sketch: Sketch, spec: Spec, earlier: Window | None) -> Window | None:
    """It only grows, so that cells do not move under the pointer."""
    if not spec.lattice:
        return None
    needed = window_round(sketch.cells, spec.lattice, _LEAST_MARGIN if earlier else _FIRST_MARGIN)
    both = np.array([needed, earlier or needed])
    return [*both[:, :2].min(axis=0).tolist(), *both[:, 2:].max(axis=0).tolist()]


def _laid(board: Board | None) -> dict[Cell, tuple[int, str]]:
    """For each covered cell, the number of its tile and its colour."""
    if not (board and (tiles := given_tiles(board))):
        return {}
    colours, (numbers, cells) = colours_of(board), tiles.each_cell()
    looks = [(number, colours[piece]) for number, piece in enumerate(tiles.piece.tolist())]
    covered = zip(board.spec.frame.cells(cells), numbers.tolist(), strict=True)
    return {cell: looks[number] for cell, number in covered}


def _texts(sketch: Sketch, spec: Spec, overlays: Overlays | None) -> dict[Cell, str]:
    numbers = cell_labels(Board(spec), None, spec.numbers) if spec.numbers is not None else {}
    known = {index: number for index, number in numbers.items() if number.isdigit()}
    by_index = add_texts(overlays.marks | known, overlays.notes.items()) if overlays else known
    texts = {spec.frame.cell(index): text for index, text in by_index.items()}
    return texts | sketch.labels | sketch.clues


def _board(reading: Reading, earlier: Window | None) -> dict[str, Any] | None:
    if not ((sketch := sketch_of(reading)) and (spec := reading.drawn)):
        return None
    window = _window(sketch, spec, earlier)
    paper = Paper.in_window(window, spec.lattice) if window and spec.lattice else Paper(spec.frame)
    board = reading.board
    overlays = gather(board) if board else None
    rim = rim_of(board, overlays.clues, paper) if board and overlays else None
    cells, laid, texts = paper.cells(), _laid(board), _texts(sketch, spec, overlays)
    regions = {name: at for at, name in enumerate(spec.regions.names if spec.regions else ())}
    tints = {name: _REGION_COLOURS[at % len(_REGION_COLOURS)] for name, at in regions.items()}
    states = dict.fromkeys(sketch.cells, "cell") | dict.fromkeys(sketch.holes, "hole")
    states |= dict.fromkeys(laid, "tile")
    colours = dict.fromkeys(sketch.cells, _COLOURS["cell"])
    colours |= {cell: tints[name] for cell, name in sketch.regions.items()}
    colours |= dict.fromkeys(sketch.holes, _COLOURS["hole"])
    colours |= {cell: colour for cell, (_, colour) in laid.items()}
    walled = dict.fromkeys(sketch.cells, 0) | {cell: 1 + tile for cell, (tile, _) in laid.items()}
    in_regions = [regions.get(sketch.regions.get(cell, ""), OUTSIDE) for cell in cells]
    return {
        "paper": paper.for_page() | ({"bounds": rim["bounds"]} if rim else {}),
        "rim": rim,
        "window": window,
        "size": sketch.size,
        "outline": spec.shape if spec.lattice and "cells" not in spec.shape else None,
        "states": [states.get(cell, "erase") for cell in cells],
        "colours": [colours.get(cell, _COLOURS["erase"]) for cell in cells],
        "texts": [texts.get(cell, "") for cell in cells],
        "regionOf": [sketch.regions.get(cell, "") for cell in cells],
        "walls": paper.borders(np.array([walled.get(cell, OUTSIDE) for cell in cells])),
        "regionWalls": paper.borders(np.array(in_regions)),
        "regions": list(tints.items()),
        "toolColours": _COLOURS | {"regions": _REGION_COLOURS[len(tints) % len(_REGION_COLOURS)]},
        "area": len(sketch.cells - sketch.holes),
    }


def _why_not_drawn(reading: Reading) -> str:
    problem = reading.problem
    if isinstance(problem, Plane):
        return (
            "These pieces have no board. Ask whether they tile the plane, or choose a grid above."
        )
    if isinstance(problem, Family):
        return "A side of this board is free. `pavage classify` answers for every size at once."
    if isinstance(problem, Sweep):
        return "This is a family of problems. Save it, and run it with `pavage batch`."
    if problem is None and reading.keys is None and "\n---" in reading.text:
        return "This text has several problems. Keep one, or run them all with `pavage batch`."
    if problem is None:
        return "The drawing is waiting for the mistake in the text to be mended."
    why = (
        f"It has over {MOST_CELLS:,} cells" if problem.free.size > MOST_CELLS else "It has no grid"
    )
    return f"This board can be changed only in the text. {why}, but you can still solve it."


def _balance(board: Board | None) -> dict[str, Any] | None:
    """Whether the pieces have the board's area, which is the commonest slip in copying a puzzle."""
    if not board or not board.spec.pieces or any(piece.high is None for piece in board.spec.pieces):
        return None
    spec = board.spec
    least = sum(piece.low * piece.area for piece in spec.pieces)
    most = sum((piece.high or 0) * piece.area for piece in spec.pieces)
    amount = counted(most, "cell") if least == most else f"{least:,} to {most:,} cells"
    if least > spec.area:
        return {"fits": False, "text": f"The pieces have {amount}: {least - spec.area:,} too many."}
    if most < spec.area and spec.cover == "all":
        advice = "Add more, or press ∞ on a piece for any number of it."
        text = f"The pieces have {amount}: {spec.area - most:,} too few. {advice}"
        return {"fits": False, "text": text}
    just = ", just as the board has" * (least == most == spec.area)
    return {"fits": True, "text": f"The pieces have {amount}{just}."}


def _rules(reading: Reading) -> dict[str, Any]:
    """In Pavage's own spelling, if the text has no mistake."""
    problem = reading.problem
    keys = problem if isinstance(problem, Spec) and has_a_board(problem) else reading.keys or {}
    found = {}
    for key in _RULES:
        typed = reading.typed(key)
        value = keys.get(key) if key in ("topology", "cover") or keys.get(key) is True else typed
        found[key] = (
            word(value).replace("_", "-") if keys.get(key) and word(value) not in _OFF else ""
        )
    clues = reading.typed("clues")
    settings = {word(key): clues[key] for key in clues} if isinstance(clues, Mapping) else {}
    return found | {key: word(settings.get(key) or "") for key in ("mean", "per_tile")}


def view_of(text: str, path: str, window: Window | None) -> dict[str, Any]:
    reading, board = reading_of(text, path), None
    with suppress(BadInput):  # the paper would be too large
        board = _board(reading, window)
    flat_or_solid = "cubic" if reading.dimensions == 3 else "square"
    return {
        "mistake": reading.mistake and mistake_for_page(reading.mistake, path),
        "grid": reading.lattice.name if reading.lattice else flat_or_solid,
        "board": board,
        "whyNotDrawn": None if board else _why_not_drawn(reading),
        "cards": cards(reading),
        "balance": _balance(reading.board),
        "stock": stock_in_hand(reading.board) if board and reading.board else [],
        "laid": len(reading.board.spec.given) if reading.board else 0,
        "rules": _rules(reading),
        "otherKeys": [key for key in reading.keys or () if key not in _SHOWN],
    }
