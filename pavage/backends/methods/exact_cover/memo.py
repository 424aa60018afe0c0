"""Finished subtrees, by the totals of all the items: different tiles often leave the same gap.

A row of the memo is a whole key, so a match is certain, and then the number of solutions plus one.
A newcomer takes the row of whatever was there.
"""

from __future__ import annotations

from pavage.arrays import Ints
from pavage.backends.methods.exact_cover.state import UNLIMITED, Matrix, Path
from pavage.jit import helper

UNKNOWN = -1
_MIX = 0x2545F4914F6CDD1D


@helper
def extend_key(matrix: Matrix, path: Path, depth: int, option: int) -> None:
    """Writes the key at `depth + 1`. The option's weights must already be in the tallies."""
    for word in range(path.key.shape[1]):
        path.key[depth + 1, word] = path.key[depth, word]
    for entry in range(matrix.single_starts[option], matrix.single_starts[option + 1]):
        item = matrix.single_item[entry]
        path.key[depth + 1, matrix.key_word[item]] += 1 << matrix.key_shift[item]
    for entry in range(matrix.tallied_starts[option], matrix.tallied_starts[option + 1]):
        item, step = matrix.tallied_item[entry], matrix.tallied_weight[entry]
        if matrix.high[item] == UNLIMITED:  # totals past the lower bound are all alike
            step = max(step - max(path.tally[item] - matrix.low[item], 0), 0)
        path.key[depth + 1, matrix.key_word[item]] += step << matrix.key_shift[item]


@helper
def _row(path: Path, memo: Ints, depth: int) -> int:
    mixed = 0
    for word in range(path.key.shape[1]):
        mixed = (mixed ^ (mixed >> 29) ^ path.key[depth, word]) * _MIX
    mixed = (mixed ^ (mixed >> 32)) * _MIX
    return (mixed >> 32) & (len(memo) - 1)


@helper
def recall(path: Path, memo: Ints, depth: int) -> int:
    """The number of solutions below the node at this depth, or UNKNOWN."""
    row, words, differences = _row(path, memo, depth), path.key.shape[1], 0
    for word in range(words):
        differences |= memo[row, word] ^ path.key[depth, word]
    return UNKNOWN if differences else int(memo[row, words]) - 1


@helper
def remember(path: Path, memo: Ints, depth: int) -> None:
    row, words = _row(path, memo, depth), path.key.shape[1]
    for word in range(words):
        memo[row, word] = path.key[depth, word]
    memo[row, words] = path.nodes[depth].solutions + 1
    path.status[0].remembered += 1
