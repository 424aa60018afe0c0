"""A board's cells as a graph whose edges are the places for a piece of two cells."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints, components
from pavage.backends.methods.matching.blossom import EVEN, ODD, maximise
from pavage.geometry import Board, Tiles
from pavage.geometry.adjacency import Adjacency, adjacency, breadth_first
from pavage.kernel.certificates.hall import Hall
from pavage.kernel.certificates.tutte import Tutte, odd_regions
from pavage.results.cells_json import write_cells
from pavage.results.checking import problem_of


def tiles_of(board: Board, mate: Ints) -> Tiles:
    """One placement for each matched pair, even where several lie on its cells."""
    pairs = board.placements.cells
    matched = np.flatnonzero(mate[pairs[:, 0]] == pairs[:, 1])
    chosen = np.full(board.cells, -1)
    chosen[pairs[matched].min(axis=1)] = matched
    return board.placements[np.sort(chosen[chosen >= 0])]


class CellGraph:
    """Holds a maximum matching of the cells."""

    def __init__(self, board: Board) -> None:
        self.board, self.mate = board, np.full(board.cells, -1, np.int32)
        self.adjacency, self.colour = self._start()
        self.label = self.maximise(self.adjacency)

    def _start(self) -> tuple[Adjacency, Ints]:
        """The graph, and a colour of 1 or -1 for each cell that few edges leave unchanged."""
        graph = adjacency(self.board.cells, self.pairs())
        return graph, (1 - 2 * (breadth_first(graph)[1] & 1)).astype(np.int8)

    def pairs(self) -> Ints:
        return self.board.placements.cells

    def tiles(self) -> Tiles:
        return tiles_of(self.board, self.mate)

    @property
    def exposed(self) -> Bools:
        return self.board.free & (self.mate < 0)

    def maximise(self, graph: Adjacency) -> Ints:
        """Returns the cells' labels."""
        return maximise(graph, self.mate, self.board.free, self.colour)

    def obstacle(self, whole: bool) -> Hall | Tutte:
        """Why cells stay empty: all of them if `whole`, or else the smallest reason for one."""
        board, even, odd = self.board, self.label == EVEN, self.label == ODD
        first, second = self.pairs().T
        in_blossom = first[even[first] & even[second]]
        if whole:
            part = np.full(board.cells, not len(in_blossom))
        else:
            touching = even[first] | even[second]
            group = components(board.cells, first[touching], second[touching])
            sizes = np.bincount(group[even], minlength=board.cells)
            sizes[group[in_blossom]] = 0
            smallest = np.where(sizes > 0, sizes, board.cells + 1).argmin()
            part = (group == smallest) & sizes.any()
        if part.any():
            cells, neighbours = write_cells(board, even & part), write_cells(board, odd & part)
            return Hall(kind="hall", cells=cells, neighbours=neighbours)
        regions = odd_regions(problem_of(board), odd)[0]
        return Tutte(kind="tutte", removed=write_cells(board, odd), odd_regions=regions)


class LinkGraph(CellGraph):
    """For squares, whose links give the graph and most of a matching with no list of placements."""

    def _start(self) -> tuple[Adjacency, Ints]:
        board, axes = self.board, len(self.board.size)
        restricted = {"given", "forbid", "pieces"} & board.spec.features
        self.links: Ints = board.placements.links[:, 0] if restricted else board.open_links
        # For each cell, the next cell on each axis and then the one before; -1 for none.
        self.ahead = np.full((axes, board.cells), -1, np.int32)
        self.ahead.flat[self.links] = board.link_end[self.links]
        behind = np.full((axes, board.cells + 1), -1, np.int32)
        for axis in range(axes):
            behind[axis, self.ahead[axis]] = np.arange(board.cells, dtype=np.int32)
        neighbours = np.column_stack([*self.ahead, *behind[:, :-1]]).ravel()
        for axis in sorted(range(axes), key=lambda axis: (board.size[axis] % 2, -axis)):
            self._pair_along(axis)
        return Adjacency(np.arange(0, len(neighbours) + 1, 2 * axes), neighbours), board.colour

    def _pair_along(self, axis: int) -> None:
        """A quick start: pairs off each straight run of exposed cells."""
        board, ahead = self.board, self.ahead[axis]
        cells = np.arange(board.cells, dtype=np.int32)
        joins = (ahead == cells + board.strides[axis]) & (self.mate < 0) & (self.mate[ahead] < 0)
        joins = joins.reshape(-1, board.size[axis], board.strides[axis])
        joins[:, -1] = False
        place = np.arange(board.size[axis], dtype=np.int32)[:, None]
        run_start = np.maximum.accumulate(np.where(joins, -1, place), axis=1) + 1
        first = np.flatnonzero(joins & ((place - run_start) & 1 == 0))
        self.mate[first], self.mate[ahead[first]] = ahead[first], first

    def pairs(self) -> Ints:
        return np.column_stack([self.links % self.board.cells, self.board.link_end[self.links]])

    def tiles(self) -> Tiles:
        return self.board.dominoes(self.matched_links())

    def matched_links(self) -> Ints:
        """One link for each matched pair, even where its cells touch in two ways."""
        links = np.flatnonzero((self.ahead == self.mate) & (self.mate >= 0))
        if not self.board.spec.surface.glued:
            return links
        cells, chosen = links % self.board.cells, np.full(self.board.cells, -1)
        chosen[np.minimum(cells, self.mate[cells])] = links
        return chosen[chosen >= 0]


def cell_graph(board: Board) -> CellGraph:
    return LinkGraph(board) if board.spec.is_square else CellGraph(board)
