"""The questions about all solutions: count, enumerate and sample."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from pavage.backends.base import NEVER, Backend, Problem, Run, Task, TooLarge
from pavage.backends.run import OutOfPatience
from pavage.questions.solve import can_advance, search_of
from pavage.scheduling.question import (
    Entrant,
    Question,
    entered,
    out_of_time,
    raise_error_of,
    reasons_of,
)
from pavage.scheduling.registry import FIRST, rows_that
from pavage.scheduling.trials import schedule

Work = Callable[[Backend, Run], Iterator[Any]]  # yields at least once, unless it gives up

ABILITY = {"count": "count", "uses": "count", "enumerate": "list", "sample": "sample"}

_TOO_SLOW = "would take too long"
_REFUTING_SECONDS = 1.0  # in which a solver mostly shows it, if the count is zero
_SAMPLER_SECONDS = 15.0  # each sampler may try for this long before any may go on for ever


class Tallying(Question):
    """The first method to yield anything goes on to the end. Solvers race it for a count of zero.

    Samplers do not race each other, or one seed would give different samples from run to run.
    """

    def __init__(self, problem: Problem, run: Run, task: Task, work: Work) -> None:
        ability = ABILITY[task]
        self.counters = entered(rows_that(ability), problem, task)
        rows = [row for row in rows_that("find", "refute") if not row.can(ability)]
        first = entered([FIRST], problem, "solve")
        self.solvers = entered((row for row in rows if row is not FIRST), problem, "solve")
        super().__init__(search_of(problem, run), [*first, *self.counters, *self.solvers])
        self.run, self.task, self._work = run, task, work
        self.winner: Entrant | None = None
        if task == "sample":
            for counter in self.counters:
                counter.limit = _SAMPLER_SECONDS
        if not problem.spec.objective:
            for solver in self.solvers:
                solver.fades_after = _REFUTING_SECONDS

    @property
    def closed(self) -> bool:
        return bool(self.winner) or self.search.impossible

    def wants(self, entrant: Entrant) -> bool:
        if self.closed:
            return entrant is self.winner
        if entrant not in self.counters:
            return self._wants_solver(entrant)
        if self.racing and self.task == "sample" and entrant is not self._next_sampler():
            return False
        return self.search.settled or not entrant.backend.needs_solution

    def _wants_solver(self, solver: Entrant) -> bool:
        if not can_advance(self.search, solver):
            return False
        if solver.used < _REFUTING_SECONDS:
            return True
        return any(other.in_race and solver.used < other.cost.limit for other in self.counters)

    def _next_sampler(self) -> Entrant | None:
        solvable = self.search.settled or any(
            self._wants_solver(solver) and solver.in_race for solver in self.solvers
        )
        able = [
            c for c in self.counters if c.in_race and (solvable or not c.backend.needs_solution)
        ]
        return min(able, key=lambda sampler: (sampler.limit, -sampler.cost.promise), default=None)

    def can_wait_for(self, entrant: Entrant) -> bool:
        return entrant in self.counters

    def work(self, entrant: Entrant, run: Run) -> Iterator[Any]:
        if entrant in self.counters:
            return self._work(entrant.backend, run)
        return super().work(entrant, run)

    def learn(self, entrant: Entrant, news: Any) -> None:
        if entrant in self.counters:
            self.winner = entrant
        else:
            super().learn(entrant, news)

    def end(self, entrant: Entrant, failure: Exception | None) -> None:
        if isinstance(failure, OutOfPatience) and entrant.limit < entrant.cost.limit:
            entrant.limit, entrant.raced = inf, False  # it goes to the back of the queue
        else:
            super().end(entrant, failure)

    def answers(self, quick: bool = False) -> Iterator[Any]:
        """All that the winner yields; nothing if there is no solution. Raises TooLarge.

        With `quick`, there are only the trials.
        """
        for entrant, news in schedule(self, self.run, quick):
            if entrant is self.winner:
                yield news
        if self.winner.finished if self.winner else self.search.impossible:
            return
        if quick and not self.winner:
            raise OutOfPatience("no trial has answered")
        if not self.run.seconds_left():
            raise TooLarge(out_of_time(self.entrants))
        blamed = [self.winner] if self.winner else self.counters
        raise_error_of(blamed)
        if not self.winner:
            raise_error_of(solver for solver in self.solvers if solver.is_broken)
        failures = [entrant.failure for entrant in blamed if entrant.failure]
        lasting = [failure for failure in failures if not isinstance(failure, OutOfPatience)]
        reasons = map(str, lasting or failures)
        raise TooLarge("; ".join(dict.fromkeys(reasons)) or self._why_none_began())

    def _why_none_began(self) -> str:
        if all(counter.cost == NEVER for counter in self.counters):
            refusals = [
                f"{counter.row.name} {counter.backend.refusal(counter.problem) or _TOO_SLOW}"
                for counter in self.counters
            ]
            return f"no method takes this problem: {'; '.join(refusals)}"
        unsolved = "the search for a first or best solution did not end"
        return "; ".join([unsolved, *reasons_of(self.solvers)])
