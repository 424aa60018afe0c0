"""`classify` against published theorems and against a solver, and its command and documents."""

import json
import random
import subprocess
from functools import cache
from itertools import combinations, product
from math import gcd, prod

import pytest

import pavage
from conftest import ROOT, program
from pavage.backends.base import Problem, Run
from pavage.backends.solvers.pysat import PySat
from pavage.questions.classify.finders.effort import Effort
from pavage.scheduling.limits import close_workers

# From "Fault-Free Tileability of Rectangles, Cylinders, Tori, and Möbius Strips with Dominoes":
# the solved boards are these with any even numbers added to their sides.
PAPER = {
    "plane": [(5, 6), (6, 5), (6, 8), (8, 6)],
    "cylinder": [(4, 6), (7, 6), (6, 7), (8, 5), (5, 8)],
    "torus": [(4, 4), (8, 7), (7, 8), (9, 6), (6, 9), (10, 5), (5, 10)],
    "mobius": [(4, 3), (5, 4), (4, 5), (6, 6), (8, 4)],
}
SIDES = [*range(1, 41), 1001, 1002, 10**12]


@cache
def theorem(**keys):
    return pavage.classify(keys)


def has(progression, side):
    first, step = progression
    return side == first or bool(step and side > first and (side - first) % step == 0)


def verdict(result, *size):
    """The one status that the families give this size."""
    axes = list(zip(("rows", "columns", "layers"), size, strict=False))
    (status,) = {f["status"] for f in result.families if all(has(f[a], side) for a, side in axes)}
    return status


def assert_says(result, is_solved):
    assert result.status == "classified" and pavage.verify(result)
    for m, n in product(SIDES, SIDES):
        assert verdict(result, m, n) == ("solved" if is_solved(m, n) else "impossible"), (m, n)


def solver_says(result, size):
    if prod(size) % gcd(*(piece.area for piece in result.spec.pieces)):
        return "impossible"
    return PySat(conflicts=5_000).solve(Problem(result.spec.sized(size)), Run()).status


@pytest.mark.parametrize("surface", PAPER)
def test_the_papers_theorems(surface):
    def is_solved(m, n):
        grown = any(has((a, 2), m) and has((b, 2), n) for a, b in PAPER[surface])
        return grown or (surface == "plane" and m * n == 2)

    assert_says(theorem(fault_free=True, topology=surface), is_solved)


@pytest.mark.parametrize("surface", ["klein", "projective"])
def test_the_other_two_surfaces_agree_with_a_solver(surface):
    result = theorem(fault_free=True, topology=surface)
    assert result.status == "classified" and pavage.verify(result)
    for size in [*product(range(1, 9), repeat=2), (2, 31), (3, 26), (4, 17), (19, 2), (17, 18)]:
        assert verdict(result, *size) == solver_says(result, size), size


def ways(side, a, b, least):
    """To write the side as xa + yb with x and y at least so much. Two are as good as more."""
    return sum((side - x * a) % b == 0 and side - x * a >= least * b for x in range(least, 4 * b))


@pytest.mark.parametrize(("a", "b"), [(1, 3), (2, 3)])
def test_grahams_theorem(a, b):
    """R. L. Graham, "Fault-free tilings of rectangles", which leaves out the single brick."""

    def is_solved(m, n):
        divided = all(m % side == 0 or n % side == 0 for side in (a, b))
        return (divided and min(ways(m, a, b, 1), ways(n, a, b, 1)) >= 2) or {m, n} == {a, b}

    assert_says(theorem(fault_free=True, pieces=f"{a}x{b}"), is_solved)


@pytest.mark.parametrize(("a", "b"), [(1, 4), (2, 3), (3, 4)])
def test_de_bruijn_and_klarners_theorem(a, b):
    def is_solved(m, n):
        divided = all(m % side == 0 or n % side == 0 for side in (a, b))
        return divided and ways(m, a, b, 0) and ways(n, a, b, 0)

    assert_says(theorem(pieces=f"{a}x{b}"), is_solved)


def test_l_trominoes():
    def is_solved(m, n):
        return m * n % 3 == 0 and min(m, n) > 1 and not (3 in (m, n) and m * n % 2)

    assert_says(result := theorem(pieces="L-tromino"), is_solved)
    assert result.theorem.endswith("are 2×3 and 5×9.")


def test_l_tetrominoes():
    assert_says(
        result := theorem(pieces="L-tetromino"), lambda m, n: m * n % 8 == 0 < min(m, n) - 1
    )
    assert result.theorem.endswith("are 2×4 and 3×8.")


def test_a_piece_that_tiles_no_rectangle():
    assert_says(result := theorem(pieces="S-tetromino"), lambda m, n: False)
    assert len(result.families) == 1


@pytest.mark.parametrize("height", range(1, 13))
def test_tatami_rooms(height):
    result = theorem(shape=f"{height}xn", tatami=True)
    assert result.status == "classified" and pavage.verify(result)
    for length in (height - 2, height + 3, 2 * height - 4, 2 * height + 4, 3 * height + 5, 70):
        if length > 0:
            assert solver_says(result, (height, length)) == verdict(result, height, length)


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "nx4", "topology": "mobius", "pieces": "L-tromino", "fault_free": True},
        {"shape": "nx3", "topology": "projective", "tatami": True},
        {"shape": "4x2n", "topology": "klein", "fault_free": "horizontal", "tatami": True},
        {
            "shape": "3xn",
            "topology": "mobius",
            "pieces": [{"piece": "L-tetromino", "reflect": False}],
        },
        {"shape": "mxn", "topology": "cylinder", "pieces": [{"piece": "2x3", "rotate": False}]},
        {"shape": "mxn", "topology": "projective", "pieces": "2x2"},
        {"shape": "3x3xn"},
        {"shape": "2xmxn", "pieces": "1x1x3"},
    ],
    ids=str,
)
def test_families_agree_with_a_solver_beyond_their_proofs(keys):
    result, draw = pavage.classify(keys), random.Random(0)
    assert result.status == "classified" and pavage.verify(result)
    letters, decided = result.spec.letters, 0
    for longest in [6] * 6 + [40 if len(letters) == 1 else 14] * 6:
        size = result.spec.size_at(*(draw.randint(1, longest) for _ in letters))
        found = solver_says(result, size)
        assert found in (verdict(result, *size), "unknown"), size
        decided += found != "unknown"
    assert decided >= 6


def test_the_theorem_in_words_and_in_the_fewest_families():
    result = theorem(fault_free=True, topology="plane")
    assert result.theorem.splitlines() == [
        "The m×n board has a fault-free tiling by dominoes if and only if mn is even and "
        "m, n ≥ 5, with the following exceptions.",
        "It has one if the size is 1×2 or 2×1.",
        "It has none if the size is 6×6.",
        "The smallest boards that have one, and keep one when any multiples of 2 are added to "
        "their sides, are 5×6, 6×5, 6×8 and 8×6.",
        "Every other board that has one comes from these in that way, "
        "unless the size is 1×2 or 2×1.",
    ]
    bars = theorem(pieces="1x4").families
    solved = [(f["rows"], f["columns"]) for f in bars if f["status"] == "solved"]
    assert solved == [([1, 1], [4, 4]), ([4, 4], [1, 1])]


def test_a_partial_theorem_is_exact_about_what_is_open(cli, tmp_path):
    """Walkup: T-tetrominoes tile a rectangle just when both sides are multiples of 4."""
    (tmp_path / "t.yaml").write_text("pieces: T-tetromino\n")
    done = cli("classify", "t.yaml", "--time-limit", "1", "-o", "t.json", status=3)
    assert "partial" in done.stdout
    result = pavage.load_result(tmp_path / "t.json")
    assert pavage.verify(result) and verdict(result, 402, 400) == "unknown"
    for m, n in product(SIDES, SIDES):
        assert verdict(result, m, n) != ("impossible" if m % 4 == n % 4 == 0 else "solved")
    unknown = [family for family in result.families if family["status"] == "unknown"]
    for size, (one, other) in product([(402, 400), (99, 96)], combinations(unknown, 2)):
        assert not all(has(f["rows"], size[0]) and has(f["columns"], size[1]) for f in (one, other))


def test_a_theorem_is_not_replaced_by_one_that_decides_less(tmp_path):
    saved = theorem(pieces="1x4").to_dict() | {"status": "partial"}

    def without(count):
        kept = saved["families"][count:]
        gone = [family | {"status": "unknown"} for family in saved["families"][:count]]
        return pavage.Result.from_dict(saved | {"families": gone + kept})

    pavage.save_result(without(2), tmp_path / "a.json")
    pavage.save_result(without(1), tmp_path / "a.json")
    with pytest.raises(pavage.BadInput, match="decides more sizes"):
        pavage.save_result(without(2), tmp_path / "a.json")


def test_a_board_that_the_sat_solver_leaves_goes_to_the_other_methods(monkeypatch):
    """They run in a worker's own worker, which must not wait for its parent's lock."""
    monkeypatch.setattr("pavage.questions.classify.classify.EFFORTS", [Effort(1, 1, 0, 9, 20)])
    close_workers()  # so that the next one is forked with that change
    try:
        result = pavage.classify({"shape": "5x9n", "pieces": "L-tromino"})
    finally:
        close_workers()
    assert result.status == "classified" and result.theorem.endswith("is 5×9.")


@pytest.mark.slow
def test_the_command_with_all_its_files(cli, tmp_path, open_page):
    files = ["-o", "k.json", "--html", "k.html", "--latex", "k.tex", "--picture", "k.svg"]
    done = cli("classify", "fault-free-klein-bottles", *files)
    assert "classified [14 families" in done.stdout and "m ≥ 4 and n ≥ 3" in done.stdout
    assert json.loads((tmp_path / "k.json").read_text())["spec"]["shape"] == "mxn"
    assert "Verified" in cli("bundle", "k.json", "-o", "referee").stdout
    assert "Klein bottle" in cli("draw", "k.json").stdout
    page = open_page(tmp_path / "k.html")
    assert "any number of copies of the band in its place, or none" in page.inner_text("body")
    assert page.locator("figure", has_text="band of rows").count() == 6
    assert page.locator("figure").count() >= 10  # with the chart and three counts
    command = [program("pdflatex"), "-halt-on-error", "-draftmode", "k.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_the_manuals_examples(tmp_path, monkeypatch, capsys):
    page = (ROOT / "docs/families.md").read_text()
    assert theorem(fault_free=True, pieces="2x3").theorem in page
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python\n")[1].split("```")[0])
    assert "L-trominoes" in capsys.readouterr().out and (tmp_path / "trominoes.html").exists()


def test_a_pieces_name_stays_text(tmp_path):
    piece = {"piece": "1x2", "name": r"<b>$\input{x}"}
    pavage.classify(
        {"shape": "2xn", "pieces": [piece]}, html=tmp_path / "a.html", latex=tmp_path / "a.tex"
    )
    assert "<b>" not in (tmp_path / "a.html").read_text()
    assert r"\input" not in (tmp_path / "a.tex").read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("shape: 8x8", ":1: shape: no side is free"),
        ("topology: klein\nholes: {anywhere: 1}", ":2: holes: .* whose seam is twisted"),
        ("holes: {anywhere: 3}", ":1: holes.anywhere: .* 2"),
        ("shape: 0xn", "too small"),
        ("shape: 8xn\nholes: [[9, 1]]", ":2: holes.*8"),
        ("tatami: true\ncover: most", ":2: cover: `classify` takes only"),
        ("pieces: pentominoes", "write `count: any`"),
        ("sweep: {size: 1..3}", "leave out `sweep`"),
        ("", "empty"),
    ],
)
def test_what_cannot_be_classified(tmp_path, text, message):
    (tmp_path / "spec.yaml").write_text(text)
    with pytest.raises(pavage.BadInput, match=message):
        pavage.classify(tmp_path / "spec.yaml")


@pytest.mark.parametrize("command", [pavage.solve, pavage.prove, pavage.count])
def test_other_commands_refuse_a_free_side(command):
    with pytest.raises(pavage.BadInput, match="8xn has a free side"):
        command(pavage.Spec(shape="8 × N"))
