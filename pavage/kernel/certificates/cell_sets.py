"""Sets of cells in certificates, and how many cells a solution must cover."""

from collections.abc import Mapping
from math import gcd
from typing import Any

import numpy as np

from ..errors import CheckFailed, Unreadable, require
from ..problem import Problem
from ..rules import placements
from ..saved import Bools, Ints, quoted

Cells = list[list[int] | int | str] | dict[str, str | list[str]]  # a list or, on squares, a picture

_NAMED = 6  # cells, at most, in one sentence


def cells_under(problem: Problem, certificate: Mapping[str, Any], key: str) -> Bools:
    try:
        cells = problem.grid.cell_set(certificate.get(key))
    except Unreadable as error:
        raise CheckFailed(f"the certificate's `{key}` do not fit this board: {error}") from None
    require(not (cells & ~problem.free).any(), "the certificate names a hole as a cell")
    return cells


def named(problem: Problem, cells: Bools) -> str:
    """`the cells [1, 1], [2, 2]`, or `the 40 cells from [1, 1] on`."""
    at = np.flatnonzero(cells)
    if len(at) > _NAMED:
        return f"the {len(at):,} cells from {quoted(problem.grid.point(at[0]))} on"
    points = ", ".join(quoted(problem.grid.point(cell)) for cell in at)
    return f"the cell{'s' * (len(at) != 1)} {points}"


def pair_called(problem: Problem) -> str:
    """The word for a piece of two cells."""
    return "tile" if problem.grid.kind == "lattice" else "domino"


def domino_pairs(problem: Problem) -> Ints:
    require(problem.pairs_only, "this argument is about dominoes only")
    return placements(problem).cells


def least_covered(problem: Problem, best: int | None) -> int:
    """How many cells any solution covers, or any that is better than `best`."""
    if problem.cover == "all":
        return problem.area
    least = sum(piece.low * piece.area for piece in problem.pieces)
    if best is not None and problem.cover == "most":
        unit = gcd(*(piece.area for piece in problem.pieces))
        least = max(least, (best // unit + 1) * unit)
    return least


def shortfall(problem: Problem, empty: int, best: int | None) -> str:
    """The end of an argument that so many cells stay empty."""
    most = problem.area - empty
    require(most < least_covered(problem, best), "the certificate leaves room for a solution")
    if problem.cover == "all":
        return "so some cell stays empty."
    return f"so at most {most:,} cells are covered."
