"""How many solutions the rows have, by a search that remembers the states it has met.

It satisfies the rows in the order of a scan along the board's longest side, so the states are
those of a frontier. Sets of variables and of rows are the bits of integers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from math import inf
from typing import NamedTuple

import numpy as np

from .errors import Unverified
from .problem import Problem
from .rules import placements, state_objective, state_rules
from .saved import Bools, Ints
from .statement import BEYOND, Counting, Statement

WORK = 80_000_000  # some seconds, in steps of about one operation on a short mask
_MOVE = 12  # steps to make a state and look it up
_TEST = 300  # steps to test a set of empty cells, with NumPy
_BITS_PER_STEP = 500  # longer masks are slower, and fill the memory sooner
MOST_BITS = 2**31  # in a mask of all the variables for each of them: 256 MB

# The variables that may still be made true, the rows still to be settled, and the weighted sums.
State = tuple[int, int, tuple[int, ...]]


class Recounted(NamedTuple):
    """How many solutions reach the greatest gain. Without an objective all gains are 0."""

    count: int  # type: ignore[assignment]
    gain: int

    def plus(self, other: Recounted, gain: int) -> Recounted:
        gain += other.gain
        if not other.count or (self.count and gain < self.gain):
            return self
        return Recounted(other.count + self.count * (gain == self.gain), gain)


class _Row(NamedTuple):
    weights: dict[int, int]  # by variable
    low: int
    high: int


def _lowest(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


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
    if work < inf and (problem.area * len(problem.grid.forms)) ** 2 > MOST_BITS:
        raise Unverified("this board is too large to count its solutions again")
    tiles = placements(problem)
    if numbers is not None:
        tiles = tiles[numbers[tiles.cells].min(axis=1) >= 0]
    statement = Counting(problem, tiles, numbers)
    state_rules(statement)
    return statement


class Recount:
    """`same` maps each variable to one that must have the same value, and stands for both."""

    def __init__(self, statement: Statement, work: float, same: list[int] | None = None) -> None:
        problem, self.size, self.work = statement.problem, statement.size, work
        self.step = 1 + self.size / _BITS_PER_STEP
        self._spend(self.size)  # before any mask is made
        self.same = same = same or list(range(self.size))
        self.known: dict[State, Recounted] = {}  # in the order in which they were finished
        # Where pieces are used up, the row with the fewest options is a far better choice.
        self.choosy = any(piece.high == 1 for piece in problem.pieces) or bool(problem.set)
        self.sign = -1 if problem.goal and not problem.goal.maximize else 1
        self.gains: dict[int | None, int] = defaultdict(int)
        self.constant = 0
        if total := statement.objective:
            self.constant = total.constant
            for variable, weight in zip(*(part.tolist() for part in total[:2]), strict=True):
                self.gains[same[variable]] += self.sign * weight

        self.rivals: list[list[int]] = [[] for _ in same]  # masks that a true variable makes false
        self.meets = [0] * self.size  # the rows "at least one" that it satisfies
        self.adds: list[list[tuple[int, int]]] = [[] for _ in same]  # (sum, weight)
        self.options: list[int] = []  # the variables of each row that has to be settled
        self.sum_of: dict[int, int] = {}  # for those rows that need a running sum, its place
        self.sums: list[tuple[int, int, int, bool]] = []  # variables, low, high, only rises
        self.alive = sum(1 << variable for variable in set(same))
        times = _scan_times(statement)
        rows = list(self._rows(statement))
        rows.sort(key=lambda row: (max((times[x] for x in row.weights), default=0), row.high != 1))
        for row in rows:
            self._enter(row)
        self.is_wanted: Callable[[tuple[int, ...]], bool] = lambda sums: True
        if isinstance(statement, Counting) and statement.test_of_empty_cells:
            self._watch_empty_cells(statement, statement.test_of_empty_cells)
        self.simple = sum(1 << row for row in range(len(self.options)) if row not in self.sum_of)
        self.start: State = (self.alive, (1 << len(self.options)) - 1, (0,) * len(self.sums))

    def _watch_empty_cells(self, statement: Statement, test: Callable[[Bools], bool]) -> None:
        """Adds a last sum, which has a bit for each empty cell and is tested at the very end."""
        assert statement.empty is not None
        for cell, variable in enumerate(statement.empty.tolist()):
            if variable >= 0:
                self.adds[self.same[variable]].append((len(self.sums), 1 << cell))
        self.sums.append((0, 0, 0, False))
        cells = range(statement.problem.grid.cells)

        def is_wanted(sums: tuple[int, ...]) -> bool:
            self._spend(_TEST)
            return test(np.array([(sums[-1] >> cell) & 1 for cell in cells], bool))

        self.is_wanted = is_wanted

    def _spend(self, steps: float) -> None:
        self.work -= steps * self.step
        if self.work < 0:
            raise Unverified("counting the solutions again would be a long search")

    def _rows(self, statement: Statement) -> Iterator[_Row]:
        for block in statement.blocks:
            self._spend(len(block.variables))
            for variables, weights, low, high in block.each():
                merged: dict[int, int] = defaultdict(int)
                for variable, weight in zip(variables, weights, strict=True):
                    merged[self.same[variable]] += weight
                yield _Row(merged, low, high)

    def _enter(self, row: _Row) -> None:
        weights, low, high = row
        variables, bit = sum(1 << variable for variable in weights), 1 << len(self.options)
        rises = min(weights.values(), default=1) > 0
        if rises and low <= 1 and high in (0, 1, BEYOND):  # at least one, at most one, or both
            for variable, weight in weights.items():
                if weight > high:
                    self.alive &= ~(1 << variable)
                if high == 1:
                    self.rivals[variable].append(variables)
                if low == 1:
                    self.meets[variable] |= bit
            if low == 1:
                self.options.append(variables)
            return
        for variable, weight in weights.items():
            self.adds[variable].append((len(self.sums), weight))
        self.sum_of[len(self.options)] = len(self.sums)
        self.options.append(variables)
        self.sums.append((variables, low, high, rises))

    def _next_row(self, alive: int, rows: int) -> int:
        best, fewest = _lowest(rows), inf
        rest, looked = rows & self.simple if self.choosy else 0, 0
        while rest and fewest > 1:
            row = rest.bit_length() - 1
            rest ^= 1 << row
            looked += 1
            if (count := (self.options[row] & alive).bit_count()) <= fewest:
                best, fewest = row, count
        self._spend(looked)
        return best

    def _with(self, variable: int, alive: int, rows: int, sums: tuple[int, ...]) -> State | None:
        """The state once this variable is true, unless that breaks a row."""
        for rivals in self.rivals[variable]:
            alive &= ~rivals
        if adds := self.adds[variable]:
            totals = list(sums)
            for place, weight in adds:
                variables, low, high, rises = self.sums[place]
                totals[place] += weight
                if rises and totals[place] > high:
                    return None
                if rises and totals[place] == high:
                    alive &= ~variables
                if rises and high == BEYOND:  # any more than enough is all the same
                    totals[place] = min(totals[place], low)
            sums = tuple(totals)
        return alive, rows & ~self.meets[variable], sums

    def _moves(self, state: State) -> list[tuple[int | None, State]]:
        """States that share out this one's solutions, each with the variable that it made true."""
        alive, rows, sums = state
        row = self._next_row(alive, rows) if rows else -1
        options, moves = self.options[row] & alive if rows else alive, []
        needs_one = rows and row not in self.sum_of
        if not needs_one and not options:  # a sum is complete
            _, low, high, _ = self.sums[place := self.sum_of[row]]
            settled = (alive, rows ^ (1 << row), (*sums[:place], 0, *sums[place + 1 :]))
            return [(None, settled)] if low <= sums[place] <= high else []
        while options:  # this is the first of the options that is true
            variable = _lowest(options)
            options, alive = options ^ (1 << variable), alive ^ (1 << variable)
            if following := self._with(variable, alive, rows, sums):
                moves.append((variable, following))
        self._spend((len(moves) + 1) * (_MOVE + len(sums) / 8))
        return [*moves] if needs_one else [*moves, (None, (alive, rows, sums))]

    def count(self, enough: float = inf) -> Recounted:
        """Without an objective, it may stop once it has found `enough` solutions."""
        known, path = self.known, list[tuple[State, list[tuple[int | None, State]], Recounted]]()
        state, moves, tally = self.start, list[tuple[int | None, State]](), None
        while True:
            if tally is None:  # a new state
                finished = not state[0] and not state[1]
                moves = [] if finished else self._moves(state)
                tally = Recounted(int(finished and self.is_wanted(state[2])), 0)
            while moves and (below := known.get(moves[-1][1])):
                tally = tally.plus(below, self.gains[moves.pop()[0]])
            if tally.count >= enough:
                return tally
            if moves:
                path.append((state, moves, tally))
                state, tally = moves[-1][1], None
                continue
            known[state] = tally
            if not path:
                return tally
            state, moves, tally = path.pop()

    def objective(self, tally: Recounted) -> int:
        return self.constant + self.sign * tally.gain

    def weighted(self, exponents: dict[int | None, int]) -> int:
        """After a full count: the sum, over the solutions, of 2 to their variables' exponents."""
        sums: dict[State, int] = {}
        for state, tally in self.known.items():
            moves = self._moves(state) if tally.count and any(state[:2]) else []
            sums[state] = 0 if moves else tally.count
            for variable, following in moves:
                if self.known[following].gain + self.gains[variable] == tally.gain:
                    sums[state] += sums[following] << exponents.get(variable, 0)
        return sums[self.start]

    def uses(self) -> list[int]:
        """After a full count: for each variable, in how many of the solutions it is true."""
        uses, ways = [0] * self.size, defaultdict(int, {self.start: 1})
        for state, tally in reversed(self.known.items()):
            for variable, following in self._moves(state) if ways[state] and any(state[:2]) else ():
                below = self.known[following]
                if below.count and below.gain + self.gains[variable] == tally.gain:
                    ways[following] += ways[state]
                    if variable is not None:
                        uses[variable] += ways[state] * below.count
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
