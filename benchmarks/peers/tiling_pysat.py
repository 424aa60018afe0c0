"""A fault-free tiling by CaDiCaL through PySAT: SPEC [torus]."""

import sys
from itertools import combinations

from boards import dominoes, read_board
from pysat.solvers import Cadical195

rows, columns, _ = read_board(sys.argv[1])
_, cells, lines = dominoes(rows, columns, torus="torus" in sys.argv[2:])
solver = Cadical195()
for places in cells:
    solver.add_clause(places)
    for a, b in combinations(places, 2):
        solver.add_clause((-a, -b))
solver.append_formula(lines)
print(f"solved {sum(x > 0 for x in solver.get_model())}" if solver.solve() else "impossible")
