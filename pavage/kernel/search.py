"""How many solutions some rows have, by a search that remembers the states it has met.

It satisfies the rows in their order. If that is a scan along the board, the states are those of a
frontier. Sets of variables and of rows are the bits of integers.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from math import inf
from typing import NamedTuple

from .parts import Row
from .statement import BEYOND

_MOVE = 12  # steps to make a state and look it up
_BITS_PER_STEP = 500  # longer masks are slower, and fill the memory sooner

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


def _lowest(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (bits & -bits).bit_length() - 1


class Search:
    """Its variables are numbered from 0, and each has a gain. It tells `spend` of its steps."""

    def __init__(
        self, rows: list[Row], gains: list[int], choosy: bool, spend: Callable[[float], None]
    ) -> None:
        self.size = size = len(gains)
        self._spend: Callable[[float], None] = lambda steps: spend(steps * step)
        step = 1 + size / _BITS_PER_STEP
        self._spend(size + sum(len(row.weights) for row in rows))  # before any mask is made
        self.choosy = choosy  # whether it takes the row with the fewest options, and not the first
        self.gains: dict[int | None, int] = {None: 0, **dict(enumerate(gains))}
        self.known: dict[State, Recounted] = {}  # in the order in which they were finished
        self.rivals: list[list[int]] = [[] for _ in gains]  # masks that a true variable makes false
        self.meets = [0] * size  # the rows "at least one" that it satisfies
        self.adds: list[list[tuple[int, int]]] = [[] for _ in gains]  # (sum, weight)
        self.options: list[int] = []  # the variables of each row that has to be settled
        self.sum_of: dict[int, int] = {}  # for those rows that need a running sum, its place
        self.sums: list[tuple[int, int, int, bool]] = []  # variables, low, high, only rises
        self.alive = (1 << size) - 1
        for row in rows:
            self._enter(row)
        self.is_wanted: Callable[[tuple[int, ...]], bool] = lambda sums: True
        self.simple = sum(1 << row for row in range(len(self.options)) if row not in self.sum_of)

    @property
    def start(self) -> State:
        return self.alive, (1 << len(self.options)) - 1, (0,) * len(self.sums)

    def watch(self, weights: dict[int, int], test: Callable[[int], bool]) -> None:
        """Adds a last sum, which is tested at the very end."""
        for variable, weight in weights.items():
            self.adds[variable].append((len(self.sums), weight))
        self.sums.append((0, 0, 0, False))
        self.is_wanted = lambda sums: test(sums[-1])

    def _enter(self, row: Row) -> None:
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
