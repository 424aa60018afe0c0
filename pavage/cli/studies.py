"""`batch`, `compare` and `report`."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import click

from pavage.api.studies import batch
from pavage.api.study_parts import BATCH_SECONDS, COMPARE_SECONDS
from pavage.api.study_results import Study, Written
from pavage.cli.common import (
    INTERRUPTED,
    coronas_option,
    encoding_option,
    grid_option,
    json_option,
    note,
    options,
    pass_through_option,
    seed_option,
)
from pavage.errors import Interrupted

_LOG_SECONDS = 10.0  # between lines of progress, where there is no terminal for a bar


class ProgressBar:
    """It has no thread of its own, since workers are forked only from a process with one."""

    def __init__(self) -> None:
        self.bar: Any = None
        self.shown = time.monotonic()
        self.terminal = sys.stderr.isatty()

    def __call__(self, done: int, total: int) -> None:
        now = time.monotonic()
        if not self.terminal:
            if now > self.shown + _LOG_SECONDS:
                note(f"{done:,} of {total:,} done")
                self.shown = now
        elif self.bar is None:
            self.first = done  # so that the estimate rests on this run's pace
            self.bar = click.progressbar(
                length=total - done,
                file=sys.stderr,
                show_eta=True,
                item_show_func=lambda text: text,
            )
        elif now > self.shown + 0.1 or done == total:
            self.bar.update(done - self.first - self.bar.pos, f"{done:,} of {total:,}")
            self.shown = now

    def close(self) -> None:
        if self.bar is not None:
            self.bar.render_finish()


def _show(study: Written, as_json: bool) -> None:
    print(json.dumps(study.to_dict()) if as_json else study.text, flush=True)
    for message in study.messages:
        note(f"pavage: {message}")


def _deliver(
    work: Callable[..., Study], as_json: bool, specs: tuple[str, ...], **settings: Any
) -> int:
    bar = ProgressBar()
    try:
        study = work(specs, progress=bar, **settings)
        status = study.exit_status
    except Interrupted as interrupted:
        if not isinstance(interrupted.result, Study):
            raise
        study, status = interrupted.result, INTERRUPTED
    finally:
        bar.close()
    _show(study, as_json)
    if status == INTERRUPTED:
        note("pavage: interrupted; run the same command again to resume")
    note(f"Wrote {study.report}, with results.jsonl and results.csv beside it")
    return status


def _study_options(jobs: str, seconds: float) -> Callable[[Any], Any]:
    return options(
        click.argument("specs", nargs=-1, required=True, metavar="SPEC..."),
        click.option(
            "--out", "-o", required=True, metavar="DIR", help="The folder for the results."
        ),
        click.option("--jobs", "-j", metavar="N", help=f"How many run at once. Default: {jobs}."),
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
        click.option("--time-limit", metavar="SECONDS", help=f"For each. Default: {seconds:g}."),
        click.option("--memory-limit", metavar="SIZE", help="For each, such as 500M or 4G."),
        click.option("--threads", metavar="N", help="For each. Default: 1."),
        seed_option,
        json_option,
    )


@click.command("batch")
@_study_options("one for each core", BATCH_SECONDS)
@click.option(
    "--task",
    default="prove",
    metavar="NAME",
    help="prove (default), solve, count, plane or classify.",
)
@grid_option
@click.option("--backend", default="auto", metavar="NAME", help="See `pavage backends`.")
@click.option("--unique", is_flag=True, help="Also say whether each solution is the only one.")
@encoding_option
@pass_through_option
def batch_command(specs: tuple[str, ...], as_json: bool, **settings: Any) -> int:
    """Prove every member of a sweep, or every problem in some files.

    With --task plane or classify it makes a census of pieces, from a sweep or a file of shapes.
    Running it again resumes, and with higher limits retries what was unknown.
    """
    return _deliver(batch, as_json, specs, **settings)


clock_option = click.option("--clock", metavar="NAME", help="Score by wall (default) or cpu time.")
latex_option = click.option("--latex", is_flag=True, help="Also write LaTeX tables and PDF plots.")


@click.command("compare")
@_study_options("half the cores", COMPARE_SECONDS)
@click.option(
    "--backends",
    "--backend",
    multiple=True,
    metavar="A,B,...",
    help="Default: auto and the general solvers.",
)
@click.option(
    "--encodings",
    "--encoding",
    multiple=True,
    metavar="A,B,...",
    help="For the backends that read CNF.",
)
@click.option(
    "--entrant",
    "entrants",
    multiple=True,
    metavar="'NAME=BACKEND KEY=VALUE ...'",
    help="A backend with its own options, encoding or threads. Repeatable.",
)
@click.option("--task", metavar="NAME", help="solve (default), prove or count.")
@coronas_option
@grid_option
@click.option("--repeats", metavar="N", help="With new seeds and shuffled variables. Default: 1.")
@clock_option
@latex_option
def compare_command(
    specs: tuple[str, ...],
    as_json: bool,
    backends: tuple[str, ...],
    encodings: tuple[str, ...],
    entrants: tuple[str, ...],
    **settings: Any,
) -> int:
    """Run the same problems on several solvers, and report on them.

    Running it again on the folder does only what is new: more entrants, problems or repeats, or
    the time-outs under a higher limit. Options that are left out stay as the study had them.
    """
    from pavage.api.comparing import compare

    lists = {"backends": backends, "encodings": encodings}
    named = {key: ",".join(typed) for key, typed in lists.items() if typed}
    return _deliver(compare, as_json, specs, entrants=entrants or None, **named, **settings)


@click.command("report")
@click.argument("studies", nargs=-1, required=True, metavar="DIR...")
@click.option("--out", "-o", metavar="DIR", help="Default, for one comparison: its own folder.")
@click.option("--entrants", "--entrant", multiple=True, metavar="A,B,...", help="Keep only these.")
@click.option("--families", "--family", multiple=True, metavar="A,B,...", help="Keep only these.")
@click.option(
    "--pair",
    "--pairs",
    "pairs",
    multiple=True,
    metavar="A,B",
    help="Test these two entrants, overall and in each family. Repeatable. Default: every pair.",
)
@latex_option
@clock_option
@click.option("--time-limit", metavar="SECONDS", help="Score as if this had been the limit.")
@json_option
def report_command(studies: tuple[str, ...], as_json: bool, **settings: Any) -> int:
    """Report on studies, merged or in part, without running anything.

    With --entrants or --families and no --out, it writes to selection/ in the study's folder.
    """
    from pavage.api.reporting import report

    settings |= {key: settings[key] or None for key in ("entrants", "families", "pairs")}
    _show(written := report(studies, **settings), as_json)
    latex = ", with report.tex, tables/*.tex and plots/*.pdf beside it" * settings["latex"]
    note(f"Wrote {written.report}{latex}")
    return written.exit_status
