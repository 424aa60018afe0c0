"""All the rows of a claim in one table, for the certificates that argue about rows alone."""

from __future__ import annotations

import zlib
from base64 import b64decode
from typing import Any

import numpy as np

from ..errors import CheckFailed
from ..problem import Problem
from ..rules import placements, state_objective, state_rules
from ..saved import Bounds, Ints
from ..statement import Entries, Statement, each_row, sum_of
from ..tiles import Tiles

Numbers = list[int] | str  # see `read_numbers`

_MOST_BYTES = 2**31 - 8  # which a 32-bit Python can still ask for


def _rule_out(statement: Statement, tiles: Tiles, numbers: Ints | None) -> None:
    """Another solution lacks one of these tiles, empty cells or chosen numbers.

    With other values of the free Booleans it is the same solution, but might be worth more. So a
    helper lets it back in at a cost of 1, and the proof still shows that nothing is better.
    """
    made = [statement.tiles.find(tiles.keys)]
    if statement.empty is not None:
        made.append(np.delete(statement.empty, tiles.cells[tiles.cells >= 0]))
    if statement.number is not None and numbers is not None and (dominoes := statement.problem.set):
        made.append(statement.number[numbers >= 0, numbers[numbers >= 0] - dominoes.first])
    variables = np.concatenate(made)
    parts, goal, total = [each_row(variables[None])], statement.problem.goal, statement.objective
    free = statement.boolean
    if goal and total and free is not None and np.isin(free, total.variables).any():
        let_in, cost = statement.new("let-in", 1), -1 if goal.maximize else 1
        parts.append(Entries(0, let_in, -1))
        statement.objective = sum_of(
            np.append(total.variables, let_in), np.append(total.weights, cost), total.constant
        )
    statement.add(1, *parts, high=np.count_nonzero(variables >= 0) - 1)


def statement_of(problem: Problem, best: int | None) -> Statement:
    """Rows that every solution obeys, or every one better than `best`. That row comes last."""
    statement = Statement(problem, placements(problem))
    state_rules(statement)
    state_objective(statement)
    for value in sorted({value for _, value in problem.assumed}):  # a row for each, if any
        alike = sorted({variable for variable, given in problem.assumed if given == value})
        statement.limit(sum_of(alike), Bounds(value * len(alike), value * len(alike)))
    for solution in problem.ruled_out:
        _rule_out(statement, *solution)
    if best is not None and problem.goal and statement.objective:
        from ..numbers import row_bounds

        better = Bounds(best + 1, None) if problem.goal.maximize else Bounds(None, best - 1)
        statement.limit(statement.objective, row_bounds(problem, problem.goal.quantity, better))
    return statement


class Linear:
    """Entry i gives `variable[i]` the weight `weight[i]` in `row[i]`.

    A row with no positive weight is negated. Each sum lies between `least` and `most` whatever the
    variables are, so `low` and `high` are tightened to those.
    """

    def __init__(self, statement: Statement) -> None:
        lengths = np.concatenate([np.diff(block.starts) for block in statement.blocks])
        _, variable, weight, low, high = map(np.concatenate, zip(*statement.blocks, strict=True))
        self.variables, self.rows, real = statement.size, len(lengths), weight != 0
        self.row, self.variable = np.arange(self.rows).repeat(lengths)[real], variable[real]
        self.starts = np.searchsorted(self.row, np.arange(self.rows + 1))
        kept = np.bincount(self.row[weight[real] > 0], minlength=self.rows) > 0
        self.weight = weight[real] * np.where(kept, 1, -1)[self.row]
        self.least, self.most = np.zeros((2, self.rows), np.int64)
        np.add.at(self.least, self.row, self.weight.clip(max=0))
        np.add.at(self.most, self.row, self.weight.clip(min=0))
        self.low = np.maximum(np.where(kept, low, -high), self.least)
        self.high = np.minimum(np.where(kept, high, -low), self.most)

    def by_variable(self, rows: Any) -> tuple[list[int], Ints]:
        """`entries[starts[v]:starts[v + 1]]` are variable v's entries in the flagged rows."""
        entries = np.flatnonzero(rows[self.row])
        entries = entries[np.argsort(self.variable[entries], kind="stable")]
        starts = np.searchsorted(self.variable[entries], np.arange(self.variables + 1))
        return starts.tolist(), entries


def read_numbers(value: Numbers) -> Ints:
    """A list of 64-bit integers, or else base 64 of zlib of their bytes: all the lowest first."""
    try:
        if isinstance(value, str):
            data = zlib.decompressobj().decompress(b64decode(value, validate=True), _MOST_BYTES)
            return np.frombuffer(data, np.uint8).reshape(8, -1).T.copy().view("<i8").ravel()
        return np.array(value, np.int64)
    except (ValueError, OverflowError, zlib.error):
        raise CheckFailed("a list of numbers is damaged") from None


def wanted(best: int | None) -> str:
    return "solution" if best is None else "better solution"
