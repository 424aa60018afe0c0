"""A fault-free tiling by CP-SAT: SPEC."""

import sys

from boards import dominoes, read_board
from ortools.sat.python import cp_model

rows, columns, _ = read_board(sys.argv[1])
count, cells, lines = dominoes(rows, columns)
model = cp_model.CpModel()
x = [model.new_bool_var("") for _ in range(count)]
for places in cells:
    model.add_exactly_one(x[p - 1] for p in places)
for places in lines:
    model.add_bool_or(x[p - 1] for p in places)
solver = cp_model.CpSolver()
print(solver.status_name(solver.solve(model)), sum(map(solver.value, x)))
