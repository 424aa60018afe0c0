"""What to mark on a board to show a certificate."""

from __future__ import annotations

from functools import lru_cache, reduce

import numpy as np

from pavage.arrays import Bools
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
    if np.count_nonzero(cells):
        drawing.fills.append((cells, colour))
        drawing.explain("fill", meaning, colour)


@lru_cache(maxsize=4)
def _chessboard(size: tuple[int, ...]) -> Bools:
    """The dark cells. As in chess, the bottom left one is among them."""
    return np.ravel(reduce(np.add.outer, map(np.arange, size)) % 2 != size[0] % 2)


def _dark_and_light(drawing: Drawing, is_dark: Bools, dark_weight: int) -> None:
    dark = drawing.board.free & is_dark
    for name, cells, colour, weight in (
        ("dark", dark, DARK, dark_weight),
        ("light", drawing.board.free ^ dark, PAPER, -dark_weight),
    ):
        number = counted(int(np.count_nonzero(cells)), f"{name} cell")
        _fill(drawing, cells, colour, f"{number}, of weight {weight}")


def _colouring(drawing: Drawing, certificate: SavedCertificate) -> None:
    board, is_plain = drawing.board, certificate.keys().isdisjoint(("pieces", "modulus", "scale"))
    table = np.array(certificate["weights"], object)
    if is_plain and board.spec.is_square and is_chessboard(table):
        is_dark = _chessboard(board.size)
        _dark_and_light(drawing, is_dark, table.flat[0] * (1 if is_dark[0] else -1))
        return
    pattern = colouring.read_pattern(problem_of(board), certificate)
    place = colouring.pattern_index(board.size, pattern.shape)
    if is_plain and not board.spec.is_square and set(pattern.flat[place[board.free]]) == {1, -1}:
        _dark_and_light(drawing, (pattern > 0).ravel()[place], 1)
        return

    def fill(chosen: Bools, colour: str, meaning: str) -> None:
        _fill(drawing, board.free & chosen.ravel()[place], colour, meaning)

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
