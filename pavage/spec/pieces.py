"""Pieces: their names, drawings, counts and orientations."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from itertools import combinations, permutations, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.shapes import maybe_size, read_picture, write_picture
from pavage.spec.values import Bounds, bounds, choice, flag, listed, mapping, word

MAX_PIECE_CELLS = 2_500

Outline = tuple[tuple[int, ...], ...]  # a piece's cells in reading order, pushed against the axes

# Rows are parted by `/` and layers by `|`.
_DRAWINGS = {
    "monomino": "#",
    "domino": "##",
    "I-tromino": "###",
    "L-tromino": "#./##",
    "I-tetromino": "####",
    "O-tetromino": "##/##",
    "T-tetromino": "###/.#.",
    "L-tetromino": "#./#./##",
    "S-tetromino": ".##/##.",
    "J-tetromino": ".#/.#/##",
    "Z-tetromino": "##./.##",
    "F-pentomino": ".##/##./.#.",
    "I-pentomino": "#####",
    "L-pentomino": "#./#./#./##",
    "N-pentomino": ".#/.#/##/#.",
    "P-pentomino": "##/##/#.",
    "T-pentomino": "###/.#./.#.",
    "U-pentomino": "#.#/###",
    "V-pentomino": "#../#../###",
    "W-pentomino": "#../##./.##",
    "X-pentomino": ".#./###/.#.",
    "Y-pentomino": ".#/##/.#/.#",
    "Z-pentomino": "##./.#./.##",
    "A-tetracube": "##/#.|.#/..",
    "B-tetracube": "##/#.|../#.",
    "P-tetracube": "##/#.|#./..",
}
_SETS = {
    "trominoes": [f"{letter}-tromino" for letter in "IL"],
    "tetrominoes": [f"{letter}-tetromino" for letter in "IOTLS"],
    "pentominoes": [f"{letter}-pentomino" for letter in "FILNPTUVWXYZ"],
    "soma": ["L-tromino"]
    + [f"{letter}-tetromino" for letter in "LTS"]
    + [f"{letter}-tetracube" for letter in "ABP"],
}
_ALIASES = {
    "dominoes": "domino",
    "straight-tromino": "I-tromino",
    "V-tromino": "L-tromino",
    "square-tetromino": "O-tetromino",
    "skew-tetromino": "S-tetromino",
}
NAMES = {name: name for name in (*_DRAWINGS, *_SETS)} | _ALIASES
ANY = Bounds(0, None)


class Piece(NamedTuple):
    name: str
    outline: Outline
    low: int  # how many copies must be used
    high: int | None  # and may be
    rotate: bool
    reflect: bool

    @property
    def area(self) -> int:
        return len(self.outline)

    @property
    def orientations(self) -> tuple[Outline, ...]:
        return _orientations(self.outline, self.rotate, self.reflect)

    def written(self) -> dict[str, Any]:
        dimensions = len(self.outline[0])
        entry: dict[str, Any] = {"piece": self.name}
        if self.name not in _DRAWINGS or _outline(_drawn(self.name), dimensions) != self.outline:
            mask = np.zeros(np.max(self.outline, axis=0) + 1, bool)
            mask[tuple(np.array(self.outline).T)] = True
            entry = {"piece": write_picture(mask), "name": self.name}
        count = Bounds(self.low, self.high)
        entry["count"] = (
            "any" if count == ANY else self.low if self.low == self.high else count.written()
        )
        return entry | {"rotate": self.rotate, "reflect": self.reflect}


def normalised(cells: Any) -> Outline:
    cells = np.asarray(cells)
    return tuple(sorted(map(tuple, (cells - cells.min(axis=0)).tolist())))


@cache
def _orientations(outline: Outline, rotate: bool, reflect: bool) -> tuple[Outline, ...]:
    """The distinct ways to lie, in a fixed order. Without rotation, the mirror is left to right."""
    cells, axes = np.array(outline), range(len(outline[0]))
    found = {outline}
    if rotate:
        for order, signs in product(permutations(axes), product((1, -1), repeat=len(axes))):
            swaps = sum(a > b for a, b in combinations(order, 2))
            if reflect or (-1) ** swaps * prod(signs) == 1:
                found.add(normalised(cells[:, order] * signs))
    elif reflect:
        found.add(normalised(cells * [-1 if axis == 1 else 1 for axis in axes]))
    return tuple(sorted(found))


def _drawn(name: str) -> Bools:
    layers = [layer.split("/") for layer in _DRAWINGS[name].split("|")]
    return np.moveaxis(
        np.array([[[c == "#" for c in row] for row in rows] for rows in layers]), 0, 2
    )


def _outline(mask: Bools, dimensions: int) -> Outline:
    if mask.sum() > MAX_PIECE_CELLS:
        raise BadInput(f"this piece is too large; the limit is {MAX_PIECE_CELLS:,} cells")
    cells = np.argwhere(np.atleast_3d(mask))
    if dimensions == 2 and np.ptp(cells[:, 2]):
        raise BadInput("this piece is solid but the board is flat; use a box, such as 3x3x3")
    outline = normalised(cells[:, :dimensions])
    rest, reached = set(outline[1:]), [outline[0]]
    for cell in reached:
        for axis, step in product(range(dimensions), (1, -1)):
            if (beside := (*cell[:axis], cell[axis] + step, *cell[axis + 1 :])) in rest:
                rest.remove(beside)
                reached.append(beside)
    if rest:
        raise BadInput("this piece falls apart; join its cells edge to edge, or list the parts")
    return outline


@cache
def plain_domino(dimensions: int) -> Piece:
    return Piece("domino", _outline(_drawn("domino"), dimensions), 0, None, True, dimensions == 2)


def _masks(value: Any) -> list[tuple[str, Bools]]:
    """What an entry stands for, by name ("" for a drawing)."""
    if re.fullmatch(r"\w", letter := str(value).strip()):
        names = [f"`{name}`" for name in _DRAWINGS if name.startswith(f"{letter.upper()}-")]
        raise BadInput(
            f"`{letter}` is not a piece; write {' or '.join(names or ['`monomino`', '`1x3`'])}"
        )
    if size := maybe_size(value):
        return [("x".join(map(str, size)), np.ones(size, bool))]
    if (
        isinstance(value, str)
        and "\n" not in value.strip()
        and len(set(re.findall("[a-z]", value.lower()))) > 1
    ):
        name = choice(re.sub(r"(?i)^(\w[ _-]\w+ino)e?s$", r"\1", value.strip()), NAMES, "piece")
        return [(member, _drawn(member)) for member in _SETS.get(name, [name])]
    return [("", read_picture(value, "piece"))]


def _entry(value: Any, dimensions: int) -> list[Piece]:
    keys = {"piece": value}
    if isinstance(value, Mapping) and not {"picture", "layers"} & set(map(word, value)):
        keys = mapping(value, ("piece", "count", "rotate", "reflect", "name"))
    if keys.get("piece") is None:
        raise BadInput("say which piece, as in {piece: L-tromino, count: 3}")
    masks = _masks(keys["piece"])
    if "name" in keys and len(masks) > 1:
        raise BadInput("a whole set cannot take one `name`", ("name",))
    with under("count"):
        typed = keys.get("count", 1 if len(masks) > 1 else "any")
        low, high = ANY if word(typed) == "any" else bounds(typed)
        if max(low or 0, high or 0) > 10**9:
            raise BadInput("too large; the limit is 1,000,000,000")
    with under("rotate"):
        rotate = flag(keys.get("rotate", True))
    with under("reflect"):
        reflect = flag(keys.get("reflect", dimensions == 2))
    pieces = []
    for name, mask in masks:
        outline = _outline(mask, dimensions)
        name = str(keys.get("name") or ("domino" if len(outline) == 2 else name))
        pieces.append(Piece(name, outline, low or 0, high, rotate, reflect))
    return pieces


def read_pieces(value: Any, dimensions: int) -> tuple[Piece, ...]:
    """Copies are indistinguishable, so entries that can lie in just the same ways are one piece."""
    if value is None:
        return (plain_domino(dimensions),)
    merged: dict[tuple[Outline, ...], Piece] = {}
    for index, entry in enumerate([value] if maybe_size(value) else listed(value)):
        with under(index):
            for piece in _entry(entry, dimensions):
                if same := merged.get(piece.orientations):
                    high = (
                        None if same.high is None or piece.high is None else same.high + piece.high
                    )
                    piece = same._replace(low=same.low + piece.low, high=high)
                merged[piece.orientations] = piece
    if not merged:
        raise BadInput("the list is empty; name a piece, or leave the key out for dominoes")
    named: dict[str, Piece] = {}
    for number, piece in enumerate(merged.values(), 1):
        name = piece.name or f"piece-{number}"
        while name in named:
            name += f"-{number}"
        named[name] = piece._replace(name=name)
    return tuple(named.values())
