"""A fault: a line (in a box, a plane) that must be crossed, but that no tiling crosses.

Cut the forms into *rods*: unbroken rows of cells along one axis. If the board has two ends on that
axis and no holes, any tiling fills each of its rows with rods. So the cells before a rod are a sum
of rods' lengths, and so are those after it.

A form is of no use if it is longer than a fixed side with two ends, or if two of its cells are one
when a fixed side is glued. Nor is it, if such sums leave one of its rods no place in a fixed side.

A tile crosses the line only with a rod of two cells or more. The other forms may have none, or the
sums may leave it no place across the line. If that side grows, only the cells before the rod are
counted. A twist joins the line to one as far from the other end, where the same holds. Growing adds
only free cells, so a line that must be crossed on the first board always must.
"""

from __future__ import annotations

from itertools import count
from typing import Any, Literal, NamedTuple, TypedDict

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


class Misfit(NamedTuple):
    """Of the `lengths` of the rods along a fixed side, the `barred` ones have no place in it."""

    axis: int
    lengths: list[int]
    barred: list[int]


def _moved(cell: Cell, axis: int, by: int) -> Cell:
    return (*cell[:axis], cell[axis] + by, *cell[axis + 1 :])


def fitting_forms(boards: Boards, family: Family) -> list[Outline]:
    grid = boards.sample.grid

    def fits(form: Outline, axis: int, side: int) -> bool:
        if axis not in grid.glued:
            return all(cell[axis] < side for cell in form)
        lap = side * (2 if axis in grid.twisted else 1)  # after which a row comes back to itself
        return len({_moved(cell, axis, -(cell[axis] // lap) * lap) for cell in form}) == len(form)

    fixed = [(axis, sides.first) for axis, sides in enumerate(family) if not sides.step]
    return [form for form in grid.forms if all(fits(form, *each) for each in fixed)]


def rods(forms: list[Outline], axis: int) -> list[int]:
    """Their lengths, from the shortest."""
    lengths = {
        next(length for length in count(1) if _moved(cell, axis, length) not in form)
        for form in map(set, forms)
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


def _has_full_rows(boards: Boards, spacing: Spacing, axis: int) -> bool:
    return not spacing.order and axis not in boards.sample.grid.glued


def usable_forms(boards: Boards, spacing: Spacing) -> tuple[list[Outline], list[Misfit]]:
    """With the reasons why others, though they fit, are of no use."""
    forms, misfits = fitting_forms(boards, spacing.sides), []
    for axis, (side, grows) in enumerate(spacing.sides):
        if not grows and _has_full_rows(boards, spacing, axis):
            lengths = rods(forms, axis)
            if barred := [length for length in lengths if not is_sum(side - length, lengths)]:
                misfits.append(Misfit(axis, lengths, barred))
                forms = [form for form in forms if set(barred).isdisjoint(rods([form], axis))]
    return forms, misfits


def may_cross(boards: Boards, spacing: Spacing, axis: int, line: int, lengths: list[int]) -> bool:
    """Whether a rod of one of these lengths has a place across the line."""
    if not _has_full_rows(boards, spacing, axis):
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
    lengths = rods(usable_forms(boards, spacing)[0], axis)
    is_fault = not may_cross(boards, spacing, axis, certificate["line"], lengths)
    require(is_fault, "a tile may cross that line")
