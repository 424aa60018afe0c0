"""The sentences of a theorem, read back and compared with brute force or with `solve`."""

import json
import re
from dataclasses import replace
from functools import cache
from itertools import product
from math import prod
from pathlib import Path

import pytest

import pavage
from brute import Brute
from pavage.backends.base import Problem, Run
from pavage.backends.solvers.pysat import PySat
from pavage.questions.classify.facts import facts_of, holds
from pavage.questions.classify.saved_wording import is_stated_by
from pavage.questions.classify.statement import statement
from pavage.render.theorem.chart import chart_scene
from pavage.render.theorem.documents import proof_latex
from pavage.render.theorem.proof import title_of
from pavage.render.words import result_text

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


def sizes_in(text):
    return {tuple(map(int, size.split("×"))) for size in re.findall(r"\d+(?:×\d+)+", text)}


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
    family, bases = result.spec, listed(result, f"whatever multiples of {period} are added")
    last = result.theorem.splitlines()[-1]
    named = sizes_in(last) | {size[::-1] for size in sizes_in(last) if "exchanged" in last}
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


def meets(condition, family, size):
    """One line of a theorem, such as "m = 4 and n is odd", read as Python."""
    if condition.startswith("the size is"):
        return size in sizes_in(condition)
    for words, python in (
        (r"its (area|volume)", "area"),
        (r"m, n ≥ (\d+)", r"min(m, n) >= \1"),
        (r"(\w) = (\d+), (\d+), \d+, …", r"\1 in range(\2, 999, \3 - \2)"),
        (r"(\w) ≥ (\d+) is", r"\1 >= \2 and \1 is"),
        (r"is a multiple of (\d+)", r"% \1 == 0"),
        ("is even", "% 2 == 0"),
        ("is odd", "% 2 == 1"),
        (r"is ((\d+, )*\d+) or (\d+)", r"in [\1, \3]"),
        (", and |, ", lambda found: " and " if "and" in found[0] else ", "),
        (r"(== \d), ", r"\1 and "),
        (" = ", " == "),
        ("≥", ">="),
        ("≤", "<="),
    ):
        condition = re.sub(words, python, condition)
    values = {s.letter: n // s.times for s, n in zip(family.sides, size, strict=True) if s.letter}
    return eval(condition, {"area": prod(size), **values})


def verdict_in_words(result, size):
    """What the theorem proper says of one size. Each clause overrides those before it."""
    text = "\n".join(paragraph.text() for paragraph in statement(*facts_of(result)).theorem)
    text = text.replace(", with the following exceptions", "")
    if "whatever its size" in text:
        return "impossible" if " has no " in text else "solved"
    found, leads = "impossible", {"has none if": "impossible", "perhaps if": "unknown"}
    split = r"(?:, except that it|\nIt|\nOtherwise it has none, except)? (has one if|has none if|"
    _, *clauses = re.split(split + "perhaps if|if and only if|if) ", text)
    for lead, clause in zip(clauses[::2], clauses[1::2], strict=True):
        sizes = [size, size[::-1]] if "exchanged" in clause else [size]
        clause = re.sub(
            r"one of these holds|, or the same with m and n exchanged|:|\.|;", "", clause
        )
        conditions = [line.strip(" -") for line in clause.splitlines() if line]
        if any(meets(each, result.spec, s) for each in conditions for s in sizes):
            found = leads.get(lead, "solved")
    return found


@pytest.mark.parametrize("name", RELEASED)
def test_the_theorem_says_of_each_size_what_its_families_do(name):
    result = reworded(name)
    for size in members(result.spec, 17):
        assert verdict_in_words(result, size) == verdict(result, size), size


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
    assert "one board vouches for no other" in latex
    arguments = re.findall(r"block of weights(.*?)At each(.*?)\\end{itemize}", latex, re.DOTALL)
    assert arguments
    for block, argument in arguments:
        pattern = [list(map(int, row.split(","))) for row in re.findall(r"\(([-\d, ]+)\)", block)]
        modulus = re.search(r"multiple of (\d+)", argument)

        def weight(cells, pattern=pattern):
            return sum(pattern[(r - 1) % len(pattern)][(c - 1) % len(pattern[0])] for r, c in cells)

        formulas = re.findall(r"size \$(.*?)\\times (.*?)\$ weighs \$(.*?)\$", argument)
        for written, i, j in product(formulas, range(3), range(2)):
            products = (re.sub(r"(?<=[\dij])(?=[ij])", "*", each) for each in written)
            *size, total = (eval(each, {"i": i, "j": j}) for each in products)
            board = Brute({"shape": size, "pieces": [{"piece": drawing, "count": {"min": 0}}]})
            tiles = [weight(placement.cells) for placement in board.placements()]
            assert weight(board.free) == total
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
