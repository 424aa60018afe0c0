"""Rotation, segmentation and injection: "Dominos sur grilles trouées", sections 3.3.1 and 3.3.4.

An even square is a nest of frames, each a cycle of even length. Obstacles cut a frame into
segments. A segment of even length is tiled from end to end, by the frame's own dominoes or by the
rotated ones. An odd segment first sends one domino into the next frame, where its other half is a
new obstacle: that is an injection.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from random import Random

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import Run
from pavage.backends.methods.holes_paper.construction import Construction
from pavage.geometry import Board

MOST_ATTEMPTS = 200
MOST_CELLS_TRIED = 20_000_000  # over all attempts


def _frame(side: int, depth: int) -> Ints:
    """The cells of a frame, clockwise from its top left corner. Depth 0 is the rim."""
    steps = np.repeat([1, side, -1, -side], side - 2 * depth - 1)
    cells: Ints = depth * (side + 1) + np.cumsum(steps) - steps
    return cells


def _segments(frame: Ints, free: Bools) -> list[Ints]:
    obstacles = np.flatnonzero(~free[frame]).tolist()
    if not obstacles:
        return [frame]
    twice = np.tile(frame, 2)
    return [twice[a + 1 : b] for a, b in pairwise([*obstacles, obstacles[0] + len(frame)])]


def _injections(segment: Ints, side: int, depth: int, free: Bools) -> Iterator[tuple[int, int]]:
    """(place in the segment, cell at that depth), for the dominoes that leave two even parts."""
    for place in range(0, len(segment), 2):
        row, column = divmod(int(segment[place]), side)
        for r, c in ((row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)):
            if min(r, c, side - 1 - r, side - 1 - c) == depth and free[r * side + c]:
                yield place, r * side + c


def _attempt(board: Board, meeting: int, random: Random | None) -> Ints | None:
    """Injects towards the frame at depth `meeting`, where the obstacles left must alternate.

    Without `random`, each injection lies as near to its obstacle as it can.
    """
    side, free = board.size[0], board.free.copy()
    laid: list[Ints] = []  # cells, two to a domino
    for depth in (*range(meeting), *range(side // 2 - 1, meeting - 1, -1)):
        for segment in _segments(_frame(side, depth), free):
            if len(segment) % 2 == 0:
                laid.append(segment)
                continue
            if depth == meeting:
                return None
            ways = _injections(segment, side, depth + (1 if depth < meeting else -1), free)
            way = random.choice([*ways] or [None]) if random else next(ways, None)
            if way is None:
                return None
            place, cell = way
            free[cell] = False
            laid.append(np.insert(segment, place, cell))
    first, second = np.sort(np.concatenate(laid).reshape(-1, 2), axis=1).T
    links: Ints = first + board.cells * (second == first + 1)
    return links


class Frames(Construction):
    name = "frames"
    summary = "concentric frames, rotated and cut at the holes (even squares)"

    def links(self, board: Board, run: Run) -> Ints | None:
        frames = board.size[0] // 2
        # This always works for one pair: an injected obstacle keeps its colour, so it never lands
        # on the other hole, and the two cut their frame into even segments.
        links = _attempt(board, frames - 1, None)
        random = Random(run.seed or 0)
        for _ in range(min(MOST_ATTEMPTS, MOST_CELLS_TRIED // board.cells)):
            if links is not None or not run.seconds_left():
                break
            links = _attempt(board, random.randrange(frames), random)
        return links
