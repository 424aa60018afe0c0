"""One solution, or the knowledge that there is none.

Three kinds of search take turns on every thread: short ones, short ones for a symmetric solution,
and a share of the complete one. A search for symmetric solutions can never refute.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from pavage.arrays import Ints, components
from pavage.backends.base import Run
from pavage.backends.methods.exact_cover.backend import is_a_set_to_pack
from pavage.backends.methods.exact_cover.cover import Cover
from pavage.backends.methods.exact_cover.cubes import Cube
from pavage.backends.methods.exact_cover.matrix import entries_of, matrix_of
from pavage.backends.methods.exact_cover.restarts import Restarts, in_turns, seed_of
from pavage.backends.methods.exact_cover.schedules import every_policy, leftovers_first, shortest
from pavage.backends.methods.exact_cover.sharing import SLICE, Shared, Step, Watch
from pavage.backends.methods.exact_cover.state import Matrix
from pavage.backends.methods.exact_cover.tree import Tree, fewest_first
from pavage.geometry import Solution
from pavage.geometry.symmetry import Symmetry, symmetries

# Most problems are over before more searches could be set up, so one has a start on its own.
_HEAD_START, _HEAD_START_SEARCHES = 4 * SLICE, 8
_SYMMETRIES_SEEN, _SYMMETRIES_TRIED = 48, 8  # a torus has thousands


def _kinds_of_symmetry(cover: Cover) -> Iterator[Symmetry]:
    """One of each kind, as far as the orbits of cells and the links that stay tell them apart."""
    lone_piece = any(piece.high == 1 for piece in cover.board.spec.pieces)  # its own image: rare
    if lone_piece or cover.system.orbit is not None:
        return
    seen, pairs = set[tuple[int, ...]](), cover.board.adjacent
    for symmetry in islice(symmetries(cover.board), 1, _SYMMETRIES_SEEN):
        kept_pairs = (symmetry.cells[pairs] == pairs[:, ::-1]).all(axis=1)
        kept_pairs |= (symmetry.cells[pairs] == pairs).all(axis=1)
        if (kind := (_orbit_count(symmetry.cells), int(kept_pairs.sum()))) not in seen:
            seen.add(kind)
            yield symmetry


def _orbit_count(moved: Ints) -> int:
    own = np.arange(len(moved))
    return int(np.count_nonzero(components(len(moved), own, moved) == own))


class _Finder:
    """Makes the searches, and keeps what any of them finds."""

    def __init__(self, cover: Cover, run: Run) -> None:
        self.cover = cover
        self.found: Solution | None = None
        self.trees: list[Tree] = []
        self._seed = seed_of(run)

    def restarts(self, matrix: Matrix) -> Restarts:
        """The subtrees that one search finishes stay in the memo for the next."""
        cover, seed = self.cover, hash((self._seed, len(self.trees)))
        self.trees.append(tree := Tree(matrix, fewest_first(matrix), cover.memo_bytes, seed))
        if is_a_set_to_pack(cover.board.spec):
            return Restarts(tree, leftovers_first(tree, cover.cost, cover.board.placements.piece))
        return Restarts(tree, every_policy(tree, cover.cost))

    def take(self, cube: Cube, table: Ints) -> None:
        self.found = self.cover.solution(table[0])

    def plain_step(self, restarts: Restarts) -> bool:
        if (options := restarts.step()) is not None:
            self.found = self.cover.solution(options)
        return options is not None or restarts.refuted

    def short_searches(self, plain: Restarts, kinds: list[Symmetry]) -> Step:
        """A slice for the next kind of symmetric solution that may exist, and a slice for any."""
        systems = map(self.cover.system.fixed_by, kinds)
        symmetric = deque((each, self.restarts(matrix_of(entries_of(each)))) for each in systems)

        def step() -> bool:
            if symmetric:
                system, restarts = symmetric.popleft()
                if (options := restarts.step()) is not None:
                    self.found = Solution(system.tiles_of(options), system.board.spec.numbers)
                    return True
                if not restarts.refuted:
                    symmetric.append((system, restarts))
            return self.plain_step(plain)

        return step

    @property
    def nodes(self) -> int:
        return sum(tree.nodes for tree in self.trees)


def find(cover: Cover, run: Run) -> tuple[Solution | None, int]:
    """A solution, or None if there is none; and the number of nodes."""
    finder, watch = _Finder(cover, run), Watch(run)
    first = finder.restarts(cover.matrix)
    while first.walk.work < max(_HEAD_START, _HEAD_START_SEARCHES * shortest(cover.matrix)):
        if finder.plain_step(first):
            return finder.found, finder.nodes
        watch.slice_done()

    trees = [cover.tree() for _ in range(cover.threads)]
    finder.trees += trees
    shared = Shared(cover.cubes(trees[0]), len(trees), finder.take, most=1)
    kinds, steps = list(islice(_kinds_of_symmetry(cover), _SYMMETRIES_TRIED)), []
    for thread, tree in enumerate(trees):
        plain = finder.restarts(cover.matrix) if thread else first
        short = finder.short_searches(plain, kinds[thread :: len(trees)])
        steps.append(in_turns(short, shared, tree))
    watch.over(shared, steps)
    return finder.found, finder.nodes
