"""The set of solutions that `count`, `enumerate` and `sample` share, put in its simplest form."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any

from pavage.backends.base import Backend, Batches, Problem, Run, Task, TooLarge
from pavage.backends.laid import LaidProblem
from pavage.backends.search import Proof
from pavage.errors import BadInput, CheckFailed, Unsupported
from pavage.geometry import Solution, Tiles
from pavage.processes import announce
from pavage.questions.count.tallying import ABILITY, Tallying, Work
from pavage.questions.solve import scheduled
from pavage.results.checking import Facts, check
from pavage.scheduling.registry import ROW, takers
from pavage.spec import Spec

if TYPE_CHECKING:
    from random import Random


def _ideal_of(spec: Spec) -> tuple[Spec, int] | None:
    """The problem whose solutions have the best value that the objective could have, and that."""
    with suppress(BadInput):  # another key may need the one that is changed
        if spec.cover == "most":
            return spec.replace(cover=None), spec.area
        if spec.goals.written() == {"minimize": "faults"}:
            return spec.replace(goals=None, fault_free=True), 0
    return None


class SolutionSet:
    """One problem, and the named method or the scheduler that answers questions about it."""

    def __init__(self, spec: Spec, run: Run, method: str = "auto", laid: bool = False) -> None:
        self.spec = spec
        self.run = scheduled(run)
        self._as_asked = (LaidProblem if laid and spec.chooses_numbers else Problem)(spec, self.run)
        self.board = self._as_asked.board
        self.named = None if method == "auto" else method
        self.name = method  # of the method that answered
        self.proof: Proof | None = None  # that there is no solution, if one turned up
        self.ideal: int | None = None  # the objective, if `problem` is for its best possible value

    @property
    def fixed_goals(self) -> bool:
        """Whether goals are about numbers that are all given, so all tilings meet them or none."""
        return self.spec.is_puzzle and bool(self.spec.goals.keys() - {"faults"})

    @cached_property
    def problem(self) -> Problem:
        """The problem that the methods get. It has the same placements and solutions."""
        spec = self.spec
        if self.fixed_goals:
            goals = {key: what for key, what in spec.goals.written().items() if what == "faults"}
            return Problem(spec.replace(goals=goals or None), self.run, self.board)
        if not self.named and (found := _ideal_of(spec)):
            ideal = Problem(found[0], self.run, self.board)
            is_quick = any(takers("count-wide", ideal))
            if is_quick and SolutionSet(ideal.spec, self.run).has_solutions():
                self.ideal = found[1]
                return ideal
        return self._as_asked

    def has_solutions(self) -> bool:
        """Whether a count shows that it has."""

        def count(method: Backend, run: Run) -> Iterator[int]:
            yield method.count(self.problem, run).total

        with suppress(TooLarge):
            return any(self.answers("count", count))
        return False

    def _named_method(self, name: str, task: Task) -> Backend:
        row = ROW[name]
        method, command = row.backend(), "count" if task == "uses" else task
        refusal = method.refusal(self.problem) if row.can(ABILITY[task]) else f"cannot {command}"
        if refusal:
            cause = f"the {name} method {refusal}; leave out --method"
            raise Unsupported(cause, where=self.spec.source.name)
        return method

    def answers(self, task: Task, work: Work) -> Iterator[Any]:
        """What the work yields with the first method that can do it. Raises TooLarge.

        There is nothing if some other method shows first that there is no solution.
        """
        if self.named:
            announce(f"running {self.named}")
            yield from work(self._named_method(self.named, task), self.run)
            return
        question = Tallying(self.problem, self.run, task, work)
        for answer in question.answers():
            assert question.winner
            self.name = question.winner.row.name
            yield answer
        if not question.winner:
            self.name, self.proof = question.search.backend, question.search.proof

    def _stream(self, task: Task, batches: Callable[[Backend, Run], Batches]) -> Batches:
        def without_boards(method: Backend, run: Run) -> Iterator[list[tuple[Any, ...]]]:
            for batch in filter(None, batches(method, run)):
                yield [(tiles.form, tiles.origin, *rest) for tiles, *rest in batch]
            yield []  # an empty list is an answer too

        board = self.problem.board
        for batch in self.answers(task, without_boards):
            yield [Solution(Tiles(board, form, origin), *rest) for form, origin, *rest in batch]

    def solutions(self) -> Batches:
        return self._stream("enumerate", lambda method, run: method.solutions(self.problem, run))

    def samples(self, random: Random, number: int) -> Batches:
        state = random.getstate()

        def samples(method: Backend, run: Run) -> Batches:
            random.setstate(state)  # whatever the methods before it drew
            return method.samples(self.problem, run, random, number)

        return self._stream("sample", samples)

    def as_asked(self, solution: Solution) -> Solution:
        return solution.on(self.board)

    @cached_property
    def fixed_facts(self) -> Facts | None:
        """With `fixed_goals`: what holds of every solution, or None if there is none."""
        solutions = chain.from_iterable(SolutionSet(self.problem.spec, self.run).solutions())
        if (first := next(solutions, None)) is None:
            return None
        check(self.problem.board, first)
        try:
            return check(self.board, self.as_asked(first))
        except CheckFailed:
            return None
