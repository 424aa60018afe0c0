"""Dominoes as a maximum matching, on any surface, and fault lines by repairing one."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import CERTAIN, NEVER, Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.methods.matching.blossom import grow_matching
from pavage.backends.methods.matching.cell_graph import CellGraph
from pavage.backends.methods.matching.push_relabel import push_relabel
from pavage.geometry import Solution

# Rounds without a new low in the number of faults. On a small board SAT is the better way on.
_LEAST_PATIENCE, _MOST_PATIENCE, _CELLS_PER_ROUND = 25, 250, 500


def _pin_crossings(graph: CellGraph, laid: Ints, random: np.random.Generator) -> None:
    """Holds a random domino across each required line, and rematches the other cells round them.

    A line that is already crossed keeps one of its dominoes. Pins that leave some cell without a
    partner give way in the end, so the matching stays perfect.
    """
    board, lines = graph.board, graph.board.lines
    pin = np.full(lines.count, -1)
    for links in (graph.links, laid):
        shuffled = random.permutation(links)
        pin[lines.of_link[shuffled]] = shuffled
    pins = pin[lines.required & (pin >= 0)]
    ends = np.column_stack([pins % board.cells, board.link_end[pins]])
    ends = ends[(np.bincount(ends.ravel(), minlength=board.cells)[ends] == 1).all(axis=1)]
    graph.mate[graph.mate[ends]] = -1
    graph.mate[ends] = ends[:, ::-1]
    pinned = np.zeros(board.cells + 1, bool)
    pinned[ends] = True
    graph.maximise(np.where(pinned[graph.neighbours], np.int32(-1), graph.neighbours))
    graph.maximise(graph.neighbours)


def _fault_free(graph: CellGraph, run: Run) -> Ints | None:
    lines, random = graph.board.lines, np.random.default_rng(run.seed or 0)
    patience = min(_LEAST_PATIENCE + graph.board.cells // _CELLS_PER_ROUND, _MOST_PATIENCE)
    fewest, stale = lines.count + 1, 0
    while stale < patience and run.seconds_left():
        laid = graph.matched_links()
        if not (faults := int((lines.required & ~lines.crossed(laid)).sum())):
            return laid
        fewest, stale = (faults, 0) if faults < fewest else (fewest, stale + 1)
        _pin_crossings(graph, laid, random)
    return None


class Matching(Backend):
    name = "matching"
    summary = "maximum matching, for dominoes on any surface; repairs fault lines where it can"
    features = frozenset({"box", "holes", "topology", "cover", "given", "forbid", "fault_free"})
    certificates = frozenset({"hall", "tutte"})

    def refusal(self, problem: Problem) -> str | None:
        if {"cover", "fault_free"} <= problem.spec.features:
            return "does not cover `fault_free` together with `cover`"
        return super().refusal(problem)

    def cost(self, problem: Problem, task: Task) -> Cost:
        return CERTAIN if task == "solve" else NEVER

    def load(self) -> None:
        cells = np.zeros(0, np.int32)
        push_relabel.compiled(cells.reshape(0, 4), cells.astype(np.int8), cells, cells)
        grow_matching.compiled(cells.reshape(0, 4), cells, cells)

    def solve(self, problem: Problem, run: Run) -> Answer:
        board, spec = problem.board, problem.spec
        graph = CellGraph(board)
        if (graph.exposed & board.must_cover).any():
            return Answer(
                "impossible", certificate=None if spec.objective else graph.obstacle(False)
            )
        links = _fault_free(graph, run) if spec.fault_free else graph.matched_links()
        if links is None:
            return Answer("unknown", reason="there are tilings, but repairing their faults failed")
        solution = Solution(board.dominoes(links))
        if spec.objective:
            return Answer("optimal", solution, certificate=graph.obstacle(True))
        return Answer("solved", solution)
