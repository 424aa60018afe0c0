"""Array types and the few array idioms that every layer uses."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger[Any]]
Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Words = NDArray[np.uint64]  # bits


def starts_of(lengths: Ints) -> Ints:
    """Where each of several runs starts when laid end to end, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def distinct_values(values: Ints) -> Ints:
    """In order. Unless it is asked for more, `np.unique` imports `numpy.ma`, which takes 10 ms."""
    return np.unique(values, return_counts=True)[0]


def group_by(keys: Ints, groups: int) -> tuple[Ints, Ints]:
    """`order[starts[k]:starts[k + 1]]` are the positions at which `keys` equals k."""
    return starts_of(np.bincount(keys, minlength=groups)), np.argsort(keys, kind="stable")


def runs(starts: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """(i, j) for each j in the run `starts[chosen[i]]:starts[chosen[i] + 1]`."""
    lengths = starts[chosen + 1] - starts[chosen]
    which = np.repeat(np.arange(len(chosen)), lengths)
    return which, np.arange(len(which)) + (starts[chosen] - starts_of(lengths)[:-1])[which]


def as_keys(table: Ints) -> Any:
    """Each row of a table as one value, which can be sorted and compared."""
    return np.ascontiguousarray(table, np.int32).view(f"V{4 * table.shape[1]}").ravel()


def places_in(ordered: Any, wanted: Any) -> Ints:
    """Where each wanted value stands among sorted ones; -1 if it does not."""
    first, end = (np.searchsorted(ordered, wanted, side) for side in ("left", "right"))
    return np.where(first < end, first, -1)


def as_bits(flags: Bools) -> int:
    """One integer, whose bit i is the flag i in reading order."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def divisors(number: int) -> list[int]:
    return [each for each in range(1, number + 1) if number % each == 0]


def least_period(cycle: NDArray[Any]) -> int:
    """Of a table that repeats along its first axis, and is given for one whole period."""
    return next(
        step for step in divisors(len(cycle)) if np.array_equal(cycle[step:], cycle[:-step])
    )


def components(count: int, first: Ints, second: Ints) -> Ints:
    """For each vertex of a graph with these edges, the smallest vertex connected to it."""
    label = np.arange(count, dtype=np.int32)
    while len(first):
        label[np.maximum(first, second)] = np.minimum(first, second)
        while not np.array_equal(above := label[label], label):
            label = above
        first, second = label[first], label[second]
        apart = first != second
        first, second = first[apart], second[apart]
    return label
