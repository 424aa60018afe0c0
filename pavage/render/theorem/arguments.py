"""Which file argues each kind of lemma."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Protocol

from pavage.render.theorem import (
    colourings,
    corners,
    faults,
    growth,
    pockets,
    single,
    slices,
    strips,
)
from pavage.render.theorem.blocks import Block
from pavage.render.theorem.lemmas import Lemma, Proof


class Argument(Protocol):
    TITLE: str  # of the principle's section, whose address is "principle-" and the kind

    def principle(self, proof: Proof, lemmas: Sequence[Lemma]) -> Iterable[Block]:
        """What all these lemmas rest on. It stands once, before them, and may be nothing."""

    def argument(self, proof: Proof, lemma: Lemma) -> Iterable[Block]:
        """What follows the lemma's claim."""


ARGUMENTS: dict[str, Argument] = {
    "growth": growth,
    "colouring": colourings,
    "strip": strips,
    "corners": corners,
    "slice": slices,
    "fault": faults,
    "pocket": pockets,
    "single": single,
}
