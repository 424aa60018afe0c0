"""Cells with too few neighbours. The first paper's T and L terminals are the smallest case."""

from __future__ import annotations

import numpy as np

from pavage.checks.certificates import Certificate
from pavage.checks.certificates.cell_sets import domino_pairs, named, read_cells, shortfall
from pavage.errors import require
from pavage.geometry import Board


def check(board: Board, certificate: Certificate, best: int | None) -> str:
    cells, neighbours = (read_cells(board, certificate.get(key)) for key in ("cells", "neighbours"))
    pairs = domino_pairs(board)
    stray = cells[pairs] & ~neighbours[pairs[:, ::-1]]
    require(not stray.any(), "one of the cells has a neighbour that is not listed")
    many, few = int(np.count_nonzero(cells)), int(np.count_nonzero(neighbours))
    ending = shortfall(board, many - few, best)
    if not many:
        return f"The board has {board.spec.area:,} cells, {ending}"
    if not few:
        return f"No domino can cover {named(board, cells)}, {ending}"
    return (
        f"Each of {named(board, cells)} needs a partner of its own, but their only "
        f"neighbour{'s are' if few > 1 else ' is'} {named(board, neighbours)}, {ending}"
    )
