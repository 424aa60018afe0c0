"""Users' own constraints and objectives, from Python."""

from __future__ import annotations

import builtins
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from pavage.api.expressions import (
    BooleanTerm,
    Comparison,
    Expression,
    Linear,
    NumberTerm,
    Term,
    TileTerm,
)
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.spec import Spec
from pavage.spec.constraints import Constraint
from pavage.spec.terms import MAX_CONSTANT, Boolean, Glossary, Number, Terms, read_number
from pavage.spec.tiles import Tile, read_tile
from pavage.spec.values import Bounds, bounds, integer, shown

Summand = Linear | Tile | Number
SumLike = (
    Summand
    | int
    | Mapping[Any, int]
    | Iterable[Summand | tuple[Summand, int] | tuple[int, Summand]]
)


class Rules:
    """What `pavage.model` returns. A term counts 1 when what it says is true of the solution.

    A sum of terms is an expression, a list, a list of (term, weight) pairs, or a mapping from term
    to weight.
    """

    def __init__(self, spec: Spec) -> None:
        self._board = Board(spec)
        self._glossary = Glossary.of(spec)
        self._constraints = [
            entry if isinstance(entry, Constraint) else entry.written()
            for entry in spec.constraints
        ]
        self._objective = spec.get("objective")
        self._booleans = dict.fromkeys(spec.booleans)
        self._tiles: dict[str, TileTerm] = {}  # by how they were typed

    @property
    def spec(self) -> Spec:
        """The problem with the added rules, as results save it."""
        return self._board.spec.replace(
            constraints=self._constraints, objective=self._objective, booleans=list(self._booleans)
        )

    @cached_property
    def placements(self) -> list[TileTerm]:
        """Every tile that a solution may use. Each has `cells`, `piece` and `wraps`."""
        return [TileTerm(self._glossary, tile) for tile in self._board.placements.named()]

    def tile(self, cells: Any) -> TileTerm:
        """The term for a tile: its cells, a name such as `bc5`, or a tile as results write it."""
        if (term := self._tiles.get(typed := repr(cells))) is None:
            tile = read_tile(cells, self._board.spec.frame)
            if len(ways := self._board.ways(tile)) == 1:
                tile = self._board.all_placements[ways].named()[0]
            term = self._tiles[typed] = TileTerm(self._glossary, tile)
        return term

    def number(self, cell: Any, n: int) -> NumberTerm:
        """The term for a cell showing a number."""
        return NumberTerm(self._glossary, read_number(cell, n, self._board.spec))

    def covered(self, cell: Any, piece: str | None = None) -> Term:
        """The term for a cell lying under a tile, or under the piece with this name."""
        return Term(self._glossary, self._glossary.covering(cell, piece))

    def bool(self, name: str | None = None) -> BooleanTerm:
        """A free variable: a new one, or the one with this name. Results have it in `booleans`."""
        if name is None:
            number = len(self._booleans) + 1
            while (name := f"b{number}") in self._booleans:
                number += 1
        self._booleans[name := str(name)] = None
        return BooleanTerm(self._glossary, self._glossary.code(Boolean(name)), name)

    def add(
        self, terms: SumLike | Comparison, min: int | None = None, max: int | None = None
    ) -> None:
        """Adds a comparison, or bounds on a sum."""
        if not isinstance(terms, Comparison | builtins.bool | np.bool_):
            total, limits = self._sum(terms), bounds({"min": min, "max": max}, least=None)
        elif (min, max) != (None, None):
            raise BadInput("a comparison has its own bounds; leave out `min` and `max`")
        elif not isinstance(terms, Comparison):  # Python has compared an empty sum by itself
            total, limits = self._sum(int(terms)), Bounds(1, None)
        elif terms.bounds is None:
            raise BadInput("`!=` is not linear; for two terms write x + y == 1, or else use m.bool")
        else:
            total, limits = self._sum(terms.left - terms.right), terms.bounds
        ends = (None if end is None else end - total.constant for end in limits)
        self._constraints.append(Constraint(total.terms(), Bounds(*ends)))

    def maximize(self, terms: SumLike) -> None:
        """Asks for the greatest value of this sum. It replaces an earlier `objective`."""
        self._objective = {"maximize": self._objective_of(terms)}

    def minimize(self, terms: SumLike) -> None:
        """Asks for the least value of this sum. It replaces an earlier `objective`."""
        self._objective = {"minimize": self._objective_of(terms)}

    def _objective_of(self, terms: SumLike) -> Terms:
        total = self._sum(terms)
        return replace(total.terms(), constant=integer(total.constant, -MAX_CONSTANT, MAX_CONSTANT))

    def _sum(self, terms: Any) -> Expression:
        total = Expression.of_nothing(self._glossary)
        if isinstance(terms, Expression | Real):
            return total + terms
        if isinstance(terms, Mapping):
            terms = terms.items()
        elif isinstance(terms, Summand) or not isinstance(terms, Iterable):
            terms = [terms]
        for entry in terms:
            is_pair = isinstance(entry, tuple | list) and len(entry) == 2
            term, weight = entry if is_pair else (entry, 1)
            if isinstance(weight, Summand):
                term, weight = weight, term
            if not isinstance(term, Summand):
                raise BadInput(
                    f"{shown(entry)} is not a term; use m.tile(...), m.number(...), "
                    "m.covered(...), m.bool() or m.placements"
                )
            total += self._own(term) * integer(weight) if is_pair else self._own(term)
        return total

    def _own(self, term: Summand) -> Linear:
        """In a list, a tile or a number may come from anywhere."""
        if isinstance(term, Term) and term.glossary is self._glossary:
            return term
        if isinstance(term, Tile):
            return TileTerm(self._glossary, read_tile(term, self._board.spec.frame))
        return self.number(term.cell, term.number) if isinstance(term, Number) else term
