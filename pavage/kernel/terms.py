"""Users' own sums: of tiles, numbers on cells, covered cells and free Booleans."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np

from .areas import Pairs, by_cell, joined, piece_named, under
from .errors import Unreadable, Unverified
from .naming import tiles_of_spec
from .problem import Problem
from .saved import Ints, bounds, expect, keyed, listed, whole
from .statement import Check, Counting, Entries, Statement, Sum, less_constant, merged

MOST_WEIGHT, MOST_CONSTANT = 10**9, 10**15  # so that no sum overflows 64 bits


def booleans(statement: Statement, _: Any) -> None:
    """Variables that the tiles need not determine."""
    if isinstance(statement, Counting):
        raise Unverified("the kernel does not count solutions with free Booleans")
    count = len(statement.problem.booleans)
    statement.boolean = statement.new("boolean", count, lambda: statement.boolean_values)


class _Terms:
    """Several sums. By sort of term, `tables` has columns: the sum, what it speaks of, the weight.

    The sorts are `tile`, `number`, `boolean`, `covered`, and the index of a piece that covers.
    """

    def __init__(self, problem: Problem, lists: list[Any]) -> None:
        self.problem, self.constants = problem, np.zeros(len(lists), np.int64)
        self._tiles: list[Any] = []
        self._tile_index: dict[str, int] = {}
        entries, points = defaultdict(list), defaultdict[Any, list[Any]](list)
        for owner, terms in enumerate(lists):
            for term in listed(terms):
                expect(isinstance(term, dict), "an object for each term")
                if "constant" in term:
                    total = int(self.constants[owner]) + whole(
                        keyed(term, ["constant"])["constant"]
                    )
                    self.constants[owner] = whole(total, -MOST_CONSTANT, MOST_CONSTANT)
                    continue
                sort, subject = self._subject(term)
                entries[sort].append(
                    (owner, subject, whole(term["weight"], -MOST_WEIGHT, MOST_WEIGHT))
                )
                points[sort] += [term["cell"]] if sort == "number" else term.get("covered", ())
        self.tables: dict[Any, Ints] = {}
        for sort, rows in entries.items():
            self.tables[sort] = table = np.array(rows, np.int64).T
            if sort == "number" and problem.set:
                table[1] += (
                    problem.grid.cells_of(points[sort]).astype(np.int64) * problem.set.values
                )
            elif sort not in ("tile", "boolean"):  # an entry for each of its cells
                self.tables[sort] = table = table.repeat(table[1].astype(np.intp), axis=1)
                table[1] = problem.grid.cells_of(points[sort])
        self.tiles = tiles_of_spec(problem, self._tiles) if self._tiles else None

    def _subject(self, term: dict[str, Any]) -> tuple[Any, int]:
        """A term's sort, and the index of what it speaks of; for covered cells, how many."""
        problem = self.problem
        if "tile" in term:
            tile = keyed(term, ("tile", "weight"))["tile"]
            index = self._tile_index.setdefault(repr(tile), len(self._tiles))
            self._tiles += [tile] * (index == len(self._tiles))
            return "tile", index
        if "boolean" in term:
            name = keyed(term, ("boolean", "weight"))["boolean"]
            expect(isinstance(name, str) and name in problem.booleans, "one of the `booleans`")
            return "boolean", problem.booleans[name]
        if "covered" in term:
            cells = listed(keyed(term, ("covered", "weight"), ["piece"])["covered"])
            return piece_named(problem, term["piece"]) if "piece" in term else "covered", len(cells)
        if not (dominoes := problem.set):
            raise Unreadable("expected a `set` with terms about numbers")
        number = keyed(term, ("cell", "number", "weight"))["number"]
        return "number", whole(number, dominoes.first, dominoes.last) - dominoes.first

    def sums(self, statement: Statement) -> tuple[Entries, Ints]:
        """A row for each sum, and their constants."""
        problem, constants = self.problem, self.constants.copy()
        parts = [Entries(*np.zeros((3, 0), np.int64))]
        for sort, (owner, subject, weight) in self.tables.items():
            if sort == "tile":
                assert self.tiles
                variables = Pairs(*self.tiles.among(statement.tiles))
            elif sort == "boolean":
                variables = by_cell(statement.boolean)
            elif sort == "number":
                numbers = problem.numbers if statement.numbers is None else statement.numbers
                assert problem.set and numbers is not None
                cell, value = np.divmod(subject, problem.set.values)
                np.add.at(constants, owner, weight * (numbers[cell] == problem.set.first + value))
                variables = by_cell(None if statement.number is None else statement.number.ravel())
            elif sort == "covered":  # that is, free and not empty
                np.add.at(constants, owner, weight * problem.free[subject])
                variables, weight = by_cell(statement.empty), -weight
            else:
                variables = under(statement, sort)
            variable, row, weights = joined(variables, Pairs(subject, owner), weight)
            parts.append(Entries(row, variable, weights))
        return merged(*parts), constants


def constrain(statement: Statement, numbered: dict[int, Any]) -> None:
    """The constraints with these numbers: each sum lies within its bounds."""
    problem, numbers = statement.problem, list(numbered)
    terms = problem.kept("terms", lambda: _Terms(problem, [r["terms"] for r in numbered.values()]))
    limits = problem.kept("bounds", lambda: [bounds(row, "terms") for row in numbered.values()])
    entries, constants = terms.sums(statement)
    if not isinstance(statement, Check) and terms.tables.keys() <= {"tile", "number"}:
        # The plain encoding has a block for each of these.
        starts = np.searchsorted(entries.row, np.arange(len(limits) + 1)).tolist()
        for row, (ends, constant) in enumerate(zip(limits, constants.tolist(), strict=True)):
            own = slice(starts[row], starts[row + 1])
            statement.limit(Sum(entries.variable[own], entries.weight[own], constant), ends)
        return
    low, high = np.array(list(map(less_constant, limits, constants.tolist())), np.int64).T

    def failure(row: int, total: int) -> str:
        return f"constraint {numbers[row]} comes to {total + constants[row]}, not {limits[row]}"

    statement.add(len(limits), entries, low=low, high=high, failure=failure)


def objective(statement: Statement, written: Any) -> Sum:
    problem = statement.problem
    entries, constants = problem.kept("objective", lambda: _Terms(problem, [written])).sums(
        statement
    )
    return Sum(entries.variable, entries.weight, int(constants[0]))
