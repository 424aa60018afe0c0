"""Bounds and sums as a solver is shown them: on the board where there is a place, else in words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Ints, group_by
from pavage.geometry.areas import Areas
from pavage.geometry.lines import SLABS
from pavage.models.overlays import CIRCLES, Clues, Marks, Notes, Overlay, Remark
from pavage.models.rows import INFINITY
from pavage.spec.constraints import Count, Mark, Quota
from pavage.spec.frames import Cell, written_cell
from pavage.spec.shapes import write_size
from pavage.spec.terms import Terms
from pavage.spec.tiles import Tile
from pavage.spec.values import Bounds

if TYPE_CHECKING:
    from pavage.spec import Spec

MOST_STATED = 5_000  # cells or terms of one rule; no page could hold more in words
MOST_DRAWN = 40_000  # clues on the cells of one board

_BRIEF_CELLS = 4
_SIGNS = {"equal": "=", "different": "≠"}
_DIAGONALS = ("the diagonal from the top left", "the diagonal from the top right")


def cells_words(cells: Iterable[Cell]) -> str:
    return " ".join(str(written_cell(cell)) for cell in cells)


def tile_words(tile: Tile) -> str:
    """With all that the spec says of it."""
    words = f"{tile.piece or 'tile'} on {cells_words(tile)}"
    if tile.marks:
        words += f" showing {tile.marks}"
    if tile.wraps:
        words += f" across the {' and '.join(tile.wraps)} seam"
    elif tile.wraps is not None and not tile.piece:  # else it would read as any tile there
        words += " across no seam"
    return words + (f" lying as {cells_words(tile.offsets)}" if tile.offsets else "")


def too_long(what: str) -> Remark:
    return Remark(f"Left out, as too long to state here: {what}.")


def tiles_in_brief(tiles: Sequence[Tile]) -> str:
    """For a summary; nothing if they are too many."""
    if sum(map(len, tiles)) > _BRIEF_CELLS:
        return ""
    return f" ({' and '.join(map(tile_words, tiles))})"


def tile_remarks(lead: str, tiles: Sequence[Tile]) -> list[Overlay]:
    if sum(map(len, tiles)) > MOST_STATED:
        return [too_long(f"{len(tiles):,} tiles")]
    return [Remark(f"{lead}: {'; '.join(map(tile_words, tiles))}.")] if tiles else []


def sum_words(terms: Terms) -> str:
    def term_words(term: dict[str, Any]) -> str:
        if "constant" in term:
            return str(term["constant"])
        if "covered" in term:
            under = term.get("piece", "a tile")
            return f"{term['weight']} for each of {cells_words(term['covered'])} under {under}"
        if "boolean" in term:
            return f"{term['weight']} if “{term['boolean']}” is true"
        return f"{term['weight']} if {term['cell']} shows {term['number']}"

    tiles = (
        f"{weight} for a {tile_words(term)}" for term, weight in terms if isinstance(term, Tile)
    )
    others = (term_words(term) for term in terms.written() if "tile" not in term)
    return " plus ".join([*tiles, *others]) or "nothing"


def _kind(counted: Count) -> str:
    """What is counted, wherever that is."""
    return str(counted._replace(within=None))


def count_words(counted: Count, area: str = "") -> str:
    """In this area, or else in the count's own."""
    if not area and (within := counted.within) is not None:
        area = f"region {within}" if isinstance(within, str) else f"the cells {cells_words(within)}"
    where = "wholly in" if counted.unit == "tiles" else "in"
    return f"{_kind(counted)} {where} {area}" if area else _kind(counted)


def named_regions(counted: Count) -> tuple[str, ...]:
    return (counted.within,) if isinstance(counted.within, str) else ()


def is_uniform(quota: Quota) -> bool:
    """Whether one bound holds of every area."""
    return not any(isinstance(end, tuple) for end in (quota.low, quota.high, quota.alike))


def uniform_words(quota: Quota) -> str:
    """Such as "covered cells per region: 2"."""
    counted, bounds = quota.counted, Bounds(quota.low, quota.high)  # type: ignore[arg-type]
    each = f"{write_size(counted.each)} block" if isinstance(counted.each, tuple) else counted.each
    demands = [str(bounds)] * (bounds != Bounds()) + [f"all {quota.alike}"] * bool(quota.alike)
    return f"{count_words(counted)}{f' per {each}' if each else ''}: {' and '.join(demands)}"


def _clue(low: int, high: int) -> str:
    if high == INFINITY:
        return f"≥{low}" if low else ""
    return str(low) if low == high else f"{low}–{high}" if low else f"≤{high}"


class Bounded:
    """One quota's areas, each with its bounds. Each clue is `pending` until it has been shown."""

    def __init__(self, quota: Quota, spec: Spec, areas: Areas, low: Ints, high: Ints) -> None:
        self.counted, self.spec, self.areas = quota.counted, spec, areas
        self.alike = np.broadcast_to(np.array(quota.alike, object), areas.number)
        self.low, self.high = (np.broadcast_to(ends, areas.number) for ends in (low, high))
        self.pending = (self.low > 0) | (self.high < INFINITY) | self.alike.astype(bool)

    def overlays(self) -> Iterator[Overlay]:
        counted = self.counted
        if counted.each in SLABS and counted.within is None:
            yield self._beside_slabs()
            yield from self._signs_in_words()
            return
        if np.count_nonzero(self.pending) > MOST_DRAWN:
            yield too_long(f"bounds on {_kind(counted)}")
            return
        if counted.which in ("covered", "empty") and counted.unit == "cells":
            yield from self._circles()
        yield from self._in_corners()
        yield from self._in_words()

    def _texts(self, chosen: Ints) -> tuple[str, ...]:
        bounds = map(_clue, self.low[chosen].tolist(), self.high[chosen].tolist())
        signs = (_SIGNS.get(relation, "") for relation in self.alike[chosen])
        return tuple(f"{text} {sign}".strip() for text, sign in zip(bounds, signs, strict=True))

    def _signs_in_words(self) -> Iterator[Remark]:
        for relation, sign in _SIGNS.items():
            if relation in self.alike:
                yield Remark(f"{sign} says that the numbers are all {relation}.", is_clue=False)

    def _beside_slabs(self) -> Clues:
        which = self.counted.which
        label = which.mark if isinstance(which, Mark) else count_words(self.counted)
        texts = self._texts(np.arange(self.areas.number))
        return Clues(SLABS.index(self.counted.each), texts, "" if which == "covered" else label)

    def _circles(self) -> Iterator[Marks]:
        """For a lone area, or single cells, whose bounds settle each of the cells."""
        areas, each = self.areas, self.counted.each
        if each is not None and not (isinstance(each, tuple) and prod(each) == 1):
            return
        every, none = self.low == areas.sizes, self.high == 0
        for settled, is_counted in ((every, True), (none, False)):
            if len(cells := areas.cell[settled[areas.area]]):
                circle = CIRCLES[is_counted == (self.counted.which == "covered")]
                yield Marks(cells, (circle,) * len(cells), given=True)
        self.pending &= ~(every | none)

    def _in_corners(self) -> Iterator[Overlay]:
        """In the first cell of each region, or of each window that lies whole in the picture."""
        _, _, within, each = self.counted
        sizes = self.areas.sizes
        if (each == "region" and within is None) or (each is None and isinstance(within, str)):
            area, has_corner = "its region", sizes > 0
        elif isinstance(each, tuple) and prod(each) == 1:
            area, has_corner = "that cell", sizes > 0
        elif isinstance(each, tuple) and not self.spec.surface.glued:
            area, has_corner = (
                f"the {write_size(each)} block that starts there",
                sizes == prod(each),
            )
        else:
            return
        if len(chosen := np.flatnonzero(self.pending & has_corner)):
            first = np.full(self.areas.number, self.spec.free.size)
            np.minimum.at(first, self.areas.area, self.areas.cell)
            yield Notes(first[chosen], self._texts(chosen), count_words(self.counted, area))
            yield from self._signs_in_words()
            self.pending[chosen] = False

    def _in_words(self) -> Iterator[Remark]:
        """Whatever is left, area by area."""
        areas = self.areas
        if areas.sizes[self.pending].sum() > MOST_STATED:
            yield too_long(f"bounds on {_kind(self.counted)}")
            return
        starts, by_area = group_by(areas.area, areas.number)
        for at in np.flatnonzero(self.pending).tolist():
            cells = np.sort(areas.cell[by_area[starts[at] : starts[at + 1]]])
            places = self.spec.frame.written(cells)
            area = f"the cells {cells_words(places)}" if places else "an area with no cells"
            if self.counted.each == "diagonal" and self.counted.within is None:
                area = _DIAGONALS[at]
            low, high = int(self.low[at]), int(self.high[at])
            bounds = Bounds(low if low or not high else None, None if high == INFINITY else high)
            if bounds != Bounds():
                yield Remark(f"Number of {count_words(self.counted, area)}: {bounds}.")
            if self.alike[at]:
                yield Remark(f"The numbers in {area} are all {self.alike[at]}.")
