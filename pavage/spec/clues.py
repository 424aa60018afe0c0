"""Clues: words on some cells of the board, each of which speaks of the tile that lies there."""

from __future__ import annotations

from math import prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.spec.outlines import Outline
from pavage.spec.shapes import Size
from pavage.spec.values import Bounds

MEANINGS = ("area", "piece", "proportions", "part", "cover")
UNKNOWN = "?"  # a clue that is true of any tile
NO_TILE = {"part": "~", "cover": "o"}  # by meaning, the clue that a cell stays empty


class CellClues(NamedTuple):
    mean: str
    words: tuple[str, ...]  # the different clues; a piece goes by its full name
    labels: Ints  # in the board's shape: an index into `words`, or -1 for a cell with no clue
    per_tile: Bounds  # on the clues that each tile covers

    def saying(self, *words: str | None) -> Bools:
        """The cells that have one of these clues."""
        return np.array([*(word in words for word in self.words), False])[self.labels]

    @property
    def need_a_tile(self) -> Bools:
        """The cells that the clues do not let stay empty."""
        return np.asarray((self.labels >= 0) & ~self.saying(NO_TILE.get(self.mean)))


def true_clues(
    mean: str, name: str, extent: Size, outline: Outline | None = None
) -> str | list[str]:
    """The clue that is true on all the cells of a form, or one for each. "" is none at all.

    The form is of the piece with this name. Without an outline it fills its box, of size `extent`.
    """
    area = prod(extent) if outline is None else len(outline)
    if mean == "area":
        return str(area)
    if mean == "piece":
        return name
    if mean == "cover":
        return "x"
    height, width = extent
    if mean == "proportions":
        return "-" if width > height else "|" if height > width else "+" * (area == height * width)
    if area == 1:
        return "o"
    if min(extent) > 1:
        return ""
    first, last = "<>" if height == 1 else "^v"
    return [first, *"#" * (area - 2), last]
