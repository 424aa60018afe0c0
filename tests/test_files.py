"""Exported files, solved by outside programs, and decoded again."""

import json
import subprocess

import highspy
import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF

import pavage
from conftest import program

MOST = {"shape": "5x5", "holes": [[1, 2], [3, 3]], "cover": "most", "tatami": True}


def run(folder, name, *arguments):
    return subprocess.run(
        [program(name), *arguments], cwd=folder, capture_output=True, text=True
    ).stdout


@pytest.mark.parametrize("spec", ["mobius-fault-free", "soma-cube"])
@pytest.mark.parametrize("encoding", [[], ["--encoding", "totalizer"]])
def test_cadical_solves_a_cnf(cli, tmp_path, spec, encoding):
    cli("export", spec, "-o", "a.cnf", *encoding)
    (tmp_path / "answer").write_text(printed := run(tmp_path, "cadical", "a.cnf"))
    result = cli("decode", spec, "answer", "--json", *encoding).json
    assert pavage.verify(result).claims == {"tiling": "checked"}
    meanings = json.loads((tmp_path / "a.cnf.vars.json").read_text())
    true = [word for line in printed.splitlines() if line.startswith("v") for word in line.split()]
    assert [meanings[word]["tile"] for word in true if word in meanings] == result["tiles"]


@pytest.mark.parametrize("flags", [[], ["--no-binary"]])
def test_unsatisfiable_is_unverified_without_its_proof(cli, tmp_path, flags):
    cli("export", "fault-free-6x6", "-o", "a.cnf")
    (tmp_path / "answer").write_text(run(tmp_path, "cadical", *flags, "a.cnf", "a.drat"))
    cli("decode", "fault-free-6x6", "answer", "-o", "word.json")
    assert "impossibility: unverified" in cli("verify", "word.json", status=3).stdout
    cli("decode", "fault-free-6x6", "answer", "--proof", "a.drat", "-o", "proved.json")
    assert "impossibility: checked" in cli("verify", "proved.json").stdout
    cli("decode", "mobius-fault-free", "answer", "--proof", "a.drat", status=1)


@pytest.mark.parametrize("suffix", [".lp", ".mps"])
@pytest.mark.parametrize(
    "spec", ["mobius-fault-free", "mutilated-chessboard", MOST, {"shape": "1x1"}]
)
def test_cbc_and_highs_solve_an_ilp(tmp_path, spec, suffix):
    pavage.export(spec, path := tmp_path / f"a{suffix}")
    run(tmp_path, "cbc", path.name, "-solve", "-solu", "cbc.sol")
    highs = highspy.Highs()
    highs.setOptionValue("output_flag", False)
    assert highs.readModel(str(path)) != highspy.HighsStatus.kError
    highs.run()
    highs.writeSolution(str(tmp_path / "highs.sol"), 0)
    expected = pavage.solve(spec)
    for answer in ("cbc.sol", "highs.sol"):
        result = pavage.decode(spec, tmp_path / answer)
        assert (bool(result.tiles), result.objective) == (bool(expected.tiles), expected.objective)
        assert result.status != "unknown"


def test_maxsat_solves_a_wcnf(tmp_path):
    pavage.export(MOST, tmp_path / "a.wcnf")
    with RC2(WCNF(from_file=str(tmp_path / "a.wcnf"))) as solver:
        bits = "".join("01"[literal > 0] for literal in solver.compute())
    (tmp_path / "answer").write_text(f"o 3\ns OPTIMUM FOUND\nv {bits}\n")
    assert pavage.decode(MOST, tmp_path / "answer").objective == pavage.solve(MOST).objective


def test_an_opb_file_has_just_the_tilings(tmp_path):
    pavage.export("two-by-four", tmp_path / "a.opb")
    header, *rows = (line.split() for line in (tmp_path / "a.opb").read_text().splitlines())
    assert (header[2], header[4]) == ("10", str(len(rows)))

    def holds(row, bits):
        *terms, sign, end, _ = row
        total = sum(
            int(w) * (bits >> int(x[1:]) - 1 & 1)
            for w, x in zip(terms[::2], terms[1::2], strict=True)
        )
        return total == int(end) if sign == "=" else total >= int(end)

    solutions = [bits for bits in range(1024) if all(holds(row, bits) for row in rows)]
    assert len(solutions) == 5
    literals = " ".join(f"{'' if solutions[0] >> x & 1 else '-'}x{x + 1}" for x in range(10))
    (tmp_path / "answer").write_text(f"s SATISFIABLE\nv {literals}\n")
    assert pavage.decode("two-by-four", tmp_path / "answer").status == "solved"


def test_wrong_and_missing_answers(cli, tmp_path):
    for text, status in (("s SATISFIABLE\nv 1 2 3 0", 1), ("s UNKNOWN", 3), ("hello", 2)):
        (tmp_path / "answer").write_text(text)
        cli("decode", "two-by-four", "answer", status=status)
