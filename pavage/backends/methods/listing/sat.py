"""Any problem, by asking a SAT solver for one solution after another.

No clause is added for a solution. The rest are split by the first of its choices that they do not
share, and each part is searched under assumptions, so memory does not grow with the list.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from math import lgamma
from random import Random
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import (
    NEVER,
    Backend,
    Batches,
    Cost,
    Problem,
    Run,
    Tally,
    Task,
    TooLarge,
    spans,
)
from pavage.backends.laid import LaidProblem
from pavage.backends.methods.exact_cover.backend import is_a_set_to_pack
from pavage.backends.solvers.pysat import load_clauses
from pavage.geometry import Solution
from pavage.models.cuts import cut_off, demand_better
from pavage.results.checking import SideConditionFailed, check
from pavage.spec.goals import BLIND_TO_NUMBERS
from pavage.spec.numbers import UNKNOWN

MAX_LISTED = 1_000_000  # to count by, unless there is a time limit
_EARLY = 20_000  # so many that share half of their choices mean hundreds of millions in all
_CONFLICTS = 2_000  # between looks at the clock
_FEW_CELLS = 10_000  # on a larger board each solution takes too long to count by
_PLAIN_SECONDS = 3.0  # a count of plain tilings ends soon, or has far too many to list
_SECONDS_PER_CALL, _SECONDS_PER_CHOICE, _SECONDS_PER_CONFLICT = 2e-4, 1e-6, 2e-5
_WORK = "listing by SAT"
_TOO_MANY = "there are too many solutions to count one by one"


class _Lister:
    def __init__(self, problem: Problem, run: Run) -> None:
        self.board, self.spec, self.run = problem.board, problem.spec, run
        self._is_laid = isinstance(problem, LaidProblem)
        self._has_cuts = any(rule.has_cuts for rule in self.spec.rules.values())
        answer = run.ask.solve(problem, run)
        if answer.status == "unknown":
            raise TooLarge(answer.reason or "the search for a first or best solution did not end")
        self._start = answer.solution
        self._best = answer.bound if answer.solution else None
        self._explored = 0.0  # the share of the first solution's choices that were tried otherwise

    @cached_property
    def _problem(self) -> Problem:
        from pavage.models.build import build_model

        problem = Problem(self.spec, replace(self.run, encoding="auto"))
        problem.model = build_model(self.board, plain=True, lazy=True)
        if (goal := self.spec.objective) and goal.quantity != "solutions":
            assert self._best is not None
            demand_better(problem.model, self._best + (-1 if goal.maximize else 1))
        return problem

    @cached_property
    def _choices(self) -> Ints:
        """The variables that tell solutions apart. No solution's true ones are among another's."""
        model = self._problem.model
        none = np.full(self.board.cells, -1)
        empty = none if model.empty is None else model.empty
        if model.number is None:
            return np.append(np.arange(len(model.placements)), empty[empty >= 0])
        table = np.column_stack([model.number, empty])[model.number[:, 0] >= 0]
        return np.append(np.arange(len(model.placements) * self._is_laid), table[table >= 0])

    def _solve(self, solver: Any, assumptions: list[int]) -> Bools | None:
        """A solution that also obeys the rules whose rows come as cuts."""
        problem, model = self._problem, self._problem.model
        while (values := self._search(solver, assumptions)) is not None and self._has_cuts:
            loaded = len(problem.cnf.tables)
            if not cut_off(model, model.decode(values)):
                break
            load_clauses(solver, problem.cnf, loaded)
        return values

    def _search(self, solver: Any, assumptions: list[int]) -> Bools | None:
        while True:
            self.run.spend(_SECONDS_PER_CALL + _SECONDS_PER_CHOICE * len(self._choices), _WORK)
            solver.conf_budget(_CONFLICTS)
            if (found := solver.solve_limited(assumptions)) is not None:
                return self._problem.cnf.values(solver.get_model() or []) if found else None
            self.run.spend(_SECONDS_PER_CONFLICT * _CONFLICTS, _WORK)

    def _first(self, solver: Any) -> Bools | None:
        model, solution = self._problem.model, self._start
        assert solution
        known = model.placements.index_of(solution.tiles)
        if model.number is not None and solution.numbers is not None and self.spec.set:
            cells = np.flatnonzero((model.number[:, 0] >= 0) & (solution.numbers.ravel() >= 0))
            shown = model.number[cells, solution.numbers.ravel()[cells] - self.spec.set.first]
            known = np.append(known, shown)
        return self._solve(solver, (known + 1).tolist())

    def _assignments(self, solver: Any) -> Iterator[Bools]:
        fixed: list[int] = []
        parts: list[tuple[int, list[int]]] = []  # how much of `fixed` holds, and choices beyond it
        values, first_choices = self._first(solver), 0
        while values is not None or parts:
            if values is not None:
                yield values
                made, held = (self._choices[values[self._choices]] + 1).tolist(), set(fixed)
                parts.append((len(fixed), [choice for choice in made if choice not in held]))
            first_choices = first_choices or len(parts[0][1]) + 1
            self._explored = 1 - len(parts[0][1]) / first_choices
            kept, choices = parts[-1]
            if choices:
                fixed[kept:] = [*choices[:-1], -choices.pop()]
                values = self._solve(solver, fixed)
            else:
                parts.pop()
                values = None

    def _is_wanted(self, solution: Solution) -> bool:
        try:
            return check(self.board, solution).objective == self._best
        except SideConditionFailed:
            return False

    def solutions(self) -> Batches:
        from pysat.solvers import Solver

        if self._start is None or self._problem.cnf.has_empty_clause:
            return
        with Solver(name="glucose4") as solver:
            load_clauses(solver, self._problem.cnf)
            for values in self._assignments(solver):
                solution = self._problem.model.decode(values)
                yield [solution] if self._is_wanted(solution) else []

    def _surely_too_many(self, solution: Solution) -> bool:
        """Without goals, the dominoes that lie on no given number can change places freely."""
        spec = self.spec
        if spec.set is None or spec.numbers is None or spec.features - BLIND_TO_NUMBERS:
            return False
        loose = (spec.numbers.ravel()[solution.tiles.cells] == UNKNOWN).all(axis=1).sum()
        arrays = lgamma(loose + 1) - loose / spec.set.copies * lgamma(spec.set.copies + 1)
        return arrays > np.log(1000 * MAX_LISTED) and not spec.objective

    def all_of_few(self) -> Iterator[Solution]:
        """The solutions, unless they turn out to be too many to wait for."""
        first = True
        for looked, batch in enumerate(self.solutions()):
            endless = looked > MAX_LISTED and self.run.time_limit is None
            endless |= looked > _EARLY and self._explored < 0.5
            if endless or (batch and first and self._surely_too_many(batch[0])):
                raise TooLarge(_TOO_MANY)
            first = first and not batch
            yield from batch

    def count(self) -> Tally:
        return Tally(sum(1 for _ in self.all_of_few()), self._best)


def _looks(solution: Solution) -> bytes:
    """What tells it from the other solutions."""
    numbers = b"" if solution.numbers is None else solution.numbers.tobytes()
    return numbers + solution.tiles.keys.tobytes()


class Listing(Backend):
    name = "sat"
    summary = "asks a SAT solver for one solution after another"
    takes_rows = True
    needs_solution = True
    counts_by_listing = True

    def cost(self, problem: Problem, task: Task) -> Cost:
        """With numbers, an objective, coronas or `connected`, even a wide board may have few."""
        spec = problem.spec
        if task == "enumerate":
            return Cost(promise=1.0)
        if spec.set or spec.objective or spec.coronas or "connected" in spec.features:
            return Cost(promise=0.25, seconds=1.0)
        if spec.area > _FEW_CELLS or spec.features <= {"holes", "topology", "fault_free"}:
            return NEVER
        if is_a_set_to_pack(spec):  # exact cover lists those thousands of times faster
            return NEVER
        return Cost(promise=0.25, seconds=0.5, limit=_PLAIN_SECONDS)

    def solutions(self, problem: Problem, run: Run) -> Batches:
        return _Lister(problem, run).solutions()

    def count(self, problem: Problem, run: Run) -> Tally:
        return _Lister(problem, run).count()

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        """The order of the list depends on who found its first solution, so it is sorted."""
        listed = sorted(_Lister(problem, run).all_of_few(), key=_looks)
        for span in spans(number if listed else 0):
            yield [random.choice(listed) for _ in span]
