"""Simulated annealing over the ways to lay a numbered set, a chain on each core."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from math import inf, prod

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.methods.matching.backend import Matching
from pavage.backends.solvers.pysat import PySat
from pavage.geometry import Board, Solution
from pavage.models.frequencies.arguments import counting_bound, counting_refutation
from pavage.models.frequencies.pairs import frequency_counts
from pavage.spec import Spec
from pavage.spec.goals import BOUNDED

MAX_CELLS = 100_000
PATIENCE_SECONDS = 60.0  # alone and with no time limit; it could never show there is no solution

_BOARD_KEYS = ("shape", "holes", "topology", "given", "forbid")


def _first_tiling(board: Board, run: Run) -> Ints | None:
    """Placements for all of the set's dominoes, whatever their numbers.

    The walk mends fault lines itself, but tatami tilings are too rare for it to find.
    """
    spec, count = board.spec, board.spec.pieces[0].low
    keys = (*_BOARD_KEYS, "tatami", "fault_free") if spec.tatami else _BOARD_KEYS
    bare = Spec(
        {key: spec[key] for key in keys if key in spec}, cover="all" if spec.tatami else "most"
    )
    problem, backend = Problem(bare), PySat() if spec.tatami else Matching()
    found = problem.solution_of(backend.solve(problem, run))
    if found is None or len(found.tiles) < count:
        return None
    tiles = found.tiles.on(board)
    required = board.must_cover[tiles.cells[:, 0]]
    if 2 * required.sum() < board.must_cover.sum() or required.sum() > count:
        return None
    return board.placements.index_of(tiles)[np.argsort(~required, kind="stable")[:count]]


def _product_fits(board: Board, solution: Solution) -> bool:
    """The walk adds logarithms, which cannot tell a huge product from the next integer."""
    bounds = dict(board.spec.goals.limits).get("product")
    assert solution.numbers is not None
    return not bounds or bounds.holds(prod(frequency_counts(board, solution.numbers).tolist()))


class Anneal(Backend):
    name = "anneal"
    summary = "simulated annealing on all cores, for numbers to be chosen; bounds by counting only"
    features = frozenset(
        {"set", "holes", "topology", "cover", "given", "forbid", "fault_free", "tatami"}
        | {"constraints", *(f"goals.{key}" for key in (*BOUNDED, "frequency", "unique", "spread"))}
    )

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        if not spec.chooses_numbers:
            return "needs a `set` with numbers to be chosen"
        if {"cover", "tatami"} <= spec.features:
            return "does not cover `tatami` together with `cover`"
        if spec.free.size > MAX_CELLS:
            return f"takes boards of at most {MAX_CELLS:,} cells"
        return super().refusal(problem)

    def cost(self, problem: Problem, task: Task) -> Cost:
        """It leaves a core to the solvers, which alone can prove a bound."""
        return Cost(promise=1.0, cores=problem.run.cores - 1)

    def load(self) -> None:
        self.solve(Problem(Spec(set="double-1")), Run(threads=1))

    def solve(self, problem: Problem, run: Run) -> Answer:
        from pavage.backends.methods.annealing.chain import Chain
        from pavage.backends.methods.annealing.landscape import TIE, landscape_of, score_of

        board, goal = problem.board, problem.spec.goals.objective
        board.check_named_tiles()  # their errors name the user's own file
        if counting_refutation(board) or (tiles := _first_tiling(board, run)) is None:
            return Answer("impossible")
        bound = 2 * len(tiles) if problem.spec.cover == "most" else counting_bound(board)
        perfect = 0.0  # the score that ends the search
        if goal:
            perfect = -inf if bound is None else score_of(goal, bound)
        landscape, threads = landscape_of(board), range(run.cores)
        chains = [Chain(board, landscape, tiles, [run.seed or 0, thread]) for thread in threads]
        answer, score = Answer("unknown", bound=bound), inf
        limit = run.time_limit or (inf if run.rivals else run.elapsed() + PATIENCE_SECONDS)
        with ThreadPoolExecutor(len(chains)) as pool:
            while run.elapsed() < limit and score > perfect + TIE:
                # In step, so that a seed gives the same arrays however the threads are scheduled.
                list(pool.map(Chain.advance, chains))
                leader = min(chains, key=lambda chain: chain.score)
                if leader.score >= score - TIE:
                    continue
                if _product_fits(board, solution := leader.solution()):
                    answer, score = Answer("solved", solution, bound=bound), leader.score
                    run.report(answer)
                else:
                    leader.score = score
        answer.counters = {"moves": sum(chain.moves for chain in chains)}
        if answer.solution is None and run.time_limit is None:
            answer.reason = f"nothing found in {PATIENCE_SECONDS:.0f} s; give a longer --time-limit"
        return answer
