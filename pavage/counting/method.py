"""What every counting method offers, and how it gives up."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pavage.backends.base import Run
from pavage.geometry import Board, Solution
from pavage.processes import default_memory

if TYPE_CHECKING:
    from pavage.counting.system import System

Batches = Iterator[list[Solution]]  # whatever is ready together; a batch may be empty

LONGEST_SECONDS = 3600.0  # with no time limit, work foreseen to take longer is not started


class TooLarge(Exception):
    """This method cannot finish. The message says why, for the user."""


class Tally(NamedTuple):
    total: int
    objective: int | None = None  # the best value, which all the counted solutions reach


class Job:
    """A board to count on, and the limits."""

    def __init__(self, board: Board, run: Run) -> None:
        self.board = board
        self.spec = board.spec
        self.run = run
        self.memory = run.memory_limit or default_memory()

    @cached_property
    def system(self) -> System:
        from pavage.counting.system import system_of

        return system_of(self.board)

    def foresee(self, seconds: float, work: str) -> None:
        """Gives up on work that is far past the limit. Estimates are rough, hence the margin."""
        if self.run.time_limit is None and seconds > LONGEST_SECONDS:
            raise TooLarge(f"{work} would take {_rough(seconds)}; a --time-limit allows a long run")
        if seconds > 5 * self.run.seconds_left() + 1:
            raise TooLarge(f"{work} would take {_rough(seconds)}, far past the time limit")


def _rough(seconds: float) -> str:
    if seconds > 1e8:
        return "years"
    units = (("days", 86_400), ("hours", 3_600), ("minutes", 60))
    name, unit = next((pair for pair in units if seconds >= 2 * pair[1]), ("seconds", 1))
    return f"about {seconds / unit:.0f} {name}"


class Method:
    """A way to count. One that can list gets the rest from its list, unless it knows better.

    With `brief`, it raises TooLarge as soon as the job turns out not to be an easy one for it.
    """

    name = ""

    def __init__(self, job: Job, brief: bool = False) -> None:
        self.job = job
        self.board = job.board
        self.brief = brief

    def refusal(self) -> str | None:
        """Why it cannot take this problem, if it cannot."""
        return None

    def solutions(self) -> Batches:
        raise TooLarge(f"the {self.name} method counts without listing")

    def count(self) -> Tally:
        return Tally(sum(map(len, self.solutions())))

    def uses(self) -> tuple[Tally, list[int]]:
        """The count, and how many of the solutions use each placement."""
        placements = self.board.placements
        total, uses = 0, np.zeros(len(placements), np.int64)
        for batch in self.solutions():
            total += len(batch)
            for solution in batch:
                uses[placements.index_of(solution.tiles)] += 1
        return Tally(total), uses.tolist()

    def samples(self, random: Random, number: int) -> Batches:
        """Independent and uniform; none if there is no solution."""
        if not (total := self.count().total):
            return
        ranks = [random.randrange(total) for _ in range(number)]
        wanted = set(ranks)
        listed = (solution for batch in self.solutions() for solution in batch)
        found = {rank: solution for rank, solution in enumerate(listed) if rank in wanted}
        for start in range(0, number, 256):
            yield [found[rank] for rank in ranks[start : start + 256]]
