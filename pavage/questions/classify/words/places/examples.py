"""The boards that best show a theorem about holes anywhere, each with its map."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count, product
from typing import NamedTuple

from pavage.arrays import Ints
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.words.places.cases import Analysis, analysis_of
from pavage.questions.classify.words.places.family_index import FamilyIndex
from pavage.questions.classify.words.places.place_table import Region
from pavage.spec.families import Family
from pavage.spec.shapes import Size

_TYPICAL_SIDES = {2: 7, 3: 3}  # the least, by the number of axes
_SHOWN_SIDES = {2: 40, 3: 8}  # a longer side is cut off
_MOST_SIZES = {1: 12, 2: 6}  # by the number of holes
_MOST_TYPICAL = 4  # of one case
_SOME_VALUES = 4  # of each letter, where no rule gives a period


class Map(NamedTuple):
    """For each cell, or each of the first few, the code of the board with a hole there."""

    size: Size
    other_holes: tuple[Size, ...]
    codes: Ints
    is_typical: bool  # of infinitely many sizes

    @property
    def is_mixed(self) -> bool:
        return sum(code in self.codes for code in (SOLVED, IMPOSSIBLE, UNKNOWN)) > 1


def _typical_values(family: Family, letter: int, barred: Sequence[Region], many: int) -> range:
    sides = [side for side in family.sides if side.letter == family.letters[letter]]
    after = [(region[letter] or 0) + 1 for region in barred]
    values = count(max(family.least_values[letter], *after, 0))
    first = next(v for v in values if sides[0].at(v) >= _TYPICAL_SIDES[len(family.sides)])
    return range(first, first + many)


def _groups(family: Family, analysis: Analysis | None) -> Iterator[tuple[Region, list[Region]]]:
    """Each region, and one of its sizes for each residue that its rule tells apart."""
    cases = {case.region: case for case in analysis.cases} if analysis else {}
    for region in analysis.regions if analysis else [(None,) * len(family.letters)]:
        case = cases.get(region)
        barred, many = (case.left_out, max(case.rule.scope.moduli)) if case else ([], _SOME_VALUES)
        each = (
            _typical_values(family, letter, barred, many) if value is None else [value]
            for letter, value in enumerate(region)
        )
        found: list[Region] = []
        for values in product(*each):
            images = analysis.images(values) if analysis else []
            found += [values] * set(images).isdisjoint(found)
        yield region, found


def _first_holes(family: Family, size: Size) -> list[tuple[Size, ...]]:
    """A corner, the next cell along the longest side, and the next on the diagonal."""
    if family.anywhere == 1:
        return [()]
    corner, longest = (1,) * len(size), max(reversed(range(len(size))), key=size.__getitem__)
    beside = tuple(1 + (axis == longest) for axis in range(len(size)))
    cells = (tuple(map(min, cell, size)) for cell in (corner, beside, (2,) * len(size)))
    return [(cell,) for cell in (dict.fromkeys(cells) if len(size) == 2 else [corner])]


def maps_of(family: Family, facts: Sequence[Fact]) -> list[Map]:
    """Typical boards on which some place may work, and exceptional ones on which places differ."""
    index, found = FamilyIndex(facts), list[list[Map]]()
    dull: list[list[Map]] = []
    for region, sizes in _groups(family, analysis_of(family, facts)):
        of_region, is_typical = list[list[Map]](), None in region
        for size in (family.size_at(*(value or 0 for value in values)) for values in sizes):
            shown = tuple(min(side, _SHOWN_SIDES[len(size)]) for side in size)
            maps = [
                Map(size, others, index.map_of(size, others, shown), is_typical)
                for others in _first_holes(family, size)
            ]
            may_work = any(code in each.codes for each in maps for code in (SOLVED, UNKNOWN))
            is_telling = may_work if is_typical else any(each.is_mixed for each in maps)
            (of_region if is_telling else dull).append(maps)
            if len(of_region) == _MOST_TYPICAL:
                break
        found += of_region
    return [each for maps in (found or dull[:1])[: _MOST_SIZES[family.anywhere]] for each in maps]
