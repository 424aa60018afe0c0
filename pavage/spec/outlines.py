"""The outlines of pieces: how they turn, and all those of one area."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations, product
from math import prod
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints

Point = tuple[int, ...]
Outline = tuple[Point, ...]  # the places of a piece's cells in reading order, pushed to the axes
Form = tuple[Outline, str]  # an outline and, if it has marks, a character for each cell


class Space:
    """Where pieces lie. This one has squares, or cubes; a `Lattice` is another."""

    def __reduce__(self) -> str | tuple[Any, ...]:
        return "SQUARES"

    def corner(self, places: Ints) -> Ints:
        """The place that goes to the origin when these are pushed against the axes."""
        return np.asarray(places.min(axis=0))

    def outline(self, places: Any) -> Outline:
        places = np.asarray(places)
        return tuple(sorted(map(tuple, (places - self.corner(places)).tolist())))

    def images(self, places: Ints, rotate: bool, reflect: bool) -> Iterator[Ints]:
        """The places, in the same order, in each way that a piece may lie."""
        axes = range(places.shape[1])
        yield places
        if rotate:
            for order, signs in product(permutations(axes), product((1, -1), repeat=len(axes))):
                swaps = sum(a > b for a, b in combinations(order, 2))
                if reflect or (-1) ** swaps * prod(signs) == 1:
                    yield places[:, order] * signs
        elif reflect:
            yield places * np.array([-1 if axis == 1 else 1 for axis in axes])

    def neighbours(self, place: Point) -> Iterator[Point]:
        for axis, step in product(range(len(place)), (1, -1)):
            yield (*place[:axis], place[axis] + step, *place[axis + 1 :])

    def pairs(self, dimensions: int = 2) -> tuple[Outline, ...]:
        """Every way for two neighbours to lie."""
        return orientations(((0,) * dimensions, (0,) * (dimensions - 1) + (1,)), True, True, self)


class _Edge(Space):
    """One edge of a graph, as a row of two cells."""

    def __reduce__(self) -> str:
        return "EDGE"

    def images(self, places: Ints, rotate: bool, reflect: bool) -> Iterator[Ints]:
        return iter((places, -places))


SQUARES, EDGE = Space(), _Edge()
normalised = SQUARES.outline


@cache
def orientations(
    outline: Outline, rotate: bool, reflect: bool, space: Space = SQUARES
) -> tuple[Outline, ...]:
    """The distinct ways to lie, in a fixed order. Without rotation, the mirror is left to right."""
    return tuple(sorted(set(map(space.outline, space.images(np.array(outline), rotate, reflect)))))


@cache
def marked_orientations(
    outline: Outline, marks: str, rotate: bool, reflect: bool, space: Space = SQUARES
) -> tuple[Form, ...]:
    """Likewise where marks turn with the piece, so that two ways may differ only in those."""
    if not marks:
        return tuple((turned, "") for turned in orientations(outline, rotate, reflect, space))
    found = set()
    for places in space.images(np.array(outline), rotate, reflect):
        in_order = sorted(zip(places.tolist(), marks, strict=True))
        found.add((space.outline(places), "".join(mark for _, mark in in_order)))
    return tuple(sorted(found))


def mask_of(outline: Outline) -> Bools:
    mask = np.zeros(np.max(outline, axis=0) + 1, bool)
    mask[tuple(np.array(outline).T)] = True
    return mask


def is_connected(outline: Outline, space: Space = SQUARES) -> bool:
    rest, reached = set(outline[1:]), [outline[0]]
    for place in reached:
        joined = rest.intersection(space.neighbours(place))
        rest -= joined
        reached += joined
    return not rest


def _grown(outline: Outline, space: Space) -> Iterator[Outline]:
    """The outlines that have one cell more."""
    beside = {near for place in outline for near in space.neighbours(place)}
    return (space.outline((*outline, added)) for added in beside.difference(outline))


@cache
def all_outlines(area: int, dimensions: int, space: Space = SQUARES) -> tuple[Outline, ...]:
    """Each flat polyform up to turning over, or each polycube up to rotation, in a fixed order."""
    if area == 1:
        candidates = {space.outline([place]) for pair in space.pairs(dimensions) for place in pair}
    else:
        smaller = all_outlines(area - 1, dimensions, space)
        candidates = {new for old in smaller for new in _grown(old, space)}
    found = []
    while candidates:
        ways = orientations(candidates.pop(), True, dimensions == 2, space)
        candidates.difference_update(ways)
        found.append(ways[0])
    return tuple(sorted(found))
