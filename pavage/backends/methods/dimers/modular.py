"""Exact determinants and Pfaffians, from their remainders by many primes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count, islice
from math import isqrt, prod
from operator import mul
from typing import TypeVar

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.jit import helper

F = TypeVar("F", float, Floats)

# Remainders nearest zero are below 2^20, so a float holds a sum of 4,096 products exactly.
SMALL_PRIME_BITS = 21
MAX_PFAFFIAN_SIDE = 4_096
LARGE_PRIME_BITS = 60  # for determinants, which FLINT takes in machine words
_PLAIN_SIDE = 28  # up to here, elimination in Python ends before FLINT has loaded


@cache
def _small_primes() -> Ints:
    prime = np.ones(2**SMALL_PRIME_BITS, bool)
    for factor in range(3, isqrt(len(prime)) + 1, 2):
        if prime[factor]:
            prime[factor * factor :: 2 * factor] = False
    return (5 + 4 * np.flatnonzero(prime[5::4]))[::-1]


def small_primes(bits: float) -> list[int]:
    """Primes that have a square root of -1, and whose product passes 2^bits."""
    primes, product = [], 1
    for prime in _small_primes():
        primes.append(int(prime))
        if (product := product * int(prime)).bit_length() > bits + 1:
            return primes
    raise MemoryError


def next_small_primes(used: int, wanted: int) -> Ints:
    """Those that follow the largest `used`."""
    if used + wanted > len(_small_primes()):
        raise MemoryError
    return _small_primes()[used : used + wanted]


class Ring:
    """Integers below half the product of some primes, and their remainders as floats."""

    def __init__(self, primes: Floats) -> None:
        self.primes: list[int] = primes.astype(int).tolist()
        self.product = prod(self.primes)
        others = [self.product // prime for prime in self.primes]
        self._units = [n * pow(n, -1, p) for n, p in zip(others, self.primes, strict=True)]

    def remainders(self, number: int) -> Floats:
        return np.array([number % prime for prime in self.primes], float)

    def inverses(self, remainders: Floats) -> Floats:
        pairs = zip(remainders.astype(int).tolist(), self.primes, strict=True)
        return np.array([pow(remainder, -1, prime) for remainder, prime in pairs], float)

    def magnitude(self, remainders: Floats) -> int:
        """The size of the integer nearest zero that leaves them."""
        number: int = sum(map(mul, remainders.astype(int).tolist(), self._units)) % self.product
        return min(number, self.product - number)


@cache
def root_of_minus_one(prime: int) -> int:
    roots = (pow(base, prime // 4, prime) for base in count(2))
    return next(root for root in roots if root * root % prime == prime - 1)


def magnitude(remainders: Iterable[tuple[int, int]]) -> int:
    """The size of the integer nearest zero that leaves each (remainder, prime)."""
    value, modulus = 0, 1
    for remainder, prime in remainders:
        value += modulus * ((remainder - value % prime) * pow(modulus % prime, -1, prime) % prime)
        modulus *= prime
    return min(value, modulus - value)


def large_primes(bits: int) -> Iterator[int]:
    """Those below 2^bits, the largest first."""
    from flint import fmpz

    return (n for n in count(2**bits - 1, -2) if fmpz(n).is_prime())


def absolute_determinant(matrix: list[list[int]], bits: float) -> int:
    """It must be known to be at most 2^bits, which is far less than its entries suggest."""
    if len(matrix) <= _PLAIN_SIDE:
        return abs(_bareiss(matrix))
    from flint import fmpz_mat, nmod_mat

    whole = fmpz_mat(matrix)
    chosen = islice(large_primes(LARGE_PRIME_BITS), int(bits + 2) // (LARGE_PRIME_BITS - 1) + 1)
    return magnitude((int(nmod_mat(whole, prime).det()), prime) for prime in chosen)


def _bareiss(rows: list[list[int]]) -> int:
    """The determinant, up to its sign, by elimination in which every division is exact."""
    before = 1
    while rows:
        if (at := next((at for at, row in enumerate(rows) if row[0]), None)) is None:
            return 0
        pivot, *rest = rows[at]
        rows = [
            [(pivot * own - row[0] * its) // before for own, its in zip(row[1:], rest, strict=True)]
            for row in rows[:at] + rows[at + 1 :]
        ]
        before = pivot
    return before


@helper
def reduced(values: F, primes: F) -> F:
    """The remainders nearest zero."""
    return values - np.rint(values / primes) * primes  # type: ignore[no-any-return]


def pfaffians(matrices: Floats, primes: Ints) -> Ints:
    """Of a stack of reduced skew matrices of even side, each by its own prime.

    Rows are brought up to date only when they become pivots, by one product with the earlier ones.
    """
    stack, side = matrices.shape[:2]
    each, modulus, moduli = np.arange(stack), primes[:, None].astype(float), primes.tolist()
    pivots, left = np.zeros_like(matrices), np.ones((stack, side), bool)
    partner, signs = np.arange(side) ^ 1, np.resize([1.0, -1.0], side)
    result = np.ones(stack, np.int64)

    def row(index: Ints, done: int, start: int) -> Floats:
        weights = pivots[each, :done, index][:, partner[:done]] * signs[:done]
        earlier = np.matmul(weights[:, None], pivots[:, :done, start:])[:, 0]
        return reduced(matrices[each, index, start:] + earlier, modulus)

    for done in range(0, side, 2):
        first = left.argmax(axis=1)
        start = int(first.min())
        upper = row(first, done, start)
        second = (upper != 0).argmax(axis=1) + start
        pivot = upper[each, second - start].astype(np.int64)
        left[each, first] = left[each, second] = False
        passed = np.count_nonzero(left & (np.arange(side) < second[:, None]), axis=1)
        result = result * pivot * (1 - 2 * (passed & 1)) % primes
        inverse = [a and pow(a, -1, p) for a, p in zip(pivot.tolist(), moduli, strict=True)]
        pivots[:, done + 1, start:] = row(second, done, start)
        pivots[:, done, start:] = reduced(upper * np.array(inverse)[:, None], modulus)
    return result
