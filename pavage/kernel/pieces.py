"""Pieces, and their forms: the orientations in which each may lie."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache
from itertools import combinations, permutations, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from .saved import Bounds, bounds, expect, keyed, letters, picture, whole

Outline = tuple[tuple[int, ...], ...]  # cells in reading order, pushed against the axes

# The pieces that are saved by name. `/` parts rows, and `|` layers.
DRAWINGS = {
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


class Piece(NamedTuple):
    name: str
    forms: tuple[Outline, ...]
    marks: tuple[str, ...]  # for each form: a character for each of its cells, or none at all
    low: int = 0  # how many copies must be laid
    high: int | None = None  # and may be

    @property
    def area(self) -> int:
        return len(self.forms[0])


def _pushed(cells: Iterable[Sequence[int]]) -> Outline:
    axes = [(axis, min(axis)) for axis in zip(*cells, strict=True)]
    return tuple(sorted(zip(*([at - least for at in axis] for axis, least in axes), strict=True)))


def step(cell: tuple[int, ...], axis: int, by: int = 1) -> tuple[int, ...]:
    return (*cell[:axis], cell[axis] + by, *cell[axis + 1 :])


def _squares_beside(cell: tuple[int, ...]) -> Iterable[tuple[int, ...]]:
    return (step(cell, axis, by) for axis in range(len(cell)) for by in (1, -1))


def is_connected(cells: Collection[Any], neighbours: Callable[[Any], Iterable[Any]]) -> bool:
    rest = set(cells)
    reached = [rest.pop()]
    for cell in reached:
        beside = rest.intersection(neighbours(cell))
        reached += beside
        rest -= beside
    return not rest


@lru_cache(maxsize=1024)
def forms_of(outline: Outline, marks: str, rotate: bool, reflect: bool) -> tuple[Any, ...]:
    """The outlines, sorted, and the marks of each.

    A piece that may be reflected but not rotated is mirrored left to right.
    """
    expect(is_connected(outline, _squares_beside), "a piece in one part")
    axes, found = tuple(range(len(outline[0]))), set()
    for order, signs in product(permutations(axes), product((1, -1), repeat=len(axes))):
        swaps = sum(first > second for first, second in combinations(order, 2))
        mirrors = (-1) ** swaps * prod(signs) < 0
        turns = order != axes or -1 in (signs[0], *signs[2:])
        if (reflect or not mirrors) and (rotate or not turns):
            moves = list(zip(order, signs, strict=True))
            cells = [[cell[axis] * sign for axis, sign in moves] for cell in outline]
            in_order = sorted(zip(cells, marks, strict=False))
            found.add((_pushed(cells), "".join(mark for _, mark in in_order)))
    return tuple(zip(*sorted(found), strict=True))


@lru_cache
def _named_outline(name: str, dimensions: int) -> Outline:
    expect(name in DRAWINGS and (dimensions == 3 or "|" not in DRAWINGS[name]), "a piece's name")
    return _pushed(
        (row, column, layer)[:dimensions]
        for layer, rows in enumerate(DRAWINGS[name].split("|"))
        for row, marks in enumerate(rows.split("/"))
        for column, mark in enumerate(marks)
        if mark == "#"
    )


def domino(dimensions: int) -> Piece:
    forms, marks = forms_of(_named_outline("domino", dimensions), "", True, True)
    return Piece("domino", forms, marks, 0, None)


def all_that_fit(spec: dict[str, Any]) -> str | None:
    """`rectangles` or `squares`, if the pieces are all of those that fit the board."""
    match spec.get("pieces"):
        case [{"piece": "rectangles" | "squares" as kind} as entry] if "marks" not in entry:
            return str(kind)
    return None


def rectangle_name(size: Sequence[int]) -> str:
    """Among all the `rectangles` or `squares`."""
    return "domino" if sorted(size) == [1, 2] else f"{min(size)}x{max(size)}"


def is_one_of_all(kind: str, name: Any) -> bool:
    """Whether one of all the `rectangles`, or of all the `squares`, has this name."""
    size = "1x2" if name == "domino" else str(name)
    if not re.fullmatch("[1-9][0-9]{0,8}x[1-9][0-9]{0,8}", size):
        return False
    short, long = map(int, size.split("x"))
    return name == rectangle_name((short, long)) and (kind == "rectangles" or short == long)


def read_piece(entry: Any, dimensions: int) -> Piece:
    drawing = keyed(entry, ("piece", "count", "rotate", "reflect"), ("name", "marks"))["piece"]
    expect(type(entry["rotate"]) is type(entry["reflect"]) is bool, "true or false")
    marks = ""
    if "marks" in entry:
        expect(entry["marks"] is True and "name" in entry, "marks: true, with a name")
        codes = letters(drawing)
        outline = _pushed(np.argwhere(codes >= 0).tolist())
        marks = "".join(map(chr, codes[codes >= 0]))
    elif isinstance(drawing, str):
        outline = _named_outline(drawing, dimensions)
    else:
        outline = _pushed(np.argwhere(picture(drawing)).tolist())
    expect(outline and len(outline[0]) == dimensions, "a piece with the board's dimensions")
    return stocked(entry, *forms_of(outline, marks, entry["rotate"], entry["reflect"]))


def stocked(entry: dict[str, Any], forms: tuple[Outline, ...], marks: tuple[str, ...]) -> Piece:
    """The piece with these forms, and with the name and the count that its entry gives."""
    name, count = entry.get("name", entry["piece"]), entry["count"]
    expect(name and isinstance(name, str), "a name for each piece")
    if isinstance(count, dict):
        low, high = bounds(count)
    else:
        low, high = Bounds() if count == "any" else Bounds(count, count)
    low = whole(low or 0, 0, 10**9)
    high = None if high is None else whole(high, low, 10**12)
    return Piece(name, forms, marks, low, high)
