"""Users' own constraints and backends."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import pavage
from bad_backends import Crashing, Pessimist, Sloppy
from brute import Brute
from pavage.scheduling.registry import registered


@pytest.mark.parametrize("backend", ["pysat", "highs", "pulp", "auto"])
def test_own_rows_and_objective_match_brute_force(backend):
    def worth(cells):
        (a, b), (c, d) = sorted(cells)
        return (7 * a + 3 * b * d + c * c) % 11 - 4

    def upright(cells):
        return len({column for _, column in cells}) == 1

    m = pavage.model({"shape": "4x5", "topology": "cylinder"})
    m.add([p for p in m.placements if upright(p.cells)], min=4, max=6)
    m.add(m.tile([[1, 1], [2, 1]]), max=0)
    m.maximize({p: worth(p.cells) for p in m.placements})
    best = max(
        sum(worth(p.cells) for p in tiling)
        for tiling in Brute(
            {"shape": [4, 5], "topology": "cylinder", "forbid": [[[1, 1], [2, 1]]]}
        ).tilings()
        if 4 <= sum(upright(p.cells) for p in tiling) <= 6
    )
    result = pavage.prove(m, backend)
    assert (result.status, result.objective) == ("optimal", best)
    assert len(result.to_dict()["spec"]["constraints"]) == 2
    assert set(pavage.verify(result).claims.values()) == {"checked"}


def test_rules_about_numbers():
    m = pavage.model({"set": "double-2"})
    corners = [[1, 1], [1, 2], [3, 1], [3, 4]]
    m.add([m.number(cell, 2) for cell in corners], min=4)
    numbers = pavage.solve(m).numbers
    assert [numbers[r - 1][c - 1] for r, c in corners] == [2] * 4
    m.add(m.number("b2", 2), min=1)
    assert pavage.solve(m, "highs").status == "impossible"


@pytest.fixture
def own_backends():
    for backend in (Sloppy, Pessimist, Crashing):
        pavage.register_backend(backend)
    yield
    registered.clear()


def test_a_bad_backend_is_caught(own_backends):
    with pytest.raises(pavage.CheckFailed, match="covered twice"):
        pavage.solve("two-by-four", "sloppy")
    with pytest.raises(pavage.CheckFailed, match="that is wrong"):
        pavage.prove("two-by-four", "pessimist")
    with pytest.raises(pavage.SolverFailed, match="crashed"):
        pavage.solve("two-by-four", "crashing")


def test_calls_from_several_threads():
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda n: pavage.solve({"shape": [3, n]}, "highs"), range(1, 13))
    assert [result.status for result in results] == ["impossible", "solved"] * 6


@pytest.mark.parametrize("topology", ["mobius", "klein", "projective"])
@pytest.mark.parametrize("shape", ["1x4", "4x1", "2x1", "2x4", "4x2", "2x2", "3x3"])
def test_each_placement_has_a_name_of_its_own(topology, shape):
    spec = pavage.Spec(
        shape=shape, topology=topology, pieces=["domino", "trominoes", "tetrominoes"]
    )
    board, m = pavage.Problem(spec).board, pavage.model(spec)
    assert [board.ways(p) for p in m.placements] == [[index] for index in range(len(m.placements))]
    assert all(m.tile(p.written()) == p for p in m.placements)


def test_a_term_counts_once_where_a_mirror_image_covers_the_same_cells():
    m = pavage.model({"shape": "2x4", "topology": "klein", "pieces": "S-tetromino"})
    m.maximize(m.placements)
    assert pavage.solve(m).objective == 2
