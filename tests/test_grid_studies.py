"""Batches, comparisons, exports and split problems on lattices and graphs."""

import csv
import json
import subprocess
import sys
from itertools import combinations

import highspy
import pytest
from pysat.formula import CNF
from pysat.solvers import Minisat22

import pavage
from conftest import program
from pavage.errors import BadInput

LOZENGES = {"grid": "triangular", "shape": {"hexagon": [2, 2, 2]}}  # MacMahon: 20 tilings
HEXAGONS = {"grid": "hexagonal", "shape": {"parallelogram": [4, 3]}, "topology": "cylinder"}
EDGES = [["a", "b"], ["b", "c"], ["c", 0], [0, 2], [2, "a"], ["a", "c"], [2, "x, y"], [0, "x, y"]]
GRAPH = {"graph": {"edges": EDGES}}
# Conway and Lagarias: no triangle has a tiling by bones.
BONES = {"grid": "hexagonal", "shape": {"triangle": 8}, "pieces": "bone"}


def triangle(side):
    """The cells of a triangle of triangles, and the pairs of them that share a side."""
    cells = [(x, y, z) for x in range(side) for y in range(side) for z in (0, 1)]
    cells = [cell for cell in cells if sum(cell) < side]
    ups = [(x, y) for x, y, z in cells if z == 0]
    pairs = [((x, y, 0), (x - a, y - b, 1)) for x, y in ups for a, b in ((0, 0), (1, 0), (0, 1))]
    return cells, pairs


def matchings(cells, pairs):
    left = set(cells)
    if not left:
        return 1
    first = next(iter(left))
    fitting = (pair for pair in pairs if first in pair and left.issuperset(pair))
    return sum(matchings(left - set(pair), pairs) for pair in fitting)


def table(folder):
    with open(folder / "results.csv", newline="") as file:
        return list(csv.DictReader(file))


def test_balanced_holes_in_a_triangle_are_counted_as_by_brute_force(tmp_path):
    keys = {"grid": "triangular", "shape": {"triangle": 3}}
    sweep = keys | {"sweep": {"holes": {"every": 3, "balanced": True}}}
    study, (cells, pairs) = pavage.batch(sweep, tmp_path, task="count", jobs=1), triangle(3)
    found = {frozenset(map(tuple, result.sweep["holes"])): int(result.count) for result in study}
    upward = combinations([cell for cell in cells if cell[2] == 0], 3)
    assert found == {frozenset(gone): matchings(set(cells) - set(gone), pairs) for gone in upward}
    rows = table(tmp_path)
    assert {frozenset(map(tuple, json.loads(row["holes"]))) for row in rows} == found.keys()
    assert all(row["shape"].startswith("triangular") for row in rows)
    assert pavage.verify(tmp_path)


def test_holes_up_to_symmetry_on_a_lattice():
    sweep = pavage.Spec(LOZENGES, sweep={"holes": {"every": 1, "up_to_symmetry": True}})
    assert len(sweep) == 3  # the 24 triangles lie in orbits of 6, 6 and 12


@pytest.mark.parametrize("keys", [HEXAGONS, GRAPH])
def test_balanced_holes_need_two_colours(keys, tmp_path):
    with pytest.raises(BadInput, match="`balanced`"):
        pavage.batch(keys | {"sweep": {"holes": {"every": 2, "balanced": True}}}, tmp_path)


def test_a_batch_over_a_graphs_vertices_resumes_and_verifies(tmp_path):
    sweep = GRAPH | {"holes": ["b"], "sweep": {"holes": {"every": 1}}}
    vertices = {"a", "c", 0, 2, "x, y"}
    expected = {v: "solved" if matchings(vertices - {v}, EDGES) else "impossible" for v in vertices}
    pavage.batch(sweep, tmp_path, jobs=1)
    lines = (tmp_path / "results.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "results.jsonl").write_bytes(b"".join(lines[:3]))
    study = pavage.batch(sweep, tmp_path, jobs=1)
    assert (tmp_path / "results.jsonl").read_bytes().startswith(b"".join(lines[:3]))
    assert {result.sweep["holes"][0]: result.status for result in study} == expected
    assert not study.messages and not study.charts and pavage.verify(tmp_path)


def test_counting_methods_are_compared_on_each_grid(tmp_path):
    specs, backends = [LOZENGES, GRAPH], ["transfer", "exact-cover"]
    study = pavage.compare(specs, tmp_path, task="count", backends=backends, repeats=1, jobs=1)
    in_graph = matchings({end for edge in EDGES for end in edge}, EDGES)
    assert [int(result.count) for result in study] == [20, 20, in_graph, in_graph]
    page = study.report.read_text()
    assert "triangular hexagon 2 2 2" in page and "graph of order 6" in page
    assert pavage.verify(tmp_path)


def solve_file(path):
    """Leaves an outside solver's answer beside the file."""
    if path.suffix == ".cnf":
        with Minisat22(bootstrap_with=CNF(from_file=str(path))) as solver:
            assert solver.solve()
            true = [literal for literal in solver.get_model() if literal > 0]
        text = f"s SATISFIABLE\nv {' '.join(map(str, true))} 0\n"
    elif path.suffix in (".lp", ".mps"):
        solver = highspy.Highs()
        solver.silent()
        solver.readModel(str(path))
        solver.run()
        solver.writeSolution(str(path.with_suffix(".answer")), 0)
        return
    else:
        text = subprocess.run([program("clasp"), path], capture_output=True, text=True).stdout
    path.with_suffix(".answer").write_text(text)


@pytest.mark.parametrize("suffix", [".cnf", ".wcnf", ".opb", ".lp", ".mps"])
@pytest.mark.parametrize("keys", [LOZENGES, HEXAGONS, GRAPH], ids=["triangles", "hexes", "graph"])
def test_an_export_names_users_cells_and_its_answer_is_read_back(keys, suffix, tmp_path):
    meanings = json.loads(pavage.export(keys, file := tmp_path / f"board{suffix}").read_text())
    solve_file(file)
    result = pavage.decode(keys, file.with_suffix(".answer"))
    assert result.status == "solved" and pavage.verify(result)
    assert all({"tile": tile} in meanings.values() for tile in result.tiles)


def test_an_export_names_a_graphs_empty_vertices(tmp_path):
    meanings = json.loads(pavage.export(GRAPH | {"cover": "most"}, tmp_path / "a.lp").read_text())
    tiles = [each["tile"]["cells"] for each in meanings.values() if "tile" in each]
    empty = {each["empty"] for each in meanings.values() if "empty" in each}
    assert tiles == EDGES and empty == {end for edge in EDGES for end in edge}


def test_a_split_proof_resumes_and_is_bundled(tmp_path):
    folder, settings = tmp_path / "proof", {"cubes": 4, "threads": 1, "certificate": "drat"}
    assert pavage.prove(BONES, out=folder, **settings).cubes >= 4
    lines = (folder / "cubes.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "cubes.jsonl").write_bytes(b"".join(lines[:-1]) + lines[-1][:20])
    assert not pavage.verify(folder)
    assert pavage.prove(BONES, out=folder, **settings).status == "impossible"
    assert pavage.bundle(folder, tmp_path / "referee")
    check = subprocess.run([sys.executable, "check.py"], cwd=tmp_path / "referee", text=True)
    assert check.returncode == 0


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"grid": "triangular", "shape": {"hexagon": [3, 3, 3]}}, 980),  # MacMahon
        ({"graph": {"edges": list(combinations(range(8), 2))}}, 7 * 5 * 3),
    ],
)
def test_a_split_count(keys, count, tmp_path):
    result = pavage.count(keys, out=tmp_path, cubes=4, threads=1)
    assert (int(result.count), result.cubes >= 4) == (count, True) and pavage.verify(tmp_path)
