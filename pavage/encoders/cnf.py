"""Model -> CNF. The Model's variable i is the CNF's i + 1; helpers come after them."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pavage.arrays import Bools, Ints, starts_of
from pavage.encoders.at_most import at_most
from pavage.kernel import cnf as plain
from pavage.models.model import Model
from pavage.models.rows import INFINITY, Rows


def _as_clauses(rows: Rows) -> Ints | None:
    """The literal of each entry, if every row says just that one of its literals is true."""
    if rows.weights is None or (rows.high < INFINITY).any() or (abs(rows.weights) != 1).any():
        return None
    negative = np.diff(starts_of((rows.weights < 0).astype(np.int64))[rows.starts])
    if (rows.low != 1 - negative).any():
        return None
    return ((rows.variables + 1) * rows.weights).astype(np.int32)


class Clauses(plain.Cnf):
    """Rows over so many variables, as clauses: the kernel's, with a choice of encodings."""

    def __init__(self, variables: int, encoding: str = "auto") -> None:
        super().__init__(variables)
        self.encoding = encoding

    def __iter__(self) -> Iterator[list[int]]:
        return (clause for chunk in self.chunks() for clause in chunk)

    def add(self, rows: Rows) -> None:
        """Rows that are clauses already, as most cuts are, need no template."""
        literals = _as_clauses(rows) if self.encoding == "auto" else None
        if literals is None:
            super().add(rows)
            return
        lengths = np.diff(rows.starts)
        for length in np.flatnonzero(np.bincount(lengths)).tolist():
            self.tables.append(
                literals[rows.starts[:-1][lengths == length, None] + np.arange(length)]
            )

    def template(self, weights: list[int], bound: int) -> list[list[int]]:
        if self.encoding == "plain":
            return super().template(weights, bound)
        return at_most(tuple(weights), bound, self.encoding)


class Cnf(Clauses):
    """A Model's clauses. `update` takes in rows added to the Model since."""

    def __init__(self, model: Model, encoding: str = "auto") -> None:
        super().__init__(model.size, encoding)
        self.model = model
        self._encoded = 0
        self.update()

    def update(self) -> None:
        for rows in self.model.blocks[self._encoded :]:
            self.add(rows)
        self._encoded = len(self.model.blocks)

    def values(self, literals: list[int] | Ints) -> Bools:
        """A solver's literals as values of the Model's variables. Unmentioned ones are false."""
        found = np.asarray(literals, np.int64)
        values = np.zeros(self.model.size, bool)
        values[found[(found > 0) & (found <= self.model.size)] - 1] = True
        return values
