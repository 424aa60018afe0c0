"""The motions of a graph: the permutations of its free vertices that keep the edges among them.

The search colours the vertices, so that no automorphism changes a colour. It then gives one vertex
after another a colour of its own, and finds where each can go while the earlier ones stay put. The
numbers of those places multiply to the order of the group, which is so known before it is listed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from math import prod

import numpy as np

from pavage.arrays import Ints, places_in
from pavage.errors import BadInput, Unsupported
from pavage.geometry.board import Board
from pavage.geometry.motions import Motion, Motions
from pavage.kernel.motion_names import cycles_name
from pavage.spec.frames import Cell
from pavage.spec.graphs import Graph

MAX_AUTOMORPHISMS = 50_000
MAX_IMAGES = 20_000_000  # of a vertex or an edge, under all the automorphisms together
_MOST_WORK = 150_000_000  # vertices and edges that the search looks at: some seconds
_WORK_OF_A_ROUND = 1_000  # that any round of colouring costs, however small the graph
# Each level of the search has a colouring. More than these have too many symmetries, or else so
# many vertices that are alike and yet cannot be swapped that finding this out takes too long.
_MOST_LEVELS = 200
_TOO_LONG = "the search for this graph's symmetries would take too long"

Cycles = tuple[tuple[Cell, ...], ...]


class Automorphisms(Motions):
    """Only the identity is listed until `search` is called, since that may take long."""

    def __init__(self, board: Board, graph: Graph) -> None:
        super().__init__(board)
        self.graph, self.edges, self._work = graph, board.adjacent.astype(np.int64), 0
        self._edge_keys = np.sort(self._keys(self.edges))
        self._found = np.arange(board.cells)[None]

    def __iter__(self) -> Iterator[Motion]:
        return (Automorphism(self, images) for images in self._found)

    def _keys(self, edges: Ints) -> Ints:
        return np.asarray(edges.min(axis=1) * self.board.cells + edges.max(axis=1))

    def _lost_edges(self, images: Ints) -> Ints:
        return self.edges[places_in(self._edge_keys, self._keys(images[self.edges])) < 0]

    def named(self, name: Cycles) -> Motion:
        images, frame, free = np.arange(self.board.cells), self.board.spec.frame, self.board.free
        for cycle in name:
            vertices = list(map(frame.index, cycle))
            images[vertices] = np.roll(vertices, -1)
        failure = "this is not a symmetry of the graph: it takes"
        for vertex in np.flatnonzero(free & ~free[images]):
            here, there = frame.written([vertex, images[vertex]])
            raise BadInput(f"{failure} the vertex {here!r} to the hole {there!r}")
        for edge in self._lost_edges(images):
            here, there = frame.written([edge, images[edge]])
            raise BadInput(f"{failure} the edge {here} to {there}, which is no edge")
        return Automorphism(self, images)

    def _refined(self, colours: Ints) -> Ints:
        """Until vertices of one colour have neighbours of the same colours. Names play no part."""
        first, second = self.edges.T
        while True:
            self._work += len(colours) + len(first) + _WORK_OF_A_ROUND
            if self._work > _MOST_WORK:
                raise Unsupported(_TOO_LONG)
            codes, around = self._codes[colours], np.zeros(len(colours), np.uint64)
            np.add.at(around, first, codes[second])
            np.add.at(around, second, codes[first])
            # Sums that agree by chance only leave more to the search.
            finer = _ranks(colours * len(colours) + _ranks(around))
            if np.array_equal(finer, colours):
                return colours
            colours = finer

    def _singled_out(self, colours: Ints, vertex: int) -> Ints:
        return self._refined(_ranks(2 * colours + (np.arange(len(colours)) == vertex)))

    def _match(self, here: Ints, there: Ints) -> Ints | None:
        """An automorphism that takes one colouring to another, if there is any."""
        if not np.array_equal(np.bincount(here), np.bincount(there)):
            return None
        if not len(alike := _first_shared(here)):
            images = np.argsort(there)[here]
            return None if len(self._lost_edges(images)) else images
        finer = self._singled_out(here, alike[0])
        for vertex in _first_shared(there):
            if (found := self._match(finer, self._singled_out(there, vertex))) is not None:
                return found
        return None

    def _orbit(self, colours: Ints, alike: Ints, finer: Ints, most: int) -> list[Ints]:
        """An automorphism for each vertex that the first of `alike` can go to, or over `most`."""
        reaching, steps = {int(alike[0]): np.arange(len(colours))}, []
        for vertex in alike.tolist():
            if vertex in reaching or len(reaching) > most:
                continue
            if (step := self._match(finer, self._singled_out(colours, vertex))) is not None:
                steps.append(step)
                _follow(steps, reaching, most)
        return list(reaching.values())

    def search(self, looks: Ints) -> None:
        """Holes stay where they are."""
        count = self.board.cells
        most = max(min(MAX_AUTOMORPHISMS, MAX_IMAGES // (count + len(self.edges))), 1)
        self._codes = np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)
        colours = self._refined(_ranks(np.where(self.board.free, looks, -1 - np.arange(count))))
        levels = deque[tuple[Ints, Ints, Ints]](maxlen=_MOST_LEVELS)  # the latest
        while len(alike := _first_shared(colours)):
            finer = self._singled_out(colours, alike[0])
            levels.append((colours, alike, finer))
            colours = finer
        orbits: list[list[Ints]] = []
        for level in reversed(levels):  # the later ones are quicker, and may already be too many
            orbits.append(self._orbit(*level, most))
            if prod(map(len, orbits)) > most:
                raise Unsupported(
                    f"this graph has too many symmetries; the limit for its size is {most:,}"
                )
        if len(levels) == _MOST_LEVELS:  # earlier ones may have been dropped
            raise Unsupported(_TOO_LONG)
        for orbit in orbits:
            self._found = np.array(orbit)[:, self._found].reshape(-1, count)


def _follow(steps: list[Ints], reaching: dict[int, Ints], most: int) -> None:
    """Adds each vertex that these automorphisms lead on to, with their product that reaches it."""
    queue = list(reaching)
    for reached in queue:
        for step in steps:
            if (further := int(step[reached])) not in reaching and len(queue) <= most:
                reaching[further] = step[reaching[reached]]
                queue.append(further)


def _ranks(values: Ints | np.ndarray) -> Ints:
    return np.unique(values, return_inverse=True)[1]


def _first_shared(colours: Ints) -> Ints:
    """The vertices of the first colour that has several."""
    shared = np.flatnonzero(np.bincount(colours) > 1)
    return np.flatnonzero(colours == shared[0]) if len(shared) else shared


class Automorphism(Motion):
    among: Automorphisms

    def __init__(self, among: Automorphisms, images: Ints) -> None:
        super().__init__(among)
        self.images = images

    @property
    def name(self) -> str:
        return cycles_name(self.cells.tolist(), self.among.graph.vertices)

    def image(self, cells: Ints) -> Ints:
        return self.images[cells]
