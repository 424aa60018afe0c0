"""Every way that a piece can lie on a board's free cells."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput
from pavage.geometry.tiles import Tiles
from pavage.spec.room import Room

if TYPE_CHECKING:
    from pavage.geometry.board import Board

MAX_PLACED_CELLS = 400_000_000  # the board's cells, times those of every orientation of each piece


def all_placements(board: Board, cells: Bools, heeds_clues: bool = True) -> Tiles:
    """On these cells, sorted by origin and then by form. Clause proofs rely on this order."""
    spec, unrolled, forms = board.spec, board.unrolled, board.forms
    # Rectangles met a limit of their own when they were chosen.
    if len(unrolled.cell) * forms.has_cell.size > MAX_PLACED_CELLS and not spec.rectangles:
        raise BadInput(
            "too many placements: the board's cells times the cells of all the pieces' "
            f"orientations may be at most {MAX_PLACED_CELLS:,}",
            ("pieces",),
        )
    # A piece across a twisted seam may be seen from either side, and one view is the mirror image
    # of the other. Otherwise it is enough to start every piece on the board itself.
    either_side = bool(unrolled.surface.twisted) and forms.offsets.shape[1] > 2
    room = Room(unrolled.cell.reshape(unrolled.size), cells, spec.clues if heeds_clues else None)
    fits = np.zeros((*unrolled.size, len(forms)), bool)
    for form, (outline, extent) in enumerate(
        zip(forms.outlines, forms.extent.tolist(), strict=True)
    ):
        spans = [
            (margin - (long - 1) * either_side, margin + side) if margin else (0, side - long + 1)
            for side, margin, long in zip(unrolled.board_size, unrolled.margin, extent, strict=True)
        ]
        if all(first < end for first, end in spans):
            starts = tuple(slice(*span) for span in spans)
            name = spec.pieces[forms.piece[form]].name
            fits[..., form][starts] = room.origins(name, tuple(extent), outline)[starts]
    for column in range(1, unrolled.period):  # a form moves only by whole periods
        fits[:, column :: unrolled.period] = False
    origin, form_of = np.divmod(np.flatnonzero(fits).astype(np.int32), len(forms))
    tiles = Tiles(board, form_of, origin)
    return _without_repeats(tiles, either_side) if unrolled.surface.glued else tiles


def _without_repeats(tiles: Tiles, either_side: bool) -> Tiles:
    """Drops wrapped tiles that cover a cell twice, or are another one seen from elsewhere."""
    board = tiles.board
    at = np.flatnonzero(tiles.wraps)
    wrapped = tiles[at]
    cells = np.sort(wrapped.cells, axis=1)
    good = ~((cells[:, 1:] == cells[:, :-1]) & (cells[:, 1:] >= 0)).any(axis=1)
    if either_side:
        offsets = wrapped.offsets()
        on_board = ((offsets >= 0) & (offsets < board.size)).all(axis=2) & (wrapped.cells >= 0)
        candidates = np.flatnonzero(good & on_board.any(axis=1))[::-1]
        identity = np.column_stack([wrapped.piece, np.sort(wrapped.links, axis=1)])
        if board.forms.marked:
            by_cell = np.take_along_axis(wrapped.marks, np.argsort(wrapped.cells, axis=1), axis=1)
            identity = np.hstack([identity, by_cell])
        good[:] = False
        good[candidates[np.unique(identity[candidates], axis=0, return_index=True)[1]]] = True
    if good.all():
        return tiles
    keep = np.ones(len(tiles), bool)
    keep[at] = good
    return tiles[keep]
