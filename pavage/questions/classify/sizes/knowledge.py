"""What is known about one spec, each fact checked by the kernel, and the theorem they make."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from math import lcm, prod

from pavage.errors import CheckFailed
from pavage.kernel.errors import Unverified
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.spacing import Motion
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.chart import CODES, IMPOSSIBLE, SOLVED, UNKNOWN, Chart, with_room
from pavage.questions.classify.facts import Fact, Sizes, every_size
from pavage.questions.classify.fewest_families import (
    disjoint_families,
    fewest_families,
    smallest_cover,
)
from pavage.questions.classify.motions import plainest_motions
from pavage.results.parts import Verdict
from pavage.spec.families import Family
from pavage.spec.shapes import Size

# By the number of letters. A fact is not kept if it would take the chart beyond either.
_LONGEST_PERIOD = {1: 100_000, 2: 420, 3: 60}  # of all the facts together
_MOST_SLOTS = {1: 1_000_000, 2: 2_000**2, 3: 80**3}

Tie = tuple[int, ...]  # the axes whose sides have one letter


def _symmetries(boards: Boards, may_flip: bool) -> Iterator[Motion]:
    """A motion that keeps the problem, for each way to exchange free sides that are alike."""
    alone = {tied[0] for tied in boards.ties if len(tied) == 1 and boards.every[tied[0]].step}
    for axes, motion in plainest_motions(boards).items():
        moves = [(at, axis) for at, axis in enumerate(axes) if at != axis]
        are_alike = all(a in alone and boards.every[a] == boards.every[b] for a, b in moves)
        if moves and are_alike and (may_flip or not any(motion.flips)):
            yield motion


def suits_lean(family: Family) -> bool:
    """Whether `bundle --lean` takes its theorem, and so limits its kinds of certificate."""
    return len(family.sides) == 2 and family.is_plain


class Knowledge:
    """`on_learning` is told of each fact that is kept, but not of its images."""

    def __init__(self, family: Family, on_learning: Callable[[Fact], None]) -> None:
        self.family, self._on_learning = family, on_learning
        self.every = every_size(family)
        self.prover = Prover(dict(family))
        self.boards = self.prover.boards
        self.symmetries = list(_symmetries(self.boards, may_flip=not suits_lean(family)))
        self.facts: list[Fact] = []
        self.chart = Chart.of(self.every, [], ties=self.boards.ties)

    def images(self, sizes: Sizes) -> list[Sizes]:
        """The family, and the others that the symmetries make of it."""
        return list(dict.fromkeys([sizes, *(each.of_family(sizes) for each in self.symmetries)]))

    def is_open(self, size: Size) -> bool:
        """Whether it is a board of the spec, and has no verdict yet."""
        return self.boards.has(size) and self.chart.code_of(size) == UNKNOWN

    def longest_first(self, size: Size) -> list[Tie]:
        """The axes of each letter, from those of the longest side."""
        ties = (tie for tie in self.boards.ties if self.every[tie[0]].step)
        return sorted(ties, key=lambda tie: max((size[axis], axis) for axis in tie), reverse=True)

    def growing_ties(self, size: Size) -> list[Tie]:
        """The axes of each letter whose sides are long enough for the holes to keep their order."""
        ties = sorted(self.longest_first(size))
        return [tie for tie in ties if all(size[a] >= sum(self.boards.margins(a)) for a in tie)]

    def ways_to_grow(self, size: Size) -> Iterator[list[int]]:
        """The axes of all those letters, then of fewer, down to those of one."""
        ties = [tie for tie in self.longest_first(size) if tie in self.growing_ties(size)]
        for number in range(len(ties), 0, -1):
            for chosen in combinations(ties, number):
                yield [axis for tie in chosen for axis in tie]

    @property
    def period(self) -> int:
        """That of all the facts, in cells along any axis."""
        return lcm(*(axis.unit * axis.period or 1 for axis in self.chart.axes))

    def meets(self, sizes: Sizes, code: int) -> bool:
        """Whether some of these sizes are known to have this code."""
        return bool((self.chart.codes_of(sizes) == code).any())

    def has_room_for(self, sizes: Sizes) -> bool:
        axes, letters = with_room(self.chart.axes, self.images(sizes)), len(self.family.letters)
        is_small = prod(axis.length for axis in axes) <= _MOST_SLOTS[letters]
        return is_small and lcm(*(axis.period or 1 for axis in axes)) <= _LONGEST_PERIOD[letters]

    def would_keep(self, sizes: Sizes) -> bool:
        """Whether a fact about these sizes would tell something new, and fit in the chart."""
        return self.has_room_for(sizes) and self.meets(sizes, UNKNOWN)

    def check(self, fact: Fact) -> None:
        self.prover.check(fact.sizes, fact.status, fact.certificate)

    def learn(self, fact: Fact) -> None:
        """Raises CheckFailed unless the kernel accepts it."""
        if not self.would_keep(fact.sizes):
            return
        self.check(fact)
        images = {fact.sizes: fact}
        for motion in self.symmetries:
            images.setdefault(motion.of_family(fact.sizes), fact.moved(motion))
        self.facts += images.values()
        self.chart = self.chart.finer(images)
        for sizes in images:
            self.chart.codes[self.chart.part(sizes)] = CODES[fact.status]
        self._on_learning(fact)

    def is_true(self, guess: Fact) -> bool:
        """Whether the kernel accepts it."""
        try:
            self.check(guess)
        except (CheckFailed, Unverified):
            return False
        return True

    def learn_first_true(self, guesses: Iterable[Fact]) -> None:
        if fact := next(filter(self.is_true, guesses), None):
            self.learn(fact)

    def families(self) -> list[Fact]:
        """Every size, in the fewest families."""
        chart = self.chart.shortest()
        decided: tuple[tuple[Verdict, int], ...] = (("solved", SOLVED), ("impossible", IMPOSSIBLE))
        found = [
            self._proved(sizes, status)
            for status, code in decided
            for sizes in fewest_families(chart, chart.codes == code)
        ]
        unknown = disjoint_families(chart, chart.codes == UNKNOWN)
        return found + [Fact(sizes, "unknown") for sizes in unknown]

    def _proved(self, sizes: Sizes, status: Verdict) -> Fact:
        """With the certificates of the fewest facts that include it."""
        facts = [fact for fact in self.facts if fact.status == status]
        ties = [tie for tie in self.boards.ties if sizes[tie[0]].step]
        chart = Chart.of(sizes, [], (fact.sizes for fact in facts), ties)
        facts = [fact for fact in facts if chart.codes[chart.part(fact.sizes)].size]
        masks = (chart.mask(fact.sizes) for fact in facts)
        cases = [facts[at] for at in smallest_cover(chart.mask(sizes), masks)]
        if len(cases) == 1:
            fact = cases[0]._replace(sizes=sizes)
        else:
            fact = Fact(sizes, status, {"kind": "cases", "cases": [case.saved() for case in cases]})
        self.check(fact)
        return fact
