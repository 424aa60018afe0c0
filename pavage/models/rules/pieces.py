"""`pieces`: what may be laid, and how many of each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.models.rows import INFINITY, entries_of, ranks_of, rows_of_entries
from pavage.models.rule import Rule
from pavage.spec.pieces import Piece, read_pieces
from pavage.spec.schema import (
    BOUNDS,
    CELLS_PARTS,
    FLAG,
    INTEGER,
    PICTURE,
    PICTURE_PARTS,
    POINT,
    TEXT,
    any_of,
    keys_of,
    list_of,
    one_of,
)
from pavage.spec.wording import amount_words, name_tells_shape, set_name, shape_words, turning_words

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.geometry.symmetry import Symmetry
    from pavage.models.model import Model
    from pavage.models.overlays import Overlay
    from pavage.spec import Spec

_NAMED_IN_WORDS = 4  # more kinds of piece than this are only counted
_SHAPE_LETTERS = 16

_NAMES = [
    "domino",
    "L-tromino",
    "pentominoes",
    "rectangles",
    "squares",
    "soma",
    "lozenge",
    "hexiamonds",
    "bone",
    "hexomino-7",
]
_SET_PARTS = {"polyforms": any_of(INTEGER, TEXT), "hole_free": FLAG, "one_sided": FLAG}
_OUTLINE = any_of(
    TEXT | {"examples": _NAMES}, POINT, PICTURE, keys_of(CELLS_PARTS), keys_of(_SET_PARTS)
)
_SETTINGS = {
    "count": any_of(BOUNDS, one_of("any")),
    "rotate": FLAG,
    "reflect": FLAG,
    "name": TEXT,
    "marks": any_of(FLAG, TEXT),
}
_ENTRY = any_of(
    _OUTLINE,
    keys_of({"piece": _OUTLINE, "hole_free": FLAG, **_SETTINGS}, "piece"),
    keys_of(PICTURE_PARTS | CELLS_PARTS | _SETTINGS),
    keys_of(_SET_PARTS | _SETTINGS, "polyforms"),
)


def _brief_shape(piece: Piece) -> str:
    """Nothing if it is long, or if its marks could be taken for a size or for plain cells."""
    shape = shape_words(piece)
    return shape if len(shape) <= _SHAPE_LETTERS and not piece.marks else ""


def _piece_words(piece: Piece) -> str:
    shape = "" if name_tells_shape(piece) else _brief_shape(piece)
    about = (shape, amount_words(piece.low, piece.high), turning_words(piece))
    return f"{piece.name} ({', '.join(filter(None, about))})"


def _is_numbered_set(pieces: tuple[Piece, ...]) -> bool:
    """Its name says more than `trihex-1` and the like would."""
    return pieces[-1].name[-1:].isdigit() and set_name(pieces) is not None


def _turn_alike(pieces: tuple[Piece, ...]) -> bool:
    return len({(piece.rotate, piece.reflect) for piece in pieces}) == 1


class Pieces(Rule[tuple[Piece, ...]]):
    """A numbered set counts its dominoes itself, so beside one this rule says nothing."""

    key = "pieces"
    meaning = "Dominoes by default."
    schema = any_of(_ENTRY, list_of(_ENTRY))
    rank = 20
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> tuple[Piece, ...]:
        if entry := spec.supply.all_that_fit:
            from pavage.spec.rectangles import read_rectangles  # few specs have them

            spec.rectangles = read_rectangles(entry, spec)
            return spec.rectangles.pieces(spec)
        return read_pieces(spec.supply.pieces, len(spec.size), spec.supply.stock, spec.space)

    def written(self, spec: Spec) -> Any:
        if spec.rectangles:
            return spec.rectangles.written()
        has_default = not (spec.lattice or spec.coronas)
        default = has_default and read_pieces(None, len(spec.size), space=spec.space)
        return self.value != default and [piece.written() for piece in self.value]

    def features(self, spec: Spec) -> Iterable[str]:
        if spec.rectangles:  # on another board they would be other pieces
            return (self.key, "pieces.rectangles")
        if any(piece.marks for piece in self.value):
            return (self.key, "pieces.marks")
        first, *others = self.value
        dimensions = len(first.outline[0])
        turns_freely = first.area == 2 and first.orientations == spec.space.pairs(dimensions)
        unlimited = (first.low, first.high) == (0, None)
        return () if turns_freely and unlimited and not others else (self.key,)

    def words(self, spec: Spec) -> list[str]:
        pieces = self.value
        if spec.set:
            return []
        if spec.rectangles:
            return [f"{spec.rectangles.kind} ({amount_words(0, spec.rectangles.most)} of each)"]
        if self.key not in spec.features and not spec.lattice:
            return ["dominoes (any number)"]
        if len(pieces) <= _NAMED_IN_WORDS and not _is_numbered_set(pieces):
            return [" + ".join(map(_piece_words, pieces))]
        about = []
        if len({(piece.low, piece.high) for piece in pieces}) == 1:
            about.append(f"{amount_words(pieces[0].low, pieces[0].high)} of each")
        if turning := max(map(turning_words, pieces), key=len):
            about.append(turning if _turn_alike(pieces) else f"some {turning}")
        kinds = f"{len(pieces):,} {set_name(pieces, of_any_areas=True) or 'kinds of piece'}"
        return [f"{kinds} ({', '.join(about)})" if about else kinds]

    def words_say_all(self, spec: Spec) -> bool:
        pieces = self.value
        if spec.rectangles:
            return True
        if len(pieces) <= _NAMED_IN_WORDS and not _is_numbered_set(pieces):
            return all(name_tells_shape(piece) or _brief_shape(piece) for piece in pieces)
        amounts = {(piece.low, piece.high) for piece in pieces}
        is_set = set_name(pieces, of_any_areas=True) is not None
        return len(amounts) == 1 and _turn_alike(pieces) and is_set

    def rows(self, model: Model) -> None:
        limited = np.array([piece.low > 0 or piece.high is not None for piece in self.value])
        if not limited.any():
            return
        rows, variables = entries_of(ranks_of(limited)[model.placements.piece][:, None])
        low = np.array([piece.low for piece in self.value])
        high = np.array([INFINITY if piece.high is None else piece.high for piece in self.value])
        ends = (low[limited], high[limited])
        model.add(rows_of_entries("pieces", int(limited.sum()), rows, variables, None, *ends))

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        if solution is None or not board.forms.marked:
            return []
        from pavage.models.overlays import Marks  # every spec has this rule, and few are drawn

        cells, marks = solution.tiles.cells, solution.tiles.marks
        return [Marks(cells[marks >= 0], tuple(map(chr, marks[marks >= 0].tolist())), given=False)]

    def kept_by(self, symmetry: Symmetry) -> bool:
        """Each piece must go to one that is used as often: itself, or its mirror image."""
        spec = symmetry.board.spec
        are_plain_dominoes = spec.is_square and self.key not in spec.features  # they lie every way
        return are_plain_dominoes or symmetry.keeps_placements
