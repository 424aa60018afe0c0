"""The words of the key `clues`, as clues to thin out."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, Unsupported
from pavage.geometry import Solution
from pavage.models.model import Model
from pavage.models.rows import Rows, Sum
from pavage.models.sums import covered
from pavage.questions.generate.clues import Kind, refuse_goals
from pavage.spec import Spec
from pavage.spec.clues import NO_TILE, UNKNOWN, CellClues, true_clues
from pavage.spec.regions import write_names


class CellClue(NamedTuple):
    cell: int
    word: str


def clues_of(spec: Spec) -> CellClues:
    if spec.clues is None:
        cause = (
            "--clues cells needs to know what they mean; add a key such as `clues: {mean: area}`"
        )
        raise BadInput(cause, where=spec.source.name)
    return spec.clues


def with_clues(spec: Spec, clues: Iterable[CellClue]) -> Spec:
    """In place of those that it has."""
    labels, words = np.full(spec.size, -1, np.int32), dict[str, int]()
    for cell, word in clues:
        labels.flat[cell] = words.setdefault(word, len(words))
    return spec.replace(clues=spec["clues"] | {"picture": write_names(labels, tuple(words), spec)})


class CellWords(Kind):
    noun = "clues"

    def __init__(self, spec: Spec) -> None:
        clues = clues_of(spec)
        refuse_goals(spec, self.noun)
        if spec.cover == "maximal":
            cause = "clues would change what `cover: maximal` means; use --clues given"
            raise Unsupported(cause, where=spec.source.name)
        self.spec, self.mean, self.bare = spec, clues.mean, spec.replace(clues=None)
        labels = enumerate(np.where(spec.free, clues.labels, -1).ravel().tolist())
        self.own = [CellClue(cell, clues.words[label]) for cell, label in labels if label >= 0]

    def prepare(self, model: Model) -> None:
        super().prepare(model)
        forms = model.board.forms
        self._words = np.full(forms.has_cell.shape, "", object)  # by form and cell, the true clue
        for form, outline in enumerate(forms.outlines):
            name, extent = self.bare.pieces[forms.piece[form]].name, forms.extent[form].tolist()
            self._words[form, : len(outline)] = true_clues(self.mean, name, tuple(extent), outline)

    def true_of(self, solution: Solution, values: Bools) -> list[Hashable]:
        return list(map(CellClue._make, solution.tiles.true_clues(self.mean).items()))

    def rows(self, clue: CellClue) -> Rows:
        is_covered = covered(self.model).at(np.array([clue.cell])).total()
        if clue.word == NO_TILE.get(self.mean):
            return is_covered.between("clue", high=0)
        if clue.word == UNKNOWN or self.mean == "cover":
            return is_covered.between("clue", low=1)
        tiles = self.model.placements
        tile, place = np.nonzero(tiles.cells == clue.cell)
        is_true = self._words[tiles.form[tile], place] == clue.word
        return Sum.of(tile[is_true]).between("clue", low=1)

    def puzzle(self, clues: list[CellClue]) -> Spec:
        return with_clues(self.spec, clues)
