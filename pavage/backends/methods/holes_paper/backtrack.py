"""The branch and bound of "Dominos sur grilles trouées", section 3.5.3.

Level i of the state tree gives white cell i one of its black neighbours.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints, components, group_by
from pavage.backends.base import Answer, Backend, Problem, Run
from pavage.backends.methods.holes_paper.slices import (
    DEPTH,
    EXHAUSTED,
    FOUND,
    NODES,
    PAUSED,
    Slices,
)
from pavage.geometry import Board, Solution
from pavage.jit import Loop, helper
from pavage.spec.values import choice


@helper
def _hopeless(cell: int, starts: Ints, beside: Ints, covered: Bools, degree: Ints) -> bool:
    """Whether an open cell has no open neighbour, or shares its only one with another such cell.

    The second is an L or T terminal (lemma 3.5.2.1).
    """
    if covered[cell] or degree[cell] > 1:
        return False
    for hub in beside[starts[cell] : starts[cell + 1]]:
        if not covered[hub]:
            for other in beside[starts[hub] : starts[hub + 1]]:
                if other != cell and not covered[other] and degree[other] == 1:
                    return True
    return bool(degree[cell] == 0)


@helper
def _cover(cell: int, on: bool, starts: Ints, beside: Ints, covered: Bools, degree: Ints) -> None:
    covered[cell] = on
    for at in range(starts[cell], starts[cell + 1]):
        degree[beside[at]] += -1 if on else 1


@Loop
def _search(
    steps: int,
    progress: Ints,
    whites: Ints,
    chosen: Ints,
    starts: Ints,
    beside: Ints,
    covered: Bools,
    degree: Ints,
    prune: bool,
) -> int:
    """`chosen[i]` is the place in `beside` of the neighbour that white cell i has, or -1."""
    for _ in range(steps):
        depth = progress[DEPTH]
        if depth == len(whites):
            return FOUND
        if depth < 0:
            return EXHAUSTED
        white, at = whites[depth], chosen[depth]
        if at >= 0:
            _cover(white, False, starts, beside, covered, degree)
            _cover(beside[at], False, starts, beside, covered, degree)
        at = max(at + 1, starts[white])
        while at < starts[white + 1] and covered[beside[at]]:
            at += 1
        if at == starts[white + 1]:
            chosen[depth] = -1
            progress[DEPTH] -= 1
            continue
        chosen[depth] = at
        progress[NODES] += 1
        _cover(white, True, starts, beside, covered, degree)
        _cover(beside[at], True, starts, beside, covered, degree)
        hopeless = False
        if prune:
            for cell in (white, beside[at]):
                for near in beside[starts[cell] : starts[cell + 1]]:
                    hopeless = hopeless or _hopeless(near, starts, beside, covered, degree)
        if not hopeless:
            progress[DEPTH] += 1
    return PAUSED


def _fails_the_criteria(board: Board, pairs: Ints) -> bool:
    """Whether some region has more of one colour (section 3.2), or a terminal is there already."""
    region = components(board.cells, pairs[:, 0], pairs[:, 1])
    ends = np.bincount(pairs.ravel(), minlength=board.cells)[pairs] == 1
    hubs = pairs[:, ::-1][ends]
    return bool(
        np.bincount(region, board.colour * board.free).any() or np.any(np.bincount(hubs) > 1)
    )


class Backtrack(Backend):
    name = "backtrack"
    summary = "branch and bound over the white cells; `backtrack:bare` does not prune"
    features = frozenset({"holes", "box", "given", "forbid"})

    def __init__(self, prune: bool = True) -> None:
        self.prune = prune

    def variant(self, argument: str) -> Backend:
        backend = Backtrack(choice(argument, {"bare": False}, "variant of backtrack"))
        backend.name = "backtrack:bare"
        return backend

    def variants(self) -> list[str]:
        return ["bare"]

    def load(self) -> None:
        ints = np.zeros(0, np.int64)
        Slices(_search, ints, ints, ints, ints, ints.astype(bool), ints, True).load()

    def solve(self, problem: Problem, run: Run) -> Answer:
        board = problem.board
        with problem.encoding():
            tiles = board.placements
            if run.shuffle:
                tiles = tiles[np.random.default_rng(run.seed or 0).permutation(len(tiles))]
            starts, ends = group_by(tiles.cells.ravel(), board.cells)
            beside = tiles.cells.ravel()[ends ^ 1].astype(np.int64)
            whites, degree = np.flatnonzero(board.free & (board.colour > 0)), np.diff(starts)
        problem.size = {"variables": len(tiles), "constraints": board.spec.area}
        # Even the bare tree needs as many black cells as white, for a full chain to be a tiling.
        is_balanced = 2 * len(whites) == board.spec.area
        if not is_balanced or (self.prune and _fails_the_criteria(board, tiles.cells)):
            return Answer("impossible", counters={"nodes": 0})
        if self.prune:
            whites = whites[np.argsort(degree[whites], kind="stable")]
        chosen = np.full(len(whites), -1)
        search = Slices(_search, whites, chosen, starts, beside, ~board.free, degree, self.prune)
        for _ in search.solutions(run):
            laid = tiles[ends[chosen] // 2]
            solution = Solution(laid[np.argsort(laid.keys)])
            return Answer("solved", solution, counters={"nodes": search.nodes})
        return Answer(
            "impossible" if search.exhausted else "unknown", counters={"nodes": search.nodes}
        )
