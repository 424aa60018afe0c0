"""The transfer matrix as a method. Its time grows with the board's width, and not its length."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from pavage.arrays import Bools
from pavage.backends.base import (
    BATCH,
    NEVER,
    Answer,
    Backend,
    Batches,
    Cost,
    Problem,
    Run,
    Tally,
    Task,
    TooLarge,
    spans,
)
from pavage.backends.methods.bricks.sums import Bricks, are_thick_bricks
from pavage.backends.methods.exact_cover.backend import FAVOURITE, FEW_PLACEMENTS, is_a_set_to_pack
from pavage.backends.methods.transfer.diagram import Diagram
from pavage.backends.methods.transfer.distribution import distribution
from pavage.backends.methods.transfer.islands import beyond_a_scan, system_to_scan
from pavage.backends.methods.transfer.scan import scan
from pavage.geometry import Board
from pavage.geometry.scan_orders import MOST_GREEDY_EDGES, narrowest_scan
from pavage.models.system import System
from pavage.spec.values import not_covered

if TYPE_CHECKING:
    from pavage.geometry.symmetry import Symmetry

_BATCH_CELLS = 1_000_000  # in all the solutions that are traced back together
_DISTINCT_SECONDS = 2.0  # after which it could not catch up with exact cover
_SMALL_PUZZLE = 200  # cells; a larger one has too many dead ends
_FAULT_FREE_SAMPLING_SECONDS = 15.0
_SOLVING_MEMORY = 2**31  # in a race for one solution, more would only crowd out the others
# Cells across, times the cells by which a piece reaches ahead. Beyond this there is little hope.
_WIDEST_FRONTIER = 60
_LONG_SHOT, _LONG_SHOT_CELLS = Cost(promise=0.2, seconds=0.3, limit=2.0), 5_000
# A scan of so few cells soon sees whether it will end in time, so a long trial wastes little.
_SHORT_SCAN_CELLS, _SHORT_SCAN_SECONDS = 120, 3.0
# Such a scan often ends before a race could begin, which a board in parts would hold for each part.
_OPTIMUM_TRIAL_SECONDS = 0.2
_FLAT_AND_PLAIN = {"pieces", "grid", "holes", "cover"}


def _batch_size(problem: Problem) -> int:
    return max(min(BATCH, _BATCH_CELLS // problem.board.cells), 1)


def is_narrow(board: Board) -> bool:
    spec = board.spec
    if spec.graph:  # measuring a large one would hold up the race
        is_small = len(spec.graph.edges) <= MOST_GREEDY_EDGES
        return is_small and 2 * narrowest_scan(board)[1] <= _WIDEST_FRONTIER
    reach = max(piece.area for piece in spec.pieces) - 1
    across = spec.area / max(spec.size) * (2 if spec.surface.glued else 1)
    return across * max(reach, 1) <= _WIDEST_FRONTIER


class Transfer(Backend):
    name = "transfer"
    summary = "the transfer matrix, for narrow boards of any length"

    def refusal(self, problem: Problem) -> str | None:
        about_numbers = (f"goals.{key}" for key in problem.spec.goals.keys() - {"faults"})
        return beyond_a_scan(problem.board) or not_covered(about_numbers)

    def cost(self, problem: Problem, task: Task) -> Cost:
        spec = problem.spec
        if task == "solve":
            if not (spec.distinct_pieces or spec.set) and is_narrow(problem.board):
                is_small_optimum = spec.objective and spec.area <= _SHORT_SCAN_CELLS
                trial = _OPTIMUM_TRIAL_SECONDS if is_small_optimum else 0.0
                return Cost(trial, promise=1.0, seconds=1.0)
            # Clues, regions or a scarce stock may still leave few states, which soon shows.
            return _LONG_SHOT if spec.area <= _LONG_SHOT_CELLS else NEVER
        if spec.is_puzzle and not spec.objective:
            return Cost(trial=1.0 if spec.area <= _SMALL_PUZZLE else 0.1, promise=0.3, seconds=1.0)
        if spec.distinct_pieces:  # each subset of the pieces makes states of its own
            if not is_a_set_to_pack(spec):
                return Cost(trial=0.05, promise=0.1, seconds=0.2)
            trial = 0.05 if len(problem.board.placements) < FEW_PLACEMENTS else 0.0
            return Cost(trial, promise=0.1, seconds=0.2, limit=_DISTINCT_SECONDS)
        if task == "enumerate":  # others can start a list without knowing all of it
            return Cost(trial=0.3, promise=0.5, seconds=1.0, limit=5.0)
        if task == "sample" and spec.fault_free:  # drawing and rejecting would mostly take longer
            return Cost(trial=_FAULT_FREE_SAMPLING_SECONDS, promise=0.3)
        is_plain = spec.features <= _FLAT_AND_PLAIN and spec.unlimited_pieces
        if task == "count" and is_plain and spec.area <= _SHORT_SCAN_CELLS:
            return Cost(_SHORT_SCAN_SECONDS, FAVOURITE)
        return Cost(trial=0.3 if task == "uses" else 1.0, promise=0.5)

    def system(self, problem: Problem, run: Run) -> System:
        return system_to_scan(problem)

    def solve(self, problem: Problem, run: Run) -> Answer:
        if run.rivals:
            run = replace(run, memory_limit=min(run.memory, _SOLVING_MEMORY))
        diagram = Diagram(self.system(problem, run), run)
        if not diagram.tally.total:
            return Answer("impossible")
        rank = Random(run.seed or 0).randrange(diagram.tally.total)
        return Answer(
            "optimal" if problem.spec.objective else "solved", diagram.numbered([rank])[0]
        )

    def _of_tilings(self, problem: Problem, run: Run) -> System:
        """Its options need not be the placements: bricks that leave no gap lie only on sums."""
        spec, board = problem.spec, problem.board
        if spec.cover == "all" and not spec.objective and are_thick_bricks(board):
            from pavage.backends.methods.bricks.coarse import Coarse

            with suppress(TooLarge):
                return Coarse(Bricks(board), every_block=True).system()
        return self.system(problem, run)

    def count(self, problem: Problem, run: Run) -> Tally:
        return scan(self._of_tilings(problem, run), run)

    def residue(self, problem: Problem, run: Run, modulus: int) -> Tally:
        return scan(self._of_tilings(problem, run), run, modulus=modulus)

    def fixed_by(self, problem: Problem, run: Run, symmetry: Symmetry) -> Tally:
        return scan(self.system(problem, run).fixed_by(symmetry), run)

    def distribution(
        self, problem: Problem, run: Run, counted: Bools | None, total: int
    ) -> dict[int, int]:
        return distribution(self.system(problem, run), counted, total, run)

    def uses(self, problem: Problem, run: Run) -> tuple[Tally, list[int]]:
        diagram = Diagram(self.system(problem, run), run)
        return diagram.tally, diagram.uses()

    def solutions(self, problem: Problem, run: Run) -> Batches:
        diagram = Diagram(self._of_tilings(problem, run), run)
        for span in spans(diagram.tally.total, _batch_size(problem)):
            yield diagram.numbered(list(span))

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        diagram = Diagram(self._of_tilings(problem, run), run)
        total = diagram.tally.total
        for span in spans(number if total else 0, _batch_size(problem)):
            yield diagram.numbered([random.randrange(total) for _ in span])
