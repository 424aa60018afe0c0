"""Kasteleyn's directions for the edges of a plane graph, under which no two matchings cancel.

Edge e has the *darts* 2e, from its first vertex, and 2e + 1, from its second. A drawing is given by
a *bearing* for each dart: any numbers that grow as one goes round the vertex that it leaves.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Floats, Ints, components, starts_of
from pavage.geometry.adjacency import SECONDS_PER_NEIGHBOUR, adjacency, breadth_first
from pavage.jit import BareLoop


def planar_bearings(pairs: Ints) -> Floats | None:
    """Of some drawing without crossings, if there is one."""
    vertices = np.count_nonzero(np.bincount(pairs.ravel()))
    if len(pairs) > 3 * vertices:  # by Euler's formula
        return None
    import networkx

    is_planar, drawing = networkx.check_planarity(networkx.Graph(pairs.tolist()))
    if not is_planar:
        return None
    turns = {
        vertex: {other: turn for turn, other in enumerate(drawing.neighbors_cw_order(vertex))}
        for vertex in drawing
    }
    return np.array([(turns[u][v], turns[v][u]) for u, v in pairs.tolist()], float)


def _faces(pairs: Ints, bearings: Floats) -> Ints:
    """The face beside each dart, numbered from 0."""
    leaves = pairs.ravel()
    round_vertex = np.lexsort([bearings.ravel(), leaves])
    degrees = np.bincount(leaves)
    starts = starts_of(degrees[degrees > 0])
    following = np.arange(1, len(leaves) + 1)
    following[starts[1:] - 1] = starts[:-1]
    face = components(len(leaves), round_vertex ^ 1, round_vertex[following])
    return np.unique(face, return_inverse=True)[1]


def _pass_up(faces: Ints, parent: Ints, is_wrong: Ints) -> int:
    for face in faces:
        is_wrong[parent[face]] ^= is_wrong[face]
    return 0


pass_up = BareLoop(_pass_up)


def reversed_edges(pairs: Ints, bearings: Floats, handles: int = 0) -> Bools | None:
    """Those to turn round, so that an odd number run with each face but one in each component.

    Along a tree of the faces, each is put right by the edge to its parent, which passes the trouble
    on. None if the drawing is not on a sphere with so many handles.
    """
    sides = _faces(pairs, bearings).reshape(-1, 2)
    faces, vertices = int(sides.max(initial=-1)) + 1, np.count_nonzero(np.bincount(pairs.ravel()))
    order, depth = breadth_first(adjacency(faces, sides))
    if vertices - len(pairs) + faces != (2 - 2 * handles) * np.count_nonzero(depth == 0):
        return None
    edge, side = np.nonzero(depth[sides] > depth[sides[:, ::-1]])
    edge_up = np.zeros(faces, np.int64)
    edge_up[sides[edge, side]] = edge
    parent = sides[edge_up].sum(axis=1) - np.arange(faces)
    is_wrong = 1 - np.bincount(sides[:, 0], minlength=faces) % 2
    deepest_first = order[depth[order] > 0][::-1].copy()
    pass_up.for_work(SECONDS_PER_NEIGHBOUR * faces)(deepest_first, parent, is_wrong)
    turned = np.zeros(len(pairs), bool)
    turned[edge_up[deepest_first]] = is_wrong[deepest_first]
    return turned
