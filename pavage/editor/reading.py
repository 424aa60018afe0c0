"""A spec's text, read as far as it can be, so that one mistake does not blank the drawing."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

from pavage.editor.document import Keys, keys_in
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.files import only_problem
from pavage.spec.keys import KEYS
from pavage.spec.lattices import LATTICES, Lattice
from pavage.spec.pieces import entries_in
from pavage.spec.plane import Plane
from pavage.spec.shapes import is_rep_tile
from pavage.spec.source import Source
from pavage.spec.sweep import Sweep
from pavage.spec.values import word
from pavage.spec.writing import spec_yaml

MOST_CELLS = 40_000  # of a board that the page draws

_SAY_THE_BOARD = ("grid", "shape", "holes", "labels", "regions", "clues", "marks", "numbers", "set")
_MAKE_THEIR_OWN_BOARD = ("graph", "coronas", "sweep")


def has_a_board(problem: Spec | Sweep | None) -> bool:
    return isinstance(problem, Spec) and not isinstance(problem, Family | Plane)


def plain_yaml(spec: Spec) -> str:
    """Without the checksum, which would let `generate` replace the user's file."""
    return spec_yaml(spec).rpartition("\n")[0] + "\n"


class Reading:
    """`path` is where the text is, or would be, saved. Files that it names are looked for there."""

    def __init__(self, text: str, path: str) -> None:
        self.text, self.source = text, Source(path, text)
        self.problem: Spec | Sweep | None = None
        self.board: Board | None = None  # if all is well, and it is not too large to draw
        self.mistake: BadInput | None = None
        try:
            self.problem = problem = only_problem(self.source)
            if isinstance(problem, Spec) and has_a_board(problem):
                if problem.free.size <= MOST_CELLS:
                    board = Board(problem)
                    board.check_named_tiles()
                    self.board = board
                problem.refuse_doubtful_stock()
        except BadInput as error:
            self.mistake = error

    @cached_property
    def keys(self) -> Keys | None:
        """As typed, or for an address as it would be typed. None if the text is not YAML."""
        typed = None
        with suppress(BadInput):
            typed = keys_in(self.text)
        is_in_another_form = typed is None or not typed.keys() <= set(KEYS)
        if is_in_another_form and isinstance(self.problem, Spec) and has_a_board(self.problem):
            return keys_in(plain_yaml(self.problem))
        return typed

    def typed(self, key: str) -> Any:
        return (self.keys or {}).get(key)

    @property
    def lattice(self) -> Lattice | None:
        return LATTICES.get(word(self.typed("grid")))

    @cached_property
    def drawn(self) -> Spec | None:
        """A spec with the board that the page is to show, and with no label cut out by `show`."""
        keys = self.keys or {}
        if not keys.keys().isdisjoint(_MAKE_THEIR_OWN_BOARD):
            return None
        if isinstance(self.problem, Spec) and "show" not in keys:
            return self.problem if has_a_board(self.problem) else None
        for names in (_SAY_THE_BOARD, (*_SAY_THE_BOARD, "pieces", "cover")):  # clues may need these
            with suppress(BadInput):
                spec = Spec(
                    {key: keys[key] for key in names if key in keys}, Source(self.source.name)
                )
                return spec if has_a_board(spec) else None
        return None

    @property
    def dimensions(self) -> int:
        if isinstance(self.problem, Family):
            return len(self.problem.sides)
        return len(self.drawn.size) if self.drawn else 2

    @property
    def implied_piece(self) -> Keys | None:
        """A shape that is a piece enlarged stands for that piece too, if no other is listed."""
        if self.typed("pieces") or not is_rep_tile(shape := self.typed("shape")):
            return None
        return {"piece": next((shape[key] for key in shape if word(key) == "piece"), None)}

    @property
    def piece_entries(self) -> list[Any]:
        if self.implied_piece:
            return [self.implied_piece]
        try:
            return entries_in(self.typed("pieces"))
        except BadInput:
            return [self.typed("pieces")]


# An edit reads its own outcome, and the view of that comes next.
reading_of = lru_cache(maxsize=4)(Reading)
