"""A part as a spec of its own, which any method can take and the kernel can check.

Whatever the rules were, the spec has only a board, pieces, forbidden tiles and sums. So a part
with no further rows is a plain tiling problem, even if the whole board is not.
"""

from __future__ import annotations

from array import array
from functools import cached_property
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints, as_keys, distinct_values, places_in, starts_of
from pavage.backends.base import Problem, Run, TooLarge
from pavage.backends.methods.parts.dividing import Kind
from pavage.geometry import Board, Solution, Tiles
from pavage.spec import Spec
from pavage.spec.constraints import Constraint
from pavage.spec.pieces import ANY
from pavage.spec.shapes import write_picture
from pavage.spec.terms import Glossary, Terms
from pavage.spec.values import Bounds

_SECONDS_PER_NAMED_TILE = 5e-5
_AMBIGUOUS = "the tiles of a part cannot be told apart on a board of its own"


def _board_keys(board: Board, cells: Ints) -> dict[str, Any]:
    """A board of just these cells, which keeps their order."""
    spec, inside = board.spec, np.zeros(board.cells, bool)
    if spec.graph:
        inside[cells] = True
        edges = spec.frame.written(spec.graph.edges[inside[spec.graph.edges].all(axis=1)])
        return {"graph": {"vertices": spec.frame.written(cells), "edges": edges}}
    if spec.surface.glued:  # cutting it down would move the seams
        inside[cells] = True
        holes = spec.frame.written(np.flatnonzero(spec.outline.ravel() & ~inside))
        kept = {key: spec[key] for key in ("grid", "shape", "topology", "shear") if key in spec}
        return kept | {"holes": holes}
    if spec.lattice:
        return {"grid": spec["grid"], "shape": {"cells": spec.frame.written(cells)}}
    places = np.array(np.unravel_index(cells, board.size))
    places -= places.min(axis=1, keepdims=True)
    mask = np.zeros(places.max(axis=1) + 1, bool)
    mask[tuple(places)] = True
    return {"shape": list(mask.shape) if mask.all() else write_picture(mask)}


def _looks(tiles: Tiles, pieces: Ints, cells: Ints, width: int) -> Any:
    """Each tile by its form and cells, counted among only these pieces and these cells."""
    form = np.cumsum(np.isin(tiles.board.forms.piece, pieces))[tiles.form]
    under = tiles.cells[:, :width]
    return as_keys(np.column_stack([form, np.where(under < 0, -1, np.searchsorted(cells, under))]))


class Restated:
    """The first part of a kind. It takes answers about its own spec back to local numbers."""

    def __init__(self, board: Board, kind: Kind, run: Run) -> None:
        self.kind, self._run, rows = kind, run, kind.rows
        cells, options = kind.parts[0]
        self._tiles = board.placements[options[rows.is_placement]]
        if not len(self._tiles):
            raise TooLarge("a part of the board has no room for a tile")
        # For each way to leave a cell empty: that cell's local number, which is also its row's.
        self._emptied = rows.row[(rows.row < kind.cells) & ~rows.is_placement[rows.option]]
        self._starts = starts_of(np.bincount(rows.row))
        self._counts, self._other_rows = self._piece_counts()
        pieces = [
            board.spec.pieces[piece]._replace(low=low or 0, high=high).written()
            for piece, (low, high) in self._counts.items()
        ]
        cover = "any" if len(self._emptied) else "all"
        self._keys = _board_keys(board, cells) | {"pieces": pieces, "cover": cover}
        self._maximize = bool(board.spec.objective and board.spec.objective.maximize)
        self._plain = Problem(Spec(self._keys), run)
        self._free = np.flatnonzero(self._plain.board.free)
        self._glossary = Glossary.of(self._plain.spec)
        self._fitting = self._among_all_placements()
        self._local_of = np.argsort(self._fitting)  # for each of its own board's placements

    @property
    def seconds(self) -> float:
        """A rough forecast for stating its `problem`, which names tiles one by one."""
        barred = len(self._plain.board.all_placements) - len(self._fitting)
        return _SECONDS_PER_NAMED_TILE * (barred + len(self._fitting) * bool(self._other_rows))

    def _entries(self, row: int) -> tuple[Ints, Ints]:
        rows, own = self.kind.rows, slice(self._starts[row], self._starts[row + 1])
        return rows.option[own], rows.weight[own]

    def _piece_counts(self) -> tuple[dict[int, Bounds], list[int]]:
        """The count of each piece that fits, and the rows that neither those nor `cover` state."""
        rows, piece = self.kind.rows, self._tiles.piece
        counts, others = dict.fromkeys(distinct_values(piece).tolist(), ANY), []
        for row in range(self.kind.cells, len(rows.low)):
            options, weights = self._entries(row)
            which = int(piece[options[0]]) if rows.is_placement[options[0]] else -1
            is_count = np.array_equal(options, np.flatnonzero(piece == which)) and {*weights} == {1}
            if is_count and counts[which] == ANY:
                counts[which] = Bounds(int(rows.low[row]), int(rows.high[row]))
            else:
                others.append(row)
        return counts, others

    def _among_all_placements(self) -> Ints:
        """Where each of the part's placements stands among all that fit on its own board."""
        every, pieces = self._plain.board.all_placements, np.array(list(self._counts))
        width = every.cells.shape[1]
        theirs = _looks(every, np.arange(len(pieces)), self._free, width)
        order = np.argsort(theirs)
        found = places_in(theirs[order], _looks(self._tiles, pieces, self.kind.parts[0][0], width))
        if (found < 0).any() or len(set(found.tolist())) < len(found):
            raise TooLarge(_AMBIGUOUS)
        return np.asarray(order[found])

    @cached_property
    def _codes(self) -> Ints:
        """For each option, a term. That of an empty cell says the opposite: that it is covered."""
        named = self._plain.board.all_placements[self._fitting].named()
        return np.append(list(map(self._glossary.code, named)), self._free[self._emptied])

    def _terms(self, options: Ints, weights: Ints) -> Terms:
        is_placement = self.kind.rows.is_placement[options]
        signed = array("q", np.where(is_placement, weights, -weights).tolist())
        codes = array("q", self._codes[options].tolist())
        return Terms(self._glossary, codes, signed, int(weights[~is_placement].sum()))

    def _constraints(self) -> list[Constraint]:
        rows, found = self.kind.rows, []
        for row in self._other_rows:
            ends = Bounds(int(rows.low[row]), int(rows.high[row]))
            found.append(Constraint(self._terms(*self._entries(row)), ends))
        if 0 < len(self._emptied) < self.kind.cells:
            needed = np.delete(self._free, self._emptied).tolist()
            covered = Terms(self._glossary, array("q", needed), array("q", [1] * len(needed)))
            found.append(Constraint(covered, Bounds(len(needed), None)))
        return found

    @cached_property
    def aimless(self) -> Problem:
        """The part without any objective."""
        every = self._plain.board.all_placements
        barred = np.delete(np.arange(len(every)), self._fitting)
        forbid = [tile.written() for tile in every[barred].named()] if len(barred) else []
        rules = {"forbid": forbid, "constraints": self._constraints()}
        if not (rules := {key: value for key, value in rules.items() if value}):
            return self._plain
        self._keys |= rules
        problem = Problem(Spec(self._keys), self._run)
        if len(problem.board.placements) != len(self._fitting):
            raise TooLarge(_AMBIGUOUS)
        return problem

    @cached_property
    def _fewest_empty(self) -> bool:
        """Whether its objective is that of `cover: most`, which more methods take."""
        rows = self.kind.rows
        is_cover = np.array_equal(rows.worth, rows.is_placement - 1)
        return self._maximize and is_cover and len(self._emptied) > 0

    @cached_property
    def problem(self) -> Problem:
        aimless, worth = self.aimless, self.kind.rows.worth
        if not worth.any():
            return aimless
        if self._fewest_empty:
            return Problem(Spec(self._keys | {"cover": "most"}), self._run)
        terms = self._terms(np.flatnonzero(worth), worth[worth != 0])
        goal = {"maximize" if self._maximize else "minimize": terms}
        return Problem(Spec(self._keys, objective=goal), self._run)

    def worth_of(self, objective: int | None) -> int:
        """What one part adds to the whole board's objective, if this is the value of its own."""
        return (objective or 0) - self.kind.cells * self._fewest_empty

    def laid_in(self, solution: Solution) -> Ints:
        """The local numbers of a solution's tiles."""
        return np.asarray(self._local_of[self.aimless.board.placements.index_of(solution.tiles)])

    def by_local_number(self, by_placement: list[int]) -> list[int]:
        """From a value for each placement of its own board."""
        return [by_placement[at] for at in np.argsort(self._local_of).tolist()]

    def by_own_placement(self, by_local_number: Bools) -> Bools:
        return np.asarray(by_local_number[self._local_of])

    def own_permutations(self, cells: Ints, placements: Ints) -> tuple[Ints, Ints]:
        """Permutations of the local numbers, as those of its own board's cells and placements."""
        moved = np.arange(self._plain.board.cells)
        moved[self._free] = self._free[cells]
        return moved, np.argsort(self._local_of)[placements[self._local_of]]
