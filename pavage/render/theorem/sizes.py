"""Families of sizes as formulas, such as (4 + 2i)×3."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.questions.classify.facts import Sizes
from pavage.questions.classify.phrases import joined, size_words
from pavage.render.sequences import written_sum
from pavage.render.theorem.blocks import Formula, Phrase
from pavage.spec.families import Family

_LETTERS = "ijkhpqrstuvw"  # more than a box with two holes has gaps, or a shape has letters


def step_letters(family: Family) -> Iterator[str]:
    """For numbers of steps. The shape's own letters are left out."""
    return (letter for letter in _LETTERS if letter not in family.letters)


def sizes_formula(family: Family, sizes: Sizes) -> Formula:
    letters = step_letters(family)
    return size_words(
        f"({written_sum([(first, ''), (step, next(letters))], '')})" if step else first
        for first, step in sizes
    )


def any_of(family: Family, families: Sequence[Sizes]) -> Phrase:
    """Whatever the shape's ties, as in "(2 + 2i)×3 or 4×4, for any whole i ≥ 0"."""
    most = max(sum(sides.step > 0 for sides in sizes) for sizes in families)
    letters = Formula(", ".join(list(step_letters(family))[:most]) + " ≥ 0")
    sizes_words = joined(([sizes_formula(family, sizes)] for sizes in families), " or ")
    return [*sizes_words, *([", for any whole ", letters] if most else [])]
