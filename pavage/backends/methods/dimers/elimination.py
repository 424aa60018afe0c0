"""The Pfaffian of a sparse skew matrix, by many primes at once.

Rows 2k and 2k + 1 are *mates*, and are eliminated together with the entry between them as the
pivot. Rows after the last pair are only brought up to date. Just the lower triangle is kept, column
after column. An entry has a remainder for each prime of a *batch*: `value[entry, nth]` is the one
by `primes[nth]`. It is the remainder nearest zero, which even a 32-bit float holds exactly.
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
    reduced,
)
from pavage.geometry.adjacency import Adjacency, adjacency
from pavage.jit import BareLoop, helper

_BATCH = 32  # enough to fill the processor's vectors, and few enough to stay in its cache
_BYTES_PER_ENTRY = 4 * _BATCH + 80  # its remainders, and its place in the pattern

_FULL = -1
_PRODUCTS_PER_ENTRY = 8  # about what it costs to load, reduce and store one
_PYTHON_SECONDS = 1e-6  # for one product
_ROOM_PER_EDGE = 32  # entries, as a first guess


def _fill(graph: Adjacency, paired: int, entries: Ints, latest: Ints, seen: Ints) -> int:
    """Lists, row by row, the entries that need not stay zero. Returns their number, or _FULL.

    If a row has an entry in some column, it gets one for each earlier row in the column's mate.
    A column's entries are chained: `latest` has its lowest so far, and `above` the one before each.
    `seen` has the last row to have an entry in each column.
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
def _invert(values: Floats, primes: Floats, inverses: Floats) -> None:
    """By Fermat's little theorem. Zero stays zero."""
    for nth in range(len(primes)):
        inverses[nth] = 1
    for bit in range(SMALL_PRIME_BITS - 1, -1, -1):
        for nth in range(len(primes)):
            square = reduced(float(inverses[nth]) * inverses[nth], primes[nth])
            times = values[nth] if (int(primes[nth]) - 2) >> bit & 1 else 1.0
            inverses[nth] = reduced(square * times, primes[nth])


def _eliminate(pattern: Pattern, primes: Floats, value: Floats, scale: Floats, work: Floats) -> int:
    """Fills in `value` for each entry, and `scale`: minus the inverse of each column's pivot.

    `work` has a row for each row, then one to spare, and last the product of the pivots.
    """
    starts, row, batch = pattern.starts, pattern.row, len(primes)
    factor, product = work[-2], work[-1]
    for column in range(len(starts) - 1):
        for entry in range(starts[column], starts[column + 1]):
            for nth in range(batch):
                work[row[entry], nth] = pattern.given[entry]
        for update in range(pattern.update_starts[column], pattern.update_starts[column + 1]):
            source, earlier = pattern.source[update], pattern.column[update]
            for nth in range(batch):
                factor[nth] = reduced(value[source, nth] * scale[earlier, nth], primes[nth])
            for entry in range(pattern.tail[update], starts[(earlier ^ 1) + 1]):
                sums, added = work[row[entry]], value[entry]
                for nth in range(batch):
                    sums[nth] += added[nth] * factor[nth]
        for entry in range(starts[column], starts[column + 1]):
            sums = work[row[entry]]
            for nth in range(batch):
                value[entry, nth] = reduced(sums[nth], primes[nth])
        if column < pattern.paired and column % 2 == 0:
            pivot = value[starts[column]]
            _invert(pivot, primes, scale[column + 1])
            for nth in range(batch):
                scale[column, nth] = -scale[column + 1, nth]
                product[nth] = reduced(product[nth] * pivot[nth], primes[nth])
    return 0


eliminate = BareLoop(_eliminate)


def _differentiate(
    pattern: Pattern, primes: Floats, value: Floats, scale: Floats, work: Floats, slope: Floats
) -> int:
    """Runs the elimination backwards, for the slope of the Pfaffian's logarithm in each entry."""
    starts, row, batch = pattern.starts, pattern.row, len(primes)
    factor, total = work[-2], work[-1]
    for column in range(len(starts) - 2, -1, -1):
        pivot = starts[column]
        for nth in range(batch):
            total[nth] = 0
        for entry in range(starts[column], starts[column + 1]):
            for nth in range(batch):
                slope[entry, nth] = reduced(slope[entry, nth], primes[nth])
                work[row[entry], nth] = slope[entry, nth]
                total[nth] += slope[entry, nth] * value[entry, nth]
        if column % 2 == 0:  # the Pfaffian is linear in this column, so its shares add up to 1
            for nth in range(batch):
                share = reduced(1 - total[nth], primes[nth])
                slope[pivot, nth] = reduced(share * scale[column + 1, nth], primes[nth])
                work[column + 1, nth] = slope[pivot, nth]
        for update in range(pattern.update_starts[column], pattern.update_starts[column + 1]):
            source, earlier = pattern.source[update], pattern.column[update]
            for nth in range(batch):
                factor[nth] = reduced(value[source, nth] * scale[earlier, nth], primes[nth])
                total[nth] = 0
            for entry in range(pattern.tail[update], starts[(earlier ^ 1) + 1]):
                later, own, added = work[row[entry]], slope[entry], value[entry]
                for nth in range(batch):
                    own[nth] += later[nth] * factor[nth]
                for nth in range(batch):
                    total[nth] += later[nth] * added[nth]
            for nth in range(batch):
                share = reduced(total[nth], primes[nth]) * scale[earlier, nth]
                slope[source, nth] += reduced(share, primes[nth])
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
        added = int((starts[(earlier ^ 1) + 1] - tail).sum())
        self.products = added + _PRODUCTS_PER_ENTRY * len(row)  # for each prime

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
        latest, seen = np.full((2, graph.vertices), -1, np.int32)
        size = loop(graph, paired, entries, latest, seen)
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

    For a batch of primes, `work` gives the product of the pivots and a table whose last axis has
    the primes. Returns the primes, the products, and the table of each batch.
    """
    kept, products, tables = [], [], []
    tried, lacking = 0, bits + 2
    while lacking > 0:
        batch = min(_BATCH, int(lacking // (SMALL_PRIME_BITS - 1)) + 1)
        primes = next_small_primes(tried, batch).astype(float)
        product, table = work(primes)
        good = product != 0
        kept.append(primes[good])
        products.append(product[good])
        tables.append(table if good.all() else table[..., good])
        tried, lacking = tried + batch, lacking - np.log2(primes[good]).sum()
    return np.concatenate(kept), np.concatenate(products), tables
