"""The four fault-free charts as one would script them: a loop that skips odd areas, with no proofs.

Usage: fault_free_charts.py cpsat|pysat LONGEST_SIDE
"""

import sys
from collections import defaultdict
from itertools import combinations


def board(topology, rows, columns):
    """How many dominoes there are, and which (from 1) lie over each cell and across each line."""
    over = {(r, c): [] for r in range(rows) for c in range(columns)}
    across = defaultdict(list)
    count = 0
    for r, c in over:
        ends = []
        if c + 1 < columns or topology != "plane":
            twist = topology == "mobius" and c + 1 == columns
            ends.append(((rows - 1 - r if twist else r, (c + 1) % columns), ("vertical", c)))
        if r + 1 < rows or topology == "torus":
            line = min(r, rows - 2 - r) if topology == "mobius" else r
            ends.append((((r + 1) % rows, c), ("horizontal", line)))
        for other, line in ends:
            crossing = across[line]
            if other != (r, c):
                count += 1
                for group in (over[r, c], over[other], crossing):
                    group.append(count)
    return count, over.values(), across.values()


def by_cpsat(count, cells, lines):
    from ortools.sat.python import cp_model

    model = cp_model.CpModel()
    laid = [None, *(model.new_bool_var("") for _ in range(count))]
    for dominoes in cells:
        model.add_exactly_one([laid[d] for d in dominoes])
    for dominoes in lines:
        model.add_bool_or([laid[d] for d in dominoes])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1  # faster than its portfolio on boards this small
    return solver.solve(model) == cp_model.OPTIMAL


def by_pysat(count, cells, lines):
    from pysat.solvers import Cadical195

    with Cadical195() as solver:
        for dominoes in cells:
            solver.add_clause(dominoes)
            for a, b in combinations(dominoes, 2):
                solver.add_clause([-a, -b])
        for dominoes in lines:
            solver.add_clause(dominoes)
        return solver.solve()


tileable = {"cpsat": by_cpsat, "pysat": by_pysat}[sys.argv[1]]
sides = range(1, int(sys.argv[2]) + 1)
total = 0
for topology in ("plane", "cylinder", "torus", "mobius"):
    for r in sides:
        row = [r * c % 2 == 0 and tileable(*board(topology, r, c)) for c in sides]
        print("".join("X" if found else "O" for found in row))
        total += sum(row)
print(total, "solved")
