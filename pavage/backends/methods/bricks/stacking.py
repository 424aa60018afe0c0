"""Loading a box from a limited stock, with whole stacks of like bricks, as a container is loaded.

A stack goes in the corner of a free space, and straight cuts part what is left into new spaces.
The choices are greedy with some noise, and each new plan keeps the start of the best one so far.
"""

from __future__ import annotations

from itertools import permutations
from math import prod, sqrt
from random import Random
from typing import NamedTuple

import numpy as np

from pavage.backends.methods.bricks.sums import Bricks
from pavage.geometry import Solution

_SECONDS_PER_STACK = 2.5e-6  # that is weighed up
_THRIFT = 8  # a stack that wastes 1% of its space loses this many per cent of its score
_NOISE = 0.5  # the most by which chance raises a stack's score, as a share
_USUAL_CUTS = 0.8  # the chance that the largest remainder is cut off first, and so stays whole
_FRESH_STARTS = 200  # so many plans in a row that gain nothing, and the next starts afresh

Sizes = tuple[int, ...]  # by axis


class _Stack(NamedTuple):
    form: int
    corner: Sizes
    copies: Sizes


class _Plan(NamedTuple):
    """Some stacks. It never changes, so that the plans which go on from it can share it."""

    stacks: tuple[_Stack, ...]
    spaces: tuple[tuple[Sizes, Sizes], ...]  # the corner and size of each; the last is next
    laid: tuple[int, ...]  # by piece


class Stacker:
    """It only finds."""

    def __init__(self, bricks: Bricks, seed: int) -> None:
        self.bricks, self._random = bricks, Random(seed)
        self._sides, self._piece = bricks.sides.tolist(), bricks.piece.tolist()
        self._low, self._high = bricks.low.tolist(), bricks.high.tolist()
        # By axis and length: the longest sum of sides that fits in it.
        self._usable = [
            np.maximum.accumulate(np.arange(len(is_sum)) * is_sum).tolist()
            for is_sum in bricks.is_sum
        ]
        whole = ((0,) * len(bricks.size), tuple(bricks.size))
        self._start = _Plan((), (whole,), (0,) * len(self._low))
        self._seconds = 0.0

    def _stacks_in(self, size: Sizes, form: int, left: int) -> set[Sizes]:
        """As many copies as fit or are left, along one axis after another; or one layer fewer."""
        fitting, stacks = list(map(int.__floordiv__, size, self._sides[form])), set()
        for axes in permutations(range(len(size))) if left and all(fitting) else ():
            copies = [1] * len(size)
            for axis in axes:
                copies[axis] = min(fitting[axis], left // prod(copies))
            stacks.add(tuple(copies))
            copies[axes[-1]] = self._random.randint(1, copies[axes[-1]])
            stacks.add(tuple(copies))
        return stacks

    def _best_stack(self, size: Sizes, laid: tuple[int, ...]) -> tuple[int, Sizes] | None:
        """A large one of large bricks, with useful lengths beside it. Owed pieces come first."""
        scored = []
        for form, (sides, piece) in enumerate(zip(self._sides, self._piece, strict=True)):
            for copies in self._stacks_in(size, form, self._high[piece] - laid[piece]):
                extent = list(map(int.__mul__, copies, sides))
                axes = zip(self._usable, size, extent, strict=True)
                share = prod((used + usable[side - used]) / side for usable, side, used in axes)
                score = sqrt(prod(extent) * prod(sides)) * share**_THRIFT
                noise = 1 + _NOISE * self._random.random()
                scored.append((laid[piece] < self._low[piece], score * noise, form, copies))
        self._seconds += _SECONDS_PER_STACK * (len(scored) + len(self._sides))
        return max(scored)[2:] if scored else None

    def _next(self, plan: _Plan) -> _Plan:
        """With its last space filled, or given up."""
        *spaces, (corner, size) = plan.spaces
        if not (best := self._best_stack(size, plan.laid)):
            return plan._replace(spaces=tuple(spaces))
        form, copies = best
        extent, rest = list(map(int.__mul__, copies, self._sides[form])), list(size)
        axes = sorted(range(len(size)), key=lambda axis: extent[axis] / size[axis])
        if self._random.random() > _USUAL_CUTS:
            self._random.shuffle(axes)
        for axis in axes:
            start, beyond = list(corner), rest.copy()
            start[axis] += extent[axis]
            beyond[axis], rest[axis] = size[axis] - extent[axis], extent[axis]
            if self._usable[axis][beyond[axis]]:
                spaces.append((tuple(start), tuple(beyond)))
        laid = list(plan.laid)
        laid[self._piece[form]] += prod(copies)
        return _Plan((*plan.stacks, _Stack(form, corner, copies)), tuple(spaces), tuple(laid))

    def _merit(self, plan: _Plan) -> tuple[int, int]:
        """Minus the area that the counts still demand; and the area that is covered."""
        owed = np.maximum(self.bricks.low - plan.laid, 0) @ self.bricks.area
        return -int(owed), int(self.bricks.area @ plan.laid)

    def _solution(self, plan: _Plan) -> Solution:
        forms, corners = [np.zeros(0, int)], [np.zeros((0, len(self.bricks.size)), int)]
        for form, corner, copies in plan.stacks:
            corners.append(np.argwhere(np.ones(copies)) * self._sides[form] + corner)
            forms.append(np.full(prod(copies), form))
        return self.bricks.solution(np.concatenate(forms), np.vstack(corners))

    def load(self, seconds: float) -> Solution | None:
        """The best solution that so much work finds."""
        bricks, self._seconds = self.bricks, 0.0
        best, history, stale, most = self._start, [self._start], 0, bricks.most_covered
        while self._seconds < seconds and self._merit(best) < (0, most):
            if stale == _FRESH_STARTS:
                history, stale = [self._start], 0
            plans = history[: self._random.randint(1, len(history))]
            while plans[-1].spaces and self._seconds < seconds:
                plans.append(self._next(plans[-1]))
            merit, before = self._merit(plans[-1]), self._merit(history[-1])
            history, stale = plans if merit >= before else history, (stale + 1) * (merit <= before)
            best = max(best, plans[-1], key=self._merit)
        owed, covered = self._merit(best)
        return None if owed or (bricks.fills and covered < most) else self._solution(best)
