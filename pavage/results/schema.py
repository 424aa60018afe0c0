"""The JSON Schema of a saved result, made from the declaration of `Result`."""

from __future__ import annotations

from typing import Any, Literal, get_args, get_type_hints

import msgspec

from pavage.kernel.certificates import KINDS, declaration
from pavage.kernel.plane.refutation import Coronas
from pavage.results.reading import declared_types
from pavage.results.result import FORMAT, MEANINGS, Result, Status


def _described_fields() -> dict[str, tuple[Any, str]]:
    """The type and the meaning of everything that `Result.to_json` writes."""
    described: dict[str, tuple[Any, str]] = {
        "format": (Literal[FORMAT], "The version of the result format."),
        "spec": (dict[str, Any], "The whole problem, in the keys of a spec."),
        "status": (Status, "What is known about the problem."),
    }
    of_solutions = (
        "tiles",
        "other_tiles",
        "numbers",
        "booleans",
        "other_booleans",
        "other_numbers",
    )
    for name in ("title", *of_solutions):
        attribute = vars(Result)[name]
        getter = attribute.fget if isinstance(attribute, property) else attribute.func
        described[name] = get_args(get_type_hints(getter)["return"])[0], attribute.__doc__
    return described | {name: (kind, MEANINGS[name]) for name, kind in declared_types().items()}


def result_schema() -> dict[str, Any]:
    described = _described_fields()
    types = [kind for kind, _ in described.values()] + [*map(declaration, KINDS), Coronas]
    schemas, definitions = msgspec.json.schema_components(types)
    of_field = dict(zip(described, schemas, strict=False))
    of_field["certificate"] = {"oneOf": list(schemas[len(described) :])}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Pavage result",
        "type": "object",
        "required": ["spec", "status"],
        "properties": {
            name: {"description": meaning, **of_field[name]}
            for name, (_, meaning) in described.items()
        },
        "$defs": definitions,
    }
