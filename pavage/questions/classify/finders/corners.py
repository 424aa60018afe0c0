"""The search for corners that lead to each other, which shows that no rectangle has a tiling.

The argument and its words are those of `pavage.kernel.families.corners`. Most pieces cannot even
fill the board's own corner. For the others, each corner that a case shows is taken to be as good as
a dead end, and gets a tree in its turn. If none is found, the corner is given up, and the trees
that ended in it are grown again.

Sets of cells and of walls are the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, reduce
from itertools import product
from operator import or_
from typing import Any, NamedTuple

from pavage.backends.base import Run, TooLarge
from pavage.kernel.families.corners import LEFT, TOP, case_of, sides_of
from pavage.kernel.pieces import Outline

_WIDE_WINDOW = 40  # for the board's own corner alone; only its nodes limit such a tree
_NOTCH_CELLS = 3  # that a corner may lack at its tip
_TREE_SHARE = 10  # one tree may take one part in so many of the nodes
_MANY_CHOICES = 8  # tiles that could cover a cell; more are not counted
_REMOTENESS = 1.2  # each step from the corner makes a cell's choices count for so much more


class Corner(NamedTuple):
    """Its path goes `up`, then round a notch, and then `right`."""

    up: int
    notch: str
    right: int

    @property
    def path(self) -> str:
        return "U" * self.up + self.notch + "R" * self.right

    def has(self, other: Corner) -> bool:
        """Whether it is the other one, perhaps with longer walls."""
        return self.notch == other.notch and self.up >= other.up and self.right >= other.right


class Node(NamedTuple):
    row: int
    column: int
    corner: Corner | None = None  # that is there; without one, the cell is to be covered


class CaseBits(NamedTuple):
    walls: int
    done: int  # the cells that are covered, or in the notch
    rows: int
    columns: int


class FormBits(NamedTuple):
    cells: list[int]  # how many bits each is from the top left of the form's box
    inner: list[int]  # likewise, the sides between them
    body: int
    rim: int
    rows: int
    columns: int


def _notch_cells(path: str) -> list[tuple[int, int]]:
    """The cells of its box that are above a path."""
    tops = ((row, column) for row, column, side in case_of(path).walls if side == TOP)
    return [(above, column) for row, column in tops for above in range(row)]


@cache
def _notches() -> list[str]:
    """The paths round them, from that round none."""
    middles = ("".join(steps) for n in range(_NOTCH_CELLS) for steps in product("UR", repeat=n))
    sized = sorted((len(_notch_cells(f"UR{middle}UR")), f"R{middle}U") for middle in middles)
    return ["", *(notch for cells, notch in sized if cells <= _NOTCH_CELLS)]


class Window:
    """The cells within `side` rows and columns of a corner, with a margin for tiles to reach."""

    def __init__(self, forms: Sequence[Outline], side: int, notches: Sequence[str]) -> None:
        self.side, self.reach = side, max(max(cell) for form in forms for cell in form)
        self.stride = side + 2 * self.reach + 2
        self.origin = self._steps(self.reach, self.reach)
        self.forms = list(map(self._form, forms))
        self.own = Corner(side + self.reach, "", side + self.reach)  # the board's
        self.tips = {notch: case_of(Corner(1, notch, 1).path) for notch in notches}

    def _steps(self, row: int, column: int, side: int = TOP) -> int:
        return (side * self.stride + row) * self.stride + column

    def _bits(self, places: Iterable[tuple[int, ...]]) -> int:
        return sum(1 << self._steps(*place) for place in places)

    def _form(self, form: Outline) -> FormBits:
        inner, rim = sides_of(form)
        rows, columns = (max(axis) + 1 for axis in zip(*form, strict=True))
        cells, between = ([self._steps(*place) for place in places] for places in (form, inner))
        return FormBits(cells, between, self._bits(form), self._bits(rim), rows, columns)

    def _box(self, rows: int, columns: int) -> int:
        width = max(min(columns, self.side), 0)
        row = (2**width - 1) << self.origin
        return sum(row << down * self.stride for down in range(min(rows, self.side)))

    def _places(self, cells: int) -> Iterator[tuple[int, int]]:
        while cells:
            yield divmod((cells & -cells).bit_length() - 1 - self.origin, self.stride)
            cells &= cells - 1

    def start(self, corner: Corner) -> CaseBits:
        walls, rows, columns = case_of(corner.path)
        if corner == self.own:  # its walls may be longer than the board
            rows = columns = 1
        notch = self._bits(_notch_cells(corner.path))
        return CaseBits(self._bits(walls) << self.origin, notch << self.origin, rows, columns)

    def fits(self, case: CaseBits) -> list[int]:
        """For each form, where the top left of its box may lie."""
        return [~reduce(or_, (case.walls >> s for s in form.inner), 0) for form in self.forms]

    def hardest_cell(self, case: CaseBits, fits: list[int]) -> tuple[Node, int] | None:
        """And how many tiles could cover it. None if nothing in the window is left to cover."""
        at_least = [self._box(case.rows, case.columns) & ~case.done] + [0] * _MANY_CHOICES
        for form, origins in zip(self.forms, fits, strict=True):
            for step in form.cells:
                cells, choices = (origins << step) & at_least[0], 1
                while cells and choices <= _MANY_CHOICES:
                    at_least[choices], cells = at_least[choices] | cells, at_least[choices] & cells
                    choices += 1
        rated = [
            (choices * _REMOTENESS ** sum(place), place, choices)
            for choices, (cells, more) in enumerate(zip(at_least, [*at_least[1:], 0], strict=True))
            for place in self._places(cells & ~more)
        ]
        if not rated:
            return None
        _, place, choices = min(rated)
        return Node(*place), choices

    def covering(self, case: CaseBits, fits: list[int], cell: Node) -> Iterator[CaseBits]:
        at = self.origin + self._steps(cell.row, cell.column)
        for form, origins in zip(self.forms, fits, strict=True):
            for shift in (at - step for step in form.cells if origins >> (at - step) & 1):
                down, right = divmod(shift, self.stride)
                yield CaseBits(
                    case.walls | form.rim << shift,
                    case.done | form.body << shift,
                    max(case.rows, down - self.reach + form.rows),
                    max(case.columns, right - self.reach + form.columns),
                )

    def corners_in(self, case: CaseBits) -> Iterator[Node]:
        """Those further in, each with walls as long as can matter to a tile at its tip."""

        def length(first: int, step: int, room: int) -> int:
            longest = min(room, self.reach)
            gaps = (n for n in range(longest) if not case.walls >> (first + n * step) & 1)
            return next(gaps, longest)

        for notch, tip in self.tips.items():
            rows, columns = case.rows - tip.rows, case.columns - tip.columns  # to spare
            places = self._box(rows + 1, columns + 1) & ~(1 << self.origin)
            for wall in tip.walls:
                places &= case.walls >> self._steps(*wall)
            for row, column in self._places(places):
                at = self.origin + self._steps(row, column)
                up = length(at + self._steps(tip.rows, 0, LEFT), self.stride, rows - row)
                right = length(at + tip.columns, 1, columns - column)
                yield Node(row, column, Corner(1 + up, notch, 1 + right))


class CornerSearch:
    def __init__(self, window: Window, nodes: int, run: Run) -> None:
        self.window, self.run = window, run
        self.nodes_left, self.largest_tree = nodes, nodes // _TREE_SHARE
        self.trees: dict[Corner, list[Node]] = {}
        self.given_up: set[Corner] = set()

    def _way_on(self, case: CaseBits) -> Node | None:
        """A corner that is not given up, or in its place one that has a tree already."""
        for row, column, corner in self.window.corners_in(case):
            if corner and corner not in self.given_up:
                return Node(row, column, next(filter(corner.has, self.trees), corner))
        return None

    def _tree(self, corner: Corner) -> list[Node] | None:
        window, nodes = self.window, list[Node]()
        cases = [window.start(corner)]
        while cases:
            self.nodes_left -= 1
            if self.nodes_left < 0 or not self.run.seconds_left():
                raise TooLarge("the corners have too many cases")
            fits = window.fits(case := cases.pop())
            cell, choices = window.hardest_cell(case, fits) or (None, None)
            if choices != 0 and (way_on := self._way_on(case)):
                nodes.append(way_on)
            elif cell and len(nodes) < self.largest_tree:
                nodes.append(cell)
                cases += reversed(list(window.covering(case, fits, cell)))
            else:
                return None
        return nodes

    def _give_up(self, corner: Corner) -> None:
        """With shorter walls it would be no easier."""
        lengths = product(range(1, corner.up + 1), range(1, corner.right + 1))
        self.given_up.update(Corner(up, corner.notch, right) for up, right in lengths)
        self.trees = {
            start: nodes
            for start, nodes in self.trees.items()
            if self.given_up.isdisjoint(node.corner for node in nodes)
        }

    def _needed(self) -> Iterator[Corner]:
        """The board's own corner, and those that the trees lead to from there."""
        needed = [self.window.own]
        for corner in needed:
            yield corner
            led_to = dict.fromkeys(node.corner for node in self.trees.get(corner, []))
            needed += [other for other in led_to if other and other not in needed]

    def certificate(self) -> dict[str, Any] | None:
        while corner := next((each for each in self._needed() if each not in self.trees), None):
            if nodes := self._tree(corner):
                self.trees[corner] = nodes
            elif corner == self.window.own:
                return None
            else:
                self._give_up(corner)
        number = {corner: at for at, corner in enumerate(self._needed())}

        def saved(node: Node) -> list[int]:
            return [node.row, node.column, *([number[node.corner]] if node.corner else [])]

        corners = [{"path": c.path, "nodes": list(map(saved, self.trees[c]))} for c in number]
        return {"kind": "corners", "corners": corners}


def corners_of(forms: Sequence[Outline], side: int, nodes: int, run: Run) -> dict[str, Any] | None:
    """A certificate with one corner if there is one. Several get a window with this `side`."""
    for window in (Window(forms, _WIDE_WINDOW, []), Window(forms, side, _notches())):
        with suppress(TooLarge):
            if certificate := CornerSearch(window, nodes, run).certificate():
                return certificate
    return None
