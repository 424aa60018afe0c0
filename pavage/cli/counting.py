"""`count`, `enumerate` and `sample`."""

from __future__ import annotations

import sys
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

import click

from pavage.api import counting
from pavage.api.inputs import one_spec
from pavage.api.pictures import PICTURES, check_picture_path, draw
from pavage.cli.common import (
    NO_ANSWER,
    Output,
    SplitProgress,
    force_option,
    limit_options,
    note,
    options,
    output_options,
    picture_style,
    seed_option,
    split_options,
    style_options,
    symmetry_options,
    with_output,
)
from pavage.cli.streams import reader_has_left
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.render.counts import count_text
from pavage.render.stock import allowed_text, needs_stock, used_lines
from pavage.render.terminal import is_outlined
from pavage.render.words import counted, printable, solution_text, spec_text
from pavage.results import Result
from pavage.saving.kinds import known_suffix
from pavage.saving.results import saved_list
from pavage.scheduling.registry import METHODS
from pavage.spec import Spec

MAX_PICTURES = 1_000

method_option = click.option(
    "--method",
    default="auto",
    metavar="NAME",
    help=f"One of {', '.join(METHODS)}. Default: chosen by the problem.",
)
laid_option = click.option(
    "--laid",
    is_flag=True,
    help="Where numbers are to be chosen, take each tiling with its numbers, not each array once.",
)
list_options = options(
    laid_option,
    method_option,
    limit_options,
    click.option("--json", "as_json", is_flag=True, help="Print one JSON result a line."),
    click.option("-o", "--output", metavar="FILE", help="Save one JSON result a line."),
    click.option(
        "--picture",
        metavar="FILE",
        help="Save pictures, numbered if several: .svg, .png, .pdf or .tex.",
    ),
    style_options,
    force_option,
    with_output,
)


@click.command("count")
@click.argument("spec")
@symmetry_options
@click.option("--by-placement", is_flag=True, help="Give each tile's share of the solutions.")
@click.option(
    "--by", metavar="QUANTITY", help="Break it down: vertical, horizontal, faults or a piece."
)
@click.option("--map", metavar="PIECE", help="Give how often this piece covers each cell.")
@click.option("--modulo", metavar="M", help="Give only the remainder, which can be far quicker.")
@laid_option
@method_option
@click.option("--threads", metavar="N", help="How many cores to use. Default: all.")
@split_options
@limit_options
@output_options
def count_command(spec: str, to: Output, **settings: Any) -> int:
    """Count the solutions exactly."""
    return to.deliver(
        lambda: counting.count(spec, progress=SplitProgress(), **settings), count_text
    )


def _entry(result: Result, number: int) -> str:
    if not (solution := result.solution):
        return f"{result.status}: {printable(result.reason or 'there is no solution')}"
    board = solution.tiles.board
    if sys.stdout.isatty() and not is_outlined(board):
        return (
            f"{number}: {len(solution.tiles):,} tiles; use --picture, -o or redirect to see them."
        )
    used = map(printable, used_lines(result.spec, solution))
    return "\n".join([str(number), *used, solution_text(solution)])


def _picture_paths(to: Output, most: int | None) -> list[Path]:
    """A checked path for each solution that may come."""
    if not to.picture:
        return []
    if most is None or most > MAX_PICTURES:
        raise BadInput(
            f"--picture saves a file for each solution; ask for at most {MAX_PICTURES:,} "
            "with --limit or --number"
        )
    named = Path(to.picture)
    known_suffix(named, PICTURES)
    numbered = [named.with_stem(f"{named.stem}-{number}") for number in range(1, most + 1)]
    paths = [named] if most == 1 else numbered
    for path in paths:
        check_picture_path(path, to.force)
    return paths


def _show(spec: Spec, results: counting.Results, to: Output, most: int | None) -> tuple[int, int]:
    """Prints and saves each result as it comes. Returns how many solutions, and the exit status."""
    pictures = _picture_paths(to, most)
    if not to.as_json:
        print(spec_text(Board(spec)))
        if needs_stock(spec):
            print(printable(allowed_text(spec)))
    found, status = 0, 0
    with closing(results), saved_list(to.output, to.force) if to.output else nullcontext() as file:
        for result in results:
            found += result.solution is not None
            status = NO_ANSWER if result.status == "unknown" else status
            saved = result.to_json() if to.as_json or file else ""
            if file:
                file.add(saved)
            if pictures and result.solution:
                draw(result, pictures[found - 1], force=to.force, **picture_style())
            print(saved if to.as_json else _entry(result, found), flush=True)
            if reader_has_left() and not (file or pictures):
                break
        if file:
            file.finished = status != NO_ANSWER
    return found, status


@click.command("enumerate")
@click.argument("spec")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Stop after this many.")
@symmetry_options
@list_options
def enumerate_command(spec: str, limit: int | None, to: Output, **settings: Any) -> int:
    """List every solution once, as it is found."""
    problem = one_spec(spec)
    found, status = _show(problem, counting.enumerate(problem, limit, **settings), to, limit)
    if not (found or status):
        (note if to.as_json else print)("impossible: there is no solution")
    elif not to.as_json:
        ending = "(the limit)" if found == limit else "in all"
        print(counted(found, "solution"), "so far" if status else ending)
    return status


@click.command("sample")
@click.argument("spec")
@click.option("--number", type=click.IntRange(1), default=1, metavar="N", help="Default: 1.")
@seed_option
@list_options
def sample_command(spec: str, number: int, to: Output, **settings: Any) -> int:
    """Draw solutions at random, each with exactly the same chance."""
    problem = one_spec(spec)
    return _show(problem, counting.random_results(problem, number, **settings), to, number)[1]
