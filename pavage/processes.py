"""Worker processes that can always be stopped, and that never outlive their parent.

Solvers spend their time in C, where no Python handler runs, so limits and Ctrl-C are enforced from
outside: the worker has a process group of its own, and the whole group is killed. A small guard
process does the same if the parent dies first, even by `kill -9`.
"""

from __future__ import annotations

import gc
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from typing import Any, Literal, NoReturn, TypeVar

from pavage.errors import BadInput, CheckFailed, SolverFailed

T = TypeVar("T")
Message = tuple[Literal["progress", "done", "error"], Any]

POLL_SECONDS = 0.1  # between looks at a busy worker's memory
_GUARD = 'trap "" INT HUP TERM; read done || { kill -s KILL -- "-$1"; sleep 0.1; }; rm -rf "$2"'

_parent: Connection | None = None
_sending = threading.Lock()


class LimitReached(Exception):
    """A job ran out of time or memory."""


def publish(progress: object) -> None:
    """From a job: hands the parent something that survives if the job is stopped."""
    if _parent is not None:
        with _sending:
            _parent.send(("progress", progress))


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def default_memory() -> int:
    """Most of the machine, so that a job ends as `unknown` before the system starts killing."""
    return int(0.8 * os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))


def serve(descriptor: int, scratch: str) -> NoReturn:
    """A worker's life: run each job that arrives."""
    global _parent, _sending
    try:
        _parent, _sending = Connection(descriptor), threading.Lock()
        tempfile.tempdir = os.environ["TMPDIR"] = scratch
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)  # a solver's chatter must not mix with answers
        while True:
            job, arguments = _parent.recv()
            try:
                message: Message = ("done", job(*arguments))
            except Exception as error:
                message = ("error", portable(error))
            with _sending:
                _parent.send(message)
            del job, arguments, message
    finally:
        os._exit(0)


def portable(error: Exception) -> Exception:
    """An error as one of the kinds that callers expect."""
    if isinstance(error, BadInput | CheckFailed | SolverFailed | LimitReached):
        return error
    if isinstance(error, MemoryError):
        return LimitReached("out of memory")
    failure = SolverFailed(f"{type(error).__name__}: {error}")
    failure.add_note("".join(traceback.format_exception(error)))
    return failure


class Worker:
    """One process that runs jobs in turn. A job is a module-level function and its arguments.

    `inherit` always forks, and leaves open files open, for jobs that use the caller's own objects.
    """

    def __init__(self, inherit: bool = False) -> None:
        self.owner = os.getpid()
        self.peak_memory = 0
        self._spawned: subprocess.Popen[bytes] | None = None
        self._status: int | None = None
        scratch = tempfile.mkdtemp(prefix="pavage-")
        self.connection, theirs = Pipe()
        if inherit or (threading.active_count() == 1 and sys.platform == "linux"):
            self.pid = self._fork(theirs, scratch, inherit)
        else:
            code = f"import pavage.processes as p; p.serve({theirs.fileno()}, {scratch!r})"
            self._spawned = subprocess.Popen(
                [sys.executable, "-P", "-c", code],
                pass_fds=[theirs.fileno()],
                process_group=0,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            )
            self.pid = self._spawned.pid
        theirs.close()
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, "pavage-guard", str(self.pid), scratch],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    def _fork(self, theirs: Connection, scratch: str, inherit: bool) -> int:
        if highspy := sys.modules.get("highspy"):  # its threads would hang the child
            highspy.Highs.resetGlobalScheduler(True)
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            pid = os.fork()
        if pid:
            with suppress(OSError):
                os.setpgid(pid, pid)
            return pid
        try:
            os.setpgid(0, 0)
            gc.freeze()
            self.connection.close()
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            signal.signal(signal.SIGTTOU, signal.SIG_IGN)
            if not inherit:  # let go of the parent's pipes and locks, but keep their numbers taken
                nothing = os.open(os.devnull, os.O_RDWR)
                for descriptor in map(int, os.listdir("/dev/fd")):
                    if descriptor > 2 and descriptor != theirs.fileno():
                        os.dup2(nothing, descriptor)
            serve(theirs.fileno(), scratch)
        finally:
            os._exit(1)

    @property
    def alive(self) -> bool:
        return self._status is None and self.owner == os.getpid()

    def start(self, job: Callable[..., Any], *arguments: Any) -> None:
        with suppress(ConnectionError):  # `receive` reports the death
            self.connection.send((job, arguments))

    def receive(self) -> Message:
        """The next message from the job. A crash arrives as an error, and closes the worker."""
        try:
            message: Message = self.connection.recv()
        except (EOFError, OSError):
            status = self.close()
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return "error", SolverFailed(f"the solver crashed ({how})")
        return message

    def memory(self) -> int:
        """Resident bytes, with those of any programs that the job has started."""
        import psutil

        total = 0
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            for member in (process, *process.children(recursive=True)):
                total += member.memory_info().rss
        self.peak_memory = max(self.peak_memory, total)
        return total

    def call(
        self,
        job: Callable[..., T],
        *arguments: Any,
        seconds: float | None = None,
        memory: int | None = None,
        progress: Callable[[Any], None] | None = None,
    ) -> T:
        """Runs a job to its end. At a limit, or on Ctrl-C, the worker is closed."""
        deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
        next_look = time.monotonic() + (POLL_SECONDS if memory else 1.0)
        try:
            self.start(job, *arguments)
            while True:
                if self.connection.poll(max(min(deadline, next_look) - time.monotonic(), 0)):
                    kind, content = self.receive()
                    if kind != "progress":
                        break
                    if progress:
                        progress(content)
                if (now := time.monotonic()) >= deadline:
                    raise LimitReached("time limit reached")
                if now >= next_look:
                    if self.memory() > (memory or default_memory()):
                        raise LimitReached("memory limit reached")
                    next_look = now + POLL_SECONDS
        except BaseException:
            self.close()
            raise
        if kind == "error":
            raise content
        return content  # type: ignore[no-any-return]

    def close(self) -> int:
        """Kills the worker and all that it started. Returns its exit status."""
        if self.alive:
            self._status = -signal.SIGKILL
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                if self._spawned:
                    self._status = self._spawned.wait()
                else:
                    self._status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            self.connection.close()
            self._guard.communicate(b"\n")
        return self._status or 0

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
