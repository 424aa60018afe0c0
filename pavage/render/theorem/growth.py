"""The lemma that a tiling grows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from pavage.backends.methods.growth.bands import Growth
from pavage.backends.methods.growth.labels import tiling_of
from pavage.geometry import Board
from pavage.questions.classify.facts import AXES, Fact
from pavage.questions.classify.phrases import joined, size_words
from pavage.render.drawing import Drawing
from pavage.render.paint import VECTOR_CELLS
from pavage.render.palette import DOMINO_COLOURS, SCARCE
from pavage.render.theorem.blocks import Block, Paragraph, Phrase
from pavage.render.theorem.figures import board_figure
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.spec.families import Family

TITLE = "Tilings that grow"
_BAND_COLOURS = (DOMINO_COLOURS[0], SCARCE, DOMINO_COLOURS[4])  # by axis
_CROSSING_COLOUR = DOMINO_COLOURS[3]
_BAND_NAMES = ("yellow", "blue", "purple")


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield Paragraph(
        [
            "A tiling that grows has bands that can be repeated. Whether the tiles fit together, "
            "and whether four meet at a point, is seen within a small window, and so is a tile "
            "that keeps a fault away. Once a band has been repeated a few times, a further copy "
            "adds no new window and loses none, along any line of the grid. The boards up to there "
            "are checked one by one, and they vouch for all the others."
        ]
    )


def _band_words(axis: int, bands: Sequence[range]) -> Phrase:
    spans = [[f"{b.start + 1} to {b.stop}" if len(b) > 1 else str(b.stop)] for b in bands]
    together = ", together" * (len(bands) > 1)
    slabs = AXES[axis] if sum(map(len, bands)) > 1 else AXES[axis].removesuffix("s")
    return [f"{slabs} ", *joined(spans), f" ({_BAND_NAMES[axis]}{together})"]


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    growth = Growth.from_certificate(lemma.certificate)
    size = growth.labels.shape
    board = Board(proof.family.sized(size, growth.holes))
    drawing, in_bands = Drawing(board, tiling_of(board, growth.labels)), np.zeros(size, int)
    for axis, bands in enumerate(growth.bands):
        if bands:
            inside = np.isin(np.indices(size)[axis], np.concatenate(bands))
            drawing.fills.append((inside.ravel(), _BAND_COLOURS[axis]))
            in_bands += inside
    if in_bands.max() > 1:
        drawing.fills.append(((in_bands > 1).ravel(), _CROSSING_COLOUR))
    if any(growth.bands):
        named = joined(_band_words(axis, b) for axis, b in enumerate(growth.bands) if b)
        yield Paragraph(["In this tiling, ", *named, " can be repeated."])
    yield from board_figure(drawing, [size_words(size)])


def smallest_tiling(family: Family, facts: Sequence[Fact]) -> Drawing | None:
    """Of the least board that is known to have one, if it is not too large to draw."""
    proof = Proof(family, facts)
    least = min((prod(s.first for s in f.sizes) for f in facts if f.status == "solved"), default=0)
    for lemma in proof.lemmas if least <= VECTOR_CELLS else ():
        for spacing in proof.spacings(lemma) if lemma.kind == "growth" else ():
            if prod(spacing.size) == least and not spacing.order:
                board, growth = proof.board(spacing), Growth.from_certificate(lemma.certificate)
                return Drawing(board, tiling_of(board, growth.at(spacing.size)))
    return None
