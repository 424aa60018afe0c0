"""A repeating colouring that rules out a whole family."""

from __future__ import annotations

from math import prod
from typing import Any

from pavage.bundling.lean.evidence import Evidence, record
from pavage.bundling.lean.families.rectangles import verdict
from pavage.errors import Unsupported
from pavage.kernel.certificates.colouring import read_pattern
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import Family, Sides

_MOST_CELLS_WITHOUT_COMPILER = 10_000  # cells that are weighed
_MOST_WEIGHED = 20_000_000


def _windows(sides: Sides, period: int, reach: int, is_glued: bool) -> int:
    """About how many the checker tries along one axis."""
    over_the_end = reach * is_glued
    if not sides.step:
        return over_the_end + sides.first
    short = range(sides.first, reach + 1, sides.step)
    return sum(over_the_end + side for side in short) + 2 * over_the_end + period


def impossible(
    evidence: Evidence, rectangles: str, boards: Boards, family: Family, certificate: Any
) -> str:
    pattern, modulus = read_pattern(boards.sample, certificate), certificate.get("modulus", 0)
    grid = boards.sample.grid
    places = prod(
        _windows(family[axis], pattern.shape[axis], boards.reach, axis in grid.glued)
        for axis in grid.axes
    )
    totals = prod(map(sum, family)) + modulus**2
    weighed = places * sum(map(len, grid.forms)) + totals
    if weighed > _MOST_WEIGHED:
        raise Unsupported(
            f"a colouring is too large for Lean: it would weigh over {_MOST_WEIGHED:,} cells"
        )
    evidence.imports.add("Tilings.Colouring.Check")
    weights = evidence.signed_table("weights", pattern.ravel())
    fields = (*pattern.shape, weights, modulus, boards.reach)
    colouring = evidence.define("colouring", "Colouring", record(fields))
    check = f"{colouring}.check {rectangles} {' '.join(map(record, family))}"
    checked = evidence.computed("coloured", check, native=weighed > _MOST_CELLS_WITHOUT_COMPILER)
    proof = f"Colouring.check_sound {checked}"
    return evidence.theorem("impossible", verdict(rectangles, family, False), proof)
