"""`constraints`: bounds on counts of cells and tiles, and on users' own sums of terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, under
from pavage.geometry.areas import Areas
from pavage.geometry.lines import SLABS
from pavage.models.clues import (
    MOST_STATED,
    Bounded,
    is_uniform,
    named_regions,
    sum_words,
    too_long,
    uniform_words,
)
from pavage.models.counts import COUNT_PARTS, areas_of, counts_of, number_of_areas, read_count
from pavage.models.overlays import Overlay, Remark
from pavage.models.rows import INFINITY, Sum
from pavage.models.rule import Rule
from pavage.models.terms import sums_of
from pavage.spec.constraints import PIPS, RELATIONS, Constraint, Count, Limit, Quota
from pavage.spec.schema import INTEGER, NULL, POINT, TEXT, any_of, keys_of, list_of, one_of
from pavage.spec.terms import TERMS, TermReader
from pavage.spec.values import bounds, choice, integer, is_list, listed, mapping, maybe_integer

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.model import Model
    from pavage.spec import Spec

T = TypeVar("T")

_ENDS = ("exactly", "min", "max")
_NO_BOUND = ("-", ".", "_", "?", "null")  # as collections of puzzles write it
_LIMIT = any_of(INTEGER, TEXT, list_of(any_of(INTEGER, NULL, one_of(*_NO_BOUND))))
_ALIKE = any_of(TEXT, list_of(one_of(*RELATIONS, None, *_NO_BOUND)))
_QUOTA = {**COUNT_PARTS, "each": any_of(TEXT, POINT), **dict.fromkeys(_ENDS, _LIMIT), "all": _ALIKE}
_STATED_IN_WORDS = 2  # more constraints than this are only counted
_LARGEST_BOUND = 10**9  # far more than any board has cells


def _add_sums(model: Model, entries: list[Constraint], key: str) -> None:
    sums = sums_of(model, [entry.terms for entry in entries], key)
    low, high = (
        np.array([none if end is None else min(max(end, -INFINITY), INFINITY) for end in ends])
        for ends, none in zip(
            zip(*(e.bounds for e in entries), strict=True), (-INFINITY, INFINITY), strict=True
        )
    )
    if not model.plain or model.spec.features & {f"{key}.covered", "booleans"}:
        model.add(sums.between("constraint", low, high))
        return
    starts = sums.starts.tolist()  # the plain encoding has a block for each
    for row, entry in enumerate(entries):
        own = slice(starts[row], starts[row + 1])
        total = Sum(sums.variable[own], sums.weight[own], int(sums.constant[row]))
        model.add(total.between("constraint", *entry.bounds))


class Constraints(Rule[tuple[Constraint | Quota, ...]]):
    key = "constraints"
    meaning = "Bounds on counts of cells or tiles, or on sums of terms."
    schema = list_of(
        any_of(
            keys_of({"terms": TERMS, **dict.fromkeys(_ENDS, INTEGER)}),
            keys_of(_QUOTA),
        )
    )
    rank = 80
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> tuple[Constraint | Quota, ...]:
        found: list[Constraint | Quota] = []
        reader = TermReader(spec)
        for index, entry in enumerate(listed(typed)):
            if isinstance(entry, Constraint):  # from `pavage.model`, which has checked it
                found.append(entry)
                continue
            with under(index):
                found.append(_read_entry(entry, spec, reader))
        return tuple(found)

    def written(self, spec: Spec) -> Any:
        return [constraint.written() for constraint in self.value]

    def features(self, spec: Spec) -> Iterable[str]:
        units = {entry.counted.unit for entry in self.value if isinstance(entry, Quota)}
        units |= {"covered" for entry in self.value if not entry.terms.only_names}
        units |= {"all" for entry in self.value if isinstance(entry, Quota) and entry.alike}
        return (self.key, *(f"{self.key}.{unit}" for unit in units))

    def words(self, spec: Spec) -> list[str]:
        if self.words_say_all(spec):
            return [uniform_words(entry) for entry in self.value if isinstance(entry, Quota)]
        return [f"{len(self.value):,} constraint{'s' * (len(self.value) > 1)}"]

    def words_say_all(self, spec: Spec) -> bool:
        return len(self.value) <= _STATED_IN_WORDS and all(map(_is_brief, self.value))

    def rows(self, model: Model) -> None:
        if sums := [entry for entry in self.value if isinstance(entry, Constraint)]:
            _add_sums(model, sums, self.key)
        for entry in self.value:
            if isinstance(entry, Quota):
                areas = areas_of(entry.counted, model.spec)
                counts = counts_of(model, entry.counted, areas)
                model.add(counts.between("constraint", *_bounds_by_area(entry, areas)))
                if entry.alike:
                    from pavage.models.alike import compare_numbers  # few specs need it

                    compare_numbers(model, entry, areas)

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        entries, found = self.value, list[Overlay]()
        if sum(len(entry.terms) for entry in entries) > MOST_STATED:
            entries = tuple(entry for entry in entries if isinstance(entry, Quota))
            found.append(too_long("bounds on sums of terms"))
        return found + [overlay for entry in entries for overlay in _overlays(entry, board.spec)]


def _read_entry(entry: Any, spec: Spec, reader: TermReader) -> Constraint | Quota:
    keys = mapping(entry, (*_QUOTA, "terms"))
    ends = {key: end for key in _ENDS if (end := keys.pop(key, None)) is not None}
    if "exactly" in ends and len(ends) > 1:
        raise BadInput("give `exactly`, or `min` and `max`, but not both", ("exactly",))
    if keys.keys() <= {"terms"}:
        with under("terms"):
            terms = reader.read(keys.get("terms"))
        return Constraint(terms, bounds(ends.get("exactly", ends), least=None))
    if "terms" in keys:
        raise BadInput("`terms` go only with `exactly`, `min` and `max`", ("terms",))
    counted, limits = read_count(keys, spec), {}
    with under("all"):
        alike = None if keys.get("all") is None else _read_alike(keys["all"], counted, spec)
    if not ends and not alike:
        raise BadInput("say how many: give `exactly`, `min` or `max`")
    for key, end in ends.items():
        with under(key):
            limits[key] = _for_each_area(end, _read_bound, counted, spec)
    least, most = (limits.get("exactly", limits.get(key)) for key in ("min", "max"))
    quota = Quota(counted, least, most, alike)
    low, high = np.broadcast_arrays(_array(quota.low, 0), _array(quota.high, INFINITY))
    for at in np.flatnonzero(low > high):
        raise BadInput(f"min {low[at]} is above max {high[at]}; swap them")
    return quota


def _read_bound(typed: Any) -> int:
    return integer(typed, 0, _LARGEST_BOUND)


def _read_alike(typed: Any, counted: Count, spec: Spec) -> str | tuple[str | None, ...]:
    if (counted.unit, counted.which) != ("cells", PIPS) or not spec.set:
        raise BadInput("`all` compares the numbers of a `set`, and so goes with `cells: pips`")
    relations = {name: name for name in RELATIONS} | {"=": "equal", "≠": "different"}
    return _for_each_area(typed, lambda one: choice(one, relations, "relation"), counted, spec)


def _for_each_area(
    typed: Any, read: Callable[[Any], T], counted: Count, spec: Spec
) -> T | tuple[T | None, ...]:
    """One value for all the areas, or a list, which may be pasted as words: `2 5 - 4`."""
    if isinstance(typed, str) and maybe_integer(typed) is None:
        words = typed.replace(",", " ").split()
        typed = words if len(words) > 1 or typed in _NO_BOUND else typed
    if not is_list(typed):
        return read(typed)
    if counted.each is None:
        raise BadInput("a list has a bound for each area, so add `each`, as in `each: row`")
    if len(typed) != (needed := number_of_areas(counted.each, spec)):
        kind = counted.each if isinstance(counted.each, str) else "window"
        raise BadInput(
            f"the list has {len(typed):,} bounds, but the {kind}s number {needed:,}; "
            "give one for each, and null for none"
        )
    found = []
    for index, end in enumerate(typed):
        with under(index):
            found.append(None if end is None or str(end) in _NO_BOUND else read(end))
    return tuple(found)


def _array(limit: Limit, none: int) -> Ints:
    ends = limit if isinstance(limit, tuple) else (limit,)
    return np.array([none if end is None else end for end in ends], np.int64)


def _bounds_by_area(quota: Quota, areas: Areas) -> tuple[Ints, Ints]:
    """One number for all the areas of an `each` passes over those that have no cell."""
    low = _array(quota.low, 0)
    if quota.counted.each is not None and isinstance(quota.low, int):
        low = np.where(areas.sizes > 0, low, 0)
    return low, _array(quota.high, INFINITY)


def _is_brief(entry: Constraint | Quota) -> bool:
    return isinstance(entry, Quota) and is_uniform(entry) and entry.counted.within is None


def _overlays(entry: Constraint | Quota, spec: Spec) -> Iterable[Overlay]:
    if isinstance(entry, Constraint):
        return [Remark(f"The sum of {sum_words(entry.terms)} must be {entry.bounds}.")]
    counted = entry.counted
    is_drawn = counted.each in SLABS if counted.within is None else counted.each is None
    if is_uniform(entry) and not is_drawn:  # one sentence serves all the areas
        words = f"{'The' if entry.alike else 'Number of'} {uniform_words(entry)}."
        return [Remark(words, counted.within is not None, named_regions(counted))]
    areas = areas_of(counted, spec)
    return Bounded(entry, spec, areas, *_bounds_by_area(entry, areas)).overlays()
