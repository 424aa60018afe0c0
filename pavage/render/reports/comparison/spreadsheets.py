"""A comparison's runs and its paired tests as CSV."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter

import msgspec

from pavage.render.reports.batch import problem_cells
from pavage.render.reports.tables import csv_cell, csv_lines, csv_rows
from pavage.runner.comparison.pairs import Difference, Tests
from pavage.runner.comparison.runs import SavedRun
from pavage.runner.comparison.scores import Scores

_LABELS = (  # of a run; few combinations of their values come up
    *("entrant", "backend", "method", "proved_by", "encoding", "outcome", "status", "count"),
    *("repeat", "seed", "objective", "bound", "unique"),
)
_FIGURES = (
    *("seconds", "cpu_seconds", "encoding_seconds", "solving_seconds", "check_seconds"),
    *("proof_bytes", "peak_memory", "base_memory", "cells"),
)
_SIZES = ("variables", "constraints")
_QUALITIES = ("reached", "best_known", "primal_gap", "primal_integral", "trace")


def _quality_cells(scores: Scores, run: SavedRun) -> Sequence[object]:
    """Its values within the limit, and what they score."""
    if not (quality := scores.qualities.get(run.job)):
        return [None] * len(_QUALITIES)
    best, trace = scores.best_values[run.problem - 1], msgspec.json.encode(quality.found).decode()
    return quality.value, best, quality.gap, quality.integral, trace


def runs_csv(scores: Scores) -> Iterator[bytes]:
    """It has all that the report's figures are made of."""
    described = [
        problem_cells(problem) | {"source": problem.get("source")}
        for problem in scores.study.problems
    ]
    used = (key for cells in described for key, value in cells.items() if value is not None)
    about = list(dict.fromkeys(("name", "shape", "topology", *used)))
    counters = sorted({name for run in scores.runs for name in run.counters})
    of_runs = [*_LABELS, *_FIGURES, *_SIZES, *(f"counters.{name}" for name in counters)]
    of_runs += [*_QUALITIES, "clock", "limit", "reason"]
    of_problems = (f"sweep.{key}" if key in of_runs else key for key in about)
    problems = [[csv_cell(cells.get(key)) for key in about] for cells in described]
    labels_of, figures_of = attrgetter(*_LABELS), attrgetter(*_FIGURES)
    repeated = cache(lambda values: list(map(csv_cell, values)))

    def row(run: SavedRun) -> list[object]:
        counts = map(run.counters.get, counters)
        return [
            *(run.job, run.problem, *problems[run.problem - 1], *repeated(labels_of(run))),
            *(*figures_of(run), *map(run.model_size.get, _SIZES)),
            *[count if isinstance(count, int | float) else None for count in counts],
            *(*_quality_cells(scores, run), *repeated((scores.clock, scores.limit, run.reason))),
        ]

    return csv_rows(["job", "problem", *of_problems, *of_runs], map(row, scores.runs))


def pairs_csv(tests: Tests) -> Iterator[bytes]:
    columns = list(dict.fromkeys(("first", "second", "family", *Difference._fields)))
    return csv_lines(columns, (test._asdict() for test in (*tests.overall, *tests.by_family)))
