"""`auto` against every other backend: on one core in all, and on two cores problem by problem."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterator
from random import Random
from typing import Any

from benchmarks.best_backend import Margin, against_the_best
from benchmarks.harness import ROOT, Bench, pavage
from pavage import Spec
from pavage.api.study_parts import read_problems
from pavage.scheduling.registry import BUILT_IN

GENERAL = ("pysat", "highs", "pulp", "cpsat")
SPECIAL = tuple(name for name in BUILT_IN if name not in (*GENERAL, "cmd"))
EACH = 4  # problems from each study
LIMIT = 2.0  # seconds; an unsolved problem is charged this much
TARGET = 0.5

POLYOMINO_PROBLEMS = 30
TIMES_THE_BEST = 2.0  # `auto` may take this many times the best single method, plus start-up
TETROMINOES = [f"{letter}-tetromino" for letter in "ILTS"]
PENTOMINOES = [f"{letter}-pentomino" for letter in "FILNPTUVWXYZ"]

Keys = dict[str, Any]


def _shuffled_puzzle(double: int, random: Random) -> list[list[int]]:
    """The set, laid at random on a tiling that random flips have stirred."""
    rows, columns = double + 1, double + 2
    cells = [(r, c) for r in range(rows) for c in range(columns)]
    mate = {(r, c): (r ^ 1, c) if columns % 2 else (r, c ^ 1) for r, c in cells}
    for _ in range(50 * len(cells)):
        r, c = random.randrange(rows - 1), random.randrange(columns - 1)
        first, *sides, last = (r, c), (r + 1, c), (r, c + 1), (r + 1, c + 1)
        if {mate[first], mate[last]} == set(sides):
            one, other = mate[last], mate[first]
            mate |= {first: one, one: first, last: other, other: last}
    dominoes = [random.sample((a, b), 2) for a in range(rows) for b in range(a + 1)]
    random.shuffle(dominoes)
    number = {}
    for cell in cells:
        if cell not in number:
            number[cell], number[mate[cell]] = dominoes.pop()
    return [[number[r, c] for c in range(columns)] for r in range(rows)]


def _one_of_each(random: Random) -> Iterator[Keys]:
    """Sizes span those of specs/comparisons, evenly on a logarithmic scale."""

    def side(least: int, most: int) -> int:
        return round(least * (most / least) ** random.random())

    even = 2 * side(3, 40)
    yield {"name": "mutilated", "shape": [even, even], "holes": [[1, 1], [-1, -1]]}
    yield {"name": "odd tori", "shape": [side(3, 31) | 1, side(3, 31) | 1], "topology": "torus"}
    yield {
        "name": "fault-free",
        "shape": [side(4, 60), 2 * side(2, 30)],
        "topology": random.choice(["plane", "cylinder", "torus", "mobius"]),
        "fault_free": True,
    }
    holes = {"random": 2 * side(1, 20), "seed": random.randrange(10**6), "balanced": True}
    yield {"name": "random holes", "sweep": {"size": 2 * side(5, 40), "holes": holes}}
    yield {"name": "dominosa", "numbers": _shuffled_puzzle(side(6, 30), random)}
    even_spread = {"frequency": {"all": {"min": 3, "max": 4}}}
    goals = [even_spread, even_spread | {"unique": True}, {"frequency": {"doubles": 1}}]
    goals += [{"maximize": "0-0"}, {"maximize": "0-1"}, {"minimize": "spread"}]
    yield {"name": "goals", "set": f"double-{side(3, 6)}", "goals": random.choice(goals)}


def _rectangle(random: Random, least: int, most: int, multiple: int) -> list[int]:
    while True:
        sides = sorted(random.randint(least, most) for _ in range(2))
        if sides[0] * sides[1] % multiple == 0:
            return sides


def _holes(random: Random, sides: list[int], number: int) -> list[list[int]]:
    cells = random.sample(range(sides[0] * sides[1]), number)
    return [[cell // sides[1] + 1, cell % sides[1] + 1] for cell in cells]


def _one_of_each_kind(random: Random) -> Iterator[Keys]:
    """Polyomino problems as people set them, whose areas never rule them out."""
    yield {"shape": _rectangle(random, 6, 16, 4), "pieces": random.choice(TETROMINOES[:3])}
    rectifiable = random.choice("LPYY") + "-pentomino"
    yield {"shape": _rectangle(random, 7, 20, 5), "pieces": rectifiable}
    yield {"shape": (sides := [8, 8]), "holes": _holes(random, sides, 4), "pieces": "pentominoes"}
    two = [{"piece": name} for name in random.sample(PENTOMINOES, random.randint(2, 3))]
    yield {"shape": _rectangle(random, 8, 18, 5), "pieces": two}
    sides = _rectangle(random, 8, 24, 1)
    holes = _holes(random, sides, sides[0] * sides[1] % 3 + 3)
    yield {"shape": sides, "holes": holes, "pieces": random.choice(["L-tromino", "1x3"])}
    piece = random.choice(TETROMINOES + PENTOMINOES)
    yield {"shape": _rectangle(random, 6, 11, 1), "pieces": piece, "cover": "most"}
    sides = _rectangle(random, 8, 16, 4)
    some = random.randint(1, sides[0] * sides[1] // 8)
    counted, free = random.sample(TETROMINOES, 2)
    yield {"shape": sides, "pieces": [{"piece": counted, "count": some}, {"piece": free}]}
    box = [random.randint(2, 4), random.randint(3, 6), 5]
    yield {"shape": box, "pieces": random.choice(PENTOMINOES)}
    glued = random.choice(["cylinder", "torus", "mobius"])
    piece = random.choice(PENTOMINOES)
    yield {"shape": _rectangle(random, 5, 12, 5), "pieces": piece, "topology": glued}
    piece, area = random.choice([("L-tromino", 3), ("1x3", 3), ("L-tetromino", 8)])
    yield {"shape": _rectangle(random, 5, 14, area), "pieces": piece, "fault_free": True}


def polyomino_problems(seed: int) -> list[Spec]:
    random, problems = Random(seed), list[Spec]()
    while len(problems) < POLYOMINO_PROBLEMS:
        problems += map(Spec, _one_of_each_kind(random))
    return problems[:POLYOMINO_PROBLEMS]


def _comparison_problems() -> list[Spec]:
    return [member.spec() for member in read_problems([ROOT / "specs" / "comparisons"])]


def _problem_by_problem(bench: Bench) -> None:
    start_up = bench.median(pavage("solve", bench.spec("small", shape=[2, 2]))).seconds
    groups = {
        "specs/comparisons": _comparison_problems(),
        "fresh polyomino problems": polyomino_problems(bench.seed),
    }
    for name, problems in groups.items():
        against_the_best(bench, name, problems, Margin(TIMES_THE_BEST, start_up))


def run(bench: Bench) -> None:
    bench.run(pavage("compile"))
    _problem_by_problem(bench)
    _mix_on_one_core(bench)


def _compared(
    bench: Bench, name: str, problems: list[Keys], backends: tuple[str, ...]
) -> dict[str, dict[int, float]]:
    """For each backend, its seconds on the problems that it solved, by their index."""
    (bench.folder / f"{name}.yaml").write_text("\n---\n".join(map(json.dumps, problems)))
    options = ("--backends", ",".join(backends), "--time-limit", LIMIT)
    bench.run(pavage("compare", f"{name}.yaml", "--out", name, *options))
    seconds: dict[str, dict[int, float]] = {backend: {} for backend in backends}
    with (bench.folder / name / "results.csv").open(encoding="utf-8-sig") as table:
        for row in csv.DictReader(table):
            if row["outcome"] == "solved":
                seconds[row["entrant"]][int(row["problem"]) - 1] = float(row["seconds"])
    return seconds


def _mix_on_one_core(bench: Bench) -> None:
    random = Random(bench.seed)
    problems = [keys for _ in range(EACH) for keys in _one_of_each(random)]
    seconds = _compared(bench, "mix", problems, ("auto", *GENERAL))
    unsolved = [index for index in range(len(problems)) if index not in seconds["auto"]]
    solvable = set().union(*seconds.values())
    if unsolved:  # only there could a special method show `auto` up
        special = _compared(bench, "unsolved", [problems[index] for index in unsolved], SPECIAL)
        solvable |= {unsolved[index] for solved in special.values() for index in solved}

    def total(entrant: str) -> float:
        return sum(seconds[entrant].values()) + LIMIT * (len(problems) - len(seconds[entrant]))

    for entrant in ("auto", *GENERAL):
        solved = f"{len(seconds[entrant])} of {len(problems)} solved, {total(entrant):.2f} s"
        bench.report(entrant, solved, None)
    missed = [index for index in unsolved if index in solvable]
    listed = "".join(f"\n     {json.dumps(problems[index])[:200]}" for index in missed)
    bench.report("solved by another backend but not by auto", f"{len(missed)}{listed}", not missed)
    best = min(GENERAL, key=total)
    ratio = total("auto") / total(best)
    bench.report(f"auto against {best}", f"ratio {ratio:.3f} (target {TARGET})", ratio <= TARGET)
