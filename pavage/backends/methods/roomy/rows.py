"""The rules, as rows over the tiles that one window could take."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.models.rows import INFINITY


class WindowRows(NamedTuple):
    """Entry i gives `option[i]` the positive weight `weight[i]` in `row[i]`."""

    row: Ints
    option: Ints
    weight: Ints
    low: Ints
    high: Ints


def at_most(weights: Ints, high: int) -> WindowRows:
    """One row, from a weight for every option. None may be negative."""
    option = np.flatnonzero(weights)
    return WindowRows(
        np.zeros_like(option), option, weights[option], np.array([0]), np.array([high])
    )


def between(weights: Ints, areas: Ints, cells: int, low: int, high: int) -> list[WindowRows]:
    """Bounds on a sum with weights of any sign, over options that cover `cells` cells exactly.

    Each bound becomes a limit on how far the options fall short of the best weight for their area.
    The search then sees at once that a bound is lost, and not only at the last cell.
    """
    found = []
    for signed, least in ((weights, low), (-weights, -high)):
        if least > -INFINITY // 2 and len(areas):
            best = int(np.argmax(signed / areas))
            weight, area = int(signed[best]), int(areas[best])
            found.append(at_most(weight * areas - area * signed, weight * cells - area * least))
    return found
