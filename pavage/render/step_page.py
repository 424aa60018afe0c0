"""An explanation as one HTML page, with the board at each step."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from pavage.geometry import Board
from pavage.render.drawing import Drawing
from pavage.render.layout import scene_of
from pavage.render.puzzle_text import grade_text, names_text
from pavage.render.reports.page import asset, page
from pavage.render.scene import Label, Scene
from pavage.render.svg import to_svg
from pavage.render.terminal import cell_labels
from pavage.render.walls import given_tiles
from pavage.render.words import describe, printable
from pavage.results import Result
from pavage.results.parts import SavedStep
from pavage.results.tiles_json import saved_tiles
from pavage.spec.cells import column_name
from pavage.spec.numbers import UNKNOWN

_KEY = (  # by the classes of step_page.css
    ("open", "still possible"),
    ("using", "part of the argument"),
    ("removed", "ruled out now"),
    ("new", "laid now"),
    ("supposed", "supposed"),
    ("follows", "follows from the supposition"),
    ("focus", "cells to look at"),
    ("contradiction", "contradiction"),
)
_HYPHENATED = re.compile(r"\w+-\w+")  # such as the domino 2-5, which stays on one line
_CONTROLS = """<nav><button id="back">Back</button><button id="next">Next</button>
<input id="at" type="range" aria-label="Step" autocomplete="off" min="0" max="{steps}" value="0">
<output id="count"></output></nav>
<p id="now" aria-live="polite">Press Next, or use the arrow keys.</p>"""


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _labelled(board: Board) -> tuple[Scene, float]:
    """The bare board with its columns and rows named, and the margin round it."""
    drawing = Drawing(board, None, board.spec.numbers)
    labels = cell_labels(board, None, drawing.numbers)  # the script writes the hidden ones
    drawing.labels = {cell: text for cell, text in labels.items() if text != "?"}
    scene, (rows, columns) = scene_of(drawing), board.size
    margin = (scene.width - columns) / 2
    # The script draws under the text.
    scene.parts[:] = sorted(scene.figures, key=lambda figure: isinstance(figure, Label))
    for column in range(columns):
        scene.label(margin + column + 0.5, margin + rows + 0.27, column_name(column + 1), 0.3)
    for row in range(rows):
        scene.label(margin - 0.27, margin + row + 0.5, str(rows - row), 0.3)
    return scene, margin


def _frames(
    steps: list[SavedStep], index: dict[str, int], depth: int = 0
) -> Iterator[dict[str, Any]]:
    """The steps in one list. What follows from an assumption comes before its conclusion."""
    for step in steps:
        yield from _frames(step.get("steps", []), index, depth + 1)
        yield {
            "depth": depth,
            "rule": step["rule"],
            "text": step["text"],
            "level": step.get("level", ""),
            "cells": step.get("cells", []),
            "numbers": step.get("numbers", []),
            "placed": [index[json.dumps(tile)] for tile in step["placed"]],
            "removed": [index[json.dumps(tile)] for tile in step["removed"]],
            "using": [index[json.dumps(tile)] for tile in step.get("using", [])],
        }


def _placements(board: Board) -> list[list[int]]:
    """For each: the row and column of both cells, its axis, whether it wraps, and its domino.

    The domino is -1 where laying it bars no other: a number is hidden, or the set has copies.
    """
    spec, tiles = board.spec, board.placements
    assert spec.set and spec.numbers is not None
    axis, start = divmod(tiles.links[:, 0], board.cells)
    ends = board.coordinates(np.column_stack([start, board.link_end[tiles.links[:, 0]]]))
    numbers = spec.numbers.ravel()[tiles.cells]
    single = (numbers >= 0).all(axis=1) & (spec.set.copies == 1)
    dominoes = np.full(len(tiles), -1)
    dominoes[single] = spec.set.kind(*numbers[single].T)
    return list(np.column_stack([ends.reshape(-1, 4), axis, tiles.wraps, dominoes]).tolist())


def _item(frame: dict[str, Any]) -> str:
    text = _HYPHENATED.sub(r'<span class="name">\g<0></span>', escape(frame["text"]))
    return (
        f'<li data-depth="{frame["depth"]}" style="margin-left:{frame["depth"]}em">'
        f"<span>{text} </span><small>{frame['level']}</small></li>\n"
    )


def step_page(result: Result) -> bytes:
    board, spec = result.board, result.spec
    scene, margin = _labelled(board)
    tiles, given = board.placements, given_tiles(board)
    index = {json.dumps(tile): at for at, tile in enumerate(saved_tiles(tiles))}
    frames = list(_frames(result.steps or [], index))
    data = {
        "scale": scene.scale,
        "margin": margin,
        "placements": _placements(board),
        "hidden": (np.argwhere(spec.numbers == UNKNOWN) + 1).tolist(),
        "given": np.flatnonzero(np.isin(tiles.keys, given.keys if given else [])).tolist(),
        "frames": [
            {key: frame[key] for key in frame.keys() - {"text", "level"}} for frame in frames
        ],
    }
    key = "".join(f'<span><i class="{name}"></i>{meaning}</span>' for name, meaning in _KEY)
    body = [
        f"<style>{_asset('step_page.css')}</style>",
        f'<main data-steps="{escape(json.dumps(data, separators=(",", ":"), sort_keys=True))}">',
        f'<section><div id="board">{to_svg(scene)}</div>{_CONTROLS.format(steps=len(frames))}',
        f'<p id="key" class="legend">{key}</p></section>',
        f'<aside><p class="note">{escape(describe(spec))}<br>{escape(grade_text(result))}</p>',
        f'<p id="names" class="note">{escape(names_text(board))}</p>',
        f'<div id="steps"><ol>{"".join(map(_item, frames))}</ol></div></aside></main>',
    ]
    script = "".join(map(asset, ("address.js", "clicks.js", "zoom.js"))) + _asset("step_page.js")
    title = spec.own_words.get("title") or spec.name or "Dominosa"
    return b"".join(page(printable(title), body, script))
