"""Bounds on an objective about numbers: a SAT solver refutes values just short of the bound.

Annealing finds good arrays far sooner than a SAT solver, but proves nothing. Refuting a value near
the bound is much easier than refuting one near the best, and moves the bound all the same.
"""

from __future__ import annotations

from pavage.backends.base import NEVER, Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.search import Search
from pavage.backends.solvers.pysat import PySat, fits_in_clauses, is_bounded_apart
from pavage.models.frequencies.arguments import counting_bound

_STEPS = 4  # a target is one such part of the way from the bound to the best
_RESTART_GAP = 1.5  # a new target loses what was learnt, so each waits this much longer


class Bounding(Backend):
    name = "sat-bounds"
    summary = "CaDiCaL on values near the bound of an objective about numbers"
    imports = PySat.imports

    def refusal(self, problem: Problem) -> str | None:
        return None if is_bounded_apart(problem.spec) else "is for objectives that count numbers"

    def cost(self, problem: Problem, task: Task) -> Cost:
        return Cost(promise=1.0) if fits_in_clauses(problem) else NEVER

    def solve(self, problem: Problem, run: Run) -> Answer:
        goal = problem.spec.objective
        assert goal
        best_of, tightest_of = (max, min) if goal.maximize else (min, max)
        best, bound = run.best, counting_bound(problem.board)
        while run.seconds_left() and (best is None or best != bound):
            target = best
            if best is not None and bound is not None:
                step = max(abs(bound - best) // _STEPS, 1)
                target = bound - step if goal.maximize else bound + step
            search = self._beat(problem, run, target)
            if search.impossible:
                return Answer("impossible")
            rivals = (run.rivals.best, run.rivals.bound) if run.rivals else (None, None)
            values = [v for v in (best, search.facts.objective, rivals[0]) if v is not None]
            bounds = [v for v in (bound, search.bound, rivals[1]) if v is not None]
            best, bound = best_of(values, default=None), tightest_of(bounds, default=None)
            run.report(Answer("unknown", bound=bound))
        return Answer("unknown", bound=bound)

    def _beat(self, problem: Problem, run: Run, target: int | None) -> Search:
        """Seeks solutions better than the target, until there is none or it is out of date."""
        search, asked = Search(problem.spec, run), run.elapsed()
        search.to_beat = target

        def report(found: Search) -> None:
            run.report(Answer("solved", found.solution))

        def out_of_date() -> bool:
            if target is None:
                return search.to_beat is not None
            by_a_rival = search.to_beat not in (target, search.facts.objective)
            return by_a_rival and run.elapsed() > _RESTART_GAP * asked

        search.on_change = report
        search.use(PySat(), run, out_of_date)
        return search
