"""The settings and limits of one run, and how a method gives up within them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import TYPE_CHECKING, Any, Protocol

from pavage.processes import (
    Headway,
    announce,
    clock,
    cores,
    cpu_seconds,
    default_memory,
    report_headway,
)

if TYPE_CHECKING:
    from random import Random

    from pavage.backends.base import Answer, Backend, Batches, Task
    from pavage.backends.checkpoints import Checkpoints
    from pavage.backends.problem import Problem
    from pavage.spec import Spec

LONGEST_SECONDS = 3600.0  # with no time limit, work foreseen to take longer is not started
_FORECAST_MARGIN = 5  # forecasts are rough, so only work this many times too long is refused


class TooLarge(Exception):
    """This method cannot finish. The message says why, for the user."""


class OutOfPatience(TooLarge):
    """It cannot finish within its allowance, but might with a longer one."""


@dataclass
class Allowance:
    """So many seconds of work, by the method's own estimates.

    No clock is read, so a busy machine does not change which method answers.
    """

    seconds: float = inf
    spent: float = 0.0


class Ask(Protocol):
    """How a method puts a question of its own to the scheduler."""

    def solve(self, problem: Problem, run: Run, quick: bool = False) -> Answer:
        """A checked solution, the best if there is an objective. `quick` starts no race."""

    def samples(self, spec: Spec, run: Run, random: Random, number: int) -> Batches:
        """Independent and uniform solutions."""

    def answers(
        self,
        problem: Problem,
        run: Run,
        task: Task,
        work: Callable[[Backend, Run], Iterator[Any]],
        quick: bool = False,
    ) -> Iterator[Any]:
        """What `work` yields with the first method that can count, list or sample the problem.

        There is nothing if it has no solution. `quick` starts no race. Raises TooLarge.
        """

    def prover(self, run: Run) -> Backend | None:
        """The solver that the user named, if it writes clause proofs."""


class Rivals(Protocol):
    """What the other methods of a race have found so far."""

    @property
    def best(self) -> int | None: ...

    @property
    def bound(self) -> int | None: ...

    def expect(self, seconds: float) -> None:
        """Tells them that this method should have its answer after so much more work."""


def _never() -> bool:
    return False


def _ignore(answer: Answer) -> bool:
    return False


@dataclass(frozen=True)
class Run:
    """The user's settings, which Pavage hands to a backend's `solve`. A backend may use these:

    - `seed` and `threads`: whole numbers, or None if the user left them to the backend.
    - `options`: the settings for the solver itself, if the backend sets `takes_options`.
    - `seconds_left()`: the time until the limit, or infinity. Pavage kills a backend that overruns.
    - `report(answer)`: hands over a solution or a bound on the way, so that it outlasts the limit.
      It returns True if the problem is now settled, and the backend may then stop.
    """

    backend: str = "auto"
    encoding: str = "auto"
    options: Mapping[str, Any] = field(default_factory=dict)  # for the solver itself
    threads: int | None = None  # None leaves it to the backend
    seed: int | None = None
    shuffle: bool = False  # the order of the variables, by the seed
    time_limit: float | None = None
    memory_limit: int | None = None  # bytes
    certificate: str | None = None  # the only kind that will do, if the user named one
    unique: bool = False  # whether to look for a second solution
    up_to_symmetry: bool = False  # whether images of a solution are taken to be the same
    turns_only: bool = False  # whether mirror images are told apart all the same
    started: float = field(default_factory=clock)
    cpu_limit: float | None = None  # only in a comparison by CPU time
    cpu_started: float = 0.0
    checkpoints: Checkpoints | None = None  # only if the run has a folder

    # The scheduler fills in the rest for each method.
    # Takes solutions and bounds on the way, and says whether the problem is now settled.
    report: Callable[[Answer], bool] = _ignore
    # Whether a rival now has a better solution than the Model demands. Answer `unknown` to get it.
    outdated: Callable[[], bool] = _never
    best: int | None = None  # the objective value to beat, or to prove optimal
    allowance: Allowance | None = None
    rivals: Rivals | None = None  # only in a race
    scheduler: Ask | None = None
    reporter: str | None = None  # the method's name, if its headway is towards the user's proof

    def elapsed(self) -> float:
        return clock() - self.started

    def seconds_left(self) -> float:
        return inf if self.time_limit is None else max(self.time_limit - self.elapsed(), 0)

    def timed_seconds(self) -> float:
        """The time so far by the clock that it is judged by: CPU time if that is limited."""
        return (
            cpu_seconds(running_too=True) - self.cpu_started if self.cpu_limit else self.elapsed()
        )

    @property
    def cores(self) -> int:
        return self.threads or cores()

    @property
    def memory(self) -> int:
        return self.memory_limit or default_memory()

    @property
    def ask(self) -> Ask:
        assert self.scheduler, "only a method that the scheduler runs can ask it questions"
        return self.scheduler

    @property
    def patience(self) -> float | None:
        """The seconds of work that are allowed, if this is only a trial."""
        limited = self.allowance is not None and self.allowance.seconds < inf
        return self.allowance.seconds if self.allowance and limited else None

    def but(self, **changes: Any) -> Run:
        """Like `dataclasses.replace`, at a tenth of the cost, which each job of a batch pays."""
        changed = object.__new__(type(self))
        vars(changed).update(vars(self), **changes)
        return changed

    def within(self, seconds: float) -> Run:
        """The same run, with a new allowance."""
        return self.but(allowance=Allowance(seconds))

    def spend(self, seconds: float, work: str = "the search") -> None:
        """Charges an estimate of the work just done, and gives up if the allowance is gone."""
        if self.allowance:
            self.allowance.spent += seconds
            self.foresee(0, work)

    def has_come(self, share: float, words: str) -> None:
        """Says how far the method is: a rough share of all its work, and the same for the user."""
        announce(words)
        if self.reporter:
            report_headway(self.reporter, Headway(share, words))

    def foresee(self, seconds: float, work: str) -> None:
        """Gives up on work that is past the allowance, or far past the limit."""
        if self.allowance and self.allowance.spent + seconds > self.allowance.seconds:
            raise OutOfPatience(f"{work} would take too long")
        if self.time_limit is None and seconds > LONGEST_SECONDS:
            raise TooLarge(f"{work} would take {roughly(seconds)} (a --time-limit would allow it)")
        if seconds > _FORECAST_MARGIN * self.seconds_left() + 1:
            raise TooLarge(f"{work} would take {roughly(seconds)}, far past the time limit")


def percent(share: float) -> str:
    """Of work that is not finished, and so never 100%."""
    return f"{min(share, 0.99):.0%}"


def roughly(seconds: float) -> str:
    if seconds > 1e8:
        return "years"
    units = (("days", 86_400), ("hours", 3_600), ("minutes", 60))
    name, unit = next((pair for pair in units if seconds >= 2 * pair[1]), ("seconds", 1))
    return f"about {seconds / unit:.0f} {name}"
