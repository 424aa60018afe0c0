"""JSON values, read only in the one form in which Pavage saves each."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Collection
from decimal import Decimal
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .errors import Unreadable, require

Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Size = tuple[int, ...]

MOST_CELLS = 25_000_000
_SIZE = re.compile(r"[1-9][0-9]{0,8}(x[1-9][0-9]{0,8}){1,2}")


def expect(condition: object, what: str) -> None:
    if not condition:
        raise Unreadable(f"expected {what}")


def decimal(text: Any) -> int:
    """A count. `int` alone refuses more than 4,300 digits."""
    require(isinstance(text, str) and re.fullmatch("0|[1-9][0-9]*", text), "it is not a count")
    return int(Decimal(text))


def keyed(value: Any, needed: Collection[str], optional: Collection[str] = ()) -> dict[str, Any]:
    """An object with these keys and no others."""
    if not isinstance(value, dict) or not set(needed) <= value.keys() <= {*needed, *optional}:
        raise Unreadable(f"expected an object with the keys {', '.join([*needed, *optional])}")
    return value


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Otherwise a reader might take the first `spec`, say, while the last one is checked."""
    if len(found := dict(pairs)) < len(pairs):
        raise json.JSONDecodeError("an object has a key twice", "", 0)
    return found


parsed = json.JSONDecoder(object_pairs_hook=_each_key_once).decode


def quoted(value: Any) -> str:
    """As JSON, with nothing in it that could act on a terminal or end a quotation in Markdown."""
    text = json.dumps(value, ensure_ascii=False).replace("`", "\\u0060")
    return text if text.isprintable() else json.dumps(value).replace("`", "\\u0060")


def with_proof_file(saved: Any, folder: Path) -> Any:
    """The result, with the path of the file that its certificate names, if the folder has it."""
    certificate = saved.get("certificate") if isinstance(saved, dict) else None
    if isinstance(certificate, dict) and isinstance(certificate.get("file"), str):
        name = Path(certificate["file"])
        if not name.is_absolute() and ".." not in name.parts and os.path.isfile(folder / name):
            return saved | {"certificate": certificate | {"file": folder / name}}
    return saved


def listed(value: Any) -> list[Any]:
    expect(isinstance(value, list), "a list")
    return value  # type: ignore[no-any-return]


def whole(value: Any, least: int | None = None, most: int | None = None) -> int:
    fits = type(value) is int and Bounds(least, most).holds(value)
    expect(fits, "a whole number within its limits")
    return int(value)


def table_of(value: Any, dimensions: int) -> Ints:
    """Nested lists of integers."""
    try:
        table = np.array(value)
    except ValueError:
        raise Unreadable("expected lists of equal length") from None
    expect(table.dtype.kind == "i" and table.ndim == dimensions, "lists of whole numbers")
    return table


def size_of(text: Any) -> Size:
    expect(isinstance(text, str) and _SIZE.fullmatch(text), "a size such as 8x8")
    size = tuple(map(int, text.split("x")))
    expect(prod(size) <= MOST_CELLS, "a smaller size")
    return size


def are_marks(text: str) -> bool:
    return text.isprintable() and not set(text) & set(" .")


def letters(value: Any, size: Size | None = None) -> Ints:
    """The code point of each character in rows of text, or -1 for `.`. A box has `layers`."""
    solid = isinstance(value, dict)
    texts = listed(keyed(value, ["layers"])["layers"]) if solid else [value]
    expect(all(isinstance(text, str) for text in texts), "rows of text")
    layers = [text.split("\n") for text in texts]
    shapes = {(len(rows), len(row)) for rows in layers for row in rows}
    text = "".join(texts).replace("\n", "")
    expect(len(shapes) == 1 and text, "rows of equal length")
    expect(text.isprintable() and " " not in text, "a picture with `.` for each blank")
    codes = np.frombuffer(text.encode("utf-32-le"), "<i4").reshape(-1, *shapes.pop())
    codes = np.moveaxis(codes, 0, 2) if solid else codes[0]
    expect(size in (None, codes.shape), "a picture of the board's size")
    return np.where(codes == ord("."), -1, codes)


def picture(value: Any) -> Bools:
    """Where rows of `#` and `.` have `#`."""
    solid = isinstance(value, dict) and "layers" in value
    expect(keyed(value, ("layers" if solid else "picture", "cell"))["cell"] == "#", 'cell: "#"')
    codes = letters({"layers": value["layers"]} if solid else value["picture"])
    drawn: Bools = codes == ord("#")
    expect((drawn | (codes < 0)).all(), "rows of `#` and `.`")
    return drawn


class Bounds(NamedTuple):
    """An inclusive range. None is no bound."""

    low: int | None = None
    high: int | None = None

    def holds(self, value: int) -> bool:
        return (self.low is None or self.low <= value) and (self.high is None or value <= self.high)

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"at most {self.high}" if self.low is None else f"at least {self.low}"
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


def bounds(value: Any, *other_keys: str) -> Bounds:
    ends = keyed(value, other_keys, ("min", "max"))
    return Bounds(*(whole(ends[key]) if key in ends else None for key in ("min", "max")))
