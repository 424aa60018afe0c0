"""Forms: each orientation of each piece."""

from __future__ import annotations

from functools import cached_property, lru_cache

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.spec.letters import BLANK
from pavage.spec.outlines import Outline
from pavage.spec.pieces import Piece


def _padded(rows: list[list[tuple[int, ...]]], width: int) -> tuple[Ints, Bools]:
    table = np.zeros((len(rows), max(map(len, rows)), width), np.int32)
    real = np.zeros(table.shape[:2], bool)
    for index, row in enumerate(rows):
        table[index, : len(row)] = np.reshape(row, (len(row), width))
        real[index, : len(row)] = True
    return table, real


class Forms:
    """Tables with a row for each form, padded to the largest. For dominoes, form 0 lies flat."""

    def __init__(self, pieces: tuple[Piece, ...]) -> None:
        dimensions = len(pieces[0].outline[0])
        self.outlines: list[Outline] = [outline for piece in pieces for outline, _ in piece.forms]
        self.mark_texts = [marks for piece in pieces for _, marks in piece.forms]
        self.piece = np.array([i for i, piece in enumerate(pieces) for _ in piece.forms])
        self.offsets, self.has_cell = _padded([list(form) for form in self.outlines], dimensions)
        self.area: Ints = self.has_cell.sum(axis=1)
        self.marks = np.full(self.has_cell.shape, BLANK, np.int32)  # as code points
        for form, marks in enumerate(self.mark_texts):
            self.marks[form, : len(marks)] = list(map(ord, marks))
        self.marked = any(self.mark_texts)
        self.extent: Ints = self.offsets.max(axis=1) + 1
        self.reach = max(int(self.extent.max()) - 1, 1)
        self.even_cells = bool(self.has_cell.all())

    @cached_property
    def _links(self) -> tuple[Ints, Bools]:
        """Only squares have links, and few rules read them."""
        return _padded(list(map(_links, self.outlines)), self.offsets.shape[2] + 1)

    @property
    def link_axis(self) -> Ints:
        return self._links[0][..., 0]

    @property
    def link_offsets(self) -> Ints:
        return self._links[0][..., 1:]

    @property
    def has_link(self) -> Bools:
        return self._links[1]

    @cached_property
    def even_links(self) -> bool:
        return bool(self.has_link.all())

    def __len__(self) -> int:
        return len(self.outlines)


def _links(outline: Outline) -> list[tuple[int, ...]]:
    """(axis, *cell) for each pair of neighbours inside a form."""
    cells = set(outline)
    return [
        (axis, *cell)
        for cell in outline
        for axis in range(len(cell))
        if (*cell[:axis], cell[axis] + 1, *cell[axis + 1 :]) in cells
    ]


forms_of = lru_cache(maxsize=32)(Forms)
