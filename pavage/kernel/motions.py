"""The motions of a board, as permutations, and what they make of its tiles."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from .grid import Tiles
from .motion_names import box_motion_name
from .problem import Problem
from .saved import Ints

Axes = tuple[int, ...]  # the old axis of each new one, from 1, and negative if it is reversed


class Motion(NamedTuple):
    """Where each cell goes, and each link between free cells. The padding -1 stays -1."""

    name: str
    cells: Ints
    links: Ints
    axes: Axes

    def looks(self, tiles: Tiles) -> Ints:
        """A row for each tile's image, which tells it from others of its piece."""
        cells = self.cells[tiles.cells]
        in_order = (
            np.take_along_axis(table, np.argsort(cells), 1) for table in (cells, tiles.marks)
        )
        return np.column_stack([*in_order, np.sort(self.links[tiles.links])])


def turned(problem: Problem, axes: Axes) -> Motion | None:
    """A turn or mirror image of the box round the free cells, if the surface has it."""
    grid, spans, order = problem.grid, [], [abs(axis) - 1 for axis in axes]
    for axis, side in enumerate(grid.unrolled):
        filled = np.flatnonzero(problem.slab_areas(axis))
        has_margins = len(filled) and axis not in grid.glued and not grid.is_mirrored(axis)
        spans.append(slice(filled[0], filled[-1] + 1) if has_margins else slice(side))
    target = np.arange(grid.positions).reshape(grid.unrolled)[tuple(spans)]
    source = np.flip(target.transpose(order), [new for new in grid.axes if axes[new] < 0])
    alike = all({order[axis] for axis in some} == set(some) for some in (grid.glued, grid.twisted))
    if source.shape != target.shape or not alike:
        return None
    cells, links = np.append(np.arange(grid.cells), -1), np.full(len(axes) * grid.cells + 1, -1)
    cells[grid.cell_at[source]] = grid.cell_at[target]
    for new, old in enumerate(order):  # a link starts at the earlier of its two ends
        ends = np.delete(source, -1, new), np.delete(source, 0, new)
        near, far = (grid.cell_at[end] for end in ends)
        is_open = problem.free[near] & problem.free[far] & (near != far)
        before = grid.link_at[old * grid.positions + np.minimum(*ends)]
        after = grid.link_at[new * grid.positions + np.delete(target, -1, new)]
        links[before[is_open]] = after[is_open]
    return Motion(box_motion_name(axes, [0, 0]), cells, links, axes)


def motions(problem: Problem) -> Iterator[Motion]:
    """The identity first."""
    numbers = range(1, len(problem.size) + 1)
    for order, signs in product(permutations(numbers), product((1, -1), repeat=len(numbers))):
        if turn := turned(problem, tuple(np.multiply(order, signs).tolist())):
            yield turn


def numbered(before: Ints, after: Ints) -> Ints:
    """For each row of the two tables, its place among all their different rows, in order."""
    return np.unique(np.vstack([before, after]), axis=0, return_inverse=True)[1].reshape(2, -1)
