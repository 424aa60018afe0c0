"""A spec's geometry. Each part is built when it is first asked for."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, reduce
from typing import Any, TypeVar, cast

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput, under
from pavage.geometry.forms import forms_of
from pavage.geometry.lines import Lines
from pavage.geometry.placements import all_placements
from pavage.geometry.tiles import Tiles
from pavage.geometry.translates import translates
from pavage.geometry.unrolled import UnrolledGraph, strides_of, unrolled_of
from pavage.spec import Spec
from pavage.spec.frames import Cell
from pavage.spec.terms import Terms
from pavage.spec.tiles import Tile

T = TypeVar("T")


class Board:
    """Cells here are indices in reading order, from 0; `unrolled.py` explains links.

    Every board has the tables `free`, `adjacent` and `placements`. Only squares have `lines`,
    `colour`, `corners` and links.
    """

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.size = spec.size
        self.cells = spec.free.size
        self.strides = strides_of(spec.size)
        self.free: Bools = spec.free.ravel()
        self.forms = forms_of(spec.pieces)
        period = spec.lattice.kinds if spec.lattice else 1
        self.unrolled = (
            UnrolledGraph(spec.graph.edges)
            if spec.graph
            else unrolled_of(spec.size, spec.surface, self.forms.reach, period)
        )
        self._remembered: dict[Hashable, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self.spec,)

    def cell(self, named: Cell) -> int:
        return self.spec.frame.index(named)

    def coordinates(self, cells: Ints) -> Ints:
        """Cells as users write them, on a new last axis; on a graph, the bare vertices."""
        return self.spec.frame.coordinates(cells)

    def _require_squares(self) -> None:
        if not self.spec.is_square:
            raise TypeError("only a board of squares has this")

    @cached_property
    def lines(self) -> Lines:
        self._require_squares()
        return Lines(self.spec)

    @property
    def colour(self) -> Ints:
        """The chessboard: 1 on the top left cell's colour and -1 on the other."""
        self._require_squares()
        return self.unrolled.chessboard

    @property
    def link_end(self) -> Ints:
        """Where each link leads from its start, `link % cells`; -1 where it leaves the board."""
        self._require_squares()
        return self.unrolled.link_end

    @cached_property
    def open_links(self) -> Ints:
        """The links between two different free cells."""
        ends = self.link_end.reshape(-1, self.cells)
        usable = self.free & np.append(self.free, False)[ends] & (ends != np.arange(self.cells))
        return np.flatnonzero(usable)

    @cached_property
    def adjacent(self) -> Ints:
        """A row for each two different free cells that share a side, or an edge of the graph.

        On squares these are the open links. On a narrow glued board a pair may come twice.
        """
        if self.spec.graph:
            return self.spec.graph.edges[self.free[self.spec.graph.edges].all(axis=1)]
        if self.spec.lattice:
            pairs = translates(self.spec, self.spec.lattice.pairs())
            return np.asarray(pairs[(pairs.min(axis=1) >= 0) & (pairs[:, 0] != pairs[:, 1])])
        return np.column_stack([self.open_links % self.cells, self.link_end[self.open_links]])

    @cached_property
    def corners(self) -> tuple[Ints, Ints]:
        """For each point where four free cells meet: those cells, and their links."""
        self._require_squares()
        unrolled = self.unrolled
        (down, right), positions = unrolled.strides, len(unrolled.cell)
        # Twists can bring one point into view at two places on the rim, so list all and merge.
        spans = [
            np.arange(margin - 1, margin + side) if margin else np.arange(side - 1)
            for side, margin in zip(self.size, unrolled.margin, strict=True)
        ]
        at = (spans[0][:, None] * down + spans[1]).reshape(-1, 1)
        cells = unrolled.cell[at + np.array([0, right, down, down + right])]
        links = unrolled.link[at + np.array([0, right, positions, positions + down])]
        # A corner of the projective plane has only two cells round it, with two links.
        keep = self.free[cells].all(axis=1)
        if len(self.spec.surface.twisted) == 2:
            on_rim = [np.isin(span, (span[0], span[-1])) for span in spans]
            keep &= ~(on_rim[0][:, None] & on_rim[1]).ravel()
        cells, links = cells[keep], links[keep]
        if self.spec.surface.glued:
            first = np.sort(np.unique(np.sort(links, axis=1), axis=0, return_index=True)[1])
            cells, links = cells[first], links[first]
        return cells, links

    @cached_property
    def all_placements(self) -> Tiles:
        """Every way to lay a piece on free cells that agrees with any clues, given or forbidden."""
        with self.spec.source.locating():
            return all_placements(self, self.free)

    def _placements_under(self, tiles: Iterable[Tile]) -> Tiles:
        """Those on just the cells that these tiles name, whatever the clues say. They are few."""
        named = np.zeros(self.cells, bool)
        named[[self.cell(cell) for tile in tiles for cell in tile]] = True
        if not named.any():
            return Tiles(self, *np.zeros((2, 0), np.int32))
        with self.spec.source.locating():
            return all_placements(self, named & self.free, heeds_clues=False)

    def ways(self, tile: Tile, among: Tiles | None = None) -> list[int]:
        """The placements that a user's tile stands for, by default among `all_placements`."""
        if among is None and self.spec.clues:  # what a name means does not depend on the clues
            near = self._placements_under([tile])
            return self._listed(near, [self.ways(tile, near)])[0]
        among = self.all_placements if among is None else among
        found = among.find(tile)
        is_on_free_cells = all(self.free[self.cell(cell)] for cell in tile)
        if not found and is_on_free_cells and not self._is_rectangle_without_a_place(tile):
            loose = tile.wraps is not None and among.find(Tile(tile.cells))
            if loose:
                written = json.dumps(among[loose].named()[0].written())
                raise BadInput(
                    f"`piece`, `wraps` or `offsets` does not fit; write {tile} or {written}"
                )
            fix = "check the cells, `topology` and `pieces`"
            raise BadInput(
                f"no piece can lie on {tile}; {'it is no edge' if self.spec.graph else fix}"
            )
        return found

    def _is_rectangle_without_a_place(self, tile: Tile) -> bool:
        """Those that clues or regions rule out everywhere are not among the pieces."""
        if not (self.spec.rectangles and (self.spec.clues or "confined" in self.spec.rules)):
            return False
        bare = Board(self.spec.rectangles.with_area(len(tile), self.spec))
        return bool(bare._placements_under([tile]).find(tile))

    def _listed(self, near: Tiles, found: list[list[int]]) -> list[list[int]]:
        """From ways among some placements, those among `all_placements`."""
        index = self.all_placements.index_of(near).tolist() if found else []
        return [[index[way] for way in ways if index[way] >= 0] for ways in found]

    def named_under(self, key: str) -> tuple[Tiles, list[list[int]]]:
        """Some placements, and the `ways` among them of each tile under `given` or `forbid`."""

        def find() -> tuple[Tiles, list[list[int]]]:
            tiles, found = getattr(self.spec, key), []
            near = self._placements_under(tiles)
            for index, tile in enumerate(tiles):
                with self.spec.source.locating(), under(key, index):
                    found.append(self.ways(tile, near))
            return near, found

        return self.remembered(("named", key), find)

    def ways_of(self, key: str) -> list[list[int]]:
        """`ways` for each tile under `given` or `forbid`."""
        return self._listed(*self.named_under(key))

    def check_named_tiles(self) -> None:
        """Refuses what is wrong with a rule but takes the geometry to see."""
        for rule in self.spec.rules.values():
            rule.check_on(self)

    def weighted_tiles(self, terms: Terms, key: str) -> tuple[Tiles, Ints]:
        """The placements that the tiles among a user's terms put a weight on, and those weights."""
        on_tiles = [(term, weight) for term, weight in terms if isinstance(term, Tile)]
        # Where all are listed anyway, that one list serves any number of sums.
        near = vars(self).get("all_placements")
        if near is None or self.spec.clues:
            near = self._placements_under(tile for tile, _ in on_tiles)
        weights = np.zeros(len(near), np.int64)
        with self.spec.source.locating(), under(key):
            for tile, weight in on_tiles:
                weights[self.ways(tile, near)] += weight
        return near[weights != 0], weights[weights != 0]

    @cached_property
    def _allowed(self) -> Bools | None:
        masks = [rule.allowed(self) for rule in self.spec.rules.values()]
        narrowing = [mask for mask in masks if mask is not None]
        return np.logical_and.reduce(narrowing) if narrowing else None

    @property
    def allowed(self) -> Bools:
        """Which of `all_placements` no rule bars outright."""
        return np.ones(len(self.all_placements), bool) if self._allowed is None else self._allowed

    @cached_property
    def placements(self) -> Tiles:
        """The tiles that a solution may use. Given tiles are the only ones over their cells."""
        return self.all_placements if self._allowed is None else self.all_placements[self._allowed]

    @cached_property
    def must_cover(self) -> Bools:
        """The cells that may not stay empty."""
        masks = [rule.must_cover(self) for rule in self.spec.rules.values()]
        found = [mask for mask in masks if mask is not None]
        return reduce(np.logical_or, found) if found else np.zeros(self.cells, bool)

    def remembered(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Something that a rule works out about this board, kept for the next time."""
        if name not in self._remembered:
            self._remembered[name] = compute()
        return cast(T, self._remembered[name])

    def dominoes(self, links: Ints) -> Tiles:
        """The dominoes that lie on these links, when dominoes are the only piece."""
        axis, cell = np.divmod(links, self.cells)
        form_on = np.zeros(len(self.size), np.int32)
        form_on[self.forms.link_axis[:, 0]] = np.arange(len(self.forms))
        order = np.argsort(cell, kind="stable")
        return Tiles(self, form_on[axis[order]], self.unrolled.position[cell[order]])
