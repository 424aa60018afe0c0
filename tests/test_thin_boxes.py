"""Arguments that rule out whole slabs of boxes: faults, slices and rims."""

import json
import random
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from math import prod

import numpy as np
import pytest
from pysat.solvers import Cadical153

import pavage
from pavage.errors import CheckFailed
from pavage.kernel.families.sizes import AXES, Sides
from pavage.kernel.families.theorem import Prover
from pavage.kernel.grid import DIRECTIONS, SURFACES
from pavage.questions.classify.chart import Axis, Chart
from pavage.questions.classify.classify import read_family
from pavage.questions.classify.facts import facts_of, holds
from pavage.questions.classify.fewest_families import disjoint_families
from pavage.spec.source import Source

PIECES = ["domino", "1x1x3", "1x2x2", "2x2x2", "2x2x3", "L-tromino", "S-tetromino", "###/##."]
NO_RECTANGLE = "####./..###"


@cache
def _prover(keys):
    return Prover(dict(read_family(json.loads(keys), Source())))


def prover(**keys):
    return _prover(json.dumps({"shape": "mxnxk", **keys}))


def accepts(checker, family, certificate):
    try:
        checker.check(tuple(Sides(*sides) for sides in family), "impossible", certificate)
    except CheckFailed:
        return False
    return True


def is_satisfiable(over_cells, demands):
    apart = [[-a, -b] for tiles in over_cells for a, b in combinations(tiles, 2)]
    if not all([*over_cells, *demands]):
        return False
    with Cadical153(bootstrap_with=[*over_cells, *demands, *apart]) as solver:
        return solver.solve()


def has_tiling(problem, lines=()):
    """One that crosses these lines, whatever the rules."""
    tiles = problem.every_placement
    over = {cell: [] for cell in problem.free.nonzero()[0].tolist()}
    across = {line: [] for line in lines}
    crossed = problem.grid.line_of[tiles.links].tolist()
    for number, (cells, its) in enumerate(zip(tiles.cells.tolist(), crossed, strict=True), 1):
        for cell in set(cells) - {-1}:
            over[cell].append(number)
        for line in set(its) & set(lines):
            across[line].append(number)
    return is_satisfiable(over.values(), across.values())


def small_members(family, most_cells=48):
    sizes = product(*({first + step * times for times in range(4)} for first, step in family))
    return [size for size in sizes if prod(size) <= most_cells]


def guesses(seed, number):
    """Provers with families and axes, on every surface, and some with holes."""
    draw = random.Random(seed)
    for _ in range(number):
        keys = {"pieces": draw.choice(PIECES), "topology": draw.choice(list(SURFACES))}
        keys |= draw.choice([{}, {}, {"holes": [[1, 1, 1]]}])
        family = [(draw.randint(1, 4), draw.choice([0, 0, 1, 2])) for _ in range(3)]
        yield prover(fault_free=True, **keys), family, draw.randrange(3)


def test_no_tiling_crosses_an_accepted_fault(seed=1, number=150):
    accepted = 0
    for checker, family, axis in guesses(seed, number):
        for line in range(family[axis][0]):
            certificate = {"kind": "fault", "direction": DIRECTIONS[axis], "line": line}
            if accepts(checker, family, certificate):
                accepted += 1
                for problem in map(checker.boards.problem, small_members(family)):
                    at = problem.grid.first_line(axis) + line
                    assert problem.required_lines[at] and not has_tiling(problem, [at])
    assert accepted > number // 10


def test_an_accepted_slice_leaves_no_tiling(seed=2, number=300):
    accepted = 0
    for checker, family, axis in guesses(seed, number):
        if accepts(checker, family, {"kind": "slice", "along": AXES[axis]}):
            accepted += 1
            assert not any(has_tiling(checker.boards.problem(s)) for s in small_members(family))
    assert accepted > number // 100


def fault(line, direction="horizontal", **more):
    return {"kind": "fault", "direction": direction, "line": line, **more}


ANY = (1, 1)
SLICE = {"kind": "slice", "along": "layers"}


@pytest.mark.parametrize(
    ("keys", "rows", "certificate", "is_true"),
    [
        ({"pieces": "1x1x3"}, (2, 0), fault(1), True),
        ({"pieces": "1x1x3"}, (2, 1), fault(1), False),
        ({"pieces": "1x1x3"}, (3, 0), fault(1), False),
        ({"pieces": "1x1x3"}, (2, 0), fault(0), False),
        ({"pieces": "1x1x3"}, (2, 0), fault(2), False),
        ({"pieces": "1x1x3"}, (2, 0), fault(True), False),
        ({"pieces": "1x1x3"}, (2, 0), fault(1, "up"), False),
        ({"pieces": "1x1x3"}, (2, 0), fault(1, room=3), False),
        ({"pieces": "1x1x3", "fault_free": False}, (2, 0), fault(1), False),
        ({"pieces": "1x1x3", "fault_free": "vertical"}, (2, 0), fault(1), False),
        ({"pieces": "2x2x2"}, (3, 1), fault(2), True),
        ({"pieces": "2x2x2"}, (3, 1), fault(1), False),
        ({"pieces": "2x2x2", "topology": "torus"}, (4, 0), fault(2), False),
        ({"pieces": "2x2x2", "holes": [[1, 1, 1]]}, (3, 1), fault(2), False),
        ({"pieces": "2x2x3"}, (4, 0), fault(2), True),
        ({"pieces": "2x2x3"}, (4, 1), fault(2), False),
        ({"topology": "torus"}, (1, 0), fault(0), True),
        ({"topology": "torus"}, (2, 0), fault(0), False),
        ({"topology": "projective"}, (1, 0), fault(0), False),
        ({}, (1, 0), fault(0), False),
    ],
)
def test_forged_faults(keys, rows, certificate, is_true):
    assert accepts(prover(**{"fault_free": True, **keys}), [rows, ANY, ANY], certificate) == is_true


def test_a_brick_that_would_leave_a_thin_gap_is_left_out():
    bricks, plane = prover(pieces="2x2x3", fault_free=True), fault(2, "vertical")
    assert accepts(bricks, [(3, 0), (3, 1), ANY], plane)
    for rows in [(2, 0), (5, 0), (3, 3)]:
        assert not accepts(bricks, [rows, (3, 1), ANY], plane)


def test_forged_slices():
    odd, squares = [(1, 2), (1, 2), ANY], prover(pieces="1x2x2", topology="torus")
    assert accepts(squares, odd, SLICE)
    assert not accepts(squares, [(1, 2), (1, 3), ANY], SLICE)
    assert not accepts(squares, odd, SLICE | {"along": "rows"})
    assert not accepts(squares, odd, SLICE | {"along": 2})
    assert not accepts(prover(), odd, SLICE)
    assert not accepts(prover(pieces="1x2x2", holes=[[1, 1, 1]]), odd, SLICE)
    twisted = prover(pieces="1x2x2", topology="mobius")
    assert not accepts(twisted, odd[::-1], SLICE | {"along": "rows"})


def has_fault_free_bricks(size, brick, glued):
    """By clauses that owe nothing to Pavage."""
    over = {cell: [] for cell in product(*map(range, size))}
    across = {(a, at): [] for a in range(3) for at in range(a not in glued, size[a])}
    for number, (corner, sides) in enumerate(product(over, set(permutations(brick))), 1):
        spans = [range(at, at + side) for at, side in zip(corner, sides, strict=True)]
        if all((len(s) if a in glued else s.stop) <= size[a] for a, s in enumerate(spans)):
            for cell in product(*spans):
                over[tuple(at % side for at, side in zip(cell, size, strict=True))].append(number)
            for axis, span in enumerate(spans):
                for at in span[1:]:
                    across[axis, at % size[axis]].append(number)
    return is_satisfiable(over.values(), across.values())


def compare(brick, topology, sizes, **options):
    keys = {"pieces": "x".join(map(str, brick)), "topology": topology, "fault_free": True}
    result = pavage.classify({"shape": "mxnxk", **keys}, **options)
    assert result.status == "classified" and pavage.verify(result)
    _, facts = facts_of(result)
    for size in sizes:
        (status,) = {fact.status for fact in facts if holds(fact.sizes, size)}
        is_tiled = prod(size) % prod(brick) == 0
        is_tiled = is_tiled and has_fault_free_bricks(size, brick, SURFACES[topology][0])
        assert (status == "solved") == is_tiled, size


def test_fault_free_squares_in_boxes(tmp_path):
    page = tmp_path / "proof.html"
    compare((1, 2, 2), "plane", combinations_with_replacement(range(1, 7), 3), html=page)
    assert "each stretch of a tile that fits in 1 " in page.read_text()


def test_only_one_cube_is_fault_free():
    compare((2, 2, 2), "plane", combinations_with_replacement(range(1, 7), 3))


@pytest.mark.slow
@pytest.mark.parametrize(("brick", "topology"), [((1, 1, 3), "plane"), ((1, 1, 2), "torus")])
def test_fault_free_bars(brick, topology):
    compare(brick, topology, product(range(1, 5), repeat=3))


@pytest.mark.parametrize("shape", ["mxnx1", "1xmxn"])
def test_the_rim_of_a_thin_box(shape, tmp_path):
    page = tmp_path / "proof.html"
    result = pavage.classify({"shape": shape, "pieces": NO_RECTANGLE}, html=page)
    assert result.status == "classified" and pavage.verify(result)
    assert [family["status"] for family in result.families] == ["impossible"]
    assert "which we call the rim" in page.read_text()

    checker, (_, facts) = prover(pieces=NO_RECTANGLE), facts_of(result)
    rim = next(each for each, _ in facts[0].leaves() if "depth" in each.certificate)
    assert accepts(checker, rim.sizes, rim.certificate)
    for layers in [(1, 1), (2, 0)]:
        assert not accepts(checker, [*rim.sizes[:2], layers], rim.certificate)
    assert not accepts(checker, rim.sizes, rim.certificate | {"along": "layers"})
    assert not accepts(checker, [ANY, *rim.sizes[1:]], rim.certificate)


def test_the_open_boxes_of_a_large_chart_are_listed_once_each():
    m, n, k = np.indices((63, 63, 63)) + 1
    wanted = (m * n * k % 60 == 0) & (m != 2)
    chart = Chart((Axis(1, 3, 60),) * 3, np.zeros(wanted.shape, np.int8))
    times = np.zeros(wanted.shape, int)
    for family in disjoint_families(chart, wanted):
        times[chart.part(family)] += 1
    assert np.array_equal(times, wanted)
