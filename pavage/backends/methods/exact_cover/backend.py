"""Exact cover that chooses its branch, for any rules that are sums over the tiles."""

from __future__ import annotations

import sys
from math import inf
from typing import TYPE_CHECKING

from pavage.backends.base import (
    CERTAIN,
    NEVER,
    Answer,
    Backend,
    Batches,
    Cost,
    Problem,
    Run,
    Tally,
    Task,
    is_loose,
)
from pavage.backends.methods.exact_cover.matrix import PUZZLE_RULES, has_mixed_row
from pavage.models.system import System, beyond_a_system
from pavage.spec import Spec

if TYPE_CHECKING:
    from random import Random

    from pavage.arrays import Ints
    from pavage.backends.methods.exact_cover.cover import Cover
    from pavage.geometry.symmetry import Symmetry

_MOST_BITS = 3e9  # options times items; a search holds about four bits for each
_SECONDS_TO_LIST = 2e-5  # for one solution

# `auto` tries it first on packing puzzles. On larger boards other methods do better, and small
# problems are not worth the time that it takes to load.
_PUZZLE_CELLS, _RACE_CELLS = 1_200, 5_000
_RACE_BITS = 5e8  # options times items, on a board with more cells
FEW_PLACEMENTS = 500
_TRIAL_SECONDS = 0.5  # most puzzles take less, and those that a colouring refutes must wait for it
_TRIAL_SECONDS_PER_PLACEMENT = 3e-6  # in a large set, for some twenty descents
_COUNT_SECONDS = 2.0
_SOON_SECONDS = 3.0
_FIRST_DESCENTS_SECONDS = 0.25  # with room to spare, it succeeds in those or takes long
_LOADING_SECONDS = 0.15  # for LLVM and the compiled search, in which a colouring may answer first
_LOADED_TRIAL_SECONDS = 0.03  # with cores to spare: about what it costs to start a race
_BOX_TRIAL_SECONDS = 0.2
FAVOURITE = 4.0  # as a promise: about as much as all the general solvers have together


def is_a_set_to_pack(spec: Spec) -> bool:
    """Distinct pieces and plain rules: if this method cannot count the solutions, none can."""
    plain = spec.features <= PUZZLE_RULES and not spec.objective and spec.area <= _PUZZLE_CELLS
    return plain and spec.cover == "all" and spec.distinct_pieces


def _cover(problem: Problem, run: Run) -> Cover:
    from pavage.backends.methods.exact_cover.cover import Cover

    return Cover(problem, run)


def _count_of(system: System, problem: Problem, run: Run) -> int:
    """For a system that is made from the problem's own, and lacks its symmetries."""
    from pavage.backends.methods.exact_cover.counting import count
    from pavage.backends.methods.exact_cover.cubes import Cube

    part = Problem(problem.spec, run)
    part.board, part.system = problem.board, system
    return count(_cover(part, run), run, [Cube()])


class ExactCover(Backend):
    name = "exact-cover"
    summary = "Depth-first search on all cores, for packing puzzles such as pentominoes"

    def refusal(self, problem: Problem) -> str | None:
        spec, board = problem.spec, problem.board
        if spec.objective or spec.chooses_numbers:
            return "does not cover objectives, or numbers to be chosen"
        items = spec.area + len(spec.pieces)
        if spec.area * items > _MOST_BITS or len(board.placements) * items > _MOST_BITS:
            return "is for boards of at most some thousands of cells"
        if beyond := beyond_a_system(board):
            return beyond
        if not spec.features <= PUZZLE_RULES and has_mixed_row(problem.system):
            return "does not cover sums with both positive and negative weights"
        return None

    def cost(self, problem: Problem, task: Task) -> Cost:
        spec = problem.spec
        is_huge = spec.area > _RACE_CELLS and spec.area * len(problem.board.placements) > _RACE_BITS
        if is_huge or task == "certify":
            return NEVER
        loading = 0.0 if "llvmlite.binding" in sys.modules else _LOADING_SECONDS
        if spec.area > _PUZZLE_CELLS and not spec.distinct_pieces:
            # A roomy board has far too many tilings to go through, unless it has none.
            if task != "solve":
                limit = inf if task == "enumerate" else _COUNT_SECONDS
                return Cost(promise=0.3, seconds=2.0, limit=limit, start=loading)
            return Cost(0.0, FAVOURITE, _FIRST_DESCENTS_SECONDS, start=loading)
        if task == "solve" and is_loose(spec):
            return Cost(0.0, FAVOURITE, _FIRST_DESCENTS_SECONDS, start=loading)
        if not spec.features <= PUZZLE_RULES:
            if task == "solve":  # where other rules do not mislead it, it is as quick as ever
                return Cost(0.0, FAVOURITE, _SOON_SECONDS, cores=problem.run.cores, start=loading)
            return Cost(promise=0.3, seconds=2.0, start=loading)
        if (placements := len(problem.board.placements)) < FEW_PLACEMENTS:
            return Cost(promise=1.0, start=loading)
        if task in ("count", "uses"):
            if is_a_set_to_pack(spec):
                return CERTAIN
            return Cost(_TRIAL_SECONDS, FAVOURITE, cores=problem.run.cores)
        trial = max(_TRIAL_SECONDS, _TRIAL_SECONDS_PER_PLACEMENT * placements)
        if task == "solve" and not spec.distinct_pieces and problem.run.cores > 1:
            # Copies of a few pieces may fall to a colouring or the transfer matrix while it loads.
            # A box seldom does, and a race would only slow the loading down.
            unloaded = _BOX_TRIAL_SECONDS if "box" in spec.features else 0.0
            trial = unloaded if loading else _LOADED_TRIAL_SECONDS
        return Cost(trial, FAVOURITE, cores=problem.run.cores, start=loading)

    def promise_on_cubes(self, problem: Problem) -> float:
        """It packs the corners of tiles that may not touch, and would not see a cube there."""
        spec = problem.spec
        by_corners = spec.apart and spec.apart.by == "corners" and not spec.apart.only
        return 0.0 if by_corners or spec.set or spec.goals.keys() else 1.0

    def load(self) -> None:
        self.count(Problem(Spec(shape="1x2")), Run(threads=1))

    def solve(self, problem: Problem, run: Run) -> Answer:
        from pavage.backends.methods.exact_cover.finding import find

        solution, nodes = find(_cover(problem, run), run)
        return Answer("solved" if solution else "impossible", solution, counters={"nodes": nodes})

    def count(self, problem: Problem, run: Run) -> Tally:
        from pavage.backends.methods.exact_cover.counting import count

        if self.name not in problem.kept:
            problem.kept[self.name] = Tally(count(_cover(problem, run), run))
        tally: Tally = problem.kept[self.name]
        return tally

    def count_cube(self, problem: Problem, run: Run, barred: Ints) -> int:
        return _count_of(problem.system.without(barred), problem, run)

    def fixed_by(self, problem: Problem, run: Run, symmetry: Symmetry) -> Tally:
        return Tally(_count_of(problem.system.fixed_by(symmetry), problem, run))

    def uses(self, problem: Problem, run: Run) -> tuple[Tally, list[int]]:
        from pavage.backends.methods.exact_cover.counting import count_uses

        total, uses = count_uses(_cover(problem, run), run)
        return Tally(total), uses.tolist()

    def solutions(self, problem: Problem, run: Run) -> Batches:
        from pavage.backends.methods.exact_cover.counting import tables

        cover = _cover(problem, run)
        for table in tables(cover, run):
            yield list(map(cover.solution, table))

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        """The memo can count far more solutions than could ever be listed."""
        run.foresee(self.count(problem, run).total * _SECONDS_TO_LIST, "listing every solution")
        yield from super().samples(problem, run, random, number)
