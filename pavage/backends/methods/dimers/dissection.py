"""Nested dissection (George): a few vertices, a *separator*, part a graph, and so on in each side.

Elimination that takes each separator after its sides fills in few entries of a sparse matrix.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.adjacency import SECONDS_PER_NEIGHBOUR, UNREACHED, Adjacency, spread
from pavage.jit import BareLoop, helper

_LEAF = 24  # vertices; a side as small as this is not parted again


@helper
def _forget(depth: Ints, queue: Ints, size: int) -> None:
    for at in range(size):
        depth[queue[at]] = UNREACHED


@helper
def _best_level(depth: Ints, queue: Ints, size: int) -> tuple[int, int]:
    """The run of `queue` at one depth that parts the most pairs of vertices for its length."""
    best, best_score, start = (0, size), 0.0, 0
    for end in range(1, size + 1):
        if end == size or depth[queue[end]] != depth[queue[start]]:
            score = (start + 1) * (size - end + 1) / (end - start)
            if score > best_score:
                best, best_score = (start, end), score
            start = end
    return best


def _dissect(graph: Adjacency, separator: Ints, depth: Ints, queue: Ints) -> int:
    """A vertex that is in a separator keeps its depth, and so stops later searches."""
    separators = 0
    for seed in range(len(separator)):
        while depth[seed] == UNREACHED:
            size = spread(graph, seed, depth, queue)
            _forget(depth, queue, size)
            spread(graph, queue[size - 1], depth, queue)  # from the far end, levels are short
            start, end = _best_level(depth, queue, size) if size > _LEAF else (0, size)
            _forget(depth, queue, size)
            for at in range(start, end):
                separator[queue[at]], depth[queue[at]] = separators, 0
            separators += 1
    return separators


dissect = BareLoop(_dissect)


def separators_of(graph: Adjacency) -> Ints:
    """The number of each vertex's separator, which is lower than those within its sides."""
    separator, depth, queue = np.full((3, graph.vertices), UNREACHED, np.int32)
    searches = 2 * graph.vertices.bit_length()
    loop = dissect.for_work(SECONDS_PER_NEIGHBOUR * searches * len(graph.neighbours))
    loop(graph, separator, depth, queue)
    return np.asarray(separator)


def in_mated_order(pairs: Ints, mate: Ints, separator: Ints) -> tuple[Ints, Ints]:
    """The vertices of these edges as elimination takes them, and the edges by their places there.

    Mates come together, with the lower-numbered of their separators.
    """
    present, ends = np.unique(pairs, return_inverse=True)
    partners = mate[present]
    outer = np.minimum(separator[present], separator[partners])
    order = np.lexsort([np.minimum(present, partners), -outer])
    return present[order], np.argsort(order)[ends].reshape(-1, 2)
