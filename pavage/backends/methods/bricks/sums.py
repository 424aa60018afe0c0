"""Where along each axis a brick need be tried: the normal patterns of Herz (1972).

Push the bricks of a packing along one axis, each as far as it goes. Every brick then rests on the
wall or on another brick, so it starts at a sum of other bricks' sides, and no other coordinate has
changed. This keeps the bricks, and so whether there is a solution and what it is worth. It does
not keep the number of solutions, unless no cell is empty and nothing can move.

The argument needs the whole box to be alike: no holes, no seams, and no rule about where tiles lie.
"""

from __future__ import annotations

from functools import cached_property
from math import gcd, prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Solution, Tiles
from pavage.spec import Spec

_PLAIN_RULES = {"box", "pieces", "cover", "objective", "objective.tiles", "objective.cells"}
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
    if not board.spec.features <= _PLAIN_RULES or max(board.size) > _LONGEST_SIDE:
        return False
    are_solid = (board.forms.extent.prod(axis=1) == board.forms.area).all()
    return bool(are_solid and _worth_by_piece(board.spec))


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
        self.board = board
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
        # Pushed bricks reach no further than this.
        self.size = [int(np.flatnonzero(is_sum)[-1]) for is_sum in self.is_sum]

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
        areas, room = self.area[self.piece], prod(self.size)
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
    def is_hopeless(self) -> bool:
        """Whether a piece that is needed fits nowhere, or the areas alone rule out a solution."""
        needed = sum(map(prod, zip(self.low.tolist(), self.area.tolist(), strict=True)))
        if self.fills and self.most_covered < self.board.cells:
            return True
        return needed > self.most_covered or bool(np.delete(self.low, self.piece).any())

    @cached_property
    def spans(self) -> list[Spans]:
        """By axis. If there is a solution, then one that is as good lies only on these."""
        return [self._spans(axis) for axis in range(len(self.size))]

    def _spans(self, axis: int) -> Spans:
        """In a tiling a brick has a sum on both sides. In a packing, those that start past any one
        line may be pushed to the far wall instead (Côté and Iori, 2018), which leaves fewer spans.
        """
        side, lengths = self.size[axis], np.array(sorted(set(self.sides[:, axis].tolist())), int)
        length, start = np.nonzero(np.arange(side + 1) + lengths[:, None] <= side)
        end = start + lengths[length]
        near, far = self.is_sum[axis][start], self.is_sum[axis][side - end]
        if self.fills:
            kept = near & far
        else:
            saving = np.bincount(start, far.astype(int) - near, side + 1).cumsum()
            kept = np.where(start <= saving.argmax(), near, far)
        return Spans(start[kept], end[kept])

    def solution(self, form: Ints, corner: Ints) -> Solution:
        """`corner` has a row for each tile."""
        origin = self.board.unrolled.position[corner @ np.array(self.board.strides)]
        tiles = Tiles(self.board, self.forms[form], origin)
        return Solution(tiles[np.argsort(tiles.keys)])
