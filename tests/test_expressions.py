"""Python expressions, covered cells and free Booleans, against brute force."""

import json
import operator
from itertools import product
from random import Random

import jsonschema
import numpy as np
import pytest

import pavage
from brute_rules import BruteRules
from pavage import BadInput, Run, Spec
from pavage.kernel.claims import claims_of
from pavage.kernel.recount import WORK
from pavage.questions.count.counting import count
from pavage.questions.solve import prove
from pavage.spec.schema import spec_schema

SCHEMA = jsonschema.Draft202012Validator(spec_schema())
PIECES = [
    {"piece": "##", "name": "bar", "count": {"min": 0}},
    {"piece": "#", "name": "dot", "count": {"max": 2}},
]
COMPARISONS = [operator.le, operator.lt, operator.ge, operator.gt, operator.eq]


def verdicts(saved):
    return {claim.verdict for claim in claims_of(saved, WORK)}


class Values:
    """Stands in for a model, and gives each term its value in one solution."""

    def __init__(self, tiling, booleans):
        self.tiling, self.booleans = tiling, booleans

    def covered(self, cell, piece=None):
        return sum(
            cell in tile.cells and piece in (None, PIECES[tile.piece]["name"])
            for tile in self.tiling
        )

    def tile(self, cells):
        return sum(set(cells) == set(tile.cells) for tile in self.tiling)

    def bool(self, name):
        return self.booleans[name]


def random_sum(m, random, names):
    def term():
        cell = (random.randint(1, 2), random.randint(1, 3))
        match random.randrange(4):
            case 0 if names:
                return m.bool(random.choice(names))
            case 1:
                return m.tile([(1, cell[1]), (2, cell[1])])
        return m.covered(cell, random.choice([None, "bar", "dot"]))

    shared = term() + term()
    more, less = shared + term(), shared - 2 * term()
    return sum(np.int64(random.randint(-2, 2)) * term() for _ in range(3)) + more * 2 - (1 - less)


def random_rules(m, seed, names):
    random = Random(seed)
    sides = [random_sum(m, random, names) for _ in range(3)]
    return random.choice(COMPARISONS)(sides[0], sides[1]), sides[2]


@pytest.mark.parametrize("seed", range(24))
def test_expressions_against_brute_force(seed):
    keys = {"shape": [2, 3], "pieces": PIECES, "cover": "any", "holes": [[1, 1]] * (seed % 5 == 0)}
    keys["topology"] = "cylinder" if seed % 7 == 0 else "plane"
    names, has_objective = ["x", "y"] * (seed % 2), seed % 4 < 2
    reached = []
    for tiling in BruteRules(keys).tilings():
        settings = (dict(zip(names, on, strict=True)) for on in product((0, 1), repeat=len(names)))
        outcomes = [random_rules(Values(tiling, each), seed, names) for each in settings]
        reached += sorted(value for holds, value in outcomes if holds)[-1:]
    best = max(reached, default=None) if has_objective else None
    number = reached.count(best) if has_objective else len(reached)

    m = pavage.model(keys)
    rule, objective = random_rules(m, seed, names)
    m.add(rule)
    if has_objective:
        m.maximize(objective)
    saved = json.loads(json.dumps(dict(m.spec)))
    SCHEMA.validate(saved)
    assert Spec(saved) == m.spec
    result = count(Spec(saved), Run(threads=1), "sat" if m.spec.booleans else "transfer")
    assert (result.count, result.objective) == (str(number), best)
    proof = prove(m.spec, Run("highs" if seed % 3 else "pysat", threads=1))
    assert (proof.status == "impossible", proof.objective) == (not number, best)
    assert verdicts(proof.to_dict()) == {"checked"}


def test_booleans_are_saved_and_checked_but_not_counted(tmp_path):
    m = pavage.model(Spec(shape="2x4"))
    left, idle = m.bool("left"), m.bool()
    m.add(left == m.tile("a12"))
    listed = list(pavage.enumerate(m))
    assert sorted(result.booleans["left"] for result in listed) == [False] * 2 + [True] * 3
    pavage.save_result(pavage.solve(m), tmp_path / "result.json")
    result = pavage.load_result(tmp_path / "result.json")
    assert set(result.booleans) == {"left", idle.name} and pavage.verify(result)
    saved = result.to_dict()
    for forged in ({"left": not result.booleans["left"], idle.name: True}, {"left": True}):
        assert "failed" in verdicts(saved | {"booleans": forged})
    del saved["booleans"]
    assert "failed" in verdicts(saved)


def test_a_second_solution_has_other_tiles_and_its_own_booleans():
    m = pavage.model(Spec(shape="2x2"))
    upright, _ = m.bool("upright"), m.bool()
    m.add(upright == m.tile("a12"))
    result = pavage.solve(m, unique=True)
    assert result.booleans["upright"] != result.other_booleans["upright"]
    assert verdicts(result.to_dict()) == {"checked"}
    m.add(upright == 1)
    result = pavage.prove(m, unique=True)
    assert result.unique and verdicts(result.to_dict()) == {"checked"}


def test_a_sum_is_not_changed_by_the_sums_made_from_it():
    m = pavage.model(Spec(shape="1x4", cover="any"))
    a, b, c, d = (m.covered((1, column)) for column in range(1, 5))
    start = a + b
    for total in (start + c, start + d, start + start, start):
        m.add(total >= 1)
    cells = [[column for _, column in row["terms"][0]["covered"]] for row in m.spec["constraints"]]
    assert cells == [[1, 2, 3], [1, 2, 4], [1, 2, 1, 2], [1, 2]]


def test_a_long_sum_is_never_copied():
    m = pavage.model(Spec(shape="2x2"))
    start = m.covered("a1") + m.covered("a2")
    assert sum((m.covered("b1") for _ in range(100)), start).codes is start.codes


def test_tiles_are_still_values():
    m, other = pavage.model(Spec(shape="2x2")), pavage.model(Spec(shape="2x2"))
    tile = m.tile("a12")
    assert tile in m.placements and tile in set(other.placements) and tile != m.tile("b12")
    other.add({tile: 2}, min=2)
    assert pavage.count(other).count == "1"


def test_an_empty_sum_may_be_compared():
    m = pavage.model(Spec(shape="2x2"))
    m.add(sum([]) == 0)
    assert pavage.solve(m).status == "solved"
    m.add(sum([]) == 1)
    assert pavage.solve(m).status == "impossible"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda m, x, y: 1 if x == y else 0, "no truth value"),
        (lambda m, x, y: m.add(0 <= x + y <= 1), "min=a, max=b"),
        (lambda m, x, y: m.add(x or y, min=1), "no truth value"),
        (lambda m, x, y: 0.5 * x, "not a whole number"),
        (lambda m, x, y: m.add(x + y <= 1.5), "not a whole number"),
        (lambda m, x, y: m.add(x + y <= float("inf")), "not a whole number"),
        (lambda m, x, y: x * y, "not linear"),
        (lambda m, x, y: m.add(m.tile("a12") != m.tile("b12")), "not linear"),
        (lambda m, x, y: x / 2, "divided"),
        (lambda m, x, y: 2000 * (1000 * x + y), "too large"),
        (lambda m, x, y: x + pavage.model(m).bool(), "another model"),
        (lambda m, x, y: pavage.model(m).add(x <= y), "another model"),
        (lambda m, x, y: m.add(x <= y, max=1), "its own bounds"),
        (lambda m, x, y: m.maximize(x <= y), "not a term"),
        (lambda m, x, y: m.covered((0, 1)), "count from 1"),
        (lambda m, x, y: m.covered((1, 1), "square"), "unknown piece"),
        (lambda m, x, y: Spec(m.spec, objective={"minimize": [{"boolean": "z"}]}), "no Boolean"),
    ],
)
def test_misuse(misuse, message):
    m = pavage.model(Spec(shape="2x2"))
    with pytest.raises(BadInput, match=message):
        misuse(m, m.covered((1, 1)), m.bool())
