"""What a theorem about every size says, in Lean. It has the shape of the result's own sentence."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from typing import Any

from pavage.bundling.lean.families.formulas import (
    ALWAYS,
    NEVER,
    Formula,
    Letter,
    all_of,
    any_of,
    area_divisible,
    enclosed,
    negated,
)
from pavage.errors import Unsupported
from pavage.questions.classify.chart import UNKNOWN
from pavage.questions.classify.facts import Fact
from pavage.questions.classify.words.phrases import runs
from pavage.questions.classify.words.sizes.letter_table import LetterTable
from pavage.questions.classify.words.sizes.sentences import stated_rule
from pavage.questions.classify.words.sizes.terms import Term, cover
from pavage.questions.classify.words.sizes.values import Values
from pavage.spec import families
from pavage.spec.spec import Spec

_WIDTH = 96
_INDENT = "  "


def _leaves(letter: Letter, values: Values) -> Formula:
    if values.modulus == 1:
        return ALWAYS
    if values.lacking is not None:
        return negated(letter.leaves(values.modulus, values.lacking))
    return any_of(letter.leaves(values.modulus, residue) for residue in values.residues)


def _among(letter: Letter, values: Values) -> Formula:
    def one_of(run: tuple[int, ...]) -> Formula:
        above = letter.at_least(run[0]) if run[0] > 1 else ALWAYS
        return all_of([above, letter.at_most(run[1])]) if run[1:] else letter.equals(run[0])

    return all_of(
        [
            any_of(map(one_of, runs(values.listed))) if values.listed else ALWAYS,
            _leaves(letter, values),
            ALWAYS if values.least is None else letter.at_least(values.least),
            ALWAYS if values.most is None else letter.at_most(values.most),
            *(negated(one_of(r)) if r[1:] else letter.differs(*r) for r in runs(values.missing)),
        ]
    )


def _product_among(letters: Sequence[Letter], values: Values) -> Formula:
    """The library can only ask for a divisor of the product, so other residues go by cases."""
    modulus = values.modulus
    if modulus == 1:
        return ALWAYS
    if values.residues == (0,):
        return area_divisible(letters, modulus)
    if values.residues == tuple(range(1, modulus)):
        return negated(area_divisible(letters, modulus))
    cases = product(range(modulus), repeat=2)
    return any_of(
        all_of(map(Letter.leaves, letters, (modulus, modulus), rests))
        for rests in cases
        if prod(rests) % modulus in values.residues
    )


class Conditions:
    """Where `decided` holds, a board has a tiling if and only if `solved` does.

    `decided` leaves out just the open sizes, even where the sentence only gives a bound on them.

    A fixed side counts as a multiple of a letter that has no name, and whose value is 1.
    """

    def __init__(self, saved: dict[str, Any]) -> None:
        family = Spec(saved["spec"])
        assert isinstance(family, families.Family)
        self._table = table = LetterTable(family, map(Fact.from_saved, saved["families"]))
        if len(family.sides) == 3:
            raise Unsupported("Lean has theorems about rectangles of every size, but not boxes")
        if (table.codes == UNKNOWN).all():
            raise Unsupported("this result decides no size, so there is nothing for Lean to prove")
        self.letters = [
            Letter(axis, side.letter or "", side.times) for axis, side in enumerate(family.sides)
        ]
        self.names = [letter.name for letter in self.letters if letter.name]
        found, _ = stated_rule(table)
        usual = all_of([self._any(found.demands), negated(self._any(found.impossible))])
        self.solved = any_of([usual, self._any(found.solved)])
        self.is_partial = any(each["status"] == "unknown" for each in saved["families"])
        open_sizes = cover(table, table.codes == UNKNOWN) if self.is_partial else []
        self.decided = negated(self._any(open_sizes))

    @property
    def tests(self) -> int:
        """How many comparisons the proposition has."""
        return len([*self.decided.atoms(), *self.solved.atoms()])

    def _any(self, terms: Iterable[Term]) -> Formula:
        letters = [letter for letter in self.letters if letter.name]
        return any_of(
            all_of([_product_among(letters, term.product), *map(_among, letters, image)])
            for term in terms
            for image in self._table.images(term.letters)
        )

    def sides(self) -> list[str]:
        """The board's, as terms."""
        return [
            (f"({times} * {name})" if times > 1 else name) if name else str(times)
            for _, name, times in self.letters
        ]

    def proposition(self, tileable: Callable[[str, str], str]) -> str:
        """`tileable` says that the board has a tiling, given its rows and columns as terms."""
        has, width = tileable(*self.sides()), _WIDTH - len(_INDENT)
        if self.solved in (ALWAYS, NEVER):
            lines = [has if self.solved == ALWAYS else f"¬ {has}"]
        else:
            condition = self.solved.lines(width - len("( )"))
            lines = enclosed("(", [f"{has} ↔", *(f" {line}" for line in condition)])
            if len(whole := f"({has} ↔ {' '.join(condition)})") <= width:
                lines = [whole]
        if self.decided != ALWAYS:
            *earlier, last = self.decided.lines(width - len(" →"))
            lines = [*earlier, f"{last} →", *lines]
        opening = f"∀ {' '.join(self.names)} : Int, " + " ".join(f"1 ≤ {n} →" for n in self.names)
        return "\n".join([opening, *(_INDENT + line for line in lines)])
