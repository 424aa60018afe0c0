"""What the page can do to a spec. Each edit is a message, which says the keys that it changes."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import product
from math import prod
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from pavage.editor.document import Keys, with_keys
from pavage.editor.hand import board_of, tile_at
from pavage.editor.pieces import drawn_entry, is_all_that_fit, pieces_in
from pavage.editor.reading import MOST_CELLS, Reading, reading_of
from pavage.editor.sketch import Sketch, keys_of, sketch_of
from pavage.errors import BadInput
from pavage.spec.frames import SquareFrame, read_lattice_cell
from pavage.spec.piece_entries import entry_keys
from pavage.spec.plane import Plane
from pavage.spec.values import listed, word

Grid = Literal["square", "cubic", "triangular", "hexagonal"]
Coordinates = Annotated[
    list[Annotated[int, Meta(ge=-(10**9), le=10**9)]], Meta(min_length=2, max_length=3)
]
Cells = Annotated[list[Coordinates], Meta(min_length=1, max_length=MOST_CELLS)]
Sides = Annotated[list[Annotated[int, Meta(ge=1)]], Meta(min_length=1, max_length=3)]
RuleKey = Literal[
    "topology", "cover", "fault_free", "tatami", "apart", "connected", "confined", "symmetry"
]

_FIRST_SHAPES = {
    "square": "6x6",
    "cubic": "3x3x3",
    "triangular": {"hexagon": [3, 3, 3]},
    "hexagonal": {"parallelogram": [6, 6]},
}
_ON_CELLS = ("holes", "labels", "show", "regions", "clues", "given")
_COUNT_RANGE = re.compile(r"(\d+) *(?:\+|(?:-|–|\.\.|to) *(\d+))")


class Edit(Struct, tag_field="kind", tag=str.lower):
    def changes(self, reading: Reading) -> Keys:
        raise NotImplementedError

    def applied(self, reading: Reading) -> str:
        return _text_with(reading, self.changes(reading))


def _text_with(reading: Reading, changes: Keys) -> str:
    if reading.keys is None:
        raise BadInput("mend the mistake in the text first, or undo it")
    if "shape" in changes and reading.implied_piece:
        changes = {"pieces": reading.piece_entries} | changes
    return with_keys(reading.text, reading.keys, changes)


class _OnTheBoard(Edit):
    """It changes a sketch. Only the keys that then say something else are written again."""

    def draw(self, sketch: Sketch, reading: Reading) -> None:
        raise NotImplementedError

    def clue_settings(self, reading: Reading) -> Keys:
        typed = reading.typed("clues") or {}
        return {word(key): typed[key] for key in typed if word(key) in ("mean", "per_tile")}

    def applied(self, reading: Reading) -> str:
        if not (before := sketch_of(reading)):
            raise BadInput("this board cannot be drawn on; change it in the text")
        self.draw(after := before.copy(), reading)
        after.tidy()
        if not after.cells:
            raise BadInput("a board needs at least one cell")
        old, new = keys_of(before), keys_of(after)
        changed = {key for key in new if new[key] != old[key]}
        if changed and not reading.typed("shape") and not after.labels:
            changed.add("shape")  # the picture that gave the size may be gone
        if "labels" in changed and reading.typed("shape"):
            changed.add("shape")  # both say the outline
        if changed & {"holes", "show"} or after.size != before.size:
            changed |= {"holes", "show"}  # a hole may be typed under either, or as in chess
        for is_explicit in (False, True):
            keys = keys_of(after, is_explicit)
            keys["clues"] = keys["clues"] and self.clue_settings(reading) | {
                "picture": keys["clues"]
            }
            text = _text_with(reading, {key: keys[key] for key in keys if key in changed})
            if sketch_of(outcome := reading_of(text, reading.source.name)) == after:
                return text
        if sketch_of(outcome):  # Pavage spells a clue in its own way, or `numbers` keeps a hole
            return text
        raise outcome.mistake or BadInput("this cannot be drawn here; change it in the text")


class Paint(_OnTheBoard):
    """For a tool that writes, `words` has one for each cell. An empty one rubs out."""

    tool: Literal["cell", "erase", "hole", "regions", "labels", "clues"]
    cells: Cells
    words: list[Annotated[str, Meta(max_length=40, pattern=r"^\S*$")]] = []
    mean: str = "area"  # of the first clues

    def clue_settings(self, reading: Reading) -> Keys:
        return {"mean": self.mean} | super().clue_settings(reading)

    def draw(self, sketch: Sketch, reading: Reading) -> None:
        if lattice := reading.lattice:
            cells = [read_lattice_cell(cell, lattice) for cell in self.cells]
        else:
            cells = list(map(SquareFrame(sketch.size or ()).read, self.cells))
        if self.tool == "cell":
            sketch.cells.update(cells)
            sketch.holes.difference_update(cells)
        elif self.tool == "erase":
            sketch.cells.difference_update(cells)
        elif self.tool == "hole":
            sketch.holes.update(cells)
        else:
            words = getattr(sketch, self.tool) | dict(zip(cells, self.words, strict=False))
            setattr(sketch, self.tool, {cell: each for cell, each in words.items() if each})


class Resize(_OnTheBoard):
    """Of squares or cubes. New rows, columns and layers are full."""

    sides: Sides

    def draw(self, sketch: Sketch, reading: Reading) -> None:
        if not sketch.size or len(self.sides) != len(sketch.size):
            raise BadInput("the board has changed; choose its size again")
        if prod(self.sides) > MOST_CELLS:
            raise BadInput(f"the page draws up to {MOST_CELLS:,} cells; type more in the text")
        old, new = (
            set(product(*(range(1, side + 1) for side in size)))
            for size in (sketch.size, self.sides)
        )
        sketch.size, sketch.cells = tuple(self.sides), new - (old - sketch.cells)


class Outline(Edit):
    """A named shape on a lattice."""

    name: Literal["parallelogram", "triangle", "hexagon"]
    sides: Sides

    def changes(self, reading: Reading) -> Keys:
        sides = self.sides if len(self.sides) > 1 else self.sides[0]
        return dict.fromkeys(_ON_CELLS) | {"shape": {self.name: sides}}


class Regrid(Edit):
    """A new board. The pieces stay if they are of the same lattice."""

    grid: Grid

    def changes(self, reading: Reading) -> Keys:
        name = None if self.grid in ("square", "cubic") else self.grid
        changes: Keys = {"grid": name, "shape": _FIRST_SHAPES[self.grid]}
        changes |= dict.fromkeys((*_ON_CELLS, "graph", "coronas"))
        is_same = name == (reading.lattice and reading.lattice.name)
        return changes if is_same else changes | dict.fromkeys(("pieces", "topology"))


class Rule(Edit):
    key: RuleKey
    value: str | None

    def changes(self, reading: Reading) -> Keys:
        return {self.key: self.value}


class ClueRule(Edit):
    key: Literal["mean", "per_tile"]
    value: str | None

    def changes(self, reading: Reading) -> Keys:
        typed = reading.typed("clues")
        kept = (
            {k: v for k, v in typed.items() if word(k) != self.key}
            if isinstance(typed, dict)
            else {}
        )
        settings = {self.key: self.value} if self.value else {}
        has_mean = self.key == "mean" or "mean" in map(word, kept)
        return {"clues": ({} if has_mean else {"mean": "area"}) | settings | kept}

    def applied(self, reading: Reading) -> str:
        outcome = reading_of(super().applied(reading), reading.source.name)
        if outcome.mistake and not outcome.drawn:  # the clues that are there cannot mean that
            raise outcome.mistake
        return outcome.text


def _settings(entry: Any) -> Keys:
    is_mapping = isinstance(entry, Mapping)
    return {word(key): value for key, value in entry.items()} if is_mapping else {"piece": entry}


def entry_at(reading: Reading, number: int) -> Any:
    if not 0 <= number < len(reading.piece_entries):
        raise BadInput("the pieces have changed; pick one again")
    return reading.piece_entries[number]


def _with_entry(reading: Reading, number: int, entry: Keys | None) -> Keys:
    entry_at(reading, number)
    entries = reading.piece_entries.copy()
    entries[number : number + 1] = [entry] if entry else []
    return {"pieces": entries or None}


def _one_copy(reading: Reading) -> Keys:
    """The setting for a new piece. Without a board, pieces have no counts."""
    is_plane = isinstance(reading.problem, Plane) or not reading.keys
    return {} if is_plane else {"count": 1}


class Take(Edit):
    """From the tray: one more of this piece or set."""

    name: str

    def changes(self, reading: Reading) -> Keys:
        if is_all_that_fit(self.name):  # these go with no other piece
            return {"pieces": self.name}
        entries = [entry for entry in reading.piece_entries if not is_all_that_fit(entry)]
        for number, keys in enumerate(map(_settings, entries)):
            if word(keys.get("piece")) == word(self.name):
                piece = pieces_in(keys, reading)[0]
                more = {"count": piece.low + 1} if piece.low == piece.high else {}
                return _with_entry(reading, number, keys | more)
        return {"pieces": [*entries, {"piece": self.name} | _one_copy(reading)]}


class Shape(Edit):
    """A piece that the user has drawn: a new one, or in place of the entry with this number."""

    cells: Cells
    number: int | None = None

    def changes(self, reading: Reading) -> Keys:
        lattice = reading.lattice
        length = lattice.cell_length if lattice else reading.dimensions
        if {len(cell) for cell in self.cells} != {length}:
            raise BadInput("the board has changed; draw the piece again")
        entry = drawn_entry(self.cells, lattice)
        pieces_in(entry, reading)  # it may be too large
        if self.number is None:
            return {"pieces": [*reading.piece_entries, entry | _one_copy(reading)]}
        settings = entry_keys(entry_at(reading, self.number), lattice)
        return _with_entry(
            reading, self.number, entry | {k: v for k, v in settings.items() if k != "piece"}
        )


class Adjust(Edit):
    """One setting of a piece. A count is `3`, `any`, `1-3` or `2+`."""

    number: int
    key: Literal["count", "rotate", "reflect"]
    value: str | bool

    def changes(self, reading: Reading) -> Keys:
        value: Any = self.value
        if ends := _COUNT_RANGE.fullmatch(str(value).strip()):
            value = {"min": ends[1]} | ({"max": ends[2]} if ends[2] else {})
        entry = _settings(entry_at(reading, self.number)) | {self.key: value}
        pieces_in(entry, reading)
        return _with_entry(reading, self.number, entry)


class Remove(Edit):
    number: int

    def changes(self, reading: Reading) -> Keys:
        return _with_entry(reading, self.number, None)


def _given(reading: Reading) -> list[Any]:
    """An entry for each tile. One line of names is spelt out."""
    typed = listed(reading.typed("given"))
    if reading.board and len(typed) != len(reading.board.spec.given):
        return [tile.written() for tile in reading.board.spec.given]
    return typed


class Lay(Edit):
    form: int
    cell: Coordinates

    def changes(self, reading: Reading) -> Keys:
        return {"given": [*_given(reading), tile_at(board_of(reading), self.form, self.cell)]}


class Lift(Edit):
    """The tile on this cell, or all of them."""

    cell: Coordinates | None = None

    def changes(self, reading: Reading) -> Keys:
        if self.cell is None:
            return {"given": None}
        tiles = zip(_given(reading), board_of(reading).spec.given, strict=True)
        return {"given": [typed for typed, tile in tiles if tuple(self.cell) not in tile] or None}


AnyEdit = (
    Paint
    | Resize
    | Outline
    | Regrid
    | Rule
    | ClueRule
    | Take
    | Shape
    | Adjust
    | Remove
    | Lay
    | Lift
)


def _misfit(reading: Reading) -> int | None:
    """The number of a given tile that is the text's mistake."""
    path = reading.mistake.path if reading.mistake else ()
    return path[1] if path[:1] == ("given",) and path[1:] and isinstance(path[1], int) else None


def edited(text: str, path: str, edit: Edit) -> str:
    """Tiles that the edit has left without their cells or their piece are lifted."""
    before = reading_of(text, path)
    after = reading_of(edit.applied(before), path)
    while before.board and (number := _misfit(after)) is not None:
        tiles = listed(after.typed("given"))
        del tiles[min(number, len(tiles) - 1)]
        after = reading_of(_text_with(after, {"given": tiles or None}), path)
    return after.text
