"""Short searches, each with other random choices, in turns with the complete one.

A search that starts badly can stay lost for hours where most others end in a moment. But only a
search that is left to run is sure to end.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import count

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.exact_cover.cubes import Cube
from pavage.backends.methods.exact_cover.sharing import IN_SIGHT, SLICE, Shared, Step, Watch
from pavage.backends.methods.exact_cover.walk import Walk

# The complete search gets as many turns as the short ones, unless its forecast is so many times its
# work so far that its end is in sight, or out of all reach.
_OUT_OF_REACH = 10_000
_FAVOUR = 5


def luby() -> Iterator[int]:
    """1, 1, 2, 1, 1, 2, 4, ...: within a logarithm of the best lengths, whatever those are."""
    for number in count(1):
        yield from (1 << power for power in range((number & -number).bit_length()))


def seed_of(run: Run) -> int:
    """A trial that fails is followed by a longer run, which should not make the same choices."""
    return 2 * (run.seed or 0) + (run.patience is None)


class Restarts:
    """`searches` readies the walk for each search in turn, and yields the work to allow it."""

    def __init__(self, walk: Walk, searches: Iterator[int]) -> None:
        self.walk = walk
        self.refuted = False  # whether a search has come to its end
        self._searches = searches
        self._until = 0

    def step(self) -> Ints | None:
        """A slice of work. Returns a solution's options, padded with -1, if it finds one."""
        walk, end = self.walk, self.walk.work + SLICE
        while walk.work < end and not self.refuted:
            if walk.work >= self._until:
                self._until = walk.work + next(self._searches)
                walk.start()
            if len(table := walk.advance(min(end, self._until) - walk.work, most=1)):
                return table.ravel()
            self.refuted = walk.finished
        return None


def _complete_share(shared: Shared) -> float:
    times_longer = shared.forecast()
    if times_longer < IN_SIGHT:
        return _FAVOUR
    return 1 / _FAVOUR if times_longer > _OUT_OF_REACH else 1


def in_turns(short: Step, shared: Shared, walk: Walk) -> Step:
    """One thread's step: of its short searches, or of its walk's share in the complete one."""

    def turns() -> Iterator[bool]:
        owed = 1.0
        while True:
            while owed >= 1:
                owed -= 1
                yield shared.step(walk) or shared.solution_seen
            yield short()
            owed += _complete_share(shared)

    return turns().__next__


def first_solution(searches: Sequence[tuple[Restarts, Walk]], run: Run) -> Ints | None:
    """Its options, or None if there is none. Each thread has short searches, and a walk."""
    found: list[Ints] = []
    shared = Shared([Cube()], len(searches), lambda _, table: found.append(table[0]), most=1)

    def short_step(restarts: Restarts) -> bool:
        if (options := restarts.step()) is not None:
            found.append(options)
        return options is not None or restarts.refuted

    steps = [in_turns(partial(short_step, short), shared, walk) for short, walk in searches]
    Watch(run).over(shared, steps)
    return found[0] if found else None
