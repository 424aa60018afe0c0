"""`sequence`, inside a worker: the counts of a family with one free side."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from math import gcd, inf
from typing import TYPE_CHECKING

from pavage.backends.base import Run, TooLarge
from pavage.backends.methods.transfer.strip import Geometry, matrix_of
from pavage.errors import BadInput, Unsupported, under
from pavage.geometry.forms import forms_of
from pavage.geometry.lines import SLABS
from pavage.processes import announce, publish
from pavage.questions.count.counting import count, in_decimal
from pavage.results import Result
from pavage.spec import Spec
from pavage.spec.constraints import Constraint, Quota
from pavage.spec.families import Family
from pavage.spec.family_holes import margin
from pavage.spec.sequences import first_board

if TYPE_CHECKING:
    from pavage.backends.methods.transfer.rational import Powers, Rational

FUNCTION_SECONDS = 50.0  # with no time limit, the terms wait this long for their function
_NEWS_SECONDS = 0.2  # between reports of the terms so far, which a time limit would leave
_KEYS = {"name", "shape", "topology", "pieces", "cover", "fault_free", "tatami"}
_KEYS |= {"holes", "apart", "constraints"}
_MOST_OFFSET = 100  # of the free side; the numerator's coefficients are as long as the first terms
_MOST_MARGIN = 50  # from a hole to its end of the strip; shorter boards are counted one by one


def _is_along(quota: Quota, axis: int) -> bool:
    """Whether its areas are as long as the strip."""
    each = quota.counted.each
    return each is None or (each in SLABS and each != SLABS[axis])


def _beyond_a_constraint(entry: Constraint | Quota, axis: int) -> str | None:
    if isinstance(entry, Constraint) or entry.counted.within is not None:
        return "constraints that name cells"
    if entry.counted.unit == "cells" and entry.counted.which != "empty" and _is_along(entry, axis):
        return "counts of covered cells along the strip; count `tiles`, or the `empty` cells"
    return None


def beyond_a_strip(spec: Spec, axis: int) -> tuple[str, str] | None:
    """The key, and the words, for a rule that a finite state does not follow along this axis."""
    for key in sorted(spec.keys() - _KEYS):
        return key, f"`{key}`"
    if spec.cover == "most":
        return "cover", "`cover: most`"
    if spec.cover == "maximal" and any(p.high not in (None, p.low) for p in spec.pieces):
        return "cover", "`cover: maximal` with pieces that may run out"
    for entry in spec.constraints:
        if words := _beyond_a_constraint(entry, axis):
            return "constraints", words
    return None


def _refuse_unless_near_the_ends(family: Family) -> None:
    if family.anywhere:
        raise Unsupported(
            "`sequence` does not cover holes `anywhere`; list them, as in [[1, 1], [-1, -1]], "
            "or let `classify` say which places leave a tiling"
        )
    if any(margin(family.corner_holes, axis) > _MOST_MARGIN for axis in family.free_axes):
        raise Unsupported(f"`sequence` takes holes within {_MOST_MARGIN} cells of the strip's ends")


def _refuse_unless_one_side(family: Family) -> None:
    if len(family.free_axes) != 1:
        tied = f", but {family.shape} has tied sides, which grow together" * family.is_tied
        raise BadInput(
            f"a sequence has one free side, as in 8xn{tied}; `batch --task count` counts a sweep"
        )
    if abs(family.sides[family.free_axes[0]].offset) > _MOST_OFFSET:
        raise Unsupported(
            f"`sequence` takes a side that adds or takes away at most {_MOST_OFFSET}; "
            "for later terms use --offset or --at"
        )


def refuse_unless_a_strip(family: Family) -> None:
    with family.source.locating():
        with under("holes"):
            _refuse_unless_near_the_ends(family)
        with under("shape"):
            _refuse_unless_one_side(family)
        if beyond := beyond_a_strip(family, family.free_axes[0]):
            with under(beyond[0]):
                raise Unsupported(
                    f"`sequence` does not cover {beyond[1]}; `batch --task count` counts a sweep"
                )
    if family.cover == "all" and all(piece.high is not None for piece in family.pieces):
        family.refuse_limited_pieces("these pieces run out, so every long strip would count 0")
    if family.supply.uncounted_set(len(family.sides)):
        family.refuse_limited_pieces("`sequence` must be told how many of each piece there are")


def _quotas(spec: Spec) -> list[Quota]:
    return [entry for entry in spec.constraints if isinstance(entry, Quota)]


def _window(quota: Quota, axis: int) -> int:
    return quota.counted.each[axis] if isinstance(quota.counted.each, tuple) else 0


def geometry_of(spec: Family, axis: int) -> Geometry:
    reach = max(int(forms_of(spec.pieces).extent[:, axis].max()) - 1, 1)
    # Lines, points and contacts lie between two layers.
    spans = [2, (reach + 1) * (spec.cover == "maximal"), *(_window(q, axis) for q in _quotas(spec))]
    depths = [0, *(hole[axis] for hole in spec.corner_holes)]
    near, far = max(depths), -min(depths)
    if axis in spec.surface.glued or spec.surface.mirrors(axis):
        return Geometry(axis, 2, reach, max(spans), max(near, far), 0)
    return Geometry(axis, 1, reach, max(spans), near, far)


class Sequence:
    """Short members are counted one by one, and all the others by a matrix for each parity.

    Only a folded strip needs two, since its odd lengths end in half a layer. The `terms` start at
    n = 0, and are 0 where there is no board.
    """

    method = "transfer"  # as results name it; there is no other to choose

    def __init__(self, family: Family, run: Run) -> None:
        self.family, self.run, self.axis = family, run, family.free_axes[0]
        self.geometry = geometry_of(family, self.axis)
        self.side, (least,) = family.sides[self.axis], family.least_values
        # The least n whose length suits a matrix. With an offset, it may be negative.
        self._long = -((self.side.offset - self.geometry.shortest) // self.side.times)
        self.short = max(self._long, least)  # how many terms come before those of the matrices
        self.terms = [0] * first_board(family)
        if len(self.terms) < least:
            self.terms.append(int(not self._needs_a_tile()))
        self.function: Rational | None = None

    def _needs_a_tile(self) -> bool:
        """Whether the empty board, whose one candidate has no tiles, breaks a rule."""
        lows = [piece.low for piece in self.family.pieces]
        for quota in _quotas(self.family):
            if _is_along(quota, self.axis):
                lows += [
                    low or 0 for low in (quota.low if isinstance(quota.low, tuple) else [quota.low])
                ]
        return any(lows)

    def count_next(self) -> None:
        """As `count` does. A window that is longer than the board lies nowhere on it."""
        n = len(self.terms)
        fitting = [q for q in _quotas(self.family) if _window(q, self.axis) <= self.side.at(n)]
        member = self.family.replace(
            shape=self.family.size_at(n), constraints=[q.written() for q in fitting] or None
        )
        result = count(member, self.run)
        if result.count is None:
            raise TooLarge(f"at n = {n}, {result.reason}")
        self.terms.append(int(Decimal(result.count)))

    def _classes(self) -> list[Powers]:
        from pavage.backends.methods.transfer.rational import Powers

        fold = self.geometry.fold
        stride = fold // gcd(fold, self.side.times)
        layers = stride * self.side.times // fold
        # The other half of the time is kept for the terms, which may yet come one by one.
        run = self.run.but(time_limit=self.run.time_limit and self.run.time_limit / 2)
        classes = []
        for n in range(self.short, self.short + stride):
            blocks = (n - self._long) // stride
            sample = self.family.member(n - blocks * stride)
            classes.append(Powers(matrix_of(sample, self.geometry, layers, run).lengthened(blocks)))
        return classes

    def grow(self) -> Iterator[None]:
        """Adds terms, with a pause after each, until it has their function. Raises TooLarge."""
        from pavage.backends.methods.transfer.rational import interleaved

        while len(self.terms) < self.short:
            self.count_next()
            yield
        classes = self._classes()
        while not all(powers.annihilator for powers in classes):
            for powers in classes:
                powers.advance()
                self.terms.append(powers.terms[-1])
            yield
        self.function = interleaved(self.terms[: self.short], classes)


class _Job:
    def __init__(self, family: Family, run: Run, wanted: int) -> None:
        self.sequence, self.run, self.wanted = Sequence(family, run), run, wanted
        self._written: list[str] = []
        self._published, self._next_news = 0, 0.0

    def result(self, reason: str | None = None) -> Result:
        terms, function = self.sequence.terms, self.sequence.function
        self._written += map(in_decimal, terms[len(self._written) : self.wanted])
        return Result(
            self.sequence.family,
            "solved" if function else "partial",
            Sequence.method,
            round(self.run.elapsed(), 4),
            reason,
            offset=0,
            terms=list(self._written),
            numerator=function.numerator if function else None,
            denominator=function.denominator if function else None,
        )

    @property
    def has_terms(self) -> bool:
        return len(self.sequence.terms) >= self.wanted

    def _report(self) -> None:
        known = len(self.sequence.terms)
        goal = "the generating function" if self.has_terms else f"{self.wanted:,}"
        announce(f"{known:,} terms, on the way to {goal}")
        is_due = (
            self.has_terms or known <= self.sequence.short or self.run.elapsed() > self._next_news
        )
        if is_due and self._published < min(known, self.wanted):
            publish(self.result())
            self._published, self._next_news = known, self.run.elapsed() + _NEWS_SECONDS

    def finish(self, patience: float) -> Result:
        sequence = self.sequence
        try:
            for _ in sequence.grow():
                self._report()
                if self.has_terms and self.run.elapsed() > patience:
                    return self.result(
                        f"no recurrence within {patience:.0f} seconds; a --time-limit allows longer"
                    )
        except TooLarge as why:
            return self._one_by_one(str(why))
        assert sequence.function
        sequence.terms = list(islice(sequence.function.series(), self.wanted))
        return self.result()

    def _one_by_one(self, reason: str) -> Result:
        """Another method may count boards that are too wide for a matrix."""
        try:
            while self.sequence.short <= len(self.sequence.terms) < self.wanted:
                self.sequence.count_next()
                self._report()
        except TooLarge as why:
            reason += f"; {why}"
        return self.result(reason)


def sequence(
    family: Spec, run: Run, terms: int, at: int | None = None, modulo: int | None = None
) -> Result:
    assert isinstance(family, Family)
    job = _Job(family, run, terms)
    result = job.finish(inf if run.time_limit or at is not None else FUNCTION_SECONDS)
    known, function = job.sequence.terms, job.sequence.function
    if at is None or not (function or at < len(known)):
        return result
    publish(result)
    term = function.term(at, modulo) if function else known[at]
    result.at, result.count = in_decimal(at), in_decimal(term % modulo if modulo else term)
    result.modulo = in_decimal(modulo) if modulo else None
    result.seconds = round(run.elapsed(), 4)
    return result
