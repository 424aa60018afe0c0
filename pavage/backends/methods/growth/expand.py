"""Growth of a small fault-free tiling by two rows or columns at a time.

The method is from "Fault-Free Tileability of Rectangles, Cylinders, Tori, and Möbius Strips with
Dominoes". The tiling is cut between tiles along the middle line, stepping aside for each domino
that crosses it, and the gap is filled with dominoes that lie across the cut. Their two offsets
cross all the new lines. Only a cut along the middle closes through a twist.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import product

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import CERTAIN, Answer, Backend, Problem, Run
from pavage.backends.methods.required_tiles import required_tiles_certificate
from pavage.backends.solvers.pysat import PySat
from pavage.geometry import Board, Solution
from pavage.spec import Spec
from pavage.spec.shapes import Size
from pavage.spec.spec import FaultFree
from pavage.spec.surfaces import SEAMS, Surface

LONGEST_BASE = 12
_CONFLICTS = 20_000  # for each small board; one that needs more is passed over

# A tiling is a grid here: the axis of the domino that starts in each cell, or SECOND_HALF.
SECOND_HALF = -1


def _widened(grid: Ints, axis: int, width: int) -> Ints:
    """`grid` has been turned so that `axis` runs along its rows."""
    middle, extra = grid.shape[1] // 2, width - grid.shape[1]
    if not extra:
        return grid
    wide = np.empty((len(grid), width), np.int8)
    wide[:, :middle], wide[:, middle + extra :] = grid[:, :middle], grid[:, middle:]
    crossed = grid[:, middle - 1 : middle] == axis
    wide[:, middle : middle + extra : 2] = np.where(crossed, SECOND_HALF, axis)
    wide[:, middle + 1 : middle + extra : 2] = np.where(crossed, axis, SECOND_HALF)
    return wide


def _grown(grid: Ints, size: Size) -> Ints:
    """The links of the tiling, grown to this size."""
    cells = _widened(_widened(grid.T, 0, size[0]).T, 1, size[1]).ravel()
    first = np.flatnonzero(cells >= 0)
    return first + cells[first].astype(np.int64) * len(cells)


def _spec(surface: Surface, fault_free: FaultFree, size: Size, **more: object) -> Spec:
    return Spec(shape=size, topology=surface.name, fault_free=fault_free, **more)


@lru_cache(maxsize=4096)
def _tiling(
    surface: Surface, fault_free: FaultFree, size: Size, open_middles: tuple[int, ...]
) -> Ints | None:
    """Found by a solver. On the axes of `open_middles`, no tile joins the ends of the middle."""
    forbid = []
    for axis in open_middles:
        middle = size[axis] // 2 + 1
        ends = [[middle, end] if axis == 0 else [end, middle] for end in (-1, 1)]
        forbid.append({"cells": ends, "wraps": [SEAMS[1 - axis]]})
    problem = Problem(_spec(surface, fault_free, size, forbid=forbid))
    if required_tiles_certificate(problem.board):
        return None
    solution = problem.solution_of(PySat(conflicts=_CONFLICTS).solve(problem, Run()))
    if solution is None:
        return None
    grid = np.full(problem.board.cells, SECOND_HALF, np.int8)
    axes, cells = np.divmod(solution.tiles.links[:, 0], problem.board.cells)
    grid[cells] = axes
    return grid.reshape(size)


@lru_cache(maxsize=4096)
def _base(
    surface: Surface, fault_free: FaultFree, size: Size, grows: tuple[bool, ...]
) -> Ints | None:
    """A tiling of this size that can grow along these axes."""
    growing = [axis for axis in (0, 1) if grows[axis]]
    if any(size[axis] == 1 for axis in growing):
        return None
    # The middle of an odd side is its own mirror image, so a tile there would be torn apart.
    torn = (a for a in growing if surface.mirrors(a) and size[a] % 2 and size[1 - a] > 1)
    if (grid := _tiling(surface, fault_free, size, tuple(torn))) is None:
        return None
    larger = tuple(side + 2 * more for side, more in zip(size, grows, strict=True))
    lines = Board(_spec(surface, fault_free, larger)).lines
    faults = lines.required & ~lines.crossed(_grown(grid, larger))
    return None if faults.any() else grid


@lru_cache(maxsize=4096)
def _smallest_base(surface: Surface, fault_free: FaultFree, size: Size) -> Ints | None:
    sizes = product(*(range(2 - side % 2, min(side, LONGEST_BASE) + 1, 2) for side in size))
    for base in sorted(sizes, key=lambda base: base[0] * base[1]):
        grid = _base(surface, fault_free, base, (base[0] < size[0], base[1] < size[1]))
        if grid is not None:
            return grid
    return None


class Expand(Backend):
    name = "expand"
    summary = "grows a small fault-free tiling, found by a solver, by two rows or columns at a time"
    features = frozenset({"topology", "fault_free"})
    usual_cost = CERTAIN
    imports = PySat.imports

    def solve(self, problem: Problem, run: Run) -> Answer:
        spec = problem.spec
        # Beyond the longest base, only the parity of a side matters.
        size = tuple(min(side, LONGEST_BASE + 2 - side % 2) for side in spec.size)
        grid = None if spec.area % 2 else _smallest_base(spec.surface, spec.fault_free, size)
        if grid is None:
            return Answer("unknown", reason="no smaller board has a tiling that grows to this one")
        return Answer("solved", Solution(problem.board.dominoes(_grown(grid, spec.size))))
