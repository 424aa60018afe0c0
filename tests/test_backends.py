"""Every general backend against brute force."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pavage
from brute import Brute, all_tilings, as_cells
from pavage.backends.solvers.pysat import SOLVERS
from strategies import problems

GENERAL = ["pysat", "highs", "pulp", "auto"]


@pytest.mark.parametrize("backend", GENERAL)
@settings(max_examples=80)
@given(problems(covers=("all", "all", "any")))
def test_answers_match_brute_force(backend, keys):
    result, tilings = pavage.solve(keys, backend), all_tilings(keys)
    assert result.status == ("solved" if tilings else "impossible")
    if tilings:
        assert as_cells(result.tiles) in tilings
        assert pavage.Result.from_dict(result.to_dict()).tiles == result.tiles


@pytest.mark.parametrize("backend", GENERAL)
@settings(max_examples=40)
@given(problems(covers=("most",)))
def test_most_cover_matches_brute_force(backend, keys):
    best = max((sum(map(len, tiling)) for tiling in all_tilings(keys)), default=None)
    result = pavage.solve(keys, backend)
    assert (result.status, result.objective) == ("impossible" if best is None else "optimal", best)


@pytest.mark.parametrize("backend", GENERAL)
@settings(max_examples=40)
@given(problems(), st.sampled_from([("minimize", min), ("maximize", max)]))
def test_fault_objectives_match_brute_force(backend, keys, sense):
    brute = Brute(keys)
    best = sense[1]((len(brute.faults(tiling)) for tiling in brute.tilings()), default=None)
    result = pavage.solve(keys | {"goals": {sense[0]: "faults"}}, backend)
    assert (result.objective, result.bound) == (best, best)


@pytest.mark.parametrize("backend", GENERAL)
@settings(max_examples=40)
@given(st.permutations([0, 1, 2, 3] * 5) | st.permutations([0, 1, 2] * 4))
def test_puzzles_and_their_uniqueness_match_brute_force(backend, halves):
    rows = 4 if len(halves) == 20 else 3
    numbers = [halves[r * (rows + 1) : (r + 1) * (rows + 1)] for r in range(rows)]
    count = len(all_tilings({"shape": [rows, rows + 1], "numbers": numbers}))
    result = pavage.solve({"numbers": numbers}, backend)
    assert result.unique == (count == 1 if count else None)
    assert result.status == ("solved" if count else "impossible")


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_pysat_solver_finds_an_optimum(solver):
    result = pavage.solve({"shape": "4x4", "goals": {"minimize": "faults"}}, f"pysat:{solver}")
    brute = Brute({"shape": [4, 4]})
    assert result.status == "optimal"
    assert result.objective == min(len(brute.faults(tiling)) for tiling in brute.tilings())


@pytest.mark.parametrize("backend", ["pysat", "highs", "pulp", "pulp:highs"])
def test_a_board_without_cells_or_without_placements(backend):
    assert pavage.solve({"shape": "1x1", "holes": [[1, 1]]}, backend).tiles == []
    assert pavage.solve({"shape": "1x1"}, backend).status == "impossible"
    assert pavage.solve({"shape": "1x1", "cover": "most"}, backend).objective == 0
