"""A board in parts, as a method. Whether it has parts is seen before any row is made."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from pavage.backends.base import (
    Answer,
    Backend,
    Batches,
    Cost,
    Problem,
    Run,
    Tally,
    Task,
    TooLarge,
)
from pavage.backends.methods.parts import NoSolution
from pavage.geometry import Board
from pavage.geometry.walled_off import walled_off

if TYPE_CHECKING:
    from random import Random

    from pavage.arrays import Bools
    from pavage.backends.methods.parts.combining import Combining
    from pavage.geometry.symmetry import Symmetry

_ONE_PART = "is for boards that fall into parts, with no rule that joins them"
_NEARLY_ALL = 0.9  # of the choices; for a part with more, other methods lose little by the rest
_MANY_PLACEMENTS = 100_000  # their rows are not worth making for the sake of a few small pockets
_SOLVING_TRIAL_SECONDS, _TRIAL_SECONDS = 0.2, 1.0
_FAVOURITE = 8.0  # as a promise: it holds a race of its own for each hard part


def _has_two_regions(board: Board) -> bool:
    """Whether tiles must be chosen in two places that no placement joins. It needs no rows."""
    choices = np.bincount(walled_off(board)[board.placements.cells[:, 0]])
    if choices.sum() > _MANY_PLACEMENTS and choices.max() > _NEARLY_ALL * choices.sum():
        return False
    return int(np.count_nonzero(choices > (board.spec.cover == "all"))) > 1


def _divided(board: Board) -> Combining | None:
    if board.spec.set or not _has_two_regions(board):
        return None
    from pavage.backends.methods.parts.combining import Combining
    from pavage.backends.methods.parts.dividing import divided

    division = divided(board)
    if division and (not division.is_possible or sum(len(k.parts) for k in division.kinds) != 1):
        return Combining(division)
    return None


def parts_of(problem: Problem) -> Combining:
    parts: Combining = problem.kept[Parts.name]
    return parts


def _is_lopsided(problem: Problem) -> bool:
    kinds = parts_of(problem).division.kinds
    options = sum(kind.options * len(kind.parts) for kind in kinds)
    return bool(kinds) and kinds[-1].options > _NEARLY_ALL * options


class OnParts(Backend):
    def refusal(self, problem: Problem) -> str | None:
        if Parts.name not in problem.kept:
            problem.kept[Parts.name] = _divided(problem.board)
        return None if problem.kept[Parts.name] else _ONE_PART


class Parts(OnParts):
    name = "by-parts"
    summary = "each part of a board by itself, where no rule joins them"

    def cost(self, problem: Problem, task: Task) -> Cost:
        if _is_lopsided(problem):
            return Cost(promise=0.5, seconds=2.0)
        trial = _SOLVING_TRIAL_SECONDS if task == "solve" else _TRIAL_SECONDS
        return Cost(trial, _FAVOURITE, cores=problem.run.cores)

    def solve(self, problem: Problem, run: Run) -> Answer:
        with suppress(NoSolution):
            return parts_of(problem).solve(run)
        return Answer("impossible")

    def count(self, problem: Problem, run: Run) -> Tally:
        with suppress(NoSolution):
            return parts_of(problem).count(run)
        return Tally(0)

    def residue(self, problem: Problem, run: Run, modulus: int) -> Tally:
        with suppress(NoSolution):
            return parts_of(problem).count(run, modulus)
        return Tally(0)

    def uses(self, problem: Problem, run: Run) -> tuple[Tally, list[int]]:
        with suppress(NoSolution):
            return parts_of(problem).uses(run)
        return Tally(0), [0] * len(problem.board.placements)

    def fixed_by(self, problem: Problem, run: Run, symmetry: Symmetry) -> Tally:
        return parts_of(problem).fixed_by(run, symmetry)

    def distribution(
        self, problem: Problem, run: Run, counted: Bools | None, total: int
    ) -> dict[int, int]:
        if counted is None:
            raise TooLarge("a line may run through several parts")
        return parts_of(problem).distribution(run, counted)

    def solutions(self, problem: Problem, run: Run) -> Batches:
        with suppress(NoSolution):
            yield from parts_of(problem).solutions(run)

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        with suppress(NoSolution):
            yield from parts_of(problem).samples(run, random, number)
