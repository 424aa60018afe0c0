"""Clause proofs in LRAT: the checker against the definition, and the files that hold them."""

import gzip
import json
import pickle
import random
import shutil
import subprocess
import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest

import pavage
from pavage import CheckFailed, Run, Spec
from pavage.backends.certifiers import clause_certificates
from pavage.backends.certifiers.hints import lrat as hints
from pavage.encoders import drat_files
from pavage.geometry import Board
from pavage.kernel.certificates import lrat
from pavage.kernel.claims import claims_of
from pavage.questions.solve import prove
from pavage.results.checking import check_certificate, plain_formula

SMALL = {"shape": "4x4", "holes": [[1, 1], [4, 4]]}
MUTILATED = {"shape": "6x6", "holes": [[1, 1], [6, 6]]}
# CaDiCaL's proof of this is some megabytes of text, and comes in about a second.
LARGE = {"shape": "9x15", "pieces": "Y-pentomino", "name": "large"}


def proved(keys, backend="auto", kind="lrat"):
    return prove(Spec(keys), Run(backend, certificate=kind))


def steps_of(result):
    text = gzip.decompress(Path(result.certificate["file"]).read_bytes()).decode()
    return [list(map(int, line.split())) for line in text.splitlines() if "d" not in line]


def accepts(keys, text):
    proof = b64encode(gzip.compress(text.encode())).decode()
    try:
        check_certificate(Board(Spec(keys)), {"kind": "lrat", "encoding": 1, "proof": proof})
    except CheckFailed:
        return False
    return True


def naively_accepts(clauses, steps):
    clauses = dict(enumerate(clauses, 1))
    for number, *rest in steps:
        lemma, used = rest[: rest.index(0)], rest[rest.index(0) + 1 : -1]
        if number != len(clauses) + 1 or not used or not set(used) <= clauses.keys():
            return False
        false, conflict = set(lemma), False
        for hint in used:
            left = [literal for literal in clauses[hint] if literal not in false]
            if len(left) > 1 or any(-literal in false for literal in left):
                return False
            false, conflict = false | {-literal for literal in left}, not left
        if not conflict:
            return False
        clauses[number] = lemma
    return [] in clauses.values()


@pytest.mark.parametrize("bytes_at_once", [50, 2**16])
def test_corrupted_proofs_get_the_naive_checkers_verdict(bytes_at_once, monkeypatch):
    monkeypatch.setattr(lrat, "_BYTES_AT_ONCE", bytes_at_once)
    proof, chance, seen = steps_of(proved(SMALL)), random.Random(1), set()
    clauses = [c for chunk in plain_formula(Board(Spec(SMALL))).cnf.chunks() for c in chunk]
    for _ in range(150):
        steps = [list(step) for step in proof]
        step = chance.choice(steps)
        at = chance.choice([at for at, number in enumerate(step) if number][1:])
        stray = chance.choice([-step[at], chance.randint(1, 20), step[0], step[0] - 1])
        if stray not in step[1:] and -stray not in step[1:at]:
            step[at : at + 1] = chance.choice([[], [stray], [step[at], stray]])
        seen.add(verdict := naively_accepts(clauses, steps))
        assert accepts(SMALL, "".join(" ".join(map(str, s)) + "\n" for s in steps)) == verdict
    assert seen == {True, False}


@pytest.mark.parametrize(
    "text",
    ["", "x", "{n} 0 0", "{n} 0 {n} 0", "{n} 0 -1 0", "{n} 0 1", "{n} 1 0 0 0 0", "1e9 0 1 0"],
)
def test_text_that_is_no_proof(text):
    assert not accepts(SMALL, text.format(n=len(plain_formula(Board(Spec(SMALL))).cnf) + 1))


def test_a_tautology_is_no_unit():
    """The middle domino of 1×4 cannot be laid. "It is or it is not" must not say that it is."""
    clauses = [c for chunk in plain_formula(Board(Spec(shape="1x4"))).cnf.chunks() for c in chunk]
    hints = f"{clauses.index([1]) + 1} {clauses.index([-1, -2]) + 1}"
    either = len(clauses) + 1
    assert not accepts(
        {"shape": "1x4"}, f"{either} 2 -2 0 {hints} 0\n{either + 1} 0 {either} {hints} 0"
    )


@pytest.mark.parametrize("solver", ["cadical195", "cadical153", "glucose4", "lingeling"])
def test_hints_are_found_in_parts_for_each_solvers_proof(solver, monkeypatch):
    monkeypatch.setattr(hints, "_RECORD_CELLS", 64)
    monkeypatch.setattr(hints, "_TEXT_BYTES", 64)
    monkeypatch.setattr(drat_files, "BYTES_AT_ONCE", 200)
    result = proved(MUTILATED, f"pysat:{solver}")
    clauses = [c for chunk in plain_formula(result.board).cnf.chunks() for c in chunk]
    assert result.certificate["kind"] == "lrat" and naively_accepts(clauses, steps_of(result))


def test_a_wrong_step_gets_no_hints():
    cnf, written = plain_formula(Board(Spec(shape="4x4"))).cnf, BytesIO()
    for proof in ([0], [1, 0, -1, 0], [2_000_000_000, 0, 0]):
        assert not hints.write_lrat(cnf, [np.array(proof)], written.write)


@pytest.mark.parametrize("keys", [{"shape": "1x1"}, {"shape": "3x3", "cover": "most"}])
def test_trivial_proofs_and_optima(keys):
    result = proved(keys)
    assert result.certificate["kind"] == "lrat" and pavage.verify(result)


@pytest.fixture(scope="module")
def large():
    return pavage.prove(LARGE, certificate="drat")


def test_a_large_proof_is_saved_beside_its_result(large, tmp_path):
    files = pavage.save_result(large, path := tmp_path / "a.json")
    assert [file.name for file in files] == ["a.proof.cnf", "a.proof.lrat.gz"]
    assert path.stat().st_size < 1_000 and pavage.verify(path)
    loaded = pavage.load_result(path)
    files[1].write_bytes(files[1].read_bytes()[:-2_000])
    assert pavage.verify(path).status == "failed"
    files[1].unlink()
    assert pavage.verify(path).status == "unverified"
    pavage.save_result(loaded, path)  # it took its own copy
    assert pavage.verify(path) and {file.name for file in tmp_path.iterdir()} == {
        *(file.name for file in files),
        "a.json",
    }


def test_json_alone_and_a_pickle_hold_the_whole_proof():
    result = proved(MUTILATED)
    copy, saved = pickle.loads(pickle.dumps(result.certificate)), result.to_dict()
    temporary = Path(result.certificate["file"])
    del result
    assert not temporary.exists()
    assert check_certificate(Board(Spec(MUTILATED)), copy) and pavage.verify(saved)


def test_a_result_cannot_name_a_file_outside_its_folder(tmp_path):
    pavage.save_result(proved(SMALL), tmp_path / "a.json")
    saved, inner = json.loads((tmp_path / "a.json").read_text()), tmp_path / "inner"
    inner.mkdir()
    for name in ("../a.proof.lrat.gz", str(tmp_path / "a.proof.lrat.gz"), ".", 7, "\0"):
        saved["certificate"]["file"] = name
        (inner / "b.json").write_text(json.dumps(saved))
        assert pavage.verify(inner / "b.json").status == ("failed" if name == 7 else "unverified")


def test_an_earlier_result_keeps_its_proof_or_takes_it_along(tmp_path):
    path = tmp_path / "a.json"
    pavage.save_result(proved(MUTILATED), path)
    pavage.save_result(pavage.solve(MUTILATED, "pysat"), path)  # which has no proof
    names = {"a.json", "a.old.json", "a.old.proof.lrat.gz"}
    assert {file.name for file in tmp_path.iterdir()} == names
    assert pavage.verify(tmp_path / "a.old.json")
    pavage.save_result(proved(SMALL), path)
    pavage.save_result(pavage.prove("fault-free-6x6"), path)
    assert {file.name for file in tmp_path.iterdir()} == names


def checks_itself(bundle):
    return (
        subprocess.run([sys.executable, bundle / "check.py"], capture_output=True).returncode == 0
    )


def test_a_bundle_takes_the_file_with_it(tmp_path):
    pavage.save_result(proved(MUTILATED), tmp_path / "a.json")
    assert pavage.bundle(tmp_path / "a.json", tmp_path / "out")
    (tmp_path / "a.proof.lrat.gz").unlink()
    assert checks_itself(tmp_path / "out")


def test_a_batch_saves_the_file_and_proves_again_if_it_is_lost(tmp_path):
    def run():
        return pavage.batch([LARGE], tmp_path / "out", backend="cmd:cadical {cnf} {proof}", jobs=1)

    if not shutil.which("cadical"):
        pytest.skip("cadical is not installed")
    proof = tmp_path / "out" / "proofs" / "1.lrat.gz"
    assert pavage.verify(run()[0]) and proof.with_name("1.cnf").exists()
    assert pavage.bundle(tmp_path / "out", tmp_path / "bundle") and checks_itself(
        tmp_path / "bundle"
    )
    proof.unlink()
    assert pavage.verify(tmp_path / "out").status == "unverified"
    assert pavage.verify(run())


def test_a_large_proof_inside_an_older_result_is_checked_by_hints(monkeypatch):
    monkeypatch.setattr(clause_certificates, "_LARGE_TEXT", 0)
    saved = proved(MUTILATED, kind="drat").to_dict()
    hinted = clause_certificates.with_hints(saved)
    assert hinted["certificate"]["kind"] == "lrat" and claims_of(hinted)[0].verdict == "checked"
    for change in ({"cnf": "p cnf 1 1\n0\n"}, {"proof": "1 0\n0\n"}, {"proof": "x"}):
        forged = saved | {"certificate": saved["certificate"] | change}
        assert clause_certificates.with_hints(forged) is forged
