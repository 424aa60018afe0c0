"""A double-6 array by CP-SAT, in at most a minute: `even` (all frequencies 3 or 4) or `6-6`."""

import sys
from itertools import combinations_with_replacement, product

from ortools.sat.python import cp_model

numbers, cells = range(7), list(product(range(7), range(8)))
pairs = [((r, c), other) for r, c in cells for other in ((r, c + 1), (r + 1, c)) if other in cells]
kinds = list(combinations_with_replacement(numbers, 2))

model = cp_model.CpModel()
number = {key: model.new_bool_var("") for key in product(cells, numbers)}
shows = {key: model.new_bool_var("") for key in product(pairs, kinds)}
laid = {key: model.new_bool_var("") for key in product(pairs, kinds)}
for cell in cells:
    model.add_exactly_one(number[cell, n] for n in numbers)
    model.add_exactly_one(laid[pair, kind] for pair in pairs if cell in pair for kind in kinds)
for n in numbers:
    model.add(sum(number[cell, n] for cell in cells) == 8)
for kind in kinds:
    model.add_exactly_one(laid[pair, kind] for pair in pairs)
for pair in pairs:
    model.add_exactly_one(shows[pair, kind] for kind in kinds)
    for kind in kinds:
        model.add_implication(laid[pair, kind], shows[pair, kind])
        for cell in pair:
            model.add_bool_or([~shows[pair, kind], *(number[cell, n] for n in set(kind))])
        for a, b in {kind, kind[::-1]}:
            model.add_bool_or([~number[pair[0], a], ~number[pair[1], b], shows[pair, kind]])
frequency = {kind: sum(shows[pair, kind] for pair in pairs) for kind in kinds}
if sys.argv[1] == "even":
    for total in frequency.values():
        model.add_linear_constraint(total, 3, 4)
else:
    model.maximize(frequency[6, 6])

solver = cp_model.CpSolver()
solver.parameters.max_time_in_seconds = 60
print(solver.status_name(solver.solve(model)), round(solver.objective_value))
