"""The fault-free charts, with certificates and report, and the memory of a long batch."""

from __future__ import annotations

import shutil

from benchmarks.harness import Bench, pavage, peer

_FLAT = 1.15  # the most that memory may grow with ten times the jobs


def run(bench: Bench) -> None:
    out = bench.folder / "batch"

    def clear() -> None:
        shutil.rmtree(out, ignore_errors=True)

    for side, solver, target in ((20, "cpsat", 0.25), (40, "pysat", 0.33)):
        surfaces, sides = ["plane", "cylinder", "torus", "mobius"], f"1..{side}"
        sweep = {"topology": surfaces, "rows": sides, "columns": sides}
        spec = bench.spec(f"charts-{side}", fault_free=True, sweep=sweep)
        theirs = bench.median(peer("fault_free_charts.py", solver, side))
        solved = int(theirs.output.split()[-2])
        bench.race(
            f"four charts to {side}×{side}, against a {solver} loop",
            [pavage("batch", spec, "--out", out)],
            theirs,
            target,
            expect=f"{solved:,} solved",
            before=clear,
        )

    peaks = []
    for jobs in (10_000, 100_000):
        holes = {"random": 6, "samples": jobs, "seed": bench.seed}
        spec = bench.spec(f"holes-{jobs}", shape="8x8", sweep={"holes": holes})
        clear()
        timing = bench.run(pavage("batch", spec, "--out", out), watch=True)
        if f"{jobs:,} jobs" not in timing.output:
            raise SystemExit(f"expected {jobs:,} jobs in {timing.output!r}")
        peaks.append(timing.peak)
        figures = f"{timing.seconds:.1f} s, {timing.peak / 2**20:.0f} MB in all processes"
        bench.report(f"{jobs:,} boards with random holes", figures, None)
        if len(peaks) == 1:
            bench.no_slower([pavage("batch", spec, "--out", out)], clear)
    growth = peaks[1] / peaks[0]
    bench.report("memory at ten times the jobs", f"{growth:.2f}× (target {_FLAT})", growth <= _FLAT)
