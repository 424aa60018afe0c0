"""The methods of "Dominos sur grilles trouées", against brute force and the paper's examples."""

import random
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings

import pavage
from brute import Brute, all_tilings, as_cells
from conftest import ROOT
from pavage.backends.base import Run
from pavage.errors import Unsupported
from pavage.questions.solve import run_search, solve
from strategies import problems

METHODS = ["backtrack", "gauss", "frames", "extensive"]


def run(backend, seed=None, shuffle=False, **keys):
    """In this process, since there are thousands of these."""
    return solve(pavage.Spec(keys), Run(backend, seed=seed, shuffle=shuffle))


def colours(side):
    cells = list(product(range(1, side + 1), repeat=2))
    return [[cell for cell in cells if sum(cell) % 2 == colour] for colour in (0, 1)]


def random_holes(side, pairs, rng):
    return [cell for colour in colours(side) for cell in rng.sample(colour, pairs)]


def assert_tiles(result, side, holes):
    dominoes = [tile["cells"] for tile in result.tiles]
    assert all(abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1 for a, b in dominoes)
    cells = sorted([*(tuple(cell) for domino in dominoes for cell in domino), *holes])
    assert cells == list(product(range(1, side + 1), repeat=2))


@pytest.mark.parametrize("backend", ["frames", "extensive"])
@pytest.mark.parametrize("side", [2, 4, 6, 8])
def test_constructions_tile_every_pair_of_opposite_holes(backend, side):
    for holes in [(), *product(*colours(side))]:
        assert_tiles(run(backend, shape=[side, side], holes=holes), side, holes)


@pytest.mark.parametrize("backend", ["frames", "extensive"])
def test_constructions_tile_samples_of_100x100(backend):
    rng = random.Random(1)
    for _ in range(20):
        holes = random_holes(100, 1, rng)
        assert_tiles(run(backend, shape="100x100", holes=holes), 100, holes)


def test_the_methods_load_no_solver_and_no_matching():
    code = f"""
import sys
from pavage import Spec
from pavage.backends.base import Run
from pavage.questions.solve import solve
for method in {METHODS}:
    assert solve(Spec(shape="6x6", holes="a1 d5"), Run(method)).status == "solved"
print(*sys.modules)"""
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {
        "pysat",
        "highspy",
        "pulp",
        "ortools",
        "pavage.backends.methods.matching.backend",
    } & set(loaded)


def test_frames_tiles_many_pairs_or_says_unknown():
    rng, statuses = random.Random(2), []
    for _ in range(60):
        holes = random_holes(6, 3, rng)
        result = run("frames", shape="6x6", holes=holes)
        statuses.append((result.status, bool(all_tilings({"shape": [6, 6], "holes": holes}))))
        if result.status == "solved":
            assert_tiles(result, 6, holes)
    assert set(statuses) <= {("solved", True), ("unknown", True), ("unknown", False)}
    assert ("unknown", False) in statuses
    assert statuses.count(("solved", True)) > 10 * statuses.count(("unknown", True))
    holes = random_holes(100, 30, rng)
    assert_tiles(run("frames", shape="100x100", holes=holes), 100, holes)


def test_frames_injects_outwards_from_a_crowded_centre():
    holes = [(4, 4), (5, 5), (1, 2), (8, 7)]  # they isolate both other cells of the central frame
    assert_tiles(run("frames", shape="8x8", holes=holes), 8, holes)


@pytest.mark.parametrize("backend", ["frames", "extensive"])
def test_a_construction_never_says_impossible(backend, cli):
    done = cli("solve", "mutilated-chessboard", "--backend", backend, "--json", status=3)
    assert done.json["status"] == "unknown"
    assert "colours" in done.json["reason"]


@pytest.mark.parametrize("backend", ["backtrack", "backtrack:bare", "gauss"])
@settings(max_examples=150)
@given(keys=problems(cells=24, pieces=False, rules=False))
@pytest.mark.slow
def test_searches_match_brute_force(backend, keys):
    if backend != "gauss":
        keys["topology"] = "plane"
        flat = [sorted(map(list, placement.cells)) for placement in Brute(keys).placements()]
        for key in {"given", "forbid"} & set(keys):
            keys[key] = [tile for tile in keys[key] if tile in flat]
    tilings = all_tilings(keys)
    for shuffle in (False, True):
        result = run(backend, seed=3, shuffle=shuffle, **keys)
        assert result.status == ("solved" if tilings else "impossible")
        assert not tilings or as_cells(result.tiles) in tilings


@pytest.mark.parametrize("backend", ["backtrack", "gauss"])
def test_searches_match_a_sat_solver_on_larger_boards(backend):
    rng, seen = random.Random(4), set()
    boards = [{"shape": "8x8", "holes": random_holes(8, 5, rng)} for _ in range(60)]
    for keys in [*boards, {"shape": "2x3x4"}, {"shape": "3x3x3", "holes": [[2, 2, 2]]}]:
        seen.add(status := run(backend, **keys).status)
        assert status == run("pysat", **keys).status
    assert seen == {"solved", "impossible"}


def test_pruning_shrinks_the_tree():
    rng = random.Random(5)
    specs = [pavage.Spec(shape="6x6", holes=random_holes(6, 3, rng)) for _ in range(20)]
    pruned, bare = (
        sum(run_search(spec, Run(backend)).counters["nodes"] for spec in specs)
        for backend in ("backtrack", "backtrack:bare")
    )
    assert 2 * pruned < bare


@pytest.mark.parametrize(
    ("backend", "keys"),
    [
        ("backtrack:bare", {"shape": "20x20", "holes": "a2 b1 s1 q1"}),
        ("gauss", {"shape": "15x15", "topology": "torus"}),
    ],
)
def test_a_search_that_runs_out_of_time_is_unknown(backend, keys):
    assert solve(pavage.Spec(keys), Run(backend, time_limit=0.5)).status == "unknown"


@pytest.mark.parametrize("backend", METHODS)
@pytest.mark.parametrize(
    "keys",
    [
        {"fault_free": True},
        {"tatami": True},
        {"cover": "most"},
        {"pieces": "L-tromino"},
        {"goals": {"minimize": "faults"}},
    ],
)
def test_other_rules_are_refused_by_name(backend, keys):
    with pytest.raises(Unsupported, match=f"`{next(iter(keys))}"):
        run(backend, shape="6x6", **keys)


@pytest.mark.parametrize(
    ("backend", "keys", "name"),
    [
        ("backtrack", {"shape": "4x4", "topology": "torus"}, "topology"),
        ("frames", {"shape": "4x4", "topology": "mobius"}, "topology"),
        ("frames", {"shape": "5x5", "holes": "a1"}, "shape"),
        ("extensive", {"shape": "4x6"}, "shape"),
        ("extensive", {"shape": "4x4", "holes": "a1 a2 a3 a4"}, "holes"),
        ("gauss", {"shape": "1000x1000"}, "1,600 cells"),
    ],
)
def test_other_boards_are_refused_by_name(backend, keys, name):
    with pytest.raises(Unsupported, match=name):
        run(backend, **keys)


def test_the_hypothesis_falls():
    """The study's counterexample is confirmed in fractions, by code that shares nothing with it."""
    text = subprocess.check_output([sys.executable, ROOT / "studies/hypothesis.py"], text=True)
    counts = {line[:22].strip(): line[22:].split()[:3] for line in text.splitlines()}
    assert [counts[f"{area} cells"][2] for area in (2, 4, 6, 8)] == ["0", "0", "0", "1"]
    assert counts["4×4, 2 holes"] == ["64", "64", "0"]  # Gomory's theorem
    assert "{shape: 3x4, holes: [[1, 1], [1, 4], [3, 1], [3, 4]]}\nhas 2 on the right" in text

    assert all_tilings({"shape": [3, 4], "holes": [[1, 1], [1, 4], [3, 1], [3, 4]]})
    dominoes = ["12", "14", "25", "34", "45", "56", "47", "58", "78"]
    rows = [[Fraction(cell in domino) for domino in dominoes] + [1] for cell in "12345678"]
    rows, reduced = [*rows, [Fraction(1)] * 9 + [4]], []
    for column in range(10):
        if pivot := next((row for row in rows if row[column]), None):
            pivot = [entry / pivot[column] for entry in pivot]
            for row in (*rows, *reduced):
                row[:] = [a - row[column] * b for a, b in zip(row, pivot, strict=True)]
            reduced.append(pivot)
    assert 2 in [row[-1] for row in reduced]
