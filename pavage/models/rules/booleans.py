"""`booleans`: variables of the user's own, for `terms`. They are no part of what is counted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pavage.errors import BadInput
from pavage.models.clues import MOST_STATED, too_long
from pavage.models.overlays import Overlay, Remark
from pavage.models.rule import Rule
from pavage.spec.schema import TEXT, list_of
from pavage.spec.values import is_list, listed, shown

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.model import Model
    from pavage.spec import Spec


class Booleans(Rule[tuple[str, ...]]):
    key = "booleans"
    meaning = "The names of free true-or-false variables, for the terms of your own rules."
    schema = list_of(TEXT)
    rank = 78
    even_handed = True  # a rule that speaks of them keeps no motion
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> tuple[str, ...]:
        entries = listed(typed)
        for index, entry in enumerate(entries):
            if entry is None or is_list(entry) or isinstance(entry, Mapping):
                raise BadInput(f"expected a name, found {shown(entry)}", (index,))
        names = tuple(map(str, entries))
        for name, times in Counter(names).most_common(1):
            if times > 1:
                raise BadInput(f"{shown(name)} is listed twice; keep one")
        if names and spec.goals.keys() & {"unique", "solutions"}:
            raise BadInput("free Booleans do not go with the goals `unique` and `solutions`")
        return names

    def written(self, spec: Spec) -> Any:
        return list(self.value)

    def words(self, spec: Spec) -> list[str]:
        return [f"{len(self.value):,} Boolean{'s' * (len(self.value) > 1)}"]

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        if len(self.value) > MOST_STATED:
            return [too_long("the Booleans")]
        names = ", ".join(f"“{name}”" for name in self.value)
        return [Remark(f"Choose true or false for {names}.", is_clue=False)]

    def rows(self, model: Model) -> None:
        model.free_booleans()
