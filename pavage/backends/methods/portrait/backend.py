"""Solves a portrait's program: the relaxation, then near its solution, and only then in full."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.arrays import Bools, Floats
from pavage.backends.base import CERTAIN, Answer, Backend, Problem, Run
from pavage.backends.methods.portrait.program import Program
from pavage.backends.solvers.highs import guarded, new_highs, whole_bound

_WHOLE = 1e-6  # HiGHS's own tolerance for a whole number
_MOST_DELIVERIES = 5_000_000  # building their table takes about 1 GB
_NEAR_NODES = 200  # a search near the relaxed solution mostly ends at its root


def _fractional(values: Floats) -> Bools:
    return np.asarray(np.abs(values - np.rint(values)) > _WHOLE)


class _Search:
    def __init__(self, program: Program, run: Run) -> None:
        self.program, self.run = program, run
        self.best: Floats | None = None
        self.least: int | None = None  # no solution costs less

    @property
    def is_over(self) -> bool:
        if self.best is not None and self.program.costs @ self.best == self.least:
            return True
        return not self.run.seconds_left()

    def answer(self) -> Answer:
        program = self.program
        bound = None if self.least is None else program.constant + program.step * self.least
        if self.best is None:
            return Answer("unknown", bound=bound)
        return Answer("solved", program.solution(self.best), bound=bound)

    def _offer(self, values: Floats) -> None:
        values, costs = np.rint(values), self.program.costs
        if self.best is None or costs @ values < costs @ self.best:
            self.best = values
            self.run.report(self.answer())

    def _raise_bound(self, cost: float) -> None:
        least = whole_bound(cost, maximize=False)
        if least is not None and (self.least is None or least > self.least):
            self.least = least

    def _highs(self, lower: Any, whole: bool, **options: Any) -> Any:
        options |= {"threads": 1, "random_seed": self.run.seed or 0, "mip_rel_gap": 0.0}
        options["time_limit"] = float(self.run.seconds_left())
        program = self.program
        return new_highs(program.rows, program.costs, lower, program.upper, whole, options)

    def relax(self) -> Floats | str:
        """The solution of the linear program, or how that ended."""
        highs = self._highs(0, False, solver="ipm")
        highs.run()
        if (status := highs.getModelStatus().name) != "kOptimal":
            return str(status)
        self._raise_bound(highs.getObjectiveValue())
        values = np.array(highs.getSolution().col_value)
        if not _fractional(values).any():
            self._offer(values)
        return values

    def branch(self, kept: Bools | None = None) -> str:
        """Among the solutions that have these placements, or among all."""
        lower = np.zeros(len(self.program.costs))
        if kept is not None:
            lower[: len(kept)] = kept
        limits = {} if kept is None else {"mip_max_nodes": _NEAR_NODES}
        highs = self._highs(lower, True, mip_detect_symmetry=False, **limits)
        if kept is None and self.best is not None:
            highs.setSolution(len(lower), np.arange(len(lower), dtype=np.int32), self.best)
        with guarded(self._offer) as offer:
            highs.cbMipImprovingSolution.subscribe(lambda event: offer(event.data_out.mip_solution))
            highs.run()
        if highs.getInfo().primal_solution_status == 2:
            self._offer(np.array(highs.getSolution().col_value))
        if kept is None:
            self._raise_bound(highs.getInfo().mip_dual_bound)
        return str(highs.getModelStatus().name)


class Portrait(Backend):
    name = "portrait"
    summary = "a tiling and a transportation problem on HiGHS, for the distance from a picture"
    features = frozenset(
        {"set", "set.partial", "objective", "objective.distance"}
        | {"holes", "topology", "cover", "given", "forbid"}
    )
    usual_cost = CERTAIN
    imports = ("highspy",)

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        if not (spec.set and spec.objective and spec.objective.target is not None):
            return "is for the objective `distance`"
        assert spec.numbers is not None
        looks = len(np.unique(spec.objective.target)) * len(np.unique(spec.numbers))
        if spec.set.kinds * min(looks**2, 2 * spec.area) > _MOST_DELIVERIES:
            return "is for sets with fewer numbers"
        return super().refusal(problem)

    def solve(self, problem: Problem, run: Run) -> Answer:
        with problem.encoding():
            program = Program(problem.board)
        if not program.tiles:  # HiGHS mishandles a program without variables
            if program.rows.low.any():
                return Answer("impossible")
            return Answer("optimal", program.solution(program.costs))
        search = _Search(program, run)
        if isinstance(relaxed := search.relax(), str):
            return Answer("impossible" if relaxed == "kInfeasible" else "unknown")
        if not search.is_over:
            search.branch(relaxed[: program.tiles] > 1 - _WHOLE)
        if not search.is_over and search.branch() == "kInfeasible":
            return Answer("impossible")
        return search.answer()
