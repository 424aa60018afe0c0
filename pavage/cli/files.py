"""`export`, `decode` and `draw`."""

from __future__ import annotations

import json
import os
from typing import Any

import click

from pavage.api.files import decode
from pavage.api.inputs import one_spec
from pavage.api.pictures import NO_THEOREM, draw
from pavage.api.saved import read_result, result_text_at
from pavage.cli.common import (
    Output,
    coronas_option,
    encoding_option,
    force_option,
    grid_option,
    is_printed,
    note,
    output_options,
    picture_style,
    style_options,
)
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.render.words import describe, heading, puzzle_text, result_text
from pavage.results.result import MAX_RESULT_BYTES
from pavage.spec import Spec
from pavage.spec.files import find_text, only_problem
from pavage.spec.plane import is_about_the_plane


def _export_texts(specs: tuple[str, ...], output: str | None, force: bool, **settings: Any) -> int:
    from pavage.api.exporting import as_texts

    texts = as_texts(specs, **settings)
    is_saved = output and not is_printed(output) and texts.entries
    file = texts.save(output, force, list(specs)) if output and is_saved else None
    for entry in texts.entries:
        print(entry)
    for message in texts.refusals:
        note(f"pavage: {message}")
    if file:
        note(f"Wrote {file}")
    return 2 if texts.refusals else 0


@click.command("export")
@click.argument("specs", nargs=-1, required=True, metavar="SPEC...")
@click.option(
    "-o",
    "--output",
    "--out",
    metavar="PATH",
    help="A .cnf, .wcnf, .opb, .lp or .mps file; or a folder, for a family.",
)
@click.option(
    "--format",
    metavar="NAME",
    help="cnf, wcnf, wcnf2022, opb, opb2024, lp or mps; or, printed, puzzlink, tatham or spec.",
)
@click.option(
    "--compress", is_flag=False, flag_value="xz", metavar="[NAME]", help="xz (default), gz or bz2."
)
@click.option(
    "--time-limit", metavar="SECONDS", help="To find each answer of a family. Default: 1; 0: none."
)
@coronas_option
@grid_option
@encoding_option
@force_option
def export_command(specs: tuple[str, ...], output: str | None, **settings: Any) -> int:
    """Write a problem for an outside solver, a sweep as benchmarks, or a puzzle's address."""
    from pavage.api.addresses import is_text_format
    from pavage.api.exporting import exported

    if is_text_format(settings["format"]):
        return _export_texts(specs, output, **settings)
    if output is None:
        raise BadInput("name the file to write with -o, or print an address with --format puzzlink")
    done = exported(specs[0] if len(specs) == 1 else specs, output, **settings)
    print(done.text)
    for message in done.refusals:
        note(f"pavage: {message}")
    note(f"Wrote {output}, and {done.about}")
    return 2 if done.refusals else 0


@click.command("decode")
@click.argument("spec")
@click.argument("file")
@click.option("--proof", metavar="FILE", help='The solver\'s DRAT proof of "unsatisfiable".')
@encoding_option
@output_options
def decode_command(
    spec: str, file: str, proof: str | None, encoding: str | None, to: Output
) -> int:
    """Turn an outside solver's answer into a checked result."""
    return to.deliver(lambda: decode(spec, file, encoding, proof))


@click.command("draw")
@click.argument("spec")
@click.option(
    "-o", "--output", "--picture", metavar="FILE", help=".svg, .png, .pdf or .tex; else text."
)
@click.option("--html", metavar="FILE", help="Save a theorem's proof as a page.")
@click.option("--latex", metavar="FILE", help="Save a theorem's proof as a LaTeX document.")
@style_options
@force_option
def draw_command(
    spec: str, output: str | None, html: str | None, latex: str | None, force: bool
) -> None:
    """Draw an unsolved board with its pieces, or a saved result."""
    if (style := picture_style()) and not output:
        raise BadInput(f"--{min(style)} is for a picture; add -o FILE")
    source = result_text_at(spec) if os.path.isdir(spec) else find_text(spec, MAX_RESULT_BYTES)
    try:
        saved = json.loads(source.text)
    except (ValueError, RecursionError):
        saved = None
    if isinstance(saved, dict) and "status" in saved:
        result = read_result(source)
        if output or html or latex:
            draw(result, output, html=html, latex=latex, force=force, **style)
            print(describe(result.spec))
        else:
            print(f"{heading(result)}\n{result_text(result)}")
        return
    if html or latex:
        raise BadInput(NO_THEOREM)
    problem = only_problem(source)
    if isinstance(problem, Spec) and is_about_the_plane(problem):
        from pavage.render.piece_text import pieces_text

        if output:
            draw(problem, output, force=force, **style)
        print(describe(problem) + ("" if output else f"\n{pieces_text(problem.pieces)}"))
        return
    board = Board(one_spec(problem))
    if output:
        draw(board.spec, output, force=force, **style)
    print(describe(board.spec))
    if not output:
        from pavage.render.piece_text import stock_drawing

        print("\n".join([puzzle_text(board), *stock_drawing(board)]))
