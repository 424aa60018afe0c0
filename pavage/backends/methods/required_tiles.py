"""The count of required tiles, from "Fault-Free Tileability of Rectangles, Cylinders, Tori, and
Möbius Strips with Dominoes".

Each domino crosses one line. A row's cells pair up except for the dominoes that cross its two
sides, so whether a line is crossed an odd or an even number of times follows from the line before.
A line that is odd needs one tile, and a required one that is even needs two. If in every case that
is more tiles than the board holds, there is no fault-free tiling.
"""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from pavage.arrays import Ints
from pavage.geometry import Board
from pavage.geometry.lines import DIRECTIONS
from pavage.geometry.placements import all_placements

if TYPE_CHECKING:
    from pavage.kernel.certificates.crossings import Case, Crossings

_EDGE_TILES = 4  # the width of an edge, which is enough to pass some holes
_BARRING_NO_TILE = {"box", "holes", "topology", "cover", "pieces", "fault_free"}


def _axis_cases(board: Board, axis: int) -> list[Ints]:
    """The possible parities of the lines of one axis, starting from its seam."""
    surface, areas, side = board.spec.surface, board.lines.slab_areas[axis], board.size[axis]
    seams = (0, 1) if axis in surface.glued else (0,)
    odd = np.zeros(side, np.int64)
    if not surface.mirrors(axis):
        np.cumsum(areas[:-1], out=odd[1:])
        return [(odd + seam) & 1 for seam in seams]
    # A twist pairs row i with row n+1-i. Tiles across the seam or the middle line stay in a pair.
    pairs = (side - 1) // 2
    np.cumsum((areas + areas[::-1])[:pairs], out=odd[1 : pairs + 1])
    cases = []
    for seam, middle in product(seams, (0,) if side % 2 else (0, 1)):
        cases.append(case := odd & 1)
        case[side // 2] += middle
        case[0] = seam
    return cases


def joins_one_colour(board: Board, axis: int) -> bool:
    """Whether dominoes across this axis's seam cover two cells of one chessboard colour."""
    surface, size = board.spec.surface, board.size
    return (
        axis in surface.glued
        and (size[axis] + (size[1 - axis] - 1) * (axis in surface.twisted)) % 2 == 1
    )


def needs(board: Board) -> list[Ints]:
    """For each case that the parities allow, the fewest tiles across each line."""
    lines, tiles = board.lines, board.spec.area // 2
    # Modulo 4, the chessboard colours (1 and -1) add up to 2 for each tile on a single colour.
    excess = int(board.colour[board.free].sum()) // 2
    seams = [lines.first[axis] for axis in (0, 1) if joins_one_colour(board, axis)]
    found = []
    for parts in product(*(_axis_cases(board, axis) for axis in range(len(board.size)))):
        odd = np.concatenate(parts)
        if (sum(odd[seams].tolist()) - excess) % 2 == 0 and (int(odd.sum()) - tiles) % 2 == 0:
            found.append(np.where(odd, 1, 2 * lines.required))
    return found


def required_tiles_certificate(board: Board) -> Crossings | None:
    spec = board.spec
    if not (spec.fault_free and spec.dominoes_only and spec.cover == "all") or spec.area % 2:
        return None
    room = spec.area // 2
    if room >= 2 * board.lines.count:  # no line needs more than two
        return None
    cases = needs(board)
    if any(case.sum() <= room for case in cases):
        return None
    return {"kind": "crossings", "room": room, "cases": [_written(board, case) for case in cases]}


def _written(board: Board, case: Ints) -> Case:
    """A digit for each line of each direction, starting from the seam."""
    parts = np.split((case + ord("0")).astype(np.uint8), board.lines.first[1:])
    horizontal, vertical, *layer = (part.tobytes().decode() for part in parts)
    written: Case = {"tiles": int(case.sum()), "horizontal": horizontal, "vertical": vertical}
    if layer:
        written["layer"] = layer[0]
    return written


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
