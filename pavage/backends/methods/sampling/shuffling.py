"""Aztec diamonds, by domino shuffling (Elkies, Kuperberg, Larsen and Propp).

Turned by 45 degrees, the links of the diamond of order n are a 2n by 2n array. To grow a tiling by
one order, pad the array and cut it into 2 by 2 blocks: a lone domino slides to the opposite corner,
two vanish, and an empty block gets two by the toss of a coin.
"""

from __future__ import annotations

from random import Random

import numpy as np

from pavage.arrays import Bools
from pavage.backends.base import (
    CERTAIN,
    NEVER,
    Backend,
    Batches,
    Cost,
    Problem,
    Run,
    Tally,
    Task,
    TooLarge,
    spans,
)
from pavage.geometry import Solution

_SECONDS = 3e-9  # for one tiling, times the order cubed
_BATCH_CELLS = 4_000  # small diamonds are grown side by side, up to this many cells


def _grown(tilings: Bools, random: Random) -> Bools:
    old = np.pad(tilings, ((0, 0), (1, 1), (1, 1)))
    a, b, c, d = (old[:, row::2, column::2].copy() for row in (0, 1) for column in (0, 1))
    tosses = np.frombuffer(random.randbytes(a.size // 8 + 1), np.uint8)
    heads = np.unpackbits(tosses, count=a.size).view(bool).reshape(a.shape)
    empty, new = ~(a | b | c | d), np.empty_like(old)
    flat, upright = empty & heads, empty & ~heads
    new[:, ::2, ::2], new[:, 1::2, 1::2] = (d > a) | flat, (a > d) | flat
    new[:, ::2, 1::2], new[:, 1::2, ::2] = (c > b) | upright, (b > c) | upright
    return new


class Shuffling(Backend):
    name = "shuffling"
    summary = "domino shuffling, for Aztec diamonds"

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        whole = spec.shape == {"aztec": spec.size[0] // 2} and spec.area == spec.outline.sum()
        return None if whole and spec.features <= {"holes"} else "is for plain Aztec diamonds"

    def cost(self, problem: Problem, task: Task) -> Cost:
        return NEVER if task == "uses" else CERTAIN

    def count(self, problem: Problem, run: Run) -> Tally:
        """Each order has 2^n times as many as the one before."""
        order = problem.spec.size[0] // 2
        return Tally(1 << order * (order + 1) // 2)

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        board, order = problem.board, problem.spec.size[0] // 2
        run.foresee(_SECONDS * order**3, "domino shuffling")
        for span in spans(number, max(_BATCH_CELLS // board.cells, 1)):
            tilings = np.zeros((len(span), 0, 0), bool)
            for _ in range(order):
                tilings = _grown(tilings, random)
            batch = []
            for i, j in map(np.nonzero, tilings):
                cell = (i + j) // 2 * 2 * order + (j - i + 2 * order - 1) // 2
                batch.append(Solution(board.dominoes((1 - (i + j) % 2) * board.cells + cell)))
            yield batch

    def uses(self, problem: Problem, run: Run) -> tuple[Tally, list[int]]:
        raise TooLarge("shuffling does not count by placement")
