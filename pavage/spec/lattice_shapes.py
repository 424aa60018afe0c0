"""`grid`, and the shapes of boards on a lattice."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput, under
from pavage.spec.frames import LatticeFrame, read_lattice_cell
from pavage.spec.keys import Key
from pavage.spec.lattices import LATTICES, Lattice
from pavage.spec.pictures import is_picture
from pavage.spec.schema import one_of
from pavage.spec.shapes import is_rep_tile
from pavage.spec.values import MAX_CELLS, choice, integer, is_list, listed, mapping, shown, word

if TYPE_CHECKING:
    from pavage.spec.spec import Spec

MAX_COORDINATE = 10**9


class Region(NamedTuple):
    """The cells that pass a test, all of which have x and y in these ranges."""

    xs: range
    ys: range
    holds: Callable[[Ints, Ints, Ints], Any]  # of x, y and z


def _parallelogram(lattice: Lattice, a: int, b: int) -> Region:
    return Region(range(a), range(b), lambda x, y, z: True)


def _triangle(lattice: Lattice, n: int) -> Region:
    return Region(range(n), range(n), lambda x, y, z: x + y + z < n)


def _hexagon(lattice: Lattice, a: int, b: int, c: int) -> Region:
    shared = lattice.kinds == 1  # sides that are measured in whole cells share their corner cells
    first, end = c - shared, a + b + c - 2 * shared
    return Region(
        range(a + c - shared),
        range(b + c - shared),
        lambda x, y, z: (first <= x + y + z) & (x + y + z < end),
    )


def _benzel(lattice: Lattice, a: int, b: int) -> Region:
    def holds(x: Ints, y: Ints, z: Ints) -> Any:
        w = 1 - x - y
        return np.logical_and.reduce(
            np.broadcast_arrays(*((-a < gap) & (gap < b) for gap in (y - x, w - y, x - w)))
        )

    # 3x - 1 is the difference of two of those gaps, and so is 3y - 1.
    span = range(-((a + b) // 3), (a + b) // 3 + 1)
    return Region(span, span, holds)


# Each with the names of its measures.
NAMED_SHAPES: dict[str, tuple[Callable[..., Region], str]] = {
    "parallelogram": (_parallelogram, "ab"),
    "triangle": (_triangle, "n"),
    "hexagon": (_hexagon, "abc"),
    "benzel": (_benzel, "ab"),
}


def _usage(name: str) -> str:
    measures = NAMED_SHAPES[name][1]
    return f"{{{name}: {measures if len(measures) == 1 else '[' + ', '.join(measures) + ']'}}}"


def check_span(periods_across: int, periods_up: int, lattice: Lattice) -> None:
    if periods_across * periods_up * lattice.kinds > MAX_CELLS:
        raise BadInput(
            f"too large; the parallelogram round the cells may hold at most {MAX_CELLS:,}"
        )


def frame_of_places(places: Ints, lattice: Lattice) -> LatticeFrame:
    """For the board that has just these cells."""
    corner = lattice.corner(places)
    last_row, last_column = (places.max(axis=0) - corner).tolist()
    periods = last_column // lattice.kinds + 1
    check_span(periods, last_row + 1, lattice)
    outline = np.zeros((last_row + 1, periods * lattice.kinds), bool)
    outline[tuple((places - corner).T)] = True
    return LatticeFrame(lattice, (int(corner[0]), int(corner[1])), outline)


def _frame_of_region(region: Region, lattice: Lattice) -> LatticeFrame:
    check_span(len(region.xs), len(region.ys), lattice)
    y, x, z = np.ix_(region.ys[::-1], region.xs, range(lattice.kinds))
    inside: Bools = np.broadcast_to(region.holds(x, y, z), (y.size, x.size, z.size))
    if not inside.any():
        raise BadInput("this shape has no cells")
    (top, bottom), (left, right) = (
        np.flatnonzero(inside.any(axis=others))[[0, -1]].tolist() for others in ((1, 2), (0, 2))
    )
    outline = inside[top : bottom + 1, left : right + 1].reshape(bottom + 1 - top, -1).copy()
    corner = (top - region.ys[-1], region.xs[left] * lattice.kinds)
    return LatticeFrame(lattice, corner, outline)


def read_places(typed: Any, lattice: Lattice) -> Ints:
    """The places of a list of different cells."""
    if not is_list(typed) or not len(typed):
        raise BadInput(f"expected a list of cells {lattice.notation}, found {shown(typed)}")
    cells: dict[tuple[int, ...], None] = {}
    for number, entry in enumerate(typed):
        with under(number):
            cell = read_lattice_cell(entry, lattice)
            if cell in cells:
                raise BadInput(f"{list(cell)} is listed twice; keep one")
            if max(map(abs, cell)) > MAX_COORDINATE:
                raise BadInput(f"a coordinate is too large; the limit is {MAX_COORDINATE:,}")
            cells[cell] = None
    return lattice.places(np.array(list(cells), np.int64))


def _as_listed(frame: LatticeFrame) -> tuple[LatticeFrame, Any]:
    by_coordinates = frame.coordinates(np.flatnonzero(frame.outline))
    return frame, {"cells": by_coordinates[np.lexsort(by_coordinates.T[::-1])].tolist()}


def is_drawing(typed: Any, lattice: Lattice) -> bool:
    """Whether it is a picture. A line such as `V`, `C4`, `10` or `8x8` is a name, or a size."""
    if not isinstance(typed, str) or "\n" in (line := typed.strip().lower()):
        return is_picture(typed)
    if typed.strip() in (signs[0] for signs in lattice.signs.values()):
        return True
    letters = set(filter(str.isalnum, line))
    if line.isdigit() or letters == {line} or not letters.isdisjoint("23456789"):
        return False
    signs = set("".join(lattice.signs.values()).lower())
    return len(letters) < 2 or letters <= signs or letters == {"0", "1"}


def _drawn_frame(typed: Any, lattice: Lattice) -> LatticeFrame:
    from pavage.spec.lattice_pictures import in_two_ways, readings

    first, *others = readings(typed, lattice)
    if others:
        raise in_two_ways(lattice)
    return frame_of_places(first.places, lattice)


def read_lattice_shape(typed: Any, lattice: Lattice) -> tuple[LatticeFrame, Any]:
    """The board's frame, and its shape as results write it."""
    named = [name for name in lattice.shapes if name in NAMED_SHAPES]
    known = (*named, "cells")
    if not isinstance(typed, Mapping) or len(typed) != 1 or word(next(iter(typed))) not in known:
        if is_rep_tile(typed):
            from pavage.spec.rep_tiles import enlarged_on_lattice

            return _as_listed(enlarged_on_lattice(typed, lattice))
        if is_drawing(typed, lattice):
            return _as_listed(_drawn_frame(typed, lattice))
        cause = (
            "there is no board" if typed is None else f"{shown(typed)} is not a shape on {lattice}"
        )
        raise BadInput(
            f"{cause}; write {', '.join(map(_usage, named))}, {{cells: [...]}} or a picture"
        )
    ((name, value),) = mapping(typed, known).items()
    with under(name):
        if name == "cells":
            return _as_listed(frame_of_places(read_places(value, lattice), lattice))
        region_of, names = NAMED_SHAPES[name]
        if name == "hexagon" and not is_list(value):  # a regular one
            value = [value] * len(names)
        if len(listed(value)) != len(names):
            raise BadInput(f"write {_usage(name)}, not {shown(value)}")
        measures = [integer(measure, 1, MAX_CELLS) for measure in listed(value)]
        frame = _frame_of_region(region_of(lattice, *measures), lattice)
        return frame, {name: measures if len(measures) > 1 else measures[0]}


class Grid(Key[str]):
    key = "grid"
    meaning = "What the cells are: squares by default, or triangles, or hexagons."
    schema = one_of("square", *LATTICES)
    rank = 1
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> None:
        if typed is None:
            return
        if spec.graph:
            raise BadInput("a `graph` has no grid; keep one of the two keys")
        spec.lattice = choice(typed, {"square": None, **LATTICES}, "grid")

    def read(self, typed: Any, spec: Spec) -> str | None:
        return spec.lattice.name if spec.lattice else None
