"""A board as a plane graph, whose perfect matchings are its tilings by pieces of two cells."""

from __future__ import annotations

from random import Random

import numpy as np

from pavage.arrays import Floats, Ints, group_by
from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.dimers.orientation import planar_bearings, reversed_edges
from pavage.backends.methods.dimers.planar import PlaneGraph
from pavage.backends.methods.matching.cell_graph import cell_graph
from pavage.geometry import Board, Solution, Tiles


def _bearings(tiles: Tiles) -> Floats | None:
    """For each cell of each tile, the way to its other cell."""
    spec = tiles.board.spec
    if spec.graph:
        return planar_bearings(tiles.cells)
    centres = tiles.board.forms.offsets
    if lattice := spec.lattice:  # its slanted axes will do, since only the order of angles matters
        middles = np.array([np.mean(polygon, axis=0) for polygon in lattice.polygons])
        within = middles[centres[..., 1] % lattice.kinds] / lattice.scale
        centres = lattice.cells(centres)[..., :2] + within
    steps = centres[:, ::-1] - centres
    return np.asarray(np.arctan2(steps[..., 0], steps[..., 1])[tiles.form])


class DrawnBoard:
    """Placements on the same two cells make one edge. `graph` is None if there is no tiling."""

    def __init__(self, board: Board, run: Run) -> None:
        self.board, self.graph = board, None
        matching = cell_graph(board)
        if matching.exposed.any():
            return
        ends = np.sort(board.placements.cells, axis=1).astype(np.int64)
        keys = ends[:, 0] * board.cells + ends[:, 1]
        _, firsts, self._edge_of = np.unique(keys, return_index=True, return_inverse=True)
        self._starts, self._by_edge = group_by(self._edge_of, len(firsts))
        edges = board.placements[firsts]
        bearings = _bearings(edges)
        if bearings is None or (is_reversed := reversed_edges(edges.cells, bearings)) is None:
            raise TooLarge("Kasteleyn's method needs a planar graph")
        self._ways: Ints = np.diff(self._starts)
        weights = np.where(is_reversed, -self._ways, self._ways)
        self.graph = PlaneGraph(edges.cells, weights, matching.mate, run.memory)

    @property
    def seconds(self) -> float:
        """A rough forecast for the count."""
        return sum(part.seconds for part in self.graph.parts) if self.graph else 0.0

    def count(self) -> int:
        return self.graph.count() if self.graph else 0

    def uses(self) -> tuple[int, list[int]]:
        """The count, and how many of the tilings have each placement."""
        if not self.graph:
            return 0, [0] * len(self.board.placements)
        total, by_edge = self.graph.uses()
        each = np.array(by_edge, object) // self._ways.astype(object)
        return total, each[self._edge_of].tolist()

    def sample(self, random: Random) -> Solution:
        assert self.graph
        edges = np.flatnonzero(self.graph.edges_of(self.graph.sample(random)))
        ways = self._ways[edges]
        way = np.zeros(len(edges), np.int64)
        way[ways > 1] = list(map(random.randrange, ways[ways > 1].tolist()))
        return Solution(self.board.placements[np.sort(self._by_edge[self._starts[edges] + way])])
