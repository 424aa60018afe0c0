"""`classify` with tied sides, offsets, three free sides and corner holes."""

import json
import random
from functools import cache
from itertools import combinations, combinations_with_replacement, permutations, product
from math import prod

import numpy as np
import pytest
from pysat.solvers import Cadical153

import pavage
from pavage.backends.base import Problem, Run
from pavage.backends.methods.growth.labels import labels_of
from pavage.backends.solvers.pysat import PySat
from pavage.errors import CheckFailed
from pavage.geometry import Board
from pavage.kernel.families.boards import Boards
from pavage.questions.classify.chart import SOLVED, Axis, Chart
from pavage.questions.classify.facts import Fact, facts_of, holds
from pavage.questions.classify.fewest_families import disjoint_families, fewest_families
from pavage.questions.classify.finders.effort import EFFORTS
from pavage.questions.classify.sizes.search import SizeSearch
from pavage.questions.classify.sizes.sums import Sums

SIDES = [*range(1, 14), 1001, 1002, 10**12]
OPPOSITE, ADJACENT = [[1, 1], [-1, -1]], [[1, 1], [1, -1]]


@cache
def _classified(keys):
    result = pavage.classify(json.loads(keys))
    assert result.status == "classified" and pavage.verify(result)
    return result


def theorem(**keys):
    return _classified(json.dumps(keys))


def solved_by(result):
    """Whether the families call a size solved. They must agree."""
    _, facts = facts_of(result)

    def is_solved(*size):
        (status,) = {fact.status for fact in facts if holds(fact.sizes, size)}
        return status == "solved"

    return is_solved


def arguments(result):
    return {
        json.dumps(a.certificate): a for f in facts_of(result)[1] for a, _ in f.leaves()
    }.values()


def test_dominoes_without_two_opposite_corners():
    result = theorem(shape="mxn", holes=OPPOSITE)
    is_solved = solved_by(result)
    for m, n in product(SIDES, repeat=2):
        assert is_solved(m, n) == ((m + n) % 2 == 1 or m * n == 1), (m, n)
    assert {a.certificate["kind"] for a in arguments(result)} == {"growth", "colouring"}


@pytest.mark.parametrize("brick", [(1, 2, 4), (1, 1, 3), (2, 2, 2), (1, 2, 6)])
def test_de_bruijns_theorem(brick):
    """Each side of these divides the next, so they fill only the boxes that are their multiples."""
    result = theorem(shape="mxnxk", pieces="x".join(map(str, brick)))
    is_solved = solved_by(result)
    for size in combinations_with_replacement(SIDES, 3):
        is_multiple = any(not any(np.mod(size, turned)) for turned in permutations(brick))
        assert is_solved(*size) == is_solved(*size[1:], size[0]) == is_multiple, size
    assert [a.status for a in arguments(result)].count("solved") == 1


def test_fault_free_squares():
    is_solved = solved_by(theorem(shape="nxn", fault_free=True))
    assert [n for n in SIDES if is_solved(n, n)] == [8, 10, 12, 1002, 10**12]


def has_fault_free_dominoes(size):
    """By clauses that owe nothing to Pavage."""
    cells = list(product(*map(range, size)))
    dominoes = [(cell, axis) for cell in cells for axis in range(3) if cell[axis] + 1 < size[axis]]
    over = {cell: [] for cell in cells}
    across = {(axis, at): [] for axis in range(3) for at in range(size[axis] - 1)}
    for number, (cell, axis) in enumerate(dominoes, 1):
        over[cell].append(number)
        over[tuple(at + (other == axis) for other, at in enumerate(cell))].append(number)
        across[axis, cell[axis]].append(number)
    apart = [[-a, -b] for numbers in over.values() for a, b in combinations(numbers, 2)]
    with Cadical153(bootstrap_with=[*over.values(), *across.values(), *apart]) as solver:
        return solver.solve()


def dominoes_needed(size):
    """One across each plane with an odd number of cells before it, and two across any other."""
    return sum(2 - prod(size) // side * at % 2 for side in size for at in range(1, side))


def test_fault_free_boxes():
    is_solved = solved_by(theorem(shape="mxnxk", fault_free=True))
    for size in combinations_with_replacement(range(1, 9), 3):
        is_even = prod(size) % 2 == 0
        expected = is_even and has_fault_free_dominoes(size)
        assert {is_solved(*turned) for turned in permutations(size)} == {expected}, size
    for size in combinations_with_replacement(range(1, 16), 3):
        has_room = prod(size) % 2 == 0 and 2 * dominoes_needed(size) <= prod(size)
        assert is_solved(*size) == has_room, size


def assert_agrees_with_a_solver(keys, longest):
    result = theorem(**keys)
    family, is_solved = result.spec, solved_by(result)
    values = (range(least, longest + 1) for least in family.least_values)
    for size in (family.size_at(*each) for each in product(*values)):
        spec = family.sized(size)
        if spec.area % family.pieces[0].area:
            assert not is_solved(*size), size
        elif (status := PySat(conflicts=2_000).solve(Problem(spec), Run()).status) != "unknown":
            assert is_solved(*size) == (status == "solved"), size


@pytest.mark.parametrize(
    ("keys", "longest"),
    [
        ({"shape": "nx(n+1)", "fault_free": True, "topology": "mobius"}, 9),
        ({"shape": "nx2n", "pieces": "1x4"}, 8),
        ({"shape": "nxn", "pieces": "L-tromino"}, 12),
        ({"shape": "5x(2n+1)", "pieces": "L-tromino"}, 10),
        ({"shape": "(2m+1)x(2n+1)", "pieces": "L-tromino", "holes": [[2, 2]]}, 5),
        ({"shape": "mxn", "pieces": "L-tromino", "holes": ADJACENT}, 8),
        ({"shape": "mxn", "pieces": "1x3", "holes": OPPOSITE}, 8),
        ({"shape": "mxn", "holes": OPPOSITE, "topology": "cylinder"}, 6),
        ({"shape": "mxn", "holes": [[1, 1]], "fault_free": True}, 7),
        ({"shape": "nxnxm", "fault_free": True}, 6),
        ({"shape": "mxnxk", "pieces": "1x2x3"}, 6),
        ({"shape": "mxnxk", "pieces": "L-tromino", "holes": [[2, 1, -1], [1, 2, -2]]}, 3),
        ({"shape": "mxnxk", "holes": [[1, 1, 1], [-1, -1, -1]]}, 4),
    ],
)
def test_small_boards_agree_with_a_solver(keys, longest):
    assert_agrees_with_a_solver(keys, longest)


@pytest.mark.slow
def test_a_hard_family_of_boxes_ends_partial_and_verifies():
    result = pavage.classify({"shape": "mxnxk", "pieces": "T-tetromino"}, time_limit=4)
    assert result.status == "partial" and pavage.verify(result)


def test_families_make_up_any_chart_with_three_axes():
    rng = np.random.default_rng(1)
    for _ in range(10):
        axes = tuple(Axis(2, *map(int, rng.integers((0, 1), (3, 5))), offset=-1) for _ in range(3))
        chart = Chart(axes, (rng.random([axis.length for axis in axes]) < 0.8).astype(int))
        overlapping, apart = (
            f(chart, chart.codes == SOLVED) for f in (fewest_families, disjoint_families)
        )
        for size in product(range(1, 22, 2), repeat=3):
            if rng.random() < 0.1:
                assert any(holds(sizes, size) for sizes in overlapping) == chart.code_of(size)
                assert sum(holds(sizes, size) for sizes in apart) == chart.code_of(size)


def test_the_sums_of_boxes_are_those_that_straight_cuts_part():
    rng = random.Random(2)
    bricks = [tuple(rng.randint(2, 5) for _ in range(3)) for _ in range(3)]
    names = ["x".join(map(str, brick)) for brick in bricks]
    family = pavage.Spec(shape="mxnxk", pieces=names)
    sums = Sums(Boards(dict(family)), Board(family.sample).forms, (0, 1, 2))
    for brick in bricks:
        sums.add(labels_of(pavage.solve(family.sized(brick)).solution.tiles))

    @cache
    def is_sum(size):
        cuts = ((size[:a] + size[a + 1 :], size[a], c) for a in range(3) for c in range(1, size[a]))
        return sorted(size) in map(sorted, bricks) or any(
            all(is_sum(tuple(sorted((*rest, part)))) for part in (cut, side - cut))
            for rest, side, cut in cuts
        )

    for size in product(range(1, 13), repeat=3):
        assert (size in sums) == is_sum(tuple(sorted(size))), size


def classifier(**keys):
    return SizeSearch(pavage.Spec(keys), Run())


def solved_sizes(search):
    return [fact.sizes for fact in search.families() if fact.status == "solved"]


def tiling(**keys):
    return labels_of(pavage.solve(keys).solution.tiles)


def test_a_tiling_that_is_taken_in_is_turned_grown_and_summed():
    search = classifier(shape="mxn", pieces="L-tromino")
    for shape in ("2x3", "5x9"):
        search.take_tiling(tiling(shape=shape, pieces="L-tromino"))
    for size in [(3, 1000), (9, 5), (1001, 999)]:
        assert any(holds(sizes, size) for sizes in solved_sizes(search)), size


def test_a_tiling_with_holes_is_grown_and_a_false_one_is_refused():
    search = classifier(shape="mxn", holes=OPPOSITE)
    holes = [(1, 1), (4, 5)]
    labels = tiling(shape="4x5", holes=holes)
    with pytest.raises(CheckFailed):
        search.take_tiling(labels.T, [hole[::-1] for hole in holes])
    search.take_tiling(labels, holes)
    assert any(holds(sizes, (101, 100)) for sizes in solved_sizes(search))


def test_saved_growth_feeds_the_sums():
    """The squares' theorem has rectangles in its tilings, and they make every other rectangle."""
    search = classifier(shape="mxn", pieces="L-tromino")
    for fact in arguments(theorem(shape="nxn", pieces="L-tromino")):
        search.take(fact)
    for _ in search.round(EFFORTS[0]._replace(misses=0)):  # which searches no board
        pass
    assert any(holds(sizes, (2, 3)) for sizes in solved_sizes(search))


def test_a_saved_theorem_is_taken_in_whole_and_a_false_fact_is_refused():
    result = theorem(shape="mxnxk", fault_free=True)
    family, facts = facts_of(result)
    search = SizeSearch(family, Run())
    for fact in facts:
        search.take(fact)
    assert [fact[:2] for fact in search.families()] == [fact[:2] for fact in facts]
    with pytest.raises(CheckFailed):
        search.take(Fact(facts[0].sizes, "impossible", facts[0].certificate))
