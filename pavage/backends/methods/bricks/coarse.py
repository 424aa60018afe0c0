"""The packing problem on a coarse grid, whose lines are the ends of spans and of holes.

Along an axis, a *strip* lies between two such lines. A *block* is a strip on every axis, and a
brick covers a block wholly or not at all. The *posts* are the fewest strips that leave no span
without one, so every brick covers a block that is a post on every axis.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from math import prod

import numpy as np

from pavage.arrays import Bools, Ints, runs
from pavage.backends.base import TooLarge
from pavage.backends.methods.bricks.sums import Bricks, Spans
from pavage.geometry import Solution, Tiles
from pavage.models.rows import INFINITY, Rows, rows_of_entries, stacked
from pavage.models.system import System

_MOST_ENTRIES = 5_000_000


@dataclass(frozen=True)
class _CoarseSystem(System):
    """Its cells are blocks, not the board's, and are numbered in the order of a scan."""

    coarse: Coarse = field(kw_only=True)

    def tiles_of(self, options: Ints) -> Tiles:
        return self.coarse.solution(options).tiles

    def narrowest_order(self) -> Ints:
        return np.arange(self.cells)


class _Strips:
    """Those of one axis. Unless `every` one is wanted, just enough to see any two spans overlap."""

    def __init__(self, spans: Spans, edges: Ints, every: bool) -> None:
        edges = edges if every else edges[[0, -1]]  # then no edge of a hole may split a strip
        lines = np.unique(np.concatenate([edges, *spans]), return_index=True)[0]
        left, right, posts = lines[:-1], lines[1:], [0]
        for end, start in sorted(zip(spans.end.tolist(), spans.start.tolist(), strict=True)):
            if start >= posts[-1]:
                posts.append(end)
        is_post = np.isin(right, posts)
        kept = is_post | every | np.isin(left, spans.start) & np.isin(right, spans.end)
        self.start: Ints = left[kept]
        self.width: Ints = (right - left)[kept]
        self.is_post: Bools = is_post[kept]
        # Span i covers the strips `first[i]:end[i]`.
        self.first, self.end = (np.searchsorted(left[kept], ends) for ends in spans)


class Coarse:
    """Rows over options, the first of which are the *placements*: the bricks on their spans.

    With `every_block`, each block is covered or left empty by an option, so a search sees the waste
    as it comes. Otherwise only the posts are, which is far less to decide where there is room.
    """

    def __init__(self, bricks: Bricks, every_block: bool) -> None:
        self.bricks, self._every_block = bricks, every_block
        axes = zip(bricks.spans, map(np.minimum, bricks.floor.edges, bricks.size), strict=True)
        self._strips = [_Strips(spans, edges, every_block) for spans, edges in axes]
        self._scan = np.argsort([-len(strips.width) for strips in self._strips], kind="stable")
        self.entries = 0  # the blocks under all the placements
        self.form, self._span = self._placements()
        self._measures = self._block_measures()
        # Exactly one option must cover such a block, or leave it empty.
        self._is_decided = self._measures[0 if every_block else -1] > 0
        # After the placements, an option leaves each of these blocks empty.
        self._gaps = np.flatnonzero(self._is_decided & (not bricks.fills))
        self.worth = np.append(bricks.worth[bricks.piece[self.form]], 0 * self._gaps)  # by option

    def _placements(self) -> tuple[Ints, Ints]:
        """The form of each, and its span on each axis."""
        lengths = [spans.end - spans.start for spans in self.bricks.spans]
        tables = [np.zeros((0, len(lengths)), np.int64)]  # in case no form fits
        for sides in self.bricks.sides:
            own = list(map(np.flatnonzero, map(np.equal, lengths, sides)))
            pairs = zip(self._strips, own, strict=True)
            self.entries += prod(
                int((strips.end - strips.first)[each].sum()) for strips, each in pairs
            )
            if self.entries > _MOST_ENTRIES:
                raise TooLarge("the sums of the pieces' sides leave too many placements")
            tables.append(np.stack(np.meshgrid(*own), axis=-1).reshape(-1, len(sides)))
        form = np.repeat(np.arange(len(tables)) - 1, list(map(len, tables)))
        span = np.vstack(tables)
        corner = self._corners(span)
        is_clear = self.bricks.floor.is_clear(corner, corner + self.bricks.sides[form])
        return form[is_clear], span[is_clear]

    def _corners(self, span: Ints) -> Ints:
        axes = enumerate(self.bricks.spans)
        return np.column_stack([spans.start[span[:, axis]] for axis, spans in axes])

    def _blocks_under(self) -> tuple[Ints, Ints]:
        """(placement, block) for each block that a placement covers."""
        placement, block = np.arange(len(self.form)), np.zeros(len(self.form), np.int64)
        for axis in self._scan:
            strips = self._strips[axis]
            ends = np.column_stack([strips.first, strips.end]).ravel()
            which, strip = runs(ends, 2 * self._span[placement, axis])
            placement, block = placement[which], block[which] * len(strips.width) + strip
        return placement, block

    def _block_measures(self) -> list[Ints]:
        """Weights for the blocks. Measure k counts posts along any k axes, and cells otherwise.

        So the first is the volume, the last counts posts, and between them is the length of the
        lines of cells that run through posts. Bricks may have little to spare by any one of these.
        A hole weighs nothing.
        """
        measures: list[Ints] = [np.ones(1, np.int64)]
        for strips in (self._strips[axis] for axis in self._scan):
            by_cells = [np.outer(each, strips.width).ravel() for each in measures]
            by_posts = [np.outer(each, strips.is_post).ravel() for each in measures]
            measures = [by_cells[0], *map(np.add, by_cells[1:], by_posts), by_posts[-1]]
        is_free = self.bricks.board.spec.free[np.ix_(*(strips.start for strips in self._strips))]
        return [measure * is_free.transpose(self._scan).ravel() for measure in measures]

    def _waste_row(self, measure: Ints, placement: Ints, block: Ints) -> Rows:
        """What is empty, and what each brick takes beyond its piece's least, must be to spare."""
        bricks, piece = self.bricks, self.bricks.piece[self.form]
        taken = np.bincount(placement, measure[block], len(piece)).astype(np.int64)
        least = np.full(len(bricks.low), measure.sum() + 1)
        np.minimum.at(least, piece, taken)
        waste = np.append(taken - least[piece], measure[self._gaps])
        options, spare = np.flatnonzero(waste), int(measure.sum() - least @ bricks.low)
        return rows_of_entries("waste", 1, 0 * options, options, waste[options], high=spare)

    def rows(self) -> Rows:
        """The blocks that are decided come first."""
        bricks, placed, gaps = self.bricks, len(self.form), self._gaps
        placement, block = self._blocks_under()
        in_rows = np.argsort(~self._is_decided, kind="stable")
        row, low = np.argsort(in_rows)[np.append(block, gaps)], self._is_decided[in_rows]
        option = np.append(placement, placed + np.arange(len(gaps)))
        most = np.where(bricks.is_scarce, bricks.high, INFINITY)
        piece, laid = bricks.piece[self.form], np.arange(placed)
        rows = [
            rows_of_entries("blocks", len(in_rows), row, option, low=low, high=1),
            rows_of_entries("pieces", len(most), piece, laid, low=bricks.low, high=most),
        ]
        if bricks.low.any() and not bricks.fills:
            measures = self._measures if self._every_block else self._measures[-1:]
            rows += [self._waste_row(measure, placement, block) for measure in measures]
        return stacked(rows)

    def system(self) -> System:
        """It has no objective."""
        rows = self.rows()
        return _CoarseSystem(
            board=self.bricks.board,
            options=len(self.worth),
            cells=int(self._is_decided.sum()),
            row_of_cell=np.zeros(0, np.int64),
            row=np.repeat(np.arange(rows.height), np.diff(rows.starts)),
            option=rows.variables.astype(np.int64),
            weight=rows.all_weights(),
            low=rows.low,
            high=rows.high,
            soft=np.zeros(rows.height, bool),
            worth=None,
            coarse=self,
        )

    def solution(self, options: Ints) -> Solution:
        """They may be padded with -1."""
        laid = options[(options >= 0) & (options < len(self.form))]
        return self.bricks.solution(self.form[laid], self._corners(self._span[laid]))
