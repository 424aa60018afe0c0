"""`solve`, from a small board to a million cells."""

from __future__ import annotations

import numpy as np

from benchmarks.harness import Bench, pavage, peer

GIGABYTE = 2**30


def balanced_holes(side: int, count: int, seed: int) -> list[list[int]]:
    """Random cells of a square, half of each colour."""
    random, cells = np.random.default_rng(seed), np.argwhere(np.ones((side, side))) + 1
    colours = (cells[cells.sum(axis=1) % 2 == colour] for colour in (0, 1))
    return np.vstack([random.choice(same, count // 2, replace=False) for same in colours]).tolist()


def run(bench: Bench) -> None:
    spec = bench.spec("small", shape=[5, 6], fault_free=True)
    bench.race(
        "5×6 fault-free, CP-SAT",
        [pavage("solve", spec)],
        peer("tiling_cpsat.py", spec),
        0.6,
        "solved",
        "OPTIMAL",
    )

    spec = bench.spec("holes", shape=[1000, 1000], holes=balanced_holes(1000, 5000, bench.seed))
    theirs = bench.median(peer("holes_scipy.py", spec))
    bench.race(
        "1000×1000 with 0.5% holes, SciPy maximum_flow",
        [pavage("solve", spec)],
        theirs,
        0.35,
        theirs.output.strip(),
        memory=GIGABYTE,
    )

    spec = bench.spec("torus", shape=[1000, 1000], topology="torus", fault_free=True)
    bench.race(
        "1000×1000 fault-free torus, CaDiCaL",
        [pavage("solve", spec)],
        peer("tiling_pysat.py", spec, "torus"),
        0.25,
        "solved",
        "solved",
        GIGABYTE,
    )

    spec = bench.spec("direct", shape=[300, 300], fault_free=True)
    for backend, answer in (("pysat", "solved"), ("highs", "Optimal")):
        bench.race(
            f"300×300 fault-free on {backend}, the same solver directly",
            [pavage("solve", spec, "--backend", backend)],
            peer(f"tiling_{backend}.py", spec, "fault-free"),
            1.25,
            "solved",
            answer,
        )
