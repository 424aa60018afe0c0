"""`auto` against the best named backend on each problem, both on two cores."""

from __future__ import annotations

import json
import statistics
from math import inf
from typing import NamedTuple

from benchmarks.harness import Bench, pavage
from pavage import Problem, Spec
from pavage.scheduling.registry import BUILT_IN, find_backend

LONGEST = 12.0  # seconds for `auto`; past that, a backend must be within the margin of this
QUICKEST = 0.08  # seconds; no process ends sooner
CONFIRMING_RUNS = 3  # before a miss is believed
SETTLED = ("solved", "optimal", "impossible")


class Margin(NamedTuple):
    """`auto` may take so many times the best backend, and so many seconds more."""

    times: float
    seconds: float


class Outcome(NamedTuple):
    is_settled: bool  # by `auto`, within LONGEST
    miss: str | None  # the figures, if a backend beat it by more than the margin


def _seconds(bench: Bench, backend: str, most: float) -> float:
    """For the whole process to settle problem.yaml; infinite if it does not within `most`."""
    command = pavage("solve", "problem.yaml", "--backend", backend, "--threads", 2, "--json")
    try:
        timing = bench.run(command, timeout=most)
    except SystemExit:  # it gave up
        return inf
    settled = timing.finished and json.loads(timing.output)["status"] in SETTLED
    return timing.seconds if settled else inf


def _outcome(bench: Bench, spec: Spec, margin: Margin) -> Outcome:
    """A backend gets only the time in which it would beat the margin, which spares the hopeless."""
    (bench.folder / "problem.yaml").write_text(json.dumps(dict(spec)))
    problem = Problem(spec)
    backends = {name: find_backend(name) for name in BUILT_IN if name != "cmd"}
    rivals = [n for n, one in backends.items() if not one.missing() and not one.refusal(problem)]
    ours: list[float] = []
    for _ in range(CONFIRMING_RUNS):
        ours.append(_seconds(bench, "auto", LONGEST))
        typical = statistics.median_low(ours)
        allowed = (min(typical, LONGEST) - margin.seconds) / margin.times
        theirs = {name: _seconds(bench, name, allowed) for name in rivals if allowed > QUICKEST}
        if not (rivals := [name for name, seconds in theirs.items() if seconds < allowed]):
            return Outcome(typical < inf, None)
    best = min(rivals, key=theirs.__getitem__)
    figures = f"auto {typical:.2f} s, {best} {theirs[best]:.2f} s"
    return Outcome(typical < inf, f"{figures}: {json.dumps(dict(spec))[:300]}")


def against_the_best(
    bench: Bench, name: str, problems: list[Spec], margin: Margin, may_miss: int = 0
) -> None:
    outcomes = [_outcome(bench, spec, margin) for spec in problems]
    misses = [outcome.miss for outcome in outcomes if outcome.miss]
    unsettled = sum(not outcome.is_settled and not outcome.miss for outcome in outcomes)
    figures = f"{len(problems) - len(misses)} of {len(problems)}"
    if unsettled:
        figures += f", counting {unsettled} that neither side settled in its time"
    figures += "".join(f"\n     {miss}" for miss in misses)
    work = f"{name}, within {margin.times:g}× the best method plus {margin.seconds:.2f} s"
    bench.report(work, figures, len(misses) <= may_miss)
