"""Loose packings, in which each tile has its whole bounding box to itself."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.methods.roomy.layout import EMPTY, Laid, Layout

_FIRST_FIT_CELLS = 200_000_000  # tiles times cells; looking at so many takes about a second


def _on_grid(room: Bools, box: Ints, most: int) -> Ints:
    """Takes the first so many free boxes of a grid, and returns their corners."""
    counts = np.array(room.shape) // box
    grid = room[tuple(map(slice, counts * box))].reshape(np.column_stack([counts, box]).ravel())
    inner = tuple(range(1, grid.ndim, 2))
    chosen = np.argwhere(grid.all(axis=inner))[:most]
    np.moveaxis(grid, inner, range(-len(box), 0))[tuple(chosen.T)] = False
    return np.asarray(chosen * box)


def _first_fit(room: Bools, box: Ints) -> Ints:
    """Takes the first free box wherever it is, and returns its corner, if there is one."""
    fits = room
    for axis, side in enumerate(box.tolist()):
        fits, length = fits.swapaxes(0, axis), 1
        while length < side:  # `fits` marks the starts of free runs of this length
            more = min(length, side - length)
            fits, length = fits[:-more] & fits[more:], length + more
        fits = fits.swapaxes(0, axis)
    if not fits.any():
        return np.zeros((0, len(box)), np.int64)
    corner = np.array(np.unravel_index(fits.argmax(), fits.shape))
    room[tuple(map(slice, corner, corner + box))] = False
    return corner[None]


def shelved(layout: Layout, wanted: Ints, gap: int) -> Laid | None:
    """So many more of each piece, the largest first. With a `gap` of 1, no two tiles touch."""
    forms = layout.forms
    room = (layout.owner[:-1] == EMPTY).reshape(layout.size)
    if gap:
        # Each box has the gap on its far sides, and so has each tile that is already there.
        room = np.pad(room, [(0, axis not in layout.wraps) for axis in range(room.ndim)], "edge")
        taken = np.zeros_like(room)
        taken[tuple(map(slice, layout.size))] = layout.pinned[:-1].reshape(layout.size)
        for axis in range(room.ndim):
            taken |= np.roll(taken, 1, axis)
        room &= ~taken
    boxes = forms.extent + gap
    volumes = np.zeros(len(wanted), np.int64)
    volumes[forms.piece] = boxes.prod(axis=1)
    if volumes @ wanted > np.count_nonzero(room):
        return None
    corners, laid = [np.zeros((0, room.ndim), np.int64)], [np.zeros(0, np.int64)]

    def lay(form: int, found: Ints) -> int:
        corners.append(found + forms.offsets[form, 0])
        laid.append(np.full(len(found), form))
        return len(found)

    affordable = _FIRST_FIT_CELLS // room.size
    by_grid = wanted.sum() > affordable  # first fit packs more tightly, if there is time for it
    looks = affordable + len(forms)  # the last look for each form finds nothing
    for piece in np.argsort(-volumes, kind="stable").tolist():
        own = np.flatnonzero((forms.piece == piece) & layout.fitting)
        own, left = own[np.unique(boxes[own], axis=0, return_index=True)[1]], wanted[piece]
        if by_grid:
            for form in own.tolist():
                left -= lay(form, _on_grid(room, boxes[form], left))
        for form in own.tolist():
            while left and looks:
                looks -= 1
                if not lay(form, _first_fit(room, boxes[form])):
                    break
                left -= 1
        if left:
            return None
    anchors = np.ravel_multi_index(tuple(np.concatenate(corners).T), layout.size)
    return Laid(np.asarray(anchors), np.concatenate(laid))
