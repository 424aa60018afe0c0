"""A fourth grid takes one table in the package and one in the kernel.

This one is the kagome: a hexagon at each point of a triangular grid, and small triangles between.
"""

import json
from itertools import product
from math import sqrt

import pytest

import pavage
from brute_grids import brute
from pavage.kernel import lattices as kernel
from pavage.render.words import result_text
from pavage.scheduling import limits
from pavage.spec import lattices

HEXAGON, UP, DOWN = range(3)

IN_THE_PACKAGE = lattices.Lattice(
    name="kagome",
    cell_noun="cell",
    axes=((1.0, 0.0), (0.5, sqrt(3) / 2)),
    polygons=(
        ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)),
        ((1, 0), (1, 1), (0, 1)),
        ((2, 1), (1, 2), (1, 1)),
    ),
    scale=2,
    turn=((0, -1), (1, 1)),
    mirror=((-1, -1), (0, 1)),
    pieces={"drop": ((0, 0, HEXAGON), (0, 0, UP))},
    polyform="kagome",
    shapes=("parallelogram",),
)
IN_THE_KERNEL = kernel.Lattice(
    rings=(
        ((0, 0, HEXAGON), (0, 0, UP), (1, 0, HEXAGON), (0, -1, DOWN)),
        ((0, 0, HEXAGON), (0, 0, UP), (0, 1, HEXAGON), (-1, 0, DOWN)),
        ((1, 0, HEXAGON), (0, 0, UP), (0, 1, HEXAGON), (0, 0, DOWN)),
    ),
    turn=kernel.Motion((0, 1), (-1, 1), ((0, 0, HEXAGON), (-1, 0, DOWN), (-1, 1, UP))),
    mirror=kernel.Motion((-1, 0), (-1, 1), ((0, 0, HEXAGON), (-1, 0, UP), (-2, 0, DOWN))),
    shapes={},
)
HEXAGONS_BESIDE = {UP: [(0, 0), (1, 0), (0, 1)], DOWN: [(1, 0), (0, 1), (1, 1)]}


@pytest.fixture(autouse=True)
def kagome(monkeypatch):
    monkeypatch.setitem(lattices.LATTICES, "kagome", IN_THE_PACKAGE)
    monkeypatch.setitem(kernel.LATTICES, "kagome", IN_THE_KERNEL)
    # A fresh interpreter would lack these tables, so workers must fork, as for a user's own rule.
    monkeypatch.setattr(limits, "own_parts", lambda: True)
    yield
    limits.close_workers()


def board(across, up, **more):
    return {"grid": "kagome", "shape": {"parallelogram": [across, up]}, **more}


def as_graph(across, up, is_torus, cover):
    """The same board for the brute force, from which hexagons each triangle touches."""
    cells = list(product(range(across), range(up), range(3)))
    edges = []
    for x, y, kind in cells:
        for right, above in HEXAGONS_BESIDE.get(kind, ()):
            hexagon = (x + right, y + above, HEXAGON)
            if is_torus:
                hexagon = (hexagon[0] % across, hexagon[1] % up, HEXAGON)
            edges += [[(x, y, kind), hexagon]] * (hexagon in cells)
    pieces = [{"piece": "##", "name": "drop", "count": {}}]
    return {"graph": {"vertices": cells, "edges": edges}, "pieces": pieces, "cover": cover}


@pytest.mark.parametrize(
    ("topology", "cover"), [("plane", "any"), ("plane", "maximal"), ("torus", "most")]
)
def test_counts_agree_with_brute_force(topology, cover):
    tilings, _ = brute(as_graph(2, 2, topology == "torus", cover)).best()
    result = pavage.count(board(2, 2, topology=topology, cover=cover), up_to_symmetry=True)
    assert result.total == str(len(tilings))
    assert 1 < int(result.count) <= len(tilings)
    assert pavage.verify(result)


def test_it_proves_that_the_triangles_are_too_many():
    proof = pavage.prove(board(4, 4))
    assert proof.status == "impossible"
    assert pavage.verify(proof)


def test_it_has_sets_of_pieces():
    # A hexagon, a triangle; the drop; a triangle between two hexagons, and a hexagon with two
    # triangles in three ways.
    assert [len(pavage.pieces({"polyforms": n}, grid="kagome")) for n in (1, 2, 3)] == [2, 1, 4]


def test_it_solves_and_draws(tmp_path):
    result = pavage.solve(board(3, 3, topology="torus", pieces="trikagomes", stock="any"))
    covered = sorted(cell for t in json.loads(result.to_json())["tiles"] for cell in t["cells"])
    assert covered == list(map(list, product(range(3), repeat=3)))
    assert pavage.verify(result)
    assert "trikagome" in result_text(result)
    for suffix in ("svg", "tex"):
        pavage.draw(result, tmp_path / f"tiling.{suffix}")
        assert "trikagome" in (tmp_path / f"tiling.{suffix}").read_text()
