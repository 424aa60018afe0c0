"""The compiled Metropolis walk over the ways to lay a set.

Every move keeps the set whole and the tiling valid. A move meets three tests, each dearer and rarer
than the last: the frequencies' own costs, kept up to date pair by pair; whatever needs a look at
the whole array; and a count of the solutions.
"""

from __future__ import annotations

from math import inf, log

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.backends.methods.annealing.dice import (
    lower_draw,
    next_word,
    noise_level,
    one_of,
    roll,
    upper_draw,
)
from pavage.backends.methods.annealing.landscape import (
    SIDES,
    SOLUTIONS,
    SPREAD,
    Layout,
    Rules,
    Wishes,
)
from pavage.backends.methods.annealing.moves import LONGEST, relay, swing
from pavage.backends.methods.annealing.recount import count_solutions, price_of_broken
from pavage.backends.methods.annealing.scoring import NO_SOLUTION, beyond, keep_if_best, survey
from pavage.backends.methods.annealing.walker import (
    BEST,
    CELL,
    EMPTY,
    ENERGY,
    FEASIBLE,
    HALF,
    MOVES,
    NUMBER,
    TILE,
    WORK,
    Walker,
)
from pavage.jit import InlinedLoop

# A die picks the sort of move. Most faces go to the swap that is most often accepted.
_SORTS = 16
_FLIP = 0  # a domino turns end for end
_ANY_SWAP = 1  # it changes places with any other; on the next ten faces, with one that fits in
_JUMP = 12  # it moves to two empty cells; on the last three faces, a chain of dominoes swings

# Good arrays are chequered, so the number to copy is mostly two steps away, and seldom one.
_ONE_STEP_ODDS = 16
_SORT_BIT, _FIRST_STEP_BIT, _SECOND_STEP_BIT, _STEPS_BIT = 0, 4, 6, 8  # where each die lies

# Prices, against 1 for a frequency that is one outside its goal.
_MISPLACED_PRICE = 2  # a cell that does not show its given number
_SPREAD_PRICE = 0.5  # a unit of spread, when that is the objective
_COUNT_PRICE = 2  # a factor of e in the number of solutions, likewise
_MOST_LOG = 50  # added to the cost of a count, which must not be negative

_LOOKS_PER_MOVE = 20  # entries of a table that are read in the time of one move


@InlinedLoop
def walk(
    layout: Layout,
    rules: Rules,
    wishes: Wishes,
    walker: Walker,
    slopes: Floats,
    starts: Ints,
    noise: Floats,
    penalty: float,
    work: float,
) -> None:
    """Walks until `work` more is done. `noise` holds the allowances for a step uphill.

    The frequent steps are written out here, since handing arrays to a helper costs as much again.
    """
    beside, exits, ends = layout.beside, layout.exits, layout.ends
    covered, given, kind_of, copies = layout.covered, layout.given, layout.kind, layout.copies
    state, tally, random = walker.state, walker.tally, walker.random[0]
    number, half_at, tile_at, cell_of = state[NUMBER], state[HALF], state[TILE], state[CELL]
    cells, blank, ruled = len(covered), len(kind_of) - 1, len(rules.low) > 0
    halves = 2 * len(wishes.kinds) * copies
    # For each cell that the move changes: its old number, its new half and tile, and the cell.
    move = np.zeros((len(state), LONGEST + 1), np.int64)
    shows, half, tile, cell = move[NUMBER], move[HALF], move[TILE], move[CELL]
    value, laid = np.zeros(halves, np.int64), np.zeros(len(ends), np.int64)
    measures, misplaced = np.zeros(len(wishes.limits)), 0
    level = starts.copy()  # by combination: its place in `slopes`
    for at in range(halves):
        value[at] = number[cell_of[at]]
    for at in range(cells):
        misplaced += given[at] != blank and given[at] != number[at]
        for side in range(SIDES):
            level[kind_of[number[at], number[beside[at, side]]]] += beside[at, side] > at
    level[-1] = starts[-1] + 2 * cells  # pairs with no number cost nothing, and stay in mid-table
    whole, counting = inf, 0.0  # the costs of the second and third tests
    moves, end = 0, tally[WORK] + work
    while whole == inf or moves + tally[WORK] < end:
        # Choose a move, from a random half.
        moves, random = moves + 1, next_word(random)
        dice, start = lower_draw(random), cell_of[one_of(halves, upper_draw(random))]
        random = next_word(random)
        allowance, draw = noise[noise_level(random)], upper_draw(random)
        sort = roll(dice, _SORT_BIT, _SORTS)
        mate, size, fresh = cell_of[half_at[start] ^ 1], 4, whole == inf
        if fresh:  # measure the state as it is
            size, allowance = 0, inf
        elif sort < _JUMP:  # another half comes here, and the two dominoes change places
            other = half_at[start] ^ 1 if sort == _FLIP else one_of(halves, draw)
            if sort > _ANY_SWAP:  # the mate keeps its number, and this cell takes one from nearby
                near = beside[start, roll(dice, _FIRST_STEP_BIT, SIDES)]
                if near < cells and roll(dice, _STEPS_BIT, _ONE_STEP_ODDS):
                    near = beside[near, roll(dice, _SECOND_STEP_BIT, SIDES)]
                if number[near] == blank or number[near] == number[start]:
                    continue
                domino = kind_of[number[near], number[mate]] * copies + one_of(copies, draw)
                other = 2 * domino + (number[near] > number[mate])
            cell[0], cell[1], cell[2], cell[3] = start, mate, cell_of[other], cell_of[other ^ 1]
            half[0], half[1], half[2], half[3] = other, other ^ 1, half_at[start], half_at[mate]
            tile[0] = tile[1] = tile_at[start]
            tile[2] = tile[3] = tile_at[cell[2]]
            size = 2 if tile[0] == tile[2] else 4
        elif sort == _JUMP and not covered[start]:  # a domino jumps to two empty cells
            to = one_of(len(ends), draw)
            cell[0], cell[1], cell[2], cell[3] = start, mate, ends[to, 0], ends[to, 1]
            half[0], half[1], half[2], half[3] = EMPTY, EMPTY, half_at[start], half_at[mate]
            tile[0], tile[1], tile[2], tile[3] = EMPTY, EMPTY, to, to
            if half_at[cell[2]] >= 0 or half_at[cell[3]] >= 0:
                continue
        else:
            size = swing(exits, ends, state, move, start, next_word(random ^ dice))
            if size == 0:
                continue

        # The first test: change the numbers, and pay for each frequency that moves.
        strays, renumbered = 0, fresh
        for at in range(size):
            here = cell[at]
            old, new = number[here], value[half[at]] if half[at] >= 0 else given[here]
            shows[at] = old
            if old != new:
                for side in range(SIDES):
                    there = number[beside[here, side]]
                    lost, gained = kind_of[old, there], kind_of[new, there]
                    level[lost] -= 1
                    allowance += slopes[level[lost]] - slopes[level[gained]]
                    level[gained] += 1
                number[here], renumbered = new, True
                strays += (given[here] == old != blank) - (given[here] == new != blank)
        allowance += whole + counting - _MISPLACED_PRICE * penalty * strays
        if allowance >= 0:
            relay(state, move, size)
            if not (renumbered or ruled or wishes.turn_cost):
                continue
            # The second test: the goals and rules that need the whole array.
            outside, turning = survey(layout, wishes, state, level, starts, measures)
            unmet, new_counting, counted = 0.0, counting, measures[SOLUTIONS]
            for measure in range(SOLUTIONS):
                unmet += beyond(wishes.limits, measure, measures[measure])
            if ruled:
                for at in range(len(ends)):
                    laid[at] = tile_at[ends[at, 0]] == at
                unmet += price_of_broken(rules, laid, number, blank)
            tally[WORK] += (len(level) + len(rules.variables)) / _LOOKS_PER_MOVE
            new_whole = penalty * (unmet + wishes.turn_cost * turning)
            if wishes.objective == SPREAD:
                offset = (wishes.sign < 0) * 2 * cells  # the widest spread, so no cost is negative
                new_whole += _SPREAD_PRICE * (wishes.sign * measures[SPREAD] + offset)
            walker.random[0] = random
            # The third test: the number of solutions.
            if wishes.counted and renumbered and allowance >= new_whole:
                found = count_solutions(layout, rules, walker, wishes.counted)
                measures[SOLUTIONS] = log(max(found, NO_SOLUTION))
                new_counting = penalty * beyond(wishes.limits, SOLUTIONS, measures[SOLUTIONS])
                if wishes.objective == SOLUTIONS:
                    new_counting += _COUNT_PRICE * (_MOST_LOG + wishes.sign * measures[SOLUTIONS])
            if allowance >= new_whole + new_counting:
                whole, counting, misplaced = new_whole, new_counting, misplaced + strays
                if not (unmet or outside or misplaced or (turning and wishes.turns_barred)):
                    tally[FEASIBLE] += 1
                    keep_if_best(layout, rules, wishes, walker, measures)
                    end = 0.0 if wishes.objective < 0 and tally[BEST] < inf else end
                continue
            measures[SOLUTIONS] = counted
            relay(state, move, size)

        # The move has failed a test, so put the numbers back.
        for at in range(size):
            here = cell[at]
            old, new = number[here], shows[at]
            if old != new:
                for side in range(SIDES):
                    there = number[beside[here, side]]
                    level[kind_of[old, there]] -= 1
                    level[kind_of[new, there]] += 1
                number[here] = new
    walker.random[0] = random
    tally[WORK] += moves
    tally[MOVES] += moves
    tally[ENERGY] = whole + counting + _MISPLACED_PRICE * penalty * misplaced
    for kind in range(len(wishes.kinds)):
        for at in range(starts[kind], level[kind]):
            tally[ENERGY] += slopes[at]
