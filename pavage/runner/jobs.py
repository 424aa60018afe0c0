"""What a worker does with one job of a study, and the line of results.jsonl that comes of it."""

from __future__ import annotations

import gc
import json
import os
import time
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from pavage.backends.base import Backend, Run
from pavage.errors import BadInput, CheckFailed, Unsupported
from pavage.kernel.digests import job_digest
from pavage.processes import LimitReached, clock, cpu_seconds, portable, publish
from pavage.results import Result
from pavage.results.groups import Failure
from pavage.results.proof_files import SUFFIX, file_of
from pavage.results.result import FORMAT, lacks_heesch
from pavage.runner.tasks import TASKS
from pavage.scheduling.headway import OUT_OF_TIME
from pavage.scheduling.limits import stopped
from pavage.scheduling.registry import (
    METHODS,
    ROW,
    find_backend,
    installed_backend,
    is_auto,
    registered,
    rows_that,
)
from pavage.spec import Spec
from pavage.spec.sweep import Member, plain
from pavage.spec.values import choice, shown

PROOFS = "proofs"  # a folder within the study's
STOPPED = ("limit reached", "out of memory")  # how the reason ends, if a limit stopped a job

_FAILURES: tuple[tuple[type[Exception], Failure], ...] = (
    (BadInput, "input"),
    (CheckFailed, "wrong"),
    (Exception, "crash"),
)

Fields = dict[str, Any]


class Job(NamedTuple):
    number: int  # from 1
    member: Member
    run: Run
    fields: Fields  # to save with its result
    original: bytes | None = None  # the saved line of a problem of which this is an image


class Finished(NamedTuple):
    number: int
    line: bytes
    digest: str  # for its receipt
    seconds: float = 0.0  # of work, without any wait for a core
    proof: os.PathLike[str] | None = None  # a large one, to be saved under `proof_name`
    outcome: Any = None  # in place of a line, from a job that is only part of a problem


class Loaded(NamedTuple):
    """A worker is ready, so its first job's clocks start."""

    cpu_seconds: float


class Progressed(NamedTuple):
    """A point of a run's trace."""

    seconds: float
    value: int | None
    bound: int | None


Stream = Generator[Finished | None, None, None]


def proof_name(job: int) -> str:
    return f"{PROOFS}/{job}{SUFFIX}"


def was_stopped(fields: Fields) -> bool:
    """Also true of an answer that came without its uniqueness, or without its Heesch numbers."""
    return str(fields.get("reason")).endswith(STOPPED) or lacks_heesch(fields)


def backend_name(typed: object, task: str, local: bool) -> str:
    """A name as it is saved. A backend that is to run here must be installed."""
    if not isinstance(typed, str):
        raise BadInput(f"expected the name of a backend, found {shown(typed)}")
    if is_auto(typed):
        return "auto"
    if task == "count":
        return choice(typed, {row.name: row.name for row in rows_that("count")}, "counting method")
    backend = (installed_backend if local else find_backend)(typed.strip())
    return typed.strip() if ":" in typed else backend.name


def named_backend(name: str) -> Backend | None:
    """The backend or counting method of a saved name; None for `auto`."""
    if is_auto(name):
        return None
    return ROW[name].backend() if name in ROW and name not in registered else find_backend(name)


def _from_original(job: Job, spec: Spec, run: Run) -> Result | None:
    if job.original is None:
        return None
    from pavage.runner.images.carrying import carried_over

    result = carried_over(job.original, spec)
    return result and replace(result, seconds=round(run.elapsed(), 4), memory_limit=None)


@dataclass(frozen=True)
class Work:
    """What is done with each job. It is sent to the workers."""

    task: str
    sketch: Callable[[Result], Fields | None] | None = None  # for the report
    remote: bool = False  # whether it runs on a cluster
    isolated = False  # whether each job needs a new process

    def load(self, run: Run) -> None:
        """Imports what the jobs need, so that none is charged for that."""
        question = TASKS[self.task].imported()
        if self.task == "plane":
            question.load()
        if (backend := named_backend(run.backend)) and not backend.missing():
            backend.load()

    def limited(self, run: Run) -> Run:
        """The run with the limits that are enforced on it."""
        return run

    def answer(self, spec: Spec, run: Run, measured: Fields) -> Result:
        task = getattr(TASKS[self.task].imported(), self.task)
        method = {"method": run.backend} if self.task == "count" and run.backend in METHODS else {}
        return task(spec, run, **method)  # type: ignore[no-any-return]

    def do(self, job: Job) -> Finished:
        run, measured = self.limited(job.run).but(started=clock()), Fields()
        cpu_before = cpu_seconds()
        try:
            spec = job.member.spec()
            result = _from_original(job, spec, run) or self.answer(spec, run, measured)
            if result.status in ("unknown", "feasible") and run.seconds_left() < run.elapsed() / 10:
                result.reason = result.reason or OUT_OF_TIME
            finished = self.finished(job, result, measured)
            return finished._replace(seconds=min(finished.seconds, cpu_seconds() - cpu_before))
        except Exception as error:
            return self.cut_short(job, run.elapsed(), portable(error), None, measured)

    def cut_short(
        self, job: Job, seconds: float, error: Exception, best: Result | None, measured: Fields
    ) -> Finished:
        """The result of a job that met a limit or an error. `best` is what it had published."""
        run = replace(job.run, started=clock() - seconds)
        try:
            spec = best.spec if best else job.member.spec()
        except BadInput as refusal:
            fields = {"format": FORMAT, "spec": plain(job.member.keys), "status": "error"}
            fields |= {"reason": str(refusal), "failure": "input", **self._saved(job)}
            return Finished(job.number, json.dumps(fields).encode() + b"\n", job_digest(fields))
        if isinstance(error, LimitReached):
            return self.finished(job, stopped(spec, run, best, str(error)), measured)
        result = Result(spec, "error", run.backend, round(seconds, 4), str(error))
        if isinstance(error, Unsupported):
            result.status, result.reason = "unsupported", error.cause
        else:
            result.failure = next(name for kind, name in _FAILURES if isinstance(error, kind))
        return self.finished(job, result, measured)

    def _saved(self, job: Job) -> Fields:
        values = job.member.values
        origin = {"sweep": plain(values)} if values else {"source": job.member.source.label}
        limits = {"time_limit": job.run.time_limit, "memory_limit": job.run.memory_limit}
        return {"job": job.number, **origin, **job.fields} | {k: v for k, v in limits.items() if v}

    def finished(self, job: Job, result: Result, measured: Fields) -> Finished:
        labels = self._saved(job)
        for name, value in (labels | measured).items():
            setattr(result, name, value)
        if self.sketch:
            result.sketch = self.sketch(result)
        digest = job_digest(labels | {"spec": result.spec, "status": result.status})
        line = result.to_json(proof_name(job.number)).encode() + b"\n"
        return Finished(job.number, line, digest, result.seconds or 0, file_of(result.certificate))


def work_through(work: Work, jobs: list[Job], seconds: float) -> None:
    """In a worker: hands over each result as it comes. No job is started after `seconds`."""
    work.load(jobs[0].run)
    publish(Loaded(cpu_seconds()))
    end = time.monotonic() + seconds
    for job in jobs:
        publish(work.do(job))
        gc.collect(0)  # while its garbage is still in the processor's cache, for the next to reuse
        if time.monotonic() > end:
            return
