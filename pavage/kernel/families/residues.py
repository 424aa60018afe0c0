"""One repeating colouring for a whole family, whose steps are multiples of the pattern's sides.

The ordinary argument has two parts. The first is that every tile weighs a multiple of `modulus`,
or else 0 or more. A tile's weight depends on where it lies in the pattern, and on how it meets the
seams, where the pattern is cut off in the same place in every member. Once half a side has room
for a tile at the edge and then one at each place in the pattern, a longer side brings no new
weight. The tiles of the members up to there are weighed. Holes only take tiles away, so for this
part they are filled in.

The second is that the board's total is no such multiple, or else is negative. Each step adds the
same number of rows of each kind, so after i and j steps the total is a + bi + cj + dij. It is
tried for every i and j below the modulus. Without one, a must be negative and no other positive.
A hole keeps its place in the pattern as the gaps grow, so it only changes a.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import numpy as np

from ..certificates.colouring import read_pattern, weigh_tiles
from ..errors import Unverified, require
from ..saved import Size, keyed, whole
from .boards import Boards
from .sizes import Family, Sides
from .spacing import Spacing

_MOST_RESIDUES = 2_000_000  # few enough that sums of their products fit in 64 bits

Done = dict[Any, set[Size]]  # for each colouring, the sizes whose tiles have passed


def _contracted(table: Any, factors: list[Any]) -> Any:
    """The table with each axis multiplied by one matrix, in the table's type of integer."""
    for factor in factors:
        table = np.tensordot(table, np.array(factor, table.dtype), (0, 1))
    return table


def board_weights(pattern: Any, family: Sequence[tuple[int, int]]) -> Any:
    """The coefficients of a board's total, in a table whose index on each axis is a power."""
    counts = [
        [[len(range(place, first, period)) for place in range(period)], [step // period] * period]
        for (first, step), period in zip(family, pattern.shape, strict=True)
    ]
    return _contracted(pattern, counts)


def weight_of(pattern: Any, cells: Iterable[Size]) -> Any:
    """Of cells that are counted from 1."""
    return sum(pattern[tuple((np.array(cell, object) - 1) % pattern.shape)] for cell in cells)


def _read(boards: Boards, certificate: dict[str, Any]) -> tuple[Any, int]:
    modulus = whole(keyed(certificate, ("kind", "weights"), ["modulus"]).get("modulus", 0), 0)
    return read_pattern(boards.sample, certificate), modulus


def _check_total(pattern: Any, modulus: int, family: Family, of_holes: int) -> None:
    for sides, period in zip(family, pattern.shape, strict=True):
        are_multiples = sides.step % period == 0
        require(are_multiples, "the family's steps are not multiples of the pattern's sides")
    coefficients = board_weights(pattern, family)
    coefficients.flat[0] -= of_holes
    if modulus ** max(1, sum(sides.step > 0 for sides in family)) > _MOST_RESIDUES:
        raise Unverified("the modulus is too large")
    if modulus:
        steps = [[[1, i] for i in range(modulus if sides.step else 1)] for sides in family]
        totals = _contracted((coefficients % modulus).astype(np.int64), steps)
        require((totals % modulus != 0).all(), f"some board weighs a multiple of {modulus}")
    else:
        negative = coefficients.flat[0] < 0 and (coefficients <= 0).all()
        require(negative, "some board's weight is not negative")


def sides_to_weigh(boards: Boards, axis: int, sides: Sides, period: int) -> range:
    grid, (first, step) = boards.sample.grid, sides
    if not step:
        return range(first, first + 1)
    if not grid.twisted and axis not in grid.glued:  # it has a tile at each place in the pattern
        return range(period + boards.reach, period + boards.reach + 1)
    roomy = 2 * (period + 2 * boards.reach + 1)
    return range(first, max(first, roomy) + step, step)


def _check_tiles(boards: Boards, pattern: Any, modulus: int, family: Family, done: Done) -> None:
    sides = (sides_to_weigh(boards, at, family[at], pattern.shape[at]) for at in boards.axes)
    weighed = done.setdefault((pattern.shape, *pattern.flat, modulus), set())
    for size in product(*sides):
        if size not in weighed:
            no_weights = [0] * len(boards.sample.pieces)
            weigh_tiles(boards.problem(size, ()), pattern, no_weights, modulus)
            weighed.add(size)


def check(boards: Boards, spacing: Spacing, certificate: dict[str, Any], done: Done) -> None:
    (pattern, modulus), family = _read(boards, certificate), spacing.sides
    _check_total(pattern, modulus, family, weight_of(pattern, spacing.holes))
    _check_tiles(boards, pattern, modulus, family, done)


def check_area(boards: Boards, family: Family, certificate: dict[str, Any], done: Done) -> None:
    """If every cell weighs the same, it does not matter where the holes are."""
    pattern, modulus = _read(boards, certificate)
    require(pattern.size == 1, "the weight of the holes depends on where they are")
    _check_total(pattern, modulus, family, boards.anywhere * pattern.item())
    _check_tiles(boards, pattern, modulus, family, done)
