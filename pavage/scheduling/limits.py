"""One job in a worker, under time and memory limits."""

from __future__ import annotations

import atexit
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pavage.backends.base import Run
from pavage.encoders.at_most import own_encodings, read_encoding
from pavage.errors import BadInput, Interrupted, under
from pavage.processes import Headway, LimitReached, Worker, call, clock
from pavage.results import Result
from pavage.scheduling.registry import registered
from pavage.spec import Spec
from pavage.spec.plane import Plane
from pavage.spec.values import integer, shown

DEFAULT_SECONDS = 60.0  # the limit where there is an objective, and in the plane
GRACE_SECONDS = 0.4  # for a solver that stops by itself to hand over its best solution
_LARGEST_IDLE_WORKER = 500 * 2**20

Job = Callable[[Spec, Run], Result]

_idle: list[Worker] = []
_idle_lock = threading.Lock()


def _forget_workers() -> None:
    """A fork may run limited jobs of its own, but the kept workers and their lock are not its."""
    global _idle, _idle_lock
    _idle, _idle_lock = [], threading.Lock()


os.register_at_fork(after_in_child=_forget_workers)


def read_seconds(value: float | str | None) -> float | None:
    if value is None:
        return None
    match = re.fullmatch(
        r"(\d*\.?\d+(?:e[+-]?\d+)?|inf)\s*(s|m|min|h)?", str(value).strip().lower()
    )
    if not match or not float(match[1]) > 0:
        raise BadInput(f"the time limit must be a positive number of seconds, not {shown(value)}")
    return min(float(match[1]) * {"m": 60, "min": 60, "h": 3600}.get(match[2], 1), 1e9)


def read_bytes(value: float | str | None) -> int | None:
    """`500M` or `2GB`. A bare number is in megabytes."""
    if value is None:
        return None
    match = re.fullmatch(r"(\d*\.?\d+)\s*([kmgt]?)(i?b)?", str(value).strip().lower())
    if not match or not float(match[1]) > 0:
        raise BadInput(f"the memory limit must be a size such as 500M or 2G, not {shown(value)}")
    unit = match[2] or ("" if match[3] else "m")
    return int(float(match[1]) * 1024 ** ["", "k", "m", "g", "t"].index(unit))


def read_run(
    backend: str = "auto",
    encoding: str | None = None,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
    seed: int | None = None,
    time_limit: float | str | None = None,
    memory_limit: float | str | None = None,
) -> Run:
    """The settings that every command and function takes, checked."""
    with under("threads"):
        threads = None if threads is None else integer(threads, 1, 1024)
    with under("seed"):
        seed = None if seed is None else integer(seed, 0, 2**31 - 1)
    return Run(
        backend=backend,
        encoding=read_encoding(encoding),
        options=dict(options or {}),
        threads=threads,
        seed=seed,
        time_limit=read_seconds(time_limit),
        memory_limit=read_bytes(memory_limit),
    )


def starting(run: Run, spec: Spec) -> Run:
    """The run as it starts now on this spec."""
    may_never_end = spec.objective or isinstance(spec, Plane)
    limit = run.time_limit or (DEFAULT_SECONDS if may_never_end else None)
    return replace(run, time_limit=limit, started=clock())


def stopped(spec: Spec, run: Run, best: Result | None, reason: str) -> Result:
    """The result of a job that was stopped: what it had published, or else `unknown`."""
    result = best or Result(spec, "unknown", run.backend)
    result.seconds = round(run.elapsed(), 4)
    if result.reached:  # its reason says how far
        reason = f"{result.reason}; {reason}"
    result.reason = result.reason if result.certificate else reason
    return result


def own_parts() -> set[str]:
    """The backends and encodings that the caller has registered. Only its own forks have them."""
    return {*registered, *own_encodings}


@contextmanager
def borrowed_worker() -> Iterator[Worker]:
    """Workers are kept between calls, with their solvers loaded.

    Users' own backends live only in the caller's memory, so with those each call forks anew.
    """
    with _idle_lock:
        while _idle and not _idle[-1].reusable():
            _idle.pop().close()
        worker = _idle.pop() if _idle and not own_parts() else Worker(inherit=bool(own_parts()))
    try:
        yield worker
    except BaseException:
        worker.kill()
        raise
    if own_parts() or worker.peak_memory > _LARGEST_IDLE_WORKER:
        worker.close()
    _idle.append(worker)


@atexit.register
def close_workers() -> None:
    while _idle:
        _idle.pop().close()


def limited(
    job: Job,
    spec: Spec,
    run: Run,
    progress: Callable[[Any], None] | None = None,
    headway: dict[str, Headway] | None = None,
) -> Result:
    """Runs a job under the run's limits. Ctrl-C raises Interrupted, with the best result so far.

    `headway` is filled with how far each method came.
    """
    run = starting(run, spec)
    best: Result | None = None

    def keep(news: object) -> None:
        nonlocal best
        best = news if isinstance(news, Result) else best
        if progress:
            progress(news)

    seconds = run.time_limit and run.time_limit + GRACE_SECONDS
    try:
        with borrowed_worker() as worker:
            try:
                result = call(
                    worker, job, spec, run, seconds=seconds, memory=run.memory_limit, progress=keep
                )
            finally:
                if headway is not None:
                    headway |= worker.headway
    except LimitReached as limit:
        return stopped(spec, run, best, str(limit))
    except KeyboardInterrupt:
        raise Interrupted(stopped(spec, run, best, "interrupted")) from None
    if result.status in ("unknown", "feasible") and not result.reason:
        result.reason = "time limit reached" if run.seconds_left() <= 1 else None
    return result
