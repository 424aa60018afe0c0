"""The holes of a board whose size is free: at fixed distances from the corners, or anywhere."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pavage.errors import BadInput, under
from pavage.spec.cells import holes_picture, read_cells
from pavage.spec.frames import SquareFrame
from pavage.spec.shapes import Size, write_size
from pavage.spec.sides import has_holes_anywhere
from pavage.spec.values import integer, mapping

_MOST_ANYWHERE = 2


def holes_anywhere(typed: Any) -> int:
    """How many, from `{anywhere: N}`. Any other `holes` has none."""
    if not has_holes_anywhere(typed):
        return 0
    count = mapping(typed, ("anywhere",))["anywhere"]
    with under("anywhere"):
        if (count := integer(count, 0)) > _MOST_ANYWHERE:
            cause = f"at most {_MOST_ANYWHERE} holes can lie anywhere"
            raise BadInput(f"{cause}; for more, `sweep` over their places on boards of one size")
        if not count:
            raise BadInput("write 1 or 2; for no holes, leave out `holes`")
        return count


def corner_holes(typed: Any, shape: str, size: Size, larger: Size) -> tuple[Size, ...]:
    """A coordinate that differs on two huge boards counts from the far edge, and is negative."""
    if holes_picture(typed) is not None:
        raise BadInput("a picture has one size; list the holes, as in [[1, 1], [-1, -1]]")
    try:
        cells, on_larger = (read_cells(typed, SquareFrame(each)) for each in (size, larger))
    except BadInput as error:
        error.cause = error.cause.replace(write_size(size), shape)
        if error.cause.startswith("expected a whole number"):
            error.cause += "; count back from the far edge, as in [-1, -1] for the last cell"
        raise
    holes = {
        tuple(
            near if near == far else near - side - 1
            for near, far, side in zip(cell, other, size, strict=True)
        )
        for cell, other in zip(cells, on_larger, strict=True)
    }
    return tuple(sorted(holes, key=lambda hole: [(at < 0, at) for at in hole]))


def margin(holes: Iterable[Size], axis: int) -> int:
    """How far the deepest corner hole lies from its edge."""
    return max((abs(hole[axis]) for hole in holes), default=0)
