"""The methods that can settle a problem's cubes, with their promise. With none it stays whole."""

from __future__ import annotations

from math import prod

from pavage.backends.base import Problem
from pavage.runner.splitting.work import CLAUSES, COUNT
from pavage.scheduling.question import entered
from pavage.scheduling.registry import ROW, find_backend, is_auto
from pavage.spec import Spec
from pavage.spec.goals import SIDE_CONDITIONS

_TREE = "search-tree"
# Cubes would each list most of the same frontier states, so that method is not among these.
_PROVERS = (_TREE, "lp-duals", CLAUSES)
_TREE_IN_A_BOX = 4  # about how much faster than clauses it is there, even for copies of one piece
_MOST_CELLS = 20_000  # beyond this, stating the rows for each cube costs more than it could save
_NARROW = 20  # cells in a cross-section of a box
_FEW_LIMITED_PIECES = 4  # each multiplies the states of a sweep


def provers(problem: Problem) -> dict[str, float]:
    """A clause proof lists the arrays that fail a side condition, whichever cube it is for."""
    spec, run = problem.spec, problem.run
    if spec.area > _MOST_CELLS or spec.features.intersection(SIDE_CONDITIONS):
        return {}
    named = not is_auto(run.backend) and find_backend(run.backend).writes_proofs
    rows = [ROW[name] for name in ([CLAUSES] if named and not run.certificate else _PROVERS)]
    promises = {
        entrant.row.name: entrant.cost.promise
        for entrant in entered(rows, problem, "certify")
        if run.certificate in (None, *entrant.backend.certificates) and entrant.cost.promise
    }
    if _TREE in promises and "box" in spec.features:
        promises[_TREE] *= _TREE_IN_A_BOX
    return promises


def counters(problem: Problem, method: str) -> dict[str, float]:
    """Exact cover packs the corners of tiles that may not touch, and would not see a cube there."""
    spec = problem.spec
    by_corners = spec.apart and spec.apart.by == "corners" and not spec.apart.only
    if method not in ("auto", COUNT) or spec.area > _MOST_CELLS or by_corners:
        return {}
    unfit = spec.set or spec.goals.keys() or ROW[COUNT].backend().refusal(problem)
    return {} if unfit else {COUNT: 1.0}


def suits_a_sweep(spec: Spec) -> bool:
    """Such a count merges the very cases that cubes keep apart, so it is first tried whole."""
    narrow = len(spec.size) == 2 or prod(sorted(spec.size)[:-1]) <= _NARROW
    return narrow and sum(piece.high is not None for piece in spec.pieces) <= _FEW_LIMITED_PIECES
