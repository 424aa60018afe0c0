"""Steps on whole arrays that several arguments take."""

import numpy as np

from .saved import Ints


def divided_up(number: int, divisor: int) -> int:
    """The quotient, rounded up."""
    return (number + divisor - 1) // divisor


def starts_of(lengths: Ints) -> Ints:
    return np.cumsum(lengths) - lengths


def runs(lengths: Ints) -> tuple[Ints, Ints]:
    """(i, j) for each i and each j below `lengths[i]`, as two arrays."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - starts_of(lengths)[run]


def components(cells: int, joins: Ints) -> Ints:
    """For each cell, the first one of its region, where each row of `joins` joins two cells."""
    region = np.arange(cells, dtype=np.int32)
    while len(joins := joins[joins[:, 0] != joins[:, 1]]):
        region[np.maximum(*joins.T)] = np.minimum(*joins.T)
        while (region != (onward := region[region])).any():
            region = onward
        joins = region[joins]
    return region
