"""`export`, `decode` and `draw`."""

from __future__ import annotations

import json

import click

from pavage.api.files import decode, draw, export, read_result
from pavage.api.inputs import one_spec
from pavage.cli.common import Output, encoding_option, note, output_options
from pavage.geometry import Board
from pavage.render.terminal import board_text
from pavage.render.walls import given_tiles
from pavage.render.words import describe, result_text, spec_text
from pavage.results.result import MAX_RESULT_BYTES
from pavage.spec.files import find_text, only_problem


@click.command("export")
@click.argument("spec")
@click.option(
    "-o", "--output", required=True, metavar="FILE", help=".cnf, .wcnf, .opb, .lp or .mps"
)
@encoding_option
def export_command(spec: str, output: str, encoding: str | None) -> None:
    """Write the problem for an outside solver."""
    problem = one_spec(spec)
    meanings = export(problem, output, encoding)
    print(spec_text(Board(problem)))
    note(f"Wrote {output}, and what its variables mean to {meanings}")


@click.command("decode")
@click.argument("spec")
@click.argument("file")
@click.option("--proof", metavar="FILE", help='The solver\'s DRAT proof of "unsatisfiable".')
@encoding_option
@output_options
def decode_command(
    spec: str,
    file: str,
    proof: str | None,
    encoding: str | None,
    as_json: bool,
    output: str | None,
    picture: str | None,
) -> int:
    """Turn an outside solver's answer into a checked result."""
    return Output(as_json, output, picture).deliver(lambda: decode(spec, file, encoding, proof))


@click.command("draw")
@click.argument("spec")
@click.option(
    "-o", "--output", "--picture", metavar="FILE", help=".svg, .png or .pdf; else the terminal."
)
def draw_command(spec: str, output: str | None) -> None:
    """Draw an unsolved board, or a saved result."""
    source = find_text(spec, MAX_RESULT_BYTES)
    try:
        saved = json.loads(source.text)
    except (ValueError, RecursionError):
        saved = None
    if isinstance(saved, dict) and "status" in saved:
        result = read_result(source)
        if output:
            draw(result, output)
        print(
            describe(result.spec) if output else f"{spec_text(result.board)}\n{result_text(result)}"
        )
        return
    board = Board(one_spec(only_problem(source)))
    if output:
        draw(board.spec, output)
    print(describe(board.spec))
    if not output:
        print(board_text(board, given_tiles(board), board.spec.numbers))
