"""Families of boards with holes: the distances between the holes and the edges are free too.

A *hole row* is a row with a hole in it. The hole rows part the other rows into *gaps*, one more
than there are hole rows, and a gap may have no rows at all. The same goes for columns and layers.
The *order* of the holes says in which hole row and hole column each lies, counted from 1. An order
and the length of each gap make one board. With no holes, each axis has one gap, its whole side.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from math import gcd
from typing import NamedTuple

from ..saved import Size
from .sizes import Family, Sides

Cell = tuple[int, ...]  # counted from 1
Order = tuple[Cell, ...]  # sorted


class Motion(NamedTuple):
    """Axis i of the image is axis `axes[i]` of the original, and is reversed if `flips[i]`."""

    axes: tuple[int, ...]
    flips: tuple[bool, ...]

    def of_cell(self, cell: Cell, ends: Sequence[int]) -> Cell:
        """On each of the original's axes, a coordinate and its mirror image add up to its end."""
        pairs = zip(self.axes, self.flips, strict=True)
        return tuple(ends[axis] - cell[axis] if flip else cell[axis] for axis, flip in pairs)

    def of_family(self, family: Family) -> Family:
        return tuple(family[axis] for axis in self.axes)

    @property
    def inverse(self) -> Motion:
        axes = tuple(map(self.axes.index, range(len(self.axes))))
        return Motion(axes, tuple(self.flips[axis] for axis in axes))


class Spacing(NamedTuple):
    """The boards with this order of holes, in which each gap has any of its lengths."""

    order: Order
    gaps: tuple[Family, ...]  # for each axis

    @staticmethod
    def of(size: Sequence[int], holes: Iterable[Sequence[int]] = ()) -> Spacing:
        """One board."""
        cells = set(map(tuple, holes))
        lines = [sorted({cell[axis] for cell in cells}) for axis in range(len(size))]
        order = (tuple(at.index(i) + 1 for at, i in zip(lines, c, strict=True)) for c in cells)
        gaps = (
            tuple(Sides(after - before - 1) for before, after in pairwise([0, *at, side + 1]))
            for at, side in zip(lines, size, strict=True)
        )
        return Spacing(tuple(sorted(order)), tuple(gaps))

    @property
    def sides(self) -> Family:
        """The narrowest family of sizes that holds all its boards."""
        return tuple(
            Sides(sum(gap.first + 1 for gap in gaps) - 1, gcd(*(gap.step for gap in gaps)))
            for gaps in self.gaps
        )

    @property
    def size(self) -> Size:
        """Of its first board, in which every gap is as short as it can be."""
        return tuple(sides.first for sides in self.sides)

    @property
    def holes(self) -> list[Cell]:
        """Of its first board."""
        lines = [[0, *accumulate(gap.first + 1 for gap in gaps)] for gaps in self.gaps]
        return [tuple(at[i] for at, i in zip(lines, cell, strict=True)) for cell in self.order]

    @property
    def first(self) -> Spacing:
        """Its first board alone."""
        return Spacing.of(self.size, self.holes)

    @property
    def is_one_board(self) -> bool:
        return not any(sides.step for sides in self.sides)

    def rows_of(self, axis: int, gap: int) -> range:
        """A gap's rows on the first board, counted from 0."""
        start = sum(before.first + 1 for before in self.gaps[axis][:gap])
        return range(start, start + self.gaps[axis][gap].first)

    def with_gap(self, axis: int, gap: int, lengths: Sides) -> Spacing:
        along = (*self.gaps[axis][:gap], lengths, *self.gaps[axis][gap + 1 :])
        return self._replace(gaps=(*self.gaps[:axis], along, *self.gaps[axis + 1 :]))

    def includes(self, other: Spacing) -> bool:
        pairs = zip(sum(self.gaps, ()), sum(other.gaps, ()), strict=True)
        return self.order == other.order and all(own.includes(its) for own, its in pairs)

    def moved(self, motion: Motion) -> Spacing:
        order = (motion.of_cell(cell, list(map(len, self.gaps))) for cell in self.order)
        pairs = zip(motion.axes, motion.flips, strict=True)
        gaps = (self.gaps[axis][::-1] if flip else self.gaps[axis] for axis, flip in pairs)
        return Spacing(tuple(sorted(order)), tuple(gaps))
