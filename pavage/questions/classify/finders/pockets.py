"""Finding a pocket: a small tree of cases that rules out a whole family.

The argument is that of `pavage.kernel.families.pocket`. The tree's cells must lie in a box that
keeps its shape as the gaps grow, and each of the largest such boxes is searched in turn. A set of
cells is the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

from pavage.kernel.families.boards import Boards
from pavage.kernel.families.pocket import Floor, reaches
from pavage.kernel.families.spacing import Cell, Spacing

_MOST_CELLS = 300  # of a box that is searched; this also bounds the depth of the recursion


class _Tree(NamedTuple):
    nodes: list[Cell]
    blocking: int  # the covered cells that it relies on


class _Search:
    """It takes the cell with the fewest options, and drops a case that its subtree does not use."""

    def __init__(self, floor: Floor, cells: list[Cell], most_nodes: int) -> None:
        self.nodes_left, bits = most_nodes, dict[Cell, int]()

        def bit(cell: Cell) -> int:
            return bits.setdefault(cell, 1 << len(bits))

        self.cells = [
            (cell, bit(cell), [sum(map(bit, tile)) for tile in floor.tiles_over(cell)])
            for cell in cells
        ]

    def refute(self, covered: int) -> _Tree | None:
        """None if the cells can be covered, or the nodes run out."""
        self.nodes_left -= 1
        choices = (
            (sum(not tile & covered for tile in tiles), cell, tiles)
            for cell, bit, tiles in self.cells
            if not bit & covered
        )
        if self.nodes_left < 0 or not (choice := min(choices, default=None)):
            return None
        _, cell, tiles = choice
        nodes, blocking = [cell], 0
        for tile in tiles:
            if tile & covered:
                blocking |= tile & covered
                continue
            tree = self.refute(covered | tile)
            if tree is None or not tree.blocking & tile:
                return tree
            nodes += tree.nodes
            blocking |= tree.blocking & covered
        return _Tree(nodes, blocking)


def _spans(spacing: Spacing, axis: int, reach: int) -> Iterator[range]:
    """The rows, from 1, that lie well between each two neighbouring gaps that grow."""
    gaps = enumerate(spacing.gaps[axis])
    growing = [spacing.rows_of(axis, gap) for gap, lengths in gaps if lengths.step]
    starts = [0, *(rows.start + reach for rows in growing)]
    stops = [*(rows.stop - reach for rows in growing), spacing.size[axis]]
    return (range(start + 1, stop + 1) for start, stop in zip(starts, stops, strict=True))


def pocket_of(boards: Boards, spacing: Spacing, most_nodes: int) -> dict[str, Any] | None:
    """A certificate for all these boards, if a search of so many nodes in some box finds one."""
    if boards.sample.grid.glued:
        return None
    floor = Floor(boards, spacing)
    boxes = product(*(_spans(spacing, *each) for each in enumerate(reaches(boards))))
    for box in sorted(boxes, key=lambda box: prod(map(len, box))):
        if 0 < prod(map(len, box)) <= _MOST_CELLS:
            cells = list(filter(floor.is_free, product(*box)))
            if tree := _Search(floor, cells, most_nodes).refute(0):
                return {"kind": "pocket", "nodes": list(map(list, tree.nodes))}
    return None
