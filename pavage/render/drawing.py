"""What a picture shows of a board, apart from where and in which format."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.geometry import Board, Tiles
from pavage.models.overlays import Clues

Symbol = Literal["fill", "bar", "line", "cross", "pin", "ring", "note"]

_NOTHING = np.zeros(0, np.int64)


class KeyEntry(NamedTuple):
    """One line of a picture's key. The symbol is drawn in each of its colours; a note has none."""

    symbol: Symbol
    text: str
    colours: tuple[str, ...]


def _nothing() -> Ints:
    return _NOTHING


@dataclass
class Drawing:
    """Cells and links are the board's indices."""

    board: Board
    tiles: Tiles | None = None
    numbers: Ints | None = None
    title: str = ""
    stock: str = ""  # how many of each piece are allowed and used; it stands under the title
    shows_pieces: bool = False  # whether their shapes are drawn there too
    shows_steps: bool = False  # whether the box is also put together in three dimensions
    caption: str = ""
    fills: list[tuple[Any, str]] = field(default_factory=list)  # cells, and their colour
    labels: dict[int, str] | None = None  # in place of the numbers
    signs: dict[int, str] = field(default_factory=dict)  # clues that are figures, by cell
    bars: list[tuple[Ints, str]] = field(default_factory=list)  # links drawn from cell to cell
    crosses: Ints = field(default_factory=_nothing)  # links that no tile may have
    crossed_cells: Ints = field(default_factory=_nothing)  # that no one-cell tile may take
    pins: Ints = field(default_factory=_nothing)  # cells of given tiles
    rings: Ints = field(default_factory=_nothing)  # empty cells that a fill would hide
    lines: dict[int, tuple[str, str]] = field(default_factory=dict)  # grid line -> text, colour
    regions: Ints | None = None  # each cell's region, or -1
    region_names: dict[int, str] = field(default_factory=dict)  # by the cells that show them
    corner_labels: dict[int, str] = field(default_factory=dict)  # small, as a region's clue is
    clues: list[Clues] = field(default_factory=list)
    clue_texts: list[str] = field(default_factory=list)  # clues that have no place on the board
    frequencies: dict[str, int] | None = None  # shown as a heat map
    key: list[KeyEntry] = field(default_factory=list)
    beside: Drawing | None = None  # the same board once more, on the right

    @property
    def has_pale_tiles(self) -> bool:
        """Whether colours of their own would hide the numbers, or be taken for fills."""
        return self.numbers is not None or bool(self.fills)

    @property
    def has_marked_cells(self) -> bool:
        """Whether `annotate_cells` has anything to draw."""
        marked = any(map(len, (self.crosses, self.crossed_cells, self.pins, self.rings)))
        return (
            marked
            or bool(self.bars or self.corner_labels or self.signs)
            or self.regions is not None
        )

    @property
    def is_blank(self) -> bool:
        """Whether there is nothing to see but an empty rectangle of squares."""
        shown = self.tiles or self.fills or self.lines or self.numbers is not None
        is_whole = self.board.spec.is_square and self.board.spec.area == self.board.cells
        return is_whole and not (shown or self.has_marked_cells or self.has_text)

    @property
    def has_text(self) -> bool:
        """Whether a solver must be able to read something on the board, or beside it."""
        written = self.labels or self.corner_labels or self.region_names or self.clues
        has_numbers = self.numbers is not None and bool((self.numbers >= 0).any())
        return bool(written or self.board.spec.graph) or has_numbers

    def explain(self, symbol: Symbol, text: str, *colours: str) -> None:
        self.key.append(KeyEntry(symbol, text, colours))

    def line_positions(self, line: int) -> tuple[int, list[int]]:
        """A grid line's axis, and each place where it shows: so many rows or columns in.

        A seam shows on both edges, and a twist joins a line to its mirror image.
        """
        axis, index = self.board.lines.place(line)
        if axis < 2 and (index == 0 or self.board.spec.surface.mirrors(axis)):
            return axis, sorted({index, self.board.size[axis] - index})
        return axis, [index]
