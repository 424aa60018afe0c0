"""Large fault-free boards: draw tilings until one has no fault. Those are then uniform too."""

from __future__ import annotations

from itertools import chain
from random import Random

from pavage.backends.base import Backend, Batches, Cost, Problem, Run, Task, TooLarge
from pavage.backends.methods.dimers.net import beyond_a_fault_free_net
from pavage.geometry import Solution

_ENDLESS = 2**62
_MAX_REJECTIONS = 2_000  # in a row


class Rejection(Backend):
    name = "rejection"
    summary = "draws tilings until one is fault-free"

    def refusal(self, problem: Problem) -> str | None:
        return beyond_a_fault_free_net(problem.spec)

    def cost(self, problem: Problem, task: Task) -> Cost:
        """It comes after the methods that can foresee their time."""
        return Cost(promise=0.4)

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        board, lines, rejected = problem.board, problem.board.lines, 0
        tilings = run.ask.samples(problem.spec.replace(fault_free=None), run, random, _ENDLESS)
        for tiles, *_ in chain.from_iterable(tilings):
            if (lines.required & ~lines.crossed(tiles.links)).any():
                if (rejected := rejected + 1) > _MAX_REJECTIONS:
                    raise TooLarge("random tilings of this board are hardly ever fault-free")
                continue
            yield [Solution(tiles.on(board))]
            rejected, number = 0, number - 1
            if not number:
                return
