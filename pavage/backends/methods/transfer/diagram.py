"""The transfer matrix with every step's moves kept: a diagram whose paths are the solutions.

Numbering the paths lists them, and a random number picks one uniformly.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Run
from pavage.backends.methods.transfer.scan import EXACT, StepMoves, scan
from pavage.geometry import Solution
from pavage.models.system import System


class Diagram:
    def __init__(self, system: System, run: Run) -> None:
        self.system = system
        self.layers: list[StepMoves] = []
        self.tally = scan(system, run, self.layers)

    def uses(self) -> list[int]:
        """How many paths take each placement: those that reach it, times those that go on."""
        total, layers = self.tally.total, self.layers
        kind = np.int64 if total < EXACT else object
        uses, onward = np.zeros(self.system.options + 1, kind), np.ones(1, kind)
        for index in reversed(range(len(layers) if total else 0)):
            layer = layers[index]
            beyond = np.repeat(onward, np.diff(layer.starts))
            live = np.flatnonzero(beyond)
            arriving = (layer.paths[live + 1] - layer.paths[live]).astype(kind)
            np.add.at(uses, layer.option[live], arriving * beyond[live])
            onward = np.zeros(len(layers[index - 1].starts) - 1 if index else 1, kind)
            np.add.at(onward, layer.source[live], beyond[live])
        return list(uses[self.system.option_of].tolist())

    def numbered(self, ranks: list[int]) -> list[Solution]:
        """The solutions with these numbers."""
        numbers = self.system.board.spec.numbers
        return [Solution(self.system.tiles_of(row), numbers) for row in self.options(ranks)]

    def options(self, ranks: list[int]) -> Ints:
        """A row of options for each number, padded with -1, traced back from the last step."""
        layers = self.layers
        rank, state = np.array(ranks, object), np.zeros(len(ranks), np.int32)
        chosen = np.empty((len(layers), len(ranks)), np.int32)
        for options, layer in zip(chosen, reversed(layers), strict=True):
            rank = rank.astype(layer.paths.dtype) + layer.paths[layer.starts[state]]
            move = np.searchsorted(layer.paths, rank, side="right") - 1
            rank, state, options[:] = (
                rank - layer.paths[move],
                layer.source[move],
                layer.option[move],
            )
        return chosen.T
