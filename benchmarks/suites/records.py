"""The number-frequency records, each from scratch with a limit of 60 s.

A run stops as soon as it reaches its target. In the environment, RECORDS_FULL=1 lets each use its
minute, and RECORDS=TEXT keeps the cases whose names hold that text.
"""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
import time

from benchmarks.harness import Bench, pavage, peer
from pavage import verify

TARGETS = {
    "least-product-6": 10_000_000,
    "most-singles-6": 21,
    "most-non-double-singles-6": 15,
    "most-of-a-non-double-6": 21,
    "least-product-9": 2 * 10**12,
    "most-singles-9": 43,
    "most-non-double-singles-9": 36,
    "least-product-12": 10**19,
    "most-singles-12": 73,
    "most-non-double-singles-12": 64,
    "most-solutions-3": 88,
    "most-solutions-4": 1012,
}
RACES = {  # the peer's goal, the ratio to meet, and what we must say
    "most-of-a-double-6": ("6-6", 0.1, "optimal: frequency of 6-6 = 10"),
    "even-frequencies": ("even", 0.5, "solved"),
}


def _record(bench: Bench, name: str, target: int) -> None:
    saved, reached, began = bench.folder / f"{name}.json", None, time.perf_counter()
    command = pavage("solve", name, "--time-limit", 60, "--seed", bench.seed, "-o", saved)

    def meets(value: int) -> bool:
        return value <= target if name.startswith("least") else value >= target

    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        for line in process.stderr or ():
            value = re.search(r"= ([\d,]+)", line)
            if reached is None and value and meets(int(value[1].replace(",", ""))):
                reached = time.perf_counter() - began
                if not os.environ.get("RECORDS_FULL") and "optimal" not in line:
                    process.send_signal(signal.SIGINT)
    result = json.loads(saved.read_text())
    if verify(saved).status == "failed":  # a bound may be only a solver's word
        raise SystemExit(f"{name}: the result does not verify")
    figures = f"{result['objective']:,} (target {target:,}"
    figures += f", reached in {reached:.1f} s)" if reached else ")"
    figures += f", bound {result['bound']:,}" if "bound" in result else ""
    bench.report(name, figures, meets(result["objective"]))


def run(bench: Bench) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job passes on SIG_IGN
    wanted = os.environ.get("RECORDS", "")
    for name, (goal, ratio, expected) in RACES.items():
        if wanted in name:
            ours = pavage("solve", name, "--time-limit", 60, "--seed", bench.seed)
            bench.race(name, [ours], peer("frequencies_cpsat.py", goal), ratio, expected)
    for name, target in TARGETS.items():
        if wanted in name:
            _record(bench, name, target)
