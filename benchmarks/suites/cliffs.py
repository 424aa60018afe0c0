"""`auto` on random mid-sized specs with rules, which nobody has tuned it to."""

from __future__ import annotations

from itertools import islice

from benchmarks.best_backend import Margin, against_the_best
from benchmarks.harness import Bench
from benchmarks.random_specs import random_specs
from pavage import Spec

SPECS, MAY_MISS = 100, 3
MARGIN = Margin(times=3.0, seconds=0.5)


def run(bench: Bench) -> None:
    problems = [Spec(keys) for keys in islice(random_specs(bench.seed), SPECS)]
    against_the_best(bench, "random specs", problems, MARGIN, MAY_MISS)
