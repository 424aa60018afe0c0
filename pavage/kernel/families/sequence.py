"""The claims of `sequence`: its terms, their generating function, and one far term.

A term counts the solutions of the board for its n. A side of length 0 gives the empty board, unless
there are holes. For a negative side, or a hole that is off the board, the term is 0.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count, islice, repeat
from operator import mul
from typing import Any

import numpy as np

from ..errors import Unreadable, Unverified, require
from ..recount import Recount, statement_for
from ..saved import decimal, expect
from .boards import Shape
from .counts import Counts

_LONGEST_WINDOW = 30  # that a spec with a free side can have
_LAST_OFFSET = 20_000  # the terms before it are worked out too


class Sequence:
    """Each public method checks one claim, and returns what it found."""

    def __init__(self, saved: dict[str, Any], work: float) -> None:
        self.saved, self.work, self.theorems, self.proved = saved, work, dict[str, str](), False
        self.shape = Shape(saved["spec"])
        free = [side for side in self.shape.sides if side.letter]
        expect(len(free) == 1, "a shape with one free side")
        expect(not self.shape.anywhere, "a list of holes")
        self.side, self.least = free[0], self.shape.least[free[0].letter]
        expect(max(self.least, self.side.offset) <= _LAST_OFFSET, "a sequence that starts early")
        self.above, self.below = (saved.get(name, []) for name in ("numerator", "denominator"))
        self.strip: Counts | None = None
        with suppress(Unreadable):  # it has rules that only a recount knows
            self.strip = Counts(saved["spec"], work)

    def _recounted(self) -> Iterator[int | None]:
        work = self.work
        for n in count(self.least):
            problem = self.shape.member(n)
            expect(not (problem.goal or problem.set), "a sequence of plain tilings")
            try:
                recount = Recount(statement_for(problem, None, work), work)
            except Unreadable:  # a constraint's window may be longer than a short member
                if self.side.at(n) > _LONGEST_WINDOW or "constraints" not in problem.spec:
                    raise
                yield None
                continue
            yield recount.count().count
            work = recount.work

    def _check_before_the_first(self, n: int, term: int) -> None:
        if self.side.at(n) or self.shape.corner_holes:
            require(term == 0, f"there is no board at n = {n}")
            return
        require(term in (0, 1), "the empty board has at most one solution")
        if "constraints" not in self.saved["spec"]:
            needs_a_tile = any(piece.low for piece in self.shape.member(self.least).pieces)
            require(term != needs_a_tile, f"it is wrong at n = {n}")

    def _compare(self, claimed: Iterator[int | None], more: int) -> None:
        """Up to the end of the claim, or `more` terms after the strip has shown enough.

        The claim starts at n = 0, and has None for each term before its offset.
        """
        for n, term in enumerate(islice(claimed, self.least)):
            if term is not None:
                self._check_before_the_first(n, term)
        strip = self.strip
        pairs = zip(claimed, strip or self._recounted(), strict=False)
        for n, (term, found) in enumerate(pairs, self.least):
            require(term is None or found in (term, None), f"a recount differs at n = {n}")
            if strip and strip.enough is not None and n >= strip.enough + more:
                break
        if "constraints" in self.saved["spec"]:
            raise Unverified("the kernel does not apply constraints to the shortest boards")

    def _series(self) -> Iterator[int]:
        require(self.above and self.below[:1] == [1], "it is not a fraction with 1 first below")
        terms = [0] * len(self.below)
        for coefficient in chain(self.above, repeat(0)):
            terms.append(coefficient - sum(map(mul, self.below[1:], reversed(terms))))
            yield terms[-1]

    def function(self) -> str:
        self._compare(self._series(), max(len(self.above), len(self.below)))
        self.proved = True
        return "it gives more terms than the size of the kernel's own transfer matrix requires"

    def terms(self) -> str:
        terms = list(map(decimal, self.saved.get("terms", [])))
        offset = self.saved.get("offset", -1)
        require(terms and 0 <= offset <= _LAST_OFFSET, "there are none, or they have no `offset`")
        require(bool(self.above) == bool(self.below), "the fraction lacks a half")
        series = islice(self._series() if self.below else (), offset, None)
        for n, (term, due) in enumerate(zip(terms, series, strict=False), offset):
            require(term == due, f"the generating function differs at n = {n}")
        if self.below and not self.proved:
            raise Unverified("they follow from the generating function, which is not verified")
        if not self.proved:
            self._compare(chain(repeat(None, offset), terms), offset + len(terms))
        return f"all {len(terms):,} are right"

    def far_term(self) -> str:
        """P(x)/Q(x) is P(x)Q(-x) over an even polynomial, so n can be halved again and again."""
        n, claimed = (decimal(self.saved.get(name)) for name in ("at", "count"))
        modulus = decimal(self.saved["modulo"]) if "modulo" in self.saved else None
        require(modulus != 0, "the modulus is 0")
        if not self.below:
            raise Unverified("there is no generating function")
        next(self._series())
        above, below, work = np.array(self.above, object), np.array(self.below, object), self.work
        while n:
            length = max(abs(below)).bit_length() / 500  # in units at which products get dearer
            if (work := work - (len(above) + len(below)) * len(below) * (0.5 + length**1.6)) < 0:
                raise Unverified("working it out again would take long")
            mirrored = below * np.resize([1, -1], len(below))
            above = np.append(np.convolve(above, mirrored), 0)[n % 2 :: 2]
            below, n = np.convolve(below, mirrored)[::2], n // 2
            if modulus:
                above, below = above % modulus, below % modulus
        require(claimed == (above[0] % modulus if modulus else above[0]), "it is another number")
        if not self.proved:
            raise Unverified("it follows from the generating function, which is not verified")
        return "it follows from the generating function"
