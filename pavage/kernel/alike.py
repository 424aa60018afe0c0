"""`all: equal` and `all: different`: how the numbers on the covered cells of an area compare."""

from __future__ import annotations

from typing import Any

import numpy as np

from .areas import Pairs, by_cell, joined, showing
from .errors import Unverified
from .saved import expect
from .statement import BEYOND, Entries, Statement, merged

_MOST_COMPARED = 2_000_000  # two cells of an area and a number: the provers' own limit


def compare_numbers(
    statement: Statement, written: dict[str, Any], count: int, areas: Pairs, name: str
) -> None:
    """`written` is the constraint with this name, and has so many areas."""
    problem, wanted = statement.problem, written["all"]
    expect(problem.set and written.get("cells") == "pips", "the pips of a set with `all`")
    wanted = wanted if isinstance(wanted, list) else [wanted] * count
    is_known = all(relation in ("equal", "different", None) for relation in wanted)
    expect(len(wanted) == count and is_known, "`equal`, `different` or null for each area")
    is_equal, is_different = (np.array(wanted, object) == one for one in ("equal", "different"))
    sizes = np.bincount(areas.item, minlength=count).astype(np.int64)
    if (sizes[is_equal] ** 2).sum() * len(problem.marks) > _MOST_COMPARED:
        raise Unverified("the areas under `all: equal` are too large")
    # A row for each two cells of one area, in either order.
    members = Pairs(areas.item[is_equal[areas.item]], areas.cell[is_equal[areas.item]])
    first, second, _ = joined(members, members)
    rows = np.arange(len(first))
    firsts, seconds = Pairs(first, rows), Pairs(second, rows)
    for mark in problem.marks:
        shows = showing(statement, [mark])
        statement.add(
            count,
            joined(areas, shows),
            high=np.where(is_different, 1, BEYOND),
            failure=lambda *_: f"{name} does not allow one number twice in an area",
        )
        # If the first shows this number, then the second does too, or is empty.
        agrees = (joined(seconds, pairs) for pairs in (shows, by_cell(statement.empty)))
        statement.add(
            len(rows),
            merged(joined(firsts, shows), *(Entries(row, other, -1) for row, other, _ in agrees)),
            high=0,
            failure=lambda *_: f"{name} does not allow two different numbers in an area",
        )
