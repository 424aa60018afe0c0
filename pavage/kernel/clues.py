"""Clues, and the rectangles that have a place among them.

A clue on a cell speaks of the tile there. One function, `Room.origins`, says where a form agrees
with the clues. It serves both to list the placements and to check a tiling.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from .areas import names_on_cells, regions_of
from .errors import Unverified
from .pieces import Outline, Piece, rectangle_name, stocked
from .saved import MOST_CELLS, Bools, Bounds, Ints, Size, bounds, expect, keyed, whole

if TYPE_CHECKING:
    from .problem import Problem
    from .tiles import Tiles

ANY_TILE = "?"
_SIGNS = {"proportions": "+-|", "part": "<>^v#o~", "cover": "xo"}
_NO_TILE = {"part": "~", "cover": "o"}
# The provers' own limits.
_MOST_TRIED = 400_000_000  # cells times sizes of rectangle
_MOST_TABLE_CELLS = 60_000_000  # placements times the cells of the largest rectangle


def _box(size: Size) -> Outline:
    return tuple(product(*map(range, size)))


def _true_clues(mean: str, name: str, size: Size, area: int) -> list[str]:
    """The clue that is true on all the cells of a form, or one for each. "" is none."""
    if mean == "proportions":
        height, width = size
        if height == width:
            return ["+" * (area == height * width)]
        return ["-" if width > height else "|"]
    if mean == "part" and area > 1 and 1 in size:
        first, last = "<>" if size[0] == 1 else "^v"
        return [first, *"#" * (area - 2), last]
    return [{"area": str(area), "piece": name, "cover": "x", "part": "o" * (area == 1)}[mean]]


def _counter(flags: Bools) -> Callable[[Size, Outline | None], Any]:
    """For each place of a box in this array: the flags under some of its cells, or under all."""
    sums = np.zeros(np.add(flags.shape[:2], 1), np.int32)  # of all that is above and to the left
    if flags.ndim == 2:
        sums[1:, 1:] = flags.cumsum(0).cumsum(1)

    def count(size: Size, cells: Outline | None) -> Any:
        if flags.ndim == 2 and (cells is None or len(cells) == prod(size)):
            bands = sums[size[0] :] - sums[: -size[0]]
            return bands[:, size[1] :] - bands[:, : -size[1]]
        places = np.maximum(np.subtract(flags.shape, size) + 1, 0)
        return sum(flags[tuple(map(slice, cell, cell + places))] for cell in cells or ())

    return count


class Room:
    """The holes and the clues, as `view` shows them: it has the cell at each position."""

    def __init__(self, view: Ints, free: Bools, clues: Clues | None) -> None:
        self.clues, self.holes_under = clues, _counter(~free[view])
        self.clue_at = clues.clue_on[view] if clues else np.full(view.shape, -1)
        self.clues_under = _counter(self.clue_at >= 0)
        self._false_under: dict[str, Callable[[Size, Outline | None], Any]] = {}

    def origins(self, name: str, size: Size, form: Outline | None = None) -> Bools:
        """Where a form with a box of this size can start. Without `form`, it fills the box."""
        fits: Bools = self.holes_under(size, form) == 0
        if not (clues := self.clues):
            return fits
        held = self.clues_under(size, form)
        fits &= (clues.least <= held) & (held <= clues.most)
        true = _true_clues(clues.mean, name, size, len(form) if form else prod(size))
        parts = [form] if len(true) == 1 else [(cell,) for cell in _box(size)]
        for clue, cells in zip(true, parts, strict=True):
            known = clue if clue in clues.words else ANY_TILE
            if known not in self._false_under:
                is_false = [word not in (known, ANY_TILE) for word in clues.words]
                self._false_under[known] = _counter(np.array([*is_false, False])[self.clue_at])
            fits &= self._false_under[known](size, cells) == 0
        return fits

    def is_too_large(self, size: Size) -> bool:
        """Whether this box, and so each larger one, meets a hole or too many clues everywhere."""
        is_barred = self.holes_under(size, None) > 0
        if self.clues:
            is_barred |= self.clues_under(size, None) > self.clues.most
        return bool(is_barred.all())


class Clues:
    def __init__(self, problem: Problem) -> None:
        saved, grid = keyed(problem.spec["clues"], ("picture", "mean"), ["per_tile"]), problem.grid
        self.mean: str = saved["mean"]
        expect(self.mean in ("area", "piece", *_SIGNS), "a meaning for the clues")
        ends = saved.get("per_tile", {})
        self.per_tile = bounds(ends) if isinstance(ends, dict) else Bounds(ends, ends)
        self.least = whole(self.per_tile.low or 0, 0, MOST_CELLS)
        high = self.per_tile.high
        self.most = MOST_CELLS if high is None else whole(high, 0, MOST_CELLS)
        self.words, self.clue_on = names_on_cells(grid, saved["picture"])  # -1 is no clue
        if self.mean in ("proportions", "part"):
            expect(grid.is_square and len(grid.size) == 2, f"a flat board with `{self.mean}`")
        expect(self.mean != "part" or not grid.twisted, "a board without a twist with `part`")
        for word in set(self.words) - {ANY_TILE} if self.mean != "piece" else ():
            is_area = word.isascii() and word.isdigit() and word[0] != "0"
            fits = is_area if self.mean == "area" else word in tuple(_SIGNS[self.mean])
            expect(fits, f"clues of {self.mean}")
        is_covered = [word != _NO_TILE.get(self.mean) for word in self.words]
        self.covered: Bools = np.array([*is_covered, False])[self.clue_on]
        expect(problem.free[self.covered].all(), "no clue of a tile on a hole")


def origins_of(problem: Problem, cells: Bools, heeds_clues: bool = True) -> Callable[[int], Bools]:
    """For each form, the positions where it can start so as to lie on these cells."""
    grid, clues = problem.grid, problem.clues if heeds_clues else None
    room = Room(grid.cell_at[:-1].reshape(grid.unrolled), cells, clues)

    def origins(form: int) -> Bools:
        name, size = problem.pieces[grid.piece_of[form]].name, grid.far_corner[form] + 1
        fits = room.origins(name, tuple(size.tolist()), grid.forms[form])
        whole_board = np.zeros(grid.unrolled, bool)
        whole_board[tuple(map(slice, fits.shape))] = fits
        return whole_board

    return origins


def agree(problem: Problem, tiles: Tiles, _: Any) -> Bools:
    """A tile lies only on clues that are true of it, and on as many as `per_tile` says."""
    origins = problem.kept("origins", lambda: origins_of(problem, problem.free))
    allowed = np.zeros(len(tiles), bool)
    for form in set(tiles.form.tolist()):
        own = tiles.form == form
        allowed[own] = origins(form).ravel()[tiles.origin[own]]
    return allowed


def rectangles(problem: Problem, entry: dict[str, Any]) -> list[Piece]:
    """The rectangles or squares that have a placement, and the 1×1. Others could never be laid."""
    grid, kind = problem.grid, keyed(entry, ("piece", "count", "rotate", "reflect"))["piece"]
    expect(len(grid.size) == 2 and not (grid.twisted or grid.shear), f"a plain board with {kind}")
    expect(entry["rotate"] is entry["reflect"] is True, f"{kind} that may lie in every way")
    seams = [(0, side - 1 if axis in grid.glued else 0) for axis, side in enumerate(grid.size)]
    view = np.pad(np.arange(grid.cells).reshape(grid.size), seams, "wrap")
    room, (rows, columns) = Room(view, problem.free, problem.clues), grid.size
    sizes, tried, placements, largest = {(1, 1)}, 0, 0, 1
    most_cells = grid.cells
    if problem.spec.get("confined"):  # then no tile is larger than the largest region
        region = regions_of(problem)[1]
        most_cells = int(np.bincount(region[region >= 0]).max(initial=0))
    for height in range(1, rows + 1):
        widths = range(1, min(columns, most_cells // height) + 1)
        for width in widths if kind == "rectangles" else widths[height - 1 : height]:
            size, tried = (height, width), tried + view.size
            if places := int(room.origins(rectangle_name(size), size)[:rows, :columns].sum()):
                sizes.add((min(size), max(size)))
                placements, largest = placements + places, max(largest, height * width)
            if tried > _MOST_TRIED or placements * largest > _MOST_TABLE_CELLS:
                raise Unverified(f"too many {kind} fit this board")
            if not places and room.is_too_large(size):
                break
    pieces = []
    for size in sorted(sizes):
        forms = tuple(sorted({_box(size), _box(size[::-1])}))
        pieces.append(stocked(entry | {"name": rectangle_name(size)}, forms, ("",) * len(forms)))
    expect(not pieces[0].low, f"no least count of all the {kind}")
    return pieces
