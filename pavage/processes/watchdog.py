"""The one loop that waits on workers, and stops those that pass a limit."""

from __future__ import annotations

import select
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from pavage.processes.inside import LimitReached
from pavage.processes.worker import Message, Worker

T = TypeVar("T")

POLL_SECONDS = 0.1  # between looks at a busy worker's memory
_UNWATCHED_SECONDS = 1.0  # without a memory limit: short jobs are spared the loading of psutil
_FASTEST_GROWTH = 4 * 2**30  # bytes a second; a small container could be full within that time
_QUIET_SECONDS = 3.0  # before a job's status is first shown
_STATUS_GAP_SHARE, _LONGEST_STATUS_GAP = 0.5, 60.0  # of the time so far, until it is shown again

# The command sets this, to show how long a job has run and what it is doing.
show_status: Callable[[float, str], None] | None = None


def _passed_limit(worker: Worker, shared_memory: int) -> str | None:
    elapsed = worker.stopwatch.read()
    memory_limit = worker.memory_limit or shared_memory
    late = elapsed >= worker.time_limit
    unwatched_seconds = min(_UNWATCHED_SECONDS, shared_memory / _FASTEST_GROWTH)
    watched = worker.memory_limit or elapsed >= unwatched_seconds
    if late or (watched and elapsed >= worker.measured_at + POLL_SECONDS):
        worker.measure(exact_above=min(memory_limit, shared_memory))
        if worker.memory > memory_limit:
            return "memory limit reached"
    return "time limit reached" if late else None


def _stopped(worker: Worker, reason: str) -> tuple[Worker, Message]:
    worker.close()
    return worker, ("error", LimitReached(reason))


def attend(
    workers: Sequence[Worker],
    seconds: float = POLL_SECONDS,
    memory: int | None = None,
    beside: int = 0,
) -> Iterator[tuple[Worker, Message]]:
    """Waits up to `seconds` for busy workers, and yields at most one message from each.

    One that passes its own limits is closed, and gives a LimitReached error. So does the largest,
    if together they hold more than `memory`, which by default is most of the machine's. Some
    bytes of that may be held `beside` them.
    """
    poll = select.poll()
    shared_memory = memory or min((worker.machine_memory for worker in workers), default=0)
    for worker in workers:
        poll.register(worker, select.POLLIN)
        if not worker.compiling:
            seconds = min(seconds, worker.time_limit - worker.stopwatch.read())
    ready = dict(poll.poll(1000 * max(seconds, 0)))
    working = []
    for worker in workers:
        if not worker.alive:  # closed on account of an earlier message
            continue
        message = worker.receive() if worker.fileno() in ready else None
        if message:
            yield worker, message
        if worker.alive and (message is None or message[0] == "progress"):
            if reason := _passed_limit(worker, shared_memory):
                yield _stopped(worker, reason)
            else:
                working.append(worker)
    busy = [worker for worker in working if worker.alive]
    if sum(worker.memory for worker in busy) > max(shared_memory - beside, 0):
        reason = "memory limit reached" if memory else "the machine's memory is full"
        yield _stopped(max(busy, key=lambda worker: worker.memory), reason)


def call(
    worker: Worker,
    job: Callable[..., T],
    *arguments: Any,
    seconds: float | None = None,
    memory: int | None = None,
    progress: Callable[[Any], None] | None = None,
) -> T:
    """Runs one job to its end. At a limit, or on Ctrl-C, the worker is killed."""
    next_status = _QUIET_SECONDS
    try:
        worker.limit(seconds, memory)
        worker.start(job, *arguments)
        while True:
            for _, (kind, content) in attend([worker], memory=memory):
                if kind == "done":
                    return content  # type: ignore[no-any-return]
                if kind == "error":
                    raise content
                if progress:
                    progress(content)
            if show_status and (elapsed := worker.stopwatch.read()) >= next_status:
                show_status(elapsed, worker.status or "working")
                next_status = elapsed + min(_STATUS_GAP_SHARE * elapsed, _LONGEST_STATUS_GAP)
    except BaseException:
        worker.kill()
        raise
