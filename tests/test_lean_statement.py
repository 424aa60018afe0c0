"""Statement.lean is short, has only what its claim needs, and means what the library means."""

import json
import random
import re

import pytest

import pavage
from lean_builds import STANDARD_AXIOMS, build, needs_lean, write
from pavage.bundling.lean.claims import Claim, claim_of
from pavage.bundling.lean.evidence import Evidence
from pavage.bundling.lean.families.conditions import Conditions
from pavage.bundling.lean.lake import project_files
from pavage.bundling.lean.statement import statement_of
from pavage.errors import Unsupported
from pavage.spec.spec import Spec

BOTH_RULES = {"fault_free": True, "tatami": True}
ONE_SIDED = {"piece": "L-tetromino", "reflect": False, "count": {"min": 1, "max": 3}}
RED_AND_BLUE = [{"piece": "domino", "name": name, "count": 1} for name in ("red", "blue")]
ROUND_THE_SEAM = {"cells": [[1, 1], [1, 2]], "piece": "red", "wraps": ["left-right"]}
EVERYTHING = {
    "shape": "##\n##\n#.",
    "holes": [[3, 1]],
    "topology": "projective",
    "pieces": [*RED_AND_BLUE, ONE_SIDED, {"piece": "1x3", "rotate": False}],
    "given": [{"cells": [[1, 1], [2, 1]], "piece": "blue"}],
    "forbid": [{"cells": [[2, 1], [2, 2]], "piece": "red", "wraps": ["left-right"]}],
    "cover": "most",
    **BOTH_RULES,
}
BOARDS = [
    EVERYTHING,
    {"shape": {"aztec": 2}, "holes": [[1, 2], [1, 3]], **BOTH_RULES},
    {"shape": "2x2", "topology": "cylinder", "pieces": RED_AND_BLUE, "given": [ROUND_THE_SEAM]},
    {"shape": "1x5", "topology": "torus", "shear": 2, "pieces": "X-pentomino", "tatami": True},
    {"shape": "1x1", "holes": [[1, 1]], "topology": "klein", "fault_free": "vertical"},
    {"shape": {"layers": ["##\n##", "#.\n##"]}, "topology": "mobius", "fault_free": True},
    {"grid": "triangular", "shape": {"hexagon": [1, 2, 1]}, "cover": "any"},
    {"grid": "hexagonal", "shape": {"benzel": [3, 3]}, "pieces": "stone"},
    {"grid": "triangular", "shape": {"parallelogram": [3, 2]}, "topology": "torus", "shear": 1},
    {"graph": {"edges": [[0, 1], [2, 1]]}, "pieces": RED_AND_BLUE},
    {"shape": "6x6", "pieces": "pentominoes"},
    {"graph": {"edges": [["a", "-/"], ["-/", 3], [3, "a"]]}, "holes": [3], "forbid": [["a", 3]]},
]
FAMILIES = [
    {"shape": "mxn", "topology": "projective", **BOTH_RULES},
    {"shape": "4x2n", "pieces": "L-tromino", **BOTH_RULES},
]


def claim_for(keys, kind="none", label="a board"):
    spec = dict(Spec(keys))
    if re.search("[mn]", shape := spec.get("shape") if isinstance(spec.get("shape"), str) else ""):
        sides = [[int(s), 0] if s.isdigit() else [int(s[:-1] or 1)] * 2 for s in shape.split("x")]
        every = {"rows": sides[0], "columns": sides[1], "status": "impossible"}
        return Claim("theorem", {"spec": spec, "families": [every]}, label)
    if spec.get("cover") == "most":
        return Claim("optimum", {"spec": spec}, label, 4, 4)
    return Claim(kind, {"spec": spec}, label)


def premises(claim, subject):
    """What the checkers would prove."""
    if claim.kind == "theorem":
        return [
            Conditions(claim.saved).proposition(lambda m, n: f"({subject}.puzzle {m} {n}).Solvable")
        ]
    if claim.kind == "none":
        return [f"¬ {subject}.Solvable"]
    return [f"{subject}.Reaches 4", *[f"{subject}.AtMost 4"] * (claim.bound is not None)]


def bridged(claims):
    """A project that proves the whole claim from the `premises`."""
    statement, evidence = statement_of(claims), Evidence("Bridges")
    assumed, terms = [], []
    for index, claim in enumerate(claims):
        bridge = statement.bridge(index, evidence)
        own = {f"h{index}_{at}": text for at, text in enumerate(premises(claim, bridge.subject))}
        assumed += [f"({name} : {text})" for name, text in own.items()]
        terms.append(bridge.conclude(*own))
    proof = (
        f"import {evidence.module}\ntheorem all {' '.join(assumed)} : Pavage.claim :=\n"
        f"  {statement.conclude_all(terms)}\n#print axioms all\n"
    )
    return project_files(statement.text, proof, [evidence])


@needs_lean
@pytest.mark.slow
def test_every_kind_of_problem_is_bridged(tmp_path):
    kinds = ("none", "exists")
    claims = [claim_for(keys, kinds[at % 2]) for at, keys in enumerate(BOARDS + FAMILIES)]
    write(tmp_path, bridged(claims))
    built = build(tmp_path)
    assert built.passed and "warning" not in built.output, built.output
    assert built.axioms <= STANDARD_AXIOMS


@needs_lean
@pytest.mark.slow
def test_other_motions_than_the_puzzles_are_rejected(tmp_path):
    files = bridged([claim_for({"shape": "4x4", "pieces": [ONE_SIDED]})])
    files["Statement.lean"] = files["Statement.lean"].replace(b":= turns", b":= turns.tail")
    write(tmp_path, files)
    built = build(tmp_path)
    assert built.failed_modules == {"Evidence.Bridges"} and "areCopies" in built.output


@pytest.mark.parametrize("keys", BOARDS + FAMILIES)
def test_a_statement_fits_its_page(keys):
    lines = statement_of([claim_for(keys)]).text.splitlines()
    assert len(lines) <= 150
    assert max(map(len, lines)) <= 100


def test_large_data_goes_on_long_lines():
    keys = {"shape": "\n".join(["#" * 49 + "."] + ["#" * 50] * 199), "pieces": "heptominoes"}
    assert len(statement_of([claim_for(keys)]).text.splitlines()) <= 150


def test_it_has_only_the_definitions_that_its_claim_needs():
    text = statement_of([claim_for(pavage.prove("mutilated-chessboard").spec)]).text
    names = set(re.findall(r"^(?:def|structure|abbrev) (\S+)", text, re.MULTILINE))
    assert names == {
        *("Cell", "Tile", "Tile.piece", "Tile.spots", "Piece", "Problem", "shift", "IsCopy"),
        *("covered", "IsTiling", "turn", "turns", "mirror", "orMirrored"),
        *("pieces", "holes", "problem", "claim"),
    }
    assert "[(1, 1), (8, 8)]" in text and "import" not in text


def test_jobs_share_their_definitions():
    shapes = [{"shape": "2x2"}, {"shape": "2x2", "tatami": True}, {"shape": "3x3"}]
    statement = statement_of(list(map(claim_for, shapes)))
    assert statement.text.count("structure IsTiling") == 2
    assert statement.name(2) == "Pavage.Job3.claim"


def test_names_stay_in_their_comments():
    name = "-/-/ a\ndef b /- \u202e\x1b"
    pieces = [{"piece": "domino", "name": "a -/ b /-"}]
    text = statement_of([claim_for({"shape": "2x2", "pieces": pieces}, label=name)]).text
    plain = statement_of([claim_for({"shape": "2x2"})]).text
    assert [text.count(mark) for mark in ("/-", "-/", "\n")] == [
        plain.count(mark) for mark in ("/-", "-/", "\n")
    ]
    assert text.replace("\n", "").isprintable()


def test_too_much_data_is_refused():
    with pytest.raises(Unsupported, match="the limit is"):
        statement_of([claim_for({"shape": "\n".join(["#" * 399 + "."] + ["#" * 400] * 399)})])


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [
        ("13x12", "up to 150 cells"),
        ([f"{rows}x{150 // rows}" for rows in range(5, 13)], "pairs of cells"),
    ],
)
def test_large_pieces_are_refused(pieces, cause):
    claim = claim_for({"shape": "30x30", "pieces": pieces})
    with pytest.raises(Unsupported, match=cause):
        bridged([claim])


def test_a_large_piece_is_matched_one_form_at_a_time():
    evidence = bridged([claim_for({"shape": "12x12", "pieces": "12x12"})])["Evidence/Bridges.lean"]
    assert evidence.count(b"Bridge.areCopies") == 1 + 8


def test_a_partial_theorem_says_so_and_keeps_to_its_page():
    draw = random.Random(1)
    boards = [
        {"rows": [m, 0], "columns": [n, 0], "status": draw.choice(["solved", "impossible"])}
        for m in range(1, 29)
        for n in range(1, 16)
    ]
    rest = {"rows": [29, 1], "columns": [1, 1], "status": "unknown"}
    saved = {"spec": dict(Spec({"shape": "mxn"})), "families": [*boards, rest]}
    text = statement_of([Claim("theorem", saved, "a theorem")]).text
    assert "partial result" in text and "maxRecDepth" in text
    assert len(text.splitlines()) <= 150 and max(map(len, text.splitlines())) <= 100
    assert "partial" not in statement_of([claim_for(FAMILIES[0])]).text


def test_an_impossible_result_needs_no_proof_of_its_bound():
    saved = pavage.prove({"shape": "2x2", "cover": "most", "fault_free": True}).to_dict()
    claim = claim_of(saved | {"bound": 4})
    assert (claim.kind, claim.bound) == ("none", None)


def test_a_graph_that_calls_itself_a_theorem_is_refused(tmp_path):
    saved = pavage.solve({"graph": {"edges": [[1, 2]]}}).to_dict() | {"status": "classified"}
    (tmp_path / "result.json").write_text(json.dumps(saved))
    with pytest.raises(pavage.BadInput):
        pavage.bundle(tmp_path / "result.json", tmp_path / "referee", lean=True)
