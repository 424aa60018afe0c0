"""Whether a tiling, with its numbers, is a solution."""

from __future__ import annotations

from collections.abc import Collection
from math import inf, prod
from typing import Any, NamedTuple

import numpy as np

from .errors import CheckFailed, SideConditionFailed, Unreadable, require
from .naming import read_tiles
from .problem import Problem
from .rules import FILTERS, state_objective, state_rules
from .saved import Bools, Bounds, Ints
from .sets import UNKNOWN, number_table
from .statement import Check
from .tiles import Tiles


class Facts(NamedTuple):
    """What the check measured."""

    objective: int | None
    frequencies: dict[str, int] | None


def read_solution(problem: Problem, tiles: Any, numbers: Any) -> tuple[Tiles, Ints | None]:
    """Saved `tiles` and `numbers`. Numbers that are all given need not be saved."""
    try:
        shown = problem.numbers if numbers is None else number_table(numbers, problem.size, UNKNOWN)
    except Unreadable:
        raise CheckFailed("`numbers` do not fit the board") from None
    return read_tiles(problem, tiles), shown


def read_booleans(names: Collection[str], saved: Any) -> Bools | None:
    if saved is None:
        return None
    fits = isinstance(saved, dict) and saved.keys() == set(names)
    require(fits and {*map(type, saved.values())} <= {bool}, "`booleans` do not fit the spec")
    return np.array([saved[name] for name in names], bool)


def _check_tiles(problem: Problem, tiles: Tiles) -> None:
    """The arrays may come from any solver, so first see that they are tiles at all."""
    grid = problem.grid
    require(grid.period == 1 or not (tiles.origin % grid.period).any(), "a tile is out of step")
    try:
        far_corner = np.add(
            np.unravel_index(tiles.origin, grid.unrolled), grid.far_corner.T.take(tiles.form, 1)
        )
        np.ravel_multi_index((*far_corner, tiles.form), (*grid.unrolled, len(grid.forms)))
    except (ValueError, IndexError):
        raise CheckFailed("a tile is of no known piece, or is not on the board") from None
    for key, allows in FILTERS.items():
        if key in problem.spec and not (allowed := allows(problem, tiles, problem.spec[key])).all():
            cells = [grid.point(cell) for cell in tiles.cells[allowed.argmin()] if cell >= 0]
            raise CheckFailed(f"`{key}` does not allow the tile {cells}")


def _check_numbers(problem: Problem, tiles: Tiles, numbers: Ints | None) -> None:
    """Given numbers stand. Any other cell shows a number of the set just when it is covered."""
    dominoes, given = problem.set, problem.numbers
    if dominoes is None or given is None:
        require(numbers is None, "there are numbers, but the spec has no set")
        return
    if numbers is None or numbers.shape != given.shape:
        raise CheckFailed("the numbers are missing")

    def nowhere(wrong: Bools, failure: str) -> None:
        if np.count_nonzero(wrong):
            raise CheckFailed(f"cell {problem.grid.point(int(wrong.argmax()))} {failure}")

    covered = np.zeros(len(given), bool)
    covered[tiles.cells] = True
    nowhere((given >= 0) & (numbers != given), "does not show its given number")
    nowhere((given < 0) & (numbers >= 0) & ~covered, "shows a number, but no tile covers it")
    outside = (numbers < dominoes.first) | (numbers > dominoes.last)
    nowhere(covered & problem.free & outside, "shows no number of the set")


def check_goals(problem: Problem, numbers: Ints, work: float = inf) -> Facts:
    """The goals about the numbers. The objective is measured if it is one of those."""
    from .numbers import frequencies, has_number_objective, set_of, wanted_frequencies

    dominoes, goal = set_of(problem), problem.goal
    counts, names = frequencies(problem, numbers), problem.kept("names", dominoes.names)

    def measure(quantity: str, enough: float = inf) -> int:
        if quantity in ("solutions", "unique"):
            from .recount import count_solutions

            return count_solutions(problem, numbers, enough, work)
        if quantity == "product":
            return prod(map(int, counts))
        if quantity == "spread":
            return int(counts.max() - counts.min())
        if quantity == "frequency":
            assert goal
            return int(counts[dominoes.named_kinds(goal.parts)].sum())
        return int((counts[quantity == "singles" or ~dominoes.doubles()] == 1).sum())

    if "frequency" in problem.goals:
        low, high = problem.kept("wanted", lambda: wanted_frequencies(problem))
        for kind in np.flatnonzero((counts < low) | (counts > high)):
            raise CheckFailed(f"{names[kind]} has frequency {counts[kind]}, which the goals bar")
    limits = problem.limits | ({"unique": Bounds(1, 1)} if "unique" in problem.goals else {})
    # The linear goals come first, so that a side condition fails only on otherwise good numbers.
    linear = ("singles", "non-double-singles")
    for key in (*linear, "product", "unique", "solutions"):
        if ends := limits.get(key):
            value = measure(key, (ends.low or 0) if ends.high is None else ends.high + 1)
            if not ends.holds(value):
                failure = f"`{key}` comes to {value}, not {ends}"
                if key in ("unique", "solutions"):  # the count was stopped early
                    failure = f"the number of solutions is not {ends}"
                raise CheckFailed(failure) if key in linear else SideConditionFailed(failure, key)
    objective = measure(goal.quantity) if goal and has_number_objective(problem) else None
    return Facts(objective, dict(zip(names, counts.tolist(), strict=True)))


def check(
    problem: Problem,
    tiles: Tiles,
    numbers: Ints | None,
    work: float = inf,
    booleans: Bools | None = None,
) -> Facts:
    """Raises CheckFailed unless this obeys the whole spec. `work` limits any recount."""
    _check_tiles(problem, tiles)
    _check_numbers(problem, tiles, numbers)
    rows = Check(problem, tiles, numbers)
    rows.boolean_values = np.zeros(0, bool) if booleans is None else np.asarray(booleans, bool)
    require(len(rows.boolean_values) == len(problem.booleans), "the Booleans have no values")
    state_rules(rows)
    state_objective(rows)
    facts = Facts(None, None) if numbers is None else check_goals(problem, numbers, work)
    return facts._replace(objective=rows.value(rows.objective)) if rows.objective else facts
