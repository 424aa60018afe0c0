"""The perfect matchings of a plane graph: how many, how many use each edge, and a random one.

One matching is known, and its pairs are the pivots of Kasteleyn's matrix. Any set of those pairs
has a Pfaffian that counts the matchings of its vertices, of which there is one at least. So no
pivot is zero, and the pairs can be taken in the order that keeps the matrix sparse.

A sample follows Wilson. The inverse of the matrix gives the exact chance of each edge at the first
separator. Once its vertices have their partners, its sides are smaller graphs of the same kind.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from math import inf, log2, prod
from operator import mul
from random import Random
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Floats, Ints, components, group_by
from pavage.backends.base import TooLarge
from pavage.backends.methods.dimers import modular
from pavage.backends.methods.dimers.dissection import dissect, in_mated_order, separators_of
from pavage.backends.methods.dimers.elimination import (
    Elimination,
    by_good_primes,
    count_bits,
    differentiate,
    eliminate,
    fill,
)
from pavage.backends.methods.dimers.orientation import pass_up, reversed_edges
from pavage.backends.methods.matching.blossom import grow_matching, maximise
from pavage.backends.methods.matching.forced import peel, unforced
from pavage.errors import require
from pavage.geometry.adjacency import adjacency, search

_SECONDS_PER_PART = 5e-4
_SECONDS_PER_EDGE, _SECONDS_PER_CUBED_SEPARATOR = 1.5e-8, 5e-11  # for each prime
_NO_VERTICES = np.zeros(0, np.int64)


class _Choice(NamedTuple):
    """An edge at some vertex, with the row of its other end in the inverse matrix."""

    partner: int
    edge: int


class _Remainders(NamedTuple):
    """A count, with enough primes to tell it and any smaller one, none of which divides it."""

    total: int
    primes: Floats
    table: Floats  # whatever else was found; its last axis has the primes


class Part:
    """A connected graph with a perfect matching. Its own numbers for vertices go in mated pairs.

    `edges` and `vertices` give their numbers in the whole graph.
    """

    def __init__(self, whole: PlaneGraph, edges: Ints, mate: Ints) -> None:
        self.whole, self.edges, self.weights = whole, edges, whole.weights[edges]
        self.vertices, self.pairs = in_mated_order(whole.pairs[edges], mate, whole.separator)
        self.bits = count_bits(self.pairs, self.weights)

    @property
    def seconds(self) -> float:
        """A rough forecast for the count. A separator is dense by the time it is eliminated."""
        sizes = np.unique(self.whole.separator[self.vertices], return_counts=True)[1].astype(float)
        density = (len(self.edges) / len(self.vertices)) ** 3
        by_a_prime = _SECONDS_PER_CUBED_SEPARATOR * density * (sizes**3).sum()
        by_a_prime += _SECONDS_PER_EDGE * len(self.edges)
        return _SECONDS_PER_PART + float(by_a_prime) * self.bits / modular.SMALL_PRIME_BITS

    def _elimination(self, probed: Ints = _NO_VERTICES) -> Elimination:
        """A further row for each probed vertex is left holding the inverse matrix among them."""
        side = len(self.vertices)
        pairs = np.vstack([self.pairs, np.column_stack([probed, side + np.arange(len(probed))])])
        weights = np.append(self.weights, np.ones(len(probed), np.int64))
        return Elimination(side + len(probed), side, pairs, weights, self.whole.memory)

    def _remainders(
        self, by_primes: Callable[[Floats], tuple[Floats, Floats]], entries: int
    ) -> _Remainders:
        """`by_primes` gives the Pfaffian and a table of so many entries, by each prime."""
        if 8 * entries * self.bits / modular.SMALL_PRIME_BITS > self.whole.memory:
            raise TooLarge("Kasteleyn's matrix is too large for the memory")
        used, pfaffians, tables = by_good_primes(by_primes, self.bits)
        count = modular.magnitude(zip(map(int, pfaffians), map(int, used), strict=True))
        # The count is often far below its bound, so the table needs only the first few batches.
        needed = int(np.searchsorted(np.log2(used).cumsum(), log2(count) + 1.5)) + 1
        enough = np.searchsorted(np.cumsum([table.shape[-1] for table in tables]), needed) + 1
        table = np.concatenate(tables[:enough], axis=-1)
        return _Remainders(count, used[:needed], table[..., :needed])

    def count(self) -> int:
        return self._remainders(self._elimination().with_rest, entries=0).total

    def uses(self) -> tuple[int, list[int]]:
        """The count, and how many of the matchings have each edge."""
        count, primes, shares = self._remainders(self._elimination().with_shares, len(self.edges))
        ring = modular.Ring(primes)
        uses = modular.reduced(shares, primes) * ring.remainders(count)
        return count, [ring.magnitude(remainders) for remainders in uses]

    @cached_property
    def _first_separator(self) -> tuple[dict[int, list[_Choice]], _Remainders]:
        """The inverse matrix round the first separator, and its vertices' choices by row."""
        separator = self.whole.separator[self.vertices]
        in_separator = separator == separator.min()
        edges = np.flatnonzero(in_separator[self.pairs].any(axis=1))
        probed, rows = np.unique(self.pairs[edges], return_inverse=True)
        choices = {row: list[_Choice]() for row in np.flatnonzero(in_separator[probed]).tolist()}
        for edge, (first, second) in zip(edges.tolist(), rows.reshape(-1, 2).tolist(), strict=True):
            for own, other in ((first, second), (second, first)):
                if own in choices:
                    choices[own].append(_Choice(other, edge))
        found = self._remainders(self._elimination(probed).with_rest, len(probed) ** 2)
        return choices, found

    def match_first_separator(self, random: Random) -> Iterator[int]:
        """Edges at the first separator's vertices, as in a uniformly random matching.

        It stops early if one of its primes comes to divide the number of matchings that are left.
        """
        choices, (count, primes, inverse) = self._first_separator
        ring, taken = modular.Ring(primes), set[int]()
        # The inverse for the vertices not yet taken is the first, plus these rows' cross products.
        left, right = np.empty((2, len(primes), 2 * len(choices), len(inverse)))

        def row_now(row: int) -> Floats:
            done = len(taken)
            change = np.matmul(left[:, None, :done, row], right[:, :done])[:, 0]
            return modular.reduced(inverse[row].T + change, primes[:, None])

        for own in (row for row in choices if row not in taken):
            own_row, times_count = row_now(own), ring.remainders(count)
            options = [choice for choice in choices[own] if choice.partner not in taken]
            counts = [ring.magnitude(times_count * own_row[:, row]) for row, _ in options]
            copies = np.abs(self.weights[[edge for _, edge in options]]).tolist()
            totals = list(accumulate(map(mul, counts, copies)))
            require(totals[-1] == count, "the chances of a cell's tiles do not add up to 1")
            chosen = bisect_right(totals, random.randrange(count))
            (other, edge), count, done = options[chosen], counts[chosen], len(taken)
            yield edge
            if not own_row[:, other].all():
                return
            other_row = row_now(other) * ring.inverses(own_row[:, other])[:, None]
            other_row = modular.reduced(other_row, primes[:, None])
            left[:, done], right[:, done] = other_row, own_row
            left[:, done + 1], right[:, done + 1] = -own_row, other_row
            taken |= {own, other}

    def rest(self, laid: list[int], mate: Ints) -> list[Part]:
        """What is still open once these edges are laid. `mate` becomes a matching with them."""
        own_mate = np.arange(len(self.vertices), dtype=np.int32) ^ 1
        ends = self.pairs[laid]
        own_mate[ends ^ 1] = -1
        own_mate[ends] = ends[:, ::-1]
        is_open = np.ones(len(own_mate), bool)
        is_open[ends] = False
        kept = is_open[self.pairs].all(axis=1)
        if kept.any():
            maximise(adjacency(len(own_mate), self.pairs[kept]), own_mate, is_open)
        mate[self.vertices] = self.vertices[own_mate]
        groups = _open_components(self.pairs[kept], own_mate)
        return [Part(self.whole, self.edges[kept][group], mate) for group in groups]


def _open_components(pairs: Ints, mate: Ints) -> list[Ints]:
    """The edges of each component that is left when the forced pairs have gone."""
    edges = np.flatnonzero(unforced(pairs, mate))
    if not len(edges):
        return []
    component = components(len(mate), *pairs[edges].T)[pairs[edges, 0]]
    starts, order = group_by(component, len(mate))
    return [edges[order[starts[at] : starts[at + 1]]] for at in np.flatnonzero(np.diff(starts))]


class PlaneGraph:
    """Edge e stands for `abs(weights[e])` edges. It is directed as in `pairs` if that is positive.

    The directions must be Kasteleyn's, and `mate` must match every vertex that has an edge.
    """

    def __init__(self, pairs: Ints, weights: Ints, mate: Ints, memory: int) -> None:
        self.pairs, self.weights, self.mate, self.memory = pairs, weights, mate, memory
        groups = _open_components(pairs, mate)
        is_open = np.zeros(len(pairs), bool)
        for group in groups:
            is_open[group] = True
        self.separator = separators_of(adjacency(len(mate), pairs[is_open]))
        self.parts = [Part(self, group, mate) for group in groups]
        self._forced = self.edges_of(mate) & ~is_open

    def edges_of(self, mate: Ints) -> Bools:
        return np.asarray(mate[self.pairs[:, 0]] == self.pairs[:, 1])

    def _forced_ways(self) -> int:
        weights = np.abs(self.weights[self._forced])
        return prod(pow(weight, int(times)) for weight, times in enumerate(np.bincount(weights)))

    def count(self) -> int:
        return self._forced_ways() * prod(part.count() for part in self.parts)

    def uses(self) -> tuple[int, list[int]]:
        """The count, and how many of the matchings have each edge, or any that it stands for."""
        found = [part.uses() for part in self.parts]
        total = self._forced_ways() * prod(count for count, _ in found)
        uses = self._forced.astype(object) * total
        for part, (count, own) in zip(self.parts, found, strict=True):
            uses[part.edges] = np.array(own, object) * (total // count)
        return total, uses.tolist()

    def sample(self, random: Random) -> Ints:
        """The mate of each vertex, in a uniformly random matching."""
        mate, waiting = self.mate.copy(), list(self.parts)
        while waiting:
            part = waiting.pop()
            waiting += part.rest(list(part.match_first_separator(random)), mate)
        return mate


def compile_loops() -> None:
    """By trying them on a square."""
    for loop in (search, peel, grow_matching, pass_up, dissect, fill, eliminate, differentiate):
        loop.for_work(inf)
    pairs = np.array([[0, 1], [1, 2], [2, 3], [3, 0], [4, 5]], np.int32)
    reversed_edges(pairs, np.zeros(pairs.shape))
    mate = np.full(6, -1, np.int32)
    maximise(adjacency(len(mate), pairs), mate, mate < 0)
    PlaneGraph(pairs, np.array([1, 1, 1, -1, 1]), mate, 2**20).uses()
