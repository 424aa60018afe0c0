"""A huge board without holes, tiled by growing a small one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import prod
from operator import add

from pavage.arrays import Ints
from pavage.backends.base import Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.methods.growth.bands import (
    FEATURES,
    Growth,
    area_unit,
    at_size,
    find_growth,
    has_sums,
    keeps_area,
    likely_steps,
    natural_period,
    side_by_side,
)
from pavage.backends.methods.growth.labels import tiling_of
from pavage.backends.solvers.pysat import PySat
from pavage.errors import CheckFailed
from pavage.geometry import Solution
from pavage.spec import Spec
from pavage.spec.shapes import Size

# The least side of the small board, by attempt. Each has about twice the area of the one before.
_LEAST_SIDES = (1, 4, 6, 9, 13, 18, 25, 35, 49)
_CONFLICTS = 3_000  # a small board that takes more is passed over for a roomier one
_TRIAL_SECONDS, _USUAL_SECONDS = 0.25, 10.0
# A search of the whole of a smaller board is often as quick, so there it gets a moment of the race.
_HUGE_BOARD, _MOMENT_SECONDS = 2_500, 0.05


def _attempts(spec: Spec) -> list[tuple[Size, Size]]:
    """Small sizes with the board's residues, and the steps by which each would grow to it."""
    steps = sorted({area_unit(spec), 2 * area_unit(spec), natural_period(spec)})
    choices = [(step,) * len(spec.size) for step in steps]
    if has_sums(spec):  # a wrong step then costs only one small rectangle
        choices = list(product(likely_steps(spec), repeat=len(spec.size)))
    elif spec.tatami:  # a narrow room repeats after one column more or fewer than it has rows
        near = (min(spec.size) - 1 or 1, min(spec.size) + 1)
        choices += [(step,) * len(spec.size) for step in near if step < _LEAST_SIDES[-1]]
    found = set()
    for least, wanted in product(_LEAST_SIDES, choices):
        pairs = list(zip(spec.size, wanted, strict=True))
        grown = tuple(step if side >= least + 2 * step else 0 for side, step in pairs)
        pairs = list(zip(spec.size, grown, strict=True))
        small = tuple(least + (side - least) % step if step else side for side, step in pairs)
        if any(grown) and keeps_area(spec, small, grown):
            found.add((small, grown))
    return sorted(found, key=lambda attempt: (prod(map(add, *attempt)), attempt))


def _reaches(spec: Spec, growth: Growth) -> bool:
    """The kernel's word on whether it grows to the spec's board."""
    from pavage.kernel.families.sizes import Sides
    from pavage.kernel.families.theorem import Prover

    try:
        family = tuple(Sides(side, 0) for side in spec.size)
        Prover(dict(at_size(spec, spec.size))).check(family, "solved", growth.certificate())
    except CheckFailed:
        return False
    return True


def _growths(spec: Spec, run: Run) -> Iterator[Growth | None]:
    @cache
    def rectangle(size: Size) -> Ints | None:
        growth = find_growth(spec, size, (0,) * len(size), _CONFLICTS, run).growth
        return growth.labels if growth else None

    for small, steps in _attempts(spec):
        if not run.seconds_left():
            return
        if not has_sums(spec):
            yield find_growth(spec, small, steps, _CONFLICTS, run).growth
            continue
        blocks = product(*((step or side, side) for side, step in zip(small, steps, strict=True)))
        if all(rectangle(block) is not None for block in blocks):
            yield side_by_side(small, steps, rectangle)


class Grow(Backend):
    name = "growth"
    summary = "repeats bands of a small tiling, found by a solver, to fill a large board"
    features = FEATURES
    imports = PySat.imports

    def refusal(self, problem: Problem) -> str | None:
        limited = None if problem.spec.unlimited_pieces else "needs any number of each piece"
        return super().refusal(problem) or limited

    def cost(self, problem: Problem, task: Task) -> Cost:
        if problem.spec.area < _HUGE_BOARD:
            return Cost(promise=1.0, seconds=_MOMENT_SECONDS, limit=_TRIAL_SECONDS)
        return Cost(_TRIAL_SECONDS, 1.0, _USUAL_SECONDS)

    def solve(self, problem: Problem, run: Run) -> Answer:
        spec = problem.spec
        for growth in filter(None, _growths(spec, run)):
            if not spec.surface.twisted or _reaches(spec, growth):  # see `find_growth`
                return Answer("solved", Solution(tiling_of(problem.board, growth.at(spec.size))))
        return Answer("unknown", reason="no smaller board was found that grows to this one")
