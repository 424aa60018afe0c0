"""A lemma about a strip. Its certificate is a scan, but a plainer argument is printed if one holds.

Each such argument is tested here on the lemma's own boards, and never assumed from the verdict.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, takewhile
from math import gcd, prod

import numpy as np

from pavage.kernel.families.spacing import Spacing
from pavage.kernel.problem import Problem
from pavage.questions.classify.facts import AXES, Sides, with_axis
from pavage.questions.classify.finders.pockets import pocket_of
from pavage.questions.classify.words.phrases import slab
from pavage.render.theorem import pockets
from pavage.render.theorem.blocks import Block, Paragraph, Table
from pavage.render.theorem.crossings import LengthRun, count_blocks, run_of, strip_runs
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.single import plain_argument, some_tiling
from pavage.render.theorem.size_formulas import board_name
from pavage.render.theorem.strip_scans import readable_scan
from pavage.render.theorem.strip_states import Strip, holes_before
from pavage.render.theorem.strip_words import layout_words, lengths_words, width_words

TITLE = "Strips"

_POCKET_NODES = 150
_MOST_ALONE = 12  # families of a lemma that get arguments of their own


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield Paragraph(["Here a strip is a board of a fixed width, whose length may vary."])


def _strip_of(proof: Proof, lemma: Lemma) -> Strip:
    axis, depth = AXES.index(lemma.certificate["along"]), lemma.certificate.get("depth", 0)
    size = with_axis(proof.spacings(lemma)[0].size, axis, 0)
    return Strip(
        with_axis(size, 1 - axis, depth + proof.boards.reach) if depth else size, axis, depth
    )


def _long_board(proof: Proof, strip: Strip) -> Problem:
    """Any tile of any strip of this width has a like one here."""
    return proof.boards.problem(with_axis(strip.size, strip.axis, 4 * proof.boards.reach + 2), ())


def _too_narrow(proof: Proof, strip: Strip, spacings: Sequence[Spacing]) -> str:
    """That no tile fits, or that none can cross some line along the strip."""
    problem = _long_board(proof, strip)
    grid, tiles = problem.grid, problem.every_placement
    are_glued = sorted({axis in grid.glued for axis in grid.axes if axis != strip.axis})
    why = " or ".join("overlap itself" if is_glued else "leave the strip" for is_glued in are_glued)
    if not len(tiles):
        return f"No piece fits in {width_words(strip)}: however it lies, it would {why}."
    uncrossed = np.setdiff1d(np.flatnonzero(problem.required_lines), grid.line_of[tiles.links])
    across = range(grid.first_line(strip.axis), grid.first_line(strip.axis + 1))
    if not any(spacing.order for spacing in spacings):
        for line in set(uncrossed.tolist()).difference(across):
            return f"No tile can cross {grid.line_name(line)}, as it would {why}. That is a fault."
    return ""


def _areas_of_parts(strip: Strip, spacing: Spacing, is_cut: bool) -> list[Sides]:
    """If it `is_cut`, a column that has only holes parts the strip."""
    section, areas = prod(with_axis(strip.size, strip.axis, 1)), [Sides(0)]
    for gap, (first, step) in enumerate(spacing.gaps[strip.axis]):
        free = section - len(holes_before(spacing, strip.axis, gap)) if gap else 0
        areas += [Sides(0)] * bool(gap and not free and is_cut)
        area = areas.pop()
        areas.append(Sides(area.first + free + first * section, gcd(area.step, step * section)))
    return areas


def _by_area(
    proof: Proof, strip: Strip, spacings: Sequence[Spacing]
) -> tuple[list[Block], list[Spacing]]:
    """With the families that it leaves."""
    problem, axis, rows, left = _long_board(proof, strip), strip.axis, [], []
    unit = gcd(*(problem.pieces[at].area for at in set(problem.every_placement.piece.tolist())))
    is_cut = axis not in problem.grid.glued and not problem.grid.is_mirrored(axis)
    for spacing in spacings:
        areas = _areas_of_parts(strip, spacing, is_cut)
        wrong = [at for at, area in enumerate(areas) if area.first % gcd(unit, area.step)]
        if not wrong:
            left.append(spacing)
            continue
        part = f"part {wrong[0] + 1} of {len(areas)}" if areas[1:] else "the board"
        rows.append([[layout_words(spacing, axis)], [part], [lengths_words(areas[wrong[0]])]])
    cutting = f" A {slab(axis)} that has only holes cuts the strip into parts that no tile joins."
    lead = (
        f"Every tile that fits has a multiple of {unit} cells."
        f"{cutting * any(row[1] != ['the board'] for row in rows)} "
        "But the part that this table names has no such number of cells:"
    )
    table = Table([["The strip, from one end to the other"], ["Part"], ["Its cells"]], rows)
    return [Paragraph([lead]), table] if rows else [], left


def _by_counting(proof: Proof, strip: Strip, spacings: Sequence[Spacing]) -> list[Block]:
    """The count of crossings, and arguments for the boards that it leaves. Or nothing."""
    runs, left = list[LengthRun](), list[Spacing]()
    for spacing in spacings:
        if not (found := strip_runs(proof, spacing, strip.axis)):
            return []
        runs, left = runs + found[0], left + found[1]
    short = [each for each in left if each.is_one_board]
    if not runs or not all(alone := [_alone(proof, strip, each, "impossible") for each in short]):
        return []
    odd = [Paragraph(["For the other lengths, the area is odd."])] * (len(short) < len(left))
    return [*count_blocks(proof, runs), *(block for each in alone for block in each), *odd]


def _alone(proof: Proof, strip: Strip, spacing: Spacing, status: str) -> Sequence[Block]:
    """An argument for one family, or nothing."""
    name = board_name(spacing.size, spacing.holes)
    if status == "solved":
        caption = ["A tiling of ", *name, "."]
        return some_tiling(proof, spacing, caption) if spacing.is_one_board else []
    if spacing.is_one_board:
        return plain_argument(proof, spacing, ["Take ", *name, ". "])
    if found := pocket_of(proof.boards, spacing, _POCKET_NODES):
        return list(pockets.pocket_blocks(proof, spacing, found, explained=True))
    if spacing.order and not strip.depth and (counting := _by_counting(proof, strip, [spacing])):
        return [
            Paragraph([f"Take the strips that have {layout_words(spacing, strip.axis)}."]),
            *counting,
        ]
    return []


def _by_scan(proof: Proof, lemma: Lemma, strip: Strip, spacings: list[Spacing]) -> Iterator[Block]:
    """If its states cannot be shown, it gives way if each family has an argument of its own."""
    is_shown, blocks = readable_scan(proof, lemma, strip, spacings)
    if not is_shown and len(spacings) <= _MOST_ALONE:
        alone = list(
            takewhile(bool, (_alone(proof, strip, each, lemma.status) for each in spacings))
        )
        blocks = chain(*alone) if len(alone) == len(spacings) else blocks
    yield from blocks


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    strip, spacings = _strip_of(proof, lemma), proof.spacings(lemma)
    if lemma.status == "impossible" and not strip.depth:
        if words := _too_narrow(proof, strip, spacings):
            yield Paragraph([words])
            return
        if len(spacings) == 1 and spacings[0].is_one_board and run_of(proof, spacings[0]):
            yield from plain_argument(proof, spacings[0], [])
            return
        has_holes = any(spacing.order for spacing in spacings)
        if not has_holes and (blocks := _by_counting(proof, strip, spacings)):
            yield from blocks
            return
        blocks, spacings = _by_area(proof, strip, spacings)
        yield from blocks
        yield from [Paragraph(["That leaves the other boards."])] * bool(blocks and spacings)
    if spacings:
        yield from _by_scan(proof, lemma, strip, spacings)
