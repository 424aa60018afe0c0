"""A scan that lays each tile one cell at a time, and leaves its shape open until it must choose.

A scan of whole tiles has a state for each way to cover the cells ahead. With many large pieces
those are legion: a row of 8 cells can begin rectangles of 8^8 different heights. Here a state only
says how each *open* tile, one that is begun and not finished, may go on.

The ways to go on are the nodes of a zero-suppressed decision diagram. A node has the next cell
that the tile could take, and leads to one node if it takes that cell and to another if it does not.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pavage.arrays import Ints, Words, group_by
from pavage.models.system import System

SECONDS_PER_ENTRY = 1e-6  # of a System, to make its diagram
_FINISHED, _STUCK = 0, 1  # the two nodes that have no cell
_NO_ROOT = -1


def _entries_by_option(system: System, order: Ints) -> Iterator[tuple[int, list[int], Hashable]]:
    """Each usable option, the steps of its cells in order, and its weights in the other rows."""
    place = np.append(order, np.arange(system.cells, len(system.low)))[system.row]
    entries = np.lexsort([place, system.option])
    places, weights = place[entries].tolist(), system.weight[entries].tolist()
    starts, _ = group_by(system.option, system.options)
    areas = np.bincount(system.option[system.row < system.cells], minlength=system.options).tolist()
    for option, (start, end) in enumerate(pairwise(starts.tolist())):
        if (others := start + areas[option]) > start:
            yield option, places[start:others], (*places[others:end], *weights[others:end])


class _Prefixes:
    """A tree of the options' cells. Every branch has a higher number than its parent."""

    def __init__(self) -> None:
        self.branches: list[dict[int, int]] = []  # by the next cell
        self.ends: set[int] = set()

    def new(self) -> int:
        self.branches.append({})
        return len(self.branches) - 1

    def add(self, at: int, cells: list[int]) -> None:
        for cell in cells:
            if cell not in self.branches[at]:
                self.branches[at][cell] = self.new()
            at = self.branches[at][cell]
        self.ends.add(at)

    def merged(self) -> tuple[list[int], Ints]:
        """The node of each prefix; and for each node its cell, and where skipping and taking go."""
        nodes = {(-1, end, _STUCK): end for end in (_FINISHED, _STUCK)}
        node_of = [_STUCK] * len(self.branches)
        for at in reversed(range(len(self.branches))):
            node = _FINISHED if at in self.ends else _STUCK
            for cell, branch in sorted(self.branches[at].items(), reverse=True):
                node = nodes.setdefault((cell, node, node_of[branch]), len(nodes))
            node_of[at] = node
        return node_of, np.array(list(nodes))


class OpenTiles:
    """The open tiles of every state of one scan, as a sorted row of nodes for each.

    Options that start at one cell, and differ in nothing but their other cells, are begun as one:
    the first of them. The scan runs on `system`, where each cell either begins such an option or,
    by an extra option of its own, joins an open tile. `values` are by option, and tell them apart.
    """

    def __init__(self, whole: System, order: Ints, values: list[Ints]) -> None:
        prefixes, copies = _Prefixes(), Counter[Hashable]()
        first_of: dict[Hashable, int] = {}
        roots: dict[int, int] = {}
        value_of = np.column_stack([np.zeros(whole.options, int), *values]).tolist()
        for option, cells, others in _entries_by_option(whole, order):
            effect = (others, *value_of[option])
            copies[twins := (effect, *cells)] += 1  # as with two names for one shape
            first = first_of.setdefault((cells[0], effect, copies[twins]), option)
            if first == option:
                roots[first] = prefixes.new()
            prefixes.add(roots[first], cells[1:])
        node_of, nodes = prefixes.merged()
        self._root = np.full(whole.options + whole.cells, _NO_ROOT)
        self._root[list(roots)] = [node_of[root] for root in roots.values()]
        self.system = _of_beginnings(whole, order, np.array(list(roots), np.int64))

        kind = np.dtype(np.uint16 if len(nodes) <= 2**16 else np.uint32)
        self._per_word = 8 // kind.itemsize
        self._starts, self._by_cell = group_by(nodes[:, 0] + 1, whole.cells + 1)
        self._edges = nodes[:, 1:]
        # These two hold for the present cell, which most nodes must skip and stay as they are.
        self._skipped = np.arange(len(nodes)).astype(kind)
        self._taken = np.full(len(nodes), _STUCK, kind)
        self.rows = np.full((1, self._per_word), _FINISHED, kind)

    @property
    def words(self) -> Words:
        """The rows as columns of words, like the rest of a state."""
        return self.rows.view(np.uint64).T

    def advance(self, step: int, source: Ints, option: Ints) -> Ints:
        """Makes `rows` those after some moves of `system`, and returns the move that gave each.

        A move that joins an open tile gives a row for each tile that can take the cell. No move
        gives any if another tile cannot do without the cell.
        """
        here = self._by_cell[self._starts[step + 1] : self._starts[step + 2]]
        self._skipped[here], self._taken[here] = self._edges[here].T
        rows = self.rows
        if rows[:, 0].any():  # a new tile needs an unused place, and those sort first
            rows = np.pad(rows, ((0, 0), (self._per_word, 0)))
        skipped, taken = self._skipped.take(rows), self._taken.take(rows)
        is_needy = skipped == _STUCK
        needy = is_needy.view(np.uint8) @ np.ones(rows.shape[1], np.uint16)
        may_take = (taken != _STUCK) & (needy[:, None] == is_needy)

        root = self._root[option]
        beginning = np.flatnonzero((root != _NO_ROOT) & (needy[source] == 0))
        joining = np.flatnonzero(root == _NO_ROOT)
        which, place = np.divmod(np.flatnonzero(may_take.take(source[joining], 0)), rows.shape[1])
        moves = np.append(joining[which], beginning)
        self.rows = skipped.take(source[moves], axis=0)
        self.rows[np.arange(len(which)), place] = taken[source[joining[which]], place]
        self.rows[len(which) :, 0] = root[beginning]
        self.rows.sort(axis=1)
        return moves


def _of_beginnings(whole: System, order: Ints, firsts: Ints) -> System:
    """Only these options, each on its first cell alone, and then one more option for each cell."""
    is_later_cell = whole.row < whole.cells
    steps = order[whole.row[is_later_cell]]
    is_later_cell[is_later_cell] = steps > whole.first_steps(order)[whole.option[is_later_cell]]
    kept, cells = np.isin(whole.option, firsts) & ~is_later_cell, np.arange(whole.cells)
    return replace(
        whole,
        options=whole.options + whole.cells,
        row=np.append(whole.row[kept], cells),
        option=np.append(whole.option[kept], whole.options + cells),
        weight=np.append(whole.weight[kept], np.ones_like(cells)),
    )
