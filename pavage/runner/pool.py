"""Many jobs on this machine's cores, each under hard limits."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pavage.processes import LimitReached, Message, Worker, attend
from pavage.processes.watchdog import POLL_SECONDS
from pavage.results import Result
from pavage.runner.jobs import (
    Fields,
    Finished,
    Job,
    Loaded,
    Progressed,
    Stream,
    Work,
    work_through,
)
from pavage.scheduling.headway import OUT_OF_TIME
from pavage.scheduling.limits import GRACE_SECONDS, own_parts

# Only quick jobs come so many in a chunk, and these last for about as long as results gather.
# After a longer pause, their lines would fill the pipe and hold up the worker.
_QUICK_JOBS, _GATHERING_SECONDS = 8, 0.0012
_HELD_BACK_SECONDS = 0.01
_LOADING_SECONDS = 120.0
_LARGEST_KEPT_WORKER = 500 * 2**20


class Chunks(NamedTuple):
    """Long enough to make sending cheap, and short enough to share the work evenly."""

    seconds: float
    largest: int


LOCAL, REMOTE = Chunks(0.1, 128), Chunks(0.5, 256)


class Backlog:
    """The jobs not yet given out. It may hold some back, while its `count` is not 0."""

    memory_beside = 0  # bytes that other work holds on this machine

    def __init__(self, jobs: Iterator[Job], count: int, chunks: Chunks) -> None:
        self.jobs, self.count, self.chunks = jobs, count, chunks
        self.returned: deque[Job] = deque()
        self.size = 1

    def take(self, workers: int) -> list[Job]:
        size = max(min(self.size, self.count // (2 * workers)), 1)
        chunk = [self.returned.popleft() for _ in range(min(size, len(self.returned)))]
        chunk += islice(self.jobs, size - len(chunk))
        self.count = self.count - len(chunk) if chunk else 0
        return chunk

    def settle(self, done: int, seconds: float, left: list[Job]) -> None:
        """Learns from a chunk that has ended, and takes back the jobs that it did not reach."""
        fitting = int(done * self.chunks.seconds / max(seconds, 1e-6))
        self.size = max(min(fitting, 2 * self.size, self.chunks.largest), 1)
        self.returned.extendleft(reversed(left))
        self.count += len(left)


class Lane:
    """One worker, which is replaced when it crashes or is stopped."""

    def __init__(self) -> None:
        self.worker: Worker | None = None
        self.busy = False
        self.waiting: deque[Job] = deque()  # the first is running
        self.done = 0
        self.cpu_limit: float | None = None
        self.cpu_to_load = 0.0
        self.keepable = _LARGEST_KEPT_WORKER

    def start(self, work: Work, jobs: list[Job], seconds: float) -> None:
        if self.worker and not self.worker.reusable():
            self.close()
        self.worker = self.worker or Worker(inherit=bool(own_parts()))
        self.work, self.waiting, self.done = work, deque(jobs), 0
        self.keepable = min((jobs[0].run.memory_limit or 2**62) // 2, _LARGEST_KEPT_WORKER)
        self.busy, self.loading, self.began = True, True, time.monotonic()
        self._next_job()
        self.worker.start(work_through, work, jobs, seconds)

    def _next_job(self) -> None:
        assert self.worker
        self.best: Result | None = None
        self.measured: Fields = {}
        if not self.waiting:
            self.worker.limit()
            return
        run = self.work.limited(self.waiting[0].run)
        self.cpu_limit = run.cpu_limit
        allowed = run.time_limit and run.time_limit + GRACE_SECONDS
        memory = run.memory_limit or self.worker.machine_memory
        self.worker.limit(_LOADING_SECONDS if self.loading else allowed, memory)

    def take(self, message: Message) -> Finished | None:
        """Acts on a message from the worker. Returns the job that it ends, if any."""
        assert self.worker
        kind, content = message
        if kind == "error" and self.waiting:
            return self._stop(content)
        if kind != "progress":
            self.busy = False
            # What one job leaves allocated must not count against the next.
            swollen = self.worker.peak_memory > self.keepable
            if swollen or self.work.isolated or kind == "error":
                self.close()
        elif isinstance(content, Finished):
            self.waiting.popleft()
            self.done += 1
            self._next_job()
            return content
        elif isinstance(content, Loaded):
            self.loading, self.cpu_to_load = False, content.cpu_seconds
            self._next_job()
        elif isinstance(content, Result):
            self.best = content
        elif isinstance(content, Progressed):
            self.measured.setdefault("trace", []).append(content)
        elif isinstance(content, dict):
            self.measured |= content
        return None

    def _cpu_seconds(self) -> float | None:
        """Of a job that has its worker to itself, as last measured."""
        measured = self.worker.cpu_seconds if self.worker else None
        return None if measured is None else round(max(measured - self.cpu_to_load, 0), 4)

    def stop_at_cpu_limit(self) -> Finished | None:
        if not (self.cpu_limit and self.worker and self.waiting) or self.loading:
            return None
        spent = (
            not self.worker.compiling
            and (self._cpu_seconds() or 0) > self.cpu_limit + GRACE_SECONDS
        )
        return self._stop(LimitReached(OUT_OF_TIME)) if spent else None

    def give_up_the_rest(self) -> list[Job]:
        """The jobs behind one so slow that the worker will not go on to them."""
        assert self.worker
        slow = len(self.waiting) > 1 and self.worker.stopwatch.read() > 5 * LOCAL.seconds
        if not slow or self.loading or self.worker.connection.poll():
            return []
        return [self.waiting.pop() for _ in range(len(self.waiting) - 1)][::-1]

    def _stop(self, error: Exception) -> Finished:
        """Ends the running job. The rest of its chunk stays in `waiting`."""
        worker = self.worker
        assert worker
        if self.work.isolated:
            added = worker.peak_memory  # which leaves out what the worker inherited
            self.measured["peak_memory"] = (
                self.measured.get("base_memory", 0) + added if added else None
            )
            self.measured["cpu_seconds"] = self._cpu_seconds()
        seconds = worker.stopwatch.read()
        self.close()
        return self.work.cut_short(self.waiting.popleft(), seconds, error, self.best, self.measured)

    def close(self) -> None:
        if self.worker:
            self.worker.kill()
        self.worker, self.busy = None, False


def finished_jobs(lanes: list[Lane], memory_beside: int = 0) -> Iterator[Finished]:
    """Waits a moment for busy lanes, and yields the jobs that end."""
    lane_of = {lane.worker: lane for lane in lanes if lane.worker}
    # To be woken for each result would add a good part to the cost of a quick job.
    quick = all(len(lane.waiting) > _QUICK_JOBS for lane in lanes)
    silent = True
    for worker, message in attend(list(lane_of), 0 if quick else POLL_SECONDS, None, memory_beside):
        silent = False
        if finished := lane_of[worker].take(message):
            yield finished
    if quick and silent:
        time.sleep(_GATHERING_SECONDS)
    yield from filter(None, (lane.stop_at_cpu_limit() for lane in lanes))


def run_locally(work: Work, backlog: Backlog, workers: int) -> Stream:
    """Yields results as they come, and None several times a second. The backlog may grow."""
    lanes = [Lane() for _ in range(workers)]
    try:
        while True:
            for lane in lanes:
                if not lane.busy and backlog.count and (chunk := backlog.take(len(lanes))):
                    lane.start(work, chunk, 2 * LOCAL.seconds)
            if busy := [lane for lane in lanes if lane.busy]:
                yield from finished_jobs(busy, backlog.memory_beside)
            elif backlog.count:
                time.sleep(_HELD_BACK_SECONDS)
            else:
                return
            yield None
            for lane in busy:
                if not lane.busy:
                    backlog.settle(lane.done, time.monotonic() - lane.began, list(lane.waiting))
                elif stranded := lane.give_up_the_rest():
                    backlog.settle(0, 1, stranded)
    finally:
        for lane in lanes:
            lane.close()
