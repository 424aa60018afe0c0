"""Making new puzzles: ten different ones of each kind, which `batch` then shows to be unique."""

from __future__ import annotations

import json
from typing import Any

from benchmarks.harness import Bench, pavage

NUMBER, TARGET_SECONDS = 10, 30

LITS = {
    "pieces": [f"{letter}-tetromino" for letter in "LITS"],
    "cover": "any",
    "confined": True,
    "apart": {"by": "edges", "only": "same-piece"},
    "connected": "covered",
    "constraints": [
        {"tiles": "all", "each": "region", "exactly": 1},
        {"cells": "covered", "each": "2x2", "max": 3},
    ],
}
NORINORI = {
    "cover": "any",
    "apart": "edges",
    "constraints": [{"cells": "covered", "each": "region", "exactly": 2}],
}
SHIKAKU = {"pieces": "rectangles", "clues": {"mean": "area", "per_tile": 1}}


def ten_puzzles(bench: Bench, name: str, keys: dict[str, Any], clues: str) -> float:
    """Returns the seconds that they took."""
    spec, file = bench.spec(name, shape="10x10", **keys), bench.folder / f"new-{name}.jsonl"
    options = ("--clues", clues, "--number", NUMBER, "--seed", bench.seed, "-o", file)
    seconds = bench.run(pavage("generate", spec, *options)).seconds
    puzzles = [json.loads(line)["spec"] for line in file.read_text().splitlines()]
    different = {json.dumps(puzzle | {"name": None}) for puzzle in puzzles}
    check = pavage("batch", file, "--task", "solve", "--unique", "--out", bench.folder / name)
    if len(different) != NUMBER or f"{NUMBER} unique" not in bench.run(check).output:
        raise SystemExit(f"there are not {NUMBER} different {name} puzzles with one solution each")
    return seconds


def run(bench: Bench) -> None:
    for name, keys in (("LITS", LITS), ("Norinori", NORINORI)):
        seconds = ten_puzzles(bench, name, keys, "regions")
        figures = f"{seconds:.1f} s (target {TARGET_SECONDS})"
        bench.report(f"{NUMBER} new 10×10 {name}", figures, seconds <= TARGET_SECONDS)
    seconds = ten_puzzles(bench, "Shikaku", SHIKAKU, "cells")
    bench.report(f"{NUMBER} new 10×10 Shikaku", f"{seconds:.1f} s", None)
