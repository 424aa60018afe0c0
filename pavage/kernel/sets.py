"""Sets of numbered dominoes, and tables of numbers, as a saved spec has them."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

import numpy as np

from .saved import Bools, Ints, bounds, expect, keyed, listed, table_of, whole

UNKNOWN, HOLE = -1, -2  # in arrays of numbers
UNLIMITED = 10**9  # a true bound on the uses of a domino, since no board has room for so many
_DOMINO = "[0-9]{1,4}-[0-9]{1,4}"


class DominoSet(NamedTuple):
    """The dominoes from `first`-`first` to `last`-`last`, each used `low` to `high` times."""

    first: int
    last: int
    low: Any  # one number for all, or one for each kind
    high: Any

    @property
    def copies(self) -> int:
        """Of a full set. A partial set has 0."""
        return self.low if type(self.low) is int and self.low == self.high else 0

    @property
    def values(self) -> int:
        return self.last - self.first + 1

    @property
    def kinds(self) -> int:
        return self.values * (self.values + 1) // 2

    def names(self) -> list[str]:
        """Of the kinds, in order."""
        end = self.last + 1
        return [f"{a}-{b}" for a in range(self.first, end) for b in range(a, end)]

    def doubles(self) -> Bools:
        return np.asarray(np.equal(*np.triu_indices(self.values)))

    def kind(self, a: Ints, b: Ints) -> Ints:
        low, high = np.minimum(a, b) - self.first, np.maximum(a, b) - self.first
        return np.asarray(low * self.values - (low * (low + 1) >> 1) + high)

    def named_kinds(self, names: list[Any]) -> list[int]:
        kinds = {name: kind for kind, name in enumerate(self.names())}
        expect(all(isinstance(name, str) and name in kinds for name in names), "dominoes like 0-1")
        return [kinds[name] for name in names]


def read_set(value: Any, given: Ints) -> DominoSet:
    if isinstance(value, list):  # its range takes in the board's other numbers
        expect(
            value and all(re.fullmatch(_DOMINO, str(name)) for name in value), "dominoes like 0-1"
        )
        ends = np.array([name.split("-") for name in value], int)
        seen = np.append(ends, given).tolist()
        span = DominoSet(whole(min(seen), 0), whole(max(seen), 0, 2_000), 0, 0)
        uses = np.bincount(span.kind(*ends.T), minlength=span.kinds)
        return span._replace(low=uses, high=uses)
    if isinstance(value, str) and re.fullmatch("double-[0-9]{1,4}", value):
        value = {"double": int(value.removeprefix("double-")), "from": 0, "copies": 1}
    stock = "each" if isinstance(value, dict) and "each" in value else "copies"
    last = whole(keyed(value, ("double", "from", stock))["double"], 0, 2_000)
    low, high = bounds(value[stock]) if stock == "each" else (whole(value[stock], 1),) * 2
    high = UNLIMITED if high is None else whole(high, 1, 10**6)
    return DominoSet(whole(value["from"], 0, last), last, whole(low, 0, min(high, 10**6)), high)


def number_table(rows: Any, size: tuple[int, ...], null: int) -> Ints:
    """Rows of numbers, `?` and null, as one number for each cell."""
    rows = [
        [null if n is None else UNKNOWN if n == "?" else whole(n, 0) for n in listed(row)]
        for row in listed(rows)
    ]
    numbers = table_of(rows, 2)
    expect(numbers.shape == size, "a number for each cell")
    return numbers.ravel()
