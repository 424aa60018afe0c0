"""Which short searches to make, and how long. A schedule sets a tree's policy for each in turn."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.backends.methods.exact_cover.restarts import luby
from pavage.backends.methods.exact_cover.state import Matrix, Policy
from pavage.backends.methods.exact_cover.tree import Tree, fewest_first, scanning

# The work of the shortest search: enough for a descent and some hundreds of nodes at its foot.
_SHORTEST, _SHORTEST_PER_OPTION = 20_000, 30
# A piece that a search leaves over costs so much less in the next, and so much of that lasts.
_HURRY, _LASTING = 0.5, 0.98


def policies(matrix: Matrix, cost: Floats) -> list[Policy]:
    """Each is by far the best on some boards, and those that are so most often come twice.

    Learning suits copies of one piece. In a large set it only blames the pieces left for last.
    """
    steady = fewest_first(matrix)._replace(cost=cost, guided=True, snug=True)
    learner = fewest_first(matrix)._replace(cost=cost, guided=True, snug=True, learning=True)
    scan = scanning(matrix)._replace(cost=cost, guided=True, snug=True, learning=True)
    blind = fewest_first(matrix)._replace(guided=True, learning=True)
    return [steady, learner, scan, steady, learner, blind]


def shortest(matrix: Matrix) -> int:
    return _SHORTEST + _SHORTEST_PER_OPTION * len(matrix.usable)


def every_policy(tree: Tree, cost: Floats) -> Iterator[int]:
    """Yields the work to allow each search."""
    ways = policies(tree.matrix, cost)
    for length in luby():
        for tree.policy in ways:
            yield length * shortest(tree.matrix)


def leftovers_first(tree: Tree, cost: Floats, piece_of: Ints) -> Iterator[int]:
    """Likewise, for distinct pieces. `piece_of` has the piece of each placement.

    A piece's shape says little about how hard it is to fit on this board. But those that searches
    keep leaving over are hard, so they are tried ever sooner, and the easy ones remain for the end.
    """
    steady, learner = policies(tree.matrix, cost.copy())[:2]  # which share those costs
    placed, hurry = len(piece_of), np.zeros(piece_of.max(initial=0) + 1)
    for length in luby():
        learner.urgency[:] = 1  # it soon finds the hard corners, and then only blames pieces
        for tree.policy in (steady, learner, steady, learner):
            yield length * shortest(tree.matrix) // 2
            is_left_over = np.ones(len(hurry), bool)
            is_left_over[piece_of[tree.laid[tree.laid < placed]]] = False
            hurry = _LASTING * hurry + _HURRY * is_left_over
            steady.cost[:placed] = cost[:placed] - hurry[piece_of]
