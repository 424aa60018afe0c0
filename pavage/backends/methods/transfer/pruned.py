"""The transfer matrix on just the placements that some solution uses, as a SAT solver finds them.

A large Dominosa puzzle has a vast number of dead ends, but its solutions differ only in small
patches, so this leaves few states.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pavage.backends.base import NEVER, Cost, Problem, Run, Task, TooLarge
from pavage.backends.methods.transfer.backend import Transfer
from pavage.backends.rounds import rounds
from pavage.backends.solvers.pysat import PySat
from pavage.models.build import build_model
from pavage.models.rows import Sum
from pavage.models.system import System


class Pruned(Transfer):
    name = "pruned-transfer"
    summary = "the transfer matrix on the placements that some solution uses, for large puzzles"

    def refusal(self, problem: Problem) -> str | None:
        objective = "does not cover objectives" if problem.spec.objective else None
        return super().refusal(problem) or objective

    def cost(self, problem: Problem, task: Task) -> Cost:
        """A list need not wait until every usable placement is known."""
        return NEVER if task == "enumerate" else Cost(promise=1.0)

    def system(self, problem: Problem, run: Run) -> System:
        plain = Problem(problem.spec, replace(run, encoding="auto"))
        plain.model = build_model(problem.board, plain=True)
        placements = problem.board.placements
        unused = np.ones(len(placements), bool)
        for answer, solution in rounds(PySat(), plain, replace(run, allowance=None, rivals=None)):
            if answer.status == "unknown":
                raise TooLarge("the search for usable placements did not end")
            if solution:
                unused[placements.index_of(solution.tiles)] = False
                plain.model.add(Sum.of(np.flatnonzero(unused)).between("another-tile", low=1))
        return super().system(problem, run).without(np.flatnonzero(unused))
