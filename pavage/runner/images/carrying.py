"""An answer carried over from a problem to its image, and checked there like any other."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from pavage.arrays import Ints, as_keys, places_in
from pavage.errors import CheckFailed, require
from pavage.geometry import Board, Solution, Tiles
from pavage.results import Result
from pavage.results.checking import (
    check,
    check_certificate,
    drat_certificate,
    plain_formula,
)
from pavage.results.parts import SavedCertificate
from pavage.runner.images.turns import turn_between
from pavage.spec import Spec
from pavage.spec.turns import Turn

_LISTS_OF_CELLS = ("cells", "neighbours", "removed")  # in certificates
_ABOUT_VARIABLES = ("frontier", "tree", "duals", "lrat")  # kinds that are found anew
_SECONDS_PER_CLAUSE_LOOKED_AT = 5e-9  # the checker looks at every clause for each new definition


def _footprints(tiles: Tiles, cells: Ints, wraps: Ints) -> Any:
    """One sortable value for each tile."""
    return as_keys(np.column_stack([tiles.piece, wraps, np.sort(cells, axis=1)]))


def _definitions(clauses: list[list[int]], first_helper: int) -> list[list[int]]:
    """The clauses with helpers, in an order and form in which a DRAT proof may add them.

    A helper of "at most one" says that one of the first few variables is true. Clauses that deny
    a helper come before any that affirms it, and each begins with the helper that it defines.
    """
    found = []
    for clause in clauses:
        if helpers := [literal for literal in clause if abs(literal) >= first_helper]:
            pivot = min(helpers)
            found.append([pivot, *(literal for literal in clause if literal != pivot)])
    return sorted(found, key=lambda clause: (clause[0] > 0, -abs(clause[0])))


class _Carrier:
    def __init__(self, original: Result, board: Board, turn: Turn) -> None:
        self.original, self.board, self.turn = original, board, turn
        self.old_board = original.board

    @cached_property
    def new_cell(self) -> Ints:
        """For each of the old board's cells, and last for the padding -1."""
        old_cells = self.turn.of_array(np.arange(self.board.cells).reshape(self.old_board.size))
        return np.append(np.argsort(old_cells.ravel()), -1)

    def places(self, tiles: Tiles) -> Ints:
        """Where the images of these tiles stand among the new board's placements."""
        swapped = self.turn.axes[:2] == (1, 0)
        wraps = np.array([0, 2, 1, 3])[tiles.wraps] if swapped else tiles.wraps
        wanted = _footprints(tiles, self.new_cell[tiles.cells], wraps)
        placements = self.board.placements
        known = _footprints(placements, placements.cells, placements.wraps)
        order = np.argsort(known)
        require(((at := places_in(known[order], wanted)) >= 0).all(), "a tile has no image")
        return order[at]

    def solution(self, solution: Solution) -> Solution:
        return Solution(self.board.placements[np.sort(self.places(solution.tiles))])

    def _cells(self, cells: list[list[int]]) -> Any:
        old = [self.old_board.cell(tuple(cell)) for cell in cells]
        return self.board.coordinates(np.sort(self.new_cell[old])).tolist()

    def _pattern(self, weights: Any) -> Any:
        """A table that repeats from the first cell, as it does from the image's first cell."""
        pattern, size = np.array(weights, object), self.old_board.size
        pattern = pattern.reshape(pattern.shape + (1,) * (len(size) - pattern.ndim))
        whole = pattern
        for axis, side in enumerate(size):
            whole = whole.take(np.arange(side), axis, mode="wrap")
        period = tuple(slice(pattern.shape[axis]) for axis in self.turn.axes)
        return self.turn.of_array(whole)[period].tolist()

    def _clause_proof(self, certificate: SavedCertificate) -> SavedCertificate:
        """The old proof with its variables renamed, after definitions of the old helpers."""
        require(self.original.objective is None, "a bound's helpers cannot be defined anew")
        old, new = plain_formula(self.old_board), plain_formula(self.board)
        tiles = len(self.old_board.placements)
        clauses = [clause for chunk in old.cnf.chunks() for clause in chunk]
        steps = _definitions(clauses, tiles + 1)
        checking = len(steps) * len(clauses) * _SECONDS_PER_CLAUSE_LOOKED_AT
        require(checking < (self.original.seconds or 0), "a new proof is quicker")
        places = (self.places(self.old_board.placements) + 1).tolist()

        def renamed(word: str) -> str:
            if word in ("d", "0"):
                return word
            variable = abs(literal := int(word))
            new_name = places[variable - 1] if variable <= tiles else variable + new.cnf.variables
            return str(new_name if literal > 0 else -new_name)

        lines = [[*map(str, step), "0"] for step in steps]
        lines += (line.split() for line in certificate["proof"].splitlines() if line[:1] != "c")
        proof = "".join(" ".join(map(renamed, line)) + "\n" for line in lines)
        return dict(drat_certificate(new, proof))

    def certificate(self, certificate: SavedCertificate) -> SavedCertificate:
        if certificate["kind"] == "drat":
            return self._clause_proof(certificate)
        require(certificate["kind"] not in _ABOUT_VARIABLES, "the image numbers them otherwise")
        moved = {
            key: self._cells(certificate[key]) for key in _LISTS_OF_CELLS if key in certificate
        }
        if certificate["kind"] == "colouring":
            moved["weights"] = self._pattern(certificate["weights"])
        return certificate | moved


def carried_over(line: bytes, spec: Spec) -> Result | None:
    """The answer for `spec` from the saved line of its original; None if it must be found anew."""
    original = Result.from_dict(json.loads(line))
    if (turn := turn_between(original.spec, spec)) is None:
        return None
    carrier = _Carrier(original, board := Board(spec), turn)
    result = replace(original, spec=spec, image_of=original.job)
    try:
        if original.solution:
            result.solution = carrier.solution(original.solution)
            require(check(board, result.solution).objective == original.objective, "another value")
        if original.certificate:
            result.certificate = carrier.certificate(original.certificate)
            result.reason = check_certificate(board, result.certificate, original.objective)
    except CheckFailed:
        return None
    return result
