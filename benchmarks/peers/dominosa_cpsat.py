"""A Dominosa puzzle's solution by CP-SAT, and whether there is a second: GRID."""

import sys

from dominosa_grid import read_placements
from ortools.sat.python import cp_model

placements = read_placements(sys.argv[1])
model = cp_model.CpModel()
x = [model.new_bool_var("") for _ in placements]
over = {}
for variable, items in zip(x, placements, strict=True):
    for item in items:
        over.setdefault(item, []).append(variable)
for variables in over.values():
    model.add_exactly_one(variables)
solver = cp_model.CpSolver()
if solver.solve(model) != cp_model.OPTIMAL:
    sys.exit("no solution")
model.add_bool_or(~variable for variable in x if solver.value(variable))
print("is unique" if solver.solve(model) == cp_model.INFEASIBLE else "not unique")
