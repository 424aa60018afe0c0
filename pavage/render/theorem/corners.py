"""The lemma that each corner of a rectangle leads to one further in, and its picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from pavage.geometry import Board
from pavage.kernel.families.corners import LEFT, TOP, Corner, case_of
from pavage.render.drawing import Drawing
from pavage.render.palette import SCARCE
from pavage.render.theorem.blocks import Block, Figure, Paragraph
from pavage.render.theorem.figures import board_scenes
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.words import counted
from pavage.spec.families import Family

TITLE = "Corners"

_IN_A_ROW = 4  # corners in the picture
_BORDER = 2  # cells round each: one for its walls, and one to part it from the next


def corners_argument(corners: Sequence[Corner]) -> Paragraph:
    cases = counted(sum(len(corner["nodes"]) for corner in corners), "case")
    dead_end = "in a cell that no tile can cover"
    if len(corners) == 1:
        start = f"Start in the board's top left corner. A search of {cases} leaves out no tiling"
        return Paragraph([f"{start}, and each of its branches ends {dead_end}."])
    others = counted(len(corners) - 1, "other corner")
    return Paragraph(
        [
            f"Start in the board's top left corner, and in {others}, whose walls run below and "
            f"to the right of the coloured cells in the picture. A search of {cases} leaves out "
            f"no tiling. Each of its branches ends {dead_end}, or in a corner from the picture, "
            "lower or further right than the one that it started from. So any tiling has corners "
            "without end, for which no board has room."
        ]
    )


def corners_drawing(family: Family, corners: Sequence[Corner]) -> Drawing | None:
    """All but the board's own, side by side and numbered, as the cells behind their walls."""
    if not (cases := [case_of(corner["path"]) for corner in corners[1:]]):
        return None
    height = max(case.rows for case in cases) + _BORDER
    width = max(case.columns for case in cases) + _BORDER
    size = (height * ((len(cases) - 1) // _IN_A_ROW + 1), width * min(len(cases), _IN_A_ROW))
    behind, labels = np.zeros(size, bool), {}
    for at, case in enumerate(cases):
        top, left = height * (at // _IN_A_ROW), width * (at % _IN_A_ROW)
        labels[top * size[1] + left] = str(at + 1)
        for row, column, side in case.walls:
            rows, columns = row + 1 + (side != TOP), column + 1 + (side != LEFT)
            behind[top : top + rows, left : left + columns] = True
    return Drawing(Board(family.sized(size)), fills=[(behind.ravel(), SCARCE)], labels=labels)


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield Paragraph(
        [
            "A wall is a side of a cell that no tile crosses, and a corner is a path of walls that "
            "goes up and then right, perhaps by steps. From a corner, take a cell, try each tile "
            "that could cover it, and go on in the same way. No cell is taken that is lower, or "
            "further right, than the corner and the tiles so far reach. So it is on the board, "
            "whatever the board's size."
        ]
    )


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    corners = lemma.certificate["corners"]
    yield corners_argument(corners)
    if drawing := corners_drawing(proof.family, corners):
        yield Figure(board_scenes(drawing, numbered=False), ["The corners."])
