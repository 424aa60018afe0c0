"""`solve` and `prove`, inside a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pavage.backends.base import NEVER, Answer, Backend, Batches, Problem, Run, Task, TooLarge
from pavage.backends.rounds import rounds
from pavage.backends.search import Search
from pavage.errors import Unsupported
from pavage.processes import Headway, announce, report_headway
from pavage.results import Result
from pavage.scheduling.question import (
    Entrant,
    Question,
    entered,
    out_of_time,
    raise_error_of,
    reasons_of,
)
from pavage.scheduling.registry import (
    FIRST,
    ROWS,
    backend_for,
    check_options,
    is_auto,
    named_prover,
    rows_that,
    the_one_to,
)
from pavage.scheduling.trials import settle
from pavage.spec import Spec

if TYPE_CHECKING:
    from random import Random

    from pavage.questions.count.tallying import Work

Trace = Callable[[int | None, int | None], None]  # takes each better value and bound

_SIMPLER_SECONDS = 1.0  # that a method may take in all, once there is a longer certificate
_LAST_MOMENTS = 0.1  # of the time so far: a solver may stop this much before its limit
_RANK = {row.name: len(ROWS) if row.long_proofs else rank for rank, row in enumerate(ROWS)}


def can_advance(search: Search, entrant: Entrant) -> bool:
    """Whether it could find a first or a better solution, or show that there is none."""
    if search.settled:
        return False
    return entrant.row.can("optimise") if search.solution else entrant.row.can("find", "refute")


class Solving(Question):
    """Is there a solution, and which is best? For a proof, certifiers race from the start."""

    @property
    def closed(self) -> bool:
        return self.search.settled

    def wants(self, entrant: Entrant) -> bool:
        search = self.search
        if can_advance(search, entrant):
            return True
        if search.solution or not search.proving:
            return False
        # A verdict from the trials leaves the certifiers a question of their own, with new costs.
        under_way = not search.settled or any(other.raced for other in self.entrants)
        return under_way and _can_certify(search, entrant)


class Certifying(Question):
    """The verdict is known. What is the simplest certificate that does not take long?"""

    def wants(self, entrant: Entrant) -> bool:
        return _can_certify(self.search, entrant)


def _can_certify(search: Search, entrant: Entrant) -> bool:
    """Whether it could give the first certificate, or soon a simpler one."""
    if not entrant.row.can("certify"):
        return False
    if search.proof:
        simpler = _RANK[entrant.row.name] < _RANK.get(search.proof.method, 0)
        if not simpler or entrant.used > _SIMPLER_SECONDS:
            return False
    return search.run.certificate in (None, *entrant.backend.certificates)


def explain_failure(question: Question) -> None:
    """If nothing was learnt, an entrant's error is the answer. Otherwise their reasons are kept."""
    search, entrants = question.search, question.entrants
    if not search.run.seconds_left():
        search.reason = out_of_time(entrants)
        return
    if search.settled or not search.solution:
        raise_error_of(entrants)
    search.reason = "; ".join(reasons_of(entrants)) or None


def _explain_unknown(question: Question) -> None:
    """Every method has ended or stayed out, with time to spare and nothing found."""
    search = question.search
    finders = [entrant for entrant in question.entrants if entrant.row.can("find")]
    if all(entrant.cost == NEVER for entrant in finders):
        cause = f"no method takes this problem; {search.reason or 'each refuses one of its rules'}"
        raise Unsupported(cause, where=search.spec.source.name)
    silent = [entrant.row.name for entrant in finders if entrant.finished and not entrant.reason]
    gave_up = f"{', '.join(silent)}: gave up" if silent else None
    search.reason = "; ".join(filter(None, (search.reason, gave_up)))


def _decide(search: Search, run: Run, quick: bool = False) -> Solving:
    rows = rows_that("find", "refute", "certify") if search.proving else rows_that("find", "refute")
    question = Solving(search, entered(rows, search.problem, "solve"))
    settle(question, run, quick)
    if not (search.settled or quick):
        explain_failure(question)
        if not search.solution and run.seconds_left():
            _explain_unknown(question)
    return question


def _certify(search: Search, run: Run, earlier: list[Entrant]) -> None:
    """`earlier` have had their chance to certify that there is no solution.

    One that was only stopped still has its trial, so a busy machine finds the same certificate.
    """
    ended = (entrant for entrant in earlier if entrant.finished or entrant.failure)
    done = {entrant.row.name for entrant in ended if search.impossible}
    rows = rows_that("certify")
    if search.proof:
        rows = tuple(row for row in rows if _RANK[row.name] < _RANK.get(search.proof.method, 0))
    else:
        search.reason = None
        search.publish()
    rows = tuple(row for row in rows if row.name not in done)
    question = Certifying(search, entered(rows, search.problem, "certify"))
    settle(question, run, quick=not search.proving or bool(search.proof))
    if not search.proof:
        question.entrants += [entrant for entrant in earlier if entrant.row.can("certify")]
        explain_failure(question)
        if not search.reason:
            kind = f"`{run.certificate}` " if run.certificate else ""
            advice = "; leave out --certificate" if run.certificate else ""
            search.reason = (
                f"{search.backend} found it {search.status}, but no {kind}certificate was found"
                f"{advice}"
            )


class _Scheduler:
    """Answers the questions that methods ask on their way."""

    def solve(self, problem: Problem, run: Run, quick: bool = False) -> Answer:
        search = search_of(problem, run)
        if not search.settled:
            _decide(search, _afresh(run), quick)
        if search.impossible:
            return Answer("impossible")
        answer = Answer("unknown", search.solution, bound=search.bound, reason=search.reason)
        if search.status in ("solved", "optimal"):
            answer.status = "optimal" if search.spec.objective else "solved"
        return answer

    def samples(self, spec: Spec, run: Run, random: Random, number: int) -> Batches:
        from pavage.questions.count.solutions import SolutionSet

        return SolutionSet(spec, _afresh(run)).samples(random, number)

    def answers(
        self, problem: Problem, run: Run, task: Task, work: Work, quick: bool = False
    ) -> Iterator[Any]:
        from pavage.questions.count.tallying import Tallying

        return Tallying(problem, _afresh(run), task, work).answers(quick)

    def prover(self, run: Run) -> Backend | None:
        return named_prover(run)


def _afresh(run: Run) -> Run:
    """A method's run, as a question of its own needs it."""
    run = replace(run, allowance=None, rivals=None, best=None, checkpoints=None, reporter=None)
    return replace(run, backend="auto", certificate=None)


def scheduled(run: Run) -> Run:
    """The run, with someone for its methods to ask."""
    return run if run.scheduler else run.but(scheduler=_Scheduler())


def search_of(problem: Problem, run: Run) -> Search:
    """What the scheduler has learnt of a problem on the way to something else."""
    if "search" not in problem.kept:
        problem.kept["search"] = Search(problem.spec, _afresh(run), problem, quiet=True)
    search: Search = problem.kept["search"]
    return search


def use_named(search: Search, backend: Backend) -> None:
    """A named backend really runs: nothing answers in its place."""
    announce(f"running {backend.name}")
    if search.proving:
        report_headway(backend.name, Headway())
    try:
        search.use(backend, search.run.but(reporter=backend.name if search.proving else None))
    except TooLarge as why:
        search.reason = str(why)
    if search.status == "unknown" and not search.reason:
        run = search.run
        is_late = run.seconds_left() < _LAST_MOMENTS * run.elapsed()
        search.reason = "time limit reached" if is_late else f"{backend.name} gave up"


def _look_for_second_tiling(search: Search, backend: Backend) -> None:
    """A Dominosa puzzle is always asked whether its numbers have another tiling, good or bad."""
    from pavage.models.cuts import other_than

    assert search.solution
    problem = search.problem
    if search.spec.objective:  # worse solutions count too
        problem = Problem(search.spec, search.run)
        problem.model.objective = None
    problem.model.add(other_than(problem.model, search.solution))
    answer, other = next(rounds(backend, problem, search.run))
    if answer.status != "unknown":
        search.note_uniqueness(answer.status == "impossible", other, backend.name)


def _with_trace(search: Search, trace: Trace) -> None:
    publish = search.on_change

    def on_change(search: Search) -> None:
        trace(search.facts.objective, search.bound)
        if publish:
            publish(search)

    search.on_change = on_change


def run_search(
    spec: Spec,
    run: Run,
    problem: Problem | None = None,
    proving: bool = False,
    trace: Trace | None = None,
    quiet: bool = False,
    known: Result | None = None,
) -> Search:
    """With `proving`, a verdict also gets a certificate. If `quiet`, nothing is published.

    It starts from the solution of `known`, if that has one.
    """
    run = scheduled(run)
    search = Search(spec, run, problem, proving=proving, quiet=quiet)
    search.start_from(known)
    if trace:
        _with_trace(search, trace)
    named = None if is_auto(run.backend) else backend_for(run.backend, search.problem)
    check_options(run)
    prover = named if named and named.writes_proofs else None
    if prover and prover.certificates:  # a command with a file for its proof
        proving = search.proving = True
        run = search.run = replace(run, certificate=run.certificate or "drat")
    earlier = []
    if prover and proving and run.certificate in ("drat", "lrat") and not spec.objective:
        # The search for its proof also gives the verdict, so it need not search twice.
        use_named(search, the_one_to("certify-any"))
        search.backend = prover.name
        if not search.settled:
            return search
    elif named:
        use_named(search, named)
    else:
        earlier = _decide(search, run).entrants
    if spec.is_puzzle and search.solution and search.unique is None and not run.unique:
        solver = named if named and named.takes_rows else the_one_to("resume")
        _look_for_second_tiling(search, solver)
    lacks_proof = proving and not search.proof and search.status in ("impossible", "optimal")
    may_be_simpler = (
        search.impossible and not named and search.proof and search.proof.method != FIRST.name
    )
    if lacks_proof or may_be_simpler:
        _certify(search, run, earlier)
    elif spec.chooses_numbers and search.status == "optimal" and not (named or search.proof):
        search.use(FIRST.backend())  # if counting gave the bound, the certificate costs nothing
    if run.unique and search.status in ("solved", "optimal"):
        from pavage.questions.unique import decide_uniqueness

        decide_uniqueness(search, named)
    return search


def solve(spec: Spec, run: Run) -> Result:
    return run_search(spec, run).result()


def prove(spec: Spec, run: Run, known: Result | None = None) -> Result:
    return run_search(spec, run, proving=True, known=known).result()
