"""A thousand terms and their generating function, against one released `count` of the last."""

from __future__ import annotations

from typing import Any

from benchmarks.harness import FIRST_RELEASE, Bench, pavage

TERMS = 1_000
TARGET = 3
# The family's shape, that of its last member, and the other keys.
STRIPS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "8×n dominoes": ("8xn", "8x999", {}),
    "12×n dominoes": ("12xn", "12x999", {}),
    "3×3×2n dominoes": ("3x3x2n", "3x3x1998", {}),
    "4×2n L-tetrominoes": ("4x2n", "4x1998", {"pieces": "L-tetromino"}),
    "Tatami 7×2n": ("7x2n", "7x1998", {"tatami": True}),
    "Fault-free 6×2n": ("6x2n", "6x1998", {"fault_free": True}),
    "6×n Möbius strips": ("6xn", "6x999", {"topology": "mobius"}),
}


def run(bench: Bench) -> None:
    for work, (shape, last, keys) in STRIPS.items():
        member = bench.spec("member", shape=last, **keys)
        theirs = bench.median(bench.released(pavage("count", member), FIRST_RELEASE))
        count = theirs.output.splitlines()[1].split()[0]
        ours = pavage("sequence", bench.spec("family", shape=shape, **keys), "--terms", TERMS)
        expected = f"a({TERMS - 1}) = {count}\nRecurrence"
        bench.race(f"{work}, one released count", [ours], theirs, TARGET, expected)
