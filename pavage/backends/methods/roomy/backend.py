"""The backend for boards that are far larger than their pieces."""

from __future__ import annotations

from pavage.backends.base import NEVER, Answer, Backend, Cost, Problem, Run, Task
from pavage.spec import Spec
from pavage.spec.constraints import Mark, Quota

# A search is worth loading Numba for on a board with so many cells, and room for so many tiles.
_SEARCHED_CELLS, _SEARCHED_TILES = 1_200, 60
_GLANCE_SECONDS, _GLANCED_CELLS = 0.01, 400  # a trial in which it lays what needs no search
# Otherwise a trial may work in vain for about as long as other methods need to start.
_TRIAL_SECONDS, _SECONDS_PER_PLACED_CELL, _LONGEST_TRIAL = 0.15, 1e-6, 4.0
_SOON_SECONDS, _HOPE_PER_PLACED_CELL = 0.2, 1e-5  # by which it has mostly succeeded, in a race
_MOST_PROMISE = 5.0  # the larger the board, the less the other methods can do
_MANY_LINES = 2_000  # with fewer, `matching` repairs the faults among plain dominoes sooner
_EXPAND_RULES = {"topology", "fault_free"}
_MATCHING_RULES = _EXPAND_RULES | {"box", "holes", "cover", "given", "forbid"}


def _is_local(entry: object) -> bool:
    """Whether a constraint counts marks, or counts in a part of the board."""
    if not isinstance(entry, Quota):
        return False
    counted = entry.counted
    return isinstance(counted.which, Mark) or (counted.within, counted.each) != (None, None)


def _is_roomy(spec: Spec) -> bool:
    most = spec.area // min(piece.area for piece in spec.pieces)
    stock = sum(most if piece.high is None else piece.high for piece in spec.pieces)
    repeats = stock > len(spec.pieces)
    return repeats and spec.area > _SEARCHED_CELLS and min(most, stock) > _SEARCHED_TILES


def _is_for_others(spec: Spec) -> bool:
    """Whether it is a problem about dominoes that other methods settle sooner."""
    if spec.tatami:  # a few tiles decide the whole tiling, so no window can be repaired
        return spec.dominoes_only and spec.cover == "all"
    if not spec.features <= _MATCHING_RULES:
        return False
    if not spec.fault_free or spec.features <= _EXPAND_RULES:
        return True
    return spec.cover == "all" and sum(spec.size) <= _MANY_LINES


class Roomy(Backend):
    name = "roomy"
    summary = "repeats small blocks over a large board, and repairs the rest window by window"
    features = frozenset(_MATCHING_RULES) | {
        *("pieces", "pieces.rectangles", "cover.maximal", "tatami", "apart"),
        *("constraints", "constraints.tiles", "constraints.cells"),
    }

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        if refusal := super().refusal(problem):
            return refusal
        if any(map(_is_local, spec.constraints)):
            return "does not cover `constraints` with `in`, `each` or a mark"
        if spec.cover == "maximal" and (spec.tatami or spec.apart or spec.constraints):
            return "does not cover `cover: maximal` with `tatami`, `apart` or `constraints`"
        if spec.tatami or spec.apart or spec.fault_free or spec.cover == "maximal":
            from pavage.backends.methods.roomy.site import wrapping_axes

            if len(wrapping_axes(spec)) < len(spec.surface.glued):
                return "does not cover these rules across a twisted seam, or round a thin board"
        return None

    def cost(self, problem: Problem, task: Task) -> Cost:
        spec = problem.spec
        if _is_for_others(spec):
            return NEVER
        if not _is_roomy(spec):
            is_worth_a_glance = spec.area > _GLANCED_CELLS or spec.rectangles
            return Cost(_GLANCE_SECONDS if is_worth_a_glance else 0.0, 1.0, _SOON_SECONDS)
        placed_cells = spec.area * int(problem.board.forms.has_cell.sum())
        trial = min(_TRIAL_SECONDS + _SECONDS_PER_PLACED_CELL * placed_cells, _LONGEST_TRIAL)
        promise = min(spec.area / _SEARCHED_CELLS, _MOST_PROMISE)
        return Cost(trial, promise, _SOON_SECONDS + _HOPE_PER_PLACED_CELL * placed_cells)

    def load(self) -> None:
        self.solve(Problem(Spec(shape="2x3", pieces="L-tromino")), Run())

    def solve(self, problem: Problem, run: Run) -> Answer:
        from pavage.backends.methods.roomy.plan import most_covered, solutions

        spec = problem.spec
        may_search = run.patience is None or run.patience > _GLANCE_SECONDS
        for solution in solutions(problem.board, run, may_search):
            if not spec.objective:
                return Answer("solved", solution)
            if run.report(answer := Answer("solved", solution, bound=most_covered(spec))):
                return answer
        return Answer("unknown", reason="repairing windows made no headway")
