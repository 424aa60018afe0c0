"""Theorems about holes anywhere agree with published ones and with SAT, and forgeries fail."""

import copy
import random
from functools import cache
from itertools import combinations, product

import pytest

import pavage
from pavage.backends.base import Problem, Run
from pavage.backends.solvers.pysat import PySat
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import CheckFailed, Unverified
from pavage.kernel.families.boards import Shape
from pavage.kernel.families.coverage import sortings
from pavage.kernel.families.sizes import Sides
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.facts import facts_of

ONE, TWO = ({"holes": {"anywhere": count}} for count in (1, 2))
KEYS = {
    "gomory": TWO,
    "dominoes": ONE,
    "trominoes": ONE | {"shape": "nxn", "pieces": "L-tromino"},
    "bars": ONE | {"shape": "nxn", "pieces": "1x3"},
    "five rows": ONE | {"shape": "5xn", "pieces": "L-tromino"},
    "fault-free": ONE | {"fault_free": True},
    "cylinder": TWO | {"shape": "nx(n+1)", "topology": "cylinder"},
    "tatami": ONE | {"shape": "3xn", "tatami": True},
    "boxes": ONE | {"shape": "mxnxk"},
    "squares": ONE | {"pieces": "2x2"},  # the colouring needs a side of 3 or more
    "one way up": ONE | {"pieces": [{"piece": "L-tromino", "rotate": False, "reflect": False}]},
    "one board": TWO | {"shape": "2x7", "pieces": "L-tromino"},
}


@cache
def theorem(name):
    result = pavage.classify(KEYS[name])
    assert result.status == "classified"
    return result


def places(size, count):
    return combinations(product(*(range(1, side + 1) for side in size)), count)


def is_solved(name, size, holes):
    return theorem(name).verdict(shape=size, holes=holes) == "solved"


def sat_says(family, size, holes):
    return PySat().solve(Problem(family.sized(size, holes)), Run()).status


def fails(saved):
    return any(claim.verdict == "failed" for claim in claims_of(saved))


@pytest.mark.slow
@pytest.mark.parametrize(
    "keys", [TWO | {"shape": "4xn", "pieces": "L-tromino"}, ONE | {"pieces": "####./..###"}]
)
def test_a_short_fixed_side_and_a_rim_leave_nothing_open(keys):
    result, draw = pavage.classify(keys), random.Random(1)
    assert result.status == "classified" and pavage.verify(result)
    for holes in draw.sample(list(places((4, 8), result.spec.anywhere)), 20):
        assert result.verdict(shape="4x8", holes=holes) == sat_says(result.spec, (4, 8), holes)


def test_gomory():
    for size in [(2, 2), (2, 5), (3, 3), (4, 5), (6, 3)]:
        for first, second in places(size, 2):
            balanced = size[0] * size[1] % 2 == 0 and sum(first + second) % 2 == 1
            assert is_solved("gomory", size, [first, second]) == balanced
    assert is_solved("gomory", (1, 6), [(1, 1), (1, 4)])
    assert not is_solved("gomory", (1, 6), [(1, 2), (1, 5)])
    assert is_solved("gomory", (10**9, 10**9 + 1), [(5, 10**8), (10**7, 8)])


def test_chu_and_johnsonbaugh():
    """From "Tiling deficient boards with trominoes", Mathematics Magazine 59 (1986)."""
    for n in range(2, 15):
        for ((row, column),) in places((n, n), 1):
            works = row % 2 == column % 2 == 1 if n == 5 else n % 3 > 0
            assert is_solved("trominoes", (n, n), [(row, column)]) == works


def test_golombs_four_cells_for_bars():
    found = [hole for (hole,) in places((8, 8), 1) if is_solved("bars", (8, 8), [hole])]
    assert found == [(3, 3), (3, 6), (6, 3), (6, 6)]


@pytest.mark.parametrize("name", KEYS)
def test_a_theorem_verifies_and_agrees_with_sat(name):
    result, draw = theorem(name), random.Random(1)
    assert pavage.verify(result)
    family = result.spec
    for _ in range(25):
        longest = 2 if len(family.sides) == 3 else 5
        size = family.size_at(*(least + draw.randint(0, longest) for least in family.least_values))
        if choices := list(places(size, family.anywhere)):
            holes = draw.choice(choices)
            assert result.verdict(shape=size, holes=holes) == sat_says(family, size, holes)


@pytest.mark.parametrize("name", ["gomory", "trominoes", "five rows"])
def test_no_family_can_be_left_out_or_given_the_other_verdict(name):
    saved, draw = theorem(name).to_dict(), random.Random(2)
    for at in draw.sample(range(len(saved["families"])), 3):
        shorter, flipped = copy.deepcopy(saved), copy.deepcopy(saved)
        del shorter["families"][at]
        family = flipped["families"][at]
        family["status"] = "solved" if family["status"] == "impossible" else "impossible"
        assert fails(shorter) and fails(flipped)


def test_a_theorem_about_squares_says_nothing_of_other_rectangles():
    saved = theorem("trominoes").to_dict()
    for shape in ("mxn", "nx(n+3)"):
        assert fails(saved | {"spec": saved["spec"] | {"shape": shape}})
    for holes in ([[1, 1]], {"anywhere": 2}):
        with pytest.raises(pavage.BadInput, match="an order of the holes"):
            pavage.verify(saved | {"spec": saved["spec"] | {"holes": holes}})


def _altered(spacing, draw):
    axis = draw.randrange(len(spacing.gaps))
    gap = draw.randrange(len(spacing.gaps[axis]))
    first, step = spacing.gaps[axis][gap]
    lengths = Sides(max(0, first - draw.choice([0, 0, 1, step])), draw.choice([1, 2, 3, step]))
    return spacing.with_gap(axis, gap, lengths)


@pytest.mark.parametrize("name", ["gomory", "five rows", "fault-free", "cylinder", "tatami"])
def test_a_wider_family_passes_only_if_it_is_true(name):
    (family, facts), draw, refused = facts_of(theorem(name)), random.Random(3), 0
    prover = Prover(dict(family))
    for fact in draw.choices([fact for fact in facts if fact.spacing], k=40):
        wider = _altered(fact.spacing, draw)
        try:
            prover.check(wider, fact.status, fact.certificate)
        except (CheckFailed, Unverified):
            refused += 1
            continue
        gaps = (tuple(Sides(n + by * draw.randint(0, 1)) for n, by in at) for at in wider.gaps)
        board = wider._replace(gaps=tuple(gaps))
        if fact.status == "solved" or max(board.size) < 8:  # parity is hard for SAT
            assert sat_says(family, board.size, board.holes) == fact.status
    assert refused > 10


def test_an_image_must_keep_the_pieces():
    keys = ONE | {"pieces": [{"piece": "1x2", "rotate": False}]}
    prover, board = Prover(dict(pavage.Spec(keys))), Spacing.of((1, 3), [(1, 3)])
    tiling = {"kind": "growth", "labels": [[0, 1, -1]], "bands": [[], []], "holes": [[1, 3]]}
    prover.check(board, "solved", tiling)
    image = {"kind": "image", "axes": [0, 1], "flips": [False, True], "of": tiling}
    prover.check(Spacing.of((1, 3), [(1, 1)]), "solved", image)
    image |= {"axes": [1, 0], "flips": [False, False]}
    with pytest.raises(CheckFailed, match="the problem changes"):
        prover.check(Spacing.of((3, 1), [(3, 1)]), "solved", image)


def test_a_pocket_must_keep_its_shape_and_close_every_case():
    prover = Prover(dict(pavage.Spec(KEYS["five rows"])))
    board, nodes = Spacing.of((5, 8), [(3, 2)]), [[3, 1], [1, 1], [5, 1]]
    prover.check(
        board.with_gap(1, 1, Sides(6, 1)), "impossible", {"kind": "pocket", "nodes": nodes}
    )
    with pytest.raises(CheckFailed, match="changes as the board grows"):
        taller = board.with_gap(0, 1, Sides(2, 1))
        prover.check(taller, "impossible", {"kind": "pocket", "nodes": nodes})
    for wrong in (nodes[:2], [*nodes, [1, 1]], [[3, 2]], [[0, 1]], [[3, 1], [2, 1], [5, 1]], []):
        with pytest.raises(CheckFailed):
            prover.check(board, "impossible", {"kind": "pocket", "nodes": wrong})


@pytest.mark.parametrize("shape", ["mxn", "nxn", "nx(2n+1)", "3x2n"])
def test_the_classes_of_boards_are_those_that_brute_force_finds(shape):
    boards, draw = Shape({"shape": shape} | ONE), random.Random(4)
    sizes = list(filter(boards.has, product(range(1, 20), repeat=2)))
    gaps = {
        (row - 1, size[0] - row, column - 1, size[1] - column)
        for size in sizes
        for row, column in product(*(range(1, side + 1) for side in size))
        if size[0] < 10 or shape == "nxn"
    }
    for _ in range(3):
        parts = [
            [Sides(draw.randint(0, 1), draw.randint(0, 2)) for _ in range(4)] for _ in range(3)
        ]
        spacings = [Spacing(((1, 1),), (tuple(part[:2]), tuple(part[2:]))) for part in parts]
        truth = {
            sum(all(map(Sides.has, part, board)) << at for at, part in enumerate(parts))
            for board in gaps
        }
        assert set(sortings(boards.every, boards.ties, boards.orders, spacings)) == truth


def test_a_theorem_that_is_cut_short_is_partial_and_verifies():
    result = pavage.classify(TWO | {"pieces": "L-tromino"}, time_limit=1)
    assert result.status in ("partial", "unknown")
    assert not fails(saved := result.to_dict())
    assert fails(saved | {"status": "classified"})


def test_too_many_places_are_refused():
    with pytest.raises(pavage.BadInput, match="write letters for the sides"):
        pavage.classify(TWO | {"shape": "1000x1000"})
