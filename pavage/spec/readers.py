"""Ways to read keys, or a spec, as the kind of problem that a question takes.

`Plane.of` is another.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pavage.errors import BadInput, under
from pavage.spec.families import Family
from pavage.spec.outlines import forget_if_many
from pavage.spec.plane import Plane
from pavage.spec.source import Source
from pavage.spec.spec import Spec
from pavage.spec.values import integer, maybe_integer

Reader = Callable[[Mapping[str, Any], Source], Spec]


def as_written(problem: Mapping[str, Any], source: Source) -> Spec:
    forget_if_many()
    return problem if isinstance(problem, Spec) else Spec(problem, source)


@dataclass(frozen=True)
class WithCoronas:
    """Reads pieces without a board as the problem of so many coronas."""

    coronas: int

    def __call__(self, problem: Mapping[str, Any], source: Source) -> Spec:
        source = problem.source if isinstance(problem, Spec) else source
        if maybe_integer(problem.get("coronas") or self.coronas) != self.coronas:
            with source.locating():
                raise BadInput("--coronas gives another number; keep one of them", ("coronas",))
        return Spec({**problem, "coronas": self.coronas}, source)


def reader_for(coronas: Any) -> Reader:
    """For the option --coronas, which may not be given."""
    if coronas is None:
        return as_written
    with under("coronas"):
        return WithCoronas(integer(coronas, 1))


def on_a_board(problem: Mapping[str, Any], source: Source) -> Spec:
    """For a batch."""
    spec = as_written(problem, source)
    if isinstance(spec, Plane | Family):
        with spec.source.locating():
            if isinstance(spec, Plane):
                raise BadInput(
                    "there is no board; add a `shape` or `coronas`, or --task plane or classify"
                )
            if spec.anywhere:
                cause = "holes `anywhere` are for --task classify; add that, or list the holes"
                raise BadInput(cause, ("holes",))
            cause = f"{spec.shape} has a free side; give a size, or add --task classify"
            raise BadInput(cause, ("shape",))
    return spec


def takes_bare_pieces(read: Reader) -> bool:
    """Whether pieces without a board are a whole problem for this reader."""
    return read not in (as_written, on_a_board)


def with_a_free_side(problem: Mapping[str, Any], source: Source) -> Family:
    spec = as_written(problem, source)
    if isinstance(spec, Plane) and spec.is_square:
        spec.refuse()
    if not isinstance(spec, Family):
        if not spec.is_square:
            with spec.source.locating(), under("graph" if spec.graph else "grid"):
                raise BadInput("`classify` and `sequence` are only for square grids")
        with spec.source.locating(), under("shape"):
            raise BadInput("no side is free; write a letter for one, as in 8xn or 4x2n")
    return spec
