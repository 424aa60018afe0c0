"""A report on some entrants and families, its tests of any pair, and the methods of `auto`."""

import csv
import json
import shutil
from itertools import combinations

import numpy as np
import pytest

import pavage
from conftest import ROOT
from pavage.runner.comparison.statistics import holm, signed_rank_test
from test_scores import reported, timed

COMMAS = "cmd:solver --phases=1,2 {cnf}"
FAMILIES = ["flat"] * 8 + ["tori, odd"] * 7 + ["lone"]


@pytest.fixture(autouse=True)
def without_plots(monkeypatch):
    monkeypatch.setattr("pavage.render.reports.comparison.plots.KINDS", {})


def made_up_times(seed=0):
    """Above 10 s is a time-out. `quick` is the quickest on flat boards, and the slowest on tori."""
    chance = np.random.default_rng(seed)
    sizes = 10 ** chance.uniform(-1, 0.7, len(FAMILIES))
    paces = {"quick": np.array([0.2] * 8 + [9] * 8), "plain": 1, COMMAS: 1.2, "slow": 4}
    return {name: sizes * pace * chance.uniform(0.7, 1.4, 16) for name, pace in paces.items()}


def study_of(folder, times, kept=FAMILIES):
    runs = {
        name: [
            [timed(seconds if seconds < 10 else None) | {"spec": {"name": family, "shape": [2, n]}}]
            for n, (family, seconds) in enumerate(zip(FAMILIES, own, strict=True), 1)
            if family in kept
        ]
        for name, own in times.items()
    }
    folder.mkdir()
    return reported(folder, runs)


def rows_of(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_a_selection_is_the_study_that_had_only_those(tmp_path):
    times = made_up_times()
    page = study_of(whole := tmp_path / "whole", times).report.read_text()
    some = {name: times[name] for name in ("plain", COMMAS)}
    alone = study_of(tmp_path / "alone", some, ["tori, odd", "lone"])
    chosen = pavage.report(
        whole, entrants=f"{COMMAS}, Plain", families="lone,tori, odd", latex=True
    )
    assert chosen.ranking == alone.ranking and chosen.differences == alone.differences
    assert chosen.family_differences == alone.family_differences != []
    assert len(rows_of(chosen.folder / "results.csv")) == 2 * 8
    for name in ("report.html", "report.tex", "tables/ranking.tex"):
        words = "a selection: 2 of 4 entrants and 8 of 16 problems"
        assert words in (whole / "selection" / name).read_text()
    assert (whole / "report.html").read_text() == page and "selection" not in page


@pytest.mark.parametrize(
    ("choices", "words"),
    [
        ({"entrants": "plain,quik"}, "no entrant 'quik'; did you mean `quick`"),
        ({"families": ["flats"]}, "no family 'flats'; did you mean `flat`"),
        ({"families": []}, "no family is named; use one of: flat"),
        ({"entrants": [3]}, "entrant's name, found 3"),
        ({"pairs": "quick,slwo"}, "did you mean `slow`"),
        ({"pairs": "quick"}, "two different entrants"),
        ({"pairs": [("slow", "slow")]}, "two different entrants"),
        ({"pairs": ("quick", "slow"), "entrants": "quick,plain"}, "'slow' is in a pair"),
    ],
)
def test_a_bad_choice_is_refused_before_a_folder_is_made(tmp_path, choices, words):
    study_of(whole := tmp_path / "whole", made_up_times())
    with pytest.raises(pavage.BadInput, match=words):
        pavage.report(whole, tmp_path / "out", **choices)
    assert not (tmp_path / "out").exists()


def test_a_selection_never_replaces_the_whole_report(tmp_path):
    study_of(whole := tmp_path / "whole", made_up_times())
    with pytest.raises(pavage.BadInput, match="report of its own"):
        pavage.report(whole, whole, entrants="plain")


def test_a_wrong_answer_stays_wrong_without_its_witness(tmp_path):
    reported(tmp_path, {"liar": [[timed(1) | {"status": "impossible"}]], "honest": [[timed(2)]]})
    liar, honest = (pavage.report(tmp_path, entrants=name) for name in ("liar", "honest"))
    assert (liar.exit_status, liar.ranking[0].solved, liar.ranking[-1].solved) == (1, 0, 0)
    assert (honest.exit_status, honest.ranking[0].solved) == (0, 1)


def holm_by_its_definition(ps):
    """The largest Bonferroni p-value of any set of tests that has this one."""
    sets = [s for size in range(1, len(ps) + 1) for s in combinations(range(len(ps)), size)]
    return [
        min(max(len(s) * min(ps[i] for i in s) for s in sets if at in s), 1)
        for at in range(len(ps))
    ]


@pytest.mark.parametrize("seed", range(3))
def test_named_pairs_agree_with_scipy_in_each_family(tmp_path, seed):
    from scipy.stats import gmean, wilcoxon

    study_of(whole := tmp_path / "whole", times := made_up_times(seed))
    report = pavage.report(whole, pairs=[("slow", "quick"), f"plain,{COMMAS}"])
    assert [test[:2] for test in report.differences] == [("slow", "quick"), ("plain", COMMAS)]
    par2 = {name: np.where(own < 10, own, 20) for name, own in times.items()}
    for tests in (report.differences, report.family_differences):
        for test in tests:
            family = "lone" if test.family == "single problems" else test.family
            among = [family in (None, name) for name in FAMILIES]
            first, second = par2[test.first][among], par2[test.second][among]
            logs = np.log(second / first)
            logs = logs[np.abs(logs) > np.log(1.05)]
            assert test.p == pytest.approx(wilcoxon(logs).pvalue if len(logs) else 1)
            assert test.ratio == pytest.approx(gmean(second / first))
            assert (test.first_wins, test.second_wins) == ((logs > 0).sum(), (logs < 0).sum())
            assert test.first_unsolved == (first == 20).sum()
        expected = holm_by_its_definition([test.p for test in tests])
        assert [test.corrected_p for test in tests] == pytest.approx(expected)
    assert len(rows_of(whole / "pairs.csv")) == 2 * (1 + 3)


def test_tied_ranks_agree_with_scipy():
    from scipy.stats import permutation_test, rankdata, wilcoxon

    def lean(values, axis):
        return (np.sign(values) * rankdata(np.abs(values), axis=axis)).sum(axis=axis)

    many = np.random.default_rng(0).choice([-3.0, -1, 1, 2, 3], 80)
    exact = permutation_test([many[:11]], lean, permutation_type="samples", vectorized=True)
    assert signed_rank_test(many[:11])[0] == pytest.approx(exact.pvalue)
    assert signed_rank_test(many)[0] == pytest.approx(wilcoxon(many).pvalue)


def test_eleven_equal_entrants_are_seldom_told_apart():
    chance, alarms = np.random.default_rng(0), np.zeros(2)
    for _ in range(60):
        logs = np.minimum(chance.normal(size=(11, 20)), 1)  # with time-outs
        ps = np.array([signed_rank_test(a - b)[0] for a, b in combinations(logs, 2)])
        alarms += [ps.min() < 0.05, holm(ps).min() < 0.05]
    assert alarms[0] > 30 and alarms[1] <= 6


def test_the_command_finds_a_winner_in_each_family(tmp_path, cli):
    study_of(tmp_path / "whole", made_up_times())
    choices = ("--entrant", "quick", "--entrant", "plain", "--families", "flat,tori, odd")
    found = json.loads(cli("report", "whole", *choices, "--pair", "quick,plain", "--json").stdout)
    winners = {test["family"]: test["better"] for test in found["family_differences"]}
    assert winners == {"flat": "quick", "tori, odd": "plain"}
    assert found["differences"][0]["better"] is None
    assert found["selection"]["entrants"] == ["quick", "plain"]


@pytest.mark.parametrize("task", ["solve", "count"])
def test_the_methods_of_auto_are_those_of_its_results(tmp_path, task):
    specs = [{"name": "squares", "sweep": {"size": [2, 3, 4]}}]
    study = pavage.compare(specs, tmp_path, entrants="mine=auto", task=task)
    used = [result.backend for result in study]
    assert "auto" not in used
    assert [row["method"] for row in rows_of(tmp_path / "results.csv")] == used
    assert study.methods == [("mine", "squares", {name: used.count(name) for name in used}, 0)]
    assert f"{used[0]} ({used.count(used[0])})" in study.text
    assert "mine used" in study.report.read_text()


def test_no_method_is_credited_with_a_time_out(tmp_path):
    runs = [[timed(1) | {"backend": "matching"}], [timed(None) | {"backend": "transfer"}]]
    assert "matching (1), no answer (1)" in reported(tmp_path, {"auto": runs}).text
    assert [row["method"] for row in rows_of(tmp_path / "results.csv")] == ["matching", ""]


def test_the_first_release_did_not_record_every_method(tmp_path):
    shutil.copytree(ROOT / "tests/released/format-1/batch", batch := tmp_path / "batch")
    text = pavage.report(batch, tmp_path / "out").text
    assert "pysat (8)" in text and "not recorded (4)" in text
