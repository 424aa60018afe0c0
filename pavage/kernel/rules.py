"""Each rule, stated once, and the tables that lead from a spec's keys to those statements.

Saved clause proofs refer to these variables and rows in this order, so add to them only for keys
that older specs cannot have.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np

from .errors import Unreadable
from .naming import tiles_of_spec
from .problem import Problem
from .saved import Bools, Ints, expect, listed
from .statement import BEYOND, Check, Entries, Statement, Sum, each_row, sum_of
from .tiles import Tiles, distinct


def _from(file: str, function: str) -> Callable[..., Any]:
    """A statement in another file, which is loaded only for the specs that need it."""
    return lambda *arguments: getattr(import_module(f".{file}", __package__), function)(*arguments)


def given(problem: Problem, tiles: Tiles, written: Any) -> Bools:
    """A tile that touches a given tile is that tile. `cover` sees that its cells are covered."""
    named = problem.kept("given", lambda: tiles_of_spec(problem, written))
    expect(problem.free[named.mentioned[:-1]].all(), "given tiles on free cells")
    givens_on = np.zeros(problem.grid.cells + 1, np.int32)
    np.add.at(givens_on, [cell for cells in named.cells for cell in cells], 1)
    givens_met = np.bincount(named.among(tiles)[1], minlength=len(tiles))
    return np.asarray(givens_on[tiles.cells].max(axis=1) == givens_met)


def forbid(problem: Problem, tiles: Tiles, written: Any) -> Bools:
    named = problem.kept("forbid", lambda: tiles_of_spec(problem, written))
    return np.asarray(np.bincount(named.among(tiles)[1], minlength=len(tiles)) == 0)


def cover(statement: Statement, _: str) -> None:
    """Each free cell lies under one tile, or is empty where that is allowed. No hole does."""
    problem, tiles = statement.problem, statement.tiles
    cells = tiles.covered() if isinstance(statement, Check) else tiles.cells  # a check only counts
    parts = [Entries(cells)]
    if problem.cover != "all" and len(spare := np.flatnonzero(problem.free & ~problem.must_cover)):
        statement.empty = np.full(problem.grid.cells, -1)
        statement.empty[spare] = statement.new("empty", len(spare), lambda: ~np.isin(spare, cells))
        parts.append(Entries(spare, statement.empty[spare]))

    def failure(cell: int, tiles: int) -> str:
        wrong = "is covered twice" if tiles else "is not covered"
        wrong = wrong if problem.free[cell] else "is a hole, but is covered"
        return f"cell {problem.grid.point(cell)} {wrong}"

    statement.add(problem.grid.cells, *parts, low=problem.free, high=problem.free, failure=failure)
    if problem.cover == "maximal" and not problem.set:  # a set states that itself
        _from("areas", "maximal")(statement, placements(problem))


def piece_counts(statement: Statement, _: Any) -> None:
    """Each piece is laid as often as its `count` says."""
    pieces = statement.problem.pieces
    statement.add(
        len(pieces),
        Entries(statement.tiles.piece[:, None]),
        low=[piece.low for piece in pieces],
        high=[BEYOND if piece.high is None else piece.high for piece in pieces],
        failure=lambda piece, count: (
            f"{pieces[piece].name} is used {count} times, which the spec does not allow"
        ),
    )


def lines_crossed(tiles: Tiles) -> Ints:
    return distinct(tiles.grid.line_of.take(tiles.links))


def fault_free(statement: Statement, _: Any) -> None:
    """Some tile crosses each required line."""
    required, grid = statement.problem.required_lines, statement.problem.grid
    statement.add(
        len(required),
        Entries(lines_crossed(statement.tiles)),
        low=required,
        failure=lambda line, _: f"no tile crosses {grid.line_name(line)}",
    )


def tatami(statement: Statement, wanted: Any) -> None:
    """Round each point among four free cells, a tile joins two of them, or one is empty."""
    problem, grid, tiles = statement.problem, statement.problem.grid, statement.tiles
    expect(wanted is True and len(grid.size) == 2, "tatami: true, on a flat board")
    cells, links = grid.corners
    # A link lies beside at most two points: the first and the last that list it.
    points, beside = np.arange(len(links)).repeat(4), np.full((2, 2 * grid.cells + 1), -1)
    np.maximum.at(beside[1], links.ravel(), points)
    beside[0] = beside[1]
    np.minimum.at(beside[0], links.ravel(), points)
    parts = [Entries(distinct(np.hstack([side[tiles.links] for side in beside])))]
    if statement.empty is not None:
        parts.append(each_row(distinct(statement.empty[cells])))
    statement.add(
        len(cells),
        *parts,
        low=problem.free[cells].all(axis=1),
        failure=lambda at, _: f"cell {grid.point(cells[at, 0])} has a corner where four tiles meet",
    )


def constraints(statement: Statement, written: Any) -> None:
    """A user's own rows."""
    numbered = dict(enumerate(listed(written), 1))
    expect(all(isinstance(row, dict) for row in written), "an object for each constraint")
    if sums := {number: row for number, row in numbered.items() if "terms" in row}:
        _from("terms", "constrain")(statement, sums)
    for number in sorted(numbered.keys() - sums.keys()):
        _from("areas", "quota")(statement, numbered[number], number)


def cells_covered(statement: Statement, _: None) -> Sum:
    empty = np.zeros(0, int) if statement.empty is None else statement.empty[statement.empty >= 0]
    return Sum(empty, np.full(len(empty), -1), statement.problem.area)


def faults(statement: Statement, _: None) -> Sum:
    """A variable for each line, true just when no tile crosses it."""
    lines, crossed = statement.problem.lines, lines_crossed(statement.tiles)
    real, fault = np.flatnonzero(lines), np.full(len(lines) + 1, -1)
    fault[real] = statement.new("fault", len(real), lambda: ~np.isin(real, crossed))
    statement.add(len(lines), Entries(crossed), Entries(real, fault[real]), low=lines)
    line, tile, _weights = Entries(crossed).flat()
    not_both = np.column_stack([fault[line], tile])[lines[line]]
    statement.add(len(not_both), each_row(not_both), high=1)
    return sum_of(fault[real])


# Each function gets the value that the spec has under its key.
# Rules that bar tiles one by one: which of these tiles do they allow?
FILTERS: dict[str, Callable[[Problem, Tiles, Any], Bools]] = {
    "given": given,
    "forbid": forbid,
    "clues": _from("clues", "agree"),
    "confined": _from("areas", "confined"),
    "marks": _from("areas", "on_own_marks"),
    "coronas": _from("coronas", "within_reach"),
}
# Rules that add rows. They only ever take solutions away, so a certificate may ignore any of them.
RULES: dict[str, Callable[[Statement, Any], None]] = {
    "cover": cover,
    "pieces": piece_counts,
    "fault_free": fault_free,
    "tatami": tatami,
    "set": _from("numbers", "state_set"),
    "booleans": _from("terms", "booleans"),
    "constraints": constraints,
    "marks": _from("areas", "numbers_on_own_marks"),
    "apart": _from("neighbours", "apart"),
    "connected": _from("neighbours", "connected"),
    "symmetry": _from("images", "own_image"),
    "coronas": _from("coronas", "patch"),
}
# Objectives, by quantity. Those about numbers come with the set.
OBJECTIVES: dict[str, Callable[[Statement, Any], Sum]] = {
    "cover": cells_covered,
    "faults": faults,
    "terms": _from("terms", "objective"),
    "count": _from("areas", "count_objective"),
    "distance": _from("faces", "distance"),
}


def read_problem(spec: dict[str, Any]) -> Problem:
    """A key that the kernel does not know is refused, so that no rule can go unchecked."""
    for key in spec:
        if key not in Problem.KEYS and key not in RULES and key not in FILTERS:
            raise Unreadable(f"the kernel has no statement of the key `{key}`")
    problem = Problem(spec)
    if problem.clues and problem.clues.mean == "piece":
        names = set(problem.clues.words) - {"?"}
        expect(all(map(problem.has_piece, names)), "clues that name pieces")
    if "coronas" in spec:
        _from("coronas", "check_board")(problem)
    return problem


def placements(problem: Problem) -> Tiles:
    """The tiles that a solution may use."""

    def allowed() -> Tiles:
        tiles = (
            problem.placements_on(problem.free, heeds_clues=True)
            if problem.clues
            else problem.every_placement
        )
        for key, allows in FILTERS.items():
            if key in problem.spec and key != "clues":
                tiles = tiles[allows(problem, tiles, problem.spec[key])]
        return tiles

    return problem.kept("placements", allowed)


def state_rules(statement: Statement) -> None:
    for key, rule in RULES.items():
        if key in statement.problem.spec:
            rule(statement, statement.problem.spec[key])


def state_objective(statement: Statement) -> None:
    goal = statement.problem.goal
    if goal and goal.quantity in OBJECTIVES:
        statement.objective = OBJECTIVES[goal.quantity](statement, goal.parts)
