"""The sentences of a theorem, read back and compared with brute force or with `solve`."""

import json
import re
from dataclasses import replace
from functools import cache
from itertools import permutations, product
from math import prod
from pathlib import Path
from random import Random

import pytest

import pavage
from brute import Brute
from pavage.backends.base import Problem, Run
from pavage.backends.solvers.pysat import PySat
from pavage.questions.classify.facts import Fact, every_size, facts_of, holds, sizes_from
from pavage.questions.classify.saved_wording import is_stated_by
from pavage.questions.classify.words.sizes.conditions import conditions
from pavage.questions.classify.words.statement import statement
from pavage.render.theorem.chart import chart_scene
from pavage.render.theorem.documents import proof_latex
from pavage.render.theorem.proof import title_of
from pavage.render.words import result_text
from theorem_reader import check_statement, meets, random_facts, sizes_in, verdicts

# As version 0.2.0 saved them. A name that starts with "false" says what is wrong with the text.
LINES = (Path(__file__).parent / "released/format-2/theorems.jsonl").read_text().splitlines()
RELEASED = {saved["spec"]["name"]: saved for saved in map(json.loads, LINES)}


@cache
def reworded(name):
    result = pavage.Result.from_dict(RELEASED[name])
    return replace(result, theorem=statement(*facts_of(result)).text())


@cache
def is_tileable(family, size):
    return PySat().solve(Problem(family.sized(size)), Run()).status == "solved"


def members(family, longest):
    values = product(range(1, longest + 1), repeat=len(family.letters))
    sizes = (family.size_at(*each) for each in values)
    return [size for size in sizes if max(size) <= longest]


def verdict(result, size):
    return next(fact.status for fact in facts_of(result)[1] if holds(fact.sizes, size))


def listed(result, start):
    """The sizes that end the sentence which has these words."""
    (line,) = (line for line in result.theorem.splitlines() if start in line)
    sizes = sizes_in(re.split(" is | are | include ", line)[-1])
    return sizes | {size[::-1] for size in sizes if "exchanging" in line}


def cuts(size):
    for axis, side in enumerate(size):
        for cut in range(1, side):
            yield [(*size[:axis], part, *size[axis + 1 :]) for part in (cut, side - cut)]


@pytest.mark.parametrize(
    "name",
    ["trominoes", "fixed", "strip", "box", "true-prime", "drawn", "counted-one-sided"]
    + [name for name in RELEASED if name.endswith("is prime")],
)
def test_the_boards_that_no_cut_parts(name):
    result = reworded(name)
    family, says_prime = result.spec, "prime" in result.theorem
    assert says_prime == (family.shape == "mxn")
    tileable = {size for size in members(family, 9) if is_tileable(family, size)}
    whole = {size for size in tileable if not any(tileable.issuperset(c) for c in cuts(size))}
    assert listed(result, "no straight cut") == whole
    assert says_prime or f"the {family.shape.replace('x', '×')} bo" in result.theorem


@pytest.mark.parametrize(
    ("name", "period", "stunted"),
    [
        ("plane", 2, {(1, 2), (2, 1)}),
        ("cylinder", 2, set()),
        ("no-vertical-fault", 2, {(1, 2), (2, 1), (2, 2)}),
        ("multiples", 6, set()),
    ],
)
def test_the_smallest_boards_grow_and_give_all_but_those_named(name, period, stunted):
    result = reworded(name)
    family, bases = result.spec, listed(result, f"when any multiples of {period} are added")
    last = result.theorem.splitlines()[-1]
    named = sizes_in(last)
    assert last.startswith("Every other board") and named == stunted

    def comes_from(size, base):
        return all(a >= b and (a - b) % period == 0 for a, b in zip(size, base, strict=True))

    for size in members(family, 30):
        is_grown = any(comes_from(size, base) for base in bases)
        assert (verdict(result, size) == "solved") == (is_grown or size in stunted), size
        if prod(size) <= 30 or size in bases:
            assert is_tileable(family, size) == (is_grown or size in stunted), size
    assert not any(comes_from(a, b) for a, b in product(bases, bases) if a != b)


def test_every_board_of_least_area_is_named():
    result = pavage.classify({"topology": "cylinder", "pieces": ["1x2", "1x3"]})
    assert result.theorem.endswith("The boards of least area that have one are 1×2 and 2×1.")
    assert reworded("tatami").theorem.endswith("of least area that has one is 7×2.")


@pytest.mark.parametrize("name", RELEASED)
def test_the_theorem_says_of_each_size_what_its_families_do(name):
    check_statement(*facts_of(reworded(name)), 25)


SHAPES = ["mxn", "8xn", "nxn", "nx(n+1)", "3x(2n+1)", "2mx2n", "2xmxn", "(2m+1)x(n-2)", "nxnxk"]


@pytest.mark.parametrize(
    ("spec", "charts"),
    [
        *(({"shape": shape}, 8) for shape in SHAPES),
        ({"shape": "mxn", "holes": [[2, 3]]}, 8),
        ({"shape": "mxn", "fault_free": True}, 30),
        ({"shape": "mxnxk"}, 3),
    ],
    ids=str,
)
def test_the_words_for_any_chart_are_true(spec, charts):
    family, random = pavage.Spec(spec), Random(str(spec))
    for number in range(charts):
        facts = random_facts(family, random, is_partial=number % 2)
        check_statement(family, facts, 14)
        solved = (fact.sizes for fact in facts if fact.status == "solved")
        alternatives = ["".join(phrase) for phrase in conditions(family, solved)]
        for values, status in verdicts(family, facts, 14).items():
            is_met = any(not each or meets(each, family, values) for each in alternatives)
            assert is_met == (status == "solved")


def facts_where(family, status_of, head, period):
    """A family for each of the first values of each letter, and then for each residue."""
    for values in product(*(range(n, n + head + period) for n in family.least_values)):
        pairs = zip(family.letters, values, family.least_values, strict=True)
        grows = {letter for letter, value, least in pairs if value >= least + head}
        steps = (side.times * period * (side.letter in grows) for side in family.sides)
        yield Fact(sizes_from(family.size_at(*values), tuple(steps)), status_of(*values))


@pytest.mark.parametrize(
    ("shape", "test", "words"),
    [
        ("mxn", lambda m, n: m % 3, "3 does not divide m"),
        ("mxn", lambda m, n: m % 6 in (1, 2), "m ≡ 1 or 2 (mod 6)"),
        ("mxn", lambda m, n: m * n % 2 == 0, "mn is even"),
        ("mxn", lambda m, n: m * n % 6, "6 does not divide mn"),
        ("mxn", lambda m, n: m * n % 3 == 1, "mn ≡ 1 (mod 3)"),
        ("mxn", lambda m, n: m % 3 and n % 3, "3 divides neither m nor n"),
        ("mxn", lambda m, n: m <= 4 and n % 4 != 2, "m ≤ 4 and n ≢ 2 (mod 4)"),
        ("mxn", lambda m, n: True, ""),
        ("nx(n+1)", lambda n: n % 2 == 0 and n > 4, "n is even and n ≥ 6"),
        ("3x(2n+1)", lambda n: n > 0, "n ≥ 1"),
    ],
)
def test_a_condition_merges_residues_and_has_nothing_vacuous(shape, test, words):
    family = pavage.Spec(shape=shape)
    facts = facts_where(family, test, 5, 12)
    (phrase,) = conditions(family, [fact.sizes for fact in facts if fact.status])
    assert "".join(phrase) == words


def test_de_bruijns_theorem_is_one_line():
    def status_of(*sides):
        fits = any(a % 4 == b % 2 == 0 for a, b, _ in permutations(sides))
        return "solved" if fits else "impossible"

    family = pavage.Spec(shape="mxnxk", pieces="1x2x4")
    theorem, remark = (
        statement(family, list(facts_where(family, status_of, 0, 4))).text().split("\n")
    )
    assert theorem.endswith("if and only if one side is a multiple of 4 and another is even.")
    assert "only prime box" in remark and remark.endswith("is 1×2×4.")


@pytest.mark.parametrize(
    ("is_open", "ending"),
    [
        (lambda m, n: {m, n} == {9, 20}, "The question is open if the size is 9×20 or 20×9."),
        (
            lambda m, n: 7 <= min(m, n) <= max(m, n) <= 20 and (m * m + n * n) % 7 < 3,
            "24 sizes, and one of the smallest is 7×10. In each, one side is 7, 8, 10, 13, 14, "
            "15 or 20, and the other is 10, 14, 15 or 20.",
        ),
    ],
)
def test_what_is_open_takes_one_line(is_open, ending):
    def status_of(m, n):
        usual = "unknown" if is_open(m, n) else "solved"
        return "impossible" if m * n % 5 or min(m, n) < 4 else usual

    family = pavage.Spec(shape="mxn")
    proved, left = check_statement(
        family, list(facts_where(family, status_of, 20, 5)), 40
    ).splitlines()
    assert proved.startswith("Apart from") and proved.endswith("5 divides mn, and m, n ≥ 4.")
    assert left.endswith(ending)


@pytest.mark.parametrize(
    ("spec", "start", "notes"),
    [
        ({"holes": [[1, 1]]}, "The m×n board without its top left cell has", ["no cell left"]),
        (
            {"holes": [[1, -1], [-1, 1]]},
            "The m×n board without two opposite corners has",
            ["same cell", "no cell left"],
        ),
        (
            {"holes": [[1, -1], [-1, 1]], "pieces": {"piece": "L-tetromino", "reflect": False}},
            "The m×n board without its top right and bottom left cells has",
            ["same cell", "no cell left"],
        ),
        (
            {"holes": [[2, 3], [-2, -1]]},
            "For m ≥ 2 and n ≥ 3, the m×n board without the cells (2, 3) and "
            "(m\N{MINUS SIGN}1, n) has",
            ["(row, column)", "same cell"],
        ),
        (
            {"shape": "3x(2n+1)", "holes": [[-1, -2]]},
            "The 3×(2n+1) board without the cell (3, 2n) has",
            ["(row, column)"],
        ),
        ({"shape": "3x(2n+1)"}, "For n ≥ 0, the 3×(2n+1) board has", []),
    ],
)
def test_the_board_and_its_holes_in_words(spec, start, notes):
    family = pavage.Spec({"shape": "mxn"} | spec)
    said = statement(family, [Fact(every_size(family), "solved")])
    remarks = "".join(remark.text() for remark in said.remarks)
    assert said.text().startswith(start)
    assert remarks.count(".") == len(notes) and all(note in remarks for note in notes)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_text_passes_just_where_it_is_true(name):
    result = pavage.Result.from_dict(RELEASED[name])
    assert result.to_dict() == RELEASED[name]
    assert is_stated_by(result) != name.startswith("false")
    assert is_stated_by(reworded(name))


@pytest.mark.parametrize("name", ["plane", "trominoes", "partial"])
def test_no_edited_text_passes(name):
    for result in (pavage.Result.from_dict(RELEASED[name]), reworded(name)):
        text = result.theorem
        numbers = re.finditer(r"\d+", text)
        edits = [f"{text[: n.start()]}{int(n[0]) + 1}{text[n.end() :]}" for n in numbers]
        edits += ["", f"{text}\nMonominoes tile nothing.", text.replace(" has a ", " has no ")]
        edits.append(reworded("cylinder").theorem)
        assert not any(is_stated_by(replace(result, theorem=edit)) for edit in edits)
        assert not is_stated_by(replace(result, families=[{"status": "solved"}]))
    assert not is_stated_by(replace(pavage.solve({"shape": "2x2"}), theorem=text))


def test_a_saved_text_is_never_shown(tmp_path):
    result = replace(reworded("strip"), theorem="Nothing has a tiling.")
    pavage.draw(result, tmp_path / "a.svg")
    shown = [result_text(result), (tmp_path / "a.svg").read_text(), *proof_latex(result)]
    assert "n is even" in shown[0] and "Nothing has" not in "".join(shown)


@pytest.mark.parametrize(
    ("piece", "drawing", "shape"), [("L-tetromino", "#.\n#.\n##", "mxn"), ("1x4", "####", "mxn")]
)
def test_a_printed_colouring_can_be_checked_by_hand(piece, drawing, shape):
    """From the LaTeX alone: the weight of each board, and of each tile that brute force lays."""
    latex = "".join(proof_latex(pavage.classify({"shape": shape, "pieces": piece})))
    assert "multiply each weight of the pattern by the number of cells" in latex
    arguments = re.findall(
        r"(Repeat a|Give the cells of each)(.*?)\n(.*?)\\end{longtable}", latex, re.DOTALL
    )
    assert arguments
    for _, block, argument in arguments:
        rows = re.findall(r"\((.*?)\)", block) or [block]
        pattern = [list(map(int, re.findall(r"-?\d+", row))) for row in rows]
        pattern = list(zip(*pattern, strict=True)) if block.startswith(" row") else pattern
        modulus = re.search(r"multiple of (\d+)", argument)
        sums = {int(total) for total in re.findall(r"\d = (-?\d+)\$", argument)}

        def weight(cells, pattern=pattern):
            return sum(pattern[(r - 1) % len(pattern)][(c - 1) % len(pattern[0])] for r, c in cells)

        formulas = re.findall(r"\n\$(.*?)\\times (.*?)\$ & \$(.*?)\$", argument)
        assert formulas
        for written, i, j in product(formulas, range(3), range(2)):
            products = (re.sub(r"(?<=[\dij])(?=[ij])", "*", each) for each in written)
            *size, total = (eval(each, {"i": i, "j": j}) for each in products)
            board = Brute({"shape": size, "pieces": [{"piece": drawing, "count": {"min": 0}}]})
            tiles = [weight(placement.cells) for placement in board.placements()]
            assert weight(board.free) == total and set(tiles) <= sums
            if modulus:
                assert total % int(modulus[1]) and not any(t % int(modulus[1]) for t in tiles)
            else:
                assert total < 0 <= min(tiles, default=0)


def test_a_glued_box_is_a_box_and_its_faults_are_planes():
    result = pavage.classify({"shape": "2x3xn", "topology": "torus", "fault_free": "vertical"})
    latex = "".join(proof_latex(result))
    assert "2×3×n box" in result.theorem and "n torus" not in result.theorem
    assert "In each layer, the left" in latex and "grid plane" in latex and "grid line" not in latex


@pytest.mark.parametrize(
    ("pieces", "words"),
    [
        ({"piece": "L-tetromino", "reflect": False}, "L-tetrominoes (not reflected)"),
        ({"piece": "1x2", "rotate": False}, "1×2 bricks (not rotated)"),
        ({"piece": "2x1", "rotate": False}, "2×1 bricks (not rotated)"),
        (
            {"piece": "L-tromino", "rotate": False},
            "copies of [#./##] (reflected left to right at will, but not rotated)",
        ),
        (
            {"piece": "L-tromino", "rotate": False, "reflect": False},
            "copies of [#./##] (not rotated or reflected)",
        ),
        ({"piece": "1x3", "name": "domino"}, "1×3 bricks"),
        ("##\n#.\n#.", "copies of [##/#./#.]"),
        ({"piece": "tetrominoes", "count": "any"}, "tetrominoes"),
        ({"piece": "tetrominoes", "count": "any", "reflect": False}, "tetrominoes (not reflected)"),
        (
            ["3x3", "4x4", "5x5", "3x4", {"piece": "S-tetromino", "reflect": False}],
            "3×3 bricks, 4×4 bricks, 5×5 bricks, 3×4 bricks and S-tetrominoes (not reflected)",
        ),
    ],
)
def test_a_theorem_its_title_and_its_chart_say_just_which_pieces(pieces, words):
    result = pavage.classify({"shape": "2xn", "pieces": pieces})
    assert re.search(f"tiling by {re.escape(words)}( if|, whatever)", result.theorem)
    assert title_of(result) == f"Tilings by {words}: the 2×n board"
    assert chart_scene(result).title == f"2×n board: tiling by {words}"
