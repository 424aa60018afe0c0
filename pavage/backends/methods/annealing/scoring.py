"""The measures that take a look at the whole array, and the record of the best one."""

from __future__ import annotations

from math import exp, inf, log

from pavage.arrays import Floats, Ints
from pavage.backends.methods.annealing.landscape import (
    IS_DOUBLE,
    IS_SUMMED,
    LEAST,
    MOST,
    NON_DOUBLE_SINGLES,
    PRODUCT,
    SINGLES,
    SOLUTIONS,
    SPREAD,
    SUMMED,
    TIE,
    Layout,
    Rules,
    Wishes,
)
from pavage.backends.methods.annealing.recount import count_solutions
from pavage.backends.methods.annealing.walker import BEST, NUMBER, TILE, Walker
from pavage.jit import helper

NO_SOLUTION = 0.5  # stands for a count that failed: its logarithm is finite, and below any other
_LOG_OF_WORD = 40.0  # a count up to e to this power fits a machine integer

# The columns of `Layout.squares`: a 2×2 block's cells, and the placements along its sides.
_TOP_LEFT, _TOP_RIGHT, _BOTTOM_LEFT, _BOTTOM_RIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = range(8)


@helper
def survey(
    layout: Layout, wishes: Wishes, state: Ints, level: Ints, starts: Ints, measures: Floats
) -> tuple[int, int]:
    """Fills in the measures. Returns the frequencies out of range, and the pairs that can turn."""
    kinds, squares = wishes.kinds, layout.squares
    outside = singles = doubles = summed = highest = turning = 0
    lowest, product = len(wishes.logs), 0.0
    for kind in range(len(kinds)):
        frequency = level[kind] - starts[kind]
        outside += (frequency < kinds[kind, LEAST]) | (frequency > kinds[kind, MOST])
        singles += frequency == 1
        doubles += (frequency == 1) * kinds[kind, IS_DOUBLE]
        summed += frequency * kinds[kind, IS_SUMMED]
        product += wishes.logs[frequency]
        lowest, highest = min(lowest, frequency), max(highest, frequency)
    measures[SINGLES], measures[NON_DOUBLE_SINGLES] = singles, singles - doubles
    measures[PRODUCT], measures[SPREAD], measures[SUMMED] = product, highest - lowest, summed
    for at in range(len(squares) if wishes.turn_cost else 0):
        a, b = squares[at, _TOP_LEFT], squares[at, _TOP_RIGHT]
        c, d = squares[at, _BOTTOM_LEFT], squares[at, _BOTTOM_RIGHT]
        one, other = state[TILE, a], state[TILE, d]
        paired = (one == squares[at, _TOP]) & (other == squares[at, _BOTTOM])
        paired |= (one == squares[at, _LEFT]) & (other == squares[at, _RIGHT])
        alike = (state[NUMBER, a] == state[NUMBER, d]) | (state[NUMBER, b] == state[NUMBER, c])
        turning += paired & alike
    return outside, turning


@helper
def beyond(limits: Floats, measure: int, value: float) -> float:
    """How far a value lies outside its goal."""
    return float(max(limits[measure, LEAST] - value, value - limits[measure, MOST], 0.0))


@helper
def keep_if_best(
    layout: Layout, rules: Rules, wishes: Wishes, walker: Walker, measures: Floats
) -> None:
    """For a state that meets every goal, but perhaps not one about its number of solutions."""
    best, objective = walker.tally[BEST], wishes.objective
    score = wishes.sign * measures[objective] if objective >= 0 else 0.0
    most = wishes.limits[SOLUTIONS, MOST]
    if objective == SOLUTIONS and not wishes.counted:  # fewer than ever, or it does not matter
        most, score = min(most, best), 0.0
    if score > best - TIE:
        return
    if not wishes.counted and (most < inf or objective == SOLUTIONS):
        limit = int(exp(min(most, _LOG_OF_WORD))) + 1
        found = count_solutions(layout, rules, walker, limit)
        measures[SOLUTIONS] = log(found if 0 < found < limit else NO_SOLUTION)
        score = measures[SOLUTIONS] if objective == SOLUTIONS else score
    counted = measures[SOLUTIONS]
    if counted >= 0 and score < best and not beyond(wishes.limits, SOLUTIONS, counted):
        walker.tally[BEST] = score
        for row in range(len(walker.state)):
            for at in range(walker.state.shape[1]):
                walker.best[row, at] = walker.state[row, at]
