"""A board's domino tilings, counted by Graphillion as perfect matchings: SPEC."""

import sys

from boards import read_board
from graphillion import GraphSet

rows, columns, _ = read_board(sys.argv[1])
cells = [(r, c) for r in range(rows) for c in range(columns)]
edges = [
    ((r, c), other)
    for r, c in cells
    for other in ((r, c + 1), (r + 1, c))
    if other[0] < rows and other[1] < columns
]
GraphSet.set_universe(edges, traversal="as-is")  # row by row keeps the frontier narrow
print(GraphSet.perfect_matchings().len())
