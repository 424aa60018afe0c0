"""`prove` and `count` into a folder."""

from __future__ import annotations

import json
from dataclasses import replace

from pavage.api.study_parts import read_engine
from pavage.backends.base import Problem, Run
from pavage.errors import under
from pavage.kernel.digests import nameless
from pavage.processes import clock
from pavage.results import Result
from pavage.runner.folder import Folder
from pavage.runner.splitting.campaign import Campaign, Progress
from pavage.runner.splitting.journal import Journal
from pavage.scheduling.registry import backend_for, check_options, is_auto
from pavage.spec import Spec
from pavage.spec.files import PathLike
from pavage.spec.values import integer

_MOST_CUBES = 1_000_000


def split(
    task: str,
    spec: Spec,
    run: Run,
    out: PathLike | None,
    scheduler: str | None,
    cubes: int | None,
    progress: Progress | None,
    method: str = "auto",
) -> Result:
    with under("cubes"):
        fewest = 0 if cubes is None else integer(cubes, 1, _MOST_CUBES)
    if not is_auto(run.backend):
        backend_for(run.backend, Problem(spec, run))
    check_options(run)
    engine, folder = read_engine(None, run.cores, scheduler, None, [run]), Folder(out)
    study = {
        "command": "split",
        "jobs": 1,
        "task": task,
        "spec": json.loads(json.dumps(nameless(dict(spec)))),
        "up_to_symmetry": run.up_to_symmetry,
        "certificate": run.certificate,
    }
    if run.turns_only:
        study["turns_only"] = True
    folder.record_of(study)  # before a lock file is left in someone else's folder
    with folder.locked():
        folder.record_of(study)
        journal, run = Journal(folder, study, spec), replace(run, started=clock())
        return Campaign(journal, run, engine, progress, fewest, method).answer()
