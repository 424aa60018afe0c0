"""Generating against Simon Tatham's Dominosa; solving against CP-SAT; counting against xcover."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.harness import Bench, Command, pavage, peer
from pavage import load, solve
from pavage.dominosa.layouts import shuffled_tiling

PATIENCE = 40  # seconds for a peer, after which its time is reported as "over"


def randomly_laid(double: int, seed: int) -> np.ndarray:
    """The set, shuffled onto a random tiling."""
    random, size = Random(seed), (double + 1, double + 2)
    tiles = solve({"shape": size}).solution.tiles
    neighbours = [[] for _ in range(tiles.board.cells)]
    for a, b in tiles.board.adjacent.tolist():
        neighbours[a].append(b)
        neighbours[b].append(a)
    dominoes = [random.sample((a, b), 2) for a in range(double + 1) for b in range(a + 1)]
    random.shuffle(dominoes)
    numbers = np.empty(size, int)
    numbers.flat[np.array(shuffled_tiling(tiles.cells.tolist(), neighbours, random))] = dominoes
    return numbers


def grid_file(bench: Bench, name: str, numbers: np.ndarray) -> Path:
    np.savetxt(path := bench.folder / f"{name}.txt", numbers, "%d")
    return path


def generating(bench: Bench) -> None:
    tatham = shutil.which("sgt-dominosa", path=os.pathsep.join([*os.get_exec_path(), "/usr/games"]))
    if not tatham:
        bench.report("Generating", "sgt-dominosa is missing; install Debian's sgt-puzzles", False)
        return

    def ours(number: int, double: int, level: str) -> list[Command]:
        options = ("--difficulty", level, "--number", number, "--seed", bench.seed)
        return [pavage("generate", "--set", f"double-{double}", *options, "--format", "tatham")]

    timings = []
    for number, double, level in ((10, 9, "extreme"), (3, 12, "hard"), (3, 30, "basic")):
        command = [tatham, "--generate", str(number), f"{double}d{level[0]}#{bench.seed}"]
        timings.append(bench.run(command, timeout=PATIENCE))
        work = f"{number} double-{double} {level} puzzles, Tatham"
        bench.race(work, ours(number, double, level), timings[-1], 0.2, f"{double}:", f"{double}:")
    work = "One double-14 extreme puzzle, Tatham's ten double-9"
    bench.race(work, ours(1, 14, "extreme"), timings[0], 1, "14:")


def run(bench: Bench) -> None:
    generating(bench)

    grid = grid_file(bench, "double-80", randomly_laid(80, bench.seed))
    theirs = bench.run(peer("dominosa_cpsat.py", grid), timeout=PATIENCE)
    work = "Random double-80 and its uniqueness, CP-SAT"
    bench.race(work, [pavage("solve", grid)], theirs, 0.5, theirs.output.strip() or " unique.")
    for double in (199, 600):
        grid = grid_file(bench, f"double-{double}", randomly_laid(double, bench.seed))
        timing = bench.median(pavage("solve", grid))
        bench.report(f"Random double-{double} and its uniqueness", f"{timing.seconds:.2f} s", None)
        bench.no_slower([pavage("solve", grid)])

    grid = grid_file(bench, "many", load("dominosa-many-solutions").numbers)
    bench.run(command := peer("dominosa_xcover.py", grid))  # xcover compiles on first use too
    work = "The array with 730,924 solutions, xcover"
    bench.race(work, [pavage("count", grid)], bench.median(command), 0.25, "924", "730924")
