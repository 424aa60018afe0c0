"""The remarks after a theorem, on its prime or smallest boards.

They are only for *plain* shapes, in which each free side is a multiple of a letter of its own and
there are no holes. So a table's slot k along an axis is k + 1 times that multiple.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import lcm, prod

import numpy as np

from pavage.arrays import Bools
from pavage.backends.methods.growth.bands import has_sums
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN, Chart
from pavage.questions.classify.words.phrases import Paragraph, Phrase, joined, sentence, size_words
from pavage.questions.classify.words.sizes.conditions import condition_words
from pavage.questions.classify.words.sizes.letter_table import LetterTable, growing
from pavage.questions.classify.words.sizes.terms import cover
from pavage.spec.families import Family
from pavage.spec.shapes import Size


def primes(table: LetterTable) -> list[Size]:
    """The solved sizes for which every cut into two sizes of the table leaves an impossible part.

    This is for rules under which tilings may lie side by side. The multiples of a solved side are
    then solved, and so is some multiple of the period within the chart's length. A side more than
    twice that length can therefore lose that multiple, and is no prime.
    """
    codes = table.chart.spread([a._replace(head=2 * a.length) for a in table.chart.axes]).codes
    prime, possible = codes == SOLVED, codes != IMPOSSIBLE
    for axis in range(codes.ndim):
        wholes, parts = np.moveaxis(prime, axis, 0), np.moveaxis(possible, axis, 0)
        for cut in range(1, len(parts)):
            wholes[cut:] &= ~(parts[cut - 1] & parts[:-cut])
    return table.sizes_where(prime)


def _multiples(family: Family) -> list[int]:
    return [family.sides[axis].times for axis in family.free_axes]


def common_period(table: LetterTable) -> int:
    """In cells: what can be added to any long free side, without changing the verdict."""
    pairs = zip(_multiples(table.family), table.scales, strict=True)
    return lcm(*(times * scale.period for times, scale in pairs))


def on_common_period(table: LetterTable) -> Chart:
    """Its chart, with that period along every axis."""
    period = common_period(table)
    pairs = zip(table.chart.axes, _multiples(table.family), strict=True)
    return table.chart.spread([axis._replace(period=period // times) for axis, times in pairs])


def smallest_among(chart: Chart, chosen: Bools) -> Bools:
    """The chosen sizes that are no longer chosen with a period taken off any one side."""
    smallest = chosen.copy()
    for at, axis in enumerate(chart.axes):
        np.moveaxis(smallest, at, 0)[axis.period :] &= ~np.moveaxis(chosen, at, 0)[: axis.head]
    return smallest


def naming(one: str, several: str, sizes: Iterable[Size]) -> list[Paragraph]:
    """A sentence that ends with these sizes, or none if there are none."""
    names: list[Phrase] = [[size_words(s)] for s in sorted(sizes, key=lambda s: (prod(s), s))]
    lead = several if len(names) > 1 else one
    return [Paragraph([lead, *joined(names), "."])] if names else []


class _Remarks:
    def __init__(self, table: LetterTable) -> None:
        self.table, self.family = table, table.family
        self.is_partial, self.is_box = UNKNOWN in table.codes, len(self.family.sides) == 3
        self.one, self.several = ("box", "boxes") if self.is_box else ("board", "boards")

    def _up_to_order(self, one: str, several: str, sizes: list[Size]) -> list[Paragraph]:
        """The leads start in lower case."""
        is_alike = len(self.table.alike) == len(self.family.sides)
        named = {tuple(sorted(size)) if is_alike else size for size in sizes}
        order = "up to exchanging the sides, " * (len(named) < len(sizes))
        return naming((order + one).capitalize(), (order + several).capitalize(), named)

    def primes(self) -> list[Paragraph]:
        """Only `mxn` and `mxnxk` hold every part of their boards, so only theirs are prime."""
        if all(side.letter and side.times == 1 for side in self.family.sides):
            noun, nouns = ("box", "boxes") if self.is_box else ("rectangle", "rectangles")
            meaning = "which no straight cut parts into two that can be tiled"
            one = f"the only prime {noun}, {meaning}, is "
            several = f"the prime {nouns}, {meaning}, "
        else:
            among = f"of the {size_words(self.family.sides)} {self.several} that have one"
            meaning = f"that no straight cut parts into two such {self.several}"
            one, several = f"{among}, the only one {meaning} is ", f"{among}, those {meaning} "
        several += "include " if self.is_partial else "are "
        return self._up_to_order(several if self.is_partial else one, several, primes(self.table))

    def least(self) -> list[Paragraph]:
        """Nothing, if that is the first board of all."""
        solved = self.table.codes == SOLVED
        has, have = ["known to have"] * 2 if self.is_partial else ["that has", "that have"]
        measure = "volume" if self.is_box else "area"
        one = f"The {self.one} of least {measure} {has} one is "
        several = f"The {self.several} of least {measure} {have} one are "
        sizes = [] if solved.flat[0] else self.table.smallest(solved)
        return naming(one, several, sizes)

    def growth(self) -> list[Paragraph]:
        """The boards from which others grow, and then the solved ones that this leaves out."""
        table, chart = self.table, on_common_period(self.table)
        grows = chart.codes == SOLVED
        for at in range(grows.ndim):
            grows = growing(chart, grows, at)
        if not grows.any():
            return []
        sides = "free sides" if self.is_box else "sides"
        added = f"one when any multiples of {common_period(table)} are added to"
        smallest = naming(
            f"The smallest {self.one} that has one, and keeps {added} its {sides}, is ",
            f"The smallest {self.several} that have one, and keep {added} their {sides}, are ",
            bases := table.sizes_where(smallest_among(chart, grows)),
        )
        source = "these" if len(bases) > 1 else "it"
        lead = f"Every other {self.one} that has one comes from {source} in that way"
        # Whether a size grows repeats with the table's own periods.
        rest = (table.codes == SOLVED) & ~grows[tuple(map(slice, table.codes.shape))]
        if not rest.any():
            return [*smallest, Paragraph([lead, "."])]
        return [
            *smallest,
            sentence([lead], condition_words(table, cover(table, rest)), ", unless "),
        ]


def remarks(table: LetterTable) -> list[Paragraph]:
    if not table.family.is_plain:
        return []
    written = _Remarks(table)
    if has_sums(table.family):
        return written.primes()
    if len(table.scales) == 3:
        return []
    if len(table.scales) == 1 or common_period(table) == 1 or written.is_partial:
        return written.least()
    return written.growth() or written.least()
