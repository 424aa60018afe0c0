"""Deductions, grades and the `deduce` backend, against brute force and Tatham's generator."""

import subprocess
import sys
from functools import cache
from random import Random

import numpy as np
import pytest

import pavage
from brute import Brute, as_cells
from conftest import program
from pavage.dominosa.explaining import Explainer
from pavage.dominosa.grading import grade
from pavage.dominosa.position import Position
from pavage.dominosa.results import graded
from pavage.dominosa.solving import two_solutions
from pavage.dominosa.weights import too_costly
from pavage.geometry import Board
from pavage.spec.frames import SquareFrame
from pavage.spec.tiles import read_tile

LEVELS = ("trivial", "basic", "hard", "extreme")
RULES = {
    *("only-place", "only-partner", "same-domino", "blocks-domino", "own-duplicate"),
    *("duplicate-pair", "parity", "set", "set-with-double", "chain-duplicate"),
    *("chain-starves-cell", "chain-either-way", "assumption", "contradiction", "ambiguous"),
}
BOARDS = [
    {"shape": [4, 5]},
    {"shape": [5, 6]},
    {"shape": [4, 6], "holes": [[1, 1], [1, 2], [3, 3], [3, 4]]},
    {"shape": [3, 4], "topology": "torus"},
    {"shape": [2, 6], "topology": "klein"},
    {"shape": [4, 3], "topology": "projective"},
    {"shape": [4, 5], "topology": "mobius"},
    {"shape": [4, 5], "topology": "cylinder"},
]


def dealt(tiling, size, random):
    values = int((2 * len(tiling)) ** 0.5)
    dominoes = [random.sample((a, b), 2) for a in range(values) for b in range(a + 1)]
    random.shuffle(dominoes)
    numbers = [[None] * size[1] for _ in range(size[0])]
    for cells, domino in zip(tiling, dominoes, strict=True):
        for (row, column), number in zip(sorted(cells), domino, strict=True):
            numbers[row - 1][column - 1] = number
    return numbers


@cache
def random_puzzles():
    """Each with all its solutions. Some have given or forbidden tiles, or two numbers swapped."""
    random, found = Random(1), []
    for board in BOARDS:
        tilings, made = Brute(board).tilings(), []
        levels = ["basic"] if "topology" in board else LEVELS[1:]  # which random deals rarely are
        for level in levels if len(tilings[0]) >= 10 else ():
            made += [p.numbers for p in pavage.generate(board, difficulty=level, number=2, seed=1)]
        for _ in range(20):
            tiling = [p.cells for p in random.choice(tilings)]
            numbers = made.pop() if made else dealt(tiling, board["shape"], random)
            if random.random() < 0.2:
                numbers[1][0], numbers[-1][-1] = numbers[-1][-1], numbers[1][0]
            keys = board | {"numbers": numbers}
            for key in ("given", "forbid"):
                if random.random() < 0.15:
                    keys[key] = [sorted(random.choice(random.choice(tilings)).cells)]
            brute = Brute(keys)
            found.append((keys, [as_cells(each) for each in tilings if brute.obeys(each)]))
    return found


def test_no_step_removes_a_placement_that_a_solution_uses():
    rules, difficulties = set(), set()
    for keys, solutions in random_puzzles():
        result = graded(pavage.Spec(keys))
        assert result.unique == (len(solutions) == 1 if solutions else None), keys
        assert (result.status == "impossible") == (not solutions)
        assert (result.difficulty == "ambiguous") == (len(solutions) > 1)
        used = set().union(*solutions)
        for step in result.steps:
            assert used.isdisjoint(as_cells(step["removed"])), (keys, step)
            assert all(as_cells(step["placed"]) <= solution for solution in solutions)
        if not solutions:
            assert result.steps[-1]["rule"] == "contradiction"
        rules |= {step["rule"] for step in result.steps}
        difficulties.add(result.difficulty)
    assert {*LEVELS, "ambiguous", None} <= difficulties
    assert len(rules) > 10


def test_deduce_agrees_with_brute_force():
    for keys, solutions in random_puzzles():
        result = pavage.solve(keys, backend="deduce")
        assert result.status == ("solved" if solutions else "impossible"), keys
        if solutions:
            assert as_cells(result.tiles) in solutions
            assert result.unique == (len(solutions) == 1)


def test_weights_rule_out_only_what_no_solution_uses():
    excluded = 0
    for keys, solutions in random_puzzles()[::3]:
        position = Position(Board(pavage.Spec(keys)))
        if position.stuck is None:
            items = position.array[:3, : position.size]
            costly = position.tiles[too_costly(items, np.zeros(position.size, bool))].named()
            assert set().union(*solutions).isdisjoint(map(frozenset, costly)), keys
            excluded += len(costly) * bool(solutions)
    assert excluded > 300


def tathams(kind, number):
    command = [program("sgt-dominosa"), "--generate", str(number), f"{kind}#1"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()


def test_grades_and_steps_match_tathams_levels():
    rules = set()
    for level in LEVELS:
        for game in tathams(f"4d{level[0]}", 15) + tathams(f"6d{level[0]}", 10):
            result = graded(pavage.load(game))
            assert result.difficulty == level, game
            assert max(LEVELS.index(step["level"]) for step in result.steps) == LEVELS.index(level)
            laid = [tile for step in result.steps for tile in step["placed"]]
            assert as_cells(laid) == as_cells(result.tiles)
            rules |= {step["rule"] for step in result.steps}
    assert rules == RULES - {"assumption", "contradiction", "ambiguous"}


@pytest.mark.parametrize("level", [*LEVELS, "beyond"])
def test_examples_have_the_level_in_their_names(level):
    assert grade(Board(pavage.load(f"dominosa-{level}"))).difficulty == level


def test_an_assumption_shows_a_chain_that_stands_on_its_own():
    """Replays each assumption's steps, and finds every one of them forced."""
    spec = pavage.load("dominosa-beyond")
    numbers = spec["numbers"]
    left = {p.cells for p in Brute({"shape": spec.size}).placements()}

    def items(cells):
        return {*cells, tuple(sorted(str(numbers[r - 1][c - 1]) for r, c in cells))}

    every, shown = set().union(*map(items, left)), 0
    for step in pavage.explain(spec).steps:
        if step["rule"] == "assumption":
            first, *middle, last = step["steps"]
            assert first["placed"] == step["removed"] and last["rule"] == "contradiction"
            supposed = left - as_cells(first["removed"])
            for inner in middle:
                for tile in as_cells(inner["placed"]):
                    rivals = set().union(*(items(p) for p in supposed - {tile}))
                    assert items(tile) - rivals
                supposed -= as_cells(inner["removed"])
            assert set().union(*map(items, supposed)) < every
            shown += 1
        left -= as_cells(step["removed"])
    assert shown and len(left) == 28


def test_assumptions_nest_when_one_is_not_enough(monkeypatch):
    monkeypatch.setattr(Explainer, "_refutable", lambda self, placements: None)
    result = graded(pavage.load("dominosa-beyond"))
    assert any("steps" in inner for step in result.steps for inner in step.get("steps", ()))
    assert as_cells(t for step in result.steps for t in step["placed"]) == as_cells(result.tiles)


def test_the_one_impossible_placement_of_kellers_array():
    """The paper: every position occurs in some solution, except 1-2 at bc5."""
    result = pavage.explain("dominosa-many-solutions")
    removed = [tile for step in result.steps for tile in step["removed"]]
    assert as_cells(removed) == {frozenset(read_tile("bc5", SquareFrame((7, 8))))}
    assert "1-2 at bc5" in result.steps[0]["text"]
    assert (result.difficulty, result.steps[-1]["rule"]) == ("ambiguous", "ambiguous")


def test_names_in_sentences_are_read_back_as_the_same_tiles():
    result = graded(pavage.load(tathams("10dt", 1)[0]))
    for step in result.steps:
        name = step["text"].rstrip(".").split()[-1]
        assert {frozenset(read_tile(name, SquareFrame((11, 12))))} == as_cells(step["placed"])


def test_hints_lead_to_the_solution():
    spec, marks = pavage.load("dominosa-hard"), {"given": [], "forbid": []}
    while steps := (hint := pavage.explain(spec.replace(**marks), hint=True)).steps:
        assert len(steps) == 1 and hint.tiles is None
        marks["given"] += steps[0]["placed"]
        marks["forbid"] += [] if steps[0]["placed"] else steps[0]["removed"]
    assert as_cells(marks["given"]) == as_cells(pavage.solve(spec, backend="pysat").tiles)


def test_a_hint_names_a_wrong_tile(cli):
    text = "numbers: 6:25036412062664334141355121500420401113203366062244655535\ngiven: [h45, a67]"
    output = cli("explain", "-", "--hint", stdin=text).stdout
    assert "0-1 at h45 is wrong" in output and "a67" not in output


@pytest.mark.parametrize(
    ("keys", "name"),
    [
        ({"numbers": "001\n011", "tatami": True}, "`tatami`"),
        ({"numbers": "001\n011", "fault_free": True}, "`fault_free`"),
        ({"numbers": "001001\n011011"}, "`copies`"),
        ({"set": "double-2"}, "`numbers`"),
    ],
)
def test_other_rules_are_refused_by_name(keys, name):
    for call in (pavage.explain, lambda spec: pavage.solve(spec, backend="deduce")):
        with pytest.raises(pavage.Unsupported, match=name):
            call(keys)
    assert pavage.solve(keys).status in ("solved", "impossible")


def test_a_set_too_large_for_the_board():
    keys = {"set": "double-2", "numbers": "001\n011"}
    assert pavage.explain(keys).status == pavage.solve(keys, "deduce").status == "impossible"


def test_a_large_random_set_is_solved():
    tiling = [[(r, c), (r, c + 1)] for r in range(1, 82) for c in range(1, 83, 2)]
    result = pavage.solve({"numbers": dealt(tiling, (81, 82), Random(1))}, time_limit=60)
    assert (result.status, result.backend, result.unique) == ("solved", "deduce", False)


def test_the_methods_for_large_puzzles_agree_with_brute_force(monkeypatch):
    monkeypatch.setattr("pavage.dominosa.solving._EASY_SEARCH", 0)
    for keys, solutions in random_puzzles()[1::3]:
        position = Position(Board(pavage.Spec(keys)))
        found = [position.tiles[each].named() for each in two_solutions(position)]
        assert len(found) == min(len(solutions), 2), keys
        assert all(frozenset(map(frozenset, each)) in solutions for each in found)


def test_a_puzzle_too_large_for_assumptions_ends_with_a_search(monkeypatch):
    monkeypatch.setattr("pavage.dominosa.explaining._MOST_OPEN", 0)
    result = graded(pavage.load("dominosa-beyond"))
    assert (result.difficulty, result.steps[-1]["rule"]) == ("beyond", "search")
    assert as_cells(t for step in result.steps for t in step["placed"]) == as_cells(result.tiles)


def test_small_puzzles_leave_numba_alone():
    code = (
        "import sys, pavage; from pavage.dominosa.results import graded;"
        "from pavage.questions.solve import solve; spec = pavage.load('dominosa-hard');"
        "solve(spec, pavage.Run()); graded(spec); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_explain_on_a_plain_board(cli):
    assert "rank" in cli("explain", "two-by-four").stdout.lower()
    assert "no `numbers`" in cli("explain", "two-by-four", "--hint", status=2).stderr


def test_stepping_through_the_page(tmp_path, open_page):
    title = "<img src=x onerror=alert(1)> & </script>"
    pavage.explain(pavage.load("dominosa-beyond").replace(name=title), html=tmp_path / "p.html")
    page = open_page(tmp_path / "p.html")
    assert page.inner_text("h1") == title
    assert page.locator("rect.open").count() == 97 and not page.locator("li:visible").count()
    while not page.locator("rect.supposed").count():
        page.click("#next")
    assert page.inner_text("li[aria-current]").startswith("Suppose")
    page.keyboard.press("End")
    assert page.locator("rect.laid, rect.new").count() == 28
    assert not page.locator("rect.open, rect.supposed").count()
    page.click("#back")
    assert page.locator("rect.laid, rect.new").count() == 27
