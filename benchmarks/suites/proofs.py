"""`prove` and then `verify`, against a solver that gives no proof."""

from __future__ import annotations

import random

from benchmarks.harness import Bench, pavage, peer

SIDE = 300


def bottleneck(seed: int) -> list[list[int]]:
    """A wall with a door. Each side has two spare cells of one colour; the door passes one."""
    chance = random.Random(seed)
    wall, door = chance.randrange(100, 200, 2), chance.randrange(1, SIDE, 2)
    holes = [[row, wall] for row in range(1, SIDE + 1) if row not in (door, door + 1)]
    for colour, columns in enumerate((range(1, wall), range(wall + 1, SIDE + 1))):
        cells = [[r, c] for r in range(1, SIDE + 1) for c in columns if (r + c) % 2 == colour]
        holes += chance.sample(cells, 2)
    return holes


def run(bench: Bench) -> None:
    cases = (
        ("Mutilated 300×300", [[1, 1], [SIDE, SIDE]], "chessboard", 0.05),
        ("300×300 with a bottleneck", bottleneck(bench.seed), "needs a partner", 0.2),
    )
    for work, holes, argument, target in cases:
        spec = bench.spec("impossible", shape=[SIDE, SIDE], holes=holes)
        ours = [pavage("prove", spec, "-o", "proof.json"), pavage("verify", "proof.json")]
        theirs = bench.median(peer("tiling_highs.py", spec), timeout=120)
        bench.race(
            f"{work}, proved and verified, HiGHS", ours, theirs, target, argument, "Infeasible"
        )
