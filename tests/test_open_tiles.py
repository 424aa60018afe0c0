"""The scan that leaves the shapes of tiles open, against whole tiles and published counts."""

from itertools import combinations_with_replacement

import numpy as np
import pytest

import random_grids
import random_rules
from pavage import Spec
from pavage.backends.base import Problem, Run
from pavage.backends.methods.transfer.scan import Powers, _scanning, _sooner_of, scan
from pavage.models.system import beyond_a_system


def rectangles(longest):
    return [f"{a}x{b}" for a, b in combinations_with_replacement(range(1, longest + 1), 2)]


def assert_both_scans_agree(system, powers=None):
    if (system.unmet() & ~system.soft).any():
        return
    order = system.narrowest_order()
    whole, left_open = (
        _sooner_of({_scanning(system, order, Run(), None, None, powers, leaves_open): 0})
        for leaves_open in (False, True)
    )
    assert whole == left_open


@pytest.mark.parametrize("grid", ["square", "triangular", "hexagonal", "graph"])
def test_every_rule_counts_the_same_with_open_tiles(grid):
    for seed in range(40):
        is_square = grid == "square"
        keys = (
            random_rules.random_problem(seed)
            if is_square
            else random_grids.random_problem(grid, seed)
        )
        problem = Problem(Spec(keys | {"connected": None}))
        if not beyond_a_system(problem.board):
            assert_both_scans_agree(problem.system)


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "5x5", "pieces": rectangles(4), "fault_free": True},
        {"shape": "4x4", "pieces": rectangles(3), "topology": "torus"},
        {"shape": "5x5", "pieces": ["1x3", "2x2", "2x3"], "cover": "most"},
        {"shape": "2x3x3", "pieces": ["1x2", "1x3", "2x2", {"piece": "1x3", "name": "twin"}]},
        {"shape": "4x5", "pieces": [{"piece": "tetrominoes", "count": {"max": 2}}]},
    ],
)
def test_symmetric_and_weighted_counts_are_the_same_with_open_tiles(keys):
    problem = Problem(Spec(keys))
    system = problem.system
    assert_both_scans_agree(system, Powers(np.arange(system.options) % 3, 0))
    for symmetry in problem.group[1:8]:
        assert_both_scans_agree(system.fixed_by(symmetry))


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"shape": "8x8", "pieces": rectangles(8)}, 3250879178100782348462),  # OEIS A182275
        ({"shape": "6x6", "pieces": {"piece": "hexominoes", "count": "any"}}, 451206),  # A172477
    ],
)
def test_published_counts_with_many_pieces_take_little_work(keys, count):
    assert scan(Problem(Spec(keys)).system, Run().within(2.0)).total == count
