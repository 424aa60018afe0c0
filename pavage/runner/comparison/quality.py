"""How good each run's solution was at each moment, on problems with an objective.

The measures are the primal gap and its integral over time, as in integer programming. They are
taken against the best value that any run found.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from pavage.runner.comparison.outcomes import UNSOUND, Case
from pavage.runner.comparison.runs import Clock, Point, SavedRun


class Quality(NamedTuple):
    found: list[tuple[float, int]]  # the seconds and the value of each solution within the limit
    gaps: list[tuple[float, float]]  # the seconds at which the gap changed, and the new gap
    integral: float  # of the gap, up to the limit

    @property
    def value(self) -> int | None:
        return self.found[-1][1] if self.found else None

    @property
    def gap(self) -> float:
        return self.gaps[-1][1]


def primal_gap(value: int, best: int) -> float:
    """From 0, for the best value, to 1, which is also the gap of having no solution."""
    if value == best:
        return 0.0
    return 1.0 if value * best < 0 else abs(best - value) / max(abs(best), abs(value))


def trace_of(run: SavedRun, limit: float, clock: Clock) -> list[Point]:
    """A run's progress up to the limit. Of a run that saved no trace, only the end is known."""
    if run.outcome in UNSOUND:
        return []
    trace = run.trace or [(run.time(clock), run.objective, run.bound)]
    in_time = [point for point in trace if point[0] <= limit]
    met_its_limit = run.time_limit is not None and run.time_limit <= limit
    if met_its_limit and all(value is None for _, value, _ in in_time):
        # Some solvers show a solution only as they are stopped, though they had it by then.
        in_time += [(limit, value, bound) for _, value, bound in trace if value is not None][:1]
    return in_time


def best_value(case: Case, traces: list[list[Point]]) -> int | None:
    values = {trace[-1][1] for trace in traces if trace}
    best = None
    for value in values:
        if value is not None and (best is None or case.better(value, best)):
            best = value
    return best


def quality_of(trace: list[Point], best: int, limit: float) -> Quality:
    found = [(seconds, value) for seconds, value, _ in trace if value is not None]
    gaps = [(0.0, 1.0), *((seconds, primal_gap(value, best)) for seconds, value in found)]
    spans = pairwise([*gaps, (limit, 0.0)])
    integral = sum(gap * (end - start) for (start, gap), (end, _) in spans)
    return Quality(found, gaps, integral)
