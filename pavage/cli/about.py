"""The commands about the installation: `backends`, `examples`, `schema` and `compile`."""

from __future__ import annotations

import json
import textwrap
from typing import Any

import click

from pavage.cli.common import json_option
from pavage.encoders.at_most import ENCODINGS
from pavage.scheduling.registry import BUILT_IN, METHODS, ROWS, Row, rows_that
from pavage.spec.files import examples, find_text

_HEADINGS = {
    "backends": "To solve and prove (--backend):",
    "methods": "To count, enumerate and sample (--method):",
    "certifiers": "Finders of certificates, which `auto` and `prove` use:",
}


def _listed(label: str, names: Any) -> str:
    return textwrap.fill(
        ", ".join(names), 96, initial_indent=label, subsequent_indent=" " * len(label)
    )


def _described(row: Row) -> dict[str, Any]:
    backend = row.backend()
    missing = backend.missing()
    about = {"name": row.name, "summary": backend.summary, "can": row.abilities.split()}
    more = {"missing": missing} if missing else {"variants": backend.variants()}
    return {**about, "installed": not missing, **more}


@click.command("backends")
@json_option
def backends_command(as_json: bool) -> None:
    """List the backends and methods, and whether each is installed."""
    described = {row.name: _described(row) for row in ROWS}
    auto = {"name": "auto", "summary": "races the methods that suit the problem", "installed": True}
    groups: dict[str, list[dict[str, Any]]] = {
        "backends": [auto, *(described[name] for name in BUILT_IN)],
        "methods": [described[name] for name in METHODS],
        "certifiers": [described[row.name] for row in rows_that("certify")],
    }
    if as_json:
        print(json.dumps({**groups, "encodings": ENCODINGS}))
        return
    indent = " " * (max(map(len, described)) + 2)
    for group, rows in groups.items():
        print(_HEADINGS[group])
        for row in rows:
            print(row["name"].ljust(len(indent)) + row["summary"])
            if not row["installed"]:
                print(f"{indent}not installed; {row['missing']}")
            if row.get("variants"):
                print(_listed(f"{indent}{row['name']}: ", row["variants"]))
        print()
    print(_listed("encodings".ljust(len(indent)), ENCODINGS))


@click.command("examples")
@click.argument("name", required=False)
@json_option
def examples_command(name: str | None, as_json: bool) -> None:
    """List the bundled specs, or print one."""
    if name:
        print(find_text(name).text, end="")
        return
    # Each starts with a comment that says what it is.
    about = {
        stem: find_text(path).text.partition("\n")[0].lstrip("# ")
        for stem, path in examples().items()
    }
    width = max(map(len, about)) + 2
    print(json.dumps(about) if as_json else "\n".join(f"{k:<{width}}{v}" for k, v in about.items()))


@click.command("schema")
@click.option("--result", "of_result", is_flag=True, help="That of a saved result instead.")
@json_option
def schema_command(of_result: bool, as_json: bool) -> None:
    """Print the JSON Schema of a spec."""
    from pavage.results.schema import result_schema
    from pavage.spec.schema import spec_schema

    print(
        json.dumps(result_schema() if of_result else spec_schema(), indent=None if as_json else 2)
    )


@click.command("compile")
def compile_command() -> None:
    """Compile every method's loops now, instead of on first use."""
    from pavage.api.compiling import compile

    compile()
