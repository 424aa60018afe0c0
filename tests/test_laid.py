"""Tilings with their numbers, against a brute force that tries every domino in every place."""

import json
from collections import Counter
from contextlib import suppress
from itertools import product
from math import factorial
from random import Random

import pytest

import pavage
from pavage import BadInput, Run, Spec
from pavage.errors import Unsupported
from pavage.kernel.claims import claims_of
from pavage.kernel.recount import WORK
from pavage.questions.count.counting import count
from pavage.render.counts import count_text

DOMINOES_ON_7X8 = 1_292_697  # OEIS A099390
SEEDS = [*range(16), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(16, 100))]
TESTS = {
    "exactly": lambda shown, bound: sum(shown) == bound,
    "min": lambda shown, bound: sum(shown) >= bound,
    "max": lambda shown, bound: sum(shown) <= bound,
    "all": lambda shown, how: (
        len(set(shown)) <= 1 if how == "equal" else len(set(shown)) == len(shown)
    ),
}


def verdicts(saved):
    return {claim.verdict for claim in claims_of(saved, WORK)}


def layings(cells, stock, may_skip):
    """Each as its tiles, and the number on each covered cell. `stock` has the uses left."""
    if not cells:
        yield [], {}
        return
    (row, column), rest = cells[0], cells[1:]
    if may_skip:
        yield from layings(rest, stock, may_skip)
    for other in {(row + 1, column), (row, column + 1)} & set(rest):
        for kind in +stock:
            for tiles, shown in layings(
                [c for c in rest if c != other], stock - Counter([kind]), may_skip
            ):
                for a, b in {kind, kind[::-1]}:
                    yield [*tiles, kind], shown | {cells[0]: a, other: b}


def random_case(seed):
    """A spec, and how many of its numbered tilings have each value of the objective."""
    random = Random(seed)
    size = random.choice([[2, 3], [2, 3], [2, 2], [1, 6], [3, 2]])
    cells = list(product(*(range(1, side + 1) for side in size)))
    cover, kinds = (
        random.choice(["all", "all", "any"]),
        [(0, 0), (0, 1), (1, 1), (0, 2), (1, 2), (2, 2)],
    )
    if random.random() < 0.6:
        listed = [(0, 2), *random.choices(kinds, k=len(cells) // 2 - 1 - (cover == "any"))]
        least = stock = Counter(listed)
        keys = {"set": [f"{a}-{b}" for a, b in listed]}
    else:
        most = random.choice([1, 2])
        least, stock = Counter(), Counter(dict.fromkeys(kinds[:3], most))
        keys = {"set": {"double": 1, "each": {"max": most}}}
    given = {random.choice(cells): 0} if random.random() < 0.3 else {}
    numbers = [[given.get((r + 1, c + 1), "?") for c in range(size[1])] for r in range(size[0])]
    rules = []
    for key in random.sample(sorted(TESTS), random.choice([0, 0, 1, 2])):
        bound = random.choice(["equal", "different"] if key == "all" else [1, 2])
        rules.append((random.sample(cells, random.choice([2, 3])), key, bound))
    constraints = [
        {"cells": "pips", "in": [*map(list, at)], key: bound} for at, key, bound in rules
    ]
    keys |= {"numbers": numbers, "cover": cover, "constraints": constraints}
    aim, aimed_cells = random.choice([None, None, None, "pips", "covered"]), cells[:3]
    if aim == "covered" and cover == "any":
        keys["cover"], aimed_cells = "most", cells
    elif aim:
        keys["objective"] = {"maximize": {"cells": aim, "in": [*map(list, aimed_cells)]}}
    values = Counter()
    for used, shown in layings(cells, stock, cover == "any"):
        in_areas = ([shown[cell] for cell in area if cell in shown] for area, _, _ in rules)
        if (
            Counter(used) >= least
            and all(shown.get(cell, number) == number for cell, number in given.items())
            and all(
                TESTS[key](seen, bound)
                for seen, (_, key, bound) in zip(in_areas, rules, strict=True)
            )
        ):
            aimed_at = [shown[cell] for cell in aimed_cells if cell in shown]
            values[aim and (sum(aimed_at) if aim == "pips" else len(aimed_at))] += 1
    return keys, values


@pytest.mark.parametrize("seed", SEEDS)
def test_against_brute_force(seed):
    keys, values = random_case(seed)
    best, spec = max(values, default=None), Spec(keys)
    for method in ["auto", "laid-transfer", *["sat"] * (values[best] < 100)]:
        counted = count(spec, Run(threads=1), method, laid=True)
        assert (counted.count, counted.objective) == (str(values[best]), best), method
    for method in ("deals", "arrays"):
        with suppress(Unsupported):
            assert count(spec, Run(), method, laid=True).count == counted.count, method
    saved = json.loads(counted.to_json())
    assert verdicts(saved) == {"checked"}
    assert "failed" in verdicts(saved | {"count": str(values[best] + 1)})


def test_a_whole_set_is_dealt_onto_each_tiling():
    counted = pavage.count({"set": "double-6"}, laid=True)
    assert counted.count == str(DOMINOES_ON_7X8 * factorial(28) * 2**21)
    assert verdicts(json.loads(counted.to_json())) == {"checked"}


@pytest.mark.parametrize("topology", ["plane", "torus"])
def test_a_few_given_numbers_against_laying_every_domino(topology):
    numbers = [[0, 1, "?", "?"], ["?"] * 4, ["?", "?", "?", 2]]
    spec = Spec(set="double-2", numbers=numbers, topology=topology)
    scanned, listed = (count(spec, Run(), way, laid=True) for way in ("laid-transfer", "arrays"))
    assert scanned.count == listed.count != "0"


@pytest.mark.parametrize("cover", ["all", "any", "maximal"])
def test_a_set_that_fills_the_board_is_all_laid_whatever_the_cover(cover):
    stock, cells = Counter([(0, 2), (1, 2), (2, 2)]), list(product((1, 2), (1, 2, 3)))
    expected = sum(shown[1, 1] == 2 for _, shown in layings(cells, stock, may_skip=False))
    spec = Spec(set=["0-2", "1-2", "2-2"], numbers=[[2, "?", "?"], ["?"] * 3], cover=cover)
    assert count(spec, Run(), "laid-transfer", laid=True).count == str(expected)


def test_by_symmetry_a_corner_shows_each_number_as_often():
    numbers = [[3, *"???????"], *[["?"] * 8] * 6]
    counted = pavage.count({"set": "double-6", "numbers": numbers}, laid=True)
    assert 7 * int(counted.count) == DOMINOES_ON_7X8 * factorial(28) * 2**21


def test_an_array_with_two_tilings_counts_twice():
    spec = Spec(set="double-2", goals={"solutions": 2})
    assert int(count(spec, Run(), laid=True).count) == 2 * int(count(spec, Run()).count) > 0


def test_the_result_says_what_was_counted():
    spec = {"shape": "2x2", "set": ["0-1", "0-1"]}
    arrays, laid = pavage.count(spec), pavage.count(spec, laid=True)
    assert (arrays.laid, laid.laid) == (False, True)
    assert count_text(arrays).startswith("6 arrays")
    assert count_text(laid).startswith("8 numbered tilings")
    saved = json.loads(laid.to_json())
    assert verdicts(saved | {"laid": False}) == {"unverified"}
    assert verdicts(saved | {"map": [["0", "0"]] * 2, "map_of": "vertical"}) == {"failed"}
    assert pavage.count({"shape": "2x2"}, laid=True).laid is None


@pytest.mark.parametrize("method", ["laid-transfer", "sat", "dealing"])
def test_lists_and_samples_tell_the_tilings_of_an_array_apart(method):
    spec = {"shape": "2x2", "set": ["0-1", "0-1"]}
    drawn = pavage.sample(spec, 400, seed=1, laid=True, method=method)
    times = Counter(str((result.tiles, result.numbers)) for result in drawn)
    assert all(25 < seen < 75 for seen in times.values())
    listed = [str((result.tiles, result.numbers)) for result in pavage.enumerate(spec, laid=True)]
    assert sorted(listed) == sorted(times)


def test_what_does_not_go_with_it_is_refused(tmp_path):
    spec = {"set": "double-2"}
    for option in ({"up_to_symmetry": True}, {"out": tmp_path}, {"by": "vertical"}):
        with pytest.raises(BadInput, match=r"--laid|--by"):
            pavage.count(spec, laid=True, **option)
    with pytest.raises(Unsupported, match="--laid"):
        pavage.count(spec, method="deals")
