"""Who solved what in a comparison, how fast and how well.

A figure for each run is an array in the order of the runs. A figure for each problem and entrant
is a matrix, with a row for each problem.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import product
from math import inf, nan
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.runner.comparison.entrants import VIRTUAL_BEST
from pavage.runner.comparison.outcomes import NOT_TAKEN, Case, Disagreement, judge
from pavage.runner.comparison.quality import Quality, best_value, quality_of, trace_of
from pavage.runner.comparison.runs import Clock, Runs
from pavage.runner.comparison.selection import families_of
from pavage.runner.comparison.statistics import FEWEST_PAIRS, Floats, mean_interval
from pavage.runner.problems import distinct_names
from pavage.scheduling.headway import OUT_OF_TIME
from pavage.scheduling.registry import is_auto


class Score(NamedTuple):
    """One entrant over some problems. Those that it did not take are left out."""

    entrant: str
    taken: int
    solved: int
    fastest: int
    par2: float | None
    outcomes: Counter[str]  # of all its runs
    par2_interval: tuple[float, float] | None
    best: int  # problems that it solved, or on which it reached the best known value
    optimised: int  # how many of those taken have an objective and a known solution
    gap: float | None  # over those, the mean primal gap at the limit
    primal_integral: float | None  # and the mean primal integral, in seconds


class Samples(NamedTuple):
    """Means for each entrant, with a row for each independent sample."""

    par2: Floats
    integral: Floats
    unsolved: Floats  # the share of the runs


class MethodsUsed(NamedTuple):
    """What answered for an entrant that runs as `auto`, in one family."""

    entrant: str
    family: str
    runs: dict[str, int]  # by method, the commonest first
    unanswered: int


def _mean(values: Floats) -> float | None:
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else None


def _rank(score: Score) -> tuple[float, ...]:
    lower_is_better = (score.gap or 0, score.par2, score.primal_integral or 0)
    return (-score.best, -score.solved, *(inf if x is None else x for x in lower_is_better))


class Scores:
    def __init__(self, study: Runs, limit: float, clock: Clock) -> None:
        self.study, self.runs, self.limit, self.clock = study, study.runs, limit, clock
        self.entrants = list(study.entrants)
        self.cases = list(map(Case, study.problems, distinct_names(study.problems)))
        self.families = families_of(study.problems)  # the rows of each
        self.disagreements = self._judged()

        columns = {name: column for column, name in enumerate(self.entrants)}
        self.row = np.array([run.problem - 1 for run in self.runs], np.int64)
        self.column = np.array([columns[run.entrant] for run in self.runs], np.int64)
        self.repeat = np.array([run.repeat for run in self.runs], np.int64)
        self.repeats = int(self.repeat.max(initial=1))
        self.counts = np.array([run.outcome not in NOT_TAKEN for run in self.runs], bool)
        self.time = np.array([r.time(clock) if r.outcome == "solved" else inf for r in self.runs])
        self.penalised = np.where(self.counts, np.minimum(self.time, 2 * limit), nan)
        self._measure_quality()

        self.par2 = self._means(self.penalised, self.row)
        self.run_unsolved = np.where(self.counts, self.time == inf, nan)
        self.unsolved = self._means(self.run_unsolved, self.row)
        self.taken: Bools = ~np.isnan(self.par2)
        self.seconds = self._medians(self.time)  # finite just when most repeats were solved
        self.gap = self._means(self.run_gap, self.row)
        self.integral = self._means(self.run_integral, self.row)
        self.at_best: Bools = (self.seconds < inf) | (self._medians(self.run_gap) == 0)
        quickest = self.seconds.min(axis=1, keepdims=True)
        self.fastest: Bools = (self.seconds == quickest) & (self.seconds < inf)
        self.cells = np.zeros(len(self.cases), np.int64)
        np.maximum.at(self.cells, self.row, [run.cells or 0 for run in self.runs])

    def _judged(self) -> list[Disagreement]:
        """Gives each case its runs. A wrong answer stays wrong whoever is left out."""
        for run in (*self.runs, *self.study.witnesses):
            self.cases[run.problem - 1].runs.append(run)
        found = judge(self.cases, self.limit, self.clock)
        for case in self.cases if self.study.witnesses else ():
            case.runs = [run for run in case.runs if run.entrant in self.study.entrants]
        return [each for each in found if each.wrong in self.study.entrants]

    def _measure_quality(self) -> None:
        self.best_values: dict[int, int] = {}  # by row
        self.qualities: dict[int, Quality] = {}  # by job
        rows = {run.problem - 1 for run in self.runs if run.objective is not None and not run.count}
        for row in sorted(rows):
            runs = [run for run in self.cases[row].runs if run.outcome not in NOT_TAKEN]
            traces = [trace_of(run, self.limit, self.clock) for run in runs]
            if (best := best_value(self.cases[row], traces)) is not None:
                self.best_values[row] = best
                for run, trace in zip(runs, traces, strict=True):
                    self.qualities[run.job] = quality_of(trace, best, self.limit)
        found = [self.qualities.get(run.job) for run in self.runs]
        self.run_gap = np.array([quality.gap if quality else nan for quality in found])
        self.run_integral = np.array([quality.integral if quality else nan for quality in found])

    def figures(self, values: Iterable[float | None]) -> Floats:
        """One for each run; NaN where there is none, or where the run does not count."""
        return np.where(self.counts, np.array(list(values), float), nan)

    def within_limit(self) -> dict[str, Floats]:
        """Each run's wall, CPU, encoding and solving times, as if it had stopped at the limit.

        A solver that must be killed runs on for longer than one that stops by itself.
        """
        wall, cpu, encoding, solving = (
            self.figures(map(attrgetter(name), self.runs))
            for name in ("seconds", "cpu_seconds", "encoding_seconds", "solving_seconds")
        )
        on_the_clock = self.figures(run.time(self.clock) for run in self.runs)
        share = self.limit / np.maximum(on_the_clock, self.limit)
        return {
            "wall": wall * share,
            "CPU": cpu * share,
            "encoding": np.minimum(encoding, wall * share),
            "solving": np.maximum(solving - wall * (1 - share), 0),
        }

    def _means(self, values: Floats, rows: Ints) -> Floats:
        """The mean of the known values, for each entrant in each of these rows."""
        known, width = ~np.isnan(values), len(self.entrants)
        means = np.full((rows.max(initial=-1) + 1, width), nan)
        cells = rows[known] * width + self.column[known]
        filled, cell, sizes = np.unique(cells, return_inverse=True, return_counts=True)
        means.flat[filled] = np.bincount(cell, values[known]) / sizes
        return means

    def _medians(self, values: Floats) -> Floats:
        """The median over the repeats; infinite where there are none."""
        cells = self.row * len(self.entrants) + self.column
        order = np.lexsort((values, cells))
        filled, first, size = np.unique(cells[order], return_index=True, return_counts=True)
        medians = np.full((len(self.cases), len(self.entrants)), inf)
        lower, upper = values[order[first + (size - 1) // 2]], values[order[first + size // 2]]
        medians.flat[filled] = (lower + upper) / 2
        return medians

    def samples(self, rows: Sequence[int]) -> Samples:
        """Each of these problems is one. If they are too few for a test, each repeat is."""
        if len(rows) >= FEWEST_PAIRS or self.repeats == 1:
            return Samples(self.par2[rows], self.integral[rows], self.unsolved[rows])
        among = np.isin(self.row, rows)
        keys, places = (self.repeat * len(self.cases) + self.row)[among], np.zeros_like(self.row)
        places[among] = np.unique(keys, return_inverse=True)[1]
        figures = (self.penalised, self.run_integral, self.run_unsolved)
        return Samples(*(self._means(np.where(among, each, nan), places) for each in figures))

    def _score(self, name: str, rows: Any) -> Score:
        """For the virtual best, each figure is the best of any entrant on each problem."""
        real = name != VIRTUAL_BEST

        def own(matrix: Any, best_of: np.ufunc) -> Any:
            return (
                matrix[rows, self.entrants.index(name)] if real else best_of.reduce(matrix[rows], 1)
            )

        integrals = own(self.integral, np.fmin)
        return Score(
            entrant=name,
            taken=int(own(self.taken, np.logical_or).sum()),
            solved=int((own(self.seconds, np.fmin) < inf).sum()),
            fastest=int(own(self.fastest, np.logical_or).sum()) if real else 0,
            par2=_mean(own(self.par2, np.fmin)),
            outcomes=Counter(),
            par2_interval=None,
            best=int(own(self.at_best, np.logical_or).sum()),
            optimised=int((~np.isnan(integrals)).sum()),
            gap=_mean(own(self.gap, np.fmin)),
            primal_integral=_mean(integrals),
        )

    def ranked(self, rows: Any = slice(None)) -> list[Score]:
        """The best first, and the virtual best last."""
        scores = sorted((self._score(name, rows) for name in self.entrants), key=_rank)
        return [*scores, self._score(VIRTUAL_BEST, rows)]

    @cached_property
    def ranking(self) -> list[Score]:
        """Over all the problems, with outcomes and intervals."""
        outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        for (name, outcome), count in Counter((r.entrant, r.outcome) for r in self.runs).items():
            outcomes[name][outcome] = count
        times = dict(zip(self.entrants, self.samples(range(len(self.cases))).par2.T, strict=True))
        intervals = {name: mean_interval(own[~np.isnan(own)]) for name, own in times.items()}
        return [
            score._replace(
                outcomes=outcomes[score.entrant], par2_interval=intervals.get(score.entrant)
            )
            for score in self.ranked()
        ]

    @property
    def order(self) -> list[tuple[int, str]]:
        """The entrants' columns and names, the best first."""
        return [(self.entrants.index(score.entrant), score.entrant) for score in self.ranking[:-1]]

    @property
    def autos(self) -> list[str]:
        """The entrants that choose their method for each problem."""
        return [name for _, name in self.order if is_auto(self.study.entrants[name]["backend"])]

    @cached_property
    def methods(self) -> list[MethodsUsed]:
        found = []
        for name, (family, rows) in product(self.autos, self.families.items()):
            runs = (run for row in rows for run in self.cases[row].runs if run.entrant == name)
            if used := Counter(run.method for run in runs if run.outcome not in NOT_TAKEN):
                answers = {method: count for method, count in used.most_common() if method}
                found.append(MethodsUsed(name, family, answers, used[None]))
        return found


def fair_limit(study: Runs, asked: float | None = None) -> float:
    """The time limit by which all the runs can be judged: no run was stopped short of it."""
    limits = {(run.time_limit, run.reason == OUT_OF_TIME) for run in study.runs if run.time_limit}
    saved = [r["time_limit"] for r in study.records if r.get("time_limit")]
    highest = asked or max(saved or [limit for limit, _ in limits], default=1.0)
    return float(min([highest, *(limit for limit, stopped in limits if stopped)]))
