"""Row reduction, then a search over the free variables: "Dominos sur grilles trouées", 3.5.4."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pavage.arrays import Bools, Ints, starts_of
from pavage.backends.base import Answer, Backend, Problem, Run
from pavage.backends.methods.holes_paper.elimination import (
    Reduced,
    augmented_matrix,
    paper_order,
    reduce,
)
from pavage.backends.methods.holes_paper.slices import (
    DEPTH,
    EXHAUSTED,
    FOUND,
    NODES,
    PAUSED,
    Slices,
)
from pavage.jit import Loop, helper

MOST_CELLS = 1_600  # the matrix is dense, and its reduction cubic


@helper
def _within_reach(low: int, high: int, one: int) -> bool:
    return low <= 0 <= high or low <= one <= high


@Loop
def _search(
    steps: int,
    progress: Ints,
    value: Ints,
    starts: Ints,
    rows: Ints,
    weights: Ints,
    low: Ints,
    high: Ints,
    one: int,
) -> int:
    """Tries 0 and then 1 for each free variable, whose `value` is -1 until then.

    `low` and `high` bound what each row's own variable can still come to. It must end as 0 or
    `one`: these are the paper's conditions (C).
    """
    for _ in range(steps):
        depth = progress[DEPTH]
        if depth < 0:
            return EXHAUSTED
        if depth == len(value):
            progress[DEPTH] -= 1
            return FOUND
        old = value[depth]
        value[depth] = -1 if old == 1 else old + 1
        possible = True
        for at in range(starts[depth], starts[depth + 1]):
            row, weight = rows[at], weights[at]
            least, most = min(weight, 0), max(weight, 0)
            if old < 0:
                low[row] -= least
                high[row] -= most
            elif old == 0:
                low[row] += weight
                high[row] += weight
            else:
                low[row] += least - weight
                high[row] += most - weight
            possible = possible and _within_reach(low[row], high[row], one)
        if old == 1:
            progress[DEPTH] -= 1
        else:
            progress[NODES] += 1
            progress[DEPTH] += possible
    return PAUSED


class FreeVariables:
    """The solutions in 0 and 1 of a reduced system."""

    def __init__(self, reduced: Reduced) -> None:
        self.reduced = reduced
        # From the last, as in back substitution, so that rows are settled early in the search.
        self.free = reduced.free[::-1]
        gains = -reduced.matrix[:, self.free]
        variable, rows = np.nonzero(gains.T)
        self.low = reduced.matrix[:, -1] + np.minimum(gains, 0).sum(axis=1)
        high = reduced.matrix[:, -1] + np.maximum(gains, 0).sum(axis=1)
        self.value = np.full(len(self.free), -1)
        starts = starts_of(np.count_nonzero(gains, axis=0))
        columns = (starts, rows.copy(), gains[rows, variable])
        self.search = Slices(_search, self.value, *columns, self.low, high, reduced.scale)
        ends = zip(self.low.tolist(), high.tolist(), strict=True)
        if not reduced.consistent or not all(_within_reach(*end, reduced.scale) for end in ends):
            self.search.progress[DEPTH] = -1

    def solutions(self, run: Run, most_nodes: float = float("inf")) -> Iterator[Bools]:
        for _ in self.search.solutions(run, most_nodes):
            values = np.zeros(self.reduced.matrix.shape[1] - 1, bool)
            values[self.free], values[self.reduced.pivots] = self.value, self.low
            yield values


class Gauss(Backend):
    name = "gauss"
    summary = "exact row reduction, then a search over the free variables"
    features: frozenset[str] = frozenset({"holes", "box", "given", "forbid", "topology"})

    def refusal(self, problem: Problem) -> str | None:
        large = problem.spec.area > MOST_CELLS
        beyond = f"does not cover a `shape` of more than {MOST_CELLS:,} cells" if large else None
        return super().refusal(problem) or beyond

    def load(self) -> None:
        FreeVariables(reduce(np.ones((1, 3), np.int64))).search.load()

    def solve(self, problem: Problem, run: Run) -> Answer:
        model = problem.model
        with problem.encoding():
            order = np.arange(model.size) if run.shuffle else paper_order(model.placements)
            matrix = augmented_matrix(model, order)
        problem.size = {"variables": model.size, "constraints": len(matrix)}
        reduced = reduce(matrix)
        free = FreeVariables(reduced)
        values = next(free.solutions(run), None)
        counters: dict[str, int | float] = {
            "rank": reduced.rank,
            "free_variables": len(reduced.free),
            "nodes": free.search.nodes,
        }
        if values is None:
            return Answer("impossible" if free.search.exhausted else "unknown", counters=counters)
        return Answer("solved", values=values[np.argsort(order)], counters=counters)
