"""One repeating colouring for a whole family, whose steps are multiples of the pattern's sides.

The ordinary argument has two parts. The first is that every tile weighs a multiple of `modulus`,
or else 0 or more. A tile's weight depends on where it lies in the pattern, and on how it meets the
seams, where the pattern is cut off in the same place in every member. Once half a side has room
for a tile at the edge and then one at each place in the pattern, a longer side brings no new
weight. The members up to there are checked as ordinary boards.

The second is that the board's total is no such multiple, or else is negative. Each step adds the
same number of rows of each kind, so after i and j steps the total is a + bi + cj + dij. It is
tried for every i and j below the modulus. Without one, a must be negative and no other positive.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ..certificates import check_certificate
from ..certificates.colouring import read_pattern
from ..errors import Unverified, require
from ..saved import keyed, whole
from .sizes import Boards, Family

_MOST_RESIDUES = 2_000_000


def _contracted(table: Any, factors: list[Any]) -> Any:
    """The table with each axis multiplied by one matrix, in Python's exact integers."""
    for factor in factors:
        table = np.tensordot(table, np.array(factor, object), (0, 1))
    return table


def board_weights(pattern: Any, family: Sequence[tuple[int, int]]) -> Any:
    """The coefficients of a board's total, in a table whose index on each axis is a power."""
    counts = [
        [[len(range(place, first, period)) for place in range(period)], [step // period] * period]
        for (first, step), period in zip(family, pattern.shape, strict=True)
    ]
    return _contracted(pattern, counts)


def check(boards: Boards, family: Family, certificate: dict[str, Any]) -> None:
    modulus = whole(keyed(certificate, ("kind", "weights"), ["modulus"]).get("modulus", 0), 0)
    pattern = read_pattern(boards.sample, certificate)
    members = []
    for (first, step), period in zip(family, pattern.shape, strict=True):
        require(step % period == 0, "the family's steps are not multiples of the pattern's sides")
        roomy = 2 * (period + 2 * boards.reach + 1)
        members.append(range(first, max(first, roomy) + step, step) if step else [first])
    coefficients = board_weights(pattern, family)
    if modulus ** sum(sides.step > 0 for sides in family) > _MOST_RESIDUES:
        raise Unverified("the modulus is too large")
    if modulus:
        steps = [[[1, i] for i in range(modulus if sides.step else 1)] for sides in family]
        totals = _contracted(coefficients, steps)
        require((totals % modulus != 0).all(), f"some board weighs a multiple of {modulus}")
    else:
        negative = coefficients.flat[0] < 0 and (coefficients <= 0).all()
        require(negative, "some board's weight is not negative")
    for size in product(*members):
        check_certificate(boards.problem(size), certificate, None)
