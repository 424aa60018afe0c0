"""The lemma that some cells cannot all be covered, on any board of a family."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pavage.kernel.families import pocket
from pavage.kernel.families.fault import fitting_forms
from pavage.kernel.families.spacing import Cell, Spacing
from pavage.kernel.problem import Problem
from pavage.questions.classify.facts import AXES
from pavage.questions.classify.words.phrases import joined, slab
from pavage.render.theorem.blocks import Block, Paragraph, Phrase
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.single import plain_argument
from pavage.render.theorem.size_formulas import board_name, fixed_sides
from pavage.render.theorem.tree_search import Demand, Node
from pavage.render.theorem.tree_words import (
    MOST_ENDS,
    MOST_NODES,
    UNFOLDED_ENDS,
    tree_blocks,
)
from pavage.results.checking import problem_of

TITLE = "Pockets"

_WHY = (
    "The cases are given on the smallest board of a family. The others come from it by adding "
    "cells only where no tile over a cell that the cases must cover can reach. "
    "So each of those cells has the same tiles over it, and the same cases apply."
)


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield Paragraph(
        [
            "A pocket is a few cells that cannot all be covered. Take one of them, try each tile "
            "that could cover it, and go on in the same way until every branch ends at a cell that "
            f"no tile can cover. A tile is written as the set of its cells. {_WHY} "
            "For a single board, a shorter argument takes the place of the cases if there is one."
        ]
    )


def _tree(problem: Problem, cases: Iterator[pocket.Case]) -> Node:
    grid, tiles = problem.grid, problem.every_placement.cells.tolist()
    number = {frozenset(cells) - {-1}: at for at, cells in enumerate(tiles)}

    def index(cell: Cell) -> int:
        return int(np.ravel_multi_index([at - 1 for at in cell], grid.size))

    def node() -> Node:
        _, cell, options = next(cases)
        laid = [number[frozenset(map(index, tile))] for tile in options]
        return Node(Demand("cell", index(cell)), [(tile, node()) for tile in laid])

    return node()


def _growing(proof: Proof, spacing: Spacing, cells: list[list[int]]) -> Iterator[Phrase]:
    """Where the family's other boards have their further rows, columns and layers."""
    for axis, reach in enumerate(pocket.reaches(proof.boards)):
        places = []
        nearest = min(cell[axis] for cell in cells) - 1 - reach
        for gap, lengths in enumerate(spacing.gaps[axis]):
            rows = spacing.rows_of(axis, gap)
            at = rows.start if rows.start <= nearest else rows.stop
            if lengths.step:
                places.append([f"after {slab(axis)} {at}" if at else f"before {slab(axis)} 1"])
        if places:
            yield [f"{AXES[axis]} ", *joined(places)]


def pocket_blocks(
    proof: Proof, spacing: Spacing, certificate: dict[str, Any], explained: bool = False
) -> Iterator[Block]:
    """If `explained`, it does without the principle."""
    lead = ["Take ", *board_name(spacing.size, spacing.holes), ". "]
    if growing := list(_growing(proof, spacing, certificate["nodes"])):
        lead += ["The others have more ", *joined(growing, ", or more "), ". "]
        lead += [f"{_WHY} "] * explained
    cases = list(pocket.cases_of(proof.boards, spacing, certificate))
    ends = sum(not case.options for case in cases)
    is_long, fewer = spacing.is_one_board and ends > UNFOLDED_ENDS, min(ends - 1, MOST_ENDS)
    if is_long and (plainer := plain_argument(proof, spacing, lead, fewer)):
        yield from plainer
        return
    if ends <= MOST_ENDS and len(cases) <= MOST_NODES:
        board = proof.board(spacing)
        yield from tree_blocks(board, _tree(problem_of(board), iter(cases)), lead)
        return
    cells = sorted({case.cell for case in cases})
    yield Paragraph(
        [
            *lead,
            "No tiles can cover all of ",
            *joined([str(list(cell))] for cell in cells),
            f". This rests on a computation: the tree of cases has {ends:,} branches, which are "
            "too many to print. Any search that tries every way to cover these cells repeats it.",
        ]
    )


def _too_narrow(proof: Proof, spacing: Spacing) -> str:
    """That no piece fits between the sides that do not grow, or nothing."""
    if fitting_forms(proof.boards, spacing.sides):
        return ""
    return f"No piece fits in {fixed_sides(spacing.sides)}, however it lies."


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    narrow = {spacing: _too_narrow(proof, spacing) for spacing in proof.spacings(lemma)}
    yield from (Paragraph([words]) for words in dict.fromkeys(narrow.values()) if words)
    for spacing in (spacing for spacing, words in narrow.items() if not words):
        yield from pocket_blocks(proof, spacing, lemma.certificate)
