"""A lemma about one impossible board."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.questions.classify.phrases import size_words
from pavage.render.certificates import mark_certificate
from pavage.render.drawing import Drawing
from pavage.render.theorem.blocks import Block, Paragraph
from pavage.render.theorem.figures import board_figure
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.results.checking import check_certificate

TITLE = "Single boards"


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield from ()


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    if lemma.certificate["kind"] in ("drat", "lrat"):
        yield Paragraph(["A clause proof shows that the rules contradict each other."])
        return
    drawing = Drawing(proof.board(proof.spacings(lemma)[0]))
    yield Paragraph([check_certificate(drawing.board, lemma.certificate)])
    mark_certificate(drawing, lemma.certificate)
    if drawing.fills or drawing.lines or drawing.labels:
        yield from board_figure(drawing, [size_words(drawing.board.size)])
