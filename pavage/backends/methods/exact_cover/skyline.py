"""Rectangles in a rectangle, with no table of placements: the state is the outline of what is laid.

The board fills from the bottom, always at the left end of its narrowest valley. Only narrow pieces
can fill a narrow valley, and only low ones a column that is nearly full, so a branch ends when the
pieces in stock are too few for that.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.backends.methods.exact_cover.walk import NODE, STATUS, Records, Walk, uniform
from pavage.jit import helper
from pavage.jit.native import NativeLoop, packed

ACROSS, UP = 0, 1
_NODE_WORK = 10
_NODE = [
    *NODE,
    ("steps", "i8"),  # in its skyline, which are numbered from 1, between two walls
    ("valley", "i8"),  # the step to build on
    ("left", "i8"),  # where that starts
]
_STEP = [("width", "i4"), ("height", "i4")]


class Stock(NamedTuple):
    """An option is a piece lying one way round. They come largest first."""

    size: Ints  # of the board, by axis
    sides: Ints  # by option and axis
    piece: Ints  # by option
    copies: Ints  # by piece; together they have the board's area
    area: Ints  # by piece
    by_least_side: Ints  # by axis: the pieces, from the one that can be shortest along it
    fitting: Ints  # by axis and length: how many of those fit in it


def stock_of(size: Ints, sides: Ints, piece: Ints, copies: Ints) -> Stock:
    area, least = np.zeros_like(copies), np.full((2, len(copies)), size.max() + 1)
    area[piece] = sides.prod(axis=1)
    for axis in (ACROSS, UP):
        np.minimum.at(least[axis], piece, sides[:, axis])
    lengths = np.arange(size.max() + 1)
    fitting = np.array([np.searchsorted(np.sort(row), lengths, side="right") for row in least])
    columns = (size, sides, piece, copies, area, np.argsort(least, axis=1), fitting)
    return Stock(*(np.ascontiguousarray(column, np.int64) for column in columns))


class Outlines(NamedTuple):
    status: Records
    nodes: Records
    stack: Ints
    scores: Floats  # beside the stack, while a node is being shuffled
    steps: Records  # by depth
    unused: Ints  # by piece
    demand: Ints  # by axis and n: the area that only the first n of `by_least_side` can fill


@helper
def _add_step(outlines: Outlines, depth: int, width: int, height: int) -> None:
    node = outlines.nodes[depth]
    if outlines.steps[depth, node.steps].height == height:
        outlines.steps[depth, node.steps].width += width
    elif width:
        node.steps += 1
        step = outlines.steps[depth, node.steps]
        step.width, step.height = width, height


@helper
def _lay(stock: Stock, outlines: Outlines, depth: int, option: int) -> None:
    """Writes the skyline at `depth + 1`."""
    node, child = outlines.nodes[depth], outlines.nodes[depth + 1]
    child.steps = 0
    for at in range(1, node.steps + 1):
        step = outlines.steps[depth, at]
        width = step.width
        if at == node.valley:
            top = step.height + stock.sides[option, UP]
            _add_step(outlines, depth + 1, stock.sides[option, ACROSS], top)
            width -= stock.sides[option, ACROSS]
        _add_step(outlines, depth + 1, width, step.height)
    outlines.steps[depth + 1, child.steps + 1].height = outlines.steps[0, 0].height


@helper
def _survey(stock: Stock, outlines: Outlines, depth: int) -> bool:
    """Finds the narrowest valley. False if the narrow or the low pieces are too few."""
    node, steps, demand = outlines.nodes[depth], outlines.steps, outlines.demand
    for pieces in range(demand.shape[1]):
        demand[ACROSS, pieces] = demand[UP, pieces] = 0
    left, narrowest = 0, stock.size[ACROSS] + 1
    for at in range(1, node.steps + 1):
        width, height = steps[depth, at].width, steps[depth, at].height
        rim = min(steps[depth, at - 1].height, steps[depth, at + 1].height, stock.size[UP])
        if height < rim:
            demand[ACROSS, stock.fitting[ACROSS, width]] += width * (rim - height)
            if width < narrowest:
                narrowest, node.valley, node.left = width, at, left
        room = stock.size[UP] - height
        demand[UP, stock.fitting[UP, room]] += width * room
        left += width
    least = 0
    for axis in range(2):
        spare = 0
        for pieces in range(len(stock.copies)):
            spare -= demand[axis, pieces]
            least = min(least, spare)
            piece = stock.by_least_side[axis, pieces]
            spare += outlines.unused[piece] * stock.area[piece]
    return least == 0


@helper
def _list_branches(stock: Stock, outlines: Outlines, depth: int, shuffled: bool) -> None:
    """Some mirror image has its earliest corner option first, so no corner takes an earlier."""
    node = outlines.nodes[depth]
    valley, end = outlines.steps[depth, node.valley], node.next
    room = stock.size[UP] - valley.height
    in_corners = outlines.nodes[1].option if depth > 1 and not shuffled else 0
    for option in range(len(stock.piece)):
        width, height = stock.sides[option, ACROSS], stock.sides[option, UP]
        at_side = (node.left == 0) | (node.left + width == stock.size[ACROSS])
        at_end = (valley.height == 0) | (height == room)
        fits = (width <= valley.width) & (height <= room)
        allowed = (option >= in_corners) | (not at_side & at_end)
        outlines.stack[end] = option
        end += fits & allowed & (outlines.unused[stock.piece[option]] > 0)
    node.end = end


@helper
def _shuffle_branches(stock: Stock, outlines: Outlines, depth: int) -> None:
    """Pieces that fit the valley exactly come first, and larger pieces mostly before smaller."""
    node, stack, scores = outlines.nodes[depth], outlines.stack, outlines.scores
    for end in range(node.next, node.end):
        option, at = stack[end], end
        width, height = stock.sides[option, ACROSS], stock.sides[option, UP]
        score = (width + height) * (1 + uniform(outlines.status))
        if width == outlines.steps[depth, node.valley].width:
            score += stock.sides[0, ACROSS] + stock.sides[0, UP]
        while at > node.next and scores[at - 1] < score:
            stack[at], scores[at] = stack[at - 1], scores[at - 1]
            at -= 1
        stack[at], scores[at] = option, score


@helper
def _write(stock: Stock, outlines: Outlines, depth: int, found: Ints) -> None:
    for at in range(found.shape[1]):
        found[0, at] = -1
    for at in range(1, depth + 1):
        node = outlines.nodes[at]
        corner = outlines.steps[at, node.valley].height * stock.size[ACROSS] + node.left
        found[0, at - 1] = corner * len(stock.piece) + node.option


def _build(stock: Stock, outlines: Outlines, shuffled: bool, found: Ints, until: int) -> int:
    """Goes on until the search ends, its work reaches `until`, or it has written one packing."""
    status, nodes, unused = outlines.status[0], outlines.nodes, outlines.unused
    depth, top, work, listed = status.depth, status.top, status.work, 0
    while depth >= 0:
        node, child = nodes[depth], nodes[depth + 1]
        if node.next == node.end:
            depth -= 1
            if depth > 0:
                unused[stock.piece[nodes[depth].option]] += 1
            continue
        if depth >= top and (work >= until or listed):
            break
        option = node.option = outlines.stack[node.next]
        node.next += 1
        work += _NODE_WORK
        if depth > 0:  # the first skyline, the bare floor, is there already
            _lay(stock, outlines, depth, option)
            unused[stock.piece[option]] -= 1
        child.next = child.end = node.end
        if child.steps == 1 and outlines.steps[depth + 1, 1].height == stock.size[UP]:
            _write(stock, outlines, depth, found)
            listed = 1
        elif _survey(stock, outlines, depth + 1):
            if depth + 1 < top:
                child.end += 1
            else:
                _list_branches(stock, outlines, depth + 1, shuffled)
                if shuffled:
                    _shuffle_branches(stock, outlines, depth + 1)
        depth += 1
    status.nodes += (work - status.work) // _NODE_WORK
    status.depth, status.work = depth, work
    return listed


_compiled_build = NativeLoop(__name__, "_build")


class SkylineWalk(Walk):
    """Finds packings, one at a time, and does not count them.

    In a solution, a tile is (its corner's cell, in rows from the floor) * options + its option.
    """

    def __init__(self, stock: Stock, seed: int | None = None) -> None:
        """With a seed, each search takes the branches in another order."""
        self.stock = stock
        self._shuffled = seed is not None
        depths, (width, height) = int(stock.copies.sum()) + 3, stock.size
        self._outlines = Outlines(
            status=np.zeros(1, np.dtype(STATUS, align=True)),
            nodes=np.zeros(depths, np.dtype(_NODE, align=True)),
            stack=np.zeros(depths * len(stock.piece), np.int64),
            scores=np.zeros(depths * len(stock.piece)),
            steps=np.zeros((depths, min(width, depths) + 2), np.dtype(_STEP, align=True)),
            unused=stock.copies.copy(),
            demand=np.zeros((2, len(stock.copies) + 1), np.int64),
        )
        status, nodes, stack, _, steps, *_ = self._outlines
        steps["height"][:, 0] = height + 1  # the left wall
        nodes["steps"][1], steps[1, 1], steps[1, 2] = 1, (width, 0), (0, height + 1)
        super().__init__(status, nodes, stack, nothing=-1)
        self._status["random"] = (seed or 0) % 2**63
        self._packed = packed(stock), packed(self._outlines)

    def _reset(self, laid: Sequence[int]) -> bool:
        """The options must be ones that `branches` or `shed` gave."""
        self._outlines.unused[:] = self.stock.copies
        return True

    def _descend(self, found: Ints, until: int) -> int:
        assert len(found), "a skyline search does not count"
        return _compiled_build(*self._packed, self._shuffled, found, until)
