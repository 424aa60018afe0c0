"""Cells whose removal leaves more odd regions than they can serve with dominoes."""

from typing import Literal, TypedDict

import numpy as np

from ..arrays import components
from ..errors import require
from ..problem import Problem
from ..saved import Bools
from .cell_sets import Cells, cells_under, domino_pairs, named, pair_called, shortfall


class Tutte(TypedDict):
    """Without the `removed` cells, the board falls into regions, of which so many are odd."""

    kind: Literal["tutte"]
    removed: Cells
    odd_regions: int


def odd_regions(problem: Problem, removed: Bools) -> tuple[int, Bools]:
    """How many regions of odd area are left, and their cells."""
    pairs = domino_pairs(problem)
    region = components(len(removed), pairs[~removed[pairs].any(axis=1)])
    odd = np.bincount(region[problem.free & ~removed], minlength=len(region)) % 2 == 1
    return int(odd.sum()), odd[region]


def check(problem: Problem, certificate: Tutte, best: int | None) -> str:
    removed = cells_under(problem, certificate, "removed")
    regions, spare = odd_regions(problem, removed)[0], int(np.count_nonzero(removed))
    require(regions == certificate.get("odd_regions"), f"there are {regions} odd regions")
    ending = shortfall(problem, regions - spare, best)
    counted = f"{regions:,} region{'s' * (regions != 1)} of odd area"
    if not spare:
        return f"The board has {counted}, {ending}"
    return (
        f"Without {named(problem, removed)}, the board has {counted}. Each of these needs a "
        f"{pair_called(problem)} to a removed cell of its own, {ending}"
    )
