"""Sizes, lists of cells, pictures and Aztec diamonds, as masks of cells."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, cast

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.pictures import PICTURE_KEYS, Role, read_picture
from pavage.spec.sides import FORMS
from pavage.spec.values import integer, is_list, limited, mapping, maybe_integer, shown, word

Size = tuple[int, ...]

LATTICE_SHAPES = ("parallelogram", "triangle", "hexagon", "benzel")

_SIZE = re.compile(r"\s*-?\d+(\s*([x×*]|by)\s*-?\d+){1,}\s*", re.IGNORECASE)
_FAILED_SIDES = re.compile(r"(?=.*\b\d*[mnk]|.*x[mnk])(?=.*[(+^/])[-+*/^×() \w]{1,200}")


def maybe_sides(value: Any) -> Size | None:
    """`5x6`, `5 × 6`, `[5, 6]` or `3x4x5`; None for anything that is not meant as a size."""
    if isinstance(value, str) and _SIZE.fullmatch(value) and "\n" not in value.strip():
        sides = re.findall(r"-?\d+", value)
    elif is_list(value) and len(value) in (2, 3) and all(map(_is_side, value)):
        sides = list(value)
    else:
        return None
    if len(sides) > 3:
        raise BadInput("a size has two sides, or three for a box")
    return tuple(integer(side, 1) for side in sides)


def maybe_size(value: Any) -> Size | None:
    """Likewise, for a board that is to be held in memory."""
    return limited(sides) if (sides := maybe_sides(value)) else None


def _is_side(value: object) -> bool:
    drawn = isinstance(value, str) and re.fullmatch(r"[01]{2,}", value)
    return maybe_integer(value) is not None and not drawn


def is_rep_tile(value: Any) -> bool:
    """Whether a shape is `{piece: P, scale: k}`."""
    return isinstance(value, Mapping) and not {"piece", "scale"}.isdisjoint(map(word, value))


def _as_drawn(mask: Bools) -> tuple[Bools, Any]:
    return mask, write_size(mask.shape) if mask.all() else write_picture(mask)


def read_shape(value: Any) -> tuple[Bools, Any]:
    """The cells of a shape, and the shape as results write it."""
    if size := maybe_size(value):
        return np.ones(size, bool), write_size(size)
    if is_rep_tile(value):
        from pavage.spec.rep_tiles import enlarged_squares

        return _as_drawn(enlarged_squares(value))
    if isinstance(value, Mapping):
        if name := next((word(key) for key in value if word(key) in LATTICE_SHAPES), None):
            grids = "`grid: triangular` or " * (name != "benzel") + "`grid: hexagonal`"
            raise BadInput(f"a {name} is not made of squares; add {grids}")
        keys = mapping(value, ("aztec", "cells", *PICTURE_KEYS))
        if "aztec" in keys:
            if len(keys) > 1:
                raise BadInput("`aztec` takes no other key")
            with under("aztec"):
                order = integer(keys["aztec"], 1)
                return _aztec_diamond(order), {"aztec": order}
    elif isinstance(value, str) and _FAILED_SIDES.fullmatch(value.strip()):
        raise BadInput(f"{shown(value)} is not a shape; {FORMS}")
    elif not is_list(value) and _is_failed_size(str(value)):
        raise BadInput(f"{shown(value)} is not a shape; write ROWSxCOLUMNS, such as 8x8")
    return _as_drawn(read_drawing(value, "shape"))


def _is_failed_size(text: str) -> bool:
    """One line of numbers or words, as opposed to a picture of one row."""
    numbers_or_words = re.fullmatch(r"[^\n]*[2-9][^\n]*|\d[\d ,x×]*|[a-zA-Z ]*", text)
    return bool(numbers_or_words) and (len(set(text)) > 1 or text.isdigit())


def _aztec_diamond(order: int) -> Bools:
    limited((2 * order, 2 * order))
    distance = np.abs(np.arange(1 - 2 * order, 2 * order, 2, dtype=np.int16))
    return distance[:, None] + distance <= 2 * order


def read_drawing(value: Any, role: Role) -> Bools:
    """The cells of a shape or a piece, from a picture or from `{cells: ...}`."""
    if isinstance(value, Mapping):
        keys = mapping(value, ("cells", *PICTURE_KEYS))
        if "cells" in keys:
            if len(keys) > 1:
                raise BadInput("`cells` takes no other key")
            with under("cells"):
                return _mask_of_cells(keys["cells"])
    elif is_list(value):
        _check_is_picture(value)
    return read_picture(value, role)


def number_rows(value: Any) -> list[list[int]] | None:
    """A list of lists of whole numbers; None for anything else."""
    if not is_list(value) or not all(is_list(row) and len(row) for row in value):
        return None
    rows = [[maybe_integer(part) for part in row] for row in value]
    return None if any(None in row for row in rows) else cast("list[list[int]]", rows)


def _check_is_picture(value: Any) -> None:
    """Refuses a bare list of numbers, unless it can only be the rows of a picture."""
    if isinstance(value, np.ndarray) and value.dtype == bool:
        return
    if rows := number_rows(value):
        if max(map(len, rows)) <= 3 or not {part for row in rows for part in row} <= {0, 1}:
            raise BadInput(
                f"{shown(rows)} may be cells or a 0/1 matrix; write {{cells: [...]}} or "
                "{picture: [...]}"
            )
    elif len(value) and None not in (numbers := [maybe_integer(row) for row in value]):
        lines = list(map(str, value))
        # Quotes, a leading zero or a third digit make rows of 0 and 1 unlikely as lengths.
        like_rows = any(isinstance(row, str) for row in value) or max(map(len, lines)) > 2
        if not like_rows or not set("".join(lines)) <= set("01"):
            raise BadInput(
                f"{shown(numbers)} is neither a size nor clearly a picture; write a size such as "
                '4x4, or draw rows of any length, as in {picture: ["####", "##"]}'
            )


def _mask_of_cells(value: Any) -> Bools:
    """The coordinates may count from anywhere: the least on each axis becomes the first."""
    is_array = isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "iu"
    rows = value if is_array else number_rows(value)
    if rows is None or set(map(len, rows)) not in ({2}, {3}):
        raise BadInput(
            f"expected a list of [row, column] or of [row, column, layer], found {shown(value)}"
        )
    try:
        cells = np.array(rows, np.int64)
    except OverflowError:
        raise BadInput("a coordinate is too large; count from nearer the cells") from None
    first, last = cells.min(axis=0).tolist(), cells.max(axis=0).tolist()
    mask = np.zeros(limited(tuple(b - a + 1 for a, b in zip(first, last, strict=True))), bool)
    mask[tuple((cells - first).T)] = True
    if np.count_nonzero(mask) < len(cells):
        distinct, counts = np.unique(cells, axis=0, return_counts=True)
        raise BadInput(f"{distinct[counts.argmax()].tolist()} is listed twice; keep one")
    return mask


def write_size(size: Size) -> str:
    return "x".join(map(str, size))


def write_picture(mask: Bools) -> dict[str, Any]:
    if mask.ndim == 3:
        layers = [write_picture(layer)["picture"] for layer in np.moveaxis(mask, 2, 0)]
        return {"layers": layers, "cell": "#"}
    text = np.full((len(mask), mask.shape[1] + 1), ord("\n"), np.uint8)
    text[:, :-1] = np.where(mask, np.uint8(ord("#")), np.uint8(ord(".")))
    return {"picture": text.tobytes().decode()[:-1], "cell": "#"}
