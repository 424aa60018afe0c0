"""Sweeping a strip until its states recur. `pavage.kernel.families.strip` gives the argument.

A state is a set of bits, numbered as the kernel numbers them: first a flag for each line along the
strip, and then the cells and needs of the layers to come.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import Run, TooLarge
from pavage.geometry import Board
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, Axis, Chart
from pavage.questions.classify.facts import AXES, Fact, Sides, sizes_from, with_axis
from pavage.questions.classify.fewest import fewest_families
from pavage.spec.families import Family
from pavage.spec.shapes import Size

_MOST_LAYERS = 1_000  # before the states must recur
_WORK_PER_STATE = 1_000  # a sweep may handle this many times as many states as it may hold at once

States = frozenset[int]


class _Layer(NamedTuple):
    """For each bit of the layer, the tiles that start there: their cells, and all their bits."""

    flags: int
    tiles: tuple[frozenset[tuple[int, int]], ...]


class _Numbering:
    """The bits of one board, before any layer is dropped."""

    def __init__(self, board: Board, axis: int, folded: bool, rim: Bools) -> None:
        self.board, self.rim = board, rim
        column = board.coordinates(np.arange(board.cells))[:, axis] - 1
        layer = np.minimum(column, board.size[axis] - 1 - column) if folded else column
        rank = np.argsort(np.lexsort((column, layer)))
        lines = np.flatnonzero(board.lines.required).tolist()
        across = [line for line in lines if board.lines.place(line)[0] == axis]
        self.flagged = self._in_rim([self._links(line) for line in lines if line not in across])
        points = list(board.corners[1]) if board.spec.tatami else []
        self.needs = self._in_rim([*map(self._links, across), *points])

        # A cell's key is its rank. A need's is that of its last cell, and then its links.
        keys = [[place] for place in rank.tolist()]
        for links in self.needs:
            link_axis, cell = np.divmod(links, board.cells)
            ranked = np.sort(rank[cell] * len(board.size) + link_axis)[::-1]
            keys.append([int(rank[cell].max()), *ranked.tolist()])
        self.bit = np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).tolist()
        self.widths = np.bincount(np.sort(layer)[[key[0] for key in keys]]).tolist()

    def _links(self, line: int) -> Ints:
        return np.flatnonzero(self.board.lines.of_link == line)

    def _in_rim(self, needs: list[Ints]) -> list[Ints]:
        return [links for links in needs if self.rim[links % self.board.cells].all()]

    def _tiles(self) -> Iterator[tuple[int, int]]:
        """Each tile's cells and all its bits, with the flags below them."""
        board, flags = self.board, len(self.flagged)
        of_cell = [1 << flags + bit for bit in self.bit[: board.cells]] + [0]
        of_link = [0] * len(board.lines.of_link)
        bits = [*range(flags), *(flags + bit for bit in self.bit[board.cells :])]
        for bit, links in zip(bits, self.flagged + self.needs, strict=True):
            for link in links.tolist():
                of_link[link] |= 1 << bit
        in_rim = np.append(self.rim, False)[board.placements.cells]
        tiles = board.placements[np.flatnonzero(in_rim.any(axis=1))]
        for cells, links in zip(tiles.cells.tolist(), tiles.links.tolist(), strict=True):
            marks = covered = sum(of_cell[cell] for cell in cells)
            for link in links:
                marks |= of_link[link]
            yield covered, marks
        for cell in np.flatnonzero(~self.rim).tolist():  # as if an empty cell were a tile
            yield of_cell[cell], of_cell[cell]

    def layers(self) -> Iterator[_Layer]:
        flags, starting, passed = len(self.flagged), defaultdict(list), 0
        for cells, marks in self._tiles():
            starting[(cells & -cells).bit_length() - 1 - flags].append((cells, marks))
        for width in self.widths:
            tiles = (
                frozenset(
                    (_dropped(cells, flags, passed), _dropped(marks, flags, passed))
                    for cells, marks in starting[bit]
                )
                for bit in range(passed, passed + width)
            )
            yield _Layer(flags, tuple(tiles))
            passed += width


def _dropped(state: int, flags: int, bits: int) -> int:
    """Without so many bits above the flags."""
    return state >> flags + bits << flags | state & (1 << flags) - 1


def _unbeaten(states: set[int], flags: int) -> Iterator[int]:
    """Those for which no other has the same frontier and more flags."""
    by_frontier = defaultdict(list)
    for state in states:
        by_frontier[state >> flags].append(state)
    for alike in by_frontier.values():
        kept: list[int] = []
        for state in sorted(alike, key=int.bit_count, reverse=True):
            if all(state & ~other for other in kept) or not kept:
                kept.append(state)
        yield from kept


class Sweep:
    """Along one axis of boards whose other sides are those of `size`.

    With a `depth`, it covers only so many rows from the edge, of a board of any greater height.
    """

    def __init__(self, family: Family, size: Size, axis: int, depth: int = 0) -> None:
        self.family, self.axis, self.depth = family, axis, depth
        self.reach = Board(family.sample).forms.reach
        self.size = with_axis(size, 1 - axis, depth + self.reach) if depth else size
        self.fold = 2 if axis in family.surface.glued or family.surface.mirrors(axis) else 1
        self._boards: dict[int, list[_Layer]] = {}
        self._done: dict[tuple[_Layer, States], States] = {}
        self._run, self._most_states, self._work_left = Run(), 0, 0

    def _layers(self, length: int) -> list[_Layer]:
        if length not in self._boards:
            board = Board(self.family.sized(with_axis(self.size, self.axis, length)))
            rim = board.free
            if self.depth:
                rim = board.coordinates(np.arange(board.cells))[:, 1 - self.axis] <= self.depth
            self._boards[length] = list(_Numbering(board, self.axis, self.fold == 2, rim).layers())
        return self._boards[length]

    def _swept(self, layers: list[_Layer], states: States) -> States:
        for layer in layers:
            if (layer, states) not in self._done:
                self._done[layer, states] = self._after(layer, states)
            states = self._done[layer, states]
        return states

    def _after(self, layer: _Layer, before: States) -> States:
        states = set(before)
        for place, tiles in enumerate(layer.tiles):
            bit = 1 << layer.flags + place
            open_here = [state for state in states if not state & bit]
            states.difference_update(open_here)
            for cells, marks in tiles:
                states.update([state | marks for state in open_here if not state & cells])
            self._work_left -= len(states)
            if (
                len(states) > self._most_states
                or min(self._work_left, self._run.seconds_left()) <= 0
            ):
                raise TooLarge("the strip has too many states")
        kept = _unbeaten(states, layer.flags) if layer.flags else states
        return frozenset(_dropped(state, layer.flags, len(layer.tiles)) for state in kept)

    def facts(self, most_states: int, run: Run) -> list[Fact]:
        """The verdict on every length. Raises TooLarge, and can then go on with more states."""
        self._run, self._most_states = run, most_states
        self._work_left = most_states * _WORK_PER_STATE
        # The shortest board that has a first layer, a middle one, and all that feel the far end.
        shortest = self.fold * (self.reach + 4)
        first, middle, *_ = self._layers(shortest)
        reached = [frozenset({0}), self._swept([first], frozenset({0}))]
        seen = {reached[1]: 1}
        while (states := self._swept([middle], reached[-1])) not in seen:
            seen[states] = len(reached)
            reached.append(states)
            if len(reached) > _MOST_LAYERS:
                raise TooLarge("the strip's states take too long to recur")
        start, period = seen[states], len(reached) - seen[states]
        reached += reached[start:] * 2  # so that a whole period follows the shortest board

        ends = [(self._layers(length), reached[0]) for length in range(1, shortest + 1)]
        tails = [self._layers(shortest - odd)[2:] for odd in reversed(range(self.fold))]
        ends += [(tail, states) for states in reached[3 : max(start, 3) + period] for tail in tails]
        solved = [(1 << layers[0].flags) - 1 in self._swept(layers, s) for layers, s in ends]
        certificate: dict[str, Any] = {"kind": "strip", "along": AXES[self.axis]}
        certificate |= {"depth": self.depth} if self.depth else {}
        certificate |= {"start": start, "period": period, "states": sorted(states)}
        return list(self._families(solved, self.fold * period, certificate))

    def _families(self, solved: list[bool], period: int, certificate: Any) -> Iterator[Fact]:
        lengths = Axis(1, len(solved) - period, period)
        chart = Chart((Axis(1, 1, 0), lengths), np.where([solved], SOLVED, IMPOSSIBLE)).shortest()
        across = sizes_from(self.size)
        if self.depth:
            across = with_axis(across, 1 - self.axis, Sides(self.depth + 1, 1))
        else:
            for _, sides in fewest_families(chart, chart.codes == SOLVED):
                yield Fact(with_axis(across, self.axis, sides), "solved", certificate)
        for _, sides in fewest_families(chart, chart.codes == IMPOSSIBLE):
            yield Fact(with_axis(across, self.axis, sides), "impossible", certificate)
