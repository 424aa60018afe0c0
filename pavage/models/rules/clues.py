"""`clues`: words on some cells, each of which speaks of the tile that lies there."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.models.rule import Rule
from pavage.spec.clue_pictures import (
    check_has_only_parts,
    letter_of,
    proportions_in_letters,
    read_clues,
)
from pavage.spec.clues import MEANINGS, UNKNOWN, CellClues
from pavage.spec.frames import written_cell
from pavage.spec.letters import LETTER_PARTS, LETTERS
from pavage.spec.regions import RegionPicture, picture_off_squares, write_names
from pavage.spec.schema import BOUNDS, keys_of, one_of
from pavage.spec.shapes import Size
from pavage.spec.values import MAX_CELLS, Bounds, bounds, choice, mapping, word
from pavage.spec.wording import amount_words

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.overlays import Overlay
    from pavage.spec import Spec

_PARTS = LETTER_PARTS | {"picture": LETTERS, "mean": one_of(*MEANINGS), "per_tile": BOUNDS}
_SAID = {
    "area": "A number gives the area of the tile that covers it.",
    "piece": "A clue names the piece that covers it.",
    "proportions": (
        "The tile that covers a + is a square, one that covers a − is wider than tall, and one "
        "that covers a | is taller than wide."
    ),
    "part": (
        "A clue shows which part of a bar covers its cell: an end, a middle, or a whole bar of "
        "one cell. A cell with a wave stays empty."
    ),
}


class CluesRule(Rule[CellClues]):
    """It needs no rows: a clue's cell must be covered, and no tile that belies it is listed."""

    key = "clues"
    meaning = "Words on some cells, each about the tile that lies there; . is none."
    schema = keys_of(_PARTS, "mean")
    rank = 21  # it may name pieces
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        if typed is None:
            return None
        if not isinstance(typed, Mapping) or "mean" not in map(word, typed):
            raise BadInput(
                "put the clues under `picture`, and say what they `mean`: " + ", ".join(MEANINGS)
            )
        keys = mapping(typed, _PARTS)
        with under("mean"):
            self._mean = choice(keys.pop("mean"), {mean: mean for mean in MEANINGS}, "meaning")
        with under("per_tile"):
            self._per_tile = _read_per_tile(keys.pop("per_tile", None))
        self._typed = keys["picture"] if keys.keys() == {"picture"} else keys or None
        self._picture = None
        if self._typed is None or not spec.is_square:
            return None
        if self._mean == "part":
            check_has_only_parts(self._typed)
        if self._mean == "proportions":
            self._typed = proportions_in_letters(self._typed, self._per_tile)
        self._picture = RegionPicture(self._typed, spec.typed_width)
        return self._picture.letters.shape

    def read(self, typed: Any, spec: Spec) -> CellClues | None:
        if typed is None:
            return None
        with under("mean"):
            _check_meaning(self._mean, spec)
        picture, drawn = self._picture, self._typed
        self._picture = self._typed = None
        if drawn is None:  # `generate` is to choose them
            return CellClues(self._mean, (), np.full(spec.size, -1, np.int32), self._per_tile)
        words, labels = read_clues(picture or picture_off_squares(drawn, spec), self._mean, spec)
        clues = CellClues(self._mean, words, labels, self._per_tile)
        for cell in spec.frame.cells(np.flatnonzero(clues.need_a_tile & ~spec.free)[:1]):
            raise BadInput(f"{written_cell(cell)} has a clue, but no tile can cover that hole")
        return clues

    def written(self, spec: Spec) -> Any:
        mean, words, labels, per_tile = self.value
        keys = {"picture": write_names(labels, words, spec), "mean": mean}
        if per_tile != Bounds():
            keys["per_tile"] = per_tile.low if per_tile.low == per_tile.high else per_tile.written()
        return keys

    def words(self, spec: Spec) -> list[str]:
        clues, per_tile = int((self.value.labels >= 0).sum()), self.value.per_tile
        each = "" if per_tile == Bounds() else f" ({per_tile} per tile)"
        return [f"{clues:,} {self.value.mean} clue{'s' * (clues != 1)}{each}"]

    def must_cover(self, board: Board) -> Bools:
        return self.value.need_a_tile.ravel()

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        from pavage.models.overlays import CIRCLES, Marks, Remark  # few specs are drawn
        from pavage.spec.piece_letters import piece_letters

        mean, words, labels, per_tile = self.value
        circles = dict(zip("ox", CIRCLES, strict=True)) if mean == "cover" else {}
        letters = piece_letters(board.spec.pieces) if mean == "piece" else ()
        marks = []
        for label, clue in enumerate(words):
            cells = np.flatnonzero((labels == label).ravel() & board.free)
            # A piece goes by its letter only if no other has the same.
            text = letter_of(clue) if letter_of(clue) in letters else clue
            texts = (circles.get(clue, text),) * len(cells)
            are_signs = mean in ("part", "proportions") and clue != UNKNOWN
            marks.append(Marks(cells, texts, given=True, are_signs=are_signs))
        rules = [_SAID[mean]] if mean in _SAID else []
        rules += ["Any tile may cover a ?, but one must."] * (UNKNOWN in words)
        if per_tile != Bounds():
            amount = amount_words(per_tile.low or 0, per_tile.high)
            rules.append(f"Each tile covers {amount} clue{'s' * (not amount.endswith(' 1'))}.")
        return [*marks, *(Remark(rule, is_clue=False) for rule in rules)]


def _read_per_tile(typed: Any) -> Bounds:
    per_tile = Bounds() if typed is None else bounds(typed)
    if max(per_tile.low or 0, per_tile.high or 0) > MAX_CELLS:
        raise BadInput(f"too large; the limit is {MAX_CELLS:,}")
    return per_tile


def _check_meaning(mean: str, spec: Spec) -> None:
    """Widths, heights and the ends of bars need rows and columns."""
    if mean in ("proportions", "part"):
        spec.refuse_off_squares(f"`{mean}`")
        if len(spec.size) == 3:
            raise BadInput(f"`{mean}` is for flat boards, not boxes")
    if mean == "part" and spec.surface.twisted:
        raise BadInput(f"`part` is not for a {spec.surface.title}, whose seam swaps a bar's ends")
