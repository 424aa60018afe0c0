"""How far a mean can be trusted, and whether two entrants can be told apart."""

from __future__ import annotations

from functools import lru_cache
from math import erfc, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

LEVEL = 0.05  # the chance of a false alarm, in a test or outside an interval
FEWEST_PAIRS = 6  # five wins out of five are not yet below that level

_RESAMPLES = 2000
_NORMAL_MEAN = 500  # the mean of this many values is as good as normal, and resampling is slow
_NORMAL_RANK_SUM = 50  # likewise for a sum of signed ranks


def mean_interval(values: Floats) -> tuple[float, float] | None:
    """The percentile bootstrap. It is seeded, so the same runs always give the same report."""
    if len(values) < 2:
        return None
    if len(values) > _NORMAL_MEAN:
        reach = NormalDist().inv_cdf(1 - LEVEL / 2) * values.std(ddof=1) / sqrt(len(values))
        low, high = np.clip(values.mean() + reach * np.array([-1, 1]), values.min(), values.max())
    else:
        means = np.random.default_rng(0).choice(values, (_RESAMPLES, len(values))).mean(axis=1)
        low, high = np.quantile(means, [LEVEL / 2, 1 - LEVEL / 2])
    return float(low), float(high)


@lru_cache(maxsize=2 * _NORMAL_RANK_SUM)
def _rank_sum_chances(ranks: tuple[int, ...]) -> Floats:
    """Of each sum of the positive ranks, if every sign were tossed."""
    chances = np.zeros(sum(ranks) + 1)
    chances[0] = 1
    for rank in ranks:
        chances = (chances + np.roll(chances, rank)) / 2
    return chances


def signed_rank_test(differences: Floats) -> tuple[float, bool]:
    """Wilcoxon's test, without the zeros: its two-sided p-value, and whether the rest lean above 0.

    SciPy has it too, but takes longer to import than a whole report takes to write.
    """
    differences = differences[differences != 0]
    _, group, sizes = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    ranks = (2 * np.cumsum(sizes) - sizes + 1)[group]  # doubled, so that shared ones are whole
    above, total = int(ranks[differences > 0].sum()), int(ranks.sum())
    if len(ranks) > _NORMAL_RANK_SUM:
        deviation = sqrt(np.square(ranks, dtype=float).sum()) / 2
        return erfc(abs(above - total / 2) / deviation / sqrt(2)), 2 * above > total
    tail = _rank_sum_chances(tuple(sorted(ranks.tolist())))[: min(above, total - above) + 1].sum()
    return min(2 * float(tail), 1.0), 2 * above > total


def holm(ps: Floats) -> Floats:
    """Corrected p-values: the chance of any false alarm among them all is below the level.

    It holds however the tests depend on each other, as tests of the same runs do.
    """
    order, corrected = np.argsort(ps), np.empty(len(ps))
    corrected[order] = np.maximum.accumulate(ps[order] * np.arange(len(ps), 0, -1))
    return np.minimum(corrected, 1)
