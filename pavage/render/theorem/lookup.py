"""What lookup.js needs, to find the lemma for a board that a reader types."""

from __future__ import annotations

from typing import Any

from pavage.kernel.families.growth import Table
from pavage.kernel.families.spacing import Spacing
from pavage.questions.classify.words.phrases import size_words
from pavage.render.theorem.growth_cuts import runs_of
from pavage.render.theorem.growth_figure import run_words
from pavage.render.theorem.lemmas import Lemma, Proof, Use
from pavage.render.theorem.motions import motion_words
from pavage.render.theorem.size_cases import widest_first


def _use(use: Use) -> dict[str, Any]:
    boards = use.part._asdict() if isinstance(use.part, Spacing) else {"sizes": use.part}
    motion = {"words": motion_words(use.motion), **use.motion._asdict()}
    return boards | {"lemma": use.lemma.number} | ({"motion": motion} if use.is_moved else {})


def _lemma(proof: Proof, lemma: Lemma) -> dict[str, Any]:
    if lemma.kind != "growth":
        return {"status": lemma.status}
    runs = runs_of(Table(lemma.certificate, len(proof.family.sides)))
    bands = [[run.axis, run.gap, *run.lengths, run_words(run)] for run in runs]
    return {"status": lemma.status, "bands": bands}


def lookup_data(proof: Proof) -> dict[str, Any]:
    boards = proof.boards
    least = proof.family.least_values
    return {
        "shape": size_words(proof.family.sides),
        "example": proof.family.size_at(*(max(value, 6 + at) for at, value in enumerate(least))),
        "every": boards.every,
        "ties": boards.ties,
        "cornerHoles": boards.corner_holes,
        "anywhere": boards.anywhere,
        "uses": list(map(_use, widest_first(proof))),
        "lemmas": [_lemma(proof, lemma) for lemma in proof.lemmas],
    }
