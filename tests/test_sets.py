"""Partial sets, sums of pips and the distance from a picture, against brute force."""

import json
from collections import Counter
from itertools import combinations_with_replacement
from random import Random

import jsonschema
import numpy as np
import pytest
from PIL import Image

import pavage
from brute import GLUING
from brute_rules import BruteRules
from pavage import BadInput, CheckFailed, Run, Spec
from pavage.backends.base import Problem
from pavage.backends.methods.listing.arrays import Arrays
from pavage.kernel.certificates import check_certificate
from pavage.kernel.claims import claims_of
from pavage.kernel.recount import WORK
from pavage.kernel.rules import read_problem
from pavage.questions.count.counting import count
from pavage.questions.solve import prove, solve
from pavage.render.layout import scene_of
from pavage.render.pictures import drawing_of
from pavage.render.scene import Discs
from pavage.spec.files import examples
from pavage.spec.schema import spec_schema

SCHEMA = jsonschema.Draft202012Validator(spec_schema())
SMALL_PORTRAIT = {
    "shape": "5x6",
    "set": "double-4",
    "objective": {"minimize": {"distance": examples()["portrait"].with_suffix(".png")}},
}
KINDS = list(combinations_with_replacement(range(3), 2))


def verdicts(result):
    return {claim.verdict for claim in claims_of(json.loads(result.to_json()), WORK)}


def random_set(random):
    """As a spec writes it, and as the bounds on each domino."""
    if random.random() < 0.5:
        listed = random.choices(KINDS, k=random.randint(2, 3))
        uses = {kind: {"min": n, "max": n} for kind, n in Counter(listed).items()}
        return [f"{b}-{a}" for a, b in listed], uses
    each = random.choice([{"max": 1}, {"max": 1}, {"max": 2}, {"min": 1}, {"min": 1, "max": 1}])
    double = random.choice([1, 2]) if each == {"max": 1} else 1
    return {"double": double, "each": each}, {kind: each for kind in KINDS if kind[1] <= double}


def random_case(seed):
    """A spec, and the same problem with a marked piece for each domino."""
    random = Random(seed)
    rows, columns = size = random.choice([[2, 3], [3, 2], [1, 5], [2, 2]])
    dominoes, uses = random_set(random)
    values = sorted({number for kind in uses for number in kind})
    mark = str(random.choice(values))

    def table(*others):
        return [random.choices([*values, *others], k=columns) for _ in range(rows)]

    shared = {"shape": size, "topology": random.choice(["plane", "plane", *GLUING])}
    shared["cover"] = random.choice(["all", "any", "maximal"])
    shared |= random.choice(
        [
            {},
            {},
            {"apart": {"by": "edges", "only": random.choice(["same-mark", "different-mark"])}},
            {"constraints": [{"cells": {"mark": mark}, "each": "row", "max": 1}]},
            {"symmetry": ["half-turn"]},
            {"connected": "covered"},
        ]
    )
    own = {"set": dominoes}
    if (clues := random.choice([None, "marks", "numbers", "all"])) is not None:
        given = table(*"?" * 4 * (clues != "all"))
        shared["marks"] = "\n".join("".join(map(str, row)) for row in given).replace("?", ".")
        own |= {} if clues == "marks" else {"numbers": given, "marks": None}
    if random.random() < 0.5:
        own["objective"] = {random.choice(["minimize", "maximize"]): {"distance": table(7, None)}}
    pieces = [
        {"piece": f"{a}{b}", "name": f"{a}-{b}", "count": ends, "marks": True}
        for (a, b), ends in uses.items()
    ]
    return shared | own, shared | {"pieces": pieces}


def by_brute_force(keys, with_pieces):
    """The number of best solutions, as `count` tells them apart, and their distance."""
    shown = [dict(m for tile in t for m in tile.marks) for t in BruteRules(with_pieces).tilings()]
    best = None
    for sense, summed in keys.get("objective", {}).items():

        def distance(numbers, target=summed["distance"]):
            pairs = ((int(n), target[r - 1][c - 1]) for (r, c), n in numbers.items())
            return sum((n - wanted) ** 2 for n, wanted in pairs if wanted is not None)

        best = (min if sense == "minimize" else max)(map(distance, shown), default=None)
        shown = [numbers for numbers in shown if distance(numbers) == best]
    given = keys.get("numbers")
    if given and "?" not in str(given):
        return len(shown), best
    arrays = {
        frozenset(((r, c), n) for (r, c), n in s.items() if not given or given[r - 1][c - 1] == "?")
        for s in shown
    }
    return len(arrays), best


@pytest.mark.parametrize("seed", range(60))
def test_partial_sets_and_distances_against_brute_force(seed):
    keys, with_pieces = random_case(seed)
    number, best = by_brute_force(keys, with_pieces)
    try:
        spec = Spec(keys)
    except BadInput as error:
        assert "occurs" in str(error) and not number
        return
    saved = json.loads(json.dumps(dict(spec)))
    assert Spec(saved) == spec
    SCHEMA.validate(saved)
    methods = ["sat"] * (number < 200) + ["arrays"] * (not Arrays().refusal(Problem(spec)))
    for method in methods:
        result = count(spec, Run(threads=1), method)
        assert (result.count, result.objective) == (str(number), best)
    proof = prove(spec, Run(("pysat", "highs")[seed % 2], threads=1))
    assert (proof.status == "impossible", proof.objective) == (not number, best)
    assert verdicts(proof) == {"checked"}


@pytest.mark.parametrize("seed", range(12))
def test_the_portrait_method_agrees_with_a_general_solver(seed):
    random = np.random.default_rng(seed)
    dominoes = [{"double": 2, "copies": 2}, {"double": 4, "each": {"max": 1}}][seed % 2]
    numbers = np.where(random.random((4, 6)) < 0.1 * (seed % 3), random.integers(0, 3, (4, 6)), -1)
    spec = Spec(
        set=dominoes,
        numbers=[[n if n >= 0 else "?" for n in row] for row in numbers.tolist()],
        topology=["plane", "klein", "torus"][seed % 3],
        cover="any" if seed % 4 == 1 else "all",
        given=[[[1, 1], [1, 2]]] * (seed % 5 == 1),
        objective={
            "maximize" if seed > 7 else "minimize": {"distance": random.integers(0, 5, (4, 6))}
        },
    )
    ours, general = (solve(spec, Run(backend, threads=1)) for backend in ("portrait", "highs"))
    assert (ours.status, ours.objective) == (general.status, general.objective)


def test_a_portrait_is_proved_optimal_and_drawn_with_pips():
    result = prove(Spec(SMALL_PORTRAIT), Run(threads=1))
    assert result.status == "optimal" and verdicts(result) == {"checked"}
    discs = [f for f in scene_of(drawing_of(result)).figures if isinstance(f, Discs)]
    assert sum(len(figure.centres) for figure in discs) == result.solution.numbers.sum()


@pytest.mark.parametrize("each", ["row", "column", "diagonal"])
def test_sums_of_pips_against_brute_force(each):
    pieces = [
        {"piece": f"{a}{b}", "name": f"{a}{b}", "count": {"max": 1}, "marks": True}
        for a, b in KINDS
    ]
    keys = {"shape": [3, 3], "holes": [[1, 1], [1, 2], [2, 1]]}
    arrays = set()
    for tiling in BruteRules(keys | {"pieces": pieces}).tilings():
        table = np.zeros((3, 3), int)
        for (row, column), number in (mark for tile in tiling for mark in tile.marks):
            table[row - 1, column - 1] = int(number)
        lines = {
            "row": table,
            "column": table.T,
            "diagonal": [table.diagonal(), table[:, ::-1].diagonal()],
        }
        if all(1 <= line.sum() <= 3 for line in lines[each]):
            arrays.add(table.tobytes())
    rule = {"cells": "pips", "each": each, "min": 1, "max": 3}
    spec = Spec(keys, set={"double": 2, "each": {"max": 1}}, constraints=[rule])
    assert count(spec, Run(threads=1), "sat").count == str(len(arrays))


def test_counting_does_not_take_a_partial_set_for_a_full_one():
    keys = {"shape": "2x2", "set": {"double": 2, "each": {"max": 1}}, "goals": {"unique": True}}
    assert pavage.solve(Spec(keys), backend="pysat").status == "solved"
    with pytest.raises(CheckFailed, match="full numbered sets"):
        check_certificate(read_problem(dict(Spec(keys))), {"kind": "counting"}, None)
    with pytest.raises(pavage.Unsupported, match=r"set\.partial"):
        pavage.solve(Spec(keys), backend="anneal")


def test_a_list_is_dealt_in_every_way():
    spec = Spec(shape="1x4", set=["1-2", "3-3"])
    drawn = {str(result.numbers) for result in pavage.sample(spec, 60, seed=1, method="dealing")}
    assert len(drawn) == 4


def test_a_list_may_leave_other_numbers_uncovered():
    result = pavage.solve(Spec(set=["1-4", "2-3"], numbers="9 1 4\n2 3 0", cover="any"))
    assert result.unique and verdicts(result) == {"checked"}


def test_an_image_is_scaled_to_the_board_and_saved_as_rows(tmp_path):
    shades = np.array([[0, 85, 170, 255], [255, 255, 0, 0]], np.uint8)
    Image.fromarray(shades.repeat(5, 0).repeat(7, 1)).save(tmp_path / "face.png")
    Image.fromarray(shades.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    Image.fromarray(np.dstack([0 * shades, 255 - shades])).save(tmp_path / "ink.png")
    for name in ("face", "deep", "ink"):
        (path := tmp_path / "spec.yaml").write_text(
            "shape: 2x4\nset: {double: 4, from: 1, each: any}\n"
            f"objective: {{minimize: {{distance: {name}.png}}}}"
        )
        rows = pavage.load(path)["objective"]["minimize"]["distance"]
        assert rows == [[1, 2, 3, 4], [4, 4, 1, 1]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shape: 2x2\nset:\n- 1-2\n- 7", r":4.*not a domino"),
        ("set: [1-2, 3-4]", "no board"),
        ("shape: 2x2\nset: {double: 2, copies: 2, each: 1}", r":2.*keep one"),
        ("shape: 2x2\nset: [0-1, 1-1]\ngoals: {maximize: singles}", r":3.*full set"),
        ("shape: 2x2\nobjective: {minimize: {distance: [1 1, 2 2]}}", r":2.*add a `set`"),
        ("shape: 2x3\nset: double-1\nobjective: {minimize: {distance: [0 1]}}", "is 1x2 but"),
        ("set: double-1\nobjective: {minimize: {distance: none.png}}", r":2.*cannot read"),
        ("set: double-1\nobjective: {minimize: {distance: bad.yaml}}", "not an image"),
    ],
)
def test_bad_input(tmp_path, text, message):
    (tmp_path / "bad.yaml").write_text(text)
    with pytest.raises(BadInput, match=message):
        pavage.load(tmp_path / "bad.yaml")
