"""A problem in each of the forms that a method may want."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.backends.run import Run, TooLarge
from pavage.geometry import Board, Solution
from pavage.processes import clock
from pavage.spec import Spec

if TYPE_CHECKING:
    from pavage.backends.base import Answer
    from pavage.encoders.cnf import Cnf
    from pavage.encoders.ilp import Ilp
    from pavage.geometry.symmetry import Symmetry
    from pavage.models.model import Model
    from pavage.models.system import System

_BYTES_PER_IMAGE = 64  # of one placement under one symmetry, with the copies that are made of it


class Problem:
    """What a backend is asked to solve: the `spec`, and the forms that a solver can read.

    `board.placements` has every tile that may be laid. `cnf` has the problem as clauses, and `ilp`
    as an integer program. Each is built when first asked for.

    `asked` is the user's board, where this is a simpler one with the same placements and solutions.
    """

    def __init__(self, spec: Spec, run: Run | None = None, asked: Board | None = None) -> None:
        self.spec = spec
        self.run = run or Run()
        self.board = Board(spec)
        self.asked = asked or self.board
        self.lazy = False  # whether the Model may leave out rows that will come as cuts
        self.encoding_seconds = 0.0
        self.size: dict[str, int] = {}  # of what the solver was given
        self.kept: dict[str, Any] = {}  # by backends, between calls on this problem

    @contextmanager
    def encoding(self) -> Iterator[None]:
        """Counts a block as encoding, not solving."""
        before, start = self.encoding_seconds, clock()
        yield
        self.encoding_seconds = before + clock() - start

    @cached_property
    def model(self) -> Model:
        from pavage.models.build import build_model

        shuffle = (self.run.seed or 0) if self.run.shuffle else None
        with self.encoding():
            return build_model(self.board, self.run.encoding == "plain", shuffle, lazy=self.lazy)

    def set_lazy(self, lazy: bool) -> bool:
        """Returns whether that is a change, which discards the Model and all that was added."""
        has_cuts = any(rule.has_cuts for rule in self.spec.rules.values())
        lazy = lazy and has_cuts and self.run.encoding != "plain"
        if lazy == self.lazy:
            return False
        self.lazy = lazy
        vars(self).pop("model", None)
        self.kept.pop("cnf", None)
        return True

    @property
    def cnf(self) -> Cnf:
        """The Model as it now stands. Later clauses come in later tables."""
        from pavage.encoders.cnf import Cnf

        with self.encoding():
            cnf: Cnf = (
                self.kept["cnf"] if "cnf" in self.kept else Cnf(self.model, self.run.encoding)
            )
            cnf.update()
        self.kept["cnf"] = cnf
        self.size = self.size or {"variables": cnf.variables, "constraints": len(cnf)}
        return cnf

    @property
    def ilp(self) -> Ilp:
        """The Model as it now stands."""
        from pavage.encoders.ilp import to_ilp

        with self.encoding():
            ilp = to_ilp(self.model)
        self.size = self.size or {"variables": ilp.size, "constraints": ilp.rows.height}
        return ilp

    @cached_property
    def system(self) -> System:
        """The rules as exact cover with side rows."""
        from pavage.models.system import system_of

        return system_of(self.board)

    def _listed(self, turns_only: bool = False, whole: bool = False) -> list[Symmetry]:
        from pavage.geometry.symmetry import symmetries

        group = []
        for symmetry in symmetries(self.asked, turns_only, whole):
            group.append(symmetry)
            if _BYTES_PER_IMAGE * len(group) * len(self.board.placements) > self.run.memory:
                raise TooLarge("the board has too many symmetries for the memory")
        return group

    @cached_property
    def group(self) -> list[Symmetry]:
        """Symmetries that a method may use, the identity first. On a graph there is no other."""
        return self._listed()

    @cached_property
    def class_group(self) -> list[Symmetry]:
        """Those under which the user takes two solutions to be the same, the identity first."""
        if self.run.turns_only or self.spec.graph:
            return self._listed(self.run.turns_only, whole=True)
        return self.group

    def solution_of(self, answer: Answer) -> Solution | None:
        if answer.literals is not None:
            return self.model.decode(self.cnf.values(answer.literals))
        if answer.values is not None:
            return self.model.decode(np.asarray(answer.values) > 0.5)
        return answer.solution
