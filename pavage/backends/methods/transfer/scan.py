"""The transfer matrix, cell by cell: part-tilings that look alike from ahead are counted as one."""

from __future__ import annotations

import time
from collections.abc import Generator
from math import inf
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints, Words
from pavage.backends.base import Run, Tally, TooLarge
from pavage.backends.methods.transfer.islands import DEAD, SECONDS_PER_PATTERN, islands_of
from pavage.backends.methods.transfer.moves import grouped, moves_of
from pavage.backends.methods.transfer.open_tiles import SECONDS_PER_ENTRY, OpenTiles
from pavage.backends.methods.transfer.steps import Step, Steps
from pavage.backends.run import OutOfPatience
from pavage.models.system import System
from pavage.spec import Spec

_WORK = "the transfer matrix"
_SECONDS_PER_STEP, _SECONDS_PER_MOVE = 1e-4, 1e-7  # what a trial is charged
_SECONDS_PER_BYTE = 1e-9  # of each count that is added, which a forecast also reckons with
_STEPS_AHEAD = 60  # a trial ends when this many steps like the present one would use it all
_FORECAST_SECONDS = 5.0  # of estimated work between forecasts
_PACE_SECONDS = 0.1  # and between the rougher ones that a race is told
_HOPELESS_STATES = 1_000_000  # before the frontier is half as wide as it will be
# Bytes for each move besides its count: in a step's working arrays, and kept in a StepMoves.
_MOVE_BYTES, _MOVE_BYTES_PER_WORD, _KEPT_MOVE_BYTES = 100, 40, 12
_OPEN_MOVE = 2  # a move with open tiles takes the time and memory of so many others
_OPEN_AREA = 3  # a smaller tile has too few ways to go on for it to be worth leaving them open
_LEAD = 2.0  # a scan gives way to the other when its forecast is so many times as long
EXACT = 2**62  # counts are machine integers up to here, and Python's beyond


class StepMoves(NamedTuple):
    """One step's moves. Those into state i are `starts[i]:starts[i + 1]`."""

    source: Ints
    option: Ints
    starts: Ints
    paths: Any  # how many paths come through the earlier moves; one entry longer


Scanning = Generator[float, None, Tally]  # after each step, the seconds of work that it foresees


class Powers(NamedTuple):
    """Makes a solution count as 2 to the power of a sum, and not as 1."""

    of_option: Ints
    of_unmet_row: int  # for each soft row that has entries


class _Pace:
    """The seconds that a step has lately taken, once in each interval."""

    def __init__(self, interval: float, start: float = 0.0) -> None:
        self._interval, self._steps, self._seconds = interval, 0, start

    def at(self, steps: int, seconds: float) -> float | None:
        if seconds < self._seconds + self._interval:
            return None
        pace = (seconds - self._seconds) / (steps - self._steps)
        self._steps, self._seconds = steps, seconds
        return pace


class _Forecast:
    """Now and then, says how far the scan is, and gives up if the rest would take too long.

    It gives up by the work done. The clock can only speak for going on, on a fast machine.
    """

    def __init__(self, spec: Spec, frontier: Ints, run: Run) -> None:
        self.frontier, self.run = frontier, run
        # Numbered dominoes and counted pieces run out, so there the later steps get cheaper.
        self.steady = spec.set is None and all(piece.high is None for piece in spec.pieces)
        self.work = 0.0  # estimated seconds
        self._by_work = _Pace(_FORECAST_SECONDS)
        self._by_clock = _Pace(_PACE_SECONDS, time.process_time())
        self._real_pace = inf

    def _growth(self, done: int, states: int) -> float:
        """How many times the states should multiply, if the frontier has yet to widen."""
        widening = self.frontier[done - 1 :].max() / max(self.frontier[done - 1], 1)
        return float(states ** np.clip(widening - 1, 0, 1))

    def after(self, done: int, states: int, work: float) -> None:
        self.work += work
        if pace := self._by_clock.at(done, time.process_time()):
            self._real_pace = pace
            if self.run.rivals:
                steps_left = len(self.frontier) - done
                self.run.rivals.expect(pace * steps_left * self._growth(done, states))
        if pace := self._by_work.at(done, self.work):
            cells = len(self.frontier)
            self.run.has_come(done / cells, f"cell {done:,} of {cells:,}, {states:,} states")
            as_wide = np.count_nonzero(self.frontier[done:] >= self.frontier[done - 1])
            if self.steady and not self.run.patience:
                self.run.foresee(min(pace, self._real_pace) * as_wide, _WORK)


def _left_unmet(after: Words, step: Step) -> Ints:
    """How many of the soft rows that end at this step each state has not met."""
    unmet = np.zeros(after.shape[1], np.int64)
    for word in np.flatnonzero(step.scored).tolist():
        unmet += np.bitwise_count(~after[word] & step.scored[word])
    return unmet


def _bytes_of_a_count(counts: Any) -> int:
    """A Python integer has a pointer and a header, and keeps 30 bits in every four bytes."""
    return 8 if counts.dtype != object else 48 + int(counts[0].bit_length()) // 7


def scan(
    system: System,
    run: Run,
    layers: list[StepMoves] | None = None,
    modulus: int | None = None,
    powers: Powers | None = None,
) -> Tally:
    """Counts the solutions, or the best ones. Fills `layers` with the diagram, if given.

    With a `modulus`, the total is the least positive number with the right remainder, or else 0
    if there is no solution.
    """
    if (system.unmet() & ~system.soft).any():
        return Tally(0)
    spec, order = system.board.spec, system.narrowest_order()
    scans = {_scanning(system, order, run, layers, modulus, powers): 0.0}
    has_large_tiles = max(piece.area for piece in spec.pieces) >= _OPEN_AREA
    if layers is None and has_large_tiles and not (spec.connected or spec.distinct_pieces):
        start = SECONDS_PER_ENTRY * len(system.row) + _SECONDS_PER_STEP * system.cells
        scans[_scanning(system, order, run, None, modulus, powers, leaves_open=True)] = (
            _LEAD * start
        )
    return _sooner_of(scans)


def _sooner_of(scans: dict[Scanning, float]) -> Tally:
    """Goes on with the scan that foresees the least work, until one ends or all have given up.

    The states multiply in the first few lines, so the worse scan is left behind while it is cheap.
    """
    leader, failures = next(iter(scans)), list[TooLarge]()
    while True:
        try:
            scans[leader] = next(leader)
        except StopIteration as end:
            tally: Tally = end.value
            return tally
        except TooLarge as why:
            failures.append(why.with_traceback(None))  # which frees its states
            del scans[leader]
        if not scans:
            raise max(failures, key=lambda why: isinstance(why, OutOfPatience))
        best = min(scans, key=scans.__getitem__)
        if scans.get(leader, inf) > _LEAD * scans[best]:
            leader = best


def _scanning(
    system: System,
    order: Ints,
    run: Run,
    layers: list[StepMoves] | None,
    modulus: int | None,
    powers: Powers | None,
    leaves_open: bool = False,
) -> Scanning:
    """Lays whole tiles or, with `leaves_open`, one cell of a tile at each step."""
    spec, unmet, frontier = system.board.spec, system.unmet(), system.frontier(order)
    tiles, beyond = None, 1  # the options past those of the system, with NO_OPTION
    if leaves_open:
        run.spend(SECONDS_PER_ENTRY * len(system.row), _WORK)
        values = [each for each in (system.worth, powers and powers.of_option) if each is not None]
        tiles = OpenTiles(system, order, values)
        system, beyond = tiles.system, system.cells + 1
    sense = 1 if spec.objective and spec.objective.maximize else -1
    worth = None if system.worth is None else sense * np.pad(system.worth, (0, beyond))
    widest = frontier.max(initial=0)
    states, scores = np.zeros((1, 1), np.uint64), np.zeros(1, np.int64)
    counts: Any = np.ones(1, object if powers or (modulus or 0) >= EXACT else np.int64)
    exponent = np.pad(powers.of_option, (0, beyond)) if powers else None
    # Soft rows are the objective's, unless they were only added for the sake of `powers`.
    soft_worth = sense * bool(spec.objective and spec.objective.quantity == "faults")
    memory, forecast = run.memory, _Forecast(spec, frontier, run)
    move_size = _OPEN_MOVE if tiles else 1
    islands, patterns = islands_of(system, order), np.zeros(1, np.int64)
    for index, step in enumerate(Steps.of(system, order)):
        ways, words = len(step.options), step.words
        if tiles:
            ways, words = ways + tiles.rows.shape[1], words + len(tiles.words)
        if counts.dtype != object and counts.sum(dtype=float) * ways >= EXACT:
            counts = counts.astype(object)
        count_bytes = _bytes_of_a_count(counts)
        most = memory // (_MOVE_BYTES + _MOVE_BYTES_PER_WORD * words + 2 * count_bytes)
        ahead = min(_STEPS_AHEAD, system.cells - index)
        patient = run.patience / (ahead * _SECONDS_PER_MOVE) if run.patience else most
        if not (made := moves_of(states, step, min(most, patient) / move_size)):
            if patient < most:
                raise OutOfPatience(f"{_WORK} would take too long")
            raise TooLarge(f"{_WORK} has too many states for the memory")
        after, source, choice, tried = made
        if tiles:
            kept = tiles.advance(index, source, step.options[choice])
            after, source, choice = after.take(kept, axis=1), source[kept], choice[kept]
            tried = len(kept)
        work = _SECONDS_PER_STEP + _SECONDS_PER_MOVE * move_size * tried
        run.spend(work, _WORK)
        if islands:
            run.spend(SECONDS_PER_PATTERN * len(islands.patterns), _WORK)
            patterns = islands.after(index, patterns[source], step.options[choice])
            alive = patterns != DEAD
            after, source, choice = after[:, alive], source[alive], choice[alive]
            patterns = patterns[alive]
        if not len(source):
            return Tally(0)
        if worth is not None:
            scores = scores[source] + worth[step.options[choice]]
            scores += soft_worth * _left_unmet(after, step)
        if powers and exponent is not None:
            shifts = exponent[step.options[choice]] + powers.of_unmet_row * _left_unmet(after, step)
        after &= ~step.closed[:, None]
        if islands:
            moves, starts = grouped(np.vstack([after, patterns.astype(np.uint64)]))
            patterns = patterns[moves[starts]]
        elif tiles:
            moves, starts = grouped(np.vstack([after, tiles.words]))
            tiles.rows = tiles.rows.take(moves[starts], axis=0)
        else:
            moves, starts = grouped(after)
        states = after.take(moves[starts], axis=1)
        if worth is not None:
            reached = scores[moves]
            scores = np.maximum.reduceat(reached, starts)
            best = reached == np.repeat(scores, np.diff(starts, append=len(moves)))
            moves, starts = moves[best], (np.cumsum(best) - best)[starts]
        source = source[moves]
        arriving = counts[source]
        if powers and len(shifted := np.flatnonzero(shifts[moves])):
            arriving[shifted] <<= shifts[moves[shifted]].astype(object)
        counts = np.add.reduceat(arriving, starts)
        if modulus:
            counts %= modulus
        if layers is not None:
            paths = np.concatenate([np.zeros(1, arriving.dtype), np.cumsum(arriving)])
            ends = np.append(starts, len(moves)).astype(np.int32)
            layers.append(
                StepMoves(source.astype(np.int32), step.options[choice[moves]], ends, paths)
            )
            memory -= len(moves) * (_KEPT_MOVE_BYTES + count_bytes)
        if len(counts) > _HOPELESS_STATES and 2 * frontier[index] < widest:
            raise TooLarge(f"the board is too wide for a transfer matrix ({widest} cells across)")
        forecast.after(index + 1, len(counts), work + _SECONDS_PER_BYTE * count_bytes * len(moves))
        yield work * (system.cells - index - 1) * (_LEAD if tiles else 1)  # whole tiles win a tie
    value = sense * int(scores[0]) + system.constant + abs(soft_worth) * int(unmet.sum())
    return Tally(int(counts[0]) or modulus or 0, None if worth is None else value)
