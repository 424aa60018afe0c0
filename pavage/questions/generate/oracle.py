"""One SAT solver for all the questions about a spec. Rows are switched on by assumptions."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import Problem, Run
from pavage.backends.rounds import rounds
from pavage.backends.solvers.pysat import PySat
from pavage.encoders.cnf import Clauses
from pavage.geometry import Solution
from pavage.models.build import build_model
from pavage.models.cuts import demand_better, exclude_alike
from pavage.models.rows import Rows
from pavage.models.sums import Sums
from pavage.results.checking import SideConditionFailed, check
from pavage.spec import Spec


class Found(NamedTuple):
    solution: Solution
    values: Bools  # of the Model's variables


def evaluated(sums: Sums, values: Bools) -> Ints:
    """Each sum, where the Model's variables have these values."""
    totals = sums.constant.copy()
    np.add.at(totals, sums.row, sums.weight * values[sums.variable])
    return totals


class _Assuming(PySat):
    def __init__(self) -> None:
        super().__init__()
        self.assumptions: list[int] = []
        self.core: set[int] = set()
        self.phases: list[int] = []  # until the solver has been told

    def _search(self, solver: Any, problem: Problem, run: Run) -> bool | None:
        if self.phases:
            solver.set_phases(self.phases)
            self.phases = []
        solver.conf_budget(self.conflicts or 0)  # 0 is no limit
        found: bool | None = solver.solve_limited(self.assumptions)
        if found is False:
            self.core = set(solver.get_core() or ())
        return found


class Oracle:
    """Its solutions are checked. With an objective, they are those as good as `best`."""

    def __init__(self, spec: Spec, run: Run, best: int | None) -> None:
        self.run, self.best, self._solver = run, best, _Assuming()
        self.gave_up = False  # whether the last search that found nothing ran out of conflicts
        self.problem = problem = Problem(spec, run)
        problem.set_lazy(True)
        problem.model = self.model = build_model(
            problem.board, shuffle=run.seed, lazy=problem.lazy, every_solution=True
        )
        if spec.objective and best is not None and self.model.objective:
            demand_better(self.model, best - 1 if spec.objective.maximize else best + 1)

    @property
    def core(self) -> set[int]:
        """Some of the last assumptions that allow no solution by themselves."""
        return self._solver.core

    def new_switch(self) -> int:
        """A literal to assume. It is negative, since a free solver tries true first."""
        cnf = self.problem.cnf
        cnf.variables += 1
        return -cnf.variables

    def add(self, rows: Rows, switch: int) -> None:
        """The rows hold whenever the switch is assumed."""
        cnf = self.problem.cnf
        clauses = Clauses(cnf.variables)
        clauses.add(rows)
        cnf.variables = clauses.variables
        cnf.tables += (np.insert(table, 0, -switch, axis=1) for table in clauses.tables)

    def retire(self, switch: int) -> None:
        """Its rows are never wanted again, so the solver may forget them."""
        self.problem.cnf.tables.append(np.array([[-switch]], np.int32))

    def prefer(self, values: Bools) -> None:
        """From now on, solutions tend to differ little from this one."""
        self._solver.phases = (np.arange(1, len(values) + 1) * np.where(values, 1, -1)).tolist()

    def _is_worse(self, value: int | None) -> bool:
        goal = self.problem.spec.objective
        return bool(
            goal and self.best is not None and value is not None and goal.better(self.best, value)
        )

    def find(
        self, assumptions: list[int], conflicts: int | None = None, trusting: bool = False
    ) -> Found | None:
        """None if there is no solution, or none was found within so many conflicts.

        `trusting` is for solutions on which no claim rests. They are checked only for their goals.
        """
        solver, problem = self._solver, self.problem
        trusting = trusting and not (problem.spec.objective or problem.spec.goals.keys())
        solver.assumptions, solver.conflicts, solver.core = assumptions, conflicts, set()
        for answer, solution in rounds(solver, problem, self.run):
            if solution is None:
                self.gave_up = answer.status == "unknown"
                break
            try:
                if trusting or not self._is_worse(check(problem.board, solution).objective):
                    return Found(solution, problem.cnf.values(answer.literals or []))
                exclude_alike(self.model, solution, None)
            except SideConditionFailed as failure:
                exclude_alike(self.model, solution, failure.key)
        return None
