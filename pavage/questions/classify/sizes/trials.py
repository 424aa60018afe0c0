"""The costly searches about one size, each within the effort of the present round."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import (
    Growth,
    Outcome,
    at_size,
    find_spaced_growth,
    has_sums,
)
from pavage.kernel.families.boards import Boards
from pavage.questions.classify.facts import Spacing, sizes_from
from pavage.questions.classify.finders.effort import EFFORTS
from pavage.questions.classify.finders.one_board import proved_alone, solved_alone, turn_of
from pavage.questions.classify.notes import Notes
from pavage.scheduling.registry import the_one_to
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.shapes import Size


class Trials:
    def __init__(self, family: Family, boards: Boards, run: Run, notes: Notes) -> None:
        self.family, self.boards, self.run, self.notes = family, boards, run, notes
        self.effort = EFFORTS[0]
        self.outcomes: dict[Size, Outcome] = {}  # of single boards; a refutation is not yet proved
        self._refuted_by_sat: set[Size] = set()
        self._rectangles: dict[tuple[Any, ...], Growth | None] = {}

    def turn(self) -> Run:
        return turn_of(self.run, self.effort.seconds)

    def board(self, size: Size) -> Spec:
        return at_size(self.family, size, self.boards.holes_at(size))

    def grow(self, size: Size, steps: Size) -> Outcome:
        """A tiling of this size that grows by these steps, from the SAT solver."""
        spacing, conflicts = self.boards.spacing(sizes_from(size, steps)), self.effort.conflicts
        return self.notes.outcome(
            ("grow", size, steps, conflicts),
            lambda: find_spaced_growth(self.family, spacing, conflicts, self.run),
        )

    def _by_sat(self, size: Size) -> Outcome:
        if (outcome := self.grow(size, (0,) * len(size))).refuted:
            self._refuted_by_sat.add(size)
        return outcome

    def _by_backend(self, size: Size, backend: str) -> Outcome:
        return self.notes.outcome(
            ("solve", size, backend, self.effort.seconds),
            lambda: solved_alone(self.board(size), replace(self.turn(), backend=backend)),
        )

    def solve(self, size: Size) -> Outcome:
        if size in self.outcomes:
            return self.outcomes[size]
        # Where no rule applies, later rounds give all their time to the method that suits best.
        only_packs = has_sums(self.family) and self.effort.seconds
        outcome = Outcome(None) if only_packs else self._by_sat(size)
        if not outcome.is_decided and self.effort.seconds:
            outcome = self._by_backend(size, the_one_to("pack").name if only_packs else "auto")
        if outcome.is_decided:
            self.outcomes[size] = outcome
        return outcome

    def rectangle(self, size: Size) -> Growth | None:
        """A tiling of this size with no holes."""
        if not self.family.corner_holes:
            return self.solve(size).growth
        conflicts = self.effort.conflicts
        if (key := ("rectangle", size, conflicts)) not in self._rectangles:
            search = partial(find_spaced_growth, self.family, Spacing.of(size), conflicts, self.run)
            self._rectangles[key] = self.notes.outcome(key, search).growth
        return self._rectangles[key]

    def prove(self, size: Size) -> dict[str, Any] | None:
        is_easy = size in self._refuted_by_sat
        return self.notes.attempt(
            ("prove", size, self.effort.seconds),
            lambda: proved_alone(self.board(size), self.run, self.turn(), is_easy),
        )
