"""`labels`: a word on each cell of the board, such as the months and days of a calendar."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.errors import BadInput
from pavage.models.overlays import Marks, Overlay
from pavage.models.rule import Rule
from pavage.spec.letters import is_frame
from pavage.spec.schema import INTEGER, TEXT, any_of, list_of
from pavage.spec.shapes import Size, write_size
from pavage.spec.values import is_list, limited, listed

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.spec import Spec

NO_CELL = "."

Words = tuple[tuple[str, ...], ...]


def cut_out(spec: Spec, cells: Any) -> None:
    """Takes cells off the board, without listing them under `holes`."""
    spec.outline, spec.free = spec.outline & ~cells, spec.free & ~cells


def _listed_row(row: Any) -> tuple[str, ...]:
    words = row if is_list(row) else str(row).split()
    return tuple(NO_CELL if word is None else str(word) for word in words)


def _table(lines: list[str]) -> list[tuple[str, ...]] | None:
    """The rows, if they are those of a spreadsheet, where an empty entry is off the board."""
    rows = [[entry.strip() for entry in re.split(r"[,;|\t]", line)] for line in lines]
    if len({len(row) for row in rows}) != 1 or any(" " in entry for row in rows for entry in row):
        return None
    columns = filter(any, zip(*rows, strict=True))  # a border, or a doubled tab, is no column
    return [tuple(entry or NO_CELL for entry in row) for row in zip(*columns, strict=True)]


def _text_rows(lines: list[str]) -> list[tuple[str, ...]]:
    if table := _table(lines):
        return table
    rows = [tuple(line.split()) for line in lines]
    width = max(map(len, rows), default=0)
    if width > 1:
        longest = max(lines, key=lambda line: len(line.split())).expandtabs()
        first_word_ends = len(longest) - len(longest.lstrip()) + len(longest.split()[0])
        for number, (line, row) in enumerate(zip(lines, rows, strict=True), 1):
            if len(row) < width and line.expandtabs()[: first_word_ends + 1].isspace():
                raise BadInput(f"row {number} starts with a gap; write `.` for each missing cell")
    return rows


class Labels(Rule[Words]):
    key = "labels"
    meaning = "Rows of words, one for each cell; . is off the board."
    schema = any_of(TEXT, list_of(any_of(TEXT, list_of(any_of(TEXT, INTEGER)))))
    rank = 6  # before any rule looks at the free cells
    even_handed = True

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        lines = typed.splitlines() if isinstance(typed, str) else listed(typed)
        if any(map(is_list, lines)):
            rows = list(filter(None, map(_listed_row, lines)))
        else:
            rows = _text_rows([line for line in map(str, lines) if not is_frame(line)])
        width = max(map(len, rows), default=0)
        self.value = tuple(row + (NO_CELL,) * (width - len(row)) for row in rows)
        return limited((len(rows), width)) if rows else None

    def read(self, typed: Any, spec: Spec) -> Words:
        if self.value:
            words = np.array(self.value)
            if words.shape != spec.size:
                sizes = write_size(words.shape), write_size(spec.size)
                raise BadInput("these are {} but the board is {}".format(*sizes))
            cut_out(spec, words == NO_CELL)
        return self.value

    def written(self, spec: Spec) -> Any:
        return [list(row) for row in self.value]

    def words(self, spec: Spec) -> list[str]:
        return []

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        words = np.array(self.value).ravel()
        visible = words != NO_CELL
        if solution:
            visible &= solution.tiles.owner() < 0
        return [Marks(np.flatnonzero(visible), tuple(words[visible].tolist()), given=True)]
