"""The fewest families that make up a part of a chart.

A family is a progression of rows by one of columns. Only those that cannot be widened are worth
having, and choosing among them is a small set-cover problem. Sets are the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from pavage.arrays import Bools, as_bits
from pavage.questions.classify.chart import Axis, Chart
from pavage.questions.classify.facts import Sides, Sizes

_MOST_NODES = 2_000  # of the search for a smaller cover; the covers met so far need a few dozen


def smallest_cover(wanted: Bools, sets: Sequence[Bools]) -> list[int]:
    """The places of as few sets as possible that cover what is wanted. Earlier ones win ties."""
    table = np.array([each[wanted] for each in sets]).reshape(len(sets), int(wanted.sum()))
    # Elements that lie in the same sets count as one, and those in the fewest come first.
    owners = sorted({as_bits(column) for column in _distinct(table.T)}, key=int.bit_count)
    choices = [[at for at in range(len(sets)) if bits >> at & 1] for bits in owners]
    covers = [0] * len(sets)
    for element, places in enumerate(choices):
        for at in places:
            covers[at] |= 1 << element
    best, nodes = None, 0
    pending: list[tuple[int, tuple[int, ...]]] = [((1 << len(owners)) - 1, ())]
    while pending and (best is None or nodes < _MOST_NODES):
        left, chosen = pending.pop()
        nodes += 1
        if not left:
            best = chosen if best is None or len(chosen) < len(best) else best
        elif best is None or len(chosen) + 1 < len(best):
            rarest = choices[(left & -left).bit_length() - 1]
            by_gain = sorted(rarest, key=lambda at: -(covers[at] & left).bit_count())
            pending += [(left & ~covers[at], (*chosen, at)) for at in reversed(by_gain)]
    assert best is not None, "the sets do not cover what is wanted"
    kept = sorted(best)
    for at in reversed(kept.copy()):  # in case the search was cut short
        if table[[other for other in kept if other != at]].any(axis=0).all():
            kept.remove(at)
    return kept


def _distinct(rows: Bools) -> list[Bools]:
    return list({row.tobytes(): row for row in np.ascontiguousarray(rows)}.values())


@lru_cache(maxsize=16)
def _progressions(axis: Axis) -> dict[Sides, int]:
    """Each with its places. Those with a smaller step come first, and single sides last."""
    found = {}
    for step in (step for step in range(1, axis.period + 1) if axis.period % step == 0):
        for first in range(axis.head + step):
            places = sum(1 << place for place in range(first, axis.length, step))
            found[Sides((first + 1) * axis.unit, step * axis.unit)] = places
    return found | {Sides((place + 1) * axis.unit): 1 << place for place in range(axis.head)}


@lru_cache(maxsize=4096)
def _widest(axis: Axis, allowed: int) -> dict[Sides, int]:
    """The progressions within these places that no other one includes."""
    found: dict[Sides, int] = {}
    for sides, places in _progressions(axis).items():
        if not places & ~allowed and all(places & ~wider for wider in found.values()):
            found[sides] = places
    return found


def _lines_with(lines: list[int], places: int) -> int:
    return sum(1 << at for at, line in enumerate(lines) if not places & ~line)


def _widest_families(chart: Chart, allowed: Bools) -> list[Sizes]:
    """All but two axes, at most, have a single side."""
    *fixed, down, across = sorted(range(allowed.ndim), key=lambda at: chart.axes[at].length)
    table = allowed.transpose(*fixed, down, across).reshape(allowed.shape[down], -1)
    rows, columns = list(map(as_bits, table)), list(map(as_bits, table.T))
    found = []
    for row_sides, row_places in _progressions(chart.axes[down]).items():
        for sides, places in _widest(chart.axes[across], _lines_with(columns, row_places)).items():
            if row_sides in _widest(chart.axes[down], _lines_with(rows, places)):
                parts = {at: next(iter(_progressions(chart.axes[at]))) for at in fixed}
                parts |= {down: row_sides, across: sides}
                found.append(tuple(parts[at] for at in range(allowed.ndim)))
    return sorted(found)


def fewest_families(
    chart: Chart, wanted: Bools, allowed: Bools | None = None, either_way: bool = False
) -> list[Sizes]:
    """Families that hold what is wanted, and only what is allowed. They may overlap.

    With `either_way`, each stands for its transpose too, and a single side comes first in it.
    """
    families = _widest_families(chart, wanted if allowed is None else allowed)
    if either_way:
        families = [f for f in families if (f[0].step > 0, f[0]) <= (f[1].step > 0, f[1])]
    masks = [mask | mask.T if either_way else mask for mask in map(chart.mask, families)]
    return [families[at] for at in smallest_cover(wanted, masks)]


def disjoint_families(chart: Chart, wanted: Bools) -> list[Sizes]:
    """Families that hold just what is wanted, once each: the widest that is left, each time."""
    found, left = [], wanted.copy()
    while left.any():
        for family in sorted(_widest_families(chart, left), key=_breadth, reverse=True):
            if left[chart.part(family)].all():
                found.append(family)
                left[chart.part(family)] = False
            elif left[chart.part(family)].any():
                break  # what remains of it may be wider than those that follow
    return sorted(found)


def _breadth(family: Sizes) -> tuple[int, int, int]:
    steps = [sides.step for sides in family if sides.step]
    return len(steps), -int(np.prod(steps)), -sum(sides.first for sides in family)
