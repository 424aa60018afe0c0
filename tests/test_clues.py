"""`clues`, `rectangles`, `squares` and `all: equal`, against brute force and known values."""

import json
import re
from random import Random

import jsonschema
import pytest

import pavage
from brute_clues import BruteClues, pips_solutions, random_clues
from pavage import BadInput, Run, Spec
from pavage.geometry import Board
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import Unreadable
from pavage.kernel.recount import WORK, best_solutions
from pavage.kernel.rules import placements, read_problem
from pavage.questions.count.counting import count
from pavage.questions.solve import prove
from pavage.render.pictures import svg_of
from pavage.spec.schema import spec_schema

SCHEMA = jsonschema.Draft202012Validator(spec_schema())
FLEET = {"pieces": ["1x1", "1x2", "1x3"], "cover": "any"}


def counted(keys, method="auto", **settings):
    return count(Spec(keys), Run(threads=1), method, **settings)


def saved_form(result):
    return json.loads(result.to_json())


def verdicts(saved):
    return {claim.verdict for claim in claims_of(saved, WORK)}


def shikaku(picture, **keys):
    return {
        "pieces": "rectangles",
        "clues": {"picture": picture, "mean": "area", "per_tile": 1},
    } | keys


@pytest.mark.parametrize(
    "seed", [*range(50), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(50, 300))]
)
def test_clues_among_other_rules_against_brute_force(seed):
    keys = random_clues(seed)
    tilings, best = BruteClues(keys).best()
    saved = json.loads(json.dumps(dict(spec := Spec(keys))))
    assert Spec(saved) == spec
    SCHEMA.validate(saved)
    problem = read_problem(saved)
    assert placements(problem).keys.tolist() == Board(spec).placements.keys.tolist()
    assert best_solutions(problem, WORK)[2].count == len(tilings)
    result = counted(keys, up_to_symmetry=True)
    assert (result.total, result.objective) == (str(len(tilings)), best)
    proof = prove(spec, Run("pysat", threads=1))
    assert (proof.status == "impossible", proof.objective) == (not tilings, best)
    assert verdicts(saved_form(proof)) == {"checked"}
    assert svg_of(proof).startswith("<svg") and svg_of(spec).startswith("<svg")


@pytest.mark.parametrize("seed", range(12))
def test_equal_and_different_pips_against_brute_force(seed):
    random = Random(seed)
    shape, cover = random.choice([([2, 3], "all"), ([2, 4], "any")])
    keys = {
        "shape": shape,
        "cover": cover,
        "set": [f"{random.randint(0, 1)}-{random.randint(1, 3)}" for _ in range(3)],
        "regions": "\n".join(
            first + "".join(random.choices("AB.", k=shape[1] - 1)) for first in "AB"
        ),
    }
    relation = ["equal", "different"][seed % 2]
    keys["constraints"] = [
        [
            {"cells": "pips", "in": "A", "all": relation},
            {"cells": "pips", "each": "column", "all": relation, "max": 4},
            {"cells": "pips", "each": "region", "all": [relation, random.choice(["equal", None])]},
        ][seed % 3]
    ]
    solutions = pips_solutions(keys)
    saved = json.loads(json.dumps(dict(spec := Spec(keys))))
    assert Spec(saved) == spec
    SCHEMA.validate(saved)
    assert counted(keys).count == str(len({numbers for _, numbers in solutions}))
    proof = pavage.prove(spec, unique=True, threads=1)
    assert (proof.status == "impossible", bool(proof.unique)) == (
        not solutions,
        len(solutions) == 1,
    )
    assert verdicts(saved_form(proof)) == {"checked"}


@pytest.mark.parametrize(
    ("pieces", "side", "total", "classes"),
    [
        ("rectangles", 3, 322, 54),  # OEIS A182275 and A361216's companion A348456 aside
        ("rectangles", 4, 70878, 9235),
        ("squares", 5, 472, 77),  # A045846 and A224239
    ],
)
def test_published_counts_of_dissections(pieces, side, total, classes):
    result = counted({"shape": [side, side], "pieces": pieces}, up_to_symmetry=True)
    assert (result.total, result.count) == (str(total), str(classes))
    assert verdicts(saved_form(result)) == {"checked"}
