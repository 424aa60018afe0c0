"""Sides, sizes and boards in words, and families of them as formulas, such as (4 + 2i)×3."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from pavage.questions.classify.facts import Sizes
from pavage.questions.classify.words.phrases import (
    MINUS,
    cell_words,
    in_words,
    joined,
    size_words,
    slab,
)
from pavage.render.sequences import written_sum
from pavage.render.theorem.blocks import Formula, Phrase
from pavage.render.words import counted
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


def for_any_steps(family: Family, families: Iterable[Sizes]) -> Phrase:
    """Such as ", for any whole i ≥ 0", or nothing if no side grows."""
    most = max(sum(sides.step > 0 for sides in sizes) for sizes in families)
    letters = Formula(", ".join(list(step_letters(family))[:most]) + " ≥ 0")
    return [", for any whole ", letters] if most else []


def any_of(family: Family, families: Sequence[Sizes]) -> Phrase:
    """Whatever the shape's ties, as in "(2 + 2i)×3 or 4×4, for any whole i ≥ 0"."""
    formulas = joined(([sizes_formula(family, sizes)] for sizes in families), " or ")
    return [*formulas, *for_any_steps(family, families)]


def fixed_sides(sizes: Sizes) -> str:
    """Those that do not grow, as in "1 row and 2 layers"."""
    fixed = ((axis, first) for axis, (first, step) in enumerate(sizes) if not step)
    return in_words(counted(side, slab(axis)) for axis, side in fixed)


def without(holes: Sequence[Sequence[int]]) -> Phrase:
    return [" without ", *joined([cell_words(hole)] for hole in holes)] if holes else []


def board_name(size: Sequence[int], holes: Sequence[Sequence[int]]) -> Phrase:
    return ["the ", size_words(size), " board", *without(holes)]


def signed_sum(terms: Sequence[tuple[int, str]]) -> Formula:
    """Each term is a coefficient with its letters."""
    return Formula(written_sum(terms, "").replace("-", MINUS))
