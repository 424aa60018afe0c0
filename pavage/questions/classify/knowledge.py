"""What is known about one spec, each fact checked by the kernel, and the theorem they make."""

from __future__ import annotations

from collections.abc import Iterable
from math import lcm

from pavage.backends.methods.growth.labels import transposition
from pavage.errors import CheckFailed
from pavage.geometry import Board
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN, Chart
from pavage.questions.classify.facts import Fact, Sizes, every_size
from pavage.questions.classify.fewest import disjoint_families, fewest_families, smallest_cover
from pavage.results.parts import Verdict
from pavage.spec.families import Family
from pavage.spec.shapes import Size

LONGEST_PERIOD = 420  # of all the facts together, with two free sides; the chart has its square


def is_symmetric(family: Family) -> bool:
    """Whether it is the same problem with rows and columns exchanged."""
    return (
        len(family.sides) == len(family.free_axes) == 2
        and family.sides[0].times == family.sides[1].times
        and family.topology in ("plane", "torus", "projective")
        and isinstance(family.fault_free, bool)
        and transposition(Board(family.sample).forms) is not None
    )


class Knowledge:
    def __init__(self, family: Family) -> None:
        self.family = family
        self.every = every_size(family)
        self.symmetric = is_symmetric(family)
        self.facts: list[Fact] = []
        self._prover = Prover(dict(family))
        self._chart: Chart | None = None

    @property
    def chart(self) -> Chart:
        if self._chart is None:
            self._chart = Chart.of(self.every, self.facts)
        return self._chart

    def is_open(self, size: Size) -> bool:
        return self.chart.code_of(size) == UNKNOWN

    def period_with(self, steps: Iterable[int]) -> int:
        """That of all the facts, along any axis, if one with these steps joined them."""
        periods = (axis.unit * axis.period for axis in self.chart.axes)
        return lcm(*filter(None, (*periods, *steps)))

    def meets(self, sizes: Sizes, code: int) -> bool:
        """Whether some of these sizes are known to have this code."""
        chart = self.chart
        finer = Chart.of(self.every, [], [sizes, *(fact.sizes for fact in self.facts)])
        return bool((chart.spread(finer.axes).codes[finer.part(sizes)] == code).any())

    def check(self, fact: Fact) -> None:
        self._prover.check(fact.sizes, fact.status, fact.certificate)

    def learn(self, fact: Fact) -> None:
        """Raises CheckFailed unless the kernel accepts it."""
        period = self.period_with(sides.step for sides in fact.sizes)
        affordable = len(self.family.free_axes) == 1 or period <= LONGEST_PERIOD
        if affordable and self.meets(fact.sizes, UNKNOWN):
            self.check(fact)
            self.facts += [fact, fact.transposed()] if self.symmetric else [fact]
            self._chart = None

    def learn_first_true(self, guesses: Iterable[Fact]) -> None:
        for guess in guesses:
            try:
                self.check(guess)
            except CheckFailed:
                continue
            self.learn(guess)
            return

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
        chart = Chart.of(self.every, [], [sizes, *(fact.sizes for fact in self.facts)])
        wanted = chart.mask(sizes)
        facts = [f for f in self.facts if f.status == status and wanted[chart.part(f.sizes)].any()]
        cases = [facts[at] for at in smallest_cover(wanted, [chart.mask(f.sizes) for f in facts])]
        if len(cases) == 1:
            fact = cases[0]._replace(sizes=sizes)
        else:
            fact = Fact(sizes, status, {"kind": "cases", "cases": [case.saved() for case in cases]})
        self.check(fact)
        return fact
