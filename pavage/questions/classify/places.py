"""The search for a theorem about holes anywhere.

It takes the open boards from the smallest up. Each is decided, and its gaps are then let grow, as
many as the same argument allows. A board with a tiling gets bands. For any other it tries the
area, a colouring, a pocket and the scan of its strip, and only then a proof for that board alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import combinations, islice, product
from math import comb, prod
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import (
    Growth,
    Outcome,
    area_unit,
    find_spaced_growth,
    keeps_area,
    likely_steps,
    natural_period,
)
from pavage.errors import BadInput, CheckFailed
from pavage.kernel.errors import Unverified
from pavage.kernel.families.coverage import Part
from pavage.processes import announce
from pavage.questions.classify.colourings import by_area, colouring_of
from pavage.questions.classify.facts import AXES, Fact, Sides, Spacing, sizes_from
from pavage.questions.classify.notes import Notes
from pavage.questions.classify.placed import Placed, fact_about
from pavage.questions.classify.pockets import pocket_of
from pavage.questions.classify.search import EFFORTS, Effort
from pavage.questions.classify.single import proved_alone, solved_alone, turn_of
from pavage.results.parts import Verdict
from pavage.spec.families import Family
from pavage.spec.shapes import Size, write_size

_MOST_PLACES = 100_000_000  # for the holes on the smallest board
_STEP_TRIES = 2  # for one gap, or for all together
_NODES_PER_CONFLICT = 0.02  # of the search for a pocket, beside those of a SAT call
_MISSES_OF_A_SIZE = 3  # after which a round passes over its other places

Gap = tuple[int, int]  # an axis, and one of its gaps
Attempt = Callable[[Spacing], Fact | None]


def _growing(fact: Fact | None) -> int:
    """How many of its gaps grow."""
    if not (fact and fact.spacing):
        return -1
    return sum(gap.step > 0 for gaps in fact.spacing.gaps for gap in gaps)


class PlaceSearch:
    def __init__(self, family: Family, run: Run, notes: Notes | None = None) -> None:
        self.family, self.run, self.effort = family, run, EFFORTS[0]
        self.notes = notes or Notes(run)
        self.known = Placed(family)
        self.boards = self.known.boards
        smallest = tuple(sides.first for sides in self.boards.every)
        if comb(prod(smallest), family.anywhere) > _MOST_PLACES:
            cause = f"the holes have over {_MOST_PLACES:,} places on {write_size(smallest)}"
            raise BadInput(f"{cause}; write letters for the sides, and ask for a `verdict`")
        self._colourings: list[dict[str, Any]] = []
        self._coloured: set[Any] = set()  # the residues for which one was sought

    def families(self) -> list[Fact]:
        return self.known.families()

    def take(self, fact: Fact) -> None:
        if not self.known.includes(fact.part):
            self._learn(fact)

    def take_tiling(self, labels: Ints, holes: Iterable[Size]) -> None:
        board = Spacing.of(labels.shape, holes)
        self.take(fact_about(board, "solved", Growth.fixed(labels, board.holes).certificate()))
        self._learn(self._grown(board))

    # The order of the boards.

    def _sizes(self, most: int) -> list[Size]:
        """Those whose letters are at most so far above their least values."""
        values = product(*(range(least, least + most + 1) for least in self.family.least_values))
        return sorted((self.family.size_at(*each) for each in values), key=lambda s: (prod(s), s))

    def round(self, effort: Effort) -> Iterator[None]:
        """Pauses after each board."""
        self.effort, misses, passed_over, done = effort, 0, list[Part](), set[Size]()
        longest = 4 * effort.window + 4 * natural_period(self.family)
        for most in range(2, longest, 2):
            for size in (size for size in self._sizes(most) if size not in done):
                done.add(size)
                missed_here = 0
                for board in self.known.open_boards(size):
                    if misses >= effort.misses or not self.run.seconds_left():
                        return
                    announce(f"deciding {write_size(size)} without {board.holes}")
                    missed_here += not self._decide(board)
                    yield
                    if missed_here == _MISSES_OF_A_SIZE:
                        break
                misses += missed_here
                passed_over += [sizes_from(size)] * bool(missed_here)
            if not self.known.open_board(passed_over):
                return

    def _learn(self, fact: Fact | None) -> bool:
        if fact:
            self.known.learn(fact)
            self.notes.proved(fact)
        return bool(fact)

    def _decide(self, board: Spacing) -> bool:
        if self._learn(self._by_area(board.size) or self._by_colourings(board, self._colourings)):
            return True
        outcome = self._solve(board)
        if growth := outcome.growth:
            fact = self._grown(board) or fact_about(board, "solved", growth.certificate())
            return self._learn(self._or_scanned(board, fact))
        return self._learn(self._ruled_out(board, outcome.refuted))

    # Letting gaps grow.

    def _checked(self, part: Part, status: Verdict, certificate: Any) -> Fact | None:
        with suppress(CheckFailed, Unverified):
            self.known.prover.check(part, status, certificate)
            return fact_about(part, status, certificate)
        return None

    @property
    def _room(self) -> int:
        """A gap of this length is taken to be as good as any longer one."""
        return self.boards.reach + self.effort.depth

    def _gaps(self, board: Spacing, axes: Iterable[int]) -> list[Gap]:
        """Those worth growing, the longest first. On a fixed side, those that may first shrink."""
        lengths = {
            (axis, gap): length
            for axis in axes
            for gap, (length, _) in enumerate(board.gaps[axis])
            if axis in self.family.free_axes or length > self._room
        }
        return sorted(lengths, key=lambda gap: -lengths[gap])

    def _with_step(self, spacing: Spacing, gaps: Iterable[Gap], step: int) -> Spacing:
        for axis, gap in gaps:
            length = spacing.gaps[axis][gap].first
            first = min(length, self._room + (length - self._room) % step)
            spacing = spacing.with_gap(axis, gap, Sides(first, step))
        return spacing

    def _widest(
        self,
        board: Spacing,
        gaps: list[Gap],
        choices: Callable[[Spacing, list[Gap]], Iterable[Spacing]],
        attempt: Attempt,
    ) -> Fact | None:
        """All the gaps grow at once if they can. If not, they are added one by one."""

        def first_fact(spacing: Spacing, added: list[Gap]) -> Fact | None:
            return next(filter(None, map(attempt, choices(spacing, added))), None)

        if widest := first_fact(board, gaps):
            return widest
        for gap in gaps if len(gaps) > 1 else ():
            widest = first_fact((widest and widest.spacing) or board, [gap]) or widest
        return widest

    def _steps(self, status: Verdict, steps: Iterable[int], tries: int | None = None) -> Any:
        """Makes the choices of `_widest`: the steps that nothing known rules out."""

        def is_likely(spacing: Spacing) -> bool:
            size, by = zip(*spacing.sides, strict=True)
            has_area = status != "solved" or keeps_area(self.family, size, by, len(spacing.order))
            return has_area and not self.known.contradicts(spacing, status)

        def choices(spacing: Spacing, gaps: list[Gap]) -> Iterator[Spacing]:
            wider = (self._with_step(spacing, gaps, step) for step in steps)
            return islice(filter(is_likely, wider), tries)

        return choices

    # A board with a tiling.

    def _find(self, spacing: Spacing) -> Outcome:
        if not self.run.seconds_left():
            return Outcome(None)
        return find_spaced_growth(self.family, spacing, self.effort.conflicts, self.run)

    def _solve(self, board: Spacing) -> Outcome:
        outcome = self._find(board)
        if outcome.growth or outcome.refuted or not self.effort.seconds:
            return outcome
        spec = self.family.sized(board.size, board.holes)
        return solved_alone(spec, turn_of(self.run, self.effort.seconds))

    def _grown(self, board: Spacing) -> Fact | None:
        def attempt(spacing: Spacing) -> Fact | None:
            key = ("grow", spacing, self.effort.conflicts)
            growth = self.notes.attempt(key, lambda: self._find(spacing).growth)
            return growth and self._checked(spacing, "solved", growth.certificate())

        choices = self._steps("solved", likely_steps(self.family), _STEP_TRIES)
        return self._widest(board, self._gaps(board, self.boards.axes), choices, attempt)

    # A board with none, or none that was found.

    def _by_area(self, size: Size) -> Fact | None:
        unit = area_unit(self.family)
        if (prod(size) - self.family.anywhere) % unit == 0:
            return None
        divisors = [step for step in range(1, unit + 1) if unit % step == 0]
        for steps in sorted(product(divisors, repeat=len(size)), key=prod):
            firsts = tuple((side - 1) % step + 1 for side, step in zip(size, steps, strict=True))
            if fact := self._checked(sizes_from(firsts, steps), "impossible", by_area(self.family)):
                return fact
        return None

    def _by_colourings(self, board: Spacing, colourings: Iterable[dict[str, Any]]) -> Fact | None:
        """Only a side that is too short for some tile may stay as it is."""
        thin = [axis for axis, side in enumerate(board.size) if side <= self.boards.reach]
        kept_axes = (kept for count in range(len(thin) + 1) for kept in combinations(thin, count))
        for kept, colouring in product(kept_axes, colourings):
            cycle = colouring.get("modulus", 1)
            for times in (times for times in range(1, cycle + 1) if cycle % times == 0):
                steps = times * np.array(np.shape(colouring["weights"]))
                gaps = (
                    along if axis in kept else tuple(Sides(n % step, step) for n, _ in along)
                    for axis, (along, step) in enumerate(
                        zip(board.gaps, steps.tolist(), strict=True)
                    )
                )
                spacing = board._replace(gaps=tuple(gaps))
                if fact := self._checked(spacing, "impossible", colouring):
                    return fact
        return None

    def _new_colourings(self, board: Spacing) -> Iterator[dict[str, Any]]:
        """Of boards with the same residues on which a colouring cannot lean on a short side."""
        period, reach = natural_period(self.family), self.boards.reach
        roomy = 4 * (reach + 1)
        holes = frozenset(tuple(at % period for at in hole) for hole in board.holes)
        for thin in (0, reach):
            size = tuple(
                side if side <= thin or side >= roomy else roomy + (side - roomy) % period
                for side in board.size
            )
            residues = tuple(-side if side <= thin else side % period for side in size)
            if (residues, holes) not in self._coloured:
                self._coloured.add((residues, holes))
                if colouring := colouring_of(self.family, size, board.holes):
                    self._colourings.append(dict(colouring))
                    yield self._colourings[-1]

    def _by_pocket(self, board: Spacing) -> Fact | None:
        def attempt(spacing: Spacing) -> Fact | None:
            nodes = int(self.effort.conflicts * _NODES_PER_CONFLICT)
            pocket = pocket_of(self.boards, spacing, nodes)
            return fact_about(spacing, "impossible", pocket) if pocket else None

        gaps = self._gaps(board, self.boards.axes)
        return self._widest(board, gaps, self._steps("impossible", [1]), attempt) or attempt(board)

    def _scanned(self, board: Spacing, status: Verdict) -> Fact | None:
        axis = self._long_axis(board)
        self.known.prover.most_states = self.effort.states
        certificate = {"kind": "strip", "along": AXES[axis]}
        choices = self._steps(status, sorted({1, *likely_steps(self.family)}))
        gaps = self._gaps(board, [axis])
        return self._widest(board, gaps, choices, lambda s: self._checked(s, status, certificate))

    def _long_axis(self, board: Spacing) -> int:
        return max(self.boards.axes, key=lambda a: (a in self.family.free_axes, board.size[a], a))

    def _or_scanned(self, board: Spacing, fact: Fact) -> Fact:
        """A scan is harder to follow, so it is used only for long gaps that would not grow."""
        gaps = (fact.spacing or board).gaps[self._long_axis(board)]
        if not any(length > self._room and not step for length, step in gaps):
            return fact
        return self._scanned(board, fact.status) or fact

    def _ruled_out(self, board: Spacing, refuted: bool) -> Fact | None:
        for colouring in self._new_colourings(board):
            if fact := self._by_colourings(board, [colouring]):
                return fact
        if fact := self._by_pocket(board):
            return self._or_scanned(board, fact)
        if max(board.size) > self._room and (fact := self._scanned(board, "impossible")):
            return fact
        if not refuted:
            return None
        spec = self.family.sized(board.size, board.holes)
        turn, is_easy = turn_of(self.run, self.effort.seconds), not self.effort.seconds
        proof = self.notes.attempt(
            ("prove", board, self.effort.seconds),
            lambda: proved_alone(spec, self.run, turn, is_easy),
        )
        return fact_about(board, "impossible", proof) if proof else None
