"""A theorem as a few cases: a rule that is read off the large boards, and then its exceptions.

Each case is tested on every board of its sizes, and the sizes on which it fails are left out of
it. Those get cases of their own in the same way.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import gcd, lcm
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.kernel.families.boards import Boards
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.facts import Fact, with_axis
from pavage.questions.classify.motions import kept_motions
from pavage.questions.classify.words.places.criteria import ALWAYS, NEVER, Criterion, criterion_for
from pavage.questions.classify.words.places.family_index import ABSENT
from pavage.questions.classify.words.places.place_table import (
    BoardArrays,
    PlaceTable,
    Profiles,
    Region,
    TooIntricate,
    Truth,
)
from pavage.questions.classify.words.places.spots import (
    at_spots,
    clearances,
    distances,
    find_spots,
    symmetry_of,
)
from pavage.questions.classify.words.places.vocabulary import Scope
from pavage.spec.families import Family

_MOST_CASES = 16  # that are looked into
_MOST_LEFT_OUT = 6  # sizes that a case names, besides the first few values of each letter
_LARGEST_MODULUS = 12
_SHORT_ENOUGH = 70  # the cost of an exact rule that ends the search for a better one


class PlaceRule(NamedTuple):
    """It is exact if its two criteria are one. If `but_open`, that holds of the decided boards."""

    scope: Scope
    necessary: Criterion
    sufficient: Criterion
    sees_distances: bool = False
    but_open: bool = False

    @property
    def is_exact(self) -> bool:
        return self.necessary is self.sufficient


class Case(NamedTuple):
    region: Region
    rule: PlaceRule
    left_out: list[Region]


def _within(inner: Region, outer: Region) -> bool:
    return all(at in (None, own) for own, at in zip(inner, outer, strict=True))


def _meets(one: Region, other: Region) -> bool:
    return all(None in pair or pair[0] == pair[1] for pair in zip(one, other, strict=True))


def _may_be_solved(table: PlaceTable) -> Bools:
    found: Bools = (table.codes == SOLVED) | (table.codes == UNKNOWN)
    return found


def _may_fail(table: PlaceTable) -> Bools:
    found: Bools = (table.codes == IMPOSSIBLE) | (table.codes == UNKNOWN)
    return found


class Analysis:
    """`cases` has the main one first. `is_whole` says that they settle every decided board."""

    def __init__(self, truth: Truth) -> None:
        self.truth, self.family = truth, truth.family
        self.motions = kept_motions(Boards(dict(self.family)))
        self.everywhere: Region = (None,) * len(self.family.letters)
        self.regions: list[Region] = []  # that were looked into
        self.cases: list[Case] = []
        self.is_whole, self.is_turned = True, False
        waiting = deque[Region]([self.everywhere])
        while waiting:
            region = waiting.popleft()
            if covered := list(filter(self._is_covered, self.images(region))):
                self.is_turned |= region not in covered
                continue
            case = self._case(region) if len(self.regions) < _MOST_CASES else None
            self.is_whole &= bool(case and case.rule.is_exact)
            if case:
                self.cases.append(case)
                waiting += case.left_out

    def _case(self, region: Region) -> Case | None:
        self.regions.append(region)
        with suppress(TooIntricate):
            rule = self._rule(region)
            return rule and Case(region, rule, self._left_out(rule))
        return None

    def images(self, region: Region) -> list[Region]:
        """When sides that are alike but for their letters are exchanged."""
        sides, letters = self.family.sides, self.family.letters
        found = [region]
        for motion in () if self.family.is_tied else self.motions:
            pairs = [(sides[axis], sides[source]) for axis, source in enumerate(motion.axes)]
            if all(
                a._replace(letter=b.letter) == b and bool(a.letter) == bool(b.letter)
                for a, b in pairs
            ):
                found.append(tuple(region[letters.index(b.letter)] for _, b in pairs if b.letter))
        return found

    def _is_covered(self, region: Region) -> bool:
        return region in self.regions or any(
            _within(region, case.region) and not any(_meets(region, out) for out in case.left_out)
            for case in self.cases
        )

    def scopes(self, region: Region) -> Iterator[Scope]:
        """Those that see least come first."""
        period, axes = self.truth.period, range(len(self.family.sides))
        plain = Scope(self.family, region, (1,) * len(axes))
        unit = gcd(*(piece.area for piece in self.family.pieces))
        common = lcm(period, 2, unit) if len(plain.free_axes) < len(axes) else period
        for modulus in (at for at in range(1, _LARGEST_MODULUS + 1) if common % at == 0):
            moduli = tuple(modulus if plain.side(axis) else gcd(modulus, period) for axis in axes)
            scope = plain._replace(moduli=moduli)
            yield scope._replace(sees_holes=False)
            yield from [scope] * (modulus > 1)
            yield from [scope._replace(sees_order=True)] * (self.family.anywhere > 1)

    def _table(self, scope: Scope, sees_distances: bool = False, large: bool = True) -> PlaceTable:
        def features(axis: int, profiles: Profiles) -> list[Ints]:
            near = distances(profiles, self.truth.depth) if sees_distances else []
            return scope.features(axis, profiles) + near

        return PlaceTable(self.truth, self.truth.values_in(scope.region, large), features)

    def _bounds(self, region: Region) -> Iterator[PlaceRule]:
        """By residues alone. Each is exact, or rules out other large boards than those before."""
        known, yielded = list[tuple[Scope, Criterion]](), list[Criterion]()

        def criterion(scope: Scope, boards: BoardArrays, wanted: Bools) -> Criterion | None:
            usable = (each for its, each in known if scope.sees_all_of(its))
            if old := next((each for each in usable if (each.test(boards) == wanted).all()), None):
                return old
            new = criterion_for(scope, boards, wanted)
            known.extend([(scope, new)] if new else [])
            return new

        for scope in self.scopes(region):
            with suppress(TooIntricate):
                table = self._table(scope)
                boards, possible = table.merged(scope.features, _may_be_solved(table))
                certain = ~table.merged(scope.features, _may_fail(table))[1]
                if (necessary := criterion(scope, boards, possible)) is None:
                    continue
                if (possible == certain).all():
                    yield PlaceRule(scope, necessary, necessary)
                elif necessary not in yielded:
                    yielded.append(necessary)
                    yield PlaceRule(scope, necessary, criterion(scope, boards, certain) or NEVER)

    def _made_exact(self, rule: PlaceRule) -> Iterator[PlaceRule]:
        """On the decided boards: as it is, or by naming the few places that fail, or that work."""
        table, symmetry = self._table(rule.scope, True), symmetry_of(rule.scope, self.motions)
        meets, is_solved = rule.necessary.test(table.boards), table.codes == SOLVED
        possible, fails = meets & _may_be_solved(table), meets & (table.codes == IMPOSSIBLE)
        but_open = bool((table.codes == UNKNOWN).any())
        is_all_said = not (is_solved & ~rule.sufficient.test(table.boards)).any()
        if but_open and is_all_said and rule.sufficient.cost <= _SHORT_ENOUGH:
            return
        if not fails.any():
            yield PlaceRule(rule.scope, rule.necessary, rule.necessary, but_open=but_open)
        for barred, wanted, avoided in ((True, fails, possible), (False, possible, fails)):
            if spots := find_spots(table, wanted, avoided, symmetry, self.truth.depth):
                exact = rule.necessary.also(at_spots(rule.scope, spots, symmetry, barred))
                yield PlaceRule(rule.scope, exact, exact, True, but_open)

    def _with_clearance(self, rule: PlaceRule) -> PlaceRule:
        """Its criterion may be enough if the holes keep their distance."""
        table = self._table(rule.scope, True)
        meets = rule.necessary.test(table.boards) & (table.codes != ABSENT)
        for clear in clearances(rule.scope, self.truth.depth) if rule.scope.free_axes else ():
            codes = table.codes[meets & clear.test(table.boards)]
            if len(codes) and (codes == SOLVED).all():
                return rule._replace(sufficient=rule.necessary.also(clear), sees_distances=True)
        return rule

    def _rule(self, region: Region) -> PlaceRule | None:
        exact, loose = list[PlaceRule](), list[PlaceRule]()
        for rule in self._bounds(region):
            (exact if rule.is_exact else loose).append(rule)
            if rule.is_exact and rule.necessary.cost <= _SHORT_ENOUGH:
                return rule
        for rule in loose:
            with suppress(TooIntricate):
                exact += self._made_exact(rule)
        if exact:
            return min(exact, key=lambda rule: rule.necessary.cost)
        loose = [
            rule for rule in loose if rule.scope.free_axes or rule.necessary.cost <= _SHORT_ENOUGH
        ]
        if not loose:
            return None
        rule = next((rule for rule in reversed(loose) if not rule.scope.sees_order), loose[-1])
        if rule.sufficient.cost > _SHORT_ENOUGH:
            rule = rule._replace(sufficient=NEVER)
        with suppress(TooIntricate):
            rule = self._with_clearance(rule)
        return None if rule.necessary is ALWAYS and rule.sufficient is NEVER else rule

    def _left_out(self, rule: PlaceRule) -> list[Region]:
        """Regions that hold every size on which the rule fails, the widest first."""
        table, region = self._table(rule.scope, rule.sees_distances, large=False), rule.scope.region
        wrong = _may_be_solved(table) & ~rule.necessary.test(table.boards)
        failing = table.codes == IMPOSSIBLE if rule.but_open else _may_fail(table)
        wrong |= failing & rule.sufficient.test(table.boards)
        large, fixed = self.truth.values_in(self.everywhere, large=True), []
        for places in np.argwhere(table.sizes_with(wrong)).tolist():
            values = [each[at] for each, at in zip(table.values, places, strict=True)]
            fixed.append(tuple(None if v in ls else v for v, ls in zip(values, large, strict=True)))
        assert region not in fixed, "the rule was read off the large boards"
        return self._fewest(region, sorted(set(fixed), key=_region_rank))

    def _fewest(self, region: Region, regions: list[Region]) -> list[Region]:
        """If they are many, the first few values of each letter are left out whole."""
        bound = 0
        while True:
            first = [
                with_axis(region, letter, value)
                for letter, least in enumerate(self.family.least_values)
                for value in range(least, min(bound, self.truth.values[letter][-self.truth.period]))
                if region[letter] is None
            ]
            others: list[Region] = []
            for each in regions:
                others += [each] * (not any(_within(each, outer) for outer in first + others))
            if len(others) <= _MOST_LEFT_OUT:
                return sorted(first + others, key=_region_rank)
            bound += 1


def _region_rank(region: Region) -> tuple[int, list[tuple[bool, int]]]:
    return -region.count(None), [(at is None, at or 0) for at in region]


@lru_cache(maxsize=2)  # a theorem is often stated and drawn in one run
def _analysis(family: Family, claims: tuple[tuple[Any, ...], ...]) -> Analysis | None:
    with suppress(TooIntricate):
        return Analysis(Truth(family, list(map(Fact._make, claims))))
    return None


def analysis_of(family: Family, facts: Sequence[Fact]) -> Analysis | None:
    """None if the families are too intricate."""
    return _analysis(family, tuple((f.sizes, f.status, None, f.spacing) for f in facts))
