"""Rectangles and bricks on the sums of their sides, against the plain model of every placement."""

from math import inf, prod
from random import Random

import pytest

import pavage
from pavage import Spec
from pavage.backends.base import Run
from pavage.backends.methods.bricks.coarse import Coarse
from pavage.backends.methods.bricks.packing import _by_program, _by_search
from pavage.backends.methods.bricks.stacking import Stacker
from pavage.backends.methods.bricks.sums import Bricks, are_bricks
from pavage.backends.methods.transfer.scan import scan
from pavage.geometry import Board
from pavage.questions.solve import run_search
from pavage.results.checking import check
from test_exact_cover import stock


def random_bricks(seed, cover, has_goal=False):
    """With counts near to what the areas allow, so that either verdict is common."""
    random = Random(seed)
    size = random.choices(range(5, 10), k=2) if seed % 4 else random.sample([2, 3, 5], k=3)
    kinds, pieces = random.randint(1, 3), []
    for name in "abc"[:kinds]:
        sides = random.choices([2, 2, 3, 3, 4, 5] if len(size) == 2 else [1, 2, 2, 3], k=len(size))
        share = max(prod(size) // (kinds * prod(sides)), 1)
        counts = [share, {"min": 1}, {"min": share}]
        if cover != "any" or has_goal:
            counts = ["any", "any", "any", {"max": share + 1}, *counts]
        entry = {"piece": "x".join(map(str, sides)), "name": name, "count": random.choice(counts)}
        pieces.append(entry | {"rotate": random.random() < 0.8})
    counted = random.choice(
        [{"tiles": "all"}, {"tiles": "a"}, {"cells": "covered"}, {"cells": "a"}]
    )
    objective = {random.choice(["minimize", "maximize"]): counted} if has_goal else None
    return Spec(shape=size, pieces=pieces, cover=cover, objective=objective)


def verdict(spec, backend):
    search = run_search(spec, Run(backend, threads=1, time_limit=60), quiet=True)
    return search.status, search.facts.objective


def assert_agrees_with_the_transfer_matrix(spec):
    """Each way on the coarse grid is also tried alone, since the first mostly hides the others."""
    status, best = expected = verdict(spec, "transfer")
    assert verdict(spec, "scale") == expected
    bricks = Bricks(Board(spec))
    if bricks.is_hopeless or not len(bricks.forms):
        return
    answers = [_by_program(bricks, Run(), inf)]
    if not spec.objective:
        grids = (Coarse(bricks, every_block) for every_block in {True, bricks.fills})
        answers += [_by_search(coarse, Run(), seed=0) for coarse in grids]
    if stacked := Stacker(bricks, seed=0).load(0.002):
        check(bricks.board, stacked)
    for answer in answers:
        assert (answer.status == "impossible") == (status == "impossible")
        if answer.solution:
            assert check(bricks.board, answer.solution).objective == best


@pytest.mark.parametrize("cover", ["all", "any", "most"])
def test_verdicts_and_optima_are_those_of_the_whole_problem(cover):
    for seed in range(16):
        assert_agrees_with_the_transfer_matrix(random_bricks(seed, cover))


@pytest.mark.parametrize("cover", ["all", "any"])
def test_so_are_the_optima_of_counts_of_tiles_and_cells(cover):
    for seed in range(16):
        assert_agrees_with_the_transfer_matrix(random_bricks(seed, cover, has_goal=True))


def test_no_tiling_is_lost_on_the_coarse_grid():
    counts = []
    for spec in (random_bricks(seed, "all") for seed in range(60)):
        if not (bricks := Bricks(Board(spec))).is_hopeless:
            counts.append(scan(Coarse(bricks, every_block=True).system(), Run()).total)
            assert counts[-1] == int(pavage.count(spec, method="exact-cover").count)
    assert max(counts) > 100


def test_only_the_best_tilings_are_counted_under_an_objective():
    keys = {"shape": "4x6", "pieces": ["2x2", "2x4"], "objective": {"minimize": {"tiles": "all"}}}
    assert pavage.count(keys, method="transfer").count == "3"  # dominoes on 2x3


def test_a_floor_in_centimetres_is_counted_like_its_small_model():
    floor = pavage.count({"shape": "200x200", "pieces": "25x50"})
    assert floor.count == "12988816"  # dominoes on a chessboard: Kasteleyn, 1961


@pytest.mark.parametrize(
    "keys",
    [
        {"holes": [[1, 1]]},
        {"topology": "torus"},
        {"apart": "edges"},
        {"cover": "maximal"},
        {"given": [[[2, 2], [2, 3], [3, 2], [3, 3]]]},
        {"forbid": [[[1, 1], [1, 2], [2, 1], [2, 2]]]},
        {"constraints": [{"cells": "covered", "each": "row", "min": 1}]},
        {"objective": {"minimize": {"tiles": "all", "in": [[1, 1], [1, 2]]}}},
        {"objective": {"maximize": {"tiles": "vertical"}}, "pieces": "2x3"},
        {"symmetry": "half-turn"},
        {"connected": "empty"},
        {"pieces": ["2x2", "L-tromino"]},
    ],
)
def test_bricks_are_not_pushed_where_that_could_break_a_rule(keys):
    plain = {"shape": "7x7", "pieces": "2x2", "cover": "any"}
    assert are_bricks(Board(Spec(plain))) and not are_bricks(Board(Spec(plain | keys)))


@pytest.mark.parametrize(
    ("keys", "status", "covered"),
    [  # Hoffman's puzzle: Berlekamp, Conway and Guy, Winning Ways
        (stock("15x15x15", {"4x5x6": 27}, cover="any"), "solved", None),
        ({"shape": "15x15x15", "pieces": "4x5x6", "cover": "most"}, "optimal", 27 * 120),
        ({"shape": "420x310", "pieces": ["60x30", "45x45", "25x40"]}, "solved", None),
        (
            stock("59x23x24", {"12x6x7": 18, "5x8x7": 32, "10x11x11": 7}, cover="any"),
            "solved",
            None,
        ),
        # Four round a hole, which no straight cut takes apart; five have too much area.
        ({"shape": "59x59", "pieces": "36x23", "cover": "most"}, "optimal", 4 * 36 * 23),
    ],
)
def test_large_bricks_are_packed_without_listing_placements(keys, status, covered):
    search = run_search(Spec(keys), Run(threads=1, time_limit=60), quiet=True)
    assert (search.status, search.facts.objective, search.backend) == (status, covered, "scale")
    assert "all_placements" not in vars(search.board)


def test_a_certificate_is_about_the_whole_problem():
    result = pavage.prove(stock("21x21", {"6x6": 10}, cover="any"))
    assert result.status == "impossible" and pavage.verify(result)
