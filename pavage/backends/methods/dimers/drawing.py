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


def pair_keys(tiles: Tiles) -> Ints:
    """A number for each tile, which is the same for tiles on the same two cells."""
    ends = np.sort(tiles.cells, axis=1).astype(np.int64)
    return np.asarray(ends[:, 0] * tiles.board.cells + ends[:, 1])


def bearings_of(tiles: Tiles) -> Floats:
    """For each cell of each tile on a grid, the way to its other cell."""
    centres = tiles.board.forms.offsets
    if lattice := tiles.board.spec.lattice:  # slanted axes keep the order of angles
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
        keys = pair_keys(board.placements)
        _, firsts, self._edge_of = np.unique(keys, return_index=True, return_inverse=True)
        self._starts, self._by_edge = group_by(self._edge_of, len(firsts))
        edges = board.placements[firsts]
        bearings = planar_bearings(edges.cells) if board.spec.graph else bearings_of(edges)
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
