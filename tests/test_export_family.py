"""A sweep as a family of benchmark files, which real solvers then answer."""

import bz2
import csv
import gzip
import hashlib
import json
import lzma
import re
import subprocess

import pytest

import pavage
from conftest import program

MOST = {"name": "most T", "pieces": "T-tetromino", "cover": "most", "sweep": {"size": "3..5"}}


def manifest(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def test_a_sweep_is_iterable():
    sweep = pavage.Spec(shape="2x2", sweep={"holes": {"every": 1}})
    assert len(sweep) == 4
    assert [spec["holes"] for spec in sweep] == [[[1, 1]], [[1, 2]], [[2, 1]], [[2, 2]]]
    assert next(sweep.items())[0] == {"holes": [[1, 1]]}


@pytest.mark.parametrize("form", ["wcnf", "opb"])
def test_the_manifest_has_the_costs_that_clasp_finds(tmp_path, form):
    rows = manifest(pavage.export(MOST, tmp_path, format=form, time_limit=20))
    assert [(row["size"], row["status"], row["objective"]) for row in rows] == [
        ("3", "optimal", "4"),
        ("4", "optimal", "16"),
        ("5", "optimal", "20"),
    ]
    for row in rows:
        done = subprocess.run(
            [program("clasp"), tmp_path / row["file"]], capture_output=True, text=True
        )
        assert re.findall(r"^o (\S+)", done.stdout, re.M)[-1] == row["cost"]


@pytest.mark.parametrize(("form", "option"), [("lp", "--lp"), ("mps", "--freemps")])
def test_the_manifest_has_the_costs_that_glpsol_finds(tmp_path, form, option):
    row = manifest(pavage.export(MOST, tmp_path, format=form, time_limit=20))[-1]
    words = [program("glpsol"), option, tmp_path / row["file"], "-w", tmp_path / "answer"]
    subprocess.run(words, capture_output=True, check=True)
    summary = f"s mip {row['constraints']} {row['variables']} o {row['cost']}\n"
    assert summary in (tmp_path / "answer").read_text()


@pytest.mark.parametrize(("ending", "library"), [("xz", lzma), ("gz", gzip), ("bz2", bz2)])
def test_compressed_files_hold_their_specs(tmp_path, ending, library):
    sweep = pavage.Spec(name="a\nb", sweep={"size": [2, 3]})
    rows = manifest(pavage.export(sweep, tmp_path, compress=ending))
    assert [row["status"] for row in rows] == ["solved", "impossible"]
    for row, spec in zip(rows, sweep, strict=True):
        data = (tmp_path / row["file"]).read_bytes()
        assert hashlib.sha256(data).hexdigest() == row["sha256"]
        lines = library.decompress(data).decode().splitlines()
        assert json.loads(lines[1].removeprefix("c ")) == dict(spec)
        assert lines[2] == f"p cnf {row['variables']} {row['constraints']}"
    with library.open(tmp_path / f"1-a-b-size-2.cnf.vars.json.{ending}") as file:
        assert json.load(file)["1"]["tile"]["cells"][0] == [1, 1]


def test_the_competitions_current_forms(tmp_path):
    keys = {"shape": "1x3", "cover": "most"}
    texts = {}
    for form in ("wcnf", "wcnf2022", "opb", "opb2024"):
        pavage.export(keys, path := tmp_path / f"a.{form.rstrip('024')}", format=form)
        texts[form] = path.read_text().splitlines()
    header, *clauses = texts["wcnf"]
    top = header.split()[-1]
    assert texts["wcnf2022"] == [re.sub(f"^{top} ", "h ", clause) for clause in clauses]
    # The middle cell's row has three terms and a right-hand side of 1, so its sum needs 3 bits.
    assert texts["opb2024"] == [f"{texts['opb'][0]} #equal= 3 intsize= 3", *texts["opb"][1:]]


def test_what_cannot_be_exported_is_refused_or_listed(cli, tmp_path):
    with pytest.raises(pavage.BadInput, match="cannot hold an objective"):
        pavage.export(MOST, tmp_path / "none", format="cnf")
    assert not (tmp_path / "none").exists()
    (tmp_path / "s.yaml").write_text("shape: 2x2\nsweep: {cover: [all, most]}\n")
    done = cli("export", "s.yaml", "--out", "some", "--format", "cnf", "--time-limit", 0, status=2)
    assert "1 unknown, 1 not exported" in done.stdout


def test_someone_elses_manifest_is_left_alone(tmp_path):
    (tmp_path / "manifest.csv").write_text("mine")
    with pytest.raises(pavage.BadInput, match="--force"):
        pavage.export(MOST, tmp_path, format="lp")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_second_format_joins_the_first_in_the_manifest(tmp_path):
    terms = [{"tile": [[1, 1], [1, 2]], "weight": -3}]
    specs = [{"shape": "2x2"}, {"shape": "1x2", "objective": {"maximize": terms}}]
    first = manifest(pavage.export(specs, tmp_path, format="opb", time_limit=20))
    assert first[1]["objective"] == "-3"
    for form in ("cnf", "lp", "cnf"):
        rows = manifest(pavage.export(specs, tmp_path, format=form, time_limit=20))
    assert rows[:2] == first
    assert [row["file"] for row in rows[2:]] == ["1.cnf", "", "1.lp", "2.lp"]
    for row in filter(lambda row: row["file"], rows):
        assert hashlib.sha256((tmp_path / row["file"]).read_bytes()).hexdigest() == row["sha256"]
    (tmp_path / "1.opb").unlink()
    assert manifest(pavage.export(specs, tmp_path, format="lp", time_limit=20)) == rows[1:]


def test_formats_and_encodings_with_one_suffix_keep_their_own_files(tmp_path):
    ways = [("opb", None), ("opb2024", None), ("wcnf", None), ("wcnf2022", "ladder")]
    ways += [("cnf", None), ("cnf", "ladder")]
    for form, encoding in ways:
        listed = pavage.export([{"shape": "3x4"}], tmp_path, encoding, format=form, time_limit=0)
    rows = manifest(listed)
    assert [row["file"] for row in rows] == [
        *("1.opb", "1.opb2024.opb", "1.wcnf", "1.wcnf2022.ladder.wcnf", "1.cnf", "1.ladder.cnf")
    ]
    for row in rows:
        assert hashlib.sha256((tmp_path / row["file"]).read_bytes()).hexdigest() == row["sha256"]
