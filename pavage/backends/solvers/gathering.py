"""The order in which a solver should try tiles, so that `connected` mostly holds by itself.

Left alone, a solver scatters its tiles, and cuts gather them only slowly. An order is only advice:
it changes which solution is found first, and never whether there is one.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Solution
from pavage.geometry.adjacency import adjacency, breadth_first
from pavage.geometry.tiles import Tiles
from pavage.models.islands import MAINLAND, Islands


class Gathering:
    """Gives orders of the placements for one round after another."""

    def __init__(self, islands: Islands) -> None:
        self.islands, self.board, self.placements = islands, islands.board, islands.placements
        # An island may be a stray, whose tiles should move, or be held in its place by a rule.
        self._remedies = [self._bridging, self._growing]  # they take turns to come first

    def orders(self, last: Solution | None) -> Iterator[Ints]:
        """The likeliest first. `last` is the solver's last answer, which may fall apart."""
        if not self.islands.covered:
            yield self._clear_of_islands(last)
            return
        if last and len(last.tiles):
            self._remedies.reverse()
            yield from (remedy(last) for remedy in self._remedies)
        else:
            yield self._in_order(self._ranks(self._middle()))
        # Bounds on rows and columns want tiles from one corner to the other.
        yield self._in_order(self._ranks(self._paths(self.islands.cells[[0, -1]])))

    def _growing(self, last: Solution) -> Ints:
        """The mainland as it is, and then outwards from its shore."""
        cells, island = self.islands.of(last)
        mainland = cells[island == MAINLAND]
        kept = last.tiles[last.tiles.meeting(self._flags(mainland))]
        return self._in_order(self._ranks(mainland), kept)

    def _bridging(self, last: Solution) -> Ints:
        """Along paths from the middle of the mainland to each island, and then outwards."""
        cells, island = self.islands.of(last)
        mainland = cells[island == MAINLAND]
        ends = cells[np.unique(island, return_index=True)[1]]
        ends[MAINLAND] = mainland[len(mainland) // 2]
        return self._in_order(self._ranks(self._paths(ends)))

    def _clear_of_islands(self, last: Solution | None) -> Ints:
        """For empty cells: the last tiles but those round islands, and then others from the top."""
        kept = None
        if last:
            cells, island = self.islands.of(last)
            is_cut_off = self._flags(cells[island != MAINLAND])
            beside = self.board.adjacent[is_cut_off[self.board.adjacent].any(axis=1)]
            kept = last.tiles[~last.tiles.meeting(self._flags(beside))]
        order = self._in_order(np.arange(self.board.cells), kept)
        is_due = np.array([piece.low > 0 for piece in self.board.spec.pieces])
        return order[is_due[self.placements.piece[order]]] if is_due.any() else order

    def _flags(self, cells: Ints) -> Bools:
        flags = np.zeros(self.board.cells, bool)
        flags[cells] = True
        return flags

    def _middle(self) -> Ints:
        cells = self.islands.cells
        places = np.column_stack(np.unravel_index(cells, self.board.size))
        return cells[[np.abs(places - places.mean(axis=0)).sum(axis=1).argmin()]]

    def _ranks(self, seeds: Ints) -> Ints:
        """For each cell, its turn in a search outwards from all the seeds, in their order."""
        from_root = np.column_stack(
            [np.zeros_like(seeds), seeds + 1]
        )  # the root is one more vertex
        graph = adjacency(self.board.cells + 1, np.vstack([from_root, self.islands.pairs + 1]))
        return np.argsort(breadth_first(graph)[0])[1:] - 1

    def _paths(self, ends: Ints) -> Ints:
        """The cells of shortest paths from the first of these cells to the others."""
        rank, pairs = self._ranks(ends[:1]), self.islands.pairs
        earliest = rank.copy()  # of a cell and its neighbours
        np.minimum.at(earliest, pairs.ravel(), rank[pairs[:, ::-1].ravel()])
        by_rank = np.argsort(rank)
        step_back, on_path = by_rank[earliest], np.zeros(self.board.cells, bool)
        while len(ends):
            on_path[ends] = True
            ends = step_back[ends][~on_path[step_back[ends]]]
        return by_rank[on_path[by_rank]]

    def _in_order(self, rank: Ints, kept: Tiles | None = None) -> Ints:
        """The kept placements, and then the others by their cells' least and greatest rank."""
        cells = self.placements.cells
        least = np.append(rank, len(rank))[cells].min(axis=1)  # the last is for the padding -1
        if kept:
            least[np.isin(self.placements.keys, kept.keys)] = -1
        return np.lexsort([np.append(rank, 0)[cells].max(axis=1), least])
