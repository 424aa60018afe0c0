"""One board under construction: its layout, and the state of each rule."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.methods.roomy.contacts import contacts_of, with_neighbours
from pavage.backends.methods.roomy.layout import Laid, Layout
from pavage.backends.methods.roomy.tallies import Crossings, Tallies
from pavage.geometry import Board, Solution, Tiles
from pavage.models.rows import INFINITY
from pavage.spec import Spec

_SCARCE = 0.1  # of the board: a piece whose whole stock covers less is kept out of blocks
_CHEAP_FORMS = 20_000  # their number times the square of the largest area, as a window's set-up is


def wrapping_axes(spec: Spec) -> tuple[int, ...]:
    """The seams that tiles are laid across. A twisted one, or a very short way round, is a wall."""
    if spec.surface.twisted or not spec.surface.glued:
        return ()
    longest = max(max(map(max, piece.outline)) + 1 for piece in spec.pieces)
    return tuple(axis for axis in spec.surface.glued if spec.size[axis] > longest)


def _named(board: Board, key: str) -> Tiles:
    near, found = board.named_under(key)
    return near[[way for ways in found for way in ways]]


def _joined(board: Board, parts: list[Tiles]) -> Tiles:
    form = np.concatenate([part.form for part in parts])
    return Tiles(board, form, np.concatenate([part.origin for part in parts]))


class Site:
    """It starts with the given tiles alone."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.spec = spec = board.spec
        self.layout = Layout(board.forms, spec.free, wrapping_axes(spec))
        self.contacts = contacts_of(spec, self.layout)
        self.tallies = Tallies(board)
        self.crossings: Crossings | None = None  # only once the faults are being repaired
        stocks = np.array([spec.area if p.high is None else p.high * p.area for p in spec.pieces])
        self.scarce: Bools = stocks < min(_SCARCE * spec.area, stocks.max())  # by piece
        self.usable: Bools = self.layout.fitting & (stocks > 0)[board.forms.piece]  # by form
        self._forbidden = _named(board, "forbid").keys
        self._pinned: list[Tiles] = []
        self._pinned_pieces = np.zeros(len(spec.pieces), np.int64)
        given = _named(board, "given")
        # A tile that is given twice must be one that answers to both entries.
        _, way, entries = np.unique(given.keys, return_index=True, return_counts=True)
        best_first = given[way[np.argsort(-entries, kind="stable")]]
        self.pin(best_first[np.unique(best_first.cells.max(axis=1), return_index=True)[1]])

    def pin(self, tiles: Tiles) -> None:
        self.layout.pin(tiles)
        self._pinned.append(tiles)
        self.tallies.total += (counts := self.tallies.of(tiles))
        self._pinned_pieces += counts[: self.tallies.pieces]

    def permitted(self, tiles: Tiles) -> Bools:
        return ~np.isin(tiles.keys, self._forbidden)

    def few_forms(self, among: Bools) -> Ints:
        """Of these forms: those that must be used, and as many of the smallest as is cheap."""
        forms = np.flatnonzero(self.usable & among)
        forms = forms[np.argsort(self.layout.area[forms], kind="stable")]
        piece = self.board.forms.piece[forms]
        cheap = np.arange(1, len(forms) + 1) * self.layout.area[forms] ** 2 <= _CHEAP_FORMS
        needed = self.tallies.low[piece] > self._pinned_pieces[piece]
        return forms.compress(needed | np.isin(piece, [*piece[:1], *piece[cheap]]))

    def loose_bounds(self, scarce_too: bool) -> tuple[Ints, Ints]:
        """For the tallies, while they can wait. Only a surplus that is hard to undo is barred."""
        tallies = self.tallies
        high = np.full(len(tallies.high), INFINITY)
        limited = np.flatnonzero(self.scarce | (self.spec.cover != "all"))
        high[limited] = tallies.high[limited]
        if not scarce_too:  # they are kept for where no other piece will do
            scarce = np.flatnonzero(self.scarce)
            high[scarce] = tallies.total[scarce]
        return np.full(len(high), -INFINITY), high

    def lay(self, tiles: Laid) -> None:
        self.layout.lay(tiles)
        self._count(tiles.on(self.board), 1)

    def lift(self, tiles: Laid) -> None:
        self.layout.lift(tiles)
        self._count(tiles.on(self.board), -1)

    def _count(self, tiles: Tiles, times: int) -> None:
        self.tallies.total += times * self.tallies.of(tiles)
        if self.crossings:
            self.crossings.add(tiles, times)

    def stamp(self, tiles: Laid) -> None:
        """The first tiles after the given ones. Those that do not fit here are left out."""
        layout = self.layout
        if self.spec.forbid:
            tiles = tiles.only(self.permitted(tiles.on(self.board)))
        layout.stamp(tiles)
        if self.contacts and self.spec.given:
            near = with_neighbours(layout.pinned[:-1].reshape(layout.size))
            layout.lift(layout.movable_on(np.flatnonzero(near)))
        self._count(layout.movable().on(self.board), 1)

    def lift_surplus(self) -> None:
        """Lifts the last tiles of each piece that has been laid too often."""
        surplus = -self.tallies.lack[: self.tallies.pieces]
        for piece in np.flatnonzero(surplus > 0):
            tiles = self.layout.movable()
            own = np.flatnonzero(self.board.forms.piece[tiles.form] == piece)
            self.lift(tiles.only(own[-surplus[piece] :]))

    def tiles(self) -> Tiles:
        return _joined(self.board, [*self._pinned, self.layout.movable().on(self.board)])

    def solution(self) -> Solution:
        tiles = self.tiles()
        return Solution(tiles[np.argsort(tiles.keys, kind="stable")])
