"""The kernel accepts a family's certificate only if it proves every member."""

import copy
import random
from functools import cache
from itertools import product

import pytest

import pavage
from pavage.backends.base import Problem, Run
from pavage.backends.methods.growth.bands import Growth, find_growth
from pavage.backends.methods.growth.labels import tiling_of
from pavage.backends.solvers.pysat import PySat
from pavage.geometry import Board, Solution
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import CheckFailed
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.coverage import left_out
from pavage.kernel.families.sizes import Sides
from pavage.kernel.families.strip import Strip
from pavage.kernel.families.theorem import Prover
from pavage.results.checking import check
from pavage.spec.surfaces import SURFACES

KEYS = {
    "plane": {"fault_free": True},
    "mobius": {"fault_free": True, "topology": "mobius"},
    "bars": {"pieces": "1x4"},
    "tatami": {"shape": "8xn", "tatami": True},
}
LEFT_L = {"piece": "L-tetromino", "reflect": False}
RULES = [
    {"fault_free": True},
    {"tatami": True},
    {"pieces": "L-tromino", "fault_free": "vertical"},
    {"pieces": [LEFT_L, "monomino"], "tatami": True},
]


@cache
def _theorem(name):
    return pavage.classify(KEYS[name]).to_dict()


def theorem(name):
    return copy.deepcopy(_theorem(name))


def fails(saved):
    return any(claim.verdict == "failed" for claim in claims_of(saved))


def accepts(keys, status, certificate, *sizes):
    try:
        prover = Prover(dict(pavage.Spec({"shape": "mxn"} | keys)))
        prover.check(tuple(Sides(*sides) for sides in sizes), status, certificate)
    except CheckFailed:
        return False
    return True


@pytest.mark.parametrize("name", KEYS)
def test_no_family_may_be_dropped_widened_or_reversed(name, monkeypatch):
    prover = Prover(theorem(name)["spec"])  # one for all, so that what stays is checked just once
    monkeypatch.setattr("pavage.kernel.families.theorem.Prover", lambda spec: prover)
    assert not fails(theorem(name))
    for at, family in enumerate(theorem(name)["families"]):
        changes = [{"status": "solved" if family["status"] == "impossible" else "impossible"}]
        changes.append({"status": "unknown"})
        for axis in ("rows", "columns"):
            first, step = family[axis]
            wider = [[first, 1]] * (step != 1) + [[first - step, step]] * (0 < step < first)
            changes += [{axis: sides} for sides in wider]
        for change in [None, *changes]:
            saved = _theorem(name) | {"families": _theorem(name)["families"].copy()}
            saved["families"][at : at + 1] = [family | change] if change else []
            assert fails(saved), (family["rows"], family["columns"], change)


@pytest.mark.parametrize(
    "change",
    [
        {"fault_free": False},
        {"fault_free": "vertical"},
        {"tatami": True},
        {"pieces": "1x3"},
        {"shape": "8xn"},
        *({"topology": surface} for surface in SURFACES if surface != "plane"),
    ],
    ids=str,
)
def test_a_theorem_fails_on_another_spec(change):
    saved = theorem("plane")
    saved["spec"] = dict(pavage.Spec(saved["spec"] | change))
    assert fails(saved)


@pytest.mark.parametrize("change", [{"apart": "edges"}, {"cover": "most"}], ids=str)
def test_the_kernel_refuses_keys_that_its_arguments_do_not_name(change):
    saved = theorem("plane")
    with pytest.raises(pavage.BadInput):
        pavage.verify(saved | {"spec": saved["spec"] | change})


def test_an_unknown_family_overlaps_none_and_makes_the_theorem_partial():
    saved = theorem("bars")
    assert fails(saved | {"status": "partial"})
    saved["families"].append({"rows": [8, 0], "columns": [3, 5], "status": "unknown"})
    assert fails(saved | {"status": "partial"})
    unknown = {"rows": [1, 1], "columns": [1, 1], "status": "unknown"}
    assert fails(saved | {"families": [unknown]})
    assert not fails(saved | {"families": [unknown], "status": "partial"})


def test_damaged_certificates_fail_without_a_crash():
    draw = random.Random(1)
    for name in ("mobius", "bars"):
        for family in theorem(name)["families"]:
            for key in family["certificate"]:
                damage = draw.choice([None, "x", -1, [], [[]], [[1.5]], {}, [[[0, 9]], [1]]])
                if damage != family["certificate"][key]:
                    certificate = family["certificate"] | {key: damage}
                    sizes = family["rows"], family["columns"]
                    assert not accepts(KEYS[name], family["status"], certificate, *sizes)


def test_a_colouring_must_hold_for_the_whole_class():
    area = {"kind": "colouring", "weights": [[1]], "modulus": 3}
    assert accepts({"pieces": "1x3"}, "impossible", area, (1, 3), (2, 3))
    assert not accepts({"pieces": "1x3"}, "impossible", area, (100, 1), (2, 3))
    assert not accepts({"pieces": ["1x3", "5x5"]}, "impossible", area, (1, 3), (2, 3))
    chessboard = {"kind": "colouring", "weights": [[-1, 1], [1, -1]]}
    assert accepts({}, "impossible", chessboard, (1, 2), (1, 2))
    assert not accepts({"topology": "cylinder"}, "impossible", chessboard, (1, 2), (1, 2))
    # The first row weighs -1, and each further row 1: only the thinnest board is negative.
    stripes = {"kind": "colouring", "weights": [[-1], [2]]}
    upright = {"pieces": [{"piece": "2x1", "rotate": False}]}
    assert accepts(upright, "impossible", stripes, (1, 0), (1, 1))
    assert not accepts(upright, "impossible", stripes, (1, 2), (1, 1))


@pytest.mark.parametrize("surface", SURFACES)
def test_any_bands_that_the_kernel_accepts_grow_far_beyond_what_it_checks(surface):
    draw, accepted = random.Random(surface), 0
    for rules in RULES:
        keys = {"topology": surface, **rules}
        family = pavage.Spec(keys, shape="mxn")
        for size, steps in (((6, 8), (2, 2)), ((6, 6), (6, 0)), ((4, 6), (0, 6))):
            if not (found := find_growth(family, size, steps, 300, Run()).growth):
                continue
            for shift in (0, draw.choice([-2, -1, 1, 2])):
                bands = (
                    tuple(range(b.start + shift, b.stop + shift) for b in a) for a in found.bands
                )
                growth = Growth(found.labels, tuple(bands))
                if accepts(keys, "solved", growth.certificate(), *zip(size, steps, strict=True)):
                    far = tuple(
                        s + draw.randint(6, 9) * t for s, t in zip(size, steps, strict=True)
                    )
                    board = Board(family.sized(far))
                    check(board, Solution(tiling := tiling_of(board, growth.at(far))))
                    assert (board.placements.index_of(tiling) >= 0).all()
                    accepted += 1
    assert accepted >= 3


@pytest.mark.parametrize(("surface", "axis"), list(product(SURFACES, (0, 1))))
def test_the_kernels_sweep_agrees_with_a_solver(surface, axis):
    for rules, across in zip(RULES, (4, 3, 3, 2), strict=True):
        family = pavage.Spec(rules, topology=surface, shape="mxn")
        strip = Strip(Boards(dict(family)), (across, across), axis, 0)
        for length in (1, 2, 5, 6, 15, 16):
            size = (across, length) if axis else (length, across)
            status = PySat().solve(Problem(family.sized(size)), Run()).status
            assert strip.is_solved(length) == (status == "solved"), (rules, size)


def test_sizes_that_are_left_out():
    draw = random.Random(2)
    for _ in range(200):
        family, *parts = (
            tuple(Sides(draw.randint(1, 3), draw.choice([0, 1, 1, 2, 3])) for _ in range(2))
            for _ in range(6)
        )
        sizes = (s for s in product(range(1, 12), repeat=2) if all(map(Sides.has, family, s)))
        missing = [size for size in sizes if not any(all(map(Sides.has, p, size)) for p in parts)]
        assert left_out(family, parts) == min(missing, default=None)


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "301x300", "pieces": "2x3", "fault_free": True},
        {"shape": "200x201", "pieces": "L-tromino", "fault_free": True, "topology": "projective"},
        {"shape": "205x200", "pieces": "Y-pentomino"},
        {"shape": "102x100", "pieces": [LEFT_L], "topology": "klein"},
        {"shape": "12x1001", "tatami": True},
        {"shape": "31x30x29", "pieces": "L-tromino"},
    ],
    ids=str,
)
def test_solve_grows_large_boards(keys):
    result = pavage.solve(keys, backend="growth")
    assert (result.status, result.backend) == ("solved", "growth")
