"""What to mark on a board to show a certificate."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry.lines import DIRECTIONS
from pavage.kernel.certificates import colouring, crossings
from pavage.kernel.certificates.cell_sets import cells_under
from pavage.kernel.certificates.colouring_words import is_chessboard
from pavage.kernel.certificates.tutte import odd_regions
from pavage.render.drawing import Drawing
from pavage.render.paint import VECTOR_CELLS
from pavage.render.palette import BLUE, DARK, NEEDY, PAPER, PIECE_COLOURS, RED, SCARCE
from pavage.render.words import counted
from pavage.results.checking import problem_of
from pavage.results.parts import SavedCertificate


def _fill(drawing: Drawing, cells: Bools, colour: str, meaning: str) -> None:
    if cells.any():
        drawing.fills.append((cells, colour))
        drawing.explain("fill", meaning, colour)


def _dark_and_light(drawing: Drawing, weights: Ints) -> None:
    """Of weights 1 and -1. As in chess, the bottom left cell is dark, whichever it has."""
    board = drawing.board
    dark = int(weights[-board.size[1]]) if board.spec.is_square else 1
    for name, weight, colour in (("dark", dark, DARK), ("light", -dark, PAPER)):
        cells = board.free & (weights == weight)
        number = counted(int(np.count_nonzero(cells)), f"{name} cell")
        _fill(drawing, cells, colour, f"{number}, of weight {weight}")


def _colouring(drawing: Drawing, certificate: SavedCertificate) -> None:
    board = drawing.board
    if board.spec.is_square:  # the kernel's reading would slow a batch down
        pattern = np.array(certificate["weights"], object)
    else:
        pattern = colouring.read_pattern(problem_of(board), certificate)
    place = colouring.pattern_index(board.size, pattern.shape)

    def fill(chosen: Bools, colour: str, meaning: str) -> None:
        _fill(drawing, board.free & chosen.ravel()[place], colour, meaning)

    if board.spec.is_square:
        has_two_colours = is_chessboard(pattern)
    else:
        has_two_colours = set(pattern.ravel()[place[board.free]]) == {1, -1}
    if has_two_colours and not certificate.keys() & {"pieces", "modulus", "scale"}:
        _dark_and_light(drawing, np.sign(pattern).astype(np.int8).take(place))
        return
    weights = sorted(set(pattern.flat))
    if len(weights) > len(PIECE_COLOURS):
        fill(pattern < 0, NEEDY, "negative weight")
        fill(pattern > 0, SCARCE, "positive weight")
    elif len(weights) > 1:
        for weight, colour in zip(weights, PIECE_COLOURS, strict=False):
            if weight:
                fill(pattern == weight, colour, f"weight {weight}")
    if board.cells <= VECTOR_CELLS and pattern.any():
        drawing.labels = {
            at: str(pattern.flat[place[at]]) for at in np.flatnonzero(board.free).tolist()
        }
        drawing.explain("note", "The number in a cell is its weight.")


def _crossings(drawing: Drawing, certificate: SavedCertificate) -> None:
    if len(drawing.board.size) == 3:  # planes are not drawn
        return
    if "line" in certificate:
        drawing.lines = {crossings.named_line(problem_of(drawing.board), certificate): ("", RED)}
        drawing.explain("line", "no tile can cross this line", RED)
    elif certificate["cases"]:  # the case that needs fewest tiles
        case = min(certificate["cases"], key=lambda case: case["tiles"])
        digits = "".join(case.get(direction, "") for direction in DIRECTIONS)
        colours = {"1": BLUE, "2": RED}
        drawing.lines = {
            at: (digit, colours[digit]) for at, digit in enumerate(digits) if digit != "0"
        }
        if "1" in digits:
            drawing.explain("line", "1: crossed an odd number of times", BLUE)
        if "2" in digits:
            drawing.explain("line", "2: crossed an even number of times", RED)
        if (cases := len(certificate["cases"])) > 1:
            drawing.explain("note", f"Of the {cases} cases, none needs fewer tiles than this one.")


def mark_certificate(drawing: Drawing, certificate: SavedCertificate) -> None:
    """The certificate has been checked. Red cells need partners, and blue ones are too few."""

    def cells(key: str) -> Bools:
        return cells_under(problem_of(drawing.board), certificate, key)

    match certificate["kind"]:
        case "parity" if "cells" in certificate:
            _fill(drawing, cells("cells"), NEEDY, "region of odd area that no tile leaves")
        case "hall":
            _fill(drawing, cells("cells"), NEEDY, "cells that each need a partner")
            _fill(drawing, cells("neighbours"), SCARCE, "their only possible partners")
        case "tutte":
            removed = cells("removed")
            odd = odd_regions(problem_of(drawing.board), removed)[1]
            _fill(drawing, odd, NEEDY, "regions of odd area")
            _fill(drawing, removed, SCARCE, "removed cells")
        case "colouring":
            _colouring(drawing, certificate)
        case "crossings":
            _crossings(drawing, certificate)
