"""One proof in cubes on one core and on two, and `prove --out` against plain `prove`."""

from __future__ import annotations

from typing import Any

from benchmarks.harness import Bench, pavage

SPEED_UP = 1.7
SLOW_DOWN = 2.5

_ONE_SIDED_L = {"piece": "L-pentomino", "reflect": False}
# Each has its spec's keys, and the options of `prove`.
_PROBLEMS: dict[str, tuple[dict[str, Any], tuple[str, ...]]] = {
    "17×25 by one-sided L-pentominoes, a scan": ({"shape": "17x25", "pieces": _ONE_SIDED_L}, ()),
    "Mutilated 6×12, a search tree": (
        {"shape": "6x12", "holes": [[1, 1], [6, 12]]},
        ("--certificate", "tree"),
    ),
    "Mutilated 12×14, a clause proof": (
        {"shape": "12x14", "holes": [[1, 1], [12, 14]]},
        ("--certificate", "drat"),
    ),
    "The most W-pentominoes in 12×13": (
        {"shape": "12x13", "pieces": "W-pentomino", "cover": "most"},
        (),
    ),
}


def run(bench: Bench) -> None:
    bench.run(pavage("compile"))
    _against_plain_proofs(bench)
    _on_more_cores(bench)


def _against_plain_proofs(bench: Bench) -> None:
    for number, (work, (keys, options)) in enumerate(_PROBLEMS.items()):
        prove = ("prove", bench.spec(f"problem-{number}", **keys), *options)
        plain = bench.run(pavage(*prove)).seconds
        split = bench.run(pavage(*prove, "--out", f"folder-{number}")).seconds
        figures = f"{plain:.1f} s plain, {split:.1f} s with --out (target {SLOW_DOWN}× at most)"
        bench.report(work, figures, split <= SLOW_DOWN * plain)


def _on_more_cores(bench: Bench) -> None:
    """The mutilated board is the classic hard case for a proof that may not use colours."""
    spec = bench.spec("mutilated", shape="8x10", holes=[[1, 1], [8, 10]])
    prove = ("prove", spec, "--certificate", "tree")
    timings = [
        bench.run(pavage(*prove, "--out", f"cubes-{threads}", "--threads", threads))
        for threads in (1, 2)
    ]
    for timing in timings:
        if "impossible [cubes" not in timing.output:
            raise SystemExit(f"expected a split proof in {timing.output[:500]!r}")
    one, two = (timing.seconds for timing in timings)
    bench.report(
        "Mutilated 8×10 by search trees, a split proof",
        f"{one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f}× (target {SPEED_UP})",
        one / two >= SPEED_UP,
    )
