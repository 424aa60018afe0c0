"""A SAT solver that takes "at most k of these" as it is, so that counts need no encoding.

It has no helper variables to load or to decide, which makes it the quickest on puzzles. It has
none to learn about either, so CaDiCaL does better where a long refutation is needed.
"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools, Ints, starts_of
from pavage.backends.base import Answer, Backend, Cost, Problem, Run, Task, is_loose
from pavage.backends.solvers.pysat import SECONDS_PER_CONFLICT, load_clauses, within

if TYPE_CHECKING:
    from pavage.backends.solvers.gathering import Gathering
    from pavage.geometry import Solution
    from pavage.models.model import Model
    from pavage.models.rows import Rows

_ADVISED_CONFLICTS = 200  # after so many, an order of the tiles is given up
_FIRST_CONFLICTS = 2_000  # before a look at what the rivals have found
# What a trial is charged: in each round, for each placement in an order, and in each conflict for
# each term of the longest row.
_SECONDS_PER_ROUND, _SECONDS_PER_VARIABLE = 1e-3, 2e-7
_SECONDS_PER_ADVICE, _SECONDS_PER_TERM = 1e-6, 1e-7
_TRIAL_SECONDS, _PUZZLE_TRIAL_SECONDS = 0.02, 0.3
_TRIAL_PLACEMENTS, _CONNECTED_TRIAL_PLACEMENTS = 20_000, 200_000
_USUAL_SECONDS, _MOMENT_SECONDS = 1.0, 0.05
_CONNECTED_PROMISE = 2.5
_COUNTING_RULES = {"constraints.cells", "constraints.tiles", "clues", "connected"}
_WORK = "the SAT solver"


def _load_counts(solver: Any, rows: Rows) -> None:
    """Rows whose weights are 1 and -1. A weight of -1 counts the negated variable, less one."""
    weights = rows.all_weights()
    negated = np.diff(starts_of((weights < 0).astype(np.int64))[rows.starts])
    signed = (rows.variables + 1) * weights
    literals, opposites = signed.tolist(), (-signed).tolist()
    spans = pairwise(rows.starts.tolist())
    lows, highs = (rows.low + negated).tolist(), (rows.high + negated).tolist()
    for (start, end), low, high in zip(spans, lows, highs, strict=True):
        length = end - start
        if low > length or high < 0:
            solver.add_clause([])
            continue
        if low == 1:
            solver.add_clause(literals[start:end])
        elif low > 1:
            solver.add_atmost(opposites[start:end], length - low)
        if high == length - 1:
            solver.add_clause(opposites[start:end])
        elif high < length:
            solver.add_atmost(literals[start:end], high)


class _Session:
    """One solver, through all the rounds on one Model."""

    def __init__(self, model: Model) -> None:
        from pysat.solvers import Minicard

        self.solver, self.model = Minicard(), model
        self.solver.add_clause([model.size + 1])  # so that it knows all the Model's variables
        self._blocks, self._variables = 0, model.size + 1
        self._longest_row = max(int(np.diff(rows.starts).max(initial=0)) for rows in model.blocks)
        self._last: Solution | None = None
        self._gathering: Gathering | None = None
        can_gather = not model.spec.get("confined")  # tiles that keep to regions cannot
        if model.islands and len(model.islands.pairs) and can_gather:
            from pavage.backends.solvers.gathering import Gathering

            self._gathering = Gathering(model.islands)

    def load_new_rows(self) -> None:
        for rows in self.model.blocks[self._blocks :]:
            if rows.weights is None or (np.abs(rows.weights) == 1).all():
                _load_counts(self.solver, rows)
            else:
                self._load_weighted(rows)
        self._blocks = len(self.model.blocks)

    def _load_weighted(self, rows: Rows) -> None:
        from pavage.encoders.cnf import Clauses

        clauses = Clauses(self._variables)
        clauses.add(rows)
        load_clauses(self.solver, clauses)
        self._variables = clauses.variables

    def _advise(self, order: Ints) -> None:
        """It is to lay these placements, first to last, wherever they still fit."""
        variables = (order + 1).tolist()
        activities = np.linspace(1, 0.5, len(order)).tolist()
        self.solver.set_activities(dict(zip(variables, activities, strict=True)))
        self.solver.set_phases(variables)

    def _withdraw_advice(self) -> None:
        self.solver.set_activities({})
        self.solver.set_phases(range(-len(self.model.placements), 0))

    def _within(self, conflicts: int, run: Run) -> bool | None:
        """A call that is charged to the allowance, and stops when that is gone."""
        run.foresee(0, _WORK)
        each = SECONDS_PER_CONFLICT + _SECONDS_PER_TERM * self._longest_row
        if run.patience and run.allowance:
            conflicts = min(conflicts, int((run.patience - run.allowance.spent) / each))
        before = self.solver.accum_stats()["conflicts"]
        found = within(self.solver, conflicts)
        if run.allowance:
            run.allowance.spent += each * (self.solver.accum_stats()["conflicts"] - before)
        return found

    def search(self, run: Run) -> bool | None:
        """Whether there is a solution; None if a rival has made the question out of date.

        Each order gets a short try. Between those, the solver is left alone for longer and longer.
        """
        conflicts = 2 * _ADVISED_CONFLICTS if self._gathering else _FIRST_CONFLICTS
        while not run.outdated():
            if self._gathering:
                for order in self._gathering.orders(self._last):
                    run.spend(_SECONDS_PER_ADVICE * len(order), _WORK)
                    self._advise(order)
                    if (found := self._within(_ADVISED_CONFLICTS, run)) is not None:
                        return found
                self._withdraw_advice()
            if (found := self._within(conflicts, run)) is not None:
                return found
            conflicts *= 2
        return None

    def values(self) -> Bools:
        values = np.array(self.solver.get_model()[: self.model.size]) > 0
        if self._gathering:
            self._last = self.model.decode(values)
        return values


class Cardinality(Backend):
    name = "cardinality"
    summary = "MiniCard, a SAT solver that takes counts as they are"
    takes_rows = True
    uses_cnf = False
    imports = ("pysat.solvers",)

    def refusal(self, problem: Problem) -> str | None:
        return "does not choose numbers" if problem.spec.chooses_numbers else None

    def cost(self, problem: Problem, task: Task) -> Cost:
        spec = problem.spec
        is_connected = "connected" in spec.features
        if spec.objective or not spec.features & _COUNTING_RULES:
            return Cost(promise=1.0, seconds=_USUAL_SECONDS if is_loose(spec) else _MOMENT_SECONDS)
        # No other method is likely to beat it on these, so a race would only add delay.
        is_puzzle = is_connected or "clues" in spec.features or (spec.regions and spec.constraints)
        trial = _PUZZLE_TRIAL_SECONDS if is_puzzle else _TRIAL_SECONDS
        most = _CONNECTED_TRIAL_PLACEMENTS if is_connected else _TRIAL_PLACEMENTS
        trial = trial if len(problem.board.placements) <= most else 0.0
        return Cost(trial, _CONNECTED_PROMISE) if is_connected else Cost(trial, 1.0, _USUAL_SECONDS)

    def solve(self, problem: Problem, run: Run) -> Answer:
        model = problem.model
        run.spend(_SECONDS_PER_ROUND + _SECONDS_PER_VARIABLE * model.size, _WORK)
        session = problem.kept.get(self.name)
        if session is None or session.model is not model:
            session = problem.kept[self.name] = _Session(model)
        with problem.encoding():
            session.load_new_rows()
        height = sum(rows.height for rows in model.blocks)
        problem.size = problem.size or {"variables": model.size, "constraints": height}
        found, counters = session.search(run), session.solver.accum_stats()
        if found:
            return Answer("solved", values=session.values(), counters=counters)
        return Answer("unknown" if found is None else "impossible", counters=counters)
