"""The rounds of the search for the places of holes.

Each takes the open boards from the smallest up. Each is decided, and its gaps are then let grow, as
many as the same argument allows. A board with a tiling gets bands. For any other it tries the
area, a colouring, a pocket and the scan of a rim or a strip, and only then a proof for it alone.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import combinations, product
from math import comb, prod
from typing import Any

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.growth.bands import (
    Growth,
    area_unit,
    likely_steps,
    natural_period,
)
from pavage.errors import BadInput
from pavage.kernel.families.coverage import Part
from pavage.processes import announce
from pavage.questions.classify.facts import AXES, Fact, Sides, Spacing, sizes_from
from pavage.questions.classify.finders.colourings import (
    by_area,
    colouring_of,
    is_unbalanced,
    steps_for,
)
from pavage.questions.classify.finders.effort import EFFORTS, Effort
from pavage.questions.classify.finders.one_board import proved_alone, turn_of
from pavage.questions.classify.finders.pockets import pocket_of
from pavage.questions.classify.notes import Notes
from pavage.questions.classify.places.growing import GapGrower
from pavage.questions.classify.places.knowledge import PlaceKnowledge
from pavage.questions.classify.places.widening import Gap, gaps_of, length_of, widest, with_step
from pavage.results.parts import Verdict
from pavage.results.verdicts import OneBoard
from pavage.spec.families import Family
from pavage.spec.shapes import Size, write_size

_MOST_PLACES = 100_000_000  # for the holes on the smallest board
_SMALL_BOARD = 400  # cells; solving it is quicker than trying smaller boards in its place
_CONFLICTS_PER_NODE = 50  # the search for a pocket has fewer nodes than a SAT call has conflicts
_MISSES_OF_A_SIZE = 3  # after which a round passes over its other places

Prove = Callable[[Spacing], Fact | None]


def _classes_of(board: Spacing, steps: Size, is_modular: bool) -> Iterator[Spacing]:
    """Families with these steps that hold the board, the widest first.

    A weight that falls as the board grows may not yet be negative on the first few sizes.
    """
    whole = board
    for gap in (gaps := gaps_of(board, [axis for axis, step in enumerate(steps) if step])):
        whole = with_step(whole, [gap], steps[gap[0]], 0)
    yield whole
    for gap in () if is_modular else gaps:
        step = steps[gap[0]]
        if length_of(board, gap) >= step:
            yield whole.with_gap(*gap, Sides(length_of(whole, gap) + step, step))


class PlaceSearch:
    def __init__(self, family: Family, run: Run, notes: Notes | None = None) -> None:
        self.family, self.run, self.effort = family, run, EFFORTS[0]
        self.notes = notes or Notes(run)
        self.known = PlaceKnowledge(family)
        self.boards = self.known.boards
        self.grower = GapGrower(family, self.known, run, self.notes)
        self.grower.set_effort(self.effort)
        smallest = tuple(sides.first for sides in self.boards.every)
        if comb(prod(smallest), family.anywhere) > _MOST_PLACES:
            cause = f"the holes have over {_MOST_PLACES:,} places on {write_size(smallest)}"
            raise BadInput(f"{cause}; write letters for the sides, and ask for a `verdict`")
        self._steps = sorted({1, *likely_steps(family)})  # with which a scan is tried
        self._colourings: list[dict[str, Any]] = []
        self._coloured: set[Any] = set()  # the residues for which one was sought

    def families(self) -> list[Fact]:
        return self.known.families()

    def take(self, fact: Fact) -> None:
        if not self.known.includes(fact.part):
            self._learn(fact)

    def take_tiling(self, labels: Ints, holes: Iterable[Size]) -> None:
        board, growth = Spacing.of(labels.shape, holes := list(holes)), Growth.fixed(labels, holes)
        self.take(Fact.about(board, "solved", growth.certificate()))
        self.grower.take(growth)
        self._learn(self._solved(board, growth))

    # The order of the boards.

    def _sizes(self, most: int) -> list[Size]:
        """Those whose letters are at most so far above their least values."""
        values = product(*(range(least, least + most + 1) for least in self.family.least_values))
        return sorted((self.family.size_at(*each) for each in values), key=lambda s: (prod(s), s))

    def round(self, effort: Effort) -> Iterator[None]:
        """Pauses after each board."""
        self.effort, misses, passed_over, done = effort, 0, list[Part](), set[Size]()
        self.grower.set_effort(effort)
        longest = 4 * effort.window + 4 * natural_period(self.family)
        for most in range(2, longest, 2):
            for size in (size for size in self._sizes(most) if size not in done):
                done.add(size)
                missed_here = 0
                if not self.run.seconds_left():
                    return
                for board in self.known.open_boards(size):
                    if misses >= effort.misses or not self.run.seconds_left():
                        return
                    announce(f"deciding {OneBoard.first_of(board)}")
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
        is_small = prod(board.size) <= _SMALL_BOARD
        may_be_solved = not is_small or self.grower.find(board).growth
        if may_be_solved and self._learn(self.grower.grown_from_less(board)):
            return True
        outcome = self.grower.solve(board)
        if outcome.growth:
            return self._learn(self._solved(board, outcome.growth))
        return self._learn(self._ruled_out(board, outcome.refuted))

    def _gaps(self, board: Spacing, axes: Iterable[int]) -> list[Gap]:
        """Those worth growing. On a fixed side, they are those that may first shrink."""
        return [
            gap
            for gap in gaps_of(board, axes)
            if gap[0] in self.family.free_axes or length_of(board, gap) > self.grower.room
        ]

    def _widest(
        self, board: Spacing, axes: Iterable[int], steps: list[int], prove: Prove
    ) -> Fact | None:
        def attempt(spacing: Spacing, gaps: list[Gap]) -> Fact | None:
            choices = product(steps, (0, self.grower.room))
            wider = dict.fromkeys(with_step(spacing, gaps, *choice) for choice in choices)
            return next(filter(None, map(prove, wider)), None)

        return widest(board, self._gaps(board, axes), attempt)

    # A board with a tiling.

    def _solved(self, board: Spacing, growth: Growth) -> Fact:
        grown = self.grower.grown(board, self._gaps(board, self.boards.axes))
        return self._or_scanned(board, grown or Fact.about(board, "solved", growth.certificate()))

    # A board with none, or none that was found.

    def _by_area(self, size: Size) -> Fact | None:
        if (prod(size) - self.family.anywhere) % area_unit(self.family) == 0:
            return None
        colouring = dict(by_area(self.family))
        for steps in steps_for(colouring, self.boards.axes):
            firsts = tuple((side - 1) % step + 1 for side, step in zip(size, steps, strict=True))
            if fact := self.known.checked(sizes_from(firsts, steps), "impossible", colouring):
                return fact
        return None

    def _by_colourings(self, board: Spacing, colourings: Iterable[dict[str, Any]]) -> Fact | None:
        """Only a side that is too short for some tile may stay as it is."""
        thin = [axis for axis, side in enumerate(board.size) if side <= self.boards.reach]
        kept_axes = (kept for count in range(len(thin) + 1) for kept in combinations(thin, count))
        for kept, colouring in product(kept_axes, colourings):
            if not is_unbalanced(colouring, board.size, board.holes):
                continue
            for steps in steps_for(colouring, set(self.boards.axes).difference(kept)):
                for spacing in _classes_of(board, steps, "modulus" in colouring):
                    if fact := self.known.checked(spacing, "impossible", colouring):
                        return self._or_wider(board, fact)
        return None

    def _or_wider(self, board: Spacing, fact: Fact) -> Fact:
        """A colouring with unusual steps makes many classes of boards, which are slow to sort."""
        longest = 2 * max(piece.area for piece in self.family.pieces)
        steps = (fact.sizes[axis].step or 1 for axis in self.family.free_axes)
        if all(step <= longest and natural_period(self.family) % step == 0 for step in steps):
            return fact
        pocket = self._by_pocket(board)
        if pocket and not self._has_long_gap(board, pocket):
            return pocket
        is_strip = len(self.family.free_axes) == 1
        return (self._scanned(board, "impossible") if is_strip else None) or fact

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
        def prove(spacing: Spacing) -> Fact | None:
            if self.known.contradicts(spacing, "impossible"):
                return None
            pocket = pocket_of(self.boards, spacing, self.effort.conflicts // _CONFLICTS_PER_NODE)
            return Fact.about(spacing, "impossible", pocket) if pocket else None

        return self._widest(board, self.boards.axes, [1], prove) or prove(board)

    def _scanned(self, board: Spacing, status: Verdict) -> Fact | None:
        axis, steps = self._long_axis(board), self._steps
        self.known.prover.most_states = self.effort.states
        scan = {"kind": "strip", "along": AXES[axis]}
        return self._widest(board, [axis], steps, lambda s: self.known.checked(s, status, scan))

    def _by_rim(self, board: Spacing) -> Fact | None:
        """It is about the board or an image of it, whose first edge the holes keep away from."""
        if len(board.size) != len(self.family.free_axes) or len(board.size) != 2:
            return None
        self.known.prover.most_states = self.effort.states
        images = self.known.images(Fact.about(board, "impossible"))
        turned = [image.spacing for image in images if image.spacing]
        for depth, image, across in product(range(1, self.effort.depth + 1), turned, (0, 1)):
            scan = {"kind": "strip", "along": AXES[1 - across], "depth": depth}
            if length_of(image, (across, 0)) < depth or image.size[across] <= depth + 1:
                continue
            taller = with_step(image, gaps_of(image, [across]), 1, 0)
            taller = taller.with_gap(across, 0, Sides(depth + self.boards.reach, 1))
            if not taller.includes(image):
                taller = taller.with_gap(across, 0, Sides(length_of(image, (across, 0))))
            prove = partial(self.known.checked, status="impossible", certificate=scan)
            if prove(taller) and (fact := self._widest(taller, [1 - across], self._steps, prove)):
                return fact
        return None

    def _long_axis(self, board: Spacing) -> int:
        return max(self.boards.axes, key=lambda a: (a in self.family.free_axes, board.size[a], a))

    def _has_long_gap(self, board: Spacing, fact: Fact | None, axis: int | None = None) -> bool:
        """Whether one is left that does not grow, along this axis or else along any."""
        by_axis = ((fact and fact.spacing) or board).gaps
        gaps = sum(by_axis, ()) if axis is None else by_axis[axis]
        return any(length > self.grower.room and not step for length, step in gaps)

    def _or_scanned(self, board: Spacing, fact: Fact) -> Fact:
        """A scan is harder to follow, so it is used only for long gaps that would not grow."""
        if not self._has_long_gap(board, fact, self._long_axis(board)):
            return fact
        return self._scanned(board, fact.status) or fact

    def _ruled_out(self, board: Spacing, refuted: bool) -> Fact | None:
        for colouring in self._new_colourings(board):
            if fact := self._by_colourings(board, [colouring]):
                return fact
        pocket = self._by_pocket(board)
        if self._has_long_gap(board, pocket) and (fact := self._by_rim(board)):
            return fact
        if pocket:
            return self._or_scanned(board, pocket)
        if max(board.size) > self.grower.room and (fact := self._scanned(board, "impossible")):
            return fact
        if not refuted:
            return None
        spec = self.family.sized(board.size, board.holes)
        turn, is_easy = turn_of(self.run, self.effort.seconds), not self.effort.seconds
        proof = self.notes.attempt(
            ("prove", board, self.effort.seconds),
            lambda: proved_alone(spec, self.run, turn, is_easy),
        )
        return Fact.about(board, "impossible", proof) if proof else None
