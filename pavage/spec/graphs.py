"""`graph`: a board whose cells are vertices, and whose dominoes are edges."""

from __future__ import annotations

import re
from collections.abc import Mapping
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, under
from pavage.spec.frames import GraphFrame
from pavage.spec.keys import Key
from pavage.spec.schema import VERTEX, keys_of, list_of
from pavage.spec.values import is_list, listed, mapping, shown

if TYPE_CHECKING:
    from pavage.spec.spec import Spec

MAX_VERTICES = 2_000_000
MAX_EDGES = 5_000_000

Vertex = int | str

_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # which every reader of JSON holds exactly


def read_vertex(typed: Any) -> Vertex:
    """Files give every scalar as text, so `7` and "7" are one vertex."""
    if isinstance(typed, bool) or not isinstance(typed, str | Integral) or not str(typed).strip():
        raise BadInput(f"{shown(typed)} is not a vertex; name it by a number or a word")
    text = str(typed).strip()
    return int(text) if _NUMBER.fullmatch(text) else text


class Graph(NamedTuple):
    vertices: tuple[Vertex, ...]
    indices: dict[Vertex, int]  # of each vertex, in `vertices`
    edges: Ints  # a row for each: the indices of its ends

    def vertex(self, typed: Any) -> Vertex:
        if (vertex := read_vertex(typed)) not in self.indices:
            raise BadInput(f"the graph has no vertex {shown(vertex)}")
        return vertex


def read_graph(typed: Any) -> Graph:
    keys = mapping(typed, ("edges", "vertices"))
    indices: dict[Vertex, int] = {}
    with under("vertices"):
        for vertex in map(read_vertex, listed(keys.get("vertices"))):
            if vertex in indices:
                raise BadInput(f"{shown(vertex)} is listed twice; keep one")
            indices[vertex] = len(indices)
    with under("edges"):
        edges = _read_edges(listed(keys.get("edges")), indices, is_closed=bool(indices))
    if not indices:
        raise BadInput("the graph is empty; list its edges, as in {edges: [[1, 2], [2, 3]]}")
    if len(indices) > MAX_VERTICES:
        raise BadInput(f"too many vertices; the limit is {MAX_VERTICES:,}")
    vertices = tuple(indices)
    with under("edges"):
        return Graph(vertices, indices, _each_once(edges, vertices))


def _read_edges(typed: list[Any], indices: dict[Vertex, int], is_closed: bool) -> Ints:
    """New vertices join `indices`, unless that is closed."""
    if len(typed) > MAX_EDGES:
        raise BadInput(f"too many edges; the limit is {MAX_EDGES:,}")
    ends = []
    for number, edge in enumerate(typed):
        with under(number):
            if isinstance(edge, Mapping) or not is_list(edge) or len(edge) != 2:
                raise BadInput(f"{shown(edge)} is not an edge; write its two ends, as in [1, 2]")
            for vertex in map(read_vertex, edge):
                if is_closed and vertex not in indices:
                    raise BadInput(f"the vertex {shown(vertex)} is not among `vertices`")
                ends.append(indices.setdefault(vertex, len(indices)))
            if ends[-1] == ends[-2]:
                raise BadInput(f"{shown(list(edge))} is a loop; an edge has two different ends")
    return np.array(ends, np.int32).reshape(-1, 2)


def _each_once(edges: Ints, vertices: tuple[Vertex, ...]) -> Ints:
    """Lists of neighbours have every edge both ways. Other repeats may be meant as double edges."""
    keys = edges.min(axis=1).astype(np.int64) * len(vertices) + edges.max(axis=1)
    _, firsts, times = np.unique(keys, return_index=True, return_counts=True)
    if len(firsts) == len(edges):
        return edges
    ascending = np.unique(keys[edges[:, 0] < edges[:, 1]])
    descending = np.unique(keys[edges[:, 0] > edges[:, 1]])
    if (times == 2).all() and len(ascending) == len(descending) == len(firsts):
        return edges[np.sort(firsts)]
    repeated = [vertices[end] for end in edges[firsts[times.argmax()]]]
    raise BadInput(f"the edge {shown(repeated)} is listed twice; keep one")


class GraphKey(Key[Graph]):
    key = "graph"
    meaning = "A graph in place of a shape: its cells are the vertices, and a domino is an edge."
    schema = keys_of(
        {"edges": list_of(list_of(VERTEX, minItems=2, maxItems=2)), "vertices": list_of(VERTEX)}
    )
    rank = 1
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> None:
        if typed is not None:
            spec.graph = read_graph(typed)
            spec.frame = GraphFrame(spec.graph)
            spec.outline, spec.shape = np.ones(spec.frame.size, bool), None

    def read(self, typed: Any, spec: Spec) -> Graph | None:
        return spec.graph

    def written(self, spec: Spec) -> Any:
        graph = spec.graph
        return graph and {
            "vertices": list(graph.vertices),
            "edges": spec.frame.written(graph.edges),
        }
