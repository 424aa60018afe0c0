"""The tables of a comparison with their notes, which the terminal, the page and LaTeX share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import combinations, pairwise
from math import inf
from typing import Any, NamedTuple

import numpy as np

from pavage.render.reports.tables import Styled, Table, duration, file_size, megabytes
from pavage.runner.comparison.entrants import Entrant
from pavage.runner.comparison.outcomes import OUTCOMES, UNSOUND, Case
from pavage.runner.comparison.runs import SavedRun
from pavage.runner.comparison.scores import LEAST_SECONDS, TIE_SHARE, Difference, Score, Scores
from pavage.runner.comparison.statistics import FEWEST_PAIRS, LEVEL, Floats

MAX_CELLS = 12_000  # in one table, so that the page opens at once
_MAX_FAMILIES = 100
_ALL_PAIRS = 8  # with more entrants than this, only neighbours in the ranking are tested
_LONGEST_COUNT = 24  # digits
_PARTIAL = "*"
_PARTIAL_NOTE = "* Over only some of the problems or runs, so not comparable with the rest."


class Section(NamedTuple):
    name: str  # of its LaTeX file
    title: str
    table: Table
    notes: list[str]


def _section(name: str, title: str, table: Table, *notes: str) -> Section:
    figures = (str(cell) for row in table.rows for cell in row[table.words :])
    marked = any(_PARTIAL in figure for figure in figures)
    return Section(name, title, table, [*filter(None, notes), *[_PARTIAL_NOTE] * marked])


def _par2(score: Score, whole: Score) -> str:
    return duration(score.par2) + _PARTIAL * (0 < score.taken < whole.taken)


def _integral(score: Score, whole: Score) -> str:
    return duration(score.primal_integral) + _PARTIAL * (0 < score.optimised < whole.optimised)


def _gap(score: Score, whole: Score) -> str:
    if score.gap is None:
        return "–"
    return f"{100 * score.gap:.3g}%" + _PARTIAL * (score.optimised < whole.optimised)


def _interval(score: Score, whole: Score) -> str:
    if score.par2_interval is None:
        return "–"
    return " to ".join(map(duration, score.par2_interval)) + _PARTIAL * (score.taken < whole.taken)


def _has_uneven_repeats(scores: Scores) -> bool:
    cells = scores.row * len(scores.entrants) + scores.column
    return len(set(np.unique(cells[scores.counts], return_counts=True)[1])) > 1


def ranking(scores: Scores) -> Section:
    *entrants, whole = scores.ranking
    columns: dict[str, Callable[[Score, Score], str]] = {
        "entrant": lambda score, _: score.entrant,
        "best": lambda score, _: f"{score.best:,}/{score.taken:,}",
        "solved": lambda score, _: f"{score.solved:,}/{score.taken:,}",
        "PAR-2": _par2,
        f"{1 - LEVEL:.0%} interval": _interval,
        "primal integral": _integral,
        "gap": _gap,
    }
    if not whole.optimised:
        del columns["best"], columns["primal integral"], columns["gap"]
    seen = [o for o in OUTCOMES[1:] if o == "time-out" or any(s.outcomes[o] for s in entrants)]
    rows: list[list[Any]] = []
    for score in entrants:
        alarming = {o for o in (*UNSOUND, "crashed") if score.outcomes[o]}
        counts = (Styled(f"{score.outcomes[o]:,}", "bad" * (o in alarming)) for o in seen)
        figures = (figure(score, whole) for figure in columns.values())
        rows.append([*figures, f"{score.fastest:,}", *counts])
    last = [*(figure(whole, whole) for figure in columns.values()), "", *[""] * len(seen)]
    rows.append([Styled(text, "virtual") for text in last])
    clock = "CPU" if scores.clock == "cpu" else "wall"
    return _section(
        "ranking",
        "Ranking",
        Table([*columns, "fastest", *seen], rows),
        f"PAR-2 is the mean {clock} time, counting an unsolved run as twice the "
        f"{scores.limit:g} s limit.",
        "Each problem weighs the same, however many runs it has." * _has_uneven_repeats(scores),
        "Best counts the problems solved, or brought to the best known value. The primal "
        "integral adds up the gap to that value over time; lower is better."
        * bool(whole.optimised),
        "Solved and fastest count problems, by their median repeat; the rest count runs."
        * bool(scores.repeat.max(initial=1) > 1),
    )


def differences(scores: Scores, every_pair: bool) -> list[Difference]:
    names = [score.entrant for score in scores.ranking[:-1] if score.taken]
    pairs = combinations(names, 2) if every_pair and len(names) <= _ALL_PAIRS else pairwise(names)
    return [scores.difference(*pair) for pair in pairs]


def _verdict(difference: Difference) -> str:
    if difference.better is not None:
        return f"{'first' if difference.better == difference.first else 'second'} is mostly ahead"
    if not difference.pairs:
        return "no problem in common"
    return "cannot be told apart" + " (too few runs)" * (difference.pairs < FEWEST_PAIRS)


def pairs(scores: Scores, every_pair: bool) -> Section:
    rows = [
        [
            *(d.first, d.second, _verdict(d), f"{d.pairs:,}"),
            "–" if d.ratio is None else f"{d.ratio:,.0f}" if d.ratio >= 100 else f"{d.ratio:.3g}",
            "< 0.001" if d.p < 0.001 else f"{d.p:.3f}",
        ]
        for d in differences(scores, every_pair)
    ]
    unit = "run by run, so only for these problems" if scores.pairs_runs else "problem by problem"
    return _section(
        "pairs",
        "Paired tests",
        Table(["first", "second", "verdict", "pairs", "ratio", "p"], rows, words=3),
        f"Wilcoxon's signed-rank test at p < {LEVEL}, {unit}. Times within {TIE_SHARE:.0%} draw.",
        "The ratio is the second's PAR-2 time over the first's, as a geometric mean.",
        "Where neither solved a problem, their primal integrals stand in for their times."
        * bool(scores.best_values),
        f"A time of 0 counts as {LEAST_SECONDS:f} s." * bool((scores.time == 0).any()),
    )


def families(scores: Scores) -> Section:
    order, rows = [name for _, name in scores.order], []
    named = list(scores.families.items()) if len(scores.families) > 1 else []
    for family, members in named[:_MAX_FAMILIES]:
        *ranked, whole = scores.ranked(members)
        winner = ranked[0].entrant if ranked[0].best else None
        cells = {
            score.entrant: Styled(
                f"{_par2(score, whole)} ({score.solved:,})" if score.taken else "–",
                "best" * (score.entrant == winner),
            )
            for score in ranked
        }
        rows.append([family, winner or "–", f"{len(members):,}", *map(cells.get, order)])
    return _section(
        "families",
        "Families",
        Table(["family", "winner", "problems", *order], rows, words=2),
        "PAR-2 in each family and, in brackets, the problems solved.",
        f"These are the first {_MAX_FAMILIES} families." * (len(named) > _MAX_FAMILIES),
    )


class _Cost(NamedTuple):
    values: Floats  # for each run
    summary: Callable[[Floats], Any]
    text: Callable[[float], str]


def _added_memory(run: SavedRun) -> int | None:
    if run.peak_memory is None or run.base_memory is None:
        return None
    return max(run.peak_memory - run.base_memory, 0)


def _cost_rows(scores: Scores, costs: dict[str, _Cost], among: Any) -> list[list[Any]]:
    """A figure is marked unless it is of all an entrant's runs on all the problems `among`."""
    rows: list[list[Any]] = [[name] for _, name in scores.order]
    for cost in costs.values():
        for row, (column, _) in zip(rows, scores.order, strict=True):
            own = cost.values[(scores.column == column) & among[scores.row]]
            known = own[~np.isnan(own)]
            partial = len(known) < len(own) or not scores.taken[among, column].all()
            row.append(cost.text(cost.summary(known)) + _PARTIAL * partial if len(known) else "–")
    return rows


def costs(scores: Scores) -> Section:
    columns = {name: _Cost(own, np.mean, duration) for name, own in scores.within_limit().items()}
    columns["memory"] = _Cost(scores.figures(map(_added_memory, scores.runs)), np.max, megabytes)
    for name in ("variables", "constraints"):
        sizes = scores.figures(run.model_size.get(name) for run in scores.runs)
        columns[name] = _Cost(sizes, np.median, "{:,.0f}".format)
    return _section(
        "costs",
        "Costs",
        Table(["entrant", *columns], _cost_rows(scores, columns, scores.taken.any(axis=1))),
        "Times are means over runs, memory is the most that a run added, and sizes are medians.",
        f"A run that went past the {scores.limit:g} s limit counts only up to it.",
    )


def proofs(scores: Scores) -> Section:
    proved = [run for run in scores.runs if run.proof_bytes is not None]
    among = np.zeros(len(scores.cases), bool)
    among[[run.problem - 1 for run in proved]] = True
    sizes = scores.figures(run.proof_bytes for run in scores.runs)
    checks = scores.figures(run.check_seconds for run in scores.runs)
    columns = {
        "median size": _Cost(sizes, np.median, file_size),
        "largest": _Cost(sizes, np.max, file_size),
        "mean check": _Cost(checks, np.mean, duration),
        "longest check": _Cost(checks, np.max, duration),
    }
    rows = _cost_rows(scores, columns, among) if proved else []
    for row in rows:
        authors = Counter(run.proved_by or "?" for run in proved if run.entrant == row[0])
        written = ", ".join(f"{author} ({count:,})" for author, count in authors.most_common())
        row.insert(1, written or "–")
    return _section(
        "proofs",
        "Proofs",
        Table(["entrant", "written by", *columns], rows, words=2),
        "Every proof was checked. The check is part of its run's time.",
    )


def _unsolved_cell(runs: list[SavedRun]) -> Styled:
    outcomes = Counter(run.outcome for run in runs if run.outcome != "solved")
    outcome = outcomes.most_common(1)[0][0] if outcomes else "not run"
    return Styled(outcome, "bad" if outcome == "crashed" else "none")


def _problem_cell(scores: Scores, row: int, column: int) -> Styled:
    """Its median time; or else the median value that it reached; or else why there is neither."""
    case = scores.cases[row]
    runs = [run for run in case.runs if run.entrant == scores.entrants[column]]
    if unsound := next((run.outcome for run in runs if run.outcome in UNSOUND), None):
        return Styled(unsound, "bad")
    if (seconds := scores.seconds[row, column]) < inf:
        return Styled(duration(seconds), "best" * bool(scores.fastest[row, column]))
    qualities = [scores.qualities[run.job] for run in runs if run.job in scores.qualities]
    qualities.sort(key=lambda quality: (quality.gap, quality.value is None))
    if qualities and (value := qualities[len(qualities) // 2].value) is not None:
        leads = scores.at_best[row, column] and not scores.fastest[row].any()
        return Styled(f"reached {value}", "best" if leads else "none")
    return _unsolved_cell(runs)


def _answer(case: Case, best: int | None) -> str:
    sound = [run for run in case.runs if run.outcome not in UNSOUND]
    if count := next((run.count for run in sound if run.count), None):
        return count if len(count) <= _LONGEST_COUNT else f"{count[:8]}… ({len(count):,} digits)"
    for status in ("optimal", "solved", "impossible"):
        if run := next((run for run in sound if run.status == status), None):
            return status if run.objective is None else f"{status} {run.objective}"
    return "unknown" if best is None else f"best known {best}"


def problems(scores: Scores) -> Section:
    order = scores.order
    listed = scores.cases[: max(MAX_CELLS // (len(order) + 3), 1)]
    rows = [
        [
            *(case.name, _answer(case, scores.best_values.get(row)), f"{scores.cells[row]:,}"),
            *(_problem_cell(scores, row, column) for column, _ in order),
        ]
        for row, case in enumerate(listed)
    ]
    return _section(
        "problems",
        "Problems",
        Table(["problem", "answer", "cells", *(name for _, name in order)], rows, words=2),
        "A time is the median over the repeats. Where most were not solved, the cell has the "
        "median value reached within the limit, or else the commonest outcome.",
        f"These are the first {len(listed):,}. results.csv has every run."
        * (len(listed) < len(scores.cases)),
    )


def entrants(scores: Scores) -> Section:
    rows = []
    for _, name in scores.order:
        saved = scores.study.entrants[name]
        program = f"SHA-256 {saved['sha256'][:12]}" if "sha256" in saved else None
        version = ", ".join(filter(None, (saved.get("version"), program)))
        rows.append([name, Entrant.from_saved(saved).settings, version or "–"])
    return Section("entrants", "Entrants", Table(["entrant", "runs as", "version"], rows, 3), [])
