"""Where along each axis a brick need be tried: the normal patterns of Herz (1972).

Push the bricks of a packing along one axis, each as far as it goes. Every brick then rests on a
wall, a hole or another brick, so it starts a sum of other bricks' sides past a wall or a hole. No
other coordinate has changed. This keeps the bricks, and so whether there is a solution and what it
is worth. It does not keep the number of solutions, unless no cell is empty and nothing can move.

The argument needs all free cells to be alike: no seams, and no rule about where tiles lie.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from math import gcd, prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.methods.bricks.floor import floor_of
from pavage.geometry import Board, Solution, Tiles
from pavage.spec import Spec

_COUNTING_GOALS = {"objective", "objective.tiles", "objective.cells"}
_PLAIN_RULES = {"box", "holes", "pieces", "cover", *_COUNTING_GOALS}
_KINDS = ("all", "covered", "empty", "horizontal", "vertical")  # in a count, before any piece
_LONGEST_SIDE = 100_000
_MANY_COPIES = 64  # more are taken to be any number, which only adds sums


def _worth_by_piece(spec: Spec) -> list[int] | None:
    """What a copy of each adds to the objective, unless that depends on where or how it lies."""
    goal = spec.objective
    if not goal or goal.quantity == "cover":
        return [piece.area for piece in spec.pieces]
    if not goal.counted or goal.counted.within is not None:
        return None
    unit, which = goal.counted.unit, goal.counted.which
    is_counted = [which in ("all", "covered", piece.name) for piece in spec.pieces]
    if not any(is_counted) or any(piece.name in _KINDS for piece in spec.pieces):
        return None
    sizes = [piece.area if unit == "cells" else 1 for piece in spec.pieces]
    return list(map(prod, zip(is_counted, sizes, strict=True)))


def are_bricks(board: Board) -> bool:
    """Whether every piece is a rectangle or a brick, and pushing them breaks no rule."""
    spec = board.spec
    if not spec.features <= _PLAIN_RULES or max(board.size) > _LONGEST_SIDE or not spec.area:
        return False
    are_solid = (board.forms.extent.prod(axis=1) == board.forms.area).all()
    return bool(are_solid and _worth_by_piece(spec) and floor_of(board))


def are_thick_bricks(board: Board) -> bool:
    """With a side of 1, nearly every length is a sum, and the board's own cells do as well."""
    return are_bricks(board) and bool(board.forms.extent.min() > 1)


def laid_at(board: Board, form: Ints, corner: Ints) -> Solution:
    """`corner` has a row for each tile."""
    tiles = Tiles(board, form, board.unrolled.position[corner @ np.array(board.strides)])
    return Solution(tiles[np.argsort(tiles.keys)])


def mirror_images(solution: Solution) -> Iterator[Solution]:
    """Of bricks, along each axis. They need no list of placements, but may lie on a hole."""
    tiles, board = solution.tiles, solution.tiles.board
    corner = board.unrolled.coordinates(tiles.origin)
    mirrored = np.array(board.size) - corner - board.forms.extent[tiles.form]
    for is_axis in np.eye(len(board.size), dtype=bool):
        yield laid_at(board, tiles.form, np.where(is_axis, mirrored, corner))


class Spans(NamedTuple):
    """The stretches of one axis that a brick may take. Span i is `start[i]:end[i]`."""

    start: Ints
    end: Ints


class Bricks:
    """The box and the forms that are worth laying in it, which are numbered afresh.

    With `copies`, the problem is to lay just so many of each piece, whatever the spec's counts.
    """

    def __init__(self, board: Board, copies: Ints | None = None) -> None:
        spec, forms = board.spec, board.forms
        floor = floor_of(board)
        assert floor
        self.board, self.floor = board, floor
        self.fills = spec.cover == "all"
        self.area = np.array([piece.area for piece in spec.pieces])
        self.maximizes = bool(spec.objective) and copies is None
        # The spec's objective is `sign` times the worth, of which more is always better.
        self.sign = -1 if spec.objective and not spec.objective.maximize else 1
        self.worth = self.sign * np.array(_worth_by_piece(spec))
        self.low = np.array([piece.low for piece in spec.pieces]) if copies is None else copies
        fitting = spec.area // self.area
        stock = [spec.area if piece.high is None else piece.high for piece in spec.pieces]
        # Where cells may stay empty for nothing, the fewest bricks that are allowed will do.
        self.high = np.minimum(stock, fitting) if self.fills or self.maximizes else self.low
        self.is_scarce = self.high < fitting
        usable = (forms.extent <= board.size).all(axis=1) & (self.high[forms.piece] > 0)
        self.forms = np.flatnonzero(usable)
        self.piece, self.sides = forms.piece[usable], forms.extent[usable].astype(np.int64)
        self.is_sum = [self._sums(axis) for axis in range(len(board.size))]
        # Bricks reach no further than this, if they may be pushed into one corner.
        longest = [int(np.flatnonzero(is_sum)[-1]) for is_sum in self.is_sum]
        self.size = list(board.size) if floor.has_holes or self.fills else longest

    def _sums(self, axis: int) -> Bools:
        """For each length up to the box's side, whether some bricks in a line have it."""
        side = self.board.size[axis]
        sums, within = 1, (2 << side) - 1  # as bits
        for piece, copies in enumerate(self.high.tolist()):
            lengths = set(self.sides[self.piece == piece, axis].tolist())
            if copies > _MANY_COPIES:
                for step in lengths:
                    while step <= side:
                        sums, step = (sums | sums << step) & within, 2 * step
                continue
            for _ in range(copies):
                before = sums
                for length in lengths:
                    sums |= before << length & within
        packed = np.frombuffer(sums.to_bytes(side // 8 + 1, "little"), np.uint8)
        return np.unpackbits(packed, count=side + 1, bitorder="little").astype(bool)

    @property
    def most_covered(self) -> int:
        """What the areas alone allow, in the part of the box that pushed bricks can reach."""
        areas, room = self.area[self.piece], min(prod(self.size), self.board.spec.area)
        stock = sum(int(self.high[p]) * int(self.area[p]) for p in set(self.piece.tolist()))
        return min(room - room % (gcd(*areas.tolist()) or 1), stock)

    @property
    def most_worth(self) -> int:
        """As if all that could be covered by the piece that is worth the most for its area."""
        pieces = zip(self.worth[self.piece].tolist(), self.area[self.piece].tolist(), strict=True)
        room = self.most_covered
        most = max((worth * room // area for worth, area in pieces), default=0)
        return most if self.fills else max(most, 0)

    def worth_of(self, solution: Solution) -> int:
        return int(self.worth[solution.tiles.piece].sum())

    @property
    def _spans_each_side(self) -> bool:
        return self.floor.has_holes or all(is_sum[-1] for is_sum in self.is_sum)

    @property
    def is_hopeless(self) -> bool:
        """Whether a piece that is needed fits nowhere, or the areas alone rule out a solution."""
        needed = sum(map(prod, zip(self.low.tolist(), self.area.tolist(), strict=True)))
        if self.fills and (self.most_covered < self.board.spec.area or not self._spans_each_side):
            return True
        return needed > self.most_covered or bool(np.delete(self.low, self.piece).any())

    @cached_property
    def spans(self) -> list[Spans]:
        """By axis. If there is a solution, then one that is as good lies only on these."""
        return [self._spans(axis) for axis in range(len(self.size))]

    def _sums_past(self, axis: int, holes: Ints) -> Bools:
        """For each distance from a wall, whether it is a sum, or a sum more than one of these."""
        is_sum = self.is_sum[axis]
        reached = is_sum.copy()
        for hole in set(holes.tolist()):
            reached[hole:] |= is_sum[: len(is_sum) - hole]
        return reached

    def _spans(self, axis: int) -> Spans:
        """In a tiling a brick has a sum on both sides. In a packing, those that start past any one
        line may be pushed to the far wall instead (Côté and Iori, 2018), which leaves fewer spans.
        """
        side, lengths = self.size[axis], np.array(sorted(set(self.sides[:, axis].tolist())), int)
        length, start = np.nonzero(np.arange(side + 1) + lengths[:, None] <= side)
        end = start + lengths[length]
        hole_starts, hole_ends = self.floor.holes
        near = self._sums_past(axis, hole_ends[axis])[start]
        far = self._sums_past(axis, side - hole_starts[axis])[side - end]
        if self.fills:
            kept = near & far
        else:
            saving = np.bincount(start, far.astype(int) - near, side + 1).cumsum()
            kept = np.where(start <= saving.argmax(), near, far)
        return Spans(start[kept], end[kept])

    def solution(self, form: Ints, corner: Ints) -> Solution:
        return laid_at(self.board, self.forms[form], corner)
