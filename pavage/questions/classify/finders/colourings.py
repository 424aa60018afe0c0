"""Colourings that rule out a whole residue class of sizes."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import product
from math import prod
from typing import Any

import numpy as np

from pavage.arrays import divisors
from pavage.backends.certifiers.stripes import stripes_certificate
from pavage.backends.methods.growth.bands import area_unit, natural_period
from pavage.geometry import Board
from pavage.kernel.certificates.colouring import Colouring
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.residues import board_weights, weight_of
from pavage.questions.classify.facts import Fact, sizes_from
from pavage.results.parts import SavedCertificate
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.family_holes import margin
from pavage.spec.shapes import Size

_SMALL_PERIOD = 6  # sides of patterns up to this are tried, whatever the pieces' sides
_PATTERN_CELLS = 400  # a larger pattern takes seconds to find
_BOX_PATTERN_CELLS = 64  # likewise, since pieces have more forms in a box


def by_area(family: Family) -> SavedCertificate:
    weights = np.ones((1,) * len(family.sides), int).tolist()
    return {"kind": "colouring", "weights": weights, "modulus": area_unit(family)}


def stripes_of(spec: Spec) -> list[Mapping[str, Any]]:
    """De Bruijn's colourings, if one suits this board. The first suits most others with it too."""
    if not (found := stripes_certificate(Board(spec))):
        return []
    # Along each striped axis, any first rows that are not a whole period weigh 1 together.
    periods = np.array(found["weights"]).shape
    along = ([1, *[0] * (side - 2), -1] if side > 1 else [1] for side in periods)
    weights = -reduce(np.multiply.outer, map(np.array, along))
    return [{"kind": "colouring", "weights": weights.tolist()}, found]


def is_unbalanced(colouring: Mapping[str, Any], size: Size, holes: Iterable[Size]) -> bool:
    """Whether the board has a weight that its tiles, if they obey the colouring, cannot make up."""
    pattern = np.array(colouring["weights"], object)
    total = board_weights(pattern, sizes_from(size)).flat[0] - weight_of(pattern, holes)
    return bool(total % colouring["modulus"] if "modulus" in colouring else total < 0)


def _pattern_sides(family: Family) -> list[int]:
    longest = max(_SMALL_PERIOD, Board(family.sample).forms.reach + 1)
    return [side for side in range(1, longest + 1) if natural_period(family) % side == 0]


def typical_size(family: Family, size: Size, axes: Sequence[int]) -> Size:
    """The first size with the same residues on which a colouring cannot lean on these sides."""
    period, patterns = natural_period(family), 2 if len(axes) == 3 else 4
    deepest = max(margin(family.corner_holes, axis) for axis in range(len(size)))
    roomy = max(patterns * _pattern_sides(family)[-1], 2 * deepest)
    return tuple(
        roomy + (side - roomy) % period if axis in axes else side for axis, side in enumerate(size)
    )


def _periods(family: Family, size: Size) -> list[Size]:
    """The smallest first. In a box, a pattern has one period on all the axes where it varies."""
    sides, is_box = _pattern_sides(family), len(size) == 3
    periods = {
        tuple(map(min, period, size))
        for period in product(sides, repeat=len(size))
        if not is_box or len({1, *period}) <= 2
    }
    most_cells = _BOX_PATTERN_CELLS if is_box else _PATTERN_CELLS
    return sorted((p for p in periods if prod(p) <= most_cells), key=lambda p: (prod(p), p))


def colouring_of(
    family: Family, size: Size, holes: Iterable[Size] | None = None
) -> Colouring | None:
    """The simplest that is found for this board, with weights on cells alone."""
    from pavage.backends.certifiers.colourings import find_colouring

    board, tried = Board(family.sized(size, holes)), _periods(family, size)
    found = find_colouring(board, periods=tried)
    if not found or "pieces" not in found:
        return found
    # Where all the pieces are alike in area and weight, their cells can share that weight out.
    shares = {(piece.area, found["pieces"].get(piece.name, 0)) for piece in family.pieces}
    if len(shares) > 1 or "modulus" in found:
        return None
    area, weight = shares.pop()
    weights = np.array(found["weights"], object) * area + weight
    return {"kind": "colouring", "weights": weights.tolist()}


def steps_for(colouring: Mapping[str, Any], axes: Container[int]) -> list[Size]:
    """Along these axes, those with which it might rule out a family, the smallest first.

    If no total is a multiple of the modulus, the powers of one prime are enough to show that.
    """
    factors, found = divisors(colouring.get("modulus", 1)), set[Size]()
    for prime in [factor for factor in factors if len(divisors(factor)) == 2] or [1]:
        powers = [factor for factor in factors if prime ** factor.bit_length() % factor == 0]
        choices = [
            [period * power for power in powers] if axis in axes else [0]
            for axis, period in enumerate(np.shape(colouring["weights"]))
        ]
        found.update(product(*choices))
    return sorted(found, key=lambda steps: (prod(filter(None, steps)), steps))


def classes_around(
    boards: Boards, size: Size, axes: Sequence[int], colourings: Sequence[Mapping[str, Any]]
) -> Iterator[Fact]:
    """The families with this size in them that the colourings might rule out, the widest first.

    They grow along these axes.
    """
    shortest = [max(1, sum(boards.margins(axis))) for axis in boards.axes]
    guesses = [(steps, each) for each in colourings for steps in steps_for(each, axes)]
    for steps, colouring in sorted(guesses, key=lambda guess: prod(filter(None, guess[0]))):
        sides = zip(size, steps, shortest, strict=True)
        least = tuple(low + (side - low) % step if step else side for side, step, low in sides)
        for first in dict.fromkeys((least, size)):
            yield Fact(sizes_from(first, steps), "impossible", dict(colouring))
