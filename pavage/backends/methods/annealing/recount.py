"""The walk's own count of an array's solutions, for goals about their number."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.annealing.dice import scrambled
from pavage.backends.methods.annealing.landscape import Layout, Rules
from pavage.backends.methods.annealing.walker import (
    MEMO_COUNT,
    MEMO_KEY,
    MEMO_SLOTS,
    NUMBER,
    WORK,
    Walker,
)
from pavage.jit import helper

_OPEN, LAID, _RULED_OUT = range(3)  # what has become of a placement
_ITEMS, _COMBINATION = 3, 2  # a placement takes two cells and then a combination

# A choice on the search's stack: the placement, and how things stood before it.
_FRAME_FIELDS = 5
_TILE, _REMOVED, _SPARE, _KEY, _FOUND = range(_FRAME_FIELDS)

_WORK_PER_PLACEMENT, _WORK_PER_STEP = 0.25, 3  # as moves of the walk that take as long
_POOR_BITS = 20  # at the low end of a key


@helper
def _slot_of(key: int) -> int:
    return key >> _POOR_BITS & MEMO_SLOTS - 1


@helper
def price_of_broken(rules: Rules, laid: Ints, number: Ints, values: int) -> int:
    """The price of the rows that do not hold."""
    broken = 0
    for row in range(len(rules.low)):
        total = 0
        for entry in range(rules.starts[row], rules.starts[row + 1]):
            at = rules.variables[entry] - len(laid)
            true = laid[at] == LAID if at < 0 else number[at // values] == at % values
            total += rules.weights[entry] * true
        if not rules.low[row] <= total <= rules.high[row]:
            broken += rules.prices[row]
    return broken


@helper
def count_solutions(layout: Layout, rules: Rules, walker: Walker, limit: int) -> int:
    """The solutions of the state's numbers, or at least `limit`; 0 if that takes too long.

    An exact cover of cells and combinations, which takes a placement and then does without it.
    """
    number, memo, keys, ends = walker.state[NUMBER], walker.memo, walker.keys, layout.ends
    cells, tiles, values = len(layout.covered), len(ends), len(layout.kind) - 1
    items = cells + layout.kind[values, values]
    need, options, head = np.zeros((3, items), np.int64)
    # A placement's items, and for each the next entry in that item's list of placements.
    under, following = np.zeros((2, tiles, _ITEMS), np.int64)
    gone, trail = np.zeros((2, tiles), np.int64)  # the trail lists those gone, to bring them back
    frames = np.zeros((tiles + 1, _FRAME_FIELDS), np.int64)
    for item in range(items):
        need[item], head[item] = 1 if item < cells else layout.copies, -1
    for tile in range(tiles):
        a, b = ends[tile, 0], ends[tile, 1]
        under[tile, 0], under[tile, 1] = a, b
        under[tile, _COMBINATION] = cells + layout.kind[number[a], number[b]]
        for side in range(_ITEMS if under[tile, _COMBINATION] < items else 0):
            item = under[tile, side]
            following[tile, side], head[item] = head[item], _ITEMS * tile + side
            options[item] += 1
    walker.tally[WORK] += _WORK_PER_PLACEMENT * tiles
    key = scrambled(walker.random[0])  # fresh each time, so that the old memo never matches
    found = depth = removed = steps = 0
    while True:
        steps += 1
        slot, branch, spare = _slot_of(key), -1, tiles
        if memo[slot, MEMO_KEY] == key:
            found += memo[slot, MEMO_COUNT]
        else:
            for item in range(items):
                if need[item] and (item >= cells or layout.covered[item]):
                    slack = options[item] - need[item]
                    # Reading order makes states recur; the tightest item finds dead ends soonest.
                    if slack < spare and (branch < 0 or slack <= 0 or limit <= 2):
                        branch, spare = item, slack
                        if slack <= 0:
                            break
            if branch < 0:
                found += price_of_broken(rules, gone, number, values) == 0
        if found >= limit or steps > MEMO_SLOTS // 2:
            walker.tally[WORK] += _WORK_PER_STEP * steps
            return found if found >= limit else 0
        if branch >= 0 and spare >= 0:
            entry = head[branch]
            while gone[entry // _ITEMS]:
                entry = following[entry // _ITEMS, entry % _ITEMS]
            tile, taking = entry // _ITEMS, True
            frames[depth, _TILE], frames[depth, _REMOVED] = tile, removed
            frames[depth, _SPARE], frames[depth, _KEY], frames[depth, _FOUND] = spare, key, found
        else:  # back to the last placement that was laid and can be done without
            while True:
                depth -= 1
                if depth < 0:
                    walker.tally[WORK] += _WORK_PER_STEP * steps
                    return found
                tile, key, taking = frames[depth, _TILE], frames[depth, _KEY], False
                was_laid = gone[tile] == LAID
                while removed > frames[depth, _REMOVED]:
                    removed -= 1
                    gone[trail[removed]] = _OPEN
                    for side in range(_ITEMS):
                        options[under[trail[removed], side]] += 1
                for side in range(_ITEMS):
                    need[under[tile, side]] += was_laid
                if was_laid and frames[depth, _SPARE]:
                    break
                if not len(rules.low):  # rows depend on the tiles laid, not just on what is left
                    slot = _slot_of(key)
                    memo[slot, MEMO_KEY], memo[slot, MEMO_COUNT] = (
                        key,
                        found - frames[depth, _FOUND],
                    )
        # Lay the placement or rule it out, and rule out all that it leaves no room for.
        depth += 1
        first, gone[tile], trail[removed] = removed, LAID if taking else _RULED_OUT, tile
        removed += 1
        for side in range(_ITEMS if taking else 0):
            item = under[tile, side]
            need[item] -= 1
            key += keys[tiles + item]
            entry = -1 if need[item] else head[item]
            while entry >= 0:
                if not gone[entry // _ITEMS]:
                    gone[entry // _ITEMS], trail[removed] = _RULED_OUT, entry // _ITEMS
                    removed += 1
                entry = following[entry // _ITEMS, entry % _ITEMS]
        for at in range(first, removed):
            key += keys[trail[at]]
            for side in range(_ITEMS):
                options[under[trail[at], side]] -= 1
