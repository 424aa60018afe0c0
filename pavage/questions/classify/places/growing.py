"""Tilings of boards with holes anywhere, with bands in their gaps."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import (
    Growth,
    Outcome,
    find_spaced_growth,
    framed,
    keeps_area,
    likely_steps,
    may_adjoin,
)
from pavage.questions.classify.facts import Fact, Spacing, with_axis
from pavage.questions.classify.finders.effort import Effort
from pavage.questions.classify.finders.one_board import solved_alone, turn_of
from pavage.questions.classify.notes import Notes
from pavage.questions.classify.places.knowledge import PlaceKnowledge
from pavage.questions.classify.places.widening import (
    Gap,
    gaps_of,
    length_of,
    widest,
    with_step,
)
from pavage.spec.families import Family
from pavage.spec.shapes import Size

_STEP_TRIES = 2  # of the SAT solver, for one gap or for all together


class _NoRectangle(Exception):
    """A band cannot be made of whole rectangles."""


class GapGrower:
    """Without rules, whole rectangles are laid round a tiling. Other bands need a SAT solver."""

    def __init__(self, family: Family, known: PlaceKnowledge, run: Run, notes: Notes) -> None:
        self.family, self.known, self.run, self.notes = family, known, run, notes
        self._outcomes: dict[Spacing, Outcome] = {}
        self._usual_step = likely_steps(family)[-1]  # the least with which all gaps have grown

    def set_effort(self, effort: Effort) -> None:
        self.effort = effort
        # A gap of this length is taken to be as good as any longer one.
        self.room = self.known.boards.reach + effort.depth
        self._outcomes = {key: each for key, each in self._outcomes.items() if each.is_decided}

    def take(self, growth: Growth) -> None:
        """A tiling of one board."""
        self._outcomes[Spacing.of(growth.labels.shape, growth.holes)] = Outcome(growth)

    def find(self, spacing: Spacing) -> Outcome:
        if spacing not in self._outcomes:
            conflicts = self.effort.conflicts
            self._outcomes[spacing] = self.notes.outcome(
                ("grow", spacing, conflicts),
                lambda: find_spaced_growth(self.family, spacing, conflicts, self.run),
            )
        return self._outcomes[spacing]

    def solve(self, board: Spacing) -> Outcome:
        """Later rounds give a hard board to the methods of `solve`."""
        if not self.find(board).is_decided and (seconds := self.effort.seconds):
            spec = self.family.sized(board.size, board.holes)
            self._outcomes[board] = self.notes.outcome(
                ("solve", board, seconds), lambda: solved_alone(spec, turn_of(self.run, seconds))
            )
        return self._outcomes[board]

    def _rectangle(self, size: Size) -> Ints:
        """A long one is sought in two parts first."""
        long_axis = int(np.argmax(size))
        if (part := min(size)) * 2 < size[long_axis] and Spacing.of(size) not in self._outcomes:
            with suppress(_NoRectangle):
                parts = (with_axis(size, long_axis, n) for n in (part, size[long_axis] - part))
                self.take(
                    Growth.fixed(np.concatenate(list(map(self._rectangle, parts)), long_axis))
                )
        has_area = keeps_area(self.family, size, (0,) * len(size))
        if not (has_area and (growth := self.find(Spacing.of(size)).growth)):
            raise _NoRectangle
        return growth.labels

    def _framed(self, spacing: Spacing) -> Growth | None:
        grows_inside = any(gap.step for gaps in spacing.gaps for gap in gaps[1:-1])
        if grows_inside or not may_adjoin(self.family):
            return None
        before, after = (tuple(gaps[end].step for gaps in spacing.gaps) for end in (0, -1))
        blank = Growth.fixed(np.zeros(spacing.size, np.int16))
        try:
            framed(blank, before, after, self._rectangle)  # the frame is the cheaper part to find
        except _NoRectangle:
            return None
        core = self.find(spacing.first).growth
        return core and framed(core, before, after, self._rectangle)

    def _likely(
        self, spacing: Spacing, gaps: list[Gap], rooms: Sequence[int]
    ) -> list[list[Spacing]]:
        """For each step that nothing known rules out, the families with each room.

        A longer step makes far more classes of boards. So once one has served for all gaps, longer
        ones are only for gaps that are long and still do not grow.
        """
        longest = max(length_of(spacing, gap) for gap in gaps)
        is_stuck = longest > self.room + self._usual_step
        steps = (step for step in likely_steps(self.family) if is_stuck or step <= self._usual_step)
        wider = (
            dict.fromkeys(with_step(spacing, useful, step, room) for room in rooms)
            for step in steps
            if (useful := [gap for gap in gaps if self._has_room(gap, step)])
        )
        return [likely for each in wider if (likely := list(filter(self._may_grow, each)))]

    def _has_room(self, gap: Gap, step: int) -> bool:
        """On a short fixed side, a band would hardly ever be repeated."""
        sides = self.known.boards.every[gap[0]]
        return bool(sides.step) or sides.first > 2 * step

    def _may_grow(self, spacing: Spacing) -> bool:
        size, steps = zip(*spacing.sides, strict=True)
        has_area = keeps_area(self.family, size, steps, len(spacing.order))
        return has_area and not self.known.contradicts(spacing, "solved")

    def _attempt(self, spacing: Spacing, gaps: list[Gap], rooms: Sequence[int]) -> Fact | None:
        likely = self._likely(spacing, gaps, rooms)
        framings = ((wider, self._framed(wider)) for each in likely for wider in each)
        searches = (
            (wider, self.find(wider).growth)
            for each in likely[:_STEP_TRIES]
            for wider in (each[0], each[-1])
        )
        for wider, growth in chain(framings, searches):
            if growth and (fact := self.known.checked(wider, "solved", growth.certificate())):
                return fact
        return None

    def grown_from_less(self, board: Spacing) -> Fact | None:
        """From a smaller board, with all its gaps growing. That needs no tiling of this one."""
        fact = self._attempt(board, gaps_of(board, range(len(board.gaps))), range(self.room + 1))
        if fact:
            self._usual_step = min(self._usual_step, max(sides.step for sides in fact.sizes))
        return fact

    def grown(self, board: Spacing, gaps: list[Gap]) -> Fact | None:
        """As many of these gaps as will grow, of a board that has a tiling."""
        rooms = range(self.room, 2 * self.room + 1)
        return widest(board, gaps, lambda spacing, added: self._attempt(spacing, added, rooms))
