"""The linear system of "Dominos sur grilles trouées" (section 3.5.4), reduced exactly."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.encoders.ilp import to_ilp
from pavage.geometry import Tiles
from pavage.models.model import Model


class Reduced(NamedTuple):
    """The reduced row echelon form is `matrix / scale`, with its rows of zeros left out."""

    matrix: Ints  # the last column is the right-hand side
    scale: int
    pivots: Ints  # a column for each row

    @property
    def consistent(self) -> bool:
        """Whether the equations have a solution even in fractions."""
        return self.rank == len(self.pivots)

    @property
    def rank(self) -> int:
        """Of the coefficients, without the right-hand side."""
        return int((self.pivots < self.matrix.shape[1] - 1).sum())

    @property
    def free(self) -> Ints:
        return np.delete(np.arange(self.matrix.shape[1] - 1), self.pivots[: self.rank])


def paper_order(dominoes: Tiles) -> Ints:
    """Row by row: the dominoes that lie within the row, then those that reach down from it."""
    board = dominoes.board
    axis, cell = np.divmod(dominoes.links[:, 0], board.cells)
    return np.lexsort((cell, -axis, cell // board.strides[0]))


def augmented_matrix(model: Model, order: Ints) -> Ints:
    """A row for each free cell and one for the total, with the variables in this order."""
    rows = to_ilp(model, total=True).rows
    matrix = np.zeros((rows.height, model.size), np.int64)
    row = np.repeat(np.arange(rows.height), np.diff(rows.starts))
    matrix[row, rows.variables] = rows.all_weights()
    return np.column_stack([matrix[:, order], rows.low])


def reduce(augmented: Ints) -> Reduced:
    from flint import fmpz_mat

    exact = fmpz_mat(*augmented.shape)
    for row, column in np.argwhere(augmented).tolist():
        exact[row, column] = int(augmented[row, column])
    echelon, scale, height = exact.rref()
    width = augmented.shape[1]
    # The scale is a minor, which grows with the number of regions, so it is divided out first.
    entries = echelon.entries()[: height * width]
    common = scale
    for entry in filter(None, entries):
        common = common.gcd(entry)
    common = abs(common) if scale > 0 else -abs(common)
    matrix = np.array([int(entry // common) if entry else 0 for entry in entries], np.int64)
    matrix = matrix.reshape(height, width)
    return Reduced(matrix, int(scale // common), (matrix != 0).argmax(axis=1))
