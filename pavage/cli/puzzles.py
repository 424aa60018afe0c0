"""`explain`, `generate` and `sheet`."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from pavage.api.addresses import address, check_has_game_id
from pavage.api.puzzles import explain, generate, to_set
from pavage.api.sheets import sheet
from pavage.cli.common import (
    NO_ANSWER,
    Output,
    force_option,
    input_files,
    is_printed,
    json_option,
    limit_options,
    note,
    output_options,
    seed_option,
)
from pavage.cli.streams import reader_has_left
from pavage.errors import BadInput
from pavage.render.puzzle_text import explanation_text, hint_text, puzzle_yaml
from pavage.render.words import result_text
from pavage.results import Result
from pavage.saving.kinds import GAME_IDS, PUZZLES, RESULTS, check_destination
from pavage.saving.results import saved_list
from pavage.spec.values import choice
from pavage.spec.writing import spec_yaml

_TATHAM_SET_ROWS = 15
_title_option = click.option("--title", metavar="TEXT", help="The heading of a sheet.")
_rules_option = click.option("--rules", metavar="TEXT", help="A sheet's rules, in your own words.")


@click.command("explain")
@click.argument("spec")
@click.option("--hint", is_flag=True, help="Only the next step, from the `given` tiles.")
@click.option("--html", metavar="FILE", help="Save a page on which to step through.")
@limit_options
@output_options
def explain_command(spec: str, hint: bool, to: Output, **settings: Any) -> int:
    """Solve a Dominosa puzzle in words and grade it; or show a board's linear system."""

    def text(result: Result) -> str:
        if result.status == "unknown" and result.system is None:
            return result_text(result)
        if result.spec.set:
            return hint_text(result) if hint else explanation_text(result)
        from pavage.render.linear_system import system_text

        return system_text(result)

    return to.deliver(lambda: explain(spec, hint, force=to.force, **settings), text)


def _puzzle_text(puzzle: Result, as_json: bool, form: str, first: bool) -> str:
    if form != "spec":
        puzzle.game_id = address(puzzle, form)
    if as_json:
        return puzzle.to_json()
    is_plain = puzzle.difficulty and not puzzle.spec.own_words
    as_spec = puzzle_yaml(puzzle) if is_plain else spec_yaml(puzzle.spec)
    return puzzle.game_id or ("" if first else "---\n") + as_spec


@click.command("generate")
@click.argument("spec", required=False)
@click.option("--set", "dominoes", metavar="SET", help="Default: double-6, or what fills SPEC.")
@click.option("--clues", metavar="KIND", help="regions, cells, bounds, given or numbers.")
@click.option(
    "--difficulty", metavar="LEVEL", help="For Dominosa: trivial, basic (default), hard, extreme."
)
@click.option("--number", default="1", metavar="N", help="How many puzzles.")
@seed_option
@click.option(
    "--format", "form", default="spec", metavar="NAME", help="spec (default), puzzlink or tatham."
)
@click.option("--sheet", metavar="FILE", help="Save a PDF to print, with the solutions apart.")
@_title_option
@_rules_option
@limit_options
@json_option
@click.option("-o", "--output", metavar="FILE", help="Save the puzzles instead of printing them.")
@force_option
def generate_command(
    spec: str | None,
    dominoes: str | None,
    form: str,
    as_json: bool,
    output: str | None,
    force: bool,
    **settings: Any,
) -> int:
    """Make new puzzles that have one solution: with the rules of SPEC, or Dominosa."""
    form = choice(form, {name: name for name in ("spec", "puzzlink", "tatham")}, "format")
    as_id = form != "spec"
    board, is_dominosa = to_set(spec, dominoes, settings["clues"])
    if form == "tatham" and is_dominosa:
        check_has_game_id(board)
    suffix = Path(output or "").suffix.lower()
    if suffix == ".pdf":
        raise BadInput("-o saves text; for pages to print use --sheet", where=output or "")
    as_json |= suffix in (".json", ".jsonl")
    if output and is_printed(output):
        output = None
    if output:
        as_text = GAME_IDS if as_id else PUZZLES
        check_destination(output, RESULTS if as_json else as_text, force, input_files())
    made = 0

    def show(puzzle: Result) -> None:
        nonlocal made
        text = _puzzle_text(puzzle, as_json, form, first=not made)
        made += 1
        if file:
            file.add(text)
            return
        print(text, flush=True)
        if reader_has_left() and not settings["sheet"]:
            raise click.exceptions.Exit

    with saved_list(output, force) if output else nullcontext() as file:
        settings |= {"set": dominoes, "steps": as_json, "force": force}
        last = generate(board, progress=show, **settings)[-1]
        if file:
            file.finished = last.status != "unknown"
    if (
        form == "tatham"
        and len(last.spec.free) > _TATHAM_SET_ROWS
        and last.difficulty in ("hard", "extreme")
    ):
        note("Tatham's own solver has no set rules above double-14, and may not finish these.")
    if last.status == "unknown":
        note(f"pavage: made {made} of {settings['number']}: {last.reason}")
        return NO_ANSWER
    return 0


@click.command("sheet")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@click.option("-o", "--output", required=True, metavar="FILE", help="The PDF to save.")
@_title_option
@_rules_option
@limit_options
@force_option
def sheet_command(specs: tuple[str, ...], output: str, **settings: Any) -> int:
    """Save pages to hand out, of all the puzzles in some files, with the solutions apart."""
    results = sheet(specs, output, **settings)
    if not results[-1].unique:
        note(f"pavage: saved nothing, as puzzle {len(results)} is open: {results[-1].reason}")
        return NO_ANSWER
    return 0
