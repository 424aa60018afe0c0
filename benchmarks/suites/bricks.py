"""Counts with many pieces or much symmetry, and rectangles and bricks with long sides."""

from __future__ import annotations

import json
from math import prod
from random import Random
from typing import NamedTuple

from benchmarks.harness import Bench, pavage
from benchmarks.suites.packings import Keys, stock

FRESH = 4  # problems of each kind
LOAD = 24_000  # cells of bricks in a container, which fill three quarters of it
SOLVED = {"status": "solved"}
PATIENCE = 3  # times its target, after which a run is stopped


class Case(NamedTuple):
    command: str
    keys: Keys
    expected: Keys  # some fields of the result
    seconds: float


def any_number(shape: str, pieces: str) -> Keys:
    return {"shape": shape, "pieces": {"piece": pieces, "count": "any"}}


def counted(keys: Keys, count: int, seconds: float, option: str = "") -> Case:
    return Case(f"count {option}", keys, {"count": str(count)}, seconds)


def hoffman(a: int, b: int, c: int) -> Case:
    """27 bricks always fit a cube whose side is the sum of theirs (Hoffman, 1981)."""
    keys = stock("x".join([str(a + b + c)] * 3), {f"{a}x{b}x{c}": 27}) | {"cover": "any"}
    return Case("solve", keys, SOLVED, 60)


def floor(shape: str, tiles: list[str]) -> Case:
    return Case("solve", {"shape": shape, "pieces": tiles}, SOLVED, 3)


def pallet(shape: str, box: str) -> Case:
    return Case(
        "solve", {"shape": shape, "pieces": box, "cover": "most"}, {"status": "optimal"}, 10
    )


CLASSES = "--up-to-symmetry"
KNOWN = {
    "All rectangles on 8×8 (OEIS A182275)": counted(
        {"shape": "8x8", "pieces": "rectangles"}, 3250879178100782348462, 10
    ),
    "All rectangles on 10×10 (OEIS A182275)": counted(
        {"shape": "10x10", "pieces": "rectangles"}, 15657867573050419014814618149422562, 10
    ),
    "All squares on 12×12, up to symmetry (OEIS A224239)": counted(
        {"shape": "12x12", "pieces": "squares"}, 97702673827558670, 3, CLASSES
    ),
    "Any heptominoes on 7×7 (OEIS A172477)": counted(
        any_number("7x7", "heptominoes"), 158753814, 3
    ),
    "Y-pentacubes in 5×5×5": counted(any_number("5x5x5", "Y-pentomino"), 1264, 2, CLASSES),
    "N-pentacubes in 5×5×5": counted(any_number("5x5x5", "N-pentomino"), 4, 2, CLASSES),
    "Hoffman's 27 bricks": hoffman(4, 5, 6),
    "A floor in centimetres": floor("420x310", ["60x30", "45x45", "25x40"]),
    "A pallet in centimetres": pallet("120x100", "26x9"),
}


def fresh_cases(random: Random) -> dict[str, Case]:
    cases = {}
    for _ in range(FRESH):
        a = random.randint(6, 11)  # over a quarter of the sum, which makes it a puzzle
        sides = (a, *sorted(random.sample(range(a + 1, a + a // 2 + 1), 2)))
        cases["Hoffman's puzzle with {}×{}×{}".format(*sides)] = hoffman(*sides)

        # Two bands side by side, each of one tile, show that the floor has a tiling.
        (a, b), (c, d), (e, f) = (random.sample(range(11, 50), 2) for _ in range(3))
        shape = f"{a * c}x{random.randint(3, 6) * b + random.randint(3, 6) * d}"
        tiles = [f"{a}x{b}", f"{c}x{d}", f"{e}x{f}"]
        cases[f"A floor of {shape} by {', '.join(tiles)}"] = floor(shape, tiles)

        box = f"{random.randint(20, 45)}x{random.randint(13, 30)}"
        cases[f"A pallet of 120x80 with boxes of {box}"] = pallet("120x80", box)

        bricks = [random.sample(range(4, 14), 3) for _ in range(3)]
        counts = {"x".join(map(str, each)): LOAD // (3 * prod(each)) for each in bricks}
        keys = stock("59x23x24", counts) | {"cover": "any"}
        cases[f"A container with {', '.join(counts)}"] = Case("solve", keys, SOLVED, 10)
    return cases


def run(bench: Bench) -> None:
    for name, case in (KNOWN | fresh_cases(Random(bench.seed))).items():
        verb, *options = case.command.split()
        command = pavage(verb, bench.spec("bricks", **case.keys), *options, "--json")
        timing = bench.median(command, timeout=PATIENCE * case.seconds)
        if timing.finished and not case.expected.items() <= json.loads(timing.output).items():
            raise SystemExit(f"{name}: expected {case.expected} in {timing.output[:500]!r}")
        figures = f"{timing.seconds:.2f} s (target {case.seconds})"
        bench.report(name, figures, timing.seconds <= case.seconds)
