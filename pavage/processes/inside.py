"""A worker from the inside: its life, its clock, and what a job can tell the process above it."""

from __future__ import annotations

import os
import pickle
import resource
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Literal, NamedTuple, NoReturn

from pavage.errors import BadInput, CheckFailed, SolverFailed, disk_full
from pavage.kernel.errors import Unreadable

# The first three reach whoever started the job. The watchdog keeps the others to itself.
Kind = Literal[
    "progress", "done", "error", "status", "headway", "compiling", "inherited", "workers"
]

_COMPILING = (
    "Compiling some loops for this machine, outside any time limit. "
    "They are kept for later runs if a cache folder is writable."
)


class LimitReached(Exception):
    """A job ran out of time or memory."""


class Headway(NamedTuple):
    """How far one method has come."""

    share: float | None = None  # of its work, by its own rough measure; None once it has ended
    words: str = ""


class Stopwatch:
    """Seconds that stand still while anything holds them."""

    def __init__(self, reading: float = 0.0) -> None:
        self.holds = 0
        self.set(reading)

    def set(self, reading: float) -> None:
        self._reading, self._at = reading, time.monotonic()

    def read(self) -> float:
        return self._reading + (0 if self.holds else time.monotonic() - self._at)

    def hold(self, more: bool) -> None:
        """Adds a hold, or takes one away."""
        self.set(self.read())
        self.holds += 1 if more else -1


_parent: Connection | None = None
_lock = threading.RLock()
_clock = Stopwatch(time.monotonic())
_said_compiling = False


def clock() -> float:
    """The time by which limits are kept. It stops while this process or its workers compile.

    A job starts with the clock of the process that sent it.
    """
    return _clock.read()


def _send(kind: Kind, content: object) -> None:
    if _parent is not None:
        with _lock:
            _parent.send_bytes(pickle.dumps((kind, content)))


def publish(progress: object) -> None:
    """From a job: hands the parent something that survives if the job is stopped."""
    _send("progress", progress)


def announce(status: str) -> None:
    """From a job: says in a line what it is doing, for a user who has waited some seconds."""
    _send("status", status)


def report_headway(method: str, headway: Headway) -> None:
    """From a job: it reaches every process above, so that a time-out can say what came closest."""
    _send("headway", (method, headway))


def report_workers(pids: list[int]) -> None:
    """From a job that may be paused: its own workers that are running, and must pause with it."""
    _send("workers", pids)


def compiling(begins: bool) -> None:
    """A compilation begins or ends, here or in a worker."""
    global _said_compiling
    with _lock:
        _clock.hold(begins)
        if _clock.holds == begins:  # the first has begun, or the last has ended
            _send("compiling", begins)
        if _parent is None and not _said_compiling and sys.stderr:
            _said_compiling = True
            with suppress(OSError):
                print(_COMPILING, file=sys.stderr)


def portable(error: Exception) -> Exception:
    """An error as one of the kinds that callers expect."""
    if isinstance(error, BadInput | CheckFailed | SolverFailed | LimitReached):
        return error
    if isinstance(error, Unreadable):  # the kernel met a fault in the spec before any method did
        return BadInput(str(error))
    if isinstance(error, MemoryError):
        return LimitReached("out of memory")
    if reason := disk_full(error):
        return LimitReached(reason)
    import traceback

    failure = SolverFailed(f"{type(error).__name__}: {error}")
    failure.add_note("".join(traceback.format_exception(error)))
    return failure


def serve(descriptor: int, scratch: str, forked: bool) -> NoReturn:
    """A worker's life: run each job that arrives."""
    global _parent, _lock, _clock
    try:
        _parent, _lock, _clock = Connection(descriptor), threading.RLock(), Stopwatch()
        tempfile.tempdir = scratch
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # a solver's chatter must not mix with answers
        if forked:  # all that it holds so far is the caller's
            unit = 1 if sys.platform == "darwin" else 1024
            _send("inherited", unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
        while True:
            job, arguments, behind, environment = _parent.recv()
            if environment:
                environment.take_on()
            _clock.set(time.monotonic() - behind)
            try:
                kind: Kind = "done"
                content = job(*arguments)
            except Exception as error:
                kind, content = "error", portable(error)
            _send(kind, content)
            del job, arguments, content
    finally:
        os._exit(0)
