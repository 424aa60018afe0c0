"""Conditions on how near the holes are to the edges, and to each other.

A *spot* gives a coordinate to one hole or to each. As for corner holes, a negative one counts from
the far edge. 0 stands for any.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import permutations, product
from math import factorial
from operator import and_, or_
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.kernel.families.spacing import Motion
from pavage.questions.classify.facts import AXES
from pavage.questions.classify.motions import is_rotation
from pavage.questions.classify.words.phrases import (
    Formula,
    Phrase,
    cell_words,
    in_words,
    joined,
    slab,
)
from pavage.questions.classify.words.places.criteria import pair_words
from pavage.questions.classify.words.places.place_table import BoardArrays, PlaceTable, Profiles
from pavage.questions.classify.words.places.vocabulary import COMPOUND, PLAIN, Condition, Scope
from pavage.spec.shapes import Size

_MOST_SPOTS = 10  # up to symmetry
_FEW_SPOTS = 4  # so many are all named, with no appeal to symmetry
_ANY = "*"

Spot = tuple[Size, ...]


def distances(profiles: Profiles, depth: int) -> list[Ints]:
    """All that the conditions here see along an axis."""
    holes = profiles.holes
    every = [*holes, *(profiles.sides + 1 - holes), abs(holes[0] - holes[-1]) + 1]
    return [np.minimum(each, depth + 1) for each in every]


def _is_at(profiles: Profiles, hole: int, at: int) -> Bools:
    found: Bools = profiles.holes[hole] == (at if at > 0 else profiles.sides + 1 + at)
    return found | (at == 0)


def _matches(spot: Spot, boards: BoardArrays) -> Iterator[list[Bools]]:
    """For each way to give its cells to the holes, the profiles along each axis that fit."""
    for holes in permutations(range(len(boards[0].holes)), len(spot)):
        yield [
            reduce(and_, (_is_at(each, h, cell[axis]) for h, cell in zip(holes, spot, strict=True)))
            for axis, each in enumerate(boards)
        ]


class Symmetry(NamedTuple):
    motions: list[Motion]
    words: str

    def images(self, spot: Spot) -> list[Spot]:
        """The one that is nearest the first corner comes first."""
        origin = [0] * len(spot[0])
        moved = ([motion.of_cell(cell, origin) for cell in spot] for motion in self.motions)
        return sorted({tuple(sorted(each, key=_cell_rank)) for each in moved}, key=_spot_rank)


def _cell_rank(cell: Size) -> list[tuple[bool, int]]:
    return [(at <= 0, abs(at)) for at in cell]


def _spot_rank(spot: Spot) -> tuple[int, list[list[tuple[bool, int]]]]:
    return sum(at < 0 for cell in spot for at in cell), list(map(_cell_rank, spot))


def symmetry_of(scope: Scope, motions: Sequence[Motion]) -> Symmetry:
    """The largest group of these motions that keeps the sizes, and that has a plain name."""
    axes = tuple(range(len(scope.moduli)))
    kinds = [
        scope.side(axis) or side._replace(letter="") for axis, side in enumerate(scope.family.sides)
    ]
    keeping = [each for each in motions if [kinds[axis] for axis in each.axes] == kinds]
    upright = [each for each in keeping if each.axes == axes]
    flips, noun = 2 ** len(axes), "board" if len(axes) == 2 else "box"
    every = factorial(len(axes)) * flips
    named = [
        (keeping, every, f"rotations and reflections of the {noun}"),
        (list(filter(is_rotation, keeping)), every // 2, f"rotations of the {noun}"),
        (upright, flips, "reversing the order of " + in_words(AXES[: len(axes)], " or of ")),
        (list(filter(is_rotation, upright)), flips // 2, f"a half turn of the {noun}"),
    ]
    for group, order, words in named:
        if len(group) == order:
            return Symmetry(group, f"up to {words}")
    return Symmetry(list(motions[:1]), "")


def _spots_of(table: PlaceTable, entry: Sequence[Any], depth: int) -> Iterator[Spot]:
    """Those of one board, the widest first."""
    board = list(map(Profiles.taken, table.profiles, entry))
    choices = []
    for hole, (_, side, holes) in product(range(len(board[0].holes)), board):
        near, far = int(holes[hole]), int(holes[hole] - side - 1)
        nearest = near if near <= -far else far
        choices.append([0, nearest] if abs(nearest) <= depth else [0])
    for chosen in sorted(product(*choices), key=np.count_nonzero):
        cells = (chosen[at : at + len(board)] for at in range(0, len(chosen), len(board)))
        if spot := tuple(filter(any, cells)):
            yield spot


def find_spots(
    table: PlaceTable, wanted: Bools, avoided: Bools, symmetry: Symmetry, depth: int
) -> list[Spot] | None:
    """A few whose images hold all the wanted boards, and none of the others."""

    def parts(spot: Spot) -> Iterator[tuple[Any, ...]]:
        for image in symmetry.images(spot):
            yield from (np.ix_(*each) for each in _matches(image, table.profiles))

    found, left = list[Spot](), wanted.copy()
    while left.any():
        spots = _spots_of(table, np.unravel_index(left.argmax(), left.shape), depth)
        spot = next((s for s in spots if not any(avoided[part].any() for part in parts(s))), None)
        if spot is None or len(found) == _MOST_SPOTS:
            return None
        found.append(symmetry.images(spot)[0])
        for part in parts(spot):
            left[part] = False
    return sorted(found, key=_spot_rank)


def _coordinate_words(scope: Scope, axis: int, at: int) -> str:
    if at >= 0:
        return str(at or _ANY)
    if length := scope.side(axis):
        return str(length + 1 + at)
    side = scope.family.sides[axis]
    multiple, offset = side._replace(offset=0), side.offset + 1 + at
    return f"{multiple} {'+' if offset > 0 else '−'} {abs(offset)}" if offset else str(multiple)


def _spot_words(scope: Scope, spot: Spot) -> Phrase:
    cells = [[_coordinate_words(scope, *each) for each in enumerate(cell)] for cell in spot]
    if len(spot) == 2:
        return [pair_words(cells)]
    if all(spot[0]):
        return ["at ", cell_words(cells[0])]
    named = ((axis, at) for axis, at in enumerate(cells[0]) if at != _ANY)
    return ["in ", *joined(([f"{slab(axis)} ", Formula(at)] for axis, at in named), " of ")]


def at_spots(scope: Scope, spots: list[Spot], symmetry: Symmetry, barred: bool) -> Condition:
    """That the holes are at one of these spots or their images, or else that they are at none."""
    images = [image for spot in spots for image in symmetry.images(spot)]

    def test(boards: BoardArrays) -> Bools:
        each = (reduce(and_, match) for image in images for match in _matches(image, boards))
        found: Bools = reduce(or_, each) != barred
        return found

    def named(listed: list[Spot]) -> list[list[Phrase]]:
        """Those of one hole, and those of two."""
        each = [(len(spot), tuple(_spot_words(scope, spot))) for spot in listed]
        return [[list(w) for n, w in dict.fromkeys(each) if n == holes] for holes in (1, 2)]

    is_few = sum(map(len, named(images))) <= _FEW_SPOTS or not symmetry.words
    singles, pairs = named(images if is_few else spots)
    if scope.family.anywhere == 1:
        subjects = ["the hole is not " if barred else "the hole is ", ""]
    elif barred:
        subjects = ["no hole is ", "the holes are not "]
    else:
        subjects = ["a hole is ", "the holes are "]
    each = zip(subjects, (singles, pairs), strict=True)
    parts = [[subject, *joined(listed, " or ")] for subject, listed in each if listed]
    words = joined(parts, " and " if barred else " or ")
    if parts[1:] and not barred:
        words = ["(", *words, ")"]
    notes = [symmetry.words] * (not is_few) + [f"{_ANY} is any number"] * (_ANY in "".join(words))
    if notes:
        words.append(f" ({'; '.join(notes)})")
    cost = PLAIN * (len(singles) + 2 * len(pairs)) + (PLAIN if is_few else COMPOUND)
    return Condition(words, test, cost)


def _clear_of_corners(depth: int) -> Condition:
    def test(boards: BoardArrays) -> Bools:
        near = (
            (each.holes <= depth).all(0) | (each.sides - each.holes < depth).all(0)
            for each in boards
        )
        return np.asarray(~reduce(and_, near))

    where = [" within ", Formula(depth - 1), " of one corner cell in each coordinate"]
    return Condition(["the holes are not both", *where], test, COMPOUND)


def _clear(scope: Scope, margin: int, apart: int) -> Condition:
    def test(boards: BoardArrays) -> Bools:
        free = (boards[axis] for axis in scope.free_axes)
        inside = [(np.minimum(e.holes - 1, e.sides - e.holes) >= margin).all(0) for e in free]
        are_apart = reduce(or_, (np.ptp(each.holes, 0) >= apart for each in boards))
        return np.asarray(reduce(and_, inside, are_apart))

    slabs = " or ".join(AXES[axis][: -1 if margin == 1 else None] for axis in scope.free_axes)
    outer = "first or last " + (f"{margin} " if margin > 1 else "") + slabs
    parts: list[Phrase] = [[f"no hole is in the {outer}"]] * bool(margin)
    parts += [[f"the holes differ by at least {apart} in some coordinate"]] * bool(apart)
    return Condition(joined(parts, ", and "), test, COMPOUND)


def clearances(scope: Scope, depth: int) -> Iterator[Condition]:
    """That the holes keep away from the corners, the edges or each other. The mildest are first."""
    two = scope.family.anywhere == 2
    yield from map(_clear_of_corners, range(2, depth + 1) if two else ())
    for margin, apart in product(range(depth + 1), [0, *range(2, depth + 1)] if two else [0]):
        if margin or apart:
            yield _clear(scope, margin, apart)
