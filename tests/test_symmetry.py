"""Symmetries, against groups known by hand and against orbits found by brute force."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings

from brute import Brute
from pavage import Spec
from pavage.backends.base import Run
from pavage.geometry import Board
from pavage.geometry.symmetry import symmetries
from pavage.questions.count.counting import count
from strategies import problems

LEFT = [[1, 1], [2, 1]]


@pytest.mark.parametrize(
    ("keys", "order"),
    [
        ({"shape": "4x4"}, 8),
        ({"shape": "4x6"}, 4),
        ({"shape": "1x4"}, 2),
        ({"shape": {"aztec": 3}}, 8),
        ({"shape": "4x4", "holes": [[1, 1], [4, 4]]}, 4),
        ({"shape": "3x2", "holes": [[1, 1], [1, 2]]}, 8),  # a square with a blank margin
        ({"shape": "4x6", "topology": "cylinder"}, 24),
        ({"shape": "4x6", "topology": "torus"}, 96),
        ({"shape": "4x4", "topology": "torus"}, 128),
        ({"shape": "4x4", "topology": "torus", "holes": [[2, 3]]}, 8),
        ({"shape": "4x6", "topology": "mobius"}, 24),
        ({"shape": "4x6", "topology": "klein"}, 48),
        ({"shape": "5x6", "topology": "klein"}, 24),
        ({"shape": "4x4", "topology": "projective"}, 8),
        ({"shape": "4x4", "fault_free": "vertical"}, 4),
        ({"shape": "4x4", "given": [LEFT]}, 1),
        ({"shape": "2x4", "forbid": [LEFT]}, 2),
        ({"shape": "2x4", "constraints": [{"terms": [{"tile": LEFT}], "max": 1}]}, 2),
        ({"shape": "2x4", "objective": {"maximize": [{"tile": LEFT}]}}, 2),
        ({"shape": "4x4", "pieces": {"piece": "L-tetromino", "reflect": False}}, 4),
        ({"shape": "4x4", "pieces": {"piece": "domino", "rotate": False}}, 4),
        ({"shape": "3x4x5"}, 8),
        ({"shape": "3x3x3", "pieces": "soma"}, 48),  # a mirror swaps the two twisted pieces
        ({"numbers": ["001", "011"]}, 1),
        ({"numbers": ["010", "101"]}, 2),
        ({"set": "double-2"}, 4),
    ],
)
def test_group(keys, order):
    board = Board(Spec(keys))
    group = [tuple(symmetry.cells.tolist()) for symmetry in symmetries(board)]
    assert len(group) == order
    assert group[0] == tuple(range(board.cells))
    assert {tuple(np.take(a, b).tolist()) for a, b in product(group[:20], group)} == set(group)


@settings(max_examples=150)
@given(problems(covers=("all", "all", "any")))
@pytest.mark.slow
def test_classes_are_the_orbits_of_the_solutions(keys):
    board = Board(Spec(keys))

    def moved(tiling, symmetry):
        return frozenset(
            (frozenset(symmetry.cells[list(cells)]), frozenset(symmetry.motion.links[list(links)]))
            for cells, links in tiling
        )

    tilings = Brute(keys).tilings()
    found = {
        frozenset(
            (
                frozenset(map(board.cell, tile.cells)),
                frozenset(axis * board.cells + board.cell(cell) for axis, cell in tile.edges),
            )
            for tile in tiling
        )
        for tiling in tilings
    }
    group = list(symmetries(board))
    orbits = {frozenset(moved(tiling, symmetry) for symmetry in group) for tiling in found}
    assert set().union(*orbits) == found
    result = count(board.spec, Run(), up_to_symmetry=True)
    assert (result.count, result.total) == (str(len(orbits)), str(len(tilings)))
