"""Rows that leave out arrays which are no better than others. A plain Model has none of them.

Mirroring is broken on the tiles alone and renaming on the numbers alone, so any solution can be
mirrored first and renamed second to obey both. Cuts remove only arrays that fail a goal or beat
nothing, and so do all of their images.
"""

from __future__ import annotations

from itertools import islice, pairwise

import numpy as np

from pavage.arrays import Ints
from pavage.geometry import Board
from pavage.geometry.squares import turning_squares
from pavage.geometry.symmetry import symmetries
from pavage.models.frequencies.pairs import set_of, wanted_frequencies
from pavage.models.model import Model
from pavage.models.rows import Sum, rows_of_table
from pavage.spec import Spec
from pavage.spec.terms import Number

_ORDERED_CELLS = 60  # later cells seldom hold the first of a number
_COMPARED_TILES = 4  # each doubles the weights, and prunes half as much as the one before
_MOST_SYMMETRIES = 8  # a square's; the many shifts of a torus would add little

# Besides goals: the features under which two dominoes may be turned in their 2×2 block,
_SAFE_TO_TURN = {"holes", "topology", "cover", "given", "forbid", "set", "objective"}
# and those that tell numbers apart only in ways that `interchangeable` sees.
_SAFE_TO_RENAME = _SAFE_TO_TURN | {"fault_free", "tatami", "constraints"}


def _numbers_in_terms(spec: Spec) -> set[int]:
    owners = (*spec.constraints, *filter(None, [spec.objective]))
    return {term.number for owner in owners for term, _ in owner.terms if isinstance(term, Number)}


def interchangeable(board: Board) -> list[list[int]]:
    """Groups of numbers, from 0 for the set's first, that nothing in the spec tells apart."""
    spec, dominoes = board.spec, set_of(board)
    assert spec.numbers is not None
    named = _numbers_in_terms(spec)
    named |= set(np.unique(spec.numbers).tolist())
    summed = np.zeros(dominoes.kinds, np.int64)
    for combination in spec.objective.combinations if spec.objective else ():
        summed[dominoes.kind(*combination)] = 1
    numbers = np.arange(dominoes.first, dominoes.double + 1)
    wanted = np.column_stack([*wanted_frequencies(board), summed])
    table = wanted[dominoes.kind(numbers[:, None], numbers)]

    def alike(a: int, b: int) -> bool:
        swapped = np.arange(len(numbers))
        swapped[[a, b]] = b, a
        return np.array_equal(table[a], table[b, swapped])

    groups: list[list[int]] = []
    for index in np.flatnonzero(~np.isin(numbers, list(named))).tolist():
        if group := next((group for group in groups if alike(group[0], index)), None):
            group.append(index)
        else:
            groups.append([index])
    return groups


def _renaming(model: Model, number: Ints) -> None:
    """Numbers that could swap names make their first appearances in order."""
    chosen = number[number[:, 0] >= 0][:_ORDERED_CELLS]
    before = np.tri(len(chosen), k=-1, dtype=bool)
    for group in interchangeable(model.board):
        for earlier, later in pairwise(group):
            table = np.column_stack([chosen[:, later], np.where(before, chosen[:, earlier], -1)])
            model.add(rows_of_table("renaming", table, [-1] + [1] * len(chosen), low=0))


def _mirroring(model: Model) -> None:
    """The first few tile variables, read as a binary number, are at least their images."""
    variable = np.argsort(model.placements.keys)  # of each of the board's placements
    first = variable[:_COMPARED_TILES]
    weights = 2 ** np.arange(len(first))[::-1]
    for symmetry in islice(symmetries(model.board), 1, _MOST_SYMMETRIES):
        images = variable[symmetry.placements[:_COMPARED_TILES]]
        difference = Sum.of(np.append(first, images), np.append(weights, -weights))
        model.add(difference.between("mirroring", low=0))


def _no_turning_pairs(model: Model, number: Ints) -> None:
    """Two dominoes side by side with one number on a diagonal can be turned: a second solution."""
    cells, tiles = turning_squares(model.placements)
    for pair in (tiles[:, :2], tiles[:, 2:]):
        for diagonal in ((0, 3), (1, 2)):
            ends = number[cells[:, diagonal]].transpose(0, 2, 1).reshape(-1, 2)
            table = np.column_stack([np.repeat(pair, number.shape[1], axis=0), ends])
            model.add(rows_of_table("no-turning", table[(ends >= 0).all(axis=1)], high=3))


def break_symmetry(model: Model) -> None:
    spec = model.spec
    if model.plain or model.number is None or not (spec.goals.keys() or spec.objective):
        return
    features = {feature for feature in spec.features if not feature.startswith("goals.")}
    if features <= _SAFE_TO_RENAME:
        _renaming(model, model.number)
    _mirroring(model)
    if spec.goals.unique and features <= _SAFE_TO_TURN:
        _no_turning_pairs(model, model.number)
