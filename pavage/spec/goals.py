"""Number-frequency goals and objectives."""

from __future__ import annotations

from typing import Any, NamedTuple

from pavage.arrays import Ints
from pavage.spec.constraints import Count
from pavage.spec.numbers import Combination, DominoSet, write_numbers
from pavage.spec.terms import Terms
from pavage.spec.values import Bounds

BOUNDED = ("singles", "non-double-singles", "product", "solutions")
QUANTITIES = (*BOUNDED, "spread", "faults")
# The features of a spec with a set that say nothing about its numbers.
BLIND_TO_NUMBERS = {"set", "holes", "topology", "cover", "given", "forbid", "fault_free", "tatami"}
INEXACT = ("product", "solutions")  # quantities that linear rows cannot hold exactly
SIDE_CONDITIONS = ("goals.unique", "goals.solutions", "goals.product")  # as `Spec.features`
GROUPS = ("all", "doubles", "non-doubles")
SENSES = ("maximize", "minimize")


class Objective(NamedTuple):
    """`quantity` is one of QUANTITIES, or `frequency`, `cover`, `terms`, `count` or `distance`."""

    maximize: bool
    quantity: str
    combinations: tuple[Combination, ...] = ()  # summed by `frequency`
    terms: Terms = Terms()  # summed by `terms`
    key: str = "goals"  # the one that sets it
    counted: Count | None = None  # by `count`
    target: Ints | None = None  # for `distance`: in the board's shape, and negative for no number

    @property
    def sense(self) -> str:
        return SENSES[not self.maximize]

    def better(self, value: int, than: int) -> bool:
        return value > than if self.maximize else value < than

    def written(self) -> dict[str, Any]:
        names = [f"{a}-{b}" for a, b in self.combinations]
        summed = {
            "frequency": names[0] if len(names) == 1 else names,
            "terms": self.terms.written(),
            "count": self.counted and self.counted.written(),
            "distance": self.target is not None and {"distance": write_numbers(self.target)},
        }
        return {self.sense: summed.get(self.quantity, self.quantity)}

    def __str__(self) -> str:
        if self.counted:
            return str(self.counted)
        summed = " + ".join(f"{a}-{b}" for a, b in self.combinations)
        names = {"frequency": f"frequency of {summed}", "cover": "cells covered", "terms": "sum"}
        return names.get(self.quantity, self.quantity)


class Goals(NamedTuple):
    frequency: tuple[tuple[str | Combination, Bounds], ...] = ()
    limits: tuple[tuple[str, Bounds], ...] = ()  # on the quantities in BOUNDED
    unique: bool = False
    objective: Objective | None = None

    def frequency_bounds(self, dominoes: DominoSet) -> list[Bounds]:
        """For each of the set's combinations, every bound that applies, taken together."""
        found = []
        for a, b in dominoes.combinations():
            groups = ((a, b), "all", "doubles" if a == b else "non-doubles")
            apply = [bound for which, bound in self.frequency if which in groups]
            lows = [bound.low for bound in apply if bound.low is not None]
            highs = [bound.high for bound in apply if bound.high is not None]
            found.append(Bounds(max(lows, default=None), min(highs, default=None)))
        return found

    def keys(self) -> set[str]:
        """The quantities that are bounded or optimised, and `unique`."""
        flags = {"frequency": self.frequency, "unique": self.unique}
        found = {name for name, used in (*flags.items(), *self.limits) if used}
        return found | {self.objective.quantity} if self.objective else found

    @property
    def count_pairs(self) -> bool:
        """Whether any is about the numbers that lie side by side."""
        return bool(self.keys() - {"faults", "unique", "solutions"})

    def written(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if self.frequency:
            found["frequency"] = {
                which if isinstance(which, str) else "{}-{}".format(*which): bound.written()
                for which, bound in self.frequency
            }
        found |= {name: bound.written() for name, bound in self.limits}
        if self.unique:
            found["unique"] = True
        return found | (self.objective.written() if self.objective else {})
