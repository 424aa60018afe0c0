"""Goals about frequencies that the number of adjacent pairs rules out, or bounds.

Each frequency lies in a range, and so does their total. Among the lists of frequencies that fit,
one is the most even and one the most lopsided. The product, the spread and the number of singles
take their extremes at those two. This kind has no witness: the argument is its code.
"""

from functools import cache
from math import prod
from typing import Literal, NotRequired, TypedDict

import numpy as np

from ..arrays import divided_up
from ..errors import require
from ..numbers import frequencies, has_number_objective, set_of, wanted_frequencies
from ..problem import Problem
from ..saved import Bounds, Ints
from ..sets import UNKNOWN

THEOREM = "the counting arguments of kernel/certificates/counting.py, such as the bound on singles"

_MOST_SPLIT = 1000  # cells of two numbers, beyond which their split into two groups is not tried


class Counting(TypedDict):
    """With `bound`, the value that the objective cannot beat."""

    kind: Literal["counting"]
    bound: NotRequired[int]


def most_pairs(problem: Problem, cells: int) -> int:
    """At most this many adjacent pairs lie among so many cells.

    Cells in r rows and c columns number at most rc. A row with m of them has at most m - 1 pairs,
    or m if they close into a ring, and so has a column. A twisted seam adds at most its links.
    """
    (height, width), grid, cells = problem.size, problem.grid, min(cells, problem.area)
    if cells < 2:
        return 0
    plain_seams, best = set(grid.glued) - set(grid.twisted), 0
    for rows in range(divided_up(cells, width), min(cells, height) + 1):
        for columns in (divided_up(cells, rows), width):
            rings = cells // height if rows == height and 0 in plain_seams else 0
            rings += cells // width if columns == width and 1 in plain_seams else 0
            best = max(best, 2 * cells - rows - columns + rings)
    twists = sum(problem.size[1 - axis] for axis in grid.twisted)
    return min(best + twists, 2 * cells, len(problem.every_placement))


def _fewest_repeats(problem: Problem) -> tuple[int, int]:
    """How many non-doubles, and how many kinds in all, occur twice when one set fills a rectangle.

    Split the cells in two so that each pair across the border is a domino. No cell then has two
    neighbours across it, so the border is made of whole parallel lines. Now join two numbers if
    their pair is repeated. If s numbers are joined to none of the rest, their cells fill strips
    and their dominoes with the rest fill lines. That limits the graph's components.

    If the graph is a forest, its numbers are of two sorts with each edge between them. Group the
    dark cells of one sort with the light cells of the other. The border is the dominoes within a
    sort, and the sorts alternate along each strip. If no split allows that, there is one more edge.
    """
    n, area = set_of(problem).values, problem.area
    if not area == len(problem.free) == n * (n + 1) or set_of(problem).copies > 1:
        return 0, 0
    if problem.grid.glued:
        return 0, 0
    smallest, may_be_forest = n, False
    for line in problem.size:
        for s in range(n + 1):
            if s and s * (n + 1) % line == 0 and s * (n - s) % line == 0:
                smallest = min(smallest, s)
            border = (s * (s + 1) + (n - s) * (n - s + 1)) // 2
            balanced = abs(n - 2 * s) * (n + 1) <= (area // line if line % 2 else 0)
            may_be_forest |= border % line == 0 and balanced
    edges = n - n // smallest
    return edges, edges + (not may_be_forest)


class Ranges:
    """In every solution the frequencies are `low` to `high`, and total `least` to `most`."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.set, numbers = problem, set_of(problem), problem.numbers
        assert numbers is not None
        values, copies, ends = self.set.values, self.set.copies, problem.every_placement.cells
        self.a, self.b = a, b = np.triu_indices(values)
        self.most_pairs = cache(lambda cells: most_pairs(problem, cells))

        # A pair that is not yet known may show any kind that agrees with its given end.
        known, (lesser, greater) = frequencies(problem, numbers), np.sort(numbers[ends]).T
        given_ends = greater[(lesser == UNKNOWN) & (greater >= 0)] - self.set.first
        beside = np.bincount(given_ends, minlength=values)
        high = known + beside[a] + beside[b] * (a != b) + np.count_nonzero(greater == UNKNOWN)
        low = np.maximum(known, copies)

        # The most cells that can show each number. A given one shows even if no tile covers it.
        self.cells = np.full(values, (values + 1) * copies, np.int64)
        self.least = self.most = len(ends)
        if problem.area != 2 * self.set.kinds * copies:
            self.cells += np.bincount(numbers[numbers >= 0] - self.set.first, minlength=values)
            self.least, self.most = int(low.sum()), self.most_pairs(int(self.cells.sum()))
        if problem.chooses_numbers:
            mixed = cache(self._most_mixed)
            pairs = zip(self.cells[a].tolist(), self.cells[b].tolist(), a == b, strict=True)
            room = [self.most_pairs(x) if double else mixed(x + y) for x, y, double in pairs]
            high = np.minimum(high, room)
        wanted_low, wanted_high = wanted_frequencies(problem)
        self.low, self.high = np.maximum(low, wanted_low), np.minimum(high, wanted_high)

    def _most_mixed(self, cells: int) -> int:
        """At most this many a-b pairs lie among so many cells that show a or b.

        The doubles take up some pairs. Also, on a chessboard, group the dark a's with the light
        b's. An a-b pair lies within one of the two groups, and each double has a cell in both.
        """
        doubles, within = 2 * self.set.copies, self.most_pairs
        most = within(cells) - doubles
        rows, columns = np.divmod(self.problem.every_placement.cells, self.problem.size[1])
        if cells <= _MOST_SPLIT and ((rows + columns).sum(axis=1) % 2).all():
            splits = (within(x) + within(cells - x) for x in range(doubles, cells // 2 + 1))
            most = min(most, max(splits, default=0))
        return int(most)

    def reach(self, quantity: str) -> Bounds:
        """The values that a quantity can take, given that some frequencies fit."""
        low, high, least, most = self.low, self.high, self.least, self.most
        if quantity == "solutions":
            return Bounds(1, 1 if "unique" in self.problem.goals else None)
        if quantity == "frequency":
            return self._reach_of_sum()
        non_doubles, repeats = _fewest_repeats(self.problem)
        if quantity == "non-double-singles":
            double, repeats = self.a == self.b, non_doubles
            least, most = least - high[double].sum(), most - low[double].sum()
            low, high = low[~double], high[~double]
        lopsided, even = _lopsided(low, high, least, repeats), _even(low, high, most)
        if quantity == "product":
            return Bounds(prod(lopsided), prod(even))
        if quantity != "spread":
            return Bounds(even.count(1), lopsided.count(1))
        if least == most:
            return Bounds(max(even) - min(even), max(lopsided) - min(lopsided))
        return Bounds(max(int(low.max() - high.min()), 0), int(high.max() - low.min()))

    def _reach_of_sum(self) -> Bounds:
        assert self.problem.goal
        summed = np.isin(range(self.set.kinds), self.set.named_kinds(self.problem.goal.parts))
        numbers = np.union1d(self.a[summed], self.b[summed])
        among = np.isin(self.a, numbers) & np.isin(self.b, numbers)
        room = self.most_pairs(int(self.cells[numbers].sum())) - self.low[among & ~summed].sum()
        return Bounds(
            int(max(self.low[summed].sum(), self.least - self.high[~summed].sum())),
            int(min(self.high[summed].sum(), self.most - self.low[~summed].sum(), room)),
        )


def _lopsided(low: Ints, high: Ints, total: int, repeats: int) -> list[int]:
    """The i-th largest frequency lies between the i-th largest ends. Fill them from the top."""
    found, tops = sorted(map(int, low), reverse=True), sorted(map(int, high), reverse=True)
    for at in range(min(repeats, len(found))):
        found[at] = min(max(found[at], 2), tops[at])
    spare = max(int(total) - sum(found), 0)
    for at, top in enumerate(tops):
        rise = min(top - found[at], spare)
        found[at], spare = found[at] + rise, spare - rise
    return found


def _even(low: Ints, high: Ints, total: int) -> list[int]:
    """Raise the lowest frequencies first."""
    found, spare = low.copy(), int(total - low.sum())
    while spare > 0 and len(rising := np.flatnonzero(found < high)):
        lowest = rising[found[rising] == found[rising].min()][:spare]
        found[lowest] += 1
        spare -= len(lowest)
    return list(map(int, found))


def wrong_area(problem: Problem) -> str | None:
    halves = 2 * set_of(problem).kinds * set_of(problem).copies
    if halves > problem.area or (halves < problem.area and problem.cover == "all"):
        return f"The set's dominoes cover {halves:,} cells, but the board has {problem.area:,}."
    return None


def refutation(ranges: Ranges) -> str | None:
    problem, dominoes, low, high = ranges.problem, ranges.set, ranges.low, ranges.high
    for kind in np.flatnonzero(low > high):
        return (
            f"The set, the board and the goals make the frequency of {dominoes.names()[kind]} "
            f"at least {low[kind]} and at most {max(high[kind], 0)}."
        )
    exact = ranges.least == ranges.most
    but = "The frequencies total {}, one for each pair of adjacent numbers, but their"
    if low.sum() > ranges.most:
        total = f"{'' if exact else 'at most '}{ranges.most}"
        return f"{but.format(total)} lower bounds add up to {low.sum()}."
    if high.sum() < ranges.least:
        total = f"{'' if exact else 'at least '}{ranges.least}"
        return f"{but.format(total)} upper bounds add up to {high.sum()}."

    # Each pair that a number is in uses one side of one of its cells, and a double uses two.
    ends = problem.every_placement.cells
    sides = np.sort(np.bincount(ends.ravel(), minlength=len(problem.free))[problem.free])
    all_shown = ranges.least == len(ends)
    fewest = sides[: (dominoes.values + 1) * dominoes.copies].sum() if all_shown else 0
    for number, cells in enumerate(ranges.cells):
        uses = (ranges.a == number).astype(int) + (ranges.b == number)
        start = f"The cells that show {number + dominoes.first} have"
        if uses @ low > (room := sides[-cells:].sum()):
            return f"{start} at most {room} neighbours in all; the goals need {uses @ low}."
        if uses @ high < fewest:
            return f"{start} at least {fewest} neighbours in all; the goals allow {uses @ high}."

    may_repeat = {"non-doubles": (high > 1) & (ranges.a != ranges.b), "combinations": high > 1}
    for (sort, may), needed in zip(may_repeat.items(), _fewest_repeats(problem), strict=True):
        if may.sum() < needed:
            return (
                f"On this board at least {needed} {sort} occur more than once, "
                f"but the goals allow that of {may.sum()}."
            )
    for quantity, wanted in problem.limits.items():
        reach = ranges.reach(quantity)
        if _is_below(reach, wanted) or _is_below(wanted, reach):
            why = "The other rules" if quantity == "solutions" else "The limits on the frequencies"
            return f"{why} make `{quantity}` {reach}, but the goals ask for {wanted}."
    return None


def _is_below(lower: Bounds, upper: Bounds) -> bool:
    """Whether one range of counts ends before the other starts."""
    return lower.high is not None and lower.high < (upper.low or 0)


def bound(problem: Problem) -> int | None:
    """A value that no solution's objective can beat, for an objective about the numbers."""
    goal = problem.goal
    applies = has_number_objective(problem) and set_of(problem).copies and not wrong_area(problem)
    if not (goal and applies) or refutation(ranges := Ranges(problem)):
        return None
    limits = [ranges.reach(goal.quantity), problem.limits.get(goal.quantity, Bounds())]
    if goal.maximize:
        return min((ends.high for ends in limits if ends.high is not None), default=None)
    return max(ends.low or 0 for ends in limits)


def check(problem: Problem, certificate: Counting, best: int | None) -> str:
    require(problem.set and problem.set.copies, "this argument is about full numbered sets only")
    if best is not None:
        require(best == certificate.get("bound") == bound(problem), "counting gives another bound")
        side = "at most" if problem.goal and problem.goal.maximize else "at least"
        limit = f"{side} {best:,} for {problem.goal}"
        return f"Counting the pairs that the numbers can form gives {limit}."
    require("bound" not in certificate, "a proof that there is no solution has no `bound`")
    words = wrong_area(problem) or refutation(Ranges(problem))
    require(words, "counting the pairs does not rule these goals out")
    return str(words)
