"""Solving for bricks: stacking, and searches and programs on the coarse grid, in turns."""

from __future__ import annotations

from contextlib import suppress
from math import gcd, inf
from typing import Any

import numpy as np

from pavage.backends.base import Answer, Run, TooLarge
from pavage.backends.methods.bricks.coarse import Coarse
from pavage.backends.methods.bricks.stacking import Stacker
from pavage.backends.methods.bricks.sums import Bricks
from pavage.backends.methods.exact_cover.matrix import entries_of, matrix_of
from pavage.backends.methods.exact_cover.restarts import Restarts, first_solution, seed_of
from pavage.backends.methods.exact_cover.schedules import every_policy
from pavage.backends.methods.exact_cover.tree import Tree, fewest_first
from pavage.backends.run import OutOfPatience
from pavage.backends.solvers.highs import guarded, new_highs, whole_bound
from pavage.geometry import Solution
from pavage.models.rows import rows_of_entries, stacked

_FIRST_SECONDS, _GROWTH = 0.1, 4  # the work of each search in the first turn, and in the next
_STACKING_TURNS = 4
_PROGRAM_SECONDS = 1.0  # its shortest turn
_FEASIBLE = 2  # as the status of a solution in HiGHS
_SECONDS_PER_ENTRY = 2e-7  # to set up a search
_LAST = 1e6  # as a cost: leaving a block empty is tried after every brick


def _seconds_of(turn: int) -> float:
    return _FIRST_SECONDS * float(_GROWTH**turn)


def _by_search(coarse: Coarse, run: Run, seed: int) -> Answer:
    """Exact cover, which lays large bricks first."""
    run.spend(_SECONDS_PER_ENTRY * coarse.entries, "exact cover")
    matrix = matrix_of(entries_of(coarse.system()))
    tree_bytes = len(matrix.usable) * len(matrix.low) // 2
    if 4 * tree_bytes > run.memory:
        raise TooLarge("the coarse grid is too large for the memory")
    cost = np.full(matrix.options + 1, _LAST)
    cost[: len(coarse.form)] = -np.log2(coarse.bricks.sides.prod(axis=1))[coarse.form]
    short, complete = (Tree(matrix, fewest_first(matrix), run.memory // 8, seed) for _ in range(2))
    options = first_solution([(Restarts(short, every_policy(short, cost)), complete)], run)
    return Answer("impossible") if options is None else Answer("solved", coarse.solution(options))


def _by_searches(bricks: Bricks, run: Run, turn: int) -> Answer:
    """A turn on each kind of grid. Either is by far the better on some problems."""
    if bricks.is_hopeless:
        return Answer("impossible")
    seconds, seed = _seconds_of(turn), hash((seed_of(run), turn))
    with suppress(OutOfPatience):
        return _by_search(Coarse(bricks, every_block=bricks.fills), run.within(seconds), seed)
    if not bricks.fills:
        with suppress(TooLarge):
            return _by_search(Coarse(bricks, every_block=True), run.within(seconds), seed)
    return Answer("unknown")


def _by_program(bricks: Bricks, run: Run, seconds: float, to_beat: int | None = None) -> Answer:
    """HiGHS. On its way it reports solutions worth more than `to_beat`, and bounds on those."""
    coarse = Coarse(bricks, every_block=bricks.fills)
    if not len(coarse.form):  # which HiGHS may not take
        if bricks.fills or bricks.low.any():
            return Answer("impossible")
        return Answer("solved", coarse.solution(coarse.form), bound=0 if bricks.maximizes else None)
    unit = gcd(*coarse.worth.tolist()) or 1  # which keeps the numbers small
    worth, rows = coarse.worth // unit * bricks.maximizes, [coarse.rows()]
    if to_beat is not None:
        laid = np.flatnonzero(worth)
        rows.append(rows_of_entries("better", 1, 0 * laid, laid, worth[laid], to_beat // unit + 1))
    settings: dict[str, Any] = {"mip_rel_gap": 0.0, "threads": 1, "random_seed": run.seed or 0}
    settings["time_limit"] = min(seconds, run.seconds_left())
    highs = new_highs(stacked(rows), -worth, 0, 1, True, settings)

    def answer(values: Any, least_cost: float) -> Answer:
        most = whole_bound(-least_cost, maximize=True) if bricks.maximizes else None
        bound = None if most is None else bricks.sign * unit * most
        if values is None:
            return Answer("unknown", bound=bound)
        options = np.flatnonzero(np.asarray(values) > 0.5)
        return Answer("solved", coarse.solution(options), bound=bound)

    def report(event: Any, values: Any = None) -> None:
        if run.report(answer(values, event.data_out.mip_dual_bound)) and values is None:
            event.interrupt()

    with guarded(report) as tell:
        if bricks.maximizes:
            highs.cbMipImprovingSolution.subscribe(lambda e: tell(e, e.data_out.mip_solution))
            highs.cbMipInterrupt.subscribe(tell)
        highs.run()
    if (status := highs.getModelStatus().name) == "kInfeasible":
        if to_beat is None:
            return Answer("impossible")
        return Answer("unknown", bound=bricks.sign * to_beat)
    if status not in ("kOptimal", "kTimeLimit", "kInterrupt"):
        raise TooLarge(f"HiGHS ended with {status}")
    info = highs.getInfo()
    is_feasible = info.primal_solution_status == _FEASIBLE
    return answer(highs.getSolution().col_value if is_feasible else None, info.mip_dual_bound)


class _Packer:
    """Each way is by far the best on some problems, so they take ever longer turns."""

    def __init__(self, bricks: Bricks, run: Run, best: Solution | None) -> None:
        self.bricks, self.run, self.best = bricks, run, best
        self.ways = [self._search, self._program]
        # Straight cuts do better than stacking, unless they lay the wrong numbers of the pieces.
        has_counts = len(bricks.low) > 1 and (bricks.low.any() or bricks.is_scarce.any())
        if has_counts and not bricks.floor.has_holes:
            self.ways.insert(0, self._stack)

    @property
    def _to_beat(self) -> int | None:
        return self.bricks.worth_of(self.best) if self.best else None

    def _stack(self, turn: int) -> Answer:
        if turn == _STACKING_TURNS:
            raise TooLarge("stacking the pieces made no more headway")
        stacker = Stacker(self.bricks, hash((seed_of(self.run), turn)))
        solution = stacker.load(min(_seconds_of(turn), self.run.seconds_left()))
        return Answer("solved" if solution else "unknown", solution)

    def _search(self, turn: int) -> Answer:
        """For a first solution; and where more of a lone piece is better, for one copy more."""
        if not self.best:
            return _by_searches(self.bricks, self.run, turn)
        if len(self.bricks.low) > 1 or self.bricks.fills or self.bricks.sign < 0:
            self.ways.remove(self._search)
            return Answer("unknown")
        while True:
            one_more = Bricks(self.bricks.board, copies=np.array([len(self.best.tiles) + 1]))
            answer = _by_searches(one_more, self.run, turn)
            if answer.status == "impossible":
                return Answer("optimal", self.best)
            if not answer.solution or self._settles(answer):
                return answer

    def _program(self, turn: int) -> Answer:
        if self.run.patience:  # it goes by the clock, which a trial may not
            return Answer("unknown")
        seconds = max(2 * _seconds_of(turn), _PROGRAM_SECONDS) if len(self.ways) > 1 else inf
        return _by_program(self.bricks, self.run, seconds, self._to_beat)

    def _settles(self, answer: Answer) -> bool:
        if not self.bricks.maximizes:
            return answer.status != "unknown"
        self.best = max(
            filter(None, (self.best, answer.solution)), key=self.bricks.worth_of, default=None
        )
        return answer.status in ("optimal", "impossible") or self.run.report(answer)

    def answer(self) -> Answer:
        turn, reasons = 0, list[str]()
        while self.ways and self.run.seconds_left():
            for way in self.ways.copy():
                try:
                    if self._settles(answer := way(turn)):
                        return answer
                except TooLarge as why:
                    self.ways.remove(way)
                    reasons.append(str(why))
            turn += 1
            if self.run.patience:
                raise OutOfPatience("packing the bricks would take too long")
        raise TooLarge("time limit reached" if self.ways else "; ".join(dict.fromkeys(reasons)))


def pack(bricks: Bricks, run: Run, best: Solution | None) -> Answer:
    """`best` is the solution to beat, if there is an objective. A trial has one short turn."""
    return _Packer(bricks, run, best).answer()
