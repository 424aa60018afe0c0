"""A problem less one of its solutions, and the rivals that lie nearest to that solution."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from pavage.backends.base import CERTAIN, Answer, Backend, Problem, Run
from pavage.backends.search import identity_of
from pavage.errors import CheckFailed
from pavage.geometry import Solution
from pavage.models.build import build_model
from pavage.models.cuts import other_than
from pavage.results.checking import check

if TYPE_CHECKING:
    from pavage.models.model import Model

_TWINS_TRIED = 7  # of each kind: a square has seven images, and each costs a check of the board


class Rivalry(Problem):
    """A problem without one of its solutions, or one class. Its Model has all the others."""

    def __init__(self, solved: Problem, first: Solution) -> None:
        super().__init__(solved.spec, solved.run)
        self.board, self.asked, self.first = solved.board, solved.asked, first
        group = solved.class_group[1:] if self.run.up_to_symmetry else []
        alike = [first, *(symmetry.of(first) for symmetry in group)]
        self.ruled_out = {identity_of(solution): solution for solution in alike}
        # Only goals and objectives cut solutions off a Model. Any other keeps its solver's lessons.
        if "model" in vars(solved) and not (self.spec.objective or self.spec.goals.keys()):
            self.model, self.lazy, self.kept = solved.model, solved.lazy, dict(solved.kept)
            self._rule_out(self.model)

    def _rule_out(self, model: Model) -> Model:
        for solution in self.ruled_out.values():
            model.add(other_than(model, solution))
        return model

    @cached_property
    def model(self) -> Model:
        plain = self.run.encoding == "plain"
        return self._rule_out(build_model(self.board, plain, lazy=self.lazy, every_solution=True))

    def is_rival(self, solution: Solution) -> bool:
        return identity_of(solution) not in self.ruled_out


def _turned_pairs(first: Solution) -> Iterator[Solution]:
    from pavage.geometry.squares import turning_squares

    board = first.tiles.board
    if len(board.size) == 2 and board.spec.dominoes_only and len(board.forms) == 2:
        laid = np.isin(board.placements.keys, first.tiles.keys)
        squares = turning_squares(board.placements)[1]
        for square in squares[laid[squares].sum(axis=1) == 2]:
            turned = laid.copy()
            turned[square] ^= True
            yield first._replace(tiles=board.placements[turned])


def _images(first: Solution) -> Iterator[Solution]:
    from pavage.backends.methods.bricks.sums import are_thick_bricks, mirror_images
    from pavage.geometry.symmetry import symmetries

    if are_thick_bricks(first.tiles.board):  # whose placements may be far too many to list
        return mirror_images(first)
    return (symmetry.of(first) for symmetry in islice(symmetries(first.tiles.board), 1, None))


class Twins(Backend):
    name = "twins"
    summary = "the first solution with two dominoes turned, or in a mirror"
    usual_cost = CERTAIN

    def refusal(self, problem: Problem) -> str | None:
        return None

    def solve(self, problem: Problem, run: Run) -> Answer:
        assert isinstance(problem, Rivalry)
        first = problem.first
        value = check(problem.board, first).objective if problem.spec.objective else None
        for kind in (_turned_pairs, _images):
            for twin in islice(kind(first), _TWINS_TRIED):
                with suppress(CheckFailed):
                    if problem.is_rival(twin) and check(problem.board, twin).objective == value:
                        return Answer("solved", twin)
        return Answer("unknown")
