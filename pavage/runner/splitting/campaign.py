"""One run over a split problem's folder, from what it already holds to the answer."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from math import inf

from pavage.backends.base import Problem, Run, Tally, TooLarge
from pavage.backends.run import roughly
from pavage.errors import Interrupted
from pavage.kernel.cubes import reason_for
from pavage.kernel.digests import digest
from pavage.results import Result
from pavage.results.result import Status
from pavage.runner.jobs import OUT_OF_TIME, Finished, Job
from pavage.runner.problems import Problems
from pavage.runner.splitting.agenda import Agenda
from pavage.runner.splitting.journal import Journal
from pavage.runner.splitting.suitability import counters, provers, suits_a_scan
from pavage.runner.splitting.work import INCUMBENT, WHOLE, CubeWork, Outcome, whole_answer
from pavage.runner.study import Engine
from pavage.scheduling.limits import limited
from pavage.scheduling.registry import the_one_to
from pavage.spec import Spec

Progress = Callable[[Result], None]

BY_CUBES = "cubes"  # as the method that answered

_FIRST_TRY_SECONDS = 1.0  # at the whole problem: what is as quick as this needs no cubes
_INCUMBENT_SECONDS = 10.0  # cubes are proved against the best value so far, so it should be good
_NEWS_SECONDS = 1.0
_UNLIMITED = 1e9  # in place of the default limit for an objective


def stands_alone(result: Result) -> bool:
    """Whether it is the full answer, with no need of cubes."""
    has_answer = result.certificate or result.count is not None or result.status == "solved"
    return bool(has_answer) and result.cubes is None


def _classes(spec: Spec, run: Run, total: int) -> Result:
    """In a worker: the count up to symmetry, from the count of all solutions."""
    from pavage.questions.count.classes import add_classes, fixed_counts

    problem = Problem(spec, run)
    try:
        fixed = fixed_counts(the_one_to("count-cube"), problem, run.within(inf), Tally(total))
    except TooLarge as why:
        return Result(spec, "unknown", reason=str(why))
    add_classes(found := Result(spec, "solved" if total else "impossible"), problem, fixed, str)
    return replace(found, fixed=None)  # which a check of the cubes does not cover


class Campaign:
    """`fewest` is the least number of cubes, if the user named one. `method` is for a count."""

    def __init__(
        self,
        journal: Journal,
        run: Run,
        engine: Engine,
        progress: Progress | None,
        fewest: int = 0,
        method: str = "auto",
    ) -> None:
        self.journal, self.run, self.engine, self.progress = journal, run, engine, progress
        self.spec, self.fewest, study = journal.spec, fewest, journal.study
        self.work = CubeWork(study["task"], study=digest(study), method=method)
        self.counting = study["task"] == "count"
        self.best = Result(self.spec, "unknown", BY_CUBES)  # or the best solution so far

    def answer(self) -> Result:
        """Ctrl-C raises Interrupted, with the result so far."""
        if saved := self.journal.saved_result():
            if stands_alone(saved):
                return replace(saved, spec=self.spec)
            self._offer(saved, is_new=False)
        self.journal.recover(self.best.objective)
        self.journal.save_result(self._so_far("the run has not finished"))
        try:
            result = self._pursue()
        except KeyboardInterrupt:
            if not stands_alone(self.best):
                result = self._so_far("interrupted; run the same command again to resume")
                self.journal.save_result(result)
                raise Interrupted(result) from None
            result = self.best
        result = replace(result, spec=self.spec, seconds=round(self.run.elapsed(), 4))
        self.journal.save_result(result)
        if stands_alone(result):
            self.journal.discard_cubes()
        return result

    def _pursue(self) -> Result:
        if not self.journal.open:
            return self._conclusion()
        problem = Problem(self.spec, self.run)
        methods = counters(problem, self.work.method) if self.counting else provers(problem)
        is_fresh = () in self.journal.open and not self.fewest
        if not methods or (self.counting and is_fresh and suits_a_scan(self.spec)):
            reason = self._in_one_piece()
            if stands_alone(self.best):
                return self.best
            if not methods or not self.run.seconds_left():
                return self._so_far(reason)
        if stop := self._settle_cubes(self._agenda(methods)):
            return self._so_far(stop)
        return self.best if stands_alone(self.best) else self._conclusion()

    def _rest_of_run(self) -> Run:
        left = self.run.seconds_left()
        unlimited = _UNLIMITED if self.spec.objective else None
        return replace(self.run, time_limit=unlimited if left == inf else max(left, 1e-3))

    def _in_one_piece(self) -> str:
        """Returns why it stopped, if it has no answer."""
        job = partial(whole_answer, task=self.work.task, method=self.work.method)
        self._tell(self._so_far("it runs in one piece, on this machine"))
        result = limited(job, self.spec, self._rest_of_run(), self._offer)
        self._offer(result)
        return result.reason or "it ended without an answer"

    def _agenda(self, methods: dict[str, float]) -> Agenda:
        job = Job(0, next(iter(Problems([self.spec]))), self.run, {})
        agenda = Agenda(job, methods, list(self.journal.open.values()), self.fewest)
        agenda.best = self.best.objective
        for leaf in self.journal.history:
            agenda.note_settled(*leaf)
        action = INCUMBENT if self.fewest else WHOLE
        if self.spec.objective:
            agenda.try_whole(action, _INCUMBENT_SECONDS, first=self.best.solution is None)
        elif not self.fewest:
            agenda.try_whole(action, _FIRST_TRY_SECONDS, first=False)
        return agenda

    def _settle_cubes(self, agenda: Agenda) -> str | None:
        """Returns why it stopped, if it has no answer."""
        told = self.run.elapsed()
        with closing(self.engine.stream(self.work, agenda)) as stream:
            for finished in stream:
                if finished and (stop := self._learn(agenda, finished)):
                    return stop
                if stands_alone(self.best) or not self.journal.open:
                    return None
                if not self.run.seconds_left():
                    break
                if (now := self.run.elapsed()) > told + _NEWS_SECONDS:
                    told = now
                    self._tell(self._so_far(self._outlook(agenda)))
        return f"{OUT_OF_TIME} at {self._outlook(agenda)}; run it again to resume"

    def _learn(self, agenda: Agenda, finished: Finished) -> str | None:
        """Takes in the outcome of a job. Returns why the run cannot go on, if it cannot."""
        outcome: Outcome = finished.outcome
        task = agenda.end(finished.number, finished.seconds)
        if outcome.error:
            raise outcome.error
        if outcome.result:
            self._offer(outcome.result)
            agenda.best = self.best.objective
        if task.cube is None:
            if not self.counting:  # a count would go on by the very method of its cubes
                agenda.try_whole_later(task)
        elif outcome.line:
            labels = {"method": task.action, "seconds": round(finished.seconds, 3)}
            children = self.journal.add(task.cube, labels | outcome.line)
            agenda.waiting += children
            agenda.note_settled(task.action, task.cube.share)
        elif outcome.result:  # the cube may hold a solution that is better still
            agenda.waiting.append(task.cube)
        else:
            can_be_split = agenda.give_back(task, finished.seconds)
            had_time_left = finished.seconds < (task.seconds or 0)
            if had_time_left and not can_be_split:
                return f"a cube can be neither settled nor split: {outcome.reason}"
        return None

    def _offer(self, result: Result, is_new: bool = True) -> None:
        """Keeps a full answer, or a better solution. That is saved before any cube relies on it."""
        goal, old = self.spec.objective, self.best.objective
        if stands_alone(result):
            self.best = result
        elif goal and result.solution and result.objective is not None:
            if old is not None and not goal.better(result.objective, old):
                return
            self.best = replace(result, status="feasible", bound=None, proved_by=None)
            if is_new:
                self.journal.save_result(better := self._so_far(None))
                self._tell(better)

    def _tell(self, result: Result) -> None:
        if self.progress:
            self.progress(result)

    def _outlook(self, agenda: Agenda) -> str:
        done, left = self.journal.leaves, agenda.share_left
        text = f"{agenda.part_done:.1%} ({done:,} of {done + len(self.journal.open):,} cubes)"
        if done and (seconds := agenda.seconds_for(left) / agenda.workers) >= 2:
            text += f", {roughly(seconds)} to go"
        return text

    def _so_far(self, reason: str | None) -> Result:
        seconds, cubes = round(self.run.elapsed(), 4), self.journal.leaves
        return replace(self.best, spec=self.spec, seconds=seconds, reason=reason, cubes=cubes)

    def _conclusion(self) -> Result:
        """The answer, once every cube is settled."""
        number, total = self.journal.leaves, self.journal.total
        reason = reason_for(number, self.counting, bool(self.best.solution))
        if not self.counting:
            status: Status = "optimal" if self.best.solution else "impossible"
            bound = self.best.objective
            return replace(self._so_far(reason), status=status, bound=bound, proved_by=BY_CUBES)
        result = Result(self.spec, "solved" if total else "impossible", count=str(total))
        if self.run.up_to_symmetry:
            result = limited(partial(_classes, total=total), self.spec, self._rest_of_run())
        method = the_one_to("count-cube").name
        return replace(result, backend=method, reason=result.reason or reason, cubes=number)
