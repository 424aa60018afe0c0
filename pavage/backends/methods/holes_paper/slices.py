"""Runs a depth-first search a slice at a time, so that it can be timed, stopped and resumed."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from pavage.backends.base import Run
from pavage.jit import Loop

PAUSED, FOUND, EXHAUSTED = range(3)
DEPTH, NODES = range(2)  # places in `progress`

_PYTHON_STEPS, _COMPILED_STEPS = 200, 200_000


class Slices:
    """The loop is called as `loop(steps, progress, *arrays)`, and returns why it stopped.

    All of its state is in the arrays. It starts as plain Python, and is compiled if it runs long.
    """

    def __init__(self, loop: Loop[Callable[..., int]], *arrays: Any) -> None:
        self.loop = loop
        self.arrays = arrays
        self.progress = np.zeros(2, np.int64)
        self.exhausted = False

    @property
    def nodes(self) -> int:
        return int(self.progress[NODES])

    def load(self) -> None:
        """Has the loop compiled for these types, without searching."""
        self.loop.compiled(0, self.progress, *self.arrays)

    def solutions(self, run: Run, most_nodes: float = float("inf")) -> Iterator[None]:
        """Yields whenever the arrays hold a solution. Then `exhausted` says if that was all."""
        began = time.thread_time()
        while run.seconds_left() and self.nodes < most_nodes:
            search = self.loop.for_work(time.thread_time() - began)
            steps = _PYTHON_STEPS if search is self.loop.python else _COMPILED_STEPS
            outcome = search(steps, self.progress, *self.arrays)
            if outcome == EXHAUSTED:
                self.exhausted = True
                return
            if outcome == FOUND:
                yield
