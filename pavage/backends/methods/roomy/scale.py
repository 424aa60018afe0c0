"""Large pieces on a coarser grid: that of their common unit, or of the sums of their sides."""

from __future__ import annotations

from math import gcd

import numpy as np

from pavage.arrays import Bools
from pavage.backends.base import NEVER, Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.methods.bricks.floor import edges_of
from pavage.backends.methods.bricks.sums import Bricks, are_bricks
from pavage.geometry import Board, Solution, Tiles
from pavage.spec import Spec
from pavage.spec.outlines import mask_of
from pavage.spec.shapes import write_picture

_TRIAL_SECONDS = 1.0
_UNSCALED = ("topology", "cover", "tatami", "fault_free")  # these mean the same at any scale
_PROMISE = 4.0  # the small problem has a race of its own
_THIN_PROMISE = 0.3
_THIN, _THIN_AMONG_HOLES = 1, 4  # with so short a side, a brick may start nearly anywhere


def grains_of(mask: Bools) -> list[int]:
    """The sides of the largest bricks that the mask is made of."""
    return [gcd(*edges.tolist()) for edges in edges_of(mask)]


def _unit(spec: Spec) -> int:
    if gcd(*(piece.area for piece in spec.pieces)) < 2 ** len(spec.size):
        return 1
    masks = (spec.free, *(mask_of(piece.outline) for piece in spec.pieces))
    return gcd(*(grain for mask in masks for grain in grains_of(mask)))


def _shrunk(mask: Bools, unit: int) -> Bools:
    return mask[(slice(None, None, unit),) * mask.ndim]


def _small_spec(spec: Spec, unit: int) -> Spec:
    pieces = [
        piece.written()
        | {"piece": write_picture(_shrunk(mask_of(piece.outline), unit)), "name": f"piece-{index}"}
        for index, piece in enumerate(spec.pieces)
    ]
    shape = write_picture(_shrunk(spec.free, unit))
    return Spec({key: spec[key] for key in _UNSCALED if key in spec}, shape=shape, pieces=pieces)


def _magnified(tiles: Tiles, board: Board, unit: int) -> Tiles:
    small, large = tiles.board.forms, board.forms
    form_of = {
        (piece, tuple(map(tuple, np.argwhere(_shrunk(mask_of(outline), unit)).tolist()))): form
        for form, (piece, outline) in enumerate(zip(large.piece, large.outlines, strict=True))
    }
    forms = np.array([form_of[key] for key in zip(small.piece, small.outlines, strict=True)])
    corner = unit * tiles.board.unrolled.coordinates(tiles.origin) + board.unrolled.margin
    found = Tiles(board, forms[tiles.form], corner @ np.array(board.unrolled.strides))
    return found[np.argsort(found.keys)]


def _by_common_unit(problem: Problem, run: Run) -> Answer:
    unit, is_trial = _unit(problem.spec), run.patience is not None
    small = Problem(_small_spec(problem.spec, unit), run)
    answer = run.ask.solve(small, run, quick=is_trial)
    if answer.solution:
        return Answer("solved", Solution(_magnified(answer.solution.tiles, problem.board, unit)))
    if answer.status == "impossible" and are_bricks(problem.board):
        return answer  # every edge and every sum of sides is a multiple of the unit
    if is_trial and answer.status != "impossible":
        run.foresee(np.inf, "the small problem")
    return Answer("unknown", reason="no tiling was found on the grid of the common unit")


def _pack_bricks(problem: Problem, run: Run) -> Answer:
    from pavage.backends.methods.bricks.cutting import by_straight_cuts

    bricks = Bricks(problem.board)
    if bricks.is_hopeless:
        return Answer("impossible")
    if not bricks.maximizes and _unit(problem.spec) > 1:
        return _by_common_unit(problem, run)  # which comes back here, and has all other methods too
    cut = by_straight_cuts(bricks, run)
    first = Answer("solved" if cut else "unknown", cut, bound=bricks.sign * bricks.most_worth)
    if run.report(first) if bricks.maximizes else cut:
        return first
    from pavage.backends.methods.bricks.packing import pack

    return pack(bricks, run, cut)


class Scale(Backend):
    """It refutes only for bricks that may be pushed. Others may lie off the coarse grid."""

    name = "scale"
    summary = "solves on a coarser grid: that of a common unit, or of the sums of bricks' sides"
    features = frozenset({"box", "holes", "pieces", *_UNSCALED})

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        if are_bricks(problem.board):
            return None
        if refusal := super().refusal(problem):
            return refusal
        if spec.objective or spec.surface.twisted or not spec.area:
            return "does not cover `cover: most`, a twisted seam or a board with no cells"
        if spec.fault_free and spec.cover != "all":  # an empty square has faults within it
            return "does not cover `fault_free` where cells may stay empty"
        return (
            None if _unit(spec) > 1 else "needs a board and pieces that are made of equal squares"
        )

    def cost(self, problem: Problem, task: Task) -> Cost:
        if task != "solve":
            return NEVER
        thin = _THIN_AMONG_HOLES if "holes" in problem.spec.features else _THIN
        if _unit(problem.spec) == 1 and problem.board.forms.extent.min() <= thin:
            return Cost(promise=_THIN_PROMISE)
        return Cost(_TRIAL_SECONDS, _PROMISE)

    def solve(self, problem: Problem, run: Run) -> Answer:
        return (_pack_bricks if are_bricks(problem.board) else _by_common_unit)(problem, run)
