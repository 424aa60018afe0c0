"""Certificates on lattices and graphs: the simplest is given, and the long kinds work too."""

import random
from itertools import product

import pytest

import pavage

TRIANGULAR, HEXAGONAL = {"grid": "triangular"}, {"grid": "hexagonal"}
STONES = HEXAGONAL | {"pieces": "stone"}
BOW = [(0, 1), (0, 4), (0, 7), *((a + i, a + (i + 1) % 3) for a in (1, 4, 7) for i in range(3))]
FORK = [("a", "x"), ("b", "x"), ("x", "c"), ("c", "y"), ("c", "z")]


def proved(spec, **settings):
    result = pavage.prove(spec, **settings)
    assert result.status == "impossible", result.reason
    assert pavage.verify(result.to_dict()).ok
    return result.certificate


def test_a_triangle_has_more_cells_that_point_up():
    assert proved(TRIANGULAR | {"shape": {"triangle": 300}}) == {
        "kind": "colouring",
        "period": [1, 1],
        "weights": [{"weight": 1, "cells": [[0, 0, 1]]}, {"weight": -1, "cells": [[0, 0, 0]]}],
    }


@pytest.mark.parametrize("shift", [(0, 0), (-4, 7), (2, -1)])
@pytest.mark.parametrize("pieces", ["stone", "bone", ["stone", "bone"]])
def test_three_colours_of_hexagons_are_found_as_a_pattern(pieces, shift):
    """Each of these pieces covers one cell of each value of x - y, modulo 3."""
    cells = set(product(range(9), repeat=2)) - {(3, 3), (4, 4), (5, 5)}
    moved = [[x + shift[0], y + shift[1]] for x, y in sorted(cells)]
    certificate = proved(HEXAGONAL | {"shape": {"cells": moved}, "pieces": pieces})
    assert certificate["kind"] == "colouring" and max(certificate["period"]) == 3


@pytest.mark.parametrize(
    "spec, kind",
    [
        (HEXAGONAL | {"shape": {"triangle": 5}}, "parity"),
        (STONES | {"shape": {"triangle": 4}}, "colouring"),
        (HEXAGONAL | {"shape": {"parallelogram": [7, 1]}, "holes": [[3, 0]]}, "parity"),
        ({"graph": {"edges": [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5)]}}, "parity"),
        ({"graph": {"edges": [(0, 1), (0, 2), (0, 3)]}}, "colouring"),
        ({"graph": {"edges": FORK}}, "hall"),
        ({"graph": {"edges": BOW}}, "tutte"),
    ],
)
def test_the_simplest_kind_is_given(spec, kind):
    assert proved(spec)["kind"] == kind


def test_a_graph_with_more_edges_than_vertices_gets_a_weight_for_each():
    edges = [*product("abc", "wx"), *product("d", "wxyz"), ("y", "z"), ("y", "e"), ("z", "e")]
    spec = {"graph": {"edges": [*edges, ("e", "f")]}}
    assert proved(spec, certificate="colouring")["kind"] == "colouring"


@pytest.mark.parametrize("kind", ["frontier", "tree", "duals", "drat", "lrat"])
@pytest.mark.parametrize(
    "spec",
    [
        STONES | {"shape": {"triangle": 6}},  # by Conway and Lagarias, no colouring shows this
        STONES
        | {
            "shape": {"parallelogram": [3, 4]},
            "topology": "cylinder",
            "holes": [[0, 0], [1, 1], [2, 2]],
        },
        TRIANGULAR | {"shape": {"triangle": 4}},
        {"graph": {"edges": BOW}},
    ],
)
def test_long_kinds(spec, kind):
    assert proved(spec, certificate=kind)["kind"] == kind


@pytest.mark.parametrize("kind", ["crossings", "counting"])
def test_arguments_about_squares_are_not_offered(kind):
    result = pavage.prove(TRIANGULAR | {"shape": {"triangle": 4}}, certificate=kind)
    assert result.status == "unknown" and kind in result.reason


@pytest.mark.parametrize("seed", range(12))
def test_random_holes_are_proved_whenever_the_scan_finds_no_tiling(seed):
    dice = random.Random(seed)
    holes = dice.sample(list(product(range(6), range(4))), 3)
    pieces, topology = dice.choice(["stone", "bone"]), dice.choice(["plane", "cylinder", "torus"])
    spec = HEXAGONAL | {"shape": {"parallelogram": [6, 4]}, "holes": holes}
    spec |= {"pieces": pieces, "topology": topology}
    assert pavage.prove(spec).status == pavage.count(spec, method="transfer").status
