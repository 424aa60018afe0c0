"""Options and output that the commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import click

from pavage.api.files import PICTURES, draw, save_result, writable, writable_result
from pavage.errors import BadInput, Interrupted
from pavage.render.words import result_text, spec_text, verdict
from pavage.results import Result

F = TypeVar("F", bound=Callable[..., Any])

NO_ANSWER, INTERRUPTED = 3, 130


def options(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def _pairs(
    _context: click.Context, _option: click.Parameter, typed: tuple[str, ...]
) -> dict[str, str]:
    if wrong := [text for text in typed if "=" not in text]:
        raise BadInput(f"--option takes KEY=VALUE, not {wrong[0]!r}")
    return {key.strip(): value.strip() for key, value in (text.split("=", 1) for text in typed)}


seed_option = click.option("--seed", metavar="N", help="Seed for anything random.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Cardinality encoding for CNF; see `pavage backends`."
)
pass_through_option = click.option(
    "--option",
    "options",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_pairs,
    help="For the solver.",
)
limit_options = options(
    click.option(
        "--time-limit", metavar="SECONDS", help="Default: 60 with an objective, else none."
    ),
    click.option("--memory-limit", metavar="SIZE", help="Such as 500M or 4G."),
)
solver_options = options(
    click.option("--backend", default="auto", metavar="NAME", help="See `pavage backends`."),
    encoding_option,
    pass_through_option,
    click.option("--threads", metavar="N", help="For the backends that can use several."),
    limit_options,
    seed_option,
)
output_options = options(
    json_option,
    click.option("-o", "--output", metavar="FILE", help="Save the result as JSON."),
    click.option("--picture", metavar="FILE", help="Save a picture: .svg, .png or .pdf."),
)


def note(message: str) -> None:
    click.echo(message, err=True)


def show_progress(result: Result) -> None:
    if result.spec.objective:
        note(f"{result.seconds:7.1f} s  {verdict(result)}")


@dataclass
class Output:
    """Where a result goes. Bad paths are refused before the work starts."""

    as_json: bool = False
    output: str | None = None
    picture: str | None = None

    def __post_init__(self) -> None:
        if self.output == "-":
            self.as_json, self.output = True, None
        if self.output:
            typed = click.get_current_context().params
            writable_result(self.output, filter(None, map(typed.get, ("spec", "file", "proof"))))
        if self.picture:
            writable(self.picture, PICTURES)

    def deliver(
        self, work: Callable[[], Result], text: Callable[[Result], str] | None = None
    ) -> int:
        """Does the work, prints and saves its result, and returns the exit status."""
        try:
            result = work()
            status = NO_ANSWER if result.status == "unknown" else 0
        except Interrupted as interrupted:
            if not isinstance(interrupted.result, Result):
                raise
            result, status = interrupted.result, INTERRUPTED
        saved = result.to_json() if self.as_json or self.output else ""
        try:  # a file that cannot be written must not lose the answer, nor a closed pipe the file
            if self.output and (proof := save_result(result, self.output, saved)):
                note(f"Wrote the CNF to {proof[0]} and its proof to {proof[1]}")
            if self.picture:
                draw(result, self.picture)
        finally:
            if self.as_json:
                print(saved)
            else:
                print(spec_text(result.board))
                print(text(result) if text else result_text(result, large=not sys.stdout.isatty()))
        return status
