"""A large set with no goals: any tiling will do, and the dominoes are dealt onto it in order."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import NEVER, Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.methods.listing.blank import BLANK_FEATURES, blank_problem, constrains_numbers
from pavage.geometry import Solution
from pavage.models.frequencies.pairs import set_of
from pavage.models.numbers import pair_count
from pavage.spec.numbers import UNKNOWN, DominoSet

_FEW_PAIRS = 6_000  # up to here a SAT solver is as quick, and can also refute
_TRIAL_SECONDS = 1.0
_PROMISE = 4.0  # the blank board has a race of its own


def _dealt(dominoes: DominoSet, given: Ints) -> Ints | None:
    """Two numbers for each tile, that agree with those given; None if this greedy way fails."""
    numbers, chosen = given.copy(), np.count_nonzero(given == UNKNOWN, axis=1)
    used = np.bincount(dominoes.kind(*given[chosen == 0].T), minlength=dominoes.kinds)
    due, left = (uses - used for uses in dominoes.stock())
    values = np.arange(dominoes.first, dominoes.double + 1)
    for tile in np.flatnonzero(chosen == 1):
        kinds = dominoes.kind(given[tile].max(), values)
        best = np.lexsort((left[kinds], due[kinds].clip(0)))[-1]
        numbers[tile, given[tile].argmin()] = values[best]
        due[kinds[best]] -= 1
        left[kinds[best]] -= 1
    due = due.clip(0)
    spare, extra = left - due, np.count_nonzero(chosen == 2) - due.sum()
    if spare.min() < 0 or not 0 <= extra <= spare.sum():
        return None
    uses = due + np.clip(extra - (np.cumsum(spare) - spare), 0, spare)
    combinations = dominoes.first + np.column_stack(np.triu_indices(dominoes.values))
    numbers[chosen == 2] = np.repeat(combinations, uses, axis=0)
    return numbers


class Numbering(Backend):
    name = "numbering"
    summary = "tiles the blank board, and deals a large set onto the tiles"
    features = frozenset(BLANK_FEATURES - {"objective"})

    def refusal(self, problem: Problem) -> str | None:
        if not problem.spec.chooses_numbers:
            return "is for numbers to be chosen"
        if constrains_numbers(problem.spec):
            return "does not cover constraints on numbers"
        return super().refusal(problem)

    def cost(self, problem: Problem, task: Task) -> Cost:
        return Cost(_TRIAL_SECONDS, _PROMISE) if pair_count(problem.board) > _FEW_PAIRS else NEVER

    def solve(self, problem: Problem, run: Run) -> Answer:
        spec, is_trial = problem.spec, run.patience is not None
        assert spec.numbers is not None
        blank = blank_problem(spec, run, most=spec.cover == "most")
        answer = run.ask.solve(blank, run, quick=is_trial)
        if answer.status == "impossible":
            return answer
        if is_trial and answer.status not in ("solved", "optimal"):
            run.foresee(np.inf, "tiling the blank board")
        if answer.solution is None:
            return Answer("unknown", reason=answer.reason)
        tiles, numbers = answer.solution.tiles.on(problem.board), spec.numbers.flatten()
        if (dealt := _dealt(set_of(problem.board), numbers[tiles.cells])) is None:
            return Answer("unknown", reason="the given numbers do not suit the first tiling found")
        numbers[tiles.cells] = dealt
        return Answer("solved", Solution(tiles, numbers.reshape(spec.size)), bound=answer.bound)
