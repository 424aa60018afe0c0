"""`numbers`: what some or all of the cells show. The `set` has the rows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput
from pavage.models.rule import Rule
from pavage.models.rules.set import check_takes_numbers
from pavage.spec.numbers import HOLE, check_numbers, infer_set, read_numbers, write_numbers
from pavage.spec.schema import INTEGER, NULL, TEXT, any_of, list_of
from pavage.spec.shapes import Size, write_size

if TYPE_CHECKING:
    from pavage.geometry import Board, Solution
    from pavage.models.overlays import Overlay
    from pavage.spec import Spec


class Numbers(Rule[Ints]):
    key = "numbers"
    meaning = "The numbers on the board: ? is to be chosen, and . or # is a hole."
    schema = any_of(TEXT, list_of(any_of(TEXT, INTEGER, list_of(any_of(INTEGER, TEXT, NULL)))))
    rank = 45
    even_handed = True  # no motion that moves a number is offered
    needs = ("set",)

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        spec.numbers = None if typed is None else read_numbers(typed)
        return None if spec.numbers is None else spec.numbers.shape

    def read(self, typed: Any, spec: Spec) -> Ints | None:
        if (drawn := spec.numbers) is None:
            return None
        check_takes_numbers(spec)
        if drawn.shape != spec.size:
            raise BadInput(
                f"these are {write_size(drawn.shape)} but the board is {write_size(spec.size)}"
            )
        spec.free = spec.free & (drawn != HOLE)
        numbers = np.where(spec.free, drawn, HOLE).astype(np.int32)
        spec.set = spec.set.spanning(numbers) if spec.set else infer_set(numbers)
        check_numbers(numbers, spec.set, spec.cover == "all")
        return numbers

    def written(self, spec: Spec) -> Any:
        return (self.value >= 0).any() and write_numbers(self.value)

    def features(self, spec: Spec) -> Iterable[str]:
        return ()  # they come only with a `set`

    def words(self, spec: Spec) -> list[str]:
        return []

    def overlays(self, board: Board, solution: Solution | None) -> list[Overlay]:
        return []  # every picture has them
