"""A strip: all sides but one are fixed, and a scan along that one decides every length.

The board is scanned layer by layer. A layer is a column, or, where the ends are glued or a twist
joins each column to its mirror image, the two columns equally far from the ends: the strip is
folded. Each cell has a bit, and so has each *need*: a set of links of which some tile must use
one, because they cross a line or lie round a point. A need comes after the last cell at which one
of its links starts. At each bit in turn, a state that lacks it lays a tile whose first cell that
is, or dies. Lines along the strip are never passed, so they have the lowest bits, as flags.

After a layer its bits are dropped, and so is a state that another beats on flags alone. A board
has a solution just when a state with every flag is left at the end. Tiles through the seam are all
laid in the first layer, and only the last `reach + 2` layers can feel the far end or the fold.
Every layer in between acts alike, whatever the length. So if the same `states` are reached after
`start` layers and `period` layers later, the verdict repeats with that period from there on.

With a `depth`, only so many rows from one edge must be covered, and only the needs within them
met. Tiles may stick out below. A length for which even that fails is impossible at every greater
height.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from ..errors import Unverified, require
from ..problem import Problem
from ..recount import MOST_BITS
from ..saved import Bools, Size, keyed, listed, whole
from .boards import Boards
from .sizes import AXES, Family

_MOST_STATES, _MOST_LAYERS = 3_000_000, 10_000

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
        others += grid.corners[1].tolist()
    along, others = ([n for n in ns if rim[np.mod(n, grid.cells)].all()] for ns in (along, others))
    return along, others


def _layers(problem: Problem, axis: int, folded: bool, depth: int) -> list[Slice]:
    grid, coordinates = problem.grid, np.indices(problem.size).reshape(len(problem.size), -1)
    column = coordinates[axis]
    layer_of = np.minimum(column, problem.size[axis] - 1 - column) if folded else column
    order = np.lexsort((column, layer_of)).tolist()
    rank = np.argsort(order).tolist()
    rim = coordinates[1 - axis] < depth if depth else problem.free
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
    laid += [([cell], []) for cell in np.flatnonzero(~rim).tolist()]  # these may stay empty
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


def _refuse_too_many(states: int) -> None:
    if states > _MOST_STATES:
        raise Unverified("the strip has too many states")


def _after(layer: Slice, before: States, watch: Callable[[int], None]) -> States:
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


class Strip:
    """`size` gives the fixed sides. Whatever is worked out is kept for other families."""

    def __init__(self, boards: Boards, size: Size, axis: int, depth: int) -> None:
        grid = boards.sample.grid
        self.boards, self.size, self.axis, self.depth = boards, size, axis, depth
        self.fold = 2 if axis in grid.glued or grid.is_mirrored(axis) else 1
        self.last_layers = boards.reach + 2
        self.sliced: dict[int, list[Slice]] = {}
        self.steps: dict[tuple[Slice, States], States] = {}
        self.reached: list[States] = [frozenset({0})]
        self.watch: Callable[[int], None] = _refuse_too_many  # is told how many states are held

    def layers(self, length: int) -> list[Slice]:
        if length not in self.sliced:
            size = (*self.size[: self.axis], length, *self.size[self.axis + 1 :])
            problem = self.boards.problem(size)
            if problem.area**2 * len(problem.grid.forms) > MOST_BITS:
                raise Unverified("the strip is too wide")
            self.sliced[length] = _layers(problem, self.axis, self.fold == 2, self.depth)
        return self.sliced[length]

    def after(self, layer: Slice, states: States) -> States:
        if (layer, states) not in self.steps:
            self.steps[layer, states] = _after(layer, states, self.watch)
        return self.steps[layer, states]

    def states(self, passed: int) -> States:
        """After so many layers of a long board."""
        first, middle, *_ = self.layers(self.fold * (2 + self.last_layers))
        while len(self.reached) <= passed:
            layer = middle if len(self.reached) > 1 else first
            self.reached.append(self.after(layer, self.reached[-1]))
        return self.reached[passed]

    def is_solved(self, length: int, start: int, period: int) -> bool:
        """A long board is one with a single middle layer, and `extra` more."""
        extra = max((length + self.fold - 1) // self.fold - 2 - self.last_layers, 0)
        layers, states = self.layers(length - self.fold * extra), self.reached[0]
        if extra:
            passed = 2 + extra
            layers = layers[2:]
            states = self.states(min(passed, start + (passed - start) % period))
        for layer in layers:
            states = self.after(layer, states)
        return layers[-1].every_flag in states


def check(
    boards: Boards, family: Family, solved: bool, certificate: Any, strips: dict[Any, Strip]
) -> None:
    keyed(certificate, ("kind", "along", "start", "period", "states"), ["depth"])
    require(certificate["along"] in AXES[: len(family)], "there is no such axis")
    axis, grid = AXES.index(certificate["along"]), boards.sample.grid
    start, period = (whole(certificate[key], 1, _MOST_LAYERS) for key in ("start", "period"))
    size = [sides.first * (other != axis) for other, sides in enumerate(family)]
    if depth := whole(certificate.get("depth", 0), 0):
        has_edge = len(family) == 2 and 1 - axis not in grid.glued and not grid.twisted
        require(has_edge and not solved, "a rim proves impossibility, and only beside an edge")
        require(size[1 - axis] > depth, "the rim is as deep as the board")
        size[1 - axis] = depth + boards.reach
    else:
        fixed = all(not sides.step for other, sides in enumerate(family) if other != axis)
        require(fixed, "a strip has only one free side")
    strip = strips.setdefault((*size, depth), Strip(boards, tuple(size), axis, depth))
    states = frozenset(map(whole, listed(certificate["states"])))
    recur = strip.states(start) == states == strip.states(start + period)
    require(recur, "these are not the states that recur")
    settled = strip.fold * (start + 2 + strip.last_layers)
    for length in family[axis].examples(settled, strip.fold * period):
        failure = f"the strip of length {length} has {'no' if solved else 'a'} solution"
        require(strip.is_solved(length, start, period) == solved, failure)
