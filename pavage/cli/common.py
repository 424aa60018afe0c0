"""Options and output that the commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar

import click

from pavage.cli.streams import show_status
from pavage.errors import BadInput, Interrupted
from pavage.render.words import heading, result_text, verdict
from pavage.results import Result

if TYPE_CHECKING:
    from pavage.saving.results import Kept

F = TypeVar("F", bound=Callable[..., Any])

REFUSED, NO_ANSWER, INTERRUPTED = 2, 3, 130

_FIRST_NEWS_SECONDS, _LONGEST_SILENCE_SECONDS = 2.0, 60.0
_STYLE = "pavage.picture_style"  # in the context of a command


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


def _note_style(context: click.Context, option: click.Parameter, chosen: bool) -> None:
    if chosen:
        context.meta.setdefault(_STYLE, {})[option.name] = True


def picture_style() -> dict[str, Any]:
    """The `style_options` that the running command was given, as keywords for `draw`."""
    return dict(click.get_current_context().meta.get(_STYLE, {}))


_style_option = partial(click.option, is_flag=True, expose_value=False, callback=_note_style)
style_options = options(
    _style_option("--bare", help="A picture with no title, caption or key."),
    _style_option("--mono", help="A picture in black and white."),
)
seed_option = click.option("--seed", metavar="N", help="Seed for anything random.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
force_option = click.option(
    "--force", is_flag=True, help="Replace a file even if it holds better work or something else."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Cardinality encoding for CNF; see `pavage backends`."
)
grid_option = click.option(
    "--grid", metavar="NAME", help="Of a file of shapes whose lines name none. Default: square."
)
coronas_option = click.option(
    "--coronas", metavar="K", help="For pieces without a board: ask for a patch of K coronas."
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
symmetry_options = options(
    click.option(
        "--up-to-symmetry", is_flag=True, help="Take solutions that differ by a symmetry as one."
    ),
    click.option("--turns-only", is_flag=True, help="With that, tell mirror images apart."),
)
split_options = options(
    click.option("--out", metavar="DIR", help="Split it into cubes, kept here; resumable."),
    click.option("--scheduler", metavar="ADDRESS", help="Run the cubes on this Dask cluster."),
    click.option("--cubes", metavar="N", help="Split it into about this many, or more if need be."),
)


def with_output(command: Callable[..., int]) -> Callable[..., int]:
    """Hands a command the options that say where its result goes as one Output, named `to`."""

    @wraps(command)
    def gathered(
        as_json: bool, output: str | None, force: bool, picture: str | None = None, **others: Any
    ) -> int:
        return command(to=Output(as_json, output, picture, force), **others)

    return gathered


output_options = options(
    json_option,
    click.option("-o", "--output", metavar="FILE", help="Save the result as JSON."),
    click.option("--picture", metavar="FILE", help="Save a picture: .svg, .png, .pdf or .tex."),
    style_options,
    force_option,
    with_output,
)


def note(message: str) -> None:
    click.echo(message, err=True)


def show_progress(result: Result) -> None:
    if result.spec.objective:
        show_status(result.seconds or 0.0, verdict(result))


class SplitProgress:
    """Shows each better solution, and now and then how far the cubes have come."""

    def __init__(self) -> None:
        self.due = _FIRST_NEWS_SECONDS

    def __call__(self, result: Result) -> None:
        if result.cubes is None or not result.reason:
            show_progress(result)
        elif (seconds := result.seconds or 0) >= self.due:
            show_status(seconds, str(result.reason))
            self.due = seconds + min(_FIRST_NEWS_SECONDS + seconds / 10, _LONGEST_SILENCE_SECONDS)


def is_printed(output: str) -> bool:
    """Whether `-o` names standard output, as `-` and `/dev/stdout` do."""
    from pavage.saving.drafts import STDOUT, is_open_as

    return output == "-" or is_open_as(output, STDOUT)


def input_files() -> list[str]:
    """What the running command was given to read."""
    typed = click.get_current_context().params
    return [*filter(None, map(typed.get, ("spec", "file", "proof"))), *typed.get("using", ())]


def _is_undecided(result: Result) -> bool:
    """Whether a question of uniqueness was asked, and left open."""
    return bool(result.unique_among) and result.unique is None


@dataclass
class Output:
    """Where a result goes. Bad paths are refused before the work starts.

    The code that saves files is imported only when there is one to save, for a quick start.
    """

    as_json: bool
    output: str | None
    picture: str | None
    force: bool
    result: Result = field(init=False)  # once it has been delivered

    def __post_init__(self) -> None:
        if (style := picture_style()) and not self.picture:
            raise BadInput(f"--{min(style)} is for a picture; add --picture FILE")
        if self.output and is_printed(self.output):
            self.as_json, self.output = True, None
        if self.output:
            from pavage.api.saved import check_result_path

            check_result_path(self.output, self.force, input_files())

    def deliver(
        self, work: Callable[[], Result], text: Callable[[Result], str] | None = None
    ) -> int:
        """Does the work, prints and saves its result, and returns the exit status."""
        if self.picture:
            from pavage.api.pictures import check_picture_path

            check_picture_path(self.picture, self.force)
        try:
            result = work()
            is_open = result.status in ("unknown", "partial") or _is_undecided(result)
            status = NO_ANSWER if is_open else 0
        except Interrupted as interrupted:
            if not isinstance(interrupted.result, Result):
                raise
            result, status = interrupted.result, INTERRUPTED
        self.result = result
        saved = result.to_json() if self.as_json else ""
        try:  # a file that cannot be written must not lose the answer
            kept = self._save(result, saved)
            self._draw(result, outdone=kept is not None or result.status == "unknown")
        finally:
            if self.as_json:
                print(saved)
            else:
                print(heading(result))
                print(text(result) if text else result_text(result, large=not sys.stdout.isatty()))
        # A script must not go on to read another problem's answer as this one's.
        return status or (REFUSED if kept and not kept.same_problem else 0)

    def _save(self, result: Result, saved: str) -> Kept | None:
        if not self.output:
            return None
        from pavage.saving.results import tell, write_result

        kept, proof_files = write_result(result, self.output, self.force, saved)
        if kept:
            tell(self.output, kept)
        if len(proof_files) == 2:
            note(f"Wrote the CNF to {proof_files[0]} and its proof to {proof_files[1]}")
        return kept

    def _draw(self, result: Result, outdone: bool) -> None:
        if not self.picture:
            return
        from pavage.api.pictures import draw
        from pavage.saving.drafts import is_occupied
        from pavage.saving.results import UNFINISHED, Kept, tell

        if outdone and is_occupied(self.picture) and not self.force:
            tell(self.picture, Kept(UNFINISHED, same_problem=False))
        else:
            draw(result, self.picture, force=self.force, **picture_style())
