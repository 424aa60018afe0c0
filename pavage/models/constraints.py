"""Users' own rows and objective."""

from __future__ import annotations

import numpy as np

from pavage.models.model import Model
from pavage.models.rows import Sum
from pavage.spec.constraints import Number, Terms


def _total(model: Model, terms: Terms, key: str) -> Sum:
    board, spec = model.board, model.spec
    on_tiles = board.weights_of(terms, key)[board.allowed][model.order]
    variables, weights, constant = (
        np.flatnonzero(on_tiles).tolist(),
        on_tiles[on_tiles != 0].tolist(),
        0,
    )
    for term, weight in terms:
        if isinstance(term, Number) and spec.set and spec.numbers is not None:
            cell = board.cell(term.cell)
            if spec.numbers.flat[cell] >= 0:
                constant += weight * int(spec.numbers.flat[cell] == term.number)
            elif model.number is not None and board.free[cell]:
                variables.append(model.number[cell, term.number - spec.set.first])
                weights.append(weight)
    return Sum.of(variables, np.array(weights, np.int64), constant)


def own_rows(model: Model) -> None:
    for constraint in model.spec.constraints:
        total = _total(model, constraint.terms, "constraints")
        model.add(total.between("constraint", *constraint.bounds))


def own_objective(model: Model) -> None:
    assert model.spec.objective
    model.set_objective(_total(model, model.spec.objective.terms, "objective"))
