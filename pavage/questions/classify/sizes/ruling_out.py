"""Reasons why a board has no tiling, which should rule out as many other boards as they can.

The plainest come first: the area of the board or of a slice, a line that no tiling crosses, a
pocket, a colouring, the scan of a strip or of a rim, and only then a proof for that board alone.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain, product
from math import prod
from typing import Any

from pavage.backends.base import TooLarge
from pavage.backends.methods.growth.bands import natural_period
from pavage.questions.classify.chart import SOLVED, UNKNOWN
from pavage.questions.classify.facts import Fact, Sides, holds, sizes_from, with_axis
from pavage.questions.classify.finders.colourings import (
    by_area,
    classes_around,
    colouring_of,
    is_unbalanced,
    stripes_of,
    typical_size,
)
from pavage.questions.classify.finders.one_board import short_proof
from pavage.questions.classify.finders.pockets import pocket_of
from pavage.questions.classify.finders.strips import StripScan
from pavage.questions.classify.motions import plainest_motions
from pavage.questions.classify.sizes.knowledge import Knowledge, suits_lean
from pavage.questions.classify.sizes.sections import faults_of, slices_of
from pavage.questions.classify.sizes.trials import Trials
from pavage.spec.shapes import Size

_FEW_STATES = 1_000  # such a scan costs less than finding out whether it is needed
_FEW_NODES = 60  # of the search for a pocket that a reader can follow
_FREE = -1  # in the size of a strip
_WIDE_STRIPS = 2  # a narrower strip may have more states than a wider one, but seldom two do
_MOST_RIM_CELLS = 12  # in one column of the rim of a box
_MOST_COLOURED_CELLS = 30_000  # of a box on which a colouring is sought


class Refuter:
    def __init__(self, known: Knowledge, trials: Trials) -> None:
        self.known, self.trials, self.family = known, trials, known.family
        self._is_box, self._motions = len(self.family.sides) == 3, plainest_motions(known.boards)
        self._colourings: list[Mapping[str, Any]] = []  # that have been found
        self._coloured: set[tuple[Size, tuple[int, ...]]] = set()
        self._scanned: dict[tuple[Size, int], list[Fact]] = {}
        self._too_large: dict[tuple[Size, int], int] = {}  # for so many states

    def at_a_glance(self, size: Size) -> bool:
        """Tries the reasons that need no search. Returns whether one rules the board out."""
        area, holes = by_area(self.family), self.known.boards.holes_at(size)
        is_by_area = is_unbalanced(area, size, holes)
        ready: list[Mapping[str, Any]] = [area] * is_by_area
        # The volume may split boxes into hundreds of classes, where stripes need a few.
        if self._is_box or not is_by_area:
            stripes = stripes_of(self.trials.board(size)) if self._is_box else []
            ready += [c for c in (*self._colourings, *stripes) if is_unbalanced(c, size, holes)]
        self._learn_class(size, self._growing_axes(size), ready)
        if not (is_by_area or suits_lean(self.family)) and self.known.is_open(size):
            guesses = chain(slices_of(self.known, size), faults_of(self.known, size))
            self.known.learn_first_true(g for g in guesses if self.known.has_room_for(g.sizes))
        return is_by_area or not self.known.is_open(size)

    def rule_out(self, size: Size) -> None:
        """For a board that the solver has refuted, or has given up on."""
        is_open, states = self.known.is_open, self.trials.effort.states
        refuted = size in self.trials.outcomes
        axes = [tie[0] for tie in self.known.longest_first(size) if len(tie) == 1]
        self._find_pocket(size)
        if is_open(size):
            self._colour(size)
        for axis in axes:
            if is_open(size):
                self.scan(size, axis, _FEW_STATES, solved_too=not refuted)
        for axis in axes[:1]:
            worth_more = is_open(size) and not self._is_too_wide(size, axis)
            if worth_more and not (refuted and self._longer_is_solved(size, axis)):
                self.scan(size, axis, states, solved_too=not refuted)
        if "pieces" in self.family.features and self.known.chart.is_open_far_out:
            (self._scan_box_rims if self._is_box else self._scan_rims)(size)

    def prove(self, size: Size) -> None:
        """For a board that the solver has refuted, and that no family holds."""
        found = self._plain_proof(size)
        if not found and not suits_lean(self.family):
            axis = max(self.family.free_axes, key=lambda axis: (size[axis], axis))
            facts = self._strip_facts(size, axis, self.trials.effort.states)
            found = next((fact.certificate for fact in facts if holds(fact.sizes, size)), None)
        if found := found or self.trials.prove(size):
            self.known.learn(Fact(sizes_from(size), "impossible", found))

    def _plain_proof(self, size: Size) -> dict[str, Any] | None:
        """For one board, a count of crossings or a pocket is easier to follow than a scan."""
        short = short_proof(self.trials.board(size), self.trials.run)
        return dict(short) if short else self._pocket(size, ())

    def _growing_axes(self, size: Size) -> tuple[int, ...]:
        return tuple(sorted(axis for tie in self.known.growing_ties(size) for axis in tie))

    # Colourings.

    def _learn_class(
        self, size: Size, axes: Sequence[int], colourings: Sequence[Mapping[str, Any]]
    ) -> None:
        guesses = classes_around(self.known.boards, size, axes, colourings)
        self.known.learn_first_true(g for g in guesses if self.known.has_room_for(g.sizes))

    def _colour(self, size: Size) -> None:
        """Dominoes that may turn need no colouring but the area, on a board with no holes."""
        if not {"pieces", "holes"} & self.family.features:
            return
        self._colour_along(size, axes := self._growing_axes(size))
        ties = self.known.longest_first(size)
        if len(axes) == 3 and len(ties[-1]) == 1 and self.known.is_open(size):
            self._colour_along(size, tuple(axis for axis in axes if axis not in ties[-1]))

    def _colour_along(self, size: Size, axes: tuple[int, ...]) -> None:
        known, typical = self.known, typical_size(self.family, size, axes)
        if (typical, axes) in self._coloured or (
            self._is_box and prod(typical) > _MOST_COLOURED_CELLS
        ):
            return
        self._coloured.add((typical, axes))
        steps = tuple(natural_period(self.family) * (axis in axes) for axis in range(len(size)))
        alike = sizes_from(typical, None if known.boards.has(typical) else steps)
        if known.meets(alike, UNKNOWN) and (colouring := colouring_of(self.family, typical)):
            self._colourings.append(colouring)
            self._learn_class(typical, axes, [colouring])

    # Pockets.

    def _pocket(self, size: Size, axes: Sequence[int]) -> dict[str, Any] | None:
        """For this board, and those that are longer on these axes."""
        if suits_lean(self.family):
            return None
        sizes = sizes_from(size, tuple(int(axis in axes) for axis in range(len(size))))
        if self.known.meets(sizes, SOLVED):
            return None
        return pocket_of(self.known.boards, self.known.boards.spacing(sizes), _FEW_NODES)

    def _find_pocket(self, size: Size) -> None:
        """One that holds however long some sides are, and as many sides as can be."""
        for axes in self.known.ways_to_grow(size):
            if pocket := self._pocket(size, axes):
                steps = tuple(int(axis in axes) for axis in range(len(size)))
                self.known.learn(Fact(sizes_from(size, steps), "impossible", pocket))
                return

    # Scans.

    def _is_too_wide(self, size: Size, axis: int) -> bool:
        """Whether several narrower strips already had too many states for this round."""
        width = prod(size) // size[axis]
        narrower = [
            across
            for (across, depth), states in self._too_large.items()
            if not depth and across[axis] == _FREE and states == self.trials.effort.states
            if prod(with_axis(across, axis, 1)) < width
        ]
        return len(narrower) >= _WIDE_STRIPS

    def _longer_is_solved(self, size: Size, axis: int) -> bool:
        """If it is, the board is likely one of a few exceptions, and no scan is needed."""
        longer = with_axis(size, axis, size[axis] + natural_period(self.family))
        return self.known.meets(sizes_from(longer), SOLVED) or bool(
            self.trials.solve(longer).growth
        )

    @property
    def _rim_axes(self) -> list[int]:
        """A cylinder has edges along its rows only, and a twist leaves no edge to itself."""
        axes = {"plane": [1] if self.known.symmetries else [1, 0], "cylinder": [1]}
        return axes.get(self.family.topology, [])

    def _scan_rims(self, size: Size) -> None:
        effort = self.trials.effort
        if len(size) == len(self.family.free_axes) == 2:
            depths = range(1, min(effort.depth + 1, *size))
            for depth, axis in product(depths, self._rim_axes):
                self.scan((0, 0), axis, effort.states, depth=depth)

    def _scan_box_rims(self, size: Size) -> None:
        """For the boxes as thin as this one, while none is known to have a tiling.

        A rim goes through all the layers, so the box is turned until those are the thin side.
        """
        known, effort, free = self.known, self.trials.effort, self.family.free_axes
        thin = min(range(3), key=lambda axis: (len(free) == 2 and axis in free, size[axis], -axis))
        wide = [axis for axis in range(3) if axis != thin]
        slab = with_axis(known.every, thin, Sides(size[thin]))
        motion = self._motions.get((*wide, thin))
        if not (motion and {*wide} <= {*free}) or known.meets(slab, SOLVED):
            return
        depths = range(1, min(effort.depth + 1, *(size[axis] for axis in wide)))
        for depth, axis in product(depths, self._rim_axes):
            if known.meets(slab, UNKNOWN) and depth * size[thin] <= _MOST_RIM_CELLS:
                for fact in self._strip_facts((0, 0, size[thin]), axis, effort.states, depth):
                    known.learn(fact.moved(motion.inverse))

    def _strip_facts(self, size: Size, axis: int, states: int, depth: int = 0) -> list[Fact]:
        key = (with_axis(size, axis, _FREE), depth)

        def search() -> list[Fact] | None:
            with suppress(TooLarge):
                scan = StripScan(self.known.prover, size, axis, depth)
                return scan.facts(states, self.trials.turn())
            return None

        if key not in self._scanned and self._too_large.get(key, 0) < states:
            self._too_large[key] = states
            if (facts := self.trials.notes.attempt(("scan", *key, states), search)) is not None:
                self._scanned[key] = facts
                del self._too_large[key]
        return self._scanned.get(key, [])

    def scan(
        self, size: Size, axis: int, states: int, *, solved_too: bool = False, depth: int = 0
    ) -> None:
        """Its solved lengths are a last resort, since a tiling that grows is easier to believe."""
        for fact in self._strip_facts(size, axis, states, depth):
            if (solved_too or fact.status == "impossible") and self.known.would_keep(fact.sizes):
                self.known.learn(self._simplest(fact))

    def _simplest(self, fact: Fact) -> Fact:
        if fact.status == "solved" or any(sides.step for sides in fact.sizes):
            return fact
        simpler = self._plain_proof(tuple(sides.first for sides in fact.sizes))
        return fact._replace(certificate=simpler) if simpler else fact
