"""A theorem about sizes as a paper would state it: a rule, its exceptions, and what is open."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from pavage.arrays import Bools
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, UNKNOWN
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.words.phrases import (
    Formula,
    Paragraph,
    Phrase,
    Statement,
    sentence,
    separated,
    size_words,
)
from pavage.questions.classify.words.sizes.conditions import condition_words
from pavage.questions.classify.words.sizes.letter_table import LetterTable
from pavage.questions.classify.words.sizes.remarks import remarks
from pavage.questions.classify.words.sizes.terms import Rule, boards, bound, cost, cover, rule
from pavage.questions.classify.words.subject import names_cells, subject_words, tiling_words
from pavage.spec.families import Family
from pavage.spec.family_holes import margin

_OPEN_COST = 24  # of the longest condition that is given for the open sizes
_OPEN_ALTERNATIVES = 2
_SOLVED_COST = 24  # of the longest list of what a partial theorem solves, if there is another way


def _by_rule(table: LetterTable, has: Phrase, found: Rule) -> list[Paragraph]:
    demands, lacking, having = (condition_words(table, terms) for terms in found[:3])
    if not (lacking or having):
        return [sentence(has, demands, " if and only if ")]
    lead = [*has, " if and only if " if demands[0] else " at every size", *demands[0]]
    if not (lacking and having):
        link = f", except that it has {'one' if having else 'none'} if "
        return [sentence(lead, lacking or having, link)]
    lacks = "Apart from that, it has none" if found.overlaps else "It has none"
    return [
        Paragraph([*lead, ", with the following exceptions."]),
        sentence(["It has one"], having),
        sentence([lacks], lacking),
    ]


def _brief(table: LetterTable, wanted: Bools, spare: Bools | None = None) -> Phrase | None:
    """A condition for these sizes, and at most the `spare` ones, if one fits on a line or two."""
    is_list = len(table.scales) > 1 and table.single[wanted].all()
    terms = boards(table, wanted) if is_list else []
    if not 0 < cost(terms) <= _OPEN_COST:
        terms = cover(table, wanted, spare)
    alternatives = condition_words(table, terms)
    if cost(terms) > _OPEN_COST or len(alternatives) > _OPEN_ALTERNATIVES:
        return None
    return separated(filter(None, alternatives), ", or if ") or None


def _how_many(table: LetterTable, unknown: Bools) -> Phrase:
    number = [Formula(unknown.sum())] if table.single[unknown].all() else ["infinitely many"]
    first, *tied = table.smallest(unknown)
    smallest = f" sizes, and {'one of the' if tied else 'the'} smallest is "
    return ["The question is open for ", *number, smallest, size_words(first)]


def _around(table: LetterTable, unknown: Bools) -> Phrase:
    """What all open sizes have in common, if anything."""
    return condition_words(table, [bound(table, unknown)])[0]


def _set_apart(table: LetterTable) -> Phrase:
    """The open sizes, for a theorem that is about all others."""
    unknown = table.codes == UNKNOWN
    if exact := _brief(table, unknown):
        return ["The question is open if ", *exact]
    around = _around(table, unknown)
    return [*_how_many(table, unknown), *([". In each, ", *around] if around else [])]


def _unsolved(table: LetterTable, lacks: Phrase) -> Iterator[Phrase]:
    """Sentences that part the impossible sizes from the open ones, as far as a line or two can."""
    solved, impossible, unknown = (table.codes == code for code in (SOLVED, IMPOSSIBLE, UNKNOWN))
    if not impossible.any():
        yield ["Every other size is open"]
    elif exact := _brief(table, unknown, solved):
        yield [*lacks, ", except perhaps if ", *exact]
    elif exact := _brief(table, impossible, solved):
        yield [*lacks, " if ", *exact, ". Every other size is open"]
    else:
        if around := _around(table, unknown):
            yield [*lacks, ", except perhaps if ", *around]
        elif not solved.any():
            yield [*lacks, " at some sizes, and is not known to have one at any"]
        yield _how_many(table, unknown)


def stated_rule(table: LetterTable) -> tuple[Rule, bool]:
    """Which boards have a tiling, and whether the open ones must be set apart from that.

    They are if they would tear the list of the solved boards into many parts.
    """
    solved, impossible, unknown = (table.codes == code for code in (SOLVED, IMPOSSIBLE, UNKNOWN))
    if unknown.any():
        listed = cover(table, solved)
        if cost(listed) <= _SOLVED_COST or table.is_far_out(unknown):
            return Rule(listed), False
    return rule(table, solved, impossible), bool(unknown.any())


def _theorem(table: LetterTable) -> list[Paragraph]:
    subject, tiling = subject_words(table.family), tiling_words(table.family)
    has, lacks = [*subject, f" has a {tiling}"], [*subject, f" has no {tiling}"]
    if (table.codes == UNKNOWN).all():
        return [Paragraph(["No size has been decided."])]
    if table.codes.min() == table.codes.max():
        return [Paragraph([*(has if SOLVED in table.codes else lacks), ", whatever its size."])]
    found, is_apart = stated_rule(table)
    if is_apart:
        lead = ["Apart from the open sizes, ", has[0].lower(), *has[1:]]
        return [*_by_rule(table, lead, found), Paragraph([*_set_apart(table), "."])]
    if UNKNOWN not in table.codes:
        return _by_rule(table, has, found)
    proved = [sentence(has, condition_words(table, found.demands))] if found.demands else []
    rest = _unsolved(table, ["Otherwise it has none"] if proved else lacks)
    return [*proved, *(Paragraph([*words, "."]) for words in rest)]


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


def size_statement(family: Family, facts: Sequence[Fact]) -> Statement:
    table = LetterTable(family, facts)
    return Statement(_theorem(table), _conventions(family) + remarks(table))
