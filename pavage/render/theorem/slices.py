"""The lemma that the tiles cannot make up the area of one row, column or layer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import gcd

from pavage.kernel.families.slices import slice_areas
from pavage.questions.classify.facts import AXES
from pavage.questions.classify.words.phrases import joined, slab
from pavage.render.theorem.blocks import Block, Paragraph
from pavage.render.theorem.lemmas import Lemma, Proof

TITLE = "Slices"


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield from ()


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    axis = AXES.index(lemma.certificate["along"])
    areas, name = slice_areas(proof.boards, axis), slab(axis)
    numbers = [[f"the number of {AXES[other]}"] for other in proof.boards.axes if other != axis]
    yield Paragraph(
        [
            f"However a piece lies, each of its {AXES[axis]} has ",
            *joined(([str(area)] for area in areas), " or "),
            f" cells. So each tile covers a multiple of {gcd(*areas)} cells of the board's first "
            f"{name}. But the area of that {name} is ",
            *joined(numbers, " times "),
            f", which at these sizes is no multiple of {gcd(*areas)}.",
        ]
    )
