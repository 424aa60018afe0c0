"""Users' own constraints and objectives, from Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.spec import Spec
from pavage.spec.cells import Tile, read_tile
from pavage.spec.constraints import Number, read_number, write_terms
from pavage.spec.values import bounds, integer, shown

Term = Tile | Number
TermsLike = Term | Mapping[Term, int] | Iterable[Term | tuple[Term, int] | tuple[int, Term]]


def _written(terms: TermsLike) -> list[dict[str, Any]]:
    entries = (
        [terms]
        if isinstance(terms, Term)
        else terms.items()
        if isinstance(terms, Mapping)
        else terms
    )
    pairs = []
    for entry in entries:
        term, weight = entry if isinstance(entry, tuple | list) and len(entry) == 2 else (entry, 1)
        if isinstance(weight, Term):
            term, weight = weight, term
        if not isinstance(term, Term):
            raise BadInput(
                f"{shown(entry)} is not a term; use m.tile(...), m.number(...) or m.placements"
            )
        pairs.append((term, integer(weight)))
    return write_terms(tuple(pairs))


class Rules:
    """What `pavage.model` returns. A term counts 1 when its tile is laid or its number is shown.

    Terms are given as a list, as (term, weight) pairs, or as a mapping from term to weight.
    """

    def __init__(self, spec: Spec) -> None:
        self._board = Board(spec)
        self._constraints = list(spec.get("constraints", ()))
        self._objective = spec.get("objective")

    @property
    def spec(self) -> Spec:
        """The problem with the added rules, as results save it."""
        return self._board.spec.replace(constraints=self._constraints, objective=self._objective)

    @cached_property
    def placements(self) -> list[Tile]:
        """Every tile that a solution may use. Each has `cells`, `piece` and `wraps`."""
        return self._board.placements.named()

    def tile(self, cells: Any) -> Tile:
        """The term for a tile: its cells, a name such as `bc5`, or a tile as results write it."""
        tile = read_tile(cells, self._board.size)
        ways = self._board.ways(tile)
        return self._board.all_placements[ways].named()[0] if len(ways) == 1 else tile

    def number(self, cell: Any, n: int) -> Number:
        """The term for a cell showing a number."""
        return read_number(cell, n, self._board.size, self._board.spec.set)

    def add(self, terms: TermsLike, min: int | None = None, max: int | None = None) -> None:
        limits = bounds({"min": min, "max": max}, least=None)
        self._constraints.append({"terms": _written(terms), **limits.written()})

    def maximize(self, terms: TermsLike) -> None:
        self._objective = {"maximize": _written(terms)}

    def minimize(self, terms: TermsLike) -> None:
        self._objective = {"minimize": _written(terms)}
