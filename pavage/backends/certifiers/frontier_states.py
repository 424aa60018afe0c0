"""The transfer matrix over the kernel's rows, keeping its states at some cuts as a certificate."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints, Words
from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.transfer.moves import grouped, moves_of
from pavage.backends.methods.transfer.steps import SparseRows, Step, Steps
from pavage.backends.packing import packed
from pavage.backends.run import percent
from pavage.kernel.certificates.frontier import Frontier, check
from pavage.kernel.certificates.linear import Linear, read_numbers
from pavage.kernel.problem import Problem
from pavage.kernel.statement import Statement

_WORK = "listing the frontier states"
_SECONDS_PER_STEP, _SECONDS_PER_MOVE = 6e-5, 4e-8  # what a trial is charged
_MOST_MOVES = 8_000_000  # at one step; checking takes about as long as finding
_BYTES_PER_MOVE = 100  # and for each word of a state
_STATES_KEPT = 100_000  # about 300 kB. Beyond this, cuts are left out
_PROBED_STATES = 10_000  # with fewer, looking for walled-in cells costs more than it saves
_NEWS_SECONDS = 0.1


class _Cut(NamedTuple):
    variables: int  # that are decided
    states: Words


@dataclass
class _Listing:
    """All that a scan has found after some steps."""

    steps: int = 0
    states: Words = field(default_factory=lambda: np.zeros((1, 1), np.uint64))
    probes: list[tuple[int, int]] = field(default_factory=list)
    cuts: list[_Cut] = field(default_factory=list)

    def arrays(self) -> list[Any]:
        places, tables = [cut.variables for cut in self.cuts], [cut.states for cut in self.cuts]
        return [self.steps, self.states, self.probes, places, *tables]

    @classmethod
    def of(cls, arrays: list[Any]) -> _Listing:
        steps, states, probes, places, *tables = arrays
        cuts = list(map(_Cut, places.tolist(), tables))
        return cls(int(steps), states, list(map(tuple, probes.tolist())), cuts)


class _Stage:
    """Listing the states or checking them: each is half of the work, and has its own checkpoint."""

    def __init__(self, name: str, run: Run) -> None:
        self._run, self._told = run, time.process_time()
        self._share: float | None = None  # as last told
        self._checkpoint = run.checkpoints and run.checkpoints.of(name, run.best)
        self.saved = self._checkpoint.read() if self._checkpoint else None
        self.is_long = self.saved is not None

    def tell(self, share: float, words: str) -> None:
        """Rivals make way for a scan whose end is in sight, at its recent pace."""
        if (now := time.process_time()) > self._told + _NEWS_SECONDS:
            if self._run.rivals and self._share:
                self._run.rivals.expect((now - self._told) * (1 - share) / (share - self._share))
            self._told, self._share, self.is_long = now, share, True
            self._run.has_come(share, words)

    def keep(self, arrays: list[Any], is_last: bool = False) -> None:
        if self._checkpoint and (self.is_long if is_last else self._checkpoint.is_due):
            self._checkpoint.write(arrays)


def _along_the_longest_side(size: tuple[int, ...]) -> tuple[Ints, int]:
    longest_first = np.argsort([-side for side in size], kind="stable")
    cells = np.arange(np.prod(size)).reshape(size).transpose(longest_first).ravel()
    return cells, len(cells) // max(size)


def _times(statement: Statement, linear: Linear, cells: Ints) -> Ints:
    """For each variable, twice the place of its first cell in the scan.

    A helper with no cell has an odd time, just after the tiles of one of its rows.
    """
    tiles, of_cell = len(statement.tiles), np.full(len(statement.problem.free) + 1, 2 * len(cells))
    of_cell[cells] = 2 * np.arange(len(cells))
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


class _Scan:
    """One step for the variables that start at a cell, and one for each helper."""

    def __init__(self, statement: Statement, linear: Linear, cells: Ints) -> None:
        times = _times(statement, linear, cells)
        self.order = np.argsort(times, kind="stable")
        self.times = times[self.order]
        is_last = (np.diff(self.times, append=-1) != 0) | (self.times % 2 == 1)
        self.ends = np.flatnonzero(is_last) + 1  # after each step, so many variables are decided
        self._linear, self._rank = linear, np.argsort(self.order)
        soft = np.zeros(linear.rows, bool)
        rows = SparseRows(linear.row, linear.variable, linear.weight, linear.low, linear.high, soft)
        step_of_variable = np.searchsorted(self.ends, self._rank, side="right")
        self.steps = Steps(rows, step_of_variable, len(self.ends), as_kernel=True)

    @cached_property
    def _by_variable(self) -> tuple[list[int], Ints]:
        starts, entries = self._linear.by_variable(np.ones(self._linear.rows, bool))
        return starts, np.column_stack([self._linear.row, self._linear.weight])[entries]

    def _blocking(self, variable: int) -> int:
        """The bits of the open rows that this variable would fill by itself."""
        (starts, entries), rows = self._by_variable, self.steps.open
        own = entries[starts[variable] : starts[variable + 1]].tolist()
        return sum(
            rows[row].bits for row, weight in own if row in rows and weight == rows[row].high
        )

    def obstacles(self, cell: int, decided: int) -> Words | None:
        """An open cell's own bits, and then those that block each way that is left to cover it."""
        if cell not in self.steps.open:
            return None
        ways = self._linear.variable[self._linear.starts[cell] : self._linear.starts[cell + 1]]
        masks = set(map(self._blocking, ways[self._rank[ways] >= decided].tolist()))
        return self.steps.packed([self.steps.open[cell].bits, *sorted(masks, key=int.bit_count)])


def _advanced(states: Words, step: Step, run: Run) -> Words:
    most = min(_MOST_MOVES, run.memory // _BYTES_PER_MOVE) // step.words
    if not (moves := moves_of(states, step, most)):
        raise TooLarge("the frontier has too many states")
    run.spend(_SECONDS_PER_STEP + _SECONDS_PER_MOVE * moves.tried * step.words, _WORK)
    after = moves.after & ~step.closed[:, None]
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


def _probe(found: _Listing, scan: _Scan, cells: Ints, decided: int) -> None:
    """A cell's row has its number."""
    for cell in cells.tolist() if found.states.size > _PROBED_STATES else ():
        if (obstacles := scan.obstacles(cell, decided)) is not None:
            found.states = _not_walled_in(found.states, obstacles)
            found.probes.append((decided, cell))


def _thinned(cuts: list[_Cut]) -> list[_Cut]:
    while len(cuts) > 1 and sum(cut.states.shape[1] for cut in cuts) > _STATES_KEPT:
        cuts = cuts[::2]
    return cuts


def _certificate(scan: _Scan, cuts: list[_Cut], probes: list[tuple[int, int]]) -> Frontier:
    words = len(cuts[-1].states)
    tables = [np.pad(cut.states, ((0, words - len(cut.states)), (0, 0))) for cut in cuts]
    return Frontier(
        kind="frontier",
        order=packed(scan.order[: cuts[-1].variables]),
        places=packed(scan.steps.places),
        words=words,
        cuts=packed([cut.variables for cut in cuts]),
        sizes=packed([table.shape[1] for table in tables]),
        states=packed(np.hstack([table[:, np.lexsort(table)] for table in tables]).T),
        probes=packed(probes),
    )


def frontier_certificate(
    statement: Statement, run: Run, order: tuple[Ints, int] | None = None
) -> Frontier | None:
    """None if the rows have a solution. There is a cut after about each line of cells.

    `order` has the cells as the scan should meet them, and the number of cells in a line.
    """
    cells, line = order or _along_the_longest_side(statement.problem.size)
    linear, line = Linear(statement), max(line, 1)
    scan, stage = _Scan(statement, linear, cells), _Stage("listing", run)
    if (linear.low > linear.high).any():
        return _certificate(scan, [_Cut(0, np.zeros((1, 0), np.uint64))], [])
    found = _Listing.of(stage.saved) if stage.saved else _Listing()
    for number, (decided, step) in enumerate(zip(scan.ends.tolist(), scan.steps, strict=True), 1):
        if number > found.steps:
            found.steps, found.states = number, _advanced(found.states, step, run)
            # The cell a line ahead has just lost its neighbour on this side.
            ahead = scan.times[decided - 1] // 2 + line
            _probe(found, scan, cells[ahead - 1 : ahead + 1], decided)
            if found.states.size and number % line == 0:
                found.cuts.append(_Cut(decided, found.states))
                if found.states.shape[1] > _STATES_KEPT:
                    found.cuts = _thinned(found.cuts)
            share, states = number / len(scan.ends), found.states.shape[1]
            stage.tell(share / 2, f"{percent(share)} of the board scanned, {states:,} states")
            stage.keep(found.arrays(), is_last=not states)
        if number == found.steps and not found.states.size:
            cuts = [*_thinned(found.cuts), _Cut(decided, found.states)]
            return _certificate(scan, cuts, found.probes)
    return None


def check_in_stages(problem: Problem, certificate: Frontier, run: Run) -> str:
    """The kernel's check, which takes as long as the scan. It goes on from where it was stopped."""
    stage, variables = _Stage("checking", run), len(read_numbers(certificate["order"]))
    checked, reached = stage.saved or (0, None)

    def watch(decided: int, states: Words) -> Any:
        if decided <= checked:
            return reached if decided == checked else states[:, :0]
        share = decided / variables
        stage.tell((1 + share) / 2, f"its scan is listed, and {percent(share)} of that is checked")
        stage.keep([decided, states])
        return states

    return check(problem, certificate, run.best, watch)
