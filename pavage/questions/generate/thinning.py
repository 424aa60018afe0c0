"""A solution that all its clues together single out, and then as few of them as will do."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import cycle
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Problem, Run, TooLarge
from pavage.geometry import Solution
from pavage.models.cuts import choices_made, not_all, other_than
from pavage.questions.generate.candidates import Candidates, no_solution
from pavage.questions.generate.clues import Kind
from pavage.questions.generate.oracle import Found, Oracle
from pavage.questions.generate.posed import NoPuzzle, Posed
from pavage.spec import Spec


class _Answer(NamedTuple):
    """A solution that all of its clues together single out."""

    solution: Solution
    clues: list[Hashable]
    other: int  # the switch that rules it out


def _best_value(spec: Spec, run: Run) -> int | None:
    if not spec.objective:
        return None
    answer = run.ask.solve(Problem(spec, run), run)
    if answer.status not in ("optimal", "impossible"):
        raise TooLarge(answer.reason or "time limit reached before the best value was known")
    return answer.bound


class Thinner:
    def __init__(self, spec: Spec, kind: Kind, run: Run) -> None:
        self.spec, self.kind, self.run, self.random = spec, kind, run, Random(run.seed)
        self.oracle = Oracle(self.kind.bare, self.run, _best_value(spec, self.run))
        self.kind.prepare(self.oracle.model)
        self.switches: dict[Hashable, int] = {}
        own = self._switches(kind.own)
        self.candidates = Candidates(spec, self.oracle, own, self.random)

    def _switches(self, clues: Sequence[Hashable]) -> list[int]:
        for clue in clues:
            if clue not in self.switches:
                self.switches[clue] = self.oracle.new_switch()
                self.oracle.add(self.kind.rows(clue), self.switches[clue])
        return [self.switches[clue] for clue in clues]

    def _disputed(self, found: Found, clues: list[Hashable], enough: float) -> Ints:
        """The choices of a solution that some twin with all the same clues does not make."""
        oracle, switches = self.oracle, self._switches([*self.kind.own, *clues])
        agreed = made = choices_made(oracle.model, found.solution)
        while len(made) - len(agreed) <= enough:
            oracle.add(not_all(agreed), switch := oracle.new_switch())
            twin = oracle.find([switch, *switches])
            oracle.retire(switch)
            if twin is None:
                break
            agreed = agreed[twin.values[agreed]]
        return np.setdiff1d(made, agreed)

    def _answer(self, found: Found | None) -> _Answer | None:
        """Changes a solution where it is disputed, and keeps what leaves no more in dispute.

        None if no solution is left that could be singled out.
        """
        best, in_dispute, idle = found, None, 0
        while found and best and idle < self.kind.patience:
            self.candidates.strike_out(found)
            clues, least = self.kind.true_of(*found), inf if in_dispute is None else len(in_dispute)
            disputed = self._disputed(found, clues, least)
            if not len(disputed):
                other = self.oracle.new_switch()
                self.oracle.add(other_than(self.oracle.model, found.solution), other)
                return _Answer(found.solution, clues, other)
            idle = 0 if len(disputed) < least else idle + 1
            if in_dispute is None or len(disputed) <= least:
                best, in_dispute = found, disputed
            found = self.candidates.near(best, in_dispute)
        if found is None:
            return None
        raise NoPuzzle(
            f"each solution that was tried has a twin with all the same {self.kind.noun}"
        )

    def _thinned(self, answer: _Answer, favoured: Sequence[Hashable]) -> list[Hashable]:
        """Leaves out each clue that can be spared, the favoured ones last.

        A clue that is needed stays so when others go, so one pass is enough.
        """
        last = set(favoured)
        untried = list(dict.fromkeys([*favoured, *answer.clues]))
        self.random.shuffle(untried)
        untried.sort(key=lambda clue: clue not in last)
        needed: list[Hashable] = []
        while untried:
            clue = untried.pop()
            if self.oracle.find([answer.other, *self._switches(needed + untried)]):
                needed.append(clue)
            else:  # the solver names the clues that its refutation used, and the rest can go too
                core = self.oracle.core
                untried = [c for c in untried if c in last or self.switches[c] in core]
        return needed

    def _choices(self) -> Iterator[tuple[_Answer, list[Hashable]]]:
        """Each puzzle has a new solution while there are any. Then those get other clues."""
        if (first := self.candidates.fresh()) is None:
            raise no_solution(self.spec)
        answers = []
        while answer := self._answer(first):
            answers.append(answer)
            yield answer, self._thinned(answer, self.kind.own)
            first = self.candidates.fresh()
        if not answers:
            raise NoPuzzle(
                f"no choice of {self.kind.noun} leaves just one solution, since each has a twin "
                "that they do not tell from it"
            )
        for answer in cycle(answers):
            yield answer, self._thinned(answer, ())

    def posed(self) -> Iterator[Posed]:
        for answer, clues in self._choices():
            yield Posed(self.kind.puzzle(clues), answer.solution)
