"""Many tiles in two arrays. Both a board's placements and a tiling are Tiles."""

from __future__ import annotations

from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, group_by, runs, starts_of
from pavage.spec.clues import NO_TILE, true_clues
from pavage.spec.pieces import Piece
from pavage.spec.surfaces import SEAMS
from pavage.spec.tiles import Tile
from pavage.spec.values import word

if TYPE_CHECKING:
    from pavage.geometry.board import Board

WRAPS = [tuple(sorted(SEAMS[axis] for axis in (0, 1) if bits >> axis & 1)) for bits in range(4)]


def needs_offsets(piece: Piece) -> bool:
    """Whether results say where its cells lie on the unrolled board, if it crosses a seam."""
    return piece.area > 2 or piece.lattice is not None


class Tiles:
    """Each tile is a form, and the unrolled position of the corner of its bounding box."""

    def __init__(self, board: Board, form: Ints, origin: Ints) -> None:
        self.board = board
        self.form = form
        self.origin = origin

    def __len__(self) -> int:
        return len(self.form)

    def __getitem__(self, chosen: Ints | Bools | list[int] | slice) -> Tiles:
        return Tiles(self.board, self.form[chosen], self.origin[chosen])

    def __reduce__(self) -> tuple[Any, ...]:
        return Tiles, (self.board, self.form, self.origin)

    def on(self, board: Board) -> Tiles:
        """The same tiles on a board of the same size, surface and pieces, but with other rules."""
        return Tiles(board, self.form, self.origin)

    def _gather(self, table: Ints, steps: Ints, real: Bools | None) -> Ints:
        found = table.take(steps.take(self.form, axis=0) + self.origin[:, None])
        return found if real is None else np.where(real[self.form], found, -1)

    @cached_property
    def cells(self) -> Ints:
        """A row for each tile, padded with -1 where pieces differ in area.

        As an index, -1 is the board's last cell. `within`, `meeting` and `overlap` are safe.
        """
        forms, unrolled = self.board.forms, self.board.unrolled
        steps = forms.offsets @ np.array(unrolled.strides, np.int32)
        return self._gather(unrolled.cell, steps, None if forms.even_cells else forms.has_cell)

    @cached_property
    def links(self) -> Ints:
        """The links inside each tile, padded with -1. A domino is its one link."""
        forms, unrolled = self.board.forms, self.board.unrolled
        steps = forms.link_offsets @ np.array(unrolled.strides, np.int32)
        steps += forms.link_axis * len(unrolled.cell)
        return self._gather(unrolled.link, steps, None if forms.even_links else forms.has_link)

    def each_cell(self) -> tuple[Ints, Ints]:
        """(tile, cell) for each cell of each tile. One huge piece would pad `cells` for all."""
        forms, unrolled = self.board.forms, self.board.unrolled
        steps = forms.offsets[forms.has_cell] @ np.array(unrolled.strides, np.int32)
        tile, at = runs(starts_of(forms.area), self.form)
        return tile, unrolled.cell[self.origin[tile] + steps[at]]

    @property
    def areas(self) -> Ints:
        """How many cells each tile has."""
        return np.asarray(self.board.forms.area[self.form])

    def overlap(self, area: Bools) -> Ints:
        """How many of each tile's cells are in an area, which has a flag for each cell."""
        flags = np.asarray(area, bool).reshape(self.board.cells)
        if self.board.forms.even_cells:
            return np.asarray(flags[self.cells].sum(axis=1))
        tile, cell = self.each_cell()
        return np.bincount(tile[flags[cell]], minlength=len(self))

    def within(self, area: Bools) -> Bools:
        """Whether each tile lies wholly in an area."""
        return np.asarray(self.overlap(area) == self.areas)

    def meeting(self, area: Bools) -> Bools:
        """Whether each tile has a cell in an area."""
        return self.overlap(area) > 0

    def each_link(self) -> Ints:
        """The links inside all the tiles, likewise with no padding."""
        forms, unrolled = self.board.forms, self.board.unrolled
        if forms.even_links:
            return self.links[self.links >= 0]
        steps = forms.link_offsets[forms.has_link] @ np.array(unrolled.strides, np.int32)
        steps += forms.link_axis[forms.has_link] * len(unrolled.cell)
        tile, at = runs(starts_of(forms.has_link.sum(axis=1)), self.form)
        return np.asarray(unrolled.link[self.origin[tile] + steps[at]])

    @property
    def piece(self) -> Ints:
        """Indices into the spec's pieces."""
        return self.board.forms.piece[self.form]

    @cached_property
    def marks(self) -> Ints:
        """Like `cells`: the code point of the mark on each, or -1."""
        return self.board.forms.marks[self.form]

    @cached_property
    def wraps(self) -> Ints:
        """The seams that each tile crosses, as an index into WRAPS."""
        unrolled = self.board.unrolled
        found = np.zeros(len(self), np.int8)
        for axis in unrolled.surface.glued:
            first = (
                self.origin // unrolled.strides[axis] % unrolled.size[axis] - unrolled.margin[axis]
            )
            end = first + self.board.forms.extent[:, axis].take(self.form)
            found[(first < 0) | (end > self.board.size[axis])] += 1 << axis
        return found

    @cached_property
    def keys(self) -> Ints:
        """One integer for each tile. A board's placements are sorted by it."""
        return self.origin.astype(np.int64) * len(self.board.forms) + self.form

    def index_of(self, tiles: Tiles) -> Ints:
        """Where each of `tiles` stands among these sorted ones; -1 if it does not."""
        at = np.searchsorted(self.keys, tiles.keys)
        return np.where(np.append(self.keys, -1)[at] == tiles.keys, at, -1)

    def offsets(self) -> Ints:
        """The unrolled coordinates of each tile's cells, from 0: tile, cell, axis."""
        corner = self.board.unrolled.coordinates(self.origin)
        return corner[:, None] + self.board.forms.offsets[self.form]

    def owner(self) -> Ints:
        """For a tiling: the tile over each cell, or -1."""
        owner = np.full(self.board.cells + 1, -1, np.int32)
        if self.board.forms.even_cells:
            owner[self.cells] = np.arange(len(self), dtype=np.int32)[:, None]
        else:
            tile, cell = self.each_cell()
            owner[cell] = tile
        return owner[:-1]

    def true_clues(self, mean: str) -> dict[int, str]:
        """For a tiling: the clue of this meaning that is true of each free cell, if any is."""
        board, forms = self.board, self.board.forms
        found = dict.fromkeys(np.flatnonzero(board.free).tolist(), NO_TILE.get(mean, ""))
        for form, cells in zip(self.form.tolist(), self.cells.tolist(), strict=True):
            name, outline = board.spec.pieces[forms.piece[form]].name, forms.outlines[form]
            true = true_clues(mean, name, tuple(forms.extent[form].tolist()), outline)
            on_each = [true] * len(outline) if isinstance(true, str) else true
            found.update(zip(cells, on_each, strict=False))  # `cells` may be padded
        return {cell: clue for cell, clue in found.items() if clue}

    def named(self) -> list[Tile]:
        """The tiles as users name them."""
        spec, forms, found = self.board.spec, self.board.forms, []
        width = self.cells.shape[1]
        cells = spec.frame.cells(self.cells.ravel())
        offsets = spec.frame.at(self.offsets()).tolist() if self.wraps.any() else []
        for index, (form, wraps) in enumerate(np.column_stack([self.form, self.wraps]).tolist()):
            piece = spec.pieces[forms.piece[form]]
            has_offsets = wraps and needs_offsets(piece)
            tile = Tile(
                cells=tuple(cells[index * width : index * width + piece.area]),
                piece=None if piece.name == "domino" else piece.name,
                wraps=WRAPS[wraps],
                offsets=tuple(map(tuple, offsets[index][: piece.area])) if has_offsets else None,
                marks=forms.mark_texts[form] or None,
            )
            found.append(tile)
        return found

    @cached_property
    def _by_last_cell(self) -> tuple[Ints, Ints]:
        return group_by(self.cells.max(axis=1), self.board.cells)

    def find(self, tile: Tile) -> list[int]:
        """Which of these tiles answer to a user's name for one."""
        wanted = [self.board.cell(cell) for cell in tile.cells]
        starts, order = self._by_last_cell
        near = order[starts[max(wanted)] : starts[max(wanted) + 1]]
        rows = dict(zip(near.tolist(), self.cells[near].tolist(), strict=True))
        found = [index for index, row in rows.items() if set(row) - {-1} == set(wanted)]
        if tile.wraps is None:
            return found
        if tile.marks:
            shown = set(zip(wanted, map(ord, tile.marks), strict=True))
            found = [
                i for i in found if shown <= set(zip(rows[i], self.marks[i].tolist(), strict=True))
            ]
        pieces, piece = self.board.spec.pieces, self.board.forms.piece
        names = {index: pieces[piece[self.form[index]]].name for index in found}
        found = [index for index in found if WRAPS[self.wraps[index]] == tile.wraps]
        wanted_name = (
            "domino" if word(tile.piece) in ("1x2", "2x1") else word(tile.piece or "domino")
        )
        if any(each.name == tile.piece for each in pieces):  # `A` and `a` may be two pieces
            found = [index for index in found if names[index] == tile.piece]
        elif not tile.piece and "domino" in names.values():
            found = [index for index in found if names[index] == "domino"]
        elif tile.piece or "domino" in map(word, names.values()):
            found = [index for index in found if word(names[index]) == wanted_name]
        if tile.offsets:
            # On a narrow twisted board a mirror image may cover the same cells, so other views
            # of the tile count only if it is not written as results write it.
            exact = [
                i for i in found if set(self[[i]].named()[0].offsets or ()) == set(tile.offsets)
            ]
            return exact or [index for index in found if self._lies_as(index, tile, wanted)]
        # On a twisted board one cell wide, only the order of the cells tells two dominoes apart.
        in_order = [index for index in found if rows[index][: len(wanted)] == wanted]
        return in_order if len(wanted) == 2 and in_order else found

    def _lies_as(self, index: int, tile: Tile, cells: list[int]) -> bool:
        order = [self.cells[index].tolist().index(cell) for cell in cells]
        mine = self.board.spec.frame.at(self.board.forms.offsets[self.form[index], order])
        theirs = np.array(tile.offsets)
        surface = self.board.spec.surface
        views = product(
            *((1, -1) if surface.mirrors(axis) else (1,) for axis in range(mine.shape[1]))
        )
        return any(np.array_equal((mine - mine[0]) * view, theirs - theirs[0]) for view in views)


class Solution(NamedTuple):
    """The tiles of one solution, with any numbers and free Booleans that were chosen.

    A backend makes one from `problem.board.placements[indices]`.
    """

    tiles: Tiles
    numbers: Ints | None = None  # in the board's shape; negative where a cell has none
    booleans: Bools | None = None  # the values of the spec's free `booleans`

    def on(self, board: Board) -> Solution:
        """The same on a board of the same size, surface and pieces, but with other rules."""
        return self._replace(tiles=self.tiles.on(board))
