"""What the kernel's own scan of a strip computed, for when its states cannot be shown."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.kernel.families import strip as kernel
from pavage.questions.classify.facts import AXES
from pavage.questions.classify.words.phrases import slab
from pavage.render.theorem.blocks import Block, Paragraph
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.strip_states import Strip, TooMany
from pavage.render.theorem.strip_words import opening
from pavage.render.words import counted
from pavage.spec.wording import fault_noun

_KERNEL_WORK = 400_000  # states that the kernel's scan may handle, to count them again
_MOST_NUMBERS = 60  # of states, that are listed for one scan of the kernel's


def _kernel_counts(strip: kernel.Strip, steps: int) -> list[int]:
    """How many states it has after each step, as far as that is quick to tell."""
    work_left, counts = _KERNEL_WORK, []

    def watch(states: int) -> None:
        nonlocal work_left
        if (work_left := work_left - states) < 0:
            raise TooMany

    strip.watch = watch
    try:
        for passed in range(1, min(steps, _MOST_NUMBERS) + 1):
            counts.append(len(strip.states(passed)))
    except TooMany:
        pass
    return counts


def computed_scan(proof: Proof, lemma: Lemma, strip: Strip) -> Iterator[Block]:
    """The kernel's own scan."""
    scan, saved, axis = kernel.Strip(proof.boards, *strip), lemma.certificate, strip.axis
    family, name, cut = proof.family, slab(axis), fault_noun(len(strip.size))
    step = f"the next {name} from each end" if scan.fold > 1 else f"the next {name}"
    words = [
        f"This rests on a computation, which is as follows. {opening(strip)}Each step fills "
        f"{step} in every possible way, with the tiles that reach no {name} of an earlier step. ",
        "So the first step lays all the tiles through the seam. " * (axis in family.surface.glued),
        f"A state says which cells of the other {AXES[axis]} are covered. ",
    ]
    if family.fault_free:
        words.append(
            f"It also says which {cut}s have been crossed. It is dropped if it leaves a fault "
            f"behind, or if another differs only in having crossed more {cut}s along the strip. "
        )
    if family.tatami:
        words.append(
            "It also says at which points ahead a tile joins two of the four cells, and it is "
            "dropped once four tiles meet at a point. "
        )
    verdict = "had a tiling" if lemma.status == "solved" else "had none"
    if any("start" not in each for each in lemma.certificates):
        ending = (
            "Away from the holes and the ends, each step is like the last, so within each gap the "
            "sets of states recur. Each gap was made longer until they did, and each of these "
            f"finitely many boards was scanned to its end and {verdict}."
        )
        yield Paragraph([*words, ending])
        return
    start, period = saved["start"], saved["period"]
    counts = _kernel_counts(scan, start + period)
    if counts:
        words.append(
            f"On a long strip, the numbers of states after steps 1 to {len(counts)} are "
            f"{', '.join(map(str, counts))}. "
        )
    words.append(
        f"The set of {counted(len(saved['states']), 'state')} after step {start} comes again after "
        f"step {start + period}. Only the last {scan.last_layers} steps differ from those before "
        f"them. So from length {scan.fold * (start + 2 + scan.last_layers)} on, the verdict has "
        f"period {scan.fold * period}. Each of the lemma's lengths, up to where its verdicts "
        f"repeat, was scanned to the end and {verdict}."
    )
    yield Paragraph(words)
