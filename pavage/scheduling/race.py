"""Methods side by side, each in a forked process: a lane.

When there are more lanes than cores they take turns. A lane that waits is stopped by a signal, so
its solver keeps all that it has learnt. `shares.py` says whose turn it is.
"""

from __future__ import annotations

import mmap
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from pavage.backends.base import Run, TooLarge
from pavage.backends.search import Search
from pavage.processes import Worker, announce, attend, publish
from pavage.processes.inside import report_workers
from pavage.scheduling.question import Entrant, Question
from pavage.scheduling.shares import SHORTEST_TURN, place_in_queue
from pavage.scheduling.trials import News, attempt

# A turn is a share of the time so far: short while that matters, and longer to keep caches warm.
_TURN_SHARE, _LONGEST_TURN = 0.02, 0.25
_LANES_MEMORY = 0.85  # of the limit, so that a lane drops out before the whole run is stopped
_STATUS_SECONDS = 0.5
_NOTHING, _LARGEST = -(2**63), 2**63 - 1

_times_raced: dict[str, int] = {}


class _Told(NamedTuple):
    """Tells news from whatever else a lane publishes."""

    news: Any


class _Forecast(NamedTuple):
    seconds: float  # of work still to do


class Noticeboard:
    """The best value and the bound, in memory that the lanes share. It never makes anyone wait."""

    def __init__(self) -> None:
        self._slots = memoryview(mmap.mmap(-1, 16)).cast("q")
        self.post(None, None)

    def post(self, best: int | None, bound: int | None) -> None:
        for slot, value in enumerate((best, bound)):
            self._slots[slot] = _NOTHING if value is None or abs(value) > _LARGEST else value

    def _read(self, slot: int) -> int | None:
        value = self._slots[slot]
        return None if value == _NOTHING else value

    @property
    def best(self) -> int | None:
        return self._read(0)

    @property
    def bound(self) -> int | None:
        return self._read(1)

    def expect(self, seconds: float) -> None:
        publish(_Forecast(seconds))


def _tell_findings(search: Search) -> None:
    publish(_Told(search.findings()))


class Race:
    """A lane is forked at its entrant's first turn, and starts with all that is known by then."""

    def __init__(self, question: Question, run: Run) -> None:
        self.question = question
        self.run = run
        self.lanes: dict[Entrant, Worker] = {}
        self._running: set[Entrant] = set()
        self._dismissed: list[Worker] = []  # no longer wanted, but left to finish compiling
        self._noticeboard = Noticeboard()
        self._memory = int(_LANES_MEMORY * run.memory)
        self._began = self._announced = time.monotonic()

    def __enter__(self) -> Race:
        return self

    def __exit__(self, *exception: object) -> None:
        for entrant in list(self.lanes):
            self._dismiss(entrant)
        for worker in self._dismissed:
            worker.close()

    def wanted(self) -> list[Entrant]:
        """The entrants that are still of use. The lanes of all others are closed."""
        question = self.question
        wanted = [e for e in question.entrants if not e.over and question.wants(e) and e.in_race]
        for entrant in self.lanes.keys() - wanted:
            entrant.over = True
            self._dismiss(entrant)
        return wanted

    def second_chances(self) -> list[Entrant]:
        """For when none is left. The user's time limit outranks a method's guess at its own."""
        if self.run.time_limit is not None:
            for entrant in self.question.entrants:
                entrant.lift_limit()
        return self.wanted()

    def _dismiss(self, entrant: Entrant) -> None:
        worker = self.lanes.pop(entrant)
        self._running.discard(entrant)
        self._report_running()
        if worker.compiling:
            worker.pause()
            self._dismissed.append(worker)
        else:
            worker.kill()

    def _threads_of(self, entrant: Entrant) -> int:
        return max(min(entrant.cost.cores, self.run.cores), 1)

    def _cores_of(self, entrant: Entrant) -> int:
        return 1 if entrant.used < entrant.cost.start else self._threads_of(entrant)

    def _fork(self, entrant: Entrant) -> None:
        question, name = self.question, entrant.row.name
        run = replace(self.run, threads=self._threads_of(entrant), rivals=self._noticeboard)

        def work() -> TooLarge | None:
            question.search.on_change = _tell_findings
            try:
                for news in attempt(question, entrant, run, min(entrant.cost.limit, entrant.limit)):
                    publish(_Told(news))
            except TooLarge as why:
                return why
            return None

        # What a lane imports is lost with it. A process that keeps racing, as in a batch, loads it.
        _times_raced[name] = _times_raced.get(name, 0) + 1
        if _times_raced[name] == 2:
            with suppress(Exception):  # the lane will meet the same error, and report it
                entrant.backend.load()
        self.lanes[entrant] = Worker.doing(work, self._memory if self.run.memory_limit else None)
        entrant.raced = True

    def _give_cores(self, wanted: list[Entrant]) -> None:
        chosen, free = [], self.run.cores
        seconds = time.monotonic() - self._began
        for entrant in sorted(wanted, key=lambda entrant: place_in_queue(entrant, seconds)):
            if self._cores_of(entrant) <= free:
                chosen.append(entrant)
                free -= self._cores_of(entrant)
        for entrant in self._running.difference(chosen):
            self.lanes[entrant].pause()
        for entrant in chosen:
            if entrant not in self.lanes:
                self._fork(entrant)
            elif entrant not in self._running:
                self.lanes[entrant].resume()
        changed, self._running = self._running != set(chosen), set(chosen)
        if changed:
            self._report_running()

    def _report_running(self) -> None:
        """The job that holds this race may itself be paused, and its lanes must pause with it."""
        report_workers([pid for e in self._running for pid in self.lanes[e].running_pids])

    def _announce(self) -> None:
        def described(entrant: Entrant) -> str:
            status = self.lanes[entrant].status
            return f"{entrant.row.name} ({status})" if status else entrant.row.name

        if time.monotonic() > self._announced + _STATUS_SECONDS:
            self._announced = time.monotonic()
            verb = "racing" if len(self.lanes) > 1 else "running"
            announce(f"{verb} {', '.join(map(described, self.lanes))}")

    def _learn(self, entrant: Entrant, news: Any) -> None:
        search = self.question.search
        before = search.to_beat, search.bound
        self.question.learn(entrant, news)
        if (search.to_beat, search.bound) != before:
            entrant.improved_at = entrant.used

    def turn(self, wanted: list[Entrant]) -> Iterator[News]:
        """Runs those that are furthest behind, until their turn ends or one of them has news."""
        question = self.question
        self._noticeboard.post(question.search.to_beat, question.search.bound)
        self._give_cores(wanted)
        self._announce()
        start, running = time.monotonic(), list(self._running)
        seconds = min(max(_TURN_SHARE * (start - self._began), SHORTEST_TURN), _LONGEST_TURN)
        entrant_of = {worker: entrant for entrant, worker in self.lanes.items()}
        workers = [*entrant_of, *(worker for worker in self._dismissed if worker.alive)]
        messages = list(attend(workers, min(seconds, self.run.seconds_left()), self._memory))
        passed = min(time.monotonic() - start, 2 * _LONGEST_TURN)  # beyond that, it was paused
        for entrant in running:
            entrant.used += passed * self._cores_of(entrant)
        for worker, (kind, content) in messages:
            if worker not in self.lanes.values():
                continue
            entrant = entrant_of[worker]
            if kind != "progress":
                self._dismiss(entrant)
                question.end(entrant, content)
            elif isinstance(content, _Forecast):
                entrant.due = entrant.used + content.seconds
            elif isinstance(content, _Told):
                self._learn(entrant, content.news)
                self.wanted()  # the losers stop now, however long the caller keeps the news
                yield entrant, content.news
