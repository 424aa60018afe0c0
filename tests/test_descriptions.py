"""Two problems never share a description, and results say which pieces were allowed and used."""

import json
import re
from collections import Counter
from random import Random

import pytest

import pavage
from pavage import BadInput, Spec
from pavage.render.counts import count_text
from pavage.render.pictures import drawing_of, svg_of
from pavage.render.words import describe, result_text
from pavage.runner.problems import problem_name
from pavage.spec.sweep import values_text
from random_rules import random_problem

ELL, ESS = "#.\n#.\n##", ".##\n##."
FIVE = ["domino", "L-tromino", "I-tromino", "T-tetromino", "L-tetromino"]
PIECES = [
    *("L-tetromino", "J-tetromino", "1x3", "3x1", "1x2", "2x1", ELL, ESS, "###\n#.."),
    *("tetrominoes", "one-sided-tetrominoes", "pentominoes", "trominoes"),
]
VALUES = {  # for one key at a time, on a 4x4 board
    "shape": [
        "4x5",
        "4x4x1",
        "4x4x2",
        {"aztec": 2},
        "####\n####\n####\n###.",
        ".###\n" + "####\n" * 3,
    ],
    "topology": ["torus", "klein", "cylinder", "mobius", "projective"],
    "holes": [
        [[1, 1]],
        [[1, 2]],
        *([[r, c] for r in (1, 2, 3) for c in cs] for cs in ((1, 2), (1, 3))),
    ],
    "fault_free": [True, "vertical", "horizontal"],
    "cover": ["any", "most", "maximal"],
    "given": [["ab1"], ["ab2"], ["ab1", "ab2", "ab3"], ["ab1", "ab2", "ab4"]],
    "forbid": [["ab1"], ["a12"], ["ab1", "ab2", "ab3"], ["ab1", "ab2", "ab4"]],
    "set": [
        *("double-2", {"double": 2, "copies": 2}, {"double": 3, "from": 1}, ["0-1"], ["0-2"]),
        *({"double": 2, "each": each} for each in ("any", {"max": 2}, {"min": 2})),
        *(["0-1"] * 7 + [last] for last in ("0-0", "1-1")),
    ],
    "regions": ["AABB\n" * 4, "ABBB\n" * 4],
    "labels": ["a b c d\n" * 4, "a b c e\n" * 4],
    "booleans": [["a"], ["b"]],
    "constraints": [
        *([{"tiles": "vertical", end: 2}] for end in ("min", "max", "exactly")),
        *([{"tiles": "vertical", "each": each, "max": 2}] for each in ("column", "2x2", "2x3")),
        *([{"tiles": "all", "in": cells, "max": 1}] for cells in (["a1", "a2"], ["a1", "b1"])),
        *([{"terms": [{"tile": tile}], "max": 0}] for tile in ("ab1", "ab2")),
    ],
    "objective": [
        *({"maximize": [{"tile": "ab1", "weight": weight}]} for weight in (1, 2)),
        *({"maximize": {"tiles": "all", "in": ["a1", cell]}} for cell in ("a2", "b1")),
        *({sense: {"tiles": "vertical"}} for sense in ("maximize", "minimize")),
    ],
    "pieces": [
        *(
            {"piece": piece, "rotate": rotate, "reflect": reflect, "count": count}
            for piece in PIECES
            for rotate in (True, False)
            for reflect in (True, False)
            for count in ("any", 1, {"max": 1})
        ),
        *({"piece": piece, "name": "L-tetromino"} for piece in (ESS, "1x4")),
        *({"piece": piece, "name": "1x3"} for piece in ("L-tromino", "1x4")),
        *({"piece": marks, "marks": True, "name": "a"} for marks in ("PN", "PP", "##", "1x2")),
        *([*FIVE, last] for last in (ESS, "1x5", {"piece": ESS, "reflect": False})),
    ],
}


def meaning(spec):
    """The saved spec, less what makes no other problem: names, and turns that change nothing."""
    pieces = [(piece.forms, piece.low, piece.high) for piece in spec.pieces]
    rest = {key: value for key, value in spec.items() if key not in ("name", "pieces")}
    return json.dumps([pieces, rest], sort_keys=True)


def problems():
    for key, values in VALUES.items():
        yield from ({"shape": "4x4", key: value} for value in values)
        yield from ({"shape": "4xn", key: value} for value in values if key == "holes")
    for numbers in ("0??\n???", "?0?\n???", "1??\n???"):
        yield {"set": "double-1", "numbers": numbers}
    random = Random(1)
    for seed in range(150):
        keys, other = random_problem(seed), random_problem(seed + 1000)
        yield keys
        for key in random.sample(sorted(keys.keys() | other.keys()), 4):
            yield keys | {key: other.get(key)}


def test_two_problems_never_share_a_description():
    seen = {}
    for keys in problems():
        try:
            spec = Spec({key: value for key, value in keys.items() if value is not None})
        except BadInput:
            continue
        assert seen.setdefault(describe(spec), meaning(spec)) == meaning(spec), describe(spec)
    assert len(seen) > 500


def test_short_things_are_said_in_words():
    keys = {"shape": "3x8", "pieces": {"piece": "L-tetromino", "reflect": False}}
    words = "3×8 board, 24 cells, L-tetromino (any number, not reflected)"
    assert drawing_of(pavage.prove(keys)).title == words
    assert describe(Spec(shape="6x10", pieces="pentominoes")).endswith(
        "12 pentominoes (exactly 1 of each)"
    )
    assert "box with each layer glued into a torus" in describe(
        Spec(shape="2x3x4", topology="torus")
    )


def test_the_code_ignores_the_name_and_survives_saving():
    spec = Spec(regions="AAB\nABB", name="one")
    again = Spec(json.loads(json.dumps(dict(spec))) | {"name": "two"})
    assert ", spec " in describe(spec) and describe(spec)[3:] == describe(again)[3:]


def test_a_report_tells_problems_of_one_name_apart(tmp_path, open_page):
    specs = [
        Spec(shape="3x8", name="ell", pieces={"piece": "L-tetromino", "reflect": reflect})
        for reflect in (True, False)
    ]
    assert len({problem_name({"spec": dict(spec)}) for spec in specs}) == 2
    page = open_page(pavage.batch(specs, tmp_path, jobs=1).report)
    rows = page.locator("#jobs tbody tr").all_text_contents()
    assert ["not reflected" in row for row in rows] == [False, True]
    page.locator("#jobs button").first.click()
    assert "L-tetromino (any number)" in page.inner_text("#problem")
    assert page.inner_text("#stock") == "Allowed: any number of L-tetromino. Used: 6."


def test_a_piece_that_is_used_twice_can_be_seen():
    pieces = [{"piece": ELL, "count": {"max": 2}}, {"piece": ESS, "count": {"max": 1}}]
    result = pavage.solve({"shape": "2x4", "pieces": pieces})
    assert Counter(tile["piece"] for tile in result.tiles) == {"piece-1": 2}
    allowed = "Allowed: at most 1 of piece-2; at most 2 of piece-1."
    assert f"{allowed} Used: 0 of piece-2; 2 of piece-1." in result_text(result)
    assert drawing_of(result).stock in result_text(result) and "Used: 0" in svg_of(result)
    assert allowed in count_text(pavage.count(result.spec))


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (
            {"shape": "1x6", "pieces": {"piece": "hexominoes", "count": {"max": 1}}},
            "at most 1 of each of the 35 hexominoes. "
            "Used: 1 of hexomino-1; 0 of each of the other 34.",
        ),
        ({"shape": "3x3", "cover": "most"}, "any number of dominoes. Used: 4."),
        (
            {"numbers": ["01", "10"], "set": {"double": 1, "each": "any"}},
            "any number of each domino from 0-0 to 1-1. Used: 2 in all: 0-1 ×2.",
        ),
    ],
)
def test_allowed_and_used_are_brief(keys, words):
    assert f"Allowed: {words}" in result_text(pavage.solve(keys))


def test_uniqueness_is_worded_for_just_the_solutions_that_were_compared():
    chosen = pavage.solve({"set": "double-1"})
    chosen.unique = True  # as the first release saved it, of the array that it had found
    assert "This array of numbers has only one solution" in result_text(chosen)
    keys = {"numbers": ["001", "011"], "objective": {"maximize": {"tiles": "vertical"}}}
    assert "need not have as good a value" in result_text(pavage.solve(keys))
    assert "The best solution is unique." in result_text(pavage.solve(keys, unique=True))


def test_each_listed_tiling_says_what_it_used(cli):
    lines = cli("enumerate", "-", stdin="shape: 1x2\npieces: [1x1, 1x2]").stdout.splitlines()
    assert "Allowed: any number of each of 1x1, domino." in lines
    assert {"Used: 0 of domino; 2 of 1x1.", "Used: 1 of domino; 0 of 1x1."} <= set(lines)


def test_members_of_sweeps_that_differ_in_a_fixed_key_have_different_names(tmp_path):
    sweeps = [
        {"name": "L", "pieces": {"piece": "L-tetromino", "reflect": flips}, "sweep": {"size": [4]}}
        for flips in (True, False)
    ]
    counts = pavage.batch(sweeps, tmp_path / "counts", task="count", jobs=1).text
    rows = [line for line in counts.splitlines() if line.startswith("L (size 4)")]
    assert [("reflect: False" in row, row.split()[-1]) for row in rows] == [
        (False, "10"),
        (True, "3"),
    ]
    for sweep in sweeps:  # the study meets the second only as it grows
        study = pavage.compare(sweep, tmp_path / "race", backends=["exact-cover"], jobs=1)
    names = re.findall(r"L \(size 4\)[^<]*", study.report.read_text())
    assert ["reflect: False" in name for name in names] == [False, True]


def test_long_swept_values_that_begin_alike_have_different_labels():
    holes = [[1, column] for column in range(1, 30)]
    labels = {values_text({"holes": [*holes, [2, last]]}) for last in (1, 2)}
    assert len(labels) == 2 and max(map(len, labels)) <= 80


@pytest.mark.parametrize(
    ("piece", "words"),
    [
        ("###", "not rotated"),
        ("###\n.#.", "not rotated or reflected"),  # which would turn it upside down
        ("###\n#..", "reflected left to right at will, but not rotated"),
    ],
)
def test_a_piece_that_is_not_rotated_says_how_it_may_be_reflected(piece, words):
    spec = Spec(shape="4x4", pieces={"piece": piece, "rotate": False})
    assert describe(spec).endswith(f"any number, {words})")
