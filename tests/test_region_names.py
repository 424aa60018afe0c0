"""Regions with names of any length, and words of several characters in other pictures."""

import json

import jsonschema
import numpy as np
import pytest

import pavage
from brute_rules import BruteRules
from pavage import BadInput, Spec
from pavage.kernel.errors import Unreadable
from pavage.kernel.rules import placements, read_problem
from pavage.spec.files import only_problem
from pavage.spec.schema import spec_schema
from pavage.spec.source import Source
from pavage.spec.writing import spec_yaml

NAMES = [["9", "9", "10", "10"], ["0", ".", "10", "11"], ["0", "0", "11", "11"]]
LETTERED = "BBCC\nA.CD\nAADD"  # the same regions, in the same order


def read(text):
    return only_problem(Source("regions.yaml", text))


def block(*rows):
    return "regions: |2\n" + "".join(f"  {row}\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        *(block(*map(gap.join, NAMES)) for gap in (" ", "  ", "\t", ",", ", ", ";", "|")),
        *(block(*(f"{a}{', '.join(row)}{b}," for row in NAMES)) for a, b in ("{}", "()")),
        block("[", *(f"  {row}," for row in NAMES), "]"),
        block(*(line for row in NAMES for line in (f"| {' | '.join(row)} |", "|---" * 4 + "|"))),
        block("3,4", *map(",".join, NAMES)),
        block("3x4", *map(" ".join, NAMES)),
        block(*(" ".join(f"{name:>3}" for name in row) for row in NAMES)),
        block(*(" ".join(f"{name:<3}" for name in row) for row in NAMES)),
        block(*(f"[{', '.join(row)}]," for row in NAMES)),
        block("3 4", *map(" ".join, NAMES)),
        "regions:\n" + "".join(f"  - {' '.join(row)}\n" for row in NAMES),
        "regions: [[9, 9, 10, 10], [0, null, 10, 11], [0, 0, 11, 11]]",
        json.dumps({"regions": NAMES}),
    ],
)
def test_ways_to_write_long_names(text):
    spec = read(text)
    assert (spec["regions"], spec.regions.names) == (NAMES, ("0", "9", "10", "11"))
    assert dict(Spec(dict(spec))) == dict(read(spec_yaml(spec))) == dict(spec)
    jsonschema.validate(dict(spec), spec_schema())


@pytest.mark.parametrize(
    ("keys", "saved"),
    [
        ({"regions": "10 11\n10 11"}, [["10", "11"]] * 2),
        ({"regions": "10 10 11"}, [["10", "10", "11"]]),
        ({"regions": "AA AA BB\nCC CC BB"}, [["AA", "AA", "BB"], ["CC", "CC", "BB"]]),
        ({"regions": np.array([[1.0, 10.0], [np.nan, 10.0]])}, [["1", "10"], [".", "10"]]),
        ({"regions": np.array([[1, 2], [0, 2]])}, "12\n02"),
        ({"regions": "1   1   2\n3   3   2"}, "112\n332"),
        ({"regions": "1,1,2\n3,3,2"}, "112\n332"),
        ({"regions": "2 3\n1 1 2\n3 3 2"}, "112\n332"),
        ({"regions": "A   B\nA B B"}, "A.B\nABB"),
        ({"regions": "10\n11"}, "10\n11"),
        ({"regions": "10\n11", "shape": "2x1"}, [["10"], ["11"]]),
        ({"regions": "A,B\nA,B", "shape": "2x3"}, "A,B\nA,B"),
        ({"regions": "2,,,3\nA,B,C\nA,B,C", "shape": "3x5"}, "2,,,3\nA,B,C\nA,B,C"),
        ({"regions": "A' A\nB' B'"}, [["A'", "A"], ["B'", "B'"]]),
        ({"regions": "AA BB\nAA BB", "shape": "2x5"}, "AA.BB\nAA.BB"),
        ({"regions": "AA BB\nAA BB", "shape": "2x2"}, [["AA", "BB"]] * 2),
        ({"regions": {"picture": "AA BB\nAA BB", "spaced": False}}, "AA.BB\nAA.BB"),
        ({"regions": {"picture": "AA BB\nAA BB", "spaced": True}}, [["AA", "BB"]] * 2),
        ({"regions": {"layers": ["1 10", "12"]}}, {"layers": [[["1", "10"]], [["1", "2"]]]}),
    ],
)
def test_words_or_characters(keys, saved):
    spec = Spec(keys)
    assert spec["regions"] == saved
    assert dict(Spec(dict(spec))) == dict(spec)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"regions": "AAB CC\nAAB CC"}, "spaced: false.*spaced: true"),
        ({"regions": "10 10 11\n1 1 1 11"}, "row 2 has 4 names but row 1 has 3"),
        ({"regions": "10,,11\n10,10,11"}, "row 1, column 2 is empty"),
        ({"regions": "\t10\t11\n10\t11\t"}, "row 1, column 1 is empty"),
        ({"regions": "9 & 9 & 10 \\\\\n9 & 10 & 10"}, "`&` may part the names"),
        ({"regions": "9:9:10\n9:10:9"}, "`:` may part the names"),
        ({"regions": "1-1-2\n1-2-2"}, "`-` may part the names"),
        ({"regions": "1 1 @\n2 2 10"}, "`@` may be a region or mark cells that are in none"),
        ({"regions": "1 1 #\n2 2 2", "confined": True}, "`#` may be a region"),
        ({"regions": "01 1\n2 2"}, "`01` and `1` may be one region or two"),
        ({"regions": [[[1, 2]], [[1, 2]]]}, "layers"),
        ({"regions": "R1 R2", "objective": {"minimize": {"tiles": "all", "in": "R3"}}}, "R1 R2"),
        ({"marks": "10 10\n11 11", "set": "double-1"}, "`10` is not one character"),
        ({"shape": "11 11 11\n11 00 11"}, "`00` may be one cell or 2"),
        ({"shape": "## ## ##\n## .. ##"}, "`##` may be one cell or 2"),
        ({"shape": {"picture": "1,10,1\n11,1,1", "cell": "1"}}, "`10` may be one cell or 2"),
        ({"holes": "0.0 1.0\n0.0 0.0"}, "`0.0` may be one cell or 3"),
        ({"shape": "4x4", "pieces": "1 111\n111 1"}, "`111` may be one cell or 3"),
        ({"shape": "1x2", "given": [{"cells": ["a1", "b1"], "marks": [10]}]}, "one character"),
        ({"marks": "1|10\n10|1", "set": "double-1"}, "`10` is not one character"),
        ({"labels": "Jan Feb Mar\n    Thu Fri"}, "row 2 starts with a gap"),
        ({"labels": "Jan\tFeb\tMar\n\tThu"}, "row 2 starts with a gap"),
        ({"marks": "1,10\n10,1", "set": "double-1"}, "`10` is not one character"),
        ({"shape": "4x5", "pieces": {"piece": "1 100\n100 1", "marks": True}}, "`100` is not one"),
    ],
)
def test_what_is_unclear_is_refused(keys, words):
    with pytest.raises(BadInput, match=words):
        Spec(keys)


@pytest.mark.parametrize(
    "names",
    [
        ("0", "9", "10", "11"),
        ("01", "08", "010", "100"),
        ("R2", "R10", "a1", "b"),
        ("2", "10", "A", "no"),
    ],
)
def test_names_under_in_and_in_lists_against_brute_force(names):
    rows = (
        " ".join(dict(zip("ABCD", names, strict=True)).get(x, ".") for x in row)
        for row in LETTERED.split()
    )
    spec = read(
        block(*rows) + "cover: any\nconstraints:\n"
        "  - {cells: covered, each: region, max: [1, null, 2, 3]}\n"
        f"  - {{cells: covered, in: {names[3]}, min: 2}}\n"
    )
    constraints = [
        {"cells": "covered", "each": "region", "max": [1, None, 2, 3]},
        {"cells": "covered", "in": "D", "min": 2},
    ]
    keys = {"shape": [3, 4], "regions": LETTERED, "cover": "any", "constraints": constraints}
    keys["pieces"] = [{"piece": "##", "name": "domino", "count": {}}]
    result = pavage.count(spec)
    assert int(result.count) == len(BruteRules(keys).tilings())
    assert pavage.verify(result)


@pytest.mark.parametrize(
    "text",
    [
        "Jan,Feb,\n,10,11",
        "Jan; Feb;\n; 10; 11",
        "Jan\tFeb\t\n\t10\t11",
        "Jan\t\tFeb\t\t.\n.\t\t10\t\t11",
        "| Jan | Feb |    |\n|---|---|---|\n|     | 10  | 11 |",
        "Jan Feb\n  .  10  11",
    ],
)
def test_labels_from_a_table(text):
    assert Spec(labels=text)["labels"] == [["Jan", "Feb", "."], [".", "10", "11"]]


@pytest.mark.parametrize(
    "text", ["1 1 @\n2 2 @", "2 3\n1 1 @\n2 2 @", "9,9,-\n10,10,-", ["9 9 _", "10 10 _"]]
)
def test_a_sign_among_numbered_regions_is_in_none(text):
    one_in_each = {"tiles": "all", "each": "region", "exactly": 1}
    result = pavage.solve(Spec(regions=text, confined=True, cover="any", constraints=[one_in_each]))
    assert len(result.spec.regions.names) == len(result.tiles) == 2


@pytest.mark.parametrize("regions", ["11@\n22@", [["9", "9", "@"], ["10", "10", "@"]], "1 # @"])
def test_a_sign_stays_a_name_where_results_save_it_or_digits_ran_out(regions):
    spec = Spec(regions=regions, confined=True)
    assert "@" in spec.regions.names
    assert only_problem(Source("written", spec_yaml(spec)))["regions"] == spec["regions"]


def test_labels_may_hold_commas():
    assert Spec(labels="1,1 1,2\n2,1 2,2")["labels"] == [["1,1", "1,2"], ["2,1", "2,2"]]


def test_commas_between_marks():
    magnet = {"piece": "P,N", "marks": True}
    assert pavage.count({"marks": "P,.\n.,.", "pieces": magnet}).count == "4"


@pytest.mark.parametrize("picture", ["1,12", "P,N"])
def test_commas_that_are_marks_are_saved_and_read_again(picture):
    drawn = {"picture": picture, "spaced": False}
    result = pavage.count({"marks": drawn, "pieces": {"piece": drawn, "marks": True}})
    assert result.spec["marks"] == result.spec["pieces"][0]["piece"] == picture
    assert result.count == "1" and pavage.verify(result)
    assert read(spec_yaml(result.spec)).pieces == result.spec.pieces


def test_a_box_and_a_sweep_over_regions():
    regions = {"layers": ["07 07\n10 11", "07 07\n10 11"]}
    constraint = {"tiles": "all", "in": 7, "exactly": 2}
    sweep = Spec(
        regions=regions,
        confined=True,
        constraints=[constraint],
        sweep={"constraints.1.in": [7, 10]},
    )
    results = [pavage.count(spec) for spec in sweep]
    assert [int(result.count) for result in results] == [2, 0]
    assert all(map(pavage.verify, results))


@pytest.mark.parametrize(
    "regions",
    [[["1", "10"]], [[1, 10], [1, 10]], [["1", "01"], ["1", "1"]], {"layers": [[["1", "10"]] * 2]}],
)
def test_the_kernel_reads_only_the_saved_form(regions):
    with pytest.raises(Unreadable):
        placements(read_problem({"shape": "2x2", "regions": regions, "confined": True}))
