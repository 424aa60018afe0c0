"""Published LITS, Norinori, Battleships and Shikaku, solved and shown unique, against noqx.

The puzzles and the peer are not part of Pavage, so these variables must say where they are.

    PUZZLEKIT_DATA    the folder with puzzlekit-dataset's LITS.json, Norinori.json and so on
    NOQX              a checkout of noqx
    NOQX_PYTHON       a Python that has clingo; by default this one
    PUBLISHED_SAMPLE  how many of each kind to draw by the seed; by default all

The sums are over the sample. The limit for single puzzles also holds for the largest of each kind.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import yaml

from benchmarks.harness import ROOT, Bench, Command, pavage, peer

KINDS = ("LITS", "Norinori", "Battleship", "Shikaku")
SHARE_OF_PEER = 0.5  # the most time that we may take in all
TIMES_PEER, SPARE_SECONDS = 2, 0.5  # and on any one puzzle
LARGEST = 3
HOLE = "@"  # noqx has no LITS with holes


class Puzzle(NamedTuple):
    name: str
    problem: str
    solution: str

    @property
    def cells(self) -> int:
        rows, columns = map(int, self.problem.split()[:2])
        return rows * columns


def _last_grid(text: str) -> list[str]:
    """The text begins with the numbers of rows and columns, and may end with a remark."""
    rows, columns = map(int, text.split()[:2])
    return [line for line in text.splitlines() if len(line.split()) == columns][-rows:]


def _read(file: Path) -> list[Puzzle]:
    """Those that come with no solution are left out: most of them misstate their size."""
    entries = json.loads(file.read_text())["data"].items()
    puzzles = (Puzzle(name, entry["problem"], entry["solution"]) for name, entry in entries)
    return [puzzle for puzzle in puzzles if puzzle.solution and HOLE not in puzzle.problem]


def _keys(kind: str, puzzle: Puzzle) -> dict[str, Any]:
    """A text that has just one grid is pasted whole, with its line of sizes."""
    has_one_grid = kind in ("LITS", "Shikaku")
    picture = puzzle.problem if has_one_grid else "\n".join(_last_grid(puzzle.problem))
    if kind == "Shikaku":
        return {
            "pieces": "rectangles",
            "clues": {"picture": picture, "mean": "area", "per_tile": 1},
        }
    if kind == "Battleship":
        header, *counts = (list(map(int, line.split())) for line in puzzle.problem.splitlines()[:3])
        fleet = enumerate(header[2:], 1)
        return {
            "pieces": [{"piece": f"1x{size}", "count": count} for size, count in fleet if count],
            "cover": "any",
            "apart": "corners",
            "clues": {"picture": picture, "mean": "part"},
            "constraints": [
                {"cells": "covered", "each": each, "exactly": line}
                for each, line in zip(("column", "row"), counts, strict=True)
            ],
        }
    example = yaml.safe_load((ROOT / "specs" / "rules" / f"{kind.lower()}.yaml").read_text())
    return {**example, "regions": picture}


def _is_published(kind: str, puzzle: Puzzle, result: dict[str, Any]) -> bool:
    """Whether our tiles are the published rectangles, or cover the published cells."""
    published = defaultdict(set)
    for row, line in enumerate(_last_grid(puzzle.solution), 1):
        for column, word in enumerate(line.split(), 1):
            published[word].add((row, column))
    published.pop("-", None)
    ours = [set(map(tuple, tile["cells"])) for tile in result.get("tiles", ())]
    if kind == "Shikaku":
        return sorted(map(sorted, ours)) == sorted(map(sorted, published.values()))
    return set().union(*ours) == set().union(*published.values())


def _noqx(bench: Bench, kind: str, puzzles: list[Puzzle]) -> Command:
    file = bench.folder / "for-noqx.jsonl"
    file.write_text("".join(json.dumps(puzzle.problem) + "\n" for puzzle in puzzles))
    _, *script = peer("published_noqx.py", Path(os.environ["NOQX"]).resolve(), kind, file)
    return [os.environ.get("NOQX_PYTHON", sys.executable), *script]


def _report_sums(bench: Bench, work: str, ours: float, theirs: float) -> None:
    figures = f"{ours:.2f} s, noqx {theirs:.2f} s, ratio {ours / theirs:.2f}"
    bench.report(work, f"{figures} (target {SHARE_OF_PEER})", ours <= SHARE_OF_PEER * theirs)


def all_in_one_process(bench: Bench, kind: str, puzzles: list[Puzzle]) -> None:
    file, folder = bench.folder / f"{kind}.jsonl", bench.folder / "published"
    file.write_text("".join(json.dumps(_keys(kind, puzzle)) + "\n" for puzzle in puzzles))
    batch = pavage("batch", file, "--task", "solve", "--unique", "--jobs", 1, "--out", folder)
    ours = bench.median(batch, before=lambda: shutil.rmtree(folder, ignore_errors=True))
    theirs = bench.median(_noqx(bench, kind, puzzles))
    _report_sums(bench, f"{len(puzzles)} {kind}, in one process", ours.seconds, theirs.seconds)
    if unfinished := theirs.output.count("unfinished"):
        bench.report("  given up by noqx at its own time limit", str(unfinished), None)

    results = map(json.loads, (folder / "results.jsonl").read_text().splitlines())
    in_order = sorted(results, key=lambda result: result["job"])
    differing = []
    for puzzle, result, verdict in zip(puzzles, in_order, theirs.output.splitlines(), strict=True):
        own = {True: "unique", False: "several"}.get(result.get("unique"), result["status"])
        agrees = verdict in (own, "unfinished")
        if not agrees or (own == "unique" and not _is_published(kind, puzzle, result)):
            differing.append(puzzle.name)
    work = "  verdicts unlike noqx's, or unique solutions unlike the published ones"
    bench.report(work, ", ".join(differing) or "none", not differing)


def one_process_each(bench: Bench, kind: str, sample: list[Puzzle], largest: list[Puzzle]) -> None:
    seconds = {}
    for puzzle in dict.fromkeys(sample + largest):
        ours = bench.run(pavage("solve", bench.spec("puzzle", **_keys(kind, puzzle)), "--unique"))
        seconds[puzzle] = (ours.seconds, bench.run(_noqx(bench, kind, [puzzle])).seconds)
    sums = (sum(side) for side in zip(*map(seconds.__getitem__, sample), strict=True))
    _report_sums(bench, "  the same, in one process each", *sums)

    margins = {p: TIMES_PEER * noqx + SPARE_SECONDS - own for p, (own, noqx) in seconds.items()}
    worst = min(margins, key=margins.__getitem__)
    figures = "{} took {:.2f} s, noqx {:.2f} s".format(worst.name, *seconds[worst])
    work = f"  the nearest to {TIMES_PEER} times noqx plus {SPARE_SECONDS} s"
    bench.report(work, figures, margins[worst] >= 0)


def run(bench: Bench) -> None:
    if not (os.environ.get("PUZZLEKIT_DATA") and os.environ.get("NOQX")):
        bench.report("Published puzzles", "skipped, since PUZZLEKIT_DATA or NOQX is not set", None)
        return
    for kind in KINDS:
        puzzles = _read(Path(os.environ["PUZZLEKIT_DATA"], f"{kind}.json"))
        number = min(int(os.environ.get("PUBLISHED_SAMPLE", len(puzzles))), len(puzzles))
        sample = Random(bench.seed).sample(puzzles, number)
        largest = sorted(puzzles, key=lambda puzzle: puzzle.cells)[-LARGEST:]
        all_in_one_process(bench, kind, sample)
        one_process_each(bench, kind, sample, largest)
