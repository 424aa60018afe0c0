"""A board with a few rectangular holes, such as an L, as a small grid of boxes."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board

_MOST_PATCHES = 81  # enough for any four holes; with more, nearly every line is near some edge


def edges_of(mask: Bools) -> list[Ints]:
    """By axis: the two walls, and the grid lines across which the mask changes somewhere."""
    edges = []
    for axis, side in enumerate(mask.shape):
        others = tuple(other for other in range(mask.ndim) if other != axis)
        changes = np.flatnonzero(np.diff(mask, axis=axis).any(axis=others)) + 1
        edges.append(np.concatenate([[0], changes, [side]]))
    return edges


class Floor(NamedTuple):
    """The edges of the holes part the board into *patches*, each wholly free or wholly a hole."""

    edges: list[Ints]  # by axis
    is_free: Bools  # by patch

    @property
    def has_holes(self) -> bool:
        return not self.is_free.all()

    @property
    def holes(self) -> tuple[Ints, Ints]:
        """Where each patch that is a hole starts, and where it ends, by axis and patch."""
        axes = list(zip(self.edges, np.nonzero(~self.is_free), strict=True))
        starts, ends = ([edges[at + past] for edges, at in axes] for past in (0, 1))
        return np.array(starts), np.array(ends)

    def is_clear(self, start: Ints, end: Ints) -> Bools:
        """For boxes with a row each, whether they miss every hole."""
        clear = np.ones(len(start), bool)
        for hole_start, hole_end in zip(*map(np.transpose, self.holes), strict=True):
            clear &= ((end <= hole_start) | (hole_end <= start)).any(axis=1)
        return clear


def floor_of(board: Board) -> Floor | None:
    """None if there are too many patches."""

    def found() -> Floor | None:
        free = board.spec.free
        is_whole = board.spec.area == free.size
        edges = [np.array([0, side]) for side in free.shape] if is_whole else edges_of(free)
        if prod(len(each) - 1 for each in edges) > _MOST_PATCHES:
            return None
        return Floor(edges, free[np.ix_(*(each[:-1] for each in edges))])

    return board.remembered("floor", found)
