"""The transfer matrix over the kernel's rows, keeping its states at some cuts as a certificate."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from operator import and_
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints, Words
from pavage.backends.base import Run, TooLarge
from pavage.backends.certifiers.packing import packed
from pavage.backends.methods.transfer.scan import apply_moves, grouped, moves_of, widened
from pavage.backends.methods.transfer.steps import Field, Slots, Step
from pavage.kernel.certificates.frontier import Frontier
from pavage.kernel.certificates.linear import Linear
from pavage.kernel.statement import Statement
from pavage.processes import announce

_WORK = "listing the frontier states"
_SECONDS_PER_STEP, _SECONDS_PER_MOVE = 6e-5, 4e-8  # what a trial is charged
_MOST_MOVES = 8_000_000  # at one step; checking takes about as long as finding
_BYTES_PER_MOVE = 100  # and for each word of a state
_STATES_KEPT = 100_000  # about 300 kB. Beyond this, cuts are left out
_PROBED_STATES = 10_000  # with fewer, looking for walled-in cells costs more than it saves
_NEVER = (1, 0)  # as a range of sums


class _Cut(NamedTuple):
    variables: int  # that are decided
    states: Words


def _cells_in_order(size: tuple[int, ...]) -> Ints:
    """As a sweep along the longest side meets them."""
    longest_first = np.argsort([-side for side in size], kind="stable")
    return np.arange(np.prod(size)).reshape(size).transpose(longest_first).ravel()


def _times(statement: Statement, linear: Linear) -> Ints:
    """For each variable, twice the place of its first cell in the sweep.

    A helper with no cell has an odd time, just after the tiles of one of its rows.
    """
    cells, tiles = _cells_in_order(statement.problem.size), len(statement.tiles)
    of_cell = 2 * np.append(np.argsort(cells), len(cells))
    times = np.full(linear.variables, of_cell[-1] + 1)
    times[:tiles] = of_cell[statement.tiles.cells].min(axis=1)
    of_row, on_tile = np.full(linear.rows, -1), linear.variable < tiles
    np.maximum.at(of_row, linear.row[on_tile], times[linear.variable[on_tile]])
    helping = ~on_tile & (of_row[linear.row] >= 0)
    np.minimum.at(times, linear.variable[helping], of_row[linear.row[helping]] + 1)
    if statement.empty is not None:
        spare = np.flatnonzero(statement.empty >= 0)
        times[statement.empty[spare]] = of_cell[spare]
    return times


class _Plan:
    """One step for the variables that start at a cell, which exclude each other, or for a helper.

    A row's field holds its sum less the least that its decided variables could have given.
    """

    def __init__(self, statement: Statement, linear: Linear) -> None:
        times = _times(statement, linear)
        self.order = np.argsort(times, kind="stable")
        self.times = times[self.order]
        is_last = (np.diff(self.times, append=-1) != 0) | (self.times % 2 == 1)
        self.ends = np.flatnonzero(is_last) + 1
        self._linear, self._rank = linear, np.argsort(self.order)
        self.places, self.slots = np.zeros(linear.rows, np.int64), Slots()
        self._low, self._high, self._rest = (
            (bound - linear.least).tolist() for bound in (linear.low, linear.high, linear.most)
        )
        self._unlimited = (linear.high == linear.most).tolist()
        self._signed = (linear.least < 0).tolist()
        can_fail = (linear.low > linear.least) | (linear.high < linear.most)
        self._starts, entries = linear.by_variable(can_fail)
        self._entries = np.column_stack([linear.row, linear.weight])[entries]
        self._slot_of = self.slots.first

    def _width(self, row: int) -> int:
        top: int = self._low[row] if self._unlimited[row] else self._high[row]
        return top.bit_length() or 1

    def _field(self, row: int, weights: dict[int, int], choices: int) -> Field:
        added = np.full(choices, -sum(weight for weight in weights.values() if weight < 0))
        added[list(weights)] += list(weights.values())
        low, high, rest = self._low[row], self._high[row], self._rest[row]
        return Field(
            *divmod(self._slot_of[row], 64),
            mask=(1 << self._width(row)) - 1,
            floor=0,
            opens=False,
            closes=not rest,
            weights=added,
            possible=(low - rest, high),
            safe=(low, high) if self._unlimited[row] else _NEVER,
        )

    def _entries_of(self, variable: int) -> list[list[int]]:
        return list(self._entries[self._starts[variable] : self._starts[variable + 1]].tolist())

    def _bits_of(self, row: int) -> int:
        return ((1 << self._width(row)) - 1) << self._slot_of[row]

    def obstacles(self, cell: int, decided: int) -> Words | None:
        """An open cell's own bits, and then those that block each way that is left to cover it."""
        if cell not in self._slot_of:
            return None
        ways = self._linear.variable[self._linear.starts[cell] : self._linear.starts[cell + 1]]
        masks = [
            sum(
                self._bits_of(row)
                for row, weight in self._entries_of(way)
                if row in self._slot_of and weight == self._high[row]
            )
            for way in ways[self._rank[ways] >= decided].tolist()
        ]
        return self.slots.words([self._bits_of(cell), *sorted(set(masks), key=int.bit_count)])

    def _step(self, variables: list[int]) -> Step:
        """Its choices are each of the variables, and then none of them."""
        touched: dict[int, dict[int, int]] = {}  # by row and choice, the weight
        for choice, variable in enumerate(variables):
            for row, weight in self._entries_of(variable):
                touched.setdefault(row, {})[choice] = weight
                self._rest[row] -= abs(weight)
        for row in sorted(touched.keys() - self._slot_of.keys()):
            self.slots.take(row, self._width(row))
            self.places[row] = self._slot_of[row]
        bits, fields, needed, closed = [0] * (len(variables) + 1), [], 0, 0
        for row, weights in touched.items():
            at_most_one = self._high[row] == 1 and not (self._unlimited[row] or self._signed[row])
            if at_most_one and max(weights.values()) == 1:
                bit = 1 << self._slot_of[row]
                for choice in weights:
                    bits[choice] |= bit
                if not self._rest[row]:
                    needed, closed = needed | bit * self._low[row], closed | bit
            else:
                fields.append(self._field(row, weights, len(bits)))
            if not self._rest[row]:
                self.slots.release(row)
        # A state passes if it has met a row that all the variables are in, and that ends here.
        shared = reduce(and_, bits[:-1], needed)
        word = max(shared.bit_length() - 1, 0) // 64
        own = (1 << shared.bit_length() >> 1) >> (64 * word)  # the highest such bit, or 0
        if not shared:  # then no state passes, and "none" is an option like the others
            bits.append(0)
            fields = [f._replace(weights=np.append(f.weights, 0)) for f in fields]
        masks = self.slots.words([*bits, needed, 0, closed])
        sets, (needs, scored, closes) = masks[:, :-3], masks[:, -3:].T
        return Step(np.arange(len(bits)), word, own, sets, sets, needs, scored, closes, fields)

    def steps(self) -> Iterator[tuple[int, Step]]:
        """Each with the number of variables that are then decided."""
        self.slots.take(-1, 1)  # so that a state has at least one word
        self.slots.release(-1)
        for start, end in zip([0, *self.ends.tolist()], self.ends.tolist(), strict=False):
            yield end, self._step(self.order[start:end].tolist())


def _advanced(states: Words, step: Step, run: Run) -> Words:
    states = widened(states, step)
    most = min(_MOST_MOVES // len(states), run.memory // (_BYTES_PER_MOVE * len(states)))
    if not (moves := moves_of(states, step, most)):
        raise TooLarge("the frontier has too many states")
    run.spend(_SECONDS_PER_STEP + _SECONDS_PER_MOVE * len(moves[0]) * len(states), _WORK)
    after = apply_moves(states, step, *moves)[0] & ~step.closed[:, None]
    if not after.size:
        return after
    if len(after) == 1:  # sorting the states themselves is several times quicker
        after.sort()
        return after.compress(np.append(True, after[0, 1:] != after[0, :-1]), axis=1)
    order, starts = grouped(after)
    return after.take(order[starts], axis=1)


def _not_walled_in(states: Words, obstacles: Words) -> Words:
    """Without the states in which a cell is not covered, and has something in each of its ways."""
    suspects = np.flatnonzero(~(states & obstacles[:, :1]).any(axis=0))
    for way in obstacles.T[1:]:
        suspects = suspects[(states.take(suspects, axis=1) & way[:, None]).any(axis=0)]
    return np.delete(states, suspects, axis=1)


def _thinned(cuts: list[_Cut]) -> list[_Cut]:
    while len(cuts) > 1 and sum(cut.states.shape[1] for cut in cuts) > _STATES_KEPT:
        cuts = cuts[::2]
    return cuts


def _certificate(plan: _Plan, cuts: list[_Cut], probes: list[tuple[int, int]]) -> Frontier:
    words = len(cuts[-1].states)
    tables = [np.pad(cut.states, ((0, words - len(cut.states)), (0, 0))) for cut in cuts]
    return Frontier(
        kind="frontier",
        order=packed(plan.order[: cuts[-1].variables]),
        places=packed(plan.places),
        words=words,
        cuts=packed([cut.variables for cut in cuts]),
        sizes=packed([table.shape[1] for table in tables]),
        states=packed(np.hstack([table[:, np.lexsort(table)] for table in tables]).T),
        probes=packed(probes),
    )


def frontier_certificate(statement: Statement, run: Run) -> Frontier | None:
    """None if the rows have a solution. There is a cut after about each line of cells."""
    linear, size = Linear(statement), statement.problem.size
    plan, line = _Plan(statement, linear), int(np.prod(size)) // max(size)
    states, cuts = np.zeros((1, 1), np.uint64), list[_Cut]()
    cells, probes = _cells_in_order(size), list[tuple[int, int]]()
    if (linear.low > linear.high).any():
        return _certificate(plan, [_Cut(0, states[:, :0])], [])
    for number, (decided, step) in enumerate(plan.steps(), 1):
        states = _advanced(states, step, run)
        # The cell a line ahead has just lost its neighbour on this side. Its row has its number.
        ahead = plan.times[decided - 1] // 2 + line
        for cell in cells[ahead - 1 : ahead + 1].tolist() if states.size > _PROBED_STATES else ():
            if (obstacles := plan.obstacles(cell, decided)) is not None:
                states = _not_walled_in(states, obstacles)
                probes.append((decided, cell))
        if not states.size:
            return _certificate(plan, [*_thinned(cuts), _Cut(decided, states)], probes)
        if number % line == 0:
            cuts.append(_Cut(decided, states))
            if states.shape[1] > _STATES_KEPT:
                cuts = _thinned(cuts)
                announce(f"step {number:,} of {len(plan.ends):,}, {states.shape[1]:,} states")
    return None
