"""The roomy method. The kernel checks every solution, so most tests need only ask for one."""

from __future__ import annotations

import random
from itertools import product

import numpy as np
import pytest

import pavage
from pavage.backends.base import Problem, Run, TooLarge
from pavage.backends.methods.roomy.backend import Roomy
from pavage.backends.methods.roomy.blocks import Catalogue
from pavage.errors import CheckFailed
from pavage.geometry import Board, Solution
from pavage.questions.solve import run_search
from pavage.results.checking import check
from pavage.spec import Spec


def some(piece, count="any", **more):
    return {"piece": piece, "count": count, **more}


FLAT = [{"tile": [[row, at], [row, at + 1]]} for row in range(1, 41) for at in range(1, 40)]
NOTCHED = ["###\n##.\n##.", "###\n#..\n###", "###\n.#.\n###"]
ROOMY = {
    "blocks": {"shape": "60x60", "pieces": "Y-pentomino"},
    "odd sides": {"shape": "101x99", "pieces": "L-tromino"},
    "three squares": {"shape": "101x103", "pieces": [some("2x2"), some("3x3"), some("5x5")]},
    "large pieces": {"shape": "124x93", "pieces": [some("31x31"), some("2x31")]},
    "giants": {"shape": "120x120", "pieces": [some("20x20", 3), some("monomino")]},
    "awkward piece": {"shape": "41x36", "holes": [[20, 20]], "pieces": "L-pentomino"},
    "holes": {"shape": "90x90", "holes": [[7, 9], [50, 80], [83, 4]], "pieces": "L-tromino"},
    "box": {"shape": "13x13x13", "holes": [[5, 6, 7]], "pieces": "L-tromino"},
    "torus": {"shape": "40x45", "topology": "torus", "pieces": "X-pentomino"},
    "given": {
        "shape": "40x40",
        "pieces": "L-tetromino",
        "given": [[[10, 10], [10, 11], [10, 12], [11, 10]]],
        "forbid": [[[1, 1], [1, 2], [1, 3], [2, 1]], [[1, 1], [2, 1], [3, 1], [1, 2]]],
    },
    "counts": {"shape": "40x40", "pieces": [some("L-tetromino", 250), some("T-tetromino", 150)]},
    "scarce": {"shape": "40x40", "pieces": [some("L-tromino"), some("monomino", 1)]},
    "flat": {"shape": "40x40", "constraints": [{"tiles": "horizontal", "exactly": 400}]},
    "few flat": {"shape": "40x40", "constraints": [{"tiles": "horizontal", "exactly": 4}]},
    "few upright, no fault": {
        "shape": "60x60",
        "fault_free": True,
        "constraints": [{"tiles": "vertical", "exactly": 300}],
    },
    "flat terms": {"shape": "40x40", "constraints": [{"terms": FLAT, "exactly": 400}]},
    "loose": {"shape": "30x30", "cover": "any", "pieces": [some(p, 33) for p in NOTCHED]},
    "tighter": {"shape": "42x42", "cover": "any", "pieces": [some(p, 66) for p in NOTCHED]},
    "apart": {
        "shape": "40x40",
        "cover": "any",
        "apart": "edges",
        "pieces": [some("L-tromino", 220)],
    },
    "fault-free": {"shape": "39x40", "pieces": "L-tromino", "fault_free": True},
    "most": {"shape": "40x40", "pieces": "L-tromino", "cover": "most"},
}


@pytest.mark.parametrize("name", ROOMY)
def test_solves_without_listing_placements(name):
    """Where `auto` has another method that is as quick, this one is asked by name too."""
    for backend in ("auto", "roomy"):
        search = run_search(Spec(ROOMY[name]), Run(backend, threads=1, time_limit=60))
        assert search.status in ("solved", "optimal")
        assert "all_placements" not in vars(search.board)
        if search.backend == "roomy":
            break


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "40x40", "pieces": [some("domino", 800)]},
        {"shape": "41x40", "topology": "mobius", "pieces": [some("domino", 820)]},
        {"shape": "5x2100", "holes": [[3, 500], [3, 1501]], "fault_free": True},
        {"shape": "40x40", "pieces": "X-pentomino", "cover": "maximal"},
    ],
)
def test_auto_chooses_it(keys):
    search = run_search(Spec(keys), Run(threads=1, time_limit=60))
    assert (search.status, search.backend) == ("solved", "roomy")


def test_magnified_pieces_are_solved_small():
    """No straight cut runs through this pinwheel round a hole."""
    hole = [[row, column] for row in range(21, 31) for column in range(21, 31)]
    search = run_search(Spec(shape="50x50", holes=hole, pieces=[some("20x30")]), Run(threads=1))
    assert (search.status, search.backend) == ("solved", "scale")


def test_failure_on_the_coarse_grid_is_no_verdict():
    spec = Spec(shape="6x6", holes=[[1, 1], [1, 2], [2, 1], [2, 2]], pieces=[some("4x4")])
    assert run_search(spec, Run(backend="scale")).status == "impossible"  # bricks may be pushed
    assert run_search(spec.replace(topology="cylinder"), Run(backend="scale")).status == "unknown"


def test_the_check_of_uneven_pieces_sees_a_missing_tile():
    search = run_search(Spec(ROOMY["giants"]), Run(threads=1))
    with pytest.raises(CheckFailed, match="is not covered"):
        check(search.board, Solution(search.solution.tiles[:-1]))


def test_failure_is_no_verdict():
    """Walkup (1965): T-tetrominoes tile a rectangle only if both sides are multiples of 4."""
    search = run_search(Spec(shape="6x6", pieces="T-tetromino"), Run(backend="roomy"))
    assert search.status == "unknown"


def test_boxes_are_cut_into_bars_just_when_de_bruijn_allows():
    """Bars of length n fill a box if and only if n divides one of its sides (de Bruijn, 1969)."""
    forms = Board(Spec(shape="4x4x4", pieces=[some("1x4")])).forms
    catalogue = Catalogue(forms, np.arange(len(forms)))
    for size in product(range(3, 10), repeat=3):
        assert bool(catalogue.filling(size)) == any(side % 4 == 0 for side in size)


@pytest.mark.slow
def test_a_fault_free_floor_is_found_at_a_smaller_scale():
    """5x6 is the smallest fault-free rectangle of dominoes (Graham, 1981)."""
    result = pavage.solve({"shape": "150x180", "pieces": "30x60", "fault_free": True})
    assert (result.status, result.backend) == ("solved", "scale")
    packing = {"shape": "2x2", "pieces": "2x4", "fault_free": True, "cover": "any"}
    with pytest.raises(pavage.BadInput, match="cells may stay empty"):
        pavage.solve(packing, backend="scale")


def random_keys(dice):
    keys = {
        "shape": [dice.randint(1, 16), dice.randint(4, 16)],
        "topology": dice.choice(["plane", "plane", "plane", "cylinder", "torus", "klein"]),
        "cover": dice.choice(["all", "all", "any", "most", "maximal"]),
        "holes": [[1, 4]] * dice.randint(0, 1),
        "tatami": dice.random() < 0.2,
        "fault_free": dice.random() < 0.2,
        "pieces": [some("domino", dice.choice(["any", "any", 3, {"max": 9}]))],
    }
    for piece in dice.sample(["monomino", "L-tromino", "P-pentomino", "2x3"], dice.randint(0, 2)):
        keys["pieces"].append(some(piece, dice.choice(["any", 2, {"min": 4}, {"max": 3}])))
    if dice.random() < 0.3:
        contact = {"by": dice.choice(["edges", "corners"])}
        keys["apart"] = contact | ({"only": "same-piece"} if dice.random() < 0.5 else {})
    if dice.random() < 0.3:
        keys[dice.choice(["given", "forbid"])] = [[[1, 1], [1, 2]]]
    if dice.random() < 0.3:
        unit, kind = dice.choice([("tiles", "vertical"), ("cells", "empty"), ("cells", "domino")])
        keys["constraints"] = [{unit: kind, dice.choice(["min", "max", "exactly"]): 6}]
    return keys


def checked_solutions(keys):
    """Whatever it offers in a short trial passes the kernel's check."""
    problem, found = Problem(Spec(keys)), []

    def report(answer):
        found.append(check(problem.board, answer.solution))
        return True

    if not Roomy().refusal(problem):
        try:
            answer = Roomy().solve(problem, Run(report=report).within(0.03))
        except TooLarge:
            return found
        if answer.solution:
            report(answer)
    return found


def test_any_mix_of_rules_gives_a_solution_or_nothing():
    dice = random.Random(12)
    assert sum(bool(checked_solutions(random_keys(dice))) for _ in range(60)) > 15
