"""`given`: tiles that are already laid."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput
from pavage.models.clues import tile_remarks, tiles_in_brief
from pavage.models.overlays import Overlay
from pavage.models.rule import Rule
from pavage.spec.frames import Cell, written_cell
from pavage.spec.schema import TEXT, TILE, any_of, list_of
from pavage.spec.tiles import Tile, read_tiles

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.spec import Spec


class Given(Rule[tuple[Tile, ...]]):
    """It needs no rows: a given tile's cells must be covered, and nothing else may cover them."""

    key = "given"
    meaning = "Tiles already laid."
    schema = any_of(TEXT, list_of(TILE))
    rank = 60
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> tuple[Tile, ...]:
        tiles = read_tiles(typed, spec.frame)
        owners: dict[Cell, Tile] = {}
        for index, tile in enumerate(tiles):
            for cell in tile:
                if not spec.free.flat[spec.frame.index(cell)]:
                    raise BadInput(
                        f"the tile {tile} lies on the hole {written_cell(cell)}", (index,)
                    )
                if set(owners.setdefault(cell, tile)) != set(tile):
                    raise BadInput(f"the tiles {owners[cell]} and {tile} overlap", (index,))
        return tiles

    def written(self, spec: Spec) -> Any:
        return [tile.written() for tile in self.value]

    def words(self, spec: Spec) -> list[str]:
        return [f"{len(self.value)} given{tiles_in_brief(self.value)}"]

    def words_say_all(self, spec: Spec) -> bool:
        return bool(tiles_in_brief(self.value))

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        """Pictures draw each tile in just one way, so those that leave a choice are named."""
        found = zip(self.value, board.named_under(self.key)[1], strict=True)
        undecided = [tile for tile, ways in found if len(ways) != 1]
        return tile_remarks("Given, as any piece and in any way that fits", undecided)

    def check_on(self, board: Board) -> None:
        board.named_under(self.key)

    def allowed(self, board: Board) -> Bools:
        """A placement that touches a given tile must be that tile."""
        every = board.all_placements
        claims = np.zeros(board.cells + 1, np.int32)  # the last is for the padding -1
        met = np.zeros(len(every), np.int32)
        for tile, ways in zip(self.value, board.ways_of(self.key), strict=True):
            claims[list(map(board.cell, tile))] += 1
            met[ways] += 1
        return np.asarray(claims[every.cells].max(axis=1) == met)

    def must_cover(self, board: Board) -> Bools:
        cells = np.zeros(board.cells, bool)
        cells[[board.cell(cell) for tile in self.value for cell in tile]] = True
        return cells
