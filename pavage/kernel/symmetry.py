"""The group of a problem, the images of a solution, and the classes of all solutions.

By Burnside's lemma the classes number the mean of the solutions that each symmetry keeps.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable
from math import prod
from typing import Any, NamedTuple

import numpy as np

from .errors import Unverified, require
from .motions import Motion, identity, motions, numbered
from .pieces import Piece
from .problem import Problem, Solution
from .recount import Recount, Recounted
from .rules import RULES, placements, state_objective
from .saved import Ints
from .statement import Rows, Statement

# Keys whose rules every motion keeps, once it keeps the cells, the numbers and the placements.
_EVEN_HANDED = {"name", "grid", "graph", "shape", "holes", "topology", "cover", "pieces", "tatami"}
_EVEN_HANDED |= {"set", "numbers", "goals", "apart", "connected", "regions", "labels", "show"}
_EVEN_HANDED |= {"given", "forbid", "confined", "shear", "clues"}
_MOST_IMAGES = 20_000_000  # of a tile or of an entry in a row, under all the motions together
_MOST_MOTIONS = 60_000
_MOST_SHIFTED_CELLS = 25_000_000  # under all the shifts of a glued board
_TOO_LARGE = "this board is too large to work out its symmetries, or has too many"


class Symmetry(NamedTuple):
    motion: Motion
    tiles: Ints  # where each placement goes


def uneven_keys(problem: Problem) -> set[str]:
    """Those whose rules a motion may fail to keep."""
    plain = {"fault_free"} if problem.spec.get("fault_free") is True else set()
    return problem.spec.keys() - _EVEN_HANDED - plain


def _can_fail(weights: list[int], low: int, high: int) -> bool:
    return sum(w for w in weights if w < 0) < low or sum(w for w in weights if w > 0) > high


class _UnevenRows:
    """The rows and the objective that a motion may fail to keep."""

    def __init__(self, problem: Problem) -> None:
        self.statement = statement = Statement(problem, placements(problem))
        blocks, keys = list[Rows](), uneven_keys(problem)
        # The symmetries of a patch need not be motions of its board.
        if keys - RULES.keys() - {"objective"} or "coronas" in keys:
            raise Unverified("the kernel does not work out the symmetries of such a spec")
        for_their_variables = problem.spec.keys() & {"cover", "set"} if keys else set()
        for key, rule in RULES.items():
            if key in keys | for_their_variables:
                statement.blocks = blocks if key in keys else []  # where the rule adds its rows
                rule(statement, problem.spec[key])
        if "objective" in keys:
            statement.blocks = blocks
            state_objective(statement)
        self.sums = [row for block in blocks for row in block.each() if _can_fail(*row[1:])]
        self.objective = statement.objective if "objective" in keys else None
        self.size = sum(len(variables) for variables, *_ in self.sums)
        self.said = self._said(list(range(statement.size)))

    def _said(self, renamed: list[int]) -> set[Hashable]:
        """In a form that ignores every order, and whether a row is negated."""

        def terms(variables: Any, weights: Any, sign: int) -> frozenset[tuple[int, int]]:
            return frozenset(
                (renamed[v], sign * w) for v, w in zip(variables, weights, strict=True)
            )

        said: set[Hashable] = set()
        for variables, weights, low, high in self.sums:
            said.add((terms(variables, weights, 1), low, high))
            said.add((terms(variables, weights, -1), -high, -low))
        if self.objective:
            said.add(terms(self.objective.variables, self.objective.weights, 1))
        return said

    def are_kept_by(self, symmetry: Symmetry) -> bool:
        """Rows with any variable but a tile, an empty cell or a number are kept by nothing."""
        if not self.said:
            return True
        renamed = np.full(self.statement.size, -1)
        renamed[: len(symmetry.tiles)] = symmetry.tiles
        for by_cell in (self.statement.empty, self.statement.number):
            if by_cell is not None:
                renamed[by_cell[by_cell >= 0]] = by_cell[symmetry.motion.cells[:-1]][by_cell >= 0]
        return self._said(renamed.tolist()) == self.said


def _moved_tiles(problem: Problem, looks: Ints, motion: Motion) -> Ints | None:
    """Where each placement goes, if each piece goes to one with the same count.

    Of several pieces with one shape and count, the second can only go to a second, and so on.
    """
    tiles = placements(problem)
    before, after = numbered(looks, motion.looks(tiles))
    waiting, moved = defaultdict(list), np.zeros(len(tiles), np.intp)
    rank, members = Counter[Piece](), []
    for index, piece in enumerate(problem.pieces):
        rank[nameless := piece._replace(name="")] += 1
        role, own = (piece.low, piece.high, rank[nameless]), np.flatnonzero(tiles.piece == index)
        members.append((role, own))
        waiting[role, np.sort(before[own]).tobytes()].append(own[np.argsort(before[own])])
    for role, own in members:
        if not (alike := waiting[role, np.sort(after[own]).tobytes()]):
            return None
        moved[own[np.argsort(after[own])]] = alike.pop(0)
    return moved


def _keeping_cells(problem: Problem, turns_only: bool, most: int) -> list[Motion]:
    """The motions that keep the holes, the numbers and the cells that must be covered."""
    shown = problem.free if problem.numbers is None else problem.numbers
    kinds, found = np.stack([problem.must_cover, shown]), []
    for tried, motion in enumerate(motions(problem), 1):
        if not (turns_only and motion.mirrors) and (kinds[:, motion.cells[:-1]] == kinds).all():
            found.append(motion)
        if len(found) > most or tried > _MOST_MOTIONS:
            raise Unverified(_TOO_LARGE)
    return found


def symmetries(problem: Problem, turns_only: bool = False) -> list[Symmetry]:
    """Motions that move every cell, link and tile alike count once."""
    grid = problem.grid
    has_sides = grid.kind != "graph" and not grid.twisted
    require(has_sides or not turns_only, "turns cannot be told from mirror images on this board")
    if not problem.area:
        raise Unverified("the kernel does not work out the symmetries of an empty board")
    shifted_cells = grid.cells * prod(grid.size[axis] for axis in grid.glued)
    if problem.area * len(grid.forms) > _MOST_IMAGES / 8 or shifted_cells > _MOST_SHIFTED_CELLS:
        raise Unverified(_TOO_LARGE)
    rows, unmoved = _UnevenRows(problem), identity(problem)
    looks, found = unmoved.looks(placements(problem)), dict[bytes, Symmetry]()
    most = _MOST_IMAGES // (len(looks) + grid.cells + rows.size)
    for motion in _keeping_cells(problem, turns_only, most):
        if (tiles := _moved_tiles(problem, looks, motion)) is None:
            continue
        if motion.name == unmoved.name or rows.are_kept_by(Symmetry(motion, tiles)):
            effect = np.concatenate([motion.cells, tiles if motion.links is None else motion.links])
            found.setdefault(effect.tobytes(), Symmetry(motion, tiles))
    return list(found.values())


def group_of(problem: Problem, saved: dict[str, Any]) -> list[Symmetry]:
    """The group that a result speaks of.

    Whether a motion keeps a rule's rows can depend on how they are written. So with such rules
    another `group_order` need not be wrong, but nothing that rests on it can be checked.
    """
    group = problem.kept("group", lambda: symmetries(problem, bool(saved.get("turns_only"))))
    if uneven_keys(problem) and saved.get("group_order") != len(group):
        raise Unverified(f"the kernel can confirm {len(group):,} symmetries of these rules")
    return group


def images_of(problem: Problem, saved: dict[str, Any], solution: Solution) -> list[Solution]:
    """The solutions that a result takes to be the same as this one, each once, in a fixed order."""
    if not saved.get("up_to_symmetry"):
        return [solution]
    (tiles, numbers), every, found = solution, placements(problem), {}
    laid = every.find(tiles.keys)
    require((laid >= 0).all(), "a tile is not one of the board's placements")
    for motion, moved in group_of(problem, saved):
        image = np.sort(moved[laid])
        shown = None if numbers is None else numbers[np.argsort(motion.cells[:-1])]
        key = (*image.tolist(), *([] if shown is None else shown.clip(-1).tolist()))
        found[key] = every[image], shown
    return [found[key] for key in sorted(found)]


def fixed_counts(
    statement: Statement, group: list[Symmetry], everything: Recounted, work: float
) -> list[int]:
    """How many of the best solutions each symmetry leaves unchanged."""
    known, counts = {tuple(range(statement.size)): everything}, []
    for symmetry in group:
        same, moved = list(range(statement.size)), symmetry.tiles.tolist()
        for first, tile in enumerate(moved):  # the first tile of each cycle stands for the others
            while same[tile] > first:
                same[tile], tile = first, moved[tile]
        if (orbits := tuple(same)) not in known:
            recount = Recount(statement, work, same)
            known[orbits], work = recount.count(), recount.work
        counts.append(known[orbits].count * (known[orbits].gain == everything.gain))
    return counts
