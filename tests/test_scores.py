"""A comparison's figures, against examples worked by hand and against SciPy."""

import json
import random

import numpy as np
import pytest

import pavage
from conftest import ROOT
from pavage.runner.comparison.statistics import mean_interval, signed_rank_test

MOST = {"shape": "9x9", "cover": "most"}


@pytest.fixture(autouse=True)
def without_plots(monkeypatch):
    monkeypatch.setattr("pavage.render.reports.comparison.plots.KINDS", {})


def timed(seconds):
    stopped = {"status": "unknown", "seconds": 10, "reason": "time limit reached"}
    return {"status": "solved", "seconds": seconds} if seconds else stopped


def traced(*trace):
    return timed(None) | {"status": "feasible", "objective": trace[-1][1], "trace": trace}


def reported(folder, runs, spec=None, **settings):
    """`runs` has for each entrant, for each problem, the fields of each repeat."""
    lines = [
        {"spec": spec or {"shape": f"2x{problem}"}, "time_limit": 10, "problem": problem}
        | {"entrant": entrant, "repeat": repeat, **fields}
        for entrant, problems in runs.items()
        for problem, repeats in enumerate(problems, 1)
        for repeat, fields in enumerate(repeats, 1)
    ]
    study = {"command": "compare", "backends": list(runs), "threads": 1, "jobs": len(lines)}
    record = json.loads((ROOT / "tests/released/format-1/batch/study.json").read_text())
    (folder / "study.json").write_text(json.dumps(record | {"study": study}))
    numbered = (json.dumps(line | {"job": job}) + "\n" for job, line in enumerate(lines, 1))
    (folder / "results.jsonl").write_text("".join(numbered))
    return pavage.report(folder, **settings)


def by_times(folder, times, **settings):
    runs = {name: [list(map(timed, repeats)) for repeats in rows] for name, rows in times.items()}
    return reported(folder, runs, **settings)


def test_par2_and_the_virtual_best(tmp_path):
    report = by_times(
        tmp_path, {"a": [[1, 2, 3], [None, None, 4]], "b": [[5, 5, 11], [6, None, 8]]}
    )
    assert [(s.entrant, s.solved, s.fastest, s.par2) for s in report.ranking] == [
        ("b", 2, 1, pytest.approx((5 + 5 + 20 + 6 + 20 + 8) / 6)),
        ("a", 1, 1, pytest.approx((1 + 2 + 3 + 20 + 20 + 4) / 6)),
        ("virtual best", 2, 0, pytest.approx((1 + 2 + 3 + 6 + 20 + 8) / 6)),
    ]


def test_the_median_of_two_repeats_lies_between_them(tmp_path):
    report = by_times(tmp_path, {"a": [[1, 5]], "b": [[4, 4]]})
    assert {s.entrant: s.fastest for s in report.ranking[:-1]} == {"a": 1, "b": 0}
    assert ">3.00 s<" in report.report.read_text()


def test_the_best_solution_ranks_first_and_has_its_primal_integral(tmp_path):
    runs = {
        "quick": [[traced([1, 40, 80], [2, 60, 80])]],
        "none": [[timed(None)]],
        "best": [[traced([4, 80, None], [10.3, 81, None])]],  # its last came too late
    }
    ranking = reported(tmp_path, runs, MOST).ranking
    assert [(s.entrant, s.best, s.gap, s.primal_integral) for s in ranking[:-1]] == [
        ("best", 1, 0, 4),
        ("quick", 0, 0.25, 1 + 0.5 + 8 * 0.25),
        ("none", 0, 1, 10),
    ]


def test_entrants_are_told_apart_only_with_evidence(tmp_path):
    chance = random.Random(1)
    times = {
        name: [[size * pace * chance.uniform(0.8, 1.2)] for size in np.geomspace(0.01, 1, 12)]
        for name, pace in (("a", 1), ("twin", 1), ("slow", 3))
    }
    report = by_times(tmp_path, times)
    verdicts = {frozenset(d[:2]): d.better for d in report.differences}
    assert verdicts[frozenset(("a", "twin"))] is None and verdicts[frozenset(("a", "slow"))] == "a"
    assert "cannot be told apart" in report.text
    assert all(s.par2_interval[0] < s.par2 < s.par2_interval[1] for s in report.ranking[:-1])


@pytest.mark.parametrize("size", [1, 6, 20, 200])
def test_the_paired_test_agrees_with_scipy(size):
    from scipy.stats import wilcoxon

    differences = np.random.default_rng(size).normal(0.2, 1, size)
    assert signed_rank_test(differences)[0] == pytest.approx(wilcoxon(differences).pvalue)


@pytest.mark.parametrize("size", [400, 4000])
def test_an_interval_is_as_wide_as_theory_says(size):
    low, high = mean_interval(np.random.default_rng(0).normal(5, 1, size))
    assert high - low == pytest.approx(2 * 1.96 / size**0.5, rel=0.1)


def test_starved_runs_are_noticed_and_the_cpu_clock_rescores_them(tmp_path):
    runs = {
        "starved": [[timed(4) | {"cpu_seconds": 1}]],
        "busy": [[timed(2) | {"cpu_seconds": 2}]],
    }
    by_wall = reported(tmp_path, runs)
    assert by_wall.ranking[0].entrant == "busy" and "much less CPU time" in by_wall.text
    assert pavage.report(tmp_path, clock="cpu").ranking[0].entrant == "starved"
    assert "much less CPU" not in reported(tmp_path, {"busy": runs["busy"]}).text


def test_a_figure_of_only_some_runs_is_marked(tmp_path):
    sized = timed(1) | {"model_size": {"variables": 7, "constraints": 9}}
    runs = {"all": [[sized], [timed(1)]], "some": [[timed(3)], [{"status": "unsupported"}]]}
    text = reported(tmp_path, runs).text
    assert "3.00 s*" in text and "7*" in text and "1.00 s*" not in text
    assert "* Over only some" in text


def test_counts_that_differ_are_disputed(tmp_path):
    counts = {"a": "36", "b": "36", "c": "35"}
    report = reported(tmp_path, {name: [[timed(1) | {"count": n}]] for name, n in counts.items()})
    assert [d[1:] for d in report.disagreements] == [("c", "counted 35, but a counted 36")]
    assert report.exit_status == 1
