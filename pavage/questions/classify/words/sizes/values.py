"""A set of values of one letter, by bounds and residues."""

from __future__ import annotations

from itertools import product
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, least_period
from pavage.questions.classify.words.phrases import runs


class Values(NamedTuple):
    """Those that meet all of these demands. A field that has its default demands nothing."""

    listed: tuple[int, ...] = ()
    modulus: int = 1
    residues: tuple[int, ...] = (0,)
    least: int | None = None
    most: int | None = None
    missing: tuple[int, ...] = ()

    @property
    def lacking(self) -> int | None:
        """The residue that is left out, if that is the shorter way to say it."""
        if not 1 < len(self.residues) == self.modulus - 1:
            return None
        (residue,) = set(range(self.modulus)).difference(self.residues)
        return None if residue and self.modulus == 3 else residue

    def demands(self) -> list[Values]:
        """Each that it makes, alone. The two bounds count as one."""
        demands = (
            Values(self.listed),
            Values(modulus=self.modulus, residues=self.residues),
            Values(least=self.least, most=self.most),
            Values(missing=self.missing),
        )
        return [demand for demand in demands if demand != Values()]

    @property
    def cost(self) -> int:
        """About how many numbers and signs it takes to write."""
        lists = (self.listed, self.missing)
        cost = sum(1 + sum(map(len, runs(numbers))) for numbers in lists if numbers)
        cost += 2 * (self.least is not None) + 2 * (self.most is not None)
        if self.modulus > 1:
            cost += 1 + (len(self.residues) if self.lacking is None else 1)
        return cost


class Scale(NamedTuple):
    """A letter's values from `least` on: `head` single ones, then `period` that stand for residues.

    A *line* has a truth value for each of these slots, and so stands for a set of values.
    """

    least: int
    head: int
    period: int

    @property
    def numbers(self) -> Ints:
        return self.least + np.arange(self.head + self.period)

    @property
    def steps(self) -> Ints:
        """Between the values that each slot stands for."""
        return self.period * (self.numbers >= self.least + self.head)

    def is_endless(self, line: Bools) -> bool:
        return bool(line[self.head :].any())

    def values(self, line: Bools) -> Values | None:
        """Just the line's set, unless it is endless and has values outside its last residues."""
        members = self.numbers[line]
        if not self.is_endless(line):
            listed, step = tuple(members.tolist()), int(np.gcd.reduce(np.diff(members))) or 1
            ranged = self._within(line, step, (listed[0] % step,), listed[-1])
            return min(Values(listed), ranged, key=lambda values: values.cost)
        tail = line[self.head :]
        modulus = least_period(tail)
        residues = set((self.numbers[self.head :][tail] % modulus).tolist())
        if not residues.issuperset((members % modulus).tolist()):
            return None
        return self._within(line, modulus, tuple(sorted(residues)), None)

    def _within(
        self, line: Bools, modulus: int, residues: tuple[int, ...], most: int | None
    ) -> Values:
        absent = self.numbers[np.isin(self.numbers % modulus, residues) & ~line].tolist()
        first = self.least + int(line.argmax())
        missing = tuple(n for n in absent if first < n and (most is None or n < most))
        least = first if absent and absent[0] < first else None
        return Values((), modulus, residues, least, most, missing)

    def widenings(self, line: Bools) -> list[tuple[Bools, Values]]:
        """Sets that include the line's, and keep some of its residues, bounds and gaps."""
        numbers, members = self.numbers, self.numbers[line]
        everything = np.ones_like(line)
        if self.is_endless(line):
            modulus, below = self.period, everything
        else:
            modulus, below = int(np.gcd.reduce(np.diff(members))) or 1, numbers <= members[-1]
        congruent = np.isin(numbers % modulus, members % modulus)
        above = (numbers >= members[0]) | (self.steps > 0)
        gapless = line | ~(congruent & above & below) | (self.steps > 0)
        kept = product(*((each, everything) for each in (congruent, above, below, gapless)))
        lines = {each.tobytes(): each for each in map(np.logical_and.reduce, kept)}.values()
        return [(each, values) for each in lines if (values := self.values(each))]
