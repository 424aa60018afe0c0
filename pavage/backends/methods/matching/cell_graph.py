"""A board's cells as a graph whose edges are the places for a domino."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints, components
from pavage.backends.methods.matching.blossom import EVEN, ODD, grow_matching
from pavage.backends.methods.matching.push_relabel import push_relabel
from pavage.geometry import Board
from pavage.kernel.certificates.hall import Hall
from pavage.kernel.certificates.tutte import Tutte, odd_regions
from pavage.results.cells_json import write_cells
from pavage.results.checking import problem_of

_FEW = 8  # exposed cells, for which single paths are quick enough
_SECONDS_PER_CELL = 4e-6  # in plain Python, each time that the exposed cells are halved


class CellGraph:
    """Holds a maximum matching of the cells."""

    def __init__(self, board: Board) -> None:
        self.board, axes = board, len(board.size)
        restricted = {"given", "forbid", "pieces"} & board.spec.features
        self.links: Ints = board.placements.links[:, 0] if restricted else board.open_links
        # For each cell, the next cell on each axis and then the one before; -1 for none.
        self.ahead = np.full((axes, board.cells), -1, np.int32)
        self.ahead.flat[self.links] = board.link_end[self.links]
        behind = np.full((axes, board.cells + 1), -1, np.int32)
        for axis in range(axes):
            behind[axis, self.ahead[axis]] = np.arange(board.cells, dtype=np.int32)
        self.neighbours = np.column_stack([*self.ahead, *behind[:, :-1]])
        self.mate = np.full(board.cells, -1, np.int32)
        for axis in sorted(range(axes), key=lambda axis: (board.size[axis] % 2, -axis)):
            self._pair_along(axis)
        self.label = self.maximise(self.neighbours)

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

    @property
    def exposed(self) -> Bools:
        return self.board.free & (self.mate < 0)

    def maximise(self, neighbours: Ints) -> Ints:
        """Returns the cells' labels. Blossoms finish what the two colours alone cannot."""
        exposed = np.flatnonzero(self.exposed).astype(np.int32)
        seconds = _SECONDS_PER_CELL * self.board.spec.area * len(exposed).bit_length()
        if len(exposed) > _FEW:
            push_relabel.for_work(seconds)(neighbours, self.board.colour, self.mate, exposed)
            exposed = np.flatnonzero(self.exposed).astype(np.int32)
        if not len(exposed):
            return np.zeros(self.board.cells, np.int8)
        return grow_matching.for_work(seconds)(neighbours, self.mate, exposed)

    def matched_links(self) -> Ints:
        """One link for each matched pair, even where its cells touch in two ways."""
        links = np.flatnonzero((self.ahead == self.mate) & (self.mate >= 0))
        if not self.board.spec.surface.glued:
            return links
        cells, chosen = links % self.board.cells, np.full(self.board.cells, -1)
        chosen[np.minimum(cells, self.mate[cells])] = links
        return chosen[chosen >= 0]

    def obstacle(self, whole: bool) -> Hall | Tutte:
        """Why cells stay empty: all of them if `whole`, or else the smallest reason for one."""
        board, even, odd = self.board, self.label == EVEN, self.label == ODD
        first, second = self.links % board.cells, board.link_end[self.links]
        in_blossom = first[even[first] & even[second]]
        if whole:
            part = np.full(board.cells, not len(in_blossom))
        else:
            touching = even[first] | even[second]
            group = components(board.cells, first[touching], second[touching])
            sizes = np.bincount(group[even], minlength=board.cells)
            sizes[group[in_blossom]] = 0
            part = (
                group == np.where(sizes > 0, sizes, board.cells + 1).argmin()
                if sizes.any()
                else even & odd
            )
        if part.any():
            cells, neighbours = write_cells(board, even & part), write_cells(board, odd & part)
            return Hall(kind="hall", cells=cells, neighbours=neighbours)
        regions = odd_regions(problem_of(board), odd)[0]
        return Tutte(kind="tutte", removed=write_cells(board, odd), odd_regions=regions)
