"""Pieces, as a spec lists them: each with a name, an outline and a count."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.letters import BLANK, read_letters, write_letters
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
from pavage.spec.pictures import PICTURE_KEYS
from pavage.spec.piece_names import DRAWINGS, NAMES, ONE_SIDED, Named, drawn, members, read_name
from pavage.spec.shapes import maybe_size, number_rows, read_drawing, write_picture, write_size
from pavage.spec.values import Bounds, bounds, flag, is_list, listed, mapping, shown, word

if TYPE_CHECKING:
    from pavage.spec.lattices import Lattice

MAX_PIECE_CELLS = 2_500
MAX_COPIES = 10**9
ANY = Bounds(0, None)
STOCKS: dict[str, int | str] = {"once": 1, "any": "any"}  # each as a piece's `count`

_PUZZLE_PIECES = 4  # so many drawn pieces seldom fill a board by chance
_SETTINGS = ("count", "rotate", "reflect", "name", "marks")
_DRAWING_KEYS = ("cells", *PICTURE_KEYS)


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
    if mask.sum() > MAX_PIECE_CELLS:
        raise BadInput(f"this piece is too large; the limit is {MAX_PIECE_CELLS:,} cells")
    cells = np.argwhere(np.atleast_3d(mask))
    if dimensions == 2 and np.ptp(cells[:, 2]):
        raise BadInput("this piece is solid but the board is flat; use a box, such as 3x3x3")
    if not is_connected(outline := space.outline(cells[:, :dimensions]), space):
        raise BadInput("this piece falls apart; join its cells edge to edge, or list the parts")
    if space is EDGE and len(outline) != 2:
        raise BadInput("the only piece on a graph is the domino, which is an edge")
    return EDGE.pairs()[0] if space is EDGE else outline


@cache
def plain_domino(dimensions: int) -> Piece:
    return Piece("domino", _outline(drawn("domino"), dimensions), 0, None, True, dimensions == 2)


def _is_name(value: Any) -> bool:
    """One line with two different letters, which no picture has."""
    if not isinstance(value, str) or "\n" in value.strip():
        return False
    return len(set(re.findall("[a-z]", value.lower()))) > 1 and not maybe_size(value)


def _is_whole_piece(value: Any) -> bool:
    """Whether this cannot be one row of a picture."""
    if isinstance(value, str):
        return _is_name(value) or "\n" in value.strip() or bool(maybe_size(value))
    return isinstance(value, Mapping)


def _lists_pieces(value: Any) -> bool:
    """Whether this is a list of pieces, or of their letters, and not the rows of a picture."""
    if not is_list(value):
        return False
    are_letters = all(re.fullmatch("[A-Za-z]", str(entry)) for entry in value)
    different = len({str(entry).lower() for entry in value})
    return any(map(_is_whole_piece, value)) or (are_letters and different > 1)


def _masks(value: Any) -> list[Named]:
    """What an entry stands for, by name ("" for a drawing)."""
    if re.fullmatch(r"\w|\d*[2-9]\d*", typed := str(value).strip()):
        names = [f"`{name}`" for name in DRAWINGS if name.startswith(f"{typed.upper()}-")]
        raise BadInput(
            f"`{typed}` is not a piece; write {' or '.join(names or ['`monomino`', '`1x3`'])}"
        )
    if size := maybe_size(value):
        return [(write_size(size), np.ones(size, bool))]
    if _is_name(value):
        return members(read_name(value))
    if _lists_pieces(value):
        raise BadInput(
            "`piece` takes one piece or set, not a list of them; give each its own entry, as in "
            "`pieces: [{piece: domino, count: 2}, {piece: L-tromino, count: 2}]`"
        )
    return [("", read_drawing(value, "piece"))]


def _marked(value: Any, is_saved: bool) -> tuple[list[Named], str]:
    """A drawing whose characters are marks, and those. One of a single row is its own name."""
    if isinstance(value, str) and (maybe_size(value) or word(value) in map(word, NAMES)):
        raise BadInput(f'`{value}` has no marks; draw them, as in {{piece: "PN", marks: true}}')
    letters = read_letters(value, is_saved=is_saved)
    if not (marks := "".join(map(chr, letters[letters > BLANK].tolist()))):
        raise BadInput("the picture has no cells; only `.` and space are blank")
    return [(marks if len(letters) == 1 else "", letters > BLANK)], marks


def _entry_keys(value: Any) -> dict[str, Any]:
    """An entry as `piece` and its settings. The keys of a drawing may stand for `piece`."""
    if not isinstance(value, Mapping):
        return {"piece": value}
    if "piece" in map(word, value):
        return mapping(value, ("piece", *_SETTINGS))
    keys = mapping(value, ("piece", *_SETTINGS, *_DRAWING_KEYS))
    drawing = {key: keys.pop(key) for key in _DRAWING_KEYS if key in keys}
    return keys | {"piece": drawing or None}


def _count(typed: Any) -> Bounds:
    count = ANY if word(typed) == "any" else bounds(typed)
    if max(count.low or 0, count.high or 0) > MAX_COPIES:
        raise BadInput(f"too large; the limit is {MAX_COPIES:,}")
    return count


def _meant(keys: dict[str, Any], space: Space) -> tuple[list[Named], str]:
    """The pieces that an entry stands for, and their marks."""
    if lattice := _lattice(space):
        from pavage.spec.lattice_pieces import read_lattice_piece

        return read_lattice_piece(keys["piece"], keys.get("marks"), lattice)
    with under("marks"):
        is_marked = flag(keys.get("marks", False))
    is_saved = keys.keys() >= set(_SETTINGS)  # results spell out every setting
    return _marked(keys["piece"], is_saved) if is_marked else (_masks(keys["piece"]), "")


def _entry(
    keys: dict[str, Any], dimensions: int, stock: str | None = None, space: Space = SQUARES
) -> list[Piece]:
    if keys.get("piece") is None:
        raise BadInput("say which piece, as in {piece: L-tromino, count: 3}")
    masks, marks = _meant(keys, space)
    if "name" in keys and len(masks) > 1:
        raise BadInput("a whole set cannot take one `name`", ("name",))
    if is_list(keys.get("name")) or isinstance(keys.get("name"), Mapping):
        raise BadInput("expected one name; give each name its own entry", ("name",))
    with under("count"):
        default = STOCKS[stock or ("once" if len(masks) > 1 else "any")]
        low, high = _count(keys.get("count", default))
    with under("rotate"):
        rotate = flag(keys.get("rotate", True))
    with under("reflect"):
        one_sided = len(masks) > 1 and word(keys["piece"]).startswith(word(ONE_SIDED))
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


def _check_is_list_of_pieces(entries: list[Any]) -> None:
    """Refuses a list that may as well be the cells, or the rows, of one piece."""
    if rows := number_rows(entries):
        points = tuple(map(tuple, rows))
        sizes = all(len(row) in (2, 3) and min(row) > 0 for row in rows)
        one_piece = len(rows) > 1 and len(set(map(len, rows))) == 1 and is_connected(points)
        if one_piece or not sizes or max(map(max, rows)) == 1:
            raise BadInput(
                f"{shown(rows)} may be cells, a 0/1 matrix or sizes; write {{cells: [...]}} or "
                "{picture: [...]} for one piece, or a list such as [1x2, 1x3] for rectangles"
            )
    lines = [str(entry) for entry in entries if isinstance(entry, str | int)]
    drawn_rows = all(re.fullmatch(r"[#xXoO*. _-]+|[01]{2,}", line) for line in lines)
    # Nobody lists a bar twice, or draws blanks beside it.
    unlike_bars = len(set(lines)) < len(lines) or re.search(r"[. _0-]", "".join(lines))
    if len(lines) == len(entries) > 1 and drawn_rows and unlike_bars:
        raise BadInput(
            f"{shown(lines)} may be several pieces or the rows of one; write "
            "{picture: [...]} for one piece, or a list such as [1x2, 1x3] for several"
        )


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


def _entries(value: Any) -> list[Any]:
    return [value] if maybe_size(value) else listed(value)


def read_pieces(
    value: Any, dimensions: int, stock: str | None = None, space: Space = SQUARES
) -> tuple[Piece, ...]:
    if value is None and stock is None and space is SQUARES:
        return (plain_domino(dimensions),)
    if value is None:
        value = next(iter(lattice.pieces)) if (lattice := _lattice(space)) else "domino"
    _check_is_list_of_pieces(listed(value))
    entries = []
    for index, entry in enumerate(_entries(value)):
        with under(index):
            keys = _entry_keys(entry)
            pieces = _entry(keys, dimensions, stock, space)
            entries += [(piece, bool(_own_name(keys))) for piece in pieces]
    if not entries:
        raise BadInput("the list is empty; name a piece, or leave the key out for dominoes")
    return _told_apart(_merged(entries))


class Supply(NamedTuple):
    """`pieces` and `stock` as typed, which still show the counts that were left open."""

    pieces: Any = None
    stock: str | None = None

    def _uncounted(self) -> list[dict[str, Any]]:
        entries = [] if self.stock else map(_entry_keys, _entries(self.pieces))
        return [keys for keys in entries if "count" not in keys]

    def uncounted_set(self, dimensions: int) -> str | None:
        """A named set that has one of each piece only by default."""
        sets = (keys["piece"] for keys in self._uncounted() if len(_entry(keys, dimensions)) > 1)
        return next(sets, None)

    def just_fills(self, areas: set[int], pieces: tuple[Piece, ...]) -> bool:
        """Whether one of each piece without a count makes up one of these areas, as in a puzzle."""
        if len(uncounted := self._uncounted()) < _PUZZLE_PIECES:
            return False
        drawings, named = list[int](), list[int]()
        for keys in uncounted:
            first, *others = _entry(keys, len(pieces[0].outline[0]), space=pieces[0].space)
            is_drawn = first.marks or not (maybe_size(keys["piece"]) or _is_name(keys["piece"]))
            if not others:  # a set has its counts
                (drawings if is_drawn else named).append(first.area)
        needed = sum(piece.low * piece.area for piece in pieces)
        allowed = sum((piece.high or piece.low) * piece.area for piece in pieces)
        totals = {
            sum(drawings) + more + counted
            for more in (0, sum(named))
            for counted in (needed, allowed)
        }
        return len(drawings) >= _PUZZLE_PIECES and not totals.isdisjoint(areas)
