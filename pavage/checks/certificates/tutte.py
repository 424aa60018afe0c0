"""Cells whose removal leaves more odd regions than they can serve. For any gluing."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Bools, components
from pavage.checks.certificates import Certificate
from pavage.checks.certificates.cell_sets import domino_pairs, named, read_cells, shortfall
from pavage.errors import require
from pavage.geometry import Board


def odd_regions(board: Board, removed: Bools) -> tuple[int, Bools]:
    """How many regions of odd area are left, and their cells."""
    pairs = domino_pairs(board)
    region = components(board.cells, *pairs[~removed[pairs].any(axis=1)].T)
    odd = np.bincount(region[board.free & ~removed], minlength=board.cells) % 2 == 1
    return int(odd.sum()), odd[region]


def check(board: Board, certificate: Certificate, best: int | None) -> str:
    removed = read_cells(board, certificate.get("removed"))
    regions, spare = odd_regions(board, removed)[0], int(np.count_nonzero(removed))
    require(regions == certificate.get("odd_regions"), f"there are {regions} odd regions")
    ending = shortfall(board, regions - spare, best)
    counted = f"{regions:,} region{'s' * (regions != 1)} of odd area"
    if not spare:
        return f"The board has {counted}, {ending}"
    return (
        f"Without {named(board, removed)}, the board has {counted}. Each of these needs a "
        f"domino to a removed cell of its own, {ending}"
    )
