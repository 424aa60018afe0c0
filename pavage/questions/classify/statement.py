"""A list of families as a paper would state it.

`verify` compares a saved theorem with these words. Once they are released, a change to them must
leave `saved_wording` able to judge the old ones.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

from pavage.arrays import Bools
from pavage.questions.classify import place_words
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.phrases import (
    Formula,
    Paragraph,
    Phrase,
    Statement,
    condition_words,
    names_cells,
    sentence,
    size_words,
    subject_words,
    tiling_words,
)
from pavage.questions.classify.smallest import remarks
from pavage.questions.classify.table import Table
from pavage.questions.classify.terms import Rule, Term, boards, bound, cost, cover, rule
from pavage.spec.families import Family
from pavage.spec.family_holes import margin

_OPEN_COST = 24  # of the longest condition that is given for the open sizes
_OPEN_ALTERNATIVES = 2
_SOLVED_COST = 24  # of the longest list of what a partial theorem solves, if there is another way


def _by_rule(table: Table, has: Phrase, found: Rule) -> list[Paragraph]:
    demands, lacking, having = (condition_words(table, terms) for terms in found[:3])
    if not (lacking or having):
        return [sentence(has, demands, " if and only if ")]
    lead = [*has, " if and only if " if demands[0] else " at every size", *demands[0]]
    if not having:
        return [sentence(lead, lacking, ", except that it has none if ")]
    lacks = "Apart from that, it has none" if found.overlaps else "It has none"
    return [
        Paragraph([*lead, f", with the following exception{'s' * bool(lacking)}."]),
        sentence(["It has one"], having),
        *([sentence([lacks], lacking)] if lacking else []),
    ]


def _brief(table: Table, wanted: Bools, spare: Bools | None = None) -> Phrase | None:
    """A condition for just these sizes, if one fits on a line or two."""
    ways: list[list[Term]] = [boards(table, wanted)] if table.single[wanted].all() else []
    if not ways or cost(ways[0]) > _OPEN_COST or len(table.scales) == 1:
        ways = [cover(table, wanted, spare)]
    alternatives = condition_words(table, ways[0])
    if cost(ways[0]) > _OPEN_COST or len(alternatives) > _OPEN_ALTERNATIVES:
        return None
    return [part for each in alternatives if each for part in (", or if ", *each)][1:] or None


def _how_many(table: Table, unknown: Bools) -> Phrase:
    number = [Formula(unknown.sum())] if table.single[unknown].all() else ["infinitely many"]
    first, *tied = table.smallest(unknown)
    smallest = "none smaller than " if tied else "the smallest of them "
    return ["The question is open for ", *number, f" sizes, {smallest}", size_words(first)]


def _partial(table: Table, subject: Phrase, tiling: str) -> list[Paragraph]:
    solved, impossible, unknown = (table.codes == code for code in (SOLVED, IMPOSSIBLE, UNKNOWN))
    known, has = cover(table, solved), [*subject, f" has a {tiling}"]
    (around,) = condition_words(table, [bound(table, unknown)])
    if cost(known) > _SOLVED_COST and not table.is_far_out(unknown):
        apart = ["Apart from the open sizes, ", has[0].lower(), *has[1:]]
        if exact := _brief(table, unknown):
            left = ["The question is open if ", *exact]
        else:
            left = [*_how_many(table, unknown), *([". In each, ", *around] if around else [])]
        return [*_by_rule(table, apart, rule(table, solved, impossible)), Paragraph([*left, "."])]
    proved = [sentence(has, condition_words(table, known))] if known else []
    lacks = ["Otherwise it has none"] if known else [*subject, f" has no {tiling}"]
    exact = _brief(table, unknown, solved)
    if perhaps := exact or around:
        proved.append(Paragraph([*lacks, ", except perhaps if ", *perhaps, "."]))
    elif not known:
        proved.append(Paragraph([*subject, f" is not known to have a {tiling} at any size."]))
    return proved if exact else [*proved, Paragraph([*_how_many(table, unknown), "."])]


def _theorem(table: Table) -> list[Paragraph]:
    subject, tiling = subject_words(table.family), tiling_words(table.family)
    if (table.codes == UNKNOWN).all():
        return [Paragraph(["No size has been decided."])]
    if UNKNOWN in table.codes:
        return _partial(table, subject, tiling)
    if table.codes.min() == table.codes.max():
        has = "has a" if SOLVED in table.codes else "has no"
        return [Paragraph([*subject, f" {has} {tiling}, whatever its size."])]
    found = rule(table, table.codes == SOLVED, table.codes == IMPOSSIBLE)
    return _by_rule(table, [*subject, f" has a {tiling}"], found)


def _conventions(family: Family) -> list[Paragraph]:
    """What a reader must know of the holes, if it matters here."""
    holes, sentences = family.corner_holes, list[str]()
    reach = 2 * max(margin(holes, axis) for axis in range(len(family.sides)))
    sizes = product(*(range(least, least + reach) for least in family.least_values))
    counts = {
        size: len({tuple(at % (side + 1) for at, side in zip(h, size, strict=True)) for h in holes})
        for size in (family.size_at(*values) for values in sizes)
    }
    if names_cells(family):
        axes = "row, column, layer" if len(family.sides) == 3 else "row, column"
        sentences.append(f"A cell is given as ({axes}), counted from 1 at the top left.")
    if any(count < len(holes) for count in counts.values()):
        sentences.append("Holes that fall on the same cell are one hole.")
    if any(count == prod(size) for size, count in counts.items()):
        sentences.append("A board with no cell left counts as tiled.")
    return [Paragraph([" ".join(sentences)])] if sentences else []


def statement(family: Family, facts: Sequence[Fact]) -> Statement:
    if family.anywhere:
        return place_words.statement(family, facts)
    table = Table(family, facts)
    return Statement(_theorem(table), _conventions(family) + remarks(table))
