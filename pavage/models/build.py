"""The list of rules. A new rule is a function that adds rows, and an entry here."""

from __future__ import annotations

from pavage.geometry import Board
from pavage.models import constraints, goals, symmetry, tiling
from pavage.models.model import Model

RULES = (
    tiling.cover,
    tiling.piece_counts,
    tiling.fault_lines,
    tiling.tatami,
    goals.numbered_set,
    constraints.own_rows,
    symmetry.break_symmetry,
)
OBJECTIVES = {  # those about numbers come with the set
    "cover": tiling.cells_covered,
    "faults": tiling.faults,
    "terms": constraints.own_objective,
}


def build_model(board: Board, plain: bool = False, shuffle: int | None = None) -> Model:
    model = Model(board, plain, shuffle)
    for rule in RULES:
        rule(model)
    if board.spec.objective and board.spec.objective.quantity in OBJECTIVES:
        OBJECTIVES[board.spec.objective.quantity](model)
    return model
