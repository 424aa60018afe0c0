"""A worker process that can always be stopped, and that never outlives its parent.

Solvers spend their time in C, where no Python handler runs, so limits and Ctrl-C are enforced from
outside: the worker has a process group of its own, and the whole group is killed. A small guard
process does the same if the parent dies first, even by `kill -9`.
"""

from __future__ import annotations

import gc
import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from math import inf
from multiprocessing.connection import Connection, Pipe
from typing import Any, Literal

from pavage.errors import SolverFailed
from pavage.processes.inside import (
    Headway,
    Stopwatch,
    clock,
    compiling,
    portable,
    report_headway,
    serve,
)
from pavage.processes.machine import default_memory
from pavage.processes.surroundings import Environment, inheritance

Message = tuple[Literal["progress", "done", "error"], Any]

_GUARD = 'trap "" INT HUP TERM; read done || { kill -s KILL -- "-$1"; sleep 0.1; rm -rf "$2"; }'

# The module path goes in the arguments. In PYTHONPATH, it would reach outside solvers too.
_SPAWNED = """import sys
descriptor, scratch, *sys.path[:] = sys.argv[1:]
from pavage.processes.inside import serve
serve(int(descriptor), scratch, forked=False)"""


def _bytes_held(process: Any, exact: bool) -> int:
    """Of a psutil process. The exact figure leaves out the pages that it shares."""
    import psutil

    with suppress(psutil.Error):  # it may have just ended
        if exact:
            with suppress(psutil.AccessDenied):  # macOS tells that of no other process
                return int(process.memory_full_info().uss)
        return int(process.memory_info().rss)
    return 0


_job_of_new_fork: Callable[[], Any] | None = None


def _do_inherited_job() -> Any:
    assert _job_of_new_fork
    return _job_of_new_fork()


class Worker:
    """One process that runs jobs in turn. A job is a module-level function and its arguments.

    `inherit` always forks, and leaves open files open, for jobs that use the caller's own objects.
    """

    def __init__(self, inherit: bool = False) -> None:
        self.owner = os.getpid()
        self.status = ""  # what the job last announced
        self.headway: dict[str, Headway] = {}  # of each of the job's methods, as last reported
        self.stopwatch = Stopwatch()  # since `limit`, without the time spent compiling
        self.peak_memory = 0
        self.cpu_seconds: float | None = None  # as last measured
        self.machine_memory = default_memory()  # as of the latest job
        self.limit()
        self._inherited = 0  # bytes of the caller's, which count against no limit
        self._paused = False
        self._its_workers: list[int] = []  # those that the job has running
        self._stopped_with_it: set[int] = set()
        self._spawned: subprocess.Popen[bytes] | None = None
        self._exit_status: int | None = None
        self._scratch = scratch = tempfile.mkdtemp(prefix="pavage-")
        self._inheritance = inheritance(scratch)
        self._environment: Environment | None = None  # as the worker has it
        self.connection, theirs = Pipe()
        if inherit or (threading.active_count() == 1 and sys.platform == "linux"):
            self.pid = self._fork(theirs, scratch, inherit)
            self._environment = Environment.now()
        else:
            arguments = [str(theirs.fileno()), scratch, *map(str, sys.path)]
            self._spawned = subprocess.Popen(
                [sys.executable, "-P", "-c", _SPAWNED, *arguments],
                pass_fds=[theirs.fileno()],
                process_group=0,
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

    @classmethod
    def doing(cls, job: Callable[[], Any], memory: int | None = None) -> Worker:
        """A fork that has started on this job. It inherits the job, so nothing is pickled."""
        global _job_of_new_fork
        _job_of_new_fork = job
        try:
            worker = cls(inherit=True)
        finally:
            _job_of_new_fork = None
        worker.limit(memory=memory)
        worker.start(_do_inherited_job)
        return worker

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
            serve(theirs.fileno(), scratch, forked=True)
        finally:
            os._exit(1)

    @property
    def alive(self) -> bool:
        return self._exit_status is None and self.owner == os.getpid()

    @property
    def compiling(self) -> bool:
        return self.stopwatch.holds > 0

    @property
    def running_pids(self) -> list[int]:
        """Its own, and those of the workers that its job has running."""
        return [self.pid, *self._its_workers]

    def reusable(self) -> bool:
        """Whether an idle worker is still there, and would do a job just as a new one would."""
        if not self.alive or self.connection.poll():
            return False
        return self._inheritance == inheritance(self._scratch)

    def fileno(self) -> int:
        return self.connection.fileno()

    def limit(self, seconds: float | None = None, memory: int | None = None) -> None:
        """Sets the limits that the watchdog enforces from now on."""
        self.time_limit = inf if seconds is None else seconds
        self.memory_limit = memory
        self.memory = 0  # bytes, as last measured
        self.measured_at = 0.0  # on the stopwatch
        self.stopwatch.set(0)

    def start(self, job: Callable[..., Any], *arguments: Any) -> None:
        self.status, self.headway, self.machine_memory = "", {}, default_memory()
        known, self._environment = self._environment, Environment.now()
        changed = None if self._environment == known else self._environment
        with suppress(ConnectionError):  # `receive` reports the death
            self.connection.send((job, arguments, time.monotonic() - clock(), changed))

    def receive(self) -> Message | None:
        """Reads one message, and returns it if it is from the job to its caller.

        A crash arrives as an error, and closes the worker.
        """
        try:
            data = self.connection.recv_bytes()
        except (EOFError, OSError):
            status = self.kill()
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return "error", SolverFailed(f"the solver crashed ({how})")
        try:
            kind, content = pickle.loads(data)
        except OSError as error:  # a large proof is written to a file as it arrives
            self.kill()
            return "error", portable(error)
        if kind == "status":
            self.status = content
        elif kind == "headway":
            self.headway.update([content])
            report_headway(*content)
        elif kind == "inherited":
            self._inherited = content
        elif kind == "workers":
            self._its_workers = content
            self._signal_turn()
        elif kind == "compiling":
            self._hold_clocks(content)
            self._signal_turn()
        else:
            return kind, content
        return None

    def _hold_clocks(self, begins: bool) -> None:
        self.stopwatch.hold(begins)
        compiling(begins)

    def pause(self) -> None:
        """Takes away its core, and keeps its state. A compilation runs to its end first."""
        self._paused = True
        self._signal_turn()

    def resume(self) -> None:
        self._paused = False
        self._signal_turn()

    def _signal_turn(self) -> None:
        if not self.alive:
            return
        if self._paused and not self.compiling:
            self._stopped_with_it.update(self._its_workers)
            groups, number = self.running_pids, signal.SIGSTOP
        else:
            groups, number = [*self._stopped_with_it, self.pid], signal.SIGCONT
            self._stopped_with_it.clear()
        for group in groups:
            with suppress(OSError):
                os.killpg(group, number)

    def measure(self, exact_above: float) -> None:
        """Takes the memory and processor time of the job, with those of all that it has started.

        A forked process shows its parent's pages as its own. Leaving those out is slow, so it is
        done only if the quick total is over `exact_above`.
        """
        import psutil

        self.measured_at = self.stopwatch.read()
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            started = process.children(recursive=True)
            own = max(process.memory_info().rss - self._inherited, 0)
            total = own + sum(_bytes_held(member, exact=False) for member in started)
            if total > exact_above:
                total = own + sum(_bytes_held(member, exact=True) for member in started)
            self.memory, self.peak_memory = total, max(self.peak_memory, total)
            times = (member.cpu_times() for member in (process, *started))
            self.cpu_seconds = sum(
                t.user + t.system + t.children_user + t.children_system for t in times
            )

    def close(self) -> None:
        """Like `kill`, but lets a compilation end: Numba keeps nothing of an unfinished one."""
        try:
            while self.alive and self.compiling:
                self.receive()
        finally:
            self.kill()

    def kill(self) -> int:
        """Kills the worker and all that it started. Returns its exit status."""
        if self.alive:
            self._exit_status = -signal.SIGKILL
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
            with suppress(ChildProcessError):
                if self._spawned:
                    self._exit_status = self._spawned.wait()
                else:
                    self._exit_status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
            self.connection.close()
            shutil.rmtree(self._scratch, ignore_errors=True)
            self._guard.communicate(b"\n")
            if self.compiling:
                self._hold_clocks(False)
        return self._exit_status or 0

    def __enter__(self) -> Worker:
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
