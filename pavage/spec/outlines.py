"""The outlines of pieces, and how they turn."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import permutations, product
from math import prod
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.spec.turns import turns_keeping

Point = tuple[int, ...]
Outline = tuple[Point, ...]  # the places of a piece's cells in reading order, pushed to the axes
Form = tuple[Outline, str]  # an outline and, if it has marks, a character for each cell

_REMEMBERED_OUTLINES = 2_000


def _in_order(places: list[list[int]]) -> Outline:
    return tuple(sorted(map(tuple, places)))


@cache
def _matrices(dimensions: int, rotate: bool, reflect: bool) -> Ints:
    """The motions of squares or cubes. Each multiplies a row of coordinates."""
    axes, still = range(dimensions), np.eye(dimensions, dtype=np.int64)
    if not rotate:
        left_to_right = still * [-1 if axis == 1 else 1 for axis in axes]
        return np.array([still, left_to_right] if reflect else [still])
    turns = turns_keeping((None,) * dimensions)
    return np.array([turn.of_points(still) for turn in turns if reflect or not turn.mirrors])


class Space:
    """Where pieces lie. This one has squares, or cubes; a `Lattice` is another."""

    @property
    def kinds(self) -> int:
        """Of cell. The columns of an array repeat after so many."""
        return 1

    @property
    def rings(self) -> tuple[Outline, ...]:
        """The cells round a point, for each point of one period. It is for flat grids only."""
        return (((0, 0), (0, 1), (1, 0), (1, 1)),)

    def __reduce__(self) -> str | tuple[Any, ...]:
        return "SQUARES"

    def corner(self, places: Ints) -> Ints:
        """The place that goes to the origin when these are pushed against the axes."""
        return np.asarray(places.min(axis=-2))

    def pushed(self, places: Ints) -> list[Any]:
        """One list of places, or several, against the axes."""
        pushed: list[Any] = (places - self.corner(places)[..., None, :]).tolist()
        return pushed

    def outline(self, places: Any) -> Outline:
        return _in_order(self.pushed(np.asarray(places)))

    def images(self, places: Ints, rotate: bool, reflect: bool) -> Ints:
        """The places, in the same order, in each way that a piece may lie: a new first axis."""
        return places @ _matrices(places.shape[1], rotate, reflect)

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

    def images(self, places: Ints, rotate: bool, reflect: bool) -> Ints:
        return np.array([places, -places])


SQUARES, EDGE = Space(), _Edge()
normalised = SQUARES.outline


def box_outline(size: tuple[int, ...]) -> Outline:
    return tuple(product(*map(range, size)))


@cache
def orientations(
    outline: Outline, rotate: bool, reflect: bool, space: Space = SQUARES
) -> tuple[Outline, ...]:
    """The distinct ways to lie, in a fixed order. Without rotation, the mirror is left to right."""
    size = tuple(at + 1 for at in outline[-1])
    if space is SQUARES and rotate and len(outline) == prod(size) and outline == box_outline(size):
        return tuple(sorted(map(box_outline, set(permutations(size)))))  # far quicker, if large
    images = space.pushed(space.images(np.array(outline), rotate, reflect))
    return tuple(sorted(set(map(_in_order, images))))


@cache
def marked_orientations(
    outline: Outline, marks: str, rotate: bool, reflect: bool, space: Space = SQUARES
) -> tuple[Form, ...]:
    """Likewise where marks turn with the piece, so that two ways may differ only in those."""
    if not marks:
        return tuple((turned, "") for turned in orientations(outline, rotate, reflect, space))
    found = set()
    for places in space.pushed(space.images(np.array(outline), rotate, reflect)):
        in_order = sorted(zip(places, marks, strict=True))
        found.add((_in_order(places), "".join(mark for _, mark in in_order)))
    return tuple(sorted(found))


def forget_if_many() -> None:
    """For between specs. A census reads any number of pieces, and none of them again."""
    if orientations.cache_info().currsize > _REMEMBERED_OUTLINES:
        orientations.cache_clear()
        marked_orientations.cache_clear()


def mask_of(outline: Outline | Ints) -> Bools:
    places = np.asarray(outline)
    mask = np.zeros(places.max(axis=0) + 1, bool)
    mask[tuple(places.T)] = True
    return mask


def is_connected(outline: Outline, space: Space = SQUARES) -> bool:
    rest, reached = set(outline[1:]), [outline[0]]
    for place in reached:
        joined = rest.intersection(space.neighbours(place))
        rest -= joined
        reached += joined
    return not rest
