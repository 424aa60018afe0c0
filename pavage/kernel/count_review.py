"""The claims about how many solutions a board has: in all, by symmetry, by value or by tile."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np

from .areas import tiles_of_kind
from .errors import CheckFailed, require
from .fields import SOLVED
from .naming import read_tiles
from .problem import Problem
from .recount import Recount, statement_for
from .review import Review
from .rules import faults, placements, state_objective
from .saved import decimal
from .statement import Statement
from .symmetry import fixed_counts, group_of


def _written(number: int) -> str:
    return f"{Decimal(number):,}"


def _is_share(share: float, part: int, total: int) -> bool:
    """Whether it is the fraction, to nine digits."""
    if isinstance(share, float) and not isfinite(share):
        return False
    return abs(Fraction(share) * (total or 1) - part) * 10**9 <= part


def _distribution(problem: Problem, quantity: Any, total: int, work: float) -> dict[int, int]:
    """A solution with the value k counts as 2^(bits k), so the digits of the sum are the counts."""
    statement = statement_for(problem, problem.numbers, work)
    state_objective(statement)
    if quantity == "faults":
        counted = faults(statement, None).variables
    else:
        counted = np.flatnonzero(tiles_of_kind(statement, quantity))
    recount, bits = Recount(statement, work), total.bit_length()
    require(recount.count().count == total, "the recounts differ")
    packed = recount.weighted(dict.fromkeys(counted.tolist(), bits))
    values, digit = range(packed.bit_length() // bits + 1), (1 << bits) - 1
    return {value: (packed >> (bits * value)) & digit for value in values}


def _cell_counts(statement: Statement, recount: Recount, kind: Any) -> list[int]:
    """For each cell, in how many solutions a tile of this kind covers it."""
    counts, uses = [0] * (statement.problem.grid.cells + 1), recount.uses()
    for tile in np.flatnonzero(tiles_of_kind(statement, kind)).tolist():
        for cell in statement.tiles.cells[tile].tolist():
            counts[cell] += uses[tile]
    return counts[:-1]


def _read_map(problem: Problem, saved: list[Any]) -> dict[int, Any]:
    """The count for each cell. On squares it is a table, and elsewhere it lists the free cells."""
    if problem.grid.is_square:
        table = np.array(saved, object)
        require(table.shape == problem.size, "it does not fit the board")
        return dict(enumerate(table.flat))
    require(all(isinstance(entry, dict) for entry in saved), "it does not list cells")
    cells = problem.grid.cells_of([entry["cell"] for entry in saved]).tolist()
    require(sorted(cells) == np.flatnonzero(problem.free).tolist(), "it does not fit the board")
    return {cell: entry["count"] for cell, entry in zip(cells, saved, strict=True)}


class CountReview(Review):
    """Each public method checks one claim, and returns what it found."""

    def _reduced(self, number: int) -> int:
        """As the result gives its counts."""
        return number % decimal(self.saved["modulo"]) if "modulo" in self.saved else number

    def _agreed(self, claimed: int, found: int) -> str:
        words = _written(self._reduced(found)) + " as the remainder" * ("modulo" in self.saved)
        require(claimed == self._reduced(found), f"there are {words}")
        return f"a recount gives {words}"

    @cached_property
    def _fixed(self) -> list[int]:
        group, (found, _, search) = group_of(self.problem, self.saved), self._recount()
        if found and search:
            return fixed_counts(search[0], group, search[2], self.work)
        return [0] * len(group)

    def count(self) -> str:
        claimed, status = decimal(self.saved["count"]), self.saved["status"]
        may_be_positive = claimed or "modulo" in self.saved
        require(may_be_positive or not self.solution, "the result itself holds a solution")
        require(may_be_positive or status not in SOLVED, f"it is {status}")
        require(not claimed or status != "impossible", f"it is {status}")
        found = self._recount().number
        require(found or status not in SOLVED, "there is no solution")
        if self.saved.get("up_to_symmetry") and found:
            is_possible = may_be_positive and claimed <= found
            require(is_possible, f"there are {_written(found)} solutions in all")
            found = sum(self._fixed) // len(self._fixed)
        words = self._agreed(claimed, found)
        return "the certificate shows that there is no solution" if self.refuted else words

    def total(self) -> str:
        return self._agreed(decimal(self.saved["total"]), self._recount().number)

    def fixed(self) -> str:
        entries, group = self.saved["fixed"], group_of(self.problem, self.saved)
        claimed = sorted(
            (e["symmetry"], tuple(e.get("axes", ())), decimal(e["count"])) for e in entries
        )
        found = sorted(
            (motion.name, motion.axes, self._reduced(number))
            for (motion, _), number in zip(group, self._fixed, strict=True)
        )
        require(claimed == found, "a recount gives other symmetries or other numbers")
        return f"a recount agrees for all {len(found)} symmetries"

    def distribution(self) -> str:
        claimed = {decimal(k): decimal(n) for k, n in self.saved["distribution"].items()}
        if not self.saved.get("modulo") and "count" in self.saved:
            require(sum(claimed.values()) == decimal(self.saved["count"]), "it does not add up")
        total = self._recount().number
        found = _distribution(self.problem, self.saved.get("by"), total, self.work) if total else {}
        found = {value: rest for value, number in found.items() if (rest := self._reduced(number))}
        require(claimed == found, "a recount gives other numbers")
        return f"a recount agrees for all {len(found):,} values"

    def map(self) -> str:
        claimed, search = _read_map(self.problem, self.saved["map"]), self._recount().search
        found = _cell_counts(*search[:2], self.saved.get("map_of")) if search else None
        for cell, text in claimed.items():
            if decimal(text) != self._reduced(found[cell] if found else 0):
                raise CheckFailed(f"it is wrong at {self.problem.grid.point(cell)}")
        return f"a recount agrees for all {len(claimed):,} cells"

    def group_order(self) -> str:
        order = len(group_of(self.problem, self.saved))
        require(order == self.saved["group_order"], f"it is {order}")
        return f"the problem has {order} symmetries"

    def placements(self) -> str:
        entries, every = self.saved["placements"], placements(self.problem)
        require("modulo" not in self.saved, "shares are not taken of remainders")
        tiles = [{k: v for k, v in e.items() if k not in ("count", "share")} for e in entries]
        at = every.find(read_tiles(self.problem, tiles).keys)
        require(np.array_equal(np.sort(at), np.arange(len(every))), "they are not this board's")
        total, _, search = self._recount()
        uses = search[1].uses() if search else [0] * len(every)
        for entry, index in zip(entries, at.tolist(), strict=True):
            used = uses[index]
            require(
                decimal(entry["count"]) == used and _is_share(entry["share"], used, total),
                f"{_written(used)} of {_written(total)} solutions use the tile {entry['cells']}",
            )
        return f"a recount agrees for all {len(entries):,}"
