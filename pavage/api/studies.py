"""`batch`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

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
from pavage.render.reports.page import limits_text
from pavage.render.reports.sketch import sketch_of
from pavage.runner.audit import is_result_of
from pavage.runner.charts import Standing, charts
from pavage.runner.folder import REPORT, TABLE, Folder, new_record
from pavage.runner.jobs import TASKS, Job, Work, backend_name
from pavage.runner.problems import Problems
from pavage.runner.store import Store
from pavage.runner.study import Progress, deserves_retry
from pavage.scheduling.limits import read_run
from pavage.scheduling.registry import METHODS, check_options
from pavage.spec.files import PathLike
from pavage.spec.sweep import plain
from pavage.spec.values import choice


def _exit_status(tally: Standing) -> int:
    if tally.failures["wrong"]:
        return 1
    if tally.failures["input"] or tally.failures["unsupported"]:
        return 2
    left_open = tally.statuses["unknown"] or tally.uniqueness["undecided"]
    return 3 if tally.failures["crash"] or left_open else 0


def _write_up(store: Store, problems: Problems, task: str, run: Run) -> Batch:
    tally, folder = Standing(len(problems)), store.folder
    folder.replace(TABLE, batch_files.batch_csv(problems, map(tally.add, store.summaries())))
    save_proofs(store, tally.clause_proofs)
    found = charts(problems, tally)
    rows = {
        "Task": f"{task}, with the {run.backend} backend",
        "Limits": f"{limits_text(run.time_limit, run.memory_limit)} for each job",
    }
    title = title_of(problems.names, "Batch")
    page = batch_files.batch_report(title, tally, found, store.lines(), store.record, rows)
    folder.replace(REPORT, page)
    messages = dropped_lines(store) + batch_files.failure_lines(tally)
    if unknown := tally.statuses["unknown"]:
        messages.append(f"{unknown:,} unknown; run again with higher limits to retry only those")
    text = batch_files.batch_text(tally, found[0])
    return Batch(
        folder.path, text, messages, _exit_status(tally), store, dict(tally.statuses), found[0]
    )


def batch(
    specs: Many | Problems,
    out: PathLike,
    *,
    task: str = "prove",
    backend: str = "auto",
    unique: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Batch:
    """Proves, solves or counts every problem, into the folder `out`. Calling it again resumes.

    `settings` are those of `solve`, for each job. `progress` is called with the jobs done and the
    jobs in all. Ctrl-C raises Interrupted, which holds the Batch so far.
    """
    task = choice(task, {name: name for name in TASKS}, "task")
    names = "count" if task == "count" and backend in METHODS else "solve"
    run = read_run(backend_name(backend, names, scheduler is None), **settings)
    run = replace(run, time_limit=run.time_limit or BATCH_SECONDS, threads=run.threads or 1)
    if unique and task == "count":
        raise BadInput("--unique goes with the tasks solve and prove; a count already tells")
    run = replace(run, unique=unique)
    check_options(run)
    engine = read_engine(jobs, cores() // (run.threads or 1), scheduler, progress, [run])
    problems, folder = read_problems(specs, out), Folder(out)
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
