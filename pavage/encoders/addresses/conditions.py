"""What a spec asks of a solution, in a form that depends little on how the spec is spelled.

Each step to this form keeps the solutions as they are. So two specs with equal conditions are one
puzzle, though one puzzle may have unequal conditions if it is spelled in very different ways.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from pavage.encoders.addresses.tallies import (
    COVERED,
    Area,
    Merged,
    Shape,
    Sort,
    Tallies,
    Tally,
    merged,
    of_one_cell,
    place_of,
    places_in,
)
from pavage.errors import BadInput
from pavage.spec import Spec
from pavage.spec.addresses.givens import Givens, Place, Wall
from pavage.spec.addresses.rules import POLES
from pavage.spec.clues import UNKNOWN
from pavage.spec.constraints import Quota
from pavage.spec.values import Bounds

_UNDERSTOOD = {
    *("cover", "pieces", "stock", "regions", "confined", "apart", "connected", "tatami"),
    *("constraints", "clues", "given", "forbid", "labels"),
}
_CELLS_NAMED = 4  # in a message


def _check_understood(spec: Spec) -> None:
    if not spec.is_square or len(spec.size) != 2 or spec.surface.glued:
        raise BadInput("they all have flat boards of squares")
    for key in sorted(spec.rules.keys() - _UNDERSTOOD):
        raise BadInput(f"none has a rule like `{key}`")
    if spec.cover not in ("all", "any"):
        raise BadInput(f"none has `cover: {spec.cover}`")
    if not all(isinstance(entry, Quota) for entry in spec.constraints):
        raise BadInput("none has constraints on `terms`")
    if any(tile.piece or tile.marks for tile in spec.forbid):
        raise BadInput("none forbids a tile by its piece or its marks")


def _cells_words(places: Area) -> str:
    named = [f"[{row + 1}, {column + 1}]" for row, column in sorted(places)[:_CELLS_NAMED]]
    more = f" and {len(places) - len(named):,} more" * (len(places) > len(named))
    return ", ".join(named) + more or "an area that no tile can reach"


def _count_words(sort: Sort, area: Area) -> str:
    if isinstance(sort.which, frozenset):
        counted = f"{sort.unit} of one piece"
    elif sort.which in POLES:
        counted = f"{sort.which} poles"
    else:
        counted = sort.unit if sort.which == "all" else f"{sort.which} {sort.unit}"
    return f"the number of {counted} in {_cells_words(area)}"


class Conditions:
    def __init__(self, spec: Spec) -> None:
        _check_understood(spec)
        self.spec = spec
        self.board = Givens(spec.size[0], spec.size[1], holes=set(places_in(~spec.free)))
        self.tallies = Tallies(spec)
        self.forbidden = {frozenset(map(place_of, tile)) for tile in spec.forbid}

    @cached_property
    def region_walls(self) -> set[Wall]:
        pairs, region_of = self.board.pairs(0, 1) + self.board.pairs(1, 0), self.tallies.region_of
        return {(one, other) for one, other in pairs if region_of.get(one) != region_of.get(other)}

    @cached_property
    def off_limits(self) -> Area:
        """The holes and, if tiles are confined, the cells that are in no region."""
        tallies = self.tallies
        outside = tallies.cells - tallies.region_of.keys() if tallies.is_confined else frozenset()
        return outside | self.board.holes

    @cached_property
    def never_covered(self) -> Area:
        """Those, the regions that are too small for a tile, and the cells that must stay empty."""
        tallies = self.tallies
        smallest = min((piece.area for piece in tallies.pieces), default=0) * tallies.is_confined
        too_small = (region for region in tallies.regions.values() if len(region) < smallest)
        empty = (tally.area for tally in tallies.all if (tally.sort, tally.high) == (COVERED, 0))
        return self.off_limits.union(*too_small, *empty)

    @cached_property
    def _bounds(self) -> Merged:
        """On the other cells. One that settles every cell of its area is split into those cells."""
        tallies: list[Tally] = []
        narrowed = (one._replace(area=one.area - self.never_covered) for one in self.tallies.all)
        for (sort, area), (low, high) in merged(narrowed).items():
            if sort.unit == "cells" and low == high and low in (0, len(area)):
                tallies += [of_one_cell(sort, place, min(low, 1)) for place in area]
            else:
                tallies.append(Tally(sort, area, low, high))
        bounds = merged(tallies).items()
        return {count: ends for count, ends in bounds if not self._always_holds(*count, *ends)}

    def _always_holds(self, sort: Sort, area: Area, low: int, high: int) -> bool:
        pieces = self.tallies.pieces
        if sort == COVERED and self.spec.cover == "all":
            return low <= len(area) <= high
        is_everywhere = len(area) + len(self.never_covered) == self.spec.free.size
        if sort == COVERED and is_everywhere and all(one.low == one.high for one in pieces):
            return low <= sum(piece.low * piece.area for piece in pieces) <= high
        return (low, high) == (0, len(area))

    @property
    def shapes(self) -> set[Shape]:
        return {shape for shape, _, _ in self._stock}

    @cached_property
    def _stock(self) -> Counter[tuple[Shape, int, int]]:
        """Each piece, with its fewest copies and the most for which the board has room."""
        stock: Counter[tuple[Shape, int, int]] = Counter()
        for piece in self.tallies.pieces:
            room = self.spec.free.size // piece.area
            most = room if piece.high is None else min(piece.high, room)
            stock[self.tallies.shape_of(piece), piece.low, most] += 1
        return stock

    @cached_property
    def _walls(self) -> set[Wall]:
        """Those that may keep a tile out."""
        if not self.tallies.is_confined or self.tallies.tile_area == 1:
            return set()
        return set(filter(self.never_covered.isdisjoint, self.region_walls))

    def _barred_tiles(self) -> set[Area]:
        pieces = [piece.outline for piece in self.spec.pieces]
        across = (tile for wall in self._walls for tile in self.board.tiles_across(wall, pieces))
        return set(
            filter(self.never_covered.isdisjoint, {*self.forbidden, *map(frozenset, across)})
        )

    @cached_property
    def _plain_rules(self) -> dict[str, object]:
        spec, tallies = self.spec, self.tallies
        apart = None if tallies.include_apart else tallies.apart
        return {
            "cover": spec.cover,
            "apart": apart,
            "connected": spec.connected,
            "tatami": spec.tatami,
        }

    @cached_property
    def _holes(self) -> set[Place]:
        """Where it matters that they are not just empty cells."""
        return (
            self.board.holes
            if self.spec.cover == "all" or self.spec.connected == "empty"
            else set()
        )

    @cached_property
    def _clues(self) -> set[tuple[Place, str]]:
        """Those that say more than their tallies. No two meanings share one of these words."""
        if self.spec.clues is None or self.spec.clues.mean in ("cover", "piece"):
            return set()
        return {clue for clue in self.tallies.clues.items() if clue[1] not in (UNKNOWN, "~")}

    @cached_property
    def _per_tile(self) -> tuple[Bounds, set[Place]] | None:
        low, high = self.spec.clues.per_tile if self.spec.clues else Bounds()
        return (
            (Bounds(low or None, high), set(self.tallies.clues))
            if low or high is not None
            else None
        )

    def differences(self, kind: Conditions) -> Iterator[str]:
        """How the puzzle of some kind differs from this, in words that follow the kind's name."""
        if self.shapes != kind.shapes:
            yield "has other pieces"
        elif self._stock != kind._stock:
            yield "has other numbers of these pieces"
        for key, value in kind._plain_rules.items():
            if value != self._plain_rules[key]:
                written = json.dumps(kind.spec.get(key, value)).replace('"', "")
                yield f"has `{key}: {written}`" if kind.spec.get(key, value) else f"has no `{key}`"
        if self._per_tile != kind._per_tile:
            yield (
                f"has {kind._per_tile[0]} clue in each tile"
                if kind._per_tile
                else "has no `per_tile`"
            )
        if not all(map(self.tallies.of_given, self.spec.given)):
            yield "has no `given` tiles"
        if self.forbidden or kind.forbidden:
            if self._barred_tiles() != kind._barred_tiles():
                yield "cannot forbid just these tiles"
        elif self._walls != kind._walls:
            yield "has `confined: true`" if kind._walls else "lets tiles cross these borders"
        yield from self._differences_of_cells(kind)

    def _differences_of_cells(self, kind: Conditions) -> Iterator[str]:
        if holes := self._holes ^ kind._holes:
            yield f"cannot have a hole at {_cells_words(frozenset(holes))}"
        elif empty := self.never_covered - kind.never_covered:
            yield f"cannot say that no tile covers {_cells_words(empty)}"
        elif empty := kind.never_covered - self.never_covered:
            yield f"would let no tile cover {_cells_words(empty)}"
        elif clues := self._clues ^ kind._clues:
            yield f"cannot have the clue at {_cells_words(frozenset([min(clues)[0]]))}"
        elif extra := [n for n, ends in self._bounds.items() if kind._bounds.get(n) != ends]:
            first = min(extra, key=lambda count: sorted(count[1]))
            yield f"has no such bound on {_count_words(*first)}"
        elif missing := [count for count in kind._bounds if count not in self._bounds]:
            yield f"also bounds {_count_words(*missing[0])}"
