"""`all: equal` and `all: different`: how the numbers on the covered cells of an area compare."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pavage.arrays import Bools, group_by, runs
from pavage.errors import Unsupported
from pavage.geometry.areas import Areas
from pavage.models import sums
from pavage.spec.constraints import Quota

if TYPE_CHECKING:
    from pavage.models.model import Model

MAX_COMPARISONS = 2_000_000  # two cells of an area and a number


def areas_with(relation: str, quota: Quota, areas: Areas) -> Bools:
    """For each area, whether its numbers must be related so."""
    return np.broadcast_to(np.array(quota.alike, object) == relation, areas.number)


def compare_numbers(model: Model, quota: Quota, areas: Areas) -> None:
    """Every two cells are compared, so that the rows are as symmetric as the areas."""
    marks = model.spec.shown_marks
    is_equal = areas_with("equal", quota, areas)
    if (areas.sizes[is_equal].astype(np.int64) ** 2).sum() * len(marks) > MAX_COMPARISONS:
        raise Unsupported(
            "the areas under `all: equal` are too large: the squares of their sizes, times the "
            f"numbers of the set, may add up to {MAX_COMPARISONS:,}"
        )
    starts, by_area = group_by(areas.area, areas.number)
    members = np.flatnonzero(is_equal[areas.area])
    member, partner = runs(starts, areas.area[members])
    first, second = areas.cell[members[member]], areas.cell[by_area[partner]]
    different = np.flatnonzero(areas_with("different", quota, areas))
    for mark in marks:
        shows = sums.showing(model, mark)
        model.add(shows.over(areas).at(different).between("different", high=1))
        agrees = shows.plus(sums.empty(model))
        model.add(shows.at(first).plus(agrees.at(second), -1).between("equal", high=0))
