"""`stock`: the count of every piece that has none of its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pavage.errors import BadInput
from pavage.models.rule import Rule
from pavage.spec.pieces import STOCKS
from pavage.spec.schema import one_of
from pavage.spec.values import choice

if TYPE_CHECKING:
    from pavage.spec import Spec


class Stock(Rule[None]):
    """It becomes the pieces' counts, so it is never in force as a rule, and results lack it."""

    key = "stock"
    meaning = "The count of every piece that has none of its own."
    schema = one_of(*STOCKS)
    rank = 19  # just before `pieces`
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> None:
        if typed is None:
            return
        if spec.set or spec.numbers is not None:
            raise BadInput("a numbered `set` says how many dominoes there are; leave out `stock`")
        stock = choice(typed, {name: name for name in STOCKS}, "stock")
        spec.supply = spec.supply._replace(stock=stock)
