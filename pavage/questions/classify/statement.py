"""A list of families as a paper would state it.

`verify` compares a saved theorem with these words. Once they are released, a change to them must
leave the old ones in `saved_wording`.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import count, product
from math import gcd, lcm, prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.backends.methods.growth.bands import has_sums
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN, Chart
from pavage.questions.classify.facts import Fact, Sides, Sizes, every_size
from pavage.questions.classify.fewest import fewest_families
from pavage.questions.classify.knowledge import is_symmetric
from pavage.questions.classify.phrases import (
    Formula,
    Paragraph,
    Phrase,
    Statement,
    board_words,
    conditions,
    ended,
    joined,
    listing,
    number_words,
    size_words,
    tiling_words,
)
from pavage.questions.classify.smallest import (
    common_period,
    growing,
    least_by_area,
    on_common_period,
    primes,
    smallest_among,
)
from pavage.spec.families import Family
from pavage.spec.shapes import Size


class Rule(NamedTuple):
    """Solved just when some demands are met, but for a few families and boards."""

    unit: int  # divides the area
    barred: list[list[int]]  # for each free axis, the sides that no solved board has
    impossible: list[Sizes]  # although they meet the demands
    solved: list[Sizes]  # although they do not


def least_and_gaps(barred: list[int]) -> tuple[int, list[int]]:
    """The least side that is not barred, and the longer ones that are."""
    least = next(side for side in count(1) if side not in barred)
    return least, [side for side in barred if side > least]


def naming(one: str, several: str, sizes: Iterable[Size]) -> list[Paragraph]:
    """A sentence that ends with these sizes, or none if there are none."""
    names: list[Phrase] = [[size_words(s)] for s in sorted(sizes, key=lambda s: (prod(s), s))]
    lead = several if len(names) > 1 else one
    return [Paragraph([lead, *joined(names), "."])] if names else []


class Wording:
    def __init__(self, family: Family, facts: Sequence[Fact]) -> None:
        self.family = family
        self.solved = [fact.sizes for fact in facts if fact.status == "solved"]
        decided = [fact for fact in facts if fact.status != "unknown"]
        self.chart = Chart.of(every_size(family), decided).shortest()
        self.is_partial = len(decided) < len(facts)
        codes = self.chart.codes
        self.symmetric = is_symmetric(family) and np.array_equal(codes, codes.T)
        self.is_box = len(family.sides) == 3
        self.one, self.several = ("box", "boxes") if self.is_box else ("board", "boards")
        self.measure = "volume" if self.is_box else "area"

    def where(self, code: int) -> list[Sizes]:
        return fewest_families(self.chart, self.chart.codes == code, either_way=self.symmetric)

    def sentence(self, lead: Phrase, families: Sequence[Sizes]) -> Paragraph:
        """The lead ends with a word such as "if"."""
        items, order = conditions(self.family, families), list[str]()
        if self.symmetric and any(sizes != sizes[::-1] for sizes in families):
            exchanged = joined([Formula(letter)] for letter in self.family.letters)
            order = [", or the same with ", *exchanged, " exchanged"]
        if len(items) == 1:
            return Paragraph(ended([*lead, *items[0], *order]))
        return listing([*lead, "one of these holds", *order], items)

    def up_to_exchange(self, sizes: Iterable[Size]) -> set[Size]:
        return {min(size, size[::-1]) if self.symmetric else size for size in sizes}

    def _demands(self, rule: Rule) -> list[Phrase]:
        letters = [", ".join(self.family.letters)] if self.symmetric else self.family.letters
        multiple = "even" if rule.unit == 2 else f"a multiple of {rule.unit}"
        demands: list[Phrase] = [[f"its {self.measure} is {multiple}"]] if rule.unit > 1 else []
        for letter, sides in zip(letters, rule.barred, strict=False):
            least, gaps = least_and_gaps(sides)
            if least > 1:
                demands.append([Formula(f"{letter} ≥ {least}")])
            if gaps:
                is_not = ["no side is "] if self.symmetric else [Formula(letter), " is not "]
                demands.append([*is_not, *number_words(gaps)])
        return demands

    def _as_rule(self) -> Rule:
        """By a divisor of the area and by sides that are barred, as for Graham's rectangles."""
        corners = (product(*((first, first + step) for first, step in f)) for f in self.solved)
        unit = gcd(*(prod(size) for sizes in corners for size in sizes))
        finer = [a._replace(period=a.period and lcm(a.period, unit)) for a in self.chart.axes]
        chart = self.chart.spread(finer)
        alone = [sizes for sizes in self.solved if not any(sides.step for sides in sizes)]
        barrable: Bools = chart.codes == IMPOSSIBLE
        for sizes in alone:
            barrable[chart.part(sizes)] = True
        meets, barred = chart.areas() % unit == 0, []
        for axis in self.family.free_axes:
            lines = np.moveaxis(barrable, axis, 0)[: finer[axis].head]
            places = np.flatnonzero([line.all() for line in lines])
            np.moveaxis(meets, axis, 0)[places] = False
            barred.append((places + 1).tolist())
        impossible: Bools = chart.codes == IMPOSSIBLE
        exceptions = fewest_families(chart, impossible & meets, impossible, self.symmetric)
        outside = [sizes for sizes in alone if not meets[chart.part(sizes)].all()]
        return Rule(unit, barred, exceptions, outside)

    def rule(self, solved: Sequence[Sizes]) -> Rule | None:
        """A rule with its exceptions, unless this list of the solved families is shorter."""
        if [sides for sides in every_size(self.family) if sides.step] != [Sides(1, 1)] * 2:
            return None
        rule = self._as_rule()
        exceptions = len(conditions(self.family, rule.impossible))
        longer = exceptions >= len(conditions(self.family, solved))
        if longer or not self._demands(rule) or not any(s.step for sizes in solved for s in sizes):
            return None
        return rule

    def _complete(self, has: Phrase) -> list[Paragraph]:
        solved, iff = self.where(SOLVED), [*has, " if and only if "]
        if not (rule := self.rule(solved)):
            return [self.sentence(iff, solved)]
        lead, exceptions = [*iff, *joined(self._demands(rule))], bool(rule.impossible)
        if rule.solved:
            alone = [min(s, s[::-1]) if self.symmetric else s for s in rule.solved]
            return [
                Paragraph([*lead, ", with the following exceptions."]),
                self.sentence(["It has one if "], alone),
                *([self.sentence(["It has none if "], rule.impossible)] if exceptions else []),
            ]
        if exceptions:
            return [self.sentence([*lead, ", except that it has none if "], rule.impossible)]
        return [Paragraph([*lead, "."])]

    def theorem(self, board: Phrase, tiling: str) -> list[Paragraph]:
        has, lacks = ["The ", *board, f" has a {tiling}"], ["The ", *board, f" has no {tiling}"]
        if self.is_partial and self.solved:
            return [
                self.sentence([*has, " if "], self.where(SOLVED)),
                self.sentence(["Otherwise it has none, except perhaps if "], self.where(UNKNOWN)),
            ]
        if (self.chart.codes == UNKNOWN).all():
            return [Paragraph(["No size has been decided."])]
        if self.is_partial:
            return [self.sentence([*lacks, ", except perhaps if "], self.where(UNKNOWN))]
        if self.chart.codes.min() == self.chart.codes.max():
            return [Paragraph([*(has if self.solved else lacks), ", whatever its size."])]
        return self._complete(has)

    def _primes(self) -> list[Paragraph]:
        """Only `mxn` holds every part of its boards, so no other shape's are called prime."""
        found = primes(self.chart)
        named = self.up_to_exchange(found)
        if every_size(self.family) == (Sides(1, 1),) * 2:
            meaning = "which no straight cut parts into two that can be tiled"
            one = f"the only prime rectangle, {meaning}, is "
            several = f"the prime rectangles, {meaning}, "
        else:
            among = f"of the {size_words(self.family.sides)} {self.several} that have one"
            meaning = f"that no straight cut parts into two such {self.several}"
            one, several = f"{among}, the only one {meaning} is ", f"{among}, those {meaning} "
        several += "include " if self.is_partial else "are "
        order = "up to exchanging the sides, " * (len(named) < len(found))
        one, several = ((order + lead).capitalize() for lead in (one, several))
        return naming(several if self.is_partial else one, several, named)

    def _least(self) -> list[Paragraph]:
        has, have = ["known to have"] * 2 if self.is_partial else ["that has", "that have"]
        return naming(
            f"The {self.one} of least {self.measure} {has} one is ",
            f"The {self.several} of least {self.measure} {have} one are ",
            least_by_area(self.chart),
        )

    def _growth(self) -> list[Paragraph]:
        """The boards from which others grow, and then the solved ones that this leaves out."""
        chart, period = on_common_period(self.chart), common_period(self.chart)
        grows = growing(chart)
        if not grows.any():
            return []
        sides = "free sides" if self.is_box else "sides"
        added = f"one whatever multiples of {period} are added to"
        smallest = naming(
            f"The smallest {self.one} that has {added} its {sides} is ",
            f"The smallest {self.several} that have {added} their {sides} are ",
            bases := smallest_among(chart, grows),
        )
        source = "these" if len(bases) > 1 else "it"
        lead = f"Every other {self.one} that has one comes from {source} in that way"
        rest = Chart(chart.axes, np.where(grows, IMPOSSIBLE, chart.codes)).shortest()
        if SOLVED not in rest.codes:
            return [*smallest, Paragraph([lead, "."])]
        others = fewest_families(rest, rest.codes == SOLVED, either_way=self.symmetric)
        return [*smallest, self.sentence([lead, ", unless "], others)]

    def remarks(self) -> list[Paragraph]:
        if has_sums(self.family):
            return self._primes()
        if len(self.family.free_axes) == 1 or common_period(self.chart) == 1 or self.is_partial:
            return self._least()
        return self._growth() or self._least()


def statement(family: Family, facts: Sequence[Fact]) -> Statement:
    wording = Wording(family, facts)
    return Statement(wording.theorem(board_words(family), tiling_words(family)), wording.remarks())
