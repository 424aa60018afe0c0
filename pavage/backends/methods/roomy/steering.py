"""Repairs that each take one window: of counts, of fault lines, and of room left in a packing."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.roomy.filling import anywhere
from pavage.backends.methods.roomy.layout import EMPTY
from pavage.backends.methods.roomy.mender import Demand, Mender
from pavage.backends.methods.roomy.tallies import Crossings

_FEW_NAMED = 0.1  # of the cells: a sum of fewer tiles than this is repaired where those tiles are
_ATTEMPTS_ON_MANY_LINES = 2  # before a window is asked to cross only one


def _no_worse(mender: Mender) -> Demand:
    """A packing may change which cells it covers, but under `cover: most` not cover fewer."""
    cover = mender.site.spec.cover
    spare = None if cover == "all" else anywhere
    return Demand(*mender.site.tallies.no_worse(), spare, gain=0 if cover == "most" else None)


def _grid(size: tuple[int, ...], steps: Ints, start: Ints) -> Iterator[Ints]:
    """Points in reading order, from `start` to past the far sides."""
    spans = zip(start.tolist(), (size + steps // 2).tolist(), steps.tolist(), strict=True)
    return map(np.array, product(*(range(*span) for span in spans)))


def _tour(mender: Mender) -> Iterator[Ints]:
    """The middles of windows all over the board, each time round in other places."""
    while True:
        sides = mender.sides()
        yield from _grid(mender.site.layout.size, sides, mender.random.integers(sides))


def steer(mender: Mender) -> None:
    """Brings every tally within its bounds. Each window must take one of them nearer."""
    site, tallies, tour = mender.site, mender.site.tallies, _tour(mender)
    areas = np.array([piece.area for piece in site.spec.pieces])
    while (lack := tallies.lack).any():
        chosen = mender.random.choice(len(lack), p=np.abs(lack) / np.abs(lack).sum())
        demand, centre = _no_worse(mender), next(tour)
        if lack[chosen] > 0:
            demand.low[chosen] += 1
        else:
            demand.high[chosen] -= 1
        if chosen >= tallies.pieces:
            keys = tallies.sums[chosen - tallies.pieces].keys
            if 0 < len(keys) < _FEW_NAMED * site.spec.area:
                origin = mender.random.choice(keys) // len(site.board.forms)
                centre = site.board.unrolled.coordinates(origin)
        elif demand.spare and (lack[: tallies.pieces] >= 0).all():
            # It follows from the counts, but the search would see it only at the last cell.
            demand = demand._replace(gain=int(areas[chosen]))
        if mender.retile(site.layout.box(centre, mender.sides()), demand) is not None:
            mender.made_headway()


def cross_faults(mender: Mender) -> None:
    """A window on the first fault is asked to cross all those in its middle.

    In a tiling that may upset the tallies. Later windows keep every line crossed.
    """
    site, layout, lines = mender.site, mender.site.layout, mender.site.board.lines
    site.crossings = crossings = Crossings(site.board)
    crossings.add(site.tiles(), 1)
    for line in crossings.faults().tolist():
        axis, index = lines.place(line)
        attempt = 0
        while not crossings.total[line]:
            sides, centre = mender.sides(), mender.random.integers(layout.size)
            number = 1 if attempt >= _ATTEMPTS_ON_MANY_LINES else max(sides[axis] * 3 // 4, 1)
            centre[axis] = index + number // 2
            wanted = line + np.arange(min(number, layout.size[axis] - index))
            demand = _no_worse(mender)
            if site.spec.cover == "all":
                demand = Demand(*site.loose_bounds(scarce_too=attempt >= _ATTEMPTS_ON_MANY_LINES))
            mender.retile(layout.box(centre, sides), demand._replace(lines=wanted))
            attempt += 1
        mender.made_headway()


def saturate(mender: Mender) -> None:
    """Adds tiles until no more fit. The windows overlap, so each place for one is in a window."""
    site, layout = mender.site, mender.site.layout
    mender.forms = np.flatnonzero(site.usable)
    reach = layout.forms.extent[mender.forms].max(axis=0, initial=1)
    sides = np.minimum(mender.sides() + reach, layout.size)
    steps = np.where(sides < layout.size, sides - reach + 1, sides)
    smallest = layout.area[mender.forms].min(initial=len(layout.owner))
    for centre in _grid(layout.size, steps, steps // 2):
        box = layout.box(centre, sides)
        if np.count_nonzero(layout.owner[box] == EMPTY) >= smallest:
            demand = Demand(*site.tallies.no_worse(), anywhere)
            while mender.retile(box, demand, lift=False) is None:
                pass  # the search ran out of time, and gets more
            mender.made_headway()


def cover_more(mender: Mender) -> None:
    """One pass over a packing, in which each window is asked to cover more than it does."""
    layout, sides = mender.site.layout, mender.sides()
    mender.charge_for_scan()
    for centre in _grid(layout.size, sides, mender.random.integers(sides)):
        box, demand = layout.box(centre, mender.sides()), _no_worse(mender)._replace(gain=1)
        if (layout.owner[box] == EMPTY).any() and mender.retile(box, demand) is not None:
            mender.made_headway()
