"""The hunt for a first rectangle that has a tiling, when none of the small ones has.

It proves nothing about the boards that it passes, and so gets much further than the rounds do.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import product
from math import prod

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import Growth, area_unit, has_sums
from pavage.backends.methods.growth.quadrant import Quadrant
from pavage.geometry import Board
from pavage.processes import announce
from pavage.questions.classify.notes import Notes
from pavage.questions.classify.sizes.knowledge import Knowledge
from pavage.spec.families import Family
from pavage.spec.shapes import Size, write_size

_LONGEST_SIDE = 64
_MOST_OBLONG = 2  # the longer side over the shorter; narrower boards are left to the scans
_CONFLICTS = 20_000  # for one board
_MOST_CLAUSES = 5_000_000  # some hundreds of megabytes
_MOST_LABELS = 200  # cells of all the forms; each cell of the board has a clause for each pair


class Hunt:
    """It goes on from where it stopped."""

    def __init__(self, known: Knowledge, notes: Notes) -> None:
        self.known, self.notes = known, notes

    @staticmethod
    def suits(family: Family) -> bool:
        labels = sum(piece.area * len(piece.forms) for piece in family.pieces)
        has_two_sides = len(family.sides) == len(family.free_axes) == 2
        return has_two_sides and has_sums(family) and labels <= _MOST_LABELS

    @cached_property
    def _quadrant(self) -> Quadrant:
        return Quadrant(Board(self.known.family.sample).forms.outlines)

    @cached_property
    def _sizes(self) -> Iterator[Size]:
        """Those that are worth trying, by area."""
        known, unit = self.known, area_unit(self.known.family) * (1 + self._quadrant.lays_pairs)
        may_turn = all(piece.rotate for piece in known.family.pieces)
        for size in sorted(product(range(1, _LONGEST_SIDE + 1), repeat=2), key=prod):
            is_plump = max(size) <= _MOST_OBLONG * min(size)
            is_new = size[0] <= size[1] or not (may_turn and known.boards.has(size[::-1]))
            if is_plump and is_new and prod(size) % unit == 0 and known.is_open(size):
                yield size

    def _tiling_of(self, size: Size, run: Run) -> Growth | None:
        labels = self._quadrant.tiling(size, _CONFLICTS, run)
        return None if labels is None else Growth.fixed(labels)

    def tiling(self, work: int, run: Run) -> Ints | None:
        """Its labels, if one is found before the whole hunt has done so much `work`."""
        quadrant = self._quadrant
        while quadrant.work < work and quadrant.clauses < _MOST_CLAUSES and run.seconds_left():
            if not (size := next(self._sizes, None)):
                break
            announce(f"looking for a tiling of {write_size(size)}")
            if found := self.notes.attempt(("hunt", size), partial(self._tiling_of, size, run)):
                return found.labels
        return None
