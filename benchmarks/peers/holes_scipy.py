"""A tiling of a board with holes, as a maximum flow in SciPy: SPEC."""

import sys

import numpy as np
from boards import read_board
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

rows, columns, holes = read_board(sys.argv[1])
free = np.ones((rows, columns), bool)
free[tuple(np.array(holes).T)] = False
cell = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)
dark = np.indices(free.shape).sum(axis=0) % 2 == 0
source, sink = cell.size, cell.size + 1
tails = [np.full((free & dark).sum(), source, np.int32), cell[free & ~dark]]
heads = [cell[free & dark], np.full((free & ~dark).sum(), sink, np.int32)]
for a, b in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
    both = free[a] & free[b]
    tails.append(np.where(dark[a], cell[a], cell[b])[both])
    heads.append(np.where(dark[a], cell[b], cell[a])[both])
tails, heads = np.concatenate(tails), np.concatenate(heads)
network = csr_array((np.ones(len(tails), np.int32), (tails, heads)), shape=(sink + 1, sink + 1))
flow = maximum_flow(network, source, sink).flow_value
print("solved" if 2 * flow == free.sum() else "impossible")
