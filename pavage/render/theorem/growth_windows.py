"""The kernel's own argument that a tiling grows, for one whose picture does not show it."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.kernel.families.growth import window_of
from pavage.questions.classify.words.phrases import listing
from pavage.render.theorem.blocks import Block, Formula, Heading, Link, Paragraph, Phrase
from pavage.render.theorem.growth_cuts import BandRun, Cuts
from pavage.render.theorem.growth_figure import run_words
from pavage.render.theorem.lemmas import Lemma, Proof

_ADDRESS = "windows"


def principle(proof: Proof) -> Iterator[Block]:
    window = window_of(proof.boards)
    yield Heading("Growth by windows", _ADDRESS, is_minor=True)
    yield Paragraph(
        [
            "Some tilings need a longer check. Label each cell of the picture with the shape of "
            "its tile and its own place in it, and copy the labels with the bands. A cell whose "
            "label would be a piece that is not allowed gets none. Each label lays one tile. No "
            f"two cells of a tile are more than {proof.boards.reach} apart along any axis. So "
            "whether a cell is covered once, whether a tile crosses a line at a given place, and "
            "how the tiles meet at a point, can each be seen in a window of side ",
            Formula(f"W = {window}"),
            ", from the labels, holes, edges and seams in it.",
        ]
    )
    yield Paragraph(
        [
            *("A band of width ", Formula("p"), ", taken ", Formula("c"), " times, is a stretch "),
            *("with period ", Formula("p"), ". Once ", Formula("cp ≥ W - 1 + p + s"), ", a "),
            "further copy makes no new window and loses none, along any line: a window inside the "
            "stretch can slide back by a period, and one that sticks out of it leaves a whole "
            "period unseen. ",
            *_skew_words(proof),
            " So if the boards up to that number of copies are tiled by the rules, all are.",
        ]
    )


def _skew_words(proof: Proof) -> Phrase:
    if not proof.family.surface.twisted:
        return ["Here ", Formula("s = 0"), "."]
    return [
        "Across a twist, a window also sees the rows as far from the other edge, and these pairs "
        "have the period only where a stretch faces a stretch. That is along all but ",
        *(Formula("s"), " rows, where ", Formula("s"), " is the difference between the numbers "),
        "of rows before the bands and after them. The same goes for columns. For bands that no "
        "twist reverses, ",
        *(Formula("s = 0"), "."),
    ]


def _to_check(proof: Proof, lemma: Lemma, cuts: Cuts, run: BandRun) -> Phrase:
    bands, is_mirrored = cuts.table.bands[run.axis][run.gap], proof.family.surface.mirrors(run.axis)
    wanted = (spacing.gaps[run.axis][run.gap] for spacing in proof.spacings(lemma))
    counts = {
        c for each in wanted for c in bands.to_check(each, window_of(proof.boards), is_mirrored)
    }
    numbers = Formula(f"p = {bands.width}, s = {abs(run.skew) * is_mirrored}")
    return [
        Formula(f"c = {', '.join(map(str, sorted(counts)))}"),
        f" for {run_words(run)} (",
        numbers,
        ")",
    ]


def argument(proof: Proof, lemma: Lemma, cuts: Cuts) -> Iterator[Block]:
    lead = [
        *("This tiling needs the ", Link("check by windows", _ADDRESS), ". Lay the tiles for "),
        "each choice of these numbers of copies, and see that they obey the rules",
    ]
    yield listing(lead, [_to_check(proof, lemma, cuts, run) for run in cuts.runs])
