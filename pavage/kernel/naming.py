"""From tiles as they are written to the placements that they stand for.

A list of cells stands for every placement on just those cells. An object with `cells` also says
which `piece` it is, which `marks` it shows and which seams it `wraps`; `offsets` then tell apart
the ways to wrap.
"""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import chain, islice, product
from typing import Any

import numpy as np

from .errors import CheckFailed, Unreadable, require
from .fields import Cells, Tile
from .grid import SEAMS, Grid
from .problem import Problem
from .saved import Bools, Ints, expect, keyed, listed
from .schema import conform
from .tiles import Tiles


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


class NamedTiles:
    """`ways[i]` are the placements that the i-th written tile stands for, as indices into `near`.

    Only the placements on the cells that are named get listed, so a large board costs little.
    """

    def __init__(self, problem: Problem, written: list[Any]) -> None:
        self.pieces = problem.pieces
        self.cells = self._cells(problem.grid, written)
        self.mentioned = np.zeros(problem.grid.cells + 1, bool)
        self.mentioned[[-1, *(cell for cells in self.cells for cell in cells)]] = True
        self.near = problem.placements_on(problem.free & self.mentioned[:-1])
        lying_on = defaultdict(list)
        for index, cells in enumerate(self.near.cells.tolist()):
            lying_on[frozenset(cells) - {-1}].append(index)
        self.ways = [lying_on[frozenset(cells)] for cells in self.cells]
        for at, tile in enumerate(written):
            if isinstance(tile, dict):
                self.ways[at] = self._that_wrap_alike(tile, self.cells[at], self.ways[at])
        self.name_of = np.repeat(np.arange(len(written)), list(map(len, self.ways)))
        self.keys = self.near.keys[[index for ways in self.ways for index in ways]]

    @staticmethod
    def _cells(grid: Grid, written: list[Any]) -> list[list[int]]:
        details = ("piece", "marks", "wraps", "offsets")
        points = [
            listed(keyed(tile, ["cells"], details)["cells"] if isinstance(tile, dict) else tile)
            for tile in written
        ]
        in_turn = iter(grid.cells_of([point for own in points for point in own]).tolist())
        tiles = [list(islice(in_turn, len(own))) for own in points]
        expect(all(0 < len(tile) == len(set(tile)) for tile in tiles), "a tile of different cells")
        return tiles

    def _that_wrap_alike(
        self, tile: dict[str, Any], cells: list[int], ways: list[int]
    ) -> list[int]:
        near, seams = self.near, listed(tile.get("wraps", []))
        expect(all(seam in SEAMS for seam in seams), "the names of seams")
        if "marks" in tile:
            expect(
                isinstance(tile["marks"], str) and len(tile["marks"]) == len(cells),
                "a mark for each cell",
            )
            shown = set(zip(cells, map(ord, tile["marks"]), strict=True))
            ways = [w for w in ways if shown <= set(zip(near.cells[w], near.marks[w], strict=True))]
        ways = self._of_the_piece(tile.get("piece"), ways)
        ways = [way for way in ways if near.wraps[way, :2].tolist() == [s in seams for s in SEAMS]]
        if "offsets" in tile:
            offsets = near.grid.places(listed(tile["offsets"]))
            expect(offsets.shape == (len(cells), len(near.grid.size)), "an offset for each cell")
            in_step = (offsets[:, 1] - cells) % near.grid.period == 0
            expect(in_step.all(), "offsets of the same kinds as their cells")
            saved = sorted(offsets.tolist())
            exact = [way for way in ways if near.offsets(way).tolist() == saved and len(cells) > 2]
            return exact or [way for way in ways if self._lies_as(way, cells, offsets)]
        # On a twisted board one cell wide, only the order of the cells tells two dominoes apart.
        in_order = [way for way in ways if near.cells[way, :2].tolist() == cells]
        return in_order if near.grid.is_square and len(cells) == 2 and in_order else ways

    def _of_the_piece(self, written: str | None, ways: list[int]) -> list[int]:
        """A tile that names no piece is the domino if that can lie there, and else any piece."""
        grid = self.near.grid
        names = {way: self.pieces[grid.piece_of[self.near.form[way]]].name for way in ways}
        if not written and "domino" not in map(_loosely, names.values()):
            return ways
        name = written or "domino"
        if name in ([piece.name for piece in self.pieces] if written else names.values()):
            return [way for way in ways if names[way] == name]
        name = "domino" if _loosely(name) in ("1x2", "2x1") else _loosely(name)
        return [way for way in ways if _loosely(names[way]) == name]

    def _lies_as(self, way: int, cells: list[int], offsets: Ints) -> bool:
        """Whether the offsets are this placement's, seen from any copy of the board."""
        grid, own_cells = self.near.grid, self.near.cells[way].tolist()
        own = self.near.offsets(way)[[own_cells.index(cell) for cell in cells]]
        views = product(*((1, -1) if grid.is_mirrored(axis) else (1,) for axis in grid.axes))
        return any(np.array_equal((own - own[0]) * view, offsets - offsets[0]) for view in views)

    def among(self, tiles: Tiles) -> tuple[Ints, Ints]:
        """Pairs of a written tile and one of `tiles` that it stands for, as two arrays."""
        on_named_cells = self.mentioned[tiles.cells].all(axis=1)
        known = self.near.find(tiles.keys[on_named_cells]) >= 0
        require(known.all(), "a tile is not one of the board's placements")
        found = tiles.find(self.keys)
        return self.name_of[found >= 0], found[found >= 0]


def tiles_of_spec(problem: Problem, written: Any) -> NamedTiles:
    """Each must be a way to lay some piece, unless it has a hole among its cells.

    Rectangles that clues or regions rule out are not among the pieces, so it may stand for nothing.
    """
    lacks_sizes = problem.rectangles and (problem.clues or problem.spec.get("confined"))
    named = NamedTiles(problem, listed(written))
    for cells, ways in zip(named.cells, named.ways, strict=True):
        if not ways and problem.free[cells].all() and not lacks_sizes:
            points = list(map(problem.grid.point, cells))
            raise Unreadable(f"no piece can lie on {points} as the spec's tile says")
    return named


def _unwrapped(problem: Problem, piece: int, written: list[Any]) -> Ints:
    """The keys of tiles of one piece that are written as just their cells; -1 where one is not."""
    grid, keys = problem.grid, np.full(len(written), -1, np.int64)
    area = problem.pieces[piece].area
    try:
        points = grid.places(list(chain.from_iterable(written)))
    except Unreadable:
        return keys
    if set(map(len, written)) != {area} or points.shape[1] != len(grid.size):
        return keys
    points = points.reshape(len(written), area, -1)
    by_cell = points.swapaxes(0, 1).copy()  # NumPy is slow along a short inner axis
    corner, far = by_cell.min(axis=0), by_cell.max(axis=0)
    corner[:, 1] -= corner[:, 1] % grid.period
    on_board: Bools = np.asarray(((corner >= 0) & (far < grid.size)).all(axis=1))
    steps = np.sort((points - corner[:, None]) @ grid.strides)
    origin = (corner + grid.margin).astype(np.int64, copy=False) @ grid.strides
    for form in np.flatnonzero(grid.piece_of == piece):
        same = on_board & (far - corner == grid.far_corner[form]).all(axis=1)
        same &= (steps == grid.cell_steps[form, :area]).all(axis=1)
        keys[same] = origin[same] * len(grid.forms) + form
    return keys


def read_tiles(problem: Problem, written: Any) -> Tiles:
    """A result's tiles. Raises CheckFailed if one is no way to lay a piece."""
    try:
        conform(written, list[Cells | Tile], "tiles")
    except Unreadable as error:
        raise CheckFailed(f"a tile is miswritten: {error}") from None
    keys, plain = np.full(len(written), -1, np.int64), defaultdict(list)
    for at, tile in enumerate(written):
        if type(tile) is dict and len(tile) == 1 + ("piece" in tile):
            plain[tile.get("piece", "domino")].append(at)
    for index, piece in enumerate(problem.pieces):
        members = plain[piece.name]
        keys[members] = _unwrapped(problem, index, [written[at]["cells"] for at in members])
    if others := np.flatnonzero(keys < 0).tolist():
        try:
            named = NamedTiles(problem, [written[at] for at in others])
        except Unreadable as error:
            raise CheckFailed(f"a tile is miswritten or off the board: {error}") from None
        for at, cells, ways in zip(others, named.cells, named.ways, strict=True):
            if not ways:
                tile = list(map(problem.grid.point, cells))
                raise CheckFailed(f"the tile {tile} is not a way to lay a piece on this board")
            keys[at] = named.near.keys[ways[0]]
    origin, form = (part.astype(np.intp) for part in np.divmod(keys, len(problem.grid.forms)))
    for at in np.flatnonzero(problem.grid.marks[form, 0] >= 0).tolist():
        require(
            isinstance(written[at], dict) and "marks" in written[at], "a tile lacks its `marks`"
        )
    return Tiles(problem.grid, form, origin)
