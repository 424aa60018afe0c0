"""The list of rules. A new rule is a function that adds rows, and an entry here."""

from __future__ import annotations

from pavage.geometry import Board
from pavage.models import constraints, numbers, tiling
from pavage.models.model import Model

RULES = (
    tiling.cover,
    tiling.piece_counts,
    tiling.fault_lines,
    tiling.tatami,
    numbers.numbered_set,
    constraints.own_rows,
)
OBJECTIVES = {
    "cover": tiling.cells_covered,
    "faults": tiling.faults,
    "terms": constraints.own_objective,
}


def build_model(board: Board, plain: bool = False, shuffle: int | None = None) -> Model:
    model = Model(board, plain, shuffle)
    for rule in RULES:
        rule(model)
    if board.spec.objective:
        OBJECTIVES[board.spec.objective.quantity](model)
    return model
