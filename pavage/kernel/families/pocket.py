"""A pocket: a few cells, beside edges or holes, that no tiles can all cover.

`nodes` is a tree of cases on the family's first board, depth first. A node is a cell, counted from
1, that is no hole and is not yet covered. Some tile must cover it, so it has a case for each tile
that still could, by form and then by which of its cells lies there. Every branch ends at a cell
that no tile can cover.

The tree looks only at the cells within reach of its nodes, which lie in one box, perhaps partly
off the board. If rows can be added to each growing gap outside that box, then every board of the
family has the same box, with the same edges and holes in it. Rules only forbid tilings, so they
play no part.
"""

from __future__ import annotations

from collections.abc import Iterator
from operator import add, le, sub
from typing import Any, Literal, NamedTuple, TypedDict

from ..errors import Unverified, require
from ..schema import conform
from .boards import Boards
from .spacing import Cell, Spacing

Tile = frozenset[Cell]

_MOST_LAID = 1_000  # tiles in one case


class Pocket(TypedDict):
    kind: Literal["pocket"]
    nodes: list[list[int]]


class Case(NamedTuple):
    """A node of the tree."""

    laid: tuple[Tile, ...]
    cell: Cell
    options: list[Tile]  # that could cover the cell


class Floor:
    """The first board of a family."""

    def __init__(self, boards: Boards, spacing: Spacing) -> None:
        self.forms, self.size, self.holes = boards.sample.grid.forms, spacing.size, spacing.holes
        far_corners = boards.sample.grid.far_corner.tolist()
        self.last_origins = [tuple(map(sub, self.size, far)) for far in far_corners]

    def is_free(self, cell: Cell) -> bool:
        is_on = all(1 <= at <= side for at, side in zip(cell, self.size, strict=True))
        return is_on and cell not in self.holes

    def tiles_over(self, cell: Cell) -> list[Tile]:
        """Those that lie on free cells."""
        tiles = (
            frozenset(tuple(map(add, origin, other)) for other in form)
            for form, last_origin in zip(self.forms, self.last_origins, strict=True)
            for origin in (tuple(map(sub, cell, own)) for own in form)
            if min(origin) >= 1 and all(map(le, origin, last_origin))
        )
        return [tile for tile in tiles if tile.isdisjoint(self.holes)]


def cases_of(boards: Boards, spacing: Spacing, certificate: Any) -> Iterator[Case]:
    """One for each node. Raises CheckFailed unless the tree leaves no case open."""
    conform(certificate, Pocket, "certificate")
    floor, waiting = Floor(boards, spacing), list[tuple[Tile, ...]]([()])
    for cell in map(tuple, certificate["nodes"]):
        require(waiting, "the tree has nodes to spare")
        covered = frozenset[Cell]().union(*(laid := waiting.pop()))
        if len(laid) > _MOST_LAID:
            raise Unverified("the pocket is too large")
        is_open = len(cell) == len(floor.size) and floor.is_free(cell) and cell not in covered
        require(is_open, "a node is no cell that is still to be covered")
        options = [tile for tile in floor.tiles_over(cell) if tile.isdisjoint(covered)]
        waiting += [(*laid, tile) for tile in reversed(options)]
        yield Case(laid, cell, options)
    require(not waiting, "the tree leaves a case open")


def reaches(boards: Boards) -> list[int]:
    """Along each axis, how far from a cell a tile over it can go."""
    return list(boards.sample.grid.far_corner.max(axis=0).tolist())


def check(boards: Boards, spacing: Spacing, certificate: Any) -> None:
    require(not boards.sample.grid.glued, "a pocket is only for boards that are not glued")
    cells = [case.cell for case in cases_of(boards, spacing, certificate)]
    for axis, reach in enumerate(reaches(boards)):
        start = min(cell[axis] for cell in cells) - 1 - reach
        stop = max(cell[axis] for cell in cells) + reach
        for gap, lengths in enumerate(spacing.gaps[axis]):
            rows = spacing.rows_of(axis, gap)
            can_grow = rows.start <= start or rows.stop >= stop
            require(can_grow or not lengths.step, "the pocket changes as the board grows")
