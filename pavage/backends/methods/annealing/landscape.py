"""A spec as the tables that the compiled walk reads.

Numbers here run from 0. One more value stands for "no number", one more cell for "off the board",
and one more combination for a pair with either, so that the hot loop needs no branches.
"""

from __future__ import annotations

from math import inf, log
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Floats, Ints, group_by
from pavage.geometry import Board
from pavage.geometry.squares import turning_squares
from pavage.models.frequencies.arguments import goal_ranges
from pavage.models.frequencies.pairs import set_of
from pavage.models.model import Model
from pavage.models.rows import stacked
from pavage.spec.goals import Objective
from pavage.spec.values import Bounds

# What the walk measures.
MEASURES = ("singles", "non-double-singles", "product", "spread", "frequency", "solutions")
SINGLES, NON_DOUBLE_SINGLES, PRODUCT, SPREAD, SUMMED, SOLUTIONS = range(len(MEASURES))
NO_OBJECTIVE = -1
TIE = 1e-11  # scores this close are equal

SIDES = 4  # of a cell
LEAST, MOST, IS_DOUBLE, IS_SUMMED = range(4)  # the columns of `Wishes.kinds`; `limits` has two

_LOGARITHMS = ("product", "solutions")
_PRICES = {"tatami": 1000}  # once lost, a tatami tiling would not be found again
_COUNTLESS = 2**60  # a count that is never reached, and that a machine integer still holds
_OVERSHOOT = 4  # solutions are counted to this many times their upper bound, to give a slope
_TURN_PRICE = 0.5  # of a pair that can turn, where one solution is wanted

# The slopes that lead to each objective. They are scaled so that a step of a frequency costs a few
# times the working temperature: with less the walk wanders, and with more it freezes.
_SUMMED_SLOPE = 0.5
_RAISED_PRODUCT_SLOPE = 4  # near an even spread, the logarithm is almost flat
_SPREAD_SLOPE = 0.25  # squares are least when the frequencies are even
_GATHERING_SLOPE, _SINGLE_REWARD = 0.8, 0.3
_DOUBLES_SHARE = 0.3  # where doubles do not count as singles, pairs should gather in them


class Layout(NamedTuple):
    """The board and the set."""

    beside: Ints  # by cell: its four neighbours
    exits: Ints  # by cell: the four placements over it, or -1
    ends: Ints  # by placement: its cells
    covered: Bools  # by cell: whether it must be
    given: Ints  # by cell: its given number, or "no number"
    squares: Ints  # `turning_squares`, side by side
    kind: Ints  # by two numbers: their combination
    copies: int


class Rules(NamedTuple):
    """Linear rows over the placements, and after them over each cell's numbers."""

    starts: Ints
    variables: Ints
    weights: Ints
    low: Ints
    high: Ints
    prices: Ints  # of breaking each


class Wishes(NamedTuple):
    """The goals."""

    kinds: Ints  # by combination: least and most frequency, is it a double, is it summed
    logs: Floats  # of the frequencies
    limits: Floats  # by measure: least and most
    objective: int  # a measure
    sign: float  # -1 to maximise
    counted: int  # solutions are counted up to this at each step; 0 for only on good arrays
    turn_cost: float  # of two dominoes that can be turned to give another solution
    turns_barred: bool


class Landscape(NamedTuple):
    layout: Layout
    rules: Rules
    wishes: Wishes


def _layout(board: Board) -> Layout:
    dominoes, tiles = set_of(board), board.placements
    assert board.spec.numbers is not None

    def by_cell(pairs: Ints, entries: Ints, padding: int) -> Ints:
        starts, order = group_by(pairs.ravel(), board.cells)
        cells, table = pairs.ravel()[order], np.full((board.cells, SIDES), padding)
        table[cells, np.arange(len(cells)) - starts[cells]] = entries.ravel()[order]
        return table

    numbers, given = np.arange(dominoes.first, dominoes.double + 1), board.spec.numbers.ravel()
    kind = np.pad(dominoes.kind(numbers[:, None], numbers), (0, 1), constant_values=dominoes.kinds)
    return Layout(
        beside=by_cell(board.adjacent, board.adjacent[:, ::-1], board.cells),
        exits=by_cell(tiles.cells, np.repeat(np.arange(len(tiles)), 2), -1),
        ends=tiles.cells.astype(np.int64),
        covered=board.must_cover.copy(),
        given=np.where(given < 0, dominoes.values, given - dominoes.first).astype(np.int64),
        squares=np.hstack(turning_squares(tiles)).astype(np.int64),
        kind=kind.astype(np.int64),
        copies=dominoes.copies,
    )


def _rules(board: Board) -> Rules:
    """The Model's own rows for fault lines, tatami and users' constraints."""
    model, values = Model(board, plain=True), set_of(board).values
    model.number = model.new("number", board.cells * values).reshape(-1, values)
    for key, rule in board.spec.rules.items():
        if key in ("fault_free", "tatami", "constraints"):
            rule.rows(model)
    if not model.blocks:
        return Rules(*(np.zeros(size, np.int64) for size in (1, 0, 0, 0, 0, 0)))
    rows = stacked(model.blocks)
    prices = np.concatenate(
        [np.full(block.height, _PRICES.get(block.name, 1)) for block in model.blocks]
    )
    parts = (rows.starts, rows.variables, rows.all_weights(), rows.low, rows.high, prices)
    return Rules(*(part.astype(np.int64) for part in parts))


def _measured(quantity: str, bounds: Bounds) -> tuple[float, float]:
    low, high = bounds
    if quantity in _LOGARITHMS:  # half a unit wider, for the rounding of logarithms
        return (
            log(2 * low - 1) - log(2) if low else -inf,
            inf if high is None else log(2 * high + 1) - log(2),
        )
    return min(low or 0, _COUNTLESS), inf if high is None else min(high, _COUNTLESS)


def _wishes(board: Board, rules: Rules) -> Wishes:
    dominoes, goals, ranges = set_of(board), board.spec.goals, goal_ranges(board)
    goal, wanted = goals.objective, dict(goals.limits)
    if goals.unique:
        wanted["solutions"] = Bounds(1, 1)
    summed = np.zeros(dominoes.kinds, bool)
    for combination in goal.combinations if goal else ():
        summed[dominoes.kind(*combination)] = True
    double = np.equal(*np.triu_indices(dominoes.values))
    fewest, most = wanted.get("solutions", Bounds())
    seeks = bool(goal and goal.quantity == "solutions")
    many = (fewest or 0) > 1 or (seeks and bool(goal and goal.maximize))
    enough = _OVERSHOOT * most if most else fewest or 0
    if seeks and most is None:
        enough = _COUNTLESS
    one = most == 1 or (seeks and not many)
    return Wishes(
        kinds=np.column_stack([ranges.low, ranges.high, double, summed]).astype(np.int64),
        logs=np.log(np.maximum(np.arange(len(board.adjacent) + 1), 1)),
        limits=np.array([_measured(name, wanted.get(name, Bounds())) for name in MEASURES], float),
        objective=MEASURES.index(goal.quantity) if goal else NO_OBJECTIVE,
        sign=-1.0 if goal and goal.maximize else 1.0,
        counted=min(enough, _COUNTLESS) if many else 0,
        turn_cost=_TURN_PRICE * one,
        turns_barred=most == 1 and not len(rules.low),
    )


def landscape_of(board: Board) -> Landscape:
    rules = _rules(board)
    return Landscape(_layout(board), rules, _wishes(board, rules))


def score_of(goal: Objective, value: int) -> float:
    """An objective's value as the walk scores it."""
    return (-1 if goal.maximize else 1) * (log(value) if goal.quantity in _LOGARITHMS else value)


def _guide(quantity: str, raising: bool, double: int, summed: int, frequency: Floats) -> Floats:
    """What one combination's frequency costs, in a search for more or less of a quantity.

    A count of singles is flat nearly everywhere, so a slope leads to it: the logarithm, which
    gathers the pairs into a few combinations and so frees the rest.
    """
    logs: Floats = np.log(frequency)
    single: Floats = (frequency == 1).astype(float)
    sign = -1 if raising else 1
    if quantity == "frequency":
        return sign * summed * frequency * _SUMMED_SLOPE
    if quantity == "product":
        return sign * logs * (_RAISED_PRODUCT_SLOPE if raising else 1)
    if quantity == "solutions" or (quantity == "spread" and raising):
        return 0 * frequency
    if quantity == "spread":
        return frequency**2 * _SPREAD_SLOPE
    counts = quantity == "singles" or not double
    if not raising:
        return single * float(counts)
    return (_GATHERING_SLOPE * logs - _SINGLE_REWARD * single) * (1 if counts else _DOUBLES_SHARE)


def slopes_of(board: Board, wishes: Wishes, penalty: float) -> tuple[Floats, Ints]:
    """`slopes[starts[k] + f]` is what it costs for combination k to go from frequency f to f + 1.

    Without an objective, the first bound on a quantity leads the way in its place.
    """
    goals = board.spec.goals
    leads = [(goals.objective.quantity, goals.objective.maximize)] if goals.objective else []
    leads += [(name, high is None) for name, (low, high) in goals.limits if not low or high is None]
    frequency = np.arange(4 * board.cells + 2.0)
    sorts, sort = np.unique(wishes.kinds, axis=0, return_inverse=True)
    costs = np.zeros((len(sorts) + 1, len(frequency)))
    for cost, (low, high, double, summed) in zip(costs, sorts.tolist(), strict=False):
        cost += penalty * np.abs(frequency - np.clip(frequency, low, high))
        if leads:
            cost += _guide(*leads[0], double, summed, np.maximum(frequency, 1))
    return np.diff(costs).ravel(), np.append(sort, len(sorts)) * (len(frequency) - 1)
