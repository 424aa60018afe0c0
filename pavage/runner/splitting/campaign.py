"""One run over a split problem's folder, from what it already holds to the answer."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from functools import cached_property, partial
from itertools import chain
from math import inf

from pavage.backends.base import Problem, Run, Tally, TooLarge
from pavage.backends.run import roughly
from pavage.errors import Interrupted
from pavage.kernel.cubes import reason_for
from pavage.kernel.digests import digest
from pavage.processes import Headway, clock
from pavage.questions.solve import solve
from pavage.results import Result
from pavage.results.result import Status
from pavage.runner.jobs import Finished, Job
from pavage.runner.problems import Problems
from pavage.runner.splitting.agenda import Agenda
from pavage.runner.splitting.journal import Journal
from pavage.runner.splitting.suitability import counters, finders, provers, suits_a_scan
from pavage.runner.splitting.whole import Spending, Try, Whole, cores_for_the_whole
from pavage.runner.splitting.work import CubeWork, Outcome, whole_answer, whole_proof
from pavage.runner.study import Engine
from pavage.scheduling.headway import OUT_OF_TIME, furthest, time_out, with_headway
from pavage.scheduling.limits import limited
from pavage.scheduling.registry import ROW, the_one_to
from pavage.spec import Spec

Progress = Callable[[Result], None]

BY_CUBES = "cubes"  # as the method that answered

_QUICK_COUNT_SECONDS = 1.0  # what is as quick as this needs no cubes
# Cubes are proved against the best value so far, so they wait a while for a good one.
_LEAST_INCUMBENT_SECONDS, _INCUMBENT_SECONDS, _INCUMBENT_IN_A_RUN = 1.0, 10.0, 1 / 2
_NEWS_SECONDS = 1.0
_NOTES_SECONDS, _CUBES_TO_A_PAUSE = 0.5, 1_000  # between saves of the tries, which list the cubes
_RESUME = "Run the same command again to resume; a longer --time-limit wastes less."
_RESUME_FOR_LONGER = "This run settled no cube; resume it, with a longer --time-limit if you can."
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
        self.work = CubeWork(study["task"], study=digest(study))
        self.method, self._checkpoints = method, journal.checkpoints(None)
        self.counting = study["task"] == "count"
        self.best = Result(self.spec, "unknown", BY_CUBES)  # or the best solution so far
        self._means = f"by {run.backend} in {run.memory} bytes"  # with others, a try is a new one
        self._improved_at = 0.0  # in seconds of this run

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
        if stands_alone(result) or not self.journal.open:
            self.journal.discard_tries()
        return result

    def _pursue(self) -> Result:
        if not self.journal.open:
            return self._conclusion()
        problem = Problem(self.spec, self.run)
        methods = counters(problem, self.method) if self.counting else provers(problem)
        is_fresh = () in self.journal.open and not self.fewest
        if not methods or (self.counting and is_fresh and suits_a_scan(self.spec)):
            reason = self._in_one_piece()
            if stands_alone(self.best):
                return self.best
            if not methods or not self.run.seconds_left():
                return self._so_far(reason)
        if stop := self._settle_cubes(methods):
            return self._so_far(stop)
        return self.best if stands_alone(self.best) else self._conclusion()

    def _rest_of_run(self) -> Run:
        """For the whole problem."""
        left = self.run.seconds_left()
        unlimited = _UNLIMITED if self.spec.objective else None
        limit = unlimited if left == inf else max(left, 1e-3)
        return self.run.but(time_limit=limit, started=clock(), checkpoints=self._checkpoints)

    def _unsplit_job(self) -> Callable[[Spec, Run], Result]:
        return partial(whole_answer, task=self.work.task, method=self.method, known=self.best)

    def _in_one_piece(self) -> str:
        """Returns why it stopped, if it has no answer."""
        self._tell(self._so_far("it runs in one piece, on this machine"))
        headway: dict[str, Headway] = {}
        result = limited(self._unsplit_job(), self.spec, self._rest_of_run(), self._offer, headway)
        self._offer(result)
        if not self.counting:
            advice = "This problem is not split, so run it again with a longer --time-limit."
            has_gained = self.journal.has_new_checkpoint
            result = with_headway(result, headway, _RESUME if has_gained else advice)
        return result.reason or "it ended without an answer"

    def _tries(self, agenda: Agenda, whole: Whole) -> list[Try]:
        """Those at the whole problem, the best first."""
        cores = cores_for_the_whole(self.engine.workers) if whole.shares_cores else self.run.threads
        run = self._rest_of_run().but(threads=cores or 1)
        if self.fewest:
            return [Try("solve", solve, run, _INCUMBENT_SECONDS)] if self.spec.objective else []
        if self.counting:  # which would go on by the very method of its cubes
            return [Try("count", self._unsplit_job(), run, _QUICK_COUNT_SECONDS)]
        race = Try(f"prove {self._means}", self._unsplit_job(), run)
        alone = self._tries_alone(agenda, run.but(threads=1)) if whole.is_resumed else []
        return [race, *alone]

    def _tries_alone(self, agenda: Agenda, run: Run) -> list[Try]:
        """A method that has a core to itself gets further than it did in the race."""
        terms = f"against {self.best.objective} {self._means}"
        finding = [
            Try(f"{name} {terms}", self._unsplit_job(), run.but(backend=name), may_fail=True)
            for name in self._finders
        ]
        proving = [
            Try(
                f"{name} {terms}",
                partial(whole_proof, method=name, known=self.best),
                run,
                goes_on=ROW[name].can("checkpoint"),
            )
            for name in agenda.ranking
        ]
        proving.sort(key=lambda each: not each.goes_on)
        if not self.spec.objective:
            return proving + finding
        return finding + proving if self.best.solution else finding

    @cached_property
    def _finders(self) -> list[str]:
        return finders(Problem(self.spec, self.run.but(threads=1)))

    def _needs_a_better_solution(self, whole: Whole) -> bool:
        """Whether the cubes should wait for one. They start once the best has lasted a while."""
        longest = min(_INCUMBENT_SECONDS, _INCUMBENT_IN_A_RUN * (self.run.time_limit or inf))
        if self.best.solution:
            longest = min(longest, max(2 * self._improved_at, _LEAST_INCUMBENT_SECONDS))
        is_first_run = not whole.is_resumed
        return bool(self.spec.objective) and is_first_run and self.run.elapsed() < longest

    def _recalled(self, methods: dict[str, float]) -> tuple[Agenda, Whole]:
        job = Job(0, next(iter(Problems([self.spec]))), self.run, {})
        is_local = not self.engine.scheduler
        cubes, tries = list(self.journal.open.values()), self.journal.saved_tries()
        checkpoints = self.journal.checkpoints if is_local else None
        agenda = Agenda(job, methods, cubes, self.fewest, checkpoints)
        for leaf in self.journal.history:
            agenda.note_settled(*leaf)
        if tries:
            agenda.recall(tries["agenda"])
        return agenda, Whole(self.spec, self.run, Spending(**tries.get("whole", {})), is_local)

    def _settle_cubes(self, methods: dict[str, float]) -> str | None:
        """Returns why it stopped, if it has no answer."""
        agenda, whole = self._recalled(methods)
        told = noted = self.run.elapsed()
        leaves = self.journal.leaves
        with ExitStack() as stack:
            stack.callback(self._note_tries, agenda, whole)
            stack.callback(whole.close)
            stream = stack.enter_context(closing(self.engine.stream(self.work, agenda)))
            for finished in chain([None], stream):
                if finished and (stop := self._learn(agenda, finished)):
                    return stop
                for result in whole.news():
                    self._offer(result)
                if stands_alone(self.best) or not self.journal.open:
                    return None
                if not self.run.seconds_left():
                    break
                agenda.best = self.best.objective
                comes_first = self._needs_a_better_solution(whole)
                whole.take_turns(self._tries(agenda, whole), agenda, comes_first)
                pause = _NOTES_SECONDS * (1 + agenda.count // _CUBES_TO_A_PAUSE)
                if (now := self.run.elapsed()) > noted + pause:
                    noted = now
                    self._note_tries(agenda, whole)
                if now > told + _NEWS_SECONDS:
                    told = now
                    self._tell(self._so_far(self._news(agenda, whole)))
        return self._time_out(agenda, whole, has_gained=self.journal.leaves > leaves)

    def _note_tries(self, agenda: Agenda, whole: Whole) -> None:
        if self.journal.open and not stands_alone(self.best):
            self.journal.save_tries({"agenda": agenda.notes(), "whole": asdict(whole.spending)})

    def _learn(self, agenda: Agenda, finished: Finished) -> str | None:
        """Takes in the outcome of a job. Returns why the run cannot go on, if it cannot."""
        outcome: Outcome = finished.outcome
        task = agenda.end(finished.number, finished.seconds)
        if outcome.error:
            raise outcome.error
        if outcome.line:
            labels = {"method": task.action, "seconds": round(finished.seconds, 3)}
            agenda.waiting += self.journal.add(task.cube, labels | outcome.line)
            agenda.note_settled(task.action, task.cube.share)
        elif outcome.result:  # the cube may hold a solution that is better still
            self._offer(outcome.result)
            agenda.waiting.append(task.cube)
        else:
            agenda.give_back(task, finished.seconds)
            if task.cube.is_atom and finished.seconds < (task.seconds or 0):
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
                self._improved_at = self.run.elapsed()
                self.journal.save_result(better := self._so_far(None))
                self._tell(better)

    def _tell(self, result: Result) -> None:
        if self.progress:
            self.progress(result)

    def _outlook(self, agenda: Agenda) -> str:
        done = self.journal.leaves
        text = f"{agenda.part_done:.1%} ({done:,} of {done + len(self.journal.open):,} cubes)"
        if done and (seconds := agenda.seconds_left / agenda.workers) >= 2:
            text += f", {roughly(seconds)} to go"
        return text

    def _news(self, agenda: Agenda, whole: Whole) -> str:
        leaders = (f"; unsplit, {leader}" for leader in furthest(whole.headway)[:1])
        return self._outlook(agenda) + "".join(leaders)

    def _time_out(self, agenda: Agenda, whole: Whole, has_gained: bool) -> str:
        if self.counting:
            return f"{OUT_OF_TIME} at {self._outlook(agenda)}; run it again to resume"
        kept = [f"The cubes are at {self._outlook(agenda)}."]
        if self.journal.has_new_checkpoint:
            has_gained = True
            kept.append("A scan is saved as far as it came.")
        advice = _RESUME if has_gained or self._improved_at else _RESUME_FOR_LONGER
        return time_out(whole.headway, *kept, advice)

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
