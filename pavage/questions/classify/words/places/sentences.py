"""The cases of a theorem about holes anywhere, in words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count, permutations
from math import prod

import numpy as np

from pavage.kernel.families.theorem import TRANSPOSITION
from pavage.questions.classify.chart import UNKNOWN
from pavage.questions.classify.facts import AXES, Fact, with_axis
from pavage.questions.classify.motions import is_rotation
from pavage.questions.classify.words.phrases import (
    Formula,
    Paragraph,
    Phrase,
    Statement,
    joined,
    listing,
    number_words,
    size_words,
)
from pavage.questions.classify.words.places.cases import Analysis, Case, PlaceRule, analysis_of
from pavage.questions.classify.words.places.criteria import ALWAYS, NEVER, criterion_for
from pavage.questions.classify.words.places.place_table import PlaceTable, Region, TooIntricate
from pavage.questions.classify.words.places.vocabulary import all_of, coordinate_names
from pavage.questions.classify.words.subject import board_words, tiling_words
from pavage.spec.families import Family

_INLINE_CLAUSES = 2  # more are set as a list
_NAMED_SIZES = 6  # that are open
_MORE = "More was proved than fits in words: see the maps, or ask “verdict” about any one board."


def _any_size(family: Family, regions: Sequence[Region]) -> Phrase:
    sizes = (family.size_at(*(at or 0 for at in region)) for region in regions)
    return joined(([size_words(size)] for size in sizes), " or ")


def _one_of(family: Family, regions: Sequence[Region]) -> Phrase:
    """That the size is one of these single ones."""
    if len(family.letters) > 1:
        return ["the size is ", *_any_size(family, regions)]
    letter, values = family.letters[0], sorted(region[0] or 0 for region in regions)
    if len(values) == 1:
        return [Formula(f"{letter} = {values[0]}")]
    return [Formula(letter), " is ", *number_words(values)]


def _equations(family: Family, region: Region, known: Region) -> list[Phrase]:
    """What the region says besides."""
    each = zip(family.letters, region, known, strict=True)
    return [[Formula(f"{letter} = {at}")] for letter, at, old in each if at != old]


def _bounds(family: Family, barred: dict[int, list[int]]) -> Iterator[Phrase]:
    """That each of these letters has none of its barred values."""
    alike = defaultdict(list)
    for letter, values in barred.items():
        least = next(at for at in count(family.least_values[letter]) if at not in values)
        gaps = tuple(at for at in values if at > least)
        alike[least if least > min(values) else None, gaps].append(family.letters[letter])
    for (bound, gaps), letters in alike.items():
        names = ", ".join(letters)
        if bound is not None:
            yield [Formula(f"{names} ≥ {bound}")]
        if len(gaps) == 1:
            yield [Formula(f"{names} ≠ {gaps[0]}")]
        elif gaps:
            named: list[Phrase] = [[Formula(letter)] for letter in letters]
            subject = [["neither ", *joined(named, " nor ")], ["none of ", *joined(named)]]
            is_not = [*subject[len(named) - 2], " is "] if named[1:] else [*named[0], " is not "]
            yield [*is_not, *number_words(gaps)]


def _domain(family: Family, case: Case) -> Phrase:
    """The sizes of a case. Nothing, if they are all."""
    parts, barred, sizes = list[Phrase](), defaultdict(list), []
    left_out = set(case.left_out)
    for value in {at for region in left_out for at in region if at is not None}:
        if (pairs := set(permutations((value, value, None)))) <= left_out:
            letters_named = joined([Formula(letter)] for letter in family.letters)
            parts.append(["at most one of ", *letters_named, " is ", Formula(value)])
            left_out -= pairs
    for region in filter(left_out.__contains__, case.left_out):
        letters = [at for at, value in enumerate(region) if value != case.region[at]]
        if len(letters) == 1:
            barred[letters[0]].append(region[letters[0]] or 0)
        elif None in region:
            parts.append(["not both ", *joined(_equations(family, region, case.region))])
        else:
            sizes.append(region)
    fixed = _equations(family, case.region, (None,) * len(case.region))
    parts = [*fixed, *_bounds(family, barred), *parts]
    parts += [["the size is not ", *_any_size(family, sizes)]] if sizes else []
    return joined(parts, ", and " if parts[2:] else " and ") if parts else []


def _claim(rule: PlaceRule, has: str, lacks: str) -> Phrase:
    """It follows a subject."""
    necessary, sufficient = rule.necessary, rule.sufficient
    if rule.but_open:
        enough = ", except perhaps at the places that are left open"
        if necessary is ALWAYS:
            return [has, enough]
        return [has, " only if ", *necessary.words(), ". That is enough", enough]
    if rule.is_exact:
        if necessary in (ALWAYS, NEVER):
            several = rule.scope.family.anywhere > 1
            wherever = ", wherever the holes are" if several else ", wherever the hole is"
            return [has if necessary is ALWAYS else lacks, wherever]
        return [has, " if and only if ", *necessary.words()]
    if necessary is ALWAYS:
        return [has, " if ", *sufficient.words()]
    only_if = [has, " only if ", *necessary.words()]
    if sufficient is NEVER:
        return only_if
    if sufficient.common and sufficient == necessary.also(sufficient.common[-1]):
        return [*only_if, ". That is enough if ", *sufficient.common[-1].words]
    return [*only_if, ". It has one if ", *sufficient.words()]


def _main(family: Family, case: Case) -> Paragraph:
    domain, tiling, rule = _domain(family, case), tiling_words(family), case.rule
    subject = [*(["If ", *domain, ", the "] if domain else ["The "]), *board_words(family), " "]
    common, clauses = rule.necessary
    if rule.is_exact and not rule.but_open and len(clauses) > _INLINE_CLAUSES:
        lead = [*subject, f"has a {tiling} if and only if "]
        lead += [*all_of(common), ", and "] if common else []
        return listing([*lead, "one of these holds"], list(map(all_of, clauses)))
    return Paragraph([*subject, *_claim(rule, f"has a {tiling}", f"has no {tiling}"), "."])


def _turning(analysis: Analysis) -> Paragraph:
    if len(analysis.family.sides) == 2 and TRANSPOSITION in analysis.motions:
        return Paragraph(["The same holds with rows and columns exchanged."])
    exchanging = [each for each in analysis.motions if each.axes != analysis.motions[0].axes]
    moved = "turned" if any(map(is_rotation, exchanging)) else "mirrored"
    return Paragraph([f"The same holds of a board that can be {moved} into one of these."])


def _exceptions(analysis: Analysis) -> list[Paragraph]:
    """Single sizes of which the same is said come together."""
    family, items = analysis.family, list[Phrase]()
    singles = defaultdict[tuple[str, ...], list[Region]](list)
    for case in analysis.cases[1:]:
        claim = [", it ", *_claim(case.rule, "has one", "has none")]
        if None in case.region:
            items.append([*_domain(family, case), *claim])
        else:
            is_empty = prod(family.size_at(*(at or 0 for at in case.region))) == family.anywhere
            is_tiled = is_empty and case.rule.sufficient is ALWAYS
            claim = [", no cell is left, so it has the empty tiling"] if is_tiled else claim
            singles[tuple(claim)].append(case.region)
    items += [[*_one_of(family, regions), *said] for said, regions in singles.items()]
    if len(items) > 1:
        said = [listing(["At other sizes"], [["if ", *item] for item in items])]
    else:
        said = [Paragraph(["If ", *item, "."]) for item in items]
    return [*said, _turning(analysis)] if said and analysis.is_turned else said


def _letter_ranges(family: Family) -> list[Paragraph]:
    """Unless they all start at 1."""
    each = zip(family.letters, family.least_values, strict=True)
    bounds: list[Phrase] = [[Formula(f"{letter} ≥ {least}")] for letter, least in each]
    return [Paragraph(["Let ", *joined(bounds), "."])] if set(family.least_values) - {1} else []


def _hole_names(family: Family, theorem: Sequence[Paragraph]) -> list[Paragraph]:
    """A sentence that names the coordinates, if the theorem uses them."""
    names = coordinate_names(family)
    parts = (part for lead, items in theorem for phrase in (lead, *items) for part in phrase)
    used = {sign for part in parts if isinstance(part, Formula) for sign in part}
    if used.isdisjoint(names[0]):
        return []
    first, *second = (
        joined([f"{slabs[:-1]} ", Formula(name)] for slabs, name in zip(AXES, cell, strict=False))
        for cell in names
    )
    if not second:
        return [Paragraph(["Let the hole be in ", *first, ", counted from 1."])]
    order = Formula(f"{names[0][-1]} ≤ {names[1][-1]}")
    lead = ["Let one hole be in ", *first, ", counted from 1, and the other in ", *second[0]]
    return [Paragraph([*lead, ", with ", order, "."])]


def _open(analysis: Analysis) -> Phrase:
    """The sizes that have a board which is left open."""
    truth, family = analysis.truth, analysis.family
    table = PlaceTable(truth, truth.values, lambda *_: [])
    places = np.argwhere(table.sizes_with(table.codes == UNKNOWN)) + family.least_values
    found = sorted(map(tuple, places.tolist()), key=lambda at: (prod(family.size_at(*at)), at))
    if not family.letters:
        return []
    large = truth.values_in(analysis.everywhere, large=True)
    is_finite = not any(
        at in values for each in found for at, values in zip(each, large, strict=True)
    )
    if is_finite and len(found) <= _NAMED_SIZES:
        return [", but only if ", *_one_of(family, found)]
    demands, turned = list[Phrase](), ""
    if all(image in found for each in found for image in analysis.images(each)):
        least = [each for each in found if each == min(analysis.images(each))]
        places, turned = np.array(least), ", after turning it if need be," * (least != found)
    region = analysis.everywhere
    for at, letter in enumerate(family.letters):
        low, high = int(places[:, at].min()), int(places[:, at].max())
        start, end = f"{low} ≤ " * (low > family.least_values[at]), f" ≤ {high}"
        if high not in large[at]:
            demands.append([Formula(f"{letter} = {low}" if low == high else start + letter + end)])
            region = with_axis(region, at, low) if low == high else region
        elif start:
            demands.append([Formula(f"{letter} ≥ {low}")])
    scope = [each for each in analysis.scopes(region) if not each.sees_holes][-1]
    table = PlaceTable(truth, truth.values_in(region, large=False), scope.features)
    residues = criterion_for(scope, *table.merged(scope.features, table.codes == UNKNOWN))
    if residues and residues is not ALWAYS and not is_finite:
        demands.append(residues.words())
    only = [f", but only if{turned} ", *joined(demands)] if demands else []
    return [*only, ". The smallest size with such a place is ", *_any_size(family, found[:1])]


def place_statement(family: Family, facts: Sequence[Fact]) -> Statement:
    analysis, is_partial = analysis_of(family, facts), any(f.status == "unknown" for f in facts)
    if analysis and analysis.cases:
        theorem = [_main(family, analysis.cases[0]), *_exceptions(analysis)]
    elif all(fact.status == "unknown" for fact in facts):
        return Statement([Paragraph(["No board has been decided."])], [])
    else:
        lead = ["No short rule was found for when the ", *board_words(family)]
        theorem = [Paragraph([*lead, f" has a {tiling_words(family)}."])]
    remarks = []
    if is_partial:
        sizes: Phrase = []
        with suppress(TooIntricate):
            sizes = _open(analysis) if analysis else []
        holes = "holes" if family.anywhere > 1 else "hole"
        remarks.append(Paragraph([f"Some places of the {holes} are left open", *sizes, "."]))
    if not analysis or not analysis.is_whole:
        remarks.append(Paragraph([_MORE]))
    return Statement([*_letter_ranges(family), *_hole_names(family, theorem), *theorem], remarks)
