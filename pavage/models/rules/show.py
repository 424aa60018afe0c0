"""`show`: the `labels` that no tile may cover, such as a date."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.errors import BadInput, under
from pavage.models.rule import Rule
from pavage.models.rules.labels import NO_CELL, cut_out
from pavage.spec.schema import INTEGER, TEXT, any_of, list_of
from pavage.spec.values import choice, listed

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.overlays import Overlay
    from pavage.spec import Spec


class Show(Rule[tuple[str, ...]]):
    key = "show"
    meaning = "The labels whose cells stay uncovered."
    schema = any_of(TEXT, INTEGER, list_of(any_of(TEXT, INTEGER)))
    rank = 7
    even_handed = True

    def read(self, typed: Any, spec: Spec) -> tuple[str, ...]:
        if typed is None:
            return ()
        if "labels" not in spec.rules:
            raise BadInput("the cells have no labels; write rows of words under `labels`")
        words = np.array(spec.rules["labels"].value)
        known = {label: label for label in words.ravel().tolist() if label != NO_CELL}
        found = []
        is_phrase = isinstance(typed, str) and typed not in known
        for index, label in enumerate(
            typed.replace(",", " ").split() if is_phrase else listed(typed)
        ):
            with under(index):
                found.append(known.get(str(label)) or choice(label, known, "label"))
        cut_out(spec, np.isin(words, found))
        return tuple(found)

    def written(self, spec: Spec) -> Any:
        return list(self.value)

    def words(self, spec: Spec) -> list[str]:
        return [f"showing {' '.join(self.value)}"]

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        return []  # the `labels` show on their cells
