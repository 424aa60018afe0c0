"""Pieces, as a spec lists them: each with a name, an outline and a count."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.letters import BLANK, write_letters
from pavage.spec.outlines import (
    EDGE,
    SQUARES,
    Form,
    Outline,
    Space,
    is_connected,
    marked_orientations,
    mask_of,
    normalised,
    orientations,
)
from pavage.spec.piece_entries import (
    check_is_list_of_pieces,
    entry_keys,
    is_drawn,
    read_entry,
)
from pavage.spec.piece_names import ALL_THAT_FIT, DRAWINGS, ONE_SIDED, drawn
from pavage.spec.shapes import maybe_size, write_picture
from pavage.spec.values import Bounds, bounds, flag, is_list, listed, word

if TYPE_CHECKING:
    from pavage.spec.lattices import Lattice

MAX_PIECE_CELLS = 2_500
MAX_BRICK_CELLS = 40_000  # of a rectangle or a brick, such as a slab of 200 by 200 centimetres
MAX_COPIES = 10**9
ANY = Bounds(0, None)
STOCKS: dict[str, int | str] = {"once": 1, "any": "any"}  # each as a piece's `count`

_PUZZLE_PIECES = 4  # so many drawn pieces seldom fill a board by chance


class SolidPiece(BadInput):
    """A solid piece where only flat ones can lie."""


class Piece(NamedTuple):
    name: str
    outline: Outline
    low: int  # how many copies must be used
    high: int | None  # and may be
    rotate: bool
    reflect: bool
    has_twin: bool = False  # whether only its name tells it from another piece
    marks: str = ""  # a character for each cell of the outline, or none at all
    space: Space = SQUARES

    @property
    def area(self) -> int:
        return len(self.outline)

    @property
    def orientations(self) -> tuple[Outline, ...]:
        return orientations(self.outline, self.rotate, self.reflect, self.space)

    @property
    def forms(self) -> tuple[Form, ...]:
        return marked_orientations(self.outline, self.marks, self.rotate, self.reflect, self.space)

    @property
    def lattice(self) -> Lattice | None:
        return _lattice(self.space)

    def _is_built_in(self) -> bool:
        if self.name not in DRAWINGS:
            return False
        return normalised(np.argwhere(drawn(self.name))[:, : len(self.outline[0])]) == self.outline

    def written(self) -> dict[str, Any]:
        entry: dict[str, Any] = {"piece": self.name}
        if self.lattice:
            entry = {"piece": {"cells": self.lattice.cells_of(self.outline)}, "name": self.name}
            entry |= {"marks": self.marks} if self.marks else {}
        elif self.marks:
            mask = mask_of(self.outline)
            letters = np.full(mask.shape, BLANK, np.int32)
            letters[mask] = list(map(ord, self.marks))
            entry = {"piece": write_letters(letters), "name": self.name, "marks": True}
        elif self.has_twin or not self._is_built_in():
            entry = {"piece": write_picture(mask_of(self.outline)), "name": self.name}
        count = Bounds(self.low, self.high)
        entry["count"] = (
            "any" if count == ANY else self.low if self.low == self.high else count.written()
        )
        return entry | {"rotate": self.rotate, "reflect": self.reflect}


def _lattice(space: Space) -> Lattice | None:
    return None if space in (SQUARES, EDGE) else cast("Lattice", space)


def _outline(mask: Bools, dimensions: int, space: Space = SQUARES) -> Outline:
    limit = MAX_BRICK_CELLS if space is SQUARES and mask.all() else MAX_PIECE_CELLS
    if mask.sum() > limit:
        raise BadInput(
            f"this piece is too large; the limit is {limit:,} cells, so use a larger unit"
        )
    cells = np.argwhere(np.atleast_3d(mask))
    if dimensions == 2 and np.ptp(cells[:, 2]):
        raise SolidPiece("this piece is solid but the board is flat; use a box, such as 3x3x3")
    if not is_connected(outline := space.outline(cells[:, :dimensions]), space):
        raise BadInput("this piece falls apart; join its cells edge to edge, or list the parts")
    if space is EDGE and len(outline) != 2:
        raise BadInput("the only piece on a graph is the domino, which is an edge")
    return EDGE.pairs()[0] if space is EDGE else outline


@cache
def plain_domino(dimensions: int) -> Piece:
    return Piece("domino", _outline(drawn("domino"), dimensions), 0, None, True, dimensions == 2)


def read_count(typed: Any) -> Bounds:
    count = ANY if word(typed) == "any" else bounds(typed)
    if max(count.low or 0, count.high or 0) > MAX_COPIES:
        raise BadInput(f"too large; the limit is {MAX_COPIES:,}")
    return count


def _entry(
    keys: dict[str, Any], dimensions: int, stock: str | None = None, space: Space = SQUARES
) -> list[Piece]:
    masks, marks, is_set, one_sided = read_entry(keys, _lattice(space), dimensions)
    if "name" in keys and len(masks) > 1:
        raise BadInput("a whole set cannot take one `name`", ("name",))
    if is_list(keys.get("name")) or isinstance(keys.get("name"), Mapping):
        raise BadInput("expected one name; give each name its own entry", ("name",))
    with under("count"):
        default = STOCKS[stock or ("once" if is_set else "any")]
        low, high = read_count(keys.get("count", default))
    with under("rotate"):
        rotate = flag(keys.get("rotate", True))
    with under("reflect"):
        reflect = flag(keys.get("reflect", dimensions == 2 and not one_sided))
        if reflect and one_sided:
            raise BadInput(f"one-sided pieces are not turned over; leave out this or `{ONE_SIDED}`")
    if space is EDGE and not (rotate and reflect):
        raise BadInput("an edge of a graph has no direction; leave out `rotate` and `reflect`")
    pieces = []
    for name, mask in masks:
        outline = _outline(mask, dimensions, space)
        if len(outline) == 2 and not marks and not _lattice(space):
            name = "domino"
        name = _own_name(keys) or name
        pieces.append(Piece(name, outline, low or 0, high, rotate, reflect, False, marks, space))
    return pieces


def _own_name(keys: dict[str, Any]) -> str:
    return "" if keys.get("name") is None else str(keys["name"])


def _merged(entries: list[tuple[Piece, bool]]) -> list[Piece]:
    """Copies are indistinguishable, so entries that can lie in just the same ways are one piece.

    The exception is an entry with a `name` of its own (the flag), which joins only its namesakes.
    """
    own_names = {(piece.forms, piece.name) for piece, is_named in entries if is_named}
    merged: dict[tuple[tuple[Form, ...], str], Piece] = {}
    for piece, _ in entries:
        key = (piece.forms, piece.name)
        if key not in own_names:
            key = (piece.forms, "")
        if same := merged.get(key):
            high = None if same.high is None or piece.high is None else same.high + piece.high
            piece = same._replace(low=same.low + piece.low, high=high)
        merged[key] = piece
    return list(merged.values())


def _told_apart(pieces: list[Piece]) -> tuple[Piece, ...]:
    """The pieces, each with a name that no other has."""
    alike = Counter(piece.forms for piece in pieces)
    named: dict[str, Piece] = {}
    for number, piece in enumerate(pieces, 1):
        name = piece.name or f"piece-{number}"
        while name in named:
            name += f"-{number}"
        named[name] = piece._replace(name=name, has_twin=alike[piece.forms] > 1)
    return tuple(named.values())


def entries_in(value: Any) -> list[Any]:
    return [value] if maybe_size(value) else listed(value)


def read_pieces(
    value: Any, dimensions: int, stock: str | None = None, space: Space = SQUARES
) -> tuple[Piece, ...]:
    if value is None and stock is None and space is SQUARES:
        return (plain_domino(dimensions),)
    if value is None:
        value = next(iter(lattice.pieces)) if (lattice := _lattice(space)) else "domino"
    check_is_list_of_pieces(listed(value), _lattice(space))
    entries = []
    for index, entry in enumerate(entries_in(value)):
        with under(index):
            keys = entry_keys(entry, _lattice(space))
            pieces = _entry(keys, dimensions, stock, space)
            entries += [(piece, bool(_own_name(keys))) for piece in pieces]
    if not entries:
        raise BadInput("the list is empty; name a piece, or leave the key out for dominoes")
    return _told_apart(_merged(entries))


class Supply(NamedTuple):
    """`pieces` and `stock` as typed, which still show the counts that were left open."""

    pieces: Any = None
    stock: str | None = None

    @property
    def all_that_fit(self) -> Any:
        """The one entry, if it asks for all the rectangles or squares."""
        if len(entries := listed(self.pieces)) != 1:
            return None
        keys = entries[0] if isinstance(entries[0], Mapping) else {"piece": entries[0]}
        keys = {word(key): value for key, value in keys.items()}
        is_name = isinstance(keys.get("piece"), str) and "marks" not in keys
        return entries[0] if is_name and word(keys["piece"]) in ALL_THAT_FIT else None

    def _uncounted(self, lattice: Lattice | None = None) -> list[dict[str, Any]]:
        typed = [] if self.stock or self.all_that_fit else entries_in(self.pieces)
        entries = (entry_keys(entry, lattice) for entry in typed)
        return [keys for keys in entries if "count" not in keys]

    def uncounted_set(self, dimensions: int) -> str | None:
        """A named set that has one of each piece only by default."""
        sets = (keys for keys in self._uncounted() if read_entry(keys, None, dimensions).is_set)
        return next((keys.get("piece") or "polyforms" for keys in sets), None)

    def just_fills(self, areas: set[int], pieces: tuple[Piece, ...]) -> bool:
        """Whether one of each piece without a count makes up one of these areas, as in a puzzle."""
        if len(uncounted := self._uncounted(pieces[0].lattice)) < _PUZZLE_PIECES:
            return False
        drawings, named = list[int](), list[int]()
        for keys in uncounted:
            first, *others = _entry(keys, len(pieces[0].outline[0]), space=pieces[0].space)
            if not others and not first.low:  # a set has its counts
                (drawings if first.marks or is_drawn(keys, first.lattice) else named).append(
                    first.area
                )
        needed = sum(piece.low * piece.area for piece in pieces)
        allowed = sum((piece.high or piece.low) * piece.area for piece in pieces)
        totals = {
            sum(drawings) + more + counted
            for more in (0, sum(named))
            for counted in (needed, allowed)
        }
        return len(drawings) >= _PUZZLE_PIECES and not totals.isdisjoint(areas)
