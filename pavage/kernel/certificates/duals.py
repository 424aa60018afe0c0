"""Duals of the linear program, with branching: in each case, multiples of the rows contradict.

The rows times their multipliers add up to `weights . x <= bound`, where a positive multiplier takes
a row's upper bound and a negative one its lower bound. No x of the case may keep to that bound.
"""

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypedDict

import numpy as np

from ..errors import require
from ..problem import Problem
from ..saved import Bounds, Ints
from ..statement import BEYOND, largest, sum_of
from .linear import Linear, Numbers, read_numbers, statement_of, wanted
from .tree import leaves


class Duals(TypedDict):
    """A tree of `nodes`, and for each of its leaves `multipliers`, one for each row.

    With `rounded`, the sum with those multipliers is first made one more row: it is divided by
    `divisor`, and both sides are rounded down.
    """

    kind: Literal["duals"]
    nodes: Numbers
    multipliers: Numbers
    rounded: NotRequired[Numbers]
    divisor: NotRequired[int]


def _size_of(linear: Linear) -> int:
    """The sizes of all the rows' weights and bounds, added up."""
    return sum(sum(np.abs(part).tolist()) for part in (linear.weight, linear.low, linear.high))


def _added_up(linear: Linear, size: int, multipliers: Ints) -> tuple[Any, int]:
    """The weights and the bound: in Python's own integers, unless 64 bits surely hold them."""
    require(len(multipliers) == linear.rows, "there is not one multiplier for each row")
    bounds = np.where(multipliers > 0, linear.high, linear.low)
    exact = multipliers.astype(np.int64 if largest(multipliers) * size < 2**63 else object)
    weights = np.zeros(linear.variables, exact.dtype)
    np.add.at(weights, linear.variable, exact[linear.row] * linear.weight)
    return weights, int(exact @ bounds)


def _flags(bits: int, count: int) -> Any:
    packed = np.frombuffer(bits.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(bool)


def check(problem: Problem, certificate: Duals, best: int | None) -> str:
    linear = Linear(statement := statement_of(problem, best))
    if "rounded" in certificate:
        weights, bound = _added_up(linear, _size_of(linear), read_numbers(certificate["rounded"]))
        divisor = certificate.get("divisor", 0)
        require(divisor > 0, "the divisor is not positive")
        weights = weights.astype(object) // divisor
        require(np.abs(weights).sum() < BEYOND // 2, "the row to be rounded is too large")
        rounded = sum_of(np.arange(linear.variables), weights.astype(np.int64))
        statement.limit(rounded, Bounds(None, bound // divisor))
        linear = Linear(statement)
    require(("rounded" in certificate) == ("divisor" in certificate), "there is nothing to divide")
    multipliers, size, cases = read_numbers(certificate["multipliers"]), _size_of(linear), 0
    for case in leaves(linear, read_numbers(certificate["nodes"])):
        true, undecided = (_flags(bits, linear.variables) for bits in case)
        weights, bound = _added_up(linear, size, multipliers[cases * linear.rows :][: linear.rows])
        least = int(weights[true | (undecided & (weights < 0))].sum())
        cases += 1
        require(least > bound, f"the multipliers of case {cases:,} give no contradiction")
    require(len(multipliers) == cases * linear.rows, "there are multipliers to spare")
    where = f"In each of {cases:,} cases, which leave out nothing, whole" if cases > 1 else "Whole"
    return (
        f"{where} multiples of the rules add up to an inequality that no {wanted(best)} can meet."
    )
