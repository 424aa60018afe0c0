"""Exact cover on triangles, hexagons and graphs, against brute force and published counts."""

import random
import subprocess
import sys
from itertools import combinations, product

import numpy as np
import pytest

from pavage.backends.methods.exact_cover.backend import ExactCover
from pavage.backends.methods.exact_cover.schedules import leftovers_first
from pavage.backends.methods.exact_cover.shapes import walling_in
from test_exact_cover import counted, cover_of, status

SMALL = [("hexagonal", (4, 4), "trihexes"), ("triangular", (4, 4, 2), "triamonds")]
RING = [[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]]  # of hexagons, round a seventh


def on(grid, pieces, **shape):
    return {"grid": grid, "shape": shape, "pieces": pieces}


def corners_of(cell):
    """Of a triangle. A hexagon has the six triangles that meet at its centre."""
    x, y, *kind = cell
    if kind:
        return frozenset({(x + 1, y), (x, y + 1), (x + kind[0], y + kind[0])})
    near = product((x - 1, x), (y - 1, y), (0, 1))
    return frozenset(triangle for triangle in near if (x, y) in corners_of(triangle))


def triples(cells):
    """Each three cells that hang together by their sides."""
    for three in combinations(cells, 3):
        if sum(len(corners_of(a) & corners_of(b)) == 2 for a, b in combinations(three, 2)) >= 2:
            yield frozenset(three)


def tilings(cells, tiles):
    if not cells:
        return 1
    first = min(cells)
    return sum(tilings(cells - tile, tiles) for tile in tiles if first in tile and tile <= cells)


@pytest.mark.parametrize("seed", range(12))
def test_counts_and_verdicts_match_brute_force(seed):
    grid, sides, pieces = SMALL[seed % 2]
    cells = list(product(*map(range, sides)))
    cells = random.Random(seed).sample(cells, (len(cells) - 1) // 3 * 3)
    keys = on(grid, [{"piece": pieces, "count": "any"}], cells=cells)
    expected = tilings(frozenset(cells), list(triples(cells)))
    assert counted(keys) == expected
    assert status(keys, ExactCover()) == ("solved" if expected else "impossible")


@pytest.mark.parametrize(("grid", "sides", "pieces"), SMALL)
def test_tiles_that_may_not_share_a_corner(grid, sides, pieces):
    cells = list(product(*map(range, sides)))
    fewest = int(grid == "triangular")  # which has just one such piece
    keys = on(grid, [{"piece": pieces, "count": {"min": fewest}}], cells=cells)
    keys |= {"cover": "any", "apart": "corners"}
    points = [frozenset().union(*map(corners_of, tile)) for tile in triples(cells)]

    def packings(rest):
        later = ([b for b in rest[at + 1 :] if not a & b] for at, a in enumerate(rest))
        return 1 + sum(map(packings, later))

    assert counted(keys) == packings(points) - fewest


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
