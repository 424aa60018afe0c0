"""The cuts for `connected` lose no solution and let no other through, on every kind of board."""

from random import Random

import pytest

import random_grids
from brute_grids import brute
from brute_rules import BruteRules
from pavage import Run, Spec
from pavage.backends.base import Problem
from pavage.backends.rounds import rounds
from pavage.backends.solvers.pysat import PySat
from pavage.models.cuts import other_than
from pavage.questions.solve import solve
from pavage.results.checking import check


def listed_with_cuts(keys):
    """How many solutions one lazy Model gives, with all the cuts that it gathers on the way."""
    problem, found = Problem(Spec(keys)), 0
    problem.set_lazy(True)
    for _, solution in rounds(PySat(), problem, Run()):
        if solution:
            check(problem.board, solution)
            problem.model.add(other_than(problem.model, solution))
            found += 1
    return found


@pytest.mark.parametrize("seed", range(12))
def test_cuts_on_squares_against_brute_force(seed):
    random = Random(seed)
    cells = [[row, column] for row in (1, 2, 3) for column in (1, 2, 3, 4, 5)]
    rows = ("".join(sorted(random.choices("ABC.", k=5))) for _ in range(3))
    keys = {
        "shape": [3, 5],
        "topology": random.choice(["plane", "plane", "cylinder"]),
        "holes": random.sample(cells, 2),
        "regions": "\n".join(rows),
        "pieces": [{"piece": "##", "name": "a", "count": {"min": 0, "max": 3}}],
        "cover": "any",
        "connected": ("covered", "empty")[seed % 2],
    }
    assert listed_with_cuts(keys) == len(BruteRules(keys).best()[0])


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("grid", ["triangular", "hexagonal", "graph"])
def test_cuts_on_other_grids_against_brute_force(grid, seed):
    keys = random_grids.random_problem(grid, seed)
    keys.pop("objective", None)
    keys |= {"cover": "any", "connected": ("covered", "empty")[seed % 2]}
    assert listed_with_cuts(keys) == len(brute(keys).best()[0])


def test_tiles_that_keep_apart_are_never_connected():
    pieces = {"piece": "L-tromino", "count": 2}
    spec = Spec(shape="12x12", pieces=pieces, cover="any", apart="edges", connected="covered")
    assert solve(spec, Run("pysat")).status == "impossible"
