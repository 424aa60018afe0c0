"""Solving for bricks: by straight cuts, and then by searches and programs on the coarse grid."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, takewhile
from math import gcd, inf
from typing import Any

import numpy as np

from pavage.backends.base import Answer, Run, TooLarge
from pavage.backends.methods.bricks.coarse import Coarse
from pavage.backends.methods.bricks.sums import Bricks
from pavage.backends.methods.exact_cover.matrix import entries_of, matrix_of
from pavage.backends.methods.exact_cover.restarts import Restarts, first_solution, seed_of
from pavage.backends.methods.exact_cover.schedules import every_policy
from pavage.backends.methods.exact_cover.tree import Tree, fewest_first
from pavage.backends.run import OutOfPatience
from pavage.backends.solvers.highs import guarded, new_highs, whole_bound
from pavage.geometry import Solution
from pavage.models.rows import rows_of_entries, stacked

_FIRST_SECONDS, _GROWTH = 0.1, 4  # the work of each search in the first round, and in the next
_PROGRAM_SECONDS = 1.0  # its shortest turn
_FEASIBLE = 2  # as the status of a solution in HiGHS
_SECONDS_PER_ENTRY = 2e-7  # to set up a search
_LAST = 1e6  # as a cost: leaving a block empty is tried after every brick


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
    seconds, seed = _FIRST_SECONDS * _GROWTH**turn, hash((seed_of(run), turn))
    with suppress(OutOfPatience):
        return _by_search(Coarse(bricks, every_block=bricks.fills), run.within(seconds), seed)
    if not bricks.fills:
        with suppress(TooLarge):
            return _by_search(Coarse(bricks, every_block=True), run.within(seconds), seed)
    return Answer("unknown")


def _by_program(bricks: Bricks, run: Run, seconds: float, to_beat: int | None = None) -> Answer:
    """HiGHS, which reports better solutions and bounds on its way."""
    if run.patience:  # it goes by the clock, which a trial may not
        run.foresee(inf, "the integer program")
    coarse = Coarse(bricks, every_block=bricks.fills)
    unit = gcd(*coarse.areas.tolist()) or 1  # which keeps the numbers small
    worth, rows = coarse.areas // unit * bricks.maximizes, [coarse.rows()]
    if to_beat is not None:
        laid = np.flatnonzero(worth)
        rows.append(rows_of_entries("better", 1, 0 * laid, laid, worth[laid], to_beat // unit + 1))
    settings: dict[str, Any] = {"mip_rel_gap": 0.0, "threads": 1, "random_seed": run.seed or 0}
    settings["time_limit"] = min(seconds, run.seconds_left())
    highs = new_highs(stacked(rows), -worth, 0, 1, True, settings)

    def answer(values: Any, least_cost: float) -> Answer:
        most = whole_bound(-least_cost, maximize=True) if bricks.maximizes else None
        bound = None if most is None else max(unit * most, to_beat or 0)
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
        return Answer("impossible") if to_beat is None else Answer("unknown", bound=to_beat)
    if status not in ("kOptimal", "kTimeLimit", "kInterrupt"):
        raise TooLarge(f"HiGHS ended with {status}")
    info = highs.getInfo()
    is_feasible = info.primal_solution_status == _FEASIBLE
    return answer(highs.getSolution().col_value if is_feasible else None, info.mip_dual_bound)


def _turns(run: Run) -> Iterator[tuple[int, float]]:
    """Each turn's number, and the seconds that the program may take in it."""
    for turn in takewhile(lambda _: run.seconds_left(), count()):
        yield turn, max(2 * _FIRST_SECONDS * _GROWTH**turn, _PROGRAM_SECONDS)


def _covered_by(solution: Solution) -> int:
    return int(solution.tiles.areas.sum())


def any_packing(bricks: Bricks, run: Run) -> Answer:
    """For a problem with no objective. The searches and the program take ever longer turns."""
    for turn, seconds in _turns(run):
        answer = _by_searches(bricks, run, turn)
        if answer.status == "unknown":
            answer = _by_program(bricks, run, seconds)
        if answer.status != "unknown":
            return answer
    raise TooLarge("time limit reached")


def best_packing(bricks: Bricks, run: Run, best: Solution | None) -> Answer:
    """For `cover: most`. Of a lone piece the searches, too, can look for one copy more."""
    if not best or len(bricks.low) > 1:
        return _by_program(bricks, run, inf, _covered_by(best) if best else None)
    for turn, seconds in _turns(run):
        while True:  # the caller's bound ends this before the stock does
            one_more = Bricks(bricks.board, copies=np.array([len(best.tiles) + 1]))
            answer = _by_searches(one_more, run, turn)
            if not answer.solution:
                break
            best = answer.solution
            if run.report(answer):
                return answer
        if answer.status == "impossible":
            return Answer("optimal", best)
        answer = _by_program(bricks, run, seconds, _covered_by(best))
        best = answer.solution or best
        if run.report(answer):
            return answer
    raise TooLarge("time limit reached")
