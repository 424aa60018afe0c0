"""One timed run of a comparison, in a process of its own."""

from __future__ import annotations

import gzip
import json
import os
import resource
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages

from pavage.backends.base import Problem, Run
from pavage.backends.solvers.command import ANNOUNCED
from pavage.errors import BadInput
from pavage.processes import clock, cpu_seconds, publish
from pavage.questions.solve import run_search
from pavage.results import Result
from pavage.results.proof_files import file_of
from pavage.runner.comparison.entrants import Entrant
from pavage.runner.comparison.plan import Slot
from pavage.runner.comparison.runs import Clock
from pavage.runner.jobs import Fields, Finished, Job, Progressed, Work, named_backend
from pavage.runner.machine import machine
from pavage.runner.receipts import spec_digest
from pavage.scheduling.registry import ROWS, is_auto, rows_that
from pavage.spec import Spec
from pavage.spec.sweep import Member

_WALL_OVER_CPU = 5  # under a CPU limit, a run that only waits is stopped after this many times it
_ABILITIES = {  # of the methods that `auto` may call on for each task
    "solve": ("find", "refute"),
    "prove": ("find", "refute", "certify"),
    "count": ("count", "refute"),
}
# Pavage imports these late, which in a run would be timed.
_LATE_PACKAGES = ("pavage.models", "pavage.encoders", "pavage.kernel", "pavage.results")
_LATE_MODULES = ("psutil", "numpy.random", "pysat.pb", "pavage.scheduling.race")


@cache
def _import_ahead() -> None:
    for package in map(import_module, _LATE_PACKAGES):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    for name in _LATE_MODULES:
        import_module(name)


def run_of(entrant: Entrant, shared: Run) -> Run:
    """`shared` has the limits and the first seed."""
    encoding = entrant.encoding or "auto"
    own = {"backend": entrant.backend, "options": entrant.options, "threads": entrant.threads}
    return replace(shared, encoding=encoding, **own)  # type: ignore[arg-type]


def job_of(number: int, slot: Slot, member: Member, entrant: Entrant, shared: Run) -> Job:
    """Each repeat after the first has the next seed, and a shuffled order of variables."""
    seed = ((shared.seed or 0) + slot.repeat - 1) % 2**31
    run = replace(run_of(entrant, shared), seed=seed, shuffle=slot.repeat > 1)
    return Job(number, member, run, slot._asdict() | {"seed": seed, "encoding": entrant.encoding})


def survey(members: Iterable[Member]) -> tuple[list[str], frozenset[str]]:
    """The digest of each problem's spec, and the methods that suit any of them."""
    digests, suited = [], set[str]()
    for member in members:
        try:
            spec = member.spec()
        except BadInput:
            digests.append(spec_digest(member.saved_keys()))
        else:
            digests.append(spec_digest(spec))
            suited.update(row.name for row in ROWS if row.suits(spec))
    return digests, frozenset(suited)


def _peak_memory() -> int:
    """Of this process, or of an outside solver if that is larger."""
    whose = (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    own, solver = (resource.getrusage(who).ru_maxrss for who in whose)
    if sys.platform == "darwin":
        return max(own, solver)
    with suppress(OSError):  # a spawned process starts with its parent's `ru_maxrss`
        own = int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])
    return 1024 * max(own, solver)


def proof_bytes(certificate: Fields) -> int:
    """Of a clause proof's text, without its formula; of any other certificate, as JSON."""
    if file := file_of(certificate):
        with gzip.open(file) as text:
            return text.seek(0, os.SEEK_END)
    proof = certificate.get("proof")
    return len(proof if isinstance(proof, str) else json.dumps(certificate, separators=(",", ":")))


class _Watched(Problem):
    """Hands over its encoding time and size at once, since the run may be killed."""

    _depth = 0

    def measures(self) -> Fields:
        return {
            "encoding_seconds": round(self.encoding_seconds, 6),
            "model_size": self.size or None,
            "still_encoding": self._depth > 0 or None,
        }

    def __setattr__(self, name: str, value: object) -> None:
        news = name == "size" and value and not self.size
        super().__setattr__(name, value)
        if news:
            publish(self.measures())

    @contextmanager
    def encoding(self) -> Iterator[None]:
        self._depth += 1
        publish(self.measures())
        with super().encoding():
            yield
        self._depth -= 1
        publish(self.measures())


class _Trace:
    """Each better value and bound, with its time. They are handed over at once too."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.points: list[Progressed] = []

    def add(self, value: int | None, bound: int | None) -> None:
        if (value, bound) != (self.points[-1][1:] if self.points else (None, None)):
            self.points.append(Progressed(round(self.run.timed_seconds(), 6), value, bound))
            publish(self.points[-1])

    def with_earlier(self, announced: list[tuple[float, int]]) -> list[Progressed]:
        """Adds the values that an outside solver announced before it printed any solution."""
        first = next((point.seconds for point in self.points if point.value is not None), 0)
        earlier = [Progressed(round(t, 6), value, None) for t, value in announced if t < first]
        return earlier + [point for point in self.points if not earlier or point.value is not None]


@dataclass(frozen=True)
class Race(Work):
    suited: frozenset[str] = frozenset()  # the methods that `auto` may use on some problem
    clock: Clock = "wall"
    isolated = True

    def load(self, run: Run) -> None:
        _import_ahead()
        super().load(run)
        if is_auto(run.backend):
            helpers = rows_that(*_ABILITIES[self.task])
        else:
            helpers = rows_that("certify") if self.task == "prove" else ()
        for row in helpers:
            if row.name in self.suited:
                super().load(replace(run, backend=row.name))

    def limited(self, run: Run) -> Run:
        if self.clock == "wall" or run.time_limit is None:
            return run
        return replace(run, time_limit=_WALL_OVER_CPU * run.time_limit, cpu_limit=run.time_limit)

    def answer(self, spec: Spec, run: Run, measured: Fields) -> Result:
        measured |= {"cells": spec.area, "base_memory": _peak_memory()}
        measured |= {"machine": machine()} if self.remote else {}
        publish(measured)
        run = replace(run, started=clock(), cpu_started=cpu_seconds())
        try:
            if self.task == "count":
                result = super().answer(spec, run, measured)
            else:
                result = self._searched(spec, run, measured)
            result.seconds = round(run.elapsed(), 6)
        finally:
            measured["cpu_seconds"] = round(cpu_seconds() - run.cpu_started, 6)
            measured["peak_memory"] = _peak_memory()
        return result

    def _searched(self, spec: Spec, run: Run, measured: Fields) -> Result:
        if self.task == "prove" and getattr(named_backend(run.backend), "writes_proofs", False):
            run = replace(run, certificate="drat")  # its own proof, not Pavage's shortest
        problem, trace = _Watched(spec, run), _Trace(run)
        try:
            search = run_search(spec, run, problem, self.task == "prove", trace.add)
        finally:
            measured |= problem.measures()
        measured["counters"] = search.counters or None
        if run.certificate and not problem.size:  # the proof's formula was encoded off this clock
            measured["encoding_seconds"] = None
        if self.task == "prove" and search.check_seconds is not None:
            measured["check_seconds"] = round(search.check_seconds, 6)
        if spec.objective:
            trace.add(search.facts.objective, None if search.impossible else search.bound)
            measured["trace"] = trace.with_earlier(problem.kept.get(ANNOUNCED, []))
        return search.result()

    def finished(self, job: Job, result: Result, measured: Fields) -> Finished:
        measured = measured | {"clock": "cpu"} if self.clock == "cpu" else dict(measured)
        if measured.get("still_encoding"):  # so how its time divides is not known
            measured["encoding_seconds"] = None
        elif "cells" in measured and result.seconds is not None:
            others = (measured.get(key) or 0 for key in ("encoding_seconds", "check_seconds"))
            measured["solving_seconds"] = round(max(result.seconds - sum(others), 0), 6)
        if result.spec.objective and self.task != "count":
            measured.setdefault("trace", [])
        if self.task == "prove" and result.certificate:
            measured["proof_bytes"] = proof_bytes(result.certificate)
        return super().finished(job, result, measured)
