"""Whether a JSON value has a declared type. An object may have no key that is not declared.

`true` and `1.0` are not whole numbers. All the values at one place of a type, such as every
coordinate of every tile, are tested together, so that a million of them cost little.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from os import PathLike
from types import UnionType
from typing import (
    Any,
    Literal,
    NamedTuple,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from .errors import Unreadable


class _Object(NamedTuple):
    keys: dict[str, _Allowed]
    needed: set[str]


@dataclass
class _Allowed:
    """A declared type, sorted by the kinds of value that it allows."""

    anything: bool = False
    scalars: set[type] = field(default_factory=set)
    literals: list[Any] = field(default_factory=list)
    items: _Allowed | None = None  # of a list
    values: _Allowed | None = None  # of an object whose keys are data, such as names of pieces
    objects: list[_Object] = field(default_factory=list)


def _object(declared: Any) -> _Object:
    marked = get_type_hints(declared, include_extras=True)
    needed = {key for key, kind in marked.items() if get_origin(kind) is not NotRequired}
    keys = {key: _allowed(kind) for key, kind in get_type_hints(declared).items()}
    return _Object(keys, needed if declared.__total__ else set())


@cache
def _allowed(declared: Any) -> _Allowed:
    allowed = _Allowed(anything=declared is Any)
    for option in get_args(declared) if get_origin(declared) in (Union, UnionType) else [declared]:
        origin, arguments = get_origin(option), get_args(option)
        if origin is Literal:
            allowed.literals += arguments
        elif origin is list:
            allowed.items = _allowed(arguments[0])
        elif origin is dict:
            allowed.values = _allowed(arguments[1])
        elif is_typeddict(option):
            allowed.objects.append(_object(option))
        else:
            allowed.scalars |= {float, int} if option is float else {option}
    return allowed


def conform(value: Any, declared: Any, name: str) -> None:
    """Raises Unreadable unless the value, which goes by this name, has the declared type."""
    _conform_all([value], _allowed(declared), name)


def _conform_all(values: list[Any], allowed: _Allowed, name: str) -> None:
    types = set() if allowed.anything else set(map(type, values))
    for found in types - allowed.scalars:
        alike: list[Any] = values if len(types) == 1 else [v for v in values if type(v) is found]
        if found is list and allowed.items:
            _conform_all(list(chain.from_iterable(alike)), allowed.items, name)
        elif found is dict and allowed.values:
            _conform_all(list(chain.from_iterable(map(dict.values, alike))), allowed.values, name)
        elif found is dict and allowed.objects:
            _conform_objects(alike, allowed.objects, name)
        elif literals := [literal for literal in allowed.literals if type(literal) is found]:
            if not set(alike) <= set(literals):
                raise Unreadable(f"{name}: use one of: {', '.join(map(str, literals))}")
        # The name of a proof's file has become a path: see `saved.with_proof_file`.
        elif not (issubclass(found, PathLike) and str in allowed.scalars):
            raise Unreadable(f"{name}: this field has the wrong type")


def _conform_objects(values: list[Any], objects: list[_Object], name: str) -> None:
    key_sets = set(map(frozenset, values))
    for keys in key_sets:
        fitting = [declared for declared, needed in objects if needed <= keys <= declared.keys()]
        if not fitting:
            found = ", ".join(sorted(map(str, keys))) or "none"
            raise Unreadable(f"{name}: Pavage saves nothing here with the keys: {found}")
        alike = values if len(key_sets) == 1 else [each for each in values if each.keys() == keys]
        for key in keys:
            _conform_all([each[key] for each in alike], fitting[0][key], f"{name}.{key}")
