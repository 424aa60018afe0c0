"""The rules about which cells touch: `apart` and `connected`."""

from __future__ import annotations

from typing import Any

import numpy as np

from .areas import Pairs, by_cell, joined, pairs_of, showing, under
from .arrays import components
from .errors import Unverified, require
from .problem import Problem
from .saved import Bools, Ints, expect, keyed
from .statement import Check, Counting, Entries, Statement, each_row, merged

_MOST_FLOOD_VARIABLES = 4_000_000  # with up to six neighbours, their clauses take about 1 GB


def touching(problem: Problem, by: Any) -> Ints:
    """Each two free cells that share an edge (in a box, a face) or, by `corners`, any point."""
    expect(by in ("edges", "corners"), "edges or corners")

    def find() -> Ints:
        grid, found = problem.grid, []
        for here, there in grid.contacts(by):
            real = (here < there) & problem.free[here] & problem.free[there]
            found.append(here[real].astype(np.int64) * grid.cells + there[real])
        once, _ = np.unique(np.concatenate(found), return_counts=True)  # so it loads no `numpy.ma`
        return np.column_stack(np.divmod(once, grid.cells)).astype(np.intp, copy=False)

    return problem.kept(f"touching by {by}", find)


def _barred_sights(statement: Statement, only: Any) -> list[tuple[Pairs, Pairs]]:
    """What one cell and the other may not show at once."""
    problem = statement.problem
    if only == "same-piece":
        repeated = (at for at, piece in enumerate(problem.pieces) if piece.high not in (0, 1))
        return [(under(statement, piece),) * 2 for piece in repeated]
    expect(only in ("same-mark", "different-mark"), "a kind of contact")
    found = []
    for mark in problem.marks:
        barred = [other for other in problem.marks if (other == mark) == (only == "same-mark")]
        found.append((showing(statement, [mark]), showing(statement, barred)))
    return found


def apart(statement: Statement, written: Any) -> None:
    """Two cells that touch are both covered, or show what is barred, only under a single tile."""
    problem = statement.problem
    is_plain = isinstance(written, str)
    pairs = touching(problem, written if is_plain else keyed(written, ("by", "only"))["by"])
    pair, tile, shared = joined(pairs_of(pairs), under(statement))
    on_both = Entries(pair[shared == 2], tile[shared == 2])

    def failure(row: int, _: int) -> str:
        return "the tiles on {} and {} may not touch".format(*map(problem.grid.point, pairs[row]))

    if is_plain:
        empty = joined(pairs_of(pairs), by_cell(statement.empty))
        statement.add(len(pairs), empty, on_both, low=1, failure=failure)
        return
    for sights in _barred_sights(statement, written["only"]):
        ends = (joined(pairs_of(pairs[:, [end]]), sights[end]) for end in (0, 1))
        row, variable, weight = merged(*ends, on_both._replace(weight=-1))
        # Among tiles alone, one on both cells already rules out the others, and needs no -1.
        needed = (weight > 0) | (statement.number is not None)
        entries = Entries(row[needed], variable[needed], weight[needed])
        statement.add(len(pairs), entries, high=1, failure=failure)


def connected(statement: Statement, which: Any) -> None:
    """The cells of this kind, the inside, form at most one region."""
    expect(which in ("covered", "empty"), "connected: covered or empty")
    problem, pairs = statement.problem, touching(statement.problem, "edges")

    def holds(empty: Bools) -> bool:
        inside = problem.free & (empty == (which == "empty"))
        regions = components(len(inside), pairs[inside[pairs].all(axis=1)])
        return bool((regions[inside] == regions[inside][:1]).all())

    if isinstance(statement, Check):
        empty = ~np.isin(np.arange(problem.grid.cells), statement.tiles.cells)
        require(holds(empty), f"the {which} cells form more than one region")
    elif statement.empty is None:
        statement.add(1, each_row(np.zeros((1, 0), int)), low=not holds(~problem.free))
    elif isinstance(statement, Counting):
        statement.test_of_empty_cells = holds
    else:
        _flood(statement, statement.empty, which, pairs)


def _flood(statement: Statement, empty: Ints, which: str, pairs: Ints) -> None:
    """Water starts on the first cell of the inside, spreads within it, and reaches all of it."""
    problem = statement.problem
    cells = np.flatnonzero(problem.free)
    # The inside has at most so many cells, and so no longer path.
    areas = [
        (p.low * p.area, problem.area if p.high is None else p.high * p.area)
        for p in problem.pieces
    ]
    least, most = map(sum, zip(*areas, strict=True))
    steps = max(min(most, problem.area) if which == "covered" else problem.area - least, 1)
    degree = int(np.bincount(pairs.ravel()).max(initial=0))  # the most neighbours of one cell
    if steps * len(cells) * max(degree, 6) > 6 * _MOST_FLOOD_VARIABLES:
        raise Unverified("this board is too large to write `connected` as rows")

    def implies(cause: Ints, *effects: Ints) -> None:
        """Wherever `cause` is true, so is one of the `effects`."""
        table = np.column_stack([part.ravel() for part in (cause, *effects)])
        statement.add(len(table), each_row(table, np.array([-1] + [1] * len(effects))), low=0)

    inside, is_covered = statement.new("inside", len(cells)), int(which == "covered")
    definition = each_row(
        np.column_stack([inside, empty[cells]]), np.array([1, 2 * is_covered - 1])
    )
    statement.add(len(cells), definition, low=is_covered, high=is_covered)
    passed = statement.new("passed", len(cells))  # this cell or an earlier one is inside
    implies(inside, passed)
    implies(passed[:-1], passed[1:])
    wet = statement.new("wet", steps * len(cells)).reshape(steps, -1)
    statement.add(len(cells) - 1, each_row(np.column_stack([wet[0, 1:], passed[:-1]])), high=1)
    implies(wet, np.broadcast_to(inside, wet.shape))
    implies(inside, wet[-1])
    # Each cell's neighbours, in columns padded with -1.
    here, there = np.unique(np.searchsorted(cells, np.vstack([pairs, pairs[:, ::-1]])), axis=0).T
    beside = np.full((degree, len(cells)), -1)
    beside[np.arange(len(here)) - np.searchsorted(here, here), here] = there
    implies(wet[1:], wet[:-1], *(np.where(side >= 0, wet[:-1, side], -1) for side in beside))
