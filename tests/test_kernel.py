"""The kernel against brute force, against the provers' geometry, and against published counts."""

import ast
import random
import sys
from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from pysat.solvers import Solver

import pavage
from brute import all_tilings
from conftest import ROOT
from pavage import CheckFailed, Solution, Spec
from pavage.geometry import Board, Tiles
from pavage.kernel import cnf, rules
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import Unreadable
from pavage.kernel.fields import FIELDS
from pavage.kernel.recount import count_solutions
from pavage.kernel.statement import BEYOND, Entries, Rows
from pavage.results.checking import check, plain_formula, problem_of
from pavage.results.result import MEANINGS
from strategies import problems

ANY_COVER = ("all", "all", "any")


def verdicts(saved):
    return {claim.name: claim.verdict for claim in claims_of(saved)}


def counted(keys, count, **more):
    status = "solved" if count else "impossible"
    return {"spec": dict(Spec(keys)), "status": status, "count": str(count), **more}


def test_it_imports_only_the_standard_library_and_numpy():
    for path in (ROOT / "pavage" / "kernel").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            packages = {name.partition(".")[0] for name in names}
            assert packages <= {*sys.stdlib_module_names, "numpy", "numba"}, path


@settings(max_examples=100)
@given(problems(covers=ANY_COVER))
def test_placements_rows_and_clauses_agree_with_brute_force(keys):
    board, tilings = Board(Spec(keys)), all_tilings(keys)
    problem = problem_of(board)
    own, theirs = rules.placements(problem), board.placements
    assert np.array_equal(own.keys, theirs.keys) and np.array_equal(own.cells, theirs.cells)
    assert np.array_equal(np.sort(own.links), np.sort(theirs.links))
    assert count_solutions(problem, None) == tilings.total()
    clauses = [clause for chunk in plain_formula(board).cnf.chunks() for clause in chunk]
    with Solver(name="minisat22", bootstrap_with=clauses) as solver:
        assert solver.solve() == bool(tilings)


@settings(max_examples=100)
@given(problems(cells=12, covers=ANY_COVER), st.randoms(use_true_random=False))
def test_a_set_of_tiles_passes_just_when_it_is_a_solution(keys, chance):
    board = Board(Spec(keys))
    assume(board.spec.topology == "plane" and len(board.spec.pieces) == 1)
    solutions = all_tilings(keys)
    every = board.all_placements
    for _ in range(10):
        laid, used = [], set()
        for index in chance.sample(range(len(every)), len(every)):
            if used.isdisjoint(cells := every.cells[index].tolist()):
                laid.append(index)
                used.update(cells)
        tiles = every[np.array(laid, int)]
        try:
            passes = bool(check(board, Solution(tiles)))
        except CheckFailed:
            passes = False
        assert passes == (frozenset(map(frozenset, tiles.named())) in solutions)


@pytest.mark.parametrize(("form", "origin"), [(2, 0), (-1, 0), (0, 1), (1, 2), (0, 4), (0, -1)])
def test_arrays_that_are_no_tiles_fail(form, origin):
    board = Board(Spec(shape="2x2", cover="most"))
    with pytest.raises(CheckFailed):
        check(board, Solution(Tiles(board, np.array([form]), np.array([origin]))))


@pytest.mark.parametrize(
    ("keys", "count"),
    [
        ({"shape": "8x8"}, 12_988_816),  # OEIS A004003
        ({"shape": {"aztec": 5}}, 2**15),  # Elkies, Kuperberg, Larsen and Propp
        ({"shape": "2x200"}, 453973694165307953197296969697410619233826),  # Fibonacci
        ({"shape": "4x4", "topology": "torus"}, 272),
        ({"shape": "5x6", "fault_free": True}, 6),
        ({"shape": "2x2x2"}, 9),
        ({"shape": "3x3"}, 0),
    ],
)
def test_a_count_is_checked_and_its_neighbours_fail(keys, count):
    assert set(verdicts(counted(keys, count)).values()) == {"checked"}
    assert verdicts(counted(keys, count + 1))["count"] == "failed"


def test_counts_by_symmetry_and_by_placement_are_claims():
    saved = pavage.count({"shape": "4x4"}, up_to_symmetry=True, by_placement=True).to_dict()
    assert (saved["count"], saved["total"], saved["group_order"]) == ("9", "36", 8)
    assert set(verdicts(saved).values()) == {"checked"}
    first, *others = saved["placements"]
    lies = [("count", "10"), ("total", "35"), ("group_order", 4), ("placements", others)]
    lies += [("placements", [first | lie, *others]) for lie in ({"count": "1"}, {"share": 0.4})]
    for field, value in lies:
        assert verdicts(saved | {field: value})[field] == "failed"


def test_a_count_that_is_out_of_reach_is_unverified():
    (claim,) = claims_of(counted({"shape": "30x30"}, 7), work=100_000)
    assert claim.verdict == "unverified"


@pytest.mark.parametrize(
    "keys",
    [{"wobble": True}, {"goals": {"wobble": 1}}, {"cover": "some"}, {"fault_free": "diagonal"}],
)
def test_a_rule_that_is_not_stated_is_never_ignored(keys):
    saved = pavage.solve({"shape": "2x2"}).to_dict()
    with pytest.raises(Unreadable):
        claims_of(saved | {"spec": saved["spec"] | keys})


def test_one_function_states_a_rule_for_checks_and_recounts(monkeypatch):
    def flat_tiles(statement, wanted):
        is_flat = statement.tiles.form[:, None] == 0
        statement.add(1, Entries(np.where(is_flat, 0, -1)), low=wanted, high=wanted)

    monkeypatch.setitem(rules.RULES, "flat", flat_tiles)
    upright = [{"cells": [[1, column], [2, column]]} for column in range(1, 5)]
    for flat, count, verdict in ((0, "1", "checked"), (2, "3", "failed")):
        saved = {"spec": {"shape": "2x4", "flat": flat}, "status": "solved"}
        assert verdicts(saved | {"count": count}) == {"count": "checked"}
        assert verdicts(saved | {"tiles": upright}) == {"tiling": verdict}


@pytest.mark.parametrize("seed", range(12))
def test_a_sum_in_binary_allows_just_the_right_assignments(seed, monkeypatch):
    monkeypatch.setattr(cnf, "_MOST_SUMS", 0)
    chance = random.Random(seed)
    weights = [chance.choice((1, -1)) * chance.randint(2, 10 ** (1 + seed % 6)) for _ in range(8)]
    bound = sum(chance.sample(weights, 4))
    formula = cnf.Cnf(8)
    formula.add(Rows(*map(np.array, ([0, 8], range(8), weights, [-BEYOND], [bound]))))
    with Solver(bootstrap_with=[c for chunk in formula.chunks() for c in chunk]) as solver:
        for values in product((0, 1), repeat=8):
            literals = [x if value else -x for x, value in enumerate(values, 1)]
            assert solver.solve(literals) == (np.dot(weights, values) <= bound)


def test_a_row_of_heavy_weights_has_a_short_proof():
    chance, tiles = random.Random(1), pavage.model({"shape": "4x6"}).placements
    weight = {frozenset(tile): chance.randint(10**5, 10**6) for tile in tiles}
    terms = [{"tile": sorted(cells), "weight": each} for cells, each in weight.items()]
    sums = {
        sum(weight[frozenset(tile)] for tile in tiling) for tiling in all_tilings({"shape": [4, 6]})
    }
    missed = next(total + 1 for total in sorted(sums)[100:] if total + 1 not in sums)
    row = {"terms": terms, "min": missed, "max": missed}
    result = pavage.prove({"shape": "4x6", "constraints": [row]}, certificate="drat")
    assert (result.status, result.certificate["encoding"]) == ("impossible", 2)
    assert len(result.certificate["cnf"]) < 10**6 and pavage.verify(result)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"shape": "3x6", "pieces": "trominoes"}, "cover 6 of 18 cells. A set means one of each"),
        ({"shape": "5x5", "pieces": "pentominoes"}, "cover 60 cells, but the board has only 25"),
        ({"shape": "4x4", "pieces": "1x3"}, "a multiple of 3 cells, but the board has 16"),
        ({"shape": "6x4", "topology": "mobius", "fault_free": True}, "colouring across the twist"),
        ({"shape": "6x6", "fault_free": True}, "The rows and columns fix whether"),
    ],
)
def test_a_reason_names_its_real_cause(keys, words):
    assert words in pavage.prove(keys).reason


def test_each_field_of_a_result_is_a_claim_or_a_label():
    saved = {"spec": {"shape": "2x2"}, "status": "unknown"}
    unchecked = MEANINGS.keys() - FIELDS.keys()
    assert unchecked == {"rank", "free_variables", "system"}
    assert verdicts(saved | dict.fromkeys(unchecked, 1)) == dict.fromkeys(unchecked, "unverified")
