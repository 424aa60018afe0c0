"""The pairs that every perfect matching must have, as far as dead ends show them."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry.adjacency import SECONDS_PER_NEIGHBOUR, Adjacency, adjacency
from pavage.jit import BareLoop


def _peel(graph: Adjacency, mate: Ints, choices: Ints, waiting: Ints, count: int) -> int:
    """Takes away the first `count` of `waiting` with their mates, and all that this forces."""
    while count:
        count -= 1
        vertex = waiting[count]
        if choices[vertex] == 1:
            partner = mate[vertex]
            choices[vertex] = choices[partner] = 0
            for at in range(graph.starts[partner], graph.starts[partner + 1]):
                other = graph.neighbours[at]
                choices[other] -= 1
                if choices[other] == 1:
                    waiting[count] = other
                    count += 1
    return 0


peel = BareLoop(_peel)


def unforced(pairs: Ints, mate: Ints) -> Bools:
    """The edges that are left once each vertex with one edge has gone, with its mate, and so on.

    `mate` is a matching of every vertex that has an edge.
    """
    choices = np.bincount(pairs.ravel(), minlength=len(mate))
    if len(ends := np.flatnonzero(choices == 1)):
        loop = peel.for_work(SECONDS_PER_NEIGHBOUR * pairs.size)
        loop(adjacency(len(mate), pairs), mate, choices, np.resize(ends, len(mate)), len(ends))
    return np.asarray((choices[pairs] > 0).all(axis=1))
