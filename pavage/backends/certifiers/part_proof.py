"""A certificate for the whole board, from a part that has no solution.

It is of an ordinary kind, so the kernel need not know how the board was divided.
"""

from __future__ import annotations

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from pavage.backends.base import NEVER, Answer, Cost, Problem, Run, Task
from pavage.backends.methods.parts.backend import OnParts, parts_of
from pavage.errors import CheckFailed
from pavage.geometry import Board
from pavage.results.checking import Certificate, check_certificate, plain_formula, problem_of

if TYPE_CHECKING:
    from pavage.backends.methods.parts.dividing import Division, Part
    from pavage.backends.methods.parts.restating import Restated

_COLOURING_SECONDS = 0.5
_FAVOURITE = 4.0  # as a promise: the others may lose themselves in a part that has solutions


def _colouring(board: Board, part: Restated) -> Certificate | None:
    """The part's own, with no weight on any other cell."""
    from pavage.backends.certifiers.colourings import find_colouring
    from pavage.backends.certifiers.patterns import written_colouring
    from pavage.kernel.certificates.colouring import pattern_index, read_pattern

    own = part.aimless.board
    for whole in (False, True):
        if found := find_colouring(own, None, whole, _COLOURING_SECONDS):
            pattern, weights = read_pattern(problem_of(own), found), np.zeros(board.cells, object)
            on_cells = pattern.ravel()[pattern_index(own.size, pattern.shape)]
            weights[part.kind.parts[0].cells] = on_cells[own.free]
            spread = written_colouring(board, weights.reshape(board.size))
            if "modulus" in found:
                spread["modulus"] = found["modulus"]
            with suppress(CheckFailed):  # it may lean on rows, or on tiles that were ruled out
                check_certificate(board, spread, None)
                return spread
    return None


def _clause_proof(division: Division, part: Part, run: Run) -> Certificate | None:
    """The solver is not shown any clause about a tile of another part."""
    from pavage.backends.certifiers.clause_proof import refutation
    from pavage.backends.solvers.pysat import DEFAULT, PySat

    board = division.system.board
    formula, elsewhere = plain_formula(board), np.zeros(division.system.options, bool)
    for kind in division.kinds:
        for other in kind.parts:
            elsewhere[other.options] = other is not part
    hidden = np.zeros(formula.cnf.variables + 1, bool)  # clauses number the placements from 1
    hidden[1 + np.flatnonzero(elsewhere[: len(board.placements)])] = True
    clauses = copy(formula.cnf)
    clauses.tables = [table[~hidden[abs(table)].any(axis=1)] for table in formula.cnf.tables]
    found = refutation(formula, clauses, PySat().variant(DEFAULT), replace(run, options={}))
    return None if isinstance(found, list) else found


class PartProof(OnParts):
    name = "part-proof"
    summary = "a colouring or a clause proof that looks only at a part with no solution"
    certificates = frozenset({"colouring", "drat", "lrat"})

    def cost(self, problem: Problem, task: Task) -> Cost:
        """It says nothing of an optimum."""
        if task == "certify":
            return Cost(promise=_FAVOURITE)
        return NEVER if problem.spec.objective else Cost(promise=1.0)

    def solve(self, problem: Problem, run: Run) -> Answer:
        parts, found = parts_of(problem), None
        if run.best is None and (kind := parts.impossible_kind(run)):
            if run.certificate in (None, "colouring"):
                found = _colouring(problem.board, parts.restated(kind, run))
            if not found and run.certificate != "colouring":
                found = _clause_proof(parts.division, kind.parts[0], run)
        return Answer("impossible", certificate=found) if found else Answer("unknown")
