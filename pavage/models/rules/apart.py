"""`apart`: tiles, or some kinds of them, do not touch."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import BadInput, under
from pavage.geometry.areas import Areas, contacts, touching_pairs
from pavage.models import sums
from pavage.models.rule import Rule
from pavage.models.sums import Sums
from pavage.spec.letters import BLANK
from pavage.spec.schema import any_of, keys_of, one_of
from pavage.spec.values import choice, mapping, word

if TYPE_CHECKING:
    from pavage.models.model import Model
    from pavage.spec import Spec

_BY = {name: name for name in ("edges", "corners")}
_ONLY = {
    "same-piece": "like pieces",
    "same-mark": "like marks",
    "different-mark": "unlike marks",
}


class Contact(NamedTuple):
    by: str
    only: str | None


class Apart(Rule[Contact]):
    """The rows are cliques: of the tiles that reach a link, or a point, at most one is laid."""

    key = "apart"
    meaning = "No two tiles share an edge, or even a corner; or only some kinds may not."
    schema = any_of(one_of(*_BY), keys_of({"by": one_of(*_BY), "only": one_of(*_ONLY)}, "by"))
    rank = 84
    even_handed = True
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> Contact | None:
        if typed is None or word(typed) == "false":
            return None
        contact = self._read_contact(typed, spec)
        if spec.graph and contact.by == "corners":
            raise BadInput("a graph has no corners; `edges` keeps the ends of every edge apart")
        return contact

    def _read_contact(self, typed: Any, spec: Spec) -> Contact:
        if not isinstance(typed, Mapping):
            return Contact(choice(typed, _BY, "contact"), None)
        keys = mapping(typed, ("by", "only"))
        if keys.get("by") is None:
            raise BadInput("say which contact counts: add `by: edges` or `by: corners`")
        with under("by"):
            by = choice(keys["by"], _BY, "contact")
        if keys.get("only") is None:
            return Contact(by, None)
        with under("only"):
            only = choice(keys["only"], {name: name for name in _ONLY}, "kind of contact")
            if only != "same-piece" and not spec.shown_marks:
                raise BadInput("no piece has marks; add `marks: true` to one, or a `set`")
        return Contact(by, only)

    def written(self, spec: Spec) -> Any:
        return self.value._asdict() if self.value.only else self.value.by

    def words(self, spec: Spec) -> list[str]:
        who = _ONLY[self.value.only] if self.value.only else "tiles"
        return [f"{who} apart at {self.value.by}"]

    def words_say_all(self, spec: Spec) -> bool:
        return True

    def rows(self, model: Model) -> None:
        by, only = self.value
        if model.spec.set and only in ("same-mark", "different-mark"):
            self._numbers(model)
        elif only == "different-mark":
            self._unlike_marks(model)
        elif (by, only) == ("edges", None) and not model.direct:
            # The clique of a link, less the rows of its two cells, is a much shorter row.
            pairs = Areas.of_table(touching_pairs(model.board, corners=False))
            pair, variable = _on_both(model, pairs)
            if model.empty is not None:
                empty = model.empty[pairs.cell]
                pair = np.append(pair, pairs.area[empty >= 0])
                variable = np.append(variable, empty[empty >= 0])
            model.add(Sums.of(pairs.number, pair, variable).between("apart", low=1))
        else:
            groups = Areas.of_table(contacts(model.board, by == "corners"))
            for counted in self._kinds(model):
                group, tile, _ = groups.meeting(model.placements, counted)
                model.add(Sums.of(groups.number, group, tile).between("apart", high=1))

    def _kinds(self, model: Model) -> list[Bools]:
        """For each kind of thing that may not touch its like, the cells of tiles that are such."""
        tiles, spec = model.placements, model.spec
        if self.value.only == "same-mark":
            return [tiles.marks == ord(mark) for mark in spec.shown_marks]
        if self.value.only == "same-piece":
            repeated = (at for at, piece in enumerate(spec.pieces) if piece.high not in (0, 1))
            return [(tiles.piece == piece)[:, None] & (tiles.cells >= 0) for piece in repeated]
        return [tiles.cells >= 0]

    def _unlike_marks(self, model: Model) -> None:
        tiles, pairs = model.placements, touching_pairs(model.board, self.value.by == "corners")
        here, there = Areas.of_table(pairs[:, :1]), Areas.of_table(pairs[:, 1:])
        for code in map(ord, model.spec.shown_marks):
            own = here.meeting(tiles, tiles.marks == code)
            other = there.meeting(tiles, (tiles.marks != code) & (tiles.marks != BLANK))
            either = Sums.of(len(pairs), np.append(own[0], other[0]), np.append(own[1], other[1]))
            clique = either._replace(weight=np.ones_like(either.weight))
            model.add(clique.between("apart", high=1))

    def _numbers(self, model: Model) -> None:
        """Two cells that touch show these numbers only if one domino covers both."""
        pairs = touching_pairs(model.board, self.value.by == "corners")
        both = Sums.of(len(pairs), *_on_both(model, Areas.of_table(pairs)))
        for mark in model.spec.shown_marks:
            own = barred = sums.showing(model, mark)
            if self.value.only == "different-mark":
                barred = sums.covered(model).plus(own, -1)
            touch = own.at(pairs[:, 0]).plus(barred.at(pairs[:, 1]))
            model.add(touch.plus(both, -1).between("apart", high=1))


def _on_both(model: Model, pairs: Areas) -> tuple[Ints, Ints]:
    """(pair, tile) for each tile that covers both cells of a pair."""
    pair, tile, shared = pairs.meeting(model.placements)
    return pair[shared == 2], tile[shared == 2]
