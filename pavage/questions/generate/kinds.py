"""The kinds of clue by their names, and which of them suit a spec."""

from __future__ import annotations

from typing import Any

from pavage.spec import Spec
from pavage.spec.constraints import Quota

KINDS = ("regions", "cells", "bounds", "given", "numbers")
ENDS = ("exactly", "min", "max")


def is_per_region(entry: object) -> bool:
    return isinstance(entry, Quota) and entry.counted.each == "region"


def speaks_of_regions(spec: Spec) -> bool:
    """Whether some rule holds of every region."""
    return "confined" in spec.rules or any(map(is_per_region, spec.constraints))


def names_a_region(spec: Spec) -> bool:
    return any(isinstance(entry.get("in"), str) for entry in spec.get("constraints", ()))


def listed_ends(entry: dict[str, Any]) -> list[str]:
    """Those keys of a written constraint that have a list, with a bound for each area."""
    return [end for end in ENDS if isinstance(entry.get(end), list)]


def is_blank(entry: dict[str, Any]) -> bool:
    """Whether a written constraint has only lists of nulls, and so says just what to count."""
    ends = [entry[end] for end in ENDS if end in entry]
    return bool(ends) and all(isinstance(end, list) and set(end) == {None} for end in ends)


def _own_kinds(spec: Spec) -> list[str]:
    """Those that the spec has a place for, with the one that makes it what it is first."""
    has_regions = speaks_of_regions(spec) and not names_a_region(spec)
    has = (
        ("cells", spec.clues is not None),
        ("regions", has_regions and any(map(is_per_region, spec.constraints))),
        ("bounds", any(map(listed_ends, spec.get("constraints", ())))),
        ("regions", has_regions),
    )
    return list(dict.fromkeys(kind for kind, is_there in has if is_there))


def usual_kind(spec: Spec) -> str | None:
    return next(iter(_own_kinds(spec)), None)


def advice(spec: Spec, failed: str) -> str:
    """What to try when one kind of clue makes no puzzle."""
    general = ["numbers"] * bool(spec.set) + ["bounds"] * spec.is_square + ["given"]
    others = [kind for kind in _own_kinds(spec) + general if kind != failed]
    return f"try --clues {others[0]}" if others else "add rules, or bounds under `constraints`"
