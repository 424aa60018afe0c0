"""All the counts that a spec bounds, area by area, whichever key or spelling it uses."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import repeat
from math import ceil
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.geometry import Board
from pavage.models.counts import areas_of
from pavage.spec import Spec
from pavage.spec.addresses.givens import Place, neighbours
from pavage.spec.addresses.rules import POLES
from pavage.spec.clues import NO_TILE, UNKNOWN
from pavage.spec.constraints import Count, Mark, Quota
from pavage.spec.frames import Cell
from pavage.spec.outlines import Form
from pavage.spec.pieces import Piece
from pavage.spec.tiles import Tile

Area = frozenset[Place]
Shape = frozenset[Form]  # a piece without its name: the ways in which it lies

_COVERED_IN_WINDOWS, _EMPTY_IN_WINDOWS = (
    Count("cells", which, None, (2, 2)) for which in ("covered", "empty")
)
_PLUS_FIRST = "+PpNn"  # of a magnet's two marks, the one that comes first here is its plus


class Sort(NamedTuple):
    """What is counted."""

    unit: str  # `cells` or `tiles`
    which: str | Shape  # a kind such as `covered` or `vertical`, a pole, or a piece


COVERED, _TILES = Sort("cells", "covered"), Sort("tiles", "all")


class Tally(NamedTuple):
    """Bounds on one count in one area."""

    sort: Sort
    area: Area
    low: int
    high: int
    each: object = None  # as in the constraint that it comes from


Merged = dict[tuple[Sort, Area], tuple[int, int]]


def merged(tallies: Iterable[Tally]) -> Merged:
    """The tightest bounds on each count."""
    bounds: Merged = {}
    for sort, area, low, high, _ in tallies:
        old_low, old_high = bounds.get((sort, area), (0, len(area)))
        bounds[sort, area] = max(low, old_low), min(high, old_high)
    return bounds


def places_in(cells: Bools) -> Area:
    return frozenset((row, column) for row, column in np.argwhere(cells).tolist())


def place_of(cell: Cell) -> Place:
    assert isinstance(cell, tuple)
    return cell[0] - 1, cell[1] - 1


def of_one_cell(sort: Sort, place: Place, count: int = 1) -> Tally:
    return Tally(sort, frozenset([place]), count, count)


def _fills_a_window(piece: Piece) -> bool:
    cells = set(piece.outline)
    return any({(r, c + 1), (r + 1, c), (r + 1, c + 1)} <= cells for r, c in cells)


class Tallies:
    """Of a spec on a flat board of squares, whose constraints are all counts."""

    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.cells = places_in(spec.free)
        self.is_confined = "confined" in spec.rules
        self._quotas = [entry for entry in spec.constraints if isinstance(entry, Quota)]
        marks = sorted(spec.shown_marks, key=lambda mark: (_PLUS_FIRST + mark).index(mark))
        self._poles = dict(zip(marks, POLES, strict=True)) if len(marks) == len(POLES) else {}

    def shape_of(self, piece: Piece) -> Shape:
        poles = str.maketrans(self._poles)
        return frozenset((outline, marks.translate(poles)) for outline, marks in piece.forms)

    @cached_property
    def pieces(self) -> list[Piece]:
        """Without those that need not be laid and plainly cannot be, such as the O of LITS."""
        placed = set(Board(self.spec).placements.piece.tolist())
        no_window_is_full = any(
            (counted, high) == (_COVERED_IN_WINDOWS, 3) or (counted, low) == (_EMPTY_IN_WINDOWS, 1)
            for counted, low, high, _ in self._quotas
        )

        def can_be_laid(number: int, piece: Piece) -> bool:
            is_too_thick = no_window_is_full and _fills_a_window(piece)
            return number in placed and piece.high != 0 and not is_too_thick

        pieces = enumerate(self.spec.pieces)
        return [piece for number, piece in pieces if piece.low or can_be_laid(number, piece)]

    @cached_property
    def tile_area(self) -> int | None:
        """If all the pieces have the same."""
        areas = {piece.area for piece in self.pieces}
        return areas.pop() if len(areas) == 1 else None

    @cached_property
    def region_of(self) -> dict[Place, int]:
        """For the cells that lie in one."""
        if self.spec.regions is None:
            return {}
        labels = self.spec.regions.labels
        return {place: int(labels[place]) for place in self.cells if labels[place] >= 0}

    @cached_property
    def regions(self) -> dict[int, set[Place]]:
        regions: dict[int, set[Place]] = {}
        for place, region in self.region_of.items():
            regions.setdefault(region, set()).add(place)
        return regions

    @cached_property
    def clues(self) -> dict[Place, str]:
        if (clues := self.spec.clues) is None:
            return {}
        return {place: clues.words[clues.labels[place]] for place in places_in(clues.labels >= 0)}

    @cached_property
    def apart(self) -> tuple[str, str | None] | None:
        if self.spec.apart is None:
            return None
        by, only = self.spec.apart
        return by, None if only == "same-piece" and len(self.pieces) == 1 else only

    @property
    def include_apart(self) -> bool:
        """Single cells touch at a corner just when some 2×2 window has two of them."""
        return (self.tile_area, self.apart) == (1, ("corners", None)) and min(self.spec.size) > 1

    @cached_property
    def all(self) -> list[Tally]:
        quotas = self._quotas + [Quota(_COVERED_IN_WINDOWS, None, 1)] * self.include_apart
        tallies = [self._in_covered_cells(tally) for one in quotas for tally in self._of_quota(one)]
        tallies += [tally for tile in self.spec.given for tally in self.of_given(tile)]
        return [*tallies, *self._of_clues()]

    def _sort_of(self, unit: str, which: str | Mark) -> Sort:
        if isinstance(which, Mark):
            return Sort(unit, self._poles.get(which.mark, which.mark))
        for piece in self.spec.pieces:
            if piece.name == which and self.pieces == [piece]:
                return COVERED if unit == "cells" else _TILES
            if piece.name == which and not piece.has_twin:
                return Sort(unit, self.shape_of(piece))
        return Sort(unit, which)

    def _of_quota(self, quota: Quota) -> Iterator[Tally]:
        unit, which, _, each = quota.counted
        areas, sort = areas_of(quota.counted, self.spec), self._sort_of(unit, which)
        members: list[list[Place]] = [[] for _ in range(areas.number)]
        for area, cell in zip(areas.area.tolist(), areas.cell.tolist(), strict=True):
            members[area].append(divmod(cell, self.spec.size[1]))
        lows, highs = (
            end if isinstance(end, tuple) else repeat(end) for end in (quota.low, quota.high)
        )
        passes_over_holes = each is not None and not isinstance(quota.low, tuple)
        for places, low, high in zip(members, lows, highs, strict=False):
            if (low, high) != (None, None) and (places or not passes_over_holes):
                high = len(places) if high is None else high
                yield Tally(sort, frozenset(places), low or 0, high, each)

    def _holds_whole_tiles(self, area: Area) -> bool:
        if self.tile_area == 1 or area == self.cells:
            return True
        met = {self.region_of[place] for place in area if place in self.region_of}
        return self.is_confined and all(self.regions[region] <= area for region in met)

    def _in_covered_cells(self, tally: Tally) -> Tally:
        """The same bounds, put on the covered cells if they can be."""
        sort, area, low, high, _ = tally
        if sort == ("cells", "empty"):
            sort, low, high = COVERED, max(len(area) - high, 0), len(area) - low
        if (size := self.tile_area) and sort in (_TILES, COVERED) and self._holds_whole_tiles(area):
            fewest, most = (low, high) if sort == _TILES else (ceil(low / size), high // size)
            has_room_for_more = most < len(area) // size
            sort, low = COVERED, size * fewest
            high = size * most if has_room_for_more else len(area)
        return tally._replace(sort=sort, low=low, high=high)

    def of_given(self, tile: Tile) -> list[Tally]:
        """Tallies that say just what a given tile does, or none if there are no such."""
        places = list(map(place_of, tile))
        fills_a_slot = self.is_confined and set(places) in self.regions.values()
        if tile.marks and self._poles and fills_a_slot and self.tile_area == len(places):
            marks = zip(tile.marks, places, strict=True)
            return [of_one_cell(self._sort_of("cells", Mark(mark)), at) for mark, at in marks]
        are_plain = not any(piece.marks or piece.has_twin for piece in self.pieces)
        if are_plain and self.apart in (("edges", None), ("corners", None)):
            near = {other for place in places for other in (place, *neighbours(place))}
            return [of_one_cell(COVERED, at, int(at in places)) for at in near & self.cells]
        return []

    def _of_clues(self) -> Iterator[Tally]:
        """All that `cover` and `piece` say, and of other clues that their cells are covered."""
        mean = self.spec.clues.mean if self.spec.clues else ""
        for place, word in self.clues.items():
            if mean == "piece" and word != UNKNOWN:
                yield of_one_cell(self._sort_of("cells", word), place)
            else:
                yield of_one_cell(COVERED, place, int(word != NO_TILE.get(mean)))
