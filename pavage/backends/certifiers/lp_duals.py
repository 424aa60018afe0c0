"""Branch and bound on the kernel's rows, with each leaf's duals turned into whole numbers.

Floating point only suggests multipliers. Since every variable lies between 0 and 1, rounding them
costs a little of the bound, and never its validity.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.backends.base import Run, TooLarge
from pavage.backends.packing import packed
from pavage.backends.run import percent
from pavage.backends.solvers.highs import new_highs
from pavage.kernel.certificates.duals import Duals
from pavage.kernel.certificates.linear import Linear
from pavage.kernel.certificates.tree import LEAF
from pavage.kernel.saved import Bounds
from pavage.kernel.statement import Statement, sum_of
from pavage.models.rows import INFINITY, Rows

_WORK = "branching on the linear program"
_SECONDS_PER_NODE, _SECONDS_PER_ENTRY = 3e-4, 1e-7  # what a trial is charged for each node
_SCALES = [2**bits for bits in (0, 1, 4, 7, 10, 14, 20, 28, 36, 44)]  # the least packs best
_FRACTIONAL = 1e-6
_LEAST_GAIN = 1e-6  # so that a product of two gains still tells them apart when one is 0
_MOST_MULTIPLIERS = 30_000_000  # some 30 MB once packed
_PRESOLVED = 100_000  # entries, from which presolve makes the root several times quicker
_NODES_BETWEEN_NEWS = 500


def summed_weights(linear: Linear, multipliers: Ints) -> Ints:
    weights = np.zeros(linear.variables, np.int64)
    np.add.at(weights, linear.variable, multipliers[linear.row] * linear.weight)
    return weights


def summed_bound(linear: Linear, multipliers: Ints) -> int:
    return int(multipliers @ np.where(multipliers > 0, linear.high, linear.low))


def _goal(linear: Linear) -> Ints:
    """The multipliers that pick the last row's one bound that matters."""
    multipliers = np.zeros(linear.rows, np.int64)
    multipliers[-1] = 1 if linear.high[-1] < linear.most[-1] else -1
    return multipliers


class _Rounding(NamedTuple):
    multipliers: Ints
    divisor: int


def _round_goal(statement: Statement, linear: Linear) -> _Rounding | None:
    """If the objective only moves in steps, adds the row that demands a whole step.

    The cells covered do so once the cells' rows, which come first, replace empty cells by tiles.
    """
    multipliers = _goal(linear)
    if statement.empty is not None:
        spare = np.flatnonzero(statement.empty >= 0)
        multipliers[spare] = -summed_weights(linear, multipliers)[statement.empty[spare]]
    weights, bound = summed_weights(linear, multipliers), summed_bound(linear, multipliers)
    step = int(np.gcd.reduce(weights))
    if step < 2 or bound % step == 0:
        return None
    statement.limit(sum_of(np.arange(len(weights)), weights // step), Bounds(None, bound // step))
    return _Rounding(multipliers, step)


class _Branch(NamedTuple):
    depth: int  # the decisions above it
    variable: int
    value: int
    distance: float  # from the parent's solution
    cost: float  # the parent's


class _Search:
    """Depth first. The goal's row is the program's objective, which gives duals at every node."""

    def __init__(self, linear: Linear, has_goal: bool) -> None:
        self.linear = linear
        self.goal = _goal(linear) * has_goal
        self.limit = summed_bound(linear, self.goal)
        low = np.where((self.goal == 0) & (linear.low > linear.least), linear.low, -INFINITY)
        high = np.where((self.goal == 0) & (linear.high < linear.most), linear.high, INFINITY)
        rows = Rows("rules", linear.starts, linear.variable, linear.weight, low, high)
        options = {"threads": 1, "presolve": "on" if len(linear.row) > _PRESOLVED else "off"}
        self.highs = new_highs(rows, summed_weights(linear, self.goal), 0, 1, False, options)
        self.lower, self.upper = np.zeros(linear.variables, bool), np.ones(linear.variables, bool)
        self.decided: list[int] = []
        # By value and variable: the rise in cost for each unit moved, over the times it was tried.
        self.gains, self.tries = np.zeros((2, 2, linear.variables))
        self.spans = np.abs(linear.low) + np.abs(linear.high) + linear.most - linear.least

    def _set(self, variable: int, lower: int, upper: int) -> None:
        self.lower[variable], self.upper[variable] = lower, upper
        self.highs.changeColBounds(variable, lower, upper)

    def enter(self, branch: _Branch) -> None:
        while len(self.decided) > branch.depth:
            self._set(self.decided.pop(), 0, 1)
        self.decided.append(branch.variable)
        self._set(branch.variable, branch.value, branch.value)

    def _made_whole(self, duals: Floats) -> Ints | None:
        """Multipliers near a multiple of these that rule out the present case, if any do."""
        size = np.abs(duals) @ self.spans
        for scale in (scale for scale in _SCALES if scale * size < INFINITY):
            multipliers = np.rint(duals * scale).astype(np.int64)
            weights = summed_weights(self.linear, multipliers)
            least = weights @ np.where(weights > 0, self.lower, self.upper)
            if least > summed_bound(self.linear, multipliers):
                return multipliers
        return None

    def solve(self) -> tuple[float, Ints | None]:
        """The least cost, and multipliers if that is too much."""
        self.highs.run()
        self.highs.setOptionValue("presolve", "off")  # later nodes start from the last basis
        if self.highs.getModelStatus().name == "kInfeasible":
            ray = -np.asarray(self.highs.getDualRay()[2])
            return np.inf, self._made_whole(ray / (np.abs(ray).max() or 1))
        cost = self.highs.getObjectiveValue()
        if cost <= self.limit:
            return cost, None
        return cost, self._made_whole(self.goal - np.asarray(self.highs.getSolution().row_dual))

    def learn(self, branch: _Branch, cost: float) -> None:
        rise = min(cost, self.limit + 1) - branch.cost
        self.gains[branch.value, branch.variable] += rise / branch.distance
        self.tries[branch.value, branch.variable] += 1

    def branches(self, cost: float) -> list[_Branch]:
        """On the fractional variable whose two branches have both raised the cost most so far."""
        values = np.asarray(self.highs.getSolution().col_value)
        fractional = np.flatnonzero(np.abs(values - 0.5) < 0.5 - _FRACTIONAL)
        if cost == np.inf or not len(fractional):
            return []
        usual = (self.gains.sum(axis=1) + 1) / (self.tries.sum(axis=1) + 1)
        rates = (self.gains[:, fractional] + usual[:, None]) / (self.tries[:, fractional] + 1)
        distances = np.array([values[fractional], 1 - values[fractional]])
        best = int(np.maximum(rates * distances, _LEAST_GAIN).prod(axis=0).argmax())
        depth, variable = len(self.decided), int(fractional[best])
        return [_Branch(depth, variable, value, distances[value, best], cost) for value in (0, 1)]


def duals_certificate(statement: Statement, run: Run) -> Duals | None:
    """None if the rows have a solution, or if floating point gives out."""
    linear, has_goal = Linear(statement), run.best is not None and statement.objective is not None
    if hopeless := np.flatnonzero(linear.low > linear.high)[:1].tolist():
        return Duals(kind="duals", nodes=hopeless, multipliers=[])
    if not linear.variables:
        return None
    if rounding := _round_goal(statement, linear) if has_goal else None:
        linear = Linear(statement)
    search, nodes, leaves = _Search(linear, has_goal), list[int](), list[Ints]()
    waiting: list[tuple[_Branch | None, float]] = [(None, 1.0)]  # each with its part of the tree
    while waiting:
        run.spend(_SECONDS_PER_NODE + _SECONDS_PER_ENTRY * len(linear.row), _WORK)
        branch, part = waiting.pop()
        if branch:
            search.enter(branch)
        cost, multipliers = search.solve()
        if branch:
            search.learn(branch, cost)
        if multipliers is not None:
            nodes.append(LEAF)
            leaves.append(multipliers)
        elif branches := search.branches(cost):
            nodes.append(-2 - branches[0].variable)
            waiting += [(branch, part / len(branches)) for branch in branches]
        else:
            return None
        if len(leaves) * linear.rows > _MOST_MULTIPLIERS:
            raise TooLarge("the linear program needs too many cases for one certificate")
        if len(nodes) % _NODES_BETWEEN_NEWS == 0:
            share = 1 - sum(part for _, part in waiting)
            run.has_come(share, f"about {percent(share)} of its tree, {len(nodes):,} nodes")
    certificate = Duals(kind="duals", nodes=packed(nodes), multipliers=packed(leaves))
    if rounding:
        certificate["rounded"] = packed(rounding.multipliers)
        certificate["divisor"] = rounding.divisor
    return certificate
