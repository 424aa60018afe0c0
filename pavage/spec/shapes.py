"""Sizes, pictures and Aztec diamonds, as masks of cells."""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import prod
from textwrap import dedent
from typing import Any, Literal

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.values import integer, is_list, listed, mapping, maybe_integer, shown

MAX_CELLS = 25_000_000
BLANKS = ". -_0\N{NO-BREAK SPACE}"

Size = tuple[int, ...]
Role = Literal["shape", "holes", "piece"]

_SIZE = re.compile(r"\s*-?\d+(\s*([x×*]|by)\s*-?\d+){1,}\s*", re.IGNORECASE)


def limited(size: Size) -> Size:
    if prod(size) > MAX_CELLS:
        sides = "x".join(map(shown, size))
        raise BadInput(f"{sides} is too large; the limit is {MAX_CELLS:,} cells")
    return size


def maybe_size(value: Any) -> Size | None:
    """`5x6`, `5 × 6`, `[5, 6]` or `3x4x5`; None for anything that is not meant as a size."""
    if isinstance(value, str) and _SIZE.fullmatch(value) and "\n" not in value.strip():
        sides = re.findall(r"-?\d+", value)
    elif is_list(value) and len(value) in (2, 3) and all(map(_is_side, value)):
        sides = list(value)
    else:
        return None
    if len(sides) > 3:
        raise BadInput("a size has two sides, or three for a box")
    return limited(tuple(integer(side, 1) for side in sides))


def _is_side(value: object) -> bool:
    drawn = isinstance(value, str) and re.fullmatch(r"[01]{2,}", value)
    return maybe_integer(value) is not None and not drawn


def read_shape(value: Any) -> tuple[Bools, Any]:
    """The cells of a shape, and the shape as results write it."""
    if size := maybe_size(value):
        return np.ones(size, bool), write_size(size)
    if isinstance(value, Mapping):
        keys = mapping(value, ("aztec", "picture", "layers", "cell", "hole"))
        if "aztec" in keys:
            if len(keys) > 1:
                raise BadInput("`aztec` takes no other key")
            with under("aztec"):
                order = integer(keys["aztec"], 1)
                limited((2 * order, 2 * order))
            distance = np.abs(np.arange(1 - 2 * order, 2 * order, 2, dtype=np.int16))
            return distance[:, None] + distance <= 2 * order, {"aztec": order}
    elif (
        not is_list(value)
        and re.fullmatch(r"[^\n]*[2-9][^\n]*|\d[\d ,x×]*|[a-zA-Z ]*", str(value))
        and (len(set(str(value))) > 1 or str(value).isdigit())
    ):
        raise BadInput(f"{shown(value)} is not a shape; write ROWSxCOLUMNS, such as 8x8")
    mask = read_picture(value, "shape")
    return mask, write_size(mask.shape) if mask.all() else write_picture(mask)


def write_size(size: Size) -> str:
    return "x".join(map(str, size))


def write_picture(mask: Bools) -> dict[str, Any]:
    if mask.ndim == 3:
        layers = [write_picture(layer)["picture"] for layer in np.moveaxis(mask, 2, 0)]
        return {"layers": layers, "cell": "#"}
    text = np.full((len(mask), mask.shape[1] + 1), ord("\n"), np.uint8)
    text[:, :-1] = np.where(mask, np.uint8(ord("#")), np.uint8(ord(".")))
    return {"picture": text.tobytes().decode()[:-1], "cell": "#"}


def read_picture(value: Any, role: Role) -> Bools:
    """Where a picture is marked: the cells of a shape or a piece, or else the holes."""
    keys = {"picture": value}
    if isinstance(value, Mapping):
        keys = mapping(value, ("picture", "layers", "cell", "hole"))
    if ("picture" in keys) == ("layers" in keys) or ("cell" in keys and "hole" in keys):
        raise BadInput("give `picture` or `layers`, and at most one of `cell` and `hole`")
    layers = [_rows(layer) for layer in listed(keys.get("layers"))] or [_rows(keys.get("picture"))]
    height = max(map(len, layers))
    width = max(len(row) for rows in layers for row in rows)
    limited((height, width, len(layers)))
    padded = [np.array(rows + [""] * (height - len(rows)), f"U{width}") for rows in layers]
    codes = np.stack(padded).view(np.uint32).reshape(len(layers), height, width)
    if named := [key for key in ("cell", "hole") if key in keys]:
        with under(named[0]):
            _check_named(codes, keys[named[0]], named[0])
            marks = _named_marks(codes, keys[named[0]], (named[0] == "hole") == (role == "holes"))
    else:
        marks = _evident_marks(codes, role)
    if role != "holes" and not marks.any():
        raise BadInput('the picture has no cells; name them, as in {picture: ..., cell: "."}')
    return np.ascontiguousarray(np.moveaxis(marks, 0, 2)) if "layers" in keys else marks[0]


def _rows(picture: Any) -> list[str]:
    if is_list(picture) and all(isinstance(row, str | int) for row in picture):
        picture = "\n".join(map(str, picture))
    if not isinstance(picture, str) or not picture.strip():
        raise BadInput(f"expected a picture (rows of text after `|`), found {shown(picture)}")
    if picture.startswith("\n"):  # as Python's triple-quoted strings do
        picture = dedent(picture)
    text = "\n".join(row.rstrip() for row in picture.lower().splitlines()).strip("\n")
    if "\t" in text:
        raise BadInput("the picture has a tab, whose width is unclear; use `.` for blanks")
    return text.split("\n")


def _check_named(codes: Any, named: object, key: str) -> None:
    if not isinstance(named, str | int) or len(character := str(named).lower()) != 1:
        raise BadInput(f'expected one character in quotes, such as "#", found {shown(named)}')
    if character != " " and not (codes == ord(character)).any():
        drawn = [f"`{chr(code)}`" for code in np.unique(codes[codes > 0])[:5]]
        if key == "cell" or len(drawn) > 1:  # a picture of one character may well have no hole
            raise BadInput(f"the picture has no `{named}`; it has {', '.join(drawn)}")


def _named_marks(codes: Any, named: object, is_mark: bool) -> Bools:
    character = str(named).lower()
    there = codes == ord(character)
    if character == " " or (character in BLANKS and not is_mark):
        there |= codes == 0  # the padding of short rows
    marks: Bools = there if is_mark else ~there
    return marks


def _evident_marks(codes: Any, role: Role) -> Bools:
    fix = 'name the cell character, as in {picture: ..., cell: "#"}'
    marks: Bools = ~np.isin(codes, [0, *map(ord, BLANKS)])
    drawn = codes[marks]
    if len(others := drawn[drawn != drawn[:1]] if len(drawn) else drawn):
        raise BadInput(
            f"the picture has two kinds of mark, `{chr(drawn[0])}` and `{chr(others[0])}`; {fix}"
        )
    # Holes are sparse, so only spaces between their columns suggest a spaced-out picture.
    filled = ~np.isin(codes, (0, ord(" "))) if role == "holes" else marks
    if filled[..., 2::2].any() and not filled[..., 1::2].any():
        raise BadInput(
            f"every second column is blank; remove the gaps or, if they are meant, {fix}"
        )
    if role == "shape":
        rim = (marks[:, 0], marks[:, -1], marks[..., 0], marks[..., -1])
        if not all(side.any() for side in rim):
            raise BadInput(f"an outer row or column is blank, so the marks may be holes; {fix}")
    return marks
