"""Finite tables that stand for all the boards of a theorem, so that a sentence can be tested.

Past the last length that the families name, a gap that is shortened by their period stays in the
same families. It also meets the same conditions, since those look only at residues and at
distances up to `depth`. A *large* side has such a gap wherever the holes are. So the small values
of each letter, and one period of large ones, stand for all.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import lcm, prod
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.questions.classify.chart import UNKNOWN
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.words.places.family_index import ABSENT, FamilyIndex
from pavage.spec.families import Family

_MOST_PROFILES = 150_000  # along one axis
_MOST_ENTRIES = 6_000_000  # of a table
_DEPTHS = {1: 5, 2: 4}  # by the number of holes

Region = tuple[int | None, ...]  # some sizes: for each letter a value, or None for every value


class TooIntricate(Exception):
    """The table would be too large to make."""


class Profiles(NamedTuple):
    """Along one axis. With two holes, the first is never the later along the last axis."""

    values: Ints  # of the side's letter, or 0
    sides: Ints
    holes: Ints  # by hole

    def taken(self, chosen: Any) -> Profiles:
        return Profiles(self.values[chosen], self.sides[chosen], self.holes[:, chosen])


BoardArrays = Sequence[Profiles]  # for each axis, in arrays that broadcast together
Features = Callable[[int, Profiles], list[Ints]]  # all that some conditions see along an axis


def kinds_of(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """The first entry of each kind that these columns of small numbers tell apart; each's kind."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key = key * (int(column.max(initial=0)) + 1) + column
    return np.unique(key, return_index=True, return_inverse=True)[1:]


def _check_size(sides: Sequence[int]) -> None:
    if prod(sides) > _MOST_ENTRIES:
        raise TooIntricate


class Truth:
    """Every profile that is needed, in classes, and the code of each product of classes."""

    def __init__(self, family: Family, facts: Sequence[Fact]) -> None:
        self.family, self.index = family, FamilyIndex(facts)
        self.depth = _DEPTHS[family.anywhere]
        named = [each for axis in family.free_axes for each in self.index.lengths(axis)]
        self.period = lcm(*(each.step or 1 for each in named))
        self.values = [
            range(least, self._first_large(letter, least) + self.period)
            for letter, least in zip(family.letters, family.least_values, strict=True)
        ]
        self.profiles = [self._profiles(axis) for axis in range(len(family.sides))]
        self.codes, self.classes = self._classified()

    def _first_large(self, letter: str, least: int) -> int:
        holes, first = self.family.anywhere, least
        for axis, side in enumerate(self.family.sides):
            if side.letter == letter:
                lengths = self.index.lengths(axis)
                settled = max(self.depth, *(each.first + 1 for each in lengths), 0)
                roomy = (holes + 1) * settled + holes * self.period
                first = max(first, -((side.offset - roomy) // side.times))
        return first

    def letter_of(self, axis: int) -> int | None:
        letter = self.family.sides[axis].letter
        return self.family.letters.index(letter) if letter else None

    def _profiles(self, axis: int) -> Profiles:
        side, holes, letter = self.family.sides[axis], self.family.anywhere, self.letter_of(axis)
        values = range(1) if letter is None else self.values[letter]
        if len(values) * side.at(values[-1]) ** holes > _MOST_PROFILES * (holes + 1):
            raise TooIntricate
        rows = [
            (value, side.at(value), *at)
            for value in values
            for at in product(range(1, side.at(value) + 1), repeat=holes)
            if axis < len(self.family.sides) - 1 or at[0] <= at[-1]
        ]
        table = np.array(rows).T
        return Profiles(table[0], table[1], table[2:])

    def _classified(self) -> tuple[Ints, list[Ints]]:
        bits, classes, accepted = len(self.index.codes), [], []
        for axis, (_, sides, holes) in enumerate(self.profiles):
            seen: dict[int, int] = {}
            each = zip(sides.tolist(), map(tuple, holes.T.tolist()), strict=True)
            sets = (self.index.accepting(axis, *profile) for profile in each)
            classes.append(np.array([seen.setdefault(found, len(seen)) for found in sets]))
            packed = b"".join(found.to_bytes(bits // 8 + 1, "little") for found in seen)
            table = np.frombuffer(packed, np.uint8).reshape(len(seen), -1)
            accepted.append(np.unpackbits(table, 1, bitorder="little").view(bool).T)
        _check_size(shape := [table.shape[1] for table in accepted])
        codes = np.full(shape, UNKNOWN, np.int8)
        for bit, code in enumerate(self.index.codes):
            codes[np.ix_(*(table[bit] for table in accepted))] = code
        for axis in range(codes.ndim):  # classes with the same verdicts become one
            slices: dict[bytes, int] = {}
            each_slice = (part.tobytes() for part in np.moveaxis(codes, axis, 0))
            merged = np.array([slices.setdefault(part, len(slices)) for part in each_slice])
            codes, classes[axis] = codes.take(kinds_of([merged])[0], axis), merged[classes[axis]]
        return codes, classes

    def values_in(self, region: Region, large: bool = False) -> list[range]:
        """Of each letter."""
        every = (values[-self.period :] if large else values for values in self.values)
        pairs = zip(region, every, strict=True)
        return [values if at is None else range(at, at + 1) for at, values in pairs]


class PlaceTable:
    """One board of each kind that the verdicts and some features tell apart, among some sizes."""

    def __init__(self, truth: Truth, values: Sequence[range], features: Features) -> None:
        self.values = values
        self.profiles: list[Profiles] = []  # one of each kind, for each axis
        self._members: list[Any] = []  # for `einsum`: the kinds that occur at each value
        classes = []
        for axis, every in enumerate(truth.profiles):
            letter = truth.letter_of(axis)
            wanted = range(1) if letter is None else values[letter]
            chosen = np.flatnonzero((every.values >= wanted.start) & (every.values < wanted.stop))
            profiles, own = every.taken(chosen), truth.classes[axis][chosen]
            coincide = profiles.holes[0] == profiles.holes[-1]
            first, kinds = kinds_of([own, coincide, *features(axis, profiles)])
            members = np.zeros((len(wanted), len(first)), np.float32)
            members[profiles.values - wanted.start, kinds] = 1
            if letter is None:
                self._members += [members[0], [axis]]
            else:
                self._members += [members, [len(truth.profiles) + letter, axis]]
            self.profiles.append(profiles.taken(first))
            classes.append(own[first])
        _check_size(list(map(len, classes)))
        self._axes = list(range(len(classes)))
        self.boards = crossed(self.profiles)
        self.codes: Ints = truth.codes[np.ix_(*classes)]
        if truth.family.is_tied:
            self.codes[np.einsum(*self._members, self._axes, optimize=True) == 0] = ABSENT
        if truth.family.anywhere > 1:
            self.codes[np.ix_(*(each.holes[0] == each.holes[1] for each in self.profiles))] = ABSENT

    def sizes_with(self, chosen: Bools) -> Bools:
        """By each letter's place in `values`: whether some chosen board has that size."""
        letters = [len(self._axes) + letter for letter in range(len(self.values))]
        operands: list[Any] = [chosen.astype(np.float32), self._axes, *self._members, letters]
        return np.asarray(np.einsum(*operands, optimize=True) > 0)

    def merged(self, features: Features, chosen: Bools) -> tuple[BoardArrays, Bools]:
        """A list of one board of each kind by these fewer features, and whether any is chosen."""
        found, kept = np.stack([self.codes != ABSENT, chosen], -1), []
        for axis, profiles in enumerate(self.profiles):
            first, kinds = kinds_of([np.zeros_like(profiles.sides), *features(axis, profiles)])
            order = np.argsort(kinds, kind="stable")
            starts = np.searchsorted(kinds[order], np.arange(len(first)))
            found = np.logical_or.reduceat(found.take(order, axis), starts, axis)
            kept.append(profiles.taken(first))
        where = np.nonzero(found[..., 0])
        return list(map(Profiles.taken, kept, where)), found[..., 1][where]


def crossed(profiles: Sequence[Profiles]) -> BoardArrays:
    """Every product of them, in a table."""
    places = np.ix_(*(np.arange(len(each.sides)) for each in profiles))
    return list(map(Profiles.taken, profiles, places))
