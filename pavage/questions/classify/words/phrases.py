"""What sentences are made of: phrases and formulas, and lists of numbers, sizes and cells."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pavage.questions.classify.facts import AXES

MINUS = "\N{MINUS SIGN}"
_SHORTEST_RUN = 4  # of consecutive numbers, that is written with just its ends
PARITIES = (" even", " odd")


class Formula(str):
    """Mathematics: digits, letters, punctuation, `MINUS` and the signs + = ≠ ≡ ≢ ≤ ≥ × …"""


Phrase = list[str]  # words and Formulas


class Paragraph(NamedTuple):
    lead: Phrase
    items: Sequence[Phrase] = ()

    def text(self) -> str:
        return "\n".join(["".join(self.lead), *("  - " + "".join(item) for item in self.items)])


class Statement(NamedTuple):
    theorem: list[Paragraph]
    remarks: list[Paragraph]

    def text(self) -> str:
        return "\n".join(paragraph.text() for paragraph in (*self.theorem, *self.remarks))


def ended(phrase: Phrase) -> Phrase:
    return phrase if phrase[-1].endswith("…") else [*phrase, "."]


def listing(lead: Phrase, items: Sequence[Phrase]) -> Paragraph:
    return Paragraph([*lead, ":"], [*([*item, ";"] for item in items[:-1]), ended(items[-1])])


def joined(phrases: Iterable[Phrase], last: str = " and ") -> Phrase:
    *others, final = list(phrases)
    with_commas = [part for phrase in others for part in (*phrase, ", ")]
    return [*with_commas[:-1], last, *final] if others else final


def separated(phrases: Iterable[Phrase], between: str) -> Phrase:
    """With the same words between each two."""
    return [part for phrase in phrases for part in (between, *phrase)][1:]


def in_words(items: Iterable[object], last: str = " and ") -> str:
    """Such as "1, 2 and 3"."""
    return "".join(joined(([str(item)] for item in items), last))


def size_words(size: Iterable[object]) -> Formula:
    return Formula("×".join(map(str, size)).replace("-", MINUS))


def formulas(items: Iterable[object]) -> list[Phrase]:
    return [[Formula(item)] for item in items]


def any_number(numbers: Iterable[int]) -> Phrase:
    return joined(formulas(numbers), " or ")


def number_words(numbers: Sequence[int]) -> Phrase:
    """Any of them, as in "1, 4 to 10 or 12"."""
    parts = (joined(formulas(run), " to ") for run in runs(tuple(numbers)))
    return joined(parts, " or ")


def division_words(names: Sequence[Phrase], modulus: int, residues: Sequence[int]) -> Phrase:
    """That each has one of these residues, if parity or divisibility says just that."""
    one, pair = len(names) == 1, len(names) == 2
    if modulus == 2:
        return [*joined(names), " is" if one else " are", PARITIES[residues[0]]]
    if list(residues) == [0]:
        each = "" if one else "both " if pair else "each of "
        return [Formula(modulus), f" divides {each}", *joined(names)]
    if list(residues) == list(range(1, modulus)):
        none = "does not divide" if one else "divides neither" if pair else "divides none of"
        return [Formula(modulus), f" {none} ", *joined(names, " nor " if pair else " and ")]
    return []


def sentence(lead: Phrase, alternatives: Sequence[Phrase], link: str = " if ") -> Paragraph:
    """That the lead is true if one of the alternatives is."""
    if not all(alternatives):
        return Paragraph([*lead, ", whatever the size."])
    if len(alternatives) == 1:
        return Paragraph(ended([*lead, link, *alternatives[0]]))
    return listing([*lead, link, "one of these holds"], alternatives)


def cell_words(cell: Sequence[object]) -> Formula:
    return Formula(f"[{', '.join(map(str, cell))}]")


def slab(axis: int, count: int = 1) -> str:
    """Such as "row" or "columns"."""
    return AXES[axis] if count > 1 else AXES[axis].removesuffix("s")


def runs(numbers: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Each number alone, but a long run as its two ends."""
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        yield from [(run[0], run[-1])] if len(run) >= _SHORTEST_RUN else zip(run, strict=True)
