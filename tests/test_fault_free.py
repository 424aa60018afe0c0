"""The charts of fault-free boards on all six surfaces."""

from itertools import product
from random import Random

import pytest

import pavage
from brute import all_tilings
from pavage import Run, Spec
from pavage.kernel.certificates.crossings import count_tiles
from pavage.kernel.claims import claims_of
from pavage.kernel.rules import read_problem
from pavage.questions.solve import prove

# A board is fault-free tileable just when it grows from one of these by adding rows and columns
# in twos (and 1x2 on the plane). The first four are the theorems of "Fault-Free Tileability of
# Rectangles, Cylinders, Tori, and Möbius Strips with Dominoes"; the last two were computed with
# CaDiCaL and confirmed with CP-SAT.
SMALLEST = {
    "plane": [(5, 6), (6, 5), (6, 8), (8, 6)],
    "cylinder": [(4, 6), (7, 6), (6, 7), (8, 5), (5, 8)],
    "torus": [(4, 4), (8, 7), (7, 8), (9, 6), (6, 9), (10, 5), (5, 10)],
    "mobius": [(4, 3), (5, 4), (6, 6), (8, 4)],
    "klein": [(4, 5), (5, 6), (6, 3), (6, 6), (7, 4), (8, 4)],
    "projective": [(3, 6), (4, 5), (4, 6), (5, 4), (6, 3), (6, 4)],
}


def tileable(topology, rows, columns):
    if topology == "plane" and rows * columns == 2:
        return True
    steps = ((rows - r, columns - c) for r, c in SMALLEST[topology])
    return any(a >= 0 <= b and a % 2 == b % 2 == 0 for a, b in steps)


def board(topology, rows, columns, **more):
    return Spec(shape=[rows, columns], topology=topology, **{"fault_free": True, **more})


@pytest.mark.parametrize("topology", SMALLEST)
def test_auto_proves_the_chart_to_20(topology):
    for size in product(range(1, 21), repeat=2):
        result = prove(board(topology, *size), Run())
        assert result.status == ("solved" if tileable(topology, *size) else "impossible"), size
        assert [claim.verdict for claim in claims_of(result.to_dict())] == ["checked"]
        needs_clauses = (topology, size) == ("projective", (4, 4))
        assert ((result.certificate or {}).get("kind") == "drat") == needs_clauses


@pytest.mark.parametrize("topology", SMALLEST)
def test_the_count_of_tiles_refutes_no_board_with_holes_that_has_a_tiling(topology):
    """The search calls the kernel for this argument, so neither is a check on the other."""
    random, refuted = Random(topology), []
    for size in [*product(range(2, 6), range(2, 5))] * 4:
        cells = [[row + 1, column + 1] for row in range(size[0]) for column in range(size[1])]
        holes = random.sample(cells, 2 - len(cells) % 2)
        lines = random.choice([True, "horizontal", "vertical"])
        keys = {"shape": list(size), "topology": topology, "holes": holes, "fault_free": lines}
        problem = read_problem(dict(Spec(keys)))
        if all(case["tiles"] > problem.area // 2 for case in count_tiles(problem).cases):
            refuted.append(keys)
    assert refuted and not any(all_tilings(keys) for keys in refuted)


@pytest.mark.parametrize(("backend", "longest"), [("pysat", 8), ("highs", 8), ("pulp", 6)])
@pytest.mark.parametrize("topology", SMALLEST)
@pytest.mark.slow
def test_general_backends_give_the_chart(backend, longest, topology):
    for size in product(range(1, longest + 1), repeat=2):
        result = pavage.solve(board(topology, *size), backend)
        assert result.status == ("solved" if tileable(topology, *size) else "impossible"), size


@pytest.mark.parametrize("topology", SMALLEST)
def test_expand_grows_every_tileable_board(topology):
    for size in [*product(range(3, 15), repeat=2), (301, 200), (200, 301), (6, 5001), (200, 200)]:
        result = pavage.solve(board(topology, *size), "expand")
        assert result.status == ("solved" if tileable(topology, *size) else "unknown"), size


@pytest.mark.parametrize("direction", ["vertical", "horizontal"])
@pytest.mark.parametrize("topology", SMALLEST)
def test_one_direction_agrees_with_sat(topology, direction):
    for size in product(range(1, 7), repeat=2):
        spec = board(topology, *size, fault_free=direction)
        assert prove(spec, Run()).status == prove(spec, Run("pysat")).status


@pytest.mark.parametrize("topology", SMALLEST)
def test_matching_repairs_faults_round_holes(topology):
    spec = board(topology, 40, 41, holes=[[3, 3], [30, 17]], given=[[[9, 9], [9, 10]]])
    assert pavage.solve(spec, "matching").status == "solved"


def test_a_million_cells():
    result = pavage.solve("million-cells")
    assert (result.status, len(result.solution.tiles)) == ("solved", 500_000)
