"""`forbid`: tiles that may not be used."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools
from pavage.models.clues import tile_remarks, tiles_in_brief
from pavage.models.overlays import Overlay
from pavage.models.rule import Rule
from pavage.spec.schema import TEXT, TILE, any_of, list_of
from pavage.spec.tiles import Tile, read_tiles

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.spec import Spec


class Forbid(Rule[tuple[Tile, ...]]):
    key = "forbid"
    meaning = "Tiles that may not be used."
    schema = any_of(TEXT, list_of(TILE))
    rank = 65
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> tuple[Tile, ...]:
        return read_tiles(typed, spec.frame)

    def written(self, spec: Spec) -> Any:
        return [tile.written() for tile in self.value]

    def words(self, spec: Spec) -> list[str]:
        return [f"{len(self.value)} forbidden{tiles_in_brief(self.value)}"]

    def words_say_all(self, spec: Spec) -> bool:
        return bool(tiles_in_brief(self.value))

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        """A cross bars every tile from one cell or two. It cannot show any other ban exactly."""
        others = [tile for tile in self.value if len(tile) > 2 or tile.wraps is not None]
        return tile_remarks("Forbidden", others)

    def check_on(self, board: Board) -> None:
        board.named_under(self.key)

    def allowed(self, board: Board) -> Bools:
        allowed = np.ones(len(board.all_placements), bool)
        for ways in board.ways_of(self.key):
            allowed[ways] = False
        return allowed
