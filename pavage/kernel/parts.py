"""Rows that fall into *parts*, which share no variable, so that their counts multiply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .statement import BEYOND

_ROUNDS = 8  # of settling variables. Any number is sound, and a few clear away given tiles


class Row(NamedTuple):
    weights: dict[int, int]  # by variable
    low: int
    high: int

    def can_fail(self) -> bool:
        total, size = sum(self.weights.values()), sum(map(abs, self.weights.values()))
        return 2 * self.low > total - size or 2 * self.high < total + size

    def given(self, values: dict[int, bool]) -> Row:
        """What is left of it once some variables have these values."""
        if values.keys().isdisjoint(self.weights.keys()):
            return self
        taken = sum(weight for variable, weight in self.weights.items() if values.get(variable))
        rest = {x: weight for x, weight in self.weights.items() if x not in values}
        return Row(rest, self.low - taken, BEYOND if self.high == BEYOND else self.high - taken)

    def implied(self) -> dict[int, bool]:
        """Values that some of its variables have whenever it holds."""
        if len(self.weights) == 1 and self.low > 0:
            return dict.fromkeys(self.weights, True)
        if self.high == 0 < min(self.weights.values(), default=0):
            return dict.fromkeys(self.weights, False)
        return {}


def settled(
    rows: list[Row], spend: Callable[[list[Row]], None]
) -> tuple[list[Row], dict[int, bool]]:
    """Values that every solution has, and the rows that can still fail on the other variables.

    No row is dropped for having implied a value, so values that contradict each other break one.
    """
    values: dict[int, bool] = {}
    for _ in range(_ROUNDS):
        if not (implied := dict(pair for row in rows for pair in row.implied().items())):
            break
        spend(rows)
        rows, values = [row.given(implied) for row in rows], values | implied
    return list(filter(Row.can_fail, rows)), values


def parts_of(variables: Iterable[int], rows: list[Row]) -> list[tuple[list[int], list[Row]]]:
    """The variables and the rows of each part, in their order. Rows with no variable make one."""
    group = {variable: [variable] for variable in variables}  # each part has one list
    for row in rows:
        joined = {id(group[variable]): group[variable] for variable in row.weights}.values()
        largest = max(joined, key=len, default=[])
        for other in joined:
            if other is not largest:
                largest += other
                group.update(dict.fromkeys(other, largest))
    parts: dict[int | None, tuple[list[int], list[Row]]] = defaultdict(lambda: ([], []))
    for variable, members in group.items():
        parts[id(members)][0].append(variable)
    for row in rows:
        parts[id(group[next(iter(row.weights))]) if row.weights else None][1].append(row)
    return list(parts.values())
