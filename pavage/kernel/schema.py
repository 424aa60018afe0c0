"""Whether a JSON value has a declared type. An object may have no key that is not declared.

`true` and `1.0` are not whole numbers. All the values at one place of a type, such as every
coordinate of every tile, are tested together, so that a million of them cost little.
"""

from __future__ import annotations

from functools import cache
from itertools import chain
from os import PathLike
from types import UnionType
from typing import (
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from .errors import Unreadable


def conform(value: Any, declared: Any, name: str) -> None:
    """Raises Unreadable unless the value, which goes by this name, has the declared type."""
    _conform_all([value], declared, name)


def _conform_all(values: list[Any], declared: Any, name: str) -> None:
    if declared is Any:
        return
    options = get_args(declared) if get_origin(declared) in (Union, UnionType) else (declared,)
    types = set(map(type, values))
    for found in types:
        alike = values if len(types) == 1 else [value for value in values if type(value) is found]
        if found is list:
            _conform_lists(alike, options, name)
        elif found is dict:
            _conform_objects(alike, options, name)
        else:
            _conform_scalars(alike, options, name)


def _wrong_type(name: str) -> Unreadable:
    return Unreadable(f"{name}: this field has the wrong type")


def _conform_scalars(values: list[Any], options: tuple[Any, ...], name: str) -> None:
    # The name of a proof's file has become a path: see `saved.with_proof_file`.
    found = str if isinstance(values[0], PathLike) else type(values[0])
    if found in options or (found is int and float in options):
        return
    literals = (get_args(option) for option in options if get_origin(option) is Literal)
    allowed = [value for value in chain.from_iterable(literals) if type(value) is found]
    if not allowed:
        raise _wrong_type(name)
    if not set(values) <= set(allowed):
        raise Unreadable(f"{name}: use one of: {', '.join(map(str, allowed))}")


def _conform_lists(values: list[Any], options: tuple[Any, ...], name: str) -> None:
    for option in options:
        if get_origin(option) is list:
            _conform_all(list(chain.from_iterable(values)), get_args(option)[0], name)
            return
    raise _wrong_type(name)


@cache
def keys_of(declared: Any) -> tuple[dict[str, Any], set[str]]:
    """The type under each key of a TypedDict, and the keys that it must have."""
    marked = get_type_hints(declared, include_extras=True)
    needed = {key for key, kind in marked.items() if get_origin(kind) is not NotRequired}
    return get_type_hints(declared), needed if declared.__total__ else set()


def _conform_objects(values: list[Any], options: tuple[Any, ...], name: str) -> None:
    for option in options:
        if get_origin(option) is dict:  # its keys are data, such as the names of pieces
            inner = list(chain.from_iterable(map(dict.values, values)))
            _conform_all(inner, get_args(option)[1], name)
            return
    declared = [keys_of(option) for option in options if is_typeddict(option)]
    if not declared:
        raise _wrong_type(name)
    key_sets = set(map(frozenset, values))
    for keys in key_sets:
        fitting = [types for types, needed in declared if needed <= keys <= types.keys()]
        if not fitting:
            found = ", ".join(sorted(map(str, keys))) or "none"
            raise Unreadable(f"{name}: Pavage saves nothing here with the keys: {found}")
        alike = values if len(key_sets) == 1 else [each for each in values if each.keys() == keys]
        for key in keys:
            _conform_all([each[key] for each in alike], fitting[0][key], f"{name}.{key}")
