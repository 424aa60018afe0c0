"""`connected` for the transfer matrix, whose states then also say which cells are joined so far.

The cells that must be connected are the *inside*. The *shore* is the scanned cells that still
have a neighbour ahead. A *pattern* numbers the islands along the shore, with 0 for the outside. An
island that leaves the shore can never join another, so it has to be the only one.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pavage.arrays import Ints, group_by
from pavage.backends.base import Problem
from pavage.geometry import Board
from pavage.models.system import System, beyond_a_system, system_of

Pattern = tuple[int, ...]

SECONDS_PER_PATTERN = 1e-5  # what a trial is charged for working out where one leads
DEAD = -1  # in place of a pattern's index

_COMPLETE: Pattern = (-1,)  # the one island has left the shore, and all the rest is outside


def _unconnected(board: Board) -> Board:
    """The board under all its other rules."""
    return board.remembered("unconnected", lambda: Board(board.spec.replace(connected=None)))


def _has_islands(board: Board) -> bool:
    return board.spec.connected is not None and bool((board.free & ~board.must_cover).any())


def beyond_a_scan(board: Board) -> str | None:
    return beyond_a_system(_unconnected(board) if _has_islands(board) else board)


def system_to_scan(problem: Problem) -> System:
    """It is right only for `scan`, which sees to `connected` itself."""
    if not _has_islands(problem.board):
        return problem.system
    return replace(system_of(_unconnected(problem.board)), board=problem.board)


def islands_of(system: System, step_of_cell: Ints) -> Islands | None:
    return Islands(system, step_of_cell) if _has_islands(system.board) else None


class Islands:
    def __init__(self, system: System, step_of_cell: Ints) -> None:
        board = system.board
        self.placements, self.wants_empty = len(board.placements), board.spec.connected == "empty"
        # Under a symmetry one step takes a whole orbit of cells, all covered or all empty.
        self.starts, order = group_by(step_of_cell[system.row_of_cell], system.cells)
        # From here on a cell goes by its turn in the scan.
        turn = np.zeros(board.cells, np.int64)
        turn[np.flatnonzero(board.free)[order]] = np.arange(len(order))
        self.earlier, self.later = np.sort(turn[board.adjacent], axis=1).T
        self.last_needed = np.arange(len(order))
        np.maximum.at(self.last_needed, self.earlier, self.later)
        self.link_starts, self.by_later = group_by(self.later, len(order))
        self.shore: list[int] = []
        self.patterns: list[Pattern] = [()]

    def after(self, step: int, before: Ints, options: Ints) -> Ints:
        """For each move of a step, from its pattern and its option: the next pattern, or DEAD."""
        is_inside = (options >= self.placements) == self.wants_empty
        cases, case = np.unique(2 * before + is_inside, return_inverse=True)
        reached: list[Pattern | None] = [self.patterns[index] for index in (cases // 2).tolist()]
        insides = (cases % 2).tolist()
        for cell in range(self.starts[step], self.starts[step + 1]):
            links = self.by_later[self.link_starts[cell] : self.link_starts[cell + 1]]
            beside = [self.shore.index(other) for other in self.earlier[links].tolist()]
            self.shore.append(cell)
            staying = [at for at, other in enumerate(self.shore) if self.last_needed[other] > cell]
            self.shore = [self.shore[at] for at in staying]
            reached = [
                None if pattern is None else _with_cell(pattern, inside, beside, staying)
                for pattern, inside in zip(reached, insides, strict=True)
            ]
        if step == len(self.starts) - 2:  # at the end, one island is as good as none
            reached = [None if pattern is None else _COMPLETE for pattern in reached]
        index_of: dict[Pattern, int] = {}
        indices = [
            DEAD if new is None else index_of.setdefault(new, len(index_of)) for new in reached
        ]
        self.patterns = list(index_of)
        return np.asarray(np.array(indices, np.int64)[case])


def _with_cell(
    pattern: Pattern, inside: int, beside: list[int], staying: list[int]
) -> Pattern | None:
    """The pattern once a cell is added to its end, and only some places stay on the shore."""
    if pattern == _COMPLETE:
        return None if inside else _COMPLETE
    if inside:
        joined, own = {pattern[at] for at in beside} - {0}, len(pattern) + 1
        pattern = (*(own if island in joined else island for island in pattern), own)
    else:
        pattern = (*pattern, 0)
    renamed = {0: 0}
    kept = tuple(renamed.setdefault(pattern[at], len(renamed)) for at in staying)
    islands = len({0, *pattern}) - 1
    if len(renamed) - 1 == islands:
        return kept
    return _COMPLETE if islands == 1 else None
