"""Triangles and hexagons: against miniexact, and against time limits.

The boards, and the numbers of classes of their tilings, are from David Goodger's Polyform Puzzler.
"""

from __future__ import annotations

from itertools import product
from math import prod

from benchmarks.harness import Bench, pavage
from benchmarks.suites.packings import PEER_SECONDS, Keys, expect, miniexact

COUNT_TARGET, FIND_TARGET = 0.25, 0.5  # of the peer's time and our start-up together
FIND_SECONDS, LOZENGE_SECONDS = 60, 20
LOZENGE_SIDE = 60
WORTH_TIMING = 1.0  # seconds of the peer's; a shorter count has no target


def triangles(pieces: object, **shape: object) -> Keys:
    return {"grid": "triangular", "shape": shape, "pieces": pieces}


def hexagons(pieces: object, **shape: object) -> Keys:
    return {"grid": "hexagonal", "shape": shape, "pieces": pieces}


def band(width: int, height: int, sums: range) -> object:
    """The triangles of a parallelogram that have x + y + z in `sums`."""
    return [cell for cell in product(range(width), range(height), (0, 1)) if sum(cell) in sums]


def without(keys: Keys, holes: object) -> Keys:
    return keys | {"holes": holes}


_TENYO_NOTCHES = [(0, 3, 1), (0, 4, 0), (5, 4, 1), (5, 5, 0)]
_TENYO_NOTCHES += [(6, 2, 1), (6, 3, 0), (6, 3, 1), (6, 4, 0)]
_HEART_NOTCH = [(5, 3, 1), (5, 4, 0), *_TENYO_NOTCHES[2:]]
_HEXAGON = triangles("hexiamonds", hexagon=[3, 4, 4])

COUNT = {  # with the published number of classes, and the order of the board's group
    "Hexiamonds in Tenyo's board": (without(_HEXAGON, _TENYO_NOTCHES), 4968, 2),
    "Hexiamonds in a heart": (without(_HEXAGON, _HEART_NOTCH), 4154, 2),
    "Hexiamonds in an irregular hexagon": (
        triangles("hexiamonds", cells=band(7, 8, range(2, 9))),
        5885,
        2,
    ),
    "Trihexes and tetrahexes in a hexagon": (
        hexagons({"polyforms": "3..4"}, hexagon=[4, 4, 4]),
        12290,
        12,
    ),
    "Polyhexes of 1 to 4 cells in a diamond ring": (
        without(
            hexagons({"polyforms": "1..4"}, parallelogram=[7, 7]),
            list(product(range(2, 5), repeat=2)),
        ),
        83837,
        4,
    ),
}
FIND = {
    "Heptiamonds in 4×21": triangles("heptiamonds", parallelogram=[4, 21]),
    "Heptiamonds in 6×14": triangles("heptiamonds", parallelogram=[6, 14]),
    "Heptiamonds in 7×12": triangles("heptiamonds", parallelogram=[7, 12]),
    "Pentahexes in 5×22": hexagons("pentahexes", parallelogram=[5, 22]),
    "Pentahexes in 10×11": hexagons("pentahexes", parallelogram=[10, 11]),
}
BEYOND = {
    "Heptiamonds in 3×28": triangles("heptiamonds", parallelogram=[3, 28]),
    "Octiamonds in 12×22": triangles("octiamonds", parallelogram=[12, 22]),
}


def _figures(ours: float, theirs: float, start: float) -> str:
    return f"{ours:.2f} s, peer {theirs:.2f} s + {start:.2f} s, ratio {ours / (theirs + start):.3f}"


def _counts(bench: Bench, start: float) -> None:
    for name, (keys, classes, symmetries) in COUNT.items():
        mine = bench.median(pavage("count", bench.spec("packing", **keys)))
        other = bench.median(miniexact(bench, "count", keys))
        for timing in (mine, other):
            expect(name, timing, f"{classes * symmetries} solutions")
        figures = _figures(mine.seconds, other.seconds, start)
        if other.seconds < WORTH_TIMING:
            bench.report(f"{name}, counted, miniexact", figures, None)
        else:
            met = mine.seconds <= COUNT_TARGET * (other.seconds + start)
            bench.report(f"{name}, counted, miniexact", f"{figures} (target {COUNT_TARGET})", met)


def _solve(bench: Bench, name: str, keys: Keys) -> float:
    """Our seconds."""
    path = bench.spec("packing", **keys)
    timing = bench.median(
        pavage("solve", path, "--seed", bench.seed, "--json"), timeout=FIND_SECONDS
    )
    expect(name, timing, '"solved"')
    return timing.seconds


def _findings(bench: Bench, start: float) -> None:
    """The peer is often lucky on one board, so the target is for the sum."""
    ours = theirs = 0.0
    for name, keys in FIND.items():
        seconds = _solve(bench, name, keys)
        other = bench.median(miniexact(bench, "solve", keys), timeout=PEER_SECONDS)
        expect(name, other, "solved")
        bench.report(f"  {name}", _figures(seconds, other.seconds, start), None)
        ours, theirs = ours + seconds, theirs + other.seconds
    starts = start * len(FIND)
    figures = f"{_figures(ours, theirs, starts)} (target {FIND_TARGET})"
    bench.report(
        "Those tilings in all, miniexact", figures, ours <= FIND_TARGET * (theirs + starts)
    )


def _lozenges(bench: Bench) -> None:
    sides = range(LOZENGE_SIDE)
    sums = [i + j + 1 for i, j in product(sides, sides)]
    tilings = prod(total + LOZENGE_SIDE for total in sums) // prod(sums)  # MacMahon's formula
    path = bench.spec("lozenges", **triangles("lozenge", hexagon=[LOZENGE_SIDE] * 3))
    for task, text in (("count", str(tilings)), ("sample", '"lozenge"')):
        name = f"Lozenges in a hexagon of side {LOZENGE_SIDE}, {task}"
        timing = bench.median(pavage(task, path, "--json"), timeout=10 * LOZENGE_SECONDS)
        expect(name, timing, text)
        figures = f"{timing.seconds:.2f} s (target {LOZENGE_SECONDS} s)"
        bench.report(name, figures, timing.seconds <= LOZENGE_SECONDS)


def run(bench: Bench) -> None:
    start = bench.median(pavage("count", "soma-cube")).seconds
    _counts(bench, start)
    _findings(bench, start)
    for name, keys in BEYOND.items():
        seconds = _solve(bench, name, keys)
        bench.report(name, f"{seconds:.2f} s (target {FIND_SECONDS} s)", seconds < FIND_SECONDS)
    _lozenges(bench)
