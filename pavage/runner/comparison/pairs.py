"""Whether two entrants can be told apart, over all the problems and in each family."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from math import log
from typing import NamedTuple

import numpy as np

from pavage.runner.comparison.scores import Samples, Scores
from pavage.runner.comparison.selection import Pair
from pavage.runner.comparison.statistics import LEVEL, holm, signed_rank_test

TIE_SHARE = 0.05  # times this close are a draw, which the order of the runs alone could decide
LEAST_SECONDS = 1e-6  # the clocks' resolution; a ratio takes a time of 0 as this
MAX_FAMILY_TESTS = 5_000  # unless the pairs are named


class Difference(NamedTuple):
    """A paired test of two entrants, on what both took."""

    first: str
    second: str
    pairs: int
    ratio: float | None  # the second's PAR-2 time over the first's: the geometric mean
    p: float  # of this test by itself
    better: str | None  # None if they cannot be told apart, once p is corrected
    corrected_p: float  # for the number of tests, by Holm's method
    family: str | None  # None for all the problems
    first_wins: int
    second_wins: int
    first_unsolved: int  # pairs in which its time has the penalty for an unsolved run
    second_unsolved: int


class Tests(NamedTuple):
    """The p-values of each list are corrected together."""

    overall: list[Difference]
    by_family: list[Difference]
    are_named: bool  # or else they are of every pair


def _difference(scores: Scores, samples: Samples, pair: Pair, family: str | None) -> Difference:
    """Not yet corrected. Where neither solved a problem, primal integrals stand in for times."""
    columns = list(map(scores.entrants.index, pair))
    both_took = ~np.isnan(samples.par2[:, columns]).any(axis=1)
    times, integrals, unsolved = (matrix[:, columns][both_took] for matrix in samples)
    by_quality = ((unsolved == 1) & ~np.isnan(integrals)).all(axis=1, keepdims=True)
    costs = np.log(np.maximum(np.where(by_quality, integrals, times), LEAST_SECONDS))
    leads = costs[:, 1] - costs[:, 0]
    clear_leads = leads[np.abs(leads) > log(1 + TIE_SHARE)]
    p, first_leads = signed_rank_test(clear_leads)
    return Difference(
        *pair,
        pairs=len(leads),
        ratio=float(np.exp(leads.mean())) if len(leads) else None,
        p=p,
        better=pair[0] if first_leads else pair[1],
        corrected_p=p,
        family=family,
        first_wins=int((clear_leads > 0).sum()),
        second_wins=int((clear_leads < 0).sum()),
        first_unsolved=int(np.count_nonzero(unsolved[:, 0])),
        second_unsolved=int(np.count_nonzero(unsolved[:, 1])),
    )


def _corrected(differences: list[Difference]) -> list[Difference]:
    """Two entrants with no problem in common were not tested, so they add to no correction."""
    tested = np.array([difference.pairs > 0 for difference in differences], bool)
    ps = np.array([difference.p for difference in differences])
    ps[tested] = holm(ps[tested])
    return [
        difference._replace(corrected_p=p, better=difference.better if p < LEVEL else None)
        for difference, p in zip(differences, ps.tolist(), strict=True)
    ]


def paired_tests(scores: Scores, named: Sequence[Pair] | None = None) -> Tests:
    """Of the named pairs; or else of every pair, in the order of the ranking."""
    takers = [score.entrant for score in scores.ranking[:-1] if score.taken]
    pairs = named or list(combinations(takers, 2))
    whole = scores.samples(range(len(scores.cases)))
    overall = [_difference(scores, whole, pair, None) for pair in pairs]
    families = scores.families if len(scores.families) > 1 else {}
    if not named and len(pairs) * len(families) > MAX_FAMILY_TESTS:
        families = {}
    samples = {family: scores.samples(rows) for family, rows in families.items()}
    by_family = [
        _difference(scores, own, pair, family) for pair in pairs for family, own in samples.items()
    ]
    return Tests(_corrected(overall), _corrected(by_family), bool(named))
