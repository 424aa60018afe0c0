"""The count of required tiles, from "Fault-Free Tileability of Rectangles, Cylinders, Tori, and
Möbius Strips with Dominoes".

If the fewest dominoes that can cross every line are more than the board holds, there is no
fault-free tiling. The count is the kernel's: see `pavage.kernel.certificates.crossings`.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from pavage.geometry import Board
from pavage.geometry.lines import DIRECTIONS
from pavage.geometry.placements import all_placements
from pavage.models.kernel_view import problem_of

if TYPE_CHECKING:
    from pavage.kernel.certificates.crossings import Case, Crossings

_EDGE_TILES = 4  # the width of an edge, which is enough to pass some holes
_BARRING_NO_TILE = {"box", "holes", "topology", "cover", "pieces", "fault_free"}


def cases_of(board: Board) -> list[Case]:
    """For each case that the parities allow, the fewest tiles across each line."""
    from pavage.kernel.certificates.crossings import count_tiles

    return count_tiles(problem_of(board)).cases


def required_tiles_certificate(board: Board) -> Crossings | None:
    spec = board.spec
    if not (spec.fault_free and spec.dominoes_only and spec.cover == "all") or spec.area % 2:
        return None
    room = spec.area // 2
    if room >= 2 * board.lines.count:  # no line needs more than two
        return None
    cases = cases_of(board)
    if any(case["tiles"] <= room for case in cases):
        return None
    return {"kind": "crossings", "room": room, "cases": cases}


def _crossable_near_edges(board: Board) -> bool:
    """Whether the placements along one edge of each direction already cross every line."""
    width = _EDGE_TILES * (board.forms.reach + 1)
    if max(board.size) <= width or not board.spec.features <= _BARRING_NO_TILE:
        return False
    beyond = sum(index >= width for index in np.indices(board.size, sparse=True))
    near = all_placements(board, board.free & (np.ravel(beyond) <= 1))
    return not (board.lines.required & ~board.lines.crossed(near.links)).any()


def uncrossable_certificate(board: Board) -> Crossings | None:
    lines = board.lines
    if _crossable_near_edges(board):
        return None
    if not (uncrossable := lines.required & ~lines.crossed(board.placements.links)).any():
        return None
    axis, index = lines.place(int(uncrossable.argmax()))
    return {"kind": "crossings", "direction": DIRECTIONS[axis], "line": index}
