"""The remainder of a long strip's count, as a far term of the sequence of all its lengths."""

from __future__ import annotations

from itertools import islice

from pavage.backends.base import Run, TooLarge
from pavage.questions.sequence import Sequence, beyond_a_strip
from pavage.spec import Spec
from pavage.spec.families import Family

_SHORTEST = 500  # a shorter strip is counted in about the time that its recurrence takes
_WIDEST = 16  # cells across; the recurrence of a wider one has many hundreds of terms
_SHARE = 4  # of the length: the most terms that are worth working out in search of it
_WITNESSES = (2**61 - 1) * (2**89 - 1)  # two primes


def long_strip_residue(spec: Spec, modulus: int, run: Run) -> int | None:
    """A positive number with the count's remainder; None if the count may be zero, or is not
    that of a long, narrow, bare strip with an unlimited stock of pieces."""
    length = max(spec.size)
    axis = spec.size.index(length)
    is_long = length >= _SHORTEST and spec.free.size <= _WIDEST * length and spec.free.all()
    has_endless_stock = spec.unlimited_pieces and not spec.rectangles  # the same at each length
    if not (is_long and has_endless_stock) or spec.constraints or beyond_a_strip(spec, axis):
        return None
    sides = ["n" if other == axis else str(side) for other, side in enumerate(spec.size)]
    sequence = Sequence(Family(dict(spec) | {"shape": "x".join(sides)}), run)
    try:
        for _ in islice(sequence.grow(), length // _SHARE):
            pass
    except TooLarge:
        return None
    if sequence.function is None:
        return None
    # A remainder that is not zero, by any modulus, shows that there is a solution.
    return sequence.function.term(length, modulus * _WITNESSES) or None
