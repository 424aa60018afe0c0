"""Fault-free domino tilings, by inclusion and exclusion over the lines left uncrossed.

Lines that nothing crosses cut each axis into zones, and the board into blocks that are tiled
apart. One axis is summed as a polynomial in its zones, so that zones which look alike merge: on a
bare rectangle its terms are the partitions of the side. The other is then summed for all the terms
at once.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from math import exp, pi, sqrt
from typing import Any

import numpy as np

from pavage.arrays import Bools
from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.dimers.kasteleyn import reduction_of
from pavage.backends.methods.dimers.net import Net
from pavage.geometry import Board

Zone = tuple[int | None, int | None]  # the cut lines at its two ends; None where it has no cut

_WORK = "inclusion-exclusion over the fault lines"
_MAX_TERMS = 2_000_000
_TERMS_AT_ONCE = 1_024  # enough to hide NumPy's overhead, with little memory for long integers

# For forecasts. Sums and zones cost more on a larger board, whose counts have more digits.
_SECONDS_PER_SUM, _SECONDS_PER_SUM_AND_CELL = 5e-8, 1e-10
_SECONDS_PER_ZONE, _SECONDS_PER_ZONE_AND_CELL = 2e-5, 3e-10
_SECONDS_PER_BLOCK, _SECONDS_PER_TERM_AND_ZONE = 2e-4, 1e-7


class _Axis:
    """The lines on one axis, and the kinds of zone between them."""

    def __init__(self, board: Board, axis: int) -> None:
        lines, surface = board.lines, board.spec.surface
        self.axis, self.side = axis, board.spec.size[axis]
        first = lines.first[axis]
        self.lines: list[int] = np.flatnonzero(lines.required[first : first + self.side]).tolist()
        self.mirrored = surface.mirrors(axis)
        self.cyclic = axis in surface.glued and not self.mirrored
        self.kind: dict[Zone, int] = {}
        self.examples: list[Zone] = []

    def _zones(self) -> Iterator[Zone]:
        yield None, None
        yield from combinations(self.lines, 2)
        if self.cyclic:
            yield from ((a, b + self.side) for a in self.lines for b in self.lines if b <= a)
        else:
            yield from (zone for line in self.lines for zone in ((None, line), (line, None)))

    def cut_out(self, masks: Bools, zone: Zone) -> Bools:
        """A zone of masks that `_doubled` has made."""
        start, end = zone[0] or 0, self.side if zone[1] is None else zone[1]
        slabs = np.arange(start, end)
        cuts = [line for line in zone if line is not None]
        if self.mirrored:
            slabs = np.arange(self.side)
            depth = np.minimum(slabs, self.side - 1 - slabs)
            slabs = slabs[(start <= depth) & (depth < end)]
            cuts += [self.side - line for line in cuts]
        part = masks.take(slabs, axis=self.axis + 1)
        links = part[0] if self.axis == 0 else part[1].T
        for line in cuts:
            links[(slabs + 1 - line) % self.side == 0] = False
        return part

    def sort_zones(self, masks: Bools) -> None:
        known: dict[bytes, int] = {}
        for zone in self._zones():
            look = np.packbits(strip := self.cut_out(masks, zone)).tobytes()
            self.kind[zone] = known.setdefault(b"%d " % strip.size + look, len(known))
            if len(known) > len(self.examples):
                self.examples.append(zone)

    def signed_sum(
        self, one: Any, minus_one: Any, times: Callable[[list[tuple[Any, int]]], Any]
    ) -> Any:
        """Minus the sum, over every set of lines, of its zones' product times -1 for each line.

        `times` takes (value, kind of zone) pairs, and gives minus the sum of their products.
        """
        ends = [(one, self.kind[None, None])]
        for first in self.lines if self.cyclic else [None]:
            upto = {first: minus_one if self.cyclic else one}
            for line in self.lines:
                if first is None or line > first:
                    upto[line] = times([(value, self.kind[a, line]) for a, value in upto.items()])
            last = None if first is None else first + self.side
            ends += [(value, self.kind[a, last]) for a, value in upto.items() if a is not None]
        return times(ends)


def _doubled(net: Net, axes: list[_Axis]) -> Bools:
    """The masks twice along each axis on which a zone can run through the seam."""
    masks = net.masks
    if axes[1].cyclic:
        beyond = masks[:, ::-1].copy() if net.twisted[1] else masks
        if net.twisted[1]:  # mirrored, a link down starts from its other cell
            beyond[0] = np.roll(beyond[0], -1, axis=0)
        masks = np.concatenate([masks, beyond], axis=2)
    return np.concatenate([masks, masks], axis=1) if axes[0].cyclic else masks


def _partitions(number: int) -> float:
    """About how many it has, by Hardy and Ramanujan. The exponent is capped against overflow."""
    return exp(min(pi * sqrt(2 * number / 3), 200)) / (4 * sqrt(3) * number)


def forecast(board: Board) -> float:
    """The seconds for a bare board of this size. Holes take longer."""
    short, long = sorted((_Axis(board, axis) for axis in (0, 1)), key=lambda a: len(a.lines))
    lines, zones = len(short.lines) + 1, (len(long.lines) + 1) ** 2
    sums = _partitions(lines) * zones * (len(long.lines) / 3 if long.cyclic else 0.5)
    each_sum = _SECONDS_PER_SUM + _SECONDS_PER_SUM_AND_CELL * board.cells
    each_zone = _SECONDS_PER_ZONE + _SECONDS_PER_ZONE_AND_CELL * board.cells
    return sums * each_sum + zones * each_zone


def fault_free_tilings(board: Board, run: Run, net: Net) -> int:
    run.foresee(forecast(board), _WORK)
    axes = [_Axis(board, axis) for axis in (0, 1)]
    masks = _doubled(net, axes)
    for axis in axes:
        axis.sort_zones(masks)
    short, long = sorted(axes, key=lambda axis: len(axis.lines))
    run.foresee(_SECONDS_PER_BLOCK * len(short.examples) * len(long.examples), _WORK)

    @cache
    def tilings(shape: tuple[int, ...], block: bytes) -> int:
        reduction = reduction_of(net._replace(masks=np.frombuffer(block, bool).reshape(shape)))
        run.foresee(reduction.seconds, _WORK)
        run.spend(reduction.seconds, _WORK)
        return reduction.count()

    blocks = np.ones((len(short.examples), len(long.examples)), object)
    for row, zone in zip(blocks, short.examples, strict=True):
        strip = short.cut_out(masks, zone)
        for at, other in enumerate(long.examples):
            block = long.cut_out(strip, other)
            if area := np.count_nonzero(block[2]):
                row[at] = 0 if area % 2 else tilings(block.shape, block.tobytes())
    useful = [any(row) for row in blocks]

    def with_zones(pairs: list[tuple[Counter[tuple[int, ...]], int]]) -> Counter[tuple[int, ...]]:
        total: Counter[tuple[int, ...]] = Counter()
        for polynomial, kind in pairs:
            if useful[kind]:
                for term, weight in polynomial.items():
                    total[tuple(sorted((*term, kind)))] -= weight
        run.foresee(_SECONDS_PER_TERM_AND_ZONE * len(total) * len(long.kind), _WORK)
        if len(total) > _MAX_TERMS:
            raise TooLarge(f"{_WORK} has too many terms")
        return total

    terms = list(short.signed_sum(Counter({(): 1}), Counter({(): -1}), with_zones).items())
    total = 0
    for start in range(0, len(terms), _TERMS_AT_ONCE):
        some = terms[start : start + _TERMS_AT_ONCE]
        strips = np.array([blocks[list(term)].prod(axis=0) for term, _ in some]).T
        total += _summed(long, strips) @ np.array([weight for _, weight in some], object)
    return int(total)


def _summed(axis: _Axis, values: Any) -> Any:
    """`values` has a row for each kind of zone."""
    zero, used = np.zeros(values.shape[1], object), values.any(axis=1)
    return axis.signed_sum(
        zero + 1,
        zero - 1,
        lambda pairs: -sum((value * values[kind] for value, kind in pairs if used[kind]), zero),
    )
