"""Dominoes on a graph.

The board is one row, with a cell for each vertex. Unrolled, it has a row for each edge, which holds
the edge's two ends. So the tiles are the dominoes that lie along those rows.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from .errors import Unreadable
from .grid import Grid, Shapes, ended
from .pieces import Piece, read_piece
from .saved import Bools, Ints, expect, keyed, listed

PLAIN_DOMINO = {"piece": "domino", "count": "any", "rotate": True, "reflect": True}
_ALONG_AN_EDGE = ((0, 0), (0, 1))

Neighbours = dict[int, set[int]]


def piece_on_edges(entry: Any) -> Piece:
    """A piece is saved as on squares."""
    piece = read_piece(entry, 2)
    turns_freely = entry["rotate"] and entry["reflect"]
    expect(piece.area == 2 and turns_freely, "dominoes that lie either way round, on a graph")
    marks = tuple(sorted(set(piece.marks)))
    return piece._replace(forms=(_ALONG_AN_EDGE,) * len(marks), marks=marks)


def _are_names(vertices: list[Any]) -> bool:
    return set(map(type, vertices)) <= {int, str}


def neighbours_among(grid: Grid, cells: Bools) -> Neighbours:
    """All other cells are left out."""
    found = {cell: set[int]() for cell in np.flatnonzero(cells).tolist()}
    for here, there in grid.contacts("edges"):
        for cell, near in np.column_stack([here, there])[cells[here] & cells[there]].tolist():
            found[cell].add(near)
    return found


def breadth_first(neighbours: Neighbours, starts: Iterable[int]) -> list[int]:
    """Each part of the graph is entered at the first of the `starts` that it has."""
    reached: dict[int, None] = {}
    for start in starts:
        waiting = [start]
        for cell in waiting:
            if cell not in reached:
                reached[cell] = None
                waiting += sorted(neighbours[cell])
    return list(reached)


class GraphGrid(Grid):
    kind = "graph"

    def __init__(self, graph: Any, shapes: Shapes, marks: tuple[str, ...]) -> None:
        self.vertices = listed(keyed(graph, ("vertices", "edges"))["vertices"])
        expect(self.vertices and _are_names(self.vertices), "whole numbers or words as vertices")
        self._cell_of = {vertex: cell for cell, vertex in enumerate(self.vertices)}
        expect(len(self._cell_of) == len(self.vertices), "each vertex once")
        expect(all(len(listed(edge)) == 2 for edge in listed(graph["edges"])), "edges of two ends")
        self.edges = self.cells_of([end for edge in graph["edges"] for end in edge]).reshape(-1, 2)
        low, high = np.sort(self.edges).astype(np.int64).T
        expect((low < high).all(), "no edge from a vertex to itself")
        expect(np.diff(np.sort(low * len(self.vertices) + high)).all(), "each edge once")
        super().__init__((1, len(self.vertices)), "plane", shapes, marks, self.edges.shape)
        self.cell_at = ended(self.edges)

    def places(self, points: Any) -> Ints:
        raise Unreadable("expected no coordinates on a graph")

    def cells_of(self, points: Any) -> Ints:
        known = _are_names(listed(points)) and self._cell_of.keys() >= set(points)
        expect(known, "vertices of the graph")
        return np.array([self._cell_of[vertex] for vertex in points], np.intp)

    def point(self, cell: Any) -> Any:
        return self.vertices[cell]

    def contacts(self, by: str) -> Iterator[tuple[Ints, Ints]]:
        expect(by == "edges", "contact along edges, since a graph has no corners")
        first, second = self.edges.T
        yield from ((first, second), (second, first))

    def cells_in_turn(self) -> Ints:
        """Breadth first, from the vertex that a first such search reaches last."""
        neighbours = neighbours_among(self, np.ones(self.cells, bool))
        trial = breadth_first(neighbours, neighbours)
        return np.array(breadth_first(neighbours, reversed(trial)))
