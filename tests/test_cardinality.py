"""The solver that takes counts as they are, and the order in which it gathers connected tiles."""

import pytest

import random_grids
import random_rules
from brute_grids import brute
from brute_rules import BruteRules
from pavage import Run, Spec
from pavage.questions.solve import solve


def assert_agrees(keys, tilings, best):
    result = solve(Spec(keys), Run("cardinality", unique=True))
    assert (result.status == "impossible", result.objective) == (not tilings, best)
    assert result.unique == (len(tilings) == 1 if tilings else None)


@pytest.mark.parametrize("seed", range(60))
def test_mixed_rules_against_brute_force(seed):
    keys = random_rules.random_problem(seed)
    assert_agrees(keys, *BruteRules(keys).best())


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("grid", ["triangular", "hexagonal", "graph"])
def test_connected_on_other_grids_against_brute_force(grid, seed):
    keys = random_grids.random_problem(grid, seed) | {"connected": ("covered", "empty")[seed % 2]}
    assert_agrees(keys, *brute(keys).best())


def test_heavy_terms_get_clauses():
    terms = [{"tile": [[1, 1], [1, 2]], "weight": 3}, {"tile": [[2, 3], [2, 4]], "weight": 2}]
    for total, status in ((5, "solved"), (4, "impossible")):
        spec = Spec(shape="2x4", constraints=[{"terms": terms, "exactly": total}])
        assert solve(spec, Run("cardinality")).status == status


@pytest.mark.parametrize(
    "keys",
    [
        {"pieces": {"piece": "domino", "count": 150}},
        {"pieces": "pentominoes"},
        {
            "pieces": {"piece": "domino", "count": 35},
            "given": [[[1, 1], [1, 2]], [[24, 23], [24, 24]]],
        },
        {
            "pieces": {"piece": "L-tromino", "count": 30},
            "constraints": [{"cells": "covered", "each": "row", "min": 1}],
        },
        {"pieces": {"piece": "domino", "count": 80}, "apart": "edges", "connected": "empty"},
    ],
)
def test_loose_pieces_are_gathered_with_little_search(keys):
    spec = Spec({"shape": "24x24", "cover": "any", "connected": "covered"} | keys)
    # The allowance counts conflicts, not time.
    assert solve(spec, Run("cardinality").within(2.0)).status == "solved"
