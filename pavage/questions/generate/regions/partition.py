"""A board divided into connected regions, and ways to move the border between two of them."""

from __future__ import annotations

from heapq import heappop, heappush
from itertools import chain
from random import Random

import numpy as np

from pavage.arrays import Bools
from pavage.geometry import Board
from pavage.questions.generate.regions.rules import Region

_TREES = 6  # for one pair of regions; each gives a split for every cell but one
_HIGHEST_TOLL = 2.0  # for crossing a border, where an edge's length is at most 1


class Partition:
    """At first each free cell is a region."""

    def __init__(self, board: Board, random: Random) -> None:
        self.cells, self.random = board.cells, random
        self.neighbours: list[list[int]] = [[] for _ in range(board.cells)]
        for one, other in board.adjacent.tolist():
            self.neighbours[one].append(other)
            self.neighbours[other].append(one)
        self.region_of = {cell: Region([cell]) for cell in np.flatnonzero(board.free).tolist()}

    @property
    def regions(self) -> list[Region]:
        """In the order of their first cells."""
        return list(dict.fromkeys(self.region_of.values()))

    def put(self, region: Region) -> None:
        self.region_of.update(dict.fromkeys(region, region))

    def split(self, both: Region, part: Bools) -> None:
        """Two regions become one of their `splits`."""
        self.put(first := Region(np.flatnonzero(part).tolist()))
        self.put(both - first)

    def is_connected(self, cells: Region) -> bool:
        return len(self._spanning_tree(cells, 0)) == len(cells)

    def beside(self, region: Region) -> list[Region]:
        """Its neighbours, in random order."""
        cells = (other for cell in region for other in self.neighbours[cell] if other not in region)
        found = list(dict.fromkeys(self.region_of[cell] for cell in cells))
        self.random.shuffle(found)
        return found

    def splits(self, both: Region) -> Bools:
        """Ways to divide two neighbours into connected parts, as flags for the cells of one.

        Each cuts one edge of a random spanning tree.
        """
        parts = []
        for _ in range(_TREES):
            parent = self._spanning_tree(both, _HIGHEST_TOLL * self.random.random())
            below = {cell: [cell] for cell in parent}
            for cell in list(parent)[:0:-1]:  # from the leaves, and without the root
                parts.append(below[cell])
                below[parent[cell]] += below[cell]
        flags = np.zeros((len(parts), self.cells), bool)
        flags[np.repeat(np.arange(len(parts)), list(map(len, parts))), list(chain(*parts))] = True
        return flags

    def _spanning_tree(self, cells: Region, toll: float) -> dict[int, int]:
        """Each cell's parent, by Prim's algorithm on random lengths. Parents come first.

        With a high toll the tree crosses the present border once, so its splits change little.
        """
        parent: dict[int, int] = {}
        edges, length = [(0.0, min(cells), -1)], self.random.random
        while edges:
            _, cell, source = heappop(edges)
            if cell not in parent:
                parent[cell], own = source, self.region_of[cell]
                for other in self.neighbours[cell]:
                    if other in cells and other not in parent:
                        heappush(edges, (length() + toll * (other not in own), other, cell))
        return parent
