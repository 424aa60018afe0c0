"""Linear expressions, which Python's operators make from a model's terms."""

from __future__ import annotations

from array import array
from dataclasses import fields
from numbers import Real
from typing import Any, NoReturn

import numpy as np

from pavage.errors import BadInput
from pavage.spec.terms import MAX_WEIGHT, Glossary, Number, Terms, no_numbers
from pavage.spec.tiles import Tile
from pavage.spec.values import Bounds, shown

_NO_TRUTH = (
    "has no truth value until the model is solved, so it cannot go in `if`, `and`, `or`, `not`, "
    "`min` or `max`"
)


def _whole(value: Any) -> int:
    """A number in an expression."""
    if not isinstance(value, Real | np.bool_):
        raise BadInput(f"{shown(value)} is neither a number nor a term")
    if value % 1:
        raise BadInput(f"{value} is not a whole number; multiply the whole rule by a denominator")
    return int(value)  # type: ignore[arg-type]


class Linear:
    """What terms and expressions have in common: their operators."""

    __slots__ = ()
    __array_ufunc__ = None  # so that a NumPy number leaves `*` to these methods
    __hash__ = object.__hash__

    def expanded(self) -> Expression:
        raise NotImplementedError

    def __add__(self, other: Any) -> Expression:
        return self.expanded().__add__(other)

    def __radd__(self, other: Any) -> Expression:
        return self.__add__(other)

    def __mul__(self, factor: Any) -> Linear:
        raise NotImplementedError

    def __rmul__(self, factor: Any) -> Linear:
        return self.__mul__(factor)

    def __neg__(self) -> Linear:
        return self * -1

    def __pos__(self) -> Linear:
        return self

    def __sub__(self, other: Any) -> Expression:
        return self + (-other if isinstance(other, Linear) else -_whole(other))

    def __rsub__(self, other: Any) -> Expression:
        return (-self).__add__(other)

    def __truediv__(self, other: Any) -> NoReturn:
        raise BadInput("terms cannot be divided; multiply the other side instead")

    __floordiv__ = __truediv__

    def __le__(self, other: Any) -> Comparison:
        return Comparison(self, other, Bounds(None, 0))

    def __lt__(self, other: Any) -> Comparison:
        return Comparison(self, other, Bounds(None, -1))

    def __ge__(self, other: Any) -> Comparison:
        return Comparison(self, other, Bounds(0, None))

    def __gt__(self, other: Any) -> Comparison:
        return Comparison(self, other, Bounds(1, None))

    def __eq__(self, other: Any) -> Any:
        return Comparison(self, other, Bounds(0, 0))

    def __ne__(self, other: Any) -> Any:
        return Comparison(self, other, None)

    def __bool__(self) -> bool:
        raise BadInput(f"a term or a sum {_NO_TRUTH}")


def _factor(value: Any, heaviest: int) -> int:
    if isinstance(value, Linear):
        raise BadInput("a product of terms is not linear; for `both`, write x + y == 2")
    factor = value if type(value) is int else _whole(value)
    if abs(factor * heaviest) > MAX_WEIGHT:
        raise BadInput(
            f"the weight {shown(factor * heaviest)} is too large; the limit is {MAX_WEIGHT:,}"
        )
    return factor


class Term(Linear):
    """A statement about a solution, which counts its weight if it is true."""

    __slots__ = ("code", "glossary", "weight")

    def __init__(self, glossary: Glossary, code: int, weight: int = 1) -> None:
        self.glossary, self.code, self.weight = glossary, code, weight

    def expanded(self) -> Expression:
        return Expression(self.glossary, array("q", [self.code]), array("q", [self.weight]), 1, 0)

    def __mul__(self, factor: Any) -> Term:
        return Term(self.glossary, self.code, self.weight * _factor(factor, self.weight))

    __rmul__ = __mul__

    def __repr__(self) -> str:
        return repr(self.expanded())


class Expression(Linear):
    """A constant and the first `length` terms of two arrays.

    A sum appends to the arrays of its longer side, unless another sum already has. That changes no
    existing expression, and makes Python's `sum` take linear time.
    """

    __slots__ = ("codes", "constant", "glossary", "length", "weights")

    def __init__(
        self, glossary: Glossary, codes: array[int], weights: array[int], length: int, constant: int
    ) -> None:
        self.glossary, self.codes, self.weights = glossary, codes, weights
        self.length, self.constant = length, constant

    @staticmethod
    def of_nothing(glossary: Glossary) -> Expression:
        return Expression(glossary, no_numbers(), no_numbers(), 0, 0)

    def expanded(self) -> Expression:
        return self

    def terms(self) -> Terms:
        """Without the constant."""
        return Terms(self.glossary, self.codes[: self.length], self.weights[: self.length])

    def __add__(self, other: Any) -> Expression:
        glossary, codes, weights, length = self.glossary, self.codes, self.weights, self.length
        if not isinstance(other, Linear):
            return Expression(glossary, codes, weights, length, self.constant + _whole(other))
        if other.glossary is not glossary:  # type: ignore[attr-defined]
            raise BadInput("this term belongs to another model; each model has its own")
        if isinstance(other, Expression) and other.length > length:
            return other + self
        if len(codes) > length:
            codes, weights = codes[:length], weights[:length]
        if isinstance(other, Term):
            codes.append(other.code)
            weights.append(other.weight)
            return Expression(glossary, codes, weights, length + 1, self.constant)
        other = other.expanded()
        codes += other.codes[: other.length]
        weights += other.weights[: other.length]
        return Expression(glossary, codes, weights, len(codes), self.constant + other.constant)

    def __mul__(self, factor: Any) -> Expression:
        own = self.terms()
        factor = _factor(factor, max(own.weights, key=abs, default=0))
        weights = array("q", [factor * weight for weight in own.weights])
        return Expression(self.glossary, own.codes, weights, self.length, factor * self.constant)

    def __repr__(self) -> str:
        return f"<sum of {self.length:,} term{'s' * (self.length != 1)}>"


class Comparison:
    """`left - right` lies within the bounds. None stands for `!=`."""

    __slots__ = ("bounds", "left", "right", "truth")

    def __init__(self, left: Linear, right: Any, bounds: Bounds | None) -> None:
        self.left, self.right, self.bounds = left, right, bounds
        self.truth: bool | None = None

    def __bool__(self) -> bool:
        if self.truth is None:
            raise BadInput(
                f"a comparison of terms {_NO_TRUTH}; pass it to m.add, and write a <= x <= b as "
                "m.add(x, min=a, max=b)"
            )
        return self.truth

    def __repr__(self) -> str:
        return "<comparison of terms>" if self.truth is None else repr(self.truth)


class BooleanTerm(Term):
    """What `m.bool` returns. A result has its value under `booleans[name]`."""

    __slots__ = ("name",)

    def __init__(self, glossary: Glossary, code: int, name: str) -> None:
        super().__init__(glossary, code)
        self.name = name

    def __repr__(self) -> str:
        return f"<Boolean {self.name}>"


class _Value(Term):
    """A term that is a value too: two that say the same are equal in lists, sets and mappings."""

    def __init__(self, glossary: Glossary, plain: Tile | Number) -> None:
        Term.__init__(self, glossary, glossary.code(plain))
        self.plain = plain
        vars(self).update({part.name: getattr(plain, part.name) for part in fields(plain)})

    def _compared(self, other: Any, equal: bool) -> Any:
        if not isinstance(other, Linear | Real):
            return (self.plain == other) == equal
        comparison = Comparison(self, other, Bounds(0, 0) if equal else None)
        if isinstance(other, _Value):
            comparison.truth = (self.plain == other.plain) == equal
        return comparison

    def __eq__(self, other: Any) -> Any:
        return self._compared(other, True)

    def __ne__(self, other: Any) -> Any:
        return self._compared(other, False)

    def __hash__(self) -> int:
        return hash(self.plain)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return repr(self.plain)


class TileTerm(_Value, Tile):
    """A tile, which counts 1 when it is laid."""


class NumberTerm(_Value, Number):
    """A number on a cell, which counts 1 when the cell shows it."""
