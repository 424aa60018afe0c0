"""Edmonds' maximum matching, growing a tree from every exposed cell at once.

Two trees that meet give an augmenting path; they then rest until the next phase, while the others
grow on. On a bipartite board no blossom ever forms, and this is a search from both colours.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.methods.matching.push_relabel import push_relabel
from pavage.geometry.adjacency import Adjacency
from pavage.jit import Loop, helper

# After the last phase, EVEN cells are those that some maximum matching leaves empty, and ODD
# cells are their other neighbours (the Gallai-Edmonds decomposition).
UNSEEN, EVEN, ODD = 0, 1, 2

_FEW = 8  # exposed cells, for which single paths are quick enough
_SECONDS_PER_NEIGHBOUR = 1e-6  # in plain Python, each time that the exposed cells are halved


@helper
def _base_of(base: Ints, cell: int) -> int:
    """The base of the outermost blossom that holds a cell. Bases are stored as -1."""
    top = cell
    while base[top] >= 0:
        top = base[top]
    while cell != top:
        base[cell], cell = top, base[cell]
    return top


@helper
def _flip_to_root(mate: Ints, parent: Ints, cell: int, partner: int) -> None:
    while True:
        old, mate[cell] = mate[cell], partner
        if old < 0:
            return
        mate[old] = parent[old]
        cell, partner = parent[old], old


@helper
def _meeting_base(
    mate: Ints, parent: Ints, base: Ints, seen: Ints, stamp: int, a: int, b: int
) -> int:
    """Where the paths from two cells of one tree to its root join."""
    while True:
        if a >= 0:
            a = _base_of(base, a)
            if seen[a] == stamp:
                return a
            seen[a] = stamp
            a = parent[mate[a]] if mate[a] >= 0 else -1
        a, b = b, a


def _grow_matching(graph: Adjacency, mate: Ints, exposed: Ints) -> Ints:
    """Makes `mate` a maximum matching, and returns the cells' labels."""
    count = len(mate)
    label, tree = np.zeros(count, np.int8), np.empty(count, np.int32)
    parent, base = np.empty(count, np.int32), np.empty(count, np.int32)
    queue, seen, stamp = np.empty(count, np.int32), np.zeros(count, np.int64), 0
    while True:
        head, tail, grew = 0, 0, False
        for root in exposed:
            label[root], tree[root], base[root], queue[tail] = EVEN, root, -1, root
            tail += 1
        while head < tail:
            cell = queue[head]
            head += 1
            root = tree[cell]
            if mate[root] >= 0:
                continue
            for side in range(graph.starts[cell], graph.starts[cell + 1]):
                other = graph.neighbours[side]
                if other < 0 or label[other] == ODD:
                    continue
                if label[other] == UNSEEN:
                    beyond = mate[other]
                    label[other], tree[other], base[other], parent[other] = ODD, root, -1, cell
                    label[beyond], tree[beyond], base[beyond], queue[tail] = EVEN, root, -1, beyond
                    tail += 1
                elif tree[other] != root:
                    if mate[tree[other]] < 0:
                        _flip_to_root(mate, parent, cell, other)
                        _flip_to_root(mate, parent, other, cell)
                        grew = True
                        break
                elif _base_of(base, cell) != _base_of(base, other):
                    stamp += 1
                    top = _meeting_base(mate, parent, base, seen, stamp, cell, other)
                    for at, across in ((cell, other), (other, cell)):
                        while _base_of(base, at) != top:
                            parent[at], across = across, mate[at]
                            if label[across] == ODD:
                                label[across], queue[tail] = EVEN, across
                                tail += 1
                            for member in (at, across):
                                if base[member] < 0:
                                    base[member] = top
                            at = parent[across]
        if not grew:
            return label
        label[:] = UNSEEN
        exposed = exposed[mate[exposed] < 0]


grow_matching = Loop(_grow_matching)


def maximise(graph: Adjacency, mate: Ints, free: Bools, colour: Ints | None = None) -> Ints:
    """Makes `mate` a maximum matching of the free cells, and returns the cells' labels.

    If most edges join a `colour` of 1 to one of -1, blossoms only finish what those cannot.
    """
    exposed = np.flatnonzero(free & (mate < 0)).astype(np.int32)
    seconds = _SECONDS_PER_NEIGHBOUR * len(graph.neighbours) * len(exposed).bit_length()
    if colour is not None and len(exposed) > _FEW:
        push_relabel.for_work(seconds)(graph, colour, mate, exposed)
        exposed = np.flatnonzero(free & (mate < 0)).astype(np.int32)
    if not len(exposed):
        return np.zeros(len(mate), np.int8)
    return grow_matching.for_work(seconds)(graph, mate, exposed)
