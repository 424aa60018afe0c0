"""Rational generating functions: proved from a transfer matrix, and read at any term."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from operator import mul
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from flint import fmpz_mod_poly_ctx, fmpz_poly

from pavage.backends.methods.dimers.modular import large_primes

if TYPE_CHECKING:
    from pavage.backends.methods.transfer.strip import Matrix

_SPARE_VALUES = 2  # that a recurrence must fit beyond those that fix it, before it is tested
_SEARCH_GROWTH = 1.1  # a recurrence is sought each time that the values have grown by this factor
_PRIME_BITS = 62  # so that a remainder fits a machine word
_WEIGHT_BITS = 29  # of the random weights, which then take one digit of a Python integer


class Rational(NamedTuple):
    """Coefficients, constant term first. The denominator's is 1."""

    numerator: list[int]
    denominator: list[int]

    @staticmethod
    def of_series(terms: Sequence[int], denominator: Any) -> Rational:
        """In lowest terms. There must be more terms than the degree of the numerator."""
        above = (fmpz_poly(list(terms)) * denominator).truncate(len(terms))
        common = above.gcd(denominator)
        common *= common[0]  # it divides a polynomial that starts with 1, so this is a sign
        return Rational(_integers(above // common) or [0], _integers(denominator // common))

    def series(self) -> Iterator[int]:
        feedback = [-coefficient for coefficient in self.denominator[1:]]
        recent: deque[int] = deque(maxlen=len(feedback))
        for coefficient in chain(self.numerator, repeat(0)):
            term = coefficient + sum(map(mul, feedback, recent))
            recent.appendleft(term)
            yield term

    def term(self, n: int, modulus: int | None = None) -> int:
        """By Bostan and Mori's halving. It never divides, so the modulus need not be prime.

        P(x)/Q(x) = P(x)Q(-x) / Q(x)Q(-x), whose denominator is even. So the terms with the
        parity of n are again such a fraction, in x squared.
        """

        def halved(product: Any, parity: int) -> list[Any]:
            coefficients = product.coeffs()[parity : n + 1 : 2]
            return [each % modulus for each in coefficients] if modulus else list(coefficients)

        above, below = self.numerator, self.denominator
        while n:
            mirrored = fmpz_poly([-each if at & 1 else each for at, each in enumerate(below)])
            above = halved(fmpz_poly(above) * mirrored, n & 1)
            below = halved(fmpz_poly(below) * mirrored, 0)
            n >>= 1
        first = int(above[0]) if above else 0
        return first % modulus if modulus else first


def _integers(polynomial: Any) -> list[int]:
    return [int(coefficient) for coefficient in polynomial.coeffs()]


def _likely_recurrence(values: list[int]) -> list[int] | None:
    """A monic polynomial that seems to annihilate the values, from its remainders by primes."""
    polynomial, modulus = list[int](), 1
    for prime in large_primes(_PRIME_BITS):
        remainders = _integers(fmpz_mod_poly_ctx(prime).minpoly([v % prime for v in values]))
        too_few = 2 * (len(remainders) - 1) + _SPARE_VALUES > len(values)
        if too_few or (polynomial and len(polynomial) != len(remainders)):
            return None
        inverse, larger = pow(modulus, -1, prime), modulus * prime
        joined = [
            (old + modulus * ((new - old) * inverse % prime) + larger // 2) % larger - larger // 2
            for old, new in zip(polynomial or repeat(0), remainders, strict=False)
        ]
        if joined == polynomial:
            return polynomial
        # No coefficient of a true one is much longer than the values from which it follows.
        if modulus.bit_length() > 2 * (max(values).bit_length() + len(values)) + 128:
            return None
        polynomial, modulus = joined, larger
    return None


class Powers:
    """The terms `end . M^k . start` in turn, and sooner or later a recurrence for all of them.

    A random mixture of the states suggests a polynomial P. It is accepted only if P(M) . start is
    exactly zero, for then so is `end . M^k . P(M) . start`, whatever k is. By Cayley and Hamilton
    there is such a P whose degree is at most the number of states.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.matrix, self._vector = matrix, matrix.start
        self.terms: list[int] = []
        self.annihilator: list[int] | None = None  # P, constant term first
        self._random = np.random.default_rng(0)
        self._mix_afresh()

    def _mix_afresh(self) -> None:
        self._weights = self._random.integers(1, 2**_WEIGHT_BITS, len(self._vector)).astype(object)
        self._mixtures: list[int] = []
        self._mixed_from, self._next_search = self._vector, _SPARE_VALUES

    def advance(self) -> None:
        """Adds one term."""
        self.terms.append(int(self.matrix.end @ self._vector))
        self._mixtures.append(int(self._weights @ self._vector))
        self._vector = self.matrix.times(self._vector)
        if self.annihilator or len(self._mixtures) < self._next_search:
            return
        self._next_search = int(len(self._mixtures) * _SEARCH_GROWTH) + 1
        if polynomial := _likely_recurrence(self._mixtures):
            if self._annihilates(polynomial):
                self.annihilator = [0] * (len(self.terms) - len(self._mixtures)) + polynomial
            elif len(self._mixtures) > 2 * len(self._vector) + _SPARE_VALUES:
                self._mix_afresh()  # by a rare chance, the weights hide part of the matrix

    def _annihilates(self, polynomial: list[int]) -> bool:
        total = self._mixed_from
        for coefficient in reversed(polynomial[:-1]):
            total = self.matrix.times(total) + coefficient * self._mixed_from
        return not total.any()


def interleaved(first: list[int], classes: list[Powers]) -> Rational:
    """The series of some first terms, and then of the terms of each class in turn."""
    stride, denominator = len(classes), fmpz_poly([1])
    parts = []
    for powers in classes:
        assert powers.annihilator
        order = len(powers.annihilator) - 1
        parts.append(Rational.of_series(powers.terms[:order], fmpz_poly(powers.annihilator[::-1])))
        own = fmpz_poly(parts[-1].denominator).inflate(stride)
        denominator *= own // own.gcd(denominator)
    denominator *= denominator[0]
    rounds = denominator.degree() + max(len(part.numerator) for part in parts) + 1
    later = zip(range(rounds), *(part.series() for part in parts), strict=False)
    return Rational.of_series(first + [term for _, *terms in later for term in terms], denominator)
