"""Solved families. Each certificate becomes one or more growing patterns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pavage.bundling.lean.evidence import Evidence
from pavage.bundling.lean.families.covering import covered
from pavage.bundling.lean.families.patterns import Pattern, Tiling, pattern_of
from pavage.bundling.lean.families.walks import walks_of
from pavage.errors import Unsupported
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.growth import read_bands, tiles_named
from pavage.kernel.families.sizes import Family, Sides
from pavage.kernel.saved import Size, table_of

# Limits on the `Pattern.work` of one certificate.
_MOST_WORK_WITHOUT_COMPILER, _MOST_WORK = 3_000, 10_000_000


def _growth_pattern(boards: Boards, family: Family, certificate: dict[str, Any]) -> Pattern:
    """It grows by the certificate's own steps, which may be shorter than the family's."""
    table = table_of(certificate["labels"], len(family))
    axes = list(map(read_bands, certificate["bands"], table.shape))

    def tiling(size: Size) -> Tiling:
        slabs = [
            bands.slabs((side - bands.sides.first) // (bands.sides.step or 1))
            for bands, side in zip(axes, size, strict=True)
        ]
        tiles = tiles_named(boards.problem(size), table[np.ix_(*slabs)])
        return list(zip(tiles.form.tolist(), tiles.corner.tolist(), strict=True))

    steps = zip(family, axes, strict=True)
    finer = tuple(Sides(first, step and bands.sides.step) for (first, step), bands in steps)
    return pattern_of(boards, finer, tiling)


def _patterns(boards: Boards, family: Family, certificate: dict[str, Any]) -> Iterator[Pattern]:
    if certificate["kind"] == "strip":
        walks = walks_of(boards, family, certificate)
        yield from (pattern_of(boards, part, walks.tiling) for part in walks.classes(family))
    else:
        yield _growth_pattern(boards, family, certificate)


def solved(
    evidence: Evidence, rectangles: str, boards: Boards, family: Family, certificate: dict[str, Any]
) -> str:
    """A term of the family's `Verdict`, from a certificate of kind `growth` or `strip`."""
    patterns, work = [], 0
    for pattern in _patterns(boards, family, certificate):
        patterns.append(pattern)
        if (work := work + pattern.work) > _MOST_WORK:
            raise Unsupported(
                "this theorem is too large for Lean: the tilings of one family would take over "
                f"{_MOST_WORK:,} comparisons to check"
            )
    # Once this file rests on the compiler, using it again adds nothing to trust, and is faster.
    native = evidence.is_native or work > _MOST_WORK_WITHOUT_COMPILER
    parts = [(each.family, each.proof(evidence, rectangles, native=native)) for each in patterns]
    return covered(evidence, rectangles, family, True, parts)
