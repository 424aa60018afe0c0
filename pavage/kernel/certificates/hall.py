"""Cells with too few neighbours to give each a domino."""

from typing import Literal, TypedDict

import numpy as np

from ..errors import require
from ..problem import Problem
from .cell_sets import Cells, cells_under, domino_pairs, named, pair_called, shortfall


class Hall(TypedDict):
    """Every domino on one of the `cells` has its other half on one of the `neighbours`."""

    kind: Literal["hall"]
    cells: Cells
    neighbours: Cells


def check(problem: Problem, certificate: Hall, best: int | None) -> str:
    cells, neighbours = (cells_under(problem, certificate, key) for key in ("cells", "neighbours"))
    pairs = domino_pairs(problem)
    stray = cells[pairs] & ~neighbours[pairs[:, ::-1]]
    require(not stray.any(), "one of the cells has a neighbour that is not listed")
    many, few = int(np.count_nonzero(cells)), int(np.count_nonzero(neighbours))
    ending = shortfall(problem, many - few, best)
    if not many:
        return f"The board has {problem.area:,} cells, {ending}"
    if not few:
        return f"No {pair_called(problem)} can cover {named(problem, cells)}, {ending}"
    return (
        f"Each of {named(problem, cells)} needs a partner of its own, but their only "
        f"neighbour{'s are' if few > 1 else ' is'} {named(problem, neighbours)}, {ending}"
    )
