"""`sequence`."""

from __future__ import annotations

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click

from pavage.api.sequences import (
    DEFAULT_TERMS,
    bfile_warning,
    check_bfile_path,
    read_strip,
    sequence,
    write_bfile,
)
from pavage.cli.common import (
    NO_ANSWER,
    Output,
    force_option,
    input_files,
    is_printed,
    json_option,
    limit_options,
    note,
    with_output,
)
from pavage.errors import BadInput


@click.command("sequence")
@click.argument("spec")
@click.option(
    "--terms",
    default=str(DEFAULT_TERMS),
    metavar="N",
    help=f"How many. Default: {DEFAULT_TERMS}.",
)
@click.option(
    "--offset",
    metavar="N",
    help="Start at a(N), as an OEIS entry may. Default: the first n that gives a board.",
)
@click.option("--at", metavar="N", help="Also give this one term, such as 10^18.")
@click.option("--modulo", metavar="M", help="Give only the remainder of that term.")
@click.option("--bfile", metavar="FILE", help="Save the terms as an OEIS b-file.")
@limit_options
@json_option
@click.option("-o", "--output", metavar="FILE", help="Save the result as JSON.")
@force_option
@with_output
def sequence_command(spec: str, bfile: str | None, to: Output, **settings: Any) -> int:
    """Count every length of a shape such as 4xn, with a proved recurrence."""
    family, settings["offset"] = read_strip(spec, settings["offset"])
    if prints_bfile := bool(bfile and is_printed(bfile)):
        if to.as_json:
            raise BadInput("the b-file and the JSON cannot both be printed; name a file for one")
        bfile = "/dev/stdout"
    elif bfile:
        if to.output and Path(bfile).resolve() == Path(to.output).resolve():
            raise BadInput("--bfile and -o name one file; give each its own", where=bfile)
        check_bfile_path(bfile, settings["offset"], to.force, input_files())
    with redirect_stdout(sys.stderr if prints_bfile else sys.stdout):
        status = to.deliver(lambda: sequence(family, **settings))
    if bfile:  # after the terms are printed and saved, which a bad path must not lose
        write_bfile(to.result, bfile, to.force)
        if warning := bfile_warning(to.result):
            note(warning)
    lacks_term = settings["at"] is not None and to.result.count is None
    return status or (NO_ANSWER if lacks_term else 0)
