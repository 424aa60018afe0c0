"""`marks`: a picture of the board. A marked cell of a piece lies on its own mark, or on `.`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput
from pavage.models import sums
from pavage.models.overlays import Marks, Overlay, Remark
from pavage.models.rule import Rule
from pavage.spec.cells import read_by_name, write_by_name
from pavage.spec.frames import LatticeFrame
from pavage.spec.letters import (
    BLANK,
    LETTERS,
    NO_LETTER,
    Letters,
    check_fits,
    read_letters,
    write_letters,
)
from pavage.spec.pictures import is_picture
from pavage.spec.shapes import Size
from pavage.spec.values import shown

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.model import Model
    from pavage.spec import Spec


def _off_squares(typed: Any, spec: Spec) -> Letters:
    if isinstance(spec.frame, LatticeFrame) and is_picture(typed):
        from pavage.spec.lattice_pictures import read_board_letters

        return read_board_letters(typed, spec.frame, spec.free)
    letters = np.full(spec.frame.size, BLANK, np.int32)
    for mark, cells in read_by_name(typed, spec.frame).items():
        if len(mark) != 1 or not mark.isprintable():
            raise BadInput(f"{shown(mark)} is not one character, as a mark must be")
        letters.flat[cells] = BLANK if mark == NO_LETTER else ord(mark)
    return letters


class BoardMarks(Rule[Letters]):
    key = "marks"
    meaning = "A picture of the board; a marked cell of a piece lies on its own mark or on a dot."
    schema = LETTERS
    rank = 74
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        is_drawn = typed is not None and spec.is_square
        self._drawn = read_letters(typed, spec.typed_width) if is_drawn else None
        return None if self._drawn is None else self._drawn.shape

    def read(self, typed: Any, spec: Spec) -> Letters | None:
        if typed is None:
            return None
        if not spec.shown_marks:
            raise BadInput('no piece has marks; draw one as in {piece: "PN", marks: true}')
        letters = _off_squares(typed, spec) if self._drawn is None else self._drawn
        return check_fits(letters, spec.free)

    def written(self, spec: Spec) -> Any:
        if spec.is_square:
            return write_letters(self.value)
        codes = np.unique(self.value[self.value != BLANK])
        labels = np.where(self.value == BLANK, -1, np.searchsorted(codes, self.value))
        return write_by_name(labels, map(chr, codes.tolist()), spec.frame)

    def words(self, spec: Spec) -> list[str]:
        return ["marked board"]

    def allowed(self, board: Board) -> Bools:
        tiles = board.all_placements
        beneath = self.value.ravel()[tiles.cells]
        fits = (tiles.marks == BLANK) | (beneath == BLANK) | (tiles.marks == beneath)
        return np.asarray(fits.all(axis=1))

    def rows(self, model: Model) -> None:
        """The numbers of a set are not part of the placements, so they need rows."""
        marks = self.value.ravel()
        for code in np.unique(marks[marks != BLANK]).tolist() if model.spec.set else ():
            astray = sums.covered(model)
            if chr(code) in model.spec.shown_marks:
                astray = astray.plus(sums.showing(model, chr(code)), -1)
            model.add(astray.at(np.flatnonzero(marks == code)).between("marks", high=0))

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        marks = self.value.ravel()
        cells = np.flatnonzero((marks != BLANK) & board.free)
        rule = "A mark of a piece must lie on the same mark of the board, or on a cell with none."
        texts = tuple(map(chr, marks[cells].tolist()))
        return [Marks(cells, texts, given=True), Remark(rule, is_clue=False)]
