"""All that one chain of the walk changes.

Half 2d of domino d shows its smaller number, and half 2d + 1 the larger, so `half ^ 1` is the other
half. The copies of a combination are consecutive dominoes.
"""

from __future__ import annotations

from typing import NamedTuple

from pavage.arrays import Floats, Ints

# The rows of a state. By cell: its NUMBER, the HALF and the TILE on it. By half: its CELL.
NUMBER, HALF, TILE, CELL = range(4)
EMPTY = -1  # as a half or a tile

# The entries of a tally.
BEST = 0  # the lowest score of a state that met every goal
WORK = 1  # done so far, in units of about one move's time
FEASIBLE = 2  # how often a state has met every goal
MOVES = 3  # tried so far
ENERGY = 4  # of the state at the end of the last walk

MEMO_SLOTS = 1 << 17  # for counts already made; a count gives up before half are used
MEMO_KEY, MEMO_COUNT = range(2)


class Walker(NamedTuple):
    state: Ints
    best: Ints  # the best state that met every goal
    tally: Floats
    random: Ints  # the generator's one word
    memo: Ints  # by slot: MEMO_KEY and MEMO_COUNT
    keys: Ints  # a random word for each placement, cell and combination
