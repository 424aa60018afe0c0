"""A board cut into layers, and the states in which a scan can leave each of them.

A layer is a column, or, where the ends are glued or a twist joins each column to its mirror image,
the two columns equally far from the ends: the board is *folded*. Each cell has a bit, and so has
each *need*: a set of links of which some tile must use one, because they cross a line or lie round
a point. A need comes after the last cell at which one of its links starts. At each bit in turn, a
state that lacks it lays a tile whose first cell that is, passes a hole, or dies. Lines along the
scan are never passed, so they have the lowest bits, as flags.

After a layer its bits are dropped, and so is a state that another beats on flags alone. A board
has a solution just when a state with every flag is left at the end.

With a `depth`, only so many rows from one edge, the *rim*, must be covered, and only the needs
within them met.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..problem import Problem
from ..saved import Bools

States = frozenset[int]
Move = tuple[int, int]  # a tile: the bits of its cells, and those together with all that it meets


class Slice(NamedTuple):
    flags: int  # how many
    moves: tuple[tuple[Move, ...], ...]  # for each of its bits

    @property
    def every_flag(self) -> int:
        """The state in which a solution ends."""
        return (1 << self.flags) - 1

    def left_behind(self, state: int) -> int:
        """The state without this layer's bits."""
        front, flags = divmod(state, 1 << self.flags)
        later_bits = front >> len(self.moves)
        return (later_bits << self.flags) | flags


def needs_of(problem: Problem, axis: int, rim: Bools) -> tuple[list[list[int]], list[list[int]]]:
    """The links of each line along the strip, and those of each other need."""
    grid, along, others = problem.grid, list[list[int]](), list[list[int]]()
    for line in np.flatnonzero(problem.required_lines):
        across = grid.first_line(axis) <= line < grid.first_line(axis + 1)
        (others if across else along).append(np.flatnonzero(grid.line_of == line).tolist())
    if "tatami" in problem.spec:
        cells, links = grid.corners
        others += links[problem.free[cells].all(axis=1)].tolist()
    along, others = ([n for n in ns if rim[np.mod(n, grid.cells)].all()] for ns in (along, others))
    return along, others


def layers_of(problem: Problem, axis: int, folded: bool, depth: int) -> list[Slice]:
    grid, coordinates = problem.grid, np.indices(problem.size).reshape(len(problem.size), -1)
    column = coordinates[axis]
    layer_of = np.minimum(column, problem.size[axis] - 1 - column) if folded else column
    order = np.lexsort((column, layer_of)).tolist()
    rank = np.argsort(order).tolist()
    rim = coordinates[1 - axis] < depth if depth else np.ones(grid.cells, bool)
    along, others = needs_of(problem, axis, rim)

    def ranks(links: list[int]) -> list[tuple[int, int]]:
        return sorted((rank[link % grid.cells], link // grid.cells) for link in links)[::-1]

    # A bit is the rank of a cell and no links, or the rank of the cell that a need follows.
    bits: list[tuple[int, Any, list[int]]] = [(at, [], []) for at in range(grid.cells)]
    bits = sorted(bits + [(ranks(need)[0][0], ranks(need), need) for need in others])
    bit_of = {order[at]: bit for bit, (at, _, need) in enumerate(bits) if not need}
    meets, flags = defaultdict[int, int](int), defaultdict[int, int](int)
    for bit, (_, _, need) in enumerate(bits):
        for link in need:
            meets[link] |= 1 << bit
    for flag, line in enumerate(along):
        flags.update(dict.fromkeys(line, 1 << flag))

    tiles = problem.every_placement
    tiles = tiles[np.flatnonzero(np.append(rim, False)[tiles.cells].any(axis=1))]
    laid = list(zip(tiles.cells.tolist(), tiles.links.tolist(), strict=True))
    may_stay_empty = np.flatnonzero(~(rim & problem.free))
    laid += [([cell], []) for cell in may_stay_empty.tolist()]
    starting = defaultdict(list)
    for cells, links in laid:
        own = [bit_of[cell] for cell in cells if cell >= 0]
        met = crossed = 0
        for link in links:
            met, crossed = met | meets[link], crossed | flags[link]
        starting[min(own)].append((sum(1 << bit for bit in own), met, crossed))

    def moves(bit: int, passed: int) -> tuple[Move, ...]:
        def in_state(bits: int) -> int:
            """Those of earlier layers are dropped, and the flags lie below the rest."""
            return (bits >> passed) << len(along)

        laid_here = starting[bit]
        return tuple(
            sorted((in_state(own), in_state(own | met) | lines) for own, met, lines in laid_here)
        )

    groups = groupby(range(len(bits)), lambda bit: layer_of[order[bits[bit][0]]])
    spans = [list(group) for _, group in groups]
    return [Slice(len(along), tuple(moves(bit, span[0]) for bit in span)) for span in spans]


def states_after(layer: Slice, before: States, watch: Callable[[int], None]) -> States:
    states = set(before)
    for place, moves in enumerate(layer.moves, layer.flags):
        lacking = [state for state in states if not state & (1 << place)]
        states.difference_update(lacking)
        for cells, marks in moves:
            states.update([state | marks for state in lacking if not state & cells])
        watch(len(states))
    kept, unbeaten = defaultdict[int, list[int]](list), []
    for state in sorted(states, reverse=True):  # a state comes after those that beat it
        front, flags = divmod(state, 1 << layer.flags)
        if not any((flags | other) == other for other in kept[front]):
            kept[front].append(flags)
            unbeaten.append(state)
    return frozenset(map(layer.left_behind, unbeaten))
