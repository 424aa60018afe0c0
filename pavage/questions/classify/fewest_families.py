"""The fewest families that make up a part of a chart.

A family is a progression along each axis. Only those that cannot be widened are worth having,
and choosing among them is a small set-cover problem. Sets are the bits of an integer.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial, reduce
from math import prod
from operator import and_, or_
from typing import Any

import numpy as np

from pavage.arrays import Bools, as_bits, divisors
from pavage.questions.classify.chart import Axis, Chart, Slots
from pavage.questions.classify.facts import Sides, Sizes

_MOST_NODES = 2_000  # of the search for a smaller cover; the covers met so far need a few dozen
_LARGE_BOX_CHART = 40**3  # slots; beyond, finding the widest families again and again is too slow
_CHUNK = 1 << 12  # bytes of each set that are unpacked at once


def _owners(table: list[Any]) -> Iterator[int]:
    """For each element of these packed sets, those that hold it. Some repeats are left out."""
    for start in range(0, max(map(len, table), default=0), _CHUNK):
        chunk = np.unpackbits([packed[start : start + _CHUNK] for packed in table], axis=1)
        by_element = np.packbits(np.ascontiguousarray(chunk.T), axis=1, bitorder="little")
        for owners in dict.fromkeys(map(np.ndarray.tobytes, by_element)):
            yield int.from_bytes(owners, "little")


def smallest_cover(wanted: Bools, masks: Iterable[Bools]) -> list[int]:
    """The indices of as few sets as possible that cover what is wanted. Earlier ones win ties."""
    sets = [np.packbits(mask[wanted]) for mask in masks]
    covered = reduce(or_, sets, np.packbits(~wanted[wanted]))
    assert np.array_equal(covered, np.packbits(wanted[wanted])), "the sets leave something out"
    # Elements that lie in the same sets count as one, and those in the fewest come first.
    owners = sorted(set(filter(None, _owners(sets))), key=int.bit_count)
    choices = [[at for at in range(len(sets)) if bits >> at & 1] for bits in owners]
    covers = [0] * len(sets)
    for element, indices in enumerate(choices):
        for at in indices:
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
    assert best is not None
    kept = sorted(best)
    for at in reversed(kept.copy()):  # in case the search was cut short
        if not covers[at] & ~reduce(or_, (covers[other] for other in kept if other != at), 0):
            kept.remove(at)
    return kept


@lru_cache(maxsize=16)
def _progressions(axis: Axis) -> dict[Sides, int]:
    """Of slots, each with its set. Those with a smaller step come first, and single ones last."""
    found = {}
    for step in divisors(axis.period):
        for first in range(axis.head + step):
            found[Sides(first, step)] = sum(1 << at for at in range(first, axis.length, step))
    return found | {Sides(slot): 1 << slot for slot in range(axis.head)}


@lru_cache(maxsize=4096)
def _widest(axis: Axis, allowed: int) -> dict[Sides, int]:
    """The progressions within these slots that no other one includes."""
    found: dict[Sides, int] = {}
    for sides, slots in _progressions(axis).items():
        if not slots & ~allowed and all(slots & ~wider for wider in found.values()):
            found[sides] = slots
    return found


def _widest_parts(axes: tuple[Axis, ...], allowed: int) -> dict[Slots, int]:
    """Each with its set. Every progression along the first axis is tried with its common slab."""
    axis, others = axes[0], axes[1:]
    if not others:
        return {(slots,): bits for slots, bits in _widest(axis, allowed).items()}
    width = prod(other.length for other in others)
    slabs = [allowed >> (at * width) & ((1 << width) - 1) for at in range(axis.length)]
    parts_within = cache(partial(_widest_parts, others))

    @cache
    def widest_with(part: int) -> dict[Sides, int]:
        return _widest(axis, sum(1 << at for at, slab in enumerate(slabs) if part & slab == part))

    found = {}
    for slots in _progressions(axis):
        own = range(slots.first, axis.length, slots.step or axis.length)
        if common := reduce(and_, (slabs[at] for at in own)):
            for rest, part in parts_within(common).items():
                if slots in widest_with(part):
                    found[slots, *rest] = sum(part << (at * width) for at in own)
    return found


def widest_families(chart: Chart, allowed: Bools) -> list[Sizes]:
    """Those within what is allowed that no other such family includes."""
    return sorted(map(chart.family_at, _widest_parts(chart.axes, as_bits(allowed))))


def fewest_families(chart: Chart, wanted: Bools, allowed: Bools | None = None) -> list[Sizes]:
    """Families that hold what is wanted, and only what is allowed. They may overlap."""
    families = widest_families(chart, wanted if allowed is None else allowed)
    return [families[at] for at in smallest_cover(wanted, map(chart.mask, families))]


def _by_slabs(axes: tuple[Axis, ...], wanted: Bools) -> Iterator[Slots]:
    """Disjoint parts, found quickly: the slots that have equal slabs are parted together."""
    if not axes:
        yield ()
        return
    alike = defaultdict[bytes, int](int)
    for at, slab in enumerate(wanted):
        if slab.any():
            alike[slab.tobytes()] |= 1 << at
    for left in alike.values():
        parts = list(_by_slabs(axes[1:], wanted[left.bit_length() - 1]))
        for slots, bits in _progressions(axes[0]).items():
            if not bits & ~left:
                left &= ~bits
                yield from ((slots, *rest) for rest in parts)


def disjoint_families(chart: Chart, wanted: Bools) -> list[Sizes]:
    """Families that hold just what is wanted, once each: the widest that is left, each time."""
    if wanted.ndim == 3 and wanted.size > _LARGE_BOX_CHART:
        return sorted(map(chart.family_at, _by_slabs(chart.axes, wanted)))
    found, left = [], wanted.copy()
    while left.any():
        for family in sorted(widest_families(chart, left), key=_breadth, reverse=True):
            if left[chart.part(family)].all():
                found.append(family)
                left[chart.part(family)] = False
            elif left[chart.part(family)].any():
                break  # what remains of it may be wider than those that follow
    return sorted(found)


def _breadth(family: Sizes) -> tuple[int, int, int]:
    steps = [sides.step for sides in family if sides.step]
    return len(steps), -int(np.prod(steps)), -sum(sides.first for sides in family)
