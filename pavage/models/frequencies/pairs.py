"""How often each combination of numbers occurs side by side, and how often it should."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.geometry.board import Board
from pavage.spec.numbers import DominoSet

_HUGE = 2**40  # more than any frequency


def set_of(board: Board) -> DominoSet:
    assert board.spec.set
    return board.spec.set


def frequency_counts(board: Board, numbers: Ints) -> Ints:
    """In the order of the set's combinations. Cells without a number take no part."""
    dominoes, pairs = set_of(board), numbers.ravel()[board.adjacent]
    kinds = dominoes.kind(*pairs[(pairs >= 0).all(axis=1)].T)
    return np.bincount(kinds, minlength=dominoes.kinds)


def wanted_frequencies(board: Board) -> tuple[Ints, Ints]:
    """The least and the most that the goals allow of each combination."""
    bounds = board.spec.goals.frequency_bounds(set_of(board))
    low = [min(bound.low or 0, _HUGE) for bound in bounds]
    high = [_HUGE if bound.high is None else min(bound.high, _HUGE) for bound in bounds]
    return np.array(low), np.array(high)
