"""The number of perfect matchings of a net, by Kasteleyn's determinant or a sum of Pfaffians.

Signs. Number the cells in reading order. A Pfaffian gives each matching the sign of its arcs'
crossings; giving each upright domino the sign of the free cells after it in its row cancels that,
whatever the holes. With the signs in `_edges`, what is left on a glued board is the parity of the
crossings among the seam dominoes, drawn round the outside of the rectangle. That depends only on
how many cross each seam, so a few Pfaffians with powers of i on the seams undo it.

Size. Pair each dark cell with the light one below it. The dark cell's equation then gives the light
cell's value from the rows above, without division. Only the cells left unpaired stay as unknowns:
a few for each column, hole and seam domino.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import pairwise, product
from math import comb

import numpy as np

from pavage.arrays import Floats, Ints, group_by
from pavage.backends.methods.dimers import modular
from pavage.backends.methods.dimers.net import Net

_POWERS_OF_I = (1, 1j, -1, -1j)
_STACK_ENTRIES = 400_000  # of the matrices eliminated together; they should stay in the cache
_SMALL_NET = 400  # cells; preparing both directions would cost more than the better one saves
_BITS_PER_ROW = 1.272  # log2(1 + sqrt(2)), rounded up


def _edges(net: Net) -> Iterator[tuple[Ints, Ints, Ints]]:
    """(from, to, sign): flat links, upright ones, the top-bottom seam's and the left-right's."""
    (down, right, free), (rows, columns) = net.masks, net.free.shape
    cell = np.arange(free.size).reshape(free.shape)
    areas = free.sum(axis=1)
    after = 1 - 2 * ((areas[:, None] - free.cumsum(axis=1)) & 1)
    above = 1 - 2 * ((areas.cumsum() - areas) & 1)
    flat, upright = cell[:, :-1][right[:, :-1]], cell[:-1][down[:-1]]
    yield flat, flat + 1, np.ones(len(flat), np.int64)
    yield upright, upright + columns, after.ravel()[upright]
    at = np.flatnonzero(down[-1])
    yield columns - 1 - at if net.twisted[0] else at, cell[-1, at], after[-1, at]
    at = np.flatnonzero(right[:, -1])
    row = rows - 1 - at if net.twisted[1] else at
    yield cell[row, 0], cell[at, -1], above[row]


@cache
def _terms(used: tuple[bool, bool], twisted: tuple[bool, bool]) -> list[tuple[int, int, complex]]:
    """(a, b, weight): the Pfaffians with i^a and i^b on the seams, whose sum counts evenly."""
    crossings = list(product(*(range(4 if seam else 1) for seam in used)))
    signs = [
        (-1) ** (v * h + twisted[0] * comb(v, 2) + twisted[1] * comb(h, 2)) for v, h in crossings
    ]
    terms = []
    for a, b in crossings:
        waves = (_POWERS_OF_I[-(a * v + b * h) % 4] for v, h in crossings)
        if weight := sum(sign * wave for sign, wave in zip(signs, waves, strict=True)):
            terms.append((a, b, complex(weight) * 16 / len(crossings)))
    return terms


class Reduction:
    """A net's matrix, cut down to its unknowns.

    A seam link's first cell is an unknown, and a stand-in for it, numbered after the cells, takes
    the link. The graph is then two-coloured, and the stand-ins are added back afterwards.
    """

    def __init__(self, net: Net) -> None:
        self.net = net
        (rows, self.columns), cells = net.free.shape, net.free.size
        edges = list(_edges(net))
        self.seams = (len(edges[2][0]), len(edges[3][0]))
        start, end, sign = (np.concatenate(part) for part in zip(*edges, strict=True))
        degrees = np.bincount(np.append(start, end), minlength=cells)[net.free.ravel()]
        self.possible = bool(degrees.all()) and len(degrees) % 2 == 0
        # The count is at most the product of d!^(1/2d) over the cells' degrees (Kahn and Lovász),
        # which is below d^0.29. Where a thin board repeats links, Hadamard's d^0.5 still holds.
        exponent = 0.5 if min(rows, self.columns) <= 2 and any(self.seams) else 0.29
        self.bits = float(exponent * np.log2(np.maximum(degrees, 1)).sum())
        if all(net.twisted):  # opposite corners are joined twice
            self.bits += 2

        inner = len(start) - sum(self.seams)
        self.stands_for = start[inner:].copy()
        start[inner:] = cells + np.arange(sum(self.seams))
        dark = np.add.outer(np.arange(rows), np.arange(self.columns)).ravel() % 2 == 0
        dark = np.append(dark, ~dark[end[inner:]])
        self.dark_end = np.where(dark[start], start, end)
        self.light_end = start + end - self.dark_end
        self.sign = np.where(dark[start], sign, -sign)

        unknown = np.append(net.free.ravel(), np.ones(sum(self.seams), bool))
        unknown[self.stands_for] = False
        upper = edges[1][0]
        upper = upper[dark[upper] & unknown[upper] & unknown[upper + self.columns]]
        unknown[upper] = unknown[upper + self.columns] = False
        unknown[self.stands_for] = True
        self.paired = np.zeros(len(dark), bool)
        self.paired[upper] = True
        self.darks, self.lights = np.flatnonzero(unknown & dark), np.flatnonzero(unknown & ~dark)
        self.side = len(self.darks) + len(self.lights) - sum(self.seams)
        # A value is at most twice the row above's and once the one before: growth 1 + sqrt(2).
        self.digit_bytes: int = 2 * (int(_BITS_PER_ROW * rows + 12) // 16 + 1)
        if not any(self.seams):
            self.possible &= len(self.darks) == len(self.lights)

    @property
    def seconds(self) -> float:
        """A rough forecast: the row-by-row sums, then an elimination for each prime.

        The coefficients are seconds, and only rank methods or rule out hopeless work.
        """
        if not self.possible:
            return 0
        entries = len(self.darks) * len(self.lights) * self.digit_bytes
        sums = len(self.sign) * (3e-7 + 2e-10 * len(self.lights) * self.digit_bytes)
        if any(self.seams):
            pfaffians = 4 * self.bits / (modular.SMALL_PRIME_BITS - 1)  # up to four for each prime
            each = 8e-11 * self.side**3 + 3e-6 * self.side + 1e-10 * entries
            return 1e-3 + sums + pfaffians * each
        determinants = self.bits / modular.LARGE_PRIME_BITS
        each = 2e-11 * self.side**3 + 4e-10 * entries
        return 3e-4 + sums + determinants * each

    @property
    def memory(self) -> int:
        held: int = 5 * len(self.darks) + 2 * self.columns
        return held * len(self.lights) * (self.digit_bytes + 16)

    def _equations(self) -> bytes:
        """The small matrix, with half of a digit's range added to each entry.

        A light cell's value is a vector over the light unknowns, packed into one long integer.
        """
        bits, vertices = 8 * self.digit_bytes, len(self.paired)
        value = {cell: 1 << bits * at for at, cell in enumerate(self.lights.tolist())}
        half = sum(value.values()) << bits - 1
        starts, order = group_by(self.dark_end, vertices)
        lights, signs = self.light_end[order].tolist(), self.sign[order].tolist()
        waiting = np.bincount(self.light_end, minlength=vertices).tolist()
        paired, unknown, rows = self.paired.tolist(), set(self.darks.tolist()), []
        for dark, (first, end) in enumerate(pairwise(starts.tolist())):
            below, total, sign_below = dark + self.columns if paired[dark] else -1, 0, 0
            for light, sign in zip(lights[first:end], signs[first:end], strict=True):
                waiting[light] -= 1
                if light == below:
                    sign_below = sign
                else:
                    term = value[light] if waiting[light] else value.pop(light)
                    total = total + term if sign > 0 else total - term
            if sign_below:
                value[below] = -total if sign_below > 0 else total
            elif dark in unknown:
                rows.append((total + half).to_bytes(self.digit_bytes * len(self.lights), "little"))
        return b"".join(rows)

    def _determinant(self) -> int:
        packed, size, side = self._equations(), self.digit_bytes, len(self.lights)
        half = 1 << 8 * size - 1
        entries = [
            int.from_bytes(packed[at : at + size], "little") - half
            for at in range(0, len(packed), size)
        ]
        matrix = [entries[row * side : (row + 1) * side] for row in range(side)]
        return modular.absolute_determinant(matrix, self.bits)

    def _skew(self, limbs: Floats, primes: list[int]) -> Floats:
        """By each prime, the skew matrix on the unknowns and then the stand-ins."""
        places = [[pow(2, 16 * at, p) for at in range(limbs.shape[1])] for p in primes]
        half = [[pow(2, 8 * self.digit_bytes - 1, p)] for p in primes]
        small = modular.reduced(np.array(places) @ limbs.T - half, np.array(primes, float)[:, None])
        small = small.reshape(len(primes), len(self.darks), len(self.lights))
        unknowns = np.union1d(self.darks, self.lights)
        darks, lights = (
            np.searchsorted(unknowns, self.darks),
            np.searchsorted(unknowns, self.lights),
        )
        skew = np.zeros((len(primes), len(unknowns), len(unknowns)))
        skew[:, darks[:, None], lights] = small
        return skew - skew.transpose(0, 2, 1)

    def _joined(self, skew: Floats, weights: Floats, modulus: Floats) -> Floats:
        """With each stand-in's row and column, times its seam's weight, added to its cell's."""
        owner = np.searchsorted(np.union1d(self.darks, self.lights), self.stands_for)
        for _ in range(2):
            joined, first = skew[:, : self.side].copy(), 0
            for seam, links in enumerate(self.seams):
                extra = skew[:, self.side + first : self.side + first + links]
                joined[:, owner[first : first + links]] += extra * weights[:, seam, None, None]
                first += links
            skew = modular.reduced(joined, modulus).transpose(0, 2, 1)
        return skew

    def _pfaffians(self) -> Iterator[tuple[int, int]]:
        """The count, up to a sign, by each prime."""
        limbs = np.frombuffer(self._equations(), "<u2").reshape(-1, self.digit_bytes // 2)
        entries = limbs.astype(float)
        terms = _terms((self.seams[0] > 0, self.seams[1] > 0), self.net.twisted)
        primes = modular.small_primes(self.bits + 1)
        at_once = max(_STACK_ENTRIES // (len(terms) * self.side**2), 1)
        for first in range(0, len(primes), at_once):
            some = primes[first : first + at_once]
            skew, modulus = self._skew(entries, some), np.array(some, float)[:, None, None]
            roots = [(modular.root_of_minus_one(p), p) for p in some]
            powers = np.array([[pow(i, k, p) for k in range(4)] for i, p in roots], float)
            stack = np.concatenate(
                [self._joined(skew, powers[:, [a, b]], modulus) for a, b, _ in terms]
            )
            found = modular.pfaffians(stack, np.tile(some, len(terms))).reshape(len(terms), -1)
            for (i, p), values in zip(roots, found.T.tolist(), strict=True):
                weights = (int(weight.real) + i * int(weight.imag) for _, _, weight in terms)
                total = sum(weight * value for weight, value in zip(weights, values, strict=True))
                yield total * pow(16, -1, p) % p, p

    def count(self) -> int:
        if not self.possible:
            return 0
        return modular.magnitude(self._pfaffians()) if any(self.seams) else self._determinant()


def reduction_of(net: Net) -> Reduction:
    """Down the rows or along them, whichever is quicker."""
    net = net.trimmed()
    rows, columns = net.free.shape
    if net.free.size <= _SMALL_NET:
        return Reduction(net if columns <= rows else net.transposed())
    return min(Reduction(net), Reduction(net.transposed()), key=lambda way: way.seconds)


def rectangle_tilings(rows: int, columns: int, prime: int | None = None) -> int:
    """Kasteleyn's product of cosines, as the resultant of two polynomials with those roots.

    With a `prime`, it is only a number with the same remainder, and positive if the count is.
    """
    from flint import fmpz_mod_poly_ctx, fmpz_poly

    def cosines(side: int, sign: int) -> object:
        return fmpz_poly([sign**k * comb(side - k, k) for k in range(side // 2, -1, -1)])

    if rows * columns % 2:
        return 0
    if prime:  # both are monic, and the second is positive at the roots of the first
        ring = fmpz_mod_poly_ctx(prime)
        return int(ring(cosines(rows, -1)).resultant(ring(cosines(columns, 1)))) or prime
    return abs(int(fmpz_poly.resultant(cosines(rows, -1), cosines(columns, 1))))
