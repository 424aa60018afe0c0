"""One transfer matrix for all the long members of a family such as `4xn`.

It is read off the scan of one sample board. A *layer* is a column, or, where the ends are glued
or a twist joins each column to its mirror image, the two columns equally far from the ends. Away
from the ends and their holes every layer has the same steps, so a longer board is the sample with
one of its layers repeated. Its count is `end . M^k . start`, where the matrix M is a product of
sparse steps.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pavage.arrays import Bools, Ints, Words
from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.transfer.moves import grouped, moves_of
from pavage.backends.methods.transfer.steps import OpenRow, Step, Steps
from pavage.errors import require
from pavage.geometry import Board
from pavage.models.system import System, system_of
from pavage.processes import announce
from pavage.spec import Spec

Vector = NDArray[np.object_]  # a Python integer for each state

_BYTES_PER_MOVE = 100  # with its share of the states and of the sorting
_MOST_MOVES = 30_000_000  # in the matrix, which then takes seconds for each term


class Geometry(NamedTuple):
    """How a strip is cut into layers, and how far its tiles and local rules see along it."""

    axis: int
    fold: int  # columns in a layer
    reach: int  # a tile has cells in at most this many layers after its first
    span: int  # a local rule is about cells in at most this many layers
    near: int  # so many layers at the start may have holes
    far: int  # and so many at the end

    @property
    def head(self) -> int:
        """The layers after which no open local row is about a cell near the start or a hole."""
        return self.near + self.reach + self.span - 1

    @property
    def shortest(self) -> int:
        """The length from which the rows round the next layer do not feel the far end either."""
        return self.fold * (self.head + 2 * self.reach + self.span + self.fold - 1 + self.far)


class _Sparse(NamedTuple):
    """A sparse matrix of zeros and ones, sorted by `target`."""

    source: Ints
    target: Ints
    sources: int  # how many states there are before it
    targets: int

    def can_reach(self, wanted: Bools) -> Bools:
        return np.bincount(self.source[wanted[self.target]], minlength=self.sources) > 0

    def between(self, before: Bools, after: Bools) -> _Sparse:
        """On just these states, numbered afresh."""
        kept = before[self.source] & after[self.target]
        source = (np.cumsum(before) - 1)[self.source[kept]]
        target = (np.cumsum(after) - 1)[self.target[kept]]
        return _Sparse(source, target, int(before.sum()), int(after.sum()))

    def backwards(self, values: Vector) -> Vector:
        totals = np.zeros(self.sources, object)
        np.add.at(totals, self.source, values[self.target])
        return totals


class _Product:
    """Multiplies vectors by one sparse matrix. Most states have one source, and need no sum."""

    def __init__(self, moves: _Sparse) -> None:
        is_first = np.diff(moves.target, prepend=-1) != 0
        self.first_source = np.zeros(moves.targets, np.int64)
        self.first_source[moves.target[is_first]] = moves.source[is_first]
        self.unreached = np.flatnonzero(np.bincount(moves.target, minlength=moves.targets) == 0)
        self.source, self.target = moves.source[~is_first], moves.target[~is_first]

    def __call__(self, vector: Vector) -> Vector:
        product = vector[self.first_source]
        product[self.unreached] = 0
        np.add.at(product, self.target, vector[self.source])
        return product


class Matrix:
    """`end . M^k . start` counts the solutions of the sample with k more blocks of layers."""

    def __init__(self, start: Vector, steps: list[_Sparse], end: Vector) -> None:
        self.start, self.end = start, end
        self._products = list(map(_Product, steps))

    def times(self, vector: Vector) -> Vector:
        for product in self._products:
            vector = product(vector)
        return vector

    def lengthened(self, blocks: int) -> Matrix:
        """It now starts at a sample with so many more blocks."""
        for _ in range(blocks):
            self.start = self.times(self.start)
        return self


def _scan_order(board: Board, geometry: Geometry) -> tuple[Ints, Ints]:
    """The step at which to take each free cell, and the layer of each step."""
    column = np.unravel_index(np.flatnonzero(board.free), board.size)[geometry.axis]
    last = board.size[geometry.axis] - 1
    layer = np.minimum(column, last - column) if geometry.fold == 2 else column
    return np.argsort(np.lexsort((column, layer))), np.sort(layer)


class _Seen(NamedTuple):
    look: Any
    place: int
    width: int


class _Sample:
    """The steps of one board, and how its states read when they come round a layer later."""

    def __init__(self, system: System, geometry: Geometry) -> None:
        self.system, board = system, system.board
        order, layer_of = _scan_order(board, geometry)
        self.step_of = np.zeros(board.cells, np.int64)  # each cell, unless it is a hole
        self.step_of[np.flatnonzero(board.free)] = order
        self.when = system.first_steps(order)[system.option]  # for each entry
        width = geometry.fold * board.cells // board.size[geometry.axis]
        self.endless = self._lasting(layer_of[self.when]) > geometry.reach + geometry.span
        require((system.weight[self.endless[system.row]] > 0).all(), "a long sum may fall")

        compiler = Steps.of(system, order, self.endless)
        steps = iter(compiler)
        self.head = list(islice(steps, int((layer_of < geometry.head).sum())))
        self.words = self.head[-1].words
        before = self._described(compiler.open, len(self.head))
        self.layer = list(islice(steps, width))
        after = self._described(compiler.open, len(self.head) + width)
        self.rest = self.layer + list(steps)
        alike = [row.look for row in before] == [row.look for row in after]
        require(alike, "the rules do not repeat along the strip")
        self.shifts = list(zip(after, before, strict=True))

    def _lasting(self, layer: Ints) -> Ints:
        """For each row, the layers from its first option to its last, given each entry's layer."""
        rows = len(self.system.low)
        first, last = np.full(rows, self.system.board.cells), np.zeros(rows, np.int64)
        np.minimum.at(first, self.system.row, layer)
        np.maximum.at(last, self.system.row, layer)
        return np.asarray(last - first)

    def _described(self, rows: dict[int, OpenRow], step: int) -> list[_Seen]:
        """The open rows in the order of how they look from this step.

        Two rows that look the same always hold the same sum, so either may stand for the other.
        """
        system, tiles = self.system, self.system.board.placements
        entries = defaultdict(list)
        is_open = np.isin(system.row, list(rows)) & ~self.endless[system.row]
        for at in np.flatnonzero(is_open).tolist():
            option, look = system.option[at], (-1, [int(self.when[at]) - step])  # an empty cell
            if option < len(tiles):
                cells = tiles.cells[option]
                look = (int(tiles.form[option]), (self.step_of[cells[cells >= 0]] - step).tolist())
            entries[int(system.row[at])].append((*look, int(system.weight[at])))

        def look_of(row: int) -> Any:
            name = row if self.endless[row] else -1
            bounds = int(system.low[row]), int(system.high[row])
            return name, bounds, rows[row].width, sorted(entries[row])

        return sorted(_Seen(look_of(number), row.place, row.width) for number, row in rows.items())

    def rewound(self, states: Words) -> Words:
        """States after the repeated layer, with each row where its like was before that layer."""
        moved = np.zeros((self.words, states.shape[1]), np.uint64)
        for old, new in self.shifts:
            field = (states[old.place // 64] >> (old.place % 64)) & ((1 << old.width) - 1)
            moved[new.place // 64] |= field << (new.place % 64)
        return moved


class _Builder:
    def __init__(self, sample: _Sample, layers: int, run: Run) -> None:
        self.sample, self.layers, self.run = sample, layers, run
        self.most = min(run.memory // _BYTES_PER_MOVE, _MOST_MOVES)
        self.index: dict[bytes, int] = {}  # of each state between two blocks

    def scanned(self, states: Words, steps: list[Step]) -> tuple[Words, list[_Sparse]]:
        matrices, left = [], self.most
        for step in steps:
            if not self.run.seconds_left():
                raise TooLarge("the transfer matrix was not found in time")
            if not (made := moves_of(states, step, left / self.layers)):
                raise TooLarge("the transfer matrix has too many states")
            after, source, *_ = made
            after &= ~step.closed[:, None]
            order, starts = grouped(after)
            target = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(order)))
            matrices.append(_Sparse(source[order], target, states.shape[1], len(starts)))
            states, left = after.take(order[starts], axis=1), left - len(source)
        return states, matrices

    def numbered(self, states: Words) -> _Sparse:
        """The step from these states to their places among all that are known."""
        keys = np.ascontiguousarray(states.T).view(f"V{8 * len(states)}").ravel().tolist()
        places = np.array([self.index.setdefault(key, len(self.index)) for key in keys], np.int64)
        order = np.argsort(places)
        return _Sparse(order, places[order], len(keys), len(self.index))

    def known(self, first: int = 0) -> Words:
        packed = b"".join(islice(self.index, first, None))
        return np.frombuffer(packed, np.uint64).reshape(-1, self.sample.words).T

    def block(self, states: Words) -> list[_Sparse]:
        matrices = []
        for _ in range(self.layers):
            states, more = self.scanned(states, self.sample.layer)
            states = self.sample.rewound(states)
            matrices += more
        return [*matrices, self.numbered(states)]

    def matrix(self) -> Matrix:
        states, head = self.scanned(np.zeros((1, 1), np.uint64), self.sample.head)
        head.append(self.numbered(states))
        explored, steps = 0, list[_Sparse]()
        while explored < len(self.index):
            announce(f"finding the transfer matrix: {len(self.index):,} states")
            if len(self.index) * len(self.sample.layer) * self.layers > self.most:
                raise TooLarge("the transfer matrix has too many states")
            fresh, explored = self.known(explored), len(self.index)
            steps = self.block(fresh)
        if steps and steps[0].sources < explored:  # those were the moves of only the last few
            steps = self.block(self.known())

        start = np.ones(1, object)
        for moves in [*head[:-1], head[-1]._replace(targets=explored)]:
            start = _Product(moves)(start)
        states, tail = self.scanned(self.known(), self.sample.rest)
        end = np.ones(states.shape[1], object)
        for moves in reversed(tail):
            end = moves.backwards(end)
        return _without_dead_ends(start, steps, end)


def _without_dead_ends(start: Vector, steps: list[_Sparse], end: Vector) -> Matrix:
    """With larger pieces, most states can never be completed."""
    alive = end != 0
    while True:
        wanted = [alive]
        for moves in reversed(steps):
            wanted.append(moves.can_reach(wanted[-1]))
        if not (wanted[-1] & ~alive).any():
            break
        alive = alive | wanted[-1]
    wanted = [alive, *wanted[-2::-1]]
    kept = [moves.between(*wanted[at : at + 2]) for at, moves in enumerate(steps)]
    if not all(len(moves.source) for moves in kept):  # no block can be passed at all
        none = np.zeros(0, np.int64)
        kept = [_Sparse(none, none, int(alive.sum()), int(alive.sum()))]
    return Matrix(start[alive], kept, end[alive])


def matrix_of(sample: Spec, geometry: Geometry, layers: int, run: Run) -> Matrix:
    """For a sample of at least the `shortest` length, and blocks of so many layers."""
    system = system_of(Board(sample), implied=False)
    if system.unmet().any():
        return Matrix(np.zeros(0, object), [], np.zeros(0, object))
    return _Builder(_Sample(system, geometry), layers, run).matrix()
