"""Finding certificates, the simplest first."""

from __future__ import annotations

from math import gcd
from typing import TYPE_CHECKING

import numpy as np

from pavage.backends.methods.required_tiles import (
    required_tiles_certificate,
    uncrossable_certificate,
)
from pavage.geometry import Board
from pavage.geometry.walled_off import walled_off
from pavage.results.cells_json import write_cells
from pavage.results.checking import Certificate, problem_of

if TYPE_CHECKING:
    from pavage.kernel.certificates.colouring import Colouring
    from pavage.kernel.certificates.counting import Counting
    from pavage.kernel.certificates.crossings import Crossings
    from pavage.kernel.certificates.parity import Parity

_UNEVEN = {"holes", "given", "forbid", "pieces", "graph"}  # what can cut a board up
_LARGE_PIECE = 16  # cells; the search for any colouring is quick enough for smaller ones


def odd_region(board: Board) -> Parity | None:
    """A walled-off region of odd area."""
    spec = board.spec
    if any(piece.area % 2 for piece in spec.pieces) or not _UNEVEN & spec.features:
        return None
    region = walled_off(board)
    areas = np.bincount(region[board.free], minlength=board.cells)
    areas[region[board.free & ~board.must_cover]] = 0
    if not len(odd := np.flatnonzero(areas % 2)):
        return None
    smallest = odd[areas[odd].argmin()]
    return {
        "kind": "parity",
        "area": int(areas[smallest]),
        "cells": write_cells(board, region == smallest),
    }


def _uniform(board: Board, weight: int) -> Colouring:
    return {"kind": "colouring", "weights": np.full((1,) * len(board.size), weight).tolist()}


def _wrong_total(board: Board) -> Colouring | None:
    """The pieces cover more cells than the board has, or fewer than it needs."""
    spec = board.spec
    if not {"pieces", "set"} & spec.features:
        return None
    least = sum(piece.low * piece.area for piece in spec.pieces)
    most = sum(spec.area if p.high is None else p.high * p.area for p in spec.pieces)
    if least <= spec.area and (most >= spec.area or spec.cover != "all"):
        return None
    from pavage.kernel.certificates.colouring import stock_of

    weight, stock = 1 if least > spec.area else -1, stock_of(problem_of(board))
    found = _uniform(board, weight)
    found["pieces"] = {n: -weight * area for n, area in zip(stock.names, stock.areas, strict=True)}
    return found


def _indivisible(board: Board) -> Parity | Colouring | None:
    """The board's area is not a multiple of what divides every piece's."""
    spec = board.spec
    unit = gcd(*(piece.area for piece in spec.pieces))
    if spec.cover != "all" or spec.area % unit == 0:
        return None
    if spec.area % 2 and unit % 2 == 0:
        return {"kind": "parity", "area": spec.area}
    found = _uniform(board, 1)
    found["modulus"] = unit
    return found


def joins_one_colour(board: Board, axis: int) -> bool:
    """Whether dominoes across a glued axis's seam cover two cells of one chessboard colour."""
    twist = board.size[1 - axis] - 1 if axis in board.spec.surface.twisted else 0
    shear = board.spec.surface.shear if axis == 0 else 0
    return (board.size[axis] + twist + shear) % 2 == 1


def _chessboard(board: Board) -> Colouring | None:
    spec = board.spec
    if not (spec.dominoes_only and spec.cover == "all" and "holes" in spec.features):
        return None
    excess = int(board.colour[board.free].sum())
    if not excess or any(joins_one_colour(board, axis) for axis in spec.surface.glued):
        return None
    from pavage.kernel.certificates.colouring_words import chessboard

    weights = chessboard(len(spec.size), -1 if excess > 0 else 1)
    return {"kind": "colouring", "weights": weights}


def _two_colours(board: Board) -> Colouring | None:
    """Where each two neighbours differ, as triangles that point up and down do."""
    spec = board.spec
    if spec.is_square or not (spec.pairs_only and spec.cover == "all"):
        return None
    from pavage.backends.certifiers.patterns import written_colouring
    from pavage.geometry.adjacency import adjacency, breadth_first

    if spec.lattice:
        pattern = np.resize([1, -1], (1, spec.lattice.kinds))
        ends = pattern[0, board.forms.offsets[..., 1] % spec.lattice.kinds]
    else:
        depth = breadth_first(adjacency(board.cells, board.placements.cells))[1]
        pattern = (1 - 2 * (depth % 2)).reshape(board.size)
        ends = pattern[0, board.placements.cells]
    excess = np.resize(pattern, board.cells)[board.free].sum()
    if not excess or ends.sum(axis=1).any():
        return None
    return written_colouring(board, -np.sign(excess) * pattern)


def _indivisible_rest(board: Board) -> Colouring | None:
    """The pieces with exact counts leave an area that the others cannot make up."""
    pieces = board.spec.pieces
    counted = [piece for piece in pieces if piece.low == piece.high]
    unit = gcd(*(piece.area for piece in pieces if piece.low != piece.high))
    if not unit or (board.spec.area - sum(p.low * p.area for p in counted)) % unit == 0:
        return None
    found = _uniform(board, 1)
    found["pieces"], found["modulus"] = {piece.name: -piece.area for piece in counted}, unit
    return found


def _for_large_pieces(board: Board) -> Colouring | None:
    """Colourings that need no list of the placements, which may be far too many."""
    spec = board.spec
    if spec.cover != "all" or min(piece.area for piece in spec.pieces) < _LARGE_PIECE:
        return None
    from pavage.backends.certifiers.stripes import stripes_certificate

    has_stripes = spec.is_square and not spec.surface.shear
    return _indivisible_rest(board) or (stripes_certificate(board) if has_stripes else None)


def _crossings(board: Board) -> Crossings | None:
    spec = board.spec
    if spec.fault_free and (_UNEVEN & spec.features or min(spec.size) == 1):
        return uncrossable_certificate(board) or required_tiles_certificate(board)
    return required_tiles_certificate(board)


def _counting(board: Board, best: int | None) -> Counting | None:
    if not (board.spec.set and board.spec.goals.keys()):
        return None
    from pavage.models.frequencies.arguments import counting_bound, counting_refutation

    if best is None:
        return {"kind": "counting"} if counting_refutation(board) else None
    return {"kind": "counting", "bound": best} if counting_bound(board) == best else None


def quick_certificate(
    board: Board, best: int | None = None, kind: str | None = None
) -> Certificate | None:
    """A reason that costs next to nothing, for "impossible" or that `best` is optimal."""
    board.check_named_tiles()  # bad input comes before any answer
    finders = (_wrong_total, _indivisible, _chessboard, _two_colours, _for_large_pieces, _crossings)
    for finder in finders if best is None else ():
        if (found := finder(board)) and kind in (None, found["kind"]):
            return found
    about_numbers = best is None or board.spec.cover != "most"
    return _counting(board, best) if about_numbers and kind in (None, "counting") else None


def matching_certificate(
    board: Board, best: int | None = None, kind: str | None = None
) -> Certificate | None:
    """A reason why pieces of two cells do not fit, even without the other rules."""
    from pavage.kernel.certificates.cell_sets import least_covered

    if not (least := least_covered(problem_of(board), best)):
        return None
    from pavage.backends.methods.matching.cell_graph import cell_graph

    graph = cell_graph(board)
    if board.spec.area - np.count_nonzero(graph.exposed) >= least:
        return None
    region = odd_region(board) if kind in (None, "parity") else None
    return region or graph.obstacle(whole=board.spec.cover != "all")
