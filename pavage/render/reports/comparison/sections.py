"""The tables of a comparison with their notes, which the terminal, the page and LaTeX share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from math import inf
from typing import Any, NamedTuple

import numpy as np

from pavage.render.reports.comparison.cells import Writer, in_one_unit, in_seconds, labels
from pavage.render.reports.tables import Styled, Table, megabytes
from pavage.runner.comparison.entrants import Entrant
from pavage.runner.comparison.outcomes import OUTCOMES, UNSOUND, Case
from pavage.runner.comparison.runs import SavedRun
from pavage.runner.comparison.scores import Score, Scores
from pavage.runner.comparison.statistics import LEVEL, Floats
from pavage.scheduling.registry import is_auto

MAX_CELLS = 12_000  # in one table, so that the page opens at once
_MAX_FAMILIES = 100
_FEW_ENTRANTS = 5  # which may each have a column, however few the families are
_LONGEST_COUNT = 24  # digits
_PARTIAL = "*"
_PARTIAL_NOTE = "* Over only some of the problems or runs, so not comparable with the rest."


class Section(NamedTuple):
    name: str  # of its LaTeX file
    title: str
    table: Table
    notes: list[str]


def _section(name: str, title: str, table: Table, *notes: str) -> Section:
    figures = (cell for row in table.rows for cell in row[table.words :])
    marked = any(_PARTIAL in str(cell) for cell in figures if getattr(cell, "style", "") != "name")
    return Section(name, title, table, [*filter(None, notes), *[_PARTIAL_NOTE] * marked])


def _par2(score: Score, whole: Score, seconds: Writer) -> str:
    return seconds(score.par2) + _PARTIAL * (0 < score.taken < whole.taken)


def _integral(score: Score, whole: Score, seconds: Writer) -> str:
    return seconds(score.primal_integral) + _PARTIAL * (0 < score.optimised < whole.optimised)


def _gap(score: Score, whole: Score) -> str:
    if score.gap is None:
        return "–"
    return f"{100 * score.gap:.3g}%" + _PARTIAL * (score.optimised < whole.optimised)


def _interval(score: Score, whole: Score, seconds: Writer) -> str:
    if score.par2_interval is None:
        return "–"
    low, high = map(seconds, score.par2_interval)
    return f"{low.removesuffix(' s')} to {high}" + _PARTIAL * (score.taken < whole.taken)


def _has_uneven_repeats(scores: Scores) -> bool:
    cells = scores.row * len(scores.entrants) + scores.column
    return len(set(np.unique(cells[scores.counts], return_counts=True)[1])) > 1


def ranking(scores: Scores) -> Section:
    *entrants, whole = scores.ranking
    label, seconds = labels(scores), in_seconds(score.par2 for score in scores.ranking)
    integral_seconds = in_seconds(score.primal_integral for score in scores.ranking)
    columns: dict[str, Callable[[Score], str]] = {
        "entrant": lambda score: label[score.entrant],
        "best": lambda score: f"{score.best:,}/{score.taken:,}",
        "solved": lambda score: f"{score.solved:,}/{score.taken:,}",
        "PAR-2": lambda score: _par2(score, whole, seconds),
        f"{1 - LEVEL:.0%} interval": lambda score: _interval(score, whole, seconds),
        "primal integral": lambda score: _integral(score, whole, integral_seconds),
        "gap": lambda score: _gap(score, whole),
    }
    if not whole.optimised:
        del columns["best"], columns["primal integral"], columns["gap"]
    seen = [o for o in OUTCOMES[1:] if o == "time-out" or any(s.outcomes[o] for s in entrants)]
    rows: list[list[Any]] = []
    for score in entrants:
        alarming = {o for o in (*UNSOUND, "crashed") if score.outcomes[o]}
        counts = (Styled(f"{score.outcomes[o]:,}", "bad" * (o in alarming)) for o in seen)
        figures = (figure(score) for figure in columns.values())
        rows.append([*figures, f"{score.fastest:,}", *counts])
    last = [*(figure(whole) for figure in columns.values()), "", *[""] * len(seen)]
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
        * (scores.repeats > 1),
        *(f"{short} is short for {name}." for name, short in label.items() if short != name),
    )


def _transposed(table: Table) -> Table:
    """The table of families with a row for each entrant, and its other columns as last rows."""
    (_, *head), winners, sizes, *rows = map(list, zip(table.head, *table.rows, strict=True))
    winners[1:] = (Styled(name, "name") for name in winners[1:])
    return Table(["entrant", *head], [*rows, sizes, winners])


def families(scores: Scores) -> Section:
    order, label, rows = [name for _, name in scores.order], labels(scores), []
    named = list(scores.families.items()) if len(scores.families) > 1 else []
    rankings = {family: scores.ranked(members) for family, members in named[:_MAX_FAMILIES]}
    seconds = in_seconds(score.par2 for ranked in rankings.values() for score in ranked[:-1])
    for family, (*ranked, whole) in rankings.items():
        winner = ranked[0].entrant if ranked[0].best else None
        cells = {
            score.entrant: Styled(
                f"{_par2(score, whole, seconds)} ({score.solved:,})" if score.taken else "–",
                "best" * (score.entrant == winner),
            )
            for score in ranked
        }
        size = f"{len(scores.families[family]):,}"
        rows.append([family, label[winner] if winner else "–", size, *map(cells.get, order)])
    table = Table(["family", "winner", "problems", *map(label.__getitem__, order)], rows, words=2)
    return _section(
        "families",
        "Families",
        _transposed(table) if rows and len(order) > max(len(rows), _FEW_ENTRANTS) else table,
        "PAR-2 in each family and, in brackets, the problems solved.",
        f"These are the first {_MAX_FAMILIES} families." * (len(named) > _MAX_FAMILIES),
    )


def _method_name(method: str) -> str:
    return "not recorded" if is_auto(method) else method


def _tally(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{name} ({count:,})" for name, count in counts if count) or "–"


def methods(scores: Scores) -> Section:
    label, rows = labels(scores), []
    for used in scores.methods[: MAX_CELLS // 3]:
        answers = ((_method_name(method), count) for method, count in used.runs.items())
        tally = _tally([*answers, ("no answer", used.unanswered)])
        rows.append([label[used.entrant], used.family, tally])
    return _section(
        "methods",
        "Methods that auto used",
        Table(["entrant", "family", "methods"], rows, words=3, keys=2),
        "The methods that gave auto its answer, or its best solution, and in how many runs.",
    )


class _Cost(NamedTuple):
    values: Floats  # for each run
    summary: Callable[[Floats], Any]
    text: Callable[[Iterable[float | None]], Writer]  # given all the figures of its column


def _added_memory(run: SavedRun) -> int | None:
    if run.peak_memory is None or run.base_memory is None:
        return None
    return max(run.peak_memory - run.base_memory, 0)


def _summary(scores: Scores, cost: _Cost, column: int, among: Any) -> tuple[float | None, bool]:
    """An entrant's figure, and whether it lacks some of its runs on the problems `among`."""
    own = cost.values[(scores.column == column) & among[scores.row]]
    if not len(known := own[~np.isnan(own)]):
        return None, False
    return cost.summary(known), len(known) < len(own) or not scores.taken[among, column].all()


def _cost_rows(scores: Scores, costs: dict[str, _Cost], among: Any) -> list[list[Any]]:
    label = labels(scores)
    rows: list[list[Any]] = [[label[name]] for _, name in scores.order]
    for cost in costs.values():
        figures = [_summary(scores, cost, column, among) for column, _ in scores.order]
        text = cost.text(figure for figure, _ in figures)
        for row, (figure, is_partial) in zip(rows, figures, strict=True):
            row.append(text(figure) + _PARTIAL * is_partial)
    return rows


def _whole_number(figure: float | None) -> str:
    return "–" if figure is None else f"{figure:,.0f}"


def costs(scores: Scores) -> Section:
    columns = {name: _Cost(own, np.mean, in_seconds) for name, own in scores.within_limit().items()}
    memory = scores.figures(map(_added_memory, scores.runs))
    columns["memory"] = _Cost(memory, np.max, lambda _: megabytes)
    for name in ("variables", "constraints"):
        sizes = scores.figures(run.model_size.get(name) for run in scores.runs)
        columns[name] = _Cost(sizes, np.median, lambda _: _whole_number)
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
    in_bytes = in_one_unit(run.proof_bytes for run in proved)
    columns = {
        "median size": _Cost(sizes, np.median, lambda _: in_bytes),
        "largest": _Cost(sizes, np.max, lambda _: in_bytes),
        "mean check": _Cost(checks, np.mean, in_seconds),
        "longest check": _Cost(checks, np.max, in_seconds),
    }
    rows = _cost_rows(scores, columns, among) if proved else []
    for row, (_, name) in zip(rows, scores.order, strict=False):
        authors = Counter(run.proved_by or "?" for run in proved if run.entrant == name)
        row.insert(1, _tally(authors.most_common()))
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


def _problem_cell(scores: Scores, row: int, column: int, seconds: Writer) -> Styled:
    """Its median time; or else the median value that it reached; or else why there is neither."""
    case = scores.cases[row]
    runs = [run for run in case.runs if run.entrant == scores.entrants[column]]
    if unsound := next((run.outcome for run in runs if run.outcome in UNSOUND), None):
        return Styled(unsound, "bad")
    if (median := scores.seconds[row, column]) < inf:
        return Styled(seconds(median), "best" * bool(scores.fastest[row, column]))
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


def _methods_cell(case: Case, entrant: str) -> str:
    used = (_method_name(run.method) for run in case.runs if run.entrant == entrant and run.method)
    return ", ".join(method for method, _ in Counter(used).most_common()) or "–"


def problems(scores: Scores) -> Section:
    order, autos, label = scores.order, scores.autos, labels(scores)
    words = ["problem", "answer", *(f"{label[name]} used" for name in autos)]
    head = [*words, "cells", *(label[name] for _, name in order)]
    listed = scores.cases[: max(MAX_CELLS // len(head), 1)]
    seconds = in_seconds(scores.seconds[: len(listed)].ravel().tolist())
    rows = [
        [
            *(case.name, _answer(case, scores.best_values.get(row))),
            *(_methods_cell(case, name) for name in autos),
            f"{scores.cells[row]:,}",
            *(_problem_cell(scores, row, column, seconds) for column, _ in order),
        ]
        for row, case in enumerate(listed)
    ]
    return _section(
        "problems",
        "Problems",
        Table(head, rows, len(words)),
        "A time is the median over the repeats. Where most were not solved, the cell has the "
        "median value reached within the limit, or else the commonest outcome.",
        f"These are the first {len(listed):,}. results.csv has every run."
        * (len(listed) < len(scores.cases)),
    )


def entrants(scores: Scores) -> Section:
    label, rows = labels(scores), []
    for _, name in scores.order:
        saved = scores.study.entrants[name]
        program = f"SHA-256 {saved['sha256'][:12]}" if "sha256" in saved else None
        version = ", ".join(filter(None, (saved.get("version"), program)))
        rows.append([label[name], Entrant.from_saved(saved).settings, version or "–"])
    return Section("entrants", "Entrants", Table(["entrant", "runs as", "version"], rows, 3), [])
