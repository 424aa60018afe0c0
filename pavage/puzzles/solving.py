"""A puzzle's first two solutions: deductions, then an educated guess, then clause learning."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pavage.arrays import Ints
from pavage.encoders.at_most import at_most
from pavage.puzzles.beliefs import beliefs
from pavage.puzzles.position import ONLY, Position
from pavage.puzzles.table import LAID, OPEN, REMOVED, STATE

_BELIEF_ROUNDS = 400


class _Search:
    """What the deductions have left of a position, in a SAT solver. Placement p is variable p+1."""

    def __init__(self, position: Position) -> None:
        from pysat.solvers import Solver

        self.open = position.having(OPEN)
        self.laid = position.having(LAID)
        self.solver = Solver(name="cadical195")
        top = position.size
        for item in np.unique(position.array[:3, self.open]).tolist():
            names = [placement + 1 for placement in position.options(item)]
            template = at_most((1,) * len(names), 1, "auto")
            helpers = max(abs(x) for clause in template for x in clause) - len(names)
            self.solver.add_clause(names)
            names += range(top + 1, top + helpers + 1)
            top += helpers
            literal = [0, *names, *(-name for name in reversed(names))]
            self.solver.append_formula([[literal[x] for x in clause] for clause in template])

    def exclude(self, solution: Ints) -> None:
        self.solver.add_clause((-1 - np.intersect1d(solution, self.open)).tolist())

    def find(self, guess: Ints) -> Ints | None:
        """Assumes the guessed placements, and withdraws those that are to blame for a failure."""
        assumed = set((np.intersect1d(guess, self.open) + 1).tolist())
        while not self.solver.solve(sorted(assumed)):
            if not assumed:
                return None
            assumed -= set(self.solver.get_core() or assumed)
        return np.union1d(self.laid, self.open[np.array(self.solver.get_model())[self.open] > 0])


def _guess(position: Position) -> Ints:
    undecided = position.having(OPEN)
    likely = beliefs(position.array[:3, undecided], _BELIEF_ROUNDS) > 0.5
    return np.concatenate([position.having(LAID), undecided[likely]])


def _is_solution(position: Position, placements: Ints) -> bool:
    uses = np.bincount(position.array[:3, placements].ravel(), minlength=position.items)
    return bool((uses == 1).all())


def _turned(position: Position, solution: Ints) -> Ints | None:
    """The solution with two dominoes laid the other way on their four cells, if any can be."""
    owner = np.empty(position.items, np.int64)
    owner[position.array[:3, solution]] = solution
    unused = position.array[STATE, : position.size] != REMOVED
    unused[solution] = False
    rivals = np.flatnonzero(unused)
    a, b, source = owner[position.array[:3, rivals]]
    local = (source == a) | (source == b)
    seen: dict[frozenset[int], list[int]] = {}
    for rival, *pair in np.column_stack([rivals, a, b])[local].tolist():
        for other in seen.setdefault(frozenset(pair), []):
            if not set(position.items_of(rival)) & set(position.items_of(other)):
                return np.append(solution[~np.isin(solution, pair)], [rival, other])
        seen[frozenset(pair)].append(rival)
    return None


def deduce_all(position: Position) -> int:
    position.expect(position.size * 4e-5)
    return position.deduce()


def two_solutions(position: Position) -> Iterator[Ints]:
    """All the solutions if there are fewer than two. The position is left with sound deductions."""
    position.deduce(ONLY)
    first, search = None, None
    if position.stuck is None and not position.solved:
        if _is_solution(position, guess := _guess(position)):
            first = guess
        else:
            deduce_all(position)
    if position.stuck is not None:
        return
    if position.solved:
        yield position.having(LAID)
        return
    if first is None:
        search = _Search(position)
        if (first := search.find(_guess(position))) is None:
            return
    yield first
    if (second := _turned(position, first)) is None:
        deduce_all(position)
        if position.solved:
            return
        search = search or _Search(position)
        search.exclude(first)
        second = search.find(first[:0])
    if second is not None:
        yield second
