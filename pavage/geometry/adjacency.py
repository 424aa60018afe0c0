"""A graph as arrays of neighbours, and the search that goes through it breadth first."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints, group_by
from pavage.jit import BareLoop, helper

UNREACHED = -1  # in place of a depth
SECONDS_PER_NEIGHBOUR = 3e-7  # for a plain Python loop to look at one


class Adjacency(NamedTuple):
    """Vertex v has the `neighbours[starts[v]:starts[v + 1]]`, among which -1 is a gap."""

    starts: Ints
    neighbours: Ints

    @property
    def vertices(self) -> int:
        return len(self.starts) - 1


def adjacency(vertices: int, pairs: Ints) -> Adjacency:
    """Of the graph with a row of `pairs` for each edge. It has no gaps."""
    starts, order = group_by(pairs.ravel(), vertices)
    return Adjacency(starts, pairs[:, ::-1].ravel()[order].astype(np.int32))


@helper
def spread(graph: Adjacency, root: int, depth: Ints, queue: Ints) -> int:
    """Lists in `queue`, nearest first, all that `root` reaches through UNREACHED vertices.

    They get their distances in `depth`. Returns how many they are.
    """
    depth[root], queue[0] = 0, root
    head, tail = 0, 1
    while head < tail:
        vertex = queue[head]
        head += 1
        for at in range(graph.starts[vertex], graph.starts[vertex + 1]):
            other = graph.neighbours[at]
            if other >= 0 and depth[other] == UNREACHED:
                depth[other], queue[tail] = depth[vertex] + 1, other
                tail += 1
    return tail


def _search(graph: Adjacency, depth: Ints, order: Ints) -> int:
    done = 0
    for root in range(len(depth)):
        if depth[root] == UNREACHED:
            done += spread(graph, root, depth, order[done:])
    return done


search = BareLoop(_search)


def breadth_first(graph: Adjacency) -> tuple[Ints, Ints]:
    """The vertices in order, and each one's distance from the first of its component."""
    order, depth = np.full((2, graph.vertices), UNREACHED, np.int32)
    search.for_work(SECONDS_PER_NEIGHBOUR * len(graph.neighbours))(graph, depth, order)
    return order, depth
