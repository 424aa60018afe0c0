"""Making the most of a tiling: it is grown along every free side, or along as many as it can be.

Where tilings may lie side by side, the bands are whole rectangles, which are mostly known already.
Otherwise the SAT solver looks for a tiling with bands in it. Tied sides grow together.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import combinations, islice, product
from math import lcm, prod
from operator import sub

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.growth.bands import (
    Growth,
    framed,
    keeps_area,
    likely_steps,
    may_adjoin,
    side_by_side,
)
from pavage.errors import CheckFailed
from pavage.geometry import Board
from pavage.kernel.errors import Unverified
from pavage.kernel.families.boards import Boards
from pavage.questions.classify.chart import IMPOSSIBLE, UNKNOWN
from pavage.questions.classify.facts import Fact, sizes_from
from pavage.questions.classify.sizes.knowledge import Knowledge, Tie
from pavage.questions.classify.sizes.sums import Sums, bands_of
from pavage.questions.classify.sizes.trials import Trials
from pavage.spec.shapes import Size

_TRIES = 3  # steps on which the solver may give up, and steps for several sides together
_FRAME_TRIES = 20  # steps for bands that are whole rectangles, which are soon found or refuted
_BOX_STEPS = 8  # of a sum with three free sides: those along each axis that are combined
_MOST_STUNTED_SUMS = 200  # that would not grow, after which the larger ones are left

Choices = Mapping[Tie, Sequence[int]]  # the steps that the sides of some letters may take


def fact_of(growth: Growth) -> Fact:
    return Fact(sizes_from(growth.smallest, growth.steps), "solved", growth.certificate())


def _spread(steps: Size) -> int:
    """The smaller it is, the more sizes these steps reach."""
    return prod(filter(None, steps))


class SideGrower:
    def __init__(self, known: Knowledge, trials: Trials) -> None:
        self.known, self.trials, self.family = known, trials, known.family
        whole, free = {k: v for k, v in self.family.items() if k != "holes"}, self.family.free_axes
        forms = Board(self.family.sample).forms
        self._rectangles = Sums(Boards(whole), forms, free) if may_adjoin(self.family) else None
        self._sums = None if self.family.corner_holes else self._rectangles  # that are boards
        # Whether the bands that a board needs are boards too, and so are met by the search.
        self._has_its_bands = self.family.is_plain

    def tiling(self, size: Size) -> Ints | None:
        if self._sums is not None and size in self._sums:
            return self._sums.labels(size)
        growth = self.trials.solve(size).growth
        return growth.labels if growth else None

    def take(self, fact: Fact) -> Fact:
        """Of a checked fact that is a tiling: all that it proves. Its rectangles join the sums."""
        if not fact.certificate or "labels" not in fact.certificate:
            return fact
        growth = Growth.from_certificate(fact.certificate)
        if self._sums is not None and all(growth.smallest):
            self._sums.add(growth.at(growth.smallest))
            self._sums.add(growth.labels)
        return whole if self.known.is_true(whole := fact_of(growth)) else fact

    def use(self, labels: Ints) -> bool:
        """Returns False if the tiling decides its own board and no other."""
        size, is_open = labels.shape, self.known.is_open
        if self._sums is not None:
            self._sums.add(labels)
            if is_open(size) and not self._has_its_bands:
                self._find_bands(self._sums, size, _TRIES)
            self._grow_sum(self._sums, size)
        if is_open(size) and not (self._sums is not None and self._has_its_bands):
            self._grow(labels)
        if is_stunted := is_open(size):
            self.known.learn(fact_of(Growth.fixed(labels, self.known.boards.holes_at(size))))
        return not is_stunted

    def _likely(self, size: Size, choices: Choices) -> Iterator[Size]:
        """The steps that nothing known rules out, the smallest first."""
        holes, found = len(self.known.boards.holes_at(size)), []
        for chosen in product(*choices.values()):
            by_axis = {a: step for tie, step in zip(choices, chosen, strict=True) for a in tie}
            found.append(tuple(by_axis.get(axis, 0) for axis in range(len(size))))
        for steps in sorted(found, key=lambda steps: (_spread(steps), steps)):
            is_likely = keeps_area(self.family, size, steps, holes)
            if is_likely and not self.known.meets(sizes_from(size, steps), IMPOSSIBLE):
                yield steps

    def _every_choice(self, size: Size) -> dict[Tie, list[int]]:
        return dict.fromkeys(self.known.growing_ties(size), likely_steps(self.family))

    # Side by side.

    def _find_bands(self, sums: Sums, size: Size, tries: int) -> Size | None:
        """The first likely steps whose bands can be tiled, though those may not be boards."""

        def is_sum(block: Size) -> bool:
            if block not in sums and (growth := self.trials.rectangle(block)):
                sums.add(growth.labels)
            return block in sums

        likely = islice(self._likely(size, self._every_choice(size)), tries)
        return next((s for s in likely if all(map(is_sum, bands_of(size, s)))), None)

    def _framed(self, labels: Ints) -> Growth | None:
        """Where all the holes keep to one corner, bands can lie beside the far edges."""
        boards, size = self.known.boards, labels.shape
        margins = list(map(boards.margins, boards.axes))
        if self._rectangles is None or any(all(margins[axis]) for axis in self.family.free_axes):
            return None
        if not (steps := self._find_bands(self._rectangles, size, _FRAME_TRIES)):
            return None
        before = tuple(step * bool(far) for step, (_, far) in zip(steps, margins, strict=True))
        core = Growth.fixed(labels, boards.holes_at(size))
        return framed(core, before, tuple(map(sub, steps, before)), self._rectangles.labels)

    def _grow_sum(self, sums: Sums, size: Size) -> None:
        """By the steps that keep the theorem's period shortest."""
        period = self.known.period
        choices = [
            sorted(each, key=lambda step: lcm(period, step or 1)) for each in sums.steps(size)
        ]
        if len(sums.free_axes) == 3:
            choices = [each[:_BOX_STEPS] for each in choices]
        rated = ((lcm(period, *filter(None, s)), _spread(s), s) for s in product(*choices))
        for _, _, steps in sorted(rated):
            if size in sums and all(block in sums for block in bands_of(size, steps)):
                if self.known.would_keep(sizes_from(size, steps)):
                    self.known.learn(fact_of(side_by_side(size, steps, sums.labels)))
                return

    def grow_all_sums(self) -> None:
        """Those beyond the boards that a round has reached cost no search."""
        chart, run, stunted = self.known.chart, self.trials.run, 0
        if self._sums is None or UNKNOWN not in chart.codes:
            return
        sizes = np.array(sorted(self._sums, key=prod), int).reshape(-1, len(chart.axes))
        sizes = sizes[(sizes >= [sides.first for sides in self.known.every]).all(axis=1)]
        slots = tuple(axis.slots(sides) for axis, sides in zip(chart.axes, sizes.T, strict=True))
        for size in map(tuple, sizes[chart.codes[slots] == UNKNOWN].tolist()):
            # The tilings of boxes take too long to check once the time is up.
            if stunted == _MOST_STUNTED_SUMS or (len(size) == 3 and not run.seconds_left()):
                return
            if self.known.is_open(size):
                self._grow_sum(self._sums, size)
                stunted += self.known.is_open(size)

    # With bands from the SAT solver.

    def _first_growth(self, size: Size, choices: Choices, most: int | None = None) -> Growth | None:
        """Among the first so many likely steps."""
        outcomes = (self.trials.grow(size, s) for s in islice(self._likely(size, choices), most))
        unrefuted = islice((each for each in outcomes if not each.refuted), _TRIES)
        return next((each.growth for each in unrefuted if each.growth), None)

    def _may_gain(self, size: Size, tie: Tie) -> bool:
        """Whether some open board is longer on these axes, and no shorter on any."""
        longer = tuple(side + (axis in tie) for axis, side in enumerate(size))
        return self.known.meets(sizes_from(longer, (1,) * len(size)), UNKNOWN)

    def _grow(self, labels: Ints) -> None:
        """The smallest steps mostly work at once. If not, each letter is tried alone first."""
        size = labels.shape
        if not (choices := self._every_choice(size)):
            return
        self._learn(self._first_growth(size, choices, 1))
        if self.known.is_open(size) and self.family.corner_holes:
            self._learn(self._framed(labels))
        if not self.known.is_open(size):
            return
        alone = {}
        for tie, steps in choices.items():
            if self._may_gain(size, tie) and (growth := self._first_growth(size, {tie: steps})):
                alone[tie] = growth
                choices[tie] = [step for step in steps if step >= growth.steps[tie[0]]]
        for number in range(len(alone), 1, -1):
            if self.known.is_open(size):
                for ties in combinations(alone, number):
                    self._learn(self._first_growth(size, {t: choices[t] for t in ties}, _TRIES))
        for growth in alone.values():
            self._learn(growth)

    def _learn(self, growth: Growth | None) -> None:
        with suppress(CheckFailed, Unverified):  # see `find_spaced_growth`
            if growth:
                self.known.learn(fact_of(growth))
