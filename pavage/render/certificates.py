"""What to mark on a board to show a certificate."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.checks.certificates import Certificate, colouring, crossings
from pavage.checks.certificates.cell_sets import read_cells
from pavage.checks.certificates.tutte import odd_regions
from pavage.geometry.lines import DIRECTIONS
from pavage.render.drawing import BLUE, PIECE_COLOURS, RED, VECTOR_CELLS, Drawing
from pavage.results import Result

NEEDY, SCARCE, DARK = "#f09a8c", "#8dc0e6", "#c9b38f"


def _colouring(drawing: Drawing, certificate: Certificate) -> None:
    board = drawing.board
    pattern = colouring.read_pattern(board, certificate)
    values = sorted(set(pattern.flat))
    place = colouring.pattern_index(board, pattern.shape)
    if colouring.is_chessboard(pattern):
        drawing.fills.append((board.free & (pattern.ravel() < 0)[place], DARK))
        return
    for rank, value in enumerate(values):
        colour = (
            PIECE_COLOURS[rank]
            if len(values) <= len(PIECE_COLOURS)
            else SCARCE
            if value > 0
            else NEEDY
        )
        if value and len(values) > 1:
            drawing.fills.append((board.free & (pattern.ravel() == value)[place], colour))
    if board.cells <= VECTOR_CELLS and pattern.any():
        drawing.labels = {
            at: str(pattern.flat[place[at]]) for at in np.flatnonzero(board.free).tolist()
        }


def _crossings(drawing: Drawing, certificate: Certificate) -> None:
    if "line" in certificate:
        drawing.lines = {crossings.named_line(drawing.board, certificate): ("", RED)}
    elif certificate["cases"]:  # the case that needs fewest tiles
        case = min(certificate["cases"], key=lambda case: case["tiles"])
        digits = "".join(case.get(direction, "") for direction in DIRECTIONS)
        colours = {"1": BLUE, "2": RED}
        drawing.lines = {
            at: (digit, colours[digit]) for at, digit in enumerate(digits) if digit != "0"
        }


def mark_certificate(drawing: Drawing, certificate: Certificate) -> None:
    """The certificate has been checked. Red cells need partners, and blue ones are too few."""
    board = drawing.board
    match certificate["kind"]:
        case "parity" if "cells" in certificate:
            drawing.fills.append((read_cells(board, certificate["cells"]), NEEDY))
        case "hall":
            drawing.fills.append((read_cells(board, certificate["cells"]), NEEDY))
            drawing.fills.append((read_cells(board, certificate["neighbours"]), SCARCE))
        case "tutte":
            removed = read_cells(board, certificate["removed"])
            drawing.fills += [(odd_regions(board, removed)[1], NEEDY), (removed, SCARCE)]
        case "colouring":
            _colouring(drawing, certificate)
        case "crossings":
            _crossings(drawing, certificate)


def marks_of(result: Result) -> dict[str, Any]:
    """A certificate's marks for a page that draws them itself. Keys that say nothing are left out.

    `fills` has a character for each cell: `.`, or a letter that indexes `palette` from `a`.
    `labels` has a text for each cell. `lines` lists [axis, position, text, colour], where axis 0 is
    a horizontal line and `position` counts the rows above it.
    """
    board = result.board
    drawing = Drawing(board)
    marks: dict[str, Any] = {}
    if result.certificate:
        mark_certificate(drawing, result.certificate)
    if drawing.fills:
        palette = list(dict.fromkeys(colour for _, colour in drawing.fills))
        letters = np.full(board.cells, ord("."), np.uint8)
        for cells, colour in drawing.fills:
            letters[cells] = ord("a") + palette.index(colour)
        marks |= {"fills": letters.tobytes().decode(), "palette": palette}
    if drawing.labels:
        marks["labels"] = [drawing.labels.get(cell, "") for cell in range(board.cells)]
    if drawing.lines:
        marks["lines"] = [list(line) for line in drawing.marked_lines()]
    return marks
