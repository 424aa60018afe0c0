"""The rules about the whole board: counts of pieces, users' sums, and the crossings of lines.

Each keeps its total as tiles come and go. A window may not take a total further from its bounds.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Floats, Ints
from pavage.backends.methods.roomy.rows import WindowRows
from pavage.geometry import Board, Tiles
from pavage.models.counts import counted_forms
from pavage.models.rows import INFINITY
from pavage.spec.constraints import Constraint, Quota


class Sum(NamedTuple):
    """A weight for each form, and more for some tiles, which are named by their sorted keys."""

    by_form: Ints
    keys: Ints
    by_key: Ints
    low: int
    high: int

    def weights(self, tiles: Tiles) -> Ints:
        found = self.by_form[tiles.form]
        if not len(self.keys):
            return found
        at = np.searchsorted(self.keys, tiles.keys).clip(max=len(self.keys) - 1)
        return np.asarray(found + self.by_key[at] * (self.keys[at] == tiles.keys))


def _sum_of(board: Board, entry: Constraint | Quota) -> Sum:
    """A quota must be about the whole board, and not about marks."""
    forms, none = board.forms, np.zeros(0, np.int64)
    low, high = entry.bounds if isinstance(entry, Constraint) else (entry.low, entry.high)
    low = low if isinstance(low, int) else -INFINITY
    high = high if isinstance(high, int) else INFINITY
    if isinstance(entry, Constraint):
        tiles, weights = board.weighted_tiles(entry.terms, "constraints")
        return Sum(np.zeros(len(forms), np.int64), tiles.keys, weights, low, high)
    unit, which, areas = entry.counted.unit, str(entry.counted.which), forms.area
    if unit == "tiles":
        return Sum(counted_forms(board, which).astype(np.int64), none, none, low, high)
    if which == "empty":
        return Sum(-areas, none, none, low - board.spec.area, high - board.spec.area)
    weights = areas if which == "covered" else areas * counted_forms(board, which)
    return Sum(weights, none, none, low, high)


class Tallies:
    """The totals are those of the pieces, and then those of the `sums`."""

    def __init__(self, board: Board) -> None:
        pieces = board.spec.pieces
        self.board = board
        self.pieces = len(pieces)
        self.sums = [_sum_of(board, entry) for entry in board.spec.constraints]
        highs = [INFINITY if piece.high is None else piece.high for piece in pieces]
        self.low = np.array([piece.low for piece in pieces] + [each.low for each in self.sums])
        self.high = np.array(highs + [each.high for each in self.sums])
        self.total = np.zeros(len(self.low), np.int64)

    def of(self, tiles: Tiles) -> Ints:
        sums = np.array([each.weights(tiles).sum() for each in self.sums], np.int64)
        return np.append(np.bincount(tiles.piece, minlength=self.pieces), sums)

    @property
    def lack(self) -> Ints:
        """What each total must gain to come within its bounds; negative if it must lose."""
        return np.asarray(self.total.clip(self.low, self.high) - self.total)

    def no_worse(self) -> tuple[Ints, Ints]:
        """Bounds on the totals that reach from where they are to where they should be."""
        return np.minimum(self.low, self.total), np.maximum(self.high, self.total)

    def favourites(self) -> Bools:
        """The forms that would come nearest to all the bounds, if one filled the whole board."""
        forms, cells = self.board.forms, self.board.spec.area
        copies = cells / forms.area
        weights = [forms.piece == piece for piece in range(self.pieces)]
        for each in self.sums:
            named = np.bincount(each.keys % len(forms), each.by_key, len(forms))
            weights.append(each.by_form + named / cells)
        totals = np.array(weights).T * copies[:, None]
        miss = np.abs(totals.clip(self.low, self.high) - totals).sum(axis=1)
        return np.asarray(np.isclose(miss, miss.min()))

    def appeal(self, tiles: Tiles) -> Floats:
        """For each tile, from -1 to 1: how much it does for the totals that are furthest out."""
        lack, areas = self.lack, self.board.forms.area[tiles.form]
        found = (lack[tiles.piece] * areas).astype(float)
        for each, lacking in zip(self.sums, lack[self.pieces :], strict=True):
            weights = each.weights(tiles)
            found += lacking * areas * weights / max(np.abs(weights).max(initial=0), 1) ** 2
        return np.asarray(found / max(np.abs(found).max(initial=0), 1))


class Crossings:
    """How many links inside tiles cross each line."""

    def __init__(self, board: Board) -> None:
        self.lines = board.lines
        self.required = np.append(board.lines.required, False)  # the last is for padding
        self.total = np.zeros(len(self.required), np.int64)

    def add(self, tiles: Tiles, times: int) -> None:
        np.add.at(self.total, self.lines.of_link[tiles.links].ravel(), times)

    def faults(self) -> Ints:
        return np.flatnonzero(self.required & (self.total == 0))

    def rows(self, tiles: Tiles, lines: Ints) -> WindowRows:
        """Some tile crosses each of these lines, which are sorted."""
        crossed = self.lines.of_link[tiles.links]
        row = np.searchsorted(lines, crossed)
        option, link = np.nonzero(np.append(lines, -1)[row] == crossed)
        option, row = np.divmod(np.unique(option * len(lines) + row[option, link]), len(lines))
        once = np.ones(len(lines), np.int64)
        return WindowRows(row, option, np.ones_like(option), once, once * INFINITY)
