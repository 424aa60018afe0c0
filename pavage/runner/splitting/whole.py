"""The tries at the whole problem, which run on this machine beside the cubes.

The first try is the command as it runs without `--out`. When the cubes need its cores it is paused,
so it loses nothing until the run ends. A later run repeats it only if it can go twice as far. Until
then each method has the whole problem to itself, on the same terms.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from pavage.backends.base import Run
from pavage.errors import SolverFailed, Unsupported
from pavage.processes import Headway, LimitReached, Worker, attend, clock
from pavage.results import Result
from pavage.runner.splitting.agenda import Agenda
from pavage.scheduling.limits import own_parts
from pavage.scheduling.registry import ROW
from pavage.spec import Spec

_MOST_CORES = 4  # of half of them all. A race seldom has more methods that matter
_PART_OF_THE_CUBES = 1 / 4  # of all the time that they are foreseen to need; then they go on alone
_FURTHER = 2  # times as long as the last of its kind, for a try that starts from nothing
_TURN_SECONDS = 1.0  # by which it may get ahead of the cubes, if they have no core of their own
_MESSAGES_AT_ONCE = 200


def cores_for_the_whole(cores: int) -> int:
    return min(max(cores // 2, 1), _MOST_CORES)


class Try(NamedTuple):
    """Two tries with the same name would do the same work."""

    name: str
    job: Callable[[Spec, Run], Result]
    run: Run
    most_seconds: float = inf
    goes_on: bool = False  # from its checkpoints, and so repeats nothing
    may_fail: bool = False  # a solver's crash or refusal then ends only this try, as in a race


@dataclass
class Spending:
    """What all runs have spent on the whole problem, in seconds on one core."""

    total: float = 0.0
    longest: dict[str, float] = field(default_factory=dict)  # by the name of a try
    in_vain: list[str] = field(default_factory=list)  # those that ended with no answer


class Whole:
    """Runs one try at a time. With `shares_cores`, it takes them from the cubes' workers."""

    def __init__(self, spec: Spec, run: Run, spending: Spending, shares_cores: bool) -> None:
        self.spec, self.run, self.spending, self.shares_cores = spec, run, spending, shares_cores
        self.is_resumed = spending.total > 0
        self.current: Try | None = None
        self.headway: dict[str, Headway] = {}
        self._worker: Worker | None = None
        self._is_running = False
        self._used = 0.0  # by the current try
        self._counted_at = clock()
        self._started: set[str] = set()  # in this run

    def news(self) -> Iterator[Result]:
        """Each result that the current try has sent. Its error is raised."""
        self._count_time()
        for _ in range(_MESSAGES_AT_ONCE):
            if not (self._worker and self._is_running):
                return
            messages = [message for _, message in attend([self._worker], 0)]
            self.headway |= self._worker.headway
            for kind, content in messages:
                if kind == "error" and not self._is_borne(content):
                    raise content
                if kind != "progress":
                    self._end(content)
                if isinstance(content, Result):
                    yield content
            if self._worker and not self._worker.connection.poll():
                return

    def _is_borne(self, error: Exception) -> bool:
        """Whether it ends only the current try."""
        assert self.current
        is_the_solvers = isinstance(error, SolverFailed | Unsupported)
        return isinstance(error, LimitReached) or (is_the_solvers and self.current.may_fail)

    def take_turns(self, tries: list[Try], agenda: Agenda, comes_first: bool) -> None:
        """Runs the first of the tries that is worthwhile, if the whole problem's turn has come."""
        self._choose(tries, agenda)
        agenda.held, agenda.memory_beside, agenda.is_on_hold = 0, 0, False
        if not (self._worker and self.current):
            return
        runs = True
        if self.shares_cores:
            wants = comes_first or self._is_due(agenda)
            agenda.held = self.current.run.cores * wants
            agenda.memory_beside = self._worker.memory
            runs = wants and len(agenda.running) + agenda.held <= agenda.workers
        agenda.is_on_hold = comes_first
        runs |= self._worker.compiling  # which holds every clock until it ends
        if runs and not self._is_running:
            self._worker.resume()
        elif self._is_running and not runs:
            self._worker.pause()
        self._is_running = runs

    def _choose(self, tries: list[Try], agenda: Agenda) -> None:
        """A try gives way only to the first, unless it is no longer among them."""
        if self.current and self.current.name in (each.name for each in tries):
            tries = tries[:1]
        if chosen := next((each for each in tries if self._is_worthwhile(each, agenda)), None):
            self._start(chosen)

    def _is_worthwhile(self, candidate: Try, agenda: Agenda) -> bool:
        if candidate.name in self._started or candidate.name in self.spending.in_vain:
            return False
        last = self.spending.longest.get(candidate.name, 0.0)
        if candidate.goes_on or not last:
            return True
        if self.run.time_limit is None and self.run.elapsed() * candidate.run.cores < last:
            return False  # this run may be cut off as soon as the last one was
        seconds = self.run.seconds_left() / (2 if self._alternates(agenda) else 1)
        room = min(seconds, candidate.most_seconds) * candidate.run.cores
        return min(room, self._budget(agenda)) >= _FURTHER * last

    def _alternates(self, agenda: Agenda) -> bool:
        return self.shares_cores and agenda.workers == 1

    def _budget(self, agenda: Agenda) -> float:
        """What it may still use. The cubes' forecast is mostly too low, and grows as they go."""
        if not (self.shares_cores and agenda.part_done):
            return inf
        return _PART_OF_THE_CUBES * agenda.used / agenda.part_done - self.spending.total

    def _is_due(self, agenda: Agenda) -> bool:
        margin = _TURN_SECONDS if self._is_running else 0
        if self._alternates(agenda) and self.spending.total > agenda.used + margin:
            return False
        return self._budget(agenda) + margin > 0 or self._is_nearer_its_end(agenda)

    def _is_nearer_its_end(self, agenda: Agenda) -> bool:
        """Than the cubes are, by the headway of any method that can write a certificate."""
        assert self._worker
        own = self._worker.headway
        share = max((own[name].share or 0 for name in own if ROW[name].can("certify")), default=0)
        return self.spending.total * (1 - share) < share * agenda.seconds_left / agenda.workers

    def _start(self, chosen: Try) -> None:
        self.close()
        self._started.add(chosen.name)
        self.current, self._worker = chosen, Worker(inherit=bool(own_parts()))
        self._is_running, self._used = True, 0.0
        self._worker.limit(memory=self.run.memory_limit)
        self._worker.start(chosen.job, self.spec, chosen.run)

    def _count_time(self) -> None:
        seconds, self._counted_at = clock() - self._counted_at, clock()
        if (current := self.current) and self._is_running:
            self._used += seconds * current.run.cores
            self.spending.total += seconds * current.run.cores
            longest = self.spending.longest
            longest[current.name] = max(longest.get(current.name, 0), self._used)
            if self._used > current.most_seconds * current.run.cores:
                self.close()

    def _end(self, outcome: Result | Exception) -> None:
        """One that was only short of time may come again. Solvers stop a little before a limit."""
        assert self.current
        had_time = self.run.seconds_left() > self.run.elapsed() / 10
        if had_time and isinstance(outcome, Result) and "time limit" not in (outcome.reason or ""):
            self.spending.in_vain.append(self.current.name)
        self.close()

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self.current, self._worker, self._is_running = None, None, False
