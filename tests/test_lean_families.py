"""Whole theorems in Lean: how they read, and the checkers that only they use."""

from functools import cache

import pytest

import pavage
from lean_builds import STANDARD_AXIOMS, build_evidence, needs_lean
from pavage.bundling.lean.evidence import Evidence
from pavage.bundling.lean.families import colouring, corners
from pavage.bundling.lean.families.conditions import Conditions
from pavage.bundling.lean.families.covering import covered
from pavage.bundling.lean.families.rectangles import Rectangles
from pavage.bundling.lean.families.theorem import Verdicts, prove
from pavage.errors import Unsupported
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import Sides

ODD, EVEN, ANY = Sides(1, 2), Sides(2, 2), Sides(1, 1)
BY_AREA = {"kind": "colouring", "weights": [[1]], "modulus": 2}
STRIPES = {"kind": "colouring", "weights": [[-1], [1]]}
UPRIGHT = {"piece": "2x1", "rotate": False}


@cache
def _classified(spec):
    return pavage.classify(dict(spec), threads=1)


def classified(**spec):
    return _classified(tuple(spec.items())).to_dict()


def partial():
    """Dominoes, as if even rows by odd columns were open."""
    saved = classified()
    known = [each for each in saved["families"] if each["rows"] != list(EVEN)]
    unknown = {"rows": EVEN, "columns": ODD, "status": "unknown"}
    return saved | {"status": "partial", "families": [*known, unknown]}


def stated(saved):
    return Conditions(saved).proposition(lambda rows, columns: f"T {rows} {columns}")


@pytest.mark.parametrize(
    ("spec", "claim"),
    [
        (
            {"fault_free": True},
            "(T m n ↔ (m * n % 2 = 0 and 5 ≤ m and 5 ≤ n and ¬(m = 6 and n = 6)) or "
            "(m = 1 and n = 2) or (m = 2 and n = 1))",
        ),
        ({"pieces": "1x3", "topology": "torus"}, "(T m n ↔ m * n % 3 = 0)"),
        ({"shape": "8xn", "tatami": True}, "(T 8 n ↔ n ≠ 11 and n ≠ 12)"),
        ({"shape": "4x2n", "pieces": "T-tetromino"}, "(T 4 (2 * n) ↔ n % 2 = 0)"),
        ({"shape": "2mx2n"}, "T (2 * m) (2 * n)"),
        ({"pieces": "X-pentomino"}, "¬ T m n"),
    ],
)
def test_the_claim_reads_as_the_sentence_does(spec, claim):
    text = stated(classified(**spec)).replace("\N{LOGICAL AND}", "and")
    _, *lines = text.replace("\N{LOGICAL OR}", "or").splitlines()
    assert " ".join(" ".join(lines).split()) == claim


def test_a_partial_theorem_leaves_out_its_open_sizes_and_must_decide_some():
    assert "  ¬(m % 2 = 0 \N{LOGICAL AND} n % 2 = 1) →\n" in stated(partial())
    unknown = {"rows": ANY, "columns": ANY, "status": "unknown"}
    with pytest.raises(Unsupported, match="decides no size"):
        stated(classified() | {"families": [unknown]})


def test_a_table_too_large_is_refused():
    parts = [((Sides(1, step), Sides(1, step)), "_") for step in (251, 257)]
    with pytest.raises(Unsupported, match="repeat only after"):
        covered(Evidence("Large"), "_", (ANY, ANY), False, parts)


def prover(evidence, **spec):
    """For a spec that need not be the one which a certificate is for."""
    boards = Boards(dict(pavage.Spec({"shape": "mxn"} | spec)))
    evidence.imports.add("Tilings.Rectangles.Basic")
    problem = evidence.define("problem", "Rectangles", Rectangles.of(boards).literal())
    return Verdicts(evidence, problem, boards)


def whole(evidence, saved):
    return prove(evidence, prover(evidence, **saved["spec"]).rectangles, saved)


def ruled_out(evidence, checker, family, certificate, **spec):
    about = prover(evidence, **spec)
    return checker.impossible(evidence, about.rectangles, about.boards, family, certificate)


def from_corners(piece):
    return classified(pieces=piece)["families"][0]["certificate"]


@needs_lean
@pytest.mark.slow
def test_true_theorems_build(tmp_path):
    short, long = Evidence("Short"), Evidence("Long")
    theorems = [
        whole(short, partial()),
        whole(short, classified(shape="2mx2n")),
        whole(short, classified(shape="3x2n", pieces="2x2")),
        whole(short, classified(pieces="U-pentomino")),
        whole(short, classified(pieces="1x3", topology="projective")),
        ruled_out(short, colouring, (ODD, ANY), STRIPES, pieces=UPRIGHT),
        # On so short a cylinder, a lying domino would overlap itself.
        ruled_out(short, colouring, (ODD, Sides(1)), STRIPES, topology="cylinder"),
    ]
    whole(long, classified(pieces="######/.#...."))
    built = build_evidence(tmp_path, [short, long], *theorems)
    assert built.passed, built.output
    assert built.axioms <= STANDARD_AXIOMS and long.is_native


def _with_gap(evidence):
    about = prover(evidence)
    parts = [((ODD, ODD), about.verdict((ODD, ODD), False, BY_AREA))]
    covered(evidence, about.rectangles, (ODD, Sides(1, 3)), False, parts)


def _left_out(evidence):
    """The sentence says that 1×1 has no tiling, but no family holds it."""
    saved = classified()
    for each in saved["families"]:
        if each["status"] == "impossible":
            each["rows"] = [3, 2]
    whole(evidence, saved)


def _short_tree(evidence):
    (corner,) = (certificate := from_corners("U-pentomino"))["corners"]
    corner["nodes"].pop()
    ruled_out(evidence, corners, (ANY, ANY), certificate, pieces="U-pentomino")


FALSE = {
    "Total": lambda file: ruled_out(file, colouring, (ODD, ANY), BY_AREA),
    "Tile": lambda file: ruled_out(file, colouring, (ODD, ANY), STRIPES),
    "Seam": lambda file: ruled_out(
        file, colouring, (Sides(3, 2), ANY), STRIPES, pieces=UPRIGHT, topology="torus"
    ),
    "Glued": lambda file: ruled_out(
        file,
        corners,
        (ANY, ANY),
        from_corners("X-pentomino"),
        pieces="X-pentomino",
        topology="torus",
    ),
    "Tree": _short_tree,
    "Gap": _with_gap,
    "LeftOut": _left_out,
    "Turned": lambda file: prover(file, pieces=UPRIGHT).verdict(
        (ANY, ODD), False, {"kind": "transposed", "of": STRIPES}
    ),
}


@needs_lean
@pytest.mark.slow
def test_false_evidence_fails(tmp_path):
    files = list(map(Evidence, FALSE))
    for file in files:
        FALSE[file.name](file)
    built = build_evidence(tmp_path, files)
    assert built.failed_modules == {file.module for file in files}
    assert built.output.count("error: Evidence/") == len(files)
    assert built.output.count("proved that the proposition") == len(files)
