"""`tatami`: no four tiles meet at a point."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import group_by, runs
from pavage.errors import BadInput
from pavage.models.rows import entries_of, rows_of_entries
from pavage.models.rule import Rule
from pavage.spec.schema import FLAG
from pavage.spec.values import flag

if TYPE_CHECKING:
    from pavage.models.model import Model
    from pavage.spec import Spec


class Tatami(Rule[bool]):
    key = "tatami"
    meaning = "No four tiles meet at a point."
    schema = FLAG
    rank = 40
    even_handed = True

    def read(self, typed: Any, spec: Spec) -> bool:
        if flag(typed) and len(spec.size) == 3:
            raise BadInput("this rule is for flat boards, not boxes")
        return flag(typed)

    def rows(self, model: Model) -> None:
        """Round each point, some tile covers two neighbouring cells, or some cell is empty."""
        cells, links = model.board.corners
        link, placement = entries_of(model.placements.links)
        starts, by_link = group_by(link, 2 * model.board.cells)
        which, at = runs(starts, links.ravel())
        rows, variables = which // links.shape[1], placement[by_link[at]]
        if model.empty is not None:
            empty, corner = entries_of(model.empty[cells])
            rows, variables = np.concatenate([rows, corner]), np.concatenate([variables, empty])
        rows, variables = np.divmod(np.unique(rows * (model.size + 1) + variables), model.size + 1)
        model.add(rows_of_entries("tatami", len(cells), rows, variables, low=1))
