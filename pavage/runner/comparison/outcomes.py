"""What became of each run, and which runs contradict each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from pavage.runner.comparison.runs import Clock, SavedRun
from pavage.runner.jobs import Fields
from pavage.spec import Spec

OUTCOMES = (
    *("solved", "time-out", "memory", "gave up", "unsupported"),
    *("crashed", "wrong", "disputed", "bad input"),
)
NOT_TAKEN = ("unsupported", "bad input")
UNSOUND = ("wrong", "disputed")

_FAILURES = {"crash": "crashed", "wrong": "wrong", "input": "bad input"}
_WITH_A_SOLUTION = ("solved", "optimal", "feasible")


class Disagreement(NamedTuple):
    problem: str
    wrong: str  # the entrant
    detail: str

    def __str__(self) -> str:
        return f"{self.problem}: {self.wrong} {self.detail}"


class Case:
    """One problem and all its runs."""

    def __init__(self, problem: Fields, name: str) -> None:
        self.problem, self.name = problem, name
        self.runs: list[SavedRun] = []

    @cached_property
    def maximize(self) -> bool:
        goal = Spec(self.problem["spec"]).objective
        return bool(goal and goal.maximize)

    def better(self, value: int, other: int) -> bool:
        return value != other and (value > other) == self.maximize


def outcome_of(run: SavedRun, limit: float, clock: Clock) -> str:
    if run.status in ("error", "unsupported"):
        return _FAILURES.get(run.failure or "", "unsupported")
    if run.stopped or run.status in ("unknown", "feasible"):
        if "memory" in run.reason:
            return "memory"
        return "time-out" if run.stopped or run.time(clock) >= limit else "gave up"
    return "solved" if run.time(clock) <= limit else "time-out"


def _contradiction(case: Case, run: SavedRun, other: SavedRun) -> str | None:
    """How the checked solution of another run shows this one's claim to be false."""
    witness = f"but {other.entrant} found"
    if run.status == "impossible":
        return f"said impossible, {witness} a solution"
    if run.unique is True and other.unique is False:
        return f"said the solution is unique, {witness} two"
    if run.bound is None or other.objective is None or not case.better(other.objective, run.bound):
        return None
    claim = "is optimal" if run.status == "optimal" else "is a bound"
    return f"said {run.bound} {claim}, {witness} {other.objective}"


def _refuted(case: Case) -> Iterator[tuple[SavedRun, str]]:
    witnesses = {
        (other.objective, other.unique): other
        for other in reversed(case.runs)
        if other.status in _WITH_A_SOLUTION and other.count is None
    }.values()
    for run in case.runs:
        if run.outcome == "wrong":
            yield run, f"failed the check: {run.reason}"
        elif run.status == "impossible" or run.unique or run.bound is not None:
            found = (_contradiction(case, run, other) for other in witnesses)
            if detail := next(filter(None, found), None):
                yield run, detail


def _outvoted(case: Case) -> Iterator[tuple[SavedRun, str]]:
    """A count has no witness. Only one that more entrants give than any other goes undisputed."""
    counted = {(run.count, run.entrant): run for run in case.runs if run.count is not None}
    votes = Counter(count for count, _ in counted).most_common()
    if len(votes) < 2:
        return
    winner = votes[0][0] if votes[0][1] > votes[1][1] else None
    for run in case.runs:
        if run.count not in (None, winner):
            rival = next(count for count, _ in votes if count != run.count)
            other = next(name for count, name in counted if count == rival)
            yield run, f"counted {run.count}, but {other} counted {rival}"


def judge(cases: Sequence[Case], limit: float, clock: Clock) -> list[Disagreement]:
    """Sets each run's outcome."""
    found: dict[Disagreement, None] = {}
    for case in cases:
        for run in case.runs:
            run.outcome = outcome_of(run, limit, clock)
        for outcome, faults in (("wrong", _refuted(case)), ("disputed", _outvoted(case))):
            for run, detail in faults:
                run.outcome = outcome
                found[Disagreement(case.name, run.entrant, detail)] = None
    return list(found)
