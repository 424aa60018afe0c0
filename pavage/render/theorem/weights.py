"""A colouring in words, with the weight of every board that it rules out."""

from __future__ import annotations

from collections.abc import Sequence
from operator import mul
from typing import Any

import numpy as np

from pavage.kernel.families.residues import board_weights
from pavage.questions.classify.facts import Sizes
from pavage.questions.classify.phrases import (
    Formula,
    Paragraph,
    Phrase,
    joined,
    listing,
    size_words,
)
from pavage.render.sequences import written_sum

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
