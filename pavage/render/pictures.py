"""Pictures of specs and results."""

from __future__ import annotations

import numpy as np

from pavage.geometry import Board
from pavage.render.certificates import mark_certificate
from pavage.render.counts import mark_count
from pavage.render.drawing import BLUE, RED, Drawing, scene_of
from pavage.render.svg import to_svg
from pavage.render.walls import given_tiles
from pavage.render.words import describe, verdict
from pavage.results import Result
from pavage.spec import Spec


def _unsolved(board: Board) -> Drawing:
    spec = board.spec
    drawing = Drawing(board, given_tiles(board), spec.numbers, describe(spec))
    if forbidden := [way for ways in board.ways_of("forbid") for way in ways]:
        links = board.all_placements[forbidden].links
        drawing.bars.append((links[links >= 0], RED))
    return drawing


def drawing_of(subject: Spec | Result) -> Drawing:
    if isinstance(subject, Spec):
        return _unsolved(Board(subject))
    spec, board, solution = subject.spec, subject.board, subject.solution
    drawing = Drawing(board, *solution, describe(spec)) if solution else _unsolved(board)
    drawing.caption = ". ".join(filter(None, (verdict(subject).capitalize(), subject.reason)))
    if subject.certificate:
        mark_certificate(drawing, subject.certificate)
    if solution and spec.objective and spec.objective.quantity == "faults":
        faults = board.lines.real & ~board.lines.crossed(solution.tiles.links)
        drawing.lines = dict.fromkeys(np.flatnonzero(faults).tolist(), ("", RED))
    if solution and subject.other:
        other = subject.other.tiles
        drawing.bars.append((other[solution.tiles.index_of(other) < 0].links.ravel(), BLUE))
        drawing.caption += ", but not unique: a second solution joins the cells marked in blue."
    if spec.chooses_numbers or spec.goals.keys() - {"faults"}:
        drawing.frequencies = subject.frequencies
    if subject.count is not None and not solution:
        mark_count(drawing, subject)
    return drawing


def svg_of(subject: Spec | Result) -> str:
    return to_svg(scene_of(drawing_of(subject)))


def picture_of(subject: Spec | Result, suffix: str) -> bytes:
    if suffix == ".svg":
        return svg_of(subject).encode()
    from pavage.render.canvas import to_bytes

    return to_bytes(scene_of(drawing_of(subject)), suffix[1:])
