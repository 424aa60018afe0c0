"""`set`: the tiles are numbered dominoes, each used as often as the set has it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.errors import BadInput
from pavage.models.rule import Rule
from pavage.spec.numbers import HOLE, UNKNOWN, UNLIMITED, DominoSet, read_set
from pavage.spec.pieces import plain_domino
from pavage.spec.schema import BOUNDS, INTEGER, any_of, keys_of, list_of, matching, one_of

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.model import Model
    from pavage.models.overlays import Overlay
    from pavage.spec import Spec


_USES = any_of(BOUNDS, one_of("any"))
_LISTED_IN_WORDS = 6  # a longer list of dominoes is only counted


def check_takes_numbers(spec: Spec) -> None:
    if len(spec.size) == 3 or spec.pieces != (plain_domino(2),):
        raise BadInput("numbers go with dominoes on a flat board; leave out `pieces` and boxes")


class Set(Rule[DominoSet]):
    key = "set"
    meaning = "A numbered set: a full one, a list of dominoes, or bounds on the uses of each."
    schema = any_of(
        matching(r"^double-\d+$"),
        keys_of({"double": INTEGER, "from": INTEGER, "copies": INTEGER, "each": _USES}, "double"),
        list_of(matching(r"^\d+-\d+$")),
    )
    rank = 50
    even_handed = True

    def sketch(self, typed: Any, spec: Spec) -> None:
        spec.set = None if typed is None else read_set(typed)

    def read(self, typed: Any, spec: Spec) -> DominoSet | None:
        if spec.set is None:  # neither named, nor implied by `numbers`
            return None
        check_takes_numbers(spec)
        if spec.numbers is None:
            spec.numbers = np.where(spec.free, np.int32(UNKNOWN), np.int32(HOLE))
        low, high = (int(uses.sum()) for uses in spec.set.stock())
        spec.pieces = (
            plain_domino(2)._replace(low=low, high=None if low < high >= UNLIMITED else high),
        )
        return spec.set

    def written(self, spec: Spec) -> Any:
        return self.value.written()

    def features(self, spec: Spec) -> Iterable[str]:
        return (self.key, "set.partial") if self.value.is_partial else (self.key,)

    def words(self, spec: Spec) -> list[str]:
        if 0 < len(self.value.listed) <= _LISTED_IN_WORDS:
            return [f"{self.value} set ({' '.join(self.value.written())})"]
        return [f"{self.value} set"]

    def words_say_all(self, spec: Spec) -> bool:
        return len(self.value.listed) <= _LISTED_IN_WORDS

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        return []  # pictures list it with the pieces

    def rows(self, model: Model) -> None:
        from pavage.models.numbers import add_set

        add_set(model)
