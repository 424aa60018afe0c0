"""The picture of a tiling that grows, and the words for its bands."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np

from pavage.backends.methods.growth.labels import tiling_of
from pavage.kernel.families.spacing import Spacing
from pavage.questions.classify.facts import Fact, Sides
from pavage.questions.classify.words.phrases import joined, size_words, slab
from pavage.render.drawing import Drawing
from pavage.render.paint import VECTOR_CELLS
from pavage.render.palette import DOMINO_COLOURS, INK, PALE, RED, SCARCE, SEAM_COLOURS
from pavage.render.scene import Corner, Scene
from pavage.render.theorem.blocks import Figure, Phrase
from pavage.render.theorem.figures import board_figure
from pavage.render.theorem.growth_cuts import BandRun, Cuts
from pavage.render.theorem.lemmas import Proof
from pavage.results.verdicts import tiled_boards
from pavage.spec.families import Family
from pavage.spec.wording import fault_noun

_BAND_COLOURS = (DOMINO_COLOURS[0], SCARCE)  # by axis
_BOTH_COLOUR, _LAYER_COLOUR = DOMINO_COLOURS[3], SEAM_COLOURS[0]
_DASHES, _STUB, _FRAME = ((0.14, 0.38), (0.62, 0.86)), 0.3, 0.14  # in cells
_NUMBER_SIZE, _NUMBER_ROOM = 0.4, 0.9  # of a tile's number, which leaves room for arrowheads
_DOT_PLACES = ((0.5, 1), (1, 0.5), (0.8, 0.2))  # in the cell before the line, by its axis


def run_words(run: BandRun) -> str:
    """Such as "rows 3 to 4"."""
    spans = (f"{b.start + 1} to {b.stop}" if len(b) > 1 else str(b.stop) for b in run.bands)
    return " and of ".join(f"{slab(run.axis, len(run.bands[0]))} {span}" for span in spans)


def crossing_words(cuts: Cuts, run: BandRun) -> Phrase:
    """Where a reader should look, to see that the cuts of each band match."""
    patterns = [cuts.is_crossed(run.axis, band.start) for band in run.bands]
    if not np.any(patterns):
        return ["no tile crosses a cut"]
    if len(patterns) > 1 or patterns[0].ndim > 1:
        return []
    places = [[str(at + 1)] for at in np.flatnonzero(patterns[0])]
    return [f"tiles cross both cuts in {slab(1 - run.axis, len(places))} ", *joined(places)]


def _draw_marks(cuts: Cuts, scene: Scene, corner: Corner, layer: int) -> None:
    size, segments = cuts.labels.shape, []
    for axis, band in ((run.axis, band) for run in cuts.runs for band in run.bands):
        if axis == 2:
            corners = np.array([[(0, 0), (1, 0), (1, 1), (0, 1)]]) * np.add(size[1::-1], 2 * _FRAME)
            if layer in band:
                scene.outlines(corners + corner - _FRAME, _LAYER_COLOUR, _FRAME)
            continue
        for line in (band.start, band.stop):
            length = size[1 - axis]
            crossed = np.flatnonzero(cuts.is_crossed(axis, line).reshape(length, -1)[:, layer])
            spans = [(at + start, at + end) for at in crossed.tolist() for start, end in _DASHES]
            spans += [(-_STUB, -0.1), (length + 0.1, length + _STUB)]
            segments += [corner.at(axis, line, a) + corner.at(axis, line, b) for a, b in spans]
    scene.strokes(segments, RED, 0.07)
    dots = [
        np.add(cell[1::-1], _DOT_PLACES[axis]) + corner
        for axis, cell in filter(None, cuts.lasting.values())
        if cuts.show_growth and cell[2:] in ((), (layer,))
    ]
    scene.discs(dots, INK, 0.12)


def _explain(drawing: Drawing, cuts: Cuts) -> None:
    rows, columns = cuts.in_bands(0), cuts.in_bands(1)
    for cells, colour, meaning in (
        (rows & ~columns, _BAND_COLOURS[0], "band of rows"),
        (columns & ~rows, _BAND_COLOURS[1], "band of columns"),
        (rows & columns, _BOTH_COLOUR, "in both bands"),
        (~rows & ~columns, PALE, "other cells" if rows.any() or columns.any() else "tiles"),
    ):
        if (filled := cells.ravel() & drawing.board.free).any():
            drawing.fills.append((filled, colour))
            drawing.explain("fill", meaning, colour)
    if rows.any() or columns.any():
        dashed = " (dashed inside a tile)" * cuts.sever_tiles
        drawing.explain("line", f"the ends of a cut{dashed}", RED)
    if any(run.axis == 2 for run in cuts.runs):
        drawing.explain("line", "frames each layer of a band", _LAYER_COLOUR)
    if cuts.show_growth and cuts.lasting:
        line = fault_noun(cuts.labels.ndim)
        into_next = " (in a cell's corner: into the next layer)" * (cuts.labels.ndim == 3)
        drawing.explain("pin", f"a tile crosses a {line} here{into_next}", INK)


def tiling_figure(proof: Proof, cuts: Cuts) -> list[Figure]:
    """With its bands and cuts, or none if it is too large to draw."""
    if cuts.labels.size > VECTOR_CELLS:
        return []
    board = proof.board(cuts.table.board)
    drawing = Drawing(board, tiles := tiling_of(board, cuts.table.labels))
    _explain(drawing, cuts)
    is_numbered = cuts.labels.ndim == 3 and not board.spec.dominoes_only
    if is_numbered:
        drawing.explain("note", "Cells with the same number are one tile.")
    owners = tiles.owner().reshape(board.size)

    def overlay(scene: Scene, corner: Corner, layer: int) -> None:
        _draw_marks(cuts, scene, corner, layer)
        for cell in np.argwhere(owners[..., layer] >= 0).tolist() if is_numbered else ():
            number = str(owners[(*cell, layer)] + 1)
            size = min(_NUMBER_SIZE, _NUMBER_ROOM / len(number))
            scene.label(*corner.at(0, cell[0] + 0.5, cell[1] + 0.5), number, size)

    caption = ["With one copy of each band, the size is ", size_words(board.size), "."]
    return board_figure(drawing, caption if cuts.runs else [], overlay)


def smallest_tiling(family: Family, facts: Sequence[Fact]) -> Drawing | None:
    """Of the least board that is known to have one, if it is not too large to draw."""
    proof = Proof(family, [fact for fact in facts if fact.status == "solved"])
    boards = tiled_boards(family, (fact.saved() for fact in proof.facts))
    least = min([VECTOR_CELLS, *(prod(board.size) for board in boards)])
    smallest = [Spacing.of(*board) for board in boards if prod(board.size) == least]
    for lemma in proof.lemmas if smallest else ():
        spacings = proof.spacings(lemma) if lemma.kind == "growth" else ()
        for spacing, one in product(spacings, smallest):
            if spacing.includes(one):
                table, board = Cuts(proof.boards, lemma.certificate).table, proof.board(one)
                slabs = [
                    table.slabs(axis, tuple(map(copies, table.spacing.gaps[axis], gaps)))
                    for axis, gaps in enumerate(one.gaps)
                ]
                return Drawing(board, tiling_of(board, table.labels[np.ix_(*slabs)]))
    return None


def copies(lengths: Sides, wanted: Sides) -> int:
    """How many make a gap as long as the first that is wanted."""
    return (wanted.first - lengths.first) // (lengths.step or 1)
