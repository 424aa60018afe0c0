"""Colourings that rule out a whole residue class of sizes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from math import prod
from typing import Any

import numpy as np

from pavage.backends.methods.growth.bands import area_unit, natural_period
from pavage.geometry import Board
from pavage.kernel.certificates.colouring import Colouring
from pavage.questions.classify.facts import Fact, Sides
from pavage.results.parts import SavedCertificate
from pavage.spec.families import Family
from pavage.spec.shapes import Size

_SMALL_PERIOD = 6  # sides of patterns up to this are tried, whatever the pieces' sides
_PATTERN_CELLS = 400  # a larger pattern takes seconds to find


def by_area(family: Family) -> SavedCertificate:
    weights = np.ones((1,) * len(family.sides), int).tolist()
    return {"kind": "colouring", "weights": weights, "modulus": area_unit(family)}


def _pattern_sides(family: Family) -> list[int]:
    longest = max(_SMALL_PERIOD, Board(family.sample).forms.reach + 1)
    return [side for side in range(1, longest + 1) if natural_period(family) % side == 0]


def typical_size(family: Family, size: Size) -> Size:
    """The first size with the same residues on which a colouring cannot lean on a short side."""
    period, roomy = natural_period(family), 4 * _pattern_sides(family)[-1]
    return tuple(
        roomy + (side - roomy) % period if axis in family.free_axes else side
        for axis, side in enumerate(size)
    )


def colouring_of(
    family: Family, size: Size, holes: Iterable[Size] | None = None
) -> Colouring | None:
    """The simplest that is found for this board, with weights on cells alone."""
    from pavage.backends.certifiers.colourings import find_colouring

    sides = _pattern_sides(family)
    periods = product(*(sorted({min(side, most) for side in sides}) for most in size))
    tried = sorted((period for period in periods if prod(period) <= _PATTERN_CELLS), key=prod)
    found = find_colouring(Board(family.sized(size, holes)), periods=tried)
    if not found or "pieces" not in found:
        return found
    # Where all the pieces are alike in area and weight, their cells can share that weight out.
    shares = {(piece.area, found["pieces"].get(piece.name, 0)) for piece in family.pieces}
    if len(shares) > 1 or "modulus" in found:
        return None
    area, weight = shares.pop()
    weights = np.array(found["weights"], object) * area + weight
    return {"kind": "colouring", "weights": weights.tolist()}


def classes_around(family: Family, size: Size, colouring: Mapping[str, Any]) -> Iterator[Fact]:
    """The families with this size in them that the colouring might rule out, the widest first."""
    cycle = colouring.get("modulus", 1)
    multiples = [times for times in range(1, cycle + 1) if cycle % times == 0]
    choices = [
        [period * times for times in multiples] if axis in family.free_axes else [0]
        for axis, period in enumerate(np.shape(colouring["weights"]))
    ]
    for steps in sorted(product(*choices), key=lambda steps: prod(filter(None, steps))):
        pairs = list(zip(size, steps, strict=True))
        least = [(side - 1) % step + 1 if step else side for side, step in pairs]
        for first in dict.fromkeys((tuple(least), size)):
            yield Fact(tuple(map(Sides, first, steps)), "impossible", dict(colouring))
