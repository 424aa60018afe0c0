import csv
import json
import os

import pytest

import pavage
from bad_backends import Crashing, Pessimist, Sloppy
from conftest import program
from pavage.geometry import Solution
from pavage.scheduling.registry import find_backend, registered


class Lazy(pavage.Backend):
    """Calls one domino the most that fits."""

    name = "lazy"

    def solve(self, problem, run):
        return pavage.Answer("optimal", solution=Solution(problem.board.placements[:1]))


class Stuck(pavage.Backend):
    name = "stuck"

    def solve(self, problem, run):
        assert len(problem.cnf)
        sum(range(10**15))


class Witness(pavage.Backend):
    name = "witness"

    def solve(self, problem, run):
        answer = find_backend("pysat").solve(problem, run)
        answer.counters = {
            "process": os.getpid(),
            "shuffle": int(run.shuffle),
            "threads": run.threads,
        }
        return answer


@pytest.fixture(autouse=True)
def own_backends():
    for backend in (Pessimist, Sloppy, Lazy, Crashing, Stuck, Witness):
        pavage.register_backend(backend)
    yield
    registered.clear()


def table(folder):
    return list(csv.DictReader((folder / "results.csv").open()))


def test_wrong_and_crashing_backends_are_caught_and_shown_first(tmp_path):
    specs = [{"shape": "2x4"}, {"shape": "3x3", "cover": "most"}]
    study = pavage.compare(specs, tmp_path, backends="pessimist, sloppy, crashing, highs")
    assert study.exit_status == 1
    assert [row["outcome"] for row in table(tmp_path)] == [
        "wrong",
        "wrong",
        "crashed",
        "solved",
    ] * 2
    assert [(d.wrong, d.detail[:16]) for d in study.disagreements[:2]] == [
        ("pessimist", "said impossible,"),
        ("sloppy", "failed the check"),
    ]
    assert study.text.startswith("Disagreements") and "crashing: the solver crashed" in study.text
    assert [(score.entrant, score.solved) for score in study.ranking if score.solved] == [
        ("highs", 2),
        ("virtual best", 2),
    ]
    page = study.report.read_text()
    assert page.index("said impossible, but highs found a solution") < page.index("Ranking")


def test_a_false_optimum_is_a_disagreement(tmp_path):
    study = pavage.compare({"shape": "3x3", "cover": "most"}, tmp_path, backends=["lazy", "pysat"])
    assert [d[1:] for d in study.disagreements] == [
        ("lazy", "said 2 is optimal, but pysat found 8")
    ]


def test_unsupported_is_not_a_time_out_and_a_stuck_run_ends_on_time(tmp_path):
    spec = {"shape": "4x4", "topology": "torus"}
    study = pavage.compare(spec, tmp_path, backends="stuck,frames", time_limit=0.3)
    stuck, frames = table(tmp_path)
    assert (stuck["outcome"], frames["outcome"], study.exit_status) == (
        "time-out",
        "unsupported",
        0,
    )
    assert 0.3 <= float(stuck["seconds"]) < 1.3 and "`topology`" in frames["reason"]
    assert float(stuck["cpu_seconds"]) > 0 and float(stuck["encoding_seconds"]) > 0
    assert int(stuck["variables"]) == 32
    assert {s.entrant: s.par2 for s in study.ranking} == {
        "stuck": 0.6,
        "frames": None,
        "virtual best": 0.6,
    }


def test_each_repeat_has_its_own_process_seed_and_order(tmp_path):
    runs = list(pavage.compare({"shape": "4x4"}, tmp_path, backends="witness", repeats=3, seed=7))
    assert len({run.counters["process"] for run in runs} - {os.getpid()}) == 3
    assert [(run.seed, run.counters["shuffle"], run.counters["threads"]) for run in runs] == [
        (7, 0, 1),
        (8, 1, 1),
        (9, 1, 1),
    ]


def test_the_command_crosses_backends_with_encodings_and_resumes(cli, tmp_path):
    outside = f"cmd:{program('cadical')} {{cnf}}"
    arguments = ["compare", "fault-free-5x6", "mutilated-chessboard", "--out", "out"]
    arguments += ["--backends", f"pysat,highs,{outside}", "--encodings", "pairwise,ladder"]
    assert "virtual best" in cli(*arguments).stdout
    rows = table(out := tmp_path / "out")
    entrants = [
        "pysat/pairwise",
        "pysat/ladder",
        "highs",
        f"{outside}/pairwise",
        f"{outside}/ladder",
    ]
    assert [(row["entrant"], row["status"]) for row in rows] == [
        (entrant, status) for status in ("solved", "impossible") for entrant in entrants
    ]
    assert (
        int(rows[0]["variables"]) < int(rows[1]["variables"])
        and int(rows[5]["counters.conflicts"]) > 0
    )
    for row in rows:
        parts = float(row["encoding_seconds"]), float(row["solving_seconds"])
        assert min(parts) > 0 and sum(parts) == pytest.approx(float(row["seconds"]), abs=1e-4)
        assert int(row["peak_memory"]) >= int(row["base_memory"]) > 2**20
    assert "highspy" in json.loads((out / "study.json").read_text())["versions"]
    assert pavage.verify(out).results == {"checked": 5, "unverified": 5}
    before = (out / "results.jsonl").read_bytes()
    assert cli(*arguments, "--json").json["done"] == 10
    assert (out / "results.jsonl").read_bytes() == before


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"backends": "pysat,hihgs"}, "did you mean `highs`"),
        ({"backends": " , "}, "is empty"),
        ({"backends": "highs", "encodings": "ladder"}, "no effect"),
        ({"scheduler": ""}, "no scheduler's address"),
        ({"repeats": 0}, "too small"),
        ({"repeats": 10**6}, "the limit is"),
        ({"backends": "lazy", "scheduler": "inproc://unused"}, "only in this process"),
    ],
)
def test_bad_settings_are_refused_before_a_folder_is_made(tmp_path, settings, words):
    with pytest.raises(pavage.BadInput, match=words):
        pavage.compare({"shape": "2x2"}, tmp_path / "out", **settings)
    assert not os.listdir(tmp_path)
