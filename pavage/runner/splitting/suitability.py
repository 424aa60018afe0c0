"""The methods that can settle a problem's cubes, with their promise. With none it stays whole."""

from __future__ import annotations

from math import prod

from pavage.backends.base import Backend, Problem
from pavage.scheduling.question import entered
from pavage.scheduling.registry import is_auto, named_prover, rows_that
from pavage.spec import Spec
from pavage.spec.goals import SIDE_CONDITIONS

_MOST_CELLS = 20_000  # beyond this, stating the rows for each cube costs more than it could save
_NARROW = 20  # cells in a cross-section of a box
_FEW_LIMITED_PIECES = 4  # each multiplies the states of a scan


def _promises(methods: list[Backend], problem: Problem) -> dict[str, float]:
    if problem.spec.area > _MOST_CELLS:
        return {}
    able = (method for method in methods if not method.refusal(problem))
    promises = {method.name: method.promise_on_cubes(problem) for method in able}
    return {name: promise for name, promise in promises.items() if promise}


def provers(problem: Problem) -> dict[str, float]:
    """A clause proof lists the arrays that fail a side condition, whichever cube it is for."""
    run = problem.run
    if problem.spec.features.intersection(SIDE_CONDITIONS):
        return {}
    ability = "certify-any" if named_prover(run) and not run.certificate else "certify-cube"
    methods = (row.backend() for row in rows_that(ability))
    return _promises([m for m in methods if run.certificate in (None, *m.certificates)], problem)


def finders(problem: Problem) -> list[str]:
    """The methods that would race for a solution, or for the best one, from the most promising."""
    rows = rows_that("optimise" if problem.spec.objective else "find")
    racers = [each for each in entered(rows, problem, "solve") if each.in_race]
    racers.sort(key=lambda each: -each.cost.promise)
    return [each.row.name for each in racers] if is_auto(problem.run.backend) else []


def counters(problem: Problem, method: str) -> dict[str, float]:
    rows = (row for row in rows_that("count-cube") if method in ("auto", row.name))
    return _promises([row.backend() for row in rows], problem)


def suits_a_scan(spec: Spec) -> bool:
    """Such a count merges the very cases that cubes keep apart, so it is first tried whole."""
    narrow = len(spec.size) == 2 or prod(sorted(spec.size)[:-1]) <= _NARROW
    return narrow and sum(piece.high is not None for piece in spec.pieces) <= _FEW_LIMITED_PIECES
