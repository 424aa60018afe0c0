"""What one entry of `pieces` stands for: a name, a set, a size or a drawing."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.errors import BadInput, under
from pavage.spec.letters import BLANK, read_letters
from pavage.spec.outlines import is_connected
from pavage.spec.pictures import PICTURE_KEYS, has_rows_in_a_line
from pavage.spec.piece_names import (
    DRAWINGS,
    Meant,
    catalogue_of,
    catalogues_of,
    known_names,
    read_name,
)
from pavage.spec.shapes import maybe_size, number_rows, read_drawing, write_size
from pavage.spec.values import flag, integer, is_list, mapping, shown, word

if TYPE_CHECKING:
    from pavage.spec.lattices import Lattice

_SETTINGS = ("count", "rotate", "reflect", "name", "marks")
_SET_KEYS = ("polyforms", "hole_free", "one_sided")
_DRAWING_KEYS = ("cells", *PICTURE_KEYS)


def _is_several_rows(text: str) -> bool:
    return "\n" in text.strip() or has_rows_in_a_line(text)


def _is_name(value: Any, lattice: Lattice | None = None) -> bool:
    """One line with two different letters, which no picture has, unless they draw triangles."""
    if not isinstance(value, str) or "\n" in value.strip():
        return False
    letters = set(re.findall("[a-z]", value.lower()))
    signs = set("".join(lattice.signs.values()).lower() if lattice else "")
    return len(letters) > 1 and not letters <= signs and not maybe_size(value)


def _is_known(value: Any, lattice: Lattice | None) -> bool:
    return isinstance(value, str) and word(value) in map(word, known_names(catalogues_of(lattice)))


def _lists_pieces(value: Any, lattice: Lattice | None) -> bool:
    """Whether this is a list of pieces, or of their letters, and not the rows of a picture."""

    def is_whole_piece(entry: Any) -> bool:
        if isinstance(entry, str):
            return _is_name(entry, lattice) or _is_several_rows(entry) or bool(maybe_size(entry))
        return isinstance(entry, Mapping)

    if not is_list(value):
        return False
    are_letters = all(re.fullmatch("[A-Za-z]", str(entry)) for entry in value)
    different = len({str(entry).lower() for entry in value})
    return any(map(is_whole_piece, value)) or (are_letters and different > 1)


def _unmarked(value: Any) -> Meant:
    """A size or a drawing, of squares."""
    if re.fullmatch(r"\w|\d*[2-9]\d*", typed := str(value).strip()):
        names = [f"`{name}`" for name in DRAWINGS if name.startswith(f"{typed.upper()}-")]
        raise BadInput(
            f"`{typed}` is not a piece; write {' or '.join(names or ['`monomino`', '`1x3`'])}"
        )
    if size := maybe_size(value):
        return Meant([(write_size(size), np.ones(size, bool))])
    return Meant([("", read_drawing(value, "piece"))])


def _marked(value: Any, is_saved: bool) -> Meant:
    """A drawing of squares whose characters are marks. One of a single row is its own name."""
    letters = read_letters(value, is_saved=is_saved)
    if not (marks := "".join(map(chr, letters[letters > BLANK].tolist()))):
        raise BadInput("the picture has no cells; only `.` and space are blank")
    return Meant([(marks if len(letters) == 1 else "", letters > BLANK)], marks)


def entry_keys(value: Any, lattice: Lattice | None = None) -> dict[str, Any]:
    """An entry as `piece` or `polyforms`, and settings. A drawing's keys may stand for `piece`."""
    if not isinstance(value, Mapping):
        return {"piece": value}
    if "piece" in map(word, value):
        keys = mapping(value, ("piece", *_SETTINGS, *_SET_KEYS))
        if isinstance(keys["piece"], Mapping) and "polyforms" in map(word, keys["piece"]):
            with under("piece"):
                keys |= mapping(keys.pop("piece"), _SET_KEYS)
        return keys
    drawing_keys = ("cells", "picture", "first") if lattice else _DRAWING_KEYS
    keys = mapping(value, ("piece", *_SETTINGS, *_SET_KEYS, *drawing_keys))
    drawing = {key: keys.pop(key) for key in drawing_keys if key in keys}
    return keys | {"piece": drawing or None}


def _flag(keys: dict[str, Any], key: str) -> bool:
    with under(key):
        return flag(keys.get(key, False))


def read_areas(typed: Any) -> range:
    """`9`, `1..4`, or in Python a range."""
    if isinstance(typed, range) and typed and typed.step == 1:
        typed = f"{typed[0]}..{typed[-1]}"
    if not (ends := re.fullmatch(r" *(\d+)(?: *\.\. *(\d+))? *", str(typed))):
        raise BadInput(f"expected an area such as 9, or a range such as 1..4, found {shown(typed)}")
    least = integer(ends[1], 1)
    return range(least, integer(ends[2] or least, least) + 1)


def _polyforms(keys: dict[str, Any], lattice: Lattice | None, dimensions: int) -> Meant:
    options = _flag(keys, "one_sided"), _flag(keys, "hole_free")
    with under("polyforms"):
        return catalogue_of(lattice, dimensions).polyforms(read_areas(keys["polyforms"]), *options)


def is_drawn(keys: dict[str, Any], lattice: Lattice | None) -> bool:
    """Whether an entry is a picture or a list of cells."""
    typed = keys.get("piece")
    return not ("polyforms" in keys or _is_name(typed, lattice) or maybe_size(typed))


def read_entry(keys: dict[str, Any], lattice: Lattice | None, dimensions: int) -> Meant:
    """From `entry_keys`."""
    meant = _meant(keys, lattice, dimensions)
    if "one_sided" in keys and "polyforms" not in keys:
        raise BadInput(
            "`one_sided` is for sets by area; write a name such as `one-sided-hexominoes`"
        )
    if "hole_free" in keys and not meant.is_set:
        raise BadInput("`hole_free` is for sets, as in {polyforms: 7, hole_free: true}")
    return meant


def _meant(keys: dict[str, Any], lattice: Lattice | None, dimensions: int) -> Meant:
    typed = keys.get("piece")
    if (typed is None) != ("polyforms" in keys):
        raise BadInput("say which piece, as in {piece: L-tromino, count: 3} or {polyforms: 5}")
    is_saved = keys.keys() >= set(_SETTINGS)  # results spell out every setting
    if lattice and isinstance(typed, Mapping) and "cells" in map(word, typed):
        from pavage.spec.lattice_pieces import read_listed_piece

        return read_listed_piece(typed, keys.get("marks"), is_saved, lattice)
    is_marked = _flag(keys, "marks")
    if is_marked and (typed is None or maybe_size(typed) or _is_known(typed, lattice)):
        what = "a set" if typed is None else f"`{typed}`"
        raise BadInput(f'{what} has no marks; draw them, as in {{piece: "PN", marks: true}}')
    if typed is None:
        return _polyforms(keys, lattice, dimensions)
    if _is_name(typed, lattice) and not is_marked:
        return read_name(typed, lattice, _flag(keys, "hole_free"))
    if _lists_pieces(typed, lattice) and not is_marked:
        raise BadInput(
            "`piece` takes one piece or set, not a list of them; give each its own entry, as in "
            "`pieces: [{piece: domino, count: 2}, {piece: L-tromino, count: 2}]`"
        )
    if has_rows_in_a_line(typed) and not is_marked:
        typed = typed.replace("/", "\n")
    if lattice:
        from pavage.spec.lattice_pieces import read_drawn_piece

        return read_drawn_piece(keys | {"piece": typed}, lattice, is_marked)
    return _marked(typed, is_saved) if is_marked else _unmarked(typed)


def check_is_list_of_pieces(entries: list[Any], lattice: Lattice | None) -> None:
    """Refuses a list that may as well be the cells, or the rows, of one piece."""
    if rows := number_rows(entries):
        if lattice:
            raise BadInput("for a piece with these cells, write {cells: [...]}")
        points = tuple(map(tuple, rows))
        sizes = all(len(row) in (2, 3) and min(row) > 0 for row in rows)
        one_piece = len(rows) > 1 and len(set(map(len, rows))) == 1 and is_connected(points)
        if one_piece or not sizes or max(map(max, rows)) == 1:
            raise BadInput(
                f"{shown(rows)} may be cells, a 0/1 matrix or sizes; write {{cells: [...]}} or "
                "{picture: [...]} for one piece, or a list such as [1x2, 1x3] for rectangles"
            )
    lines = [str(entry) for entry in entries if isinstance(entry, str | int)]
    drawn_rows = all(re.fullmatch(r"[#xXoO*^v▲▼△▽. _-]+|[01]{2,}", line) for line in lines)
    # Nobody lists a bar twice, or draws blanks beside it.
    unlike_bars = len(set(lines)) < len(lines) or re.search(r"[. _0-]", "".join(lines))
    if len(lines) == len(entries) > 1 and drawn_rows and (unlike_bars or lattice):
        several = "[{picture: ...}, {picture: ...}]" if lattice else "[1x2, 1x3]"
        raise BadInput(
            f"{shown(lines)} may be several pieces or the rows of one; write "
            f"{{picture: [...]}} for one piece, or a list such as {several} for several"
        )
