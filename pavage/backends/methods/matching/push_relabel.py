"""Maximum matching between two colours of cells, by push-relabel.

An exposed dark cell takes the light neighbour that is nearest to an exposed light one, and the
dark cell that it displaces goes on. All of them travel at once, which on large boards is several
times faster than finding paths in turn.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.adjacency import Adjacency
from pavage.jit import Loop, helper

_FAR = 2**30


@helper
def _measure(
    graph: Adjacency, colour: Ints, mate: Ints, targets: Ints, distance: Ints, queue: Ints
) -> None:
    """For each light cell, the fewest displacements that lead to an exposed one."""
    distance[:] = _FAR
    head = tail = 0
    for cell in targets:
        if mate[cell] < 0:
            distance[cell], queue[tail] = 0, cell
            tail += 1
    while head < tail:
        cell = queue[head]
        head += 1
        for side in range(graph.starts[cell], graph.starts[cell + 1]):
            dark = graph.neighbours[side]
            light = mate[dark] if dark >= 0 and colour[dark] > 0 else -1
            if light >= 0 and distance[light] == _FAR and colour[light] < 0:
                distance[light], queue[tail] = distance[cell] + 1, light
                tail += 1


def _push_relabel(graph: Adjacency, colour: Ints, mate: Ints, exposed: Ints) -> None:
    """Grows `mate` over the links that join two colours. Dark cells are never near."""
    count = len(mate)
    distance, queue = np.empty(count, np.int32), np.empty(count, np.int32)
    active, targets = exposed[colour[exposed] > 0], exposed[colour[exposed] < 0]
    moving, budget = len(active), 0
    while moving:
        if budget <= 0:
            _measure(graph, colour, mate, targets, distance, queue)
            budget = count // 4 + 1
        budget -= moving
        still = 0
        for index in range(moving):
            cell, best, nearest, second = active[index], -1, _FAR, _FAR
            for side in range(graph.starts[cell], graph.starts[cell + 1]):
                other = graph.neighbours[side]
                if other >= 0 and distance[other] < nearest:
                    best, nearest, second = other, distance[other], nearest
                elif other >= 0 and distance[other] < second:
                    second = distance[other]
            if best >= 0:
                displaced, distance[best] = mate[best], min(second + 1, _FAR)
                mate[cell], mate[best] = best, cell
                if displaced >= 0:
                    mate[displaced], active[still] = -1, displaced
                    still += 1
        moving = still


push_relabel = Loop(_push_relabel)
