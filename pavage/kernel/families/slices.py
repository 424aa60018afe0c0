"""A slice of the board, one cell thick, whose area the tiles cannot make up.

A *slice* is one of the rows, columns or layers that `along` names. Cut each form in the same way,
and let the *unit* be the greatest common divisor of the areas of all its slices. Unless a twist
mirrors that axis, a tile meets a slice of the board in whole slices of its form. So a board with no
holes has a tiling only if the unit divides the product of its other sides. That depends only on
those sides modulo the unit.
"""

from __future__ import annotations

from collections import Counter
from itertools import product
from math import gcd, prod
from typing import Any

from ..errors import require
from ..saved import keyed
from .boards import Boards
from .sizes import AXES
from .spacing import Spacing


def slice_areas(boards: Boards, axis: int) -> list[int]:
    """Those of the forms, from the least."""
    by_form = (Counter(cell[axis] for cell in form) for form in boards.sample.grid.forms)
    return sorted({area for areas in by_form for area in areas.values()})


def check(boards: Boards, spacing: Spacing, certificate: Any) -> None:
    along = keyed(certificate, ("kind", "along"))["along"]
    require(along in AXES[: len(spacing.gaps)], "there is no such axis")
    axis = AXES.index(along)
    require(not spacing.order, "a slice says nothing of a board with holes")
    require(not boards.sample.grid.is_mirrored(axis), "a twist joins each slice to another")
    unit = gcd(*slice_areas(boards, axis))
    residues = (
        {(first + step * times) % unit for times in range(unit)}
        for other, (first, step) in enumerate(spacing.sides)
        if other != axis
    )
    is_short = all(prod(sides) % unit for sides in product(*residues))
    require(is_short, f"the area of some slice is a multiple of {unit}")
