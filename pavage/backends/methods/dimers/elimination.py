"""The Pfaffian of a sparse skew matrix, by many primes at once.

Rows 2k and 2k + 1 are *mates*, and are eliminated together with the entry between them as the
pivot. Rows after the last pair are only brought up to date. Just the lower triangle is kept, column
after column, with a *lane* for each prime. Each remainder is the one nearest zero, in a float.
Those that are kept for each entry fit in half a word.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Floats, Ints, group_by
from pavage.backends.base import TooLarge
from pavage.backends.methods.dimers.modular import (
    MAX_PFAFFIAN_SIDE,
    SMALL_PRIME_BITS,
    next_small_primes,
)
from pavage.geometry.adjacency import Adjacency, adjacency
from pavage.jit import BareLoop, helper

_LANES = 32  # enough to fill the processor's vectors, and few enough to stay in its cache
_BYTES_PER_ENTRY = 4 * _LANES + 80  # its remainders, and its place in the pattern

_FULL = -1
_PYTHON_SECONDS = 1e-6  # for one product
_ROOM_PER_EDGE = 32  # entries, as a first guess


def _fill(graph: Adjacency, paired: int, entries: Ints, latest: Ints, seen: Ints) -> int:
    """Lists, row by row, the entries that need not stay zero. Returns their number, or _FULL.

    If a row has an entry in some column, it gets one for each earlier row in the column's mate.
    """
    row_of, column_of, above = entries[0], entries[1], entries[2]
    size = 0
    for row in range(len(seen)):
        if size + row > len(row_of):
            return _FULL
        first = size
        for at in range(graph.starts[row], graph.starts[row + 1]):
            column = graph.neighbours[at]
            if column < row:
                seen[column], column_of[size] = row, column
                size += 1
        entry = first
        while entry < size:
            source = latest[column_of[entry] ^ 1] if column_of[entry] < paired else -1
            while source >= 0:
                column = row_of[source]
                if seen[column] != row:
                    seen[column], column_of[size] = row, column
                    size += 1
                source = above[source]
            entry += 1
        for entry in range(first, size):
            row_of[entry], above[entry] = row, latest[column_of[entry]]
            latest[column_of[entry]] = entry
    return size


fill = BareLoop(_fill)


class Pattern(NamedTuple):
    """Where the entries are, and the *updates* that bring each column up to date.

    An update of column j comes from an entry in row j and some column k. It adds a multiple of the
    entries below row j in the mate of k.
    """

    paired: int  # the number of rows that are eliminated
    starts: Ints  # of each column's entries. The first entry of an even column is its pivot.
    row: Ints  # of each entry
    given: Floats  # each entry, before any update
    update_starts: Ints  # of each column's updates
    source: Ints  # of each update: the entry that it comes from,
    column: Ints  # that entry's column,
    tail: Ints  # and the first entry that it adds


@helper
def _reduced(value: float, prime: float) -> float:
    return value - np.rint(value / prime) * prime  # type: ignore[no-any-return]


@helper
def _invert(values: Floats, primes: Floats, inverses: Floats) -> None:
    """By Fermat's little theorem. Zero stays zero."""
    for lane in range(len(primes)):
        inverses[lane] = 1
    for bit in range(SMALL_PRIME_BITS - 1, -1, -1):
        for lane in range(len(primes)):
            square = _reduced(float(inverses[lane]) * inverses[lane], primes[lane])
            times = values[lane] if (int(primes[lane]) - 2) >> bit & 1 else 1.0
            inverses[lane] = _reduced(square * times, primes[lane])


def _eliminate(pattern: Pattern, primes: Floats, value: Floats, scale: Floats, work: Floats) -> int:
    """Fills in `value` for each entry, and `scale`: minus the inverse of each column's pivot.

    `work` has a row for each row, then one to spare, and last the product of the pivots.
    """
    starts, row, lanes = pattern.starts, pattern.row, len(primes)
    factor, product = work[-2], work[-1]
    for column in range(len(starts) - 1):
        for entry in range(starts[column], starts[column + 1]):
            for lane in range(lanes):
                work[row[entry], lane] = pattern.given[entry]
        for update in range(pattern.update_starts[column], pattern.update_starts[column + 1]):
            source, earlier = pattern.source[update], pattern.column[update]
            for lane in range(lanes):
                factor[lane] = _reduced(value[source, lane] * scale[earlier, lane], primes[lane])
            for entry in range(pattern.tail[update], starts[(earlier ^ 1) + 1]):
                sums, added = work[row[entry]], value[entry]
                for lane in range(lanes):
                    sums[lane] += added[lane] * factor[lane]
        for entry in range(starts[column], starts[column + 1]):
            sums = work[row[entry]]
            for lane in range(lanes):
                value[entry, lane] = _reduced(sums[lane], primes[lane])
        if column < pattern.paired and column % 2 == 0:
            pivot = value[starts[column]]
            _invert(pivot, primes, scale[column + 1])
            for lane in range(lanes):
                scale[column, lane] = -scale[column + 1, lane]
                product[lane] = _reduced(product[lane] * pivot[lane], primes[lane])
    return 0


eliminate = BareLoop(_eliminate)


def _differentiate(
    pattern: Pattern, primes: Floats, value: Floats, scale: Floats, work: Floats, slope: Floats
) -> int:
    """Runs the elimination backwards, for the slope of the Pfaffian's logarithm in each entry."""
    starts, row, lanes = pattern.starts, pattern.row, len(primes)
    factor, total = work[-2], work[-1]
    for column in range(len(starts) - 2, -1, -1):
        pivot = starts[column]
        for lane in range(lanes):
            total[lane] = 0
        for entry in range(starts[column], starts[column + 1]):
            for lane in range(lanes):
                slope[entry, lane] = _reduced(slope[entry, lane], primes[lane])
                work[row[entry], lane] = slope[entry, lane]
                total[lane] += slope[entry, lane] * value[entry, lane]
        if column % 2 == 0:  # the Pfaffian is linear in this column, so its shares add up to 1
            for lane in range(lanes):
                share = _reduced(1 - total[lane], primes[lane])
                slope[pivot, lane] = _reduced(share * scale[column + 1, lane], primes[lane])
                work[column + 1, lane] = slope[pivot, lane]
        for update in range(pattern.update_starts[column], pattern.update_starts[column + 1]):
            source, earlier = pattern.source[update], pattern.column[update]
            for lane in range(lanes):
                factor[lane] = _reduced(value[source, lane] * scale[earlier, lane], primes[lane])
                total[lane] = 0
            for entry in range(pattern.tail[update], starts[(earlier ^ 1) + 1]):
                later, own, added = work[row[entry]], slope[entry], value[entry]
                for lane in range(lanes):
                    own[lane] += later[lane] * factor[lane]
                for lane in range(lanes):
                    total[lane] += later[lane] * added[lane]
            for lane in range(lanes):
                share = _reduced(total[lane], primes[lane]) * scale[earlier, lane]
                slope[source, lane] += _reduced(share, primes[lane])
    return 0


differentiate = BareLoop(_differentiate)


class Elimination:
    """Of the matrix with `weights[e]` in row `pairs[e, 0]` and column `pairs[e, 1]`.

    No pivot may be zero. A prime that divides one gives 0 for the Pfaffian, and nonsense besides.
    """

    def __init__(self, side: int, paired: int, pairs: Ints, weights: Ints, memory: int) -> None:
        self.side = side
        row, column = _filled(adjacency(side, pairs), paired, memory)
        starts, by_column = group_by(column, side)
        self._keys = (column.astype(np.int64) * side + row)[by_column]
        self.edge_entry = self._place(pairs.max(axis=1), pairs.min(axis=1))
        given = np.zeros(len(row))
        given[self.edge_entry] = np.where(pairs[:, 0] > pairs[:, 1], weights, -weights)
        place = np.empty(len(row), np.int64)
        place[by_column] = np.arange(len(row))
        updates = (column < paired) & (row != column ^ 1)
        target, earlier = row[updates], column[updates]
        tail = self._place(target + 1, earlier ^ 1)
        update_starts = np.searchsorted(target, np.arange(side + 1))
        if max(np.diff(starts).max(), np.diff(update_starts).max()) > MAX_PFAFFIAN_SIDE:
            raise TooLarge("Kasteleyn's matrix is too dense")
        self.pattern = Pattern(
            paired, starts, row[by_column], given, update_starts, place[updates], earlier, tail
        )
        self.products = int((starts[(earlier ^ 1) + 1] - tail).sum()) + 8 * len(row)  # by a prime

    def _place(self, row: Ints, column: Ints) -> Ints:
        return np.searchsorted(self._keys, column.astype(np.int64) * self.side + row)

    def _eliminated(self, primes: Floats) -> tuple[Floats, Floats, Floats]:
        value: Any = np.empty((len(self._keys), len(primes)), np.float32)
        scale, work = np.ones((2, self.side + 2, len(primes)))
        loop = eliminate.for_work(_PYTHON_SECONDS * len(primes) * self.products)
        loop(self.pattern, primes, value, scale, work)
        return value, scale, work

    def with_rest(self, primes: Floats) -> tuple[Floats, Floats]:
        """By prime: the Pfaffian of the paired rows up to one sign, and what remains."""
        value, _, work = self._eliminated(primes)
        paired, first = self.pattern.paired, self.pattern.starts[self.pattern.paired]
        column, row = np.subtract(np.divmod(self._keys[first:], self.side), paired)
        rest: Any = np.zeros((self.side - paired, self.side - paired, len(primes)), np.float32)
        rest[row, column], rest[column, row] = value[first:], -value[first:]
        return work[-1], rest

    def with_shares(self, primes: Floats) -> tuple[Floats, Floats]:
        """By prime: the Pfaffian, and for each edge the share of it that has the edge's weight."""
        value, scale, work = self._eliminated(primes)
        pfaffian, slope = work[-1].copy(), np.zeros(value.shape)
        loop = differentiate.for_work(2 * _PYTHON_SECONDS * len(primes) * self.products)
        loop(self.pattern, primes, value, scale, work, slope)
        return pfaffian, slope[self.edge_entry] * self.pattern.given[self.edge_entry, None]


def _filled(graph: Adjacency, paired: int, memory: int) -> tuple[Ints, Ints]:
    """The row and the column of each entry, row after row."""
    loop = fill.for_work(_PYTHON_SECONDS * graph.vertices**1.5 * 4)
    most = memory // _BYTES_PER_ENTRY
    room = min(_ROOM_PER_EDGE * len(graph.neighbours), most)
    while True:
        entries = np.empty((3, room), np.int32)
        size = loop(graph, paired, entries, *np.full((2, graph.vertices), -1, np.int32))
        if size != _FULL:
            return entries[0, :size], entries[1, :size]
        if room == most:
            raise TooLarge("Kasteleyn's matrix is too large for the memory")
        room = min(4 * room, most)


def count_bits(pairs: Ints, weights: Ints) -> float:
    """At least those of the count, by Hadamard's inequality for the determinant, its square."""
    lengths = np.bincount(pairs.ravel(), np.repeat(weights**2.0, 2))
    return float(np.log2(lengths[lengths > 0]).sum() / 4)


def by_good_primes(
    work: Callable[[Floats], tuple[Floats, Floats]], bits: float
) -> tuple[Floats, Floats, list[Floats]]:
    """Enough primes that divide no pivot to tell a number of so many bits, and the work by them.

    It gives the product of the pivots, and a table whose last axis has the primes.
    """
    kept, products, tables = [], [], []
    tried, lacking = 0, bits + 2
    while lacking > 0:
        lanes = min(_LANES, int(lacking // (SMALL_PRIME_BITS - 1)) + 1)
        primes = next_small_primes(tried, lanes).astype(float)
        product, table = work(primes)
        good = product != 0
        kept.append(primes[good])
        products.append(product[good])
        tables.append(table if good.all() else table[..., good])
        tried, lacking = tried + lanes, lacking - np.log2(primes[good]).sum()
    return np.concatenate(kept), np.concatenate(products), tables
