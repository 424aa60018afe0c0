"""Standard packing puzzles: against miniexact, release 0.1.0, and a time limit."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from benchmarks.harness import FIRST_RELEASE, Bench, Command, Timing, pavage, peer
from pavage import Spec

Keys = dict[str, Any]

PEER_SECONDS = 60  # for one problem, after which the peer is stopped and charged that much


def solid(drawing: str) -> str | Keys:
    """Rows are parted by `/`, and layers by `|`."""
    layers = drawing.replace("/", "\n").split("|")
    return {"layers": layers} if len(layers) > 1 else layers[0]


def copies_of(drawing: str, shape: str) -> Keys:
    return {"shape": shape, "pieces": [{"piece": solid(drawing), "count": "any"}]}


def stock(shape: str, counts: dict[str, int]) -> Keys:
    pieces = [{"piece": solid(piece), "count": count} for piece, count in counts.items()]
    return {"shape": shape, "pieces": pieces}


def partridge(largest: int) -> Keys:
    """One square of side 1, two of side 2, and so on."""
    side = largest * (largest + 1) // 2
    return stock(f"{side}x{side}", {f"{n}x{n}": n for n in range(1, largest + 1)})


N, Y = "###./..##", "####/.#.."
BEDLAM_PIECES = (
    *(".#./##./.##", ".#./###/.#.", "#../##./.##", "#./##/.#|../../.#", ".#/##/.#|../.#/.."),
    *("#./##/.#|../#./..", "#./##/#.|../.#/..", "##/.#/.#|.#/../..", "##/.#/.#|../../.#"),
    *(".#/.#/##|../../#.", "#./##/..|../.#/.#", "##/.#/.#|../.#/..", "##/.#|#./.."),
)
BEDLAM = stock("4x4x4", dict.fromkeys(BEDLAM_PIECES, 1))

HARD = {
    "Y-hexomino in 23×24": copies_of("#####/.#...", "23x24"),
    "Hexominoes in a holed square": {
        "shape": "15x15",
        "holes": [[row, column] for row in range(7, 10) for column in range(6, 11)],
        "pieces": "hexominoes",
    },
    "Hexominoes in a triangle": {
        "shape": "20x20",
        "holes": [[row, column] for row in range(1, 21) for column in range(row + 1, 21)],
        "pieces": "hexominoes",
    },
    "Y-pentomino in 11×20": copies_of(Y, "11x20"),
    "N-pentacube in 5×5×7": copies_of(N, "5x5x7"),
}
EASY = {
    "N-pentacube in 5×5×5": copies_of(N, "5x5x5"),
    "Conway's box": stock("5x5x5", {"1x2x4": 13, "2x2x2": 1, "1x2x2": 1, "1x1x3": 3}),
    "Bedlam cube": BEDLAM,
}
COUNT = {  # with the published numbers of classes
    "Pentominoes in 3×4×5": ({"shape": "3x4x5", "pieces": "pentominoes"}, 3940),
    "Bedlam cube": (BEDLAM, 19186),
    "Y-pentomino in 15×15": (copies_of(Y, "15x15"), 212),
}
BEYOND = {
    "Partridge 8": (partridge(8), "solved"),
    "Partridge 7": (partridge(7), "impossible"),
    "Heptominoes": (
        {"shape": "33x23", "holes": [[6, 12], [17, 12], [28, 12]], "pieces": "heptominoes"},
        "solved",
    ),
}


def _centres(spec: Spec, places: Any) -> list[list[int]]:
    """In order. Those of triangles are in thirds of a side."""
    cells = spec.lattice.cells(places) if spec.lattice else np.asarray(places)
    if spec.lattice and spec.lattice.kinds == 2:
        cells = 3 * cells[:, :2] + 1 + cells[:, 2:]
    return sorted(cells.tolist())


def miniexact(bench: Bench, task: str, keys: Keys) -> Command:
    """The peer gets the cells of the board and of each piece, and finds the placements itself."""
    spec = Spec(keys)
    cells = _centres(spec, np.argwhere(spec.free))
    pieces = [(_centres(spec, piece.outline), piece.high, piece.reflect) for piece in spec.pieces]
    problem = bench.folder / "packing.json"
    problem.write_text(
        json.dumps({"slanted": not spec.is_square, "cells": cells, "pieces": pieces})
    )
    return peer("packing_miniexact.py", task, problem)


def expect(name: str, timing: Timing, text: str) -> None:
    if timing.finished and text not in timing.output:
        raise SystemExit(f"{name}: expected {text!r} in {timing.output[:500]!r}")


def solve_all(
    bench: Bench, group: str, problems: dict[str, Keys], extra: float, target: float
) -> None:
    """The sum of our times over the sum of the peer's, which is allowed `extra` for each."""
    ours = theirs = 0.0
    for name, keys in problems.items():
        path = bench.spec("packing", **keys)
        mine = bench.median(pavage("solve", path, "--json"))
        other = bench.median(miniexact(bench, "solve", keys), timeout=PEER_SECONDS)
        expect(name, mine, '"solved"')
        expect(name, other, "solved")
        over = "" if other.finished else "over "
        bench.report(f"  {name}", f"{mine.seconds:.2f} s, peer {over}{other.seconds:.2f} s", None)
        bench.no_slower([pavage("solve", path, "--json")])
        ours, theirs = ours + mine.seconds, theirs + other.seconds + extra
    figures = f"{ours:.2f} s, peer {theirs:.2f} s, ratio {ours / theirs:.3f} (target {target})"
    bench.report(group, figures, ours / theirs <= target)


def run(bench: Bench) -> None:
    soma = pavage("count", "soma-cube")
    bench.run(soma)  # which compiles
    solve_all(bench, "The hard packings in all, miniexact", HARD, 0.0, 0.5)
    work = "The easy packings in all, miniexact and `count soma-cube` for each"
    solve_all(bench, work, EASY, bench.median(soma).seconds, 1.25)

    bench.run(bench.released(soma, FIRST_RELEASE))
    before = {}
    for name, (keys, _) in COUNT.items():
        command = pavage("count", bench.spec("packing", **keys), "--up-to-symmetry")
        before[name] = bench.median(bench.released(command, FIRST_RELEASE))
    for name, (keys, classes) in COUNT.items():
        command = pavage("count", bench.spec("packing", **keys), "--up-to-symmetry")
        text = f"{classes} solutions up to symmetry"
        bench.race(f"{name}, counted, release 0.1.0", [command], before[name], 0.33, text, text)

    for name, (keys, status) in BEYOND.items():
        command = pavage("solve", bench.spec("packing", **keys), "--time-limit", 60, "--json")
        bench.run(command)  # which may compile
        timing = bench.run(command)
        decided = json.loads(timing.output)["status"] == status
        bench.report(name, f"{status} in {timing.seconds:.2f} s (target 60 s)", decided)
        bench.no_slower([command])
