"""The turns and mirrors by which one lemma serves for other boards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from pavage.kernel.families.spacing import Motion
from pavage.questions.classify.facts import AXES
from pavage.questions.classify.motions import kept_motions, standing_still
from pavage.questions.classify.words.phrases import in_words, joined
from pavage.render.theorem.blocks import Block, Heading, Link, Paragraph, Phrase, lemma_link
from pavage.render.theorem.lemmas import Proof, Use

ADDRESS = "motions"

_FLAT = {  # by whether rows and columns are exchanged, and which of the image's are reversed
    (False, True, False): "mirrored top to bottom",
    (False, False, True): "mirrored left to right",
    (False, True, True): "turned by a half turn",
    (True, False, False): "transposed",
    (True, False, True): "turned a quarter clockwise",
    (True, True, False): "turned a quarter anticlockwise",
    (True, True, True): "mirrored in the rising diagonal",
}


def motion_words(motion: Motion) -> str:
    """What is done to a board, as in "the board, transposed, is one of the lemma's"."""
    if motion == standing_still(len(motion.axes)):
        return ""
    if len(motion.axes) == 2:
        return _FLAT[motion.axes != (0, 1), motion.flips[0], motion.flips[1]]
    changes = []
    for new, (old, flip) in enumerate(zip(*motion, strict=True)):
        if old != new:
            changes.append(f"{'reversed ' * flip}{AXES[old]} as {AXES[new]}")
        elif flip:
            changes.append(f"{AXES[old]} reversed")
    return f"with its {in_words(changes)}"


def cited(uses: Iterable[Use]) -> Phrase:
    """Such as "Lemma 2 and Lemma 3 (transposed)", with links."""
    names: list[Phrase] = []
    for number, motion in sorted({(use.lemma.number, use.motion) for use in uses}):
        words = motion_words(motion)
        names.append([lemma_link(number), *([" (", Link(words, ADDRESS), ")"] if words else [])])
    return joined(names)


def principle(proof: Proof) -> Iterator[Block]:
    """Why they are allowed. The kernel has checked each with `Boards.is_kept_by`."""
    family = proof.family
    used = sorted({use.motion for uses in proof.uses for use in uses if use.is_moved})
    if family.anywhere:  # its cases may appeal to any
        used = kept_motions(proof.boards)[1:]
    if not used:
        return
    kept = ["allowed tiles to allowed tiles"]
    kept += ["the holes to the holes of the new board"] * bool(family.corner_holes)
    kept += ["seams to seams that are glued alike"] * bool(family.surface.glued)
    kept += ["forbidden faults to forbidden faults"] * bool(family.fault_free)
    kept += ["a point where four tiles meet to another"] * family.tatami
    if len(family.sides) == 2:
        names = joined(([motion_words(motion)] for motion in used), " or ")
    else:
        names = ["with its rows, columns and layers exchanged or reversed as stated there"]
    is_transposed = any(motion_words(motion) == "transposed" for motion in used)
    yield Heading("Turns and mirrors", ADDRESS, is_minor=True)
    yield Paragraph(
        [
            *("Some cases apply a lemma to the board ", *names, "."),
            " To transpose a board is to exchange its rows and columns." * is_transposed,
            " The holes move with the board." * bool(family.anywhere),
            *(" Such a change takes ", *joined(([words] for words in kept), ", and "), ". "),
            "So it takes the tilings of the board to those of its image, and back: one has such a "
            "tiling just when the other has.",
        ]
    )
