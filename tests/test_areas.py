"""Windows come in the manual's order, and the questions about areas ignore the padding of tiles."""

from itertools import product
from random import Random

import numpy as np
import pytest

import pavage
from brute_rules import BruteRules
from pavage import Spec
from pavage.geometry import Board
from pavage.geometry.areas import count_windows, windows
from pavage.kernel.areas import _each
from pavage.kernel.rules import placements, read_problem
from pavage.spec.surfaces import SURFACES


def windows_by_the_manual(size, topology, window):
    """The cells of each window, by the last of its top left corners in reading order."""
    brute = BruteRules({"shape": size, "topology": topology})
    block, corners = list(product(*map(range, window))), {}
    for anchor, cell in product(block, brute.cells):
        if laid := brute.walk(block, anchor, cell):
            corner = tuple(at - part for at, part in zip(cell, anchor, strict=True))
            if len(block) != 2 or min(corner) >= 1:
                which = frozenset(laid[0].values()), frozenset(laid[1])
                corners[which] = max(corner, corners.get(which, corner))
    return [set(cells) for cells, _ in sorted(corners, key=corners.get)]


def named(size, number, area, cell):
    points = np.column_stack(np.unravel_index(cell, size)) + 1
    return [set(map(tuple, points[area == at].tolist())) for at in range(number)]


@pytest.mark.parametrize("topology", SURFACES)
def test_windows_come_in_the_documented_order(topology):
    for size in [(1, 3), (2, 2), (3, 3), (3, 4), (4, 3), (4, 4), (3, 2, 2)]:
        problem = read_problem(dict(Spec(shape=size, topology=topology)))
        for window in product(*(range(1, min(side, 3) + 1) for side in size)):
            expected = windows_by_the_manual(size, topology, window)
            assert named(size, *windows(size, topology, window)) == expected, (size, window)
            assert count_windows(size, SURFACES[topology], window) == len(expected)
            number, pairs = _each(problem, "x".join(map(str, window)))
            assert named(size, number, pairs.item, pairs.cell) == expected


@pytest.mark.parametrize("topology", SURFACES)
def test_a_list_of_window_bounds_against_brute_force(topology):
    keys = {"shape": (3, 3), "topology": topology, "cover": "any"}
    areas, random = windows_by_the_manual((3, 3), topology, (2, 2)), Random(1)
    bounds = [random.choice([None, 2, 3]) for _ in areas]
    covered = [{cell for tile in t for cell in tile.cells} for t in BruteRules(keys).tilings()]
    expected = sum(
        all(
            most is None or len(cells & area) <= most
            for area, most in zip(areas, bounds, strict=True)
        )
        for cells in covered
    )
    result = pavage.count(
        Spec(keys, constraints=[{"cells": "covered", "each": "2x2", "max": bounds}])
    )
    assert int(result.count) == expected
    assert pavage.verify(result)


@pytest.mark.parametrize("pieces", ["domino", ["monomino", "domino", "L-tromino"]])
@pytest.mark.parametrize("last_cell", [False, True])
def test_tiles_within_and_meeting_an_area(pieces, last_cell):
    spec = Spec(shape="3x3", topology="klein", pieces=pieces)
    area = np.array([[1, 1, 0], [1, 0, 0], [0, 1, last_cell]], bool)
    tiles = Board(spec).placements
    shared = [[area[r - 1, c - 1] for r, c in tile] for tile in tiles.named()]
    for half in (tiles, placements(read_problem(dict(spec)))):
        assert half.overlap(area).tolist() == list(map(sum, shared))
        assert half.within(area).tolist() == list(map(all, shared))
        assert half.meeting(area.ravel()).tolist() == list(map(any, shared))
