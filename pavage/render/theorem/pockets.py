"""The lemma that some cells cannot all be covered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.render.theorem.blocks import Block, Paragraph
from pavage.render.theorem.lemmas import Lemma, Proof

TITLE = "Pockets"


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield from ()


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    yield Paragraph(["Every way to cover a few cells leaves one that no tile can cover."])
