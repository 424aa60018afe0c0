"""The parts of a System: sets of options that no row joins to any other.

A rule that couples two stretches of the board has a row that reaches both, and so makes them one
part. The solutions are therefore exactly the ways to choose a solution of each part.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, components, group_by
from pavage.geometry import Board
from pavage.models.system import System, beyond_a_system, system_of

_FORCING_ROUNDS = 8  # the first clears away given tiles; a long chain of others is left to methods


class Part(NamedTuple):
    """Both arrays are in increasing order. An index into one is a *local* number."""

    cells: Ints  # of the board
    options: Ints  # of the System: some placements, and then some ways to leave a cell empty


class LocalRows(NamedTuple):
    """A part's System, in local numbers. The first rows say that each cell has one option."""

    row: Ints
    option: Ints
    weight: Ints
    low: Ints
    high: Ints
    worth: Ints  # of each option, to the objective
    is_placement: Bools


@dataclass(eq=False)
class Kind:
    """Parts that are alike: in local numbers they have the same rows, and so the same solutions."""

    rows: LocalRows
    parts: list[Part] = field(default_factory=list)

    @property
    def options(self) -> int:
        return len(self.rows.worth)

    @property
    def cells(self) -> int:
        return len(self.parts[0].cells)


class Division(NamedTuple):
    system: System
    forced: Ints  # the options that are in every solution, and in no part
    kinds: list[Kind]  # the smallest first
    is_possible: bool  # False if some row plainly cannot be met; then there are no kinds

    @property
    def forced_worth(self) -> int:
        """The objective, less what the parts add to it."""
        worth = self.system.worth
        return 0 if worth is None else self.system.constant + int(worth[self.forced].sum())


def _row_sums(system: System, entries: Bools) -> Ints:
    sums = np.zeros(len(system.low), np.int64)
    np.add.at(sums, system.row[entries], system.weight[entries])
    return sums


def _without_forced(system: System) -> tuple[System, Ints]:
    """Takes each option that is the last hope of a row. Returns the rest, and those options."""
    is_forced = np.zeros(system.options, bool)
    for _ in range(_FORCING_ROUNDS):
        entries = np.bincount(system.row, minlength=len(system.low))
        last_hopes = system.option[((entries == 1) & (system.low > 0))[system.row]]
        if not len(last_hopes):
            break
        is_forced[last_hopes] = True
        taken = _row_sums(system, is_forced[system.option])
        system = replace(system, low=system.low - taken, high=system.high - taken)
        system = system.without(last_hopes).pruned()
    return system, np.flatnonzero(is_forced)


def _grouped(part: Ints, parts: int) -> tuple[list[slice], Ints, Ints]:
    """For things that each have a part: the slices of an order, that order, and local numbers."""
    starts, order = group_by(part, parts)
    local = np.empty(len(part), np.int64)
    local[order] = np.arange(len(part)) - starts[part[order]]
    return [slice(*ends) for ends in pairwise(starts.tolist())], order, local


def _kinds(system: System, binding: Bools) -> list[Kind]:
    """Of a system in which only the `binding` rows can fail."""
    entries = np.flatnonzero(binding[system.row])
    entries = entries[np.lexsort([system.option[entries], system.row[entries]])]
    rows, row = np.unique(system.row[entries], return_inverse=True)
    options, option = np.unique(system.option[entries], return_inverse=True)
    in_one_row = row[1:] == row[:-1]
    first = components(len(options), option[1:][in_one_row], option[:-1][in_one_row])
    firsts, part_of_option = np.unique(first, return_inverse=True)
    part_of_row = np.zeros(len(rows), np.int64)
    part_of_row[row] = part_of_option[option]

    option_spans, option_order, local_option = _grouped(part_of_option, len(firsts))
    row_spans, row_order, local_row = _grouped(part_of_row, len(firsts))
    entry_spans, entry_order, _ = _grouped(part_of_option[option], len(firsts))
    options, rows = options[option_order], rows[row_order]
    by_entry = np.stack([local_row[row], local_option[option], system.weight[entries]])
    by_entry, by_row = by_entry[:, entry_order], np.stack([system.low[rows], system.high[rows]])
    worth = np.zeros_like(options) if system.worth is None else system.worth[options]
    is_placement, free = options < len(system.board.placements), np.flatnonzero(system.board.free)

    kinds: dict[Hashable, Kind] = {}
    for of_entries, of_rows, of_options in zip(entry_spans, row_spans, option_spans, strict=True):
        cells = free[rows[of_rows][rows[of_rows] < system.cells]]
        own = LocalRows._make(
            (
                *by_entry[:, of_entries],
                *by_row[:, of_rows],
                worth[of_options],
                is_placement[of_options],
            )
        )
        looks = (len(cells), *(column.tobytes() for column in own))
        kinds.setdefault(looks, Kind(own)).parts.append(Part(cells, options[of_options]))
    return sorted(kinds.values(), key=lambda kind: kind.options)


def divided(board: Board) -> Division | None:
    """None if some rule is more than rows about single tiles and cells."""
    if beyond_a_system(board):
        return None
    whole = system_of(board, implied=False)
    if whole.soft.any() or whole.orbit is not None:
        return None
    system, forced = _without_forced(whole)
    least, most = _row_sums(system, system.weight < 0), _row_sums(system, system.weight > 0)
    if ((system.low > most) | (system.high < least)).any():
        return Division(whole, forced, [], is_possible=False)
    binding = (system.low > least) | (system.high < most)
    # Bounds that cannot fail are made alike, whatever was taken from them.
    system = replace(system, low=system.low.clip(min=least), high=system.high.clip(max=most))
    return Division(whole, forced, _kinds(system, binding), is_possible=True)
