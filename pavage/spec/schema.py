"""The JSON Schema of a spec, for editors, and the parts from which each key builds its own.

The reader itself also accepts other spellings.
"""

from __future__ import annotations

from typing import Any

from pavage.spec.keys import KEYS, declaration
from pavage.spec.surfaces import SEAMS

Schema = dict[str, Any]


def any_of(*options: Schema) -> Schema:
    return {"anyOf": list(options)}


def one_of(*values: object) -> Schema:
    return {"enum": list(values)}


def list_of(items: Schema, **more: Any) -> Schema:
    return {"type": "array", "items": items, **more}


def keys_of(properties: dict[str, Schema], *required: str) -> Schema:
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return closed | ({"required": list(required)} if required else {})


def matching(pattern: str) -> Schema:
    return {"type": "string", "pattern": pattern}


TEXT: Schema = {"type": "string"}
INTEGER: Schema = {"type": "integer"}
FLAG: Schema = {"type": "boolean"}
NULL: Schema = {"type": "null"}
ROWS = any_of(TEXT, list_of(TEXT), list_of(list_of(any_of(one_of(0, 1), FLAG, TEXT))))
VERTEX = any_of(INTEGER, TEXT)
POINT = list_of(INTEGER, minItems=2, maxItems=3)
PICTURE_PARTS = {
    "picture": ROWS,
    "layers": list_of(ROWS),
    "cell": TEXT,
    "hole": TEXT,
    "spaced": FLAG,
    "first": one_of("up", "down"),
}
CELLS_PARTS = {"cells": list_of(POINT)}
CELL, PICTURE, TILE, BOUNDS = (
    {"$ref": f"#/$defs/{name}"} for name in ("cell", "picture", "tile", "bounds")
)

_DEFINITIONS = {
    "cell": any_of(POINT, VERTEX),  # text may also be a name as in chess
    "picture": any_of(ROWS, keys_of(PICTURE_PARTS)),
    "tile": any_of(
        TEXT,
        list_of(CELL),
        keys_of(
            {
                "cells": list_of(CELL),
                "piece": TEXT,
                "marks": TEXT,
                "wraps": list_of(one_of(*SEAMS)),
                "offsets": list_of(POINT),
            },
            "cells",
        ),
    ),
    "bounds": any_of(INTEGER, keys_of({"min": INTEGER, "max": INTEGER})),
}
_SWEEP = {
    "description": "Keys with lists of values, whose product is a family of problems.",
    "type": "object",
}


def spec_schema() -> Schema:
    declared = sorted((declaration(key) for key in KEYS if key != "sweep"), key=lambda d: d.rank)
    properties = {key.key: {"description": key.meaning, **key.schema} for key in declared}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Pavage spec",
        **keys_of(properties | {"sweep": _SWEEP}),
        "$defs": _DEFINITIONS,
    }
