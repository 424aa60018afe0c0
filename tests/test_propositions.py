"""`verify` says what it proved, and vouches for no saved word or file that says otherwise."""

import json
import math
import os
import shutil
import subprocess

import pytest

import pavage
from conftest import ROOT, program
from pavage import Run, Spec
from pavage.bundling.check import text_of
from pavage.kernel.numbers import _log
from pavage.kernel.problem_words import problem_in_words
from pavage.kernel.rules import read_problem
from pavage.questions.count.counting import count
from pavage.questions.solve import prove
from random_rules import random_problem

RELEASED = ROOT / "tests" / "released"
MOST_UPRIGHT = {"shape": "2x3", "objective": {"maximize": {"tiles": "vertical"}}}


def last_line(subject):
    return text_of(pavage.verify(subject)).splitlines()[-1]


def stated(subject, **options):
    ((_, (problem, proved)),) = pavage.verify(subject, **options).propositions
    return " ".join(problem), " ".join(proved)


def test_it_prints_the_problem_and_what_was_proved(cli, tmp_path):
    keys = {"shape": "3x5", "pieces": {"piece": "L-tetromino", "reflect": False}, "holes": ["a3"]}
    pavage.save_result(pavage.prove(keys | {"topology": "mobius"}), tmp_path / "r.json")
    said = cli("verify", "r.json").stdout
    assert "3×5 (rows × columns), without the cell [1, 1]." in said
    assert "right edge is glued to the left, with a twist" in said and "never mirrored" in said
    assert "Proved:\n  There is no solution.\n" in said and said.endswith("\nVerified.\n")
    cli("bundle", "r.json", "-o", "referee")
    assert said.partition("Labels")[0] in (tmp_path / "referee" / "README.md").read_text()
    assert cli("verify", "r.json", "--json").json["propositions"][0]["proved"] == [
        "There is no solution."
    ]


def test_only_checked_claims_are_stated():
    wrong = pavage.solve({"shape": "2x3"}).to_dict() | {"count": "4"}
    assert stated(wrong)[1] == "There is a solution: the one saved under `tiles`."


def test_problems_with_the_same_words_have_the_same_solutions():
    """Each spec is tried whole, and without each of its keys."""
    counts = {}
    for seed in range(40):
        keys = random_problem(seed)
        for key in (None, *keys.keys() - {"shape", "pieces", "regions"}):
            try:
                spec = Spec({name: value for name, value in keys.items() if name != key})
                found = count(spec, Run(threads=1)).count
            except pavage.BadInput:
                continue
            words = tuple(problem_in_words(read_problem(dict(spec))))
            assert counts.setdefault(words, found) == found, spec
    assert len(counts) > 100


def test_a_long_statement_is_cut_short_unless_it_is_asked_for(tmp_path):
    holes = [[row, row] for row in range(1, 15)]
    results = [pavage.solve({"shape": "60x60", "holes": [*holes, [60, n]]}) for n in (59, 60)]
    first, second = (stated(result)[0] for result in results)
    assert "--full" in first and first != second and len(first) < 3_000
    assert stated(results[0], full=True)[0].count("#") == 3_600 - 15 + 1
    pavage.batch({"sweep": {"rows": "1..6", "columns": "1..10"}}, tmp_path)
    assert "--full says what was proved of 10 more results" in text_of(pavage.verify(tmp_path))
    assert len(pavage.verify(tmp_path, full=True).propositions) == 60


@pytest.mark.parametrize("field", ["reason", "theorem", "conclusion"])
def test_a_false_sentence_never_ends_in_verified(field):
    for result in (pavage.prove("fault-free-6x6"), pavage.classify({"shape": "2xn"})):
        assert last_line(result) == "Verified."
        forged = result.to_dict() | {field: "Every board has a tiling."}
        assert "Verified." not in text_of(report := pavage.verify(forged))
        assert field in report.unvouched or report.claims[field] == "unverified"


def test_a_bundle_takes_only_a_true_theorem(tmp_path):
    saved = pavage.classify({"shape": "3xn"}).to_dict()
    with pytest.raises(pavage.CheckFailed, match="theorem"):
        pavage.bundle(saved | {"theorem": "Every 3×n board has a tiling."}, tmp_path / "false")
    assert text_of(pavage.bundle(saved, tmp_path / "true")).endswith("\nVerified.")
    assert "3×(2+2j)" in (tmp_path / "true" / "README.md").read_text()


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_the_reasons_of_each_release_are_recognised(release):
    assert last_line(RELEASED / release / "batch") == "Verified."


@pytest.fixture(params=["drat", "lrat"])
def unique(request, tmp_path):
    """A proof that nothing else is as good, saved and bundled."""
    result = pavage.prove(MOST_UPRIGHT, unique=True, certificate=request.param)
    pavage.save_result(result, tmp_path / "r.json")
    assert pavage.bundle(tmp_path / "r.json", tmp_path / "referee")
    return tmp_path


def is_unsatisfiable(formula):
    return subprocess.run([program("cadical"), "-q", formula], capture_output=True).returncode == 20


def test_the_exported_formula_of_a_proof_of_uniqueness_has_no_solution(unique):
    assert is_unsatisfiable(unique / "r.proof.cnf")
    assert (unique / "r.proof.cnf").read_text() == (unique / "referee/cnf/1.cnf").read_text()


@pytest.mark.parametrize("kind", ["drat", "lrat"])
def test_so_has_that_of_a_tiling_without_an_objective(kind, tmp_path):
    result = pavage.prove({"shape": "1x4"}, unique=True, certificate=kind)
    pavage.bundle(result, tmp_path)
    assert is_unsatisfiable(tmp_path / "cnf" / "1.cnf")


def test_a_changed_copy_is_noticed(unique):
    referee, other = unique / "referee", "p cnf 1 2\n1 0\n-1 0\n"
    assert last_line(referee) == last_line(unique / "r.json") == "Verified."
    (unique / "r.proof.cnf").write_text(other)
    assert pavage.verify(unique / "r.json").unvouched == {"r.proof.cnf"}
    readme = (referee / "README.md").read_text()
    edits = [("board is 2×3", "board is 8×8"), ("value is 3", "value is -3"), ("Proved", "So")]
    for edit in [*edits, ("\nLabels,", "\n  There are 7 solutions.\nLabels,")]:
        (referee / "README.md").write_text(readme.replace(*edit))
        for full in (False, True):
            assert pavage.verify(referee, full=full).unvouched == {"README.md"}
    (referee / "kernel" / "propositions.py").unlink()
    assert pavage.verify(referee).unvouched == {"README.md"}
    for name in ("1.cnf", "2.cnf", "1.drat"):
        shutil.copytree(referee, copy := unique / name)
        (copy / "cnf" / name).write_text(other)
        assert pavage.verify(copy).claims["copy"] == "failed"


def test_a_bundle_has_one_set_of_results(tmp_path):
    pavage.bundle(RELEASED / "format-2" / "batch", tmp_path)
    assert last_line(tmp_path) == "Verified." and not pavage.verify(tmp_path, full=True).unvouched
    false = {"spec": {"shape": "2x2"}, "status": "solved", "count": "7"}
    (tmp_path / "results.json").write_text(json.dumps(false))
    assert pavage.verify(tmp_path).claims["bundle"] == "failed"


def test_a_study_holds_no_stray_formula_or_results(tmp_path):
    pavage.batch({"sweep": {"size": "1..2"}}, tmp_path)
    (tmp_path / "proofs").mkdir(exist_ok=True)
    for name in ("proofs/1.cnf", "results.json"):
        (tmp_path / name).write_text("anything")
    assert pavage.verify(tmp_path).unvouched == {"1.cnf", "results.json"}


def test_a_refused_run_carries_no_sentence(tmp_path):
    pavage.compare("mutilated-chessboard", tmp_path, backends="auto,expand")
    file, refusal = tmp_path / "results.jsonl", '"status": "unsupported"'
    file.write_text(file.read_text().replace(refusal, f'{refusal}, "theorem": "It has a tiling."'))
    assert pavage.verify(tmp_path).unvouched == {"theorem"}


def test_a_split_states_its_total_and_needs_an_answer(tmp_path):
    shutil.copytree(RELEASED / "format-2" / "split-count", tmp_path, dirs_exist_ok=True)
    assert "The number of all solutions is 36." in stated(tmp_path)[1]
    (tmp_path / "results.json").write_text("anything")
    assert pavage.verify(tmp_path).unvouched == {"results.json"}
    saved = json.loads((tmp_path / "results.jsonl").read_text())
    bare = {"spec": saved["spec"], "status": "error", "cubes": saved["cubes"]}
    (tmp_path / "results.jsonl").write_text(json.dumps(bare))
    assert pavage.verify(tmp_path).status == "unverified"


def test_misleading_words_of_the_last_release_are_not_vouched_for():
    lines = (RELEASED / "format-2" / "theorems.jsonl").read_text().splitlines()
    saved = {each["spec"]["name"]: each for each in map(json.loads, lines)}
    assert last_line(saved["drawn"]) == "Verified."
    renamed = json.loads(json.dumps(saved["drawn"]).replace("piece-1", "2×2 squares"))
    for misleading in (saved["plane"], renamed):
        report = pavage.verify(misleading)
        assert report.ok and report.unvouched == {"theorem"}


def test_marks_are_not_taken_for_the_ends_of_rows():
    def words(drawing):
        piece = {"piece": drawing, "marks": True, "name": "p", "rotate": False, "reflect": False}
        return problem_in_words(read_problem(dict(Spec(shape="2x3", pieces=piece))))

    assert words("A/B") != words("A\nB")


def test_the_logarithms_in_whole_numbers_are_those_of_saved_proofs():
    for value in (*range(1, 3_000), 8_709_120, 10**400 + 7):
        assert _log(value) == math.floor(64 * math.log(value))


def test_the_checker_works_on_32_bit_python(tmp_path):
    results = [
        prove(Spec(random_problem(seed)), Run(threads=1, unique=True, certificate=kind))
        for seed, kind in enumerate([None, "drat", "frontier", "duals"] * 8)
    ]
    results += [count(Spec(random_problem(seed)), Run(threads=1)) for seed in range(20)]
    results += [
        pavage.prove("mutilated-chessboard", certificate="lrat"),
        pavage.prove("pentomino-diamond", certificate="tree"),
        pavage.prove({"shape": "2x3", "constraints": [{"terms": [{"covered": "a1"}], "min": 1}]}),
        pavage.classify({"pieces": "L-tromino"}),
        pavage.sequence({"shape": "4xn"}, terms=40),
    ]
    (tmp_path / "all.jsonl").write_text("".join(f"{result.to_json()}\n" for result in results))
    referee = tmp_path / "referee"
    assert pavage.bundle(tmp_path / "all.jsonl", referee)
    folders = [*RELEASED.glob("*/batch"), *RELEASED.glob("*/split-*")]
    # Debian's 32-bit NumPy 1.24 divides wrongly when it uses these instructions.
    settings = os.environ | {"NPY_DISABLE_CPU_FEATURES": "AVX2 AVX512F AVX512_SKX"}
    done = subprocess.run(
        [program("python3-32"), referee / "check.py", referee, *folders],
        capture_output=True,
        text=True,
        env=settings,
    )
    assert done.returncode == 0, done.stderr + done.stdout[-2_000:]
    assert done.stdout.count("\nVerified.") == 1 + len(folders)
