"""`graph`: a board whose cells are vertices, and whose dominoes are edges."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from itertools import chain
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, under
from pavage.spec.frames import GraphFrame
from pavage.spec.keys import Key
from pavage.spec.schema import TEXT, VERTEX, any_of, keys_of, list_of
from pavage.spec.source import Source
from pavage.spec.values import is_list, is_networkx, listed, mapping, shown

if TYPE_CHECKING:
    from pavage.spec.spec import Spec

MAX_VERTICES = 2_000_000
MAX_EDGES = 5_000_000
_SPARE_LINES = 1_000  # in a file, for a heading and comments

Vertex = int | str

_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,14}")  # which every reader of JSON holds exactly
_EDGES = list_of(list_of(VERTEX, minItems=2, maxItems=2))


def read_vertex(typed: Any) -> Vertex:
    """Files give every scalar as text, so `7` and "7" are one vertex.

    A tuple, such as a node of NetworkX's grids, goes by its text, `(0, 1)`.
    """
    if isinstance(typed, tuple | list) and typed:
        return str(_as_tuple(typed))
    if isinstance(typed, bool) or not isinstance(typed, str | Integral) or not str(typed).strip():
        raise BadInput(f"{shown(typed)} is not a vertex; name it by a whole number or a word")
    text = str(typed).strip()
    return int(text) if _NUMBER.fullmatch(text) else text


def _as_tuple(typed: Any) -> Any:
    return tuple(map(_as_tuple, typed)) if isinstance(typed, tuple | list) else read_vertex(typed)


class Graph(NamedTuple):
    vertices: tuple[Vertex, ...]
    indices: dict[Vertex, int]  # of each vertex, in `vertices`
    edges: Ints  # a row for each: the indices of its ends

    def vertex(self, typed: Any) -> Vertex:
        if (vertex := read_vertex(typed)) not in self.indices:
            raise BadInput(f"the graph has no vertex {shown(vertex)}")
        return vertex


def _networkx_keys(graph: Any) -> dict[str, Any]:
    if graph.is_directed() and not all(graph.has_edge(v, u) for u, v in graph.edges()):
        raise BadInput("the graph is directed, and a domino is not; use its `to_undirected()`")
    return {"vertices": list(graph.nodes), "edges": list(graph.edges())}


def read_graph(typed: Any, source: Source) -> Graph:
    """From `{edges, vertices}`, the name of a file of edges, or a NetworkX graph."""
    if is_networkx(typed):
        typed = _networkx_keys(typed)
    if isinstance(typed, str | os.PathLike):
        return _graph([], _ends_in_text(typed, source))
    keys = mapping(typed, ("edges", "vertices"))
    with under("edges"):
        edges = keys.get("edges")
        is_text = isinstance(edges, str | os.PathLike)
        ends = _ends_in_text(edges, source) if is_text else _listed_ends(edges)
    return _graph(_as_list(keys.get("vertices")), ends)


def _as_list(typed: Any) -> list[Any]:
    """Python's users may pass any iterable, such as a graph's `nodes`."""
    if isinstance(typed, np.ndarray):
        return listed(typed.tolist())
    is_many = isinstance(typed, Iterable) and not isinstance(typed, str | dict)
    return list(typed) if is_many else listed(typed)


def _ends_in_text(typed: Any, source: Source) -> list[str]:
    """From a file beside the spec's, or from such lines in the spec itself."""
    from pavage.spec.edge_lists import read_edge_list
    from pavage.spec.files import read_text

    if "\n" in (name := os.fspath(typed)):
        return read_edge_list(Source("<edges>", name))
    if not os.path.dirname(path := source.path_to(name)):
        path = os.path.join(os.curdir, path)  # so that `-` is never standard input
    if not os.path.isfile(path):
        raise BadInput(f"there is no file {path}; name one, or write {{edges: [[1, 2], ...]}}")
    file = read_text(path)
    if file.text.count("\n") > MAX_EDGES + _SPARE_LINES:  # far quicker than reading them
        raise BadInput(f"too many lines; the limit is {MAX_EDGES:,} edges", where=file.name)
    return read_edge_list(file)


def _listed_ends(typed: Any) -> list[Any]:
    """The two ends of each edge in turn."""
    edges = _as_list(typed)
    if not (set(map(type, edges)) <= {list, tuple} and set(map(len, edges)) <= {2}):
        for number, edge in enumerate(edges):
            if not is_list(edge) or len(edge) != 2:
                cause = f"{shown(edge)} is not an edge; write its two ends, as in [1, 2]"
                raise BadInput(cause, (number,))
    return list(chain.from_iterable(edges))


def _graph(listed_vertices: list[Any], ends: list[Any]) -> Graph:
    """If vertices are listed, the edges may have no others."""
    if len(ends) > 2 * MAX_EDGES:
        raise BadInput(f"too many edges; the limit is {MAX_EDGES:,}")
    indices: dict[Vertex, int] = {}
    with under("vertices"):
        for vertex in map(read_vertex, listed_vertices):
            if vertex in indices:
                raise BadInput(f"{shown(vertex)} is listed twice; keep one")
            indices[vertex] = len(indices)
    with under("edges"):
        edges = _numbered(ends, indices, is_closed=bool(indices))
    if not indices:
        raise BadInput("the graph is empty; list its edges, as in {edges: [[1, 2], [2, 3]]}")
    if len(indices) > MAX_VERTICES:
        raise BadInput(f"too many vertices; the limit is {MAX_VERTICES:,}")
    vertices = tuple(indices)
    with under("edges"):
        for number in np.flatnonzero(edges[:, 0] == edges[:, 1])[:1].tolist():
            loop = shown([vertices[edges[number, 0]]] * 2)
            raise BadInput(f"{loop} is a loop; an edge joins two different vertices", (number,))
        return Graph(vertices, indices, _each_once(edges, vertices))


def _numbered(ends: list[Any], indices: dict[Vertex, int], is_closed: bool) -> Ints:
    """New vertices join `indices`, unless that is closed. Each spelling is read only once."""
    if not set(map(type, ends)) <= {int, str}:  # as keys, True and 1.0 would pass for 1
        ends = list(map(read_vertex, ends))
    index_of = dict.fromkeys(ends, 0)
    for typed in index_of:
        vertex = read_vertex(typed)
        if is_closed and vertex not in indices:
            cause = f"the vertex {shown(vertex)} is not among `vertices`"
            raise BadInput(cause, (ends.index(typed) // 2,))
        index_of[typed] = indices.setdefault(vertex, len(indices))
    return np.fromiter(map(index_of.__getitem__, ends), np.int32, len(ends)).reshape(-1, 2)


def _each_once(edges: Ints, vertices: tuple[Vertex, ...]) -> Ints:
    """Lists of neighbours have every edge both ways. Other repeats may be meant as double edges."""
    keys = edges.min(axis=1).astype(np.int64) * len(vertices) + edges.max(axis=1)
    _, firsts, times = np.unique(keys, return_index=True, return_counts=True)
    if len(firsts) == len(edges):
        return edges
    ascends = edges[:, 0] < edges[:, 1]
    if (times == 2).all() and np.array_equal(np.sort(keys[ascends]), np.sort(keys[~ascends])):
        return edges[np.sort(firsts)]
    repeated = [vertices[end] for end in edges[firsts[times.argmax()]]]
    raise BadInput(f"the edge {shown(repeated)} is listed twice; keep one")


class GraphKey(Key[Graph]):
    key = "graph"
    meaning = "A graph in place of a shape: its cells are the vertices, and a domino is an edge."
    schema = any_of(TEXT, keys_of({"edges": any_of(_EDGES, TEXT), "vertices": list_of(VERTEX)}))
    rank = 1
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> None:
        if typed is not None:
            spec.graph = read_graph(typed, spec.source)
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
