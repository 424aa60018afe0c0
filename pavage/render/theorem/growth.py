"""The lemma that a tiling grows, argued on its picture. `cuts` tests what the text claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.questions.classify.phrases import joined, listing
from pavage.render.theorem import windows
from pavage.render.theorem.bands import crossing_words, run_words, slab, tiling_figure
from pavage.render.theorem.blocks import Block, Formula, Link, Paragraph, Phrase, Steps
from pavage.render.theorem.cuts import Cuts, Run
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.sizes import sizes_formula, step_letters
from pavage.spec.families import Family
from pavage.spec.wording import fault_noun

TITLE = "Tilings that grow"

_TILES_FIT = (
    "Tiles. The two cuts of each band match: the tiles that cross the second are just those that "
    "cross the first, moved on by the band's width. Now let each cell remember the shape of its "
    "tile, and its own place in it. Such cells make a tiling if each two neighbours agree: either "
    "the tiles of both end between them, or they are adjacent cells of one shape. Two neighbours "
    "on the new board are copies of two neighbours in the picture, unless a join runs between "
    "them. There one cut was laid against its match, so each of the two meets a cell that "
    "continues its tile just as its old neighbour did, and again they agree. Only one join can "
    "run between two cells, so this holds however many bands are copied."
)
_FAULTS = (
    "Faults. Each {line} that must be crossed has a dot, where a tile crosses it outside the bands "
    "that the {line} runs through. Each such {line} of the new board is a copy of one in the "
    "picture, for a join is like either of its cuts. It keeps the part with the dot, so it is "
    "crossed."
)
_TATAMI = (
    "Four tiles. The row just before a band's second cut is like the row just before its first, "
    "cell for cell, and so it is with columns. So the four edges that meet at a point of a join "
    "are as they are on a cut in the picture, where no four tiles meet."
)
_SEAMS = (
    "Seams. The cells on the two sides of a seam are neighbours too. Without a twist, they are the "
    "ends of one row or column, which is copied whole, so they still agree."
)
_TWIST = (
    "Twists. A twist joins each row to its opposite, which is as far from the bottom as it is from "
    "the top. So a band of rows either lies in the middle, or is one of two opposite bands that "
    "are copied equally often. Then opposite rows of the new board are copies of opposite rows of "
    "the picture, and their ends still agree."
)
_OFF_CENTRE = (
    " One band may miss the middle, if the row after it is like its own first row, cell for cell, "
    "and the two together lie in the middle. Then copying the band gives the same board as "
    "copying the rows opposite to it, so again opposite rows are copies of opposite rows."
)


def _reasons(family: Family, shown: Sequence[Cuts]) -> Iterator[str]:
    yield _TILES_FIT
    line, twisted = fault_noun(len(family.sides)), family.surface.twisted
    if family.fault_free:
        yield _FAULTS.format(line=line)
    if family.tatami:
        yield _TATAMI
    if family.surface.glued:
        yield _SEAMS
    if twisted:
        runs = (run for cuts in shown for run in cuts.runs if family.surface.mirrors(run.axis))
        pairs = f" Two {line}s that a twist makes one stay opposite too, so one dot serves both."
        yield (
            _TWIST
            + _OFF_CENTRE * any(run.skew for run in runs)
            + pairs * bool(family.fault_free)
            + " The same goes for columns." * (len(twisted) > 1)
        )


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    family = proof.family
    growing = [c for lemma in lemmas if (c := Cuts(proof.boards, lemma.certificate)).runs]
    if not growing:
        return
    slabs = "rows, columns or layers" if len(family.sides) == 3 else "rows or columns"
    line = fault_noun(len(family.sides))
    holes = " No band has a hole in it, so the holes only move apart, or away from an edge."
    yield Paragraph(
        [
            f"Each lemma here shows one tiling. A band is a run of its {slabs}, and the band's "
            f"cuts are the two straight {line}s that bound it. To get a new board, cut the picture "
            "there, right through the tiles, and put any number of copies of the band in its "
            "place, or none. A join is where two cuts are then laid together. Do so for one band "
            "after another; each runs across the whole board, as far as that has grown."
            + holes
            * bool(family.anywhere or family.corner_holes)
        ]
    )
    if shown := [cuts for cuts in growing if cuts.show_growth]:
        but = ", unless its lemma says otherwise" * (len(shown) < len(growing))
        yield Paragraph([f"The new board is tiled by the rules, as each picture shows{but}."])
        yield Steps([[Paragraph([reason])] for reason in _reasons(family, shown)], numbered=False)
    if len(shown) < len(growing):
        yield from windows.principle(proof)


def _twist_words(run: Run) -> Phrase:
    if len(run.bands) > 1:
        return ["the two bands are opposite"]
    name, band = slab(run.axis), run.bands[0]
    if run.skew:
        return [f"{name} {band.stop + 1} is like {name} {band.start + 1}"]
    return ["the band lies in the middle"]


def _band_item(family: Family, cuts: Cuts, run: Run, letter: str) -> Phrase:
    count = [] if family.anywhere else [Formula(letter), " copies of "]
    twist = _twist_words(run) if family.surface.mirrors(run.axis) else []
    remarks = [words for words in (twist, crossing_words(cuts, run)) if words]
    return [*count, run_words(run), *([" (", *joined(remarks, "; "), ")"] if remarks else [])]


def _copying(proof: Proof, cuts: Cuts) -> Paragraph:
    family, grow = proof.family, Link("Grow", "principle-growth")
    letters = step_letters(family)
    items = [_band_item(family, cuts, run, next(letters)) for run in cuts.runs]
    if family.anywhere or len({run.axis for run in cuts.runs}) < len(cuts.runs):
        return listing([grow, " this tiling until each gap has its length, with the bands"], items)
    size = sizes_formula(family, cuts.table.spacing.sides)
    return listing([grow, " this tiling to the size ", size, ", with"], items)


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    cuts = Cuts(proof.boards, lemma.certificate)
    if not cuts.runs:
        yield Paragraph(["Here is one."])
    elif cuts.show_growth:
        yield _copying(proof, cuts)
    else:
        yield from windows.argument(proof, lemma, cuts)
    too_large = Paragraph(["The tiling is too large to draw. The saved result has it."])
    yield from tiling_figure(proof, cuts) or [too_large]
