"""The group of a problem: the motions that take it to itself, as permutations.

A symmetry may swap pieces that are each other's mirror image, but never renames numbers.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from pavage.arrays import Ints, as_keys, places_in
from pavage.geometry.board import Board
from pavage.geometry.motions import Box, Motion

_TELLING_CELLS = 16  # enough to see most differences, and few enough to move in microseconds


class Symmetry:
    """A motion, by where it takes each cell and each placement."""

    def __init__(self, motion: Motion) -> None:
        self.motion, self.board = motion, motion.board

    @property
    def cells(self) -> Ints:
        return self.motion.cells

    @cached_property
    def placements(self) -> Ints:
        """Indices into the board's placements; -1 where a piece has no counterpart."""
        after = _footprints(self.motion)
        waiting: dict[Hashable, list[Ints]] = defaultdict(list)
        for role, members, footprints in _pieces(self.board):
            waiting[role, footprints.tobytes()].append(members)
        found = np.full(len(after), -1)
        for role, members, _ in _pieces(self.board):
            members = members[np.argsort(after[members])]
            if alike := waiting[role, after[members].tobytes()]:
                found[members] = alike.pop(0)
        return found

    @property
    def namesakes(self) -> Ints:
        """For each placement, its image as a placement of the very same piece; -1 if none is."""
        after = _footprints(self.motion)
        found = np.full(len(after), -1)
        for _, members, footprints in _pieces(self.board):
            found[members] = np.append(members, -1)[places_in(footprints, after[members])]
        return found

    @property
    def keeps_placements(self) -> bool:
        return bool((self.placements >= 0).all())


def _footprints(motion: Motion) -> Any:
    """For each placement's image, one sortable value that says where it lies, with which marks."""
    board, tiles = motion.board, motion.board.placements
    cells = np.append(motion.cells, -1)[tiles.cells]
    columns = [np.sort(cells, axis=1)]
    if board.spec.surface.glued:
        columns.append(motion.windings(tiles))
    if board.forms.marked:
        columns.append(np.take_along_axis(tiles.marks, np.argsort(cells, axis=1), axis=1))
    return as_keys(np.hstack(columns))


def _pieces(board: Board) -> list[tuple[Hashable, Ints, Any]]:
    """For each piece: its role, and its placements with their footprints, in order of those.

    Only pieces with one role are swapped. Those of one shape keep their names.
    """

    def each() -> Iterator[tuple[Hashable, Ints, Any]]:
        footprints, seen = _footprints(next(Box(board).motions())), Counter[Hashable]()
        order = np.argsort(footprints)
        piece_of = board.placements.piece[order]
        for index, piece in enumerate(board.spec.pieces):
            seen[kind := (piece.low, piece.high, piece.forms)] += 1
            members = order[piece_of == index]
            yield (piece.low, piece.high, seen[kind]), members, footprints[members]

    return board.remembered("footprints", lambda: list(each()))


def _keeping_cells(box: Box, motions: Iterator[Motion]) -> Iterator[Motion]:
    """Those that keep the holes, the cells that must be covered, and the given numbers."""
    board = box.board
    looks = board.free.astype(np.int64) + board.must_cover
    if board.spec.numbers is not None:
        looks += 4 * board.spec.numbers.ravel()
    kinds, counts = np.unique(looks[box.cells], return_counts=True)
    rarest = kinds[counts.argmin()]
    telling = box.cells[looks[box.cells] == rarest][:_TELLING_CELLS]
    for motion in motions:
        if (looks[motion.image(telling)] == rarest).all() and (looks[motion.cells] == looks).all():
            yield motion


def symmetries(board: Board) -> Iterator[Symmetry]:
    """The identity first. Motions with the same effect count once."""
    motions, rules = (box := Box(board)).motions(), board.spec.rules.values()
    identity, seen = Symmetry(next(motions)), set[bytes | None]()
    others = map(Symmetry, _keeping_cells(box, motions))
    kept = (other for other in others if all(rule.kept_by(other) for rule in rules))
    for symmetry in chain([identity], kept):
        if (effect := symmetry.motion.effect) is None or effect not in seen:
            seen.add(effect)
            yield symmetry
