"""The classes of solutions under the turns and mirror images of an unglued board.

By Burnside's lemma they number the mean of the solutions that each symmetry leaves unchanged.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import permutations, product

import numpy as np

from .errors import Unverified
from .problem import Problem
from .recount import Recount, Recounted
from .rules import placements
from .saved import Ints
from .statement import Statement

# Keys whose rules every motion keeps, once it keeps the cells, the numbers and the pieces.
_EVEN_HANDED = {"name", "shape", "holes", "topology", "cover", "pieces", "tatami", "fault_free"}
_EVEN_HANDED |= {"set", "numbers", "goals", "apart", "connected", "regions", "labels", "show"}
_MOST_PLACEMENTS = 100_000  # each is a Python object here

Axes = tuple[int, ...]  # the old axis of each new one, from 1, and negative if it is reversed


def _motions(problem: Problem) -> dict[Axes, Ints]:
    """The different ways to move the box round the free cells that keep the holes and numbers."""
    filled = (np.flatnonzero(problem.slab_areas(axis)) for axis in problem.grid.axes)
    cells = np.arange(problem.grid.cells)
    box = cells.reshape(problem.size)[tuple(slice(at[0], at[-1] + 1) for at in filled)]
    looks = problem.free if problem.numbers is None else problem.numbers
    found: dict[bytes, tuple[Axes, Ints]] = {}
    for order, steps in product(permutations(range(box.ndim)), product((1, -1), repeat=box.ndim)):
        image = box.transpose(order)[tuple(slice(None, None, step) for step in steps)]
        if np.array_equal(looks[image], looks[box]):
            moved = np.append(cells, -1)
            moved[box] = image
            axes = tuple(step * (axis + 1) for axis, step in zip(order, steps, strict=True))
            found.setdefault(image.tobytes(), (axes, moved))
    return dict(found.values())


def _moved_tiles(problem: Problem, motion: Ints) -> dict[int, int] | None:
    """Where each placement goes, if each piece goes to one with the same count."""
    tiles, pieces = placements(problem), problem.pieces

    def by_piece(cells: Ints) -> list[dict[bytes, int]]:
        found: list[dict[bytes, int]] = [{} for _ in pieces]
        for index, (piece, row) in enumerate(zip(tiles.piece, np.sort(cells), strict=True)):
            found[piece][row.astype(np.int64).tobytes()] = index
        return found

    waiting, moved = defaultdict(list), dict[int, int]()
    for piece, places in zip(pieces, by_piece(tiles.cells), strict=True):
        waiting[piece.low, piece.high, frozenset(places)].append(places)
    for piece, places in zip(pieces, by_piece(motion[tiles.cells]), strict=True):
        if alike := waiting[piece.low, piece.high, frozenset(places)]:
            target = alike.pop(0)
            moved |= {index: target[cells] for cells, index in places.items()}
    return moved if len(moved) == len(tiles) else None


def symmetries(problem: Problem) -> list[dict[int, int]]:
    """Each as a map from placements to placements."""
    return list(symmetries_by_axes(problem).values())


def symmetries_by_axes(problem: Problem) -> dict[Axes, dict[int, int]]:
    uneven = isinstance(problem.spec.get("fault_free"), str) or (problem.grid.marks >= 0).any()
    if problem.grid.glued or uneven or problem.spec.keys() - _EVEN_HANDED or not problem.area:
        raise Unverified("the kernel does not work out the symmetries of such a spec")
    if problem.area * len(problem.grid.forms) > _MOST_PLACEMENTS:
        raise Unverified("this board is too large to work out its symmetries")
    moves = {axes: _moved_tiles(problem, motion) for axes, motion in _motions(problem).items()}
    return {axes: moved for axes, moved in moves.items() if moved is not None}


def fixed_counts(statement: Statement, everything: Recounted, work: float) -> dict[Axes, int]:
    unchanged = {}
    for axes, moved in symmetries_by_axes(statement.problem).items():
        same = list(range(statement.size))
        for first in range(len(moved)):
            tile = moved[first]
            while same[tile] > first:
                same[tile], tile = first, moved[tile]
        if len(set(same)) == len(same):
            unchanged[axes] = everything.count
            continue
        recount = Recount(statement, work, same)
        tally, work = recount.count(), recount.work
        unchanged[axes] = tally.count * (tally.gain == everything.gain)
    return unchanged


def count_classes(statement: Statement, everything: Recounted, work: float) -> int:
    unchanged = fixed_counts(statement, everything, work)
    return sum(unchanged.values()) // len(unchanged)
