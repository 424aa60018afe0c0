"""A line that no tile can cross, or more lines to cross than there are dominoes to do it.

Each domino crosses one line. Dominoes cover two cells each, so those that leave a set of cells are
odd in number just when its area is odd. Take for the set all the rows before a line: only dominoes
across that line or the seam can leave it. Where a twist joins row i to row n+1-i, take as many rows
from the far end too: then only those across the line can. So a few free choices settle the parity
of every line. An odd line needs one domino, and an even one that must be crossed needs two.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, cast
from weakref import WeakKeyDictionary

import numpy as np

from ..errors import require
from ..grid import DIRECTIONS
from ..problem import Problem
from ..rules import placements
from ..saved import Ints


class Case(TypedDict):
    """For each direction, a digit for each line from the seam on: the tiles that it needs."""

    tiles: int
    horizontal: str
    vertical: str
    layer: NotRequired[str]


class Crossings(TypedDict):
    """Either the `direction` and number of a `line`, or `cases` that all exceed the `room`."""

    kind: Literal["crossings"]
    direction: NotRequired[str]
    line: NotRequired[int]
    room: NotRequired[int]
    cases: NotRequired[list[Case]]


def named_line(problem: Problem, certificate: Mapping[str, Any]) -> int:
    direction, line = certificate.get("direction"), certificate.get("line")
    require(direction in DIRECTIONS[: len(problem.size)], "there is no such direction")
    axis = DIRECTIONS.index(direction)
    require(type(line) is int and 0 <= line < problem.size[axis], "there is no such line")
    return problem.grid.first_line(axis) + int(certificate["line"])


def _parities(problem: Problem, axis: int) -> Iterator[Ints]:
    """Each way in which the lines of one axis can be odd, from its seam on."""
    grid, side, areas = problem.grid, problem.size[axis], problem.slab_areas(axis)
    before = areas.cumsum() - areas
    for seam in range(1 + (axis in grid.glued)):
        if not grid.is_mirrored(axis):
            yield (before + seam) % 2
            continue
        odd = (before + areas[::-1].cumsum() - areas[::-1]) % 2
        odd[0], odd[(side + 1) // 2 :] = seam, 0
        yield odd
        if side % 2 == 0:  # a domino across the middle line leaves none of the sets
            yield odd + (np.arange(side) == side // 2)


def _like_coloured_seams(problem: Problem) -> list[int]:
    """The seams whose dominoes cover two cells of one chessboard colour, found by trying one."""
    grid, seams = problem.grid, []
    for axis in grid.glued:
        start = [*grid.margin]
        start[axis] -= 1
        beyond = grid.point(grid.cell_at[np.dot(start, grid.strides)])
        if (sum(beyond) - len(beyond)) % 2 == 0:
            seams.append(grid.first_line(axis))
    return seams


def _dark_cells(problem: Problem) -> int:
    free = problem.free.reshape(problem.size)
    corners = (start for start in product((0, 1), repeat=free.ndim) if sum(start) % 2)
    every_other = (tuple(slice(at, None, 2) for at in corner) for corner in corners)
    return sum(int(np.count_nonzero(free[cells])) for cells in every_other)


class Choice(NamedTuple):
    """Which lines are odd, as the areas allow; and whether the two further equations do."""

    odd: Ints
    fits_number: bool
    fits_colours: bool


class Count(NamedTuple):
    """The `cases` are the `choices` that fit both equations."""

    cases: list[Case]
    choices: list[Choice]
    like_seams: list[int]  # whose dominoes cover two cells of one colour
    dark: int  # cells; the first cell of the board is light


def tiles_needed(problem: Problem, odd: Ints) -> Ints:
    """Across each line."""
    return np.where(odd, 1, 2 * problem.required_lines)


def _case(problem: Problem, odd: Ints) -> Case:
    grid, need = problem.grid, tiles_needed(problem, odd)
    digits = (need + ord("0")).astype(np.uint8).tobytes().decode()
    lines = {DIRECTIONS[a]: digits[grid.first_line(a) : grid.first_line(a + 1)] for a in grid.axes}
    return cast(Case, {"tiles": int(need.sum()), **lines})


_counts: WeakKeyDictionary[Problem, Count] = WeakKeyDictionary()


def count_tiles(problem: Problem) -> Count:
    """For a board that dominoes are to cover. Finding the cases is all that checking them takes."""
    if problem not in _counts:
        _counts[problem] = _counted(problem)
    count = _counts[problem]
    return count._replace(cases=[case.copy() for case in count.cases])  # they go into certificates


def _counted(problem: Problem) -> Count:
    grid, room = problem.grid, problem.area // 2
    by_slabs = [np.concatenate(odd) for odd in product(*(_parities(problem, a) for a in grid.axes))]
    # Two more equations. All the lines together are crossed `room` times. And a domino covers one
    # dark cell, unless it joins like colours across a seam: then it covers two or none.
    seams, dark = _like_coloured_seams(problem), _dark_cells(problem)
    choices = [
        Choice(
            odd,
            fits_number=(np.count_nonzero(odd) - room) % 2 == 0,
            fits_colours=(sum(int(odd[seam]) for seam in seams) + dark - room) % 2 == 0,
        )
        for odd in by_slabs
    ]
    cases = [_case(problem, c.odd) for c in choices if c.fits_number and c.fits_colours]
    return Count(cases, choices, seams, dark)


def check(problem: Problem, certificate: Crossings, best: int | None) -> str:
    grid, required = problem.grid, problem.required_lines
    if "line" in certificate:
        require(not certificate.keys() & {"room", "cases"}, "a `line` needs no cases")
        line = named_line(problem, certificate)
        require(required[line], "that line need not be crossed")
        require(line not in grid.line_of[placements(problem).links], "a tile can cross that line")
        return f"No tile can cross {grid.line_name(line)}."
    require("direction" not in certificate, "a `direction` needs its `line`")
    room = problem.area // 2
    covered = problem.dominoes_only and problem.cover == "all" and problem.area % 2 == 0
    require(covered and certificate.get("room") == room, "the board does not take so many dominoes")
    count, saved = count_tiles(problem), certificate.get("cases")
    cases = count.cases
    require(all(case["tiles"] > room for case in cases), "the required tiles fit on this board")
    require(isinstance(saved, list) and len(saved) == len(cases), "there are other cases")
    require(all(case in certificate["cases"] for case in cases), "a case is missing or miscounted")
    return _in_words(problem, count)


def _by_the_colours(problem: Problem, count: Count) -> str:
    room, start = problem.area // 2, " By the colouring, "
    if not count.like_seams:
        return f"{start}{room:,} dominoes would cover {room:,} dark cells, not {count.dark:,}."
    seams = " or ".join(map(problem.grid.line_name, count.like_seams))
    parity = "odd" if (room - count.dark) % 2 else "even"
    return f"{start}an {parity} number of dominoes cross {seams}, as only they join like colours."


def _in_words(problem: Problem, count: Count) -> str:
    cases, by_slabs = len(count.cases), len(count.choices)
    by_number = sum(choice.fits_number for choice in count.choices)
    grid, further = problem.grid, []  # only the equations that ruled some case out get the credit
    if by_number < by_slabs:
        further.append("the number of tiles")
    if cases < by_number:
        across = " across the twist" if grid.twisted else " across the seam" if grid.glued else ""
        further.append(f"the chessboard colouring{across}")
    grounds = "The rows and columns" if len(grid.size) == 2 else "The rows, columns and layers"
    if further:
        grounds += f", with {' and '.join(further)},"
    line = "line" if len(grid.size) == 2 else "plane"
    colours = _by_the_colours(problem, count) if cases < by_number else ""
    if not cases:
        return f"{grounds} allow no numbers of tiles across the {line}s.{colours}"
    size, fewest = "×".join(map(str, grid.size)), min(c["tiles"] for c in count.cases)
    settle = "fix" if cases == 1 else f"leave {cases} cases for"
    joined = f" A {line} that meets the twist goes on as its mirror image, and the two are one."
    return (
        f"{grounds} {settle} whether each {line} is crossed an odd or an even number of times."
        f"{colours}{joined if grid.twisted else ''} An odd {line} needs one tile and an even one "
        f"that must be crossed needs two, so {size} needs {'at least ' * (cases > 1)}{fewest:,} "
        f"tiles and has room for {problem.area // 2:,}."
    )
