"""Tilings of a strip, found by walking back through the states of the kernel's scan.

Far from both ends, each step back depends only on the state and on the place in the scan's period.
So the walk comes round in a cycle, and lengths that differ by that cycle are tiled alike.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache, lru_cache
from itertools import accumulate
from math import lcm
from typing import Any

import numpy as np

from pavage.bundling.lean.families.patterns import Tiling
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.layers import Slice, States, needs_of
from pavage.kernel.families.sizes import AXES, Family, Sides
from pavage.kernel.families.strip import Strip
from pavage.kernel.problem import Problem
from pavage.kernel.saved import Size

_MIDDLE = 1  # the layer of a short board that stands for all the middle ones of a long board


def _tiles_of_moves(problem: Problem, axis: int, folded: bool) -> Tiling:
    """The placements in the order of the scan's moves: by first bit, and then by their masks."""
    cells, tiles = problem.grid.cells, problem.every_placement
    column = np.indices(problem.size)[axis].ravel()
    layer = np.minimum(column, problem.size[axis] - 1 - column) if folded else column
    rank = np.argsort(np.lexsort((column, layer))).tolist()
    flags, needs = needs_of(problem, axis, problem.free)
    needs.sort(key=lambda need: sorted((rank[at % cells], at // cells) for at in need)[::-1])
    masks = defaultdict[int, int](int)
    for bit, need in enumerate(flags + needs):
        for link in need:
            masks[link] |= 1 << bit

    def order(tile: int) -> tuple[int, list[int], int]:
        own = sorted(rank[cell] for cell in tiles.cells[tile].tolist() if cell >= 0)
        met = 0
        for link in tiles.links[tile].tolist():
            met |= masks[link]
        return own[0], own[::-1], met

    in_order = tiles[np.array(sorted(range(len(tiles)), key=order), np.intp)]
    return list(zip(in_order.form.tolist(), in_order.corner.tolist(), strict=True))


def _way_to(layer: Slice, before: States, after: int) -> tuple[int, tuple[int, ...]]:
    """A state that leads to `after`, and the numbers of the layer's moves that it takes."""
    front, flags = divmod(after, 1 << layer.flags)
    goal = (((front + 1) << len(layer.moves)) - 1) << layer.flags | flags
    ways = {state: (state, tuple[int, ...]()) for state in sorted(before) if not state & ~goal}
    firsts = accumulate(map(len, layer.moves), initial=0)
    for place, (moves, first) in enumerate(zip(layer.moves, firsts, strict=False), layer.flags):
        for state in [state for state in ways if not state >> place & 1]:
            origin, taken = ways.pop(state)
            for number, (cells, marks) in enumerate(moves, first):
                if not state & cells and not marks & ~goal:
                    ways.setdefault(state | marks, (origin, (*taken, number)))
    return ways[goal]


class Walks:
    """For one strip, whose states have this `period` from `start` on."""

    def __init__(self, boards: Boards, size: Size, axis: int, start: int, period: int) -> None:
        self._axis, self._start, self._period = axis, start, period
        self._strip = Strip(boards, size, axis, 0)
        self._way_to, self._placements = cache(_way_to), cache(self._placements_by_layer)

    def _placements_by_layer(self, length: int) -> list[Tiling]:
        strip = self._strip
        problem = strip.boards.problem(strip.size_with(length))
        tiles = iter(_tiles_of_moves(problem, self._axis, strip.fold == 2))
        return [
            [next(tiles) for moves in layer.moves for _ in moves] for layer in strip.layers(length)
        ]

    def _states(self, passed: int) -> States:
        recurring = self._start + (passed - self._start) % self._period
        return self._strip.states(min(passed, recurring))

    def _shortened(self, length: int) -> tuple[int, int]:
        """The length with only one middle layer, and how many more there are."""
        fold = self._strip.fold
        extra = max((length + fold - 1) // fold - _MIDDLE - 1 - self._strip.last_layers, 0)
        return length - fold * extra, extra

    def _walk(self, length: int) -> list[tuple[int, tuple[int, ...]]]:
        """For each layer, the state before it and the moves in it."""
        short, extra = self._shortened(length)
        layers = self._strip.layers(short)
        layers = layers[:_MIDDLE] + layers[_MIDDLE : _MIDDLE + 1] * extra + layers[_MIDDLE:]
        reached = [self._states(passed) for passed in range(_MIDDLE + extra + 1 if extra else 1)]
        for layer in layers[len(reached) - 1 : -1]:
            reached.append(self._strip.after(layer, reached[-1]))
        walk, state = [], layers[-1].every_flag
        for layer, before in zip(layers[::-1], reached[::-1], strict=True):
            state, moves = self._way_to(layer, before, state)
            walk.append((state, moves))
        return walk[::-1]

    def tiling(self, size: Size) -> Tiling:
        short, extra = self._shortened(size[self._axis])
        placements, tiles = self._placements(short), Tiling()
        for layer, (_, moves) in enumerate(self._walk(size[self._axis])):
            inserted = min(max(layer - _MIDDLE, 0), extra)  # layers before this one
            for move in moves:
                form, (*corner,) = placements[layer - inserted][move]
                is_folded_back = self._strip.fold == 2 and 2 * corner[self._axis] >= short
                corner[self._axis] += 2 * extra - inserted if is_folded_back else inserted
                tiles.append((form, corner))
        return tiles

    def _cycle(self, length: int) -> int:
        """The length of the walk's cycle, for long boards in this one's class of the period."""
        strip, step = self._strip, self._strip.fold * self._period
        while True:
            length += step * (length // step + 1)
            states = [state for state, _ in self._walk(length)]
            settled = states[max(self._start, _MIDDLE) : -strip.last_layers][:: -self._period]
            if settled and settled[-1] in settled[:-1]:
                return step * (settled[-2::-1].index(settled[-1]) + 1)

    def classes(self, family: Family) -> list[Family]:
        """They cover the family, and the long boards of each are tiled alike."""
        lengths = family[self._axis]
        if not lengths.step:
            return [family]

        def split(sides: Sides, period: int) -> list[Sides]:
            step = lcm(sides.step, period)
            return [Sides(sides.first + more, step) for more in range(0, step, sides.step)]

        return [
            (*family[: self._axis], part, *family[self._axis + 1 :])
            for sides in split(lengths, self._strip.fold * self._period)
            for part in split(sides, self._cycle(sides.first))
        ]


_kept_walks = lru_cache(maxsize=1)(Walks)  # one scan often serves many families


def walks_of(boards: Boards, family: Family, certificate: dict[str, Any]) -> Walks:
    """For a solved family whose certificate is a `strip`."""
    along = AXES.index(certificate["along"])
    size = tuple(0 if axis == along else sides.first for axis, sides in enumerate(family))
    return _kept_walks(boards, size, along, certificate["start"], certificate["period"])
