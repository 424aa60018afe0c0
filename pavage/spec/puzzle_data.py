"""Addresses and Dominosa puzzles in JSON or YAML that was written for other programs."""

from __future__ import annotations

from typing import Any

from pavage.errors import BadInput
from pavage.spec.addresses import address_in
from pavage.spec.numbers import GAME_ID
from pavage.spec.puzzle_files import addressed_puzzle, check_read_whole, check_sizes
from pavage.spec.source import Source
from pavage.spec.spec import Spec
from pavage.spec.values import integer, listed, word

_GRID_KEYS = ("grid", "board")
_SIZE_KEYS = ("rows", "columns", "cols", "width", "height", "size", "n")
_NOTE_KEYS = ("id", "author", "date", "source", "seed", "difficulty", "level", "solution")


def _is_row(value: Any) -> bool:
    if isinstance(value, list):
        return not any(isinstance(part, list | dict) for part in value)
    return isinstance(value, str) and not GAME_ID.fullmatch(value)


def _is_grid(value: Any) -> bool:
    if isinstance(value, str):
        return bool(GAME_ID.fullmatch(value.strip())) or ("\n" in value and "1" in value)
    return isinstance(value, list) and all(map(_is_row, value)) and "1" in str(value)


def _address(value: Any) -> str | None:
    found = address_in(value.strip()) if isinstance(value, str) else None
    return found and found[0]


def entries(data: Any) -> list[Any]:
    """The problems in a document: itself, or the members of a list of puzzles."""
    if isinstance(data, list) and data and all(map(_address, data)):
        return data
    many = isinstance(data, list) and all(
        _is_grid(part) or (isinstance(part, dict) and any(map(_is_grid, part.values())))
        for part in data
    )
    return data if many and data and not _is_grid(data) else [data]


def stored_puzzle(data: Any, source: Source) -> Spec | None:
    """From an address, bare rows, or rows under `grid` or `board` with any notes beside them."""
    if address := _address(data):
        return addressed_puzzle(address, "", source)
    if _is_grid(data):
        data = {"grid": data}
    if not isinstance(data, dict) or not (
        grids := [key for key in data if word(key) in _GRID_KEYS and _is_grid(data[key])]
    ):
        return None
    keys = {"numbers": data[grids[0]]}
    with source.locating():
        for key, value in data.items():
            if key != grids[0] and word(key) not in (*_SIZE_KEYS, *_NOTE_KEYS):
                name = "name" if word(key) == "title" else key
                if name in keys:
                    raise BadInput(f"another key also gives the `{name}`; keep one", (key,))
                keys[name] = value
        try:
            spec = Spec(keys, source)
        except BadInput as error:
            if error.path[:1] == ("numbers",):  # so that the line is looked up under its own key
                error.path, error.where = (grids[0], *error.path[1:]), ""
            raise
        if isinstance(spec, Spec) and not {"shape", "set"} & set(map(word, keys)):
            check_read_whole(spec)
            for key in data:
                if word(key) in _SIZE_KEYS:
                    sizes = [part for size in listed(data[key]) for part in str(size).split("x")]
                    check_sizes(spec, list(map(integer, sizes)), f"`{key}`")
    return spec
