"""The search for a theorem: decide the smallest open board, and make the most of the answer.

While no flat rectangle is known to have a tiling, each round first tries to show that none has,
and hunts for one when the small boards are done.

A solved board is grown along both free axes, or along one. For any other board a colouring is
sought, then an argument about the edge, then the scan of its strip, and only then a proof for
that board alone. What is too hard is passed over, and met again in a later round with more effort.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from math import inf, prod
from typing import NamedTuple

from pavage.arrays import Ints
from pavage.backends.base import Backend, Problem, Run, TooLarge
from pavage.backends.methods.growth.bands import (
    Growth,
    Outcome,
    area_unit,
    find_growth,
    has_sums,
    keeps_area,
    likely_steps,
    natural_period,
    side_by_side,
)
from pavage.backends.methods.growth.labels import labels_of, transposition
from pavage.errors import CheckFailed
from pavage.geometry import Board
from pavage.processes import announce, clock
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.colourings import by_area, classes_around, colouring_of, typical_size
from pavage.questions.classify.corners import corners_of
from pavage.questions.classify.facts import Fact, Sides, Sizes, holds, sizes_from, with_axis
from pavage.questions.classify.hunt import Hunt
from pavage.questions.classify.knowledge import Knowledge
from pavage.questions.classify.notes import Notes
from pavage.questions.classify.strips import StripScan
from pavage.questions.classify.sums import Sums
from pavage.questions.solve import prove, scheduled, solve
from pavage.results.checking import Certificate
from pavage.results.parts import SavedCertificate
from pavage.results.proof_files import as_saved
from pavage.scheduling.limits import limited
from pavage.scheduling.registry import FIRST, the_one_to
from pavage.spec.families import Family
from pavage.spec.shapes import Size, write_size


class Effort(NamedTuple):
    conflicts: int  # for one call of the SAT solver, and nodes for one search of corners
    states: int  # that a scan may hold
    depth: int  # of the deepest rim that is scanned
    misses: int  # boards left open, after which the round ends
    seconds: float | None  # for `solve`, `prove` or a scan; None leaves it all to the SAT solver
    window: int = 6  # the side of the square in which one corner must lead to another


# The first round settles most pieces within seconds, and does the same on any machine.
EFFORTS = (
    Effort(5_000, 20_000, 3, 12, None),
    Effort(30_000, 150_000, 6, 30, 1, 8),
    Effort(100_000, 400_000, 8, 30, 4, 10),
    Effort(300_000, 1_000_000, 10, 30, 16, 12),
    Effort(3_000_000, 2_000_000, 12, 30, 100, 14),
)
_FEW_TILES = 12  # most pieces that tile a rectangle need no more, and no hunt
_HUNT_CALLS = 30  # by the end of a round, the hunt may have done the work of so many SAT calls
_FEW_STATES = 1_000  # such a scan costs less than finding out whether it is needed
_MOMENT = 0.001  # seconds; a time limit of 0 would mean none
_FREE = -1  # in the size of a strip
_WIDE_STRIPS = 2  # a narrower strip may have more states than a wider one, but seldom two do
_MISS = 6  # a board left open counts against its strip as much as this many decided one by one
_STRIKES = 18  # after which a round leaves a strip alone
_GROWTH_TRIES = 3  # steps on which the solver may give up; pairs of steps; boards of one strip


def _shortest_side_limit(family: Family) -> int:
    """With two free sides: where to stop taking one strip after another.

    Fault-free a×b bricks have exceptions up to a side of 2ab, and small pieces up to about 12.
    """
    return 12 + 3 * max(piece.area for piece in family.pieces)


class Classifier:
    def __init__(self, family: Family, run: Run, notes: Notes | None = None) -> None:
        self.family, self.run, self.effort = family, run, EFFORTS[0]
        self.notes = notes or Notes(run)
        self.known = Knowledge(family, self.notes.proved)
        self.sums = Sums(family.free_axes) if has_sums(family) else None
        self._hunt = Hunt(self.known) if Hunt.suits(family) else None
        self._outcomes: dict[Size, Outcome] = {}  # of single boards; a refutation is not yet proved
        self._refuted_by_sat: set[Size] = set()
        self._coloured: set[Size] = set()
        self._stunted = Counter[Size]()  # by strip: the solved boards that would not grow
        self._scans: dict[tuple[Size, int], StripScan] = {}
        self._scanned: dict[tuple[Size, int], list[Fact]] = {}
        self._too_large: dict[tuple[Size, int], int] = {}  # for so many states

    def families(self) -> list[Fact]:
        return self.known.families()

    def take(self, fact: Fact) -> None:
        """One that was found before. Raises CheckFailed unless the kernel accepts it."""
        self.known.check(fact)
        for argument in fact.arguments():
            self.known.learn(argument)
        self.known.learn(fact)

    def take_tiling(self, labels: Ints, holes: Iterable[Size] = ()) -> None:
        """Uses it like one that was found. Raises CheckFailed unless the kernel accepts it."""
        self.known.check(_fact_of(Growth.fixed(labels, holes)))
        self._use_tiling(labels)

    def round(self, effort: Effort) -> Iterator[None]:
        """Pauses after each board."""
        self.effort, misses, strikes = effort, 0, Counter[Sizes]()
        self._rule_out_all()
        passed_over: list[Sizes] = []
        if len(self.family.free_axes) == 2:
            far = Sides(_shortest_side_limit(self.family) + 1, 1)
            passed_over.append(tuple(far if sides.step else sides for sides in self.known.every))
        while misses < effort.misses and self.run.seconds_left():
            chart = self.known.chart.finer(passed_over)
            for sizes in passed_over:
                chart.codes[chart.part(sizes)] = SOLVED
            if not (size := chart.smallest(chart.codes == UNKNOWN)):
                break
            announce(f"deciding {write_size(size)}")
            self._decide(size)
            self._hunt_beyond(size)
            line = with_axis(sizes_from(size), self._long_axes(size)[0], Sides(1, 1))
            is_miss = self.known.is_open(size) and size not in self._outcomes
            strikes[line] += _MISS if is_miss else 1
            misses += is_miss
            passed = line if strikes[line] >= _STRIKES else sizes_from(size)
            passed_over += self.known.images(passed)
            yield
        self._grow_all_sums()
        # Proofs for single boards come last, since a strip or a colouring may make them needless.
        for size, outcome in self._outcomes.items():
            if outcome.refuted and self.known.is_open(size) and self.run.seconds_left():
                announce(f"proving {write_size(size)} impossible")
                self._prove(size)
                yield

    @property
    def _may_tile_none(self) -> bool:
        """Whether the boards are flat rectangles, and it is open if any has a tiling."""
        is_flat = len(self.family.sides) == 2 and self.family.topology == "plane"
        return is_flat and self.known.chart.is_open_far_out and SOLVED not in self.known.chart.codes

    def _rule_out_all(self) -> None:
        if self._may_tile_none:
            forms, effort = Board(self.family.sample).forms.outlines, self.effort
            if corners := corners_of(forms, effort.window, effort.conflicts, self.run):
                self.known.learn(Fact(self.known.every, "impossible", corners))

    def _hunt_beyond(self, size: Size) -> None:
        """Once the small boards, up to this one, have proved to have no tiling."""
        is_large = prod(size) > _FEW_TILES * min(piece.area for piece in self.family.pieces)
        if self._hunt and is_large and self._may_tile_none:
            labels = self._hunt.tiling(_HUNT_CALLS * self.effort.conflicts, self.run)
            if labels is not None:
                self._use_tiling(labels)

    def _long_axes(self, size: Size) -> list[int]:
        """The free axes, from that of the longest side."""
        return sorted(self.family.free_axes, key=lambda axis: (size[axis], axis), reverse=True)

    def _decide(self, size: Size) -> None:
        if prod(size) % area_unit(self.family):
            self.known.learn_first_true(classes_around(self.family, size, by_area(self.family)))
        elif self.sums is not None and size in self.sums:
            self._use_tiling(self.sums.labels(size))
        elif (outcome := self._solve(size)).growth:
            self._use_tiling(outcome.growth.labels)
        else:
            self._rule_out(size, outcome.refuted)

    def _turn(self) -> Run:
        """The run, with the time that one step of this round may take."""
        seconds = min(self.effort.seconds or inf, self.run.seconds_left())
        return replace(self.run, time_limit=max(seconds, _MOMENT), started=clock())

    def _find(self, size: Size, steps: Size) -> Outcome:
        if not self.run.seconds_left():
            return Outcome(None)
        return find_growth(self.family, size, steps, self.effort.conflicts, self.run)

    def _solve(self, size: Size) -> Outcome:
        if size in self._outcomes:
            return self._outcomes[size]
        # Where no rule applies, later rounds give all their time to the method that suits best.
        only_packs = self.sums is not None and self.effort.seconds
        backend = the_one_to("pack").name if only_packs else "auto"
        outcome = Outcome(None) if only_packs else self._find(size, (0,) * len(size))
        if outcome.refuted:
            self._refuted_by_sat.add(size)
        elif not outcome.growth and self.effort.seconds:
            result = limited(solve, self.family.sized(size), replace(self._turn(), backend=backend))
            growth = Growth.fixed(labels_of(result.solution.tiles)) if result.solution else None
            outcome = Outcome(growth, result.status == "impossible")
        if outcome.growth or outcome.refuted:
            self._outcomes[size] = outcome
        return outcome

    # A board with a tiling.

    def _use_tiling(self, labels: Ints) -> None:
        size = labels.shape
        if self.sums is None:
            self._grow(size)
        else:
            if size not in self.sums:
                self.sums.add(labels)
                turn = transposition(Board(self.family.sample).forms)
                if self.known.symmetries and len(size) == 2 and turn is not None:
                    self.sums.add(turn[labels.T])
            self._grow_sum(self.sums, size)
        if self.known.is_open(size):
            self.known.learn(_fact_of(Growth.fixed(labels)))
            axis = self._long_axes(size)[0]
            self._stunted[line := with_axis(size, axis, 0)] += 1
            if self._stunted[line] >= _GROWTH_TRIES:
                self._scan(size, axis, self.effort.states, solved_too=True)

    def _grow_sum(self, sums: Sums, size: Size) -> None:
        """By the steps that keep the theorem's period shortest."""
        choices = [(self.known.period_with(s), prod(filter(None, s)), s) for s in sums.steps(size)]
        if choices and min(choices)[0] <= self.known.longest_period:
            self.known.learn(_fact_of(side_by_side(size, min(choices)[-1], sums.labels)))

    def _grow_all_sums(self) -> None:
        """Those beyond the boards that a round has reached cost no search."""
        if self.sums is not None and (self.known.chart.codes == UNKNOWN).any():
            for size in sorted(self.sums, key=prod):
                if holds(self.known.every, size) and self.known.is_open(size):
                    self._grow_sum(self.sums, size)

    def _likely(self, size: Size, choices: list[list[int]]) -> Iterator[Size]:
        """The steps that nothing known rules out, the smallest first."""
        for steps in sorted(product(*choices), key=lambda steps: prod(filter(None, steps))):
            sizes = sizes_from(size, steps)
            if keeps_area(self.family, size, steps) and not self.known.meets(sizes, IMPOSSIBLE):
                yield steps

    def _first_growth(self, size: Size, steps: Iterator[Size]) -> Growth | None:
        outcomes = (self._find(size, each) for each in steps)
        unrefuted = islice((each for each in outcomes if not each.refuted), _GROWTH_TRIES)
        return next((each.growth for each in unrefuted if each.growth), None)

    def _grow(self, size: Size) -> None:
        """The smallest steps mostly work at once. If not, each axis is tried alone first."""
        free, steps = self.family.free_axes, likely_steps(self.family)
        choices = [steps if axis in free else [0] for axis in range(len(size))]
        self._learn_growth(self._first_growth(size, islice(self._likely(size, choices), 1)))
        if not self.known.is_open(size):
            return
        along_one = []
        for axis in free:
            alone = [steps if other == axis else [0] for other in range(len(size))]
            if growth := self._first_growth(size, self._likely(size, alone)):
                along_one.append(growth)
                choices[axis] = [step for step in steps if step >= growth.steps[axis]]
        if len(along_one) == 2:
            pairs = islice(self._likely(size, choices), _GROWTH_TRIES)
            self._learn_growth(self._first_growth(size, pairs))
        for growth in along_one:
            self._learn_growth(growth)

    def _learn_growth(self, growth: Growth | None) -> None:
        with suppress(CheckFailed):  # see `find_growth`
            if growth:
                self.known.learn(_fact_of(growth))

    # A board with none, or none that was found.

    def _rule_out(self, size: Size, refuted: bool) -> None:
        is_open, axes = self.known.is_open, self._long_axes(size)
        self._colour(size)
        for axis in axes:
            if is_open(size):
                self._scan(size, axis, _FEW_STATES, solved_too=not refuted)
        worth_more = is_open(size) and not self._is_too_wide(size, axes[0])
        if worth_more and not (refuted and self._longer_is_solved(size, axes[0])):
            self._scan(size, axes[0], self.effort.states, solved_too=not refuted)
        if "pieces" in self.family.features and self.known.chart.is_open_far_out:
            self._scan_rims(size)

    def _colour(self, size: Size) -> None:
        """Dominoes that may turn need no colouring but the area."""
        typical = typical_size(self.family, size)
        if "pieces" in self.family.features and typical not in self._coloured:
            self._coloured.add(typical)
            is_open = holds(self.known.every, typical) and self.known.is_open(typical)
            if is_open and (colouring := colouring_of(self.family, typical)):
                self.known.learn_first_true(classes_around(self.family, typical, colouring))

    def _is_too_wide(self, size: Size, axis: int) -> bool:
        """Whether several narrower strips already had too many states for this round."""
        width = prod(size) // size[axis]
        narrower = [
            across
            for (across, depth), states in self._too_large.items()
            if not depth and across[axis] == _FREE and states == self.effort.states
            if prod(with_axis(across, axis, 1)) < width
        ]
        return len(narrower) >= _WIDE_STRIPS

    def _longer_is_solved(self, size: Size, axis: int) -> bool:
        """If it is, the board is likely one of a few exceptions, and no scan is needed."""
        longer = with_axis(size, axis, size[axis] + natural_period(self.family))
        return self.known.chart.code_of(longer) == SOLVED or bool(self._solve(longer).growth)

    def _scan_rims(self, size: Size) -> None:
        """A cylinder has edges along its rows only, and a twist leaves no edge to itself."""
        axes = {"plane": [1] if self.known.symmetries else [1, 0], "cylinder": [1]}
        if len(size) == len(self.family.free_axes) == 2:
            depths = range(1, min(self.effort.depth + 1, *size))
            for depth, axis in product(depths, axes.get(self.family.topology, [])):
                self._scan((0, 0), axis, self.effort.states, depth=depth)

    def _scan(
        self, size: Size, axis: int, states: int, *, solved_too: bool = False, depth: int = 0
    ) -> None:
        """Its solved lengths are a last resort, since a tiling that grows is easier to believe."""
        key = (with_axis(size, axis, _FREE), depth)
        if key not in self._scanned and self._too_large.get(key, 0) < states:
            scan = self._scans.setdefault(key, StripScan(self.family, size, axis, depth))
            self._too_large[key] = states
            with suppress(TooLarge):
                self._scanned[key] = scan.facts(states, self._turn())
                del self._scans[key], self._too_large[key]
        for fact in self._scanned.get(key, []):
            if solved_too or fact.status == "impossible":
                self.known.learn(self._simplest(fact))

    def _simplest(self, fact: Fact) -> Fact:
        """For one impossible board, a count of crossings is easier to follow than a scan."""
        if fact.status == "solved" or any(sides.step for sides in fact.sizes):
            return fact
        simpler = self._certificate(FIRST.backend(), tuple(sides.first for sides in fact.sizes))
        return fact._replace(certificate=dict(simpler)) if simpler else fact

    def _certificate(self, finder: Backend, size: Size) -> Certificate | None:
        run = scheduled(self.run)
        return finder.solve(Problem(self.family.sized(size), run), run).certificate

    def _prove(self, size: Size) -> None:
        found: Certificate | SavedCertificate | None = self._certificate(FIRST.backend(), size)
        if not found and size in self._refuted_by_sat:
            found = self._certificate(the_one_to("certify-any"), size)
        elif not found:
            found = limited(prove, self.family.sized(size), self._turn()).certificate
        if found:
            # A theorem is one file. The kernel makes a clause proof's CNF again, so that can go.
            short = as_saved(dict(found), None)
            short.pop("cnf", None)
            self.known.learn(Fact(sizes_from(size), "impossible", short))


def _fact_of(growth: Growth) -> Fact:
    return Fact(sizes_from(growth.smallest, growth.steps), "solved", growth.certificate())
