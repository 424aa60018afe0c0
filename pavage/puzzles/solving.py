"""A puzzle's first two solutions: deductions, an educated guess, weights, then clause learning."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pavage.arrays import Ints
from pavage.encoders.at_most import at_most
from pavage.puzzles.beliefs import beliefs
from pavage.puzzles.position import ONLY, Position
from pavage.puzzles.table import COUNT, LAID, MEMBERS, OPEN, REMOVED, START, STATE
from pavage.puzzles.weights import too_costly

_BELIEF_ROUNDS = 400
_EASY_SEARCH = 2_000  # open placements, of which clause learning makes short work


class _Search:
    """What the deductions have left of a position, in a SAT solver. Placement p is variable p+1."""

    def __init__(self, position: Position) -> None:
        from pysat.solvers import Solver

        self.open = position.having(OPEN)
        self.laid = position.having(LAID)
        self.solver = Solver(name="cadical195")
        top, counts = position.size, position.array[COUNT, : position.items]
        for count in np.unique(counts[counts > 1]).tolist():
            starts = position.array[START, np.flatnonzero(counts == count)]
            names = position.array[MEMBERS, starts[:, None] + np.arange(count)] + 1
            template = at_most((1,) * count, 1, "auto")
            helpers = len(names) * (max(abs(x) for clause in template for x in clause) - count)
            extra = np.arange(top + 1, top + helpers + 1).reshape(len(names), -1)
            top += helpers
            variables = np.hstack([names, extra])
            self.solver.append_formula(names.tolist())
            for clause in template:
                literals = variables[:, np.abs(clause) - 1] * np.sign(clause)
                self.solver.append_formula(literals.tolist())

    def another(self, solution: Ints) -> Ints | None:
        self.solver.add_clause((-1 - np.intersect1d(solution, self.open)).tolist())
        return self.find(solution[:0])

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


def _is_large(position: Position) -> bool:
    return position.stuck is None and len(position.having(OPEN)) > _EASY_SEARCH


def _narrow(position: Position, known: Ints) -> None:
    """Leaves as little to search as is worth the trouble. `known` is a solution, or empty."""
    if _is_large(position):
        undecided = position.having(OPEN)
        costly = too_costly(position.array[:3, undecided], np.isin(undecided, known))
        for placement in undecided[costly].tolist():
            position.remove(placement)
        position.deduce(ONLY)
    if _is_large(position):
        deduce_all(position)


def two_solutions(position: Position) -> Iterator[Ints]:
    """All the solutions, if there are fewer than two."""
    position.deduce(ONLY)
    nothing, search = np.zeros(0, np.int64), None
    guess = _guess(position) if _is_large(position) else nothing
    first: Ints | None = guess
    if not _is_solution(position, guess):
        _narrow(position, nothing)
        if position.stuck is not None:
            return
        search = None if position.solved else _Search(position)
        first = search.find(guess) if search else position.having(LAID)
    if first is None:
        return
    yield first
    if (second := None if position.solved else _turned(position, first)) is None:
        _narrow(position, first)
        if not position.solved:
            second = (search or _Search(position)).another(first)
    if second is not None:
        yield second
