"""Exact cover on triangles, hexagons and graphs, against brute force and published counts."""

import subprocess
import sys

import numpy as np
import pytest

from brute_grids import brute
from pavage import Spec
from pavage.backends.base import Problem
from pavage.backends.methods.exact_cover.backend import ExactCover
from pavage.backends.methods.exact_cover.schedules import leftovers_first
from pavage.backends.methods.exact_cover.shapes import walling_in
from random_grids import random_problem
from test_exact_cover import counted, cover_of, status

RING = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]]  # of hexagons, round a seventh


def on(grid, pieces, **shape):
    return {"grid": grid, "shape": shape, "pieces": pieces}


@pytest.mark.parametrize("seed", range(100, 125))
@pytest.mark.parametrize("grid", ["triangular", "hexagonal", "graph"])
def test_mixed_rules_match_brute_force(grid, seed):
    keys = random_problem(grid, seed)
    for key in ("objective", "connected"):
        keys.pop(key, None)
    keys["cover"] = "all" if keys["cover"] == "all" else "any"
    if refusal := ExactCover().refusal(Problem(Spec(keys))):
        assert "both positive and negative" in refusal or "apart" in refusal
        return
    tilings, _ = brute(keys).best()
    assert counted(keys) == len(tilings)
    assert status(keys, ExactCover()) == ("solved" if tilings else "impossible")


@pytest.mark.parametrize(
    ("grid", "cells", "sides"),
    [("hexagonal", [[0, 0], [1, 0]], [4, 4]), ("triangular", [[0, 0, 0], [0, 0, 1]], [4, 3])],
)
def test_a_stock_of_tiles_that_may_not_share_a_corner(grid, cells, sides):
    entry = {"piece": {"cells": cells}, "name": "a", "count": {"min": 3, "max": 4}}
    keys = on(grid, [entry | {"rotate": True, "reflect": True}], parallelogram=sides)
    keys |= {"cover": "any", "apart": "corners"}
    assert counted(keys) == len(brute(keys).best()[0]) > 0


@pytest.mark.parametrize(
    ("keys", "classes", "symmetries"),
    [  # from Polyform Puzzler
        (on("triangular", "hexiamonds", parallelogram=[6, 6]), 156, 4),
        (on("triangular", "hexiamonds", parallelogram=[3, 12]), 0, 2),
        (on("hexagonal", "tetrahexes", parallelogram=[4, 7]), 9, 2),
        (on("hexagonal", ["trihexes", "tetrahexes"], hexagon=[4, 4, 4]), 12290, 12),
    ],
)
def test_published_counts(keys, classes, symmetries):
    assert counted(keys, threads=2) == classes * symmetries


def test_the_perfect_matchings_of_the_four_cube():
    edges = [[a, a | 1 << bit] for a in range(16) for bit in range(4) if not a >> bit & 1]
    assert counted({"graph": {"edges": edges}}) == 272  # OEIS A005271


def test_a_ring_is_kept_only_round_a_hole():
    keys = on("hexagonal", [{"piece": {"cells": RING}, "count": 1}, "bone"], parallelogram=[4, 4])
    board = cover_of(keys | {"holes": [[1, 1]]})[0].board
    useless, is_ring = walling_in(board), board.placements.areas == len(RING)
    assert not useless[~is_ring].any() and useless[is_ring].sum() == is_ring.sum() - 1
    (kept,) = board.coordinates(board.placements.cells[is_ring & ~useless])
    assert sorted((kept - 1).tolist()) == sorted(RING)


@pytest.mark.parametrize(
    "keys",
    [
        on("triangular", "heptiamonds", parallelogram=[4, 21]),
        on("hexagonal", "one-sided-pentahexes", parallelogram=[5, 33]),
        pytest.param(
            on("triangular", "heptiamonds", parallelogram=[3, 28]), marks=pytest.mark.slow
        ),
        pytest.param(
            on("triangular", "octiamonds", parallelogram=[12, 22]), marks=pytest.mark.slow
        ),
    ],
)
def test_large_sets_are_packed(keys):
    assert status(keys, ExactCover()) == "solved"


def test_a_piece_that_is_left_over_is_tried_sooner():
    cover, _ = cover_of(on("triangular", "heptiamonds", parallelogram=[3, 28]))
    tree, piece_of = cover.tree(), cover.board.placements.piece
    searches = leftovers_first(tree, cover.cost, piece_of)
    next(searches)
    tree.start()
    tree.advance(100_000, most=1)
    was_laid = np.isin(piece_of, piece_of[tree.laid])
    next(searches)
    is_cheaper = (tree.policy.cost < cover.cost)[: len(piece_of)]
    assert was_laid.any() and not was_laid.all() and (is_cheaper == ~was_laid).all()


def test_a_packing_puzzle_does_not_wait_for_numba():
    keys = on("triangular", "hexiamonds", parallelogram=[6, 6])
    counted(keys)  # which compiles, if need be
    code = f"import pavage, sys; print(pavage.count({keys}).count, 'numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "624 False\n"
