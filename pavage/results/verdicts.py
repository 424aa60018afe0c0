"""What a theorem says of one board. Only numbers are compared, so a side may be of any length."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.errors import BadInput, under
from pavage.kernel.errors import Unreadable
from pavage.kernel.families.boards import Shape
from pavage.kernel.families.coverage import Part, sortings
from pavage.kernel.families.sizes import Sides, includes
from pavage.kernel.families.spacing import Spacing
from pavage.spec.cells import holes_picture, read_cells, read_holes
from pavage.spec.families import Family
from pavage.spec.frames import SquareFrame
from pavage.spec.shapes import Size, maybe_sides, write_size
from pavage.spec.sides import has_holes_anywhere
from pavage.spec.values import limited, shown

if TYPE_CHECKING:
    from pavage.results import Result


class OneBoard(NamedTuple):
    size: Size
    holes: tuple[Size, ...]  # counted from 1, in order

    @staticmethod
    def first_of(spacing: Spacing) -> OneBoard:
        return OneBoard(spacing.size, tuple(spacing.holes))

    def __str__(self) -> str:
        without = f" without {_cells(self.holes)}" * bool(self.holes)
        return "×".join(map(str, self.size)) + without

    def lies_in(self, part: Part) -> bool:
        alone = Spacing.of(*self)
        return part.includes(alone) if isinstance(part, Spacing) else includes(part, alone.sides)


def _cells(cells: Iterable[Size]) -> str:
    return " and ".join(str(list(cell)) for cell in cells)


def _typed_holes(typed: Any, size: Size) -> list[Size]:
    frame = SquareFrame(size)
    if has_holes_anywhere(typed):
        raise BadInput("say where the holes of this board are, as in [[3, 4]]")
    if (picture := holes_picture(typed)) is None:
        return read_cells(typed, frame)
    limited(size)
    return frame.cells(np.flatnonzero(read_holes(typed, picture, frame)))


def _first_boards(shape: Shape, parts: list[Part], wanted: Callable[[int], Any]) -> list[OneBoard]:
    """By area, one for each set of parts that hold some board. Such a set is bits."""
    boards = (
        OneBoard(first.size, tuple(first.holes or shape.holes_at(first.size)))
        for holding, first in sortings(shape.every, shape.ties, shape.orders, parts).items()
        if wanted(holding)
    )
    return sorted(boards, key=lambda board: (prod(board.size), board))


def tiled_boards(spec: Mapping[str, Any], families: Iterable[Mapping[str, Any]]) -> list[OneBoard]:
    """The first solved board of each kind, by area. Those that are all holes do not count."""
    shape = Shape(dict(spec))
    parts = [shape.family(each) for each in families if each["status"] == "solved"]
    solved, holes = 2 ** len(parts) - 1, shape.anywhere or len(shape.corner_holes)
    sizes = product(range(1, holes + 1), repeat=len(shape.sides))
    parts += [tuple(map(Sides, size)) for size in sizes if prod(size) <= holes]  # a kind each
    boards = _first_boards(shape, parts, lambda holding: holding & solved)
    return [board for board in boards if prod(board.size) > len(board.holes)]


class Verdicts:
    """It takes the result's word for each family."""

    def __init__(self, result: Result) -> None:
        if not isinstance(result.spec, Family) or result.terms:
            raise BadInput("this result is no theorem; `classify` makes one")
        self.family, self.saved = result.spec, result.families or []
        self.shape = Shape(dict(self.family))
        try:
            self.parts = list(map(self.shape.family, self.saved))
        except Unreadable as error:
            raise BadInput(str(error), ("families",)) from None

    def board(self, shape: Any, holes: Any) -> OneBoard:
        """From what a user typed. Raises BadInput unless the theorem is about that board."""
        with under("shape"):
            size = self._size(shape)
        with under("holes"):
            return OneBoard(size, tuple(sorted(self._holes(holes, size))))

    def _size(self, typed: Any) -> Size:
        smallest = tuple(sides.first for sides in self.shape.every)
        if typed is None and not self.family.letters:
            return smallest
        if not (size := maybe_sides(typed)):
            found = "" if typed is None else f", not {shown(typed)}"
            raise BadInput(f"name one board, such as {write_size(smallest)}{found}")
        if not self.shape.has(size):
            about = self.family.shape + f", from {write_size(smallest)} on" * bool(self.shape.least)
            raise BadInput(f"the theorem is about {about}, and not about {write_size(size)}")
        return size

    def _holes(self, typed: Any, size: Size) -> list[Size]:
        own = self.shape.holes_at(size)
        cells = own if typed is None else _typed_holes(typed, size)
        if sorted(cells) == sorted(read_cells(self.family.corner_holes, SquareFrame(size))):
            cells = own  # on a small board, two corner holes may be one
        if repeated := [cell for cell, times in Counter(cells).items() if times > 1]:
            raise BadInput(f"{list(repeated[0])} is named twice; holes are different cells")
        if (wanted := self.family.anywhere) and len(cells) != wanted:
            about = f"{wanted} hole{'s' * (wanted > 1)}"
            raise BadInput(f"the theorem is about boards with {about}, and not {len(cells)}")
        if not wanted and sorted(cells) != own:
            has = f"lacks just {_cells(own)}" if own else "has no hole"
            raise BadInput(f"the theorem's {write_size(size)} board {has}; leave `holes` out")
        return cells

    def deciding(self, board: OneBoard) -> int | None:
        """The place of the first family that holds the board and is not unknown."""
        for at, (saved, part) in enumerate(zip(self.saved, self.parts, strict=True)):
            if saved["status"] != "unknown" and board.lies_in(part):
                return at
        return None

    def narrowest(self, at: int, board: OneBoard) -> Mapping[str, Any]:
        """That family, or the one of its `cases` that holds the board, as it is saved."""
        saved: Mapping[str, Any] = self.saved[at]
        while (certificate := saved.get("certificate") or {}).get("kind") == "cases":
            cases = certificate.get("cases")
            holding = (
                case
                for case in (cases if isinstance(cases, list) else ())
                if board.lies_in(self.shape.sizes(case)) and case["status"] == saved["status"]
            )
            if not (case := next(holding, None)) or not isinstance(case.get("certificate"), dict):
                break
            saved = case
        return saved

    def open_boards(self) -> list[OneBoard]:
        """The first board of each kind that is left open, by area."""
        decided = sum(1 << at for at, each in enumerate(self.saved) if each["status"] != "unknown")
        return _first_boards(self.shape, self.parts, lambda holding: not holding & decided)
