"""The best packing that straight cuts can take apart, by Gilmore and Gomory's table of boxes.

It is quick, and often as good as any. But it heeds no counts, and so it proves nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from itertools import combinations, cycle
from math import prod
from operator import itemgetter

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.bricks.sums import Bricks
from pavage.geometry import Solution

_WORK = "cutting the box"
_SECONDS_PER_CUT = 1e-9  # of one box in one place
_SLAB_OVERHEAD = 10  # a slab of boxes takes as long as if it had so many more
_USUAL_ROUNDS = 4
_LONGEST_ROUND = 1.0  # seconds, for every cut of every box

Box = tuple[int, ...]  # for each axis, an index into its lengths
_Room = tuple[Sequence[int], Box]  # a box without a hole, after its corner


def _useful_lengths(bricks: Bricks, axis: int) -> Ints:
    """The longest sum that fits beside each sum: Scheithauer's raster points. The first is 0."""
    sums, edges = np.flatnonzero(bricks.is_sum[axis]), bricks.floor.edges[axis].tolist()
    is_useful = np.zeros(len(sums), bool)
    for side in {end - start for start, end in combinations(edges, 2)}:
        is_useful[np.searchsorted(sums, side - sums[sums <= side], side="right") - 1] = True
    return sums[is_useful]


class _Table:
    """The score of each box's best known packing. In a tiling, area comes before any worth."""

    def __init__(self, bricks: Bricks, lengths: list[Ints]) -> None:
        self.bricks, self.lengths = bricks, lengths
        per_cell = 2 * bricks.board.cells if bricks.fills and bricks.maximizes else 0
        self._scores = (per_cell * bricks.area + bricks.worth)[bricks.piece]  # by form
        self.ideal = per_cell * bricks.most_covered + bricks.most_worth
        self.score = np.zeros(list(map(len, lengths)), np.int64 if per_cell else np.int32)
        for sides, score in zip(bricks.sides, self._scores.tolist(), strict=True):
            shortest = map(np.searchsorted, lengths, sides)
            holding = self.score[tuple(slice(at, None) for at in shortest)]
            np.maximum(holding, score, out=holding)
        self.whole: Box = tuple(len(each) - 1 for each in lengths)

    def _cuts(self, axis: int, at: int) -> tuple[Ints, Ints]:
        """The shorter and the longer part, for each way to cut one of the lengths."""
        lengths = self.lengths[axis]
        shorter = np.arange(1, np.searchsorted(lengths, lengths[at] // 2, side="right"))
        return shorter, np.searchsorted(lengths, lengths[at] - lengths[shorter], side="right") - 1

    def cut_across(self, axis: int) -> bool:
        """Tries any number of cuts across one axis. Says whether some box gained."""
        before = self.score.copy()
        slabs = np.ascontiguousarray(np.moveaxis(self.score, axis, 0))
        for at in range(len(slabs)):
            shorter, longer = self._cuts(axis, at)
            best = (slabs[shorter] + slabs[longer]).max(axis=0, initial=0)
            np.maximum(slabs[at], best, out=slabs[at])
        self.score = np.moveaxis(slabs, 0, axis)
        return not np.array_equal(self.score, before)

    def _halves(self, box: Box) -> list[tuple[Box, Ints]]:
        """Two boxes that together score as much, and where each starts. None for a lone brick."""
        for axis, at in enumerate(box):
            line = np.moveaxis(self.score, axis, -1)[box[:axis] + box[axis + 1 :]]
            shorter, longer = self._cuts(axis, at)
            if len(good := np.flatnonzero(line[shorter] + line[longer] >= line[at])):
                first, second = int(shorter[good[-1]]), int(longer[good[-1]])
                shift = self.lengths[axis][first] * (np.arange(len(box)) == axis)
                parts = ((first, 0 * shift), (second, shift))
                return [((*box[:axis], part, *box[axis + 1 :]), start) for part, start in parts]
        return []

    def _rooms(self) -> list[_Room]:
        """The best way to part the floor by straight cuts along the edges of its holes."""
        floor = self.bricks.floor

        @cache
        def best(*patches: range) -> tuple[int, list[_Room]]:
            if not (is_free := floor.is_free[np.ix_(*patches)]).any():
                return 0, []
            if is_free.all():
                corner, box = [], []
                for edges, lengths, own in zip(floor.edges, self.lengths, patches, strict=True):
                    corner.append(start := int(edges[own.start]))
                    box.append(int(np.searchsorted(lengths, edges[own.stop] - start, "right")) - 1)
                return int(self.score[tuple(box)]), [(corner, tuple(box))]
            ways = []
            for axis, own in enumerate(patches):
                for cut in range(1, len(own)):
                    (one, rooms), (other, more) = (
                        best(*patches[:axis], half, *patches[axis + 1 :])
                        for half in (own[:cut], own[cut:])
                    )
                    ways.append((one + other, rooms + more))
            return max(ways, key=itemgetter(0))

        return best(*map(range, floor.is_free.shape))[1]

    def tiles(self) -> Ints:
        """A row for each tile on the whole floor: its corner, and then its form."""
        known: dict[Box, Ints] = {}

        def within(box: Box) -> Ints:
            if box not in known:
                size = [lengths[at] for lengths, at in zip(self.lengths, box, strict=True)]
                fits = (self.bricks.sides <= size).all(axis=1)
                lone = np.flatnonzero(fits & (self._scores == self.score[box]))
                if len(lone) or not self.score[box]:
                    known[box] = np.pad(lone[:1, None], ((0, 0), (len(box), 0)))
                else:
                    moved = [within(half) + np.append(at, 0) for half, at in self._halves(box)]
                    known[box] = np.vstack(moved)
            return known[box]

        return np.vstack([within(box) + np.append(corner, 0) for corner, box in self._rooms()])


def _within_stock(bricks: Bricks, tiles: Ints) -> Solution | None:
    """Without the tiles that are too many, if what is left is a solution."""
    piece = bricks.piece[tiles[:, -1]]
    own = [np.flatnonzero(piece == index)[:high] for index, high in enumerate(bricks.high)]
    counts, tiles = np.array(list(map(len, own))), tiles[np.concatenate(own)]
    leaves_gaps = counts @ bricks.area < bricks.board.spec.area
    if (counts < bricks.low).any() or (bricks.fills and leaves_gaps):
        return None
    return bricks.solution(tiles[:, -1], tiles[:, :-1])


def by_straight_cuts(bricks: Bricks, run: Run) -> Solution | None:
    """None if that packing is no solution, or the table is too large."""
    lengths = [_useful_lengths(bricks, axis) for axis in range(len(bricks.size))]
    boxes = prod(sides := list(map(len, lengths)))
    seconds = [_SECONDS_PER_CUT * (boxes + _SLAB_OVERHEAD * side) * side / 4 for side in sides]
    if sum(seconds) > _LONGEST_ROUND:
        return None
    run.foresee(_USUAL_ROUNDS * sum(seconds), _WORK)
    table, settled = _Table(bricks, lengths), 0  # axes in a row on which no cut gains
    for axis in cycle(range(len(lengths))):
        is_ideal = not bricks.floor.has_holes and table.score[table.whole] >= table.ideal
        if settled == len(lengths) or is_ideal:
            break
        run.spend(seconds[axis], _WORK)
        settled = 1 if table.cut_across(axis) else settled + 1
    return _within_stock(bricks, table.tiles())
