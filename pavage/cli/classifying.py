"""`classify`."""

from __future__ import annotations

from typing import Any

import click

from pavage.api.classifying import DEFAULT_SECONDS, check_proof_paths, classify, write_proofs
from pavage.cli.common import INTERRUPTED, Output, output_options, seed_option


@click.command("classify")
@click.argument("spec")
@click.option("--html", metavar="FILE", help="Save the proof as a page.")
@click.option("--latex", metavar="FILE", help="Save the proof as a LaTeX document.")
@click.option("--time-limit", metavar="SECONDS", help=f"Default: {DEFAULT_SECONDS}.")
@click.option("--memory-limit", metavar="SIZE", help="Such as 500M or 4G.")
@click.option("--threads", metavar="N", help="For the boards that are hard to decide.")
@seed_option
@output_options
def classify_command(
    spec: str, html: str | None, latex: str | None, to: Output, **settings: Any
) -> int:
    """Decide every size of a shape such as mxn or 8xn, and prove it."""
    check_proof_paths(html, latex, to.force)
    status = to.deliver(lambda: classify(spec, **settings))
    if status != INTERRUPTED:  # after the theorem is saved, which a bad path must not lose
        write_proofs(to.result, html, latex)
    return status
