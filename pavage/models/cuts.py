"""Rows added between solves, to rule out what has been seen."""

from __future__ import annotations

import numpy as np

from pavage.geometry import Solution
from pavage.models.model import Model
from pavage.models.rows import Sum


def exclude_tiling(model: Model, solution: Solution) -> None:
    """The next solution lays some tile differently."""
    used = solution.tiles.index_of(model.placements) >= 0
    # Where cells may stay empty, a solution may also hold all of these tiles and more.
    weights = used.astype(np.int64) if model.empty is None else np.where(used, 1, -1)
    total = Sum.of(np.arange(len(used)), weights)
    model.add(total.between("other-tiling", high=len(solution.tiles) - 1))


def exclude_numbers(model: Model, solution: Solution) -> None:
    """The next solution has other numbers. If all of them are given, there is none."""
    shown = np.zeros(0, np.int32)
    if model.number is not None and solution.numbers is not None and model.spec.set:
        numbers = solution.numbers.ravel()
        cells = np.flatnonzero(numbers >= 0)
        shown = model.number[cells, numbers[cells] - model.spec.set.first]
        shown = shown[shown >= 0]
    model.add(Sum.of(shown).between("other-numbers", high=len(shown) - 1))


def demand_better(model: Model, value: int) -> None:
    """The next solution has a better objective than this."""
    assert model.objective and model.spec.objective
    ends = (value + 1, None) if model.spec.objective.maximize else (None, value - 1)
    model.add(model.objective.between("better", *ends))
