"""A fault: a line (in a box, a plane) that must be crossed, but that no tiling crosses.

A form is of no use if it is longer than a fixed side with two ends, or if two of its cells are one
when a fixed side is glued. Cut the other forms into *rods*: unbroken rows of cells that point
across the line. A tile crosses the line only with a rod of two cells or more, so there may be none.

If there is, take a row of the board that points the same way. If it has two ends and no holes, any
tiling fills it with rods. So the cells before a rod are a sum of rods' lengths, and so are those
after it, and that may leave no place for a rod across the line. If that side grows, only the cells
before the rod are counted. A twist joins the line to one as far from the other end, where the same
holds. Growing adds only free cells, so a line that must be crossed on the first board always must.
"""

from __future__ import annotations

from itertools import count
from typing import Any, Literal, TypedDict

from ..certificates.crossings import named_line
from ..errors import require
from ..grid import DIRECTIONS
from ..pieces import Outline
from ..schema import conform
from .boards import Boards
from .sizes import Family
from .spacing import Cell, Spacing


class Fault(TypedDict):
    """The `line` comes after so many rows, columns or layers, and 0 is the seam."""

    kind: Literal["fault"]
    direction: str
    line: int


def _moved(cell: Cell, axis: int, by: int) -> Cell:
    return (*cell[:axis], cell[axis] + by, *cell[axis + 1 :])


def usable_forms(boards: Boards, family: Family) -> list[Outline]:
    grid = boards.sample.grid

    def fits(form: Outline, axis: int, side: int) -> bool:
        if axis not in grid.glued:
            return all(cell[axis] < side for cell in form)
        lap = side * (2 if axis in grid.twisted else 1)  # after which a row comes back to itself
        return len({_moved(cell, axis, -(cell[axis] // lap) * lap) for cell in form}) == len(form)

    fixed = [(axis, sides.first) for axis, sides in enumerate(family) if not sides.step]
    return [form for form in grid.forms if all(fits(form, *each) for each in fixed)]


def rods(boards: Boards, family: Family, axis: int) -> list[int]:
    """Their lengths, from the shortest."""
    lengths = {
        next(length for length in count(1) if _moved(cell, axis, length) not in form)
        for form in map(set, usable_forms(boards, family))
        for cell in form
        if _moved(cell, axis, -1) not in form
    }
    return sorted(lengths)


def is_sum(total: int, lengths: list[int]) -> bool:
    """Of any number of each."""
    sums = 1  # has a bit for each
    for length in lengths:
        while length <= total:
            sums, length = (sums | sums << length) & ((2 << total) - 1), 2 * length
    return total >= 0 and bool(sums >> total)


def may_cross(boards: Boards, spacing: Spacing, axis: int, line: int, lengths: list[int]) -> bool:
    """Whether a rod of one of these lengths has a place across the line."""
    if spacing.order or axis in boards.sample.grid.glued:
        return any(length > 1 for length in lengths)
    side, grows = spacing.sides[axis]
    return any(
        is_sum(before, lengths) and (grows or is_sum(side - before - length, lengths))
        for length in lengths
        for before in range(line - length + 1, line)
    )


def check(boards: Boards, spacing: Spacing, certificate: Any) -> None:
    conform(certificate, Fault, "certificate")
    first = boards.problem(spacing.size, spacing.holes)
    require(first.required_lines[named_line(first, certificate)], "that line need not be crossed")
    axis = DIRECTIONS.index(certificate["direction"])
    lengths = rods(boards, spacing.sides, axis)
    is_fault = not may_cross(boards, spacing, axis, certificate["line"], lengths)
    require(is_fault, "a tile may cross that line")
