"""The best that is known of one problem, and how a backend's answers add to it."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pavage.backends.base import Answer, Backend, Problem, Run
from pavage.backends.rounds import rounds
from pavage.errors import CheckFailed, Contradiction, require
from pavage.geometry import Solution
from pavage.processes import clock, publish
from pavage.results import Result
from pavage.results.checking import (
    Certificate,
    Facts,
    SideConditionFailed,
    check,
)
from pavage.results.parts import SavedCertificate
from pavage.results.result import Status
from pavage.spec import Spec

_UNPROVED: dict[Status, Status] = {"impossible": "unknown", "optimal": "feasible"}


class Proof(NamedTuple):
    """A certificate that has been checked."""

    certificate: SavedCertificate
    best: int | None  # the value that nothing beats; None if there is no solution at all
    reason: str  # the argument, in words
    method: str  # that found it
    by: str  # the solver that wrote it, where that is another
    check_seconds: float


class Findings(NamedTuple):
    """What a lane knows. It has checked all of this itself."""

    backend: str
    solution: Solution | None
    facts: Facts
    bound: int | None
    impossible: bool
    proof: Proof | None
    unique: bool | None
    other: Solution | None
    reason: str | None
    counters: dict[str, int | float]


def _will_do(certificate: Certificate, demanded: str | None) -> bool:
    """`drat` stands for any clause proof."""
    kind = certificate["kind"]
    return demanded in (None, kind) or (demanded, kind) == ("drat", "lrat")


def identity_of(solution: Solution) -> bytes:
    """Two solutions differ just if their tiles or their numbers do."""
    numbers = () if solution.numbers is None else solution.numbers.clip(-1)
    return np.append(np.sort(solution.tiles.keys), np.asarray(numbers, np.int64)).tobytes()


def _publish_result(search: Search) -> None:
    publish(search.result())


class Search:
    """Any number of backends may add to it.

    Whatever improves is published, unless `quiet`, so that it survives a time limit or Ctrl-C.
    With `proving`, results say "impossible" or "optimal" only once they have a certificate.
    """

    def __init__(
        self,
        spec: Spec,
        run: Run,
        problem: Problem | None = None,
        *,
        proving: bool = False,
        quiet: bool = False,
    ) -> None:
        self.spec = spec
        self.run = run
        self.proving = proving
        self.on_change: Callable[[Search], None] | None = None if quiet else _publish_result
        self.problem = problem or Problem(spec, run)
        self.board = self.problem.board
        self.backend = run.backend  # the one that found the solution, or that there is none
        self.solution: Solution | None = None
        self.facts = Facts(None, None)
        self.to_beat: int | None = None  # the solution's value, or a rival's better one
        self.bound: int | None = None
        self.impossible = False
        self.unique: bool | None = None
        self.other: Solution | None = None
        self.compared = False  # whether `unique` is now the answer that `run.unique` asked for
        self.group_order: int | None = None  # once that is asked up to symmetry
        self.proof: Proof | None = None
        self.reason: str | None = None  # why the last backend gave up
        self.counters: dict[str, int | float] = {}
        self._demanded: int | None = None  # the value that the Model already says must be beaten

    @property
    def status(self) -> Status:
        if self.solution is None:
            return "impossible" if self.impossible else "unknown"
        if self.spec.objective is None:
            return "solved"
        return "optimal" if self.bound == self.facts.objective else "feasible"

    @property
    def settled(self) -> bool:
        """Whether no better solution is left to find."""
        if self.to_beat is not None:
            return self.bound == self.to_beat
        return self.impossible or self.solution is not None

    @property
    def check_seconds(self) -> float | None:
        return self.proof.check_seconds if self.proof else None

    def result(self) -> Result:
        status, bound, proof = self.status, None if self.impossible else self.bound, self.proof
        if self.proving and not proof and status in _UNPROVED:
            status, bound = _UNPROVED[status], None
        unique, among = self.unique, None
        if self.run.unique and self.solution:
            among = "best" if self.spec.objective else "all"
            unique = unique if status in ("solved", "optimal") and self.compared else None
        elif self.solution and self.spec.goals.unique:
            unique = True
        unsettled = status in ("unknown", "feasible") or (among and unique is None)
        return Result(
            self.spec,
            status,
            self.backend,
            round(self.run.elapsed(), 4),
            proof.reason if proof else self.reason if unsettled else None,
            solution=self.solution,
            other=self.other if unique is False else None,
            frequencies=self.facts.frequencies,
            unique=unique,
            unique_among=among,
            up_to_symmetry=True if among and self.run.up_to_symmetry else None,
            turns_only=True if among and self.run.turns_only else None,
            group_order=self.group_order,
            objective=self.facts.objective,
            bound=bound,
            certificate=proof.certificate if proof else None,
            proved_by=proof.by if proof else None,
        )

    def publish(self) -> None:
        if self.on_change:
            self.on_change(self)

    def _beats(self, value: int | None, other: int | None) -> bool:
        goal = self.spec.objective
        return bool(goal and value is not None and (other is None or goal.better(value, other)))

    def certify(self, certificate: Certificate, finder: Backend, by: str | None = None) -> None:
        """Checks and keeps a proof that there is no solution, or none better than the best."""
        began, method = clock(), finder.name
        run = self.run.but(best=self.to_beat, reporter=method if self.proving else None)
        reason = finder.have_checked(self.problem, certificate, run)
        self.proof = Proof(
            dict(certificate), self.to_beat, reason, method, by or method, clock() - began
        )

    def checked(self, solution: Solution, backend: str) -> Facts:
        try:
            return check(self.board, solution)
        except SideConditionFailed:
            raise
        except CheckFailed as failure:
            raise CheckFailed(f"{backend} gave a wrong solution: {failure}") from None

    def offer(self, solution: Solution, backend: str) -> bool:
        """Checks a solution, and keeps it if it is the best. Raises CheckFailed if it is wrong."""
        return self._keep(solution, self.checked(solution, backend), backend)

    def start_from(self, known: Result | None) -> None:
        """Takes the solution of an earlier run, if it had one."""
        if known and known.solution:
            self.offer(known.solution.on(self.board), known.backend or self.backend)

    def _keep(self, solution: Solution, facts: Facts, backend: str) -> bool:
        if self.impossible or (self.bound is not None and self._beats(facts.objective, self.bound)):
            claim = "impossible" if self.impossible else f"that {self.bound} cannot be beaten"
            raise Contradiction(
                f"{self.backend} said {claim}, but that is wrong; {backend} shows it"
            )
        improves = self._beats(facts.objective, self.to_beat) if self.spec.objective else True
        if improves:
            self.solution, self.facts, self.backend = solution, facts, backend
            self.to_beat = facts.objective
        return improves

    def tighten(self, bound: int | None) -> bool:
        """Takes a bound on the solutions that beat the best one, and so on all but that one."""
        if bound is None or self.spec.objective is None:
            return False
        if self._beats(self.to_beat, bound):
            bound = self.to_beat
        if self.bound is not None and not self._beats(self.bound, bound):
            return False
        self.bound = bound
        return True

    def exhausted(self, backend: str) -> None:
        """There is no solution, or none better than the best."""
        if self.solution is None and self.to_beat is None and not self.impossible:
            self.impossible, self.backend = True, backend
        self.tighten(self.to_beat)

    def take(self, answer: Answer, backend: Backend) -> str | None:
        """Takes in an answer's solution and bound. Returns any side condition that it fails."""
        solution = self.problem.solution_of(answer)
        if solution and backend.takes_rows and self.problem.model.lazy:
            from pavage.models.cuts import breaks_lazy_rule

            if breaks_lazy_rule(self.problem.model, solution):
                solution = None
        return self._take(solution, answer.bound, backend)

    def _take(self, solution: Solution | None, bound: int | None, backend: Backend) -> str | None:
        failed, changed = None, False
        if solution:
            try:
                changed = self.offer(solution, backend.name)
            except SideConditionFailed as failure:
                if not backend.takes_rows:
                    raise CheckFailed(f"{backend.name} gave a wrong solution: {failure}") from None
                failed = failure.key
        if self._speaks_exactly(backend):
            changed |= self.tighten(bound)
        if changed and (self.spec.objective or self.spec.is_puzzle):
            self.publish()
        return failed

    def _speaks_exactly(self, backend: Backend) -> bool:
        """Whether its objective is the spec's own, and not the Model's approximation."""
        return not backend.takes_rows or self.problem.model.exact

    def _demand_better(self, run: Run) -> bool:
        """Adds the row that asks to beat the best that anyone has, unless it is there."""
        if run.rivals and self._beats(theirs := run.rivals.best, self.to_beat):
            self.to_beat = theirs
        if self.to_beat is None or self.to_beat == self._demanded:
            return False
        from pavage.models.cuts import demand_better

        self._demanded = self.to_beat
        demand_better(self.problem.model, self.to_beat)
        return True

    def _conclude(self, answer: Answer, solution: Solution | None, backend: Backend) -> str | None:
        """Takes in the answer that ends a round. Returns any side condition that it fails."""
        failed = self._take(solution, answer.bound, backend)
        self.counters, self.reason = answer.counters or self.counters, answer.reason or self.reason
        proved = answer.status == "optimal" and self._speaks_exactly(backend) and not failed
        if proved or answer.status == "impossible":
            if answer.certificate and _will_do(answer.certificate, self.run.certificate):
                self.certify(answer.certificate, backend, answer.proved_by)
            self.exhausted(backend.name)
        if solution and answer.unique is not None:
            self.note_uniqueness(answer.unique, answer.other, backend.name)
        return failed

    def _cut(
        self, solution: Solution | None, failed: str | None, backend: Backend, run: Run
    ) -> None:
        """Adds the rows that rule out this solution, and any that is no better than the best."""
        demanded = self._demand_better(run)
        if solution and (failed or not self.problem.model.exact):
            from pavage.models.cuts import exclude_alike

            exclude_alike(self.problem.model, solution, failed)
        elif solution:
            require(demanded, f"{backend.name} ignored a row of the Model")

    def use(
        self, backend: Backend, run: Run | None = None, until: Callable[[], bool] = lambda: False
    ) -> None:
        """Runs a backend until the problem is settled, it gives up, or `until` holds."""

        def report(answer: Answer) -> bool:
            self.take(answer, backend)
            return self.settled

        def outdated() -> bool:
            return bool(rivals and self._beats(rivals.best, self.to_beat))

        run = run or self.run
        rivals = run.rivals
        if backend.takes_rows and self.problem.set_lazy(True):
            self._demanded = None
        if backend.takes_rows and self.spec.objective:
            self._demand_better(run)
            self.tighten(self.problem.model.bound)
            if self.settled:
                return
        run = run.but(report=report, outdated=outdated, best=self.to_beat)
        for answer, solution in rounds(backend, self.problem, run):
            failed = self._conclude(answer, solution, backend)
            if self.settled or not backend.takes_rows or not run.seconds_left():
                return
            self._cut(solution, failed, backend, run)
            if until():
                return

    def note_uniqueness(self, unique: bool, other: Solution | None, backend: str) -> None:
        if not unique:
            assert self.solution
            require(other, f"{backend} gave no second solution")
            assert other
            self.checked(other, backend)
            is_new = identity_of(other) != identity_of(self.solution)
            require(is_new, f"{backend} gave the same solution twice")
        self.unique, self.other = unique, other

    def findings(self) -> Findings:
        return Findings(*(getattr(self, name) for name in Findings._fields))

    def adopt(self, found: Findings) -> None:
        """Takes in what a lane knows. Methods that contradict each other raise Contradiction."""

        def here(solution: Solution | None) -> Solution | None:
            return solution and solution.on(self.board)

        changed = False
        if solution := here(found.solution):
            changed = self._keep(solution, found.facts, found.backend)
        if changed:
            self.unique, self.other = found.unique, here(found.other)
        beaten = found.bound is not None and self._beats(self.to_beat, found.bound)
        if beaten or (found.impossible and self.solution):
            raise Contradiction(f"{found.backend} ruled out a solution that {self.backend} found")
        if found.impossible:
            self.exhausted(found.backend)
        if changed or found.impossible or not self.counters:
            self.counters = found.counters
        changed |= self.tighten(found.bound)
        if found.proof and found.proof.best == self.to_beat:
            self.proof = found.proof
        if changed and (self.spec.objective or self.spec.is_puzzle):
            self.publish()
