"""Rectangles and bricks on the sums of their sides, against the plain model of every placement."""

from math import inf, prod
from random import Random

import numpy as np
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


def with_holes(spec, seed):
    """One or two rectangles are cut out, often at a wall, and the pieces are fewer."""
    random, free = Random(seed), spec.free.copy()
    for _ in range(random.randint(1, 2)):
        corner = [random.choice([0, random.randrange(side)]) for side in spec.size]
        free[tuple(slice(at, at + random.randint(1, 3)) for at in corner)] = False
    free.flat[-1] = True
    pieces = [entry | {"count": random.choice(["any", {"min": 1}])} for entry in spec["pieces"]]
    return spec.replace(holes=(np.argwhere(~free) + 1).tolist(), pieces=pieces)


def floor(rows, columns, hole, **keys):
    """`hole` is a pair of slices."""
    cells = np.full((rows, columns), "#")
    cells[hole] = "."
    return {"shape": {"picture": "\n".join(map("".join, cells)), "cell": "#"}, **keys}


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
    if not bricks.floor.has_holes and (stacked := Stacker(bricks, seed=0).load(0.002)):
        check(bricks.board, stacked)
    for answer in answers:
        assert (answer.status == "impossible") == (status == "impossible")
        if answer.solution:
            assert check(bricks.board, answer.solution).objective == best


@pytest.mark.parametrize("cover", ["all", "any", "most"])
def test_verdicts_and_optima_are_those_of_the_whole_problem(cover):
    for seed in range(16):
        assert_agrees_with_the_transfer_matrix(random_bricks(seed, cover))


@pytest.mark.parametrize("cover", ["all", pytest.param("any", marks=pytest.mark.slow)])
def test_so_are_the_optima_of_counts_of_tiles_and_cells(cover):
    for seed in range(16):
        assert_agrees_with_the_transfer_matrix(random_bricks(seed, cover, has_goal=True))


@pytest.mark.parametrize("cover", ["all", "any", "most"])
def test_so_are_those_among_holes(cover):
    for seed in range(12):
        assert_agrees_with_the_transfer_matrix(with_holes(random_bricks(seed, cover), seed))


def test_bricks_that_overlap_only_across_the_edge_of_a_hole_are_kept_apart():
    holes = [[row, 5] for row in range(1, 5)] + [[r, c] for r in range(4, 8) for c in (7, 8)]
    pieces = [{"piece": "4x5", "rotate": False}, "3x5"]
    spec = Spec(shape="13x8", holes=holes, pieces=pieces, cover="most")
    assert_agrees_with_the_transfer_matrix(spec)


@pytest.mark.slow
def test_no_tiling_is_lost_on_the_coarse_grid():
    counts = {False: [], True: []}  # by whether there are holes
    for seed in range(60):
        for spec in (plain := random_bricks(seed, "all"), with_holes(plain, seed)):
            bricks = Bricks(Board(spec))
            total = scan(Coarse(bricks, every_block=True).system(), Run()).total
            assert total == int(pavage.count(spec, method="exact-cover").count)
            counts[bricks.floor.has_holes].append(total)
    assert max(counts[False]) > 100 and max(counts[True]) > 10


def test_only_the_best_tilings_are_counted_under_an_objective():
    keys = {"shape": "4x6", "pieces": ["2x2", "2x4"], "objective": {"minimize": {"tiles": "all"}}}
    assert pavage.count(keys, method="transfer").count == "3"  # dominoes on 2x3


def test_a_floor_in_centimetres_is_counted_like_its_small_model():
    floor = pavage.count({"shape": "200x200", "pieces": "25x50"})
    assert floor.count == "12988816"  # dominoes on a chessboard: Kasteleyn, 1961


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "11x11", "holes": [[at, at] for at in range(2, 11, 2)]},  # too many to gain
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
        (floor(420, 310, np.s_[:120, :100], pieces=["60x30", "45x45", "25x40"]), "solved", None),
        (floor(122, 111, np.s_[:46, :37], pieces=["37x23", "37x38"]), "solved", None),
        (floor(59, 59, np.s_[23:36, 23:36], pieces="36x23"), "solved", None),
        # Four round a hole, which no straight cut takes apart; five have too much area.
        ({"shape": "59x59", "pieces": "36x23", "cover": "most"}, "optimal", 4 * 36 * 23),
    ],
)
def test_large_bricks_are_packed_without_listing_placements(keys, status, covered):
    search = run_search(Spec(keys), Run(threads=1, time_limit=60), quiet=True)
    assert (search.status, search.facts.objective, search.backend) == (status, covered, "scale")
    assert "all_placements" not in vars(search.board)


@pytest.mark.parametrize(
    ("keys", "unique"),
    [
        pytest.param({"shape": "120x90", "pieces": "60x30"}, False, marks=pytest.mark.slow),
        ({"shape": "420x30", "pieces": "60x30"}, True),
        ({"shape": "168x124", "pieces": ["24x12", "18x18", "10x16"]}, False),
        (floor(59, 59, np.s_[23:36, 23:36], pieces="36x23"), False),  # a pinwheel, either way round
    ],
)
def test_a_floor_in_centimetres_is_asked_for_a_second_tiling(keys, unique):
    assert pavage.solve(keys, unique=True, time_limit=60).unique is unique


def test_a_certificate_is_about_the_whole_problem():
    result = pavage.prove(stock("21x21", {"6x6": 10}, cover="any"))
    assert result.status == "impossible" and pavage.verify(result)
