"""`batch`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from pavage.api.study_parts import (
    BATCH_SECONDS,
    Many,
    dropped_lines,
    read_engine,
    read_problems,
    run_then_report,
    save_proofs,
    title_of,
)
from pavage.api.study_results import Batch
from pavage.backends.base import Run
from pavage.errors import BadInput
from pavage.processes import cores
from pavage.render.reports import batch as batch_files
from pavage.render.reports.census_text import census_csv
from pavage.render.reports.page import limits_text
from pavage.render.reports.sketch import sketch_of
from pavage.render.words import counted
from pavage.runner.audit import is_result_of
from pavage.runner.census import Census
from pavage.runner.charts import Standing, charts
from pavage.runner.folder import REPORT, TABLE, Folder, new_record
from pavage.runner.jobs import Job, Work, backend_name
from pavage.runner.problems import Problems
from pavage.runner.store import Store
from pavage.runner.study import Progress, deserves_retry
from pavage.runner.tasks import BOARD_TASKS, TASKS
from pavage.scheduling.limits import read_run
from pavage.scheduling.registry import METHODS, check_options
from pavage.spec.files import PathLike
from pavage.spec.sweep import plain
from pavage.spec.values import choice

_AS_IF_LEFT_OUT: dict[str, tuple[object, ...]] = {
    "backend": ("auto",),
    "options": ({},),
    "unique": (False,),
    "threads": (1, "1"),
}


def _exit_status(tally: Standing) -> int:
    if tally.failures["wrong"]:
        return 1
    if tally.failures["input"] or tally.failures["unsupported"]:
        return 2
    left_open = tally.uniqueness["undecided"] or any(_left_open(tally).values())
    return 3 if tally.failures["crash"] or left_open else 0


def _left_open(tally: Standing) -> dict[str, int]:
    """How many jobs have each kind of answer that higher limits may improve."""
    counts = {status: tally.statuses[status] for status in ("unknown", "partial")}
    return counts | {"without Heesch numbers": tally.census.without_heesch if tally.census else 0}


def _advice(tally: Standing) -> list[str]:
    """What higher limits may bring."""
    left, census = _left_open(tally), tally.census
    if left["partial"] and census and not any(row.open for row in census.rows):
        theorems = counted(left["partial"], "partial theorem")
        return [f"no piece is open; higher limits can only settle more boards of {theorems}"]
    retry = "run again with higher limits to retry only those"
    return [f"{jobs:,} {kind}; {retry}" for kind, jobs in left.items() if jobs]


def _refuse_meaningless(task: str, settings: dict[str, Any]) -> None:
    for key in TASKS[task].meaningless:
        if settings.get(key) not in (None, *_AS_IF_LEFT_OUT.get(key, ())):
            option = key.replace("options", "option")
            raise BadInput(f"--{option} has no meaning for the task {task}; leave it out")


def _write_up(store: Store, problems: Problems, task: str, run: Run) -> Batch:
    census = None if task in BOARD_TASKS else Census(task)
    tally, folder = Standing(len(problems), census), store.folder
    if census:
        table = census_csv(problems, task, map(tally.add, map(msgspec.json.decode, store.lines())))
    else:
        table = batch_files.batch_csv(problems, map(tally.add, store.summaries()))
    folder.replace(TABLE, table)
    save_proofs(store, tally.clause_proofs)
    found = ([], 0) if census else charts(problems, tally)  # a theorem has no mark on a chart
    rows = {
        "Task": task if census else f"{task}, with the {run.backend} backend",
        "Limits": f"{limits_text(run.time_limit, run.memory_limit)} for each job",
    }
    title = title_of(problems.names, "Batch")
    page = batch_files.batch_report(
        title, tally, found, store.lines(), store.record, rows, problems.titles
    )
    folder.replace(REPORT, page)
    messages = problems.notes + dropped_lines(store) + batch_files.failure_lines(tally)
    messages += _advice(tally)
    text, counts = batch_files.batch_text(tally, found[0]), dict(tally.statuses)
    return Batch(folder.path, text, messages, _exit_status(tally), store, counts, found[0], census)


def batch(
    specs: Many | Problems,
    out: PathLike,
    *,
    task: str = "prove",
    backend: str = "auto",
    unique: bool = False,
    grid: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Batch:
    """Proves, solves or counts every problem, into the folder `out`. Calling it again resumes.

    The tasks `plane` and `classify` make a census. For those, `grid` is that of files of shapes
    whose lines name none.

    `settings` are those of `solve`, for each job. `progress` is called with the jobs done and the
    jobs in all. It returns a Batch, which yields each job's Result and has `counts` of each status.
    Ctrl-C raises Interrupted, which holds the Batch so far.
    """
    task = choice(task, {name: name for name in TASKS}, "task")
    _refuse_meaningless(task, settings | {"backend": backend, "unique": unique})
    names = "count" if task == "count" and backend in METHODS else "solve"
    run = read_run(backend_name(backend, names, scheduler is None), **settings)
    run = replace(run, time_limit=run.time_limit or BATCH_SECONDS, threads=run.threads or 1)
    if unique and task == "count":
        raise BadInput("--unique goes with the tasks solve and prove; a count already tells")
    run = replace(run, unique=unique)
    check_options(run)
    engine = read_engine(jobs, cores() // (run.threads or 1), scheduler, progress, [run])
    problems, folder = read_problems(specs, out, TASKS[task].read, grid), Folder(out)
    study = {
        "command": "batch",
        "problems": problems.fingerprint,
        "jobs": len(problems),
        "task": task,
        "backend": run.backend,
        "encoding": run.encoding,
        "options": plain(run.options),
        "seed": run.seed,
        "unique": unique or None,
    }

    def every_job() -> Iterator[Job]:
        return (Job(number, member, run, {}) for number, member in enumerate(problems, 1))

    folder.record_of(study)  # before a lock file is left in someone else's folder
    with folder.locked():
        store = Store(folder, new_record(study) | (folder.record_of(study) or {}))
        belongs = (partial(is_result_of, job) for job in every_job())
        with store.opened(belongs, partial(deserves_retry, run=run)) as pending:
            work = Work(task, sketch_of)
            return run_then_report(
                partial(engine.run, work, [run], every_job(), pending, store),
                store,
                partial(_write_up, store, problems, task, run),
            )
