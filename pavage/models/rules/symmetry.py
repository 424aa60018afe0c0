"""`symmetry`: the tiling is its own image, names and marks included."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, components
from pavage.errors import BadInput, under
from pavage.geometry import Board
from pavage.geometry.box_motions import TURNS
from pavage.geometry.symmetry import Symmetry, motions_of
from pavage.models import sums
from pavage.models.rows import rows_of_table
from pavage.models.rule import Rule
from pavage.spec.schema import VERTEX, any_of, keys_of, list_of, one_of
from pavage.spec.values import choice, is_list, listed, mapping, shown, word

if TYPE_CHECKING:
    from pavage.models.model import Model
    from pavage.spec import Spec

_ON_LATTICES = ("sixth-turn", "third-turn", "mirror-30", "mirror-60", "mirror-120", "mirror-150")
_ENTRY = any_of(
    one_of(*TURNS, *_ON_LATTICES), keys_of({"cycles": list_of(list_of(VERTEX))}, "cycles")
)


class Orbits(NamedTuple):
    """Each cell and each of the board's placements, by the first of its orbit."""

    cells: Ints
    placements: Ints
    barred: Bools  # the placements whose orbit cannot be laid


class OwnImage(Rule[tuple[Any, ...]]):
    """The placements of an orbit are all laid, or none is.

    Each entry of the value is the name of a motion, or on a graph its cycles.
    """

    key = "symmetry"
    meaning = "The tiling is its own image under this motion, or under each in a list."
    schema = any_of(_ENTRY, list_of(_ENTRY))
    rank = 88
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> tuple[Any, ...]:
        if word(typed) in ("none", "false"):
            return ()
        names, motions = [], motions_of(Board(spec))
        for index, entry in enumerate(listed(typed)):
            with under(index):
                names.append(name := (_read_cycles if spec.graph else _read_name)(entry, spec))
                motions.named(name)
        return tuple(dict.fromkeys(names))

    def written(self, spec: Spec) -> Any:
        entries = [{"cycles": list(map(list, name))} if spec.graph else name for name in self.value]
        return entries[0] if len(entries) == 1 else entries

    def words(self, spec: Spec) -> list[str]:
        return ["a given symmetry" if spec.graph else f"{' and '.join(self.value)} symmetry"]

    def words_say_all(self, spec: Spec) -> bool:
        return not spec.graph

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


def _read_name(typed: Any, spec: Spec) -> str:
    names = list(TURNS)
    if spec.lattice:
        from pavage.geometry.lattice_motions import named_turns

        names = list(named_turns(spec.lattice))
    if isinstance(typed, Mapping):
        raise BadInput(f"`cycles` are for graphs; here, name one of: {', '.join(names)}")
    for name in {*TURNS, *_ON_LATTICES}.difference(names):
        if word(name) == word(typed):
            grid = spec.lattice or "the square grid"
            raise BadInput(f"{grid} has no {name} symmetry; it has {', '.join(names)}")
    return choice(typed, {name: name for name in names}, "symmetry")


def _read_cycles(typed: Any, spec: Spec) -> tuple[tuple[Any, ...], ...]:
    """Each vertex goes to the next in its cycle. Those in none stay where they are."""
    example = "{cycles: [[a, b, c], [d, e]]}"
    if not isinstance(typed, Mapping):
        raise BadInput(
            f"a graph has no symmetry {shown(typed)}; permute its vertices, as in {example}"
        )
    with under("cycles"):
        written: Any = mapping(typed, ("cycles",)).get("cycles")
        if not is_list(written) or not all(map(is_list, written)):
            raise BadInput(f"write each cycle as a list of vertices, as in {example}")
        cycles = tuple(tuple(map(spec.frame.read, cycle)) for cycle in written)
        for vertex, times in Counter(vertex for cycle in cycles for vertex in cycle).items():
            if times > 1:
                raise BadInput(f"the vertex {shown(vertex)} comes {times} times; list each once")
    return tuple(cycle for cycle in cycles if len(cycle) > 1)


def _find_orbits(board: Board, names: tuple[Any, ...]) -> Orbits:
    motions = [Symmetry(motions_of(board).named(name)) for name in names]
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
