"""One board of a family, decided by the methods of `solve` and `prove`."""

from __future__ import annotations

from dataclasses import replace
from math import inf
from typing import Any

from pavage.backends.base import Problem, Run
from pavage.backends.methods.growth.bands import Growth, Outcome
from pavage.backends.methods.growth.labels import labels_of
from pavage.processes import clock
from pavage.questions.solve import prove, scheduled, solve
from pavage.results.checking import Certificate
from pavage.results.parts import SavedCertificate
from pavage.results.proof_files import self_contained
from pavage.scheduling.limits import limited
from pavage.scheduling.registry import FIRST, the_one_to
from pavage.spec import Spec

_MOMENT = 0.001  # seconds; a time limit of 0 would mean none


def turn_of(run: Run, seconds: float | None) -> Run:
    """The run, with the time that one step may take."""
    limit = min(seconds or inf, run.seconds_left())
    return replace(run, time_limit=max(limit, _MOMENT), started=clock())


def solved_alone(spec: Spec, turn: Run) -> Outcome:
    result = limited(solve, spec, turn)
    if not result.solution:
        return Outcome(None, result.status == "impossible")
    holes = map(tuple, spec.get("holes", ()))
    return Outcome(Growth.fixed(labels_of(result.solution.tiles), holes))


def short_proof(spec: Spec, run: Run) -> Certificate | None:
    """By arithmetic, if that is enough."""
    run = scheduled(run)
    return FIRST.backend().solve(Problem(spec, run), run).certificate


def proved_alone(spec: Spec, run: Run, turn: Run, is_easy: bool) -> dict[str, Any] | None:
    """A certificate that it has no tiling. `is_easy` says that a SAT solver soon refuted it."""
    found: Certificate | SavedCertificate | None = short_proof(spec, run)
    if not found and is_easy:
        run = scheduled(run)
        found = the_one_to("certify-any").solve(Problem(spec, run), run).certificate
    elif not found:
        found = limited(prove, spec, turn).certificate
    return self_contained(dict(found)) if found else None
