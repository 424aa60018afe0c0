"""The conditions from which a rule is made. Each has its words, and its test."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, groupby
from math import gcd, prod
from operator import and_, eq, gt, lt, ne
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, divisors
from pavage.questions.classify.words.phrases import (
    Formula,
    Phrase,
    any_number,
    division_words,
    joined,
    separated,
)
from pavage.questions.classify.words.places.place_table import BoardArrays, Profiles, Region
from pavage.spec.families import Family
from pavage.spec.shapes import Size

_COORDINATES = ("rcl", "ijh", "uvw", "xyz")  # the first with none of the shape's letters is used
_LISTED_COORDINATES = 2  # so few are named, and not their residue
# What it costs a reader to take in each part of a condition.
PLAIN, COMPOUND, _FURTHER_TERM, _FURTHER_RESIDUE, _NEGATION = 10, 20, 1, 6, 3


def coordinate_names(family: Family) -> list[list[str]]:
    """By hole and axis."""
    names = next(each for each in _COORDINATES if set(each).isdisjoint(family.letters))
    axes = len(family.sides)
    return [[name + "\N{PRIME}" * hole for name in names[:axes]] for hole in range(family.anywhere)]


class Scope(NamedTuple):
    """Some sizes, and how much a rule for them may see."""

    family: Family
    region: Region
    moduli: tuple[int, ...]  # for each axis
    sees_holes: bool = True
    sees_order: bool = False  # of the two holes along each axis

    def side(self, axis: int) -> int | None:
        """Its length, if it has only one."""
        side = self.family.sides[axis]
        value = self.region[self.family.letters.index(side.letter)] if side.letter else 0
        return None if value is None else side.at(value)

    @property
    def free_axes(self) -> list[int]:
        return [axis for axis in range(len(self.moduli)) if self.side(axis) is None]

    def sees_all_of(self, other: Scope) -> bool:
        moduli = zip(self.moduli, other.moduli, strict=True)
        sees = self.sees_holes >= other.sees_holes and self.sees_order >= other.sees_order
        return sees and all(own % its == 0 for own, its in moduli)

    def features(self, axis: int, profiles: Profiles) -> list[Ints]:
        seen = [profiles.values, *(profiles.holes if self.sees_holes else ())]
        order = [np.sign(profiles.holes[0] - profiles.holes[-1]) + 1] * self.sees_order
        return [column % self.moduli[axis] for column in seen] + order


class Quantity(NamedTuple):
    """A number that a board has."""

    name: str
    of: Callable[[BoardArrays], Any]
    modulus: int  # its residue may be taken by any divisor of this
    cost: int = PLAIN
    top: int | None = None  # of a coordinate along a side that has only one length


@dataclass(frozen=True)
class Condition:
    words: Phrase
    test: Callable[[BoardArrays], Bools]
    cost: int


@dataclass(frozen=True)
class Congruence(Condition):
    """Each of the terms has one of the residues."""

    terms: tuple[Quantity, ...]
    modulus: int
    residues: tuple[int, ...]


def _named_values(term: Quantity, modulus: int, residues: Sequence[int]) -> list[int]:
    values = [at for at in range(1, (term.top or 0) + 1) if at % modulus in residues]
    return values if len(values) <= (_LISTED_COORDINATES if modulus > 2 else 1) else []


def _congruence_words(terms: Sequence[Quantity], modulus: int, residues: Sequence[int]) -> Phrase:
    names: list[Phrase] = [[t.name if t.name[:4] == "the " else Formula(t.name)] for t in terms]
    subject, several = joined(names), len(terms) > 1
    values = [_named_values(term, modulus, residues) for term in terms]
    if values[0] and values.count(values[0]) == len(terms):
        if len(values[0]) == 1:
            return [Formula(" = ".join([*(term.name for term in terms), str(values[0][0])]))]
        return [*subject, " are each " if several else " is ", *any_number(values[0])]
    are_all_zero = several and modulus > 2 and list(residues) == [0]  # which ≡ says more briefly
    if not are_all_zero and (plain := division_words(names, modulus, residues)):
        return plain
    others, unit = [at for at in range(modulus) if at not in residues], f" (mod {modulus})"
    sign, named = (" ≢ ", others) if len(others) == 1 else (" ≡ ", residues)
    each = separated(names, Formula(" ≡ ") if len(residues) == 1 else ", ")
    return [*each, Formula(sign), *any_number(named), unit]


def congruence(terms: Sequence[Quantity], modulus: int, residues: Sequence[int]) -> Congruence:
    is_wanted = np.isin(np.arange(modulus), residues)

    def test(boards: BoardArrays) -> Bools:
        return np.asarray(reduce(and_, (is_wanted[term.of(boards) % modulus] for term in terms)))

    cost = max(term.cost for term in terms) + _FURTHER_TERM * (len(terms) - 1)
    if len(residues) > 1:
        cost += _NEGATION if len(residues) == modulus - 1 else _FURTHER_RESIDUE * len(residues)
    words = _congruence_words(terms, modulus, residues)
    return Congruence(words, test, cost, tuple(terms), modulus, tuple(residues))


def all_of(conditions: Sequence[Condition]) -> Phrase:
    """Plain terms with the same residue share one phrase."""

    def shared(condition: Condition) -> tuple[int, Size] | None:
        if not isinstance(condition, Congruence) or condition.cost >= PLAIN + _NEGATION:
            return None
        return condition.modulus, condition.residues

    phrases = []
    for key, group in groupby(conditions, shared):
        alike = list(group)
        terms = {t.name: t for each in alike if isinstance(each, Congruence) for t in each.terms}
        phrases += [_congruence_words([*terms.values()], *key)] if key else [e.words for e in alike]
    is_long = any(" and " in "".join(each) or " or " in "".join(each) for each in phrases)
    return joined(phrases, ", and " if is_long else " and ")


def _sum(*parts: tuple[int, Quantity]) -> Quantity:
    """Of terms with signs, of which the first is positive."""
    name = "".join(f" {'+' if sign > 0 else '−'} {term.name}" for sign, term in parts)[3:]
    return Quantity(
        name,
        lambda boards: sum(sign * term.of(boards) for sign, term in parts),
        gcd(*(term.modulus for _, term in parts)),
        COMPOUND + _FURTHER_TERM * (len(parts) - 2),
    )


def _total(terms: Iterable[Quantity]) -> Quantity:
    return _sum(*((1, term) for term in terms))


class Vocabulary:
    def __init__(self, scope: Scope) -> None:
        self.scope, family = scope, scope.family
        self.letter_at = {axis: self._letter(axis) for axis in scope.free_axes}
        self.letters = list({term.name: term for term in self.letter_at.values()}.values())
        self.holes = [
            [self._coordinate(name, hole, axis) for axis, name in enumerate(names)]
            for hole, names in enumerate(coordinate_names(family) * scope.sees_holes)
        ]

    def _letter(self, axis: int) -> Quantity:
        name = self.scope.family.sides[axis].letter
        return Quantity(name, lambda boards: boards[axis].values, self.scope.moduli[axis])

    def _coordinate(self, name: str, hole: int, axis: int) -> Quantity:
        modulus, top = self.scope.moduli[axis], self.scope.side(axis)
        return Quantity(name, lambda boards: boards[axis].holes[hole], modulus, PLAIN, top)

    def _area(self) -> Quantity:
        family = self.scope.family
        name = "".join(map(str, family.sides))
        if name != "".join(family.letters):
            name = "the whole area" if len(family.sides) == 2 else "the whole volume"
        modulus, cost = self.letters[0].modulus, PLAIN + _NEGATION
        return Quantity(name, lambda boards: prod(each.sides for each in boards), modulus, cost)

    def _sums(self) -> Iterator[Quantity]:
        pairs = [*combinations(self.letters, 2)]
        for cell in self.holes:
            pairs += combinations(cell, 2)
            pairs += [(letter, cell[axis]) for axis, letter in self.letter_at.items()]
            yield from [_total(cell)] * (len(cell) > 2)
        if len(self.holes) == 2:
            pairs += zip(*self.holes, strict=True)
            (r, c, *_), (r2, c2, *_) = self.holes
            for across in (1, -1) * (len(self.holes[0]) == 2):
                for sign in (-1, 1):
                    yield _sum((1, r), (across, c), (sign, r2), (sign * across, c2))
        yield from (_sum((1, a), (sign, b)) for a, b in pairs for sign in (1, -1))

    def _groups(self) -> Iterator[list[Quantity]]:
        """Terms of which one condition can speak."""
        coordinates = [term for cell in self.holes for term in cell]
        yield from ([term] for term in self.letters)
        if len(self.letters) > 1:
            yield from (self.letters, [self._area()])
        yield from ([term] for term in coordinates)
        yield from self.holes
        if len(self.holes) == 2:
            yield from (coordinates, *map(list, zip(*self.holes, strict=True)))
        yield from ([term] for term in self._sums())

    def _of_two_holes(self) -> Iterator[Condition]:
        if (colours := _total(term for cell in self.holes for term in cell)).modulus % 2 == 0:
            for parity, words in enumerate(("the same colour", "different colours")):
                test = congruence([colours], 2, [parity]).test
                yield Condition([f"the two cells have {words} on a chessboard"], test, COMPOUND - 1)
        for first, second in zip(*self.holes, strict=True) if self.scope.sees_order else ():
            for sign, compare in {"=": eq, "≠": ne, "<": lt, ">": gt}.items():
                yield _comparison(first, sign, compare, second)

    def conditions(self, wanted: BoardArrays) -> Iterator[Condition]:
        """Among them is the narrowest on each term that all these boards meet."""
        for terms in self._groups():
            common = gcd(*(term.modulus for term in terms))
            for modulus in divisors(common)[1:]:
                every = range(modulus)
                met = {at for term in terms for at in np.unique(term.of(wanted) % modulus).tolist()}
                choices: list[Size] = [(at,) for at in every]
                choices += [tuple(at for at in every if at != barred) for barred in every]
                choices += [tuple(sorted(met))] * (0 < len(met) < modulus)
                yield from (congruence(terms, modulus, each) for each in dict.fromkeys(choices))
        if len(self.holes) == 2:
            yield from self._of_two_holes()


def _comparison(
    first: Quantity, sign: str, compare: Callable[..., Bools], second: Quantity
) -> Condition:
    words: Phrase = [Formula(f"{first.name} {sign} {second.name}")]
    return Condition(words, lambda boards: compare(first.of(boards), second.of(boards)), COMPOUND)
