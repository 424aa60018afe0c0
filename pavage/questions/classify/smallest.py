"""The smallest boards and the primes of a chart."""

from __future__ import annotations

from collections.abc import Sequence
from math import lcm

import numpy as np

from pavage.arrays import Bools
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, Axis, Chart
from pavage.spec.shapes import Size


def primes(chart: Chart) -> list[Size]:
    """The solved sizes for which every cut into two sizes of the chart leaves an impossible part.

    This is for rules under which tilings may lie side by side. The multiples of a solved side are
    then solved, and so is some multiple of the period within the chart's length. A side more than
    twice that length can therefore lose that multiple, and is no prime.
    """
    axes = [axis._replace(head=2 * axis.length) if axis.period else axis for axis in chart.axes]
    codes = chart.spread(axes).codes
    prime, possible = codes == SOLVED, codes != IMPOSSIBLE
    for axis in range(codes.ndim):
        wholes, parts = np.moveaxis(prime, axis, 0), np.moveaxis(possible, axis, 0)
        for cut in range(1, len(parts)):
            wholes[cut:] &= ~(parts[cut - 1] & parts[:-cut])
    return _sizes_where(axes, prime)


def least_by_area(chart: Chart) -> list[Size]:
    """The solved sizes that tie for the least area."""
    solved, areas = chart.codes == SOLVED, chart.areas()
    return _sizes_where(chart.axes, solved & (areas == areas[solved].min(initial=areas.max())))


def common_period(chart: Chart) -> int:
    """In cells: what can be added to any long free side, without changing the verdict."""
    return lcm(*(axis.unit * axis.period or 1 for axis in chart.axes))


def on_common_period(chart: Chart) -> Chart:
    """The same chart, with that period along every free axis."""
    period = common_period(chart)
    return chart.spread([a._replace(period=a.period and period // a.unit) for a in chart.axes])


def growing(chart: Chart) -> Bools:
    """The sizes that stay solved when any multiples of the periods are added to their sides."""
    grows: Bools = chart.codes == SOLVED
    for at, axis in enumerate(chart.axes):
        slabs = np.moveaxis(grows, at, 0)
        for place in reversed(range(axis.head)):
            slabs[place] &= slabs[place + axis.period]
    return grows


def smallest_among(chart: Chart, chosen: Bools) -> list[Size]:
    """The chosen sizes that are no longer chosen with a period taken off any one side."""
    smallest = chosen.copy()
    for at, axis in enumerate(chart.axes):
        if axis.period:
            np.moveaxis(smallest, at, 0)[axis.period :] &= ~np.moveaxis(chosen, at, 0)[: axis.head]
    return _sizes_where(chart.axes, smallest)


def _sizes_where(axes: Sequence[Axis], chosen: Bools) -> list[Size]:
    return list(map(tuple, ((np.argwhere(chosen) + 1) * [axis.unit for axis in axes]).tolist()))
