"""No flat rectangle of any size has a tiling, because each corner leads to one further in.

A *wall* is a side of a cell that no tile crosses. A *corner* is a path of walls that goes up (U)
and right (R). Its *box* is the least rectangle round the path, and cells count from [0, 0] at the
top left of that. A tiling *has* a corner at a place if, put there, the path lies along walls and
the box on the board. The first corner is the board's own top left one. Its path goes up and then
right, as far as one likes, and its box is just one cell.

Each corner has a tree of cases, depth first. A case knows some walls, and a box that is on the
board, since it reaches only as far down and as far right as the corner's box or a tile does.

- [row, column]: this cell is in the box, so some tile covers it. There is a case for each that
  crosses no wall, by form and then by which of its cells lies there. Its rim is walls too.
- [row, column, k]: the tiling has corner k here, lower or further right. It is not the first.

So a tiling that has one of the corners has another further in. Every tiling has the first, and on
a finite board that cannot go on for ever. Rules only forbid tilings, so they play no part.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal, NamedTuple, TypedDict

from ..errors import require
from ..pieces import Outline
from ..schema import conform
from .boards import Boards

TOP, LEFT = range(2)

Wall = tuple[int, int, int]  # a cell's row and column, and its side


class Corner(TypedDict):
    path: str
    nodes: list[list[int]]


class Corners(TypedDict):
    kind: Literal["corners"]
    corners: list[Corner]


class Case(NamedTuple):
    walls: frozenset[Wall]
    rows: int  # of its box
    columns: int


def case_of(path: str) -> Case:
    """What a corner says of a tiling that has it at [0, 0]."""
    require(re.fullmatch("U[UR]*R", path), "a path goes up (U) at first, and right (R) at last")
    row, column, walls = path.count("U"), 0, set()
    for step in path:
        row -= step == "U"
        walls.add((row, column, LEFT if step == "U" else TOP))
        column += step == "R"
    return Case(frozenset(walls), path.count("U"), column)


def sides_of(form: Outline) -> tuple[set[Wall], set[Wall]]:
    """Those between two of its cells, and those of its rim."""
    before = {(row, column, side) for row, column in form for side in (TOP, LEFT)}
    after = {wall for r, c in form for wall in ((r + 1, c, TOP), (r, c + 1, LEFT))}
    return before & after, before ^ after


def _moved(walls: Iterable[Wall], down: int, right: int) -> Iterator[Wall]:
    return ((row + down, column + right, side) for row, column, side in walls)


def follow(forms: list[Outline], corners: list[Corner], at: int) -> Iterator[tuple[Case, int]]:
    """For each node of one corner's tree: its case, and into how many the node divides that."""
    own, *later = (case_of(corner["path"]) for corner in corners)
    cases = [later[at - 1] if at else own._replace(rows=1, columns=1)]
    sides = list(map(sides_of, forms))

    def covering(case: Case, row: int, column: int) -> Iterator[Case]:
        for form, (inner, rim) in zip(forms, sides, strict=True):
            for down, right in ((row - r, column - c) for r, c in form):
                if case.walls.isdisjoint(_moved(inner, down, right)):
                    yield Case(
                        case.walls.union(_moved(rim, down, right)),
                        max(case.rows, *(down + r + 1 for r, _ in form)),
                        max(case.columns, *(right + c + 1 for _, c in form)),
                    )

    for node in corners[at]["nodes"]:
        require(cases, "a tree has nodes to spare")
        require(len(node) in (2, 3) and min(node) >= 0, "a node names nothing")
        case, (row, column, *number) = cases.pop(), node
        if number:
            require(1 <= number[0] <= len(later), "there is no such corner")
            require(row or column, "a corner is no further in than the last")
            walls, rows, columns = later[number[0] - 1]
            require(case.walls.issuperset(_moved(walls, row, column)), "a corner lacks a wall")
            on_board = row + rows <= case.rows and column + columns <= case.columns
            require(on_board, "a corner may be off the board")
            yield case, 0
        else:
            require(row < case.rows and column < case.columns, "a cell may be off the board")
            options = list(covering(case, row, column))
            cases += reversed(options)
            yield case, len(options)
    require(not cases, "a tree leaves a case open")


def check(boards: Boards, certificate: Any) -> str:
    """Proves every size impossible, and says how."""
    conform(certificate, Corners, "certificate")
    grid, corners = boards.sample.grid, certificate["corners"]
    require(len(grid.size) == 2 and not grid.glued, "only a flat rectangle has such corners")
    is_square = corners and re.fullmatch("U+R+", corners[0]["path"])
    require(is_square, "the first corner is not the board's own")
    cases = sum(1 for at in range(len(corners)) for _ in follow(grid.forms, corners, at))
    later = corners[1:]
    outcome = "each corner leads to one further in" if later else "a corner cannot be filled"
    return f"a search of {cases:,} case{'s' * (cases > 1)} shows that {outcome}"
