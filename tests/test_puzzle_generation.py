"""Generated puzzles: unique by another solver, of the level asked, and the same for one seed."""

import json
import re
from itertools import islice

import pytest

import pavage
from pavage.dominosa.generating import puzzles
from pavage.dominosa.position import PARITY, Position
from pavage.geometry import Board
from pavage.jit import Loop
from pavage.spec.files import problems_in
from pavage.spec.source import Source


def unique_by_sat(spec):
    return pavage.solve(spec, backend="pysat").unique


@pytest.mark.parametrize("level", ["trivial", "basic", "hard", "extreme"])
def test_puzzles_are_unique_and_of_their_level(level):
    made = pavage.generate(set="double-7", difficulty=level, number=4, seed=3)
    assert len({str(puzzle.numbers) for puzzle in made}) == 4
    for puzzle in made:
        assert unique_by_sat(puzzle.spec)
        levels = {step["level"] for step in puzzle.steps}
        assert level in levels and puzzle.difficulty == level and "beyond" not in levels
        if level in ("hard", "extreme"):
            position = Position(Board(puzzle.spec))
            position.deduce(PARITY)
            assert not position.laid


@pytest.mark.parametrize(
    "board",
    [
        {"shape": "6x6", "holes": "a1 a2 c3 d3 f5 f6"},
        {"shape": "5x6", "topology": "klein"},
        {"shape": "5x4", "set": {"double": 4, "from": 1}},
    ],
)
def test_puzzles_for_a_board_can_be_read_back(cli, board):
    output = cli("generate", "-", "--number", 2, "--seed", 1, stdin=json.dumps(board)).stdout
    specs, wanted = list(problems_in(Source("made", output))), pavage.Spec(board)
    assert len(specs) == 2
    for spec in specs:
        assert (spec.free == wanted.free).all() and spec.topology == wanted.topology
        assert unique_by_sat(spec) and pavage.explain(spec).difficulty == "basic"


def test_plain_python_and_compiled_code_make_the_same_puzzles(monkeypatch):
    board = Board(pavage.Spec(set="double-5"))
    tiling = pavage.solve({"shape": "6x7"}).solution.tiles.cells
    made = []
    for form in ("python", "compiled"):
        monkeypatch.setattr(Loop, "for_work", lambda self, _, form=form: getattr(self, form))
        made.append([each.tolist() for each in islice(puzzles(board, tiling, "extreme", 5, 2), 2)])
    assert made[0] == made[1]


def test_the_seed_fixes_ids_results_and_sheet(cli, tmp_path):
    options = ("generate", "--set", "double-6", "--difficulty", "trivial")
    ids = cli(*options, "--seed", 1, "--number", 7, "--format", "tatham", "--sheet", "s.pdf")
    assert re.fullmatch(r"(6:[0-6]{56}\n){7}", ids.stdout)
    lines = cli(*options, "--seed", 1, "--number", 2, "--json").stdout.splitlines()
    results = list(map(json.loads, lines))
    assert [result["numbers"] for result in results] == [
        pavage.load(game)["numbers"] for game in ids.stdout.split()[:2]
    ]
    assert cli(*options, "--seed", 2, "--json").json["numbers"] != results[0]["numbers"]
    # Six puzzles to a page, then the solutions on a page of their own.
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "s.pdf").read_bytes())) == 3


def test_running_out_of_puzzles_or_time_is_no_answer(cli):
    done = cli("generate", "--set", 0, "--difficulty", "trivial", "--number", 2, status=3)
    assert "made 1 of 2" in done.stderr and "0 0" in done.stdout
    *made, last = pavage.generate(set="double-3", difficulty="basic", number=10**5, time_limit=0.3)
    assert (last.status, last.reason) == ("unknown", "time limit reached")
    assert all(puzzle.unique and not puzzle.reason for puzzle in made)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"difficulty": "hrad"}, "did you mean `hard`"),
        ({"number": 0}, "too small"),
        ({"set": "double-500"}, "go up to"),
        ({"sheet": "sheet.png"}, r"\.pdf"),
        ({"spec": {"shape": "8x8"}}, "the board has 64"),
        ({"spec": {"shape": "7x8", "fault_free": True}}, "`fault_free`"),
        ({"spec": {"set": "double-1", "numbers": "0??\n???"}}, "`numbers`"),
        ({"spec": {"shape": "2x4", "holes": "a1 c1"}}, "cannot cover"),
    ],
)
def test_bad_requests(settings, message):
    with pytest.raises(pavage.BadInput, match=message):
        pavage.generate(**settings)


def test_ids_are_refused_for_boards_that_they_cannot_hold(cli):
    done = cli("generate", "dominosa-with-holes", "--format", "tatham", status=2)
    assert "--format spec" in done.stderr
