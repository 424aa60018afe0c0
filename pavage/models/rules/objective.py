"""`objective`: a sum of the user's own, to be made as large or as small as it can be."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, under
from pavage.models.clues import (
    MOST_DRAWN,
    MOST_STATED,
    count_words,
    named_regions,
    sum_words,
    too_long,
)
from pavage.models.counts import COUNT_PARTS, areas_of, counts_of, read_count
from pavage.models.overlays import Notes, Overlay, Remark
from pavage.models.rows import Sum
from pavage.models.rule import Rule, set_objective
from pavage.models.sums import numbers_shown
from pavage.models.terms import sums_of
from pavage.spec.goals import SENSES, Objective
from pavage.spec.schema import INTEGER, NULL, TEXT, any_of, keys_of, list_of
from pavage.spec.shapes import Size
from pavage.spec.targets import read_target, size_of_target
from pavage.spec.terms import TERM_PARTS, TERMS, TermReader
from pavage.spec.values import mapping, shown, word

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.model import Model
    from pavage.spec import Spec

_ROW = any_of(TEXT, INTEGER, list_of(any_of(INTEGER, TEXT, NULL)))
_DISTANCE = keys_of({"distance": any_of(TEXT, list_of(_ROW))}, "distance")


def _is_distance(summed: Any) -> bool:
    return isinstance(summed, Mapping) and "distance" in map(word, summed)


class ObjectiveRule(Rule[Objective]):
    key = "objective"
    meaning = "A linear objective of your own."
    schema = keys_of(dict.fromkeys(SENSES, any_of(TERMS, keys_of(COUNT_PARTS), _DISTANCE)))
    rank = 1000  # it may speak of anything that another rule has read
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        """Rows of numbers give the board its size, as any other picture does."""
        for sense, summed in mapping({} if typed is None else typed, SENSES).items():
            if _is_distance(summed):
                spec.refuse_off_squares("`distance`")
                with under(sense):
                    target = mapping(summed, ("distance",))["distance"]
                with under(sense, "distance"):
                    return size_of_target(target)
        return None

    def read(self, typed: Any, spec: Spec) -> Objective | None:
        senses = mapping(typed or {}, SENSES)
        if len(senses) > 1:
            cause = "there can be one objective; keep `maximize` or `minimize`"
            raise BadInput(cause, (list(senses)[1],))
        for sense, summed in senses.items():
            with under(sense):
                set_objective(spec, self._objective(sense, summed, spec))
        return spec.objective if senses else None

    def _objective(self, sense: str, summed: Any, spec: Spec) -> Objective:
        maximize = sense == "maximize"
        if isinstance(summed, str):
            raise BadInput(
                f"{shown(summed)} does not say what to count; write {{{sense}: {{tiles: all}}}} "
                f"or {{{sense}: {{cells: covered}}}}, for example"
            )
        if _is_distance(summed):
            with under("distance"):
                target = read_target(mapping(summed, ("distance",))["distance"], spec)
            return Objective(maximize, "distance", key=self.key, target=target)
        if isinstance(summed, Mapping) and not TERM_PARTS.keys() & set(map(word, summed)):
            counted = read_count(mapping(summed, (*COUNT_PARTS, "distance")), spec)
            return Objective(maximize, "count", key=self.key, counted=counted)
        return Objective(maximize, "terms", terms=TermReader(spec).read(summed), key=self.key)

    def features(self, spec: Spec) -> Iterable[str]:
        if self.value.target is not None:
            return (self.key, f"{self.key}.distance")
        if not self.value.terms.only_names:
            return (self.key, f"{self.key}.covered")
        counted = self.value.counted
        return (self.key, f"{self.key}.{counted.unit}") if counted else (self.key,)

    def written(self, spec: Spec) -> Any:
        return self.value.written()

    def words(self, spec: Spec) -> list[str]:
        return []  # the summary ends with the objective, whichever key sets it

    def words_say_all(self, spec: Spec) -> bool:
        return self.value.counted is not None and self.value.counted.within is None

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        goal = self.value
        verb = goal.sense.capitalize()
        if goal.target is not None:
            is_solved = solution and len(solution.tiles) > len(board.spec.given)
            return [] if is_solved else _targets(board, goal.target.ravel(), verb)
        if self.words_say_all(board.spec):
            return []
        if goal.counted:
            words = f"{verb} the number of {count_words(goal.counted)}."
            return [Remark(words, regions=named_regions(goal.counted))]
        if len(goal.terms) > MOST_STATED:
            return [too_long(f"the sum to {goal.sense}")]
        return [Remark(f"{verb} the sum of {sum_words(goal.terms)}.")]

    def objective(self, model: Model) -> None:
        if counted := self.value.counted:
            model.set_objective(counts_of(model, counted, areas_of(counted, model.spec)).total())
        elif self.value.target is not None:
            model.set_objective(_distance(model, self.value.target.ravel()))
        else:
            model.set_objective(sums_of(model, [self.value.terms], self.key).total())


def _targets(board: Board, target: Ints, verb: str) -> list[Overlay]:
    cells = np.flatnonzero(board.free & (target >= 0))
    if len(cells) > MOST_DRAWN:
        return [too_long("the number wanted on each cell")]
    aim = f"{verb} the sum of the squared differences between the numbers and their targets."
    texts = tuple(map(str, target[cells].tolist()))
    return [Notes(cells, texts, "the target for that cell"), Remark(aim, is_clue=False)]


def _distance(model: Model, target: Ints) -> Sum:
    def squared_difference(cell: Ints, number: Ints) -> Ints:
        return np.where(target[cell] < 0, 0, (number - target[cell]) ** 2)

    return numbers_shown(model, squared_difference).total()
