"""What a command found, as it is saved and as Python sees it."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, require, under
from pavage.geometry import Board, Solution
from pavage.results.tiles_json import read_tiles, write_tiles
from pavage.spec import Spec
from pavage.spec.numbers import UNKNOWN
from pavage.spec.source import Source

FORMAT = 1
MAX_RESULT_BYTES = 2_000_000_000

Status = Literal["solved", "optimal", "feasible", "impossible", "unknown", "error", "unsupported"]

# Saved as they are, when not None, with the JSON type that each must have.
_PLAIN_FIELDS: dict[str, Any] = {
    "backend": str,
    "seconds": int | float,
    "reason": str,
    "objective": int,
    "bound": int,
    "unique": bool,
    "count": str,
    "difficulty": str,
    "frequencies": dict,
    "steps": list,
    "certificate": dict,
}


@dataclass(repr=False, eq=False)
class Result:
    """Fields that do not apply are None."""

    spec: Spec
    status: Status
    backend: str | None = None
    seconds: float | None = None
    reason: str | None = None  # why it is impossible, optimal, unknown or an error
    solution: Solution | None = None  # `tiles` and `numbers`, as arrays
    other: Solution | None = None  # a second solution of a puzzle; saved as `other_tiles`
    frequencies: dict[str, int] | None = None
    unique: bool | None = None
    objective: int | None = None
    bound: int | None = None
    count: str | None = None  # in decimal, since it may be too long for `str(int)`
    difficulty: str | None = None
    steps: list[Any] | None = None
    certificate: dict[str, Any] | None = None
    extra: dict[str, Any] = field(default_factory=dict)  # further fields, also attributes
    format = FORMAT

    def __getattr__(self, name: str) -> Any:
        if name in self.__dict__.get("extra", ()):
            return self.extra[name]
        raise AttributeError(f"this result has no `{name}`")

    @cached_property
    def tiles(self) -> list[dict[str, Any]] | None:
        return json.loads(write_tiles(self.solution.tiles)) if self.solution else None

    @property
    def numbers(self) -> list[list[int | None]] | None:
        if self.solution is None or self.solution.numbers is None:
            return None
        return [[n if n >= 0 else None for n in row] for row in self.solution.numbers.tolist()]

    @property
    def board(self) -> Board:
        return self.solution.tiles.board if self.solution else Board(self.spec)

    def to_json(self) -> str:
        """One line."""
        fields = {"format": FORMAT, "spec": dict(self.spec), "status": self.status}
        fields |= {name: getattr(self, name) for name in _PLAIN_FIELDS}
        fields |= {"numbers": self.numbers, **self.extra}
        text = json.dumps({name: value for name, value in fields.items() if value is not None})[:-1]
        for name, solution in (("tiles", self.solution), ("other_tiles", self.other)):
            if solution:
                text += f', "{name}": {write_tiles(solution.tiles)}'
        return text + "}"

    def to_dict(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    @staticmethod
    def from_dict(saved: Any, where: str = "") -> Result:
        """Raises BadInput for what is no result, and CheckFailed for tiles that fit no board."""
        rest = saved_fields(saved, where)
        with Source(where).locating(), under("spec"):
            spec = Spec(rest.pop("spec"))
            if not isinstance(spec, Spec):
                raise BadInput("a result holds one problem, not a sweep")
        result = Result(
            spec, rest.pop("status"), **{name: rest.pop(name, None) for name in _PLAIN_FIELDS}
        )
        board, numbers = Board(spec), rest.pop("numbers", None)
        for attribute, name in (("solution", "tiles"), ("other", "other_tiles")):
            if name in rest:
                setattr(result, attribute, read_solution(board, rest.pop(name), numbers))
        result.extra = rest
        return result

    def __repr__(self) -> str:
        names = ("status", "backend", "objective", "bound", "unique", "difficulty", "reason")
        known = [
            f"{name}={getattr(self, name)!r}" for name in names if getattr(self, name) is not None
        ]
        known += [f"count={self.count!r}"] if self.count else []
        known += [f"{len(self.solution.tiles)} tiles"] if self.solution else []
        return f"<Result {', '.join(known)}>"

    def _repr_svg_(self) -> str:
        from pavage.render.pictures import svg_of

        return svg_of(self)


def saved_fields(saved: Any, where: str) -> dict[str, Any]:
    """A saved result's fields that are not null, once their types are known to be right."""
    if not isinstance(saved, Mapping) or not {"spec", "status"} <= set(saved):
        raise BadInput("not a result: it needs `spec` and `status`; save one with -o", where=where)
    fields = {name: value for name, value in saved.items() if value is not None}
    if (version := fields.pop("format", FORMAT)) != FORMAT:
        raise BadInput(f"result format {version!r} is unknown here; upgrade Pavage", where=where)
    if saved["status"] not in get_args(Status):
        raise BadInput(f"use one of: {', '.join(get_args(Status))}", ("status",), where)
    for name, kind in (_PLAIN_FIELDS | {"spec": Mapping}).items():
        if (name in fields or name == "spec") and not isinstance(fields.get(name), kind):
            raise BadInput("this field has the wrong type", (name,), where)
    return fields


def _read_numbers(rows: Any, spec: Spec) -> Ints | None:
    if rows is None:
        return spec.numbers
    try:
        numbers = np.array([[UNKNOWN if n is None else n for n in row] for row in rows])
    except (TypeError, ValueError):
        numbers = np.zeros(0)
    require(
        numbers.shape == spec.size and numbers.dtype.kind == "i", "`numbers` do not fit the board"
    )
    return numbers


def read_solution(board: Board, tiles: Any, numbers: Any) -> Solution:
    return Solution(read_tiles(board, tiles), _read_numbers(numbers, board.spec))


def parse_json(text: str, source: Source) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = (
            f"not a JSON result ({getattr(error, 'msg', 'too large or deep')}); save one with -o"
        )
        raise BadInput(cause, where=source.at(getattr(error, "lineno", 1) - 1)) from None
