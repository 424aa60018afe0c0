"""Every table of a comparison's report, worked out again from results.csv by the manual's words.

`Study` shares no code with Pavage, and reads nothing but that file.
"""

import csv
import html
import json
import random
import re
from collections import Counter, defaultdict
from itertools import combinations, pairwise, product
from math import inf, log
from statistics import fmean, geometric_mean, median

import numpy as np
import pytest

import pavage
from conftest import ROOT

UNITS = {"s": 1, "%": 0.01, "B": 1, "kB": 2**10, "MB": 2**20, "": 1}
NUMBER = re.compile(r"(?<![\w.-])(-?\d[\d,]*\.?(\d*)(?:e-\d+)?)( s|%| kB| MB| B|)(?![\w-])")


@pytest.fixture(autouse=True)
def without_plots(monkeypatch):
    monkeypatch.setattr("pavage.render.reports.comparison.plots.KINDS", {})


def known(values):
    return [value for value in values if value is not None]


def mean(values):
    return fmean(values) if (values := known(values)) else None


def least(values):
    return min(known(values), default=None)


def figure(value, is_partial=False):
    return "–" if value is None else f"{value:.12f}" + "*" * bool(is_partial)


def wilcoxon(logs):
    """The two-sided p-value, by trying every choice of signs."""
    sizes = sorted(map(abs, logs))
    ranks = [sizes.index(abs(x)) + (sizes.count(abs(x)) + 1) / 2 for x in logs]
    lean = sum(rank if x > 0 else -rank for rank, x in zip(ranks, logs, strict=True))
    leans = [sum(signed) for signed in product(*((rank, -rank) for rank in ranks))]
    return fmean(abs(each) >= abs(lean) for each in leans), lean > 0


class Run:
    def __init__(self, row):
        self.row, self.outcome, limit = row, row["outcome"], float(row["limit"])
        self.time = self["cpu_seconds" if row["clock"] == "cpu" else "seconds"]
        self.solved_in = self.time if self.outcome == "solved" else inf
        self.unsolved = self.outcome != "solved"
        self.par2 = min(self.solved_in, 2 * limit)
        self.gap = self.integral = self.value = None
        if (best := self["best_known"]) is not None:
            self.gap, self.integral, before = 1, 0, 0
            for seconds, self.value in json.loads(row["trace"]):
                self.integral, before = self.integral + self.gap * (seconds - before), seconds
                self.gap = min(abs(best - self.value) / max(abs(best), abs(self.value), 1), 1)
            self.integral += self.gap * (limit - before)
            saved = [self[key] for key in ("reached", "primal_gap", "primal_integral")]
            assert saved == pytest.approx([self.value, self.gap, self.integral])

    def __getitem__(self, column):
        return float(self.row[column]) if self.row[column] else None

    def costs(self):
        share = self["limit"] / self.time if self.time > self["limit"] else 1
        wall, cpu = self["seconds"] * share, self["cpu_seconds"] and self["cpu_seconds"] * share
        encoding, solving = self["encoding_seconds"], self["solving_seconds"]
        solving = solving and max(solving - (self["seconds"] - wall), 0)
        added = self["base_memory"] and self["peak_memory"] - self["base_memory"]
        sizes = self["variables"], self["constraints"]
        return wall, cpu, encoding and min(encoding, wall), solving, added and max(added, 0), *sizes


class Study:
    def __init__(self, path):
        with open(path, newline="") as file:
            rows = list(csv.DictReader(file))
        self.limit, self.all, self.taken = float(rows[0]["limit"]), defaultdict(list), {}
        for run in map(Run, rows):
            self.all[run.row["problem"], run.row["entrant"]].append(run)
        for cell, runs in self.all.items():
            self.taken[cell] = [r for r in runs if r.outcome not in ("unsupported", "bad input")]
        self.family = {row["problem"]: row["name"] for row in rows}
        self.problems = sorted(self.family, key=int)
        self.entrants = list(dict.fromkeys(row["entrant"] for row in rows))
        self.order = self.ranked(self.problems)

    def mean(self, problem, entrant, what, repeat=None):
        runs = [run for run in self.taken[problem, entrant] if repeat in (None, run["repeat"])]
        return mean(getattr(run, what) for run in runs)

    def median(self, problem, entrant):
        return median(run.solved_in for run in self.all[problem, entrant])

    def is_fastest(self, problem, entrant):
        return (
            self.median(problem, entrant)
            == min(self.median(problem, e) for e in self.entrants)
            < inf
        )

    def is_best(self, problem, entrant):
        runs = self.all[problem, entrant]
        return self.median(problem, entrant) < inf or 2 * sum(r.gap == 0 for r in runs) > len(runs)

    def score(self, problems, entrants):
        """Of one entrant, or of the best of several on each problem."""
        found = {
            what: known(least(self.mean(p, e, what) for e in entrants) for p in problems)
            for what in ("par2", "gap", "integral")
        }
        return {what: mean(values) for what, values in found.items()} | {
            "taken": len(found["par2"]),
            "optimised": len(found["gap"]),
            "solved": sum(any(self.median(p, e) < inf for e in entrants) for p in problems),
            "best": sum(any(self.is_best(p, e) for e in entrants) for p in problems),
        }

    def ranked(self, problems):
        def rank(entrant):
            s = self.score(problems, [entrant])
            return -s["best"], -s["solved"], s["gap"] or 0, s["par2"] or inf, s["integral"] or 0

        return sorted(self.entrants, key=rank)

    def samples(self, entrant, what, problems):
        repeats = sorted({run["repeat"] for runs in self.all.values() for run in runs})
        each = product(repeats if len(problems) < 6 else [None], problems)
        return [self.mean(problem, entrant, what, repeat) for repeat, problem in each]

    def interval(self, entrant, is_partial):
        if len(times := known(self.samples(entrant, "par2", self.problems))) < 2:
            return "–"
        means = np.random.default_rng(0).choice(times, (2000, len(times))).mean(axis=1)
        low, high = np.quantile(means, [0.025, 0.975])
        return f"{figure(low)} to {figure(high, is_partial)}"

    def ranking(self):
        whole = self.score(self.problems, self.entrants)
        for name in [*self.order, "virtual best"]:
            is_real = name in self.entrants
            s = self.score(self.problems, [name]) if is_real else whole
            some, few = s["taken"] < whole["taken"], s["optimised"] < whole["optimised"]
            row = {"entrant": name, "PAR-2": figure(s["par2"], some)}
            row |= {key: f"{s[key]}/{s['taken']}" for key in ("best", "solved")}
            row |= {"gap": figure(s["gap"], few), "primal integral": figure(s["integral"], few)}
            row["95% interval"] = self.interval(name, some) if is_real else "–"
            if not is_real:
                yield defaultdict(str, row)
                continue
            outcomes = Counter(run.outcome for p in self.problems for run in self.all[p, name])
            row["fastest"] = sum(self.is_fastest(p, name) for p in self.problems)
            yield defaultdict(int, dict(outcomes) | row)

    def test(self, first, second, problems):
        ratios, unsolved = [], [0, 0]
        figures = product(("par2", "unsolved", "integral"), (first, second))
        columns = [self.samples(entrant, what, problems) for what, entrant in figures]
        for one, other, *shares, one_integral, other_integral in zip(*columns, strict=True):
            if one is not None and other is not None:
                if min(one, other) > 1.999 * self.limit and one_integral is not None:
                    one, other = one_integral, other_integral
                ratios.append(other / one)
                unsolved = [n + (share > 0) for n, share in zip(unsolved, shares, strict=True)]
        logs = [log(r) for r in ratios if max(r, 1 / r) > 1.05]
        return ratios, logs, unsolved, *wilcoxon(logs)

    def pair(self, first, second, problems, all_groups):
        ratios, logs, unsolved, p, first_leads = self.test(first, second, problems)
        row = {"first": first, "second": second, "pairs": len(ratios)}
        if not ratios:
            return defaultdict(lambda: "–", row | {"verdict": "no problem in common"})
        pairs = combinations(self.order, 2)
        tests = [self.test(*pair, group) for pair, group in product(pairs, all_groups)]
        ps = sorted(test[3] for test in tests if test[0])
        corrected = min(max(q * (len(ps) - at) for at, q in enumerate(ps) if q <= p), 1)
        verdict = "cannot be told apart" + " (too few runs)" * (len(ratios) < 6)
        if corrected < 0.05:
            verdict = f"{'first' if first_leads else 'second'} is mostly ahead"
        return row | {
            "verdict": verdict,
            "wins": f"{sum(x > 0 for x in logs)}:{sum(x < 0 for x in logs)}",
            "unsolved": "{}:{}".format(*unsolved),
            "ratio": figure(geometric_mean(ratios)),
            "p": "< 0.001" if p < 0.001 else figure(p),
            "corrected p": "< 0.001" if corrected < 0.001 else figure(corrected),
        }

    def pairs(self, chosen=lambda order: combinations(order, 2)):
        return [self.pair(*pair, self.problems, [self.problems]) for pair in chosen(self.order)]

    def members(self):
        sizes, members = Counter(self.family.values()), defaultdict(list)
        for problem in self.problems:
            name = self.family[problem]
            members[name if sizes[name] > 1 else "single problems"].append(problem)
        return members

    def family_pairs(self):
        for first, second in combinations(self.order, 2):
            yield defaultdict(str, family=f"{first} against {second}")
            for name, problems in self.members().items():
                yield self.pair(first, second, problems, self.members().values()) | {"family": name}

    def families(self):
        for name, problems in self.members().items():
            leader, taken = self.ranked(problems)[0], self.score(problems, self.entrants)["taken"]
            row = {"family": name, "problems": len(problems)}
            row["winner"] = leader if self.score(problems, [leader])["best"] else "–"
            for entrant in self.entrants:
                s = self.score(problems, [entrant])
                solved = f" ({s['solved']})" * bool(s["taken"])
                row[entrant] = figure(s["par2"], s["taken"] < taken) + solved
            yield row

    def summary(self, entrant, problems, of_run, summarise):
        values = known(of_run(run) for p in problems for run in self.taken[p, entrant])
        runs = sum(len(self.all[p, entrant]) for p in problems)
        return figure(summarise(values) if values else None, len(values) < runs)

    def costs(self):
        columns = dict.fromkeys(("wall", "CPU", "encoding", "solving"), fmean)
        columns |= {"memory": max, "variables": median, "constraints": median}
        for entrant in self.order:
            yield {"entrant": entrant} | {
                name: self.summary(entrant, self.problems, lambda r, at=at: r.costs()[at], how)
                for at, (name, how) in enumerate(columns.items())
            }

    def proofs(self):
        proved = [run for runs in self.all.values() for run in runs if run.row["proof_bytes"]]
        problems = {run.row["problem"] for run in proved}
        columns = {"median size": ("proof_bytes", median), "largest": ("proof_bytes", max)}
        columns |= {"mean check": ("check_seconds", fmean), "longest check": ("check_seconds", max)}
        for entrant in self.order:
            authors = Counter(r.row["proved_by"] for r in proved if r.row["entrant"] == entrant)
            written = ", ".join(f"{name} ({count})" for name, count in authors.most_common())
            yield {"entrant": entrant, "written by": written or "–"} | {
                name: self.summary(entrant, problems, lambda run, key=key: run[key], how)
                for name, (key, how) in columns.items()
            }

    def cell(self, problem, entrant):
        if (seconds := self.median(problem, entrant)) < inf:
            return figure(seconds)
        runs = self.all[problem, entrant]
        scored = sorted((r for r in runs if r.gap is not None), key=lambda r: (r.gap, not r.value))
        if scored and (value := scored[len(scored) // 2].value) is not None:
            return f"reached {value}"
        return Counter(r.outcome for r in runs if r.outcome != "solved").most_common(1)[0][0]

    def problems_table(self):
        for problem in self.problems:
            runs = [run for entrant in self.entrants for run in self.all[problem, entrant]]
            answers = {run.row["status"]: run.row["objective"] for run in runs}
            answer = next((s for s in ("optimal", "solved", "impossible") if s in answers), "")
            reached = known(run.value for run in runs)  # every objective here is to be maximised
            assert {run["best_known"] for run in runs} <= {None, max(reached, default=None)}
            open_answer = f"best known {max(reached)}" if reached else "unknown"
            row = {"answer": f"{answer} {answers[answer]}".strip() if answer else open_answer}
            row["cells"] = max(known(run["cells"] for run in runs))
            yield row | {entrant: self.cell(problem, entrant) for entrant in self.entrants}


def assert_shows(shown, expected):
    """The same words, and each number right to half of its last digit."""
    assert NUMBER.sub("#", shown) == NUMBER.sub("#", str(expected)), (shown, expected)
    for one, other in zip(NUMBER.finditer(shown), NUMBER.finditer(str(expected)), strict=True):
        number, due = float(one[1].replace(",", "")), float(other[1]) / UNITS[one[3].strip()]
        slack = 0.5 * 10 ** -len(one[2])
        if one[3] == " s":  # three digits, or else tenths of a millisecond
            slack = min(slack, max(0.00501 * abs(due), 0.00005))
        if one[3] == "%":  # three digits, of which trailing zeros are left out
            slack = min(slack, 0.00501 * abs(due))
        assert number == pytest.approx(due, abs=slack + 1e-8), (shown, expected)


def html_tables(folder):
    page = (folder / "report.html").read_text()
    for name, table in re.findall(r'<h2 id="([\w-]+)">.*?<table(.*?)</table>', page, re.DOTALL):
        rows = (re.findall(r"<t[hd] .*?>(.*?)</t[hd]>", row) for row in table.split("<tr>")[1:])
        yield name, [list(map(html.unescape, row)) for row in rows]


def latex_tables(folder):
    """Each `tabular` of each file, for whatever width."""
    marks = (
        r"\\text(bf|it)|\\(parbox|multicolumn).*?(pt|@\{\}l@\{\})\}|\\ragged(right|left)|\\strut"
    )
    for path in (folder / "tables").iterdir():
        text = path.read_text().replace("--{}", "–")
        for tabular in re.findall(r"\\begin\{tabular\}.*?\n(.*?)\\end", text, re.DOTALL):
            plain = re.sub(rf"{marks}|\\penalty\d+ |[{{}}$]|\\(?=%)", "", tabular)
            head, *rows = (row.split(" & ") for row in re.findall(r"(.*) \\\\\n", plain))
            yield path.stem, [head, *(row + [""] * (len(head) - len(row)) for row in rows)]


def terminal_tables(text):
    names = {"PAR-2": "ranking", "verdict": "neighbours", "winner": "families", "wall": "costs"}
    for part in text.split("\n\n"):
        head, rule, *lines = [*part.splitlines(), ""]
        if "─" in rule:
            spans = [slice(*found.span()) for found in re.finditer("─+", rule)]
            rows = [line for line in lines if "  " in line or line.startswith("virtual")]
            name = next((name for word, name in names.items() if word in head), "proofs")
            yield name, [[line[span].strip() for span in spans] for line in (head, *rows)]


def assert_recomputed(report, at_least):
    study = Study(report.folder / "results.csv")
    makers = {
        "problems": study.problems_table,
        "neighbours": lambda: study.pairs(pairwise),
        "family-pairs": study.family_pairs,
    }
    shown_tables = {
        "html": html_tables(report.folder),
        "latex": latex_tables(report.folder),
        "text": terminal_tables(report.text),
    }
    tables = [(form, *table) for form, own in shown_tables.items() for table in own]
    seen = Counter(name for _, name in {table[:2] for table in tables})
    for _, name, (head, *rows) in tables:
        if name != "entrants":  # which has no figures
            for row, due in zip(rows, (makers.get(name) or getattr(study, name))(), strict=True):
                for column, shown in zip(head, row, strict=True):
                    if column != "problem":
                        assert_shows(shown, due[column])
    assert all(seen[name] == 3 for name in ("ranking", "costs", *at_least)), seen
    assert seen["pairs"] == seen["family-pairs"] == seen["problems"] == 2


def random_run(chance, entrant, has_objective, limit):
    """The entrant `killed` overruns its limit, and `picky` takes no objective."""
    if entrant == "picky" and has_objective:
        return {"status": "unsupported"}
    seconds = round(limit * 10 ** chance.uniform(-2.5, 0.7), 6)
    run = {"status": "optimal" if has_objective else "solved"}
    if is_late := seconds > limit or has_objective == "hard":
        seconds = limit + (0.4 if entrant == "killed" else chance.uniform(0, 0.02))
        run = {"status": "feasible" if has_objective else "unknown", "reason": "time limit reached"}
    if has_objective:
        last = chance.choice([60, 76, 76]) if is_late else 80
        trace = [[seconds * chance.uniform(0.1, 0.5), 40, 80], [seconds * 0.9, last, 80]]
        run |= {"objective": last, "trace": trace}
    if has_objective and not is_late:
        run |= {"proof_bytes": chance.randrange(9000), "check_seconds": seconds / 9}
        run["proved_by"] = chance.choice(["counting", "pysat"])
    encoding = seconds * chance.uniform(0, 0.8)
    run |= {"seconds": seconds, "cpu_seconds": seconds * chance.uniform(0.5, 1.5), "cells": 81}
    run |= {"encoding_seconds": encoding, "solving_seconds": seconds - encoding}
    run |= {"base_memory": 2**25, "peak_memory": chance.randrange(2**25, 2**28)}
    return run | {"model_size": {"variables": chance.randrange(9999), "constraints": 7}}


@pytest.mark.parametrize(
    ("problems", "repeats", "settings"),
    [(9, 3, {}), (9, 2, {"clock": "cpu"}), (4, 3, {"time_limit": 0.05}), (8, 1, {})],
)
def test_the_figures_of_made_up_runs(tmp_path, problems, repeats, settings):
    chance, entrants, lines = random.Random(problems + repeats), ["killed", "prompt", "picky"], []
    for problem, repeat, entrant in product(range(problems), range(repeats), entrants):
        objective = [False, "hard", False, "easy"][problem % 4]
        spec = {"name": "most", "shape": "9x9", "cover": "most"}
        line = {"spec": spec if objective else {"name": "plain", "shape": "9x9"}, "time_limit": 0.1}
        line |= {"job": len(lines) + 1, "problem": problem + 1, "repeat": repeat + 1}
        lines.append(line | {"entrant": entrant} | random_run(chance, entrant, objective, 0.1))
    study = {"command": "compare", "backends": entrants, "threads": 1, "jobs": len(lines)}
    record = json.loads((ROOT / "tests/released/format-1/batch/study.json").read_text())
    (tmp_path / "study.json").write_text(json.dumps(record | {"study": study}))
    (tmp_path / "results.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert_recomputed(pavage.report(tmp_path, latex=True, **settings), ["families", "proofs"])


@pytest.mark.parametrize("clock", ["wall", pytest.param("cpu", marks=pytest.mark.slow)])
def test_the_figures_of_real_runs(tmp_path, clock):
    specs = [
        {"name": "small", "sweep": {"size": [2, 3]}},
        {"name": "most", "shape": "5x5", "pieces": "T-tetromino", "cover": "most"},
        {"name": "hard", "shape": "30x30", "holes": [[1, 1], [-1, -1]]},
    ]
    settings = {"clock": clock, "repeats": 2, "time_limit": 0.2, "latex": True}
    study = pavage.compare(specs, tmp_path, backends="pysat,highs,matching", **settings)
    assert next(s for s in study.ranking if s.entrant == "pysat").outcomes["time-out"] >= 2
    assert_recomputed(study, ["families"])


def test_a_solver_that_is_killed_is_charged_no_more_than_the_limit(tmp_path):
    spec = {
        "holes": [[1, 1], [-1, -1]],
        "sweep": {"size": [30], "constraints": [[{"cells": "covered", "min": 1}]]},
    }
    study = pavage.compare(spec, tmp_path, backends="pysat", time_limit=0.1)
    head, row = dict(terminal_tables(study.text))["costs"]
    assert study[0].seconds > 0.1 and row[head.index("wall")] == "0.100 s"
    columns = (tmp_path / "results.csv").read_text().splitlines()[0].split(",")
    assert len(set(columns)) == len(columns)
