"""Conditions on a shape's letters, in words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from pavage.questions.classify.chart import SOLVED
from pavage.questions.classify.facts import Fact, Sizes
from pavage.questions.classify.words.phrases import (
    MINUS,
    PARITIES,
    Formula,
    Phrase,
    any_number,
    division_words,
    formulas,
    joined,
    number_words,
    separated,
    size_words,
)
from pavage.questions.classify.words.sizes.letter_table import LetterTable, factors
from pavage.questions.classify.words.sizes.terms import Term, cover
from pavage.questions.classify.words.sizes.values import Values
from pavage.spec.families import Family

_MOST_IMAGES = 2  # so many sizes are all listed, and not just one order of their sides


def _all_of(clauses: Sequence[Phrase]) -> Phrase:
    """With ", and" between them all, if one might otherwise be read as running on."""
    texts = ["".join(clause) for clause in clauses]
    runs_on = any(re.search(r",| (and|n?or) |divides? [^ ]+$", text) for text in texts[:-1])
    if runs_on or (len(texts) > 2 and "," in texts[-1]):
        return separated(clauses, ", and ")
    return joined(clauses) if clauses else []


def _residue_clauses(names: Sequence[str], values: Values) -> list[Phrase]:
    if plain := division_words(formulas(names), values.modulus, values.residues):
        return [plain]
    modulus = Formula(values.modulus)
    sign, residues = ("≡", values.residues) if values.lacking is None else ("≢", [values.lacking])
    first, *rest = any_number(residues)
    return [[Formula(f"{name} {sign} {first}"), *rest, " (mod ", modulus, ")"] for name in names]


def _clauses(names: Sequence[str], demand: Values) -> list[Phrase]:
    """That these letters each meet one demand."""
    letters, together = formulas(names), ", ".join(names)
    if len(demand.listed) == 1:
        return [[Formula(f"{' = '.join(names)} = {demand.listed[0]}")]]
    if demand.listed:
        return [[*letter, " is ", *number_words(demand.listed)] for letter in letters]
    if demand.modulus > 1:
        return _residue_clauses(names, demand)
    if len(demand.missing) == 1:
        return [[Formula(f"{together} ≠ {demand.missing[0]}")]]
    if demand.missing:
        is_not = " is not " if len(names) == 1 else " are not "
        return [[*joined(letters), is_not, *number_words(demand.missing)]]
    if demand.most is None:
        return [[Formula(f"{together} ≥ {demand.least}")]]
    if demand.least is None:
        return [[Formula(f"{together} ≤ {demand.most}")]]
    return [[Formula(f"{demand.least} ≤ {name} ≤ {demand.most}")] for name in names]


def _predicates(values: Values, multiple: str = "a multiple") -> Phrase:
    """To follow "one side is"."""
    modulus, parts = Formula(values.modulus), list[Phrase]()
    if values.listed:
        parts.append(number_words(values.listed))
    if values.modulus == 2:
        parts.append([PARITIES[values.residues[0]].strip()])
    elif values.modulus > 1:
        named = values.residues if values.lacking is None else (values.lacking,)
        residues = any_number(named)
        words = [f"{multiple} of "] if named == (0,) else [*residues, " modulo "]
        parts.append([*["not "] * (values.lacking is not None), *words, modulus])
    bounds = {"at least ": values.least, "at most ": values.most}
    parts += [[words, Formula(bound)] for words, bound in bounds.items() if bound is not None]
    if values.missing:
        parts.append(["not ", *number_words(values.missing)])
    return joined(sorted(parts, key=lambda part: part[0] == "not "))


def _in_some_order(table: LetterTable, alike: Sequence[Values]) -> list[Phrase]:
    """That the letters which are alike have these values between them."""
    names = joined([Formula(table.family.letters[at])] for at in table.alike)
    one = ["one side"] if table.has_sides_alike else ["one of ", *names]
    subjects = [one, ["the other"]] if len(alike) == 2 else [one, ["another"], ["the third"]]
    demanded = [values for values in alike if values != Values()]
    if twice := [values for values in demanded if demanded.count(values) == 2]:
        others = [values for values in demanded if values not in twice]
        two = ["two sides"] if table.has_sides_alike else ["two of ", *names]
        both = [*["at least "] * (not others), *two, " are ", *_predicates(twice[0], "multiples")]
        return [both, *(["the third is ", *_predicates(values)] for values in others)]
    pairs = zip(subjects, demanded, strict=False)
    return [[*subject, " is ", *_predicates(values)] for subject, values in pairs]


def _term_words(table: LetterTable, term: Term) -> Phrase:
    product = "".join(map(str, factors(table.family))).replace("-", MINUS)
    clauses = [c for demand in term.product.demands() for c in _clauses([product], demand)]
    is_unordered = len(table.images(term.letters)) > 1
    if is_unordered:
        clauses += _in_some_order(table, [term.letters[at] for at in table.alike])
    sharing = defaultdict(list)
    for at, (name, values) in enumerate(zip(table.family.letters, term.letters, strict=True)):
        for demand in [] if is_unordered and at in table.alike else values.demands():
            sharing[demand].append(name)
    return _all_of(clauses + [c for d, names in sharing.items() for c in _clauses(names, d)])


def _sizes_words(table: LetterTable, boards: Sequence[tuple[int, ...]]) -> Phrase:
    images = sorted(image for board in boards for image in table.images(board))
    is_short = len(images) <= max(len(boards), _MOST_IMAGES) or not table.has_sides_alike
    sizes = (table.family.size_at(*values) for values in (images if is_short else sorted(boards)))
    any_order = f", with the sides in {'either' if len(table.alike) == 2 else 'any'} order"
    order = [] if is_short else [any_order]
    return ["the size is ", *joined(([size_words(size)] for size in sizes), " or "), *order]


def condition_words(table: LetterTable, terms: Sequence[Term]) -> list[Phrase]:
    """Alternatives, with all single boards in the last. One that always holds is empty."""
    boards = [term.board for term in terms if term.board]
    phrases = [_term_words(table, term) for term in terms if not term.board]
    return phrases + ([_sizes_words(table, boards)] if boards else [])


def conditions(family: Family, families: Iterable[Sizes]) -> list[Phrase]:
    """Alternatives that hold of just these boards. For every board, that is one empty phrase."""
    if not family.letters:
        return [[]]
    table = LetterTable(family, [Fact(sizes, "solved") for sizes in families], by_symmetry=False)
    return condition_words(table, cover(table, table.codes == SOLVED))
