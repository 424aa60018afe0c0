"""`solve` and `prove`."""

from __future__ import annotations

from typing import Any

import click

from pavage.api.solving import prove, solve
from pavage.cli.common import (
    Output,
    SplitProgress,
    output_options,
    solver_options,
    split_options,
    symmetry_options,
)

unique_option = click.option(
    "--unique", is_flag=True, help="Also say whether it is the only solution, or show a second."
)


@click.command("solve")
@click.argument("spec")
@unique_option
@symmetry_options
@solver_options
@output_options
def solve_command(spec: str, to: Output, **settings: Any) -> int:
    """Find a solution or an optimum, or that there is none."""
    return to.deliver(lambda: solve(spec, progress=SplitProgress(), **settings))


@click.command("prove")
@click.argument("spec")
@click.option(
    "--certificate", metavar="KIND", help="This kind and no other; `drat` is any clause proof."
)
@unique_option
@symmetry_options
@split_options
@solver_options
@output_options
def prove_command(spec: str, to: Output, **settings: Any) -> int:
    """Like solve, but say "impossible", "optimal" or "unique" only with a certificate."""
    return to.deliver(lambda: prove(spec, progress=SplitProgress(), **settings))
