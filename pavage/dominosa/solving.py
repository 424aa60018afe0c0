"""A puzzle's first two solutions: deductions, an educated guess, weights, then clause learning."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pavage.arrays import Ints
from pavage.dominosa.beliefs import beliefs
from pavage.dominosa.clauses import Completion
from pavage.dominosa.position import ONLY, Position
from pavage.dominosa.table import LAID, OPEN, REMOVED, STATE
from pavage.dominosa.weights import too_costly

_BELIEF_ROUNDS = 400
_EASY_SEARCH = 2_000  # open placements, of which clause learning makes short work
_SECONDS_PER_PLACEMENT = 4e-5  # for all the deductions, in plain Python


def _uses(position: Position, placements: Ints) -> Ints:
    return np.bincount(position.array[:3, placements].ravel(), minlength=position.items)


def _is_solution(position: Position, placements: Ints) -> bool:
    return bool((_uses(position, placements) == 1).all())


def _search(position: Position) -> Completion:
    return Completion(position, position.having(LAID), position.having(OPEN))


def _guess(position: Position) -> Ints:
    """The likeliest placements. Where they clash or leave gaps, an ever wider patch is redone."""
    undecided = position.having(OPEN)
    items = position.array[:3, undecided]
    likely = beliefs(items, _BELIEF_ROUNDS) > 0.5
    guess = np.concatenate([position.having(LAID), undecided[likely]])
    patch, last_size = _uses(position, guess) != 1, 0
    while last_size < patch.sum() <= _EASY_SEARCH:
        last_size = patch.sum()
        patch[items[:, patch[items].any(axis=0)]] = True
        kept = guess[~patch[position.array[:3, guess]].any(axis=0)]
        choices = undecided[(_uses(position, kept) == 0)[items].all(axis=0)]
        if 0 < len(choices) <= _EASY_SEARCH:
            mended = Completion(position, kept, choices).find(guess[:0])
            if mended is not None and _is_solution(position, mended):
                return mended
    return guess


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
    position.expect(position.size * _SECONDS_PER_PLACEMENT)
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
        search = None if position.solved else _search(position)
        first = search.find(guess) if search else position.having(LAID)
    if first is None:
        return
    yield first
    if (second := None if position.solved else _turned(position, first)) is None:
        _narrow(position, first)
        if not position.solved:
            second = (search or _search(position)).another(first)
    if second is not None:
        yield second
