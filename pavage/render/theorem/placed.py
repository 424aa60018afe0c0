"""The parts of a proof that are about holes anywhere."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.questions.classify.phrases import size_words
from pavage.render.theorem.blocks import Block, Paragraph
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.motions import cited


def terms(proof: Proof) -> Iterator[Block]:
    """They stand before the theorem."""
    yield Paragraph(["A gap is the rows, or columns, between two holes or a hole and an edge."])


def cases(proof: Proof) -> Iterator[Block]:
    """Every board, with the lemma that decides it."""
    for fact, uses in zip(proof.facts, proof.uses, strict=True):
        if uses:
            yield Paragraph([size_words(sides.first for sides in fact.sizes), ": ", *cited(uses)])


def claim(proof: Proof, lemma: Lemma) -> list[Paragraph]:
    """What a lemma says."""
    return [Paragraph([f"These boards are {lemma.status}: {lemma.parts}."])]
