"""Theorems about holes anywhere as they are read: their words, their maps and their proofs."""

from __future__ import annotations

import random
import re
import shutil
import subprocess
from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

import pavage
from pavage.kernel.families.spacing import Spacing
from pavage.questions.classify.chart import SOLVED
from pavage.questions.classify.facts import Fact, every_size, facts_of, holds
from pavage.questions.classify.motions import kept_motions
from pavage.questions.classify.words.places.criteria import Criterion
from pavage.questions.classify.words.places.examples import maps_of
from pavage.questions.classify.words.places.family_index import ABSENT
from pavage.questions.classify.words.places.vocabulary import Condition
from pavage.questions.classify.words.statement import statement
from pavage.render.theorem import colourings
from pavage.render.theorem.blocks import Table
from pavage.render.theorem.documents import proof_latex
from pavage.render.theorem.lemmas import Proof
from pavage.render.theorem.place_kinds import Kind, Kinds
from place_reader import PRIME, has_tiling, verdicts_in

PIECES = {
    "domino": [(0, 0), (0, 1)],
    "L-tromino": [(0, 0), (0, 1), (1, 0)],
    "1x3": [(0, at) for at in range(3)],
    "1x4": [(0, at) for at in range(4)],
    "1x1x2": [(0, 0, 0), (0, 0, 1)],
}
GLUED = {"plane": (), "cylinder": (1,), "torus": (0, 1)}
GOMORY, CHU = ("mxn", "domino", 2), ("nxn", "L-tromino", 1)
PROBLEMS = [
    ("mxn", "domino", 1),
    ("nxn", "1x3", 1),
    ("mxn", "1x4", 1),
    ("5x5", "L-tromino", 1),
    ("4x5", "L-tromino", 2),
    ("2xn", "L-tromino", 1),
    ("mxnxk", "1x1x2", 1),
    ("mxn", "domino", 1, "cylinder"),
    CHU,
    pytest.param(GOMORY, marks=pytest.mark.slow),
]


@cache
def theorem_of(shape, piece, holes, topology="plane"):
    spec = {"shape": shape, "pieces": piece, "holes": {"anywhere": holes}, "topology": topology}
    result = pavage.classify(spec, time_limit=120)
    assert result.status == "classified"
    return result


def is_tiled(problem, size, holes):
    return has_tiling(size, holes, PIECES[problem[1]], GLUED[(*problem, "plane")[3]])


def some_boards(family, each=8):
    """A few of every small size."""
    chance, longest = random.Random(1), 8 if len(family.sides) == 2 else 3
    for values in product(range(1, longest + 1), repeat=len(family.letters)):
        size = family.size_at(*values)
        cells = product(*(range(1, side + 1) for side in size))
        choices, many = list(combinations(cells, family.anywhere)), each * 3 ** (2 - len(values))
        for holes in chance.sample(choices, min(len(choices), int(many))):
            yield size, holes


def letters_of(family):
    return "".join(side.letter or "-" for side in family.sides)


def test_no_condition_can_be_spared():
    def at_least(low):
        return Condition([f"at least {low}"], lambda boards: boards >= low, 1)

    boards, (two, four, six) = np.arange(9), map(at_least, (2, 4, 6))
    wordy = Criterion((two,), ((two, four), (six,)))
    assert wordy.pruned(boards, boards >= 4).words() == ["at least 4"]


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        (("mxn", "domino", 1), "if and only if m and n are odd, and r + c is even."),
        (("nxn", "1x3", 1), "n ≡ r ≡ c ≡ 1 (mod 3), or n ≡ 2 (mod 3) and r ≡ c ≡ 0 (mod 3)."),
        (
            CHU,
            "3 does not divide n.\nIf n = 5, it has one if and only if r and c are odd.",
        ),
        pytest.param(
            GOMORY,
            "If m, n ≥ 2, the m×n board without two cells has a tiling by dominoes if and only if "
            "mn is even and the two cells have different colours on a chessboard.\nIf m = 1, it "
            f"has one if and only if n is even, c is odd and c{PRIME} is even.",
            marks=pytest.mark.slow,
        ),
    ],
)
def test_published_theorems_read_as_published(problem, words):
    assert words in theorem_of(*problem).theorem


@pytest.mark.parametrize("problem", PROBLEMS, ids=str)
def test_the_words_decide_each_board_as_brute_force_does(problem):
    result = theorem_of(*problem)
    for size, holes in some_boards(result.spec):
        said = verdicts_in(result.theorem, letters_of(result.spec), size, holes)
        assert said == {is_tiled(problem, size, holes)}, (size, holes)


@pytest.mark.parametrize("problem", [CHU, ("mxn", "1x4", 1), ("4x5", "L-tromino", 2)], ids=str)
def test_a_partial_theorem_claims_nothing_of_an_open_board(problem):
    family, facts = facts_of(theorem_of(*problem))
    for seed in range(3):
        kept = random.Random(seed).sample(facts, len(facts) * (seed + 1) // 4)
        text = statement(family, [*kept, Fact(every_size(family), "unknown")]).text()
        assert "left open" in text
        for size, holes in some_boards(family, 4):
            alone = Spacing.of(size, holes)
            is_open = not any(
                f.spacing.includes(alone) if f.spacing else holds(f.sizes, size) for f in kept
            )
            said = verdicts_in(text, letters_of(family), size, holes, is_open)
            assert said <= {is_tiled(problem, size, holes)}, (text, size, holes)
            assert not said or not is_open or "The same holds" in text


@pytest.mark.parametrize("problem", [CHU, ("4x5", "L-tromino", 2), ("mxnxk", "1x1x2", 1)], ids=str)
def test_maps_mark_the_places_that_work(problem):
    maps = maps_of(*facts_of(theorem_of(*problem)))
    assert any(each.is_mixed for each in maps)
    for each in (each for each in maps if np.prod(each.size) < 30):
        for place, code in np.ndenumerate(each.codes):
            holes = {tuple(at + 1 for at in place), *each.other_holes}
            assert (code == ABSENT) == (len(holes) < problem[2])
            assert code == ABSENT or (code == SOLVED) == is_tiled(problem, each.size, holes)


def test_the_command_prints_and_draws_the_map_of_an_exception(cli, tmp_path):
    (tmp_path / "spec.yaml").write_text("{shape: 5x5, pieces: L-tromino, holes: {anywhere: 1}}")
    printed = cli("classify", "spec.yaml", "--picture", "map.svg")
    assert " 1 o . o . o\n 2 . . . . .\n 3 o . o . o\n" in printed.stdout
    assert "a hole here leaves a tiling" in (tmp_path / "map.svg").read_text()


@pytest.mark.parametrize("problem", PROBLEMS, ids=str)
def test_the_kinds_lead_from_each_board_to_its_verdict(problem):
    proof = Proof(*facts_of(theorem_of(*problem)))
    motions = kept_motions(proof.boards)
    tables = cache(lambda order: Kinds(proof, order, motions))
    for size, holes in some_boards(proof.family, 3):
        board, said = Spacing.of(size, holes), set()
        kinds = tables(board.order)
        for image in (board.moved(each) for each in motions if each.axes == motions[0].axes):
            each = zip(kinds.kinds, image.gaps, strict=True)
            fitting = ([k for k in own if k.includes(Kind.of(gaps))] for own, gaps in each)
            for chosen in product(*fitting) if image.order == board.order else ():
                said.add(kinds.entry(chosen).status == "solved")
        assert said == {is_tiled(problem, size, holes)}, (size, holes)


@pytest.mark.parametrize("problem", [("nxn", "1x3", 1), ("mxnxk", "1x1x2", 1)], ids=str)
def test_the_totals_of_a_colouring_are_those_of_its_cells(problem):
    def value(formula):
        return eval(re.sub(r"(?<=\w)(?=[a-z])", "*", formula.replace("\N{MINUS SIGN}", "-")), steps)

    proof, steps = Proof(*facts_of(theorem_of(*problem))), {"i": 1, "j": 2, "h": 3}
    for lemma in (lemma for lemma in proof.lemmas if lemma.kind == "colouring"):
        pattern = np.array(lemma.certificate["weights"])
        (table,) = (each for each in colourings.argument(proof, lemma) if isinstance(each, Table))
        for size, whole, holes, rest, *_ in (map("".join, row) for row in table.rows):
            cells = np.ndindex(*map(value, size.split("×")))
            assert value(whole) == sum(pattern[tuple(np.mod(c, pattern.shape))] for c in cells)
            assert value(rest) == value(whole) - value(holes)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_proof_for_two_holes_compiles(tmp_path):
    text = "".join(proof_latex(theorem_of("1xn", "domino", 2)))
    (tmp_path / "proof.tex").write_text(text)
    assert "U+" not in text
    subprocess.run(["pdflatex", "-halt-on-error", "proof.tex"], cwd=tmp_path, check=True)
