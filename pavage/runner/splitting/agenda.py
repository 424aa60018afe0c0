"""What each free worker does next: which cube, by which method, and for how long."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from math import inf
from typing import NamedTuple

from pavage.backends.checkpoints import Checkpoints
from pavage.runner.jobs import Fields, Job
from pavage.runner.pool import Backlog
from pavage.runner.splitting.journal import Cube
from pavage.runner.splitting.work import SPLIT
from pavage.scheduling.registry import ROW

_CUBES_PER_WORKER = 32  # at the least, so that the first estimate comes soon
# A cube should take this part of a worker's remaining time, so that all end together. But it should
# be long against its fixed cost, and short enough that little is lost with it.
_PART_OF_THE_REST = 1 / 6
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.7, 30.0
# A cube that is given up was wasted, and guesses are rough, so it gets many times its estimate.
_PATIENCE, _LEAST_PATIENCE_SECONDS = 6, 4.0
# Where splitting makes nothing easier, only more time helps: this part of the run so far.
_GROWING_PATIENCE = 1 / 20
_OVERRUN = 2  # a cube that was stopped is taken to need so many times as long as it had
# A method that has not been the fastest gets one short turn soon, and then this part of the time.
_RIVAL_PART, _LEAST_RIVAL_SECONDS = 0.03, 1.5
# Each cube must fit in a run, but the parts of a cube often repeat much of its work. So short runs
# start with few cubes, and one that had most of a run is split. Any other comes first in the next.
_MOST_OF_A_RUN, _CUBES_IN_SHORT_RUNS = 0.6, 2
_BROAD = 1_000  # with more cubes waiting, it finishes some before it splits the large ones


@dataclass
class Pace:
    """How one method has done, in shares of all the work."""

    promise: float
    seconds: float = 0.0
    settled: float = 0.0
    abandoned: float = 0.0

    @property
    def rank(self) -> tuple[float, float, float]:
        """The lowest is best."""
        cost = self.seconds / self.settled if self.settled else inf
        return cost, self.seconds / self.promise, -self.promise


class Task(NamedTuple):
    action: str
    cube: Cube
    seconds: float | None
    is_rival: bool = False
    given_at: float = 0.0  # in seconds of the run


class Agenda(Backlog):
    """`job` is the pattern of every job, and `methods` has the promise of each.

    `checkpoints` says where a cube's are kept, if the workers can reach the folder.
    """

    def __init__(
        self,
        job: Job,
        methods: dict[str, float],
        cubes: list[Cube],
        fewest: int,
        checkpoints: Callable[[Cube], Checkpoints] | None,
    ) -> None:
        self.job, self.waiting, self.fewest, self.checkpoints = job, cubes, fewest, checkpoints
        self.paces = {name: Pace(promise) for name, promise in methods.items()}
        self.best: int | None = None  # the value that cubes are to be proved not to beat
        self.running: dict[int, Task] = {}  # by the number of the job
        self.workers = job.run.cores
        self.held = 0  # workers whose cores the whole problem has
        self.is_on_hold = False  # whether no cube is to start
        self._numbered = 0
        self._is_diving = False  # into the parts of a cube that failed, until one is settled

    @property
    def count(self) -> int:  # type: ignore[override]
        """More jobs may come as long as any is running."""
        return len(self.waiting) + len(self.running)

    @property
    def spent(self) -> float:
        return sum(pace.seconds for pace in self.paces.values())

    @property
    def used(self) -> float:
        """With the time of the jobs that are still running."""
        now = self.job.run.elapsed()
        return self.spent + sum(now - task.given_at for task in self.running.values())

    @property
    def ranking(self) -> list[str]:
        return sorted(self.paces, key=lambda name: self.paces[name].rank)

    @property
    def leader(self) -> str:
        return self.ranking[0]

    def seconds_for(self, share: float) -> float:
        """On one worker. While cubes are still being given up, this is too low."""
        pace = self.paces[self.leader]
        tried = pace.settled + pace.abandoned
        return share * pace.seconds / tried if tried else 0.0

    @property
    def _open(self) -> list[Cube]:
        return [*self.waiting, *(task.cube for task in self.running.values())]

    @property
    def share_left(self) -> float:
        return sum(cube.share for cube in self._open)

    @property
    def seconds_left(self) -> float:
        return self.seconds_for(self.share_left)

    @property
    def part_done(self) -> float:
        settled = sum(pace.settled for pace in self.paces.values())
        return settled and settled / (settled + self.share_left)

    def _aim_and_patience(self) -> tuple[float, float]:
        """How long a cube should take, and when it is stopped."""
        grown = _GROWING_PATIENCE * self.spent / self.workers
        longest = max(_LONGEST_SECONDS, grown / _PATIENCE)
        rest = self.seconds_left / self.workers
        aim = min(max(rest * _PART_OF_THE_REST, _SHORTEST_SECONDS), longest, self._fitting_seconds)
        return aim, max(_PATIENCE * aim, _LEAST_PATIENCE_SECONDS, grown)

    @property
    def _fitting_seconds(self) -> float:
        return _MOST_OF_A_RUN * (self.job.run.time_limit or inf)

    def _next_task(self) -> Task:
        aim, patience = self._aim_and_patience()
        if len(self.waiting) < _BROAD and not self._is_diving:
            self.waiting.sort(key=lambda cube: (cube.was_stopped, cube.share))
        cube = self.waiting.pop()
        expected = self.seconds_for(cube.share)
        is_short_run = self._fitting_seconds < _LONGEST_SECONDS
        each = _CUBES_IN_SHORT_RUNS if is_short_run else _CUBES_PER_WORKER
        fewest = self.fewest or each * self.workers
        is_long = expected > aim and not (cube.was_stopped or self._only_needs_time(self.leader))
        if (cube.is_too_hard or cube.share * fewest > 1 or is_long) and not cube.is_atom:
            return Task(SPLIT, cube, None)
        trial = max(expected, _LEAST_RIVAL_SECONDS)
        if not (cube.is_atom or cube.was_stopped) and (rival := self._rival(trial)):
            return Task(rival, cube, trial, is_rival=True)
        return Task(self.leader, cube, patience * 2**cube.doublings)

    def _only_needs_time(self, method: str) -> bool:
        """A scan of part of a cube is hardly shorter, and one that is stopped can go on."""
        return self.checkpoints is not None and ROW[method].can("checkpoint")

    def _rival(self, seconds: float) -> str | None:
        """A method whose turn it is to show whether it is faster than the leader."""
        busy = {self.leader, *(task.action for task in self.running.values())}
        for name, pace in self.paces.items():
            part = _RIVAL_PART if pace.seconds else 1
            if name not in busy and pace.seconds + seconds <= part * self.spent:
                return name
        return None

    def take(self, workers: int) -> list[Job]:
        self.workers = workers
        is_full = self.held and len(self.running) + self.held >= workers
        if self.is_on_hold or is_full or not self.waiting:
            return []
        self._numbered += 1
        task = self._next_task()._replace(given_at=self.job.run.elapsed())
        self.running[self._numbered] = task
        checkpoints = self.checkpoints and self.checkpoints(task.cube)
        run = replace(self.job.run, time_limit=task.seconds, threads=1, checkpoints=checkpoints)
        fields = {"action": task.action, "case": task.cube.case, "best": self.best}
        return [self.job._replace(number=self._numbered, run=run, fields=fields)]

    def settle(self, done: int, seconds: float, left: list[Job]) -> None:
        """A chunk is one job, which always ends with an outcome."""

    def end(self, number: int, seconds: float) -> Task:
        task = self.running.pop(number)
        if task.action in self.paces:
            self.paces[task.action].seconds += seconds
        return task

    def note_settled(self, method: str, share: float, seconds: float = 0.0) -> None:
        if pace := self.paces.get(method):
            pace.settled += share
            pace.seconds += seconds
            self._is_diving = False

    def give_back(self, task: Task, seconds: float) -> None:
        """Takes a cube that its job gave up."""
        self.waiting.append(task.cube)
        if task.action == SPLIT:
            task.cube.is_atom = True
        else:
            self._note_failure(task, seconds, is_stopped=seconds >= (task.seconds or 0))

    def _note_failure(self, task: Task, seconds: float, is_stopped: bool) -> None:
        cube = task.cube
        self.paces[task.action].abandoned += cube.share
        if task.is_rival:
            return
        if cube.is_atom or (is_stopped and self._only_needs_time(task.action)):
            cube.was_stopped = not cube.is_atom
            cube.doublings += seconds >= (task.seconds or 0)
            return
        cube.is_too_hard = self._is_diving = True
        # Its parts then come early, and are made small enough without more failures.
        if self.paces[self.leader].settled and self.seconds_for(1):
            cube.share = max(cube.share, _OVERRUN * seconds / self.seconds_for(1))

    def notes(self) -> Fields:
        """What the next run must know, if this one were cut off now.

        That a cube could not be split is left out, since that may have been for lack of memory.
        """
        now = self.job.run.elapsed()
        tasks = (task for task in self.running.values() if task.action != SPLIT)
        return {
            "paces": {name: astuple(pace)[1:] for name, pace in self.paces.items()},
            "cubes": [
                [cube.path, cube.share, cube.is_too_hard, cube.doublings] for cube in self._open
            ],
            "cut off": [self._as_cut_off(task, now) for task in tasks],
        }

    @staticmethod
    def _as_cut_off(task: Task, now: float) -> tuple[object, ...]:
        """It has failed if it had most of the run, or if it has been cut off before."""
        seconds = now - task.given_at
        has_failed = seconds > _MOST_OF_A_RUN * now or task.cube.was_stopped
        return task.cube.path, task.action, seconds, task.is_rival, has_failed

    def recall(self, notes: Fields) -> None:
        """Takes in the last run's notes."""
        cubes = {cube.path: cube for cube in self.waiting}
        for name, measured in notes["paces"].items():
            if pace := self.paces.get(name):
                self.paces[name] = Pace(pace.promise, *measured)
        for path, *state in notes["cubes"]:
            if cube := cubes.get(tuple(path)):
                cube.share, cube.is_too_hard, cube.doublings = state
        for path, action, seconds, is_rival, has_failed in notes["cut off"]:
            if (cube := cubes.get(tuple(path))) and action in self.paces:
                self.paces[action].seconds += seconds
                cube.was_stopped = not is_rival
                if has_failed:
                    task = Task(action, cube, inf, is_rival)
                    self._note_failure(task, seconds, is_stopped=True)
        self.waiting.sort(key=lambda cube: (cube.was_stopped, cube.is_too_hard, cube.share))
        self._is_diving = any(cube.is_too_hard for cube in self.waiting)
