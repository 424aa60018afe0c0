"""One question, put to the scheduler about each kind of part."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from pavage.arrays import Ints
from pavage.backends.base import Answer, Backend, Problem, Run, Task, TooLarge
from pavage.backends.methods.parts import NoSolution
from pavage.backends.methods.parts.dividing import Division, Kind
from pavage.backends.methods.parts.restating import Restated
from pavage.backends.run import OutOfPatience

T = TypeVar("T")

# Its answer about one part, or None if that has no solution. With True it must start no race.
Job = Callable[[Restated, bool], T | None]

_SECONDS_PER_KIND, _SECONDS_PER_CELL = 4e-3, 1e-4  # what a trial is charged
_WORK = "going through the parts"


def solved(problem: Problem, run: Run, quick: bool) -> Answer:
    """A best solution, or that there is none. Raises TooLarge."""
    answer = run.ask.solve(problem, run, quick)
    if answer.status == "unknown":
        raise TooLarge(answer.reason or "a part of the board is still open")
    return answer


class Asking:
    """It remembers what it learns in a trial, which a lane in the race then starts from."""

    def __init__(self, division: Division) -> None:
        self.division = division
        self._impossible: Kind | None = None
        self._restated: dict[Kind, Restated] = {}
        self._some_solution: dict[Kind, Ints] = {}  # in local numbers, and perhaps not the best
        self._known: dict[str, dict[Kind, Any]] = {}  # by question
        self._needs_race: set[str] = set()  # the questions that some part's trials left open

    def restated(self, kind: Kind, run: Run) -> Restated:
        if kind not in self._restated:
            # A trial's allowance would outlive the trial in there.
            part = Restated(self.division.system.board, kind, run.but(allowance=None, rivals=None))
            run.spend(part.seconds, _WORK)
            self._restated[kind] = part
        return self._restated[kind]

    def _any_solution(self, part: Restated, run: Run, quick: bool = False) -> Ints | None:
        if part.kind in self._some_solution:
            return self._some_solution[part.kind]
        solution = solved(part.aimless, run, quick).solution
        return solution and part.laid_in(solution)

    def _unless_impossible(self, kind: Kind, answer: T | None) -> T:
        if answer is None:
            self._impossible = kind
            raise NoSolution
        return answer

    def _note(self, kind: Kind, laid: Ints | None) -> None:
        self._some_solution[kind] = self._unless_impossible(kind, laid)

    def _look_for_impossible(self, kinds: list[Kind], run: Run) -> None:
        """Raises NoSolution soon if that is easy to see of any but the very hardest of these."""
        from pavage.backends.methods.parts.turns import in_turn

        hard = {}
        for kind in (kind for kind in kinds if kind not in self._some_solution):
            part = self.restated(kind, run)
            try:
                self._note(kind, self._any_solution(part, run, quick=True))
            except TooLarge:
                hard[kind] = partial(self._any_solution, part, run)
        for kind, laid in in_turn(hard):
            self._note(kind, laid)

    def best_solution(self, part: Restated, quick: bool, run: Run) -> Ints | None:
        if part.problem is part.aimless:
            return self._any_solution(part, run, quick)
        solution = solved(part.problem, run, quick).solution
        return solution and part.laid_in(solution)

    def each(self, question: str, job: Job[T], run: Run) -> dict[Kind, T]:
        """The job's answer for every kind. Raises NoSolution or TooLarge.

        The smallest kinds come first. From the first one that needs a race, all the rest are
        searched for one without a solution before any gets all the time that it needs.
        """
        if self._impossible or not self.division.is_possible:
            raise NoSolution
        known: dict[Kind, T] = self._known.setdefault(question, {})

        def left() -> list[Kind]:
            return [kind for kind in self.division.kinds if kind not in known]

        def answer_all(quick: bool) -> None:
            for kind in left():
                known[kind] = self._unless_impossible(kind, job(self.restated(kind, run), quick))
                if not quick:
                    kinds = len(self.division.kinds)
                    run.has_come(len(known) / kinds, f"{len(known):,} of {kinds:,} kinds of part")

        if question not in self._needs_race:
            run.foresee(sum(_SECONDS_PER_KIND + _SECONDS_PER_CELL * k.cells for k in left()), _WORK)
            with suppress(TooLarge):
                answer_all(quick=True)
        if left():
            self._needs_race.add(question)
            if run.patience:
                raise OutOfPatience(f"{_WORK} would take too long")
            if len(left()) > 1:
                self._look_for_impossible(left(), run)
            answer_all(quick=False)
        return known

    def impossible_kind(self, run: Run) -> Kind | None:
        with suppress(NoSolution):
            self.each("any", lambda part, quick: self._any_solution(part, run, quick), run)
        return self._impossible

    def each_tally(
        self,
        task: Task,
        work: Callable[[Backend, Restated, Run], T | None],
        run: Run,
        about: str = "",
    ) -> dict[Kind, T]:
        """Like `each`, with the first method that can do the work. `about` names that."""

        def job(part: Restated, quick: bool) -> T | None:
            def once(method: Backend, its_run: Run) -> Iterator[T | None]:
                yield work(method, part, its_run)

            answers = list(run.ask.answers(part.problem, run, task, once, quick))
            return answers[0] if answers else None

        return self.each(f"{task} {about}", job, run)

    def forget(self) -> None:
        self._known.clear()
