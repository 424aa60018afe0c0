"""The group of a problem, and the classes of its solutions.

By Burnside's lemma they number the mean of the solutions that each symmetry leaves unchanged.
"""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from .errors import Unverified
from .motions import Motion, motions, numbered
from .problem import Problem
from .recount import Recount, Recounted
from .rules import placements
from .saved import Ints
from .statement import Statement

# Keys whose rules every motion keeps, once it keeps the cells, the numbers and the pieces.
_EVEN_HANDED = {"name", "shape", "holes", "topology", "cover", "pieces", "tatami", "fault_free"}
_EVEN_HANDED |= {"set", "numbers", "goals", "apart", "connected", "regions", "labels", "show"}
_MOST_PLACEMENTS = 100_000


class Symmetry(NamedTuple):
    motion: Motion
    tiles: Ints  # where each placement goes


def _moved_tiles(problem: Problem, identity: Motion, motion: Motion) -> Ints | None:
    """Where each placement goes, if each piece goes to one with the same count."""
    tiles = placements(problem)
    before, after = numbered(identity.looks(tiles), motion.looks(tiles))
    members = [np.flatnonzero(tiles.piece == piece) for piece in range(len(problem.pieces))]
    waiting, moved = defaultdict(list), np.zeros(len(tiles), np.intp)
    for piece, own in zip(problem.pieces, members, strict=True):
        own = own[np.argsort(before[own])]
        waiting[piece.low, piece.high, before[own].tobytes()].append(own)
    for piece, own in zip(problem.pieces, members, strict=True):
        own = own[np.argsort(after[own])]
        if not (alike := waiting[piece.low, piece.high, after[own].tobytes()]):
            return None
        moved[own] = alike.pop(0)
    return moved


def symmetries(problem: Problem) -> list[Symmetry]:
    """The identity first. Motions that move every cell alike count once."""
    uneven = isinstance(problem.spec.get("fault_free"), str) or (problem.grid.marks >= 0).any()
    if problem.grid.glued or uneven or problem.spec.keys() - _EVEN_HANDED or not problem.area:
        raise Unverified("the kernel does not work out the symmetries of such a spec")
    if problem.area * len(problem.grid.forms) > _MOST_PLACEMENTS:
        raise Unverified("this board is too large to work out its symmetries")
    looks = problem.free if problem.numbers is None else problem.numbers
    identity, found = next(motions(problem)), dict[bytes, Symmetry]()
    for motion in motions(problem):
        keeps_cells = np.array_equal(looks[motion.cells[:-1]], looks)
        if keeps_cells and (tiles := _moved_tiles(problem, identity, motion)) is not None:
            found.setdefault(motion.cells.tobytes(), Symmetry(motion, tiles))
    return list(found.values())


def fixed_counts(
    statement: Statement, group: list[Symmetry], everything: Recounted, work: float
) -> list[int]:
    """How many of the best solutions each symmetry leaves unchanged."""
    known, counts = {tuple(range(statement.size)): everything}, []
    for symmetry in group:
        same, moved = list(range(statement.size)), symmetry.tiles.tolist()
        for first, tile in enumerate(moved):
            while same[tile] > first:
                same[tile], tile = first, moved[tile]
        if (orbits := tuple(same)) not in known:
            recount = Recount(statement, work, same)
            known[orbits], work = recount.count(), recount.work
        counts.append(known[orbits].count * (known[orbits].gain == everything.gain))
    return counts
