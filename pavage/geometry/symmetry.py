"""The group of a problem: the motions that take it to itself, as permutations.

A symmetry may swap pieces that are each other's mirror image, but never renames numbers.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import chain, islice
from typing import Any

import numpy as np

from pavage.arrays import Ints, as_keys, places_in
from pavage.geometry.board import Board
from pavage.geometry.box_motions import Box
from pavage.geometry.motions import Motion, Motions
from pavage.geometry.tiles import Solution

_OFF_THE_BOARD = np.iinfo(np.int64).min  # unlike the label of any cell
_TELLING_CELLS = 16  # enough to see most differences, and few enough to move in microseconds


def motions_of(board: Board) -> Motions:
    if board.spec.graph:
        from pavage.geometry.automorphisms import Automorphisms

        return Automorphisms(board, board.spec.graph)
    if board.spec.lattice:
        from pavage.geometry.lattice_motions import LatticeMotions

        return LatticeMotions(board, board.spec.lattice)
    return Box(board)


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

    def of(self, solution: Solution) -> Solution:
        tiles, numbers = self.board.placements, solution.numbers
        if numbers is not None:
            numbers = numbers.ravel()[np.argsort(self.cells)].reshape(self.board.size)
        laid = np.sort(self.placements[tiles.index_of(solution.tiles)])
        return solution._replace(tiles=tiles[laid], numbers=numbers)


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
        footprints, seen = _footprints(next(iter(motions_of(board)))), Counter[Hashable]()
        order = np.argsort(footprints)
        piece_of = board.placements.piece[order]
        for index, piece in enumerate(board.spec.pieces):
            seen[kind := (piece.low, piece.high, piece.forms)] += 1
            members = order[piece_of == index]
            yield (piece.low, piece.high, seen[kind]), members, footprints[members]

    return board.remembered("footprints", lambda: list(each()))


def _keeping(looks: Ints, among: Motions) -> Iterator[Motion]:
    """The motions that keep these labels of the cells, but for the identity."""
    own = looks[among.cells]
    kinds, counts = np.unique(own, return_counts=True)
    telling = among.cells[np.isin(own, kinds[np.argsort(counts)[:1]])][:_TELLING_CELLS]
    looks = np.append(looks, _OFF_THE_BOARD)
    for motion in islice(among, 1, None):
        is_likely = (looks[motion.image(telling)] == looks[telling]).all()
        if is_likely and (looks[motion.cells[among.cells]] == own).all():
            yield motion


def symmetries(board: Board, turns_only: bool = False, whole: bool = False) -> Iterator[Symmetry]:
    """The identity first. Motions with the same effect count once.

    A graph's others are searched for only if the `whole` group is needed. That raises Unsupported
    if they are too many.
    """
    looks = board.free.astype(np.int64) + board.must_cover  # holes, given cells and numbers differ
    if board.spec.numbers is not None:
        looks += 4 * board.spec.numbers.ravel()
    among, rules = motions_of(board), board.spec.rules.values()
    if whole:
        among.search(looks)
    others = (Symmetry(m) for m in _keeping(looks, among) if not (turns_only and m.mirrors))
    kept = (other for other in others if all(rule.kept_by(other) for rule in rules))
    seen = set[bytes | None]()
    for symmetry in chain([Symmetry(next(iter(among)))], kept):
        if (effect := symmetry.motion.effect) is None or effect not in seen:
            seen.add(effect)
            yield symmetry
