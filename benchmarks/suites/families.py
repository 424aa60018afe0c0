"""Theorems for every size, against a loop that only looks at the first few hundred."""

from __future__ import annotations

from typing import Any

from benchmarks.harness import Bench, pavage, peer

_SURFACES = ("plane", "cylinder", "torus", "mobius", "klein", "projective")
_MINUTE = 60
_OTHERS = {
    "fault-free 2×3 bricks": {"pieces": "2x3", "fault_free": True},
    "fault-free 1×3 bars on the torus": {"pieces": "1x3", "fault_free": True, "topology": "torus"},
    "fault-free 3×4 bricks": {"pieces": "3x4", "fault_free": True},
    "5×7 bricks": {"pieces": "5x7"},
    "L-pentominoes": {"pieces": "L-pentomino"},
}
_ONE_HOLE, _TWO_HOLES = ({"holes": {"anywhere": count}} for count in (1, 2))
_BEYOND_RECTANGLES: dict[str, dict[str, Any]] = {
    "dominoes on m×n without two cells": _TWO_HOLES,
    "dominoes on m×n without one cell": _ONE_HOLE,
    "dominoes on m×n without opposite corners": {"shape": "mxn", "holes": [[1, 1], [-1, -1]]},
    "L-trominoes on n×n without one cell": _ONE_HOLE | {"shape": "nxn", "pieces": "L-tromino"},
    "1×3 bars on n×n without one cell": _ONE_HOLE | {"shape": "nxn", "pieces": "1x3"},
    "1×2×4 bricks in m×n×k": {"shape": "mxnxk", "pieces": "1x2x4"},
    "fault-free dominoes on n×n": {"shape": "nxn", "fault_free": True},
    "fault-free dominoes in m×n×k": {"shape": "mxnxk", "fault_free": True},
}


def _beyond_rectangles(bench: Bench) -> None:
    for number, (work, keys) in enumerate(_BEYOND_RECTANGLES.items()):
        saved = f"theorem-{number}.json"
        found = bench.run(pavage("classify", bench.spec("family", **keys), "-o", saved))
        checked = bench.run(pavage("verify", saved))
        is_proved = "classified" in found.output and "Verified." in checked.output
        figures = f"{found.seconds:.1f} s (target {_MINUTE}), verified in {checked.seconds:.1f} s"
        bench.report(work, figures, is_proved and found.seconds <= _MINUTE)


def run(bench: Bench) -> None:
    _beyond_rectangles(bench)
    specs = [bench.spec(name, shape="mxn", topology=name, fault_free=True) for name in _SURFACES]
    bench.race(
        "six fault-free theorems, against a CP-SAT loop over four charts to 20×20",
        [pavage("classify", spec) for spec in specs],
        peer("fault_free_charts.py", "cpsat", 20),
        0.5,
        expect="classified",
    )
    for work, keys in _OTHERS.items():
        command = pavage("classify", bench.spec("pieces", shape="mxn", **keys))
        timing = bench.run(command)
        met = "classified" in timing.output and timing.seconds <= _MINUTE
        bench.report(f"every size, {work}", f"{timing.seconds:.1f} s (target {_MINUTE})", met)
        bench.no_slower([command])
