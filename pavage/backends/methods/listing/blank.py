"""A problem with numbers to be chosen, stripped of its numbers."""

from __future__ import annotations

from pavage.backends.base import Problem, Run
from pavage.spec import Spec
from pavage.spec.terms import Number

# The features that mean the same on a board without its numbers. Goals are checked afterwards.
BLANK_FEATURES = {
    *("holes", "topology", "cover", "given", "forbid", "fault_free", "tatami"),
    *("set", "set.partial", "constraints", "objective"),
}


def constrains_numbers(spec: Spec) -> bool:
    return any(isinstance(term, Number) for row in spec.constraints for term, _ in row.terms)


def blank_problem(spec: Spec, run: Run, most: bool = False) -> Problem:
    """The places for the set's dominoes, without their numbers. Only `most` gives an objective."""
    stock = spec.pieces[0]
    fits_in_stock = stock.low <= spec.area // 2 <= (spec.area if stock.high is None else stock.high)
    counted = {"piece": "domino", "count": {"min": stock.low, "max": stock.high}}
    blank = spec.replace(
        set=None,
        numbers=None,
        goals=None,
        objective=None,
        cover=spec.cover if spec.cover == "all" or most else "any",
        pieces=None if spec.cover == "all" and fits_in_stock else counted,
        constraints=None if constrains_numbers(spec) else spec.get("constraints"),
    )
    return Problem(blank, run)
