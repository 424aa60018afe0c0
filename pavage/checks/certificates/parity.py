"""An odd area, or an odd region that no tile leaves, and pieces of even area."""

from __future__ import annotations

import numpy as np

from pavage.checks.certificates import Certificate
from pavage.checks.certificates.cell_sets import named, read_cells
from pavage.errors import require
from pavage.geometry import Board


def check(board: Board, certificate: Certificate, best: int | None) -> str:
    spec = board.spec
    require(all(piece.area % 2 == 0 for piece in spec.pieces), "some piece has an odd area")
    each = "each domino covers two" if spec.dominoes_only else "each piece covers an even number"
    whole = "cells" not in certificate
    region = board.free if whole else read_cells(board, certificate["cells"])
    area = int(np.count_nonzero(region))
    require(area % 2 and area == certificate.get("area"), f"the area is {area}")
    require(not (region & ~board.must_cover).any(), "some of these cells may stay empty")
    if whole:
        return f"The board has an odd number of cells, {area:,}, and {each}."
    cells = board.placements.cells
    inside = region[cells] & (cells >= 0)
    leaves = inside.any(axis=1) & (inside != (cells >= 0)).any(axis=1)
    require(not leaves.any(), "a tile can cross the region's border")
    if area == 1:
        return f"No tile can cover {named(board, region)}."
    return f"No tile leaves the region of {named(board, region)}. Its area is odd, and {each}."
