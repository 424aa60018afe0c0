"""A 0-1 program restated, exactly, in numbers that a floating-point solver can resolve.

Such a solver accepts errors of about a millionth. A weight near a million turns that into a whole
unit, and the solver then takes wrong solutions, or rules out right ones. So a heavy row is written
as in long addition: a row for each digit of the weights, joined by whole-number carries.
"""

from __future__ import annotations

from math import gcd
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints, starts_of
from pavage.encoders.ilp import Ilp
from pavage.models.rows import Rows, rows_of_table, stacked

# The largest weight that a solver is given. GLPK takes 1e-5 from a whole number for whole, and
# this keeps the effect of that near a thousandth.
BASE = 128

# Solvers compare objectives to seven digits, so a unit is safe in sums of up to six.
_RESOLVED_SUM = 10**6
_RESOLVED_COST = 1_000  # times the tolerance on whole numbers, still a hundredth of a unit
_BOUND_ERROR = 1e-5  # of the costs' total: the loosest tolerance of any of the solvers


class LightProgram(NamedTuple):
    """Minimise `costs . x` over whole numbers. The Ilp's variables come first, then the carries."""

    rows: Rows
    lower: Ints
    upper: Ints
    costs: Ints
    unit: int  # the Ilp's objective is its constant plus `unit * costs . x`
    # How far a solver's bound may be off. If that is above 0 its "optimal" proves nothing, and
    # the search goes on with a row that demands a better value.
    doubt: float


class _Carries:
    """The variables and rows that stand in for heavy rows."""

    def __init__(self, first: int) -> None:
        self.first = first
        self.lower: list[int] = []
        self.upper: list[int] = []
        self.blocks: list[Rows] = []

    def restate(self, variables: Ints, weights: Ints, low: int, high: int) -> None:
        """Adds rows that hold just when `low <= weights . x <= high`."""
        common = gcd(*weights.tolist())
        weights, low, high = weights // common, -(-low // common), high // common
        least, most = int(weights[weights < 0].sum()), int(weights[weights > 0].sum())
        if max(low, least) > min(high, most):
            self._row(variables[:1], np.ones(1, np.int64), 2, None)  # which nothing meets
        elif low == high:
            self._chain(variables, weights, high, equal=True)
        else:
            if high < most:
                self._chain(variables, weights, high, equal=False)
            if low > least:
                self._chain(variables, -weights, -low, equal=False)

    def _chain(self, variables: Ints, weights: Ints, bound: int, equal: bool) -> None:
        """`weights . x <= bound`, or `=`, from the last digit to the first.

        With weights = BASE * w + d and bound = BASE * b + e, the row holds just when some whole
        carry c has `d . x - BASE * c <= e` and `w . x + c <= b`.
        """
        carry = np.zeros(0, np.int64)  # the variable that comes from the digit before, if any
        carried = (0, 0)  # its range
        while np.abs(weights).max() > BASE:
            higher = (weights + BASE // 2) // BASE  # to the nearest, which keeps digits small
            digits = weights - BASE * higher
            bound, last = divmod(bound, BASE)
            least = int(digits[digits < 0].sum()) + carried[0]
            most = int(digits[digits > 0].sum()) + carried[1]
            # The least carry that will do is the excess over `last`, rounded up.
            carried = (-((last - least) // BASE), -((last - most) // BASE))
            onward = self._new_carry(*carried)
            self._row(
                np.concatenate([variables, carry, onward]),
                np.concatenate([digits, np.ones_like(carry), [-BASE]]),
                last if equal else None,
                last,
            )
            weights, carry = higher, onward
        top = np.append(weights, np.ones_like(carry))
        self._row(np.append(variables, carry), top, bound if equal else None, bound)

    def _new_carry(self, lower: int, upper: int) -> Ints:
        self.lower.append(lower)
        self.upper.append(upper)
        return np.array([self.first + len(self.lower) - 1])

    def _row(self, variables: Ints, weights: Ints, low: int | None, high: int | None) -> None:
        table = np.where(weights != 0, variables, -1)[None]
        self.blocks.append(rows_of_table("digit", table, weights, low, high))


def _heavy_rows(rows: Rows) -> Ints:
    entries = np.flatnonzero(np.abs(rows.all_weights()) > BASE)
    return np.unique(np.searchsorted(rows.starts, entries, side="right") - 1)


def _without(rows: Rows, dropped: Ints) -> Rows:
    kept = np.ones(rows.height, bool)
    kept[dropped] = False
    lengths = np.diff(rows.starts)
    entries = np.repeat(kept, lengths)
    starts = starts_of(lengths[kept])
    variables, weights = rows.variables[entries], rows.all_weights()[entries]
    return Rows(rows.name, starts, variables, weights, rows.low[kept], rows.high[kept])


def lightened(ilp: Ilp) -> LightProgram:
    """The same solutions, with no weight in a row above BASE. Light rows stay as they are."""
    rows, carries = ilp.rows, _Carries(ilp.size)
    if len(heavy := _heavy_rows(rows)):
        for row in heavy.tolist():
            span = slice(rows.starts[row], rows.starts[row + 1])
            ends = int(rows.low[row]), int(rows.high[row])
            carries.restate(rows.variables[span], rows.all_weights()[span], *ends)
        rows = stacked([_without(rows, heavy), *carries.blocks])
    lower = np.append(np.zeros(ilp.size, np.int64), np.array(carries.lower, np.int64))
    upper = np.append(np.ones(ilp.size, np.int64), np.array(carries.upper, np.int64))
    unit = (int(np.gcd.reduce(ilp.costs)) or 1) * (-1 if ilp.maximize else 1)
    costs = np.pad(ilp.costs // unit, (0, len(carries.lower)))
    largest, total = int(np.abs(costs).max(initial=0)), int(np.abs(costs).sum())
    resolved = largest <= 1 or (largest <= _RESOLVED_COST and total <= _RESOLVED_SUM)
    return LightProgram(
        rows, lower, upper, costs, unit, 0 if resolved else 1 + _BOUND_ERROR * total
    )
