"""`confined`: each tile lies within one region."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput
from pavage.models.rule import Rule
from pavage.spec.schema import FLAG
from pavage.spec.values import flag

if TYPE_CHECKING:
    from pavage.geometry import Board
    from pavage.spec import Spec


class Confined(Rule[bool]):
    key = "confined"
    meaning = "Each tile lies within one region."
    schema = FLAG
    rank = 72
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> None:
        spec.typed_confined = flag(typed)

    def read(self, typed: Any, spec: Spec) -> bool:
        if flag(typed) and spec.regions is None:
            raise BadInput("there are no regions; draw them under `regions`")
        return flag(typed)

    def words(self, spec: Spec) -> list[str]:
        return ["tiles within regions"]

    def allowed(self, board: Board) -> Bools:
        assert board.spec.regions
        cells = board.all_placements.cells
        region = board.spec.regions.labels.ravel()[cells]
        alike = (region == region[:, :1]) | (cells < 0)
        return np.asarray(alike.all(axis=1) & (region[:, 0] >= 0))
