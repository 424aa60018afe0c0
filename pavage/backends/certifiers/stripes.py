"""De Bruijn's colouring for bricks, found without listing any placement.

Weigh one of every p rows 1, and the next -1. A piece whose edges all lie a multiple of p rows apart
then weighs 0 wherever it is. Multiply this by the like for columns and layers, and a piece weighs 0
if it does so on any one axis. The board may not.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.roomy.scale import grains_of
from pavage.geometry import Board
from pavage.spec.outlines import mask_of
from pavage.spec.shapes import Size

if TYPE_CHECKING:
    from pavage.kernel.certificates.colouring import Colouring

_LARGEST_PATTERN = 4_096  # cells; the kernel lists the placements for a larger one


def _periods(board: Board) -> Iterator[Size]:
    """Those under which every piece weighs 0, the smallest first. 1 leaves an axis out."""
    grains = np.array([grains_of(mask_of(outline)) for outline in board.forms.outlines])
    surface, choices = board.spec.surface, []
    for axis, side in enumerate(board.size):
        longest = 1 if surface.mirrors(axis) else grains[:, axis].max()
        dividing = (p for p in range(1, longest + 1) if (grains[:, axis] % p == 0).any())
        choices.append([p for p in dividing if axis not in surface.glued or side % p == 0])
    for period in sorted(product(*choices), key=prod):
        cancels = (grains % period == 0) & (np.array(period) > 1)
        if prod(period) <= _LARGEST_PATTERN and cancels.any(axis=1).all():
            yield period


def _folded(cells: Ints, axis: int, period: int) -> Ints:
    """The sums over the slabs of each remainder."""
    slabs = np.moveaxis(cells, axis, 0)
    return np.stack([slabs[start::period].sum(axis=0) for start in range(period)], axis)


def stripes_certificate(board: Board) -> Colouring | None:
    for period in _periods(board):
        striped = [axis for axis, length in enumerate(period) if length > 1]
        totals = board.spec.free.astype(int)  # in the end, its weight by where the stripes start
        for axis, length in enumerate(period):
            totals = _folded(totals, axis, length)
        for axis in striped:
            totals = totals - np.roll(totals, -1, axis)
        if totals.any():
            weights = np.zeros(period, int)
            weights.flat[totals.argmin()] = 1
            for axis in striped:
                weights = weights - np.roll(weights, 1, axis)
            return {"kind": "colouring", "weights": weights.tolist()}
    return None
