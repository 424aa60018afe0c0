"""Where a form has room: on free cells only, and on clues that are true of it.

All its origins are tested at once, so placements that the clues rule out are never listed.
"""

from __future__ import annotations

from functools import cached_property
from math import prod
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.spec.clues import UNKNOWN, CellClues, true_clues
from pavage.spec.outlines import Outline, box_outline
from pavage.spec.shapes import Size
from pavage.spec.values import MAX_CELLS

_FEW_CELLS = 8  # they are added up sooner than a table of sums is made


class _Flags:
    """Some cells of an array, to be counted under a form at each origin where its box fits."""

    def __init__(self, flags: Bools) -> None:
        self.flags = flags.view(np.uint8)

    @cached_property
    def _above_and_left(self) -> Ints:
        sums = np.zeros(np.add(self.flags.shape, 1), np.int32)
        sums[1:, 1:] = self.flags.cumsum(0, np.int32).cumsum(1, np.int32)
        return sums

    def under(self, extent: Size, cells: Outline | None) -> Any:
        """Under these cells of a box, or under all of it."""
        area = prod(extent) if cells is None else len(cells)
        if len(extent) == 2 and _FEW_CELLS < area == prod(extent):
            height, width = extent
            bands = self._above_and_left[height:] - self._above_and_left[:-height]
            return bands[:, width:] - bands[:, :-width]
        sides = zip(self.flags.shape, extent, strict=True)
        origins = [max(side - long + 1, 0) for side, long in sides]
        counts = np.zeros(origins, np.min_scalar_type(area))
        for cell in cells or box_outline(extent):
            moved = zip(cell, origins, strict=True)
            counts += self.flags[tuple(slice(at, at + many) for at, many in moved)]
        return counts


class Room:
    """`view` has the cell at each position of an array, in which cells may repeat."""

    def __init__(self, view: Ints, free: Bools, clues: CellClues | None) -> None:
        self._clues = clues and clues._replace(labels=clues.labels.ravel()[view])
        self._blocked = _Flags(~free.ravel()[view])
        self._clued = self._clues and _Flags(self._clues.labels >= 0)
        self._false: dict[str, _Flags] = {}

    def is_too_large(self, extent: Size) -> bool:
        """Whether this box, and so each larger one, meets a hole or too many clues everywhere."""
        fits = self._blocked.under(extent, None) == 0
        if self._clues and self._clued and self._clues.per_tile.high is not None:
            fits &= self._clued.under(extent, None).astype(np.int32) <= self._clues.per_tile.high
        return not fits.any()

    def origins(self, name: str, extent: Size, outline: Outline | None = None) -> Bools:
        """Where a form of the piece with this name can start. With no outline it fills its box."""
        fits: Bools = self._blocked.under(extent, outline) == 0
        if not (self._clues and self._clued):
            return fits
        least, most = self._clues.per_tile
        if least or most is not None:
            held = self._clued.under(extent, outline).astype(np.int32, copy=False)
            fits &= (held >= (least or 0)) & (held <= (MAX_CELLS if most is None else most))
        true = true_clues(self._clues.mean, name, extent, outline)
        if isinstance(true, str):
            return np.asarray(fits & (self._other_than(true).under(extent, outline) == 0))
        for cell, clue in zip(outline or box_outline(extent), true, strict=True):
            fits &= self._other_than(clue).under(extent, (cell,)) == 0
        return fits

    def _other_than(self, clue: str) -> _Flags:
        """The cells whose clues are false where this one is true."""
        assert self._clues
        clue = clue if clue in self._clues.words else UNKNOWN
        if clue not in self._false:
            is_false = (self._clues.labels >= 0) & ~self._clues.saying(clue, UNKNOWN)
            self._false[clue] = _Flags(is_false)
        return self._false[clue]
