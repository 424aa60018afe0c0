"""A board's exact-cover problem, ready to be searched."""

from __future__ import annotations

from functools import cached_property
from math import prod

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.backends.base import Problem, Run
from pavage.backends.methods.exact_cover.corners import on_points
from pavage.backends.methods.exact_cover.cubes import Cube, Pivots, up_to_symmetry
from pavage.backends.methods.exact_cover.matrix import PUZZLE_RULES, entries_of, matrix_of
from pavage.backends.methods.exact_cover.shapes import awkwardness, walling_in
from pavage.backends.methods.exact_cover.tree import Tree, fewest_first, scanning
from pavage.geometry import Solution

_MOST_IMAGES = 2_000_000  # of placements under symmetries; these take about two seconds to find
_MOTIONS = {2: 8, 3: 48}  # of a square, and of a cube
_SMALL_FRONT = 20  # cells in a cross-section of a box
_PIVOT_FRONTIERS = 3  # by then the states of a scan have mostly stopped multiplying
_LAST = 1e6  # as a cost: leaving a cell empty is tried after every tile


class Cover:
    """Its first options are the System's. Those past the placements each leave something empty."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.problem = problem
        self.board = problem.board
        with problem.encoding():
            self.system = problem.system
            if (useless := walling_in(self.board)).any():
                self.system = self.system.without(self.system.option_of[useless])
            entries = entries_of(self.system)
            self.matrix = matrix_of(on_points(self.board, entries) if self._apart else entries)
        # Each thread may have two trees. Half the memory is for tables, and a quarter for memos.
        table_bytes = len(self.matrix.usable) * len(self.matrix.low) // 2 + 1
        self.threads = max(min(run.cores, run.memory // (4 * table_bytes)), 1)
        self.memo_bytes = run.memory // (8 * self.threads)

    @property
    def _apart(self) -> bool:
        """Whether the problem is a stock of tiles that may not touch at all, and no more."""
        spec = self.board.spec
        if not spec.apart or spec.apart.only or spec.apart.by != "corners":
            return False
        if self.system.orbit is not None:  # an option is then several tiles
            return False
        plain = spec.features <= PUZZLE_RULES and spec.is_square and not spec.surface.glued
        return plain and any(piece.low for piece in spec.pieces) and len(self.board.placements) > 0

    @cached_property
    def cost(self) -> Floats:
        """For each option. Awkward pieces come first, which keeps the easy ones for the end."""
        pieces = self.board.spec.pieces
        awkward = np.array([awkwardness(piece.outline, piece.space) for piece in pieces])
        cost = np.full(self.matrix.options + 1, _LAST)
        cost[: len(self.board.placements)] = -awkward[self.board.placements.piece]
        return cost

    @property
    def scans(self) -> bool:
        """Whether a scan would meet its states again: pieces repeat, and the front is small."""
        front = prod(sorted(self.board.size)[:-1])
        small = len(self.board.size) == 2 or front <= _SMALL_FRONT
        return small and not self.board.spec.distinct_pieces

    def tree(self) -> Tree:
        """For a complete search."""
        policy = scanning if self.scans else fewest_first
        return Tree(self.matrix, policy(self.matrix), self.memo_bytes)

    def _pivots(self) -> Pivots:
        """Only cells near a scan's start, for the search up to its pivot is made in every cube."""
        order = self.system.narrowest_order()
        reach = _PIVOT_FRONTIERS * self.system.frontier(order).max(initial=0)
        cells = np.flatnonzero(self.board.free)[np.argsort(order)][: int(reach)]
        return Pivots(cells[self.board.must_cover[cells]], self.board.placements)

    def cubes(self, tree: Tree, to_count: bool = False) -> list[Cube]:
        """With their images they have each solution once.

        Those `to_count` are less work in all, but may hide a first solution or a quick refutation.
        """
        board, spec = self.board, self.board.spec
        motions = len(spec.lattice.motions) if spec.lattice else _MOTIONS[len(board.size)]
        most_symmetries = motions * prod(board.size[axis] for axis in spec.surface.glued)
        if most_symmetries * len(board.placements) > _MOST_IMAGES or self.system.orbit is not None:
            return [Cube()]
        once = [index for index, piece in enumerate(spec.pieces) if piece.low == piece.high == 1]
        own = [np.flatnonzero(board.placements.piece == index) for index in once]
        return up_to_symmetry(tree, self.problem.group, own, self._pivots() if to_count else None)

    def placements_in(self, options: Ints) -> Ints:
        """The same array, with -1 for whatever is not a placement."""
        return np.where(options < len(self.board.placements), options, -1)

    def solution(self, options: Ints) -> Solution:
        return Solution(self.system.tiles_of(options), self.board.spec.numbers)
