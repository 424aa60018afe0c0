"""Covering the cells that the rough layout left empty.

Most cannot be covered where they are: a hole among trominoes leaves two cells over. So they are
carried, window by window, to the middle of their district, where they meet others and cancel out.
The districts then grow, until one is the whole board.
"""

from __future__ import annotations

from functools import partial
from heapq import heapify, heappop, heappush
from itertools import count

import numpy as np

from pavage.arrays import Bools, Ints, group_by
from pavage.backends.methods.roomy.layout import EMPTY
from pavage.backends.methods.roomy.mender import Demand, Mender

_FIRST_DISTRICT, _GROWTH = 4, 4  # its side in windows, and the factor from one round to the next
# As parts of half a window: how far its middle lies ahead of a cell, and how far that is carried.
_AHEAD, _STEP = (0.2, 0.7), 0.6
_ATTEMPTS = 12  # on one cell, before it is left for the next round
_ATTEMPTS_IN_PASSING = 1  # to cancel out in the middle of a district that is not the last
_ATTEMPTS_AT_THE_END = 6  # and in the last, before the empty cells are stirred up
_PLAIN_ATTEMPTS = 6  # after these, a window may leave more cells empty, and use scarce pieces


class _District:
    """A box of the board, whose empty cells are carried to the `sink`, the farthest first."""

    def __init__(self, mender: Mender, first: Ints, end: Ints, sink: Ints) -> None:
        self.mender = mender
        self.layout = mender.site.layout
        self.first, self.end, self.sink = first, end, sink
        self.arrival = mender.sides(level=0).max() / 2  # the distance at which a cell has arrived
        self.is_board = bool((end - first == self.layout.size).all())

    def _has(self, cells: Ints) -> Bools:
        at = self.layout.coordinates(cells)
        return np.asarray(((at >= self.first) & (at < self.end)).all(axis=1))

    def _nearness(self, cells: Ints) -> Ints:
        """Minus the square of the distance to the sink."""
        return np.asarray(-((self.layout.coordinates(cells) - self.sink) ** 2).sum(axis=1))

    def _queued(self, cells: Ints) -> list[tuple[int, int]]:
        cells = cells[(self.layout.owner[cells] == EMPTY) & self._has(cells)]
        return list(zip(self._nearness(cells).tolist(), cells.tolist(), strict=True))

    def drain(self, cells: Ints, first_time: bool) -> None:
        queue = self._queued(cells)
        heapify(queue)
        while queue:
            nearness, cell = heappop(queue)
            if self.layout.owner[cell] != EMPTY:
                continue
            distance = (-nearness) ** 0.5
            if distance <= max(self.arrival, 1):
                self._cancel_out(distance)
                return
            changed = self._carry(cell, distance)
            if changed is not None:
                if first_time:
                    self.mender.made_headway()
                for entry in self._queued(changed):
                    heappush(queue, entry)

    def _demand(self, scarce_too: bool) -> Demand:
        return Demand(*self.mender.site.loose_bounds(scarce_too), rank=self._nearness, habit=1.0)

    def _carry(self, cell: int, distance: float) -> Ints | None:
        """Covers this cell, and the empty ones near it. Any new ones are nearer to the sink."""
        mender, layout = self.mender, self.layout
        here = layout.coordinates(cell)
        for attempt in range(_ATTEMPTS):
            sides = mender.sides()
            reach = min(sides.max() / 2, distance)
            ahead = (self.sink - here) / distance * reach * mender.random.uniform(*_AHEAD)
            box = np.append(layout.box(np.rint(here + ahead).astype(np.int64), sides), cell)
            step = reach * _STEP / (1 + attempt)
            empty = box[layout.owner[box] == EMPTY]
            may_stay = empty[np.abs(layout.coordinates(empty) - here).max(axis=1) > step]
            hard = attempt >= _PLAIN_ATTEMPTS
            loss = int(layout.area[mender.forms].max(initial=0)) * hard
            spare = partial(self._within, distance - step, may_stay)
            changed = mender.retile(box, self._demand(hard)._replace(spare=spare, gain=-loss))
            if changed is not None:
                return changed
        return None

    def _within(self, distance: float, others: Ints, cells: Ints) -> Bools:
        """Which cells are so near to the sink, or else among these others."""
        return np.asarray((-self._nearness(cells) < distance**2) | np.isin(cells, others))

    def _cancel_out(self, distance: float) -> None:
        """Covers the empty cells round the sink, but for those that the areas leave over."""
        mender, layout = self.mender, self.layout
        demand = self._demand(self.is_board)
        pieces = layout.forms.piece[mender.forms]
        usable = mender.forms[self.is_board | ~mender.site.scarce[pieces]]
        unit = max(int(np.gcd.reduce(layout.area[usable])), 1)
        failures = 0
        while failures < (_ATTEMPTS_AT_THE_END if self.is_board else _ATTEMPTS_IN_PASSING):
            near = layout.box(self.sink, mender.sides())
            empty = near[layout.owner[near] == EMPTY]
            if len(empty) < unit:
                return
            box = layout.box(layout.coordinates(mender.random.choice(empty)), mender.sides())
            spare = partial(self._within, distance + 1, empty)
            failures += mender.retile(box, demand._replace(spare=spare, gain=unit)) is None


def anywhere(cells: Ints) -> Bools:
    return np.ones(len(cells), bool)


def fill(mender: Mender, left_over: int = 0) -> None:
    """Goes on until at most `left_over` cells are empty, or raises Stuck."""
    layout, size = mender.site.layout, np.array(mender.site.layout.size)
    side, fewest = _FIRST_DISTRICT * int(mender.sides().max()), len(layout.owner)
    while side < size.max() and len(empty := layout.empty_cells()) > left_over:
        counts = -(-size // side)
        sides = -(-size // counts)
        district = np.ravel_multi_index(tuple((layout.coordinates(empty) // sides).T), counts)
        starts, order = group_by(district, int(counts.prod()))
        for at in np.flatnonzero(np.diff(starts)):
            first = np.array(np.unravel_index(at, counts)) * sides
            cells = empty[order[starts[at] : starts[at + 1]]]
            sink = _middle_of(layout.coordinates(cells))
            _District(mender, first, first + sides, sink).drain(cells, first_time=True)
        side *= _GROWTH
    for turn in count():
        if len(empty := layout.empty_cells()) <= left_over:
            return
        if len(empty) < fewest:
            fewest = len(empty)
            mender.made_headway()
        points = layout.coordinates(empty)
        sink = _middle_of(points)
        if turn:  # they are stuck where they are, so they are stirred up and taken elsewhere
            step = mender.random.uniform(-1, 1, len(size)) * mender.sides()
            sink = (mender.random.choice(points) + step.astype(np.int64)).clip(0, size - 1)
        mender.charge_for_scan()
        _District(mender, 0 * size, size, sink).drain(empty, first_time=not turn)


def _middle_of(points: Ints) -> Ints:
    return np.asarray((points.min(axis=0) + points.max(axis=0)) // 2)
