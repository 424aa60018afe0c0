"""The rules of a numbered set, and the goals about how often two numbers lie side by side.

`unique` and `solutions` have no rows, and those of `product` are only nearly exact. `solution`
measures all the goals on the numbers themselves.
"""

from __future__ import annotations

from functools import cache, cached_property
from typing import Any

import numpy as np

from .arrays import runs, starts_of
from .errors import Unverified
from .problem import SENSES, Problem
from .saved import Bounds, Ints, bounds, expect
from .sets import UNKNOWN, DominoSet
from .statement import Entries, Statement, Sum, each_row, sum_of

_MOST_PAIRS = 2_000_000  # ways to number two adjacent cells: the provers' own limit
_LOG_SCALE = 64
_LOG_BITS = 128  # after the binary point, in working out a logarithm
_ABOVE_ANY = 2**40  # a true bound on every frequency, since no board has so many pairs of cells


def set_of(problem: Problem) -> DominoSet:
    assert problem.set
    return problem.set


def frequencies(problem: Problem, numbers: Ints) -> Ints:
    """For each kind of domino, how many adjacent pairs show it."""
    dominoes, (a, b) = set_of(problem), numbers[problem.every_placement.cells.T]
    return np.bincount(dominoes.kind(a, b)[np.minimum(a, b) >= 0], minlength=dominoes.kinds)


def wanted_frequencies(problem: Problem) -> tuple[Ints, Ints]:
    """The least and the most of each that the goals allow."""
    dominoes, wanted = set_of(problem), problem.goals.get("frequency", {})
    expect(isinstance(wanted, dict), "bounds on frequencies")
    low, high = np.zeros(dominoes.kinds, np.int64), np.full(dominoes.kinds, _ABOVE_ANY, np.int64)
    double = dominoes.doubles()
    groups: dict[str, Any] = {"all": slice(None), "doubles": double, "non-doubles": ~double}
    named = [name for name in wanted if name not in groups]
    for name, kinds in (
        groups | dict(zip(named, dominoes.named_kinds(named), strict=True))
    ).items():
        least, most = bounds(wanted.get(name, {}))
        low[kinds] = np.maximum(low[kinds], min(max(least or 0, 0), _ABOVE_ANY))
        if most is not None:
            high[kinds] = np.minimum(high[kinds], min(max(most, -1), _ABOVE_ANY))
    return low, high


def state_set(statement: Statement, _: Any) -> None:
    """The tiles are dominoes of the set, each used as often as the set says."""
    problem, dominoes, numbers = statement.problem, set_of(statement.problem), statement.numbers
    quantities = {*problem.limits, *(["frequency"] * bool(problem.goals.get("frequency")))}
    goal = problem.goal
    quantities |= {goal.quantity} if goal and has_number_objective(problem) else set()
    counts_pairs = quantities - {"solutions"}
    expect(dominoes.copies or not counts_pairs, "a full set with goals about frequencies")
    if numbers is not None or not (problem.chooses_numbers or counts_pairs):
        numbers = problem.numbers if numbers is None else numbers
        assert numbers is not None
        kind, laid = (
            dominoes.kind(*numbers[statement.tiles.cells.T]),
            np.arange(len(statement.tiles)),
        )
    elif counts_pairs or (dominoes.copies and not (goal and goal.quantity == "distance")):
        _Frequencies(statement).state_goals()
        return
    else:
        from .faces import lay_faces

        number_variables(statement)
        kind, laid = lay_faces(statement)
    statement.add(
        dominoes.kinds,
        Entries(kind, laid),
        low=dominoes.low,
        high=dominoes.high,
        failure=lambda kind, uses: f"the domino {dominoes.names()[kind]} is used {uses} times",
    )
    if problem.cover == "maximal" and np.any(dominoes.low != dominoes.high):
        from .faces import leave_no_room

        leave_no_room(statement, kind, laid)


def has_number_objective(problem: Problem) -> bool:
    goals = problem.goals
    return any(goals.get(sense, "faults") != "faults" for sense in SENSES)


def _log_of_ratio(above: int, below: int) -> int:
    """Of a ratio from 1 to 2, in fixed point: ln((1 + x) / (1 - x)) = 2 (x + x³/3 + x⁵/5 + ...)."""
    x = ((above - below) << _LOG_BITS) // (above + below)
    total, power, exponent = 0, x, 1
    while power:
        total += power // exponent
        power, exponent = (power * x * x) >> (2 * _LOG_BITS), exponent + 2
    return 2 * total


@cache
def _log(value: int) -> int:
    """The natural logarithm times _LOG_SCALE, rounded down. The series is off by under 2^-80."""
    doublings = value.bit_length() - 1
    logarithm = doublings * _log_of_ratio(2, 1) + _log_of_ratio(value, 1 << doublings)
    return (_LOG_SCALE * logarithm) >> _LOG_BITS


def number_variables(statement: Statement) -> tuple[Ints, Ints, Ints]:
    """Each free cell shows one thing: a number, or nothing (-1) if it is to choose and empty.

    Returns each possibility's cell, variable and number, cell by cell.
    """
    problem, dominoes, numbers = (
        statement.problem,
        set_of(statement.problem),
        statement.problem.numbers,
    )
    assert numbers is not None
    values = np.arange(dominoes.first, dominoes.last + 1)
    chosen, fixed = np.flatnonzero(numbers == UNKNOWN), np.flatnonzero(numbers >= 0)
    options = np.where(numbers == UNKNOWN, len(values) + ~problem.must_cover, 1)
    if options[problem.adjacent.cells].prod(axis=1).sum(dtype=np.int64) > _MOST_PAIRS:
        raise Unverified("there are too many ways to number two adjacent cells")
    shows = statement.new("number", len(chosen) * len(values))
    statement.number = np.full((len(numbers), len(values)), -1)
    statement.number[chosen] = shows.reshape(-1, len(values))
    blank = chosen[~problem.must_cover[chosen]]
    empty = blank if statement.empty is None else statement.empty[blank]
    cell = np.concatenate([chosen.repeat(len(values)), blank, fixed])
    variable = np.concatenate([shows, empty, statement.new("given-number", len(fixed))])
    shown = np.concatenate([np.tile(values, len(chosen)), np.full(len(blank), -1), numbers[fixed]])
    statement.add(len(numbers), Entries(cell, variable), low=problem.free, high=problem.free)
    order = np.argsort(cell, kind="stable")
    return cell[order], variable[order], shown[order]


class _Frequencies:
    """Variables for the numbers and for what each link shows, and the sums that goals are about.

    A link shows its pair either under a tile, *laid*, or between two, *spare*. So a frequency is
    the set's copies plus the spare pairs of its kind.
    """

    def __init__(self, statement: Statement) -> None:
        self.statement, self.problem = statement, statement.problem
        self.set = dominoes = set_of(self.problem)
        pair, link, kind = self._pairs(*number_variables(statement))
        # A slot is a link and a kind. Both a-b and b-a fill the same one.
        slots, slot = np.unique(link.astype(np.int64) * dominoes.kinds + kind, return_inverse=True)
        link, self.spare_kind = (part.astype(np.intp) for part in np.divmod(slots, dominoes.kinds))
        tile = statement.tiles.find(self.problem.adjacent.keys)[link]
        usable, tiles = np.flatnonzero(tile >= 0), np.arange(len(statement.tiles))
        laid, self.spare = statement.new("laid", len(usable)), statement.new("spare", len(slots))
        spare = (np.arange(len(slots)), self.spare)
        self._equate(len(slots), (slot, pair), (usable, laid), spare)
        self._equate(len(tiles), (tile[usable], laid), (tiles, tiles))
        uses = Entries(self.spare_kind[usable], laid)
        statement.add(dominoes.kinds, uses, low=dominoes.copies, high=dominoes.copies)

    def _equate(self, count: int, left: tuple[Ints, Ints], *right: tuple[Ints, Ints]) -> None:
        """Rows that say that two sums are equal. Each part is (rows, variables)."""
        parts = (Entries(rows, variables, -1) for rows, variables in right)
        self.statement.add(count, Entries(*left), *parts, low=0, high=0)

    def _pairs(self, cell: Ints, variable: Ints, shown: Ints) -> tuple[Ints, Ints, Ints]:
        """A variable for each link and two things at its ends. Summed over one, it is the other.

        Returns the variable, link and kind of those that are two numbers.
        """
        ends = self.problem.adjacent.cells.T
        options = np.bincount(cell, minlength=len(self.problem.free))
        link, index = runs(options[ends].prod(axis=0))
        pair, numbers = self.statement.new("pair", len(link)), []
        for end, choice in zip(ends, np.divmod(index, options[ends[1]][link]), strict=True):
            first = starts_of(options)[end]
            row_link, row_choice = runs(options[end])
            margin = (np.arange(len(row_link)), variable[first[row_link] + row_choice])
            self._equate(len(row_link), (starts_of(options[end])[link] + choice, pair), margin)
            numbers.append(shown[first[link] + choice])
        real = np.minimum(*numbers) >= 0
        return pair[real], link[real], self.set.kind(*numbers)[real]

    @cached_property
    def single(self) -> Ints:
        """By kind: true just when it has no spare pair."""
        statement, kinds = self.statement, self.set.kinds
        single = statement.new("single", kinds)
        statement.add(kinds, Entries(self.spare_kind, self.spare), each_row(single[:, None]), low=1)
        not_both = np.column_stack([single[self.spare_kind], self.spare])
        statement.add(len(not_both), each_row(not_both), high=1)
        return single

    def _unary(self, name: str, lengths: Ints) -> tuple[Ints, Ints, Ints]:
        """Numbers up to these lengths, each as so many variables with the true ones first."""
        owner, place = runs(lengths)
        variables = self.statement.new(name, len(owner))
        steps = np.column_stack([variables - 1, variables])[place > 0]
        self.statement.add(len(steps), each_row(steps, (1, -1)), low=0)
        return owner, place, variables

    @cached_property
    def histogram(self) -> Ints:
        """At [j, m]: "more than m kinds have more than j spare pairs", or -1 for never."""
        kinds, links = self.set.kinds, len(self.problem.adjacent)
        kind, depth, over = self._unary("frequency", np.bincount(self.spare_kind, minlength=kinds))
        self._equate(kinds, (self.spare_kind, self.spare), (kind, over))
        widths = np.bincount(depth)
        widths = np.minimum(widths, links // np.arange(1, len(widths) + 1))
        level, rank, reached = self._unary("level", widths)
        self._equate(len(widths), (depth, over), (level, reached))
        table = np.full((len(widths), kinds), -1)
        table[level, rank] = reached
        return table

    def total(self, quantity: str) -> Sum:
        """For `product`, the sum of the frequencies' scaled logarithms, each rounded down."""
        copies = self.set.copies
        if quantity == "product":
            logs = [_log(copies + spare) for spare in range(len(self.histogram) + 1)]
            level, rank = np.nonzero(self.histogram >= 0)
            reached = self.histogram[level, rank]
            return sum_of(reached, np.diff(logs)[level].astype(int), logs[0] * self.set.kinds)
        if quantity == "spread":  # the levels that some kind reaches, less those that all do
            _, reached, weights = each_row(self.histogram[:, [0, -1]], (1, -1)).flat()
            return sum_of(reached, weights)
        if quantity == "frequency":
            assert self.problem.goal
            kinds = self.set.named_kinds(self.problem.goal.parts)
            return sum_of(self.spare[np.isin(self.spare_kind, kinds)], 1, len(kinds) * copies)
        if copies > 1:
            return sum_of([])
        return sum_of(self.single if quantity == "singles" else self.single[~self.set.doubles()])

    def state_goals(self) -> None:
        statement, problem, copies = self.statement, self.problem, self.set.copies
        if problem.goals.get("frequency"):
            low, high = wanted_frequencies(problem)
            most = np.minimum(high - copies, len(self.spare))
            spare = Entries(self.spare_kind, self.spare)
            statement.add(self.set.kinds, spare, low=low - copies, high=most)
        for quantity, ends in problem.limits.items():
            if quantity != "solutions":
                statement.limit(self.total(quantity), row_bounds(problem, quantity, ends))
        if problem.goal and has_number_objective(problem) and problem.goal.quantity != "solutions":
            statement.objective = self.total(problem.goal.quantity)


def row_bounds(problem: Problem, quantity: str, ends: Bounds) -> Bounds:
    """What a quantity's sum obeys whenever the quantity lies within these ends.

    For `product`, rounding takes less than 1 from each logarithm, and one more either way covers
    the error of the series.
    """
    if quantity != "product":
        return ends
    low, high = ends
    return Bounds(
        _log(low) - set_of(problem).kinds - 1 if low and low > 0 else None,
        None if high is None else _log(high) + 1 if high > 0 else -1,
    )
