"""`classify` and `verdict`."""

from __future__ import annotations

import json
import re
import shlex
from contextlib import suppress
from functools import partial
from typing import Any

import click

from pavage.api.classifying import DEFAULT_SECONDS, check_proof_paths, classify, write_proofs
from pavage.cli.common import (
    INTERRUPTED,
    NO_ANSWER,
    Output,
    json_option,
    output_options,
    seed_option,
)
from pavage.errors import BadInput
from pavage.kernel.digests import nameless
from pavage.kernel.errors import Unverified
from pavage.render.words import named_problem, result_text
from pavage.results import Result
from pavage.results.verdicts import Verdicts
from pavage.spec.shapes import write_size
from pavage.spec.values import shown

_NAMED_BOARDS = 3
_CELL = re.compile(r"[-−]?\d+(?:\s*,\s*[-−]?\d+)+|[a-zA-Z]+\d+")
_BETWEEN_CELLS = re.compile(r"""[][(),;\s"']*""")


def _what_next(result: Result, out: str | None) -> list[str]:
    """For a partial theorem."""
    lines, verdicts = [], Verdicts(result)
    with suppress(Unverified, BadInput):  # too many to sort, or too large to be a spec
        boards = verdicts.open_boards()[:_NAMED_BOARDS]
        spec = json.dumps(nameless(verdicts.family.sized(*boards[0])))
        file = f"{write_size(boards[0].size)}.json"
        # With holes anywhere there is one example, and it need not be the smallest.
        lead = "One open board is" if verdicts.family.anywhere else "The open boards start with"
        which = "the first" if boards[1:] else "it"
        lines += [
            f"{lead} {'; '.join(map(str, boards))}.",
            f"To decide {which} by itself, run this, and then add --using {file}:",
            f"  echo {shlex.quote(spec)} | pavage prove - -o {file}",
        ]
    if out is None:
        return [*lines, "With --out DIR, each run goes on from where the last one stopped."]
    return [*lines, "Run the same command again to go on from here."]


def _text(out: str | None, result: Result) -> str:
    advice = _what_next(result, out) if result.status == "partial" else []
    return "\n".join([result_text(result), *advice])


@click.command("classify")
@click.argument("spec")
@click.option("--out", metavar="DIR", help="Keep the work here, and go on from it.")
@click.option(
    "--using", metavar="PATH", multiple=True, help="Take in a file or a folder of saved results."
)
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
    """Decide every board of a shape such as mxn, nxn or 8xn, and prove it."""
    check_proof_paths(html, latex, to.force)
    status = to.deliver(lambda: classify(spec, **settings), partial(_text, settings["out"]))
    if status != INTERRUPTED:  # after the theorem is saved, which a bad path must not lose
        write_proofs(to.result, html, latex)
    return status


def _cells(typed: tuple[str, ...]) -> list[Any] | None:
    """From `[[3, 4], [5, 6]]`, `3,4 5,6` or `a1 h8`."""
    text = " ".join(typed)
    if not _BETWEEN_CELLS.fullmatch(_CELL.sub("", text)):
        raise BadInput(f"--holes takes cells such as '3,4 5,6' or 'a1 h8', not {shown(text)}")
    cells = [cell.split(",") if "," in cell else cell for cell in _CELL.findall(text)]
    return cells if typed else None


@click.command("verdict")
@click.argument("result")
@click.option("--shape", metavar="SIZE", help="The board, such as 11x11.")
@click.option("--holes", metavar="CELLS", multiple=True, help="Such as '3,4 5,6' or 'a1 h8'.")
@json_option
def verdict_command(result: str, shape: str | None, holes: tuple[str, ...], as_json: bool) -> int:
    """Say what a saved theorem gives for one board, and check that part of its proof."""
    from pavage.api.verdicts import checked_verdict

    family, board, status, reason = checked_verdict(result, shape, _cells(holes))
    if as_json:
        about = {"shape": write_size(board.size), "holes": board.holes}
        print(json.dumps(about | {"status": status, "reason": reason}))
    else:
        print(f"{named_problem(family)}\n{board}: {status}\n{reason}")
    return NO_ANSWER if status == "unknown" else 0
