"""Theorems for every size, against a loop that only looks at the first few hundred."""

from __future__ import annotations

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


def run(bench: Bench) -> None:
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
