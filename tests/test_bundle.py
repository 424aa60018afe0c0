"""A bundle stands alone: Python and NumPy check it."""

import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pavage
from conftest import ROOT, program
from pavage.bundling.reading import PARTS, kernel_files, reading_table

RELEASED = ROOT / "tests" / "released" / "format-1" / "batch"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("referee") / "a bundle"
    assert pavage.bundle(RELEASED, out)
    return out


@pytest.fixture(scope="module")
def check(folder, tmp_path_factory):
    """Runs check.py where NumPy is the only package."""
    packages = tmp_path_factory.mktemp("packages")
    for part in Path(np.__file__).parent.parent.glob("numpy*"):
        (packages / part.name).symlink_to(part)

    def run(*paths):
        command = [sys.executable, "-S", folder / "check.py", *paths]
        settings = {"PYTHONPATH": str(packages), "OPENBLAS_NUM_THREADS": "1"}
        return subprocess.run(command, capture_output=True, text=True, cwd=packages, env=settings)

    return run


def test_it_checks_every_kind_of_certificate_with_numpy_alone(check):
    done = check()
    assert (done.returncode, done.stderr) == (0, "")
    assert "17 results: 17 checked" in done.stdout and "bound on singles" in done.stdout


@pytest.mark.parametrize(
    ("status", "fields"),
    [(0, {"count": "36"}), (1, {"count": "7"}), (2, {"status": "?"}), (3, {"status": "unknown"})],
)
def test_it_checks_any_other_result(check, tmp_path, status, fields):
    saved = {"spec": {"shape": "4x4"}, "status": "solved"} | fields
    (tmp_path / "other.json").write_text(json.dumps(saved))
    assert check(tmp_path / "other.json").returncode == status


def test_verify_takes_the_bundle_itself(tmp_path):
    pavage.bundle(pavage.prove("mutilated-chessboard"), tmp_path / "out")
    assert pavage.verify(tmp_path / "out").claims == {"impossibility": "checked"}


def test_each_formula_has_its_proof_and_a_full_legend(folder):
    lines = (RELEASED / "results.jsonl").read_text().splitlines()
    formulas = sorted((folder / "cnf").glob("*.cnf"))
    assert len(formulas) == 4
    for path in formulas:
        certificate = json.loads(lines[int(path.stem) - 1])["certificate"]
        assert path.read_text() == certificate["cnf"]
        assert path.with_suffix(".drat").read_text() == certificate["proof"]
        explained = []
        for line in path.with_suffix(".legend.txt").read_text().splitlines():
            first, _, last = line.split("\t")[0].partition("-")
            explained += range(int(first), int(last or first) + 1)
        assert sorted(explained) == list(range(1, int(certificate["cnf"].split()[2]) + 1))
    outside = subprocess.run([program("cadical"), "-q", formulas[0]], capture_output=True)
    assert outside.stdout == b"s UNSATISFIABLE\n"


def test_the_page_cites_the_kernel_that_is_there(folder):
    files = sorted(map(str, (folder / "kernel").rglob("*.py")))
    digest = hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
    page = (folder / "README.md").read_text()
    assert digest in page and "### `tutte`" in page


def test_the_reading_list_has_each_file_once_and_the_manual_agrees(folder):
    listed = [f"{name}.py" for files in PARTS.values() for name in files.split()]
    assert sorted(listed) == kernel_files()
    assert reading_table() in (folder / "README.md").read_text()
    manual = (ROOT / "docs" / "inside" / "kernel.md").read_text()
    for row in reading_table().replace(",", "").splitlines()[2:]:
        words, lines = row.removesuffix(" |").rsplit(" | ", 1)
        stated = manual.replace(",", "").partition(f"{words} | ")[2].split(" ")[0]
        assert stated and int(stated) == pytest.approx(int(lines), rel=0.2, abs=30), row


def test_it_replaces_only_a_bundle_and_refuses_a_false_result(tmp_path):
    result, out = pavage.prove("mutilated-chessboard").to_dict(), tmp_path / "out"
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    with pytest.raises(pavage.BadInput, match="--force"):
        pavage.bundle(result, out)
    pavage.bundle(RELEASED, out, force=True)
    pavage.bundle(result, out)
    with pytest.raises(pavage.CheckFailed):
        pavage.bundle(result | {"spec": {"shape": "8x8"}}, out)
    left = {"notes.txt", "README.md", "check.py", "kernel", "results.json"}
    assert {path.name for path in out.iterdir()} == left
    assert json.loads((out / "results.json").read_text()) == result
