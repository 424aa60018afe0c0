"""All the polyforms of one area, on any grid, and which of them have holes.

Polyforms grow one cell at a time, thousands at once, in a *window*: a block of the grid with a
margin of one period all round. There a polyform is a row of the indices of its cells.
"""

from __future__ import annotations

from functools import cache

import numpy as np

from pavage.arrays import Bools, Ints, distinct_values
from pavage.spec.outlines import Space

_AT_ONCE = 2_000  # polyforms; more would only fill the memory
_IN_ORDER = np.dtype(">u2")  # as bytes, rows of these sort as rows of numbers do


class _Window:
    """It has room for any polyform of this area that is pushed against the margin."""

    def __init__(self, area: int, dimensions: int, space: Space) -> None:
        period = np.array([1, space.kinds, 1][:dimensions])
        size = period * (area + 2)
        strides = np.cumprod([1, *size[:0:-1]])[::-1]
        places = np.argwhere(np.ones(size, bool))
        self.strides, self.origin = strides, int(period @ strides)
        self.places = places - period
        self.is_margin = ((places < period) | (places >= size - period)).any(axis=1)

        # Kinds of cell with fewer neighbours than others have some twice.
        firsts = [(0, kind, 0)[:dimensions] for kind in range(space.kinds)]
        steps = [np.subtract(list(space.neighbours(first)), first) @ strides for first in firsts]
        steps = [np.resize(row, max(map(len, steps))) for row in steps]
        self.neighbours = (
            np.arange(len(places))[:, None] + np.array(steps)[places[:, 1] % period[1]]
        )

        # A row for each cell and a column for each motion. Solids cannot be turned over.
        images = space.images(places, True, dimensions == 2).swapaxes(0, 1)
        self._images = (images @ strides).astype(np.int16)
        self._periods = np.moveaxis((images - images % period) * strides, 2, 0).astype(np.int16)

    def least_images(self, forms: Ints) -> Ints:
        """Each polyform in the way that comes first, as sorted cells, of all that it can lie in."""
        by_cell = forms.T
        corners = sum(along[by_cell].min(axis=0) for along in self._periods)
        pushed = np.moveaxis(self._images[by_cell] - corners + self.origin, 0, 2)
        images = _as_words(np.sort(pushed, axis=2))
        return _as_rows(images[np.arange(len(forms)), images.argmin(axis=1)])

    def grown(self, forms: Ints) -> Ints:
        """Those with one cell more, each once."""
        beside = np.sort(self.neighbours[forms].reshape(len(forms), -1), axis=1)
        is_new = (beside[:, :, None] != forms[:, None, :]).all(axis=2)
        is_new[:, 1:] &= beside[:, 1:] != beside[:, :-1]
        larger = np.column_stack([forms[is_new.nonzero()[0]], beside[is_new]])
        return _distinct(self.least_images(larger))

    def have_holes(self, forms: Ints) -> Bools:
        """Whether water from the margin, passing only through edges, leaves a cell dry."""
        is_empty = np.ones((len(self.places), len(forms)), bool)
        is_empty[forms.T, np.arange(len(forms))] = False
        empty = np.packbits(is_empty, axis=1)
        inner = np.flatnonzero(~self.is_margin)
        wet = np.where(self.is_margin[:, None], empty, np.uint8(0))
        while True:
            reached = np.bitwise_or.reduce(wet[self.neighbours[inner]], axis=1) & empty[inner]
            if not (reached & ~wet[inner]).any():
                break
            wet[inner] |= reached
        dry = np.bitwise_or.reduce(empty & ~wet, axis=0)
        return np.unpackbits(dry, count=len(forms)).astype(bool)


def _as_words(rows: Ints) -> Ints:
    return np.ascontiguousarray(rows, _IN_ORDER).view(f"S{2 * rows.shape[-1]}")[..., 0]


def _as_rows(words: Ints) -> Ints:
    return words.view(_IN_ORDER).reshape(len(words), -1).astype(np.int16)


def _distinct(rows: Ints) -> Ints:
    return _as_rows(distinct_values(_as_words(rows)))


@cache
def polyforms(area: int, dimensions: int, space: Space) -> Ints:
    """Each flat polyform up to turning over, or each polycube up to rotation, as an outline.

    Their numbers in this order are part of their names, so the order must never change.
    """
    window = _Window(area, dimensions, space)
    single_cells = window.origin + window.strides[1] * np.arange(space.kinds)[:, None]
    forms = _distinct(window.least_images(single_cells))
    for _ in range(area - 1):
        batches = (forms[at : at + _AT_ONCE] for at in range(0, len(forms), _AT_ONCE))
        forms = _distinct(np.concatenate(list(map(window.grown, batches))))
    outlines: Ints = window.places.astype(np.int16).take(forms, axis=0)
    return outlines


def have_holes(outlines: Ints, space: Space) -> Bools:
    """For outlines of one area. A hole may touch the outside at a corner."""
    window = _Window(outlines.shape[1], outlines.shape[2], space)
    return window.have_holes(outlines @ window.strides + window.origin)
