"""The kernel's own tables for triangles, hexagons and graphs, beside brute force."""

import json
import os
import subprocess
from contextlib import suppress
from random import Random

import numpy as np
import pytest

import pavage
from brute_grids import as_cell, brute
from conftest import program
from pavage import CheckFailed, Run, Spec
from pavage.geometry import Board
from pavage.kernel import solution
from pavage.kernel.errors import Unreadable, Unverified
from pavage.kernel.fields import conform_spec
from pavage.kernel.recount import count_solutions
from pavage.kernel.rules import placements, read_problem
from pavage.questions.solve import prove
from random_grids import random_problem
from test_changed_fields import GONE, WORK, is_verified, other_values, places_in, seeds, with_value

GRIDS = ("triangular", "hexagonal", "graph")


def looks(problem, tiles):
    """For each tile: its piece's name, its cells as users write them, and their marks."""
    found = []
    for piece, cells, marks in zip(tiles.piece, tiles.cells, tiles.marks, strict=True):
        named = [as_cell(problem.grid.point(cell)) for cell in cells[cells >= 0]]
        shown = zip(named, map(chr, marks[marks >= 0]), strict=False)
        found.append((problem.pieces[piece].name, frozenset(named), frozenset(shown)))
    return found


@pytest.mark.parametrize("seed", seeds(12, 80))
@pytest.mark.parametrize("grid", GRIDS)
def test_the_rows_allow_just_the_solutions(grid, seed):
    keys, random = random_problem(grid, seed), Random(seed)
    truth, spec = brute(keys), Spec(keys)
    tilings = [
        frozenset((truth.name(t), t.cells, t.marks) for t in each) for each in truth.tilings()
    ]
    problem = read_problem(dict(spec))
    assert count_solutions(problem, None) == len(tilings)
    assert np.array_equal(placements(problem).keys, Board(spec).placements.keys)

    every = problem.every_placement
    tiles = looks(problem, every)
    for _ in range(10):
        laid = []
        for tile in random.sample(range(len(tiles)), len(tiles)):
            if random.random() < 0.9 and not any(tiles[tile][1] & tiles[t][1] for t in laid):
                laid.append(tile)
        try:
            passes = bool(solution.check(problem, every[np.array(laid, int)], None))
        except CheckFailed:
            passes = False
        assert passes == (frozenset(tiles[tile] for tile in laid) in tilings)


@pytest.mark.parametrize("seed", seeds(1, 10))
@pytest.mark.parametrize("grid", GRIDS)
def test_a_changed_spec_is_read_as_the_manual_says_or_not_at_all(grid, seed):
    def solutions(spec):
        conform_spec(spec)
        return count_solutions(read_problem(spec), None, work=WORK)

    saved = dict(Spec(random_problem(grid, seed)))
    for path, value in places_in(saved, Random(seed)):
        for changed in (with_value(saved, path, other) for other in other_values(value)):
            with suppress(Unreadable, Unverified, pavage.BadInput):
                assert solutions(changed) == solutions(dict(Spec(changed))), changed


@pytest.mark.parametrize("seed", seeds(2, 12))
@pytest.mark.parametrize("grid", GRIDS)
def test_a_result_is_verified_for_a_problem_with_fewer_rules_only_if_it_is_true(grid, seed):
    keys, kind = random_problem(grid, seed), [None, "drat", "frontier", "duals"][seed % 4]
    saved = prove(Spec(keys), Run(threads=1, unique=True, certificate=kind)).to_dict()
    saved.get("certificate", {}).pop("cnf", None)
    assert is_verified(saved)
    for key in sorted(keys.keys() - {"grid", "graph", "shape", "pieces", "regions"}):
        other = with_value(keys, [key], GONE)
        with suppress(pavage.BadInput):
            if is_verified(saved | {"spec": dict(Spec(other))}):
                best, value = brute(other).best()
                assert (saved["status"] == "impossible") == (not best), key
                assert saved.get("unique", len(best) == 1) == (len(best) == 1), key
                assert saved.get("objective", value) == value, key


@pytest.mark.slow
def test_32_bit_python_checks_these_boards(tmp_path):
    far = [[x + 10**9 - 1, y - 10**9, z] for x in range(2) for y in range(2) for z in range(2)]
    specs = [random_problem(grid, seed) for grid in GRIDS for seed in range(8)]
    specs += [{"grid": "triangular", "shape": {"cells": cells}} for cells in (far, far[1:-1])]
    results = [ask(spec, threads=1) for spec in specs for ask in (pavage.prove, pavage.count)]
    (tmp_path / "all.jsonl").write_text("".join(f"{result.to_json()}\n" for result in results))
    assert pavage.bundle(tmp_path / "all.jsonl", tmp_path / "referee")
    # Debian's 32-bit NumPy 1.24 divides wrongly when it uses these instructions.
    settings = os.environ | {"NPY_DISABLE_CPU_FEATURES": "AVX2 AVX512F AVX512_SKX"}
    command = [program("python3-32"), tmp_path / "referee" / "check.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=settings)
    assert done.stdout.endswith("\nVerified.\n"), done.stderr + done.stdout[-2_000:]

    off_the_board = {"shape": "1x3", "holes": [[2**32 + 1, 1]]}
    (tmp_path / "far.json").write_text(
        json.dumps({"spec": off_the_board, "status": "solved", "count": "1"})
    )
    done = subprocess.run([*command, tmp_path / "far.json"], capture_output=True, env=settings)
    assert done.returncode == 2 and b"cells of the board" in done.stderr
