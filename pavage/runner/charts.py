"""A batch in brief: its counts, and an X/O chart wherever rows and columns are swept."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.runner.jobs import Fields
from pavage.runner.problems import Problems
from pavage.spec.sweep import Sweep, values_text

MAX_CHART_CELLS = 100_000  # in all the charts of one report
MAX_CHARTS = 200
MARKS = {"impossible": "O", "unknown": "?", "error": "!", "unsupported": "-"}  # and X for a tiling
NOT_RUN = "."
_KEPT_FAILURES = 5


class Tally:
    def __init__(self, jobs: int) -> None:
        self.marks = bytearray(NOT_RUN.encode()) * jobs
        self.statuses: Counter[str] = Counter()
        self.certificates: Counter[str] = Counter()
        self.clause_proofs: list[int] = []  # the jobs that have one
        self.failures: Counter[str] = Counter()
        self.examples: dict[str, list[Fields]] = {}  # the first few of each kind of failure

    def add(self, fields: Fields) -> Fields:
        status = fields["status"]
        self.statuses[status] += 1
        self.marks[fields["job"] - 1] = ord(mark_of(fields))
        if "certificate" in fields:
            self.certificates[kind := str(fields["certificate"].get("kind"))] += 1
            self.clause_proofs += [fields["job"]] * (kind == "drat")
        if status in ("error", "unsupported"):
            self.failures[kind := str(fields.get("failure", status))] += 1
            if self.failures[kind] <= _KEPT_FAILURES:
                self.examples.setdefault(kind, []).append(fields)
        return fields


def mark_of(fields: Fields) -> str:
    return "O" if fields.get("count") == "0" else MARKS.get(fields["status"], "X")


class Chart(NamedTuple):
    title: str
    rows: list[int]
    columns: list[int]
    jobs: Ints  # the number of each cell's job
    marks: Any  # one character for each cell

    def smallest(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The boards from which growth by two gives only tileable ones, and the others left over.

        The first are the least boards with no O among their growths in this chart.
        """
        rows, columns = np.array(self.rows), np.array(self.columns)
        bases, others = [], []
        for odd_rows, odd_columns in product((0, 1), repeat=2):
            r, c = rows[rows % 2 == odd_rows], columns[columns % 2 == odd_columns]
            marks = self.marks[np.ix_(rows % 2 == odd_rows, columns % 2 == odd_columns)]
            barred = _spread(marks[::-1, ::-1] == "O")[::-1, ::-1]
            growing = (marks == "X") & ~barred
            reached = np.pad(_spread(growing), ((1, 0), (1, 0)))
            least = growing & ~reached[:-1, 1:] & ~reached[1:, :-1]
            bases += [(int(r[i]), int(c[j])) for i, j in np.argwhere(least)]
            others += [(int(r[i]), int(c[j])) for i, j in np.argwhere((marks == "X") & barred)]
        return sorted(bases), sorted(others)


def _spread(cells: Any) -> Any:
    """True from each true cell downwards and to the right."""
    return np.logical_or.accumulate(np.logical_or.accumulate(cells, axis=0), axis=1)


def _charts_of(sweep: Sweep, first: int, marks: Any, named: bool) -> Iterator[Chart]:
    keys, axes = list(sweep.axes), sweep.axes
    jobs = np.arange(first + 1, first + 1 + sweep.combinations).reshape(
        [len(axes[k]) for k in keys]
    )
    jobs = np.moveaxis(jobs, (keys.index("rows"), keys.index("columns")), (-2, -1))
    order = np.ix_(np.argsort(axes["rows"]), np.argsort(axes["columns"]))
    others = [key for key in keys if key not in ("rows", "columns")]
    layers = jobs.reshape(-1, *jobs.shape[-2:])
    for values, layer in zip(product(*(axes[key] for key in others)), layers, strict=True):
        title = values_text(dict(zip(others, values, strict=True)))
        title = ": ".join(filter(None, (sweep.name * (named or not title), title)))
        yield Chart(
            title,
            sorted(axes["rows"]),
            sorted(axes["columns"]),
            layer[order],
            marks[layer[order] - 1].astype("U1"),
        )


def charts(problems: Problems, tally: Tally) -> tuple[list[Chart], int]:
    """The charts, and how many more there are past the limits."""
    found: list[Chart] = []
    marks, cells, left_out = np.frombuffer(tally.marks, "S1"), 0, 0
    for first, sweep in problems.sweeps:
        if {"rows", "columns"} <= sweep.axes.keys() and not sweep.removes_holes:
            count = sweep.combinations // len(sweep.axes["rows"]) // len(sweep.axes["columns"])
            if cells + sweep.combinations > MAX_CHART_CELLS or len(found) + count > MAX_CHARTS:
                left_out += count
            else:
                found += _charts_of(sweep, first, marks, len(problems.sweeps) > 1)
                cells += sweep.combinations
    return found, left_out
