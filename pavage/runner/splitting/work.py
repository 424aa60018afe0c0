"""What a worker does with one cube: split it, prove it or count it."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pavage.backends.base import Problem, Run, TooLarge
from pavage.backends.search import Search
from pavage.errors import CheckFailed
from pavage.kernel.cubes import Case, SplitRows
from pavage.processes import Headway, LimitReached, clock, portable, report_headway
from pavage.questions.solve import prove, run_search, scheduled, use_named
from pavage.results import Result
from pavage.results.checking import problem_of
from pavage.results.tiles_json import saved_tiles
from pavage.runner.jobs import Fields, Finished, Job, Work
from pavage.runner.splitting.branching import Brancher
from pavage.scheduling.registry import ROW, the_one_to
from pavage.spec import Spec

SPLIT = "split"  # what a job can be asked, besides the name of a method that is to settle its cube


class Outcome(NamedTuple):
    """At most one field is set. With none, the job gave up."""

    line: Fields | None = None  # that settles the cube
    result: Result | None = None  # about the whole problem
    error: Exception | None = None
    reason: str | None = None  # why it gave up


class _Workshop:
    """One problem, ready for any of its cubes."""

    def __init__(self, spec: Spec, counting: bool) -> None:
        self.spec, self.counting = spec, counting
        self.problem = Problem(spec)

    @cached_property
    def rows(self) -> SplitRows:
        problem_of(self.problem.board).assumed = ()
        return SplitRows(problem_of(self.problem.board), self.counting)

    @cached_property
    def brancher(self) -> Brancher:
        return Brancher(self.rows, cells_only=self.counting)

    def split(self, case: Case) -> Outcome:
        split = self.brancher.split(case)
        return Outcome(split._asdict()) if split else Outcome(reason="it has no choice left")

    def count(self, case: Case, method: str, run: Run) -> Outcome:
        statement, system = self.rows.statement, self.problem.system
        # The System's options are the tiles, and then the cells that may be empty.
        variables = np.arange(len(statement.tiles))
        if statement.empty is not None:
            variables = np.append(variables, statement.empty[statement.empty >= 0])
        barred = np.flatnonzero(np.isin(variables, list(self.rows.false_in(case))))
        if system.orbit is not None:
            barred = system.orbit[barred]
        return Outcome({"count": str(ROW[method].backend().count_cube(self.problem, run, barred))})

    def prove(self, case: Case, method: str, best: int | None, run: Run) -> Outcome:
        """A checked certificate that the cube has nothing better than `best`, or else what has."""
        false, board = sorted(self.rows.false_in(case)), self.problem.board
        search = Search(self.spec, run, self.problem, quiet=True)
        search.to_beat = best
        problem_of(board).assumed = tuple((variable, 0) for variable in false)
        search.use(ROW[method].backend())
        if not (search.proof or search.solution or self.spec.coronas):  # which takes no `forbid`
            self._look_for_solution(search, [v for v in false if v < len(board.placements)])
        has_alternative = run.certificate is None and not ROW[method].can("certify-any")
        if has_alternative and not (search.proof or search.solution):
            search.use(the_one_to("certify-any"))
        if search.solution:
            return Outcome(result=search.result())
        if not search.proof:
            return Outcome(reason=f"{method} finds no certificate")
        # The kernel makes the formula anew, and each cube's copy would be nearly the same.
        certificate = {
            key: value for key, value in search.proof.certificate.items() if key != "cnf"
        }
        return Outcome({"best": best, "certificate": certificate})

    def _look_for_solution(self, search: Search, barred: list[int]) -> None:
        """Solvers know nothing of cubes, so they get a spec that forbids the cube's false tiles.

        That is not quite the cube under every rule, so only a solution that passes is believed.
        """
        board, spec = self.problem.board, self.spec
        forbid = [*spec.get("forbid", []), *saved_tiles(board.placements[barred])]
        narrowed = spec.replace(forbid=forbid or None)
        run = replace(search.run, backend="auto", options={}, certificate=None, checkpoints=None)
        run = replace(run, time_limit=run.elapsed() + run.seconds_left() / 2)
        found = run_search(narrowed, run)
        if found.solution:
            with suppress(CheckFailed):
                search.offer(found.solution.on(board), found.backend)


_latest: dict[str, _Workshop] = {}  # a worker keeps one, by the digest of its study


def whole_answer(
    spec: Spec, run: Run, task: str, method: str, known: Result | None = None
) -> Result:
    """What the command gives without `--out`."""
    if task == "count":
        from pavage.questions.count.counting import count

        return count(spec, run, method, up_to_symmetry=run.up_to_symmetry)
    return prove(spec, run, known)


def whole_proof(spec: Spec, run: Run, method: str, known: Result) -> Result:
    """One method's try to prove that there is no solution, or none better than the one `known`."""
    search = Search(spec, scheduled(run), proving=True)
    search.start_from(known)
    use_named(search, ROW[method].backend())
    if search.reason and not search.solution:
        report_headway(method, Headway(None, f"gave up ({search.reason})"))
    return search.result()


@dataclass(frozen=True)
class CubeWork(Work):
    """A job's fields are its `action`, and the `case` and `best` of its cube."""

    study: str = ""  # a digest

    def load(self, run: Run) -> None:
        """A problem needs few of the methods, so each is loaded when it is first used."""

    def _outcome(self, job: Job, run: Run) -> Outcome:
        if self.study not in _latest:
            _latest.clear()
            _latest[self.study] = _Workshop(job.member.spec(), self.task == "count")
        shop, action, case = _latest[self.study], job.fields["action"], job.fields["case"]
        if action == SPLIT:
            return shop.split(case)
        if shop.counting:
            return shop.count(case, action, run)
        return shop.prove(case, action, job.fields["best"], scheduled(run))

    def do(self, job: Job) -> Finished:
        run = replace(job.run, started=clock())
        try:
            outcome = self._outcome(job, run)
        except TooLarge as why:
            outcome = Outcome(reason=str(why))
        except Exception as error:
            return self.cut_short(job, run.elapsed(), portable(error), None, {})
        return Finished(job.number, b"", "", run.elapsed(), outcome=outcome)

    def cut_short(
        self, job: Job, seconds: float, error: Exception, best: Result | None, measured: Fields
    ) -> Finished:
        is_limit = isinstance(error, LimitReached)
        outcome = Outcome(reason=str(error)) if is_limit else Outcome(error=error)
        return Finished(job.number, b"", "", seconds, outcome=outcome)
