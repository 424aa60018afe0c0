"""The rigid motions that take a whole problem to itself.

They are the turns and mirror images of the box round the free cells, and shifts along glued
directions. A motion may swap pieces that are each other's mirror image, but never renames numbers.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.board import Board
from pavage.geometry.tiles import Tiles

_TELLING_CELLS = 16  # enough to see most differences, and few enough to move in microseconds

# By name: the old axis of the new rows and columns, and whether each is reversed.
TURNS = {
    "half-turn": ((0, 1), (-1, -1)),
    "quarter-turn": ((1, 0), (1, -1)),
    "left-right": ((0, 1), (1, -1)),
    "top-bottom": ((0, 1), (-1, 1)),
    "diagonal": ((1, 0), (1, 1)),
    "anti-diagonal": ((1, 0), (-1, -1)),
}


class Motion(NamedTuple):
    """New coordinate i is `signs[i] * old[axes[i]] + shifts[i]`, on the unrolled board."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]
    shifts: tuple[int, ...]

    @property
    def signed_axes(self) -> list[int]:
        """As a result saves them: from 1, and below 0 where an axis is reversed."""
        return [sign * (axis + 1) for axis, sign in zip(self.axes, self.signs, strict=True)]


def _spans(board: Board) -> list[tuple[int, int]]:
    """The first and last slab on each axis, without blank margins."""
    surface, spans = board.spec.surface, []
    for axis, (side, areas) in enumerate(zip(board.size, board.lines.slab_areas, strict=True)):
        filled = np.flatnonzero(areas)
        whole = axis in surface.glued or surface.mirrors(axis) or not len(filled)
        spans.append((0, side - 1) if whole else (int(filled[0]), int(filled[-1])))
    return spans


def _motions(board: Board, sliding: bool = True) -> Iterator[Motion]:
    """Those of the bare surface, the identity first."""
    spec, spans = board.spec, _spans(board)
    surface, kinds, slides = spec.surface, [], []
    for axis, (first, last) in enumerate(spans):
        glued, side = axis in surface.glued, last - first + 1
        kinds.append((side, glued, surface.mirrors(axis)))
        if not sliding:
            slides.append([0])
        elif surface.mirrors(axis):  # only half a turn round a Klein bottle commutes with its twist
            half = glued and axis not in surface.twisted and side % 2 == 0
            slides.append([0, side // 2] if half else [0])
        else:
            slides.append(list(range(side if glued else 1)))
    for axes in permutations(range(len(spans))):
        if [kinds[axis] for axis in axes] != kinds:
            continue
        for signs in product((1, -1), repeat=len(axes)):
            corner = [
                spans[new][sign < 0] - sign * spans[old][0]
                for new, (old, sign) in enumerate(zip(axes, signs, strict=True))
            ]
            for slide in product(*slides):
                yield Motion(axes, signs, tuple(a + b for a, b in zip(corner, slide, strict=True)))


def _folded(board: Board, at: Ints) -> tuple[Ints, Ints]:
    """The cell at each unrolled point (a column of `at`), and which axes run backwards there."""
    size = np.array(board.size)[:, None]
    copy, inside = np.divmod(at, size)
    mirrored = np.zeros_like(at)
    for axis in board.spec.surface.twisted:
        mirrored[1 - axis] = copy[axis] & 1
    return np.array(board.strides) @ np.where(mirrored, size - 1 - inside, inside), mirrored


class Symmetry:
    """A motion, by where it takes each cell, link and placement."""

    def __init__(self, problem: _Problem, motion: Motion) -> None:
        self._problem = problem
        self.board = problem.board
        self.motion = motion

    def _moved(self, at: Ints) -> Ints:
        axes, signs, shifts = map(np.array, self.motion)
        return np.asarray(at[axes] * signs[:, None] + shifts[:, None])

    def image(self, points: Ints) -> Ints:
        """The cells to which these points go."""
        return _folded(self._problem.board, self._moved(points))[0]

    @cached_property
    def cells(self) -> Ints:
        """Blank margins stay where they are."""
        problem = self._problem
        cells = np.arange(problem.board.cells)
        cells[problem.inside] = self.image(problem.points[:, problem.inside])
        return cells

    def stray(self) -> tuple[int, int] | None:
        """For one of the TURNS: a free cell that it takes to a hole, and that hole.

        A spec is read before any limit applies, so this only looks at views of the free cells.
        """
        board, spans = self.board, _spans(self.board)
        box = board.spec.free[tuple(slice(first, last + 1) for first, last in spans)]
        reversed_axes = tuple(axis for axis, sign in enumerate(self.motion.signs) if sign < 0)
        strays = box > np.flip(box, reversed_axes).transpose(np.argsort(self.motion.axes))
        if not strays.any():
            return None
        point = np.add(np.unravel_index(strays.argmax(), box.shape), [first for first, _ in spans])
        return int(point @ board.strides), int(self.image(point[:, None])[0])

    @cached_property
    def links(self) -> Ints:
        """For open links; any other link, and the padding -1, gives -1."""
        board, points = self._problem.board, self._problem.points
        axis, cell = np.divmod(board.open_links, board.cells)
        steps = np.eye(len(board.size), dtype=np.int64)
        new_axis = np.argsort(self.motion.axes)[axis]
        start = np.minimum(*(self._moved(points[:, cell] + step) for step in (0, steps[:, axis])))
        near, mirrored = _folded(board, start)
        far = _folded(board, start + steps[:, new_axis])[0]
        links = np.full(len(board.size) * board.cells + 1, -1)
        backwards = mirrored[new_axis, np.arange(len(axis))]
        links[board.open_links] = new_axis * board.cells + np.where(backwards, far, near)
        return links

    @cached_property
    def placements(self) -> Ints:
        """Indices into the board's placements; -1 where a piece has no counterpart."""
        problem, tiles = self._problem, self.board.placements
        before, after = problem.footprints, self._moved_footprints()
        waiting: dict[Hashable, list[Ints]] = defaultdict(list)
        for role, members in zip(problem.roles, problem.by_piece, strict=True):
            members = members[np.argsort(before[members])]
            waiting[role, before[members].tobytes()].append(members)
        found = np.full(len(tiles), -1)
        for role, members in zip(problem.roles, problem.by_piece, strict=True):
            members = members[np.argsort(after[members])]
            if alike := waiting[role, after[members].tobytes()]:
                found[members] = alike.pop(0)
        return found

    def _moved_footprints(self) -> np.ndarray:
        tiles = self.board.placements
        return _footprints(tiles, np.append(self.cells, -1)[tiles.cells], self.links[tiles.links])

    @property
    def namesakes(self) -> Ints:
        """For each placement, its image as a placement of the very same piece; -1 if none is."""
        before, after = self._problem.footprints, self._moved_footprints()
        found = np.full(len(before), -1)
        for members in self._problem.by_piece:
            members = members[np.argsort(before[members])]
            nearest = members[
                np.searchsorted(before[members], after[members]) % max(len(members), 1)
            ]
            found[members] = np.where(before[nearest] == after[members], nearest, -1)
        return found

    @property
    def keeps_placements(self) -> bool:
        return bool((self.placements >= 0).all())

    @property
    def is_identity(self) -> bool:
        axes, signs, shifts = self.motion
        return axes == tuple(sorted(axes)) and min(signs) > 0 and not any(shifts)


def _footprints(tiles: Tiles, cells: Ints, links: Ints) -> np.ndarray:
    """For each tile, one sortable value that says which cells, links and marks it has."""
    columns = [np.sort(cells, axis=1), np.sort(links, axis=1)]
    if tiles.board.forms.marked:
        columns.append(np.take_along_axis(tiles.marks, np.argsort(cells, axis=1), axis=1))
    table = np.hstack(columns).astype(np.int32)
    return table.view(f"V{4 * table.shape[1]}").ravel()


class _Problem:
    """What a motion must keep."""

    def __init__(self, board: Board) -> None:
        self.board = board

    @cached_property
    def points(self) -> Ints:
        return np.indices(self.board.size).reshape(len(self.board.size), -1)

    @cached_property
    def inside(self) -> Ints:
        first, last = np.array(_spans(self.board)).T[..., None]
        return np.flatnonzero(((self.points >= first) & (self.points <= last)).all(axis=0))

    @cached_property
    def looks(self) -> Ints:
        """A number for each cell, which tells holes, given cells and numbers apart."""
        board = self.board
        looks = board.free.astype(np.int64) + board.must_cover
        return looks if board.spec.numbers is None else looks + 4 * board.spec.numbers.ravel()

    @cached_property
    def telling(self) -> Ints:
        """A few cells of the rarest kind, which turn most motions away at little cost."""
        kinds, counts = np.unique(self.looks[self.inside], return_counts=True)
        rare: Ints = self.inside[self.looks[self.inside] == kinds[counts.argmin()]]
        return rare[:_TELLING_CELLS]

    @cached_property
    def footprints(self) -> np.ndarray:
        tiles = self.board.placements
        return _footprints(tiles, tiles.cells, tiles.links)

    @cached_property
    def roles(self) -> list[Hashable]:
        """What two pieces must share to be swapped. Those of one shape keep their names."""
        seen: Counter[Hashable] = Counter()
        roles: list[Hashable] = []
        for piece in self.board.spec.pieces:
            seen[kind := (piece.low, piece.high, piece.forms)] += 1
            roles.append((piece.low, piece.high, seen[kind]))
        return roles

    @cached_property
    def by_piece(self) -> list[Ints]:
        piece = self.board.placements.piece
        return [np.flatnonzero(piece == index) for index in range(len(self.board.spec.pieces))]

    def is_kept_by(self, symmetry: Symmetry) -> bool:
        if symmetry.is_identity:
            return True
        looks, telling = self.looks, self.telling
        if (looks[symmetry.image(self.points[:, telling])] != looks[telling]).any():
            return False
        if (looks[symmetry.cells] != looks).any():
            return False
        return all(rule.kept_by(symmetry) for rule in self.board.spec.rules.values())


def symmetries(board: Board) -> Iterator[Symmetry]:
    """The whole problem's group, the identity first. Motions with the same effect count once."""
    problem = _Problem(board)
    # Two motions can differ and yet move everything alike only where the board is this thin.
    thin = min(last - first for first, last in _spans(board)) < 2
    seen: set[bytes] = set()
    for motion in _motions(board):
        if not problem.is_kept_by(symmetry := Symmetry(problem, motion)):
            continue
        if thin:
            if (effect := symmetry.cells.tobytes() + symmetry.links.tobytes()) in seen:
                continue
            seen.add(effect)
        yield symmetry


def turned(board: Board, name: str) -> Symmetry | None:
    """One of the TURNS, made in each layer alike; None if the bare surface does not have it."""
    axes, signs = TURNS[name]
    wanted = ((*axes, 2)[: len(board.size)], (*signs, 1)[: len(board.size)])
    for motion in _motions(board, sliding=False):
        if (motion.axes, motion.signs) == wanted:
            return Symmetry(_Problem(board), motion)
    return None


def cell_symmetries(board: Board) -> Iterator[Ints]:
    """Each symmetry as a permutation: cell i goes to cell `permutation[i]`."""
    return (symmetry.cells for symmetry in symmetries(board))
