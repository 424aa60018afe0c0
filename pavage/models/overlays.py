"""What rules add to a picture of the board, in terms that suit any renderer."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from pavage.arrays import Ints

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution

CIRCLES = "○●"  # the marks of a cell that must stay empty, and of one that must be covered


class Regions(NamedTuple):
    """Parts of the board, with a border wherever two labels meet."""

    labels: Ints  # in the board's shape: an index into `names`, or -1 for a cell in no region
    names: tuple[str, ...]


class Clues(NamedTuple):
    """A text at the end of each row (axis 0), column (1) or layer (2). Several stack outward."""

    axis: int
    texts: tuple[str, ...]  # "" for none
    label: str = ""  # what they count, if that is not plain


class Marks(NamedTuple):
    """A character in the middle of each of some cells."""

    cells: Ints  # in reading order, from 0
    texts: tuple[str, ...]
    given: bool  # printed on the board, and not shown by a tile
    are_signs: bool = False  # which pictures draw as figures, such as the end of a ship


class Notes(NamedTuple):
    """A small text in the corner of each of some cells, such as the clue of a region."""

    cells: Ints
    texts: tuple[str, ...]
    label: str = ""  # what they count, and where


class Remark(NamedTuple):
    """A sentence, for whatever a solver needs that has no place on the board."""

    text: str
    is_clue: bool = True  # and not a rule of the game, which a bare picture leaves out
    regions: tuple[str, ...] = ()  # those that it names, so that the board must show their names


Overlay = Regions | Clues | Marks | Notes | Remark


def overlays_of(board: Board, solution: Solution | None = None) -> list[Overlay]:
    rules = board.spec.rules.values()
    return [overlay for rule in rules for overlay in rule.overlays(board, solution)]
