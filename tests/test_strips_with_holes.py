"""The scan of a strip with holes, against a SAT solver on single boards."""

import random
from contextlib import suppress
from itertools import product

import pytest

import pavage
from pavage.backends.base import Problem, Run, TooLarge
from pavage.backends.solvers.pysat import PySat
from pavage.kernel.errors import CheckFailed, Unverified
from pavage.kernel.families.sizes import AXES, Sides
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.facts import holds, with_axis
from pavage.questions.classify.finders.strips import StripScan
from pavage.spec.surfaces import SURFACES

RULES = [
    {},
    {"fault_free": True},
    {"tatami": True},
    {"pieces": "L-tromino"},
    {"pieces": "L-tromino", "fault_free": "vertical"},
    {"pieces": ["1x2", "1x3"], "fault_free": True, "tatami": True},
    {"pieces": ["1x3", "2x2"], "fault_free": "horizontal"},
    {"pieces": [{"piece": "L-tetromino", "reflect": False}]},
]
HARD_AT_A_RIM = [
    {"pieces": "2x2"},
    {"pieces": "T-tetromino"},
    {"pieces": ["2x2", "3x3"], "fault_free": True},
    {"pieces": ["monomino", "2x2"], "tatami": True},
]
ALONG_COLUMNS = {"kind": "strip", "along": "columns"}


def status_of(family, size, holes=None):
    spec = family.sized(size, holes)
    return PySat().solve(Problem(spec), Run()).status if spec.free.any() else "solved"


def accepts(prover, spacing, status, certificate):
    with suppress(CheckFailed):
        prover.check(spacing, status, certificate)
        return True
    return False


def compare_corner_holes(draw, surface, depth=0):
    """Returns how many boards were compared."""
    axis = 1 if depth and surface == "cylinder" else draw.randrange(2)
    across = draw.randint(1, 3)
    reaches = with_axis((across, across), axis, 3)
    holes = [
        [draw.choice((1, -1)) * draw.randint(1, reach) for reach in reaches]
        for _ in range(draw.randint(1, 3))
    ]
    family = pavage.Spec(draw.choice(RULES), shape="mxn", holes=holes, topology=surface)
    try:
        facts = StripScan(Prover(dict(family)), (across, across), axis, depth).facts(3_000, Run())
    except TooLarge:
        return 0
    prover, compared = Prover(dict(family)), 0
    for fact in facts:
        prover.check(fact.sizes, fact.status, fact.certificate)
        other = "impossible" if fact.status == "solved" else "solved"
        assert not accepts(prover, fact.sizes, other, fact.certificate)
    for length in (*range(family.least_values[axis], 7), *draw.sample(range(7, 26), 3)):
        height = facts[0].sizes[1 - axis].first + draw.randrange(3) if depth and facts else across
        size = with_axis((height, height), axis, length)
        if (said := {fact.status for fact in facts if holds(fact.sizes, size)}) or not depth:
            assert said == {status_of(family, size)}, (dict(family), size)
            compared += 1
    return compared


def compare_holes_anywhere(draw, surface, depth=0, axes=2):
    """Returns how many families were accepted."""
    axis = 1 if depth and surface == "cylinder" else draw.randrange(axes)
    size = [draw.randint(1, 4 if axes == 2 and surface == "plane" else 2) for _ in range(axes)]
    size = [side + depth for side in size]
    size[axis] = draw.randint(2, 9)
    holes = draw.sample(list(product(*(range(1, side + 1) for side in size))), draw.randint(1, 2))
    rules = draw.choice(RULES if axes == 2 else [RULES[0], RULES[1], RULES[3]])
    rules = draw.choice(HARD_AT_A_RIM) if depth else rules
    shape, anywhere = "mxnxk"[: 2 * axes - 1], {"anywhere": len(holes)}
    family = pavage.Spec(rules, shape=shape, holes=anywhere, topology=surface)
    spacing = Spacing.of(size, holes)
    for along in (0, 1) if depth else (axis,):
        for gap, (first, _) in enumerate(spacing.gaps[along]):
            spacing = spacing.with_gap(along, gap, Sides(first, draw.choice((0, 0, 1, 2, 3, 6))))
    certificate = {"kind": "strip", "along": AXES[axis], "depth": depth}
    prover = Prover(dict(family))
    prover.most_states = 3_000
    try:
        said = [s for s in ("solved", "impossible") if accepts(prover, spacing, s, certificate)]
    except Unverified:
        return 0
    assert said or depth or not spacing.is_one_board
    for far in (0, 1, 1, 2, 4) if said else ():
        gaps = tuple(
            tuple(Sides(first + step * draw.randint(0, far)) for first, step in along)
            for along in spacing.gaps
        )
        board = spacing._replace(gaps=gaps)
        if not depth or max(board.size) < 12:
            assert said == [status_of(family, board.size, board.holes)], (dict(family), board)
    return len(said)


@pytest.mark.parametrize("surface", SURFACES)
def test_corner_holes_on_each_surface(surface):
    draw = random.Random(surface)
    assert sum(compare_corner_holes(draw, surface) for _ in range(4))


@pytest.mark.parametrize("surface", ["plane", "cylinder"])
def test_a_rim_beside_holes(surface):
    draw = random.Random(surface)
    assert sum(compare_corner_holes(draw, surface, draw.randint(1, 2)) for _ in range(6))
    assert sum(compare_holes_anywhere(draw, surface, draw.randint(1, 2)) for _ in range(30))


@pytest.mark.parametrize(("surface", "axes"), [("plane", 2), ("plane", 3), ("mobius", 2)])
def test_gaps_that_grow_independently(surface, axes):
    draw = random.Random(axes)
    assert sum(compare_holes_anywhere(draw, surface, axes=axes) for _ in range(15))


def _prover(holes, **keys):
    return Prover(dict(pavage.Spec(shape="mxn", holes={"anywhere": holes}, **keys)))


def _row(*gaps):
    order = tuple((1, at) for at in range(1, len(gaps)))
    return Spacing(order, ((Sides(0), Sides(0)), tuple(Sides(*gap) for gap in gaps)))


def test_dominoes_fill_a_row_just_if_every_gap_is_even():
    prover = _prover(2)
    for gaps in product([(0, 2), (1, 2), (0, 1), (10**8, 0), (10**8 + 1, 4)], repeat=3):
        always_even = all(not (first % 2 or step % 2) for first, step in gaps)
        one_is_odd = any(first % 2 and not step % 2 for first, step in gaps)
        assert accepts(prover, _row(*gaps), "solved", ALONG_COLUMNS) == always_even
        assert accepts(prover, _row(*gaps), "impossible", ALONG_COLUMNS) == one_is_odd


def test_what_a_scan_cannot_prove_is_refused():
    with pytest.raises(CheckFailed, match="only one gap may grow"):
        _prover(1, topology="cylinder").check(_row((0, 2), (0, 2)), "solved", ALONG_COLUMNS)
    high = Spacing.of((5, 5), [(1, 2)]).with_gap(0, 0, Sides(0, 1))
    with pytest.raises(CheckFailed, match="only one free side"):
        _prover(1).check(high, "impossible", ALONG_COLUMNS)
    with pytest.raises(CheckFailed, match="a hole in the rim moves"):
        _prover(1).check(high, "impossible", ALONG_COLUMNS | {"depth": 1})
    prover = _prover(1)
    prover.most_states = 2
    with pytest.raises(Unverified, match="too many states"):
        prover.check(Spacing.of((5, 5), [(1, 1)]), "solved", ALONG_COLUMNS)
