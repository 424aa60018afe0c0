"""`connected`: the covered cells, or the empty ones, form at most one region.

Those cells are called *inside* here. A lazy Model gets a cut for each island that a solver comes up
with. A complete one floods the inside, step by step, from its first cell.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools, Ints, components, distinct_values, group_by, runs
from pavage.errors import Unsupported
from pavage.geometry.areas import Areas, touching_pairs
from pavage.models import sums
from pavage.models.rows import Rows, Sum, rows_of_table
from pavage.models.rule import Rule
from pavage.models.sums import Sums
from pavage.spec.schema import one_of
from pavage.spec.values import choice, word

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.model import Model
    from pavage.spec import Spec

_KINDS = {name: name for name in ("covered", "empty")}
_MOST_FLOOD_VARIABLES = 4_000_000  # one for each cell and step; their clauses take about 1 GB
_MOST_CUT_AHEAD = 200_000  # placements; with more, a cut for each would double the Model's size
_CUTS_PER_ISLAND = 6  # each names one of its cells, so that losing that cell alone is no escape


class Connected(Rule[str]):
    key = "connected"
    meaning = "The covered cells, or the empty ones, form at most one region."
    schema = one_of(*_KINDS)
    rank = 86
    even_handed = True
    on_any_grid = True
    has_cuts = True

    def read(self, typed: Any, spec: Spec) -> str | None:
        if typed is None or word(typed) == "false":
            return None
        return choice(typed, _KINDS, "kind of cell")

    def words(self, spec: Spec) -> list[str]:
        return [f"{self.value} cells connected"]

    def words_say_all(self, spec: Spec) -> bool:
        return True

    def _inside(self, model: Model) -> Sums:
        return sums.covered(model) if self.value == "covered" else sums.empty(model)

    def rows(self, model: Model) -> None:
        board = model.board
        if model.empty is None:  # nothing is left to choose
            parts = np.unique(_parts(board, board.free)[board.free])
            if self.value == "covered" and len(parts) > 1:
                model.add(Sum.of([]).between("connected", low=1))
        elif model.direct:
            model.new("flood", 1)  # no rows over the tiles alone can say it
        elif model.lazy:
            cells = np.flatnonzero(board.free)
            model.cell_sums["inside", "before"] = self._passed(model, cells)
            model.cell_sums["inside", "after"] = self._passed(model, cells[::-1])
            if len(model.placements) <= _MOST_CUT_AHEAD:
                self._cut_smallest_islands(model)
        else:
            self._flood(model)

    def _passed(self, model: Model, cells: Ints) -> Sums:
        """For each cell, a variable that is true if one before it in this list is inside."""
        variables = np.full(model.board.cells, -1)
        variables[cells[1:]] = later = model.new("passed", len(cells) - 1)
        passed = Sums.of_variables(variables)
        newly = passed.at(cells[1:]).plus(self._inside(model).at(cells[:-1]), -1)
        model.add(newly.between("passed", low=0))
        model.add(rows_of_table("passed", np.column_stack([later[1:], later[:-1]]), (1, -1), low=0))
        return passed

    def _cut_smallest_islands(self, model: Model) -> None:
        """A lone tile, or a lone empty cell, is the commonest island. So those are cut at once."""
        board, inside = model.board, self._inside(model)
        if self.value == "covered":
            table, present = (
                model.placements.cells,
                Sums.of_variables(np.arange(len(model.placements))),
            )
        else:
            table = np.flatnonzero(board.free)[:, None]
            present = inside.at(table[:, 0])
        shores = inside.over(_shores(board, Areas.of_table(table))).plus(present, -1)
        firsts = np.where(table >= 0, table, board.cells).min(axis=1)
        for side, ends in (("before", firsts), ("after", table.max(axis=1))):
            beyond = model.cell_sums["inside", side].at(ends)
            model.add(shores.plus(beyond, -1).between("connected", low=-1))

    def _longest_walk(self, spec: Spec) -> int:
        """The most cells that can be inside."""
        if self.value == "empty":
            return max(spec.area - sum(piece.low * piece.area for piece in spec.pieces), 1)
        stock = sum(spec.area if p.high is None else p.high * p.area for p in spec.pieces)
        return max(min(spec.area, stock), 1)

    def _flood(self, model: Model) -> None:
        board, steps = model.board, self._longest_walk(model.spec)
        cells = np.flatnonzero(board.free)
        if steps * len(cells) > _MOST_FLOOD_VARIABLES:
            cause = "this board is too large to write the rule out in full; use `pavage solve`"
            raise Unsupported(cause, (self.key,), model.spec.source.name)
        inside, passed = self._inside(model).at(cells), self._passed(model, cells).at(cells)
        wet = model.new("flood", steps * len(cells)).reshape(steps, -1)
        model.add(Sums.of_variables(wet[0]).plus(passed).between("flood-source", high=1))
        everywhere = inside.at(np.tile(np.arange(len(cells)), steps))
        model.add(everywhere.plus(Sums.of_variables(wet.ravel()), -1).between("flood", low=0))
        model.add(Sums.of_variables(wet[-1]).plus(inside, -1).between("flood-end", low=0))
        # A cell is wet only if it, or a neighbour, was wet a step before.
        here, there = np.searchsorted(cells, _both_ways(board)).T
        each = np.arange(len(cells))
        rows = np.concatenate([each, each, here]) + len(cells) * np.arange(steps - 1)[:, None]
        variables = np.hstack([wet[1:], wet[:-1], wet[:-1, there]])
        weights = np.tile(np.where(np.arange(rows.shape[1]) < len(cells), -1, 1), steps - 1)
        spread = Sums.of(wet[1:].size, rows.ravel(), variables.ravel(), weights)
        model.add(spread.between("flood-step", low=0))

    def cuts(self, model: Model, solution: Solution) -> list[Rows]:
        """A path from an island to any cell beyond it has to cross its shore."""
        board = model.board
        is_covered = solution.tiles.owner() >= 0
        part = _parts(board, is_covered if self.value == "covered" else board.free & ~is_covered)
        cells = np.flatnonzero(part >= 0)
        firsts, region, sizes = np.unique(part[cells], return_inverse=True, return_counts=True)
        if len(firsts) < 2 or model.empty is None:
            return []
        shores = self._inside(model).over(_shores(board, Areas(len(firsts), region, cells)))
        starts, by_region = group_by(region, len(firsts))
        cells, region, mainland = cells[by_region], region[by_region], int(sizes.argmax())
        beyond = self._beyond(model, firsts, cells[starts[1:] - 1], mainland)
        strides = -(-sizes // _CUTS_PER_ISLAND)
        named = ((np.arange(len(cells)) - starts[region]) % strides[region] == 0) & (
            region != mainland
        )
        cuts = (
            shores.plus(beyond, -1).at(region[named]).plus(self._inside(model).at(cells[named]), -1)
        )
        return [cuts.between("connected", low=-1)]

    def _beyond(self, model: Model, firsts: Ints, lasts: Ints, mainland: int) -> Sums:
        """For each island, from its first and last cell: something true if a cell off it is inside.

        "Any cell before it" and "any cell after it" rule out far more than one cell would.
        """
        before = firsts[mainland] < firsts
        after = ~before & (lasts[mainland] > lasts)
        each = np.arange(len(firsts))
        found = self._inside(model).combined(
            len(each), each, firsts[[mainland] * len(each)], ~before & ~after
        )
        for side, ends, chosen in (("before", firsts, before), ("after", lasts, after)):
            found = found.plus(
                model.cell_sums["inside", side].combined(len(each), each, ends, chosen)
            )
        return found


def _both_ways(board: Board) -> Ints:
    pairs = board.remembered("neighbours", lambda: touching_pairs(board, corners=False))
    return np.vstack([pairs, pairs[:, ::-1]])


def _shores(board: Board, islands: Areas) -> Areas:
    """For each island, the cells next to it."""
    here, there = _both_ways(board).T
    starts, by_cell = group_by(here, board.cells)
    entry, link = runs(starts, islands.cell)
    island = islands.area.astype(np.int64) * board.cells
    touched = distinct_values(island[entry] + there[by_cell[link]])
    pairs = np.setdiff1d(touched, island + islands.cell, assume_unique=True)
    return Areas(islands.number, *np.divmod(pairs, board.cells))


def _parts(board: Board, inside: Bools) -> Ints:
    """For each cell that is inside, the first cell of its region; -1 for the others."""
    pairs = board.adjacent[inside[board.adjacent].all(axis=1)]
    return np.where(inside, components(board.cells, pairs[:, 0], pairs[:, 1]), -1)
