"""Boards far larger than their pieces: each is solved in time, and so is one ten times as large."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.harness import Bench, pavage

Keys = dict[str, Any]

TIME_LIMIT, MEMORY = 15, 2 * 2**30
MOST_GROWTH = 12  # of the time, for ten times the cells
NOTCHED_SQUARES = (  # heptominoes, each within 3×3
    "###\n##.\n##.",
    "###\n##.\n.##",
    ".##\n###\n##.",
    "##.\n###\n##.",
    "###\n#..\n###",
    "###\n.#.\n###",
)


def copies_of(*pieces: str, **keys: Any) -> Callable[[int, int], Keys]:
    stock = [{"piece": piece, "count": "any"} for piece in pieces]
    return lambda *size: {"shape": size, "pieces": stock, **keys}


def loose(rows: int, columns: int) -> Keys:
    """As many tiles as there are 3×3 squares."""
    share, extra = divmod(rows // 3 * (columns // 3), len(NOTCHED_SQUARES))
    stock = [{"piece": p, "count": share + (at < extra)} for at, p in enumerate(NOTCHED_SQUARES)]
    return {"shape": [rows, columns], "cover": "any", "pieces": stock}


def half_flat(rows: int, columns: int) -> Keys:
    flat = {"tiles": "horizontal", "exactly": rows * columns // 4}
    return {"shape": [rows, columns], "constraints": [flat]}


def half_flat_pieces(rows: int, columns: int) -> Keys:
    flat = {"piece": "1x2", "name": "flat", "rotate": False, "count": rows * columns // 4}
    upright = {"piece": "2x1", "name": "upright", "rotate": False, "count": "any"}
    return {"shape": [rows, columns], "pieces": [flat, upright]}


def half_flat_terms(rows: int, columns: int) -> Keys:
    starts = ((row, column) for row in range(1, rows + 1) for column in range(1, columns))
    terms = [{"tile": [[row, column], [row, column + 1]]} for row, column in starts]
    return {
        "shape": [rows, columns],
        "constraints": [{"terms": terms, "exactly": rows * columns // 4}],
    }


def counted_dominoes(rows: int, columns: int) -> Keys:
    return {"shape": [rows, columns], "pieces": [{"piece": "domino", "count": rows * columns // 2}]}


def fault_free_strip(rows: int, columns: int) -> Keys:
    holes = [[3, columns // 4], [3, 3 * columns // 4 + 1]]
    return {"shape": [rows, columns], "holes": holes, "fault_free": True}


def three_tetrominoes(rows: int, columns: int) -> Keys:
    fifth = rows * columns // 20
    counts = {"L-tetromino": 2 * fifth, "T-tetromino": 2 * fifth, "O-tetromino": fifth}
    return {
        "shape": [rows, columns],
        "pieces": [{"piece": p, "count": n} for p, n in counts.items()],
    }


def holed_trominoes(seed: int) -> Callable[[int, int], Keys]:
    """One hole for each 300 cells. They keep apart, so none walls in a cell."""

    def keys(rows: int, columns: int) -> Keys:
        places = 5 * np.argwhere(np.ones((rows // 5 - 1, columns // 5 - 1))) + 5
        holes = np.random.default_rng(seed).choice(places, rows * columns // 300, replace=False)
        return copies_of("L-tromino", holes=holes.tolist())(rows, columns)

    return keys


def run(bench: Bench) -> None:
    rectangles = (f"{short}x{long}" for short in range(1, 16) for long in range(short, 16))
    problems = [
        ("Y-pentominoes", copies_of("Y-pentomino"), (100, 100), (320, 315)),
        ("L-trominoes", copies_of("L-tromino"), (999, 1000), (3159, 3162)),
        ("A loose packing", loose, (42, 42), (132, 135)),
        ("50×50 blocks", copies_of("50x50"), (300, 300), (950, 950)),
        ("120 rectangles", copies_of(*rectangles), (30, 30), (95, 95)),
        ("Half the dominoes flat, as a count", half_flat, (100, 100), (316, 316)),
        ("Half the dominoes flat, as pieces", half_flat_pieces, (100, 100), (316, 316)),
        ("Half the dominoes flat, as terms", half_flat_terms, (100, 100), (316, 316)),
        ("Dominoes with a redundant count", counted_dominoes, (100, 100), (316, 316)),
        ("Fault-free with two holes", fault_free_strip, (5, 20_000), (5, 200_000)),
        ("Three tetrominoes with counts", three_tetrominoes, (100, 100), (320, 320)),
        ("L-trominoes round holes", holed_trominoes(bench.seed), (300, 300), (900, 1000)),
        ("Fault-free L-trominoes", copies_of("L-tromino", fault_free=True), (300, 300), (948, 950)),
    ]
    for name, keys, *sizes in problems:
        seconds = []
        for size in sizes:
            command = pavage(
                "solve", bench.spec("roomy", **keys(*size)), "--time-limit", TIME_LIMIT
            )
            peak = bench.run(command, watch=True).peak  # this also fills the cache of compiled code
            seconds.append(bench.run(command).seconds)
            figures = f"{seconds[-1]:.2f} s, {peak / 2**20:.0f} MB (target {MEMORY // 2**20})"
            met = seconds[-1] <= TIME_LIMIT and peak <= MEMORY
            if len(seconds) > 1:
                growth = seconds[1] / seconds[0]
                figures += f", {growth:.1f} times as long (target {MOST_GROWTH})"
                met &= growth <= MOST_GROWTH
            bench.report(f"{name}, {size[0]}×{size[1]}", figures, met)
            if len(seconds) == 1:
                bench.no_slower([command])
