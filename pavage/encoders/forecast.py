"""How long a Model will take to become clauses, from the lengths and bounds of its rows."""

from __future__ import annotations

import numpy as np

from pavage.models.model import Model

_SECONDS_PER_TERM = 2e-6  # in a clause, or a row that allows at most one
_SECONDS_PER_COUNTED_TERM = 1.5e-5  # in a counter, times the square root of its bound


def seconds_as_clauses(model: Model) -> float:
    """To encode its rows and load them into a solver. It is seldom out by a factor of three."""
    seconds = 0.0
    for rows in model.blocks:
        lengths = np.diff(rows.starts)
        # A counter runs up to the bound, on the true literals or the false, whichever are fewer.
        counted = np.maximum(
            np.minimum(rows.high, lengths - rows.high), np.minimum(rows.low, lengths - rows.low)
        )
        roots = np.sqrt(counted * (counted > 1))
        seconds += float(lengths @ (_SECONDS_PER_TERM + _SECONDS_PER_COUNTED_TERM * roots))
    return seconds
