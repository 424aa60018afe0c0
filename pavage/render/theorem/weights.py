"""A colouring in words, with the weight of every board that it rules out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import mul
from typing import Any

import numpy as np

from pavage.geometry import Board
from pavage.kernel.families.residues import board_weights
from pavage.questions.classify.facts import Sizes
from pavage.questions.classify.phrases import (
    Formula,
    joined,
    listing,
    size_words,
)
from pavage.render.certificates import mark_certificate
from pavage.render.drawing import Drawing
from pavage.render.sequences import written_sum
from pavage.render.theorem.blocks import Block, Paragraph, Phrase
from pavage.render.theorem.figures import board_figure
from pavage.render.theorem.lemmas import Lemma, Proof

TITLE = "Colourings"

_STEP_LETTERS = "ij"
_LISTED_WEIGHTS = 36  # a larger pattern is left to the picture and the certificate


def is_about_area(certificate: dict[str, Any]) -> bool:
    return "modulus" in certificate and np.ravel(certificate["weights"]).tolist() == [1]


def area_argument(certificate: dict[str, Any]) -> Paragraph:
    multiple = f"a multiple of {certificate['modulus']} cells"
    return Paragraph([f"Every tile covers {multiple}, and none of these boards has {multiple}."])


def _board_weight(pattern: Any, sizes: Sizes) -> Phrase:
    unused = iter(_STEP_LETTERS)
    letters = [next(unused) if sides.step else "" for sides in sizes]
    terms = [
        (int(weight), "".join(map(mul, letters, powers)))
        for powers, weight in np.ndenumerate(board_weights(pattern, sizes))
    ]
    terms.sort(key=lambda term: (len(term[1]), term[1]))
    size = size_words(
        f"({written_sum([(first, ''), (step, letter)], '')})" if step else first
        for (first, step), letter in zip(sizes, letters, strict=True)
    )
    return ["the size ", size, " weighs ", Formula(written_sum(terms, ""))]


def _pattern_words(pattern: Any) -> Phrase:
    block = ["A ", size_words(pattern.shape), " block of weights repeats from the first cell"]
    if pattern.size > _LISTED_WEIGHTS or pattern.ndim == 3:
        return [*block, ", as in the certificate. "]
    rows = joined([Formula(f"({', '.join(map(str, row))})")] for row in pattern.tolist())
    return [*block, ", with the rows " if len(pattern) > 1 else ": ", *rows, ". "]


def weight_argument(certificate: dict[str, Any], families: Sequence[Sizes]) -> Paragraph:
    pattern = np.array(certificate["weights"], object)
    clash = "no tile has a negative weight, but the whole board has"
    if modulus := certificate.get("modulus"):
        clash = f"every tile weighs a multiple of {modulus}, but the whole board does not"
    lead = [*_pattern_words(pattern), f"At each of these sizes {clash}"]
    if steps := max(sum(sides.step > 0 for sides in sizes) for sizes in families):
        lead += [". For all whole ", Formula(f"{', '.join(_STEP_LETTERS[:steps])} ≥ 0")]
    return listing(lead, [_board_weight(pattern, sizes) for sizes in families])


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield Paragraph(
        [
            "A colouring gives the cells weights in a repeating pattern, and in any tiling the "
            "tiles' weights add up to the board's. So there is no tiling if every possible tile "
            "weighs a multiple of some modulus and the board does not, or if no tile has a "
            "negative weight and the board has. Both halves must hold at every size of a family, "
            "whose sides grow by whole periods of the pattern. The tiles are weighed on all its "
            "boards up to a size past which a longer side brings no new weight. The board's own "
            "weight may change with every step, so one board vouches for no other: after i steps "
            "along one side and j along another, it is a + bi + cj + dij. With a modulus, this is "
            "tried for every i and j below the modulus. Without one, a must be negative, and none "
            "of b, c and d positive."
        ]
    )


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    if is_about_area(lemma.certificate):
        yield area_argument(lemma.certificate)
        return
    yield weight_argument(lemma.certificate, lemma.families)
    # The first size that is larger than the pattern, along each axis that can be.
    pairs = zip(lemma.families[0], np.shape(lemma.certificate["weights"]), strict=True)
    size = tuple(first + step * (first <= period) for (first, step), period in pairs)
    drawing = Drawing(Board(proof.family.sized(size)))
    mark_certificate(drawing, lemma.certificate)
    yield from board_figure(drawing, [size_words(size)])
