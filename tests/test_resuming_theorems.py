"""`verdict`, `classify --out` and `--using`, and what `verify` says of boards with holes."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from dataclasses import replace
from itertools import combinations, product

import pytest

import pavage
from conftest import ROOT
from pavage import BadInput, Result, Spec
from pavage.backends.base import Run
from pavage.questions.classify.notes import Notes
from pavage.runner.answers import AnswerFolder
from pavage.runner.folder import Folder
from pavage.runner.theorems import notes_in

DEFICIENT = {"shape": "nxn", "pieces": "L-tromino", "holes": {"anywhere": 1}}
OPPOSITE = {"shape": "mxn", "holes": [[1, 1], [-1, -1]]}
ONE_SIDED = {"pieces": [{"piece": "L-pentomino", "reflect": False}]}


def command(*arguments):
    return [sys.executable, "-m", "pavage", *map(str, arguments)]


def run(*arguments):
    done = subprocess.run(command(*arguments), capture_output=True, text=True, check=False)
    assert "Traceback" not in done.stderr
    return done


def has_tiling(cells, forms):
    """By brute force. Each form starts at its least cell."""
    if not cells:
        return True
    row, column = min(cells)
    tiles = ({(row + down, column + across) for down, across in form} for form in forms)
    return any(tile <= cells and has_tiling(cells - tile, forms) for tile in tiles)


DOMINO = [[(0, 0), (0, 1)], [(0, 0), (1, 0)]]
TROMINO = [
    [(0, 0), *rest]
    for rest in ([(0, 1), (1, 0)], [(0, 1), (1, 1)], [(1, 0), (1, 1)], [(1, -1), (1, 0)])
]


def cells_of(rows, columns):
    return set(product(range(1, rows + 1), range(1, columns + 1)))


@pytest.fixture(scope="module")
def deficient(tmp_path_factory):
    folder = tmp_path_factory.mktemp("theorem") / "deficient"
    return pavage.classify(DEFICIENT, out=folder), folder


@pytest.fixture(scope="module")
def opposite():
    return pavage.classify(OPPOSITE)


def test_verdicts_agree_with_brute_force(deficient, opposite):
    reloaded = Result.from_dict(deficient[0].to_dict())
    for side in range(1, 6):
        for hole in (cells := cells_of(side, side)):
            truth = "solved" if has_tiling(cells - {hole}, TROMINO) else "impossible"
            assert reloaded.verdict(shape=f"{side}x{side}", holes=[hole]) == truth
    for size in product(range(1, 6), repeat=2):
        truth = has_tiling(cells_of(*size) - {(1, 1), size}, DOMINO)
        assert (opposite.verdict(size) == "solved") == truth
        assert opposite.verdict(size, [(-1, -1), (1, 1)]) == opposite.verdict(size)


def test_a_verdict_reads_any_size_and_spelling(deficient):
    verdict = deficient[0].verdict
    assert verdict("1000000000x1000000000", [[-3, 4]]) == "solved"
    assert verdict([3 * 10**20] * 2, [[1, 1]]) == "impossible"
    assert verdict("5 × 5", "a1") == verdict((5, 5), {(3, 3)}) == "solved"
    assert verdict("5x5", ["b1"]) == "impossible"


@pytest.mark.parametrize(
    ("shape", "holes", "message"),
    [
        ("5x6", [[1, 1]], "about nxn, from 1x1 on, and not about 5x6"),
        ("5x5x5", [[1, 1, 1]], "not about 5x5x5"),
        ("nxn", [[1, 1]], "name one board"),
        ("5x5", None, "with 1 hole, and not 0"),
        ("5x5", [[1, 1], [-5, 1]], "named twice"),
        ("5x5", [[6, 1]], "off the 5x5 board"),
        ("5x5", [3, 4], "for one hole write"),
    ],
)
def test_a_verdict_refuses_other_boards(deficient, shape, holes, message):
    with pytest.raises(BadInput, match=message):
        deficient[0].verdict(shape, holes)


def test_a_verdict_needs_the_theorems_own_holes(opposite):
    with pytest.raises(BadInput, match=r"lacks just \[1, 1\] and \[4, 5\]"):
        opposite.verdict("4x5", [[1, 1]])
    with pytest.raises(BadInput, match="no theorem"):
        pavage.solve({"shape": "2x2"}).verdict("2x2")


def test_the_command_checks_the_family_that_it_answers_from(deficient, tmp_path):
    result, folder = deficient
    done = run("verdict", folder, "--shape", "5x5", "--holes", "2,1", "--json")
    assert (done.returncode, json.loads(done.stdout)["status"]) == (0, "impossible")
    forged = result.to_dict()
    for family in forged["families"]:
        family["status"] = "solved"
    (file := tmp_path / "forged.json").write_text(json.dumps(forged))
    done = run("verdict", file, "--shape", "5x5", "--holes", "[[2, 1]]")
    assert (done.returncode, done.stdout) == (1, "")


def test_the_printed_boards_have_the_printed_verdicts(deficient):
    ((_, (problem, proved)),) = pavage.verify(deficient[1], full=True).propositions
    assert problem[0].endswith("n×n (rows × columns), without any one cell.")
    assert "n ≥ 1, with the same value" in problem[1]
    seen = {}
    for sentence in (each for each in proved if " on these boards" in each):
        for board in sentence.removesuffix(".").split(": ")[1].split("; "):
            text = re.sub(r"(\d)([a-z])", r"\1*\2", board.replace("×", ",").replace("without", ","))
            letters, code = sorted(set(re.findall("[a-z]", text))), compile(text, "", "eval")
            for values in product(range(5), repeat=len(letters)):
                if sum(values) > 6:  # the board is larger than 5×5
                    continue
                rows, columns, hole = eval(code, dict(zip(letters, values, strict=True)))
                if rows == columns <= 5:
                    seen[rows, tuple(hole)] = sentence.startswith("There is a solution")
    assert {(5, cell) for cell in cells_of(5, 5)} <= seen.keys()
    for (side, hole), is_solved in seen.items():
        assert is_solved == has_tiling(cells_of(side, side) - {hole}, TROMINO)


def test_verify_states_corner_holes(opposite):
    assert "without the cells [1, 1], [m, n]," in pavage.verify(opposite).statement()[1]


def test_a_finished_folder_answers_and_is_not_for_another_problem(deficient, tmp_path):
    result, folder = deficient
    again = pavage.classify(DEFICIENT | {"name": "other"}, out=folder, time_limit=0.001)
    assert (again.status, again.families) == ("classified", result.families)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(BadInput, match="another problem"):
        pavage.classify(OPPOSITE, out=folder)
    assert before == {file: file.read_bytes() for file in folder.iterdir()}


def test_a_damaged_folder_is_mended(tmp_path):
    spec, folder = {"shape": "3xn", "fault_free": False}, tmp_path / "out"
    first = pavage.classify(spec, out=folder)
    for name in ("notes.jsonl", "results.jsonl"):
        text = (folder / name).read_text()
        (folder / name).write_text(text.replace('"impossible"', '"solved"') + '[]\n{"fact": {}}\n{')
    assert pavage.classify(spec, out=folder).theorem == first.theorem
    assert pavage.verify(folder)


def test_a_false_theorem_under_a_good_seal_is_not_returned(tmp_path):
    true = pavage.classify({"shape": "3xn"}, out=tmp_path).to_dict()
    false = json.loads(json.dumps(true).replace('"impossible"', '"solved"'))
    folder = Folder(tmp_path)
    AnswerFolder(folder, folder.record()["study"]).save_result(Result.from_dict(false))
    assert pavage.classify({"shape": "3xn"}, out=tmp_path).verdict(shape="3x3") == "impossible"


def test_a_folder_that_has_lost_its_notes_keeps_its_theorem(tmp_path):
    spec = {"shape": "3xn"}
    whole = pavage.classify(spec, out=tmp_path)
    known, left = whole.families
    open_family = {key: left[key] for key in ("rows", "columns")} | {"status": "unknown"}
    partial = replace(whole, status="partial", families=[known, open_family])
    folder = Folder(tmp_path)
    AnswerFolder(folder, folder.record()["study"]).save_result(partial)
    (tmp_path / "notes.jsonl").unlink()
    for _ in range(2):
        assert notes_in(tmp_path, Run()).facts == [known]


def test_notes_skip_what_failed_and_retry_once_what_was_cut_short():
    def cut_short():
        raise KeyboardInterrupt

    kept, run = [], pavage.Run()
    for _ in range(2):
        notes = Notes(run, list(kept), kept.append)
        notes.attempt(("failed", 1), lambda: None)
        assert notes.attempt(("found", 1), lambda: "tiling") == "tiling"
        with pytest.raises(KeyboardInterrupt):
            notes.attempt(("long", 1), cut_short)
    notes = Notes(run, list(kept), kept.append)
    assert notes.attempt(("failed", 1), cut_short) is notes.attempt(("long", 1), cut_short) is None


def notes_of(folder):
    file = folder / "notes.jsonl"
    return list(map(json.loads, file.read_text().split("\n")[:-1])) if file.exists() else []


@pytest.mark.slow
def test_a_killed_run_loses_nothing_and_repeats_no_failure(tmp_path):
    folder, spec = tmp_path / "out", tmp_path / "spec.json"
    spec.write_text(json.dumps(ONE_SIDED))
    arguments = command("classify", spec, "--out", folder)
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(n.get("in_vain") for n in notes_of(folder)):
            time.sleep(0.05)
        os.kill(process.pid, signal.SIGKILL)
    time.sleep(0.3)
    earlier = notes_of(folder)
    result = pavage.classify(spec, out=folder, time_limit=4)
    failed = {note["ended"] for note in earlier if note.get("in_vain")}
    later = notes_of(folder)[len(earlier) :]
    assert failed and later and failed.isdisjoint(note.get("begun") for note in later)
    for fact in (note["fact"] for note in earlier if "fact" in note):
        assert result.verdict((fact["rows"][0], fact["columns"][0])) == fact["status"]
    assert pavage.verify(folder)


def saved(result, path):
    pavage.save_result(result, path)
    return path


def test_a_turned_tiling_is_taken_in(tmp_path, caplog):
    tiling = saved(pavage.solve(ONE_SIDED | {"shape": "4x5"}), tmp_path / "4x5.json")
    drawn = {"piece": "####\n#...", "name": "mine", "reflect": False}
    result = pavage.classify({"shape": "5x2n", "pieces": [drawn]}, using=tiling)
    assert "took a tiling for 5×4" in caplog.text
    assert result.verdict("5x4") == "solved" and pavage.verify(result)


def test_what_is_left_is_told(tmp_path, caplog):
    good = pavage.prove({"shape": "6x6", "fault_free": True}).to_dict()
    false = good | {"spec": good["spec"] | {"shape": "8x6"}}
    others = [
        {"shape": "6x8"},
        {"shape": "6x6", "pieces": "2x3", "fault_free": True},
        {"shape": "5x8", "fault_free": True},
    ]
    lines = [good, false, *(pavage.solve(spec).to_dict() for spec in others)]
    (file := tmp_path / "all.jsonl").write_text("\n".join(map(json.dumps, lines)) + '\n{"spec')
    result = pavage.classify({"shape": "6xn", "fault_free": True}, using=[file])
    for said in (
        "took a proof for 6×6",
        ":2: not confirmed by the check",
        ":3: about other rules",
        ":4: about other pieces",
        ":5: about a size or holes",
        ":6: damaged",
    ):
        assert said in caplog.text
    assert result.verdict("6x8") == "solved" and pavage.verify(result)
    with pytest.raises(BadInput, match="neither"):
        pavage.classify(OPPOSITE, using=tmp_path / "missing.json")


def test_another_theorem_is_taken_in(tmp_path, caplog, opposite):
    file = saved(opposite, tmp_path / "opposite.json")
    result = pavage.classify(OPPOSITE | {"shape": "(n+1)x2n"}, using=file)
    assert "from the theorem in opposite.json" in caplog.text and "left" not in caplog.text
    assert pavage.verify(result)
    for n in range(1, 9):
        assert result.verdict((n + 1, 2 * n)) == opposite.verdict((n + 1, 2 * n))


@pytest.mark.slow
def test_a_proof_in_cubes_is_taken_in(tmp_path, caplog):
    board = {"shape": "5x5", "pieces": "L-tromino", "holes": [[1, 2]]}
    assert pavage.prove(board, out=tmp_path / "cubes", cubes=3).cubes
    spec = board | {"holes": {"anywhere": 1}}
    pavage.classify(spec, using=tmp_path / "cubes", out=tmp_path / "out")
    assert "took a proof for 5×5 without [1, 2]" in caplog.text
    fact = next(note["fact"] for note in notes_of(tmp_path / "out") if "fact" in note)
    theorem = {"spec": dict(Spec(spec)), "status": "partial"}
    rest = {"rows": [5, 0], "columns": [5, 0], "status": "unknown"}
    assert fact["certificate"]["kind"] == "cubes"
    assert pavage.verify(theorem | {"families": [fact, rest]})
    fact["certificate"]["lines"].pop()
    assert pavage.verify(theorem | {"families": [fact, rest]}).status == "failed"


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("n x (n + 1)", "nx(n+1)"),
        ("nxn+1", "nx(n+1)"),
        ("N×N", "nxn"),
        ("3x2(n+1)", "3x(2n+2)"),
        ("3x(2*n − 1)", "3x(2n-1)"),
        (["m", "n", "k"], "mxnxk"),
        ([4, "n+1"], "4x(n+1)"),
    ],
)
def test_sides_as_users_type_them(typed, written):
    spec = Spec(shape=typed, holes=[[-1] * (written.count("x") + 1)])
    assert spec["shape"] == written and dict(Spec(dict(spec))) == dict(spec)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"shape": "nx(m+n)"}, "cannot be a side"),
        ({"shape": "nx(n^2)"}, "a multiple of one letter"),
        ({"shape": "nx(n+1000000)"}, "too large"),
        ({"shape": "nxn", "holes": [["n", "n"]]}, "count back from the far edge"),
        ({"shape": "8xn", "holes": [[9, 1]]}, "off the 8xn board"),
        ({"shape": "nxn", "holes": {"anywhere": 0}}, "leave out `holes`"),
        ({"shape": "nxn", "holes": "anywhere"}, "anywhere: 1"),
        ({"shape": "1x1", "holes": {"anywhere": 2}}, "no room"),
    ],
)
def test_sides_and_holes_that_are_refused(keys, message):
    with pytest.raises(BadInput, match=message):
        Spec(keys)


@pytest.mark.slow
def test_a_census_of_shapes_with_holes(tmp_path):
    holes = [{"anywhere": 2}, [[1, 1], [-1, -1]]]
    batch = pavage.batch(
        {"shape": "2xn", "sweep": {"holes": holes}}, task="classify", out=tmp_path / "out"
    )
    assert len(batch.census.rows) == 2 and pavage.verify(tmp_path / "out")
    lines = (tmp_path / "out" / "results.jsonl").read_text().splitlines()
    theorem = Result.from_dict(next(s for s in map(json.loads, lines) if s["job"] == 1))
    for pair in combinations(cells := cells_of(2, 5), 2):
        assert (theorem.verdict("2x5", pair) == "solved") == has_tiling(cells - set(pair), DOMINO)


def test_a_theorem_of_the_last_release_gives_verdicts():
    lines = (ROOT / "tests/released/format-2/theorems.jsonl").read_text().splitlines()
    theorems = [Result.from_dict(each) for each in map(json.loads, lines) if "families" in each]
    for theorem in theorems:
        spec = theorem.spec.member(*(least + 3 for least in theorem.spec.least_values))
        assert theorem.verdict(spec.size) in (pavage.solve(spec).status, "unknown")
    assert theorems


def test_lean_refuses_a_pocket_that_was_taken_in(tmp_path):
    pavage.classify({"shape": "1x(n+1)", "pieces": "L-tromino"}, out=tmp_path / "row")
    pavage.classify(
        {"shape": "1xn", "pieces": "L-tromino"}, using=tmp_path / "row", out=tmp_path / "all"
    )
    with pytest.raises(pavage.Unsupported, match="rests on a pocket"):
        pavage.bundle(tmp_path / "all", out=tmp_path / "bundle", lean=True)
