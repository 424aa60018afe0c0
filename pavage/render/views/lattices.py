"""A board on any lattice, drawn from the lattice's polygons."""

from __future__ import annotations

from functools import cached_property
from math import ceil, log10
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.render.drawing import Drawing
from pavage.render.mesh import board_mesh, joined_sides, lattice_links
from pavage.render.palette import FAINT, GRID, INK, PAPER, SEAM_COLOURS, channels
from pavage.render.scene import LETTER_WIDTH, Corner, Label, Polygons, Raster, Scene, Strokes
from pavage.render.views import rims
from pavage.render.views.view import (
    GRID_LINE,
    WALL,
    Spots,
    View,
    stamp_borders,
    stamp_texts,
)
from pavage.render.walls import EMPTY, OUTSIDE, owners

_SAMPLES = 48  # along each axis of a period, at which pixels look up their cell
_BAND = 256  # rows of pixels that are worked out at once
_COORDINATE_SIZE = 0.3
_TAB_RADIUS = 0.24
_CLUE_GAP = 0.4


class LatticeView(View):
    spots = Spots(pin=(0.3, 0), note=(0, -0.25), region=(0, 0.27), anchor="middle")
    most_outlined = 40_000

    def __init__(self, drawing: Drawing, numbered: bool) -> None:
        """`numbered` is whether the values of x and y stand round the board."""
        self.drawing, self.numbered, self.mesh = drawing, numbered, board_mesh(drawing.board)
        self.size, self.outline = drawing.board.size, drawing.board.spec.outline
        self.is_glued = bool(drawing.board.spec.surface.glued)
        self.rows = np.flatnonzero(self.outline.any(axis=1))  # those that have a cell
        self.firsts = self.outline.argmax(axis=1)[self.rows]  # their first columns, and their last
        self.lasts = self.size[1] - 1 - self.outline[:, ::-1].argmax(axis=1)[self.rows]
        ends = np.array([self.firsts, self.lasts])
        origins = self.mesh.origins(np.array([self.rows] * 2), ends)
        polygons = origins[..., None, :] + self.mesh.polygons[ends % self.mesh.kinds]
        corners = polygons.reshape(-1, 2)
        self.origin = -corners.min(axis=0)  # of the array's first period
        self.width, self.height = np.ptp(corners, axis=0).tolist()

    @property
    def cell_count(self) -> int:
        return self.drawing.board.spec.area

    def _clearance(self, axis: int, unit: float) -> float:
        """The room that arrows take before the first and after the last cell on this axis."""
        return 1.1 * unit * (axis in self.drawing.board.spec.surface.glued)

    @cached_property
    def _number_room(self) -> float:
        """The width of the longest coordinate that stands round the board, in units.

        Clues need a gap after it, or else it would look like their exponent.
        """
        frame = self.drawing.board.spec.frame
        last_cells = frame.coordinates(np.array([0, self.outline.size - 1]))
        letters = max(len(str(part)) for part in last_cells.ravel().tolist())
        gap = _CLUE_GAP * bool(self.drawing.clues)
        return self.numbered * (letters * LETTER_WIDTH * _COORDINATE_SIZE + gap)

    def margin(self, unit: float) -> float:
        own = (0.5 + self._number_room) * unit + 1.3 * self._clearance(1, unit)
        return own + rims.clue_room(self.drawing)

    def _at(self, rows: Any, columns: Any, offsets: Any) -> Any:
        return self.mesh.origins(rows, columns) + offsets + self.origin

    def middles(self, cells: Ints) -> Any:
        rows, columns = np.divmod(cells, self.size[1])
        return self._at(rows, columns, self.mesh.middles[columns % self.mesh.kinds])

    def halves(self, links: Ints) -> tuple[Any, Any]:
        side, row, column = map(np.ravel, self.mesh.both_ends(links, self.drawing.board))
        middles = self.middles(row * self.size[1] + column)
        return middles, self._at(row, column, self.mesh.halfway[side])

    def _stamping(self, corner: Corner) -> Corner:
        return Corner(*(self.origin + corner).round(3).tolist())

    def write(self, scene: Scene, texts: dict[int, str], label: Label, corner: Corner) -> None:
        cells = self.mesh.by_kind(np.arange(self.outline.size).reshape(self.size))
        middles = (self.mesh.middles + label[:2]).round(3).tolist()
        for of_kind, (x, y) in zip(cells, middles, strict=True):
            placed = label._replace(x=x, y=y)
            stamp_texts(scene, texts, of_kind, placed, self._stamping(corner), self.mesh.steps)

    @cached_property
    def _owner(self) -> Ints:
        return owners(self.drawing.board, self.drawing.tiles).reshape(self.size)

    @cached_property
    def _walls(self) -> Bools:
        return self.mesh.borders(self._owner, OUTSIDE, joined_sides(self.drawing.tiles))

    def draw_outlined(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        mesh, corner, ends = self.mesh, self._stamping(corner), self.mesh.ends.tolist()
        chosen = mesh.by_kind(paint.reshape(self.size))
        scene.stamp(
            Polygons(mesh.polygons.tolist(), PAPER), chosen, corner, palette[1:], mesh.steps
        )
        grid = (mesh.by_kind(self._owner) == EMPTY)[mesh.kind] & mesh.leads[:, None, None]
        scene.stamp(Strokes(ends, GRID, GRID_LINE), grid, corner, (), mesh.steps)
        scene.stamp(Strokes(ends, INK, WALL), self._walls, corner, (), mesh.steps)

    def draw_regions(self, scene: Scene, regions: Ints, corner: Corner) -> None:
        mesh, regions = self.mesh, regions.reshape(self.size)
        borders = mesh.borders(np.where(self.outline, regions, OUTSIDE), OUTSIDE)
        own, beyond = mesh.either_side(regions, -1)
        walls = self._walls if self.drawing.tiles else None
        how = (self._stamping(corner), (), mesh.steps)
        stamp_borders(scene, mesh.ends.tolist(), borders & (own != beyond), walls, *how)

    def _places_under_samples(self) -> Ints:
        """For points all over one period, by y and x: the row and column of the cell there."""
        mesh, (across, slant, down) = self.mesh, self.mesh.steps
        ys, xs = (np.indices((_SAMPLES, _SAMPLES)) + 0.5) / _SAMPLES
        points = np.stack([xs * across + ys * slant, ys * down], axis=-1)
        near = np.argwhere(np.ones((3, 3 * mesh.kinds))) - (1, mesh.kinds)
        corners = mesh.origins(*near.T)[:, None] + mesh.polygons[near[:, 1] % mesh.kinds]
        # Seen from a point inside a polygon, its sides add up to a whole turn.
        rays = (corners - points[:, :, None, None]) @ (1, 1j)
        turns = np.angle(np.roll(rays, -1, axis=-1) * rays.conj()).sum(axis=-1)
        return np.asarray(near[abs(turns).argmax(axis=-1)], np.int32)

    def draw_large(self, scene: Scene, paint: Ints, palette: list[str], corner: Corner) -> None:
        """As pixels. Tiles that differ in nothing but their walls run together."""
        (across, slant, down), places = self.mesh.steps, self._places_under_samples()
        rimmed = np.pad(paint.reshape(self.size).astype(np.int16), 1)
        wide, high = ceil(self.width * scene.scale), ceil(self.height * scene.scale)
        xs = (np.arange(wide) + 0.5) * self.width / wide - self.origin[0]
        ys = ((np.arange(high) + 0.5) * self.height / high - self.origin[1]) / down
        bands = []
        for band in np.split(ys[:, None], range(_BAND, high, _BAND)):
            row, y = np.divmod(np.floor(band * _SAMPLES).astype(np.int32), _SAMPLES)
            samples = np.floor((xs - band * slant) / across * _SAMPLES).astype(np.int32)
            period, x = np.divmod(samples, _SAMPLES)
            rows, columns = row + places[y, x, 0], period * self.mesh.kinds + places[y, x, 1]
            bands.append(
                rimmed[rows.clip(-1, self.size[0]) + 1, columns.clip(-1, self.size[1]) + 1]
            )
        colours = np.array([channels(colour) for colour in palette], np.uint8)
        scene.parts.append(Raster((*corner, self.width, self.height), colours[np.vstack(bands)]))

    def draw_rim(self, scene: Scene, corner: Corner, unit: float) -> None:
        for axis in self.drawing.board.spec.surface.glued:
            self._draw_arrows(scene, axis, corner, unit)
        if self.is_glued and self.drawing.tiles and scene.can_show(rims.LEAST_TAB_SCALE):
            self._draw_tabs(scene, corner)
        if self.numbered:
            self._draw_coordinates(scene, corner, unit)
        indent = 0.7 + self._number_room * unit  # values of x may stand beside a row's first cell
        starts = self.middles(self.rows * self.size[1] + self.firsts) + corner - (indent, 0)
        for clues, away in rims.stacked_clues(scene, self.drawing, 0, self._clearance(1, unit)):
            rows = zip(self.rows.tolist(), starts.tolist(), strict=True)
            rims.draw_lane(scene, clues, {row: (x - away, y) for row, (x, y) in rows})

    def _draw_arrows(self, scene: Scene, axis: int, corner: Corner, unit: float) -> None:
        """A glued board is a parallelogram."""
        across, slant, down = self.mesh.steps
        periods = np.array([self.size[0], self.size[1] // self.mesh.kinds])
        steps = np.array([(slant, down), (across, 0)])  # by axis
        middle = np.array([self.width, self.height]) / 2 + corner
        along = steps[1 - axis] * periods[1 - axis] / 2 * (-1 if axis else 1)
        away = steps[axis] * (periods[axis] / 2 + rims.SEAM_GAP * unit / down)
        lines = [[*(at - along), *(at + along)] for at in (middle - away, middle + away)]
        rims.draw_seam(scene, self.drawing, axis, lines, unit)

    def _draw_tabs(self, scene: Scene, corner: Corner) -> None:
        """Where a tile crosses a seam, the same number stands outside both edges."""
        assert self.drawing.tiles
        links = lattice_links(self.drawing.tiles[self.drawing.tiles.wraps > 0])
        tiles, links = np.nonzero(links >= 0)[0], links[links >= 0]
        side, row, column = self.mesh.both_ends(links, self.drawing.board)
        jumps = np.column_stack([row[1] - row[0], column[1] - column[0]]) - self.mesh.step[side[0]]
        seams = (jumps != 0) @ (1, 2)  # as in `Tiles.wraps`
        firsts = np.unique(4 * tiles + seams, return_index=True)[1]  # one for each tile and seam
        firsts = firsts[seams[firsts] > 0]
        middles, sides = self.halves(links[firsts])
        ways = (sides - middles) / np.hypot(*(sides - middles).T)[:, None]
        tabs = (sides + 0.8 * _TAB_RADIUS * ways + corner).reshape(2, -1, 2)
        is_sheared = self.drawing.board.spec.surface.shear  # then a step down changes columns too
        axes = seams[firsts] == 2 if is_sheared else seams[firsts] >> 1
        for axis, colour in enumerate(SEAM_COLOURS):
            scene.discs(np.vstack(tabs[:, axes == axis]), colour, _TAB_RADIUS)
        for number, ends in enumerate(tabs.swapaxes(0, 1).tolist(), 1):
            for x, y in ends:
                scene.label(x, y, str(number), 0.28, colour=PAPER, bold=True)

    def _exits(self, rows: Ints, columns: Ints, way: Any) -> Any:
        """For each of these cells, the middle of its side that is furthest this way."""
        is_own = self.mesh.kind == columns[:, None] % self.mesh.kinds
        side = np.where(is_own, self.mesh.halfway @ way, -np.inf).argmax(axis=1)
        return self._at(rows, columns, self.mesh.halfway[side])

    def _draw_coordinates(self, scene: Scene, corner: Corner, unit: float) -> None:
        """Each value of x under the lowest cell that has it, and each y after the last."""
        by_kind, size = self.mesh.by_kind(self.outline), _COORDINATE_SIZE * unit
        periods = np.flatnonzero(by_kind.any(axis=(0, 1)))
        lowest = self.size[0] - 1 - by_kind.any(axis=0)[::-1].argmax(axis=0)[periods]
        lowest_columns = periods * self.mesh.kinds + by_kind[:, lowest, periods].argmax(axis=0)
        _, slant, down = self.mesh.steps
        every = 1 if unit < 1.3 else 10 ** ceil(log10(4 * unit))  # so that the numbers stay apart
        for axis, (rows, columns), way, gap in (
            (0, (lowest, lowest_columns), np.array([slant / down, 1]), 0.9 * size),
            (1, (self.rows, self.lasts), np.array([1, 0]), 0.6 * size),
        ):
            cells = self.drawing.board.spec.frame.at(np.column_stack([rows, columns]))
            away = gap + self._clearance(axis, unit)
            spots = self._exits(rows, columns, way) + away * way + corner
            style = {"colour": FAINT, "anchor": ("middle", "start")[axis], "bold": bool(axis)}
            for value, (x, y) in zip(cells[:, axis].tolist(), spots.tolist(), strict=True):
                if value % every == 0:
                    scene.label(x, y, str(value), size, **style)
