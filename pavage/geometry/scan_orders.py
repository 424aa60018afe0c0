"""Orders in which a scan may take the free cells.

Its *frontier* is the cells ahead that the tiles so far may cover. It should be short.
"""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import pairwise, permutations

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.board import Board

MOST_GREEDY_EDGES = 20_000  # the greedy order is found in plain Python


def _straight_orders(board: Board) -> list[Ints]:
    """Line after line, in each direction that may be the best."""
    spec, orders = board.spec, []
    at = np.argwhere(spec.free).T
    for axes in permutations(range(len(board.size))):
        lead, rest = at[axes[0]], [at[axis] for axis in reversed(axes[1:])]
        orders.append(np.lexsort([*rest, lead]))
        if spec.surface.mirrors(axes[0]):  # from both ends, which the twist joins
            inward = np.minimum(lead, board.size[axes[0]] - 1 - lead)
            orders.append(np.lexsort([*rest, lead, inward]))
    is_slanting = 3 * spec.area < 2 * board.cells  # a diamond, or a band
    if spec.lattice or is_slanting:  # a lattice's third axis runs diagonally through the array
        down = at[0] * (spec.lattice.kinds if spec.lattice else 1)
        orders += [np.lexsort([*at[::-1], down + way * at[1]]) for way in (1, -1)]
    return orders


def _greedy_order(neighbours: list[list[int]], roots: list[int]) -> list[int]:
    """Next is the cell of the frontier that adds the fewest to it, and of those the oldest."""
    unmet = [len(others) for others in neighbours]  # of each cell's neighbours
    met_at: dict[int, int] = {}
    frontier: list[tuple[int, int, int]] = []
    taken: dict[int, None] = {}

    def meet(cells: list[int]) -> None:
        for cell in (cell for cell in cells if cell not in met_at):
            met_at[cell] = len(met_at)
            heappush(frontier, (unmet[cell], met_at[cell], cell))
            for other in neighbours[cell]:
                unmet[other] -= 1
                if other in met_at:
                    heappush(frontier, (unmet[other], met_at[other], other))

    for root in roots:
        meet([root])
        while frontier:
            if (cell := heappop(frontier)[2]) not in taken:
                taken[cell] = None
                meet(neighbours[cell])
    return list(taken)


def _spreading_orders(board: Board) -> list[Ints]:
    """From neighbour to neighbour, which needs no coordinates."""
    from pavage.geometry.adjacency import adjacency, breadth_first

    pairs = (np.cumsum(board.free) - 1)[board.adjacent]
    graph = adjacency(board.spec.area, pairs)
    far_first = breadth_first(graph)[0][::-1]
    renumbered = adjacency(graph.vertices, np.argsort(far_first)[pairs])
    orders = [far_first[breadth_first(renumbered)[0]]]
    if len(pairs) <= MOST_GREEDY_EDGES:
        neighbours = [graph.neighbours[a:b].tolist() for a, b in pairwise(graph.starts.tolist())]
        for roots in (orders[0], orders[0][::-1]):
            orders.append(np.array(_greedy_order(neighbours, roots.tolist()), np.int64))
    return orders


def scan_orders(board: Board) -> list[Ints]:
    """Those worth comparing. A free cell goes by its number among the free cells."""
    if not board.spec.graph:
        return _straight_orders(board)
    spreading = board.remembered("spreading orders", lambda: _spreading_orders(board))
    return [np.arange(board.spec.area), *spreading]


def work_of(frontier: Ints) -> float:
    """The logarithm of a guess at the states of all steps, from the frontier after each."""
    return float(np.logaddexp.reduce(frontier / 2))


def narrowest_scan(board: Board) -> tuple[Ints, int]:
    """The free cells in the best order for the placements, and the longest frontier."""
    free, cells = np.flatnonzero(board.free), board.placements.cells

    def frontier(order: Ints) -> Ints:
        step = np.full(board.cells + 1, len(free))
        step[free[order]] = np.arange(len(free))
        np.minimum.at(step, cells, step[cells].min(axis=1, keepdims=True))
        return np.cumsum(np.bincount(step[free], minlength=len(free)) - 1)

    order = min(scan_orders(board), key=lambda order: work_of(frontier(order)))
    return free[order], int(frontier(order).max(initial=0))
