"""The perfect matchings of a lattice on a torus, from four Pfaffians.

Under Kasteleyn's directions, a matching's sign depends only on its *class*: whether it crosses each
seam an odd number of times. Changing the signs on one seam, the other or both tells the four apart.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.backends.base import Run
from pavage.backends.methods.dimers import modular
from pavage.backends.methods.dimers.dissection import in_mated_order, separators_of
from pavage.backends.methods.dimers.drawing import bearings_of, pair_keys
from pavage.backends.methods.dimers.elimination import Elimination, by_good_primes, count_bits
from pavage.backends.methods.dimers.orientation import reversed_edges
from pavage.backends.methods.matching.cell_graph import cell_graph
from pavage.geometry import Board
from pavage.geometry.adjacency import adjacency
from pavage.spec import Spec

# For each Pfaffian, the sign of each class. A tile's `wraps` is the class that it would make alone.
_SIGNS = np.array([[1, 1, 1, 1], [1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1]])
_LEFT = -1  # as a separator, so that elimination comes to it last
_SECONDS = 1e-10  # for each bit of the count, times the cube of the tiles across the seams


def _directed_edges(board: Board) -> tuple[Ints, Ints, Ints]:
    """The cells, the signed number of placements, and the `wraps` of each edge that has any.

    The directions come from the whole torus, with a further vertex to take up each hole.
    """
    spec = board.spec
    edges = Board(Spec({key: spec[key] for key in ("grid", "shape", "topology")})).placements
    holes = np.flatnonzero(~board.free)
    plugs = np.column_stack([holes, board.cells + np.arange(len(holes))])
    bearings = np.vstack([bearings_of(edges), np.zeros(plugs.shape)])
    is_reversed = reversed_edges(np.vstack([edges.cells, plugs]), bearings, handles=1)
    assert is_reversed is not None
    keys, wanted = np.sort(pair_keys(board.placements)), pair_keys(edges)
    ways = np.searchsorted(keys, wanted, side="right") - np.searchsorted(keys, wanted)
    weights = np.where(is_reversed[: len(edges)], -ways, ways)
    return edges.cells[ways > 0], weights[ways > 0], edges.wraps[ways > 0]


def torus_tilings(board: Board, run: Run) -> int:
    """No two cells may be neighbours in two ways, as they are if a side is under 3.

    A pivot could be zero once a cycle runs round the torus, so one end of each tile across a seam
    is left, with its mate, for an elimination that searches for its pivots.
    """
    matching = cell_graph(board)
    if matching.exposed.any():
        return 0
    pairs, weights, wraps = _directed_edges(board)
    bits, crossing = count_bits(pairs, weights), pairs[wraps > 0].min(axis=1)
    run.foresee(_SECONDS * len(_SIGNS) * len(crossing) ** 3 * bits, "Kasteleyn's method")
    separator = separators_of(adjacency(board.cells, pairs[wraps == 0]))
    separator[crossing] = separator[matching.mate[crossing]] = _LEFT
    cells, pairs = in_mated_order(pairs, matching.mate, separator)
    paired = int(np.count_nonzero(separator[cells] != _LEFT))
    matrices = [
        Elimination(len(cells), paired, pairs, weights * signs[wraps], run.memory)
        for signs in _SIGNS
    ]

    def pfaffians(primes: Floats) -> tuple[Floats, Floats]:
        found = []
        for matrix in matrices:
            of_paired, rest = matrix.with_rest(primes)  # the first is the same for all four
            stack = np.ascontiguousarray(rest.transpose(2, 0, 1), float)
            found.append(of_paired * modular.pfaffians(stack, primes.astype(np.int64)))
        return of_paired, np.array(found)

    primes, _, tables = by_good_primes(pfaffians, bits + 2)
    return sum(map(modular.Ring(primes).magnitude, _SIGNS @ np.hstack(tables))) // len(_SIGNS)
