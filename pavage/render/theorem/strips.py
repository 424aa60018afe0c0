"""The lemma that a scan along a strip decides all its lengths."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.questions.classify.facts import AXES
from pavage.render.theorem.blocks import Block, Paragraph, Phrase
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.words import counted
from pavage.spec.families import Family

TITLE = "Strips"


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield Paragraph(
        [
            "A scan lays tiles along a strip in every possible way. Its state says which cells "
            "ahead are covered, and which of the rules' demands have been met. Away from the ends "
            "each step is like the last, so once a set of states recurs, the verdict on long "
            "strips is periodic. The shorter strips, and one whole period, are scanned to their "
            "ends."
        ]
    )


def _strip(family: Family, lemma: Lemma) -> Phrase:
    saved, axis = lemma.certificate, AXES.index(lemma.certificate["along"])
    slab, words = AXES[axis].removesuffix("s"), []
    if depth := saved.get("depth"):
        rim = AXES[1 - axis].removesuffix("s") if depth == 1 else f"{depth} {AXES[1 - axis]}"
        words.append(
            f"Any tiling covers the first {rim} by the rules, so try to cover just that much, "
            "with tiles free to stick out beyond. "
        )
    if axis in family.surface.glued or family.surface.mirrors(axis):
        words.append(f"Fold the strip, and scan it one {slab} from each end at a time. ")
    else:
        words.append(f"Scan the strip one {slab} at a time. ")
    after = counted(saved["start"], "step")
    if not saved["states"]:
        return [*words, f"No state is left after {after}. Shorter boards are scanned in full."]
    states = counted(len(saved["states"]), "state")
    again = f"{saved['period']} steps later" if saved["period"] > 1 else "at the next step"
    return [
        *words,
        f"The set of {states} that is reached after {after} is reached again {again}. So the "
        "verdict on long boards is periodic. The others, and a whole period, are scanned in full.",
    ]


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    yield Paragraph(_strip(proof.family, lemma))
