"""What a rule is. Each file in `rules/` has one, and is named after its key.

A rule needs `key`, `meaning`, `schema` and `read`, and then `rows` or `allowed`. Every other
method has a default that is safe, so nothing else in Pavage has to know of it, but for the kernel,
which states each rule once more.
"""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, ClassVar, TypeVar

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput
from pavage.spec.keys import Key
from pavage.spec.numbers import UNKNOWN

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.geometry.symmetry import Symmetry
    from pavage.models.model import Model
    from pavage.models.overlays import Overlay
    from pavage.models.rows import Rows
    from pavage.spec import Spec
    from pavage.spec.goals import Objective

T = TypeVar("T")


class Rule(Key[T]):
    has_cuts: ClassVar[bool] = False  # whether solvers should be given a lazy Model for its sake
    even_handed: ClassVar[bool] = False  # whether every motion of the board keeps it

    def features(self, spec: Spec) -> Iterable[str]:
        """The names that a method must list to take this rule without reading its rows."""
        return (self.key,)

    def words(self, spec: Spec) -> list[str]:
        """Phrases for the one-line summary of a problem."""
        return [self.key.replace("_", " ")]

    def words_say_all(self, spec: Spec) -> bool:
        """Whether `words` differ for any other value. If not, the summary ends with a code."""
        return spec.get(self.key, True) is True

    def check_on(self, board: Board) -> None:
        """Raises BadInput for what is wrong with the rule, but takes the geometry to see."""

    def allowed(self, board: Board) -> Bools | None:
        """Which of `board.all_placements` may be used, if not all. Others get no variable."""
        return None

    def must_cover(self, board: Board) -> Bools | None:
        """The cells that it does not let stay empty, if any."""
        return None

    def rows(self, model: Model) -> None:
        """Adds rows, and any helper variables, that hold just when the rule does."""

    def cuts(self, model: Model, solution: Solution) -> list[Rows]:
        """For a rule that leaves rows out of a lazy Model: some that this solution breaks."""
        return []

    def objective(self, model: Model) -> None:
        """Sets the Model's objective. Called for the rule that gave one to `set_objective`."""

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        """All of it that a solver needs and `words` leave out; by default, as a spec has it."""
        if self.words_say_all(board.spec):
            return []
        from pavage.models.overlays import Remark  # few specs are drawn

        return [Remark(f"{self.key}: {json.dumps(board.spec[self.key], ensure_ascii=False)}")]

    def kept_by(self, symmetry: Symmetry) -> bool:
        """Whether a motion of the board turns whatever obeys the rule into something that does.

        By default it must take the placements, and the rule's rows and objective, to themselves.
        That cannot be seen of rows with helper variables, so then no motion is trusted.
        """
        board = symmetry.board
        if self.even_handed or not symmetry.keeps_placements:
            return self.even_handed
        model = board.remembered((self.key, "alone"), lambda: self._alone(board))
        if model.helped:
            return False
        own = board.remembered((self.key, "rows"), lambda: _said(model, np.arange(model.size)))
        return own == _said(model, _moved_variables(model, symmetry))

    def _alone(self, board: Board) -> Model:
        """A Model with no rows but this rule's."""
        from pavage.models.model import Model

        model, spec = Model(board, plain=True, direct=True), board.spec
        model.allow_empty_cells()
        if spec.set and spec.numbers is not None and spec.chooses_numbers:
            chosen = np.flatnonzero(spec.numbers.ravel() == UNKNOWN)
            model.number = np.full((board.cells, spec.set.values), -1, np.int32)
            variables = model.new("number", len(chosen) * spec.set.values)
            model.number[chosen] = variables.reshape(len(chosen), -1)
        with model.adding(self.key):
            self.rows(model)
            if spec.objective and spec.objective.key == self.key:
                self.objective(model)
        return model


def _moved_variables(model: Model, symmetry: Symmetry) -> Ints:
    """Where a symmetry takes each variable of a Model without helpers."""
    moved = np.arange(model.size)
    moved[: len(symmetry.placements)] = symmetry.placements
    for by_cell in (model.empty, model.number):
        if by_cell is not None:
            moved[by_cell[by_cell >= 0]] = by_cell[symmetry.cells][by_cell >= 0]
    return moved


def _said(model: Model, renamed: Ints) -> set[Hashable]:
    """The rows and the objective on renamed variables, in a form that ignores every order."""

    def terms(variables: Ints, weights: Ints) -> tuple[bytes, bytes]:
        order = np.argsort(renamed[variables])
        return renamed[variables[order]].tobytes(), weights[order].tobytes()

    said: set[Hashable] = set()
    for rows in (*model.blocks, *model.soft):
        weights, starts = rows.all_weights(), rows.starts.tolist()
        for row, ends in enumerate(zip(rows.low.tolist(), rows.high.tolist(), strict=True)):
            own = slice(starts[row], starts[row + 1])
            said.add((ends, terms(rows.variables[own], weights[own])))
    if model.objective:
        said.add(("objective", terms(model.objective.variables, model.objective.weights)))
    return said


def set_objective(spec: Spec, objective: Objective) -> None:
    """For a rule's reader: gives the spec its one objective."""
    if spec.objective:
        raise BadInput(f"there can be one objective, and `{spec.objective.key}` sets another")
    spec.objective = objective
