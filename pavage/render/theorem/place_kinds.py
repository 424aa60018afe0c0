"""The boards with one order of holes, in few enough kinds that a table can give each its lemma.

A *kind* is some ways to part one side into gaps. The kinds of an axis hold every way between them,
and each is made as wide as it can be while one lemma still serves for each product of kinds. A
set of families is the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import product
from math import gcd, lcm, prod
from operator import and_
from typing import NamedTuple

from pavage.kernel.families.coverage import Part
from pavage.kernel.families.sizes import Sides
from pavage.kernel.families.spacing import Motion, Order, Spacing
from pavage.kernel.families.theorem import moved
from pavage.questions.classify.facts import Sizes, with_axis
from pavage.render.theorem.colouring_weights import widest_parts
from pavage.render.theorem.lemmas import Lemma, Proof

_MOST_ATOMS = 2_500  # along one axis
_MOST_KINDS = 60
_SHORT_SIDE = 10


class Kind(NamedTuple):
    """With no `gaps`, it holds every way to part these sides."""

    sides: Sides
    gaps: Sizes = ()

    @staticmethod
    def of(gaps: Sizes) -> Kind:
        return Kind(Spacing((), (gaps,)).sides[0], gaps)

    def includes(self, other: Kind) -> bool:
        if not self.gaps:
            return self.sides.includes(other.sides)
        return bool(other.gaps) and all(map(Sides.includes, self.gaps, other.gaps))

    def mirrored(self) -> Kind:
        return self._replace(gaps=self.gaps[::-1])


class Reach(NamedTuple):
    """Of some kinds: the families that hold all their boards, and those that may hold any."""

    holding: int = -1
    meeting: int = -1
    values: tuple[tuple[str, Sides], ...] = ()  # that each tied side allows its letter

    def __and__(self, other: Reach) -> Reach:
        holding, meeting = self.holding & other.holding, self.meeting & other.meeting
        return Reach(holding, meeting, self.values + other.values)

    @property
    def has_boards(self) -> bool:
        pairs = product(self.values, repeat=2)
        return all(own.meets(its) for (a, own), (b, its) in pairs if a == b)

    @property
    def is_plain(self) -> bool:
        """Whether one entry of the table will do."""
        return bool(self.holding) or not self.meeting or not self.has_boards


class TooManyKinds(Exception):
    """No reader would go through the table."""


class Kinds:
    """`mirrors` has, for some axes, a motion that reverses that one and none before it."""

    def __init__(self, proof: Proof, order: Order, motions: Sequence[Motion]) -> None:
        self.boards, self.order = proof.boards, order
        self.is_partial = any(fact.status == "unknown" for fact in proof.facts)
        images = {
            moved(part, motion): lemma
            for lemma in reversed(proof.lemmas)
            for part in widest_parts(proof, lemma)
            for motion in motions
        }
        own = [p for p in images if not isinstance(p, Spacing) or p.order == order]
        self.parts: list[Part] = sorted(
            own, key=lambda p: (isinstance(p, Spacing), images[p].number)
        )
        self.lemmas = [images[part] for part in self.parts]
        upright = [each for each in motions if each.axes == tuple(self.boards.axes)]
        keeping = [e for e in upright if any(e.flips) and moved_order(order, e) == order]
        self.mirrors = {each.flips.index(True): each for each in reversed(keeping)}
        self.reach, self._of_gap = cache(self._reach), cache(self._of_gap_afresh)
        self.kinds = [self._atoms(axis) for axis in self.boards.axes]
        for axis in self.boards.axes:
            self.kinds[axis] = self._widened(axis)

    def _lengths(self, axis: int, gap: int) -> set[Sides]:
        return {part.gaps[axis][gap] for part in self.parts if isinstance(part, Spacing)}

    def _atoms(self, axis: int) -> list[Kind]:
        """The kinds that no family parts."""
        every, choices = self.boards.every[axis], []
        of_sides = [part[axis] for part in self.parts if not isinstance(part, Spacing)] + [every]
        of_sides *= bool(every.step)
        named = [self._lengths(axis, gap) for gap in self._gaps(axis)]
        period = lcm(*(each.step or 1 for each in set(of_sides).union(*named)))
        for lengths in named:
            if self._is_short(axis):
                choices.append(list(map(Sides, range(every.first))))
            else:
                head = max([0, *(first - step + 1 for first, step in (*lengths, *of_sides))])
                long = (Sides(first, period) for first in range(head, head + period))
                choices.append([*map(Sides, range(head)), *long])
        if prod(map(len, choices)) > _MOST_ATOMS:
            raise TooManyKinds
        fitting = (gaps for gaps in product(*choices) if Kind.of(gaps).sides.meets(every))
        return [self._kind(axis, gaps) for gaps in fitting]

    def _is_short(self, axis: int) -> bool:
        """Whether it has one length, which is parted in few enough ways to list them."""
        first, step = self.boards.every[axis]
        return not step and first <= _SHORT_SIDE

    def _kind(self, axis: int, gaps: Sizes) -> Kind:
        every = self.boards.every[axis]
        return Kind.of(gaps) if every.step else Kind(every, gaps)

    def _of_gap_afresh(self, axis: int, gap: int | None, lengths: Sides) -> Reach:
        """With no `gap`, of the whole side."""
        holding = meeting = 0
        for bit, part in enumerate(self.parts):
            own: Sides | None = None
            if isinstance(part, Spacing) != (gap is None):
                own = part.gaps[axis][gap or 0] if isinstance(part, Spacing) else part[axis]
            holding |= (own is None or own.includes(lengths)) << bit
            meeting |= (own is None or own.meets(lengths)) << bit
        return Reach(holding, meeting)

    def _reach(self, axis: int, kind: Kind) -> Reach:
        found, side = self._of_gap(axis, None, kind.sides), self.boards.sides[axis]
        for gap, lengths in enumerate(kind.gaps or [Sides(0, 1)] * len(self._gaps(axis))):
            found &= self._of_gap(axis, gap, lengths)
        if any(axis in tied and len(tied) > 1 for tied in self.boards.ties):
            step = kind.sides.step // gcd(kind.sides.step, side.times)
            start = max((kind.sides.first - side.offset) // side.times, 0)
            fits = (at for at in range(start, start + step + 2) if kind.sides.has(side.at(at)))
            found = found._replace(values=((side.letter, Sides(next(fits, start), step)),))
        return found

    def _gaps(self, axis: int) -> range:
        return range(max(cell[axis] for cell in self.order) + 1)

    def _wider(self, axis: int, kind: Kind, gap: int) -> Iterator[Kind]:
        """With a longer progression for one gap, the longest first."""
        own, steps = kind.gaps[gap], {1} | {each.step for each in self._lengths(axis, gap)}
        for step in sorted(step for step in steps if step and own.step % step == 0):
            for first in range(own.first % step, own.first + 1, step):
                yield self._kind(axis, with_axis(kind.gaps, gap, Sides(first, step)))

    def _widened(self, axis: int) -> list[Kind]:
        others = {Reach()}
        for at in (at for at in self.boards.axes if at != axis):
            reaches = {self.reach(at, kind) for kind in self.kinds[at]}
            if len(others) * len(reaches) > _MOST_ATOMS:
                raise TooManyKinds
            others = {so_far & reach for so_far in others for reach in reaches}

        @cache
        def will_do(kind: Kind) -> bool:
            own = self.reach(axis, kind)
            return all((own & reach).is_plain for reach in others)

        def holds(kind: Kind, atom: Kind) -> bool:
            return kind.includes(atom) or (axis in self.mirrors and kind.includes(atom.mirrored()))

        by_sides = {Kind(part[axis]) for part in self.parts if not isinstance(part, Spacing)}
        found, atoms = sorted(filter(will_do, by_sides)), self.kinds[axis]
        for kind in sorted(atoms, key=lambda atom: -sum(bool(gap.step) for gap in atom.gaps)):
            if any(holds(each, kind) for each in found):
                continue
            if len(found) > _MOST_KINDS or not will_do(kind):
                raise TooManyKinds
            for gap in () if self._is_short(axis) else range(len(kind.gaps)):
                kind = next(filter(will_do, self._wider(axis, kind, gap)), kind)
            found.append(min(kind, kind.mirrored()) if axis in self.mirrors else kind)
        for kind in list(found):
            rest = [each for each in found if each != kind]
            if all(any(holds(each, atom) for each in rest) for atom in atoms if holds(kind, atom)):
                found = rest
        period = lcm(*(kind.sides.step or 1 for kind in found))
        return sorted(found, key=lambda kind: (kind.sides.first % period, kind))

    def entry(self, chosen: Sequence[Kind]) -> Lemma | bool:
        """The lemma for the boards of these kinds, or else whether they are left open."""
        found = reduce(and_, (self.reach(axis, kind) for axis, kind in enumerate(chosen)))
        if found.holding and found.has_boards:
            return self.lemmas[(found.holding & -found.holding).bit_length() - 1]
        return found.has_boards and self.is_partial


def moved_order(order: Order, motion: Motion) -> Order:
    ends = [max(along) + 1 for along in zip(*order, strict=True)]
    return tuple(sorted(motion.of_cell(cell, ends) for cell in order))
