"""The motions of a board of squares or cubes, whatever its holes and rules.

They are the turns and mirror images of the box round the free cells, and shifts along glued axes.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import product

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.board import Board
from pavage.geometry.tiles import Tiles
from pavage.kernel.motion_names import box_motion_name
from pavage.spec.turns import Turn, turns_keeping

TURNS = {
    "half-turn": Turn((0, 1), (-1, -1)),
    "quarter-turn": Turn((1, 0), (1, -1)),
    "left-right": Turn((0, 1), (1, -1)),
    "top-bottom": Turn((0, 1), (-1, 1)),
    "diagonal": Turn((1, 0), (1, 1)),
    "anti-diagonal": Turn((1, 0), (-1, -1)),
}


class Box:
    """The part of a board that moves: all but its blank margins."""

    def __init__(self, board: Board) -> None:
        self.board, surface, spans = board, board.spec.surface, []
        for axis, areas in enumerate(board.lines.slab_areas):
            filled = np.flatnonzero(areas)
            whole = axis in surface.glued or surface.mirrors(axis) or not len(filled)
            spans.append((0, len(areas) - 1) if whole else (filled[0], filled[-1]))
        self.first, self.last = np.array(spans).T
        self.sides = self.last - self.first + 1
        self.slices = tuple(map(slice, self.first, self.last + 1))
        self.turns = turns_keeping(
            tuple(
                (side, axis in surface.glued, surface.mirrors(axis))
                for axis, side in enumerate(self.sides.tolist())
            )
        )

    def _shifts(self, axis: int) -> range:
        surface, side = self.board.spec.surface, self.board.size[axis]
        if axis not in surface.glued:
            return range(1)
        if not surface.mirrors(axis):
            return range(side)
        # Only half a turn round a Klein bottle commutes with its twist.
        return range(0, side, side if axis in surface.twisted or side % 2 else side // 2)

    def motions(self) -> Iterator[Motion]:
        """The identity first."""
        shifts = map(self._shifts, range(len(self.sides)))
        return (Motion(self, turn, shift) for turn, shift in product(self.turns, product(*shifts)))

    def named(self, name: str) -> Motion | None:
        """One of the TURNS, made in each layer alike; None if the surface does not have it."""
        (axes, signs), dimensions = TURNS[name], len(self.sides)
        turn = Turn((*axes, 2)[:dimensions], (*signs, 1)[:dimensions])
        return Motion(self, turn, (0,) * dimensions) if turn in self.turns else None

    @cached_property
    def cells(self) -> Ints:
        return np.arange(self.board.cells).reshape(self.board.size)[self.slices].ravel()

    def points(self, cells: Ints) -> Ints:
        return np.column_stack(np.unravel_index(cells, self.board.size))

    def folded(self, points: Ints) -> tuple[Ints, Ints]:
        """The cell at each unrolled point, and which axes run backwards there."""
        size = np.array(self.board.size)
        copy, inside = np.divmod(points, size)
        mirrored = np.zeros_like(points)
        for axis in self.board.spec.surface.twisted:
            mirrored[:, 1 - axis] = copy[:, axis] & 1
        return np.where(mirrored, size - 1 - inside, inside) @ self.board.strides, mirrored


class Motion:
    """A turn about the middle of the box, and then a shift."""

    def __init__(self, box: Box, turn: Turn, shift: tuple[int, ...]) -> None:
        self.box, self.board, self.turn, self.shift = box, box.board, turn, shift

    @property
    def signed_axes(self) -> list[int]:
        """As a result saves them: from 1, and below 0 where an axis is reversed."""
        return [sign * (axis + 1) for axis, sign in zip(*self.turn, strict=True)]

    @property
    def name(self) -> str:
        return box_motion_name(self.signed_axes, self.shift)

    def _moved(self, points: Ints) -> Ints:
        corner = np.where(np.array(self.turn.signs) < 0, self.box.last, self.box.first)
        return np.asarray(self.turn.of_points(points - self.box.first) + corner + self.shift)

    def image(self, cells: Ints) -> Ints:
        """Of some cells in the box."""
        return self.box.folded(self._moved(self.box.points(cells)))[0]

    @cached_property
    def cells(self) -> Ints:
        """Where each cell goes."""
        cells = np.arange(self.board.cells)
        cells[self.box.cells] = self.image(self.box.cells)
        return cells

    @cached_property
    def links(self) -> Ints:
        """Where each open link goes; any other link, and the padding -1, gives -1."""
        board, box = self.board, self.box
        axis, cell = np.divmod(board.open_links, board.cells)
        steps, points = np.eye(len(board.size), dtype=np.int64), box.points(cell)
        new_axis = np.argsort(self.turn.axes)[axis]
        start = np.minimum(self._moved(points), self._moved(points + steps[axis]))
        near, mirrored = box.folded(start)
        far = box.folded(start + steps[new_axis])[0]
        links = np.full(len(board.size) * board.cells + 1, -1)
        backwards = mirrored[np.arange(len(axis)), new_axis]
        links[board.open_links] = new_axis * board.cells + np.where(backwards, far, near)
        return links

    def windings(self, tiles: Tiles) -> Ints:
        """For each tile's image, a row that tells it from others on the same cells."""
        return np.sort(self.links[tiles.links], axis=1)

    @property
    def effect(self) -> bytes | None:
        """The same for two motions that move everything alike, as only on a thin board they can."""
        return self.cells.tobytes() + self.links.tobytes() if min(self.box.sides) <= 2 else None

    def stray(self) -> int | None:
        """With no shift: a free cell that it takes to a hole.

        A spec is read before any limit applies, so this only looks at views of the free cells.
        """
        free = self.board.spec.free[self.box.slices]
        flips = tuple(slice(None, None, sign) for sign in self.turn.signs)
        strays = free > free[flips].transpose(np.argsort(self.turn.axes))
        point = self.box.first + np.unravel_index(strays.argmax(), free.shape)
        return int(point @ self.board.strides) if strays.any() else None
