"""`connected`: the covered cells, or the empty ones, form at most one region.

Those cells are called *inside* here. A lazy Model gets the cuts of `islands.py`. A complete one
floods the inside, step by step, from its first cell.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Ints, components
from pavage.errors import Unsupported
from pavage.geometry.areas import touching_pairs
from pavage.models import sums
from pavage.models.islands import Islands
from pavage.models.rows import Rows, Sum, rows_of_table
from pavage.models.rule import Rule
from pavage.models.sums import Sums
from pavage.spec.schema import one_of
from pavage.spec.values import choice, word

if TYPE_CHECKING:
    from pavage.geometry import Solution
    from pavage.models.model import Model
    from pavage.spec import Spec

_KINDS = {name: name for name in ("covered", "empty")}
_MOST_FLOOD_VARIABLES = 4_000_000  # one for each cell and step; their clauses take about 1 GB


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
            parts = components(board.cells, *board.adjacent.T)[board.free]
            if self.value == "covered" and (parts != parts[:1]).any():
                model.add(Sum.of([]).between("connected", low=1))
        elif model.direct:
            model.new("flood", 1)  # no rows over the tiles alone can say it
        elif model.lazy:
            model.islands = Islands(model, self.value == "covered")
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
        pairs = touching_pairs(board, corners=False)
        here, there = np.searchsorted(cells, np.vstack([pairs, pairs[:, ::-1]])).T
        each = np.arange(len(cells))
        rows = np.concatenate([each, each, here]) + len(cells) * np.arange(steps - 1)[:, None]
        variables = np.hstack([wet[1:], wet[:-1], wet[:-1, there]])
        weights = np.tile(np.where(np.arange(rows.shape[1]) < len(cells), -1, 1), steps - 1)
        spread = Sums.of(wet[1:].size, rows.ravel(), variables.ravel(), weights)
        model.add(spread.between("flood-step", low=0))

    def cuts(self, model: Model, solution: Solution) -> list[Rows]:
        return model.islands.cuts(solution) if model.islands else []
