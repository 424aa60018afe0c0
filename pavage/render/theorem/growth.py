"""The lemma that a tiling grows, argued on its picture. `growth_cuts` tests its claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.questions.classify.words.phrases import joined, listing, slab
from pavage.render.theorem import growth_windows
from pavage.render.theorem.blocks import Block, Formula, Link, Paragraph, Phrase
from pavage.render.theorem.growth_cuts import BandRun, Cuts
from pavage.render.theorem.growth_figure import crossing_words, run_words, tiling_figure
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.size_formulas import sizes_formula, step_letters
from pavage.spec.families import Family
from pavage.spec.wording import fault_noun

TITLE = "Tilings that grow"

_BLOCKS_FIT = (
    "The tiles fit. No tile crosses a cut, so the cuts part the picture into blocks of whole "
    "tiles, and the new board is made of copies of those blocks."
)
_TILES_FIT = (
    "The tiles fit. Check that the two cuts of each band match: the tiles that cross the second "
    "are just those that cross the first, moved on by the band's width. Now let each cell "
    "remember the shape of its tile, and its own place in it. Such cells make a tiling if each "
    "two neighbours agree: either both their tiles end between them, or they are adjacent cells "
    "of one shape. On the new board, two neighbours with no join between them are copies of "
    "neighbours in the picture, so they agree. At a join, matching cuts lie together, so each "
    "severed tile goes on as it did in the picture, and they agree there too. No two neighbours "
    "have more than one join between them, so this holds with any number of bands."
)
_FAULTS = (
    "No fault appears. Check that each {line} that must be crossed has a dot, which marks a tile "
    "across it.{pairs} A {line} between rows has its dot outside the bands of columns{layers}, and "
    "so on, so the dot is not lost when a band is left out. Each such {line} of the new board is "
    "a copy of one in the picture, since a join is like either of its cuts. So it is crossed too."
)
_TATAMI = (
    "No four tiles meet. Check that the row just before a band's second cut is like the row just "
    "before its first, cell for cell, and likewise for columns. Then the tiles round any point of "
    "a join lie as they do round a point of a cut in the picture, where no four meet."
)
_SEAMS = (
    "The seams fit. The cells on the two sides of a seam are neighbours too. Without a twist, they "
    "are the ends of one row or column, which is copied whole, so they still agree."
)
_TWIST = (
    "The twist fits. It joins each row to its opposite, which is as far from the bottom as it is "
    "from the top. Check that a band of rows lies in the middle, or is one of two opposite bands, "
    "which are copied equally often. Then opposite rows of the new board are copies of opposite "
    "rows of the picture, and their ends still agree."
)
_OFF_CENTRE = (
    " A band may also miss the middle, if the row after it is like its own first row, cell "
    "for cell, and the band and that row together lie in the middle. Then copying the band gives "
    "the same board as copying the rows opposite to it, so again the ends of opposite rows agree."
)
_MIRRORED = (
    "The pieces lie as they may. A tile that crosses a twist may look forbidden on one side of it. "
    "Check that no such tile has a cell in a band that runs along that twist. Then each copy of "
    "its cells is as near to the twist as before, so its tile still crosses it."
)


def _reasons(family: Family, shown: Sequence[Cuts]) -> Iterator[str]:
    is_crossed = any(cuts.sever_tiles for cuts in shown)
    yield _TILES_FIT if is_crossed or family.surface.glued else _BLOCKS_FIT
    line, twisted = fault_noun(len(family.sides)), family.surface.twisted
    if family.fault_free:
        pairs = f" Two {line}s that a twist makes one need only one dot." * bool(twisted)
        layers = " and of layers" * (len(family.sides) == 3)
        yield _FAULTS.format(line=line, pairs=pairs, layers=layers)
    if family.tatami:
        yield _TATAMI
    if family.surface.glued:
        yield _SEAMS
    if twisted:
        runs = (run for cuts in shown for run in cuts.runs if family.surface.mirrors(run.axis))
        pairs = f" Two {line}s that a twist makes one stay opposite too, so their dot serves both."
        yield (
            _TWIST
            + _OFF_CENTRE * any(run.skew for run in runs)
            + pairs * bool(family.fault_free)
            + " The same goes for columns." * (len(twisted) > 1)
        )
    if any(cuts.has_mirrored_tiles for cuts in shown):
        yield _MIRRORED


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    family = proof.family
    growing = [c for lemma in lemmas if (c := Cuts(proof.boards, lemma.certificate)).runs]
    if not growing:
        return
    slabs = "rows, columns or layers" if len(family.sides) == 3 else "rows or columns"
    line = fault_noun(len(family.sides))
    holes = " No band has a hole in it, so the holes only move apart, or away from an edge."
    holes *= family.has_holes
    yield Paragraph(
        [
            f"Each lemma here shows one tiling. A band is a shaded run of its {slabs}, and the "
            f"band's cuts are the two grid {line}s that bound it. To get a new board, cut the "
            "picture there, right through the tiles, and put any number of copies of the band in "
            "its place, or none. The picture itself counts as one copy. Do this for one band "
            "after another; each runs across the whole board, as far as that has grown. "
            f"A join is where two cuts are laid together.{holes}"
        ]
    )
    if shown := [cuts for cuts in growing if cuts.show_growth]:
        but = ", unless its lemma gives another" * (len(shown) < len(growing))
        lead = f"The new board is then tiled by the rules, for these reasons{but}."
        yield Paragraph([lead], [[reason] for reason in _reasons(family, shown)])
    if len(shown) < len(growing):
        yield from growth_windows.principle(proof)


def _twist_words(run: BandRun) -> Phrase:
    if len(run.bands) > 1:
        return ["the two bands are opposite"]
    name, band = slab(run.axis), run.bands[0]
    if run.skew:
        return [f"{name} {band.stop + 1} is like {name} {band.start + 1}"]
    return ["the band lies in the middle"]


def _band_item(family: Family, cuts: Cuts, run: BandRun, letter: str) -> Phrase:
    count = [] if family.anywhere else [Formula(letter), " copies of "]
    twist = _twist_words(run) if family.surface.mirrors(run.axis) else []
    crossings = crossing_words(cuts, run) if cuts.sever_tiles else []
    remarks = [words for words in (twist, crossings) if words]
    return [*count, run_words(run), *([" (", *joined(remarks, "; "), ")"] if remarks else [])]


def _copying(proof: Proof, cuts: Cuts) -> Paragraph:
    family, letters = proof.family, step_letters(proof.family)
    lead = ["No tile crosses a cut. " * (not cuts.sever_tiles), Link("Grow", "principle-growth")]
    items = [_band_item(family, cuts, run, next(letters)) for run in cuts.runs]
    if family.anywhere or len({run.axis for run in cuts.runs}) < len(cuts.runs):
        return listing([*lead, " this tiling until each gap has its length, with the bands"], items)
    size = sizes_formula(family, cuts.table.spacing.sides)
    return listing([*lead, " this tiling to the size ", size, ", with"], items)


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    cuts = Cuts(proof.boards, lemma.certificate)
    if not cuts.runs:
        is_empty = cuts.table.is_hole.all()
        yield Paragraph(["There is no cell to cover." if is_empty else "Here is one."])
    elif cuts.show_growth:
        yield _copying(proof, cuts)
    else:
        yield from growth_windows.argument(proof, lemma, cuts)
    yield from (figures := tiling_figure(proof, cuts))
    if not figures:
        yield Paragraph(["The tiling is too large to draw. The saved result has it."])
