"""How many solutions a statement has. Each part of its rows is searched by itself."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from math import inf, prod

import numpy as np

from .errors import Unverified
from .parts import Row, parts_of, settled
from .problem import Problem
from .rules import placements, state_objective, state_rules
from .saved import Bools, Ints
from .search import Recounted, Search
from .statement import Counting, Statement

__all__ = ["MOST_BITS", "WORK", "Recount", "Recounted"]

WORK = 80_000_000  # some seconds, in steps of about one operation on a short mask
_TEST = 300  # steps to test a set of empty cells, with NumPy
_MULTIPLIED_BITS = 10  # of a long product, for each step
MOST_BITS = 2**31  # in a mask of all the variables for each of them: 256 MB
_MOST_PLACEMENTS = 400_000  # whose rows take some seconds to list
_TOO_LARGE = "this board is too large to count its solutions again"


def _scan_times(statement: Statement) -> list[int]:
    """When the scan reaches each variable. Those that have no cell count as already reached."""
    time = np.argsort(statement.problem.grid.cells_in_turn())
    times = np.zeros(statement.size + 1, np.int64)
    times[: len(statement.tiles)] = np.append(time, len(time))[statement.tiles.cells].min(axis=1)
    if statement.empty is not None:
        times[statement.empty] = time
    return times[:-1].tolist()  # type: ignore[no-any-return]


def statement_for(problem: Problem, numbers: Ints | None, work: float) -> Statement:
    """The rules about the tiles, for a problem that has no numbers or has these."""
    if work < inf and problem.area * len(problem.grid.forms) > _MOST_PLACEMENTS:
        raise Unverified(_TOO_LARGE)
    tiles = placements(problem)
    if numbers is not None:
        tiles = tiles[numbers[tiles.cells].min(axis=1) >= 0]
    statement = Counting(problem, tiles, numbers)
    state_rules(statement)
    return statement


class Recount:
    """`same` maps each variable to one that must have the same value, and stands for both.

    Without `choosy` it keeps to a scan, which tests each sum as soon as that is complete.
    """

    def __init__(
        self, statement: Statement, work: float, same: list[int] | None = None, choosy: bool = True
    ) -> None:
        problem, self.size, self.work = statement.problem, statement.size, work
        self.same = same = same or list(range(self.size))
        # Where pieces are used up, the row with the fewest options is a far better choice.
        self.choosy = choosy and bool(problem.set or any(p.high == 1 for p in problem.pieces))
        self.sign = -1 if problem.goal and not problem.goal.maximize else 1
        self.gains: dict[int, int] = defaultdict(int)
        self.constant = 0
        if total := statement.objective:
            self.constant = total.constant
            for variable, weight in zip(*(part.tolist() for part in total[:2]), strict=True):
                self.gains[same[variable]] += self.sign * weight

        self.true: list[int] = []  # the variables that are true in every solution, and in no part
        self._searches: dict[Hashable, Search] = {}  # parts that are alike share one
        self._tallies: dict[Search, Recounted] = {}
        self._times = _scan_times(statement)
        rows, variables = list(self._rows(statement)), sorted(set(same))
        test = statement.test_of_empty_cells if isinstance(statement, Counting) else None
        if test or (choosy and problem.set):  # a test joins all parts, and a set nearly always does
            self.parts = [(variables, self._search(variables, rows))]
            if test:
                self._watch_empty_cells(statement, test)
            return
        rows, values = settled(rows, lambda rows: self._spend(len(rows)))
        self.true = [variable for variable, is_true in values.items() if is_true]
        parts = parts_of((variable for variable in variables if variable not in values), rows)
        parts.sort(key=lambda part: len(part[0]))
        self.parts = [(own, self._search(own, its_rows)) for own, its_rows in parts]

    def _search(self, variables: list[int], rows: list[Row]) -> Search:
        """For one part, whose rows it takes in the order of a scan along the longest side."""
        if self.work < inf and len(variables) ** 2 > MOST_BITS:
            raise Unverified(_TOO_LARGE)
        times, local = self._times, {variable: at for at, variable in enumerate(variables)}
        rows.sort(key=lambda row: (max((times[x] for x in row.weights), default=0), row.high != 1))
        if len(variables) < self.size:
            rows = [
                Row({local[x]: w for x, w in weights.items()}, *ends) for weights, *ends in rows
            ]
        gains = [self.gains.get(variable, 0) for variable in variables]
        looks = tuple(gains), tuple((tuple(weights.items()), *ends) for weights, *ends in rows)
        if looks not in self._searches:
            self._searches[looks] = Search(rows, gains, self.choosy, self._spend)
        return self._searches[looks]

    def _watch_empty_cells(self, statement: Statement, test: Callable[[Bools], bool]) -> None:
        """The search keeps a sum that has a bit for each empty cell."""
        assert statement.empty is not None
        ((variables, search),), bits = self.parts, defaultdict[int, int](int)
        for cell, variable in enumerate(statement.empty.tolist()):
            if variable >= 0:
                bits[bisect_left(variables, self.same[variable])] += 1 << cell
        cells = range(statement.problem.grid.cells)

        def is_wanted(empty: int) -> bool:
            self._spend(_TEST)
            return test(np.array([(empty >> cell) & 1 for cell in cells], bool))

        search.watch(bits, is_wanted)

    def _spend(self, steps: float) -> None:
        self.work -= steps
        if self.work < 0:
            raise Unverified("counting the solutions again would be a long search")

    def _rows(self, statement: Statement) -> Iterator[Row]:
        for block in statement.blocks:
            self._spend(len(block.variables))
            for variables, weights, low, high in block.each():
                merged: dict[int, int] = defaultdict(int)
                for variable, weight in zip(variables, weights, strict=True):
                    merged[self.same[variable]] += weight
                yield Row(merged, low, high)

    def count(self, enough: float = inf) -> Recounted:
        """Without an objective, it may stop once it has found `enough` solutions."""
        for search in self._searches.values():
            self._tallies[search] = search.count(enough)
            if not self._tallies[search].count:
                return Recounted(0, 0)
        tallies = [self._tallies[search] for _, search in self.parts]
        gain = sum(self.gains[variable] for variable in self.true) + sum(t.gain for t in tallies)
        return Recounted(prod(tally.count for tally in tallies), gain)

    def objective(self, tally: Recounted) -> int:
        return self.constant + self.sign * tally.gain

    def weighted(self, exponents: dict[int | None, int]) -> int:
        """After a full count above 0: the sum, over the solutions, of 2 to their exponents."""
        total = 1 << sum(exponents.get(variable, 0) for variable in self.true)
        for variables, search in self.parts:
            total *= search.weighted({at: exponents.get(x, 0) for at, x in enumerate(variables)})
            self._spend(total.bit_length() / _MULTIPLIED_BITS)
        return total

    def uses(self) -> list[int]:
        """After a full count: for each variable, in how many of the solutions it is true."""
        uses = [0] * self.size
        if not all(tally.count for tally in self._tallies.values()):
            return uses
        total = prod(self._tallies[search].count for _, search in self.parts)
        for variable in self.true:
            uses[variable] = total
        everywhere = {
            search: [used * (total // tally.count) for used in search.uses()]
            for search, tally in self._tallies.items()
        }
        for variables, search in self.parts:
            for variable, used in zip(variables, everywhere[search], strict=True):
                uses[variable] = used
        return uses


def count_solutions(
    problem: Problem, numbers: Ints | None, enough: float = inf, work: float = inf
) -> int:
    """The tilings of these numbers that obey the rules, whatever the objective; or `enough`."""
    return Recount(statement_for(problem, numbers, work), work).count(enough).count


def best_solutions(problem: Problem, work: float) -> tuple[Statement, Recount, Recounted]:
    """The tilings with the best objective, where any numbers are given. It ignores their goals."""
    if problem.chooses_numbers:
        raise Unverified("the kernel does not search through arrays of numbers")
    statement = statement_for(problem, problem.numbers, work)
    state_objective(statement)
    recount = Recount(statement, work)
    return statement, recount, recount.count()
