"""`count` against Graphillion and miniexact. The `dominosa` suite counts a puzzle's solutions."""

from __future__ import annotations

from benchmarks.harness import Bench, pavage, peer
from benchmarks.suites.packings import miniexact
from benchmarks.suites.solving import balanced_holes


def run(bench: Bench) -> None:
    spec = bench.spec("square", shape=[16, 16])
    theirs = bench.median(peer("count_graphillion.py", spec))
    bench.race("16×16, Graphillion", [pavage("count", spec)], theirs, 0.1, theirs.output.strip())

    spec = bench.spec("holes", shape=[100, 100], holes=balanced_holes(100, 20, bench.seed))
    work = "100×100 with 20 holes, Graphillion on 16×16"
    bench.race(work, [pavage("count", spec)], theirs, 1, "solutions")

    spec = bench.spec("fault-free", shape=[16, 16], fault_free=True)
    work = "Fault-free 16×16, Graphillion on plain 16×16"
    bench.race(work, [pavage("count", spec)], theirs, 0.15, "solutions [inclusion-exclusion")

    keys = {"shape": [6, 10], "pieces": "pentominoes"}
    ours, command = (
        [pavage("count", bench.spec("pentominoes", **keys))],
        miniexact(bench, "count", keys),
    )
    work = "6×10 pentominoes, miniexact with the same use of symmetry"
    bench.race(work, ours, command, 0.5, "9356", "9356")
