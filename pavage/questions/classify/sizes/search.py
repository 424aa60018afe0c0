"""The rounds: decide the smallest open board, and make the most of the answer.

While no flat rectangle is known to have a tiling, each round first tries to show that none has,
and hunts for one when the small boards are done.

A tiling goes to `growing`, and any other board to `ruling_out`. What is too hard is passed over,
and met again in a later round with more effort.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from math import prod

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import Growth
from pavage.geometry import Board
from pavage.processes import announce
from pavage.questions.classify.chart import SOLVED, UNKNOWN, Chart
from pavage.questions.classify.facts import Fact, Sides, Sizes, sizes_from
from pavage.questions.classify.finders.corners import corners_of
from pavage.questions.classify.finders.effort import Effort
from pavage.questions.classify.notes import Notes
from pavage.questions.classify.sizes.growing import SideGrower, fact_of
from pavage.questions.classify.sizes.hunt import Hunt
from pavage.questions.classify.sizes.knowledge import Knowledge
from pavage.questions.classify.sizes.ruling_out import Refuter
from pavage.questions.classify.sizes.trials import Trials
from pavage.spec.families import Family
from pavage.spec.shapes import Size, write_size

_FEW_TILES = 12  # most pieces that tile a rectangle need no more, and no hunt
_HUNT_CALLS = 30  # by the end of a round, the hunt may have done the work of so many SAT calls
_MISS = 6  # a board left open counts against its strip as much as this many decided one by one
_STRIKES = 18  # after which a round leaves a strip alone
_SLAB_STRIKES = 36  # likewise for all the boxes with one shortest side
_LONGEST_BOX = 60  # values of each of three letters that are tried; the chart has its cube
_STUNTED = 3  # solved boards of one strip that would not grow, after which it is scanned


def _freed(size: Size, axes: Iterable[int]) -> Sizes:
    """The boards that differ from this one only on these axes."""
    free = set(axes)
    return tuple(Sides(1, 1) if axis in free else Sides(side) for axis, side in enumerate(size))


class Agenda:
    """The boards that one round takes up: the smallest first, but not too many of one strip."""

    def __init__(self, known: Knowledge) -> None:
        self.known, self.misses = known, 0
        self._strikes, self._passed_over = Counter[Sizes](), list[Sizes]()
        # Where to stop taking one strip after another. Fault-free a×b bricks have exceptions up to
        # a side of 2ab, and small pieces up to about 12.
        self._widest_strip = 12 + 3 * max(piece.area for piece in known.family.pieces)

    def _within_reach(self, chart: Chart) -> Bools:
        slots: Sequence[Ints] = np.indices(chart.codes.shape, sparse=True)
        free = [(axis, at) for axis, at in zip(chart.axes, slots, strict=True) if axis.period]
        long_sides = sum(axis.side_at(at) > self._widest_strip for axis, at in free)
        too_long = sum(at >= _LONGEST_BOX for _, at in free) if len(free) == 3 else 0
        return np.asarray((long_sides <= 1) & (too_long == 0))

    def next_size(self) -> Size | None:
        chart = self.known.chart.finer(self._passed_over)
        waiting = (chart.codes == UNKNOWN) & self._within_reach(chart)
        for sizes in self._passed_over:
            waiting[chart.part(sizes)] = False
        return chart.smallest(waiting)

    def _strike(self, sizes: Sizes, strikes: int, most: int) -> None:
        self._strikes[sizes] += strikes
        if self._strikes[sizes] >= most:
            self._passed_over += self.known.images(sizes)

    def tick_off(self, size: Size, is_miss: bool) -> None:
        self.misses += is_miss
        longest, *others = self.known.longest_first(size)
        strikes = _MISS if is_miss else 1
        self._strike(_freed(size, longest), strikes, _STRIKES)
        if self.known.is_open(size):
            self._passed_over += self.known.images(sizes_from(size))
            if len(others) == 2:
                self._strike(_freed(size, longest + others[0]), strikes, _SLAB_STRIKES)


class SizeSearch:
    def __init__(self, family: Family, run: Run, notes: Notes | None = None) -> None:
        self.family, self.run, self.notes = family, run, notes or Notes(run)
        self.known = Knowledge(family, self.notes.proved)
        self._trials = Trials(family, self.known.boards, run, self.notes)
        self._grower = SideGrower(self.known, self._trials)
        self._refuter = Refuter(self.known, self._trials)
        self._hunt = Hunt(self.known, self.notes) if Hunt.suits(family) else None
        self._stunted = Counter[Sizes]()  # by strip
        self._proofs_tried: set[tuple[Size, Effort]] = set()

    def families(self) -> list[Fact]:
        return self.known.families()

    def take(self, fact: Fact) -> None:
        """One that was found before. Raises CheckFailed unless the kernel accepts it."""
        self.known.check(fact)
        for leaf, _ in fact.leaves():
            self.known.learn(self._grower.take(leaf))
        self.known.learn(fact)

    def take_tiling(self, labels: Ints, holes: Iterable[Size] = ()) -> None:
        """Uses it like one that was found. Raises CheckFailed unless the kernel accepts it."""
        self.known.check(fact_of(Growth.fixed(labels, holes)))
        self._grower.use(labels)
        self._grower.grow_all_sums()

    def round(self, effort: Effort) -> Iterator[None]:
        """Pauses after each board."""
        trials, agenda = self._trials, Agenda(self.known)
        trials.effort = effort
        self._rule_out_all(effort)
        while agenda.misses < effort.misses and self.run.seconds_left():
            if not (size := agenda.next_size()):
                break
            announce(f"deciding {write_size(size)}")
            if effort.seconds and self.notes.are_kept:
                self.notes.attempt(("settle", size, *effort), partial(self._settle, size))
            else:
                self._decide(size)
            self._hunt_beyond(size, effort)
            agenda.tick_off(size, self.known.is_open(size) and size not in trials.outcomes)
            yield
        self._grower.grow_all_sums()
        # Other boards are proved last, since a strip or a colouring may make that needless.
        for size in list(trials.outcomes):
            if self._prove(size):
                yield

    @property
    def _may_tile_none(self) -> bool:
        """Whether the boards are whole flat rectangles, and it is open if any has a tiling."""
        family, chart = self.family, self.known.chart
        is_flat = len(family.sides) == 2 and family.topology == "plane" and not family.corner_holes
        return is_flat and chart.is_open_far_out and SOLVED not in chart.codes

    def _rule_out_all(self, effort: Effort) -> None:
        if self._may_tile_none:
            forms = Board(self.family.sample).forms.outlines
            limits = effort.window, effort.conflicts
            corners = self.notes.attempt(
                ("corners", *limits), lambda: corners_of(forms, *limits, self.run)
            )
            if corners:
                self.known.learn(Fact(self.known.every, "impossible", corners))

    def _hunt_beyond(self, size: Size, effort: Effort) -> None:
        """Once the small boards, up to this one, have proved to have no tiling."""
        is_large = prod(size) > _FEW_TILES * min(piece.area for piece in self.family.pieces)
        if self._hunt and is_large and self._may_tile_none:
            labels = self._hunt.tiling(_HUNT_CALLS * effort.conflicts, self.run)
            if labels is not None:
                self._grower.use(labels)

    def _prove(self, size: Size) -> bool:
        """Returns whether a proof was due, since the board is refuted but still open."""
        outcome, attempt = self._trials.outcomes.get(size), (size, self._trials.effort)
        is_due = outcome and outcome.refuted and attempt not in self._proofs_tried
        if not (is_due and self.known.is_open(size) and self.run.seconds_left()):
            return False
        announce(f"proving {write_size(size)} impossible")
        self._proofs_tried.add(attempt)
        self._refuter.prove(size)
        return True

    def _settle(self, size: Size) -> bool:
        """With its proof, so that a run that is to be resumed loses no slow refutation."""
        self._decide(size)
        self._prove(size)
        return not self.known.is_open(size)

    def _decide(self, size: Size) -> None:
        if self._refuter.at_a_glance(size):
            return
        if (labels := self._grower.tiling(size)) is None:
            self._refuter.rule_out(size)
        elif not self._grower.use(labels):
            longest = self.known.longest_first(size)[0]
            self._stunted[strip := _freed(size, longest)] += 1
            if self._stunted[strip] >= _STUNTED and len(longest) == 1:
                self._refuter.scan(size, longest[0], self._trials.effort.states, solved_too=True)
