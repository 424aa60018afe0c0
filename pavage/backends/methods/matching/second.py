"""Whether a maximum matching is the only one. Any other differs from it along a path or a cycle."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Answer, Cost, Problem, Run, Task
from pavage.backends.methods.matching.backend import Matching
from pavage.backends.methods.matching.blossom import maximise
from pavage.backends.methods.matching.cell_graph import tiles_of
from pavage.backends.methods.matching.forced import unforced
from pavage.backends.methods.twins import Rivalry
from pavage.geometry import Solution, Tiles
from pavage.geometry.adjacency import adjacency

_SECONDS_PER_TRY, _SECONDS_PER_EDGE = 2e-4, 2e-7


def _with_one_tile_moved(first: Tiles) -> Tiles | None:
    """A tile gives way to another on the same cells, or on one of them and an empty cell."""
    placements = first.board.placements
    laid, under = placements.index_of(first), np.sort(first.owner()[placements.cells], axis=1)
    replaces_one = (under[:, 0] < 0) | (under[:, 0] == under[:, 1])
    replaces_one[laid] = False
    if not replaces_one.any():
        return None
    new = replaces_one.argmax()
    laid[under[new, 1]] = new
    return placements[np.sort(laid)]


def _round_a_cycle(first: Tiles, run: Run) -> Tiles | None:
    """Tries to do without one tile after another. One that must stay goes, with all it forces."""
    board, random = first.board, np.random.default_rng(0)
    pairs: Ints = board.placements.cells
    mate = np.full(board.cells, -1, np.int32)
    mate[first.cells] = first.cells[:, ::-1]
    while len(pairs := pairs[unforced(pairs, mate)]):
        ends = pairs[random.choice(np.flatnonzero(mate[pairs[:, 0]] == pairs[:, 1]))]
        is_end = np.zeros(board.cells, bool)
        is_end[ends] = True
        other = np.where(is_end, np.int32(-1), mate)
        maximise(adjacency(board.cells, pairs[~is_end[pairs].all(axis=1)]), other, is_end)
        if other[ends[0]] >= 0:
            return tiles_of(board, other)
        pairs = pairs[~is_end[pairs].any(axis=1)]
        run.spend(_SECONDS_PER_TRY + _SECONDS_PER_EDGE * len(pairs), "the search for a cycle")
    return None


class SecondMatching(Matching):
    name = "alternation"
    summary = "a second matching, by a path or a cycle whose edges are in the first by turns"
    features = Matching.features - {"fault_free"}
    certificates = frozenset()

    def refusal(self, problem: Problem) -> str | None:
        is_maximum = problem.spec.cover in ("all", "most")
        return super().refusal(problem) if is_maximum else "is for maximum matchings"

    def cost(self, problem: Problem, task: Task) -> Cost:
        return Cost(trial=1.0, promise=1.0)

    def solve(self, problem: Problem, run: Run) -> Answer:
        assert isinstance(problem, Rivalry)
        first = problem.first.tiles
        if not (tiles := _with_one_tile_moved(first) or _round_a_cycle(first, run)):
            return Answer("impossible")
        second = Solution(tiles)  # up to symmetry, it may be only an image of the first
        return Answer("solved", second) if problem.is_rival(second) else Answer("unknown")
