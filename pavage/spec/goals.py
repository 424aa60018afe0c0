"""Number-frequency goals and objectives."""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import log10
from typing import Any, NamedTuple

from pavage.errors import BadInput, under
from pavage.spec.constraints import Terms, write_terms
from pavage.spec.numbers import Combination, DominoSet
from pavage.spec.values import Bounds, bounds, choice, flag, listed, mapping, shown, word

BOUNDED = ("singles", "non-double-singles", "product", "solutions")
QUANTITIES = (*BOUNDED, "spread", "faults")
INEXACT = ("product", "solutions")  # quantities that linear rows cannot hold exactly
SIDE_CONDITIONS = ("goals.unique", "goals.solutions", "goals.product")  # as `Spec.features`
GROUPS = ("all", "doubles", "non-doubles")
SENSES = ("maximize", "minimize")

_PAIR = re.compile(r"\s*(\d{1,4})\s*[-–:/|]\s*(\d{1,4})\s*")


class Objective(NamedTuple):
    """`quantity` is one of QUANTITIES, or `frequency`, `cover` or `terms`."""

    maximize: bool
    quantity: str
    combinations: tuple[Combination, ...] = ()  # summed by `frequency`
    terms: Terms = ()  # summed by `terms`

    @property
    def sense(self) -> str:
        return SENSES[not self.maximize]

    def better(self, value: int, than: int) -> bool:
        return value > than if self.maximize else value < than

    def written(self) -> dict[str, Any]:
        names = [f"{a}-{b}" for a, b in self.combinations]
        summed = {
            "frequency": names[0] if len(names) == 1 else names,
            "terms": write_terms(self.terms),
        }
        return {self.sense: summed.get(self.quantity, self.quantity)}

    def __str__(self) -> str:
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


def _combination(value: object, dominoes: DominoSet | None) -> Combination | None:
    if not (pair := _PAIR.fullmatch(str(value))):
        return None
    low, high = sorted(map(int, pair.groups()))
    if dominoes and not dominoes.first <= low <= high <= dominoes.double:
        raise BadInput(f"{value} is not in the {dominoes} set")
    return low, high


def _frequency(value: Any, dominoes: DominoSet | None) -> dict[str | Combination, Bounds]:
    if not isinstance(value, Mapping):
        raise BadInput(
            f"expected bounds such as `all: {{min: 3}}` or `6-6: 10`, found {shown(value)}"
        )
    found: dict[str | Combination, Bounds] = {}
    for typed, limits in value.items():
        with under(str(typed)):
            which = _combination(typed, dominoes) or choice(
                typed, {g: g for g in GROUPS}, "combination"
            )
            both = (bounds(limits), found.get(which, Bounds()))  # 0-1 and 1-0 both apply
            low = max((bound.low for bound in both if bound.low is not None), default=None)
            high = min((bound.high for bound in both if bound.high is not None), default=None)
            found[which] = bounds({"min": low, "max": high})
    return found


def _objective(value: Any, maximize: bool, dominoes: DominoSet | None) -> Objective:
    entries = listed(value)
    combinations = [pair for entry in entries if (pair := _combination(entry, dominoes))]
    if entries and len(combinations) == len(entries):
        if len(set(combinations)) < len(combinations):
            raise BadInput("a combination is listed twice; keep one")
        return Objective(maximize, "frequency", tuple(combinations))
    if len(entries) != 1:
        raise BadInput("expected one quantity, or a list of combinations such as [0-1, 6-6]")
    return Objective(maximize, choice(entries[0], {name: name for name in QUANTITIES}, "quantity"))


def read_goals(value: Any, dominoes: DominoSet | None) -> Goals:
    if value is None:
        return Goals()
    if isinstance(value, Mapping) and not set(SENSES) & set(map(word, value)):
        spelt = {"maximise": "maximize", "minimise": "minimize"}
        value = {spelt.get(word(key), key): item for key, item in value.items()}
    keys = mapping(value, ("frequency", *BOUNDED, "unique", *SENSES))
    if set(SENSES) <= set(keys):
        raise BadInput("there can be one objective; keep `maximize` or `minimize`", ("minimize",))
    goals = Goals()
    for key in sorted(keys):
        with under(key):
            if key == "frequency":
                goals = goals._replace(frequency=tuple(_frequency(keys[key], dominoes).items()))
            elif key == "unique":
                goals = goals._replace(unique=flag(keys[key]))
            elif key in SENSES:
                goals = goals._replace(objective=_objective(keys[key], key == "maximize", dominoes))
            else:
                goals = goals._replace(limits=(*goals.limits, (key, bounds(keys[key]))))
            if dominoes is None and goals.keys() - {"faults"}:
                raise BadInput("this goal is about numbers; add a `set`, such as `set: double-6`")
            digits = dominoes.kinds * log10(4 * dominoes.copies) if dominoes else 0
            if "product" in goals.keys() and digits > 4000:  # noqa: SIM118
                raise BadInput("this product may have over 4,000 digits; use double-113 or less")
    return goals
