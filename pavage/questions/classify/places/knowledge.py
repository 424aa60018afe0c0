"""What is known about boards with holes anywhere, each fact checked by the kernel."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.kernel.errors import CheckFailed, Unverified
from pavage.kernel.families.coverage import Part, sortings
from pavage.kernel.families.spacing import Order
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.facts import Fact, Sides, Spacing, holds
from pavage.questions.classify.motions import kept_motions
from pavage.results.parts import Verdict
from pavage.results.verdicts import OneBoard
from pavage.spec.families import Family
from pavage.spec.shapes import Size


@lru_cache(maxsize=256)
def _partings(side: int, hole_rows: int) -> Ints:
    """Each way for so many hole rows to part a side, as a row of the lengths of its gaps."""
    places = np.array(list(combinations(range(side), hole_rows)), int).reshape(-1, hole_rows)
    return np.diff(places, prepend=-1, append=side) - 1


def _have(gaps: Sequence[Sides], partings: Ints) -> Bools:
    firsts, steps = np.array(gaps).T
    beyond = partings - firsts
    fits = np.where(steps, (beyond >= 0) & (beyond % np.maximum(steps, 1) == 0), beyond == 0)
    return np.asarray(fits.all(1))


class _OpenBoards:
    """The open boards of one size and one order of the holes."""

    def __init__(self, size: Size, order: Order) -> None:
        self.order = order
        self._partings = list(map(_partings, size, map(max, zip(*order, strict=True))))
        self._is_open = np.ones(list(map(len, self._partings)), bool)

    def close(self, spacing: Spacing) -> None:
        if spacing.order == self.order:
            self._is_open[np.ix_(*map(_have, spacing.gaps, self._partings))] = False

    def take(self) -> Spacing | None:
        """The first, which is then no longer open."""
        if not self._is_open.any():
            return None
        at = np.unravel_index(self._is_open.argmax(), self._is_open.shape)
        self._is_open[at] = False
        lengths = (partings[row].tolist() for partings, row in zip(self._partings, at, strict=True))
        return Spacing(self.order, tuple(tuple(map(Sides, gaps)) for gaps in lengths))


class PlaceKnowledge:
    def __init__(self, family: Family) -> None:
        self.prover = Prover(dict(family))
        self.boards = boards = self.prover.boards
        self.facts: list[Fact] = []
        self._origins: list[int] = []  # for each fact, the place of the one that it is an image of
        # Sorting all the boards is slow, so the last answers are kept.
        self._sorted: tuple[list[Part], dict[int, Spacing]] | None = None
        self._open_board: Spacing | None = None
        self._motions = kept_motions(boards)

    def images(self, fact: Fact) -> list[Fact]:
        """The fact itself, and then the others that the problem's symmetries make of it."""
        found: dict[Part, Fact] = {}
        for image in map(fact.moved, self._motions):
            found.setdefault(image.part, image)
        return list(found.values())

    def learn(self, fact: Fact) -> None:
        """Raises CheckFailed unless the kernel accepts it."""
        self.prover.check(fact.part, fact.status, fact.certificate)
        images = self.images(fact)
        self._origins += [len(self.facts)] * len(images)
        self.facts += images

    def checked(self, part: Part, status: Verdict, certificate: dict[str, Any]) -> Fact | None:
        """A guess as a fact, if the kernel accepts it."""
        with suppress(CheckFailed, Unverified):
            self.prover.check(part, status, certificate)
            return Fact.about(part, status, certificate)
        return None

    def includes(self, part: Part) -> bool:
        """Whether one fact already holds all these boards."""
        if not isinstance(part, Spacing):
            return any(fact.part == part for fact in self.facts)
        return any(fact.spacing and fact.spacing.includes(part) for fact in self.facts)

    def contradicts(self, spacing: Spacing, status: Verdict) -> bool:
        """Whether some of these boards are known to have the other verdict."""
        gaps = sum(spacing.gaps, ())
        return any(
            all(map(Sides.meets, gaps, sum(fact.spacing.gaps, ())))
            for fact in self.facts
            if fact.status != status and fact.spacing and fact.spacing.order == spacing.order
        )

    def open_boards(self, size: Size) -> Iterator[Spacing]:
        """What is learnt while they are listed is taken into account."""
        by_order, seen = [_OpenBoards(size, order) for order in self.boards.orders], 0
        while by_order:
            fitting = (fact for fact in self.facts[seen:] if holds(fact.sizes, size))
            for fact in sorted(fitting, key=lambda fact: bool(fact.spacing)):
                if not fact.spacing:
                    return
                for places in by_order:
                    places.close(fact.spacing)
            seen = len(self.facts)
            if board := by_order[0].take():
                yield board
            else:
                del by_order[0]

    def _sortings(self, others: Sequence[Part] = ()) -> dict[int, Spacing]:
        parts = [*(fact.part for fact in self.facts), *others]
        if not self._sorted or self._sorted[0] != parts:
            boards = self.boards
            self._sorted = parts, sortings(boards.every, boards.ties, boards.orders, parts)
        return self._sorted[1]

    def open_board(self, passed_over: Sequence[Part]) -> Spacing | None:
        """One of any size, if there is one outside these families."""
        if last := self._open_board:
            board = OneBoard.first_of(last)
            if not any(map(board.lies_in, [*(fact.part for fact in self.facts), *passed_over])):
                return last
        self._open_board = self._sortings(passed_over).get(0)
        return self._open_board

    def families(self) -> list[Fact]:
        """Every board, in families of which none can be spared."""
        classes = self._sortings()
        kept = _without_spares(self.facts, self._origins, classes.keys() - {0})
        decided = sorted(kept, key=lambda fact: fact.status != "solved")
        return decided + [Fact(self.boards.every, "unknown")] * (0 in classes)


def _breadth(fact: Fact) -> tuple[bool, int, int]:
    gaps = sum(fact.spacing.gaps, ()) if fact.spacing else ()
    return not gaps, sum(gap.step > 0 for gap in gaps), -sum(map(sum, gaps))


def _without_spares(facts: list[Fact], origins: list[int], classes: set[int]) -> list[Fact]:
    """Each class is the set of facts that hold some boards, as bits. The narrowest go first.

    A fact goes together with its images if it can, since then a whole lemma is saved.
    """
    holders: list[list[int]] = [[] for _ in facts]
    for holding in classes:
        rest = holding
        while rest:
            holders[rest.bit_length() - 1].append(holding)
            rest ^= 1 << (rest.bit_length() - 1)
    narrow_first = sorted(range(len(facts)), key=lambda at: _breadth(facts[at]))
    alike: dict[int, list[int]] = {}
    for at in narrow_first:
        alike.setdefault(origins[at], []).append(at)
    kept = (1 << len(facts)) - 1
    for group in [*alike.values(), *([at] for at in narrow_first)]:
        others = kept & ~sum(1 << at for at in group)
        if all(holding & others for at in group for holding in holders[at]):
            kept = others
    return [fact for at, fact in enumerate(facts) if kept >> at & 1]
