"""Where to draw the vertices of a graph. Points are complex numbers here.

Each connected part is laid out in a few ways, and the clearest is kept: by stress majorisation
(Gansner, Koren and North) from a pivot scaling (Brandes and Pich), by Tutte's springs inside a
short cycle, and on a circle. Starts are seeded, so one graph always gets the same picture.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import repeat
from math import sqrt
from typing import Any

import numpy as np

from pavage.arrays import Ints, components, group_by

MOST_REFINED = 1_000  # vertices; a larger graph keeps its rough first layout

_MOST_COMPARED = 100_000  # vertices times edges; a larger part is laid out in just one way
_MOST_SEARCHED = 10**7  # likewise, for the distances between all vertices
_WIDEST = 8  # times the square root of its vertices, to which a part may grow
_PIVOTS, _STARTS, _CYCLES, _ROUNDS = 30, 4, 12, 60
_EDGE, _LONGEST_EDGE = 1.7, 5.0  # on average; edges grow until there is room enough:
_LEAST_GAP, _LEAST_CLEARANCE = 1.15, 0.7  # from a vertex to another, and to another's edge
_TINY = 1e-9

Points = Any
Neighbours = list[list[int]]


def _search(neighbours: Neighbours, start: int, barred: int = -1) -> tuple[list[int], list[int]]:
    """Each vertex's distance and the one before it, without the edge from `start` to `barred`."""
    distance, before, queue = [-1] * len(neighbours), [-1] * len(neighbours), [start]
    distance[start] = 0
    for vertex in queue:
        for near in neighbours[vertex]:
            if distance[near] < 0 and (near != barred or vertex != start):
                distance[near], before[near] = distance[vertex] + 1, vertex
                queue.append(near)
    return distance, before


def _pivot_distances(neighbours: Neighbours) -> Any:
    """From a few vertices that are far from each other."""
    rows = np.array([_search(neighbours, 0)[0]], float)
    while len(rows) < min(_PIVOTS, len(neighbours)):
        rows = np.vstack([rows, _search(neighbours, int(rows.min(axis=0).argmax()))[0]])
    return rows


def _scaled(distances: Any, seed: int) -> Points:
    """The two directions in which the distances vary most."""
    table = distances**2 - (distances**2).mean(axis=0)
    table -= table.mean(axis=1, keepdims=True)
    random, square = np.random.default_rng(seed), table @ table.T
    directions = random.random((len(table), 2))
    for _ in range(_ROUNDS // 3):
        directions = np.linalg.qr(square @ directions)[0]
    points = table.T @ directions
    points /= np.sqrt(np.linalg.norm(points, axis=0)) + _TINY
    points *= distances.max() / np.ptp(points, axis=0).max()
    return (points + random.normal(0, 0.01, points.shape)) @ (1, 1j)  # so that twins can part


def _relaxed(points: Points, distances: Any) -> Points:
    """Moves each vertex to where its distances from the others are most like those in the graph."""
    weights = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    weights /= weights.sum(axis=1, keepdims=True)
    pushes = weights * distances
    for _ in range(_ROUNDS):
        strengths = pushes / (abs(points[:, None] - points) + _TINY)
        wanted = (weights - strengths) @ points + strengths.sum(axis=1) * points
        points = points + 0.9 * (wanted - points)
    return points


def _gaps(points: Points, edges: Ints) -> Points:
    """By vertex and edge: from the edge's nearest point to the vertex. Its own edges are far."""
    start, way = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]] + _TINY
    share = ((points[:, None] - start) / way).real.clip(0, 1)
    gaps = points[:, None] - start - share * way
    gaps[edges.T, np.arange(len(edges))] = 1 / _TINY
    return gaps


def _cleared(points: Points, edges: Ints) -> Points:
    """Moves vertices off the edges that pass close by."""
    room = 0.3 * np.median(abs(points[edges] @ (1, -1)))
    for _ in range(_ROUNDS // 3):
        gaps = _gaps(points, edges)
        pushes = (room - abs(gaps)).clip(0) * gaps / (abs(gaps) + _TINY)
        if not pushes.any():
            break
        points = points + 0.3 * pushes.sum(axis=1) / np.sqrt((pushes != 0).sum(axis=1).clip(1))
    return points


def _crossings(points: Points, edges: Ints) -> int:
    start, way = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]]
    side = ((points[:, None] - start) * way.conj()).imag  # by vertex and edge
    straddles = side[edges[:, 0]] * side[edges[:, 1]] < -_TINY
    return int(np.count_nonzero(straddles & straddles.T)) // 2


def _clarity(points: Points, edges: Ints) -> float:
    """Rounded, so that layouts that are as good as each other keep their order."""
    clearance = abs(_gaps(points, edges)).min() / abs(points[:, None] - points).max()
    return round(float(clearance) / sqrt(1 + _crossings(points, edges)), 6)


def _circle(count: int) -> Points:
    return -1j * np.exp(2j * np.pi * np.arange(count) / count)


def _within_cycles(neighbours: Neighbours, edges: Ints) -> Iterator[Points]:
    """If the graph is that of a polyhedron and the cycle is a face, no edges cross."""
    cycles = {}
    for start, end in edges[:: max(len(edges) // _CYCLES, 1)].tolist():
        cycle, before = [end], _search(neighbours, start, barred=end)[1]
        while before[cycle[-1]] >= 0:
            cycle.append(before[cycle[-1]])
        cycles[len(cycle)] = cycle
    for cycle in (cycle for length, cycle in cycles.items() if length > 2):
        fixed, stiffness = np.zeros(len(neighbours), complex), np.ones(len(edges))
        fixed[cycle] = _circle(len(cycle))
        for _ in range(_ROUNDS // 5):  # long springs are stiffened, so the middle is less crowded
            springs = np.zeros((len(neighbours),) * 2)
            springs[edges.T, edges.T[::-1]] = stiffness
            springs[cycle] = 0
            balance = np.eye(len(springs)) - springs / (springs.sum(axis=1, keepdims=True) + _TINY)
            yield (points := np.linalg.solve(balance, fixed))
            lengths = abs(points[edges] @ (1, -1))
            stiffness *= np.sqrt(lengths / lengths.mean() + 0.01)


def _clearest(neighbours: Neighbours, edges: Ints) -> Points:
    count = len(neighbours)
    if count * len(edges) > _MOST_SEARCHED:  # so it is dense, and nothing would be clearer
        return _circle(count)
    distances = np.array([_search(neighbours, start)[0] for start in range(count)], float)
    first = _relaxed(_scaled(distances, 0), distances)
    if count * len(edges) > _MOST_COMPARED:
        return first
    layouts = [_cleared(first, edges)]
    if _crossings(layouts[0], edges):
        starts = (_scaled(distances, seed) for seed in range(1, _STARTS))
        layouts += [_cleared(_relaxed(start, distances), edges) for start in starts]
        layouts += [_circle(count), *_within_cycles(neighbours, edges)]
    return max(layouts, key=lambda points: _clarity(points, edges))


def _growth(points: Points, edges: Ints) -> float:
    """By how much to enlarge a layout, within reason, so that each vertex has room."""
    count, apart = len(points), abs(points[:, None] - points)
    closest = apart[np.triu_indices(count, 1)].min() + _TINY
    wanted = [1, min(_LEAST_GAP / closest, _WIDEST * sqrt(count) / apart.max())]
    if count * len(edges) <= _MOST_COMPARED:
        clearance = abs(_gaps(points, edges)).min() + _TINY
        wanted.append(min(_LEAST_CLEARANCE / clearance, _LONGEST_EDGE / _EDGE))
    return float(max(wanted))


def _part(count: int, edges: Ints, is_rough: bool) -> Points:
    """A connected graph, at the size at which it is drawn, and level if its edges allow."""
    if count <= 2:
        return _EDGE * np.arange(count, dtype=complex)
    neighbours: Neighbours = [[] for _ in range(count)]
    for one, other in edges.tolist():
        neighbours[one].append(other)
        neighbours[other].append(one)
    points = _scaled(_pivot_distances(neighbours), 0) if is_rough else _clearest(neighbours, edges)
    ways = points[edges] @ (1, -1) + _TINY
    points = points * _EDGE / abs(ways).mean()
    if not is_rough:
        points *= _growth(points, edges)
    for fold in (2, 4, 6):
        if abs(trend := ((ways / abs(ways)) ** fold).mean()) > 0.6:
            return points / np.exp(1j * np.angle(trend) / fold)
    return points


@lru_cache(maxsize=8)  # the jobs of a batch often share their graph
def _layout(count: int, edge_bytes: bytes) -> Any:
    edges = np.frombuffer(edge_bytes, np.int32).reshape(-1, 2)
    firsts, part = np.unique(components(count, *edges.T), return_inverse=True)
    (starts, vertices), place = group_by(part, len(firsts)), np.empty(count, int)
    place[vertices] = np.arange(count) - starts[part[vertices]]
    edge_starts, order = group_by(part[edges[:, 0]], len(firsts))
    edges_of = np.split(place[edges[order]], edge_starts[1:-1])
    parts = list(map(_part, np.diff(starts).tolist(), edges_of, repeat(count > MOST_REFINED)))

    # The parts stand side by side in rows.
    parts = [np.column_stack([points.real, points.imag]) for points in parts]
    sizes = [np.ptp(points, axis=0) + _EDGE for points in parts]
    width, x, top, bottom = 1.4 * np.sqrt(np.prod(sizes, axis=1).sum()), 0.0, 0.0, 0.0
    for points, (wide, high) in zip(parts, sizes, strict=True):
        if x and x + wide > width:
            x, top = 0.0, bottom
        points += (x, top) - points.min(axis=0)
        x, bottom = x + wide, max(bottom, top + high)
    return np.vstack(parts)[np.argsort(vertices)]


def graph_layout(count: int, edges: Ints) -> Any:
    """A row of x, y for each vertex, in units of about the width of one. The least of each is 0."""
    return _layout(count, edges.astype(np.int32).tobytes())
