"""A batch in brief: its tally, a chart where rows and columns are swept, and a map of one hole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput
from pavage.kernel.copies import CLAUSE_PROOFS
from pavage.runner.census import Census
from pavage.runner.jobs import Fields
from pavage.runner.problems import Problems, members
from pavage.spec.keys import OWN_WORDS
from pavage.spec.sweep import Member, Removal, Sweep, values_text

MAX_CHART_CELLS = 100_000  # in all the charts of one report
MAX_CHARTS = 200
MARKS = {"impossible": "O", "unknown": "?", "error": "!", "unsupported": "-"}  # and X for a tiling
NOT_RUN = "."
NO_JOB = 0  # in a map, at a cell that is never the hole; its mark is a space
_KEPT_FAILURES = 5
_KEPT_COUNTS = 40  # whole results, to list counts that lie in no chart
_MAX_VALUED_JOBS = 1_000_000  # later jobs' numbers are not kept, so that memory stays flat
_GROWING_KEYS = {"name", "shape", "topology", "fault_free"}
_UNIQUENESS = {True: "unique", False: "not unique", None: "undecided"}


class Standing:
    def __init__(self, jobs: int, census: Census | None = None) -> None:
        self.census = census
        self.marks = bytearray(NOT_RUN.encode()) * jobs
        self.statuses: Counter[str] = Counter()
        self.certificates: Counter[str] = Counter()
        self.uniqueness: Counter[str] = Counter()  # where it was asked for
        self.clause_proofs: list[int] = []  # the jobs that have one
        self.failures: Counter[str] = Counter()
        self.examples: dict[str, list[Fields]] = {}  # the first few of each kind of failure
        self.quantity = ""  # "count" or "objective", if the jobs have one
        self.values: dict[int, str] = {}  # of that quantity, by job, where it is settled
        self.first_counts: dict[tuple[str, ...], list[Fields]] = {}  # by the swept keys

    def add(self, fields: Fields) -> Fields:
        status = fields["status"]
        self.statuses[status] += 1
        self.marks[fields["job"] - 1] = ord(mark_of(fields))
        if self.census:
            self.census.add(fields)
        if "count" in fields or status == "optimal":
            self._keep_value(fields)
        if "unique_among" in fields:
            self.uniqueness[_UNIQUENESS[fields.get("unique")]] += 1
        if "certificate" in fields:
            self.certificates[kind := str(fields["certificate"].get("kind"))] += 1
            if kind in CLAUSE_PROOFS:
                self.clause_proofs.append(fields["job"])
        if status in ("error", "unsupported"):
            self.failures[kind := str(fields.get("failure", status))] += 1
            if self.failures[kind] <= _KEPT_FAILURES:
                self.examples.setdefault(kind, []).append(fields)
        return fields

    def _keep_value(self, fields: Fields) -> None:
        self.quantity = "count" if "count" in fields else "objective"
        if fields["job"] <= _MAX_VALUED_JOBS:
            self.values[fields["job"]] = str(fields.get(self.quantity))
        if self.quantity == "count":
            alike = self.first_counts.setdefault(tuple(fields.get("sweep", ())), [])
            if len(alike) < _KEPT_COUNTS:
                alike.append(fields)


def mark_of(fields: Fields) -> str:
    return MARKS.get(fields["status"], "X")


class Chart(NamedTuple):
    title: str
    rows: list[int]
    columns: list[int]
    jobs: Ints  # the number of each cell's job
    marks: Any  # one character for each cell
    values: Any = None  # each cell's count or optimum as text, "" if unsettled; or None for all
    quantity: str = ""  # what those are: "count" or "objective"
    is_map: bool = False  # whether a cell stands for a hole there, and not for a size of board
    grows_from: int | None = None  # the least area from which growth by two may keep a tiling
    fixed: str = ""  # the spec's keys outside its `sweep`

    def smallest(self) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
        """The tileable boards that are not seen to fail as they grow by two, and those that do.

        The first are the least boards with no O among their growths in this chart. Only
        dominoes are known to grow so, and with other pieces or rules every board is left over.
        """
        rows, columns = np.array(self.rows), np.array(self.columns)
        bases, others = [], []
        for odd_rows, odd_columns in product((0, 1), repeat=2):
            r, c = rows[rows % 2 == odd_rows], columns[columns % 2 == odd_columns]
            marks = self.marks[np.ix_(rows % 2 == odd_rows, columns % 2 == odd_columns)]
            barred = _spread(marks[::-1, ::-1] == "O")[::-1, ::-1]
            barred |= np.outer(r, c) < (self.grows_from or np.inf)
            growing = (marks == "X") & ~barred
            reached = np.pad(_spread(growing), ((1, 0), (1, 0)))
            least = growing & ~reached[:-1, 1:] & ~reached[1:, :-1]
            bases += [(int(r[i]), int(c[j])) for i, j in np.argwhere(least)]
            others += [(int(r[i]), int(c[j])) for i, j in np.argwhere((marks == "X") & barred)]
        return sorted(bases), sorted(others)


def _spread(cells: Any) -> Any:
    """True from each true cell downwards and to the right."""
    return np.logical_or.accumulate(np.logical_or.accumulate(cells, axis=0), axis=1)


def _grows_from(member: Member) -> int | None:
    """For plain or fault-free dominoes. The lone fault-free domino does not grow."""
    with suppress(BadInput):
        spec = member.spec()
        if (
            spec.keys() <= _GROWING_KEYS
            and len(spec.size) == 2
            and spec.fault_free in (True, False)
        ):
            return 3 if spec.fault_free else 1
    return None


def _label(sweep: Sweep, problems: Problems) -> str:
    """Its own title, or else empty for a lone sweep. One that shares its name is numbered."""
    if title := sweep.base.get("title"):
        return str(title).strip()
    sweeps = [each for _, each in problems.sweeps]
    if sum(each.name == sweep.name for each in sweeps) == 1:
        return sweep.name * (len(sweeps) > 1)
    number = f"sweep {sweeps.index(sweep) + 1}"
    return f"{sweep.name} ({number})" if sweep.name else number


def _fixed_text(sweep: Sweep) -> str:
    """Swept values replace the spec's own, except that holes are removed on top of those."""
    replaced = sweep.axes.keys() - ({"holes"} if sweep.removes_holes else set())
    left_out = {"name", *OWN_WORDS, *replaced}
    fixed = {key: value for key, value in sweep.base.items() if key not in left_out}
    return values_text(fixed)


def _title(sweep: Sweep, values: dict[str, Any], problems: Problems) -> str:
    return ": ".join(filter(None, (_label(sweep, problems), values_text(values)))) or sweep.name


def _size_charts(sweep: Sweep, first: int, problems: Problems) -> Iterator[Chart]:
    """One for each combination of the other keys, as yet without marks."""
    keys, axes = list(sweep.axes), sweep.axes
    jobs = np.arange(first + 1, first + 1 + sweep.combinations)
    jobs = jobs.reshape([len(axes[key]) for key in keys])
    jobs = np.moveaxis(jobs, (keys.index("rows"), keys.index("columns")), (-2, -1))
    order = np.ix_(np.argsort(axes["rows"]), np.argsort(axes["columns"]))
    rows, columns = sorted(axes["rows"]), sorted(axes["columns"])
    others = [key for key in keys if key not in ("rows", "columns")]
    layers = jobs.reshape(-1, *jobs.shape[-2:])
    for chosen, layer in zip(product(*(axes[key] for key in others)), layers, strict=True):
        values = dict(zip(others, chosen, strict=True))
        grows = _grows_from(sweep.member(values | {"rows": rows[0], "columns": columns[0]}))
        yield Chart(
            _title(sweep, values, problems), rows, columns, layer[order], None, grows_from=grows
        )


def _single_hole(member: Member, listed: bool) -> list[int] | None:
    """The one cell that this member removes, from 1. `listed` holes may be typed in any form."""
    if not listed:
        holes = member.values.get("holes")
    else:
        spec = member.spec()
        holes = spec.frame.written(np.flatnonzero(spec.outline & ~spec.free))
    return holes[0] if isinstance(holes, list) and len(holes) == 1 else None


def _hole_maps(sweep: Sweep, first: int, problems: Problems) -> Iterator[Chart]:
    """One for each combination of the other keys and each layer of a box, as yet without marks.

    A map is a table of rows and columns, so only a board of squares has one.
    """
    removals = [value for value in sweep.axes["holes"] if isinstance(value, Removal)]
    if removals and all(removal.holes != 1 for removal in removals):
        return
    listed = len(removals) < len(sweep.axes["holes"])
    boards: dict[str, tuple[str, Ints | None]] = {}  # by the other keys: a title, and cells' jobs
    for job, member in enumerate(islice(members(sweep), 2 * MAX_CHART_CELLS), first + 1):
        with suppress(BadInput):
            if hole := _single_hole(member, listed):
                others = {key: value for key, value in member.values.items() if key != "holes"}
                if (name := str(others)) not in boards:
                    spec = member.spec()
                    jobs = np.full(spec.size, NO_JOB, np.int32) if spec.is_square else None
                    boards[name] = _title(sweep, others, problems), jobs
                if (jobs := boards[name][1]) is not None:
                    jobs[tuple(part - 1 for part in hole)] = job
    for title, jobs in boards.values():
        if jobs is None or np.count_nonzero(jobs) < 2:
            continue
        rows, columns = (list(range(1, side + 1)) for side in jobs.shape[:2])
        for number, layer in enumerate(np.moveaxis(np.atleast_3d(jobs), 2, 0), 1):
            name = f"{title}, layer {number}".lstrip(", ") if jobs.ndim == 3 else title
            yield Chart(name, rows, columns, layer, None, is_map=True)


def _filled(chart: Chart, tally: Standing) -> Chart:
    marks = np.frombuffer(tally.marks, "S1")[chart.jobs - 1].astype("U1")
    chart = chart._replace(marks=np.where(chart.jobs == NO_JOB, " ", marks))
    values = [tally.values.get(job, "") for job in chart.jobs.ravel().tolist()]
    if not any(values):
        return chart
    table = np.array(values, object).reshape(chart.jobs.shape)
    return chart._replace(values=table, quantity=tally.quantity)


def charts(problems: Problems, tally: Standing) -> tuple[list[Chart], int]:
    """The charts and maps, and how many more there are past the limits."""
    found: list[Chart] = []
    cells, left_out = 0, 0
    for first, sweep in problems.sweeps:
        if {"rows", "columns"} <= sweep.axes.keys() and not sweep.removes_holes:
            count = sweep.combinations // len(sweep.axes["rows"]) // len(sweep.axes["columns"])
            size, blank = sweep.combinations, _size_charts(sweep, first, problems)
        elif "holes" in sweep.axes:
            maps = list(_hole_maps(sweep, first, problems))
            count, size, blank = len(maps), sum(each.jobs.size for each in maps), iter(maps)
        else:
            continue
        unkept = tally.quantity and first + size > _MAX_VALUED_JOBS
        if unkept or cells + size > MAX_CHART_CELLS or len(found) + count > MAX_CHARTS:
            left_out += count
        else:
            fixed = _fixed_text(sweep)
            found += (_filled(chart._replace(fixed=fixed), tally) for chart in blank)
            cells += size
    return found, left_out
