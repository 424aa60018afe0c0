"""One complete search on several threads. The compiled loops let go of the interpreter's lock."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import NamedTuple

from pavage.arrays import Ints
from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.exact_cover.cubes import Cube
from pavage.backends.methods.exact_cover.walk import MOST_SOLUTIONS, SECONDS_PER_WORK, Walk
from pavage.backends.run import percent
from pavage.processes import clock

SLICE = 1_000_000  # work between returns to Python: a few milliseconds
_IDLE_SECONDS = 0.001
_NEWS_SECONDS = 0.5
_FORECAST_SECONDS = 0.5  # of work between forecasts
_TELLING_SECONDS, _TELLING_GROWTH = 0.1, 1.2  # a race is first told then, and at such multiples
IN_SIGHT = 10  # a search is near its end if at most so many times its work so far is left

Step = Callable[[], bool]  # does a slice of work, and says whether everything is over


def together(steps: Sequence[Step]) -> None:
    """Repeats each step on a thread of its own, the first on this one, until one ends or raises."""
    over = threading.Event()

    def repeat(step: Step) -> None:
        try:
            while not over.is_set() and not step():
                pass
        finally:
            over.set()

    with ThreadPoolExecutor(len(steps)) as pool:
        others = [pool.submit(repeat, step) for step in steps[1:]]
        repeat(steps[0])
    for other in others:
        other.result()


class Shared:
    """Cubes that walks take in turn. When few are left, a busy walk sheds part of its own.

    With `take`, the solutions are listed to it, up to `most` at a time and on one thread at a time.
    """

    def __init__(
        self,
        cubes: Sequence[Cube],
        walks: int,
        take: Callable[[Cube, Ints], None] | None = None,
        most: int = 0,
    ) -> None:
        self.solutions = 0  # in the finished cubes and their images
        self.overflowed = False
        self.solution_seen = False  # by `take`
        self._take, self._most = take, most
        self._walks = walks
        self._spare = walks - 1  # cubes to keep waiting, so that no walk is idle
        self._lock = threading.Lock()
        # Beside each cube is the part of the whole tree that it is taken to be.
        self._waiting = deque((cube, 1 / len(cubes)) for cube in cubes)
        self._held: dict[Walk, tuple[Cube, float]] = {}
        self._left: dict[Walk, float] = {}  # of the whole tree, in each held cube
        self._work = 0
        self._marks = [(0, 1.0)] * 2  # the work and the part left, at the last two doublings

    def step(self, walk: Walk) -> bool:
        """A slice of work, over as many cubes as it takes. Says whether they are all finished."""
        until = walk.work + SLICE
        while walk.work < until and self._hold(walk):
            before = walk.work
            table = walk.advance(until - before, self._most)
            with self._lock:
                self._account(walk, table)
                self._mark(walk.work - before)
            if len(table):
                break
        with self._lock:
            if not self._held and not self._waiting:
                return True
        if walk not in self._held and not self._waiting:
            time.sleep(_IDLE_SECONDS)
        return False

    def _hold(self, walk: Walk) -> bool:
        with self._lock:
            if walk not in self._held and self._waiting:
                cube, self._left[walk] = self._held[walk] = self._waiting.popleft()
                walk.start(cube.laid)
            return walk in self._held

    def _mark(self, work: int) -> None:
        self._work += work
        if self._work >= 2 * self._marks[1][0]:
            self._marks = [self._marks[1], (self._work, self._part_left())]

    def _account(self, walk: Walk, table: Ints) -> None:
        cube, part = self._held[walk]
        if self._take and len(table):
            self.solution_seen = True
            self._take(cube, table)
        if walk.finished:
            self.solutions += cube.copies * walk.solutions
            self.overflowed |= walk.solutions >= MOST_SOLUTIONS
            del self._held[walk], self._left[walk]
            return
        if len(self._waiting) < self._spare:
            shed, each = walk.shed()
            part *= each
            self._held[walk] = cube, part
            self._waiting.extend((cube._replace(laid=laid), part) for laid in shed)
        self._left[walk] = part * walk.part_left()

    def _part_left(self) -> float:
        return sum(self._left.values()) + sum(part for _, part in self._waiting)

    @property
    def work_seconds(self) -> float:
        """What the work so far would take an ordinary machine, with a core for each walk."""
        return self._work * SECONDS_PER_WORK / self._walks

    def forecast(self) -> float:
        """How many times the work so far is still to do, at the recent pace."""
        with self._lock:
            left, work, (then, left_then) = self._part_left(), self._work, self._marks[0]
        if left >= left_then or work == then:
            return inf
        return left / (left_then - left) * (work - then) / work


class Trust(NamedTuple):
    """How far to believe the forecast that a search will take so many times longer."""

    after: float  # seconds of work, by the count of steps, on each thread
    power: float = 1.0  # to which that factor is raised


class Watch:
    """Keeps a run's limits between the slices of one thread, and says how far the search is.

    With `trust`, it gives up on a search that is forecast to take far too long. That goes by
    the work done and never by the clock, or a busy machine would believe an early, wild forecast.
    """

    def __init__(self, run: Run, trust: Trust | None = None) -> None:
        self._run = run
        self._trust = trust
        self._said = clock()
        self._began = time.process_time()
        self._next_told = _TELLING_SECONDS  # of work
        self._next_forecast = trust.after if trust else inf  # in seconds of work

    def slice_done(self, shared: Shared | None = None) -> None:
        self._run.spend(SLICE * SECONDS_PER_WORK, "exact cover")
        if not self._run.seconds_left():
            raise TooLarge("time limit reached")
        if shared and (now := clock()) > self._said + _NEWS_SECONDS:
            self._said = now
            so_far = f", {shared.solutions:,} solutions so far" if shared.solutions else ""
            share = 1 / (1 + shared.forecast())
            self._run.has_come(share, f"about {percent(share)} searched{so_far}")
        if shared and shared.work_seconds > self._next_told:
            self._next_told = shared.work_seconds * _TELLING_GROWTH
            self._tell_rivals(shared.forecast())
        if shared and self._trust and (done := shared.work_seconds) > self._next_forecast:
            self._next_forecast = done + _FORECAST_SECONDS
            self._run.foresee(done * shared.forecast() ** self._trust.power, "exact cover")

    def _tell_rivals(self, times_longer: float) -> None:
        """Without `trust` a solution may come at any moment, so a distant end says nothing."""
        if self._trust and times_longer > 1:
            times_longer **= self._trust.power
        if self._run.rivals and times_longer < (inf if self._trust else IN_SIGHT):
            self._run.rivals.expect(times_longer * (time.process_time() - self._began))

    def over(self, shared: Shared, steps: Sequence[Step]) -> None:
        """Runs the steps together, and watches between those of the first."""

        def watched() -> bool:
            if not (ended := steps[0]()):
                self.slice_done(shared)
            return ended

        together([watched, *steps[1:]])
