"""Number-frequency goals as rows. Every quantity is a Sum that equals it in each solution.

The exception is `product`, whose logarithm is rounded; `unique` and `solutions` have no rows at
all. The outer loop checks those three exactly, and cuts.
"""

from __future__ import annotations

from functools import cached_property
from math import floor, log

import numpy as np

from pavage.arrays import Ints, starts_of
from pavage.models.frequencies.arguments import counting_bound, counting_refutation, goal_ranges
from pavage.models.frequencies.pairs import set_of, wanted_frequencies
from pavage.models.model import Model, Spare
from pavage.models.numbers import equate
from pavage.models.rows import Rows, Sum, rows_of_entries, rows_of_table
from pavage.spec.goals import INEXACT

LOG_SCALE = 64  # finer logarithms make much larger clause sets, and save few cuts


def _scaled_log(value: int) -> int:
    return floor(LOG_SCALE * log(value))


def _unary(model: Model, name: str, lengths: Ints) -> tuple[Ints, Ints, Ints]:
    """For each length, a number up to it as that many variables, the true ones first.

    Returns (owner, place from 0, variable).
    """
    owner = np.repeat(np.arange(len(lengths)), lengths)
    place = np.arange(len(owner)) - starts_of(lengths)[owner]
    variables = model.new(name, len(owner))
    later = variables[place > 0]
    model.add(rows_of_table(f"{name}-order", np.column_stack([later - 1, later]), (1, -1), low=0))
    return owner, place, variables


class Quantities:
    """Each is added to the Model when it is first asked for."""

    def __init__(self, model: Model, spare: Spare) -> None:
        self.model, self.spare = model, spare
        self.dominoes = set_of(model.board)
        self.copies, self.kinds = self.dominoes.copies, self.dominoes.kinds

    def bound_frequencies(self) -> None:
        low, high = wanted_frequencies(self.model.board)
        ends = (low - self.copies, np.minimum(high - self.copies, len(self.spare.kinds)))
        entries = (self.spare.kinds, self.spare.variables)
        self.model.add(rows_of_entries("frequency", self.kinds, *entries, None, *ends))

    @cached_property
    def single(self) -> Ints:
        """By combination: true just when it has no spare pair."""
        model, (spare, kinds) = self.model, self.spare
        single = model.new("single", self.kinds)
        rows, variables = np.append(kinds, np.arange(self.kinds)), np.append(spare, single)
        model.add(rows_of_entries("single-or-spare", self.kinds, rows, variables, low=1))
        model.add(
            rows_of_table("single-not-spare", np.column_stack([single[kinds], spare]), high=1)
        )
        return single

    @cached_property
    def histogram(self) -> Ints:
        """At [j, m]: "more than m combinations have more than j spare pairs", or -1 for never.

        It lists the frequencies in order of size, so one cut on it covers all their orders.
        """
        model, (spare, kinds) = self.model, self.spare
        links = len(model.board.adjacent)
        most = np.bincount(kinds, minlength=self.kinds)
        if not model.plain:
            ranges = goal_ranges(model.board)
            most = np.clip(ranges.high - self.copies, 0, most)
        kind, depth, over = _unary(model, "frequency", most)
        equate(model, "frequency-levels", self.kinds, (kinds, spare), (kind, over))
        widths = np.bincount(depth)
        widths = np.minimum(widths, links // np.arange(1, len(widths) + 1))
        level, rank, reached = _unary(model, "level", widths)
        equate(model, "histogram", len(widths), (depth, over), (level, reached))
        table = histogram_of(model)
        if not model.plain:
            dominoes = self.kinds * self.copies
            ends = (ranges.least - dominoes, ranges.most - dominoes)
            model.add(Sum.of(reached).between("total-frequency", *ends))
            steps = np.column_stack([table[level - 1, rank], reached])[level > 0]
            model.add(rows_of_table("level-order", steps, (1, -1), low=0))
        return table

    def total(self, quantity: str) -> Sum:
        if quantity == "product":
            return log_product(self.histogram, self.copies)
        if quantity == "spread":
            ends = self.histogram[:, [0, -1]]
            return Sum.of(ends[ends >= 0], np.broadcast_to((1, -1), ends.shape)[ends >= 0])
        if quantity == "frequency":
            assert self.model.spec.objective
            summed = self.dominoes.kind(*np.array(self.model.spec.objective.combinations).T)
            spare = self.spare.variables[np.isin(self.spare.kinds, summed)]
            return Sum.of(spare, 1, len(summed) * self.copies)
        if self.copies > 1:
            return Sum.of([])
        a, b = np.triu_indices(self.dominoes.values)
        return Sum.of(self.single if quantity == "singles" else self.single[a != b])


def histogram_of(model: Model) -> Ints:
    """`Quantities.histogram`, read back from the rows that define it."""
    rows = next(block for block in model.blocks if block.name == "histogram")
    table = np.full((rows.height, set_of(model.board).kinds), -1, np.int32)
    for level, (variables, weights, _, _) in enumerate(rows.each()):
        reached = [x for x, weight in zip(variables, weights, strict=True) if weight < 0]
        table[level, : len(reached)] = reached
    return table


def log_product(histogram: Ints, copies: int) -> Sum:
    """The frequencies' scaled logarithms, each rounded down, added up."""
    logs = np.array([_scaled_log(copies + spare) for spare in range(len(histogram) + 1)])
    level, rank = np.nonzero(histogram >= 0)
    return Sum.of(histogram[level, rank], np.diff(logs)[level], int(logs[0]) * histogram.shape[1])


def product_between(model: Model, name: str, low: int | None, high: int | None) -> Rows:
    """A row that every product from `low` to `high` obeys, as do some just outside.

    Rounding takes less than 1 from each logarithm. One more either way covers floating point.
    """
    dominoes = set_of(model.board)
    total = log_product(histogram_of(model), dominoes.copies)
    least = _scaled_log(low) - dominoes.kinds - 1 if low else None
    most = None if high is None else _scaled_log(high) + 1 if high > 0 else -1
    return total.between(name, least, most)


def _objective(quantities: Quantities) -> None:
    model, goal = quantities.model, quantities.model.spec.goals.objective
    if goal is None or goal.quantity == "faults":
        return
    total = Sum.of([]) if goal.quantity == "solutions" else quantities.total(goal.quantity)
    bound = None if model.plain else counting_bound(model.board)
    model.set_objective(total, bound)
    if goal.quantity in INEXACT:
        model.exact, model.bound = False, bound


def add_goals(model: Model) -> None:
    """The goals about a set's numbers, and their objective."""
    goals = model.spec.goals
    quantities = Quantities(model, model.spare)
    if goals.frequency:
        quantities.bound_frequencies()
    for quantity, bounds in goals.limits:
        if quantity == "product":
            quantities.total(quantity)
            model.add(product_between(model, quantity, *bounds))
        elif quantity != "solutions":
            model.add(quantities.total(quantity).between(quantity, *bounds))
    _objective(quantities)
    # Clause learning takes exponential time to find out what the rows add up to.
    if not model.plain and counting_refutation(model.board):
        model.add(Sum.of([]).between("counting", low=1))
