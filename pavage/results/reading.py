"""Saved results back into objects. Each field must have the type that `Result` declares."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from typing import Any, get_args, get_type_hints

import numpy as np

from pavage.arrays import Ints
from pavage.errors import BadInput, require, under
from pavage.geometry import Board, Solution
from pavage.kernel.solution import read_booleans
from pavage.results.parts import SavedTile
from pavage.results.proof_files import with_own_file
from pavage.results.result import FORMAT, MEANINGS, Result, Status
from pavage.results.tiles_json import read_tiles
from pavage.spec import Spec
from pavage.spec.numbers import UNKNOWN
from pavage.spec.plane import Plane
from pavage.spec.source import Source


def parse_json(text: str, source: Source) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        why = getattr(error, "msg", "too large or deep")
        cause = f"not a JSON result ({why}); save one with -o"
        if why == "Extra data" and text.lstrip().startswith("{"):
            cause = "there is more than one JSON result here; copy one line to a file of its own"
        raise BadInput(cause, where=source.at(getattr(error, "lineno", 1) - 1)) from None


@cache
def declared_types() -> dict[str, Any]:
    """The type of each field that is saved as it is, without the `| None`."""
    hints = get_type_hints(Result)
    return {name: get_args(hints[name])[0] for name in MEANINGS}


def _check_type(name: str, value: Any, kind: Any, where: str) -> None:
    import msgspec  # only commands that read a result pay for the import

    try:
        msgspec.convert(value, kind)
    except (msgspec.ValidationError, RecursionError) as error:
        raise BadInput(f"this field has the wrong type: {error}", (name,), where) from None


def saved_fields(saved: Any, where: str) -> dict[str, Any]:
    """A saved result's fields that are not null, once their types are known to be right."""
    if not isinstance(saved, Mapping) or not {"spec", "status"} <= set(saved):
        raise BadInput("not a result: it needs `spec` and `status`; save one with -o", where=where)
    fields = {name: value for name, value in saved.items() if value is not None}
    if (version := fields.pop("format", FORMAT)) != FORMAT:
        raise BadInput(f"result format {version!r} is unknown here; upgrade Pavage", where=where)
    if saved["status"] not in get_args(Status):
        raise BadInput(f"use one of: {', '.join(get_args(Status))}", ("status",), where)
    if not isinstance(saved["spec"], Mapping):
        raise BadInput("this field has the wrong type", ("spec",), where)
    types = declared_types() | {"title": str}
    for name, value in fields.items():
        _check_type(name, value, types.get(name, Any), where)
    return fields


def with_fields(spec: Spec, fields: dict[str, Any]) -> Result:
    """A result without a solution, from saved fields whose types have been checked."""
    declared = {name: value for name, value in fields.items() if name in MEANINGS}
    of_solutions = ("tiles", "numbers", "booleans")
    handled = {
        "spec",
        "status",
        "title",
        *of_solutions,
        *(f"other_{name}" for name in of_solutions),
        *declared,
    }
    rest = {name: value for name, value in fields.items() if name not in handled}
    return Result(spec, fields["status"], **declared, unrecognised=rest)


def read_result(saved: Any, where: str = "") -> Result:
    fields = saved_fields(saved, where)
    with Source(where).locating(), under("spec"):
        spec = Spec(fields["spec"], Source(is_result=True), title=fields.get("title"))
        if not isinstance(spec, Spec):
            raise BadInput("a result holds one problem, not a sweep")
    result = with_fields(spec, fields)
    result.certificate = result.certificate and with_own_file(result.certificate)
    if isinstance(spec, Plane):
        if "tiles" in fields:
            _check_type("tiles", fields["tiles"], list[SavedTile], where)
            result.repeated = fields["tiles"]
        return result
    if not fields.keys() & {"tiles", "other_tiles"}:
        return result  # its spec may have a free side, and so no board
    board = Board(spec)
    if "tiles" in fields:
        result.solution = read_solution(
            board, fields["tiles"], fields.get("numbers"), fields.get("booleans")
        )
    if "other_tiles" in fields:
        numbers = fields.get("other_numbers", fields.get("numbers"))
        result.other = read_solution(
            board, fields["other_tiles"], numbers, fields.get("other_booleans")
        )
    return result


def read_solution(board: Board, tiles: Any, numbers: Any, booleans: Any = None) -> Solution:
    values = read_booleans(board.spec.booleans, booleans)
    return Solution(read_tiles(board, tiles), _read_numbers(numbers, board.spec), values)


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
