"""Weights that repeat over a board's array, as certificates hold them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.geometry import Board

if TYPE_CHECKING:
    from pavage.kernel.certificates.colouring import Colouring


def written_colouring(board: Board, pattern: Any) -> Colouring:
    """Squares keep the table. Other boards list the cells of each weight, in one period."""
    spec = board.spec
    if spec.is_square or pattern.size == 1:
        return {"kind": "colouring", "weights": pattern.tolist()}
    found: Colouring = {"kind": "colouring", "weights": []}
    if spec.lattice and pattern.shape != board.size:
        rows, columns = pattern.shape
        found["period"] = [columns // spec.lattice.kinds, rows]
        cells = spec.frame.at(np.argwhere(np.ones(pattern.shape)))
        cells[:, :2] %= found["period"]
        weights = pattern.ravel()
    else:
        cells, weights = board.coordinates(np.flatnonzero(board.free)), pattern[spec.free]
    for weight in sorted(set(weights.tolist()) - {0}, reverse=True):
        found["weights"].append({"weight": weight, "cells": cells[weights == weight].tolist()})
    return found
