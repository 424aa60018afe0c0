"""Reasons that look at one section of a board: a slice's area, or a line that no tiling crosses.

The arguments are those of `slices` and `fault` in `pavage.kernel.families`.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd, prod

from pavage.kernel.families.fault import may_cross, rods, usable_forms
from pavage.kernel.families.slices import slice_areas
from pavage.kernel.grid import DIRECTIONS
from pavage.questions.classify.facts import AXES, Fact, Sides, sizes_from, with_axis
from pavage.questions.classify.sizes.knowledge import Knowledge
from pavage.spec.shapes import Size


def slices_of(known: Knowledge, size: Size) -> Iterator[Fact]:
    """Guesses that hold this board. The kernel refuses them if there are holes or a twist."""
    for axis, along in enumerate(AXES[: len(size)]):
        unit = gcd(*slice_areas(known.boards, axis))
        if prod(with_axis(size, axis, 1)) % unit:
            alike = tuple(
                Sides(first + (side - first) % unit, unit) if step else Sides(side)
                for side, (first, step) in zip(size, known.every, strict=True)
            )
            sizes = with_axis(alike, axis, known.every[axis])
            yield Fact(sizes, "impossible", {"kind": "slice", "along": along})


def faults_of(known: Knowledge, size: Size) -> Iterator[Fact]:
    """Guesses that hold this board, with as many sides free as can be. Each line is uncrossed.

    The kernel may still find that it need not be crossed.
    """
    boards = known.boards
    if not known.family.fault_free:
        return
    for axes in known.ways_to_grow(size):
        sizes = sizes_from(size, tuple(int(axis in axes) for axis in boards.axes))
        spacing, widest = boards.spacing(sizes), sizes
        for axis in axes:
            shortest = max(known.every[axis].first, sum(boards.margins(axis)))
            widest = with_axis(widest, axis, Sides(shortest, 1))
        forms, _ = usable_forms(boards, spacing)
        for axis in boards.axes:
            lengths = rods(forms, axis)
            lines = [0] if axis in boards.sample.grid.glued else range(1, size[axis])
            for line in (at for at in lines if not may_cross(boards, spacing, axis, at, lengths)):
                certificate = {"kind": "fault", "direction": DIRECTIONS[axis], "line": line}
                across = widest[axis]._replace(first=max(widest[axis].first, line + 1))
                yield Fact(with_axis(widest, axis, across), "impossible", certificate)
                yield Fact(sizes, "impossible", certificate)
