"""What the scheduler works with: a question, and the methods that are entered for it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from math import inf
from typing import Any

from pavage.backends.base import NEVER, Backend, Cost, Problem, Run, Task, TooLarge
from pavage.backends.run import OutOfPatience
from pavage.backends.search import Search
from pavage.errors import BadInput, CheckFailed, Contradiction, SolverFailed, Unsupported
from pavage.processes import Headway, portable, report_headway
from pavage.scheduling.registry import FIRST, Row

STRICT = "PAVAGE_STRICT"  # in the environment: any method's error ends the run, as tests need


class Entrant:
    """One method on one question. It is imported only when its `backend` or `cost` is read."""

    limit = inf  # on its allowance in the race, besides that of its own cost
    fades_after = inf  # seconds, if that is sooner than its own cost says
    used = 0.0  # seconds in the race, on all its cores together
    due = inf  # the value of `used` at which it last expected to end
    improved_at = 0.0  # the value of `used` when it last improved the best value or the bound
    raced = False  # whether it has had a lane
    finished = False  # whether it came to the end of its work
    over = False  # finished, failed or no longer wanted
    error: Exception | None = None  # what went wrong in it
    failure: Exception | None = None  # that error, or the limit at which it gave up
    reason: str | None = None  # why it stayed out, or ended with no answer

    def __init__(self, row: Row, problem: Problem, task: Task) -> None:
        self.row = row
        self.problem = problem
        self.task = task

    @cached_property
    def backend(self) -> Backend:
        return self.row.backend()

    @cached_property
    def cost(self) -> Cost:
        """A method may raise TooLarge in place of NEVER, to give the user its reason."""
        try:
            if self.backend.refusal(self.problem):
                return NEVER
            cost = self.backend.cost(self.problem, self.task)
            return NEVER if cost != NEVER and self.backend.missing() else cost
        except TooLarge as why:
            self.reason = str(why)
        except Exception as error:
            self.end(error)
        return NEVER

    def end(self, failure: Exception | None) -> None:
        """Its error is its own, and the others go on, unless it bears on them all."""
        if failure and not isinstance(failure, TooLarge):
            failure = portable(failure)
        self.over, self.finished, self.failure = True, failure is None, failure
        self.reason = str(failure) if failure else self.reason
        if isinstance(failure, BadInput | CheckFailed | SolverFailed):
            self.error = failure
            is_in_the_spec = self.row is FIRST and isinstance(failure, BadInput)
            is_strict = os.environ.get(STRICT) and not isinstance(failure, Unsupported)
            if is_in_the_spec or is_strict or isinstance(failure, Contradiction):
                raise failure

    def lift_limit(self) -> None:
        """If it gave up at the limit of its own cost, it may start again with none."""
        if isinstance(self.failure, OutOfPatience) and self.cost.limit < inf:
            self.cost = self.cost._replace(limit=inf)
            self.over, self.raced, self.failure, self.reason = False, False, None, None

    @property
    def has_forecast(self) -> bool:
        return self.due < inf

    @property
    def is_broken(self) -> bool:
        """Whether its error is more than a refusal."""
        return bool(self.error) and not isinstance(self.error, Unsupported)

    @property
    def in_race(self) -> bool:
        return not self.over and self.cost.promise > 0


def entered(rows: Iterable[Row], problem: Problem, task: Task) -> list[Entrant]:
    return [Entrant(row, problem, task) for row in rows if row.suits(problem.spec)]


def raise_error_of(entrants: Iterable[Entrant]) -> None:
    """For when nobody has answered. A fault of a method comes before a refusal."""
    errors = [entrant.error for entrant in entrants if entrant.error]
    if errors:
        raise min(errors, key=lambda error: isinstance(error, BadInput))


def reasons_of(entrants: Iterable[Entrant]) -> list[str]:
    """Each reason once, after the names of the methods that gave it."""
    names: dict[str, list[str]] = {}
    for entrant in entrants:
        if entrant.reason:
            names.setdefault(entrant.reason, []).append(entrant.row.name)
    return [f"{', '.join(some)}: {reason}" for reason, some in names.items()]


def out_of_time(entrants: Iterable[Entrant]) -> str:
    """The reason when the time is up. It names any method that broke down on the way."""
    broken = reasons_of(entrant for entrant in entrants if entrant.is_broken)
    return "; ".join([*(f"error in {reason}" for reason in broken), "time limit reached"])


class Question:
    """By default an entrant works on the Search, which is how methods learn from each other."""

    def __init__(self, search: Search, entrants: list[Entrant]) -> None:
        self.search = search
        self.entrants = entrants
        self.racing = False  # whether the trials are past

    @property
    def closed(self) -> bool:
        """Whether a trial has answered it, so that no other entrant need be asked."""
        return False

    def wants(self, entrant: Entrant) -> bool:
        """Whether it can still be of use. One that is not wanted while it runs is stopped."""
        raise NotImplementedError

    def can_wait_for(self, entrant: Entrant) -> bool:
        """Whether, with no rival, it may run to its end where nothing can stop it."""
        return True

    def _is_watched(self, entrant: Entrant) -> bool:
        """Whether its headway is towards a proof. Trials are too short to tell of."""
        return self.search.proving and self.racing and entrant.row.can("refute", "certify")

    def work(self, entrant: Entrant, run: Run) -> Iterator[Any]:
        """Runs here or in a lane, and yields what this process must be told."""
        self.search.reason = None
        if self._is_watched(entrant):
            run = run.but(reporter=entrant.row.name)
            report_headway(entrant.row.name, Headway())
        self.search.use(entrant.backend, run)
        entrant.reason = self.search.reason
        if run.rivals:
            yield self.search.findings()

    def learn(self, entrant: Entrant, news: Any) -> None:
        """Takes in what `work` yielded."""
        self.search.adopt(news)
        entrant.reason = news.reason

    def end(self, entrant: Entrant, failure: Exception | None) -> None:
        """Its work is done, or it has given up or crashed."""
        entrant.end(failure)
        if self._is_watched(entrant) and self.search.run.seconds_left():
            report_headway(entrant.row.name, Headway(None, self._ending_of(entrant)))

    def _ending_of(self, entrant: Entrant) -> str:
        if entrant.failure:
            return f"gave up ({entrant.reason})"
        has_verdict = self.search.settled and not entrant.row.can("certify")
        return "finished its search, but writes no certificate" if has_verdict else ""
