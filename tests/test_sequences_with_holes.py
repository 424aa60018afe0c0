"""`sequence` with offsets and corner holes, against published values and against `count`."""

import json
import random

import pytest
from flint import fmpz_poly

import pavage
from pavage.kernel.claims import claims_of
from pavage.questions import sequence as job
from pavage.questions.count.counting import count
from pavage.spec.sides import Side
from pavage.spec.surfaces import SURFACES

OF_THE_KERNEL = [
    {},
    {"fault_free": True},
    {"pieces": ["domino", "monomino"], "tatami": True},
    {"pieces": ["L-tromino", "domino"]},
    {"pieces": ["domino", "monomino"], "fault_free": "vertical"},
]
ONLY_RECOUNTED = [
    {"pieces": ["domino", {"piece": "1x1", "count": {"min": 1, "max": 2}}]},
    {"cover": "maximal"},
    {"cover": "any", "apart": "corners"},
    {"cover": "any", "constraints": [{"cells": "covered", "each": "1x3", "max": 2}]},
    {"cover": "any", "constraints": [{"cells": "empty", "max": 2}]},
    {"cover": "any", "constraints": [{"tiles": "horizontal", "each": "row", "max": 1}]},
]
CORNER = {"shape": "3x(2n+1)", "holes": [[1, 1]]}


def verdicts(saved, *work):
    return {claim.name: claim.verdict for claim in claims_of(saved, *work)}


def random_family(draw, rules, surface, across):
    axis = 1 if "constraints" in rules else draw.randrange(2)
    sides, reaches = [across] * 2, [across] * 2
    sides[axis], reaches[axis] = Side(draw.randint(1, 3), "n", draw.randint(-4, 12)), 4
    holes = [
        [draw.choice((1, -1)) * draw.randint(1, reach) for reach in reaches]
        for _ in range(draw.randint(0, 3))
    ]
    shape = "x".join(map(str, sides))
    return pavage.Spec(rules, shape=shape, holes=holes or None, topology=surface)


def compared_with_count(family):
    short = job.Sequence(family, pavage.Run()).short
    result = job.sequence(family, pavage.Run(), terms=short + 5)
    for n in (short, short + 3, short + 4):
        assert result.terms[n] == count(family.member(n), pavage.Run()).count, dict(family)
    return result.to_dict()


@pytest.mark.parametrize("surface", SURFACES)
def test_the_kernel_and_count_agree_with_the_function(surface):
    draw = random.Random(surface)
    for rules in draw.sample(OF_THE_KERNEL, 2):
        family = random_family(draw, rules, surface, 3 if surface == "plane" else 2)
        assert set(verdicts(compared_with_count(family)).values()) == {"checked"}, dict(family)


@pytest.mark.parametrize("rules", ONLY_RECOUNTED, ids=json.dumps)
def test_other_rules(rules):
    family = random_family(random.Random(json.dumps(rules)), rules, "plane", 2)
    assert set(verdicts(compared_with_count(family), 100_000).values()) == {"unverified"}


def test_three_rows_without_a_corner():
    """OEIS A001353, from its a(1)."""
    result = pavage.sequence(CORNER, 5, at=9)
    assert (result.offset, result.terms) == (0, ["1", "4", "15", "56", "209"])
    assert (result.numerator, result.denominator, result.count) == ([1], [1, -4, 1], "151316")
    saved = result.to_dict()
    assert set(verdicts(saved).values()) == {"checked"}
    for other in ({"holes": [[2, 1]]}, {"shape": "3x(2n+3)"}, {"shape": "3x(2n-1)"}):
        assert verdicts(saved | {"spec": saved["spec"] | other})["function"] == "failed"
    late = fmpz_poly(saved["numerator"]) + fmpz_poly(saved["denominator"]).left_shift(200)
    assert verdicts(saved | {"numerator": list(map(int, late.coeffs()))})["function"] == "failed"


@pytest.mark.parametrize(
    ("keys", "offset", "terms"),
    [
        ({"shape": "4x(n+2)"}, 0, [5, 11, 36]),  # OEIS A005178
        ({"shape": "2x(n+40)"}, 0, [165580141, 267914296]),  # the 41st and 42nd of Fibonacci
        ({"shape": "2x(2n-1)"}, 1, [1, 3, 8]),
        ({"shape": "2x(n-2)"}, 2, [1, 1, 2]),  # from the empty board
        ({"shape": "2xn", "holes": [[1, 1], [-1, -1]]}, 1, [1, 0, 1, 0, 1]),
        ({"shape": "1xn", "holes": [[1, 3], [1, -1]]}, 3, [1, 1, 0, 1]),  # the two are one at first
        ({"shape": "2x2xn", "holes": [[1, 1, 1], [1, 2, 1]]}, 1, [1, 3, 12, 44]),
    ],
    ids=str,
)
def test_the_terms_start_at_the_first_board(keys, offset, terms):
    result = pavage.sequence(keys, len(terms))
    assert (result.offset, result.terms) == (offset, list(map(str, terms)))
    assert set(verdicts(result.to_dict()).values()) == {"checked"}


def test_where_there_is_no_board_the_term_is_zero(cli, tmp_path):
    (spec := tmp_path / "strip.yaml").write_text("shape: 3x(2n-1)\nholes: [[1, 1]]\n")
    bfile, result = tmp_path / "b.txt", tmp_path / "result.json"
    for terms in (2, 3):  # the second run replaces the file of the first
        shown = cli("sequence", spec, "--terms", terms, "--bfile", bfile, "-o", result).stdout
    assert "For n < 1 there is no such board" in shown and "(x) / (1 - 4*x + x^2)" in shown
    assert bfile.read_text() == "1 1\n2 4\n3 15\n"
    assert "0 for n < 1" in cli("verify", result).stdout
    saved = pavage.sequence(spec, 3, offset=0).to_dict()
    assert saved["terms"] == ["0", "1", "4"]
    del saved["numerator"], saved["denominator"]
    saved["status"] = "partial"
    assert verdicts(saved) == {"terms": "checked"}
    assert verdicts(saved | {"terms": ["1", "1", "4"]}) == {"terms": "failed"}
