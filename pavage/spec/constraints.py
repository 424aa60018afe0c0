"""Users' own linear rules, over named tiles and numbers, or over counts of cells and tiles."""

from __future__ import annotations

from typing import Any, NamedTuple

from pavage.spec.frames import Cell, written_cell
from pavage.spec.shapes import Size, write_size
from pavage.spec.terms import Terms
from pavage.spec.values import Bounds

PIPS = "pips"  # as a kind of cells: each counts as much as the number that it shows
RELATIONS = ("equal", "different")


class Constraint(NamedTuple):
    terms: Terms
    bounds: Bounds

    def written(self) -> dict[str, Any]:
        return {"terms": self.terms.written(), **self.bounds.written()}


class Mark(NamedTuple):
    mark: str


class Count(NamedTuple):
    """How many cells, or tiles, of some kind there are in each of some areas."""

    unit: str  # `cells` or `tiles`
    which: str | Mark  # a kind such as `covered` or `vertical`, or the name of a piece
    within: str | tuple[Cell, ...] | None  # a region or some cells; None for the whole board
    each: str | Size | None  # `row`, `column`, `region` and so on, or a window; None for one area

    def written(self) -> dict[str, Any]:
        keys: dict[str, Any] = {
            self.unit: self.which._asdict() if isinstance(self.which, Mark) else self.which
        }
        if self.within is not None:
            keys["in"] = (
                self.within
                if isinstance(self.within, str)
                else list(map(written_cell, self.within))
            )
        if self.each is not None:
            keys["each"] = self.each if isinstance(self.each, str) else write_size(self.each)
        return keys

    def __str__(self) -> str:
        if isinstance(self.which, Mark):
            counted = f"cells showing {self.which.mark}"
        elif (self.unit, self.which) == ("cells", PIPS):
            counted = PIPS
        else:
            counted = self.unit if self.which == "all" else f"{self.which} {self.unit}"
        if self.within is None:
            return counted
        return f"{counted} in {self.within if isinstance(self.within, str) else 'the area'}"


Limit = int | tuple[int | None, ...] | None  # for every area, or for each in turn


class Quota(NamedTuple):
    """Bounds on a count, and for pips how the numbers of an area compare."""

    counted: Count
    low: Limit
    high: Limit
    alike: str | tuple[str | None, ...] | None = None  # one of RELATIONS, or one for each area

    @property
    def terms(self) -> Terms:
        """It names no tile or number outright."""
        return Terms()

    def written(self) -> dict[str, Any]:
        ends = (
            {"exactly": self.low} if self.low == self.high else {"min": self.low, "max": self.high}
        )
        return self.counted.written() | {
            key: list(end) if isinstance(end, tuple) else end
            for key, end in (ends | {"all": self.alike}).items()
            if end is not None
        }
