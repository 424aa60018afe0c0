"""How many tilings there are with their numbers, where numbers are to be chosen."""

from __future__ import annotations

from collections import Counter
from math import comb

import numpy as np

from .areas import Pairs, joined
from .arrays import runs
from .errors import Unverified
from .faces import faces_of
from .numbers import set_of
from .problem import Problem
from .recount import Recount, Recounted
from .rules import RULES, placements, state_objective
from .saved import Bounds, Ints
from .sets import UNKNOWN, DominoSet
from .statement import BEYOND, Counting, Entries, merged, sum_of

_MOST_NUMBERS = 200_000  # cells, times the numbers that each could show
_MOST_FACES = 40_000
_STEPS_PER_TERM = 20  # of the sums in `_deals`


def _without_the_set(problem: Problem) -> Counting:
    """Every other rule. The last variables say which number each cell shows, if it may choose."""
    assert problem.numbers is not None
    statement, dominoes = Counting(problem, placements(problem)), set_of(problem)
    chosen = np.flatnonzero(problem.numbers == UNKNOWN)
    for key, rule in RULES.items():
        if key == "set":
            statement.number = np.full((len(problem.numbers), dominoes.values), -1)
            shows = statement.new("number", len(chosen) * dominoes.values)
            statement.number[chosen] = shows.reshape(len(chosen), -1)
        elif key in problem.spec:
            rule(statement, problem.spec[key])
    state_objective(statement)
    return statement


def _deals(dominoes: DominoSet, most: int, work: float) -> dict[int, int]:
    """By the number of tiles: the ways to choose tiles for each kind of domino, and to turn it."""
    ways = {0: 1}
    lows, highs = (np.full(dominoes.kinds, end).tolist() for end in (dominoes.low, dominoes.high))
    for is_double, low, high in zip(dominoes.doubles().tolist(), lows, highs, strict=True):
        if (work := work - _STEPS_PER_TERM * len(ways) * min(high - low + 1, most)) < 0:
            raise Unverified("there are too many ways to use this set")
        more = Counter[int]()
        for tiles, before in ways.items():
            for uses in range(low, min(high, most - tiles) + 1):
                more[tiles + uses] += before * comb(tiles + uses, uses) << (
                    0 if is_double else uses
                )
        ways = more
    return ways


def _dealt(statement: Counting, shows: Ints, work: float) -> tuple[Recount | None, Recounted]:
    """No row looks at the numbers, so each blank tiling counts once for each deal."""
    problem, tally, recount = statement.problem, Recounted(0, 0), None
    statement.limit(sum_of(shows), Bounds(None, 0))
    for tiles, ways in _deals(set_of(problem), problem.area // 2, work).items():
        if problem.cover == "all" and 2 * tiles != problem.area:
            continue
        laid = sum_of(np.arange(len(statement.tiles)))
        statement.limit(
            laid, Bounds(None, None) if problem.cover == "all" else Bounds(tiles, tiles)
        )
        blank = (recount := Recount(statement, work, choosy=False)).count()
        tally, work = tally.plus(Recounted(blank.count * ways, blank.gain), 0), recount.work
        statement.blocks.pop()
    return recount, tally


def _lifted(statement: Counting, rows: Entries, count: int) -> tuple[Entries, Ints]:
    """Rows with no negative weight on a number, and how much greater the sum of each now is.

    A cell shows just one number or is empty, so one weight on all those options adds a constant.
    A search sees early that such a row will pass its upper bound.
    """
    assert statement.number is not None
    cells = len(statement.number)
    empty = np.full(cells, -1) if statement.empty is None else statement.empty
    cell_of = np.full(statement.size + 1, -1)
    cell_of[statement.number] = np.arange(cells)[:, None]
    taken = (rows.weight < 0) & (cell_of[rows.variable] >= 0)
    keys = rows.row[taken].astype(np.int64) * cells + cell_of[rows.variable[taken]]
    keys, which = np.unique(keys, return_inverse=True)
    (row, cell), lift, added = (
        np.divmod(keys, cells),
        np.zeros_like(keys),
        np.zeros(count, np.int64),
    )
    np.maximum.at(lift, which, -rows.weight[taken])
    np.add.at(added, row, lift)
    options = np.column_stack([statement.number, empty])[cell]
    return merged(rows, Entries(row[:, None], options, lift[:, None])), added


def _on_faces(old: Counting) -> Counting:
    """The same rows, with a tile for each face. Each old tile or number is a sum of those."""
    assert old.number is not None
    problem, dominoes, placed = old.problem, set_of(old.problem), len(old.tiles)
    tile, numbers, kind = faces_of(problem, old.tiles)
    if len(tile) > _MOST_FACES:
        raise Unverified("this set has too many ways to lie on the board")
    new, each_face = Counting(problem, old.tiles[tile]), np.arange(len(tile))
    others = np.setdiff1d(np.arange(placed, old.size), old.number)
    renamed = np.full(old.size + 1, -1)
    renamed[others] = new.new("other", len(others))
    new.empty = None if old.empty is None else renamed[old.empty]
    new.test_of_empty_cells = old.test_of_empty_cells

    # Each `old` variable is the sum of some `new` ones. These are pairs of the two.
    shown = Entries(old.number[new.tiles.cells, numbers - dominoes.first], each_face[:, None])
    meanings = [Entries(tile, each_face), Entries(others, renamed[others]), shown]
    meaning = Pairs(*merged(*meanings)[:2])

    def in_new_terms(row: Ints, variable: Ints, weight: Ints) -> Entries:
        entry, option, _ = joined(Pairs(variable, np.arange(len(row))), meaning)
        return merged(Entries(row[entry], option, weight[entry]))

    for block in old.blocks:
        entries = Entries(runs(np.diff(block.starts))[0], block.variables, block.weights)
        if not np.isin(block.variables, old.number).any():
            new.add(len(block.low), in_new_terms(*entries), low=block.low, high=block.high)
            continue
        for sign, high in ((1, block.high), (-1, -block.low)):
            side, added = _lifted(old, entries._replace(weight=sign * block.weights), len(high))
            new.add(
                len(high), in_new_terms(*side), high=np.where(high < BEYOND, high + added, high)
            )
    new.add(dominoes.kinds, Entries(kind, each_face), low=dominoes.low, high=dominoes.high)
    if goal := old.objective:
        total = in_new_terms(np.zeros_like(goal.variables), goal.variables, goal.weights)
        new.objective = sum_of(total.variable, total.weight, goal.constant)
    return new


def laid_solutions(problem: Problem, work: float) -> tuple[int, int | None]:
    """How many reach the best value of the objective, and that value."""
    assert problem.numbers is not None
    dominoes = set_of(problem)
    has_spares = problem.cover == "maximal" and np.any(dominoes.low != dominoes.high)
    if problem.goals or has_spares or problem.area * dominoes.values > _MOST_NUMBERS:
        raise Unverified("the kernel does not count the numbered tilings of this spec")
    statement = _without_the_set(problem)
    assert statement.number is not None
    shows = statement.number[statement.number >= 0]
    used = [block.variables for block in statement.blocks]
    used += [statement.objective.variables] if statement.objective else []
    recount: Recount | None
    if (problem.numbers >= 0).any() or np.isin(shows, np.concatenate(used)).any():
        recount = Recount(_on_faces(statement), work, choosy=False)
        tally = recount.count()
    else:
        recount, tally = _dealt(statement, shows, work)
    has_value = recount and tally.count and statement.objective
    return tally.count, recount.objective(tally) if recount and has_value else None
