"""`symmetry`: the tiling is its own image, names and marks included."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, components
from pavage.errors import BadInput, under
from pavage.geometry import Board
from pavage.geometry.motions import TURNS, Box
from pavage.geometry.symmetry import Symmetry
from pavage.models import sums
from pavage.models.rows import rows_of_table
from pavage.models.rule import Rule
from pavage.spec.schema import any_of, list_of, one_of
from pavage.spec.values import choice, listed, word

if TYPE_CHECKING:
    from pavage.models.model import Model
    from pavage.spec import Spec

_NAMES = {name: name for name in TURNS}


class Orbits(NamedTuple):
    """Each cell and each of the board's placements, by the first of its orbit."""

    cells: Ints
    placements: Ints
    barred: Bools  # the placements whose orbit cannot be laid


class OwnImage(Rule[tuple[str, ...]]):
    """The placements of an orbit are all laid, or none is."""

    key = "symmetry"
    meaning = "The tiling is its own image under this motion, or under each in a list."
    schema = any_of(one_of(*TURNS), list_of(one_of(*TURNS)))
    rank = 88

    def read(self, typed: Any, spec: Spec) -> tuple[str, ...]:
        if word(typed) in ("none", "false"):
            return ()
        names, board = [], Board(spec)
        for index, entry in enumerate(listed(typed)):
            with under(index):
                names.append(name := choice(entry, _NAMES, "symmetry"))
                _check_board_has(board, name)
        return tuple(dict.fromkeys(names))

    def written(self, spec: Spec) -> Any:
        return self.value[0] if len(self.value) == 1 else list(self.value)

    def words(self, spec: Spec) -> list[str]:
        return [f"{' and '.join(self.value)} symmetry"]

    def words_say_all(self, spec: Spec) -> bool:
        return True

    def _orbits(self, board: Board) -> Orbits:
        return board.remembered("orbits", lambda: _find_orbits(board, self.value))

    def rows(self, model: Model) -> None:
        orbits = self._orbits(model.board)
        variable = np.argsort(model.placements.keys)  # of each of the board's placements
        model.add(rows_of_table("no-image", variable[orbits.barred][None], high=0))
        if model.direct:
            model.ties.append((orbits.cells, orbits.placements))
        else:
            follows = (orbits.placements != np.arange(len(variable))) & ~orbits.barred
            pairs = np.column_stack([variable, variable[orbits.placements]])[follows]
            model.add(rows_of_table("symmetry", pairs, (1, -1), 0, 0))
        shown = [sums.showing(model, mark) for mark in model.spec.shown_marks if model.spec.set]
        for by_cell in [sums.empty(model), *shown]:
            model.add(by_cell.plus(by_cell.at(orbits.cells), -1).between("symmetry", 0, 0))

    def kept_by(self, symmetry: Symmetry) -> bool:
        """It must take orbits to orbits."""
        if not symmetry.keeps_placements:
            return False
        cells, placements, barred = self._orbits(symmetry.board)
        images = cells[symmetry.cells], placements[symmetry.placements]
        return (
            np.array_equal(barred, barred[symmetry.placements])
            and np.array_equal(images[0], images[0][cells])
            and np.array_equal(images[1][~barred], images[1][placements][~barred])
        )


def _check_board_has(board: Board, name: str) -> None:
    if (motion := Box(board).named(name)) is None:
        needs = "a square board, with its rows glued as its columns are"
        raise BadInput(f"this board has no {name} symmetry; that takes {needs}")
    if (stray := motion.stray()) is not None:
        cell, hole = board.coordinates(np.append(stray, motion.image(np.array([stray])))).tolist()
        raise BadInput(f"this board has no {name} symmetry: it takes {cell} to the hole {hole}")


def _find_orbits(board: Board, names: tuple[str, ...]) -> Orbits:
    motions = [Symmetry(motion) for name in names if (motion := Box(board).named(name))]
    tiles = board.placements
    each_cell, each_tile = np.arange(board.cells), np.arange(len(tiles))
    moved_cells = np.concatenate([motion.cells for motion in motions])
    cells = components(board.cells, np.tile(each_cell, len(motions)), moved_cells)
    sources, images = (
        np.tile(each_tile, len(motions)),
        np.concatenate([m.namesakes for m in motions]),
    )
    orbit = components(len(tiles), sources[images >= 0], images[images >= 0])
    # An orbit is barred if one of its tiles has no image, or two of them overlap.
    barred = np.zeros(len(tiles), bool)
    barred[orbit[sources[images < 0]]] = True
    tile, place = np.nonzero(tiles.cells >= 0)
    claims = np.sort(orbit[tile].astype(np.int64) * board.cells + tiles.cells[tile, place])
    barred[claims[1:][claims[1:] == claims[:-1]] // board.cells] = True
    return Orbits(cells, orbit, barred[orbit])
