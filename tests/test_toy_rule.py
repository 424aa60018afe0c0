"""A new rule is one file and its statement in the kernel. A copy gets the manual's two texts."""

import json
import re
import shutil
import subprocess
import sys

import jsonschema
import pytest

from brute import Brute, as_cells
from conftest import ROOT

MANUAL = (ROOT / "docs/inside/rules.md").read_text()
RULE, STATEMENT = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)
MIXED = [
    {"shape": shape, "topology": topology, "pieces": pieces}
    for shape, topology, pieces in [
        ([2, 2], "plane", ["domino", "L-tromino"]),
        ([3, 4], "plane", ["domino", "L-tromino"]),
        ([3, 3], "mobius", ["monomino", "L-tromino"]),
        ([2, 3], "plane", ["L-tromino", "O-tetromino"]),
    ]
]
QUESTIONS = """
import json
import sys
import pavage
from pavage.spec.schema import spec_schema

def ask(command, settings={}, **keys):
    try:
        result = command(pavage.Spec(leaning=True, **keys), **settings)
    except pavage.Unsupported as refusal:
        return str(refusal)
    return result.to_dict() | {"verified": bool(pavage.verify(result))}

answers = {
    "solve": ask(pavage.solve, shape="4x4", forbid=["a12", "a34"]),
    "prove": ask(pavage.prove, shape="4x4", forbid=["a12", "a23", "a34"]),
    "puzzle": ask(pavage.solve, numbers=["001", "011"]),
    "unique": ask(pavage.count, set="double-1", goals={"unique": True}),
    "count": ask(pavage.count, shape="4x4"),
    "classes": ask(pavage.count, {"up_to_symmetry": True}, shape="4x4"),
    "matching": ask(pavage.solve, {"backend": "matching"}, shape="4x4"),
    "kasteleyn": ask(pavage.count, {"method": "kasteleyn"}, shape="4x4"),
    "schema": spec_schema(),
    "mixed": [[ask(pavage.count, **k), ask(pavage.prove, **k)] for k in json.loads(sys.argv[1])],
}
print(json.dumps(answers))
"""


def leaning(keys):
    tilings = Brute(keys).tilings()
    return [t for t in tilings if any({column for _, column in p.cells} == {1} for p in t)]


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    package = shutil.copytree(ROOT / "pavage", folder / "pavage")
    (package / "models/rules/leaning.py").write_text(RULE)
    with (package / "kernel/rules.py").open("a") as kernel:
        kernel.write(f"\n\n{STATEMENT}")
    command = [sys.executable, "-c", QUESTIONS, json.dumps(MIXED)]
    return json.loads(subprocess.check_output(command, cwd=folder))


@pytest.mark.parametrize("case", range(len(MIXED)))
def test_pieces_of_different_areas(answers, case):
    counted, proved = answers["mixed"][case]
    drawn = {"monomino": "#", "domino": "##", "L-tromino": "##\n#.", "O-tetromino": "##\n##"}
    pieces = [{"piece": drawn[name], "name": name, "count": {}} for name in MIXED[case]["pieces"]]
    tilings = leaning(MIXED[case] | {"pieces": pieces})
    assert counted["count"] == str(len(tilings))
    assert proved["status"] == ("solved" if tilings else "impossible")
    assert counted["verified"]
    assert proved["verified"]


def test_solving_and_proving(answers):
    assert [[2, 1], [3, 1]] in [tile["cells"] for tile in answers["solve"]["tiles"]]
    assert answers["prove"]["status"] == "impossible"
    assert answers["solve"]["verified"]
    assert answers["prove"]["verified"]


def test_uniqueness(answers):
    puzzle = {"shape": [2, 3], "numbers": [[0, 0, 1], [0, 1, 1]]}
    assert (len(Brute(puzzle).tilings()), len(leaning(puzzle))) == (3, 2)
    found = {as_cells(answers["puzzle"][key]) for key in ("tiles", "other_tiles")}
    assert found == set(map(as_cells, leaning(puzzle)))
    arrays = ([[n >> bit & 1 for bit in row] for row in ((0, 1, 2), (3, 4, 5))] for n in range(64))
    unique = sum(len(leaning({"shape": [2, 3], "numbers": rows})) == 1 for rows in arrays)
    assert answers["unique"]["count"] == str(unique)


def test_counting(answers):
    tilings = set(map(as_cells, leaning({"shape": [4, 4]})))
    assert (answers["count"]["count"], answers["count"]["verified"]) == (str(len(tilings)), True)

    def upside_down(tiling):
        return frozenset(frozenset((5 - r, c) for r, c in tile) for tile in tiling)

    classes = {frozenset((tiling, upside_down(tiling))) for tiling in tilings}
    assert answers["classes"]["group_order"] == 2
    assert answers["classes"]["count"] == str(len(classes))


@pytest.mark.parametrize("method", ["matching", "kasteleyn"])
def test_a_method_that_does_not_name_it_refuses_it(answers, method):
    assert "does not cover `leaning`" in answers[method]


def test_the_schema(answers):
    validator = jsonschema.Draft202012Validator(answers["schema"])
    assert validator.is_valid({"shape": "4x4", "leaning": True})
    assert not validator.is_valid({"shape": "4x4", "leaning": 3})
